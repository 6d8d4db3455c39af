//! `select`: filters rows, and samples them.

mod filter;
mod sample;

use std::time::Instant;

use serde::Serialize;
use sudoku_io::{Batch, Dataset, Destination, Piece, Plan};

use self::filter::Sieve;
pub use self::filter::{Condition, Filter};
use self::sample::{Candidates, Keys};
pub use self::sample::{Sample, SampleSize};
use super::Attribute;
use crate::error::{Error, Result};
use crate::pipeline::{Pipeline, Stream, Task};
use crate::summary::Report;
use crate::tally::Tally;

/// Which rows to choose, and where the others go.
#[derive(Default)]
pub struct SelectOptions<'a> {
    /// The tests that a row must pass.
    pub filter: Filter,
    /// A random choice among those that pass. The input is then read twice, so a pipe must be
    /// opened as [`rewindable`](sudoku_io::ReadOptions::rewindable).
    pub sample: Option<Sample>,
    /// Gets the rows not chosen.
    pub rest: Option<&'a mut dyn Destination>,
}

/// What became of the rows.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Selected {
    /// Those that passed the filter.
    pub passed: u64,
    /// Those written to the output.
    pub chosen: u64,
    /// The others.
    pub rest: u64,
    /// The sample's seed.
    pub seed: Option<u64>,
}

/// Some rows, sorted into the chosen ones and the rest.
#[derive(Default)]
struct Sorted {
    picks: Vec<usize>,
    pieces: [Piece; 2],
}

impl Sorted {
    /// `is_chosen` is for the task's rows. `streams` are for the chosen ones and, if they are wanted,
    /// the rest.
    fn encode(&mut self, task: Task, is_chosen: &[bool], streams: &[Stream]) -> Result<()> {
        for ((stream, piece), is_wanted) in streams.iter().zip(&mut self.pieces).zip([true, false])
        {
            let rows = task.range.clone().zip(is_chosen);
            self.picks.clear();
            self.picks.extend(rows.filter(|(_, chosen)| **chosen == is_wanted).map(|(at, _)| at));
            stream.encode(&Batch::picked(task.rows, &self.picks), piece, task.tally)?;
        }
        Ok(())
    }
}

impl Pipeline<'_> {
    /// Writes the chosen rows, in input order. Malformed rows are problems, whether chosen or not.
    pub fn select(
        &self,
        input: &dyn Dataset,
        options: SelectOptions,
        output: &mut dyn Destination,
    ) -> Result<Report<Selected>> {
        let SelectOptions { filter, sample, mut rest } = options;
        let (started, sieve) = (Instant::now(), Sieve::new(&filter, input)?);
        let mut streams = vec![Stream::start(output, Plan::keeping(input))?];
        streams.extend(
            rest.as_deref_mut()
                .map(|rest| Stream::start(rest, Plan::keeping(input)))
                .transpose()?,
        );
        let mut chosen = 0;
        let mut write = |Sorted { pieces: [for_output, for_rest], .. }: &mut Sorted| {
            chosen += for_output.rows;
            rest.iter_mut().try_for_each(|rest| rest.write(for_rest))?;
            Ok(output.write(for_output)?)
        };

        let Some(sample) = sample else {
            let work = |task: Task, passes: &[bool], sorted: &mut Sorted| {
                sorted.encode(task, passes, &streams)
            };
            let tally = sieve.run(self, work, |_, sorted| write(sorted))?;
            let selected =
                Selected { passed: chosen, chosen, rest: tally.rows - chosen, seed: None };
            return Ok(self.summary(&tally, started).with(selected));
        };

        // Only at the end of the input is it known which rows are chosen, so it is read twice.
        let (mut tally, candidates) = self.find_candidates(input, &sieve, &sample)?;
        let (passed, is_chosen) = (candidates.len(), candidates.draw(&sample));
        input.rewind();
        let work = |task: Task, sorted: &mut Sorted| {
            let choices: Vec<bool> = task.units.clone().map(|row| is_chosen.get(row)).collect();
            sorted.encode(task, &choices, &streams)
        };
        let again = self.run_numbered_blocks(input, true, work, |_, sorted, _| write(sorted))?;
        if again.rows != tally.rows {
            let cause = "the file changed while it was being read";
            return Err(Error::Refused(format!("{}: {cause}", input.name())));
        }
        tally.problem_count += again.problem_count;
        let selected =
            Selected { passed, chosen, rest: tally.rows - chosen, seed: Some(sample.seed) };
        Ok(self.summary(&tally, started).with(selected))
    }

    fn find_candidates(
        &self,
        input: &dyn Dataset,
        sieve: &Sieve,
        sample: &Sample,
    ) -> Result<(Tally, Candidates)> {
        let attribute =
            sample.stratify.as_deref().map(|name| Attribute::find(name, input)).transpose()?;
        let work = |task: Task, passes: &[bool], keys: &mut Keys| {
            keys.clear();
            if let Some(attribute) = attribute {
                for (index, _) in task.range.zip(passes).filter(|(_, passes)| **passes) {
                    keys.push(attribute.of(task.rows.get(index)).trim_ascii());
                }
            }
            Ok(())
        };
        let mut candidates = Candidates::default();
        let tally = sieve.run(self, work, |passes, keys| candidates.add(passes, keys))?;
        Ok((tally, candidates))
    }
}
