//! Runs the rules and the choice of branch on a sliced batch: a word is one digit of one triad,
//! for every lane.

use std::hint::black_box;

use super::branch::{Pick, Rating, Score, pick_triad, rate_box, score_band};
use super::node::{Branch, CHOICE_BYTE, DIGIT_BYTE, triad};
use super::rules::{self, BoxView, Cells, Findings, Notes};
use super::word::{Word, add, any, three, unrolled};
use crate::geometry::{band_box, neighbour_box, table};

/// By triad and digit. The other rows hold the rest of a packed node's bytes.
pub(super) type Words<W> = [[W; 9]; 64];

struct SlicedBox<'a, W> {
    words: &'a mut Words<W>,
    /// The triad on line 0, by axis and steps along the band.
    firsts: [[usize; 3]; 2],
}

impl<W: Word> BoxView<9> for SlicedBox<'_, W> {
    type Word = W;

    #[cfg_attr(optimized, inline(always))]
    fn triad(&self, axis: usize, steps: usize, line: usize, digit: usize) -> W {
        self.words[self.firsts[axis][steps] + line][digit]
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_triad(&mut self, axis: usize, line: usize, digit: usize, word: W) {
        self.words[self.firsts[axis][0] + line][digit] = word;
    }

    /// Left to itself, the compiler would keep every word in a register, and then spill it.
    #[cfg_attr(optimized, inline(always))]
    fn put_aside<T>(values: &mut T) {
        black_box(values);
    }

    #[cfg_attr(optimized, inline(always))]
    fn one_and_two(digits: [W; 9]) -> (W, W) {
        let groups = groups(digits);
        let some = three!(group => any(groups[group]));
        (any(some), any(three!(group => W::majority(groups[group]))) | W::majority(some))
    }

    #[cfg_attr(optimized, inline(always))]
    fn three_and_four(digits: [W; 9]) -> (W, W) {
        let sums = three!(group => add(groups(digits)[group]));
        let (one, two) = add(three!(group => sums[group].0));
        let (another_two, four) = add(three!(group => sums[group].1));
        let at_least_four = four | (two & another_two);
        (at_least_four | (one & (two | another_two)), at_least_four)
    }
}

#[cfg_attr(optimized, inline(always))]
fn groups<W: Copy>(digits: [W; 9]) -> [[W; 3]; 3] {
    three!(group => three!(member => digits[3 * group + member]))
}

/// The triads on line 0 of a box and its neighbours, by axis and steps along the band.
#[cfg_attr(optimized, inline(always))]
fn first_triads(box_index: usize) -> [[usize; 3]; 2] {
    const fn along(axis: usize, at: usize) -> [u8; 3] {
        three!(steps => triad(axis, 0, neighbour_box(axis, at, steps)) as u8)
    }
    static FIRSTS: [[[u8; 3]; 2]; 9] = table!(at in 9 => [along(0, at), along(1, at)]);
    // `min` changes nothing, but shows the compiler that every index is in bounds.
    let [rows, columns] = &FIRSTS[box_index];
    [
        three!(steps => usize::from(rows[steps]).min(61)),
        three!(steps => usize::from(columns[steps]).min(61)),
    ]
}

/// The working memory of [`round`] and [`choose`].
pub(super) struct Scratch<W> {
    notes: Notes<W, 9>,
    /// Each box's free cells, as of the last thorough round.
    free: [Cells<W>; 9],
    /// One digit's ratings, by box and axis.
    ratings: [[Rating<W>; 2]; 9],
}

impl<W: Word> Scratch<W> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(zero: W) -> Self {
        let rating = Rating { grades: [zero; 3], skips: [zero; 2] };
        Self { notes: Notes::new(zero), free: [[[zero; 3]; 3]; 9], ratings: [[rating; 2]; 9] }
    }
}

