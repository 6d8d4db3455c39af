//! Why a job could not run, or could not finish.

use sudoku_core::Stopped;
use sudoku_core::generate::GenerateError;

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not run, or could not finish. Bad rows are no error: see [`Problem`](crate::Problem).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] sudoku_io::Error),
    /// No puzzles can be made.
    #[error(transparent)]
    Generate(#[from] GenerateError),
    /// The options do not fit the dataset, or it is past a limit.
    #[error("{0}")]
    Refused(String),
    /// `generate` ran out of patience.
    #[error(
        "no progress: {seconds} s passed without a new puzzle, after {made} were made; {advice}, or \
         allow more patience"
    )]
    Stalled {
        /// The patience.
        seconds: f64,
        /// The puzzles made before that.
        made: u64,
        /// What to ask for instead.
        advice: &'static str,
    },
    /// The threads could not start.
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The caller cancelled the job.
    #[error("the job was cancelled")]
    Cancelled,
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Cancelled
    }
}
