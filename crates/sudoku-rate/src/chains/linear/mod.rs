//! Chooses among the static chains and cycles of a position.

pub(super) mod cycles;
mod finding;
pub(super) mod paths;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use self::cycles::Cycles;
use self::finding::{Finding, Shape, technique};
use super::graph::{Graph, State};
use super::ids::{Ids, Node, Table};
use super::lemma::{Lemma, Reason};
use super::sweep::Sweep;
use super::{Goal, largest_size};
use crate::Rating;
use crate::board::Layers;
use crate::cpu::{Cpu, accelerated};
use crate::step::{Chain, Move, Pass, Pattern};

#[derive(Default)]
pub(super) struct Linear<const W: usize> {
    /// One for each pass.
    sweeps: [Sweep<W>; 3],
    findings: Vec<Finding>,
    best: Option<Finding>,
    /// The last pass that has looked for chains.
    swept: Option<Pass>,
    /// For each victim, the best chain from its on node.
    chains: Box<Table<Option<Finding>, W>>,
    cycles: Cycles,
    /// The nodes of all cycles. A cycle's number is where its own begin.
    cycle_nodes: Vec<Node>,
    path: Vec<Node>,
    /// The candidates among which the X pass, by digit, and the Y pass last found nothing.
    barren_digits: [Ids<W>; 9],
    barren_cells: Ids<W>,
}

impl<const W: usize> Linear<W> {
    /// Forgets all that depends on the graph's numbering.
    pub fn forget(&mut self) {
        (self.barren_digits, self.barren_cells) = Default::default();
    }

    /// The best step. Until [`Linear::forget`], each position must follow from the last.
    pub fn best(&mut self, cpu: Cpu, graph: &Graph<W>, state: &State<W>) -> Option<Move> {
        self.clear();
        let layers = graph.of_digit.map(|ids| ids & state.alive);
        let changed = (0..9).filter(|&digit| layers[digit] != self.barren_digits[digit]);
        let among = changed.fold(Ids::NONE, |among, digit| among | layers[digit]);
        self.pass(cpu, graph, state, Pass::X, among, Goal::Best);
        if self.best.is_none() {
            self.barren_digits = layers;
        }
        let among = accelerated!(cpu, simd => cycles::y_cycle_candidates(simd, graph, state));
        if among != self.barren_cells {
            self.pass(cpu, graph, state, Pass::Y, among, Goal::Best);
            if self.best.is_none() {
                self.barren_cells = among;
            }
        }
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

    /// The victims of many of the chains that rate up to `rating`, in the position for which
    /// [`Linear::best`] has just found a step.
    pub fn victims(
        &mut self,
        cpu: Cpu,
        graph: &Graph<W>,
        state: &State<W>,
        rating: Rating,
    ) -> Ids<W> {
        let Some(pass) = self.swept else { return Ids::NONE };
        let base = technique(pass, Shape::FromOn).base_rating();
        let Some(added) = rating.tenths().checked_sub(base.tenths()) else { return Ids::NONE };
        let (sweep, links) = (&mut self.sweeps[pass as usize], largest_size(added) / 2 - 1);
        accelerated!(cpu, _ => {
            while sweep.rounds < links && sweep.advance(graph) {}
            sweep.refuted(graph, links) & state.alive
        })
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
        let among = accelerated!(cpu, simd => cycles::y_cycle_candidates(simd, graph, state));
        self.pass(cpu, graph, state, Pass::Y, among, Goal::All);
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
        (self.best, self.swept) = (None, None);
    }

    /// Records a pass's steps through the candidates in `among`, and returns the victims of its
    /// chains.
    fn pass(
        &mut self,
        cpu: Cpu,
        graph: &Graph<W>,
        state: &State<W>,
        pass: Pass,
        among: Ids<W>,
        goal: Goal,
    ) -> Ids<W> {
        if among.is_empty() || self.longest_rival(pass, goal) < 4 {
            return Ids::NONE;
        }
        accelerated!(cpu, _ => {
            let sweep = &mut self.sweeps[pass as usize];
            sweep.link(graph, state, pass, among);
            sweep.start(graph, false);
            let victims = if pass == Pass::Y {
                while sweep.advance(graph) {}
                sweep.refuted(graph, sweep.rounds) & state.alive
            } else {
                self.find_chains(graph, pass, among, goal)
            };
            self.find_cycles(graph, state, pass, victims, goal);
            victims
        })
    }

    /// No longer cycle can be wanted.
    #[inline(always)]
    fn longest_rival(&self, pass: Pass, goal: Goal) -> usize {
        self.best.filter(|_| goal == Goal::Best).map_or(usize::MAX, |best| best.longest_rival(pass))
    }

    /// Records chains against the `suspects`, and returns their victims. A cycle's victims have
    /// chains up to two nodes longer, so it sweeps that much further than any step worth having.
    #[inline(always)]
    fn find_chains(
        &mut self,
        graph: &Graph<W>,
        pass: Pass,
        suspects: Ids<W>,
        goal: Goal,
    ) -> Ids<W> {
        self.swept = Some(pass);
        let mut victims = Ids::NONE;
        while 2 * self.sweeps[pass as usize].rounds < self.longest_rival(pass, goal) {
            let sweep = &mut self.sweeps[pass as usize];
            if !sweep.advance(graph) {
                break;
            }
            let new = (sweep.refuted(graph, sweep.rounds) & suspects) - victims;
            let size = 2 * sweep.rounds + 2;
            victims |= new;
            for id in new.iter().take(if goal == Goal::Best { 1 } else { usize::MAX }) {
                let chain = Finding::new(pass, size, id, Shape::FromOn);
                self.chains[id] = Some(self.chains[id].map_or(chain, |other| other.min(chain)));
                self.record(chain);
            }
        }
        // A chain from an off node passes through a partner that is a victim.
        let sweep = &self.sweeps[pass as usize];
        let mut starts = Ids::<W>::NONE;
        for victim in victims.iter() {
            starts |= sweep.on(victim, 1) & sweep.latest(victim);
        }
        for start in starts.iter() {
            let sweep = &self.sweeps[pass as usize];
            if let Some(size) = paths::chain_size(graph, sweep, Node::off(start)) {
                self.record(Finding::new(pass, size, start, Shape::FromOff));
            }
        }
        victims
    }

    #[inline(always)]
    fn record(&mut self, finding: Finding) {
        self.findings.push(finding);
        self.best = Some(self.best.map_or(finding, |best| best.min(finding)));
    }

    /// Records the cycles that could be better than the chains against their `victims`.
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
        let (starts, longest) = cycles::starts(graph, sweep, victims, |victim| {
            let rival = if goal == Goal::Best { self.best } else { self.chains[victim] };
            rival.map_or(usize::MAX, |rival| rival.longest_rival(pass))
        });
        let (first, mut shortest) = (self.findings.len(), usize::MAX);
        for start in starts.iter() {
            // A later start has to be shorter to win.
            let longest = if goal == Goal::Best { longest.min(shortest - 2) } else { longest };
            self.cycles.search(graph, sweep, start, longest, |cycle| {
                if cycles::victims(graph, cycle).meets(state.alive) {
                    let shape = Shape::Cycle(self.cycle_nodes.len() as u32);
                    self.cycle_nodes.extend(cycle);
                    shortest = shortest.min(cycle.len());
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
            Some(cycle) => cycles::victims(graph, cycle) & state.alive,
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
