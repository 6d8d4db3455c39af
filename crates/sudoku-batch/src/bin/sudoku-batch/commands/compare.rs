//! `compare`: a speed-regression gate for two binaries, two commands or two saved reports.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use sudoku_bench::Scratch;
use sudoku_core::{Status, seeded_rng};
use sudoku_io::{excerpt, printable};

use crate::Exit;
use crate::args::{ColumnArgs, percent, random_seed, seconds, thread_count};
use crate::files::{Files, finish_all, print, to_json};
use crate::format::{duration, plural};
use crate::pipeline::Progress;
use crate::signals::{say_on_signal, stop_if_signalled};
use sudoku_bench::copies::Copies;
use sudoku_bench::dataset::{Dataset, read_answers};
use sudoku_bench::process::Invocation;
use sudoku_bench::report::Report;
use sudoku_bench::verdict::{Comparison, Finding, Verdict};
use sudoku_bench::{paired, saved};

/// Test whether NEW is slower than OLD
#[derive(Args)]
#[command(after_help = "\
Exit codes: 0 no regression, 1 a regression, 2 an error, 3 too noisy to tell.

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
    /// OLD and NEW are command lines, run without a shell; {} stands for the puzzle file
    #[arg(long)]
    commands: bool,
    /// An exit code beside 0 that means a command did its work
    #[arg(long, value_name = "CODE", requires = "commands")]
    allow_exit: Vec<i32>,
    /// The slowdown to tolerate, in percent
    #[arg(long, value_name = "PERCENT", default_value = "3", value_parser = percent)]
    tolerance: f64,
    /// A further allowance, in percent, between the times of two saved reports
    #[arg(long, value_name = "PERCENT", default_value = "15", value_parser = percent)]
    drift: f64,
    /// Stop sampling after this long
    #[arg(long, value_name = "SECONDS", default_value = "28", value_parser = seconds)]
    time: Duration,
    /// A run that takes longer than this has hung [default: --time]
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
}

