//! What a search finds, and the verdicts that follow from it.

use std::fmt;

use crate::Grid;

/// The result of searching one puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Empty when there is no solution.
    pub(crate) first: Grid,
    pub(crate) solutions: u64,
    pub(crate) guesses: u32,
    /// The search was told to stop at one solution, so it proves nothing about uniqueness.
    pub(crate) first_only: bool,
}

impl Outcome {
    /// The state before a search for up to `limit` solutions.
    #[inline(always)]
    pub(crate) fn new(limit: u64) -> Self {
        Self { first: Grid::EMPTY, solutions: 0, guesses: 0, first_only: limit == 1 }
    }

    /// The first solution in depth-first order.
    #[inline]
    pub fn solution(&self) -> Option<&Grid> {
        (self.solutions > 0).then_some(&self.first)
    }

    /// The solution, if the search proved that there is no other.
    #[inline]
    pub fn unique_solution(&self) -> Option<&Grid> {
        (self.solutions == 1 && !self.first_only).then_some(&self.first)
    }

    /// The number of solutions, capped at the search's limit.
    #[inline]
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// The guesses made until the search ended or met a second solution.
    ///
    /// It is the same on every SIMD backend, in every batch and for every limit from 2 up. It
    /// varies with the puzzle's orientation, and between releases.
    #[inline]
    pub fn guesses(&self) -> u32 {
        self.guesses
    }

    /// Whether `answer` solves `puzzle`, which must be the one that was searched. With several
    /// solutions any of them is right.
    #[inline(always)]
    pub fn accepts(&self, puzzle: &Grid, answer: &Grid) -> bool {
        let may_have_others = self.first_only || self.solutions > 1;
        (self.solutions > 0 && self.first.equals(answer))
            || (may_have_others && answer.solves(puzzle))
    }

    /// The verdict on `puzzle`, which must be the one that was searched.
    #[inline(always)]
    pub fn status(&self, puzzle: &Grid) -> Status {
        match self.solutions {
            0 if puzzle.clash().is_some() => Status::Invalid,
            0 => Status::Unsolvable,
            1 if self.first_only => Status::Found,
            1 => Status::Solved,
            _ => Status::Multiple,
        }
    }
}

/// The caller's `keep_going` returned false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped")]
pub struct Stopped;

/// The verdict on one row of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Status {
    /// Exactly one solution.
    Solved,
    /// A solution was found and no second one was sought.
    Found,
    /// More than one solution.
    Multiple,
    /// No solution, though no givens clash.
    Unsolvable,
    /// Two givens clash.
    Invalid,
    /// The row is not a puzzle.
    Malformed,
    /// The puzzle has a solution, and the row's stored answer is not one.
    Mismatch,
}

impl Status {
    /// Every status. `ALL[status as usize]` is `status`.
    pub const ALL: [Self; 7] = [
        Self::Solved,
        Self::Found,
        Self::Multiple,
        Self::Unsolvable,
        Self::Invalid,
        Self::Malformed,
        Self::Mismatch,
    ];

    /// The lower-case name used in every output.
    #[inline]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Found => "found",
            Self::Multiple => "multiple",
            Self::Unsolvable => "unsolvable",
            Self::Invalid => "invalid",
            Self::Malformed => "malformed",
            Self::Mismatch => "mismatch",
        }
    }

    /// Whether the row is `solved` or `found`.
    #[inline]
    pub const fn is_success(self) -> bool {
        matches!(self, Self::Solved | Self::Found)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
