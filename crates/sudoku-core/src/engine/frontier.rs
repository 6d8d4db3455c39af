//! One puzzle's search on all lanes, a slice of work at a time.
//!
//! The unsearched nodes lie on one stack in depth-first order. A pass takes a lane's worth from the
//! top and puts back what each has become: itself, its two children, or nothing.

use fearless_simd::Simd;

use super::lanes::{LaneWord, Lanes, contains};
use super::node::Node;
use super::word::apart;
use super::{Engine, Job};
use crate::Grid;

/// The passes in one call of [`Search::count`] or [`Search::list`].
const PASSES_IN_A_SLICE: usize = 256;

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
    /// ask for some tens for each thread. A part with under about 10,000 solutions leaves lanes idle.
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
        apart!(simd, Node::pack(simd, self.0))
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
        let Self { pending, mut goal } = self;
        let mut frontier = Frontier::<S, W> { lanes: Lanes::new(simd), waiting: Vec::new() };
        if let Goal::Widen = goal {
            let latest_first = std::mem::take(pending);
            for nodes in latest_first.chunks(Lanes::<S, W>::COUNT) {
                let mut nodes = nodes.to_vec();
                frontier.advance(simd, &mut nodes, true);
                pending.append(&mut nodes);
            }
            return;
        }
        for _ in 0..PASSES_IN_A_SLICE {
            match &mut goal {
                Goal::Count(count) => **count += frontier.advance(simd, pending, false),
                _ => _ = frontier.advance(simd, pending, true),
            }
            if let Goal::List(solutions) = &mut goal {
                while let Some(node) = pending.pop_if(|node| node.is_solved()) {
                    let mut solution = Grid::EMPTY;
                    apart!(simd, node.unpack(simd, &mut solution));
                    solutions.push(solution);
                }
            }
            if pending.is_empty() {
                return;
            }
        }
    }
}

struct Frontier<S, W> {
    lanes: Lanes<S, W>,
    /// Solutions that lie among the nodes in the lanes, each with the lane that follows it.
    waiting: Vec<(usize, Node)>,
}

impl<S: Simd, W: LaneWord<S>> Frontier<S, W> {
    /// Makes one pass over the top of `pending`. Solutions either keep their places on it, or
    /// leave it and are counted.
    fn advance(&mut self, simd: S, pending: &mut Vec<Node>, keep_solutions: bool) -> u64 {
        apart!(simd, {
            let (mut taken, mut count) = (0, 0);
            while taken < Lanes::<S, W>::COUNT {
                let Some(node) = pending.pop() else { break };
                if !node.is_solved() {
                    self.lanes.set_node(simd, taken, &node);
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
            let verdicts = self.lanes.deduce(simd, &busy);
            for lane in (0..=taken).rev() {
                if lane == taken {
                } else if contains(&verdicts.stalled, lane) {
                    let second = self.lanes.branch(lane);
                    pending.extend([second, self.lanes.node(lane)].map(Node::unsolved));
                } else if !contains(&verdicts.ended, lane) {
                    pending.push(self.lanes.node(lane).unsolved());
                } else if contains(&verdicts.solved, lane) && keep_solutions {
                    pending.push(self.lanes.node(lane).solved());
                } else {
                    count += u64::from(contains(&verdicts.solved, lane));
                }
                while let Some((_, node)) = self.waiting.pop_if(|(next, _)| *next == lane) {
                    pending.push(node);
                }
            }
            count
        })
    }
}
