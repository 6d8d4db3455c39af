//! `generate`: new puzzles with their solutions.

mod quota;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sudoku_core::generate::{GenerateError, Generated, Recipe};
use sudoku_io::{Added, Batch, ColumnType, Destination, Picks, Piece, Plan, Rows, Value};

use self::quota::Quota;
use crate::error::{Error, Result};
use crate::pipeline::{Pipeline, Progress, Stream, ordered};
use crate::summary::Summary;
use crate::tally::Tally;

/// What to generate.
#[derive(Clone, Debug)]
pub struct GenerateOptions {
    /// The kind of puzzle.
    pub recipe: Recipe,
    /// How many.
    pub count: u64,
    /// The same seed gives the same puzzles, on every backend and thread count.
    pub seed: u64,
    /// The job fails after this long without a new puzzle.
    pub patience: Duration,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self { recipe: Recipe::default(), count: 1, seed: 0, patience: Duration::from_secs(30) }
    }
}

impl Pipeline<'_> {
    /// Writes `puzzle,solution` for new puzzles.
    pub fn generate(
        &self,
        options: &GenerateOptions,
        output: &mut dyn Destination,
    ) -> Result<Summary> {
        let (started, count, threads) = (Instant::now(), options.count, self.threads());
        options.recipe.check(self.engine().backend())?;
        let mut plan = Plan::default();
        plan.add("puzzle", ColumnType::Grid).add("solution", ColumnType::Grid).answer = Some(1);
        let stream = Stream::start(output, plan)?;

        let quota =
            Quota::new(options.recipe.clone(), options.seed, count, threads, options.patience);
        let is_over = AtomicBool::new(false);
        let new_worker = || {
            let mut batches = quota.batches(self.engine(), |made| {
                self.show_progress(Progress { rows: made, position: made, length: Some(count) });
                !is_over.load(Relaxed) && !self.is_cancelled()
            });
            move |made: &mut Vec<Generated>| {
                let (number, batch) = batches.next()?;
                let done = batch.map(|puzzles| *made = puzzles);
                Some((
                    number,
                    done.map_err(|error| {
                        if error == GenerateError::Stopped {
                            Error::Cancelled
                        } else {
                            error.into()
                        }
                    }),
                ))
            }
        };
        let (no_rows, mut piece, mut tally) = (Rows::default(), Piece::default(), Tally::default());
        let mut write = |made: &[Generated]| -> Result<bool> {
            let wanted = (count - tally.rows).min(made.len() as u64);
            let added: [Added; 2] = [&|row| Value::from(&made[row].puzzle), &|row| {
                Value::from(made[row].solution.as_ref())
            }];
            let batch = Batch {
                picks: Picks::Range(0..wanted as usize),
                added: &added,
                ..Batch::of(&no_rows)
            };
            stream.encode(&batch, &mut piece, &mut tally)?;
            tally.rows += wanted;
            tally.notes.bytes += piece.bytes.len() as u64;
            output.write(&mut piece)?;
            Ok(tally.rows == count)
        };
        ordered::run(threads, 2 * threads + 2, new_worker, |made| {
            let is_full = write(made);
            is_over.store(!matches!(is_full, Ok(false)), Relaxed);
            Ok(if is_full? { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(self.summary(&tally, started))
    }
}
