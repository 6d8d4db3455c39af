//! What follows from one assumption, in the scale's order.

use super::graph::{Graph, State, Tally, Unit};
use super::ids::{Id, Ids, Node, Table};
use super::lemma::{Lemma, Reason};

/// The ground of a *deduction*: an on node with the off nodes of its weak links, or a lemma's
/// removals.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Assumed,
    /// Every other member of the unit is off.
    Last(Unit),
    /// An index into [`Branch::lemmas`].
    Lemma(u16),
}

/// A node, and its *origin*: the number of the deduction that gave it.
pub(super) type Derived = (Node, u16);

/// The origin of a candidate that was gone before the branch began.
const GONE: u16 = 0;
const UNKNOWN: u16 = u16::MAX;

/// What all the branches of a search start from, and the working grid of the one that is growing.
#[derive(Default)]
pub(super) struct Soil<const W: usize> {
    origins: Table<u16, W>,
    pub source: State<W>,
    /// Its `alive` is up to date only after [`Branch::propagate`].
    pub working: State<W>,
}

impl<const W: usize> Soil<W> {
    #[inline(always)]
    pub fn prepare(&mut self, graph: &Graph<W>, state: &State<W>) {
        self.source.copy_from(state);
        for (id, origin) in (0..).zip(self.origins.first_mut(graph.len)) {
            *origin = if state.alive.has(id) { UNKNOWN } else { GONE };
        }
    }
}

#[derive(Default)]
pub(super) struct Branch<const W: usize> {
    pub ons: Ids<W>,
    /// It may also hold candidates that are gone.
    pub offs: Ids<W>,
    /// The newcomer whose opposite was known.
    pub clash: Option<Derived>,
    /// The off nodes that came from chains.
    pub from_chains: Ids<W>,
    origins: Table<u16, W>,
    /// For each deduction, the ids in its ancestry, with its on node but none of its off nodes. A
    /// branch has no candidate with both signs.
    ancestries: Vec<Ids<W>>,
    /// For each deduction, its cause and the size of its ancestry.
    causes: Vec<(Cause, u16)>,
    /// Each lemma, and the candidates that were left when it was found.
    pub lemmas: Vec<(Reason, Ids<W>)>,
}

/// The off nodes of the growing branch, in the order found.
#[derive(Default)]
pub(super) struct Queue<const W: usize> {
    ids: Table<Id, W>,
    taken: usize,
    len: usize,
}

impl<const W: usize> Branch<W> {
    #[inline(always)]
    pub fn start(
        &mut self,
        graph: &Graph<W>,
        soil: &mut Soil<W>,
        queue: &mut Queue<W>,
        assumption: Node,
    ) {
        self.origins.clone_from(&soil.origins);
        soil.working.copy_from(&soil.source);
        (self.ons, self.offs, self.from_chains, self.clash) =
            (Ids::NONE, Ids::NONE, Ids::NONE, None);
        (queue.taken, queue.len) = (0, 0);
        self.ancestries.clear();
        self.causes.clear();
        self.lemmas.clear();
        // Deduction 0 is the empty origin of the candidates that are gone.
        self.deduce(Cause::Assumed, Ids::NONE);
        if assumption.is_on {
            let origin = self.deduce(Cause::Assumed, Ids::one(assumption.id));
            self.turn_on(graph, &mut soil.working, assumption.id, origin);
            self.follow_weak_links(graph, queue, assumption.id);
        } else {
            let origin = self.deduce(Cause::Assumed, Ids::NONE);
            self.turn_off(queue, assumption.id, origin);
        }
    }

