//! `dedupe`: keeps the first of each group of equivalent puzzles.

mod seen;

use std::time::Instant;

use hashbrown::DefaultHashBuilder;
use serde::Serialize;
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Piece, Plan, Rows, Value};

use self::seen::{First, Key, Seen};
use crate::error::Result;
use crate::pipeline::{Pipeline, Stream, Task};
use crate::summary::Report;

/// What counts as a repeat, and where those go.
#[derive(Default)]
pub struct DedupeOptions<'a> {
    /// Compares the cells only, and not every symmetry of them.
    pub exact: bool,
    /// Also drops the rows equivalent to any of these.
    pub against: Option<&'a dyn Dataset>,
    /// Gets each dropped row, after the columns `line`, `duplicate_of_file` and `duplicate_of_line`.
    pub removed: Option<&'a mut dyn Destination>,
}

/// What became of the rows.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Deduped {
    /// The first of their kind, and malformed ones.
    pub kept: u64,
    /// Those equivalent to an earlier row.
    pub duplicates: u64,
    /// Those equivalent to one in [`DedupeOptions::against`].
    pub overlap: Option<u64>,
}

/// The distinct puzzles so far, and where each was first.
#[derive(Default)]
struct Register {
    seen: Seen,
    /// Each file's name, after the number of distinct puzzles before it.
    files: Vec<(usize, String)>,
}

impl Register {
    /// Adds the rows' keys, and calls `sort` with each row's index and its earlier equal, if any.
    fn add(
        &mut self,
        rows: &Rows,
        keys: &mut Vec<Option<Key>>,
        mut sort: impl FnMut(usize, Option<First>),
    ) -> Result<()> {
        if self.files.last().is_none_or(|(_, name)| *name != rows.origin().name) {
            self.files.push((self.seen.len(), rows.origin().name.clone()));
        }
        for (row, key) in rows.iter().zip(keys.drain(..)) {
            sort(
                row.index(),
                key.map_or(Ok(None), |key| self.seen.first_or_insert(&key, row.line()))?,
            );
        }
        Ok(())
    }

    fn file_of(&self, first: First) -> &str {
        &self.files[self.files.partition_point(|&(before, _)| before <= first.index) - 1].1
    }
}

fn removed_plan(input: &dyn Dataset) -> Plan {
    let mut plan = Plan::keeping(input);
    plan.insert(0, "line", ColumnType::Integer)
        .insert(1, "duplicate_of_file", ColumnType::Text)
        .insert(2, "duplicate_of_line", ColumnType::Integer)
        .mark_foreign(1);
    plan
}

impl Pipeline<'_> {
    /// Writes the rows whose puzzle is no symmetric copy of an earlier one. Malformed rows are kept,
    /// and are problems.
    pub fn dedupe(
        &self,
        input: &dyn Dataset,
        options: DedupeOptions,
        output: &mut dyn Destination,
    ) -> Result<Report<Deduped>> {
        let DedupeOptions { exact, against, removed } = options;
        let (started, kept_stream) = (Instant::now(), Stream::start(output, Plan::keeping(input))?);
        let removed = removed.map(|removed| {
            Stream::start(removed, removed_plan(input)).map(|stream| (stream, removed))
        });
        let mut removed = removed.transpose()?;

        let (mut register, hasher) = (Register::default(), DefaultHashBuilder::default());
        let find_keys = |mut task: Task, keys: &mut Vec<Option<Key>>| {
            task.note_malformed();
            let forms = task.rows.iter().map(|row| {
                row.grid().map(|puzzle| if exact { *puzzle } else { puzzle.canonical() })
            });
            keys.extend(forms.map(|form| Some(Key::new(&form?, &hasher))));
            Ok(())
        };
        let other = against.map(|other| {
            self.run_blocks(other, find_keys, |rows, keys, _| register.add(rows, keys, |_, _| ()))
        });
        let (other, from_other) = (other.transpose()?, register.seen.len());

        let mut counts = Deduped { overlap: against.map(|_| 0), ..Deduped::default() };
        let (mut kept, mut dropped, mut firsts, mut piece) =
            (Vec::new(), Vec::new(), Vec::new(), Piece::default());
        let mut tally = self.run_blocks(input, find_keys, |rows, keys, tally| {
            kept.clear();
            dropped.clear();
            firsts.clear();
            register.add(rows, keys, |index, first| {
                firsts.extend(first);
                (if first.is_some() { &mut dropped } else { &mut kept }).push(index);
            })?;
            let overlap = firsts.iter().filter(|first| first.index < from_other).count() as u64;
            counts.kept += kept.len() as u64;
            counts.duplicates += dropped.len() as u64 - overlap;
            counts.overlap.iter_mut().for_each(|total| *total += overlap);

            if let Some((stream, removed)) = &mut removed {
                let added: [Added; 3] = [
                    &|at| Value::from(rows.get(dropped[at]).line()),
                    &|at| Value::from(register.file_of(firsts[at])),
                    &|at| Value::from(firsts[at].line),
                ];
                stream.encode(
                    &Batch { added: &added, ..Batch::picked(rows, &dropped) },
                    &mut piece,
                    tally,
                )?;
                removed.write(&mut piece)?;
            }
            kept_stream.encode(&Batch::picked(rows, &kept), &mut piece, tally)?;
            Ok(output.write(&mut piece)?)
        })?;
        tally.problem_count += other.map_or(0, |other| other.problem_count);
        Ok(self.summary(&tally, started).with(counts))
    }
}
