//! Traces static chains and cycles: paths whose links are weak and strong by turns.
//!
//! A [`Sweep`] from the off nodes says which way leads anywhere, so no step is wasted.

use super::graph::Graph;
use super::ids::{Id, Ids, Node};
use super::sweep::Sweep;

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
    parent: usize,
    off: Id,
    on: Id,
    /// The number of nodes in the path, this one included.
    size: usize,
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
        let mut seen = Ids::<W>::one(start);
        self.queue.clear();
        self.queue.push(Visit { parent: 0, off: start, on: start, size: 1 });
        let mut parent = 0;
        while let Some(&Visit { on: from, size, .. }) = self.queue.get(parent) {
            let links_left = (longest - size - 1) / 2;
            for &off in sweep.neighbours(graph, from).iter().filter(|&&off| sweep.is_linked(off)) {
                if size >= 3 && sweep.partners(off).any(|on| on == start) && self.trace(parent, off)
                {
                    record(&self.path);
                }
                for on in sweep.partners(off) {
                    if !seen.has(on) && sweep.off(on, links_left).has(start) {
                        seen |= Ids::one(on);
                        self.queue.push(Visit { parent, off, on, size: size + 2 });
                    }
                }
            }
            parent += 1;
        }
    }

    /// Traces the path to a visit and on to off `last`. Returns false if that node comes twice.
    #[inline(always)]
    fn trace(&mut self, visit: usize, last: Id) -> bool {
        let mut visit = self.queue[visit];
        self.path.clear();
        self.path.push(Node::off(last));
        while visit.size > 1 {
            if visit.off == last {
                return false;
            }
            self.path.extend([Node::on(visit.on), Node::off(visit.off)]);
            visit = self.queue[visit.parent];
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
