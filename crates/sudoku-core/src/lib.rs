//! Sudoku grids and the search that solves them. No I/O, no threads, no `unsafe`.
//!
//! ```
//! use sudoku_core::{Engine, Grid, Status};
//!
//! let puzzle: Grid =
//!     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
//!
//! // One puzzle. Uniqueness is proved.
//! let outcome = sudoku_core::solve(&puzzle);
//! assert_eq!(outcome.status(&puzzle), Status::Solved);
//! assert!(outcome.solution().is_some_and(|solution| solution.solves(&puzzle)));
//!
//! // Many puzzles, up to 512 at a time.
//! let outcomes = Engine::default().solve_all(&[puzzle; 1000]);
//! assert!(outcomes.iter().all(|each| *each == outcome));
//!
//! // Counting stops at a limit.
//! assert_eq!(sudoku_core::count_solutions(&Grid::EMPTY, 500).solutions(), 500);
//! # Ok::<(), sudoku_core::ParseError>(())
//! ```

#![forbid(unsafe_code)]

mod backend;
mod canonical;
mod engine;
pub mod generate;
mod geometry;
mod grid;
mod outcome;
mod random;
pub mod reference;
mod symmetry;

pub use backend::{Backend, BackendError};
pub use engine::{Engine, Search, count_solutions, solve};
pub use geometry::Cell;
pub use grid::{BLANKS, Clash, Grid, ParseError};
pub use outcome::{Outcome, Status, Stopped};
pub use random::{Rng, seeded_rng};
pub use symmetry::Symmetry;
