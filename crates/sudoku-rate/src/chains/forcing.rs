//! Forcing steps: a branch that clashes, or branches that cover every case and agree.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::branch::{Branch, Cause, Derived};
use super::graph::{Graph, Id, Node, Unit};
use super::lemma::{self, Lemma, Reason};
use super::nested::Inner;
use super::{Context, Stopped, rating_of};
use crate::Technique;
use crate::board::{ALL_DIGITS, Digits, Layers, Marks};
use crate::step::{Chain, Claim, Move, Pattern, Source};

/// A forcing step. The best is the least.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    pub size: u32,
    pub source: Source,
    /// The conclusion's place among the first branch's nodes, the on nodes coming first.
    turn: usize,
    pub conclusion: Claim,
}

impl Finding {
    pub fn rank(&self) -> (u32, Source, usize) {
        (self.size, self.source, self.turn)
    }

    fn pattern(&self, technique: Technique) -> Pattern {
        let Self { source, conclusion, .. } = *self;
        Pattern::Chain(Chain::Forcing { technique, source, conclusion })
    }

    pub fn to_move(self, technique: Technique) -> Move {
        let Claim { candidate, is_on } = self.conclusion;
        let found = match is_on {
            true => Move::placing(technique, self.pattern(technique), candidate),
            false => {
                Move::removing(technique, self.pattern(technique), Layers::from_iter([candidate]))
            }
        };
        found.rated(rating_of(technique, self.size))
    }
}

#[derive(Default)]
pub(super) struct Forcing {
    pub graph: Graph,
    /// By the [`Node::index`] of the assumption.
    branches: Vec<Branch>,
    /// The best step for each conclusion, by [`Node::index`].
    findings: Vec<Option<Finding>>,
    inner: Option<Box<Inner>>,
}

impl Forcing {
    pub fn best(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
        digits: Digits,
    ) -> Result<Option<Finding>, Stopped> {
        self.search(context, marks, technique, digits)?;
        Ok(self.findings.iter().flatten().copied().min_by_key(Finding::rank))
    }

    /// Every step, best first.
    pub fn all(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
    ) -> Result<Vec<Lemma>, Stopped> {
        self.search(context, marks, technique, ALL_DIGITS)?;
        let mut findings: Vec<Finding> = self.findings.iter().flatten().copied().collect();
        findings.sort_unstable_by_key(Finding::rank);
        Ok(findings.iter().map(|finding| self.lemma(marks, technique, finding)).collect())
    }

    fn lemma(&self, marks: &Marks, technique: Technique, finding: &Finding) -> Lemma {
        let (mut premises, mut hasher) = (Layers::NONE, FxHasher::default());
        if let Some(unit) = self.unit(finding.source) {
            unit.add_to(&mut premises);
        }
        for (branch, end) in self.ends(finding.source, finding.conclusion) {
            for derived @ (node, _) in branch.ancestry(end) {
                lemma::identify(&mut hasher, self.graph.claim(node));
                if let (true, Cause::Last(unit)) = (node.is_on, branch.cause(derived)) {
                    unit.add_to(&mut premises);
                }
            }
        }
        let (pattern, size) = (finding.pattern(technique), finding.size);
        let reason = Reason { technique, pattern, size, identity: hasher.finish() };
        Lemma { reason, removals: lemma::removals(marks, finding.conclusion), premises }
    }

    pub fn prepare(&mut self, marks: &Marks, digits: Digits) {
        self.graph.build(marks, digits);
        let nodes = 2 * usize::from(self.graph.len);
        self.branches.resize_with(nodes.max(self.branches.len()), Branch::default);
        self.findings.clear();
        self.findings.resize(nodes, None);
    }

    fn search(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
        digits: Digits,
    ) -> Result<(), Stopped> {
        self.prepare(marks, digits);
        let starts = |graph: &Graph, id: Id| marks.digits(graph.candidates[id].cell()).count_ones();
        for id in 0..self.graph.len {
            if starts(&self.graph, id) < 2 {
                continue;
            }
            self.grow(context, marks, technique, Node::on(id))?;
            if technique != Technique::MultipleChains {
                self.grow(context, marks, technique, Node::off(id))?;
                for is_on in [false, true] {
                    if self.branches[Node { id, is_on: !is_on }.index()].clash.is_some() {
                        let source = Source::Contradiction(self.graph.candidates[id], is_on);
                        self.offer(source, Node { id, is_on }, 0);
                    }
                }
            }
        }
        if technique == Technique::Nishio {
            return Ok(());
        }
        let fewest = if technique == Technique::MultipleChains { 3 } else { 2 };
        for id in 0..self.graph.len {
            let (candidate, size) = (self.graph.candidates[id], self.graph.cell_size(id));
            if size < fewest {
                continue;
            }
            if size > 2 && technique != Technique::MultipleChains {
                self.compare(Source::Double(candidate));
            }
            for (kind, unit) in (0..).zip(self.graph.units[id]) {
                if self.graph.members(unit)[0] == id && self.graph.members(unit).len() > 1 {
                    self.compare(match kind {
                        0 => Source::Cell(candidate.cell()),
                        _ => Source::House(candidate, kind - 1),
                    });
                }
            }
        }
        Ok(())
    }

