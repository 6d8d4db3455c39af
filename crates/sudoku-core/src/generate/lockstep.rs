//! Runs many sequential tasks side by side, so that their solver calls fill a batch.
//!
//! A task is an `async` function that awaits the [`Solver`]. No runtime is involved: each turn
//! polls every task once, then solves all the puzzles that they asked about.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::engine::Erased;
use crate::{Engine, Grid, Outcome, Stopped};

/// The tasks' line to the engine.
#[derive(Default)]
pub(super) struct Solver {
    /// This turn's questions.
    puzzles: RefCell<Vec<Grid>>,
    erased: RefCell<Vec<Option<Erased>>>,
    /// The last turn's answers.
    outcomes: RefCell<Vec<Outcome>>,
}

/// A question's place in its turn.
#[derive(Clone, Copy)]
pub(super) struct Ticket(usize);

impl Solver {
    /// Queues a search for up to two solutions. With an `erased` clue, it is for one rival.
    #[inline]
    pub fn ask(&self, puzzle: &Grid, erased: Option<Erased>) -> Ticket {
        self.erased.borrow_mut().push(erased);
        let mut puzzles = self.puzzles.borrow_mut();
        puzzles.push(*puzzle);
        Ticket(puzzles.len() - 1)
    }

    /// Whether a puzzle with a known solution has no other. Call it on the [`next_turn`].
    #[inline]
    pub fn is_unique(&self, ticket: Ticket) -> bool {
        let outcome = &self.outcomes.borrow()[ticket.0];
        outcome.solutions == u64::from(!outcome.first_only)
    }

    /// Asks one question and waits for the answer.
    pub async fn solve(&self, puzzle: &Grid, erased: Option<Erased>) -> Outcome {
        let ticket = self.ask(puzzle, erased);
        next_turn().await;
        self.outcomes.borrow()[ticket.0]
    }

    /// Takes turns between `work` and the engine, for as long as `keep_going` agrees.
    pub fn run<T>(
        &self,
        engine: &mut Engine,
        work: impl Future<Output = T>,
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<T, Stopped> {
        let mut work = pin!(work);
        loop {
            let progress = work.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            if !keep_going() {
                return Err(Stopped);
            } else if let Poll::Ready(result) = progress {
                return Ok(result);
            }
            let (mut puzzles, mut erased) = (self.puzzles.borrow_mut(), self.erased.borrow_mut());
            engine.count_rivals(
                &puzzles,
                &erased,
                2,
                &mut self.outcomes.borrow_mut(),
                &mut keep_going,
            )?;
            puzzles.clear();
            erased.clear();
        }
    }
}

/// Waits for the engine to answer.
pub(super) fn next_turn() -> impl Future<Output = ()> {
    let mut has_waited = false;
    poll_fn(move |_| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
}

/// Runs the tasks side by side, and returns their results in order.
///
/// The `join_all` of the `futures` crates would poll only those that have been woken.
pub(super) async fn side_by_side<T>(
    tasks: impl Iterator<Item = impl Future<Output = T>>,
) -> Vec<T> {
    let mut running: Vec<_> = tasks.map(Box::pin).enumerate().collect();
    let mut results: Vec<Option<T>> = running.iter().map(|_| None).collect();
    poll_fn(|context| {
        running.retain_mut(|(index, task)| {
            let Poll::Ready(result) = task.as_mut().poll(context) else { return true };
            results[*index] = Some(result);
            false
        });
        if running.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    results.into_iter().flatten().collect()
}
