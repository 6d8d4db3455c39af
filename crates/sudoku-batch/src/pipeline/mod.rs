//! The one scheduler: it reads blocks, works on them in parallel, and commits the results in order.

mod blocks;
pub(crate) mod ordered;
mod raters;
mod slices;
mod stream;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sudoku_core::Engine;
use sudoku_io::{Dataset, Rows};

pub(crate) use self::raters::{Raters, rate_solved};
pub(crate) use self::slices::Slicing;
pub(crate) use self::stream::Stream;
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::summary::Summary;
use crate::tally::{Problem, Tally};

/// A task grows while it takes less than this. So a small file of hard puzzles still keeps every core
/// busy, and easy ones fill the engine's lanes.
const TASK_TIME: Duration = Duration::from_millis(10);

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The rows that are done.
    pub rows: u64,
    /// The part of the work that is done, in the unit of `length`.
    pub position: u64,
    /// All of the work, if that is known: the input's bytes, or the puzzles to generate.
    pub length: Option<u64>,
}

type ProblemLister<'a> = Box<dyn Fn(&[Problem]) + Sync + 'a>;

/// How far a long count or list of one puzzle's solutions has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counted<'a> {
    /// The name of the puzzle's file, safe to print.
    pub file: &'a str,
    /// Its line, as in a [`Problem`].
    pub line: u64,
    /// The solutions so far.
    pub solutions: u64,
    /// Rows are being written: this is a list, or the end of a count.
    pub is_writing: bool,
}

/// How jobs are run: on which engine and how many threads, and who hears of them. Its methods are
/// the jobs. Threads last for one job.
pub struct Pipeline<'a> {
    engine: Engine,
    threads: usize,
    max_problems: u64,
    on_progress: Box<dyn Fn(Progress) + Sync + 'a>,
    on_problems: ProblemLister<'a>,
    on_count: Box<dyn Fn(Counted) + Sync + 'a>,
    is_cancelled: Box<dyn Fn() -> bool + Sync + 'a>,
}

impl Default for Pipeline<'_> {
    /// On the best backend, with a thread for each core.
    fn default() -> Self {
        Self::new(Engine::default(), std::thread::available_parallelism().map_or(1, usize::from))
    }
}

/// Some rows for a worker.
pub(crate) struct Task<'a> {
    pub rows: &'a Rows,
    /// The indices of the rows to work on.
    pub range: Range<usize>,
    /// In [`Pipeline::run_slices`], the numbers of the units to work on, and of the first unit of
    /// `rows`. Both count from the start of the dataset. A numbered block has a unit for each row.
    pub units: Range<u64>,
    pub first_unit: u64,
    pub judge: &'a mut Judge,
    pub tally: &'a mut Tally,
    /// Long work should ask this every few milliseconds.
    pub keep_going: &'a (dyn Fn() -> bool + Sync),
}

impl Task<'_> {
    /// Searches the task's rows for up to `limit` solutions each, and judges them.
    pub fn search(&mut self, limit: u64) -> Result<()> {
        Ok(self.judge.judge(self.rows, self.range.clone(), limit, self.keep_going)?)
    }

    /// Counts the statuses of the last search. With `is_strict`, any that is no success is a problem.
    pub fn note_statuses(&mut self, is_strict: bool) {
        self.tally.note_statuses(self.rows, self.range.clone(), self.judge, is_strict);
    }

    /// For a job that searches nothing.
    pub fn note_malformed(&mut self) {
        self.range.clone().for_each(|index| self.tally.note_if_malformed(self.rows.get(index)));
    }
}

/// What a task leaves for the commit.
#[derive(Default)]
struct Slot<T> {
    rows: Arc<Rows>,
    tally: Tally,
    /// The input's position after this task's rows.
    position: u64,
    made: T,
}

/// What the workers of one job share.
struct Control<'a> {
    problems_wanted: AtomicU64,
    keep_going: &'a (dyn Fn() -> bool + Sync),
}

