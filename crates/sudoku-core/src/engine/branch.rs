//! Where a stalled search guesses, written once for both the batch and the single search.
//!
//! The children are "the digit is in this triad" and "it is not". The best guess is one where
//! either child places the digit in a cell, for that also tells the crossing band something. So
//! each box, axis and digit gets a [`Rating`], and the search takes:
//!
//! 1. The band and digit with the most strong boxes, then with the most fair ones.
//! 2. In that band, the best box.
//! 3. In that box, a line that places the digit.
//!
//! Ties go to the first digit, and then to the first band, box and line.

use super::rules::Cells;
use super::word::{Word, add, all, any, three};

/// A first child settles one of the three boxes of a band and digit, and two settle all three.
pub(super) const MAX_DEPTH: usize = 6 * 9 * 2;

/// The prospects of guessing a digit's line in one box, on one axis. Each grade implies the last.
#[derive(Clone, Copy)]
pub(super) struct Rating<W> {
    /// By [`OPEN`], [`FAIR`] and [`STRONG`].
    pub grades: [W; 3],
    /// Whether to pass over line 0, and if so whether to pass over line 1.
    pub skips: [W; 2],
}

/// The digit has a choice of lines.
const OPEN: usize = 0;
/// It has a choice on the other axis too, yet some line *places* it, having only one cell for it.
/// Also, there are only two lines to try, or placing it rules out two crossing lines.
const FAIR: usize = 1;
/// Both of those last hold, or one does and every line places the digit.
const STRONG: usize = 2;

/// Rates one axis of a box, from a digit's `triads` there and the cells that are `free`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn rate_box<W: Word>(axis: usize, triads: [[W; 3]; 2], free: &Cells<W>) -> Rating<W> {
    let (lines, crossing) = (triads[axis], triads[1 - axis]);
    let has_two_cells = three!(line => lines[line] & W::majority(three!(other => {
        crossing[other] & if axis == 0 { free[line][other] } else { free[other][line] }
    })));
    let open = W::majority(lines);
    let places = three!(line => lines[line] ^ has_two_cells[line]);
    let placing = any(places) & (open & W::majority(crossing));
    let (three_lines, three_crossing) = (all(lines), all(crossing));
    let fair = placing & !(three_lines & !three_crossing);
    let strong = fair & !(any(has_two_cells) & !(three_crossing & !three_lines));
    // Unless the box is fair the first line will do, and of two or more lines that is never line 2.
    let skips = [!lines[0] | (fair & !places[0]), fair & !places[1]];
    Rating { grades: [open, fair, strong], skips }
}

/// The bits of a band and digit's score, lowest first. It is 0 where the digit has no choice.
pub(super) type Score<W> = [W; 5];

/// Scores a band and digit from the grades of its three boxes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn score_band<W: Word>(boxes: [[W; 3]; 3]) -> Score<W> {
    let (strong_one, strong_two) = add(three!(at => boxes[at][STRONG]));
    let (fair_one, fair_two) = add(three!(at => boxes[at][FAIR]));
    // Band support leaves no digit with a choice in just one box.
    let open = boxes[0][OPEN] | boxes[1][OPEN];
    [open, fair_one, fair_two, strong_one, strong_two]
}

/// A triad of a band.
#[derive(Clone, Copy)]
pub(super) struct Pick<W> {
    /// Whether box 1 beats box 0, and whether box 2 beats both.
    pub later_box: [W; 2],
    /// As in [`Rating`].
    pub skips: [W; 2],
}

/// Picks the triad to guess in a band.
#[cfg_attr(optimized, inline(always))]
pub(super) fn pick_triad<W: Word>(boxes: [Rating<W>; 3]) -> Pick<W> {
    let [a, b, c] = three!(at => boxes[at].grades);
    let second = any(three!(grade => b[grade] & !a[grade]));
    let third = (c[FAIR] & !(a[FAIR] | b[FAIR])) | (c[STRONG] & !(a[STRONG] | b[STRONG]));
    let [a, b, c] = three!(at => boxes[at].skips);
    let skips = [
        third.choose(c[0], second.choose(b[0], a[0])),
        third.choose(c[1], second.choose(b[1], a[1])),
    ];
    Pick { later_box: [second, third], skips }
}

impl Pick<bool> {
    /// The box's position in the band, and the line.
    #[cfg_attr(optimized, inline(always))]
    pub const fn position_and_line(self) -> (usize, usize) {
        let position = if self.later_box[1] { 2 } else { self.later_box[0] as usize };
        (position, if self.skips[0] { 1 + self.skips[1] as usize } else { 0 })
    }
}
