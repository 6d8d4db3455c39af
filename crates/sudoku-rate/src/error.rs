//! Why a puzzle gets no rating or no steps.

use sudoku_core::{Cell, Clash, Grid, Outcome};

use crate::Candidate;

/// Why a puzzle cannot be rated, or a position cannot be explained.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Two digits break the rules.
    #[error("{0}")]
    Clash(Clash),
    /// There is no solution, though no digits clash.
    #[error("the puzzle has no solution")]
    Unsolvable,
    /// The scale is defined only for puzzles with one solution.
    #[error("the puzzle has more than one solution")]
    Multiple,
    /// The grid given as the solution does not solve the puzzle.
    #[error("the solution given does not solve the puzzle")]
    WrongSolution,
    /// A player has certainly gone wrong in these entries, which are in reading order.
    #[error("{}", .0.iter().map(Mistake::to_string).collect::<Vec<_>>().join("; "))]
    Mistakes(Vec<Mistake>),
    /// A position's digits have no solution, and without its puzzle there is no telling which
    /// were given. If the givens are right and only one entry is wrong, it is among these.
    #[error("the digits have no solution: {}", describe_suspects(.0))]
    WrongDigit(Vec<Candidate>),
    /// The stop check returned true.
    #[error("stopped before the end")]
    Stopped,
}

/// An entry of a position that disagrees with the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// The cell holds this digit, or has it as its only candidate, and the solution does not.
    #[error("{} is not {}", .0.cell, .0.digit)]
    WrongDigit(Candidate),
    /// The cell's true candidate is missing.
    #[error("{} was wrongly struck out of {}", .0.digit, .0.cell)]
    StruckOut(Candidate),
}

impl Mistake {
    /// The cell that is wrong.
    pub fn cell(self) -> Cell {
        let (Self::WrongDigit(candidate) | Self::StruckOut(candidate)) = self;
        candidate.cell
    }
}

fn describe_suspects(suspects: &[Candidate]) -> String {
    let entries: Vec<String> =
        suspects.iter().map(|each| format!("{}={}", each.cell, each.digit)).collect();
    let premise = "if the givens are right and only one entry is wrong, it is";
    match entries.as_slice() {
        [] => "a given is wrong, or several entries are".to_owned(),
        [entry] => format!("{premise} {entry}"),
        _ => format!("{premise} one of {}", entries.join(" ")),
    }
}

/// The only solution that the search of `puzzle` found.
pub(crate) fn unique_solution(puzzle: &Grid, outcome: &Outcome) -> Result<Grid, Error> {
    match outcome.unique_solution() {
        Some(&solution) => Ok(solution),
        None if outcome.solutions() > 0 => Err(Error::Multiple),
        None => Err(puzzle.clash().map_or(Error::Unsolvable, Error::Clash)),
    }
}
