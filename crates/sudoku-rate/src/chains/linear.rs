//! Chooses among the static chains and cycles of a position.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::{Graph, State};
use super::ids::{Id, Ids, Node, Table};
use super::lemma::{Lemma, Reason};
use super::paths::{self, Cycles, cycle_victims};
use super::sweep::Sweep;
use super::{Goal, rating_of};
use crate::board::Layers;
use crate::cpu::{Cpu, accelerated};
use crate::step::{Chain, Move, Pass, Pattern};
use crate::{Rating, Technique};

/// A chain or a cycle. The best is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    rating: Rating,
    size: u16,
    pass: Pass,
    start: Id,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// Where its nodes begin in [`Linear::cycle_nodes`].
    Cycle(u32),
    FromOn,
    FromOff,
}

impl Finding {
    #[inline(always)]
    fn new(pass: Pass, size: usize, start: Id, shape: Shape) -> Self {
        let rating = rating_of(technique(pass, shape), size as u32);
        Self { rating, size: size as u16, pass, start, shape }
    }

    fn start(self) -> Node {
        Node { id: self.start, is_on: self.shape != Shape::FromOff }
    }

    /// The size of the longest cycle of `pass` that could be as good.
    #[inline(always)]
    fn longest_rival(self, pass: Pass) -> usize {
        let base = technique(pass, Shape::Cycle(0)).base_rating();
        let Some(added) = self.rating.tenths().checked_sub(base.tenths()) else { return 0 };
        let easier = added.checked_sub(1).map_or(0, super::largest_size);
        easier.max(usize::from(self.size).min(super::largest_size(added)))
    }
}

#[inline(always)]
fn technique(pass: Pass, shape: Shape) -> Technique {
    match (pass, shape) {
        (Pass::X, Shape::Cycle(_)) => Technique::XCycle,
        (Pass::X, _) => Technique::XChain,
        (Pass::Y, _) => Technique::YCycle,
        (Pass::Xy, Shape::Cycle(_)) => Technique::Cycle,
        (Pass::Xy, _) => Technique::Chain,
    }
}

#[derive(Default)]
pub(super) struct Linear<const W: usize> {
    /// One for each pass.
    sweeps: [Sweep<W>; 3],
    findings: Vec<Finding>,
    best: Option<Finding>,
    /// For each victim, the best chain from its on node.
    chains: Box<Table<Option<Finding>, W>>,
    cycles: Cycles,
    cycle_nodes: Vec<Node>,
    open: Box<Table<Id, W>>,
    path: Vec<Node>,
}

impl<const W: usize> Linear<W> {
    /// The best step. `x_free` holds the layers in which the X pass has found nothing before.
    pub fn best(
        &mut self,
        cpu: Cpu,
        graph: &Graph<W>,
        state: &State<W>,
        x_free: &mut [Ids<W>; 9],
    ) -> Option<Move> {
        self.clear();
        let layers = graph.of_digit.map(|ids| ids & state.alive);
        let changed = (0..9).filter(|&digit| layers[digit] != x_free[digit]);
        let among = changed.fold(Ids::NONE, |among, digit| among | layers[digit]);
        self.pass(cpu, graph, state, Pass::X, among, Goal::Best);
        if self.best.is_none() {
            *x_free = layers;
        }
        self.pass(cpu, graph, state, Pass::Y, state.alive, Goal::Best);
        self.pass(cpu, graph, state, Pass::Xy, state.alive, Goal::Best);
        let best = self.best?;
        let (technique, pattern) = (technique(best.pass, best.shape), self.pattern(graph, best));
        let start = graph.candidates[best.start];
        let found = match best.shape {
            Shape::Cycle(_) => Move::removing(
                technique,
                pattern,
                graph.layers_of(self.removals(graph, state, best)),
            ),
            Shape::FromOn => Move::removing(technique, pattern, Layers::from_iter([start])),
            Shape::FromOff => Move::placing(technique, pattern, start),
        };
        Some(found.rated(best.rating))
    }

    /// Adds each step that is the best for one of its removals, best first.
    pub fn all(
        &mut self,
        cpu: Cpu,
        graph: &Graph<W>,
        state: &State<W>,
        lemmas: &mut Vec<Lemma<W>>,
    ) {
        self.clear();
        self.chains.first_mut(graph.len).fill(None);
        // Whatever any pass removes has a chain in the last.
        let victims = self.pass(cpu, graph, state, Pass::Xy, state.alive, Goal::All);
        if victims.is_empty() {
            return;
        }
        let layers = graph.of_digit.iter().filter(|layer| layer.meets(victims));
        let among = layers.fold(Ids::NONE, |among, &layer| among | layer) & state.alive;
        self.pass(cpu, graph, state, Pass::X, among, Goal::All);
        self.pass(cpu, graph, state, Pass::Y, victims, Goal::All);
        self.findings.sort_unstable();
        accelerated!(cpu, _ => {
            let mut removed = Ids::NONE;
            for index in 0..self.findings.len() {
                let removals = self.removals(graph, state, self.findings[index]);
                if !(removals - removed).is_empty() {
                    removed |= removals;
                    lemmas.push(self.lemma(graph, self.findings[index], removals));
                }
            }
        });
    }

