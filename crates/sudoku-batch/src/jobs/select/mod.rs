//! `select`: filters rows, and samples them.

mod filter;
mod sample;

use std::time::Instant;

use serde::Serialize;
use sudoku_io::{Batch, Dataset, Destination, Piece, Plan, Row, Rows};
use sudoku_rate::Difficulty;

use self::filter::Sieve;
pub use self::filter::{Condition, Filter};
use self::sample::Strata;
pub use self::sample::{Sample, SampleSize};
use super::Attribute;
use super::attribute::name_of;
use crate::difficulty;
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
    /// `is_chosen` is for the rows from `first` on. `streams` are for the chosen ones and, if they are
    /// wanted, the rest.
    fn encode(
        &mut self,
        (rows, first): (&Rows, usize),
        is_chosen: &[bool],
        streams: &[Stream],
        tally: &mut Tally,
    ) -> Result<()> {
        for ((stream, piece), is_wanted) in streams.iter().zip(&mut self.pieces).zip([true, false])
        {
            let picked = (first..).zip(is_chosen).filter(|(_, is_chosen)| **is_chosen == is_wanted);
            self.picks.clear();
            self.picks.extend(picked.map(|(index, _)| index));
            stream.encode(&Batch::picked(rows, &self.picks), piece, tally)?;
        }
        Ok(())
    }
}

/// A bit for each row of a dataset.
#[derive(Default)]
struct Bits {
    words: Vec<u64>,
    length: usize,
}

impl Bits {
    fn push(&mut self, bit: bool) {
        self.words.resize(self.length / 64 + 1, 0);
        self.words[self.length / 64] |= u64::from(bit) << (self.length % 64);
        self.length += 1;
    }

    fn get(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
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

        let (tally, passed) = match &sample {
            Some(sample) => {
                let finish =
                    |rows: &Rows, is_chosen: &[bool], sorted: &mut Sorted, tally: &mut Tally| {
                        sorted.encode((rows, 0), is_chosen, &streams, tally)?;
                        write(sorted)
                    };
                self.sample(input, &sieve, sample, finish)
                    .map(|(tally, passed)| (tally, Some(passed)))?
            }
            None => {
                let work = |task: Task, passes: &[bool], sorted: &mut Sorted| {
                    sorted.encode((task.rows, task.range.start), passes, &streams, task.tally)
                };
                (sieve.run((self, input), work, |_, _, sorted| write(sorted))?, None)
            }
        };
        let seed = sample.map(|sample| sample.seed);
        let selected =
            Selected { passed: passed.unwrap_or(chosen), chosen, rest: tally.rows - chosen, seed };
        Ok(self.summary(&tally, started).with(selected))
    }

    /// Only at the end of the input is it known which rows are chosen. So a first reading notes those
    /// that pass, and a second gives each block to `finish`. Returns how many passed.
    fn sample(
        &self,
        input: &dyn Dataset,
        sieve: &Sieve,
        sample: &Sample,
        mut finish: impl FnMut(&Rows, &[bool], &mut Sorted, &mut Tally) -> Result<()> + Send,
    ) -> Result<(Tally, u64)> {
        let attribute =
            sample.stratify.as_deref().map(|name| Attribute::find(name, input)).transpose()?;
        // A difficulty is too dear to find twice, or on one thread, so each candidate's is kept.
        let is_by_difficulty = attribute == Some(Attribute::Difficulty);
        let mut difficulties: Vec<Option<Difficulty>> = Vec::new();
        let with_key =
            |row: Row, kept: Option<&Option<Difficulty>>, visit: &mut dyn FnMut(&[u8])| {
                let own = || attribute.map(|attribute| attribute.of(row)).unwrap_or_default();
                visit(kept.map_or_else(own, |&difficulty| name_of(difficulty).into()).trim_ascii())
            };
        let (mut strata, mut passes) = (Strata::default(), Bits::default());
        let list = |task: Task, passes: &[bool], (indices, found): &mut (Vec<usize>, Vec<_>)| {
            indices.clear();
            indices.extend(task.range.zip(passes).filter(|(_, passes)| **passes).map(|(at, _)| at));
            let to_rate = indices.iter().filter(|_| is_by_difficulty);
            found.extend(to_rate.map(|&at| task.rows.get(at).grid().and_then(difficulty::of)));
            Ok(())
        };
        let mut tally = sieve.run((self, input), list, |rows, block, (indices, found)| {
            block.iter().for_each(|&has_passed| passes.push(has_passed));
            for (at, &index) in indices.iter().enumerate() {
                with_key(rows.get(index), found.get(at), &mut |key| strata.count(key));
            }
            difficulties.append(found);
            Ok(())
        })?;
        let (passed, mut number) = (strata.draw(sample), 0);

        input.rewind();
        let (mut kept, mut is_chosen) = (difficulties.iter(), Vec::new());
        let again = self.run_blocks(
            input,
            |_, _| Ok(()),
            |rows, sorted: &mut Sorted, tally| {
                is_chosen.clear();
                is_chosen.resize(rows.len(), false);
                for row in rows.iter().filter(|row| passes.get(number + row.index())) {
                    let choose = &mut |key: &[u8]| is_chosen[row.index()] = strata.is_chosen(key);
                    with_key(row, kept.next(), choose);
                }
                number += rows.len();
                finish(rows, &is_chosen, sorted, tally)
            },
        )?;
        if again.rows != tally.rows {
            return Err(Error::Refused(format!(
                "{}: the file changed while it was being read",
                input.name()
            )));
        }
        tally.problem_count += again.problem_count;
        Ok((tally, passed))
    }
}
