//! Pointing and claiming: a digit's places in a base house all lie in a crossing cover house, so
//! it leaves the rest of the cover. Hidden singles must have been dealt with.

use fearless_simd::prelude::*;

use crate::Technique;
use crate::board::bands::{self, Bands};
use crate::board::{Board, Candidate, Cells, Digit, House, Layers, bits};
use crate::step::{Move, Pattern};

/// The kind of the base house.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Box,
    Line,
}

/// The candidates that intersections remove: those whose line is a column, and those whose line
/// is a row.
#[inline(always)]
pub(crate) fn victims<S: Simd>(simd: S, candidates: &Layers, base: Base) -> [Layers; 2] {
    let mut victims = [Layers::NONE; 2];
    for pair in 0..bands::PAIRS {
        let cells = bands::load(simd, candidates, pair);
        // A bit for each three cells that a box shares with a column, or with a row.
        let (upright, level) = (bands::fold_rows(cells), bands::fold_figures(cells));
        let (upright, level) = match base {
            Base::Box => (
                bands::other_bands(upright & !other_columns(upright)),
                other_boxes(level & !other_rows(level)),
            ),
            Base::Line => (
                other_columns(upright & !bands::other_bands(upright)),
                other_rows(level & !other_boxes(level)),
            ),
        };
        bands::store(&mut victims[0], pair, cells & bands::fill_rows(upright));
        bands::store(&mut victims[1], pair, cells & bands::fill_figures(level));
    }
    victims
}

/// The cells that direct pointing fills.
///
/// The scale also has direct claiming, at 1.9, but never gets that far: a line that claims one box
/// and leaves a single in a second makes the third box point at the same single.
#[inline(always)]
pub(crate) fn direct_singles<S: Simd>(simd: S, board: &Board) -> Cells {
    let mut singles = Bands::splat(simd, 0);
    for victims in &victims(simd, &board.candidates, Base::Box) {
        for pair in 0..bands::PAIRS {
            let left =
                bands::load(simd, &board.candidates, pair) & !bands::load(simd, victims, pair);
            singles |= left & !bands::whole_boxes(left & !bands::load(simd, &board.solution, pair));
        }
    }
    bands::merge(singles)
}

/// What is in the two other columns of the box.
#[inline(always)]
fn other_columns<S: Simd>(bits: Bands<S>) -> Bands<S> {
    (bits >> 1 & 0o333) | (bits >> 2 & 0o111) | (bits << 1 & 0o666) | (bits << 2 & 0o444)
}

/// What is in the two other rows of the box.
#[inline(always)]
fn other_rows<S: Simd>(bits: Bands<S>) -> Bands<S> {
    (bits >> 9 | bits >> 18 | bits << 9 | bits << 18) & 0o111_111_111
}

/// What is in the two other boxes of the row.
#[inline(always)]
fn other_boxes<S: Simd>(bits: Bands<S>) -> Bands<S> {
    (bits >> 3 & 0o011_011_011)
        | (bits >> 6 & 0o001_001_001)
        | (bits << 3 & 0o110_110_110)
        | (bits << 6 & 0o100_100_100)
}

/// An intersection that removes something. They are ordered as they are scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Intersection {
    is_along_row: bool,
    base: House,
    cover: House,
    digit: Digit,
}

/// Replaces `found` with every intersection on this kind of base, in order.
#[inline(always)]
pub(crate) fn find<S: Simd>(
    simd: S,
    candidates: &Layers,
    kind: Base,
    found: &mut Vec<Intersection>,
) {
    found.clear();
    for (victims, is_along_row) in victims(simd, candidates, kind).iter().zip([false, true]) {
        for digit in bits(victims.digits()) {
            let mut victims = victims[digit];
            while victims.exist() {
                let [square, row, column] = victims.first().houses();
                let line = if is_along_row { row } else { column };
                let (own, cover) = if kind == Base::Box { (square, line) } else { (line, square) };
                for base in parallel(own, cover) {
                    let places = candidates[digit] & base.cells();
                    if places.several() && (places - cover.cells()).is_empty() {
                        found.push(Intersection { is_along_row, base, cover, digit });
                    }
                }
                victims -= cover.cells();
            }
        }
    }
    found.sort_unstable();
}

/// The three houses of the kind of `house` that cross `cover`, ascending. `house` is one of them.
#[inline(always)]
fn parallel(house: House, cover: House) -> [House; 3] {
    let is_stack = (House::FIRST_COLUMN..House::FIRST_ROW).contains(&cover.slot());
    let (first, stride) = if is_stack { (house.0 % 3, 3) } else { (house.0 / 3 * 3, 1) };
    [House(first), House(first + stride), House(first + 2 * stride)]
}

impl Intersection {
    fn pattern(self) -> Pattern {
        Pattern::Intersection { digit: self.digit, base: self.base, cover: self.cover }
    }

    fn is_pointing(self) -> bool {
        self.base.slot() < House::FIRST_COLUMN
    }

    #[inline(always)]
    pub fn removal(self, candidates: &Layers) -> Move {
        let technique = if self.is_pointing() { Technique::Pointing } else { Technique::Claiming };
        let victims: Cells = (candidates[self.digit] & self.cover.cells()) - self.base.cells();
        Move::removing(technique, self.pattern(), Layers::product(1 << self.digit, victims))
    }

    /// The hidden single that pointing leaves in another box.
    #[inline(always)]
    pub fn direct(self, candidates: &Layers) -> Option<Move> {
        for house in parallel(self.base, self.cover) {
            let places = candidates[self.digit] & house.cells();
            let outside = places - self.cover.cells();
            if places.several() && outside.len() == 1 {
                let single = Candidate::new(outside.first(), self.digit);
                return Some(Move::placing(Technique::DirectPointing, self.pattern(), single));
            }
        }
        None
    }
}
