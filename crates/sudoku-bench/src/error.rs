//! Why a benchmark could not be made.

use std::io;

/// Why a benchmark could not be made. The text is safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A solver's answer is wrong or missing, or a stored one is wrong.
    #[error("wrong answer: {0}")]
    WrongAnswer(String),
    /// A program could not be started, failed or hung.
    #[error("`{command}` {failure}")]
    Program {
        /// The command line.
        command: String,
        /// What it did.
        failure: String,
    },
    /// A file is no use for this.
    #[error("{file}: {cause}")]
    Unusable {
        /// Its name.
        file: String,
        /// Why not.
        cause: String,
    },
    /// Two reports are about different puzzles.
    #[error(
        "the reports have no dataset in common: their puzzles' hashes differ, so nothing can be \
         compared"
    )]
    NothingInCommon,
    /// A dataset could not be read.
    #[error(transparent)]
    Read(#[from] sudoku_io::Error),
    /// This CPU lacks a backend.
    #[error(transparent)]
    Backend(#[from] sudoku_core::BackendError),
    /// The engine's threads could not be started.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The temporary folder is full, missing or not ours to write.
    #[error("cannot work in the temporary folder ({folder})", folder = std::env::temp_dir().display())]
    Scratch(#[from] io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