    /// Grows the branch of an assumption to its end.
    pub fn grow(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
        assumption: Node,
    ) -> Result<(), Stopped> {
        let branch = &mut self.branches[assumption.index()];
        branch.start(&self.graph, assumption);
        branch.propagate(&self.graph, technique != Technique::MultipleChains);
        if technique >= Technique::DynamicChainsPlus {
            self.inner.get_or_insert_default().extend(
                context,
                marks,
                &self.graph,
                technique,
                branch,
            )?;
        }
        Ok(())
    }

    /// Offers each node that all the branches of a source share.
    fn compare(&mut self, source: Source) {
        let assumptions: Vec<Node> = self.assumptions(source).collect();
        let first = &self.branches[assumptions[0].index()];
        let nodes = first
            .ons
            .iter()
            .map(|&id| Node::on(id))
            .chain(first.offs.iter().map(|&id| Node::off(id)));
        let shared: Vec<(usize, Node)> = nodes
            .enumerate()
            .filter(|&(_, node)| {
                assumptions.iter().all(|each| self.branches[each.index()].has(node))
            })
            .collect();
        for (turn, node) in shared {
            self.offer(source, node, turn);
        }
    }

    fn offer(&mut self, source: Source, conclusion: Node, turn: usize) {
        let claim = self.graph.claim(conclusion);
        let mut size = 0;
        let mut chains = Vec::new();
        for (branch, end) in self.ends(source, claim) {
            size += branch.weight(end);
            for derived in branch.ancestry(end).take_while(|_| !branch.lemmas.is_empty()) {
                if let Cause::Lemma(index) = branch.cause(derived) {
                    let (reason, _) = branch.lemmas[usize::from(index)];
                    chains.push((reason.identity, reason.size));
                }
            }
        }
        chains.sort_unstable();
        chains.dedup();
        size += chains.iter().map(|&(_, size)| size).sum::<u32>();
        let finding = Finding { size, source, turn, conclusion: claim };
        let best = &mut self.findings[conclusion.index()];
        if best.is_none_or(|best| finding.rank() < best.rank()) {
            *best = Some(finding);
        }
    }

    pub fn unit(&self, source: Source) -> Option<Unit> {
        match source {
            Source::Cell(cell) => Some(Unit::of_cell(cell)),
            Source::House(first, kind) => {
                Some(Unit::of_house(first.cell().houses()[usize::from(kind)], first.digit()))
            }
            Source::Double(_) | Source::Contradiction(..) => None,
        }
    }

    /// The assumptions of a source's branches.
    pub fn assumptions(&self, source: Source) -> impl Iterator<Item = Node> {
        let node = |candidate, is_on| Some(Node { id: self.graph.id(candidate), is_on });
        let own = match source {
            Source::Double(candidate) => [node(candidate, true), node(candidate, false)],
            Source::Contradiction(candidate, is_on) => [node(candidate, !is_on), None],
            Source::Cell(_) | Source::House(..) => [None; 2],
        };
        let members = self.unit(source).map_or(&[][..], |unit| self.graph.members(unit));
        own.into_iter().flatten().chain(members.iter().map(|&id| Node::on(id)))
    }

    /// The nodes that a step rests on: the conclusion in each branch, or both sides of a clash.
    pub fn ends(
        &self,
        source: Source,
        conclusion: Claim,
    ) -> impl Iterator<Item = (&Branch, Derived)> {
        self.assumptions(source).flat_map(move |assumption| {
            let branch = &self.branches[assumption.index()];
            let ends = match (source, branch.clash) {
                (Source::Contradiction(..), Some(newcomer @ (node, _))) => {
                    let known = branch.derived(node.opposite());
                    if node.is_on { [newcomer, known] } else { [known, newcomer] }.map(Some)
                }
                _ => [Some(branch.derived(self.graph.node(conclusion))), None],
            };
            ends.into_iter().flatten().map(move |end| (branch, end))
        })
    }
}