    /// Follows links until the queue is empty or the branch clashes. The on nodes that an off node
    /// gives are followed before the next off node is taken. A dynamic branch erases each off node
    /// from its working grid as it takes it.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        graph: &Graph<W>,
        soil: &mut Soil<W>,
        queue: &mut Queue<W>,
        is_dynamic: bool,
    ) {
        let (source, working) = (soil.source.alive, &mut soil.working);
        while queue.taken < queue.len {
            let id = queue.ids[queue.taken];
            queue.taken += 1;
            let units = graph.units[id];
            let mut lasts = [None; 4];
            for kind in 0..4 {
                let left = working.tallies[units[kind]].without(id);
                if is_dynamic {
                    working.tallies[units[kind]] = left;
                }
                lasts[kind] = left.sole();
            }
            let mut firing =
                (0..4).fold(0u32, |mask, kind| mask | u32::from(lasts[kind].is_some()) << kind);
            if firing == 0 {
                continue;
            }
            let (mut new, mut count) = ([0; 4], 0);
            while firing != 0 {
                let kind = firing.trailing_zeros() as usize % 4;
                firing &= firing - 1;
                let (unit, last) = (units[kind], lasts[kind].unwrap_or(id));
                if self.ons.has(last) {
                    continue;
                }
                // The unit's other members are the parents. This one must add no ancestors.
                let known = std::mem::replace(&mut self.origins[last], GONE);
                let mut ancestry = graph.members[unit] & source;
                for four in graph.member_fours(unit) {
                    four.iter().for_each(|&parent| ancestry |= self.ancestry(parent));
                }
                let origin = self.deduce(Cause::Last(unit), ancestry);
                if known != UNKNOWN {
                    self.origins[last] = known;
                    self.clash = Some((Node::on(last), origin));
                    return;
                }
                self.turn_on(graph, working, last, origin);
                (new[count % 4], count) = (last, count + 1);
            }
            for &id in &new[..count] {
                self.follow_weak_links(graph, queue, id);
                if self.clash.is_some() {
                    return;
                }
            }
        }
        working.alive = source - self.offs;
    }

    #[inline(always)]
    fn follow_weak_links(&mut self, graph: &Graph<W>, queue: &mut Queue<W>, id: Id) {
        let (origin, neighbours) = (self.origins[id], &graph.neighbours[id]);
        if graph.weak[id].meets(self.ons) {
            for &other in neighbours.all() {
                if self.ons.has(other) {
                    self.clash = Some((Node::off(other), origin));
                    return;
                } else if self.origins[other] == UNKNOWN {
                    self.turn_off(queue, other, origin);
                }
            }
        }
        self.offs |= graph.weak[id];
        let mut len = queue.len;
        for four in neighbours.fours(true) {
            for &other in four {
                let known = self.origins[other];
                queue.ids[len] = other;
                len += usize::from(known == UNKNOWN);
                self.origins[other] = if known == UNKNOWN { origin } else { known };
            }
        }
        queue.len = len;
    }

    /// Queues a lemma's new removals, if it has a parent.
    #[inline(always)]
    pub fn apply(&mut self, soil: &Soil<W>, queue: &mut Queue<W>, lemma: &Lemma<W>) {
        let parents = (lemma.premises & soil.source.alive) - soil.working.alive;
        let removals = lemma.removals - self.offs;
        if parents.is_empty() || removals.is_empty() {
            return;
        }
        let cause = Cause::Lemma(self.lemmas.len() as u16);
        self.lemmas.push((lemma.reason, soil.working.alive));
        let ancestry = parents.iter().fold(parents, |all, parent| all | self.ancestry(parent));
        let origin = self.deduce(cause, ancestry);
        removals.iter().for_each(|id| self.turn_off(queue, id, origin));
        if lemma.reason.size > 0 {
            self.from_chains |= removals;
        }
    }

    /// The ancestors of an off node. A candidate that is gone has none.
    #[inline(always)]
    fn ancestry(&self, id: Id) -> Ids<W> {
        self.ancestries[usize::from(self.origins[id])]
    }

    #[inline(always)]
    fn deduce(&mut self, cause: Cause, ancestry: Ids<W>) -> u16 {
        self.ancestries.push(ancestry);
        self.causes.push((cause, ancestry.len() as u16));
        self.causes.len() as u16 - 1
    }

    #[inline(always)]
    fn turn_on(&mut self, graph: &Graph<W>, working: &mut State<W>, id: Id, origin: u16) {
        self.origins[id] = origin;
        self.ons |= Ids::one(id);
        graph.units[id].into_iter().for_each(|unit| working.tallies[unit] = Tally::DECIDED);
    }

    #[inline(always)]
    fn turn_off(&mut self, queue: &mut Queue<W>, id: Id, origin: u16) {
        self.origins[id] = origin;
        self.offs |= Ids::one(id);
        queue.ids[queue.len] = id;
        queue.len += 1;
    }

    /// A node that the branch has, with its origin.
    #[inline(always)]
    pub fn derived(&self, id: Id) -> Derived {
        (Node { id, is_on: self.ons.has(id) }, self.origins[id])
    }

    /// The number of distinct nodes in a node's ancestry, itself and the assumption included.
    #[inline(always)]
    pub fn weight(&self, (node, origin): Derived) -> u32 {
        u32::from(self.causes[usize::from(origin)].1) + u32::from(!node.is_on)
    }

    /// The weights of both sides of the clash.
    #[inline(always)]
    pub fn clash_weight(&self) -> u32 {
        self.clash.map_or(0, |new| self.weight(new) + self.weight(self.derived(new.0.id)))
    }

    /// The ids of a node's ancestors, without its own.
    #[inline(always)]
    pub fn ancestors(&self, (node, origin): Derived) -> Ids<W> {
        self.ancestries[usize::from(origin)] - Ids::one(node.id)
    }

    #[inline(always)]
    pub fn cause(&self, (_, origin): Derived) -> Cause {
        self.causes[usize::from(origin)].0
    }

    /// Orders the nodes of one sign as the branch found them.
    pub fn turn(&self, graph: &Graph<W>, id: Id) -> (u16, usize) {
        let origin = self.origins[id];
        let by_link = (graph.weak[id] & self.ons).iter().find(|&on| self.origins[on] == origin);
        let place =
            by_link.and_then(|on| graph.neighbours[on].all().iter().position(|&each| each == id));
        (origin, place.unwrap_or(id.into()))
    }

    /// Whether a dynamic branch would go just the same way now that a unit has lost members, and
    /// has only `members` left. It would if the unit still could not have given a strong link.
    #[inline(always)]
    pub fn is_blind_to(&self, members: &[Id]) -> bool {
        let decided =
            members.iter().map(|&id| if self.ons.has(id) { self.origins[id] } else { UNKNOWN });
        let decided = decided.fold(UNKNOWN, u16::min);
        members.iter().filter(|&&id| self.origins[id] >= decided).count() >= 2
    }
}
