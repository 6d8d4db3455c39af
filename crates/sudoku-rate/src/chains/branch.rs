//! What follows from one assumption, in the scale's order.

use super::graph::{Graph, Id, Node, Tally, Unit};
use super::lemma::{Lemma, Reason};
use crate::board::{Layers, bits};

/// One step of reasoning: an on node, with the off nodes of its weak links, or a lemma's removals.
#[derive(Clone, Copy)]
pub(super) struct Deduction {
    pub cause: Cause,
    /// The number of nodes in its ancestry, counting its on node but none of its off nodes.
    weight: u16,
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Assumed,
    /// Every other member of the unit is off.
    Last(Unit),
    /// An index into [`Branch::lemmas`].
    Lemma(u16),
}

/// A node, and the index of the deduction that gave it.
pub(super) type Derived = (Node, u16);

const UNKNOWN: u16 = u16::MAX;

/// 256 bits of a set of ids. Nearly every graph needs just one.
type Plane = [u64; 4];

#[derive(Default)]
pub(super) struct Branch {
    /// The deduction that gave each node, by [`Node::index`].
    origins: Vec<u16>,
    pub deductions: Vec<Deduction>,
    /// For each deduction, the ids in its ancestry. A branch has no candidate with both signs.
    ancestries: Vec<Plane>,
    planes: usize,
    /// The nodes in the order found, which are also the two queues.
    pub ons: Vec<Id>,
    pub offs: Vec<Id>,
    ons_taken: usize,
    offs_taken: usize,
    /// What is left of each unit in the working grid.
    tallies: Vec<Tally>,
    /// Each lemma, and how many off nodes came before its round.
    pub lemmas: Vec<(Reason, usize)>,
    /// The newcomer whose opposite was known.
    pub clash: Option<Derived>,
}

impl Branch {
    #[inline(always)]
    pub fn start(&mut self, graph: &Graph, assumption: Node) {
        self.origins.clear();
        self.origins.resize(2 * usize::from(graph.len), UNKNOWN);
        self.tallies.clear();
        self.tallies.extend_from_slice(&graph.tallies.0[..Unit::COUNT]);
        self.planes = usize::from(graph.len).div_ceil(256);
        (self.ons_taken, self.offs_taken, self.clash) = (0, 0, None);
        self.deductions.clear();
        self.ancestries.clear();
        self.ons.clear();
        self.offs.clear();
        self.lemmas.clear();
        let own = assumption.is_on.then_some(assumption.id);
        let origin = self.deduce(Cause::Assumed, [].into_iter(), own);
        self.record(assumption, origin);
    }

    /// Follows links until both queues are empty or the branch clashes. An off node is taken only
    /// when no on node waits.
    #[inline(always)]
    pub fn propagate(&mut self, graph: &Graph, is_dynamic: bool) {
        while self.clash.is_none() {
            if let Some(&id) = self.ons.get(self.ons_taken) {
                self.ons_taken += 1;
                self.follow_weak_links(graph, id);
            } else if let Some(&id) = self.offs.get(self.offs_taken) {
                self.offs_taken += 1;
                self.follow_strong_links(graph, id, is_dynamic);
            } else {
                return;
            }
        }
    }

