//! `score`: grades a model's answers.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use sudoku_batch::{Marks, Score as Scored, ScoreOptions, Verdict};
use sudoku_io::{ReadOptions, printable};

use crate::args::RowArgs;
use crate::chart::bar;
use crate::files::print;
use crate::format::{Count, TextTable, plural, share};
use crate::run::{Details, Run};
use crate::{Exit, tell};

const HEADER: &[&str] =
    &["", "rows", "right", "wrong", "unreadable", "missing", "cells", "accuracy", "95% interval"];

/// The table shows so many groups of one column. The report has all.
const MOST_GROUPS_SHOWN: usize = 60;
const LONGEST_LABEL: usize = 24;
/// The bars are this part of a histogram's, to leave room for the counts.
const BAR_SCALE: f64 = 0.5;

/// Grade a model's answers, by the rules and the givens
#[derive(Args)]
#[command(
    group = ArgGroup::new("replies").args(["answers", "predictions"]).required(true),
    mut_arg("output", |output| output.help("Write every row here, with its verdict, reason, cell counts and the grid that was read")),
    mut_arg("answers", |answers| answers.help("The column of answers to grade")),
    after_help = "\
The answer is the last grid in a reply, or the one in <answer> tags. Any valid completion is right.
Verdicts: right, wrong, unreadable (no grid in the text), missing. The exit code is 0 whatever the score.

Examples:
  sudoku-batch score results.jsonl --answers response --by level
  sudoku-batch score test.csv --predictions predictions.npy -o graded.csv --report score.json"
)]
pub struct Score {
    /// A second file with the answers, row for row
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// The column of that file [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER", requires = "predictions")]
    predictions_column: Option<String>,
    /// Also score each value of this column, or of `clues` or `difficulty`; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Scored {
    fn counts(&self) -> Vec<String> {
        vec![format!("{} scored", Count(self.marks.scored()))]
    }
}

impl Score {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let mut options = self.rows.input.options();
        options.answers.get_or_insert_with(|| "none".into());
        let input = run.open_input_with(&self.rows.input, &options)?;
        let options = ReadOptions {
            answers_only: true,
            answers: self.predictions_column,
            plus_one: options.plus_one,
            ..ReadOptions::default()
        };
        let predictions =
            self.predictions.map(|path| run.files.read(&[path], &options)).transpose()?;
        let mut rows = match self.rows.output.path.is_some() || self.rows.output.format.is_some() {
            true => Some(run.open_outputs(&self.rows.output, None)?.0),
            false => run.open_report().map(|()| None)?,
        };

        let options = ScoreOptions {
            predictions: predictions.as_ref().map(|predictions| predictions as _),
            by: self.by.clone(),
            rows: rows.as_mut().map(|rows| rows as _),
        };
        let report = run.pipeline().score(&input, options)?;
        let table = render(&report.details, &self.by);
        match run.files.writes_stdout() {
            false => print(&table)?,
            true if !self.rows.run.quiet => tell(table.trim_end()),
            true => {}
        }
        run.finish(&report, rows)?;
        Ok(Exit::Success)
    }
}

/// One line of the table: a heading, or some rows' marks.
type Line<'a> = (String, Option<&'a Marks>);

fn render(score: &Scored, by: &[String]) -> String {
    let mut lines: Vec<Line> = vec![("all".into(), Some(&score.marks))];
    for (name, groups) in by.iter().filter_map(|name| score.by.get_key_value(name)) {
        lines.extend([(String::new(), None), (format!("by {}", label(name)), None)]);
        let (shown, hidden) = groups.split_at(groups.len().min(MOST_GROUPS_SHOWN));
        for group in shown {
            lines.push((format!("  {}", label(&group.value)), Some(&group.marks)));
        }
        if !hidden.is_empty() {
            lines.push((format!("  and {}", plural(hidden.len() as u64, "more value")), None));
        }
    }
    let rows = lines.iter().map(cells).collect();
    let table = TextTable { header: HEADER, text_columns: 1, rows }.plain();

    // The bars follow the table's lines, which would pad them as numbers.
    let accuracies = lines.iter().map(|(_, marks)| marks.and_then(Marks::accuracy));
    let with_bar = |(line, accuracy): (&str, Option<f64>)| {
        format!("{line}  {}", bar(BAR_SCALE * accuracy.unwrap_or(0.0))).trim_end().to_owned() + "\n"
    };
    table.lines().zip([None].into_iter().chain(accuracies)).map(with_bar).collect()
}

fn label(value: &str) -> String {
    let shown: String = printable(value).chars().take(LONGEST_LABEL).collect();
    if shown.is_empty() { "(empty)".into() } else { shown }
}

fn cells((label, marks): &Line) -> Vec<String> {
    let Some(marks) = marks else { return vec![label.clone()] };
    let counts =
        [marks.scored()].into_iter().chain(marks.verdicts).map(|rows| Count(rows).to_string());
    let share_of = |part, whole| if whole > 0 { share(part, whole) } else { "-".into() };
    let interval = marks.accuracy_interval().map_or("-".into(), |[low, high]| {
        // No number of rows makes 0% or 100% certain, so rounding must not either.
        format!("{:.1}-{:.1}%", (100.0 * low).min(99.9), (100.0 * high).max(0.1))
    });
    let shares = [
        share_of(marks.right_cells, marks.blank_cells),
        share_of(marks.verdicts[Verdict::Right as usize], marks.scored()),
        interval,
    ];
    [label.clone()].into_iter().chain(counts).chain(shares).collect()
}
