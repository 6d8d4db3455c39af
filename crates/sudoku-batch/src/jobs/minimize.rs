//! `minimize`: each puzzle with clues removed until none can go.

use std::time::Instant;

use serde::Serialize;
use sudoku_core::Grid;
use sudoku_core::generate::Minimizer;
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Picks, Piece, Plan, Redraw};

use crate::error::Result;
use crate::pipeline::{Pipeline, Slicing, Stream, Task};
use crate::summary::Report;

/// The puzzles of a task are minimized side by side, and with fewer the engine's lanes run empty.
const LEAST_ROWS: usize = 2048;

/// What `minimize` did.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Minimized {
    /// The clues removed from all puzzles.
    pub removed: u64,
    /// The puzzles from which none could be removed.
    pub minimal: u64,
    /// The seed of the order in which clues were tried.
    pub seed: u64,
}

impl Pipeline<'_> {
    /// Writes each row with a minimal puzzle in place of its own, and the number of clues `removed`. A
    /// row without exactly one solution is a problem, and is written unchanged.
    pub fn minimize(
        &self,
        input: &dyn Dataset,
        minimizer: Minimizer,
        output: &mut dyn Destination,
    ) -> Result<Report<Minimized>> {
        let mut plan = Plan::keeping(input);
        plan.add("removed", ColumnType::Integer);
        let (started, stream) = (Instant::now(), Stream::start(output, plan)?);

        let work = |mut task: Task, (removed, piece): &mut (Vec<Option<u64>>, Piece)| {
            task.search(2)?;
            task.note_statuses(true);
            let puzzles = &task.rows.puzzles()[task.range.clone()];
            let numbered = task.units.clone().zip(puzzles.iter().copied());
            let results =
                minimizer.minimize_all(&mut task.judge.engine, numbered, task.keep_going)?;
            let minimal: Vec<Option<Grid>> = results.into_iter().map(Result::ok).collect();
            removed.clear();
            removed.extend(puzzles.iter().zip(&minimal).map(|(puzzle, minimal)| {
                minimal.map(|minimal| (puzzle.clues() - minimal.clues()) as u64)
            }));
            let added: [Added; 1] = [&|at| removed[at].into()];
            let batch = Batch {
                rows: task.rows,
                picks: Picks::Range(task.range),
                added: &added,
                redraw: Redraw::Puzzles(&minimal),
            };
            stream.encode(&batch, piece, task.tally)
        };
        let mut done = Minimized { removed: 0, minimal: 0, seed: minimizer.seed };
        let slicing = Slicing { least_units: LEAST_ROWS, ..Slicing::ROWS };
        let tally = self.run_slices(input, slicing, work, |_, (removed, piece), _| {
            for &clues in removed.iter().flatten() {
                done.removed += clues;
                done.minimal += u64::from(clues == 0);
            }
            Ok(output.write(piece)?)
        })?;
        Ok(self.summary(&tally, started).with(done))
    }
}
