//! `select`: filters rows, and samples them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sudoku_batch::{Condition, Filter, Sample, SampleSize, SelectOptions, Selected, Verdict};
use sudoku_core::Status;
use sudoku_io::ReadOptions;
use sudoku_rate::{Difficulty, Rating};

use crate::args::{RowArgs, SeedArg};
use crate::format::{Count, plural};
use crate::run::{Details, Run};
use crate::values::{one_of, range, ratings, sample_size};
use crate::{Exit, tell};

const STATUSES: [Status; 6] = [
    Status::Solved,
    Status::Multiple,
    Status::Unsolvable,
    Status::Invalid,
    Status::Malformed,
    Status::Mismatch,
];

/// Choose rows by status, difficulty, clues, guesses or any column, or take a random sample
#[derive(Args)]
#[command(after_help = "\
A row must pass every filter. A range includes both ends: 17, 17..25, 10.. or ..25.
Rows keep the input's columns, and its way of writing a grid.

Examples:
  sudoku-batch select sudoku.csv --status solved --guesses 10.. -o hard.csv
  sudoku-batch select sudoku.csv --difficulty easy,medium --sample 60 -o book.html
  sudoku-batch select sudoku.csv --sample 10000 --seed 1 -o test.csv --rest train.csv
  sudoku-batch select shards/ --where 'rating>=50' --sample 10% --stratify source -o test.jsonl")]
pub struct Select {
    /// Keep rows with one of these statuses, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = one_of(&STATUSES, Status::name), ignore_case = true)]
    status: Vec<Status>,
    /// Keep rows whose stored answer has one of these verdicts
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Verdict::ALL, Verdict::name), ignore_case = true)]
    verdict: Vec<Verdict>,
    /// Keep puzzles with one of these difficulties, as `rate` finds them
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Difficulty::ALL, Difficulty::name), ignore_case = true)]
    difficulty: Vec<Difficulty>,
    /// Keep puzzles with this rating, such as 3..4.4, as `rate` finds it
    #[arg(long, value_name = "RANGE", value_parser = ratings)]
    rating: Option<RangeInclusive<Rating>>,
    /// Keep puzzles with this many clues
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<usize>>,
    /// Keep puzzles that take this many guesses; a shuffled copy of a puzzle may take more or fewer
    #[arg(long, value_name = "RANGE", value_parser = range)]
    guesses: Option<RangeInclusive<usize>>,
    /// Keep rows where a column compares so: = != < <= > >=; repeat it for several
    #[arg(long = "where", value_name = "'COLUMN>=VALUE'")]
    conditions: Vec<Condition>,
    /// Of the rows that pass, keep N or N% at random, in input order
    #[arg(long, value_name = "N", value_parser = sample_size)]
    sample: Option<SampleSize>,
    /// Give each value of this column, or of `clues` or `difficulty`, its share of the sample
    #[arg(long, value_name = "COLUMN", requires = "sample")]
    stratify: Option<String>,
    #[command(flatten)]
    seed: SeedArg,
    /// Write the rows not chosen here
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Selected {
    fn counts(&self) -> Vec<String> {
        let seed = self.seed.map(|seed| format!(" with seed {seed}")).unwrap_or_default();
        vec![format!("{} chosen{seed}", Count(self.chosen)), format!("{} not", Count(self.rest))]
    }
}

impl Select {
    pub fn run(self) -> Result<Exit> {
        let Self {
            status: statuses, verdict: verdicts, clues, guesses, conditions, stratify, ..
        } = self;
        let filters_by_status = !statuses.is_empty();
        let filter = Filter {
            statuses,
            verdicts,
            clues,
            guesses,
            difficulties: self.difficulty,
            ratings: self.rating,
            conditions,
        };
        let sample = self.sample.map(|size| Sample { size, seed: self.seed.or_random(), stratify });

        let mut run = Run::new(&self.rows.run)?;
        let options = ReadOptions { rewindable: sample.is_some(), ..self.rows.input.options() };
        let input = run.open_input_with(&self.rows.input, &options)?;
        let (mut output, mut rest) = run.open_outputs(&self.rows.output, self.rest.as_deref())?;
        let options = SelectOptions { filter, sample, rest: rest.as_mut().map(|rest| rest as _) };
        let report = run.pipeline().select(&input, options, &mut output)?;

        if let Some(SampleSize::Rows(size)) = self.sample
            && size > report.details.passed
        {
            let passed = plural(report.details.passed, "row");
            tell(format_args!(
                "warning: --sample asks for {}, but only {passed} to choose from",
                Count(size)
            ));
        }
        run.finish(&report, [output].into_iter().chain(rest))?;
        // A filter by status has said what is to become of malformed rows.
        let excused =
            if filters_by_status { report.summary.statuses[&Status::Malformed] } else { 0 };
        Ok(Exit::success_if(report.summary.problem_count == excused))
    }
}
