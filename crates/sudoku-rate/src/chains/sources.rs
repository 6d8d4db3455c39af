//! Finds the few assumptions from which a forcing step may come.

use super::graph::{ByUnit, Graph, State, Unit};
use super::grove::Grove;
use super::ids::{Id, Ids, Node};
use super::sweep::Sweep;
use super::{Context, Goal, Stopped};
use crate::Technique::{self, DynamicChainsPlus};
use crate::step::{Pass, Source};

#[derive(Default)]
pub(super) struct Sources<const W: usize> {
    /// The sources that may give a step, each with a size that it cannot beat.
    pub list: Vec<(u32, Source)>,
    sweep: Option<Sweep<W>>,
    /// For each unit, what may follow from every one of its members.
    agreed: Box<ByUnit<Ids<W>>>,
}

impl<const W: usize> Sources<W> {
    /// Lists the units whose static branches agree, the most promising first. No static branch
    /// clashes, or there would have been a chain.
    #[inline(always)]
    pub fn sweep(&mut self, graph: &Graph<W>, state: &State<W>, goal: Goal) {
        self.list.clear();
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
            self.list.push((victims.map(size).min().unwrap_or(0) as u32, source));
        }
        self.list.sort_unstable_by_key(|&(smallest, _)| smallest);
    }

    /// Lists the assumptions whose branches may clash.
    #[inline(always)]
    pub fn clashes(
        &mut self,
        context: &Context,
        grove: &mut Grove<W>,
        graph: &Graph<W>,
        state: &State<W>,
    ) -> Result<(), Stopped> {
        self.list.clear();
        // What follows from a branch without a clash has no clash of its own.
        let mut safe = Ids::NONE;
        for id in state.alive.iter() {
            if safe.has(id) {
                continue;
            }
            let branch = grove.grow(context, graph, Node::on(id))?;
            if branch.clash.is_none() {
                safe |= branch.ons;
                continue;
            }
            self.list.push((0, Source::Contradiction(graph.candidates[id], false)));
            for partner in graph.units[id].into_iter().filter_map(|unit| state.partner(id, unit)) {
                self.list.push((0, Source::Contradiction(graph.candidates[partner], true)));
            }
        }
        Ok(())
    }

    /// Grows every on branch, and lists the sources that may give a step.
    #[inline(always)]
    pub fn grow(
        &mut self,
        context: &Context,
        grove: &mut Grove<W>,
        graph: &Graph<W>,
        state: &State<W>,
        technique: Technique,
    ) -> Result<(), Stopped> {
        self.list.clear();
        let mut starts = Ids::<W>::NONE;
        for id in state.alive.iter() {
            if state.size(graph, graph.units[id][0]) > 1 {
                starts |= Ids::one(id);
                if grove.grow(context, graph, Node::on(id))?.clash.is_some() {
                    self.list.push((0, Source::Contradiction(graph.candidates[id], false)));
                }
            }
        }
        for id in starts.iter() {
            let candidate = graph.candidates[id];
            let may_double = state.tallies[graph.units[id][0]].len() > 2;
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
                self.list.push((0, Source::Contradiction(candidate, true)));
            }
            if may_agree && may_double {
                self.list.push((0, Source::Double(candidate)));
            }
        }
        agree(&mut self.agreed, graph, state, |id| match starts.has(id) {
            true => grove.branch(Node::on(id)).ons | grove.branch(Node::on(id)).offs,
            false => Ids::NONE,
        });
        for unit in Unit::all() {
            self.list.extend(source(&self.agreed, graph, state, unit, 2).map(|source| (0, source)));
        }
        Ok(())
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
