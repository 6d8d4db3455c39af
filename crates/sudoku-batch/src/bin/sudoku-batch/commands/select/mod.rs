//! `select`: filters rows by what the solver finds, and samples them.

mod sample;

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use sudoku_core::Status;
use sudoku_io::{CsvBuffer, Layout, Row};

use self::sample::Sample;
use crate::args::{RowArgs, SeedArg, one_of, range};
use crate::files::write_main;
use crate::format::{Count, plural};
use crate::pipeline::{Batch, Details, Run, Verdict, copy_header, copy_row};
use crate::{Exit, tell};

const STATUSES: [Status; 6] = [
    Status::Solved,
    Status::Multiple,
    Status::Unsolvable,
    Status::Invalid,
    Status::Malformed,
    Status::Mismatch,
];

/// Choose rows by status, clues or guesses, or take a random sample
#[derive(Args)]
#[command(after_help = "\
A row must pass every filter. A range includes both ends: 17, 17..25, 10.. or ..25.

Examples:
  sudoku-batch select sudoku.csv --status solved --guesses 10.. -o hard.csv
  sudoku-batch select sudoku.csv --sample 10000 --seed 1 -o test.csv --rest train.csv")]
pub struct Select {
    /// Keep rows with one of these statuses, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = one_of(&STATUSES, Status::name), ignore_case = true)]
    status: Vec<Status>,
    /// Keep puzzles with this many clues
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<usize>>,
    /// Keep puzzles that take this many guesses
    #[arg(long, value_name = "RANGE", value_parser = range)]
    guesses: Option<RangeInclusive<usize>>,
    /// Of the rows that pass, keep N at random, in input order
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    #[command(flatten)]
    seed: SeedArg,
    /// Write the rows not chosen here
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,
    #[command(flatten)]
    rows: RowArgs,
}

#[derive(Serialize)]
struct Counts {
    chosen: u64,
    rest: u64,
    seed: Option<u64>,
}

impl Details for Counts {
    fn counts(&self) -> Vec<String> {
        let seed = self.seed.map(|seed| format!(" with seed {seed}")).unwrap_or_default();
        vec![format!("{} chosen{seed}", Count(self.chosen)), format!("{} not", Count(self.rest))]
    }
}

/// One block's rows. With `--sample`, the rest are in `chosen` too, to keep their order.
struct Sorted {
    chosen: CsvBuffer,
    rest: CsvBuffer,
    /// Where the rows that pass the filters are in `chosen`.
    passed: Vec<Range<usize>>,
}

impl Select {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let reader = run.open_input(&self.rows.input)?;
        let mut output = run.open_output(self.rows.output.path.as_deref())?;
        let mut rest = self.rest.as_deref().map(|path| run.open_output(Some(path))).transpose()?;
        run.open_report(&self.rows.run)?;
        let header = copy_header(reader.layout(), &[]);
        write_main(&mut output, header.as_bytes())?;
        rest.iter_mut().try_for_each(|rest| rest.write(header.as_bytes()))?;

        let work = |Batch { rows, solver, tally }: Batch, sorted: &mut Sorted| {
            if self.status.is_empty() && self.guesses.is_none() {
                for row in rows.iter() {
                    tally.note_if_malformed(row);
                    self.sort(row, self.has_clues(row), reader.layout(), sorted);
                }
            } else {
                solver.judge(
                    rows,
                    2,
                    #[inline(always)]
                    |verdict| {
                        verdict.count_in(tally);
                        self.sort(verdict.row, self.passes(verdict), reader.layout(), sorted);
                    },
                );
            }
        };
        let (seed, mut passed) = (self.seed.or_random(), 0);
        let mut sample =
            self.sample.map(|size| Sample::new(size, seed, rest.as_ref())).transpose()?;
        let new_buffer = || Sorted {
            chosen: CsvBuffer::new(self.rows.output.blank),
            rest: CsvBuffer::new(self.rows.output.blank),
            passed: Vec::new(),
        };
        let tally = run.process(&reader, new_buffer, work, |sorted| {
            match &mut sample {
                Some(sample) => sample.offer(sorted.chosen.as_bytes(), &sorted.passed)?,
                None => write_main(&mut output, sorted.chosen.as_bytes())?,
            }
            rest.iter_mut().try_for_each(|rest| rest.write(sorted.rest.as_bytes()))?;
            passed += sorted.passed.drain(..).len() as u64;
            sorted.chosen.clear();
            sorted.rest.clear();
            Ok(())
        })?;
        sample.map_or(Ok(()), |sample| sample.write(&mut output, rest.as_mut()))?;

        let chosen = passed.min(self.sample.unwrap_or(u64::MAX));
        if let Some(size) = self.sample.filter(|&size| size > passed) {
            tell(format_args!(
                "warning: --sample asks for {}, but only {} to choose from",
                Count(size),
                plural(passed, "row")
            ));
        }
        let counts = Counts { chosen, rest: tally.rows - chosen, seed: self.sample.map(|_| seed) };
        run.finish(&tally, &counts, [output].into_iter().chain(rest))?;
        // A filter by status has said what is to become of malformed rows.
        Ok(Exit::success_if(tally.problem_count == 0 || !self.status.is_empty()))
    }

    #[inline(always)]
    fn sort(&self, row: Row, passes: bool, layout: &Layout, sorted: &mut Sorted) {
        let csv =
            if passes || self.sample.is_some() { &mut sorted.chosen } else { &mut sorted.rest };
        let start = csv.as_bytes().len();
        if passes || self.rest.is_some() {
            copy_row(csv, layout, row, |grid| *grid);
        }
        if passes {
            sorted.passed.push(start..csv.as_bytes().len());
        }
    }

    #[inline(always)]
    fn has_clues(&self, row: Row) -> bool {
        self.clues
            .as_ref()
            .is_none_or(|clues| row.puzzle().is_ok_and(|puzzle| clues.contains(&puzzle.clues())))
    }

    #[inline(always)]
    fn passes(&self, Verdict { row, status, outcome, .. }: Verdict) -> bool {
        let has_guesses = |guesses: &RangeInclusive<usize>| {
            outcome.is_some_and(|outcome| guesses.contains(&(outcome.guesses() as usize)))
        };
        (self.status.is_empty() || self.status.contains(&status))
            && self.guesses.as_ref().is_none_or(has_guesses)
            && self.has_clues(row)
    }
}