    #[inline(always)]
    fn follow_weak_links(&mut self, graph: &Graph, id: Id) {
        let origin = self.origins[Node::on(id).index()];
        for unit in graph.units[id] {
            for &other in graph.members(unit) {
                if other != id
                    && !self.has(Node::off(other))
                    && !self.record(Node::off(other), origin)
                {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    fn follow_strong_links(&mut self, graph: &Graph, id: Id, is_dynamic: bool) {
        for unit in graph.units[id] {
            let left = self.tallies[usize::from(unit)].without(id);
            if is_dynamic {
                self.tallies[usize::from(unit)] = left;
            }
            if let Some(last) = left.sole().filter(|&last| !self.has(Node::on(last))) {
                let parents = graph.members(unit).iter().copied().filter(|&other| other != last);
                let origin = self.deduce(Cause::Last(unit), parents, Some(last));
                if !self.record(Node::on(last), origin) {
                    return;
                }
            }
        }
    }

    /// Queues a lemma's removals. Returns false if it has no parent among the `erased`.
    #[inline(always)]
    pub fn apply(&mut self, graph: &Graph, lemma: &Lemma, erased: &Layers) -> bool {
        let parents = lemma.premises.and(erased);
        if parents.is_empty() {
            return false;
        }
        let mut origin = None;
        for node in lemma.removals.iter().map(|candidate| Node::off(graph.id(candidate))) {
            if !self.has(node) {
                let origin = *origin.get_or_insert_with(|| {
                    let cause = Cause::Lemma(self.lemmas.len() as u16);
                    self.lemmas.push((lemma.reason, self.offs_taken));
                    self.deduce(cause, parents.iter().map(|parent| graph.id(parent)), None)
                });
                self.record(node, origin);
            }
        }
        true
    }

    /// Adds a deduction from some off nodes, with its `own` on node if it has one.
    #[inline(always)]
    fn deduce(&mut self, cause: Cause, parents: impl Iterator<Item = Id>, own: Option<Id>) -> u16 {
        let first = self.ancestries.len();
        self.ancestries.resize(first + self.planes, [0; 4]);
        let (earlier, ancestry) = self.ancestries.split_at_mut(first);
        let ancestry = ancestry.as_flattened_mut();
        for parent in parents {
            let origin = usize::from(self.origins[Node::off(parent).index()]);
            for (word, more) in
                ancestry.iter_mut().zip(earlier[origin * self.planes..].as_flattened())
            {
                *word |= more;
            }
            ancestry[usize::from(parent / 64)] |= 1 << (parent % 64);
        }
        if let Some(id) = own {
            ancestry[usize::from(id / 64)] |= 1 << (id % 64);
        }
        let weight = ancestry.iter().map(|word| word.count_ones() as u16).sum();
        self.deductions.push(Deduction { cause, weight });
        self.deductions.len() as u16 - 1
    }

    /// Queues a new node. Returns false if it clashes instead.
    #[inline(always)]
    fn record(&mut self, node: Node, origin: u16) -> bool {
        if self.has(node.opposite()) {
            self.clash = Some((node, origin));
            return false;
        }
        self.origins[node.index()] = origin;
        if node.is_on { &mut self.ons } else { &mut self.offs }.push(node.id);
        true
    }

    #[inline(always)]
    pub fn has(&self, node: Node) -> bool {
        self.origins[node.index()] != UNKNOWN
    }

    /// A node that the branch has, with its origin.
    #[inline(always)]
    pub fn derived(&self, node: Node) -> Derived {
        (node, self.origins[node.index()])
    }

    /// The number of distinct nodes in a node's ancestry, itself and the assumption included.
    #[inline(always)]
    pub fn weight(&self, (node, origin): Derived) -> u32 {
        u32::from(self.deductions[usize::from(origin)].weight) + u32::from(!node.is_on)
    }

    /// A node's ancestry, which ends with the node itself and is otherwise in no useful order.
    pub fn ancestry(&self, (node, origin): Derived) -> impl Iterator<Item = Derived> {
        let planes = &self.ancestries[usize::from(origin) * self.planes..][..self.planes];
        let ids = planes.as_flattened().iter().enumerate();
        ids.flat_map(|(index, &word)| bits(word).map(move |bit| (64 * index + bit) as Id))
            .filter(move |&id| id != node.id)
            .map(|id| self.derived(Node { id, is_on: self.has(Node::on(id)) }))
            .chain([(node, origin)])
    }

    #[inline(always)]
    pub fn cause(&self, (_, origin): Derived) -> Cause {
        self.deductions[usize::from(origin)].cause
    }
}