    fn clear(&mut self) {
        self.findings.clear();
        self.cycle_nodes.clear();
        self.best = None;
    }

    /// Records a pass's steps against the `suspects`, and returns those that have a chain.
    fn pass(
        &mut self,
        cpu: Cpu,
        graph: &Graph<W>,
        state: &State<W>,
        pass: Pass,
        suspects: Ids<W>,
        goal: Goal,
    ) -> Ids<W> {
        if suspects.is_empty() || self.longest_rival(pass, goal) < 4 {
            return Ids::NONE;
        }
        accelerated!(cpu, _ => {
            let sweep = &mut self.sweeps[pass as usize];
            match pass {
                Pass::X => sweep.link(graph, state, Pass::X, suspects),
                Pass::Xy => sweep.link(graph, state, Pass::Xy, suspects),
                Pass::Y => match y_cycle_candidates(graph, state) {
                    among if among.len() < 6 => return Ids::NONE,
                    among => sweep.link(graph, state, Pass::Y, among),
                },
            }
            sweep.start(graph, false);
            let victims = self.find_chains(graph, pass, suspects, goal);
            self.find_cycles(graph, state, pass, victims, goal);
            victims
        })
    }

    /// No longer cycle can be wanted.
    #[inline(always)]
    fn longest_rival(&self, pass: Pass, goal: Goal) -> usize {
        self.best.filter(|_| goal == Goal::Best).map_or(usize::MAX, |best| best.longest_rival(pass))
    }

    /// Sweeps as far as the victims of any cycle worth having. The Y pass records no chains.
    #[inline(always)]
    fn find_chains(
        &mut self,
        graph: &Graph<W>,
        pass: Pass,
        suspects: Ids<W>,
        goal: Goal,
    ) -> Ids<W> {
        let (mut victims, mut open_len) = (Ids::NONE, 0_usize);
        for id in suspects.iter() {
            self.open[open_len] = id;
            open_len += 1;
        }
        loop {
            let longest = self.longest_rival(pass, goal);
            let sweep = &mut self.sweeps[pass as usize];
            let is_over = 2 * sweep.rounds >= longest || !sweep.advance(graph);
            if is_over != (pass == Pass::Y) {
                if is_over { break } else { continue }
            }
            let size = 2 * sweep.rounds + 2;
            let mut index = 0_usize;
            while index < open_len {
                let id = self.open[index];
                index += 1;
                if !self.sweeps[pass as usize].latest(id).meets(graph.weak[id]) {
                    continue;
                }
                (index, open_len) = (index - 1, open_len - 1);
                self.open[index] = self.open[open_len];
                victims |= Ids::one(id);
                if pass != Pass::Y {
                    let chain = Finding::new(pass, size, id, Shape::FromOn);
                    self.chains[id] = Some(self.chains[id].map_or(chain, |other| other.min(chain)));
                    self.record(chain);
                }
            }
            if is_over {
                break;
            }
        }
        // A chain from an off node passes through a partner that is a victim.
        let mut tried = Ids::<W>::NONE;
        for victim in victims.iter().take_while(|_| pass != Pass::Y) {
            for kind in 0..4 {
                let sweep = &self.sweeps[pass as usize];
                let Some(start) = sweep.partners(victim).nth(kind) else { break };
                if !tried.has(start) {
                    tried |= Ids::one(start);
                    if let Some(size) = paths::chain_size(graph, sweep, Node::off(start)) {
                        self.record(Finding::new(pass, size, start, Shape::FromOff));
                    }
                }
            }
        }
        victims
    }

    #[inline(always)]
    fn record(&mut self, finding: Finding) {
        self.findings.push(finding);
        self.best = Some(self.best.map_or(finding, |best| best.min(finding)));
    }

