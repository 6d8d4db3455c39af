//! The counts and problems of some rows. Workers keep one for each block, and they add up in order.

use std::collections::BTreeMap;

use serde::Serialize;
use sudoku_core::Status;
use sudoku_io::{Notes, Row, Rows, excerpt};

#[derive(Clone, Serialize)]
pub struct Problem {
    pub line: u64,
    pub status: Status,
    pub cause: String,
}

#[derive(Default)]
pub struct Tally {
    pub rows: u64,
    /// The length of the rows' text.
    pub bytes: u64,
    pub statuses: [u64; Status::ALL.len()],
    pub notes: Notes,
    /// The first few problems. Describing one costs more than solving it.
    pub problems: Vec<Problem>,
    pub problem_count: u64,
    /// How many more problems to describe.
    pub room: u64,
}

impl Tally {
    pub fn of(rows: &Rows, bytes: usize, room: u64) -> Self {
        Self {
            rows: rows.len() as u64,
            bytes: bytes as u64,
            notes: rows.notes().clone(),
            room,
            ..Self::default()
        }
    }

    #[inline]
    pub fn problem(&mut self, row: Row, status: Status, cause: impl FnOnce() -> String) {
        self.problem_count += 1;
        if self.room > 0 {
            self.room -= 1;
            self.problems.push(Problem { line: row.line(), status, cause: cause() });
        }
    }

    /// Counts and describes the malformed rows. Whatever a command does, it reports those.
    #[inline]
    pub fn note_if_malformed(&mut self, row: Row) {
        if let Err(bad) = row.puzzle() {
            self.statuses[Status::Malformed as usize] += 1;
            self.problem(row, Status::Malformed, || match bad.text {
                [] => bad.fault.to_string(),
                text => format!("{}: {}", bad.fault, excerpt(text)),
            });
        }
    }

    /// Adds the next block's tally, and returns its problems that there was room for.
    pub fn add(&mut self, mut later: Self) -> Vec<Problem> {
        self.rows += later.rows;
        self.bytes += later.bytes;
        self.statuses.iter_mut().zip(later.statuses).for_each(|(sum, count)| *sum += count);
        self.notes.add(&later.notes);
        self.problem_count += later.problem_count;
        later.problems.truncate(self.room.try_into().unwrap_or(usize::MAX));
        self.room -= later.problems.len() as u64;
        later.problems
    }

    pub fn by_status(&self) -> BTreeMap<Status, u64> {
        Status::ALL.into_iter().zip(self.statuses).collect()
    }
}
