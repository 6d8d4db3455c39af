//! Singles. Each function finds all of its kind at once.
//!
//! A single is a true candidate with no false one beside it, so nothing needs counting.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use crate::board::bands::{self, Bands};
use crate::board::{
    ALL_DIGITS, Board, Candidate, Cells, Digit, House, Houses, Layers, bits, places_of,
};
use crate::step::{Move, Pattern};
use crate::{Rating, Technique};

/// The rating of a hidden single in a row or a column.
pub(crate) const IN_LINE: Rating = Rating(15);

enum Kind {
    Box,
    Column,
    Row,
}

/// The hidden singles in the chosen kinds of house.
#[inline(always)]
fn hidden_in<S: Simd>(simd: S, board: &Board, kinds: &[Kind]) -> Cells {
    let mut singles = Bands::splat(simd, 0);
    for pair in 0..bands::PAIRS {
        let candidates = bands::load(simd, &board.candidates, pair);
        let wrong = candidates & !bands::load(simd, &board.solution, pair);
        let mut contested = candidates;
        for kind in kinds {
            contested &= match kind {
                Kind::Box => bands::whole_boxes(wrong),
                Kind::Column => bands::whole_columns(wrong),
                Kind::Row => bands::whole_rows(wrong),
            };
        }
        singles |= candidates ^ contested;
    }
    bands::merge(singles)
}

/// The hidden and naked singles that rate up to `hardest`.
#[inline(always)]
pub(crate) fn up_to<S: Simd>(simd: S, board: &Board, hardest: Rating) -> Cells {
    if hardest < IN_LINE {
        return hidden_in(simd, board, &[Kind::Box]);
    }
    let hidden = hidden_in(simd, board, &[Kind::Box, Kind::Column, Kind::Row]);
    if hardest < Technique::NakedSingle.base_rating() {
        hidden
    } else {
        hidden | naked_cells(simd, board)
    }
}

#[inline(always)]
fn naked_cells<S: Simd>(simd: S, board: &Board) -> Cells {
    let mut wrong = Bands::splat(simd, 0);
    for pair in 0..bands::PAIRS {
        wrong |=
            bands::load(simd, &board.candidates, pair) & !bands::load(simd, &board.solution, pair);
    }
    board.empty - bands::merge(wrong)
}

/// The houses that have one empty cell.
#[inline(always)]
fn nearly_full<S: Simd>(simd: S, board: &Board) -> impl Iterator<Item = House> {
    let places = u16x32::load_array(simd, places_of(simd, board.empty));
    let rest = places & (places - 1);
    House::each((rest.simd_eq(0) & places.simd_ne(0)).to_bitmask() as Houses)
}

/// The cells that are the last empty one of a house.
#[inline(always)]
pub(crate) fn last_cells<S: Simd>(simd: S, board: &Board) -> Cells {
    nearly_full(simd, board).fold(Cells::NONE, |cells, house| cells | house.cells()) & board.empty
}

/// The first of [`last_cells`], by house.
#[inline(always)]
pub(crate) fn last_cell<S: Simd>(simd: S, board: &Board) -> Option<Move> {
    let house = nearly_full(simd, board).next()?;
    let answer = board.answer((board.empty & house.cells()).first());
    Some(Move::placing(Technique::LastCell, Pattern::House(house), answer))
}

/// The first hidden single by house and digit.
#[inline(always)]
pub(crate) fn hidden<S: Simd>(simd: S, board: &Board) -> Option<Move> {
    let in_box = Technique::HiddenSingle.base_rating();
    let (mut singles, mut first, mut rating) = (hidden_in(simd, board, &[Kind::Box]), 0, in_box);
    if singles.is_empty() {
        (singles, first, rating) =
            (hidden_in(simd, board, &[Kind::Column]), House::FIRST_COLUMN, IN_LINE);
    }
    if singles.is_empty() {
        (singles, first) = (hidden_in(simd, board, &[Kind::Row]), House::FIRST_ROW);
    }
    let holds = |index: usize| u16::from((singles & House((first + index) as u8).cells()).exist());
    let house = House(
        (first + bits((0..9).fold(0, |mask, index| mask | holds(index) << index)).next()?) as u8,
    );
    let answers = board.solution.and(&Layers::product(ALL_DIGITS, singles & house.cells()));
    let digit = answers.digits().trailing_zeros() as Digit;
    let single = Candidate::new(answers[digit].first(), digit);
    Some(Move::placing(Technique::HiddenSingle, Pattern::House(house), single).rated(rating))
}

/// The first naked single.
#[inline(always)]
pub(crate) fn naked<S: Simd>(simd: S, board: &Board) -> Option<Move> {
    let cell = naked_cells(simd, board).next()?;
    Some(Move::placing(Technique::NakedSingle, Pattern::Cell, board.answer(cell)))
}
