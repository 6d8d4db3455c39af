//! Rates and explains Sudoku puzzles as a person solves them, on the scale of Nicolas Juillerat's
//! Sudoku Explainer 1.2.1. No I/O, no threads, no `unsafe`.
//!
//! ```
//! use sudoku_core::Grid;
//! use sudoku_rate::{Difficulty, Rater, Technique, Verdict};
//!
//! let puzzle: Grid =
//!     "....1.4..6...........87..5.85......43...2...7.....83...7.462..5..9..1.....47..23.".parse()?;
//!
//! let rated = sudoku_rate::rate(&puzzle)?;
//! assert_eq!(rated.er.to_string(), "6.8");
//! assert_eq!(rated.difficulty(), Difficulty::Expert);
//!
//! // For many puzzles, keep a rater on each thread. A maximum saves the time of the hard ones.
//! let mut rater = Rater::new().with_max("4.4".parse()?);
//! assert_eq!(rater.rate(&puzzle)?, Verdict::Above);
//!
//! // The first step is a hint.
//! let hint = rater.explain(puzzle)?.next().expect("the grid is not full")?;
//! assert_eq!(hint.technique(), Technique::HiddenSingle);
//! println!("{}: {}", hint.placements(), hint.text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod board;
mod candidate;
mod chains;
mod cpu;
mod error;
mod explain;
mod rater;
mod rating;
mod solver;
mod step;
mod technique;
mod techniques;

pub use candidate::Candidate;
pub use error::{Error, Mistake};
pub use explain::{Moves, ParsePositionError, Pattern, Position, Step, Steps, explain};
pub use rater::{Rated, Rater, Verdict, rate};
pub use rating::{Difficulty, ParseDifficultyError, ParseRatingError, Rating};
pub use technique::Technique;
