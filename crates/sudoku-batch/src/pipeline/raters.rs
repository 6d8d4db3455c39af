//! For jobs that rate. One puzzle can cost a million times more than the next, so these must stop in
//! the middle of a puzzle, and share out a slice that turns out to be slow.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sudoku_core::Grid;
use sudoku_io::{Dataset, Rows};
use sudoku_rate::{Rater, Rating, Verdict};

use super::ordered::lock;
use super::{Pipeline, Slicing, TASK_TIME, Task};
use crate::error::{Error, Result};
use crate::tally::Tally;

/// So many tasks in all may wait for a slow one before them. Each holds up to about a megabyte.
const TASKS_AHEAD: usize = 256;

/// How often to ask whether the job is cancelled.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// The raters of one job, for any thread to borrow.
pub(crate) struct Raters {
    max: Rating,
    is_stopped: Arc<AtomicBool>,
    idle: Mutex<Vec<Rater>>,
    threads: usize,
    /// Started for the first slow slice.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Raters {
    /// Ends the work of every rater.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Rater) -> T) -> T {
        let idle = lock(&self.idle).pop();
        let mut rater = idle.unwrap_or_else(|| {
            let is_stopped = self.is_stopped.clone();
            Rater::new().with_max(self.max).with_stop(move || is_stopped.load(Relaxed))
        });
        let result = work(&mut rater);
        lock(&self.idle).push(rater);
        result
    }

    /// Replaces `results` with that of `work` for each number below `count`. If that takes far longer
    /// than a task should, what is left goes to every core.
    pub fn map<T: Send>(
        &self,
        count: usize,
        results: &mut Vec<T>,
        work: impl Fn(&mut Rater, usize) -> Result<T> + Sync,
    ) -> Result<()> {
        let (started, mut left) = (Instant::now(), 0..count);
        results.clear();
        let helpers = self.lend(|rater| -> Result<_> {
            while let Some(at) = left.next() {
                results.push(work(rater, at)?);
                let is_slow = left.len() > 1 && started.elapsed() > 3 * TASK_TIME;
                if is_slow && let Some(helpers) = self.helpers() {
                    return Ok(Some(helpers));
                }
            }
            Ok(None)
        })?;
        if let Some(helpers) = helpers {
            let rest = left.into_par_iter().with_max_len(1);
            let rest = rest.map(|at| self.lend(|rater| work(rater, at)));
            results.extend(helpers.install(|| rest.collect::<Result<Vec<T>>>())?);
        }
        Ok(())
    }

    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        self.helpers.get_or_init(|| (self.threads > 1).then(start)?).as_ref()
    }

    /// Replaces `verdicts` with one for each row that the task has searched. A row has none unless it
    /// `is_wanted`, by its place in the task, and has exactly one solution.
    pub fn rate(
        &self,
        task: &Task,
        is_wanted: impl Fn(usize) -> bool + Sync,
        verdicts: &mut Vec<Option<Verdict>>,
    ) -> Result<()> {
        let (puzzles, outcomes) = (&task.rows.puzzles()[task.range.clone()], &task.judge.outcomes);
        self.map(puzzles.len(), verdicts, |rater, at| {
            let solution = outcomes[at].unique_solution().filter(|_| is_wanted(at));
            solution.map(|solution| rate_solved(rater, &puzzles[at], solution)).transpose()
        })
    }
}

/// Rates a puzzle that the engine has proved to have only this `solution`.
pub(crate) fn rate_solved(rater: &mut Rater, puzzle: &Grid, solution: &Grid) -> Result<Verdict> {
    rater.rate_solved(puzzle, solution).map_err(|error| match error {
        sudoku_rate::Error::Stopped => Error::Cancelled,
        error => Error::Refused(format!("{puzzle} cannot be rated: {error}")),
    })
}

impl Pipeline<'_> {
    /// Runs `job` with raters that give up above `max`, and that stop when the job is cancelled.
    pub(crate) fn with_raters<T>(&self, max: Rating, job: impl FnOnce(&Raters) -> T) -> T {
        let raters = &Raters {
            max,
            is_stopped: Arc::default(),
            idle: Mutex::default(),
            threads: self.threads,
            helpers: OnceLock::new(),
        };
        // A rater asks too often for anything dearer than a flag.
        std::thread::scope(|scope| {
            let (_while_running, running) = channel::<()>();
            scope.spawn(move || {
                while running.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.is_cancelled() {
                        return raters.stop();
                    }
                }
            });
            job(raters)
        })
    }

    /// As [`Pipeline::run_slices`], for `work` that rates up to `max`.
    pub(crate) fn run_rating<T: Default + Send>(
        &self,
        input: &dyn Dataset,
        max: Rating,
        work: impl Fn(Task, &Raters, &mut T) -> Result<()> + Sync,
        mut commit: impl FnMut(&Rows, &mut T, &mut Tally) -> Result<()> + Send,
    ) -> Result<Tally> {
        let slicing = Slicing { lead: (TASKS_AHEAD / self.threads).max(4), ..Slicing::ROWS };
        self.with_raters(max, |raters| {
            self.run_slices(
                input,
                slicing,
                |task, made| work(task, raters, made),
                |rows, made, tally| commit(rows, made, tally).inspect_err(|_| raters.stop()),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use sudoku_core::Engine;

    use super::*;

    #[test]
    fn cancelling_reaches_a_rater_in_the_middle_of_a_puzzle() {
        let puzzle: Grid =
            ".5...2.....8..1...7..63...5...5...3.2..1......97.4.1...8....7......6.4.86.4..7..1"
                .parse()
                .unwrap();
        let (solution, started) =
            (*sudoku_core::solve(&puzzle).solution().unwrap(), Instant::now());
        Pipeline::default().cancel_when(|| true).with_raters(Rating::MAX, |raters| {
            while raters.lend(|rater| rate_solved(rater, &puzzle, &solution)).is_ok() {
                assert!(started.elapsed() < Duration::from_secs(60), "it never stopped");
            }
        });
    }

    #[test]
    fn the_rest_of_a_slow_slice_is_shared_among_threads() {
        let (both_at_once, mut results) = (Barrier::new(2), Vec::new());
        let work = |_: &mut Rater, at: usize| {
            match at {
                0 => std::thread::sleep(4 * TASK_TIME),
                _ => _ = both_at_once.wait(),
            }
            Ok(at)
        };
        Pipeline::new(Engine::default(), 2)
            .with_raters(Rating::MAX, |raters| raters.map(3, &mut results, work))
            .unwrap();
        assert_eq!(results, [0, 1, 2]);
    }
}
