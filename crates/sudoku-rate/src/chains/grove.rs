//! The branches of a position, each grown when it is first needed.

use super::branch::{Branch, Derived, Queue, Soil};
use super::graph::{Graph, State, Unit};
use super::ids::{Id, Ids, Node};
use super::nested::Inner;
use super::{Context, Stopped};
use crate::Technique;
use crate::cpu::accelerated;
use crate::step::Source;

/// After more removals than this, few branches are as they were.
const MOST_REMOVALS_TO_REUSE: usize = 4;

#[derive(Default)]
pub(super) struct Grove<const W: usize> {
    pub soil: Box<Soil<W>>,
    queue: Box<Queue<W>>,
    /// By the [`Node::index`] of the assumption.
    branches: Vec<Branch<W>>,
    /// The assumptions whose branches are up to date: the off nodes, and the on nodes.
    grown: [Ids<W>; 2],
    /// The technique that the branches are for.
    technique: Option<Technique>,
    inner: Option<Box<Inner<W>>>,
}

impl<const W: usize> Grove<W> {
    /// Forgets all that depends on the graph's numbering.
    pub fn forget(&mut self) {
        self.technique = None;
        self.inner.iter_mut().for_each(|inner| inner.forget());
    }

    /// Moves on to a position. Dynamic branches that its changes do not touch are kept.
    #[inline(always)]
    pub fn prepare(&mut self, graph: &Graph<W>, state: &State<W>, technique: Technique) {
        let removed = self.soil.source.alive - state.alive;
        let is_sequel = technique == Technique::DynamicChains
            && self.technique == Some(technique)
            && (state.alive - self.soil.source.alive).is_empty()
            && removed.len() <= MOST_REMOVALS_TO_REUSE;
        if is_sequel {
            removed.iter().for_each(|id| self.prune(graph, state, id));
        } else {
            self.grown = [Ids::NONE; 2];
        }
        self.technique = Some(technique);
        self.soil.prepare(graph, state);
        self.branches
            .resize_with(self.branches.len().max(2 * usize::from(graph.len)), Branch::default);
    }

    /// Drops the branches in which a removed candidate played a part, or now would.
    #[inline(always)]
    fn prune(&mut self, graph: &Graph<W>, state: &State<W>, removed: Id) {
        let (mut members, mut sizes) = ([[0; 9]; 4], [0; 4]);
        for (kind, unit) in graph.units[removed].into_iter().enumerate() {
            for id in (graph.members[unit] & state.alive).iter() {
                members[kind][sizes[kind]] = id;
                sizes[kind] += 1;
            }
        }
        for is_on in [false, true] {
            let mut stale = Ids::one(removed);
            for id in self.grown[usize::from(is_on)].iter() {
                let branch = &self.branches[Node { id, is_on }.index()];
                let mut is_same = !branch.ons.has(removed);
                for kind in 0..4 {
                    is_same &= branch.is_blind_to(&members[kind][..sizes[kind]]);
                }
                stale |= if is_same { Ids::NONE } else { Ids::one(id) };
            }
            self.grown[usize::from(is_on)] -= stale;
        }
    }

    /// The branch of an assumption, grown to its end.
    #[inline(always)]
    pub fn grow(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        assumption: Node,
    ) -> Result<&Branch<W>, Stopped> {
        if !self.grown[usize::from(assumption.is_on)].has(assumption.id) {
            self.grow_afresh(context, graph, assumption)?;
            self.grown[usize::from(assumption.is_on)] |= Ids::one(assumption.id);
        }
        Ok(self.branch(assumption))
    }

    fn grow_afresh(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        assumption: Node,
    ) -> Result<(), Stopped> {
        let (soil, queue) = (&mut *self.soil, &mut *self.queue);
        let branch = &mut self.branches[assumption.index()];
        let technique = self.technique.expect("the grove is prepared");
        accelerated!(context.cpu, _ => {
            branch.start(graph, soil, queue, assumption);
            if technique == Technique::MultipleChains {
                branch.propagate(graph, soil, queue, false);
                return Ok(());
            }
            'growing: loop {
                branch.propagate(graph, soil, queue, true);
                if technique >= Technique::DynamicChainsPlus && branch.clash.is_none() {
                    let (inner, before) = (self.inner.get_or_insert_default(), branch.lemmas.len());
                    for family in super::nested::families(technique) {
                        for lemma in inner.lemmas(context, graph, &soil.working, *family)? {
                            branch.apply(soil, queue, lemma);
                        }
                        if branch.lemmas.len() > before {
                            continue 'growing;
                        }
                    }
                }
                return Ok(());
            }
        })
    }

    /// A branch that has been grown.
    #[inline(always)]
    pub fn branch(&self, assumption: Node) -> &Branch<W> {
        &self.branches[assumption.index()]
    }

    /// The assumptions of a source's branches.
    #[inline(always)]
    pub fn assumptions(&self, graph: &Graph<W>, source: Source) -> Few<Node> {
        let mut nodes = Few { items: [Node::on(0); 9], len: 0 };
        match source {
            Source::Double(candidate) => {
                nodes.push(Node::on(graph.id(candidate)));
                nodes.push(Node::off(graph.id(candidate)));
            }
            Source::Contradiction(candidate, is_on) => {
                nodes.push(Node { id: graph.id(candidate), is_on: !is_on })
            }
            Source::Cell(_) | Source::House(..) => {
                for id in (members(graph, source) & self.soil.source.alive).iter() {
                    nodes.push(Node::on(id));
                }
            }
        }
        nodes
    }

    /// The nodes that a step rests on, each with its branch's assumption: the conclusion in each
    /// branch, or both sides of a clash.
    #[inline(always)]
    pub fn ends(&self, assumptions: &[Node], conclusion: Id) -> Few<(Node, Derived)> {
        let mut ends = Few { items: [(Node::on(0), (Node::on(0), 0)); 9], len: 0 };
        if let &[assumption] = assumptions {
            let branch = self.branch(assumption);
            let newcomer = branch.clash.expect("one branch proves nothing without a clash");
            ends.push((assumption, branch.derived(newcomer.0.id)));
            ends.push((assumption, newcomer));
        } else {
            for &assumption in assumptions {
                ends.push((assumption, self.branch(assumption).derived(conclusion)));
            }
        }
        ends
    }
}

/// The members of the cell or house that a step starts from, if it does.
#[inline(always)]
pub(super) fn members<const W: usize>(graph: &Graph<W>, source: Source) -> Ids<W> {
    match source {
        Source::Cell(cell) => graph.members[Unit::of_cell(cell)],
        Source::House(first, kind) => {
            graph.members[Unit::of_house(first.cell().houses()[usize::from(kind)], first.digit())]
        }
        Source::Double(_) | Source::Contradiction(..) => Ids::NONE,
    }
}

/// An item for each branch of a step.
pub(super) struct Few<T> {
    items: [T; 9],
    len: usize,
}

impl<T> Few<T> {
    #[inline(always)]
    fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }
}

impl<T> std::ops::Deref for Few<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
