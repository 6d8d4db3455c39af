//! `sudoku_batch._native`: moves puzzles between Python's containers and the Rust crates.
//!
//! Grids go back as rows of an `(n, 81)` byte array, which the Python half wraps in the kind of
//! container that came in. `_native.pyi` has the signatures.

mod arrow;
mod datasets;
mod parallel;
mod source;
mod transform;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrow::ArrowStrings;
    #[pymodule_export]
    use crate::datasets::{generate, read};
    #[pymodule_export]
    use crate::source::to_strings;
    #[pymodule_export]
    use crate::transform::{augment, canonical, solve};

    #[pyo3::pyfunction]
    fn status_names() -> [&'static str; 7] {
        sudoku_core::Status::ALL.map(sudoku_core::Status::name)
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
