//! Counts one puzzle's solutions on every core.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudoku_core::{Engine, Grid, Search};

use crate::error::{Error, Result};
use crate::pipeline::Pipeline;
use crate::pipeline::ordered::{self, lock};

/// A search that takes more slices than this is worth dividing.
const FEW_SLICES: usize = 8;
/// Parts vary widely in size, so it takes many for the threads to end together.
const PARTS_PER_THREAD: usize = 32;

/// The number of solutions up to `limit`, if one thread has it within a moment.
pub(super) fn count_briefly(engine: &mut Engine, puzzle: &Grid, limit: u64) -> Option<u64> {
    let (mut search, mut count) = (Search::new(puzzle), 0);
    (0..FEW_SLICES).find_map(|_| {
        count += search.count(engine);
        (search.is_finished() || count >= limit).then_some(count.min(limit))
    })
}

impl Pipeline<'_> {
    /// The number of solutions up to `limit`. `show` is told the number so far, from any thread.
    pub(super) fn count_on_all_threads(
        &self,
        puzzle: &Grid,
        limit: u64,
        show: impl Fn(u64) + Sync,
    ) -> Result<u64> {
        let (threads, total) = (self.threads(), AtomicU64::new(0));
        let wanted = if threads > 1 { PARTS_PER_THREAD * threads } else { 1 };
        let parts = Search::new(puzzle).split(&mut self.engine(), wanted);
        let (window, parts) = (parts.len() + threads, Mutex::new((0..).zip(parts)));
        let count_part = |engine: &mut Engine, mut part: Search| {
            while !part.is_finished() && total.load(Relaxed) < limit {
                if self.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                let more = part.count(engine);
                show((total.fetch_add(more, Relaxed) + more).min(limit));
            }
            Ok(())
        };
        let new_worker = || {
            let (mut engine, parts) = (self.engine(), &parts);
            move |_: &mut ()| {
                let (number, part) = lock(parts).next()?;
                Some((number, count_part(&mut engine, part)))
            }
        };
        ordered::run(threads, window, new_worker, |_| Ok(ControlFlow::Continue(())))?;
        Ok(total.load(Relaxed).min(limit))
    }
}
