//! Forcing steps: a branch that clashes, or branches that cover every case and agree.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::branch::Cause;
use super::graph::{ByUnit, Graph, State, Unit};
use super::grove::{self, Grove};
use super::ids::{Id, Ids, Node};
use super::lemma::{Lemma, Reason};
use super::sweep::Sweep;
use super::{Context, Goal, Stopped, rating_of};
use crate::Technique::{self, DynamicChainsPlus, MultipleChains, NestedChains, Nishio};
use crate::board::Layers;
use crate::cpu::accelerated;
use crate::step::{Chain, Claim, Move, Pass, Pattern, Source};

/// A forcing step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    size: u32,
    source: Source,
    /// The conclusion's place among the first branch's nodes, the on nodes coming first.
    turn: (bool, (u16, usize)),
    conclusion: Claim,
}

impl Finding {
    /// The best step has the least.
    #[inline(always)]
    pub fn rank(&self) -> impl Ord + use<> {
        (self.size, self.source, self.turn)
    }

    fn pattern(&self, technique: Technique) -> Pattern {
        let Self { source, conclusion, .. } = *self;
        Pattern::Chain(Chain::Forcing { technique, source, conclusion })
    }

    pub fn to_move(self, technique: Technique) -> Move {
        let (Claim { candidate, is_on }, pattern) = (self.conclusion, self.pattern(technique));
        let found = match is_on {
            true => Move::placing(technique, pattern, candidate),
            false => Move::removing(technique, pattern, Layers::from_iter([candidate])),
        };
        found.rated(rating_of(technique, self.size))
    }
}

#[derive(Default)]
pub(super) struct Forcing<const W: usize> {
    pub grove: Grove<W>,
    /// The best step, or the best for each conclusion by [`Node::index`].
    findings: Vec<Option<Finding>>,
    sweep: Option<Sweep<W>>,
    /// For each unit, what may follow from every one of its members.
    agreed: Box<ByUnit<Ids<W>>>,
    /// The sources that may give a step, each with a size that it cannot beat.
    sources: Vec<(u32, Source)>,
    chains: Vec<(u64, u32)>,
}

impl<const W: usize> Forcing<W> {
    pub fn best(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        state: &State<W>,
        technique: Technique,
    ) -> Result<Option<Finding>, Stopped> {
        self.search(context, graph, state, technique, Goal::Best)?;
        Ok(self.findings[0])
    }

    /// Adds every step, best first, but only the first with each set of removals.
    pub fn all(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        state: &State<W>,
        technique: Technique,
        lemmas: &mut Vec<Lemma<W>>,
    ) -> Result<(), Stopped> {
        self.search(context, graph, state, technique, Goal::All)?;
        self.findings.retain(Option::is_some);
        self.findings.sort_unstable_by_key(|finding| finding.map(|finding| finding.rank()));
        accelerated!(context.cpu, _ => {
            let mut removed_alone = Ids::NONE;
            for finding in self.findings.iter().flatten() {
                let removals = graph.removals(state, graph.node(finding.conclusion));
                if removals.len() == 1 {
                    if removals.meets(removed_alone) {
                        continue;
                    }
                    removed_alone |= removals;
                }
                lemmas.push(self.lemma(graph, technique, finding, removals));
            }
        });
        Ok(())
    }

    /// A step's premises are its source, and the units that gave its on nodes.
    #[inline(always)]
    fn lemma(
        &self,
        graph: &Graph<W>,
        technique: Technique,
        finding: &Finding,
        removals: Ids<W>,
    ) -> Lemma<W> {
        let (mut premises, mut hasher) =
            (grove::members(graph, finding.source), FxHasher::default());
        let assumptions = self.grove.assumptions(graph, finding.source);
        for &(assumption, end @ (node, _)) in
            self.grove.ends(&assumptions, graph.id(finding.conclusion.candidate)).iter()
        {
            let branch = self.grove.branch(assumption);
            let ancestors = branch.ancestors(end);
            (assumption, node, ancestors, ancestors & branch.ons).hash(&mut hasher);
            let ons = (ancestors & branch.ons).iter().map(|id| branch.derived(id));
            for on in ons.chain(node.is_on.then_some(end)) {
                if let Cause::Last(unit) = branch.cause(on) {
                    premises |= graph.members[unit];
                }
            }
        }
        let (pattern, size) = (finding.pattern(technique), finding.size);
        let reason = Reason { technique, pattern, size, identity: hasher.finish() };
        Lemma { reason, removals, premises }
    }

