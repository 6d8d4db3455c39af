//! The counts and problems of some rows. Workers keep one for each task, and they add up in order.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use sudoku_core::{Outcome, Status};
use sudoku_io::{Notes, Row, Rows, excerpt};

use crate::judge::{Judge, Judgement};

/// A row that needs a look. It displays as `file:line: status: cause`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The file's name, safe to print.
    pub file: String,
    /// The line or, in a binary format, the row, counted from 1.
    pub line: u64,
    /// The row's status, or a word for what a job could not do with it.
    pub status: &'static str,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file, self.line, self.status, self.cause)
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub rows: u64,
    pub statuses: [u64; Status::ALL.len()],
    pub notes: Notes,
    /// The first few problems. Describing one costs more than solving it.
    pub problems: Vec<Problem>,
    pub problem_count: u64,
    /// How many more problems to describe.
    pub problems_wanted: u64,
}

impl Tally {
    /// Counts the rows of a block.
    pub fn count(&mut self, rows: &Rows) {
        self.rows += rows.len() as u64;
        self.notes.add(&rows.notes);
    }

    #[inline]
    pub fn problem(&mut self, row: Row, status: &'static str, cause: impl FnOnce() -> String) {
        self.problem_count += 1;
        if self.problems_wanted > 0 {
            self.problems_wanted -= 1;
            self.problems.push(Problem {
                file: row.origin().name.clone(),
                line: row.line(),
                status,
                cause: cause(),
            });
        }
    }

    /// Counts and describes a malformed row. Whatever a job does, it reports those.
    #[inline]
    pub fn note_if_malformed(&mut self, row: Row) {
        if row.grid().is_none() {
            self.statuses[Status::Malformed as usize] += 1;
            self.problem(row, Status::Malformed.name(), || match row.puzzle() {
                Err(bad) if bad.text.is_empty() => bad.fault.to_string(),
                Err(bad) => format!("{}: {}", bad.fault, excerpt(&bad.text)),
                Ok(_) => String::new(),
            });
        }
    }

    /// Counts the statuses that `judge` found for the rows in `range`. With `is_strict`, any that is no
    /// success is a problem.
    pub fn note_statuses(
        &mut self,
        rows: &Rows,
        range: Range<usize>,
        judge: &Judge,
        is_strict: bool,
    ) {
        let mut solved = 0;
        for ((index, judgement), outcome) in range.zip(&judge.judgements).zip(&judge.outcomes) {
            match judgement.status {
                Status::Solved => solved += 1,
                _ => self.note_status(rows.get(index), *judgement, outcome, is_strict),
            }
        }
        self.statuses[Status::Solved as usize] += solved;
    }

    pub fn note_status(
        &mut self,
        row: Row,
        judgement: Judgement,
        outcome: &Outcome,
        is_strict: bool,
    ) {
        if judgement.status == Status::Malformed {
            return self.note_if_malformed(row);
        }
        self.statuses[judgement.status as usize] += 1;
        if is_strict && !judgement.status.is_success() {
            self.problem(row, judgement.status.name(), || judgement.cause(row, outcome));
        }
    }

    /// Adds the next task's tally, and returns those of its problems that are wanted.
    pub fn add(&mut self, mut later: Self) -> Vec<Problem> {
        self.rows += later.rows;
        self.statuses.iter_mut().zip(later.statuses).for_each(|(sum, count)| *sum += count);
        self.notes.add(&later.notes);
        self.problem_count += later.problem_count;
        later.problems.truncate(self.problems_wanted.try_into().unwrap_or(usize::MAX));
        later.problems.sort_by_key(|problem| problem.line);
        self.problems_wanted -= later.problems.len() as u64;
        later.problems
    }
}
