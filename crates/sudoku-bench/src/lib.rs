//! Times Sudoku solvers, checks every answer that they give, and tests for regressions.
//! `docs/benchmarking.md` gives the method.
//!
//! A [`Dataset`] is timed by a [`measure::Plan`], which gives a [`report::Report`] to [`export`].
//! Two [`Program`]s, or two reports, go to [`compare`].
//!
//! ```
//! use sudoku_bench::compare::{self, Verdict};
//! use sudoku_bench::{Dataset, report::Report};
//!
//! // Guesses and answers need no clock.
//! let report = Report::untimed(&Dataset::suite()?, 1);
//! let comparison = compare::reports(&report, &report, 0.03, 0.15)?;
//! assert_eq!(comparison.verdict, Verdict::NoRegression);
//! # Ok::<(), sudoku_bench::Error>(())
//! ```

#![forbid(unsafe_code)]

mod cleanup;
pub mod compare;
mod dataset;
mod error;
pub mod export;
pub mod format;
pub mod measure;
pub mod report;
mod run;
mod sizing;
mod statistics;
mod workload;

pub use cleanup::abandon_runs;
pub use dataset::Dataset;
pub use error::Error;
pub use run::{Feeding, Program};
pub use statistics::Estimate;