impl Control<'_> {
    fn new_tally(&self) -> Tally {
        Tally { problems_wanted: self.problems_wanted.load(Relaxed), ..Tally::default() }
    }
}

impl<'a> Pipeline<'a> {
    /// A pipeline on `engine`'s backend, with at most `threads`.
    pub fn new(engine: Engine, threads: usize) -> Self {
        Self {
            engine,
            threads: threads.max(1),
            max_problems: 0,
            on_progress: Box::new(|_| ()),
            on_count: Box::new(|_| ()),
            on_problems: Box::new(|_| ()),
            is_cancelled: Box::new(|| false),
        }
    }

    /// Calls `show` as rows are done, from any thread.
    pub fn on_progress(self, show: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { on_progress: Box::new(show), ..self }
    }

    /// Calls `show` every few milliseconds while one puzzle's solutions take long to count or list,
    /// from any thread.
    pub fn on_count(self, show: impl Fn(Counted) + Sync + 'a) -> Self {
        Self { on_count: Box::new(show), ..self }
    }

    /// Calls `list` with the first `most` problems of a job, in input order, some at a time.
    pub fn on_problems(self, most: u64, list: impl Fn(&[Problem]) + Sync + 'a) -> Self {
        Self { max_problems: most, on_problems: Box::new(list), ..self }
    }

    /// Ends a job with [`Error::Cancelled`] once `is_cancelled`, which every thread asks every few
    /// milliseconds.
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Sync + 'a) -> Self {
        Self { is_cancelled: Box::new(is_cancelled), ..self }
    }

    pub(crate) fn engine(&self) -> Engine {
        self.engine.clone()
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn show_progress(&self, progress: Progress) {
        (self.on_progress)(progress);
    }

    pub(crate) fn show_count(&self, counted: Counted) {
        (self.on_count)(counted);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    pub(crate) fn summary(&self, tally: &Tally, started: Instant) -> Summary {
        Summary::new(tally, started, self.threads, self.engine.backend())
    }

    /// Runs `next_task` on each thread, with a state of its own, until it has no more. It returns the
    /// task's number. Then the slots are committed in that order, and their tallies added up.
    fn drive<T: Default + Send, S>(
        &self,
        input: &dyn Dataset,
        (threads, window): (usize, usize),
        new_state: impl Fn() -> S + Sync,
        next_task: impl Fn(&mut S, &mut Slot<T>, &Control) -> Option<ordered::Done> + Sync,
        mut commit: impl FnMut(&Rows, &mut T, &mut Tally) -> Result<()> + Send,
    ) -> Result<Tally> {
        let has_failed = AtomicBool::new(false);
        let keep_going = || !has_failed.load(Relaxed) && !self.is_cancelled();
        let control =
            Control { problems_wanted: self.max_problems.into(), keep_going: &keep_going };
        let mut total = control.new_tally();
        let new_worker = || {
            let (mut state, next_task, control) = (new_state(), &next_task, &control);
            move |slot: &mut Slot<T>| {
                slot.tally = control.new_tally();
                next_task(&mut state, slot, control)
            }
        };
        let mut commit_slot = |slot: &mut Slot<T>| {
            if self.is_cancelled() {
                return Err(Error::Cancelled);
            }
            commit(&slot.rows, &mut slot.made, &mut slot.tally)?;
            let problems = total.add(std::mem::take(&mut slot.tally));
            if !problems.is_empty() {
                control.problems_wanted.store(total.problems_wanted, Relaxed);
                (self.on_problems)(&problems);
            }
            self.show_progress(Progress {
                rows: total.rows,
                position: slot.position,
                length: input.position().1,
            });
            Ok(ControlFlow::Continue(()))
        };
        ordered::run(threads, window, new_worker, |slot| {
            commit_slot(slot).inspect_err(|_| has_failed.store(true, Relaxed))
        })?;
        Ok(total)
    }
}

/// The size for the next task, when one of `size` `took` so long.
fn next_size(size: usize, took: Duration) -> usize {
    (size as f64 * TASK_TIME.div_duration_f64(took).min(8.0)) as usize
}
