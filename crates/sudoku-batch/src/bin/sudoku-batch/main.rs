//! The `sudoku-batch` command line.

mod args;
mod chart;
mod commands;
mod files;
mod progress;
mod run;
mod signals;
mod values;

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
    let result = Cli::parse().run();
    signals::stop_if_signalled();
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if files::has_reader_left(&error) => ExitCode::SUCCESS,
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
