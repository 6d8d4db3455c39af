//! Shares out the attempts for a number of puzzles among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sudoku_core::Engine;
use sudoku_core::generate::{GenerateError, Generated, Recipe};

/// The puzzles still to be made, which any number of threads work on together.
///
/// The puzzles are the first `count` of the batches taken in the order of their numbers. They
/// depend only on the recipe and the seed.
pub struct Quota {
    recipe: Recipe,
    seed: u64,
    count: u64,
    threads: u64,
    patience: Duration,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    batches: u64,
    attempts: u64,
    made: u64,
}

impl Quota {
    /// `threads` only guides the size of a batch. It fails when a thread has worked for
    /// `patience` and nobody has made a puzzle meanwhile.
    pub fn new(recipe: Recipe, seed: u64, count: u64, threads: usize, patience: Duration) -> Self {
        Self {
            recipe,
            seed,
            count,
            threads: threads.max(1) as u64,
            patience,
            ledger: Mutex::default(),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One thread's batches of puzzles, until enough have been made in all. Each comes
    /// with its number. `keep_going` is told the total so far, every few milliseconds.
    pub fn batches(
        &self,
        mut engine: Engine,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> impl Iterator<Item = (u64, Result<Vec<Generated>, GenerateError>)> {
        let (mut made_before, mut waited) = (0, Duration::ZERO);
        std::iter::from_fn(move || {
            let mut ledger = self.ledger();
            let wanted = self.count.checked_sub(ledger.made).filter(|&wanted| wanted > 0)?;
            let (number, first) = (ledger.batches, ledger.attempts);
            ledger.batches += 1;
            ledger.attempts += self.recipe.batch_size(wanted.div_ceil(self.threads));
            let attempts = first..ledger.attempts;
            drop(ledger);

            // Time between batches, such as waiting for a slow reader, does not try the patience.
            let mut last_turn = Instant::now();
            let batch = self.recipe.attempt(&mut engine, self.seed, attempts, |successes| {
                let mut ledger = self.ledger();
                ledger.made += successes as u64;
                let made = ledger.made.min(self.count);
                drop(ledger);
                let is_stuck = made == made_before && made < self.count;
                waited = if is_stuck { waited + last_turn.elapsed() } else { Duration::ZERO };
                (made_before, last_turn) = (made, Instant::now());
                keep_going(made) && waited < self.patience
            });
            let stalled =
                GenerateError::Stalled { seconds: self.patience.as_secs_f64(), made: made_before };
            Some((
                number,
                batch.map_err(|error| if waited < self.patience { error } else { stalled }),
            ))
        })
    }
}
