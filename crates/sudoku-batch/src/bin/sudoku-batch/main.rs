//! The `sudoku-batch` command line.

mod args;
mod commands;
mod files;
mod pipeline;
mod signals;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use sudoku_bench::format;

use crate::commands::Cli;

/// How a command that ran to its end turned out. One that could not exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// Some rows have problems, an answer is wrong, or there is a regression.
    Failure = 1,
    TooNoisy = 3,
}

impl Exit {
    fn success_if(condition: bool) -> Self {
        if condition { Self::Success } else { Self::Failure }
    }
}

fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if error.is::<files::ReaderLeft>() => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic when that is closed.
fn tell(message: impl std::fmt::Display) {
    let _ = io::Write::write_all(&mut io::stderr(), format!("{message}\n").as_bytes());
}
