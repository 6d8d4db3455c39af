//! Follows a chain again, to explain it.

use super::branch::{Branch, Cause, Derived};
use super::graph::{Graph, State, Unit};
use super::grove::Grove;
use super::ids::{NARROW, Node, WIDE};
use super::linear::cycles::Cycles;
use super::linear::paths;
use super::sweep::Sweep;
use super::{Context, is_narrow};
use crate::Technique;
use crate::board::Marks;
use crate::step::{Chain, Claim, Pass, Pattern};

/// One claim of an argument.
pub(crate) struct Link {
    pub claim: Claim,
    pub ground: Ground,
}

pub(crate) enum Ground {
    Assumed,
    /// An earlier claim places this digit in a peer, or another digit in this cell.
    Excluded,
    /// Earlier claims leave nothing else in the unit.
    Last(Unit),
    /// A pattern of the grid that earlier claims leave.
    Lemma(Technique, Pattern, Box<Marks>),
}

/// The claims that a chain makes in `marks`, in a list for each assumption. A claim follows from
/// those before it.
pub(crate) fn arguments(marks: &Marks, chain: Chain) -> Vec<Vec<Link>> {
    if is_narrow(marks) { follow::<NARROW>(marks, chain) } else { follow::<WIDE>(marks, chain) }
}

pub(super) fn follow<const W: usize>(marks: &Marks, chain: Chain) -> Vec<Vec<Link>> {
    let (mut graph, mut state) = (Graph::<W>::default(), State::default());
    graph.build(marks, &mut state);
    let mut path = Vec::new();
    match chain {
        Chain::Path { pass, start } => {
            let (sweep, start) = (swept(&graph, &state, pass), graph.node(start));
            let size =
                paths::chain_size(&graph, &sweep, start).expect("the chain was found before");
            paths::chain(&graph, &sweep, start, size, &mut path);
            vec![along(&graph, &sweep, &path)]
        }
        Chain::Cycle { pass, start, ends } => {
            let sweep = swept(&graph, &state, pass);
            Cycles::default().search(&graph, &sweep, graph.id(start), usize::MAX, |cycle| {
                if cycle[cycle.len() - 2..].iter().map(|node| graph.candidates[node.id]).eq(ends) {
                    path = cycle.to_vec();
                }
            });
            vec![along(&graph, &sweep, &path)]
        }
        Chain::Forcing { technique, source, conclusion } => {
            if technique == Technique::Nishio {
                state.keep_digit(&graph, conclusion.candidate.digit());
            }
            let mut grove = Grove::default();
            grove.prepare(&graph, &state, technique);
            let assumptions = grove.assumptions(&graph, source);
            for &assumption in assumptions.iter() {
                grove
                    .grow(&Context::default(), &graph, assumption)
                    .expect("nothing asks it to stop");
            }
            let ends = grove.ends(&assumptions, graph.id(conclusion.candidate));
            let by_branch = ends.chunk_by(|(a, _), (b, _)| a == b);
            by_branch.map(|ends| leading_to(&graph, grove.branch(ends[0].0), ends)).collect()
        }
    }
}

fn swept<const W: usize>(graph: &Graph<W>, state: &State<W>, pass: Pass) -> Sweep<W> {
    let mut sweep = Sweep::default();
    sweep.link(graph, state, pass, state.alive);
    sweep.start(graph, false);
    while sweep.advance(graph) {}
    sweep
}

fn along<const W: usize>(graph: &Graph<W>, sweep: &Sweep<W>, path: &[Node]) -> Vec<Link> {
    let link = |(index, &node): (usize, &Node)| {
        let ground = match (index, node.is_on) {
            (0, _) => Ground::Assumed,
            (_, true) => Ground::Last(sweep.strong_unit(graph, path[index - 1].id, node.id)),
            (_, false) => Ground::Excluded,
        };
        Link { claim: graph.claim(node), ground }
    };
    path.iter().enumerate().map(link).collect()
}

/// The ancestry of some nodes of one branch, in the order in which it was found.
fn leading_to<const W: usize>(
    graph: &Graph<W>,
    branch: &Branch<W>,
    ends: &[(Node, Derived)],
) -> Vec<Link> {
    let mut nodes: Vec<Derived> = Vec::new();
    for &(_, end) in ends {
        nodes.extend(branch.ancestors(end).iter().map(|id| branch.derived(id)).chain([end]));
    }
    nodes.sort_by_key(|&derived @ (node, origin)| {
        (Some(derived) == branch.clash, origin, !node.is_on, node.id)
    });
    nodes.dedup();
    let link = |(index, derived @ (node, _)): (usize, Derived)| {
        let ground = match branch.cause(derived) {
            _ if index == 0 => Ground::Assumed,
            Cause::Last(unit) if node.is_on => Ground::Last(unit),
            Cause::Lemma(index) => {
                let (reason, alive) = branch.lemmas[usize::from(index)];
                let working = Box::new(Marks::new(&graph.layers_of(alive)));
                Ground::Lemma(reason.technique, reason.pattern, working)
            }
            _ => Ground::Excluded,
        };
        Link { claim: graph.claim(node), ground }
    };
    nodes.into_iter().enumerate().map(link).collect()
}
