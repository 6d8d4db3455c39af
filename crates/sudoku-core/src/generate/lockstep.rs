//! Runs many sequential tasks side by side, so that their solver calls fill a batch.
//!
//! A task is an `async` function that awaits [`Solver::solve`]. No runtime is involved: each turn
//! polls every task once, then solves all the puzzles that they asked about.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use crate::{Engine, Grid, Outcome};

/// One task's line to the engine.
#[derive(Default)]
pub(super) struct Solver {
    question: Cell<Grid>,
    answer: Cell<Outcome>,
}

impl Solver {
    /// Searches for up to two solutions.
    pub fn solve(&self, puzzle: Grid) -> impl Future<Output = Outcome> {
        self.question.set(puzzle);
        let mut asked = false;
        poll_fn(move |_| match std::mem::replace(&mut asked, true) {
            true => Poll::Ready(self.answer.get()),
            false => Poll::Pending,
        })
    }
}

/// Runs each task, which uses the solver of the same index, and returns their results in order.
pub(super) fn run<T>(
    engine: &mut Engine,
    solvers: &[Solver],
    tasks: impl Iterator<Item = impl Future<Output = Option<T>>>,
    mut keep_going: impl FnMut(usize) -> bool,
) -> Option<Vec<T>> {
    let mut results: Vec<Option<T>> = solvers.iter().map(|_| None).collect();
    let mut running: Vec<_> = tasks.map(Box::pin).enumerate().collect();
    let (mut questions, mut answers) = (Vec::new(), Vec::new());
    let mut context = Context::from_waker(Waker::noop());
    while !running.is_empty() {
        let (mut earlier_answers, mut successes) = (answers.iter(), 0);
        questions.clear();
        running.retain_mut(|(index, task)| {
            if let Some(&answer) = earlier_answers.next() {
                solvers[*index].answer.set(answer);
            }
            let Poll::Ready(result) = task.as_mut().poll(&mut context) else {
                questions.push(solvers[*index].question.get());
                return true;
            };
            successes += usize::from(result.is_some());
            results[*index] = result;
            false
        });
        if !keep_going(successes) {
            return None;
        }
        engine.count_all(&questions, 2, &mut answers);
    }
    Some(results.into_iter().flatten().collect())
}
