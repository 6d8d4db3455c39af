//! Static chains and cycles: paths whose links are weak and strong by turns.

use std::ops::ControlFlow;

use super::graph::{ById, Graph, Id, Node, Unit};
use crate::board::{Cells, Layers};
use crate::step::Pass;

/// A node of a path, and the unit whose link led to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Hop {
    pub node: Node,
    pub unit: Unit,
}

/// An on node that the search has reached, and how.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    /// The visit before, as a place in the queue.
    parent: u16,
    off: Hop,
    on: Hop,
    /// The number of nodes in the path, this one included.
    pub size: u16,
}

/// A breadth-first search and the last path that it traced.
#[derive(Default)]
pub(super) struct Paths {
    queue: Vec<Visit>,
    /// Bit 0 is set once the off node is reached, and bit 1 once the on node is.
    seen: ById<u8>,
    pub path: Vec<Hop>,
}

/// The units of a candidate whose links may be strong in a pass.
#[inline(always)]
pub(super) fn strong_units(graph: &Graph, pass: Pass, id: Id) -> &[Unit] {
    &graph.units[id][..if pass == Pass::Y { 1 } else { 4 }]
}

impl Paths {
    /// Searches from `start`. Calls `meet` for each weak link into one of `goals`, in order, with
    /// [`Paths::path`] ending in that off node. No path is longer than `longest`.
    #[inline(always)]
    fn search(
        &mut self,
        (graph, pass): (&Graph, Pass),
        start: Node,
        goals: &[Id],
        longest: usize,
        mut meet: impl FnMut(&[Hop]) -> ControlFlow<()>,
    ) {
        self.queue.clear();
        self.seen.0[..graph.len.into()].fill(0);
        let first = Hop { node: start, unit: Unit::default() };
        if start.is_on {
            self.seen[start.id] = 2;
            self.queue.push(Visit { parent: 0, off: first, on: first, size: 1 });
        } else {
            self.follow_strong_links((graph, pass), 0, first, 2);
        }
        for &goal in goals {
            self.seen[goal] |= 4;
        }
        let mut turn = 0;
        while let Some(&Visit { on, size, .. }) = self.queue.get(turn) {
            if usize::from(size) >= longest {
                return;
            }
            for unit in graph.units[on.node.id] {
                for &id in graph.members(unit) {
                    let (off, seen) = (Hop { node: Node::off(id), unit }, self.seen[id]);
                    if id == on.node.id || seen & 5 == 1 {
                        continue;
                    }
                    if seen & 4 != 0 {
                        self.trace(turn, off);
                        if meet(&self.path).is_break() {
                            return;
                        }
                    }
                    self.follow_strong_links((graph, pass), turn as u16, off, size + 2);
                }
            }
            turn += 1;
        }
    }

    #[inline(always)]
    fn follow_strong_links(
        &mut self,
        (graph, pass): (&Graph, Pass),
        parent: u16,
        off: Hop,
        size: u16,
    ) {
        self.seen[off.node.id] |= 1;
        for &unit in strong_units(graph, pass, off.node.id) {
            if let Some(id) = graph.partner(off.node.id, unit)
                && self.seen[id] & 2 == 0
            {
                self.seen[id] |= 2;
                self.queue.push(Visit { parent, off, on: Hop { node: Node::on(id), unit }, size });
            }
        }
    }

    #[inline(always)]
    fn trace(&mut self, turn: usize, last: Hop) {
        let mut visit = self.queue[turn];
        self.path.clear();
        self.path.push(last);
        while visit.size > 2 {
            self.path.extend([visit.on, visit.off]);
            visit = self.queue[usize::from(visit.parent)];
        }
        self.path.extend(&[visit.on, visit.off][..visit.size.into()]);
        self.path.reverse();
    }

    /// Finds the shortest path from `start` to its opposite, and leaves it in [`Paths::path`].
    #[inline(always)]
    pub fn chain(&mut self, graph: &Graph, pass: Pass, start: Node) -> bool {
        let mut is_found = false;
        let (partners, count) = partners(graph, pass, start.id);
        let goals = if start.is_on { &[start.id] } else { &partners[..count] };
        self.search((graph, pass), start, goals, usize::MAX, |_| {
            is_found = true;
            ControlFlow::Break(())
        });
        if is_found && !start.is_on {
            let unit = closing_unit(graph, pass, &self.path);
            self.path.push(Hop { node: start.opposite(), unit });
        }
        is_found
    }

    /// Calls `record` with each cycle of up to `longest` nodes that the scale finds from `start`.
    /// The first hop's unit is not set: see [`closing_unit`].
    #[inline(always)]
    pub fn cycles(
        &mut self,
        (graph, pass): (&Graph, Pass),
        start: Id,
        longest: usize,
        mut record: impl FnMut(&[Hop]) -> ControlFlow<()>,
    ) {
        let (partners, count) = partners(graph, pass, start);
        if count > 0 {
            self.search((graph, pass), Node::on(start), &partners[..count], longest, |path| {
                let (last, rest) = path.split_last().expect("a path has nodes");
                let is_cycle = path.len() >= 4 && rest.iter().all(|hop| hop.node != last.node);
                if is_cycle { record(path) } else { ControlFlow::Continue(()) }
            });
        }
    }
}

/// The candidates that are strongly linked to one, and how many there are.
#[inline(always)]
fn partners(graph: &Graph, pass: Pass, id: Id) -> ([Id; 4], usize) {
    let (mut partners, mut count) = ([0; 4], 0);
    for partner in strong_units(graph, pass, id).iter().filter_map(|&unit| graph.partner(id, unit))
    {
        partners[count] = partner;
        count += 1;
    }
    (partners, count)
}

/// The unit of the strong link from a path's last candidate back to its first.
pub(super) fn closing_unit(graph: &Graph, pass: Pass, path: &[Hop]) -> Unit {
    let (first, last) = (path[0].node.id, path[path.len() - 1].node.id);
    let closes = |&unit: &Unit| graph.partner(last, unit) == Some(first);
    strong_units(graph, pass, last).iter().copied().find(closes).expect("the ends are partners")
}

/// The candidates outside a cycle's cells that see both an on node and an off node of their digit.
#[inline(always)]
pub(super) fn cycle_victims(graph: &Graph, candidates: &Layers, cycle: &[Hop]) -> Layers {
    let (mut seeing, mut cells) = ([Layers::NONE; 2], Cells::NONE);
    for hop in cycle {
        let candidate = graph.candidates[hop.node.id];
        seeing[usize::from(hop.node.is_on)][candidate.digit()] |= candidate.cell().peers();
        cells |= candidate.cell().alone();
    }
    let mut victims = seeing[0].and(&seeing[1]).and(candidates);
    victims.0.iter_mut().for_each(|layer| *layer -= cells);
    victims
}
