//! Refuses puzzles whose solutions all come later, as in a book. Those would pass for more puzzles.

use sudoku_core::Grid;
use sudoku_core::generate::FEWEST_CLUES;

use crate::error::{Cause, Stop};
use crate::parse::completes;
use crate::rows::Rows;

/// A file's first puzzle, whose completion would be the first of the solutions.
pub(crate) struct Watch(Grid);

impl Watch {
    /// `None` if the full grids among the `first` rows are puzzles in their own right: there is just
    /// one, or most do not complete the puzzles in order.
    pub fn new(first: &Rows) -> Option<Self> {
        let grids = first.iter().filter_map(|row| row.grid());
        let (full, puzzles): (Vec<&Grid>, Vec<&Grid>) = grids.partition(|grid| grid.clues() == 81);
        let in_order = full.iter().zip(&puzzles).filter(|(full, puzzle)| completes(full, puzzle));
        let may_be_answers = full.is_empty() || in_order.count() > (full.len() / 2).max(1);
        let first = puzzles.first().filter(|first| first.clues() >= FEWEST_CLUES)?;
        may_be_answers.then_some(Self(**first))
    }

    pub fn check(&self, rows: &Rows) -> Result<(), Stop> {
        let is_answer = |grid: &Grid| grid.clues() == 81 && completes(grid, &self.0);
        let Some(answer) = rows.iter().find(|row| row.grid().is_some_and(is_answer)) else {
            return Ok(());
        };
        let cause = "the full grids from here on seem to be the puzzles' answers; keep them in a \
            file of their own for `score --predictions`, or solve them too with --no-pairs";
        Err(Cause::Unclear(cause.into()).at(answer.line()))
    }
}
