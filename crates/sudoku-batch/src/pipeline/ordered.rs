//! Does numbered jobs in parallel and commits their results in order, in bounded memory.
//!
//! There is no reader or writer thread to hand over to. Each worker fetches its own job, and
//! whichever finishes the next one due commits it, with any that are waiting behind it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// A job's number, counted from 0 without gaps, and whether it could be done.
pub type Done = (u64, Result<()>);

struct Queue<T> {
    finished: BTreeMap<u64, (T, Result<()>)>,
    next_due: u64,
    /// The buffers that no job holds, and how many more may be made. A worker waits for one, so a
    /// slow consumer slows the reader.
    spare: Vec<T>,
    unmade: usize,
    ending: Option<Result<()>>,
}

/// Runs a worker from `new_worker` on each thread, until one has no job left, a job fails, or
/// `commit` breaks. A worker fills a buffer, which `commit` then receives. At most `window` jobs
/// are begun and not yet committed.
pub fn run<T: Default + Send, W: FnMut(&mut T) -> Option<Done>>(
    threads: usize,
    window: usize,
    new_worker: impl Fn() -> W + Sync,
    commit: impl FnMut(&mut T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let queue = Mutex::new(Queue {
        finished: BTreeMap::new(),
        next_due: 0,
        spare: Vec::new(),
        unmade: window,
        ending: None,
    });
    let (changed, commit) = (Condvar::new(), Mutex::new(commit));

    let work = || {
        let _release_others = OnPanic(|| {
            lock(&queue).ending = Some(Err(Error::Cancelled));
            changed.notify_all();
        });
        let mut worker = new_worker();
        loop {
            let must_wait = |queue: &mut Queue<T>| {
                queue.spare.is_empty() && queue.unmade == 0 && queue.ending.is_none()
            };
            let mut state =
                changed.wait_while(lock(&queue), must_wait).unwrap_or_else(PoisonError::into_inner);
            if state.ending.is_some() {
                return;
            }
            let spare = state.spare.pop();
            state.unmade -= usize::from(spare.is_none());
            drop(state);
            let mut buffer = spare.unwrap_or_default();
            let Some((number, result)) = worker(&mut buffer) else {
                lock(&queue).spare.push(buffer);
                return changed.notify_all();
            };

            let mut state = lock(&queue);
            state.finished.insert(number, (buffer, result));
            // `next_due` moves on only after the commit, so one thread commits at a time.
            while state.ending.is_none()
                && let due = state.next_due
                && let Some((mut buffer, result)) = state.finished.remove(&due)
            {
                drop(state);
                let flow = result.and_then(|()| lock(&commit)(&mut buffer));
                state = lock(&queue);
                state.next_due += 1;
                state.spare.push(buffer);
                if let Ok(ControlFlow::Continue(())) = flow {
                    changed.notify_one();
                } else {
                    state.ending = Some(flow.map(drop));
                    changed.notify_all();
                }
            }
        }
    };

    if threads > 1 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build()?;
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        });
    } else {
        work();
    }
    lock(&queue).ending.take().unwrap_or(Ok(()))
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnPanic<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    /// Runs 500 jobs, of which every seventh is slow, and returns the numbers committed.
    fn committed(threads: usize, failing: u64) -> (Vec<u64>, Result<()>) {
        let (next, mut seen) = (AtomicU64::new(0), Vec::new());
        let worker = |buffer: &mut u64| {
            *buffer = Some(next.fetch_add(1, SeqCst)).filter(|&number| number < 500)?;
            if buffer.is_multiple_of(7) {
                std::thread::yield_now();
            }
            Some((
                *buffer,
                if *buffer >= failing {
                    Err(Error::Refused(format!("job {buffer}")))
                } else {
                    Ok(())
                },
            ))
        };
        let result = run(
            threads,
            2 * threads + 2,
            || worker,
            |&mut number| {
                let in_flight = next.load(SeqCst).min(500) - number;
                assert!(in_flight <= 2 * threads as u64 + 2);
                seen.push(number);
                Ok(ControlFlow::Continue(()))
            },
        );
        (seen, result)
    }

    #[test]
    fn commits_in_order_with_few_jobs_in_flight() {
        for threads in [1, 2, 64] {
            assert_eq!(committed(threads, u64::MAX).0, Vec::from_iter(0..500));
        }
    }

    #[test]
    fn the_earliest_failure_ends_the_run() {
        let (seen, result) = committed(8, 100);
        assert_eq!((seen.len(), result.unwrap_err().to_string()), (100, "job 100".into()));
    }
}
