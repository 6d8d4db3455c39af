//! `compare`: a gate on answers and speed for two binaries, two commands or two saved reports.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use sudoku_bench::Program;
use sudoku_bench::compare::{self, Comparison, Race, Verdict};
use sudoku_bench::report::Report;

use super::bench::inputs::{self, CommandArgs};
use crate::Exit;
use crate::args::{ColumnArgs, random_seed};
use crate::files::{Files, finish_all, print, to_json};
use crate::progress::Progress;
use crate::signals::say_on_signal;
use crate::values::{percent, seconds, thread_count};

/// Test whether NEW is wrong, or slower than OLD
#[derive(Args)]
#[command(after_help = "\
A command runs without a shell. It gets puzzles, one a line, in the file {} or else on stdin, and
writes their solutions, in order, to the file {out} or else to stdout. Every run is checked.

Exit codes: 0 no regression, 1 a regression or a wrong answer, 2 an error, 3 too slow or too noisy
to tell.

Examples:
  sudoku-batch compare main/sudoku-batch target/release/sudoku-batch
  sudoku-batch compare --commands './old-solver {}' './new-solver {}' puzzles.txt
  sudoku-batch compare baseline.json today.json")]
pub struct Compare {
    /// A sudoku-batch binary, a saved `bench --json` report or, with --commands, a command line
    old: PathBuf,
    /// The same kind of thing as OLD
    new: PathBuf,
    /// Datasets to time them on [default: the built-in suite]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The slowdown to tolerate, in percent
    #[arg(long, value_name = "PERCENT", default_value = "3", value_parser = percent)]
    tolerance: f64,
    /// A further allowance, in percent, between the times of two saved reports
    #[arg(long, value_name = "PERCENT", default_value = "15", value_parser = percent)]
    drift: f64,
    /// The most time to spend; runs are sized to fit
    #[arg(long, value_name = "SECONDS", default_value = "28", value_parser = seconds)]
    time: Duration,
    /// A run that takes longer than this has hung, which is an error
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Threads for the two binaries
    #[arg(short = 'j', long, default_value_t = 1, value_parser = thread_count(), conflicts_with = "commands")]
    threads: usize,
    #[command(flatten)]
    columns: ColumnArgs,
    /// Write the comparison as JSON too
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// OLD and NEW are command lines
    #[arg(long, help_heading = "Other solvers")]
    commands: bool,
    #[command(flatten)]
    command_args: CommandArgs,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        say_on_signal(|| "stopped before a verdict".into())?;
        let mut files = Files::new(1);
        [&self.old, &self.new].into_iter().chain(&self.files).for_each(|path| files.protect(path));
        let mut json = files.write_if_named(self.json.as_deref())?;

        let are_reports = [&self.old, &self.new].map(|path| !self.commands && is_report(path));
        let comparison = match are_reports {
            [true, true] => self.compare_reports()?,
            [false, false] => self.race()?,
            _ => bail!("one of OLD and NEW is a saved report and the other is not, or is missing"),
        };
        if let Some(json) = &mut json {
            json.write(to_json(&comparison)?.as_bytes())?;
        }
        finish_all(json)?;
        if !files.writes_stdout() {
            print(&comparison.markdown())?;
        }
        Ok(match comparison.verdict {
            Verdict::Better | Verdict::NoRegression => Exit::Success,
            Verdict::Regression | Verdict::WrongAnswer => Exit::Failure,
            Verdict::TooNoisy | Verdict::TooSlow => Exit::TooNoisy,
        })
    }

    fn compare_reports(&self) -> Result<Comparison> {
        ensure!(self.files.is_empty(), "saved reports name their own datasets, so give no FILE");
        let (old, new) = (Report::load(&self.old)?, Report::load(&self.new)?);
        Ok(compare::reports(&old, &new, self.tolerance, self.drift)?)
    }

    fn race(&self) -> Result<Comparison> {
        let race = Race {
            programs: [self.program(&self.old)?, self.program(&self.new)?],
            feeding: self.command_args.feeding(),
            tolerance: self.tolerance,
            time: self.time,
            timeout: self.timeout,
            seed: random_seed(),
        };
        let datasets = inputs::datasets(&self.files, &self.columns, self.commands)?;
        let progress = Progress::new(true, None);
        Ok(race.run(&datasets, |name| progress.show(0, || name.into()))?)
    }

    fn program(&self, argument: &Path) -> Result<Program> {
        if self.commands {
            let line = argument.to_str().context("a command line must be valid UTF-8")?;
            return Ok(self.command_args.program(line)?);
        }
        // A file in this folder wins over a program of the same name on the `PATH`.
        let binary = if argument.is_file() { &Path::new(".").join(argument) } else { argument };
        Ok(Program::sudoku_batch(binary, self.threads, &self.columns.to_flags()))
    }
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    path.extension().is_some_and(|extension| extension == "json")
        || (is_read && start.trim_ascii_start().starts_with(b"{"))
}
