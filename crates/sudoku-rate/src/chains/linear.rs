//! Chooses among the static chains and cycles of a position.

use std::hash::Hasher;
use std::ops::ControlFlow;

use rustc_hash::FxHasher;

use super::graph::{Graph, Node};
use super::lemma::{self, Lemma, Reason};
use super::paths::{Hop, Paths, closing_unit, cycle_victims};
use super::rating_of;
use crate::board::{ALL_DIGITS, Layers, Marks};
use crate::step::{Chain, Move, Pass, Pattern};
use crate::{Rating, Technique};

#[derive(Default)]
pub(super) struct Linear {
    pub graph: Graph,
    pub paths: Paths,
}

type Rank = (Rating, u32, Pass, crate::board::Candidate);

impl Linear {
    pub fn best(&mut self, marks: &Marks) -> Option<Move> {
        let lemma = self.all(marks).into_iter().next()?;
        let Reason { technique, pattern, size, .. } = lemma.reason;
        let found = match pattern {
            Pattern::Chain(Chain::Path { start, .. }) if !start.is_on => {
                Move::placing(technique, pattern, start.candidate)
            }
            _ => Move::removing(technique, pattern, lemma.removals),
        };
        Some(found.rated(rating_of(technique, size)))
    }

    pub fn all(&mut self, marks: &Marks) -> Vec<Lemma> {
        let mut found: Vec<(Rank, Lemma)> = Vec::new();
        for (pass, digits) in
            (0..9).map(|d| (Pass::X, 1 << d)).chain([(Pass::Y, ALL_DIGITS), (Pass::Xy, ALL_DIGITS)])
        {
            self.graph.build(marks, digits);
            let graph = &self.graph;
            for id in 0..graph.len {
                let start = graph.candidates[id];
                if marks.digits(start.cell()).count_ones() < 2 {
                    continue;
                }
                let mut push = |technique, chain, path: &[Hop], removals, is_cycle: bool| {
                    let (mut premises, mut hasher) = (Layers::NONE, FxHasher::default());
                    for (index, hop) in path.iter().enumerate() {
                        lemma::identify(&mut hasher, graph.claim(hop.node));
                        if index > 0 && (is_cycle || hop.node.is_on) {
                            hop.unit.add_to(&mut premises);
                        }
                    }
                    if is_cycle {
                        closing_unit(graph, pass, path).add_to(&mut premises);
                    }
                    let size = path.len() as u32;
                    let pattern = Pattern::Chain(chain);
                    let reason = Reason { technique, pattern, size, identity: hasher.finish() };
                    let rank = (rating_of(technique, size), size, pass, start);
                    found.push((rank, Lemma { reason, removals, premises }));
                };
                self.paths.cycles((graph, pass), id, usize::MAX, |path| {
                    let victims = cycle_victims(graph, &marks.candidates, path);
                    if !victims.is_empty() {
                        let technique =
                            [Technique::XCycle, Technique::YCycle, Technique::Cycle][pass as usize];
                        let ends =
                            [2, 1].map(|back| graph.candidates[path[path.len() - back].node.id]);
                        push(technique, Chain::Cycle { pass, start, ends }, path, victims, true);
                    }
                    ControlFlow::Continue(())
                });
                for node in [Node::on(id), Node::off(id)] {
                    if pass != Pass::Y && self.paths.chain(graph, pass, node) {
                        let technique =
                            if pass == Pass::X { Technique::XChain } else { Technique::Chain };
                        let removals = lemma::removals(marks, graph.claim(node.opposite()));
                        let chain = Chain::Path { pass, start: graph.claim(node) };
                        push(technique, chain, &self.paths.path, removals, false);
                    }
                }
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, lemma)| lemma).collect()
    }
}