/// A dataset's name, and how the old and the new program are run on it.
type Contest = (String, [Invocation; 2]);

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        say_on_signal(|| "stopped before a verdict".into())?;
        let mut files = Files::new(1);
        [&self.old, &self.new].into_iter().chain(&self.files).for_each(|path| files.protect(path));
        let mut json = files.write_if_named(self.json.as_deref())?;

        let comparison = match [&self.old, &self.new].map(|path| !self.commands && is_report(path))
        {
            [true, true] => {
                ensure!(
                    self.files.is_empty(),
                    "saved reports name their own datasets, so give no FILE"
                );
                saved::compare(
                    &Report::load(&self.old)?,
                    &Report::load(&self.new)?,
                    self.tolerance,
                    self.drift,
                )?
            }
            [false, false] => self.race(started)?,
            _ => bail!("one of OLD and NEW is a saved report and the other is not, or is missing"),
        };
        if let Some(json) = &mut json {
            json.write(to_json(&comparison)?.as_bytes())?;
        }
        stop_if_signalled();
        finish_all(json)?;
        if !files.writes_stdout() {
            print(&comparison.markdown())?;
        }
        Ok(match comparison.verdict {
            Verdict::Better | Verdict::NoRegression => Exit::Success,
            Verdict::Regression => Exit::Failure,
            Verdict::TooNoisy => Exit::TooNoisy,
        })
    }

    fn race(&self, started: Instant) -> Result<Comparison> {
        let (scratch, timeout) = (Scratch::new()?, self.timeout.unwrap_or(self.time));
        let progress = Progress::new(true, None);
        progress.show(0, || "preparing".into());
        let mut findings = Vec::new();
        let contests = if self.commands {
            self.command_contests(scratch.path(), timeout)?
        } else {
            self.binary_contests(scratch.path(), timeout, &mut findings)?
        };

        let (threshold, mut rng) = (1.0 + self.tolerance, seeded_rng(random_seed(), 0));
        let binaries = [&self.old, &self.new].map(|binary| program(binary));
        let mut copies = if self.commands {
            None
        } else {
            Copies::if_possible(scratch.path(), &binaries, timeout)
        };
        let deadline = (started + self.time).max(Instant::now() + self.time / 2);
        let has_time = || Instant::now() < deadline;
        let results =
            paired::sample(contests.len(), threshold, has_time, &mut rng, |dataset, side| {
                progress.show(0, || contests[dataset].0.clone());
                let invocation = &contests[dataset].1[side];
                copies.as_mut().map_or_else(
                    || invocation.time(timeout),
                    |copies| copies.time(invocation, timeout),
                )
            })?;
        for ((name, _), paired::Pairs { times, ratio }) in contests.iter().zip(results) {
            let median = |side: usize| {
                let mut times: Vec<f64> = times.iter().map(|pair| pair[side]).collect();
                times.sort_by(f64::total_cmp);
                times.get(times.len() / 2).map(|&median| duration(median)).unwrap_or_default()
            };
            let measure = format!("time, {}", plural(times.len() as u64, "pair"));
            let finding =
                Finding::exact(name, &measure, [0, 1].map(median), Verdict::of(ratio, threshold));
            findings.push(Finding { ratio, pairs: times, ..finding });
        }
        let is_unclear = findings.iter().any(|finding| finding.verdict == Verdict::TooNoisy);
        let notes = is_unclear.then(|| "The time ran out before every set was clear. A longer --time or a quieter machine helps.".into());
        Ok(Comparison::new(findings, Vec::from_iter(notes), self.tolerance))
    }

    /// Warms each binary up with a run whose answers are checked and compared.
    fn binary_contests(
        &self,
        scratch: &Path,
        timeout: Duration,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Contest>> {
        let mut contests = Vec::new();
        for (number, dataset) in
            Dataset::load_all(&self.files, &self.columns.options(), 1)?.into_iter().enumerate()
        {
            dataset.warning().into_iter().for_each(crate::tell);
            // On a small file, starting the process would be all there is to time.
            let (input, rows, columns) = match &dataset.path {
                Some(path) if dataset.rows >= dataset.workload.len() as u64 => {
                    (path.clone(), dataset.rows, self.columns.clone())
                }
                _ => (
                    dataset.save_workload(scratch, number)?,
                    dataset.workload.len() as u64,
                    ColumnArgs::default(),
                ),
            };
            let is_proper = dataset.report.statuses.get(&Status::Solved) == Some(&dataset.rows);
            let solves = [&self.old, &self.new].map(|binary| {
                Invocation::solve(
                    &program(binary),
                    &input,
                    &columns.options(),
                    self.threads,
                    is_proper,
                )
            });
            let output = scratch.join("solved.csv");
            let answers = |solve: &Invocation| -> Result<String> {
                solve.clone().with(["-o".as_ref(), output.as_path()]).time(timeout)?;
                let binary = printable(&solve.words[0].to_string_lossy());
                let (written, hash) = read_answers(&output)
                    .with_context(|| format!("{binary} did not solve the puzzles"))?;
                ensure!(
                    written == rows,
                    "{binary} wrote {} for {}",
                    plural(written, "row"),
                    plural(rows, "puzzle")
                );
                fs::remove_file(&output)?;
                Ok(hash)
            };
            let answers = Finding::answers(
                &dataset.report.name,
                [&answers(&solves[0])?, &answers(&solves[1])?],
            );
            findings.extend((answers.verdict == Verdict::Regression).then_some(answers));
            contests.push((dataset.report.name, solves));
        }
        Ok(contests)
    }

    /// The user's files go to the commands as they are. Of the built-in sets they get the proper
    /// ones, because many solvers fail or never end on the others.
    fn command_contests(&self, scratch: &Path, timeout: Duration) -> Result<Vec<Contest>> {
        let mut inputs: Vec<_> = self
            .files
            .iter()
            .map(|path| (printable(&path.to_string_lossy()), path.clone()))
            .collect();
        if inputs.is_empty() {
            for (number, dataset) in
                Dataset::load_all(&[], &self.columns.options(), 1)?.into_iter().enumerate()
            {
                if dataset.report.statuses.contains_key(&Status::Solved) {
                    inputs.push((
                        dataset.report.name.clone(),
                        dataset.save_workload(scratch, number)?,
                    ));
                }
            }
        }
        let contest = |(name, input): (String, PathBuf)| {
            File::open(&input).with_context(|| name.clone())?;
            let commands = [self.command(&self.old, &input)?, self.command(&self.new, &input)?];
            commands.iter().try_for_each(|warm_up| warm_up.time(timeout).map(drop))?;
            Ok((name, commands))
        };
        inputs.into_iter().map(contest).collect()
    }

    /// Splits the line first, so that no file name can change its words.
    fn command(&self, line: &Path, input: &Path) -> Result<Invocation> {
        let words = line.to_str().and_then(shlex::split).filter(|words| !words.is_empty());
        let words = words.with_context(|| {
            format!(
                "the command {} is empty or has an unclosed quote",
                excerpt(line.as_os_str().as_encoded_bytes())
            )
        })?;
        let fill = |word: &String| {
            word.split("{}").map(OsString::from).collect::<Vec<_>>().join(input.as_os_str())
        };
        Ok(Invocation {
            words: words.iter().map(fill).collect(),
            allowed_exits: self.allow_exit.clone(),
        })
    }
}

/// A file in this folder wins over a program of the same name on the `PATH`.
fn program(path: &Path) -> PathBuf {
    if path.is_file() { Path::new(".").join(path) } else { path.to_owned() }
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    path.extension().is_some_and(|extension| extension == "json")
        || (is_read && start.trim_ascii_start().starts_with(b"{"))
}
