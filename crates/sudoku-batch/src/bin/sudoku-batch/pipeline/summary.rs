//! What a run did, for stderr and for `--report`.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use sudoku_core::{Backend, Status};
use sudoku_io::Output;

use super::Tally;
use crate::files::{finish_all, to_json};
use crate::format::{Count, duration, plural, rate, significant};
use crate::tell;

#[derive(Serialize)]
pub struct Summary {
    pub rows: u64,
    pub statuses: BTreeMap<Status, u64>,
    pub restored_zeros: u64,
    pub bytes: u64,
    pub seconds: f64,
    pub puzzles_per_second: f64,
    pub megabytes_per_second: f64,
    pub threads: usize,
    pub backend: &'static str,
}

impl Summary {
    pub fn new(tally: &Tally, started: Instant, threads: usize, backend: Backend) -> Self {
        let seconds = started.elapsed().as_secs_f64();
        Self {
            rows: tally.rows,
            statuses: tally.by_status(),
            restored_zeros: tally.notes.restored_zeros,
            bytes: tally.bytes,
            seconds,
            puzzles_per_second: tally.rows as f64 / seconds,
            megabytes_per_second: tally.bytes as f64 / 1e6 / seconds,
            threads,
            backend: backend.name(),
        }
    }

    /// Such as `3 rows: 2 solved, 1 invalid`, with the command's own `counts` first.
    pub fn counts_line(&self, counts: &[String]) -> String {
        let statuses = self
            .statuses
            .iter()
            .filter(|&(_, &count)| count > 0)
            .map(|(status, &count)| format!("{} {status}", Count(count)));
        let restored = (self.restored_zeros > 0)
            .then(|| format!("{} with leading zeros restored", Count(self.restored_zeros)));
        let parts: Vec<String> = counts.iter().cloned().chain(statuses).chain(restored).collect();
        format!("{}: {}", plural(self.rows, "row"), parts.join(", "))
    }

    pub fn speed_line(&self) -> String {
        format!(
            "{}, {} puzzles/s, {} MB/s, {}, {}",
            duration(self.seconds),
            rate(self.puzzles_per_second),
            significant(self.megabytes_per_second),
            plural(self.threads as u64, "thread"),
            self.backend
        )
    }
}

/// What a command adds to the summary: its fields go in the report, its counts on stderr.
pub trait Details: Serialize {
    fn counts(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Details for () {}

/// Writes the report, gives every output its name, and prints the summary unless `quiet`.
pub fn conclude(
    summary: &Summary,
    details: &impl Details,
    mut report: Option<Output>,
    outputs: impl IntoIterator<Item = Output>,
    quiet: bool,
) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a, D> {
        #[serde(flatten)]
        summary: &'a Summary,
        #[serde(flatten)]
        details: D,
    }
    if let Some(report) = &mut report {
        report.write(to_json(&Report { summary, details })?.as_bytes())?;
    }
    finish_all(outputs.into_iter().chain(report))?;
    if !quiet {
        tell(format_args!("{}\n{}", summary.counts_line(&details.counts()), summary.speed_line()));
    }
    Ok(())
}
