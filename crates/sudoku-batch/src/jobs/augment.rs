//! `augment`: random symmetric variants of each row.

use std::num::NonZero;
use std::time::Instant;

use serde::Serialize;
use sudoku_core::Symmetry;
use sudoku_io::{Batch, Dataset, Destination, Piece, Plan, Redraw, can_redraw};

use crate::error::Result;
use crate::pipeline::{Pipeline, Slicing, Stream, Task};
use crate::summary::Report;

/// What `augment` wrote.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Augmented {
    /// The number of rows.
    pub written: u64,
    /// The seed of their symmetries.
    pub seed: u64,
}

#[derive(Default)]
struct Variants {
    picks: Vec<usize>,
    symmetries: Vec<Option<Symmetry>>,
    piece: Piece,
}

impl Variants {
    /// A variant's number in the whole output picks its symmetry.
    fn choose(&mut self, task: &mut Task, copies: u64, seed: u64) {
        self.picks.clear();
        self.symmetries.clear();
        let mut variant = task.units.start;
        while variant < task.units.end {
            let (index, copy) = ((variant - task.first_unit) / copies, variant % copies);
            let (row, end) =
                (task.rows.get(index as usize), task.units.end.min(variant - copy + copies));
            match row.grid().map(|_| can_redraw(row)) {
                Some(Ok(())) => self
                    .symmetries
                    .extend((variant..end).map(|variant| Some(Symmetry::seeded(seed, variant)))),
                _ if copy > 0 => {}
                refusal => {
                    self.symmetries.push(None);
                    task.tally.note_if_malformed(row);
                    if let Some(Err(column)) = refusal {
                        task.tally.problem(row, "unshuffled", || format!("{column} holds a damaged grid, so the row is written once, unchanged"));
                    }
                }
            }
            self.picks.resize(self.symmetries.len(), row.index());
            variant = end;
        }
    }
}

impl Pipeline<'_> {
    /// Writes `copies` variants of each row, in which every grid has the same random symmetry. A row
    /// where that cannot be done is a problem, and is written once, unchanged.
    pub fn augment(
        &self,
        input: &dyn Dataset,
        copies: NonZero<u64>,
        seed: u64,
        output: &mut dyn Destination,
    ) -> Result<Report<Augmented>> {
        let (started, stream) = (Instant::now(), Stream::start(output, Plan::keeping(input))?);
        let work = |mut task: Task, variants: &mut Variants| {
            variants.choose(&mut task, copies.get(), seed);
            let batch = Batch {
                redraw: Redraw::Everything(&variants.symmetries),
                ..Batch::picked(task.rows, &variants.picks)
            };
            stream.encode(&batch, &mut variants.piece, task.tally)
        };
        let mut written = 0;
        let slicing = Slicing { units_per_row: copies.get(), ..Slicing::ROWS };
        let tally = self.run_slices(input, slicing, work, |_, variants, _| {
            written += variants.piece.rows;
            Ok(output.write(&mut variants.piece)?)
        })?;
        Ok(self.summary(&tally, started).with(Augmented { written, seed }))
    }
}
