//! Traces static chains and cycles: paths whose links are weak and strong by turns.
//!
//! A [`Sweep`] from the off nodes says which way leads anywhere, so no step is wasted.

use fearless_simd::Simd;

use super::graph::{Graph, State, Unit};
use super::ids::{Id, Ids, Node};
use super::sweep::Sweep;
use crate::board::{Cell, Cells, Layers};

/// The number of nodes in the shortest chain from `start` to its opposite.
#[inline(always)]
pub(super) fn chain_size<const W: usize>(
    graph: &Graph<W>,
    sweep: &Sweep<W>,
    start: Node,
) -> Option<usize> {
    let links = match start.is_on {
        true => sweep.distance(start.id, graph.weak[start.id]),
        false => {
            let returning = sweep.partners(start.id).filter(|&off| sweep.latest(off).has(start.id));
            returning.filter_map(|off| sweep.distance(off, Ids::one(start.id))).min()
        }
    };
    links.map(|links| 2 * links + 2)
}

/// Replaces `path` with the chain from `start` to its opposite that a breadth-first search finds.
/// That is the shortest one which takes the earliest link at each turn. It has `size` nodes.
#[inline(always)]
pub(super) fn chain<const W: usize>(
    graph: &Graph<W>,
    sweep: &Sweep<W>,
    start: Node,
    size: usize,
    path: &mut Vec<Node>,
) {
    // By the backward rule, on `c` leads to the goal if the goal's opposite leads to off `c`.
    let lanes = if start.is_on { graph.weak[start.id] } else { Ids::one(start.id) };
    let leads_home =
        |on: Id, nodes_before: usize| sweep.off(on, (size - nodes_before - 1) / 2).meets(lanes);
    path.clear();
    path.push(start);
    if !start.is_on {
        path.extend(sweep.partners(start.id).find(|&on| leads_home(on, 1)).map(Node::on));
    }
    while path.len() + 2 <= size {
        let mut hops = sweep.neighbours(graph, path[path.len() - 1].id).iter();
        let hop = hops.find_map(|&off| {
            let on = sweep.partners(off).find(|&on| leads_home(on, path.len() + 1))?;
            Some([Node::off(off), Node::on(on)])
        });
        path.extend(hop.expect("the sweep found a path of this size"));
    }
    if start.is_on {
        path.push(start.opposite());
    }
}

/// An on node that the search for cycles has reached, and how.
#[derive(Clone, Copy)]
struct Visit {
    /// The visit before, as a place in the queue.
    parent: Option<usize>,
    off: Id,
    on: Id,
}

/// The scale's search for cycles. An on node keeps its first parent, so some cycles are missed.
#[derive(Default)]
pub(super) struct Cycles {
    queue: Vec<Visit>,
    path: Vec<Node>,
}

impl Cycles {
    /// Calls `record` with each cycle of up to `longest` nodes from on `start`, in order.
    #[inline(always)]
    pub fn search<const W: usize>(
        &mut self,
        graph: &Graph<W>,
        sweep: &Sweep<W>,
        start: Id,
        longest: usize,
        mut record: impl FnMut(&[Node]),
    ) {
        let closing = sweep.partners(start).fold(Ids::NONE, |all, off| all | graph.weak[off]);
        // A cycle of four is a pair or an X-wing, whose removals have been made.
        let mut lasts = (closing & sweep.off(start, longest / 2 - 1)) - sweep.off(start, 1);
        let mut links = 2;
        while !lasts.is_empty() {
            let nearest = lasts & sweep.off(start, links);
            if !nearest.is_empty() {
                self.walk(graph, sweep, start, nearest, links, &mut record);
            }
            (lasts, links) = (lasts - nearest, links + 1);
        }
    }

    /// Searches breadth first, along the shortest paths to the on nodes `lasts` only. They are
    /// `links` strong links away.
    #[inline(always)]
    fn walk<const W: usize>(
        &mut self,
        graph: &Graph<W>,
        sweep: &Sweep<W>,
        start: Id,
        lasts: Ids<W>,
        links: usize,
        record: &mut impl FnMut(&[Node]),
    ) {
        self.queue.clear();
        self.queue.push(Visit { parent: None, off: start, on: start });
        let mut layer = 0..1;
        for links_left in (0..links).rev() {
            let mut useful = Ids::NONE;
            for last in lasts.iter() {
                useful |= sweep.on(last, links_left + 1);
            }
            for parent in layer.clone() {
                for &off in sweep
                    .neighbours(graph, self.queue[parent].on)
                    .iter()
                    .filter(|&&off| useful.has(off))
                {
                    for on in
                        sweep.partners(off).filter(|&on| sweep.off(on, links_left).meets(lasts))
                    {
                        if self.queue[layer.end..].iter().all(|visit| visit.on != on) {
                            self.queue.push(Visit { parent: Some(parent), off, on });
                        }
                    }
                }
            }
            layer = layer.end..self.queue.len();
        }
        let partners = sweep.on(start, 1);
        for visit in layer {
            for &off in sweep.neighbours(graph, self.queue[visit].on) {
                if partners.has(off) && self.trace(visit, off) {
                    record(&self.path);
                }
            }
        }
    }

    /// Traces the path to a visit and on to off `last`. Returns false if that node comes twice.
    #[inline(always)]
    fn trace(&mut self, visit: usize, last: Id) -> bool {
        let mut visit = self.queue[visit];
        self.path.clear();
        self.path.push(Node::off(last));
        while let Some(parent) = visit.parent {
            if visit.off == last {
                return false;
            }
            self.path.extend([Node::on(visit.on), Node::off(visit.off)]);
            visit = self.queue[parent];
        }
        self.path.push(Node::on(visit.on));
        self.path.reverse();
        true
    }
}

/// The candidates outside a cycle's cells that see both an on node and an off node of their digit.
#[inline(always)]
pub(super) fn cycle_victims<const W: usize>(graph: &Graph<W>, cycle: &[Node]) -> Ids<W> {
    let [mut seeing_on, mut seeing_off, mut inside] = [Ids::NONE; 3];
    for [on, off] in cycle.as_chunks().0 {
        seeing_on |= graph.weak[on.id];
        seeing_off |= graph.weak[off.id];
        inside |= graph.cell_of(on.id) | graph.cell_of(off.id);
    }
    (seeing_on & seeing_off) - inside
}

/// The candidates that could be in a Y-cycle. Each of its cells has two, which it shares with two
/// different neighbours.
#[inline(always)]
pub(super) fn y_cycle_candidates<S: Simd, const W: usize>(
    simd: S,
    graph: &Graph<W>,
    state: &State<W>,
) -> Ids<W> {
    let mut cells = state.twos(simd);
    let (mut holders, mut digits) = (Layers::NONE, [[0; 2]; Cell::SLOTS]);
    for cell in cells {
        let unit = Unit::of_cell(cell);
        let first = (graph.members[unit] & state.alive).first();
        for (digit, id) in
            digits[cell.slot()].iter_mut().zip([first, state.partner(first, unit).unwrap_or(first)])
        {
            *digit = graph.candidates[id].digit() as u8;
            holders.insert(graph.candidates[id]);
        }
    }
    loop {
        let before = cells;
        for cell in before {
            let [a, b] =
                digits[cell.slot()].map(|digit| holders[digit.into()] & cells & cell.peers());
            cells -=
                if a.exist() & b.exist() & (a | b).several() { Cells::NONE } else { cell.alone() };
        }
        if cells == before {
            return cells.fold(Ids::NONE, |all, cell| all | graph.members[Unit::of_cell(cell)])
                & state.alive;
        }
    }
}
