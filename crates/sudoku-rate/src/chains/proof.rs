//! Follows a chain again, to explain it.

use std::ops::ControlFlow;

use super::Context;
use super::branch::{Branch, Cause, Derived};
use super::forcing::Forcing;
use super::graph::{Graph, Unit};
use super::paths::{Hop, Paths};
use crate::Technique;
use crate::board::{ALL_DIGITS, Candidate, Digits, Marks};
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
    let digits = |is_one_digit: bool, candidate: Candidate| -> Digits {
        if is_one_digit { 1 << candidate.digit() } else { ALL_DIGITS }
    };
    let (mut graph, mut paths) = (Graph::default(), Paths::default());
    match chain {
        Chain::Path { pass, start } => {
            graph.build(marks, digits(pass == Pass::X, start.candidate));
            paths.chain(&graph, pass, graph.node(start));
            vec![along(&graph, &paths.path)]
        }
        Chain::Cycle { pass, start, ends } => {
            graph.build(marks, digits(pass == Pass::X, start));
            paths.cycles((&graph, pass), graph.id(start), usize::MAX, |path| {
                let last_two =
                    path[path.len() - 2..].iter().map(|hop| graph.candidates[hop.node.id]);
                if last_two.eq(ends) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            vec![along(&graph, &paths.path)]
        }
        Chain::Forcing { technique, source, conclusion } => {
            let mut forcing = Forcing::default();
            forcing.prepare(marks, digits(technique == Technique::Nishio, conclusion.candidate));
            for assumption in forcing.assumptions(source).collect::<Vec<_>>() {
                forcing
                    .grow(&Context::default(), marks, technique, assumption)
                    .expect("nothing asks this search to stop");
            }
            let ends: Vec<_> = forcing.ends(source, conclusion).collect();
            ends.chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b))
                .map(|ends| leading_to(marks, &forcing.graph, ends))
                .collect()
        }
    }
}

fn along(graph: &Graph, path: &[Hop]) -> Vec<Link> {
    let link = |(index, hop): (usize, &Hop)| {
        let ground = match (index, hop.node.is_on) {
            (0, _) => Ground::Assumed,
            (_, true) => Ground::Last(hop.unit),
            (_, false) => Ground::Excluded,
        };
        Link { claim: graph.claim(hop.node), ground }
    };
    path.iter().enumerate().map(link).collect()
}

/// The ancestry of some nodes of one branch, in the order in which it was found.
fn leading_to(marks: &Marks, graph: &Graph, ends: &[(&Branch, Derived)]) -> Vec<Link> {
    let branch = ends[0].0;
    let mut nodes: Vec<Derived> = ends.iter().flat_map(|&(_, end)| branch.ancestry(end)).collect();
    nodes.sort_by_key(|&(node, origin)| (origin, !node.is_on, node.id));
    nodes.dedup();
    let link = |(index, derived @ (node, _)): (usize, Derived)| {
        let ground = match branch.cause(derived) {
            _ if index == 0 => Ground::Assumed,
            Cause::Last(unit) if node.is_on => Ground::Last(unit),
            Cause::Lemma(index) => {
                let (reason, erased) = branch.lemmas[usize::from(index)];
                let mut working = Box::new(marks.clone());
                branch.offs[..erased].iter().for_each(|&id| working.erase(graph.candidates[id]));
                Ground::Lemma(reason.technique, reason.pattern, working)
            }
            _ => Ground::Excluded,
        };
        Link { claim: graph.claim(node), ground }
    };
    nodes.into_iter().enumerate().map(link).collect()
}
