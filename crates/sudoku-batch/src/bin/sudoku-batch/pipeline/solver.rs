//! Solves a block's rows and judges each against its stored answer.

use fearless_simd::{Level, dispatch};
use sudoku_core::{Engine, Grid, Outcome, Status};
use sudoku_io::{Answer, Fault, Row, Rows, excerpt, parse_grid};

use super::Tally;

pub struct Solver {
    engine: Engine,
    outcomes: Vec<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub row: Row<'a>,
    pub status: Status,
    /// `None` for a malformed row.
    pub outcome: Option<&'a Outcome>,
    /// Whether the stored answer solves the puzzle, if the row has both.
    pub answer_is_right: Option<bool>,
}

impl Solver {
    pub fn new(engine: Engine) -> Self {
        Self { engine, outcomes: Vec::new() }
    }

    /// Searches each row for up to `limit` solutions, and visits the verdicts in order.
    #[inline(always)]
    pub fn judge(&mut self, rows: &Rows, limit: u64, mut visit: impl FnMut(Verdict)) {
        self.engine.count_all(rows.puzzles(), limit, &mut self.outcomes);
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => {
            for row in rows.iter() {
                let mut verdict = Verdict { row, status: Status::Malformed, outcome: None, answer_is_right: None };
                if let Some(index) = row.puzzle_index() {
                    let (puzzle, outcome) = (&rows.puzzles()[index], &self.outcomes[index]);
                    verdict.outcome = Some(outcome);
                    verdict.answer_is_right = match row.answer() {
                        Answer::None => None,
                        Answer::Unreadable(_) => Some(false),
                        Answer::Grid(answer) => Some(outcome.accepts(puzzle, answer)),
                    };
                    verdict.status = match (outcome.status(puzzle), verdict.answer_is_right) {
                        // A wrong answer must not pass just because uniqueness went unproved.
                        (Status::Found, Some(false)) if self.engine.count(puzzle, 2).solutions() > 1 => Status::Multiple,
                        (Status::Found | Status::Solved, Some(false)) => Status::Mismatch,
                        (status, _) => status,
                    };
                }
                visit(verdict);
            }
        });
    }
}

impl Verdict<'_> {
    /// Counts the row's status.
    #[inline(always)]
    pub fn count_in(self, tally: &mut Tally) {
        match self.status {
            Status::Malformed => tally.note_if_malformed(self.row),
            status => tally.statuses[status as usize] += 1,
        }
    }

    /// Counts the row's status, and describes it unless it is a success.
    #[inline(always)]
    pub fn report_in(self, tally: &mut Tally) {
        self.count_in(tally);
        if !self.status.is_success() && self.status != Status::Malformed {
            tally.problem(self.row, self.status, move || self.cause());
        }
    }

    fn cause(self) -> String {
        let stored = match self.row.answer() {
            Answer::Grid(answer) => format!("the stored answer {answer}"),
            Answer::Unreadable(text) if parse_grid(text) == Err(Fault::Spreadsheet) => {
                format!(
                    "the stored answer {}, whose digits a spreadsheet destroyed,",
                    excerpt(text)
                )
            }
            Answer::Unreadable(text) => format!("the stored answer {}", excerpt(text)),
            Answer::None => String::new(),
        };
        match (self.status, self.row.puzzle().ok().and_then(Grid::clash)) {
            (_, Some(clash)) => clash.to_string(),
            (Status::Unsolvable, _) => "no solution, though no givens clash".into(),
            (Status::Multiple, _) if self.answer_is_right == Some(false) => {
                format!("more than one solution, and {stored} is not one")
            }
            (Status::Multiple, _) => "more than one solution".into(),
            _ => format!("{stored} is not the solution"),
        }
    }
}
