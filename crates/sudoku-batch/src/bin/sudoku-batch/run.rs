//! What every dataset command does round its job: it opens files, shows progress and problems, and
//! sums up.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use sudoku_batch::{Pipeline, Problem, Report, Summary};
use sudoku_core::Engine;
use sudoku_io::{Dialect, Format, Output, ReadOptions, Reader, WriteOptions, Writer};

use crate::args::{InputArgs, OutputArgs, RunArgs};
use crate::files::{Files, finish_all, to_json};
use crate::format::{Count, duration, plural, rate, significant};
use crate::progress::Progress;
use crate::{Exit, tell};

/// How many problems are described on stderr. The rest are counted.
const PROBLEMS_SHOWN: u64 = 10;

/// One command's work, from its flags to its summary. Open its inputs, then its outputs.
pub struct Run<'a> {
    args: &'a RunArgs,
    pub files: Files,
    engine: Engine,
    started: Instant,
    report: Option<Output>,
    has_rows_on_terminal: bool,
    /// What the summary says of the input.
    remarks: Vec<String>,
    input_name: String,
    declared_rows: Option<u64>,
    problems_listed: Arc<AtomicU64>,
}

/// What a command adds to the summary: its fields go in the report, its counts on stderr.
pub trait Details: Serialize {
    fn counts(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Details for () {}

impl<'a> Run<'a> {
    pub fn new(args: &'a RunArgs) -> Result<Self> {
        Ok(Self {
            args,
            files: Files::new(args.threads()),
            engine: Engine::new(args.backend)?,
            started: Instant::now(),
            report: None,
            has_rows_on_terminal: false,
            remarks: Vec::new(),
            input_name: String::new(),
            declared_rows: None,
            problems_listed: Arc::default(),
        })
    }

    pub fn open_input(&mut self, args: &InputArgs) -> Result<Reader> {
        self.open_input_with(args, &args.options())
    }

    pub fn open_input_with(&mut self, args: &InputArgs, options: &ReadOptions) -> Result<Reader> {
        let reader = self.files.read(&args.files, options)?;
        Ok(self.note_input(reader))
    }

    /// For an input that is no [`Reader`].
    pub fn name_input(&mut self, name: &str) {
        self.input_name = name.into();
    }

    /// Notes what the summary is to say of `reader`.
    pub fn note_input(&mut self, reader: Reader) -> Reader {
        (self.input_name, self.declared_rows) =
            (reader.name().into(), reader.layout().declared_rows);
        if reader.origins().len() > 1 {
            self.remarks
                .push(format!("read from {}", plural(reader.origins().len() as u64, "file")));
        }
        if reader.passed_over() > 0 {
            self.remarks.push(format!(
                "{} passed over",
                plural(reader.passed_over(), "README or hidden file")
            ));
        }
        if let Dialect::Text { pairing, .. } = reader.layout().dialect
            && pairing != sudoku_io::Pairing::None
        {
            self.remarks.push("read as pairs of a puzzle and its answer".into());
        }
        self.remarks.extend_from_slice(&reader.layout().remarks);
        reader
    }

    /// Opens the main output, a `second` one if it is named, and the report.
    pub fn open_outputs(
        &mut self,
        args: &OutputArgs,
        second: Option<&Path>,
    ) -> Result<(Writer, Option<Writer>)> {
        let options = WriteOptions { threads: self.args.threads(), ..args.options() };
        let mut main = self.open_writer(args.path.as_deref(), &options)?;
        // A name that asks for a format outweighs `--format`, which is meant for the main output.
        let is_telling = |path: &Path| {
            path.extension().is_some()
                && (Format::for_path(path) != Ok(Format::Csv)
                    || path.to_string_lossy().contains(".csv"))
        };
        let options = WriteOptions {
            format: options.format.filter(|_| !second.is_some_and(is_telling)),
            ..options
        };
        let mut second = second.map(|path| self.open_writer(Some(path), &options)).transpose()?;
        self.open_report()?;
        // With other outputs to finish, a reader that leaves early must not end the run.
        if second.is_some() || self.report.is_some() {
            [&mut main]
                .into_iter()
                .chain(&mut second)
                .for_each(|writer| writer.output().outlive_reader());
        }
        Ok((main, second))
    }

    fn open_writer(&mut self, path: Option<&Path>, options: &WriteOptions) -> Result<Writer> {
        let mut writer = self.files.write_rows(path, options)?;
        self.has_rows_on_terminal |= writer.output().is_terminal();
        Ok(writer)
    }

    pub fn open_report(&mut self) -> Result<()> {
        self.report = self.files.write_if_named(self.args.report.as_deref())?;
        self.report.iter_mut().for_each(Output::outlive_reader);
        Ok(())
    }

    /// A pipeline that shows its progress and its first problems on stderr.
    pub fn pipeline(&self) -> Pipeline<'static> {
        self.pipeline_listing(PROBLEMS_SHOWN, |_, text| tell(text))
    }

    /// A pipeline that gives `list` its first `most` problems, and their lines of text.
    pub fn pipeline_listing<'b>(
        &self,
        most: u64,
        list: impl Fn(&[Problem], String) + Sync + 'b,
    ) -> Pipeline<'b> {
        let progress = Arc::new(match self.has_rows_on_terminal && !self.args.quiet {
            true => Progress::between_rows(),
            false => Progress::new(!self.args.quiet, None),
        });
        let (bar, listed) = (progress.clone(), self.problems_listed.clone());
        let counter = progress.clone();
        let list = move |problems: &[Problem]| {
            listed.fetch_add(problems.len() as u64, Relaxed);
            let lines: Vec<String> = problems.iter().map(Problem::to_string).collect();
            bar.suspend(|| list(problems, lines.join("\n")));
        };
        Pipeline::new(self.engine.clone(), self.args.threads())
            .on_problems(most, list)
            .on_count(move |counted| counter.show_count(counted))
            .on_progress(move |done| progress.show_rows(done))
    }

    /// Warns of what was not listed or is missing, and returns the summary's two lines.
    pub fn sum_up(&self, summary: &Summary, counts: &[String]) -> [String; 2] {
        let name = &self.input_name;
        let unlisted = summary.problem_count - self.problems_listed.load(Relaxed);
        if unlisted > 0 {
            tell(format_args!("{name}: and {} with problems", plural(unlisted, "more row")));
        }
        if let Some(declared) = self.declared_rows.filter(|&declared| declared != summary.rows) {
            tell(format_args!(
                "{name}: warning: the count line says {declared} rows, but the file has {}",
                summary.rows
            ));
        }

        let statuses = summary
            .statuses
            .iter()
            .filter(|&(_, &count)| count > 0)
            .map(|(status, &count)| format!("{} {status}", Count(count)));
        let restored = (summary.restored_zeros > 0)
            .then(|| format!("{} with leading zeros restored", Count(summary.restored_zeros)));
        let parts: Vec<String> = counts.iter().cloned().chain(statuses).chain(restored).collect();
        let skipped = summary.first_skipped_line.map(|line| {
            format!("{} skipped, first line {line}", plural(summary.skipped_lines, "line"))
        });
        let remarks: String =
            self.remarks.iter().chain(&skipped).map(|remark| format!("; {remark}")).collect();
        let colon = if parts.is_empty() { "" } else { ": " };
        let summary = summary.clone().timed_from(self.started);
        [
            format!("{}{colon}{}{remarks}", plural(summary.rows, "row"), parts.join(", ")),
            format!(
                "{}, {} puzzles/s, {} MB/s, {}, {}",
                duration(summary.seconds),
                rate(summary.puzzles_per_second),
                significant(summary.megabytes_per_second),
                plural(summary.threads as u64, "thread"),
                summary.backend
            ),
        ]
    }

    /// Writes the report, and gives every output its name.
    pub fn save(
        &mut self,
        report: &Report<impl Serialize>,
        writers: impl IntoIterator<Item = Writer>,
    ) -> Result<()> {
        let outputs =
            writers.into_iter().map(Writer::into_output).collect::<Result<Vec<_>, _>>()?;
        if let Some(output) = &mut self.report {
            let summary = report.summary.clone().timed_from(self.started);
            output.write(to_json(&Report { summary, details: &report.details })?.as_bytes())?;
        }
        finish_all(outputs.into_iter().chain(self.report.take()))
    }

    /// Saves everything and prints the summary. It is a success if no row had a problem.
    pub fn finish(
        mut self,
        report: &Report<impl Details>,
        writers: impl IntoIterator<Item = Writer>,
    ) -> Result<Exit> {
        self.save(report, writers)?;
        let lines = self.sum_up(&report.summary, &report.details.counts());
        if !self.args.quiet {
            tell(lines.join("\n"));
        }
        Ok(Exit::success_if(report.summary.problem_count == 0))
    }
}
