//! What a job did.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;
use sudoku_core::{Backend, Status};

use crate::tally::Tally;

/// What every job reports.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The rows read or, for `generate`, written.
    pub rows: u64,
    /// The rows with each status. A job that solves nothing counts only the malformed ones.
    pub statuses: BTreeMap<Status, u64>,
    /// The number of [`Problem`](crate::Problem)s, described or not.
    pub problem_count: u64,
    /// Puzzles whose leading zeros were put back.
    pub restored_zeros: u64,
    /// Lines that are neither a header nor part of a row.
    pub skipped_lines: u64,
    /// The first of them.
    pub first_skipped_line: Option<u64>,
    /// The length of the rows, after decompression.
    pub bytes: u64,
    /// The time taken.
    pub seconds: f64,
    /// Rows over time.
    pub puzzles_per_second: f64,
    /// Bytes over time.
    pub megabytes_per_second: f64,
    /// The threads allowed.
    pub threads: usize,
    /// The engine's backend.
    pub backend: &'static str,
}

/// A summary, with what one kind of job adds to it.
#[derive(Clone, Debug, Serialize)]
pub struct Report<D> {
    /// What every job reports.
    #[serde(flatten)]
    pub summary: Summary,
    /// What this one adds.
    #[serde(flatten)]
    pub details: D,
}

impl Summary {
    pub(crate) fn new(tally: &Tally, started: Instant, threads: usize, backend: Backend) -> Self {
        let untimed = Self {
            rows: tally.rows,
            statuses: Status::ALL.into_iter().zip(tally.statuses).collect(),
            problem_count: tally.problem_count,
            restored_zeros: tally.notes.restored_zeros,
            skipped_lines: tally.notes.skipped_lines,
            first_skipped_line: tally.notes.first_skipped_line,
            bytes: tally.notes.bytes,
            seconds: 0.0,
            puzzles_per_second: 0.0,
            megabytes_per_second: 0.0,
            threads,
            backend: backend.name(),
        };
        untimed.timed_from(started)
    }

    /// The same work, over the time since `started`, such as when the input was opened.
    pub fn timed_from(mut self, started: Instant) -> Self {
        self.seconds = started.elapsed().as_secs_f64();
        self.puzzles_per_second = self.rows as f64 / self.seconds;
        self.megabytes_per_second = self.bytes as f64 / 1e6 / self.seconds;
        self
    }

    pub(crate) fn with<D>(self, details: D) -> Report<D> {
        Report { summary: self, details }
    }
}