    fn search(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        state: &State<W>,
        technique: Technique,
        goal: Goal,
    ) -> Result<(), Stopped> {
        self.findings.clear();
        self.findings.resize(if goal == Goal::Best { 1 } else { 2 * usize::from(graph.len) }, None);
        self.sources.clear();
        accelerated!(context.cpu, _ => {
            if technique == MultipleChains {
                self.sweep_for_sources(graph, state, goal);
                if self.sources.is_empty() {
                    return Ok(());
                }
            }
            self.grove.prepare(graph, state, technique);
            if technique != MultipleChains {
                self.grow_for_sources(context, graph, state, technique)?;
            }
            for index in 0..self.sources.len() {
                let (smallest, source) = self.sources[index];
                if goal == Goal::All || self.findings[0].is_none_or(|best| smallest <= best.size) {
                    self.try_source(context, graph, source, technique)?;
                }
            }
            Ok(())
        })
    }

    /// Lists the units whose static branches agree, the most promising first. No static branch
    /// clashes, or there would have been a chain.
    #[inline(always)]
    fn sweep_for_sources(&mut self, graph: &Graph<W>, state: &State<W>, goal: Goal) {
        let sweep = self.sweep.get_or_insert_default();
        sweep.link(graph, state, Pass::Xy, state.alive);
        sweep.start(graph, true);
        while sweep.advance(graph) {}
        // Branches that share an on node also share the off nodes of its weak links.
        agree(&mut self.agreed, graph, state, |id| sweep.latest(id));
        for unit in Unit::all() {
            let Some(source) = source(&self.agreed, graph, state, unit, 3) else { continue };
            let members = graph.members[unit] & state.alive;
            let size = |victim: Id| -> usize {
                let links = members.iter().filter_map(|id| sweep.distance(id, Ids::one(victim)));
                links.map(|links| 2 * links + 1).sum()
            };
            let victims = self.agreed[unit].iter().take_while(|_| goal == Goal::Best);
            self.sources.push((victims.map(size).min().unwrap_or(0) as u32, source));
        }
        self.sources.sort_unstable_by_key(|&(smallest, _)| smallest);
    }

    /// Grows every on branch, and lists the sources that may give a step.
    #[inline(always)]
    fn grow_for_sources(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        state: &State<W>,
        technique: Technique,
    ) -> Result<(), Stopped> {
        let mut starts = Ids::<W>::NONE;
        for id in state.alive.iter() {
            if technique == Nishio || state.size(graph, graph.units[id][0]) > 1 {
                starts |= Ids::one(id);
                if self.grove.grow(context, graph, Node::on(id))?.clash.is_some() {
                    self.sources.push((0, Source::Contradiction(graph.candidates[id], false)));
                }
            }
        }
        let grove = &self.grove;
        for id in starts.iter() {
            let candidate = graph.candidates[id];
            let may_double = technique != Nishio && state.tallies[graph.units[id][0]].len() > 2;
            // The off branch ends as a partner's on branch does. Without one, it needs a lemma.
            let partner = graph.units[id].into_iter().find_map(|unit| state.partner(id, unit));
            let (may_clash, may_agree) =
                match partner.map(|partner| grove.branch(Node::on(partner))) {
                    Some(twin) if twin.clash.is_none() => {
                        let own = grove.branch(Node::on(id));
                        (false, ((own.ons & twin.ons) | (own.offs & twin.offs)).meets(state.alive))
                    }
                    Some(_) => (true, true),
                    None => (technique >= DynamicChainsPlus, technique >= DynamicChainsPlus),
                };
            if may_clash {
                self.sources.push((0, Source::Contradiction(candidate, true)));
            }
            if may_agree && may_double {
                self.sources.push((0, Source::Double(candidate)));
            }
        }
        if technique != Nishio {
            agree(&mut self.agreed, graph, state, |id| match starts.has(id) {
                true => grove.branch(Node::on(id)).ons | grove.branch(Node::on(id)).offs,
                false => Ids::NONE,
            });
            for unit in Unit::all() {
                self.sources
                    .extend(source(&self.agreed, graph, state, unit, 2).map(|source| (0, source)));
            }
        }
        Ok(())
    }

