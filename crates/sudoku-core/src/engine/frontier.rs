//! One puzzle's search on all lanes, a slice of work at a time.
//!
//! The unsearched nodes lie on one stack in depth-first order. A pass takes a lane's worth from the
//! top and puts back what each has become: itself, its two children, or nothing.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, contains};
use super::node::{Node, without};
use super::transpose::LaneWord;
use super::word::apart;
use super::{Engine, Job, bands, single};
use crate::Grid;

/// The passes in one call of [`Search::list`].
const PASSES_IN_A_SLICE: usize = 256;

/// A node whose search ends within this many passes is not worth counting by [`bands`].
const TRIAL_PASSES: usize = 24;

/// A search through all the solutions of one puzzle, or through one part of them.
///
/// Each call does a few milliseconds of work, so the caller can show progress or stop in between.
/// Memory stays flat. The order is the same on every backend, and starts with the solution that
/// [`solve`](crate::solve) gives.
///
/// ```
/// use sudoku_core::{Engine, Grid, Search};
///
/// let puzzle: Grid =
///     "....7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..7.".parse()?;
/// let mut engine = Engine::default();
///
/// let (mut search, mut solutions) = (Search::new(&puzzle), Vec::new());
/// while !search.is_finished() {
///     search.list(&mut engine, &mut solutions);
/// }
///
/// // Each part could go to a thread of its own.
/// let mut count = 0;
/// for mut part in Search::new(&puzzle).split(&mut engine, 4) {
///     while !part.is_finished() {
///         count += part.count(&mut engine);
///     }
/// }
/// assert_eq!(count, solutions.len() as u64);
/// # Ok::<(), sudoku_core::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    /// The last comes first in depth-first order.
    pending: Vec<Node>,
}

impl Search {
    /// The whole search of `puzzle`, not yet begun.
    pub fn new(puzzle: &Grid) -> Self {
        Self { pending: vec![Engine::default().run(Root(puzzle))] }
    }

    /// Whether every solution has been counted or listed.
    pub fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Searches on, and returns the number of further solutions that it met, which may be 0.
    ///
    /// They need not be the next ones in order, so use either this or [`Search::list`] on a search.
    pub fn count(&mut self, engine: &mut Engine) -> u64 {
        let mut count = 0;
        engine.run(Slice { pending: &mut self.pending, goal: Goal::Count(&mut count) });
        count
    }

    /// Searches on, and appends the next solutions in order. There may be none yet.
    pub fn list(&mut self, engine: &mut Engine, solutions: &mut Vec<Grid>) {
        engine.run(Slice { pending: &mut self.pending, goal: Goal::List(solutions) });
    }

    /// Divides what is left into independent searches, whose lists in turn make up this one's.
    ///
    /// There are at least `parts`, unless there are fewer solutions. Their sizes vary widely, so
    /// ask for some tens for each thread. Small parts cost more for each solution, so split only a
    /// search that has not finished in its first ten calls or so.
    pub fn split(mut self, engine: &mut Engine, parts: usize) -> Vec<Self> {
        while self.pending.len() < parts && !self.pending.iter().all(Node::is_solved) {
            engine.run(Slice { pending: &mut self.pending, goal: Goal::Widen });
        }
        self.pending.into_iter().rev().map(|node| Self { pending: vec![node] }).collect()
    }
}

struct Root<'a>(&'a Grid);

impl Job for Root<'_> {
    type Output = Node;

    fn run<S: Simd, W: LaneWord<S>>(self, simd: S, _: &mut Vec<Node>) -> Node {
        let mut root = apart!(simd, Node::pack(simd, self.0));
        root.set_solved(false);
        root
    }
}

enum Goal<'a> {
    Count(&'a mut u64),
    List(&'a mut Vec<Grid>),
    /// One pass over every node.
    Widen,
}

struct Slice<'a> {
    pending: &'a mut Vec<Node>,
    goal: Goal<'a>,
}

