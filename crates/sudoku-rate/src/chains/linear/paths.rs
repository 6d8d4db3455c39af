//! Traces static chains: paths whose links are weak and strong by turns.
//!
//! A [`Sweep`] from the off nodes says which way leads anywhere, so no step is wasted.

use crate::chains::graph::Graph;
use crate::chains::ids::{Id, Ids, Node};
use crate::chains::sweep::Sweep;

/// The number of nodes in the shortest chain from `start` to its opposite.
#[inline(always)]
pub(in crate::chains) fn chain_size<const W: usize>(
    graph: &Graph<W>,
    sweep: &Sweep<W>,
    start: Node,
) -> Option<usize> {
    let links = match start.is_on {
        true => sweep.distance(start.id, graph.weak[start.id]),
        false => {
            let returning = sweep.partners(start.id).filter(|&off| sweep.latest(off).has(start.id));
            returning.filter_map(|off| sweep.distance(off, Ids::one(start.id))).min()
        }
    };
    links.map(|links| 2 * links + 2)
}

/// Replaces `path` with the chain from `start` to its opposite that a breadth-first search finds.
/// That is the shortest one which takes the earliest link at each turn. It has `size` nodes.
#[inline(always)]
pub(in crate::chains) fn chain<const W: usize>(
    graph: &Graph<W>,
    sweep: &Sweep<W>,
    start: Node,
    size: usize,
    path: &mut Vec<Node>,
) {
    // By the backward rule, on `c` leads to the goal if the goal's opposite leads to off `c`.
    let lanes = if start.is_on { graph.weak[start.id] } else { Ids::one(start.id) };
    let leads_home =
        |on: Id, nodes_before: usize| sweep.off(on, (size - nodes_before - 1) / 2).meets(lanes);
    path.clear();
    path.push(start);
    if !start.is_on {
        path.extend(sweep.partners(start.id).find(|&on| leads_home(on, 1)).map(Node::on));
    }
    while path.len() + 2 <= size {
        let mut hops = sweep.neighbours(graph, path[path.len() - 1].id).iter();
        let hop = hops.find_map(|&off| {
            let on = sweep.partners(off).find(|&on| leads_home(on, path.len() + 1))?;
            Some([Node::off(off), Node::on(on)])
        });
        path.extend(hop.expect("the sweep found a path of this size"));
    }
    if start.is_on {
        path.push(start.opposite());
    }
}