    /// Offers each conclusion that a source's branches force.
    #[inline(always)]
    fn try_source(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        source: Source,
        technique: Technique,
    ) -> Result<(), Stopped> {
        let assumptions = self.grove.assumptions(graph, source);
        let [mut ons, mut offs] = [self.grove.soil.source.alive; 2];
        for &assumption in assumptions.iter() {
            let branch = self.grove.grow(context, graph, assumption)?;
            (ons, offs) = (ons & branch.ons, offs & branch.offs);
        }
        if let [assumption] = assumptions[..] {
            let clash = self.grove.branch(assumption).clash;
            let own = if clash.is_some() { Ids::one(assumption.id) } else { Ids::NONE };
            (ons, offs) = if assumption.is_on { (Ids::NONE, own) } else { (own, Ids::NONE) };
        }
        for id in (ons | offs).iter() {
            let conclusion = Node { id, is_on: ons.has(id) };
            let slot = conclusion.index().min(self.findings.len() - 1);
            let bound = self.findings[slot].map_or(u32::MAX, |best| best.size);
            let mut size = match assumptions[..] {
                [assumption] => self.grove.branch(assumption).clash_weight(),
                _ => {
                    let branches =
                        assumptions.iter().map(|&assumption| self.grove.branch(assumption));
                    branches.map(|branch| branch.weight((conclusion, branch.derived(id).1))).sum()
                }
            };
            if size <= bound && technique >= NestedChains {
                size += self.nested_size(&assumptions, id);
            }
            if size <= bound {
                let turn = (!conclusion.is_on, self.grove.branch(assumptions[0]).turn(graph, id));
                let finding = Finding { size, source, turn, conclusion: graph.claim(conclusion) };
                if self.findings[slot].is_none_or(|best| finding.rank() < best.rank()) {
                    self.findings[slot] = Some(finding);
                }
            }
        }
        Ok(())
    }

    /// The sizes of the distinct inner chains among a step's ancestors.
    #[inline(always)]
    fn nested_size(&mut self, assumptions: &[Node], conclusion: Id) -> u32 {
        self.chains.clear();
        for &(assumption, end @ (node, _)) in self.grove.ends(assumptions, conclusion).iter() {
            let branch = self.grove.branch(assumption);
            let ancestors =
                (branch.ancestors(end) & branch.from_chains).iter().map(|id| branch.derived(id));
            for derived in ancestors.chain((!node.is_on).then_some(end)) {
                if let Cause::Lemma(index) = branch.cause(derived) {
                    let (reason, _) = &branch.lemmas[usize::from(index)];
                    self.chains.push((reason.identity, reason.size));
                }
            }
        }
        self.chains.sort_unstable();
        self.chains.dedup();
        self.chains.iter().map(|&(_, size)| size).sum()
    }
}

/// Finds, for each unit, the candidates outside it that all its members reach.
#[inline(always)]
fn agree<const W: usize>(
    agreed: &mut ByUnit<Ids<W>>,
    graph: &Graph<W>,
    state: &State<W>,
    reach: impl Fn(Id) -> Ids<W>,
) {
    agreed.first_mut(Unit::COUNT).fill(state.alive);
    state.alive.for_each(
        #[inline(always)]
        |id| {
            let reach = reach(id) - Ids::one(id);
            for unit in graph.units[id] {
                agreed[unit] = agreed[unit] & reach;
            }
        },
    );
}

/// A unit as a source, if its members agree on anything and the scan tries it: the cell of its
/// first member must have `fewest` candidates or more.
#[inline(always)]
fn source<const W: usize>(
    agreed: &ByUnit<Ids<W>>,
    graph: &Graph<W>,
    state: &State<W>,
    unit: Unit,
    fewest: usize,
) -> Option<Source> {
    if agreed[unit].is_empty() | (state.tallies[unit].len() == 0) {
        return None;
    }
    let first = (graph.members[unit] & state.alive).iter().next()?;
    let (candidate, units) = (graph.candidates[first], graph.units[first]);
    match units.iter().position(|&each| each == unit)? {
        _ if state.size(graph, units[0]) < fewest => None,
        0 => Some(Source::Cell(candidate.cell())),
        kind => Some(Source::House(candidate, kind as u8 - 1)),
    }
}
