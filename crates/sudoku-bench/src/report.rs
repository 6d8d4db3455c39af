//! The benchmark report. Users store these, so a change must keep every saved one readable.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use sudoku_core::{Grid, Status};
use sudoku_io::printable;

use crate::statistics::{self, Estimate};

const FORMAT_VERSION: u64 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format_version: u64,
    /// Absent when nothing was timed.
    pub machine: Option<Machine>,
    pub seed: u64,
    pub datasets: Vec<DatasetReport>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub version: String,
    pub build: String,
}

/// Everything here but the timings is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetReport {
    pub name: String,
    /// XXH3-128 of the puzzles' cells.
    pub hash: String,
    pub puzzles: u64,
    pub statuses: BTreeMap<Status, u64>,
    /// XXH3-128 of each status, and of each solution that is unique.
    pub answers_hash: String,
    pub guesses: u64,
    pub without_guessing: u64,
    pub worst: Worst,
    pub timings: Vec<Timing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worst {
    pub line: u64,
    pub puzzle: Grid,
    pub guesses: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Puzzles and outcomes in memory.
    Solver,
    /// A whole `solve` process, from file to file.
    EndToEnd,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub scope: Scope,
    pub backend: String,
    pub threads: usize,
    /// The median of the samples, with a 95% confidence interval.
    pub puzzles_per_second: Estimate,
    /// Puzzles that the reference solver gave up on. They count as done, which flatters it.
    pub abandoned: u64,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub puzzles: u64,
    pub seconds: f64,
}

pub fn rate_of(samples: &[Sample]) -> Option<Estimate> {
    let rates: Vec<f64> =
        samples.iter().map(|sample| sample.puzzles as f64 / sample.seconds).collect();
    statistics::fixed(&rates).filter(|rate| rate.low > 0.0 && rate.high.is_finite())
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solver => "solver",
            Self::EndToEnd => "end to end",
        }
    }
}

impl Timing {
    /// Such as `solver, avx2, 2 threads`.
    pub fn label(&self) -> String {
        format!(
            "{}, {}, {}",
            self.scope.name(),
            printable(&self.backend),
            crate::format::plural(self.threads as u64, "thread")
        )
    }
}

impl Machine {
    pub fn this_one() -> Self {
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
    pub fn new(machine: Option<Machine>, seed: u64, datasets: Vec<DatasetReport>) -> Self {
        Self { format_version: FORMAT_VERSION, machine, seed, datasets }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let load = || {
            let json: serde_json::Value =
                serde_json::from_reader(BufReader::new(File::open(path)?))?;
            match json["format_version"].as_u64() {
                Some(FORMAT_VERSION) => Ok(serde_json::from_value(json)?),
                Some(version) => bail!(
                    "it has format version {version}, and this release reads only version {FORMAT_VERSION}"
                ),
                None => bail!("it has no format_version; make one with `bench --json`"),
            }
        };
        load().with_context(|| {
            format!(
                "{}: cannot read this as a benchmark report",
                printable(&path.to_string_lossy())
            )
        })
    }
}
