//! Plus and nested chains: when a branch has nothing left to follow, other techniques are tried
//! on its working grid.

use super::branch::Branch;
use super::forcing::Forcing;
use super::graph::Graph;
use super::lemma::Lemma;
use super::linear::Linear;
use super::{Context, Stopped};
use crate::Technique::{self, *};
use crate::board::{ALL_DIGITS, Marks};
use crate::cpu::accelerated;
use crate::step::Move;
use crate::techniques::intersections::{self, Base, Intersection};
use crate::techniques::{fish, sets};

/// The families that a level tries, in order. [`Pointing`] stands for both intersections, and
/// [`Chain`] for all static chains and cycles.
fn families(level: Technique) -> impl Iterator<Item = Technique> {
    let chains: &[Technique] = match level {
        NestedChains => &[Chain],
        NestedMultipleChains => &[Chain, MultipleChains],
        NestedDynamicChains => &[DynamicChains],
        DoublyNestedChains => &[DynamicChains, NestedChains],
        _ => &[],
    };
    [Pointing, HiddenPair, NakedPair, XWing].into_iter().chain(chains.iter().copied())
}

/// The working memory of the techniques inside a branch.
#[derive(Default)]
pub(super) struct Inner {
    working: Marks,
    intersections: Vec<Intersection>,
    moves: Vec<Move>,
    linear: Linear,
    forcing: Forcing,
}

impl Inner {
    /// Resumes a branch with lemmas until it clashes or no family has any.
    pub fn extend(
        &mut self,
        context: &Context,
        marks: &Marks,
        graph: &Graph,
        level: Technique,
        branch: &mut Branch,
    ) -> Result<(), Stopped> {
        self.working.clone_from(marks);
        let mut erased_count = 0;
        while branch.clash.is_none() {
            context.poll()?;
            for &id in &branch.offs[erased_count..] {
                self.working.erase(graph.candidates[id]);
            }
            erased_count = branch.offs.len();
            let erased = marks.candidates.without(&self.working.candidates);
            for family in families(level) {
                let lemmas = self.lemmas(context, family)?;
                for (index, lemma) in lemmas.iter().enumerate() {
                    let is_repeat = || lemmas[..index].iter().any(|e| e.removals == lemma.removals);
                    if lemma.reason.size == 0 || !is_repeat() {
                        branch.apply(graph, lemma, &erased);
                    }
                }
                if branch.offs.len() > erased_count {
                    break;
                }
            }
            if branch.offs.len() == erased_count {
                break;
            }
            branch.propagate(graph, true);
        }
        Ok(())
    }

    fn lemmas(&mut self, context: &Context, family: Technique) -> Result<Vec<Lemma>, Stopped> {
        let (working, moves) = (&self.working, &mut self.moves);
        moves.clear();
        match family {
            Pointing => accelerated!(context.cpu, simd => {
                for base in [Base::Box, Base::Line] {
                    intersections::find(simd, &working.candidates, base, &mut self.intersections);
                    moves.extend(self.intersections.iter().map(|each| each.removal(&working.candidates)));
                }
            }),
            HiddenPair => sets::hidden(working, (1 << 27) - 1, 2, moves),
            NakedPair => sets::naked(working, (1 << 27) - 1, 2, moves),
            XWing => fish::find(working, ALL_DIGITS, 2, moves),
            Chain => return Ok(self.linear.all(working)),
            _ => return self.forcing.all(context, working, family),
        }
        Ok(moves.iter().map(Lemma::of_pattern).collect())
    }
}
