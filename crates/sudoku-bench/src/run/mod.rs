//! Runs a solver as a process. The run that is timed is the run that is checked.

mod check;
mod copies;
mod input;
mod process;
mod program;
mod runner;

pub use self::check::Mistake;
pub use self::input::{Feed, Feeding};
pub use self::program::Program;
pub use self::runner::{Run, Runner};
