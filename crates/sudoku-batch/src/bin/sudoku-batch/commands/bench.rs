//! `bench`: throughput, with confidence intervals and verified answers.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use sudoku_bench::Scratch;
use sudoku_core::{Backend, BackendError, Engine};

use crate::args::{ColumnArgs, cores, seconds, thread_count};
use crate::files::{Files, finish_all, print, to_json};
use crate::pipeline::Progress;
use crate::signals::{say_on_signal, stop_if_signalled};
use crate::{Exit, tell};
use sudoku_bench::dataset::{Dataset, WrongAnswer};
use sudoku_bench::export;
use sudoku_bench::measure::Plan;
use sudoku_bench::report::{Machine, Report};

/// Measure throughput, on the built-in suite or on your files
#[derive(Args)]
#[command(after_help = "\
Every answer is verified. A wrong one fails the benchmark, with exit code 1.

Examples:
  sudoku-batch bench
  sudoku-batch bench sudoku.csv --threads 1,2,4 --backend all --svg chart.svg
  sudoku-batch bench --no-timing --json baseline.json")]
pub struct Bench {
    /// Datasets in any layout [default: easy, minimal, hard, multiple and unsolvable]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Thread counts, separated by commas [default: one for each core]
    #[arg(short = 'j', long, value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// Backends, separated by commas, or `all`
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    backend: Vec<String>,
    /// Seconds to spend on each set; it takes longer if six samples need it
    #[arg(long, value_name = "SECONDS", default_value = "3.8", value_parser = seconds)]
    time: Duration,
    /// Only count guesses and check answers, which are the same on every machine
    #[arg(long, conflicts_with_all = ["threads", "backend", "time", "svg", "github_json"])]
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
}

type Render = fn(&Report) -> Result<String>;

impl Bench {
    pub fn run(self) -> Result<Exit> {
        let backends = self.backends()?;
        say_on_signal(|| "stopped; nothing was saved".into())?;
        let mut files = Files::new(1);
        self.files.iter().for_each(|path| files.protect(path));
        let formats: [(_, Render); 4] = [
            (&self.json, to_json),
            (&self.markdown, |report| Ok(export::markdown(report))),
            (&self.svg, export::svg),
            (&self.github_json, export::github_json),
        ];
        let mut exports = Vec::new();
        for (path, render) in formats {
            exports.extend(files.write_if_named(path.as_deref())?.map(|output| (output, render)));
        }

        let report = match self.measure(&backends) {
            Err(error) if error.is::<WrongAnswer>() => {
                tell(format_args!("error: {error}"));
                return Ok(Exit::Failure);
            }
            report => report?,
        };
        for (output, render) in &mut exports {
            output.write(render(&report)?.as_bytes())?;
        }
        stop_if_signalled();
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

    fn measure(&self, backends: &[Backend]) -> Result<Report> {
        let mut datasets = Dataset::load_all(&self.files, &self.columns.options(), self.seed)?;
        datasets.iter().filter_map(Dataset::warning).for_each(tell);
        if !self.no_timing {
            let threads = if self.threads.is_empty() { &[cores()] } else { &self.threads[..] };
            let scratch = Scratch::new()?;
            let plan = Plan {
                backends,
                threads,
                columns: &self.columns.options(),
                time: self.time,
                scratch: scratch.path(),
            };
            let progress = Progress::new(!self.quiet, None);
            let sets = datasets.len();
            for (dataset, number) in datasets.iter_mut().zip(1..) {
                progress.show(0, || format!("{} ({number} of {sets})", dataset.report.name));
                dataset.report.timings = plan.measure(dataset)?;
            }
        }
        let machine = (!self.no_timing).then(Machine::this_one);
        Ok(Report::new(
            machine,
            self.seed,
            datasets.into_iter().map(|dataset| dataset.report).collect(),
        ))
    }
}
