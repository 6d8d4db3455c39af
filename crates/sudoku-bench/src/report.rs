//! The benchmark report. Users store these, so a change must keep every saved one readable.
//!
//! Version 2 added other solvers' timings, and timings with too few samples for an interval. A
//! version 1 report is a version 2 report that has neither.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::ops::Not;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sudoku_core::{Grid, Status};
use sudoku_io::printable;

use crate::error::{Error, Result};
use crate::format::plural;
use crate::statistics::{self, Estimate, FEWEST_SAMPLES};

const FORMAT_VERSION: u64 = 2;

/// What one benchmark found.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format.
    pub format_version: u64,
    /// Absent when nothing was timed.
    pub machine: Option<Machine>,
    /// The seed of the random symmetries.
    pub seed: u64,
    /// One for each set of puzzles.
    pub datasets: Vec<DatasetReport>,
}

/// Where the times were taken.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The CPU's brand name.
    pub cpu: String,
    /// The cores that the process could use.
    pub cores: usize,
    /// The release of `sudoku-batch`.
    pub version: String,
    /// Its profile, target and compiler.
    pub build: String,
}

/// Everything here but the timings is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetReport {
    /// The built-in set's name, or the file's path.
    pub name: String,
    /// XXH3-128 of the puzzles' cells.
    pub hash: String,
    /// How many there are.
    pub puzzles: u64,
    /// How many have each status.
    pub statuses: BTreeMap<Status, u64>,
    /// XXH3-128 of each status, and of each solution that is unique.
    pub answers_hash: String,
    /// The engine's guesses on all the puzzles, as given.
    pub guesses: u64,
    /// The puzzles that needed none.
    pub without_guessing: u64,
    /// The puzzle that needed the most.
    pub worst: Worst,
    /// One for each thing that was timed.
    pub timings: Vec<Timing>,
}

/// The puzzle with the most guesses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worst {
    /// Its line in the file.
    pub line: u64,
    /// Its cells.
    pub puzzle: Grid,
    /// Its guesses.
    pub guesses: u32,
}

/// How much of the job a timing covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Puzzles and outcomes in memory.
    Solver,
    /// A whole `solve` process, from file to file.
    EndToEnd,
    /// A whole process, ours or another solver's, less its start-up.
    Command,
}

/// What was timed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// How much of the job.
    pub scope: Scope,
    /// Absent for another solver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// Absent for another solver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<usize>,
    /// Present for another solver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<Peer>,
}

/// Another solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Peer {
    /// What the user called it.
    pub name: String,
    /// Its command line.
    pub command: String,
    /// Whether its answers were checked.
    pub checked: bool,
}

/// The speed of one subject on one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// What was timed.
    #[serde(flatten)]
    pub subject: Subject,
    /// The median of the samples, with a 95% interval or, if there are too few, their range.
    pub puzzles_per_second: Estimate,
    /// The start-up that was taken off each sample's time to give that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_seconds: Option<f64>,
    /// For another solver, its time over that of the first `sudoku-batch` command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_over_ours: Option<Estimate>,
    /// Puzzles that were given up on. They count as done, so the rate is an upper bound.
    pub abandoned: u64,
    /// The whole workload or file did not fit the budget, so each sample is a part of the workload.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub shortened: bool,
    /// The runs, as they were timed.
    pub samples: Vec<Sample>,
}

/// One timed run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// How many puzzles it had.
    pub puzzles: u64,
    /// Its wall time.
    pub seconds: f64,
}

impl Subject {
    /// Such as `solver`, `sudoku-batch` or another solver's name. It is safe to print.
    pub fn name(&self) -> String {
        match (&self.peer, self.scope) {
            (Some(peer), _) if peer.checked => printable(&peer.name),
            (Some(peer), _) => format!("{} (not checked)", printable(&peer.name)),
            (None, Scope::Solver) => "solver".into(),
            (None, Scope::EndToEnd) => "end to end".into(),
            (None, Scope::Command) => "sudoku-batch".into(),
        }
    }

    /// Such as `solver, avx2, 2 threads`. Timings of two reports are matched by it.
    pub fn label(&self) -> String {
        let backend = self.backend.as_deref().map(printable);
        let threads = self.threads.map(|threads| plural(threads as u64, "thread"));
        [Some(self.name()), backend, threads].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Timing {
    /// `samples` is not empty.
    pub(crate) fn new(subject: Subject, samples: Vec<Sample>, startup: Option<f64>) -> Self {
        Self {
            subject,
            puzzles_per_second: rate_of(&samples, startup).expect("there is a sample"),
            startup_seconds: startup,
            time_over_ours: None,
            abandoned: 0,
            shortened: false,
            samples,
        }
    }

    /// The rate, worked out again from the samples, if they are enough for an interval.
    pub(crate) fn interval(&self) -> Option<Estimate> {
        let rate = rate_of(&self.samples, self.startup_seconds)?;
        let is_usable = rate.low > 0.0 && rate.high.is_finite();
        (is_usable && self.samples.len() >= FEWEST_SAMPLES).then_some(rate)
    }

    /// The median rate for people, such as `12.3 M` or `at most 45.0`.
    pub(crate) fn rate_text(&self) -> String {
        let bound = if self.abandoned > 0 { "at most " } else { "" };
        format!("{bound}{}", crate::format::rate(self.puzzles_per_second.median))
    }
}

fn rate_of(samples: &[Sample], startup: Option<f64>) -> Option<Estimate> {
    let rate = |sample: &Sample| {
        // Noise can make a run shorter than its start-up, and a coarse clock can make it nothing.
        let solving = (sample.seconds - startup.unwrap_or_default()).max(sample.seconds / 10.0);
        sample.puzzles as f64 / solving.max(1e-9)
    };
    let rates: Vec<f64> = samples.iter().map(rate).collect();
    statistics::fixed(&rates).or_else(|| statistics::range(&rates))
}

impl Machine {
    pub(crate) fn this_one() -> Self {
        let mut system = sysinfo::System::new();
        system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
        Self {
            cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            build: env!("BUILD_DESCRIPTION").to_owned(),
        }
    }
}

impl Report {
    pub(crate) fn new(machine: Option<Machine>, seed: u64, datasets: Vec<DatasetReport>) -> Self {
        Self { format_version: FORMAT_VERSION, machine, seed, datasets }
    }

    /// Opens a saved report of this or any earlier version.
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|cause| Error::Unusable {
            file: printable(&path.to_string_lossy()),
            cause: format!("cannot read this as a benchmark report: {cause}"),
        })
    }

    fn read(path: &Path) -> std::result::Result<Self, Box<dyn std::error::Error>> {
        let json: serde_json::Value = serde_json::from_reader(BufReader::new(File::open(path)?))?;
        let refusal = match json["format_version"].as_u64() {
            Some(1..=FORMAT_VERSION) => return Ok(serde_json::from_value(json)?),
            Some(version) => format!(
                "it has format version {version}, and this release reads 1 to {FORMAT_VERSION}"
            ),
            None => "it has no format_version; make one with `bench --json`".into(),
        };
        Err(refusal.into())
    }
}
