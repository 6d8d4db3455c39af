//! `bench`: throughput, with confidence intervals and verified answers.

pub mod inputs;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sudoku_bench::measure::Plan;
use sudoku_bench::report::Report;
use sudoku_bench::{Error, export};
use sudoku_core::{Backend, BackendError, Engine};
use sudoku_io::printable;

use self::inputs::CommandArgs;
use crate::args::{ColumnArgs, cores};
use crate::files::{Files, finish_all, print, to_json};
use crate::progress::Progress;
use crate::signals::say_on_signal;
use crate::values::{seconds, thread_count};
use crate::{Exit, tell};

/// Measure throughput, on the built-in suite or on your files
#[derive(Args)]
#[command(after_help = "\
Every answer is verified. A wrong one fails the benchmark, with exit code 1.

A command runs without a shell. It gets puzzles, one a line, in the file {} or else on stdin, and
writes their solutions, in order, to the file {out} or else to stdout.

Examples:
  sudoku-batch bench
  sudoku-batch bench sudoku.csv --threads 1,2,4 --backend all --svg chart.svg
  sudoku-batch bench --command 'qqwing=qqwing --solve' --command 'mine=./my-solver {}'
  sudoku-batch bench --no-timing --json baseline.json")]
pub struct Bench {
    /// Datasets in any layout [default: easy, minimal, hard, multiple and unsolvable]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Thread counts, separated by commas [default: one for each core, or 1 with --command]
    #[arg(short = 'j', long, value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// Backends, separated by commas, or `all`
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    backend: Vec<String>,
    /// The most time to spend on each set; runs are sized to fit [default: about 2 s a timing]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Only count guesses and check answers, which are the same on every machine
    #[arg(long, conflicts_with_all = ["threads", "backend", "time", "svg", "github_json", "commands"])]
    no_timing: bool,
    /// The seed of the random symmetries
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    columns: ColumnArgs,
    /// Save the report, with raw samples, for `compare`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    markdown: Option<PathBuf>,
    /// Draw a chart
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,
    /// Write JSON for github-action-benchmark's customBiggerIsBetter
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    github_json: Option<PathBuf>,
    /// No progress bar and no table
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    /// Time this solver beside ours; may be repeated
    #[arg(long = "command", value_name = "NAME=COMMAND", value_parser = named_command, help_heading = "Other solvers")]
    commands: Vec<NamedCommand>,
    #[command(flatten)]
    command_args: CommandArgs,
}

#[derive(Clone)]
struct NamedCommand {
    name: String,
    line: String,
}

fn named_command(text: &str) -> Result<NamedCommand, &'static str> {
    match text.split_once('=') {
        // In `solver --threads=1`, what stands before the `=` is no name.
        Some((name, line)) if !name.trim().is_empty() && !name.contains(" -") => {
            Ok(NamedCommand { name: name.trim().into(), line: line.into() })
        }
        _ => Err("expected a name first, as in 'qqwing=qqwing --solve'"),
    }
}

type Render = fn(&Report) -> Result<String>;

impl Bench {
    pub fn run(self) -> Result<Exit> {
        let plan = self.plan()?;
        say_on_signal(|| "stopped; nothing was saved".into())?;
        let mut files = Files::new(1);
        self.files.iter().for_each(|path| files.protect(path));
        let formats: [(_, Render); 4] = [
            (&self.json, to_json),
            (&self.markdown, |report| Ok(export::markdown(report))),
            (&self.svg, |report| Ok(export::svg(report))),
            (&self.github_json, |report| Ok(export::github_json(report))),
        ];
        let mut exports = Vec::new();
        for (path, render) in formats {
            exports.extend(files.write_if_named(path.as_deref())?.map(|output| (output, render)));
        }

        let report = match self.measure(&plan) {
            Err(error @ Error::WrongAnswer(_)) => {
                tell(format_args!("error: {error}"));
                return Ok(Exit::Failure);
            }
            report => report?,
        };
        for (output, render) in &mut exports {
            output.write(render(&report)?.as_bytes())?;
        }
        finish_all(exports.into_iter().map(|(output, _)| output))?;
        if !self.quiet && !files.writes_stdout() {
            print(&export::terminal(&report))?;
        }
        Ok(Exit::Success)
    }

    fn backends(&self) -> Result<Vec<Backend>, BackendError> {
        if self.backend.iter().any(|name| name.eq_ignore_ascii_case("all")) {
            return Ok(Backend::available().collect());
        }
        self.backend.iter().map(|name| Ok(Engine::new(name.parse()?)?.backend())).collect()
    }

    fn plan(&self) -> Result<Plan> {
        let (mut names, mut commands) = (HashSet::new(), Vec::new());
        for NamedCommand { name, line } in &self.commands {
            ensure!(names.insert(name), "two commands are named {}", printable(name));
            commands.push((name.clone(), self.command_args.program(line)?));
        }
        // Few other solvers use more than one core.
        let default_threads = if commands.is_empty() { cores() } else { 1 };
        Ok(Plan {
            binary: std::env::current_exe().context("cannot find this program's own file")?,
            file_flags: self.columns.to_flags(),
            backends: self.backends()?,
            threads: if self.threads.is_empty() {
                vec![default_threads]
            } else {
                self.threads.clone()
            },
            commands,
            feeding: self.command_args.feeding(),
            time: self.time,
            seed: self.seed,
        })
    }

    fn measure(&self, plan: &Plan) -> Result<Report, Error> {
        let datasets = inputs::datasets(&self.files, &self.columns, !self.commands.is_empty())?;
        if self.no_timing {
            return Ok(Report::untimed(&datasets, self.seed));
        }
        let progress = Progress::new(!self.quiet, None);
        plan.measure(&datasets, |index| {
            let (name, number, sets) = (datasets[index].name(), index + 1, datasets.len());
            progress.show(0, || format!("{name} ({number} of {sets})"));
        })
    }
}
