//! Shares out the attempts for a number of puzzles among threads.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sudoku_core::Engine;
use sudoku_core::generate::{GenerateError, Generated};
use sudoku_rate::{Rating, Verdict};

use super::{GenerateOptions, target};
use crate::error::{Error, Result};
use crate::pipeline::ordered::{Done, lock};
use crate::pipeline::{Raters, rate_solved};

/// A new puzzle, with its rating if one was asked for.
pub(super) type Made = (Generated, Option<Rating>);

/// The puzzles still to be made, which any number of threads work on together.
///
/// The puzzles are the first `count` of the batches taken in the order of their numbers. They
/// depend only on the options.
pub(super) struct Quota<'a> {
    options: &'a GenerateOptions,
    raters: &'a Raters,
    threads: u64,
    /// It is told the total so far, every few milliseconds.
    keep_going: &'a (dyn Fn(u64) -> bool + Sync),
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    batches: u64,
    attempts: u64,
    /// The puzzles that have been rated, and kept or not.
    rated: u64,
    made: u64,
}

/// How long one thread has worked since anybody made a puzzle.
#[derive(Default)]
pub(super) struct Wait {
    made_before: u64,
    length: Duration,
}

impl<'a> Quota<'a> {
    /// `threads` only guides the size of a batch.
    pub fn new(
        options: &'a GenerateOptions,
        raters: &'a Raters,
        threads: usize,
        keep_going: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Self {
        Self { options, raters, threads: threads as u64, keep_going, ledger: Mutex::default() }
    }

    /// The next batch's number and attempts, unless enough puzzles have been made.
    fn deal(&self) -> Option<(u64, Range<u64>)> {
        let mut ledger = lock(&self.ledger);
        let wanted = self.options.count.checked_sub(ledger.made).filter(|&wanted| wanted > 0)?;
        let attempts_for_each = (ledger.rated / (ledger.made + 1)).max(1);
        let share = wanted.saturating_mul(attempts_for_each).div_ceil(self.threads);
        let (number, first) = (ledger.batches, ledger.attempts);
        ledger.batches += 1;
        ledger.attempts += self.options.recipe.batch_size(share);
        Some((number, first..ledger.attempts))
    }

    /// Replaces `made` with the puzzles of the next batch. It fails once `wait` is past the patience.
    pub fn next(&self, engine: &mut Engine, wait: &mut Wait, made: &mut Vec<Made>) -> Option<Done> {
        let (number, attempts) = self.deal()?;
        let &GenerateOptions { count, patience, .. } = self.options;
        // Time between batches, such as waiting for a slow reader, does not try the patience.
        let mut last_turn = Instant::now();
        let turn = |rated: u64, successes: u64| {
            let mut ledger = lock(&self.ledger);
            ledger.rated += rated;
            ledger.made += successes;
            let total = ledger.made.min(count);
            drop(ledger);
            let is_stuck = total == wait.made_before && total < count;
            wait.length = if is_stuck { wait.length + last_turn.elapsed() } else { Duration::ZERO };
            (wait.made_before, last_turn) = (total, Instant::now());
            (self.keep_going)(total) && wait.length < patience
        };
        made.clear();
        let done = self.make(engine, attempts, made, turn).map_err(|error| match error {
            Error::Cancelled if wait.length >= patience => self.stalled(wait.made_before),
            other => other,
        });
        Some((number, done))
    }

    /// `turn` is told how many more puzzles were rated and how many made, and can stop the work.
    fn make(
        &self,
        engine: &mut Engine,
        attempts: Range<u64>,
        made: &mut Vec<Made>,
        mut turn: impl FnMut(u64, u64) -> bool,
    ) -> Result<()> {
        let GenerateOptions { recipe, ratings, seed, count, .. } = self.options;
        let seed = ratings.as_ref().map_or(*seed, |ratings| target::own_seed(ratings, *seed));
        let on_successes = |new: usize| turn(0, if ratings.is_some() { 0 } else { new as u64 });
        let puzzles = match recipe.attempt(engine, seed, attempts, on_successes) {
            Err(GenerateError::Stopped) => return Err(Error::Cancelled),
            puzzles => puzzles?,
        };
        let Some(ratings) = ratings else {
            made.extend(puzzles.into_iter().map(|puzzle| (puzzle, None)));
            return Ok(());
        };
        self.raters.lend(|rater| {
            for new in puzzles {
                let verdict = rate_solved(rater, &new.puzzle, &new.solution.unwrap_or_default())?;
                let er = Verdict::rated(verdict).map(|rated| rated.er);
                let is_kept = er.is_some_and(|er| ratings.contains(&er));
                made.extend(is_kept.then_some((new, er)));
                if !turn(1, is_kept.into()) {
                    return Err(Error::Cancelled);
                }
                if made.len() as u64 == *count {
                    break;
                }
            }
            Ok(())
        })
    }

    fn stalled(&self, made: u64) -> Error {
        let advice = match self.options.ratings {
            None => "ask for more clues or fewer guesses",
            Some(_) => {
                "widen the range of ratings, ask for more clues to get easier puzzles or for a \
                 minimum of guesses to get harder ones"
            }
        };
        Error::Stalled { seconds: self.options.patience.as_secs_f64(), made, advice }
    }
}
