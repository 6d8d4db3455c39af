//! Counts one puzzle's solutions on every core.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::{Scope, ThreadPoolBuilder};
use sudoku_core::{Engine, Grid, Search};

use crate::error::{Error, Result};
use crate::pipeline::Pipeline;

/// A search that takes more slices than this is worth sharing.
const FEW_SLICES: usize = 8;

/// A count that is under way.
pub(super) struct Begun {
    search: Search,
    count: u64,
}

/// The number of solutions up to `limit`, if one thread has it within a moment.
pub(super) fn count_briefly(engine: &mut Engine, puzzle: &Grid, limit: u64) -> Result<u64, Begun> {
    let (mut search, mut count) = (Search::new(puzzle), 0);
    for _ in 0..FEW_SLICES {
        count += search.count(engine);
        if search.is_finished() || count >= limit {
            return Ok(count.min(limit));
        }
    }
    Err(Begun { search, count })
}

struct Shared<'a> {
    pipeline: &'a Pipeline<'a>,
    limit: u64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
    show: &'a (dyn Fn(u64) + Sync),
}

impl Shared<'_> {
    /// Does a slice of `search`, and offers each branch that is left to the other threads.
    ///
    /// Dividing it only where it branches by itself adds no work. Parts that are cut beforehand take
    /// several times as long in all.
    fn count<'scope>(&'scope self, mut search: Search, scope: &Scope<'scope>) {
        if self.total.load(Relaxed) >= self.limit {
            return;
        }
        if self.pipeline.is_cancelled() {
            return self.is_cancelled.store(true, Relaxed);
        }
        let mut engine = self.pipeline.engine();
        let more = search.count(&mut engine);
        (self.show)((self.total.fetch_add(more, Relaxed) + more).min(self.limit));
        // A thread takes its own newest task first, so the search stays depth-first and small.
        for branch in search.split(&mut engine, 1).into_iter().rev() {
            scope.spawn(|scope| self.count(branch, scope));
        }
    }
}

impl Pipeline<'_> {
    /// The number of solutions up to `limit`. `show` is told the number so far, from any thread.
    pub(super) fn finish_count(
        &self,
        Begun { search, count }: Begun,
        limit: u64,
        show: &(dyn Fn(u64) + Sync),
    ) -> Result<u64> {
        let shared =
            Shared { pipeline: self, limit, total: count.into(), is_cancelled: false.into(), show };
        let pool = ThreadPoolBuilder::new().num_threads(self.threads()).build()?;
        pool.scope(|scope| shared.count(search, scope));
        match shared.is_cancelled.into_inner() {
            true => Err(Error::Cancelled),
            false => Ok(shared.total.into_inner().min(limit)),
        }
    }
}
