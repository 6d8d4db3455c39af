//! A digit in a cell, as users of this crate see it.

use sudoku_core::Cell;

use crate::board;

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    /// The cell.
    pub cell: Cell,
    /// The digit, 1 to 9.
    pub digit: u8,
}

impl From<board::Candidate> for Candidate {
    fn from(candidate: board::Candidate) -> Self {
        Self { cell: candidate.cell().public(), digit: candidate.digit() as u8 + 1 }
    }
}
