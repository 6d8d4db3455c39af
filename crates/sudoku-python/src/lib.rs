//! `sudoku_batch._native`: moves containers in and out of the `sudoku-batch` library.
//!
//! Every container becomes a [`column::Column`] of Arrow arrays, and so does every result. The Python
//! half wraps those in the kind of container that came in. `_native.pyi` has the signatures.

mod buffers;
mod column;
mod convert;
mod dataset;
mod few;
mod grids;
mod in_place;
mod jobs;
mod lists;
mod output;
mod runner;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::column::Column;
    #[pymodule_export]
    use crate::dataset::Dataset;
    #[pymodule_export]
    use crate::few::{has_grid, score_one, solve_few, solve_one};
    #[pymodule_export]
    use crate::grids::grids_like;
    #[pymodule_export]
    use crate::in_place::{augment, canonical, solve};
    #[pymodule_export]
    use crate::jobs::{check, dedupe, explain, generate, minimize, rate, score, search, select};
    #[pymodule_export]
    use crate::output::Output;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
