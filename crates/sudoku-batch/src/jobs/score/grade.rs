//! Grades one answer by the rules and the givens.

use std::fmt;

use sudoku_core::{Cell, Clash, Engine, Grid, Outcome, Status};
use sudoku_io::Answer;

use crate::judge::{Judgement, Verdict};

/// A reason names so many cells, and counts the rest.
const CELLS_NAMED: usize = 4;

/// The marks for one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grade {
    /// Whether it is right.
    pub verdict: Verdict,
    /// The puzzle's blank cells that it fills as a solution does.
    pub right_cells: u8,
    /// The puzzle's blank cells.
    pub blank_cells: u8,
}

impl Grade {
    /// `outcome` is the puzzle's search for two solutions. `None` if it found none, since no answer
    /// could then be right.
    #[inline(always)]
    pub fn new(
        puzzle: &Grid,
        answer: Answer,
        outcome: &Outcome,
        engine: &mut Engine,
    ) -> Option<Self> {
        let solution = outcome.solution()?;
        let verdict = Judgement::new(Some(puzzle), answer, outcome, true).verdict;
        let blank_cells = 81 - puzzle.clues() as u8;
        let right_cells = match answer {
            _ if verdict == Verdict::Right => blank_cells,
            Answer::Grid(answer) if outcome.solutions() == 1 => {
                agreeing_blanks(puzzle, answer, solution)
            }
            Answer::Grid(answer) => agreeing_blanks(
                puzzle,
                answer,
                &nearest_solution(puzzle, answer, *solution, engine),
            ),
            _ => 0,
        };
        Some(Self { verdict, right_cells, blank_cells })
    }

    /// A row's `verdict`, which is `unscored` if it has no grade.
    pub fn verdict_name(grade: Option<Self>) -> &'static str {
        grade.map_or("unscored", |grade| grade.verdict.name())
    }
}

#[inline(always)]
fn agreeing_blanks(puzzle: &Grid, answer: &Grid, solution: &Grid) -> u8 {
    let cells = puzzle.digits().iter().zip(answer.digits()).zip(solution.digits());
    cells.fold(0, |count, ((&given, digit), right)| {
        count + u8::from((given == 0) & (digit == right))
    })
}

/// Takes the answer's digits one at a time, and keeps each one that still leaves a solution. Those
/// that clash with no other go first, so that one slip does not spoil the cells after it.
#[cold]
fn nearest_solution(puzzle: &Grid, answer: &Grid, mut solution: Grid, engine: &mut Engine) -> Grid {
    let sees = |one: Cell, other: Cell| {
        one != other
            && (one.row() == other.row()
                || one.column() == other.column()
                || one.box_index() == other.box_index())
    };
    let clashes = |&(cell, digit): &(Cell, u8)| {
        answer
            .givens()
            .chain(puzzle.givens())
            .filter(|&(other, same)| same == digit && sees(cell, other))
            .count()
    };
    let mut entries: Vec<_> =
        answer.givens().filter(|(cell, _)| puzzle.digits()[cell.index()] == 0).collect();
    entries.sort_by_cached_key(clashes);

    let mut kept = *puzzle.digits();
    for (cell, digit) in entries {
        kept[cell.index()] = digit;
        if solution.digits()[cell.index()] != digit {
            let outcome =
                Grid::from_digits(kept).map(|grid| engine.count(&grid, 1)).unwrap_or_default();
            match outcome.solution() {
                Some(other) => solution = *other,
                None => kept[cell.index()] = 0,
            }
        }
    }
    solution
}

/// Why a grid is no solution. It displays as its name, a colon and the cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// These cells are empty.
    Unfinished(Vec<Cell>),
    /// These cells differ from the puzzle's givens.
    ChangesGiven(Vec<Cell>),
    /// A digit is repeated.
    BreaksRule(Clash),
}

impl Reason {
    /// The first of the reasons that holds for `answer`, if any does.
    pub fn new(puzzle: &Grid, answer: &Grid) -> Option<Self> {
        let digit = |cell: &Cell| answer.digits()[cell.index()];
        let empty: Vec<Cell> = Cell::all().filter(|cell| digit(cell) == 0).collect();
        if !empty.is_empty() {
            return Some(Self::Unfinished(empty));
        }
        let changed: Vec<Cell> = puzzle
            .givens()
            .filter(|(cell, given)| digit(cell) != *given)
            .map(|(cell, _)| cell)
            .collect();
        if changed.is_empty() {
            answer.clash().map(Self::BreaksRule)
        } else {
            Some(Self::ChangesGiven(changed))
        }
    }

    /// A row's `reason`: why its answer is wrong or, by its puzzle's `status`, why it has no grade.
    pub fn describe(
        grade: Option<Grade>,
        status: Status,
        puzzle: Option<&Grid>,
        answer: Option<&Grid>,
    ) -> Option<String> {
        match grade.map(|grade| grade.verdict) {
            None => Some(format!("the puzzle is {status}")),
            Some(Verdict::Wrong) => Some(Self::new(puzzle?, answer?)?.to_string()),
            Some(_) => None,
        }
    }

    /// `unfinished`, `changes a given` or `breaks a rule`.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Unfinished(_) => "unfinished",
            Self::ChangesGiven(_) => "changes a given",
            Self::BreaksRule(_) => "breaks a rule",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.name())?;
        match self {
            Self::BreaksRule(clash) => write!(f, " {clash}"),
            Self::Unfinished(cells) | Self::ChangesGiven(cells) => {
                cells.iter().take(CELLS_NAMED).try_for_each(|cell| write!(f, " {cell}"))?;
                match cells.len().saturating_sub(CELLS_NAMED) {
                    0 => Ok(()),
                    more => write!(f, " and {more} more"),
                }
            }
        }
    }
}