/// Steps the nine boxes in turn, each seeing the others' latest state.
#[cfg_attr(optimized, inline(always))]
pub(super) fn round<W: Word, const THOROUGH: bool>(
    words: &mut Words<W>,
    scratch: &mut Scratch<W>,
    zero: W,
) -> Findings<W> {
    let mut findings = Findings::new(zero);
    for box_index in 0..9 {
        let view = &mut SlicedBox { words, firsts: first_triads(box_index) };
        rules::step::<_, 9, THOROUGH>(view, &mut scratch.notes, &mut findings);
        if THOROUGH {
            unrolled!(row in 3 => scratch.free[box_index][row] = scratch.notes.free[row]);
        }
    }
    findings
}

/// Writes each lane's choice of branch into the spare bits, for [`chosen_branch`]. It means nothing
/// unless the last round was thorough and the lane stalled in it.
#[cfg_attr(optimized, inline(always))]
pub(super) fn choose<W: Word>(words: &mut Words<W>, scratch: &mut Scratch<W>, zero: W) {
    let Scratch { free, ratings, .. } = scratch;
    let (mut best, mut code) = ([zero; 5], [zero; 7]);
    for digit in 0..9 {
        for at in 0..9 {
            let [[row, ..], [column, ..]] = first_triads(at);
            let rows = three!(line => words[row + line][digit]);
            let columns = three!(line => words[column + line][digit]);
            unrolled!(axis in 2 => {
                ratings[at][axis] = rate_box(axis, [rows, columns], black_box(&free[at]));
                black_box(&mut *ratings);
            });
        }
        let mut digit_wins = zero;
        unrolled!(band in 6 => {
            let boxes = three!(at => ratings[band_box(band / 3, band % 3, at)][band / 3]);
            let wins = keep_higher(&mut best, score_band(three!(at => boxes[at].grades)));
            let Pick { later_box, skips } = pick_triad(boxes);
            unrolled!(place in 2 => {
                code[place] = wins.choose(later_box[place], code[place]);
                code[2 + place] = wins.choose(skips[place], code[2 + place]);
            });
            write_number::<W, 3>(&mut code[4..], band, wins);
            digit_wins = digit_wins | wins;
            black_box(&mut *ratings);
        });
        write_number::<W, 4>(&mut words[DIGIT_BYTE], digit, digit_wins);
    }
    words[CHOICE_BYTE][..7].copy_from_slice(&code);
}

/// Replaces `best` in the lanes where `score` is higher, and returns those lanes.
#[cfg_attr(optimized, inline(always))]
fn keep_higher<W: Word>(best: &mut Score<W>, score: Score<W>) -> W {
    let mut higher = score[0] & !best[0];
    unrolled!(place in 5 => higher = (score[place] ^ best[place]).choose(score[place], higher));
    unrolled!(place in 5 => best[place] = higher.choose(score[place], best[place]));
    higher
}

/// Writes `number` in binary, in `lanes` only.
#[cfg_attr(optimized, inline(always))]
fn write_number<W: Word, const BITS: usize>(bits: &mut [W], number: usize, lanes: W) {
    unrolled!(place in BITS => {
        bits[place] = if number >> place & 1 == 1 { bits[place] | lanes } else { bits[place] & !lanes };
    });
}

/// Reads the bytes that [`choose`] left. The `choice` is a [`Pick`] and a band.
#[cfg_attr(optimized, inline(always))]
pub(super) fn chosen_branch(choice: u8, digit: u8) -> Branch {
    static TRIADS: [u8; 128] = table!(code in 128 => {
        let (later_box, skips) = ([code & 1 != 0, code & 2 != 0], [code & 4 != 0, code & 8 != 0]);
        let (position, line) = Pick { later_box, skips }.position_and_line();
        let band = code / 16 % 6;
        triad(band / 3, line, band_box(band / 3, band % 3, position)) as u8
    });
    Branch::new(TRIADS[usize::from(choice % 128)].into(), digit.into())
}