impl Job for Slice<'_> {
    type Output = ();

    fn run<S: Simd, W: LaneWord<S>>(self, simd: S, _: &mut Vec<Node>) {
        let Self { pending, goal } = self;
        let mut frontier = Frontier::<S, W> { lanes: Lanes::new(simd), waiting: Vec::new() };
        match goal {
            Goal::Count(count) => *count = frontier.count(simd, pending),
            Goal::List(solutions) => frontier.list(simd, pending, solutions),
            Goal::Widen => frontier.widen(simd, pending),
        }
    }
}

struct Frontier<S, W> {
    lanes: Lanes<S, W>,
    /// Solutions that lie among the nodes in the lanes, each with the lane that follows it.
    waiting: Vec<(usize, Node)>,
}

impl<S: Simd, W: LaneWord<S>> Frontier<S, W> {
    /// Counts the top node's solutions, or else replaces it with its children.
    fn count(&mut self, simd: S, pending: &mut Vec<Node>) -> u64 {
        let Some(node) = pending.pop() else { return 0 };
        let (mut trial, mut count) = (vec![node], 0);
        for _ in 0..TRIAL_PASSES {
            count += self.advance(simd, &mut trial, false);
            if trial.is_empty() {
                return count;
            }
        }
        let Some(candidates) = apart!(simd, single::candidates(simd, &node)) else { return 0 };
        apart!(simd, bands::count(&candidates)).unwrap_or_else(|branch| {
            let node = node.0.simd_into(simd);
            let first = branch.first().into_iter().fold(node, without);
            pending.extend([without(node, branch.second()), first].map(Node::from));
            0
        })
    }

    fn list(&mut self, simd: S, pending: &mut Vec<Node>, solutions: &mut Vec<Grid>) {
        for _ in 0..PASSES_IN_A_SLICE {
            self.advance(simd, pending, true);
            apart!(simd, {
                while let Some(node) = pending.pop_if(|node| node.is_solved()) {
                    let mut solution = Grid::EMPTY;
                    Node::unpack(node.0.simd_into(simd), &mut solution);
                    solutions.push(solution);
                }
            });
            if pending.is_empty() {
                return;
            }
        }
    }

    fn widen(&mut self, simd: S, pending: &mut Vec<Node>) {
        for nodes in std::mem::take(pending).chunks(Lanes::<S, W>::COUNT) {
            let mut nodes = nodes.to_vec();
            self.advance(simd, &mut nodes, true);
            pending.append(&mut nodes);
        }
    }

    /// Makes one pass over the top of `pending`. Solutions either keep their places on it, or
    /// leave it and are counted.
    fn advance(&mut self, simd: S, pending: &mut Vec<Node>, keep_solutions: bool) -> u64 {
        apart!(simd, {
            let (mut taken, mut count) = (0, 0);
            while taken < Lanes::<S, W>::COUNT {
                let Some(node) = pending.pop() else { break };
                if !node.is_solved() {
                    self.lanes.set_node(taken, &node);
                    taken += 1;
                } else if keep_solutions {
                    self.waiting.push((taken, node));
                } else {
                    count += 1;
                }
            }
            let busy = std::array::from_fn(|group| {
                ((1u128 << taken.saturating_sub(64 * group).min(64)) - 1) as u64
            });
            let verdicts = self.lanes.deduce(simd, &busy, 1);
            for lane in (0..=taken).rev() {
                if contains(&verdicts.stalled, lane) {
                    pending.push(Node::default());
                    let branch = self.lanes.chosen_branch(lane);
                    self.lanes.branch(simd, lane, branch, pending.last_mut().unwrap());
                }
                let is_solved = contains(&verdicts.solved, lane);
                if lane < taken
                    && (!contains(&verdicts.ended, lane) || (is_solved && keep_solutions))
                {
                    pending.push(Node::from(self.lanes.node(simd, lane)));
                    pending.last_mut().unwrap().set_solved(is_solved);
                } else {
                    count += u64::from(is_solved);
                }
                while let Some((_, node)) = self.waiting.pop_if(|(next, _)| *next == lane) {
                    pending.push(node);
                }
            }
            count
        })
    }
}
