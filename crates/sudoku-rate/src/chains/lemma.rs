//! A step that holds inside a branch, once the branch has erased some candidates.

use super::graph::Graph;
use super::ids::Ids;
use crate::Technique;
use crate::board::{ALL_DIGITS, Layers};
use crate::step::{Move, Pattern};
use crate::techniques::fish::cells_of;

#[derive(Clone, Copy)]
pub(super) struct Lemma<const W: usize> {
    pub reason: Reason,
    pub removals: Ids<W>,
    /// Its parents are the erased candidates among these.
    pub premises: Ids<W>,
}

#[derive(Clone, Copy)]
pub(super) struct Reason {
    pub technique: Technique,
    pub pattern: Pattern,
    /// What it adds to the size of a step, which is nothing unless it is a chain.
    pub size: u32,
    /// A hash of a chain's nodes. The same chain counts once, wherever it is met.
    pub identity: u64,
}

impl<const W: usize> Lemma<W> {
    #[inline(always)]
    pub fn of_pattern(graph: &Graph<W>, found: &Move) -> Self {
        let (digits, cells) = match found.pattern {
            Pattern::Intersection { digit, base, cover } => {
                (1 << digit, base.cells() - cover.cells())
            }
            Pattern::Fish { digit, bases, covers } => {
                (1 << digit, cells_of(bases) - cells_of(covers))
            }
            Pattern::NakedSet(set) => (ALL_DIGITS & !set.digits, set.cells),
            Pattern::HiddenSet(set) => (set.digits, set.house.cells() - set.cells),
            _ => unreachable!("branches use no other patterns"),
        };
        Self {
            reason: Reason {
                technique: found.technique,
                pattern: found.pattern,
                size: 0,
                identity: 0,
            },
            removals: graph.ids_of(&found.removals),
            premises: graph.ids_of(&Layers::product(digits, cells)),
        }
    }
}
