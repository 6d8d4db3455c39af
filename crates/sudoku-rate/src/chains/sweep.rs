//! Every breadth-first search along the static links at once.
//!
//! Each node has a set of *lanes*, one for each assumption that leads to it. A round of ORs along
//! the links takes all searches one strong link and one weak link further, so the first round in
//! which a lane appears is the length of the shortest path.
//!
//! Links work backwards too: if `a` leads to `b`, the opposite of `b` leads to the opposite of `a`
//! in as many steps. So the lanes that reach *off* `c` are also what *on* `c` leads to.

use super::graph::{Graph, State, Unit};
use super::ids::{Id, Ids, Table};
use crate::step::Pass;

#[derive(Default)]
pub(super) struct Sweep<const W: usize> {
    /// Each candidate's strong links by unit, with the graph's length for none.
    partners: Box<Table<[Id; 4], W>>,
    /// The candidates that have a strong link.
    linked: Box<Table<Id, W>>,
    linked_len: usize,
    grown: Box<Table<Id, W>>,
    on: Box<Table<Ids<W>, W>>,
    off: Box<Table<Ids<W>, W>>,
    /// `off` after each round, starting with round 0.
    history: Vec<Ids<W>>,
    len: usize,
    /// The number of rounds that have changed anything.
    pub rounds: usize,
    with_cell_links: bool,
}

impl<const W: usize> Sweep<W> {
    /// Takes the strong links that `pass` allows from the candidates in `among`, which must
    /// include their partners.
    #[inline(always)]
    pub fn link(&mut self, graph: &Graph<W>, state: &State<W>, pass: Pass, among: Ids<W>) {
        let (none, mut count) = (graph.len, 0);
        let (partners, linked) = (&mut *self.partners, &mut *self.linked);
        partners.first_mut(graph.len).fill([none; 4]);
        among.for_each(
            #[inline(always)]
            |id| {
                let mut own = [none; 4];
                for (kind, unit) in graph.units[id].into_iter().enumerate() {
                    if pass == Pass::Xy || (kind == 0) == (pass == Pass::Y) {
                        own[kind] = state.partner(id, unit).unwrap_or(none);
                    }
                }
                (partners[id], linked[count]) = (own, id);
                count += usize::from(own != [none; 4]);
            },
        );
        (self.linked_len, self.len, self.with_cell_links) = (count, none.into(), pass != Pass::X);
    }

    /// Starts lane `c` from the assumption that `c` is on, or that it is off.
    #[inline(always)]
    pub fn start(&mut self, graph: &Graph<W>, is_on: bool) {
        let off = self.off.first_mut(self.len);
        match is_on {
            true => off.copy_from_slice(graph.weak.first(self.len)),
            false => (0..).zip(off).for_each(|(id, lanes)| *lanes = Ids::one(id)),
        }
        self.off[self.len] = Ids::NONE;
        self.on.first_mut(self.len).fill(Ids::NONE);
        self.history.clear();
        self.history.extend_from_slice(self.off.first(self.len + 1));
        self.rounds = 0;
    }

    /// Makes one more round, unless it would change nothing.
    #[inline(always)]
    pub fn advance(&mut self, graph: &Graph<W>) -> bool {
        let (on, off, grown) = (&mut *self.on, &mut *self.off, &mut *self.grown);
        let (partners, neighbours, mut count) = (&*self.partners, &*graph.neighbours, 0);
        for &id in self.linked.first(self.linked_len) {
            let [a, b, c, d] = partners[id];
            let lanes = off[a] | off[b] | off[c] | off[d];
            grown[count] = id;
            count += usize::from(!(lanes - on[id]).is_empty());
            on[id] = lanes;
        }
        if count == 0 {
            return false;
        }
        for &id in grown.first(count) {
            let lanes = on[id];
            for four in neighbours[id].fours(self.with_cell_links) {
                four.iter().for_each(|&other| off[other] |= lanes);
            }
        }
        self.history.extend_from_slice(off.first(self.len + 1));
        self.rounds += 1;
        true
    }

    /// The lanes that reach *off* `id` through at most `links` strong links.
    #[inline(always)]
    pub fn off(&self, id: Id, links: usize) -> Ids<W> {
        self.history[links.min(self.rounds) * (self.len + 1) + usize::from(id)]
    }

    /// The lanes that reach *off* `id` so far.
    #[inline(always)]
    pub fn latest(&self, id: Id) -> Ids<W> {
        self.off[id]
    }

    /// The candidates whose on node leads to their off node through at most `links` strong links.
    /// The lanes must have started from off nodes.
    #[inline(always)]
    pub fn refuted(&self, graph: &Graph<W>, links: usize) -> Ids<W> {
        let off = &self.history[links.min(self.rounds) * (self.len + 1)..];
        Ids::meeting(off, graph.weak.first(self.len))
    }

    /// The lanes that reach *on* `id` through at most `links` strong links, and at least one.
    #[inline(always)]
    pub fn on(&self, id: Id, links: usize) -> Ids<W> {
        let [a, b, c, d] = self.partners[id];
        let links = links - 1;
        self.off(a, links) | self.off(b, links) | self.off(c, links) | self.off(d, links)
    }

    /// The fewest strong links through which one of `lanes` reaches *off* `id`.
    #[inline(always)]
    pub fn distance(&self, id: Id, lanes: Ids<W>) -> Option<usize> {
        (0..self.rounds + 1).find(|&links| self.off(id, links).meets(lanes))
    }

    /// The candidates that are strongly linked to one, in order. One may come twice.
    #[inline(always)]
    pub fn partners(&self, id: Id) -> impl Iterator<Item = Id> {
        self.partners[id].into_iter().filter(|&partner| usize::from(partner) != self.len)
    }

    /// The candidates that are weakly linked to one, in order.
    #[inline(always)]
    pub fn neighbours<'a>(&self, graph: &'a Graph<W>, id: Id) -> &'a [Id] {
        let neighbours = &graph.neighbours[id];
        if self.with_cell_links { neighbours.all() } else { neighbours.in_houses() }
    }

    /// The first unit in which two candidates are strongly linked.
    #[inline(always)]
    pub fn strong_unit(&self, graph: &Graph<W>, from: Id, to: Id) -> Unit {
        let kind = self.partners[from].iter().position(|&partner| partner == to);
        graph.units[from][kind.expect("the two are partners")]
    }
}
