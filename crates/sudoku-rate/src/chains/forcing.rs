//! Forcing steps: a branch that clashes, or branches that cover every case and agree.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::branch::Cause;
use super::graph::{Graph, State};
use super::grove::{self, Grove};
use super::ids::{Id, Ids, Node};
use super::lemma::{Lemma, Reason};
use super::sources::Sources;
use super::{Context, Goal, Stopped, rating_of};
use crate::Technique::{self, MultipleChains, NestedChains, Nishio};
use crate::board::Layers;
use crate::cpu::accelerated;
use crate::step::{Chain, Claim, Move, Pattern, Source};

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
    sources: Sources<W>,
    /// The identity and the size of each inner chain of a step.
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
        accelerated!(context.cpu, _ => {
            if technique == MultipleChains {
                self.sources.sweep(graph, state, goal);
                if self.sources.list.is_empty() {
                    return Ok(());
                }
            }
            self.grove.prepare(graph, state, technique);
            match technique {
                MultipleChains => {}
                Nishio => self.sources.clashes(context, &mut self.grove, graph, state)?,
                _ => self.sources.grow(context, &mut self.grove, graph, state, technique)?,
            }
            for index in 0..self.sources.list.len() {
                let (smallest, source) = self.sources.list[index];
                if goal == Goal::All || self.findings[0].is_none_or(|best| smallest <= best.size) {
                    self.try_source(context, graph, source, technique)?;
                }
            }
            Ok(())
        })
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
