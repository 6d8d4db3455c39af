//! Times Sudoku solvers and checks their answers. `docs/benchmarking.md` gives the method.

#![allow(missing_docs)]

mod cleanup;
pub mod copies;
pub mod dataset;
pub mod export;
pub mod format;
pub mod measure;
pub mod paired;
pub mod process;
pub mod report;
pub mod saved;
pub mod statistics;
pub mod verdict;

pub use cleanup::{Scratch, abandon_runs};
