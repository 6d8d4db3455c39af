//! `generate`: new puzzles with their solutions.

mod quota;
mod target;

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sudoku_core::generate::Recipe;
use sudoku_io::{Added, Batch, ColumnType, Destination, Picks, Piece, Plan, Rows, Value};
use sudoku_rate::Rating;

use self::quota::{Made, Quota, Wait};
use crate::error::Result;
use crate::pipeline::{Pipeline, Progress, Stream, ordered};
use crate::summary::Summary;
use crate::tally::Tally;

/// What to generate.
#[derive(Clone, Debug)]
pub struct GenerateOptions {
    /// The kind of puzzle.
    pub recipe: Recipe,
    /// Keeps only puzzles whose ER is in this range, such as a
    /// [difficulty's](sudoku_rate::Difficulty::ratings).
    pub ratings: Option<RangeInclusive<Rating>>,
    /// How many.
    pub count: u64,
    /// The same seed gives the same puzzles, on every backend and thread count.
    pub seed: u64,
    /// The job fails after this long without a new puzzle.
    pub patience: Duration,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            ratings: None,
            count: 1,
            seed: 0,
            patience: Duration::from_secs(30),
        }
    }
}

impl Pipeline<'_> {
    /// Writes `puzzle,solution` for new puzzles and, if their ratings are chosen, `er,difficulty`.
    pub fn generate(
        &self,
        options: &GenerateOptions,
        output: &mut dyn Destination,
    ) -> Result<Summary> {
        let (started, count, threads) = (Instant::now(), options.count, self.threads());
        options.recipe.check(self.engine().backend())?;
        let mut plan = Plan::default();
        plan.add("puzzle", ColumnType::Grid).add("solution", ColumnType::Grid).answer = Some(1);
        if let Some(ratings) = &options.ratings {
            target::check(ratings, &options.recipe)?;
            plan.add("er", ColumnType::Float).add("difficulty", ColumnType::Text);
        }
        let stream = Stream::start(output, plan)?;

        let (no_rows, mut piece, mut tally) = (Rows::default(), Piece::default(), Tally::default());
        let mut write = |made: &[Made]| -> Result<bool> {
            let wanted = (count - tally.rows).min(made.len() as u64);
            let added: [Added; 4] = [
                &|at| Value::from(&made[at].0.puzzle),
                &|at| made[at].0.solution.as_ref().into(),
                &|at| made[at].1.map_or(Value::Null, |er| Value::Float(er.into())),
                &|at| made[at].1.map(|er| er.difficulty().name()).into(),
            ];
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
        let is_over = AtomicBool::new(false);
        let keep_going = |made| {
            self.show_progress(Progress { rows: made, position: made, length: Some(count) });
            !is_over.load(Relaxed) && !self.is_cancelled()
        };
        let max = options.ratings.as_ref().map_or(Rating::MAX, |ratings| *ratings.end());
        self.with_raters(max, |raters| {
            let quota = &Quota::new(options, raters, threads, &keep_going);
            let new_worker = || {
                let (mut engine, mut wait) = (self.engine(), Wait::default());
                move |made: &mut Vec<Made>| quota.next(&mut engine, &mut wait, made)
            };
            ordered::run(threads, 2 * threads + 2, new_worker, |made| {
                let is_full = write(made);
                if let Ok(false) = is_full {
                    return Ok(ControlFlow::Continue(()));
                }
                is_over.store(true, Relaxed);
                raters.stop();
                is_full.map(|_| ControlFlow::Break(()))
            })
        })?;
        Ok(self.summary(&tally, started))
    }
}
