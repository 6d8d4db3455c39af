//! Solves, audits and shapes Sudoku datasets, in parallel and in order.
//!
//! A [`Pipeline`] runs one job from a [`Dataset`](io::Dataset) to a [`Destination`](io::Destination).
//! The command line and the Python package are thin layers over it. `docs/rust.md` is the guide.
//!
//! ```
//! use sudoku_batch::io::{ReadOptions, Reader, WriteOptions, Writer};
//! use sudoku_batch::{Pipeline, SolveOptions};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("puzzles.txt", "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")?;
//! let input = Reader::open("puzzles.txt", &ReadOptions::default())?;
//! let mut output = Writer::create("solved.csv", &WriteOptions::default())?;
//! let summary = Pipeline::default().solve(&input, &SolveOptions::default(), &mut output)?;
//! output.finish()?;
//! assert_eq!((summary.rows, summary.problem_count), (1, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod difficulty;
mod error;
mod jobs;
mod judge;
mod pipeline;
mod summary;
mod tally;

pub use sudoku_core as core;
pub use sudoku_io as io;
pub use sudoku_rate as rate;

pub use difficulty::appraise;
pub use error::{Error, Result};
pub use jobs::{
    AnswerCounts, Attribute, Augmented, Bar, Condition, DedupeOptions, Deduped, ExplainOptions,
    Explained, Filter, GenerateOptions, Grade, Group, Histogram, Marks, Minimized, Positions,
    Profile, RateOptions, Ratings, Reason, Sample, SampleSize, Score, ScoreOptions, SelectOptions,
    Selected, SolveOptions,
};
pub use judge::{Judge, Judgement, Verdict};
pub use pipeline::{Counted, Pipeline, Progress};
pub use summary::{Report, Summary};
pub use tally::Problem;

#[cfg(doctest)]
#[doc = include_str!("../tests/docs/rust.md")]
struct Guide;