    /// A cycle's victim sees two of its nodes, each of which leads to the other. The scale's own
    /// search is run only from the nodes between such pairs.
    #[inline(always)]
    fn find_cycles(
        &mut self,
        graph: &Graph<W>,
        state: &State<W>,
        pass: Pass,
        victims: Ids<W>,
        goal: Goal,
    ) {
        let sweep = &self.sweeps[pass as usize];
        let (mut starts, mut longest) = (Ids::<W>::NONE, 0);
        for victim in victims.iter() {
            let rival = if goal == Goal::Best { self.best } else { self.chains[victim] };
            let links = rival.map_or(usize::from(graph.len), |rival| rival.longest_rival(pass) / 2);
            let seen = graph.weak[victim] - graph.cell_of(victim);
            for &on in graph.neighbours[victim].in_houses().iter().take_while(|_| links >= 2) {
                let offs = sweep.on(on, links) & seen;
                if offs.is_empty() {
                    continue;
                }
                for off in offs.iter() {
                    let Some(there) = sweep.distance(on, graph.weak[off]) else { continue };
                    if there < links && sweep.on(on, links - there).has(off) {
                        let between = (sweep.on(off, links) - starts).iter();
                        for start in between.filter(|&start| sweep.off(start, links - 1).has(on)) {
                            starts |= Ids::one(start);
                        }
                        longest = longest.max(2 * links);
                    }
                }
            }
        }
        let first = self.findings.len();
        for start in starts.iter() {
            self.cycles.search(graph, sweep, start, longest, |cycle| {
                if cycle_victims(graph, cycle).meets(state.alive) {
                    let shape = Shape::Cycle(self.cycle_nodes.len() as u32);
                    self.cycle_nodes.extend(cycle);
                    self.findings.push(Finding::new(pass, cycle.len(), start, shape));
                }
            });
        }
        self.best = self.findings[first..].iter().copied().chain(self.best).min();
    }

    #[inline(always)]
    fn cycle(&self, finding: Finding) -> Option<&[Node]> {
        let Shape::Cycle(first) = finding.shape else { return None };
        Some(&self.cycle_nodes[first as usize..][..finding.size.into()])
    }

    #[inline(always)]
    fn removals(&self, graph: &Graph<W>, state: &State<W>, finding: Finding) -> Ids<W> {
        match self.cycle(finding) {
            Some(cycle) => cycle_victims(graph, cycle) & state.alive,
            None => graph.removals(state, finding.start().opposite()),
        }
    }

    #[inline(always)]
    fn pattern(&self, graph: &Graph<W>, finding: Finding) -> Pattern {
        let (pass, start) = (finding.pass, graph.claim(finding.start()));
        Pattern::Chain(match self.cycle(finding) {
            Some([.., on, off]) => {
                let ends = [on, off].map(|node| graph.candidates[node.id]);
                Chain::Cycle { pass, start: start.candidate, ends }
            }
            _ => Chain::Path { pass, start },
        })
    }

    /// A step's premises are the units of its strong links, and of a cycle's weak links too.
    #[inline(always)]
    fn lemma(&mut self, graph: &Graph<W>, finding: Finding, removals: Ids<W>) -> Lemma<W> {
        let sweep = &self.sweeps[finding.pass as usize];
        if self.cycle(finding).is_none() {
            paths::chain(graph, sweep, finding.start(), finding.size.into(), &mut self.path);
        }
        let (cycle, mut premises) = (self.cycle(finding), Ids::NONE);
        let path = cycle.unwrap_or(&self.path);
        let closing = cycle.map(|cycle| (&cycle[cycle.len() - 1], &cycle[0]));
        for (from, to) in path.iter().zip(&path[1..]).chain(closing) {
            if to.is_on {
                premises |= graph.members[sweep.strong_unit(graph, from.id, to.id)];
            } else if cycle.is_some() {
                let units = graph.units[from.id].iter().map(|&unit| graph.members[unit]);
                premises |=
                    units.into_iter().find(|members| members.has(to.id)).unwrap_or_default();
            }
        }
        let reason = Reason {
            technique: technique(finding.pass, finding.shape),
            pattern: self.pattern(graph, finding),
            size: finding.size.into(),
            identity: FxBuildHasher.hash_one(path),
        };
        Lemma { reason, removals, premises }
    }
}

/// The candidates that could be in a Y-cycle. Its cells have two, each of which sees another.
#[inline(always)]
fn y_cycle_candidates<const W: usize>(graph: &Graph<W>, state: &State<W>) -> Ids<W> {
    let (mut pairs, mut count, mut among) = ([[0; 2]; 128], 0, Ids::NONE);
    let mut id = 0;
    while id < graph.len {
        let unit = graph.units[id][0];
        if state.tallies[unit].len() == 2 {
            let cell = graph.members[unit] & state.alive;
            let first = cell.iter().next().unwrap_or(id);
            pairs[count % 128] = [first, state.partner(first, unit).unwrap_or(id)];
            (count, among) = (count + 1, among | cell);
        }
        id += graph.neighbours[id].cell_size();
    }
    loop {
        let before = std::mem::take(&mut count);
        for index in 0..before {
            let [a, b] = pairs[index % 128];
            let others = among - graph.cell_of(a);
            let stays = graph.weak[a].meets(others) & graph.weak[b].meets(others);
            pairs[count % 128] = [a, b];
            count += usize::from(stays);
            among = if stays { among } else { others };
        }
        if count == before {
            return among;
        }
    }
}
