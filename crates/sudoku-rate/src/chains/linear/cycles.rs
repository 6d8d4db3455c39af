//! Static cycles: paths that lead from an on node back to itself. Every weak link of a cycle is
//! then as good as strong.

use fearless_simd::Simd;

use crate::board::{Cell, Cells, Layers};
use crate::chains::graph::{Graph, State, Unit};
use crate::chains::ids::{Id, Ids, Node};
use crate::chains::sweep::Sweep;

/// The starts from which a cycle could remove one of the `victims` of a sweep's chains, and the
/// most nodes that it could have. A cycle matters to a victim only if it has at most
/// `longest(victim)`.
///
/// A victim sees two nodes of its cycle, each of which leads to the other. The on node of such a
/// pair is an *anchor*, and a start must lead to an anchor and back.
#[inline(always)]
pub(in crate::chains) fn starts<const W: usize>(
    graph: &Graph<W>,
    sweep: &Sweep<W>,
    victims: Ids<W>,
    longest: impl Fn(Id) -> usize,
) -> (Ids<W>, usize) {
    let (mut anchors, mut beyond, mut most_links) = (Ids::<W>::NONE, Ids::NONE, 0);
    for victim in victims.iter() {
        let (links, seen) = (longest(victim) / 2, graph.weak[victim] - graph.cell_of(victim));
        for &on in graph.neighbours[victim].in_houses().iter().take_while(|_| links >= 3) {
            let offs = sweep.on(on, links) & seen;
            if offs.is_empty() || (anchors.has(on) && links <= most_links) {
                continue;
            }
            for off in offs.iter() {
                let Some(there) = sweep.distance(on, graph.weak[off]) else { continue };
                if there < links && sweep.on(on, links - there).has(off) {
                    (anchors, most_links) = (anchors | Ids::one(on), most_links.max(links));
                    beyond |= sweep.latest(on);
                    break;
                }
            }
        }
    }
    let mut starts = Ids::NONE;
    for start in beyond.iter().filter(|&start| sweep.off(start, most_links - 1).meets(anchors)) {
        starts |= Ids::one(start);
    }
    (starts, 2 * most_links)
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
pub(in crate::chains) struct Cycles {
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
pub(in crate::chains) fn victims<const W: usize>(graph: &Graph<W>, cycle: &[Node]) -> Ids<W> {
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
pub(in crate::chains) fn y_cycle_candidates<S: Simd, const W: usize>(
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
