//! Singles. Each function finds all of its kind at once.
//!
//! A single is a true candidate with no false one beside it, so nothing needs counting.

use fearless_simd::prelude::*;

use crate::board::bands::{self, Bands};
use crate::board::{Board, Cells, House};
use crate::step::{Move, Pattern};
use crate::{Rating, Technique};

/// The rating of a hidden single in a row or a column.
pub(crate) const IN_LINE: Rating = Rating(15);

/// The hidden and naked singles that rate up to `hardest`.
#[inline(always)]
pub(crate) fn up_to<S: Simd>(simd: S, board: &Board, hardest: Rating) -> Cells {
    let (mut singles, mut doubtful) = (Bands::splat(simd, 0), Bands::splat(simd, 0));
    for pair in 0..bands::PAIRS {
        let candidates = bands::load(simd, &board.candidates, pair);
        let wrong = candidates & !bands::load(simd, &board.solution, pair);
        let mut contested = bands::whole_boxes(wrong);
        if hardest >= IN_LINE {
            contested &= bands::whole_columns(wrong) & bands::whole_rows(wrong);
        }
        singles |= candidates & !contested;
        doubtful |= wrong;
    }
    match hardest >= Technique::NakedSingle.base_rating() {
        true => bands::merge(singles) | (board.empty - bands::merge(doubtful)),
        false => bands::merge(singles),
    }
}

/// The houses that have one empty cell.
#[inline(always)]
fn nearly_full(board: &Board) -> impl Iterator<Item = House> {
    House::all().filter(|house| (board.empty & house.cells()).len() == 1)
}

/// The cells that are the last empty one of a house.
#[inline(always)]
pub(crate) fn last_cells(board: &Board) -> Cells {
    nearly_full(board).fold(Cells::NONE, |cells, house| cells | house.cells()) & board.empty
}

/// The first of [`last_cells`], by house.
#[inline(always)]
pub(crate) fn last_cell(board: &Board) -> Option<Move> {
    let house = nearly_full(board).next()?;
    let answer = board.answer((board.empty & house.cells()).first());
    Some(Move::placing(Technique::LastCell, Pattern::House(house), answer))
}

/// The first hidden single by house and digit, among those rated `rating`.
#[inline(always)]
pub(crate) fn hidden<S: Simd>(simd: S, board: &Board, rating: Rating) -> Option<Move> {
    let singles = up_to(simd, board, rating);
    for house in House::all().take_while(|_| singles.exist()) {
        for digit in (0..9).take_while(|_| (singles & house.cells()).exist()) {
            let places = board.candidates[digit] & house.cells();
            if places.len() == 1 {
                let answer = board.answer(places.first());
                let found = Move::placing(Technique::HiddenSingle, Pattern::House(house), answer);
                return Some(found.rated(rating));
            }
        }
    }
    None
}

/// The first naked single, when there are no hidden ones.
#[inline(always)]
pub(crate) fn naked<S: Simd>(simd: S, board: &Board) -> Option<Move> {
    let cell = up_to(simd, board, Technique::NakedSingle.base_rating()).next()?;
    Some(Move::placing(Technique::NakedSingle, Pattern::Cell, board.answer(cell)))
}
