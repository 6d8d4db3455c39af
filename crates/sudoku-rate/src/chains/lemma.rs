//! A step that holds inside a branch, once the branch has erased some candidates.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::Technique;
use crate::board::{ALL_DIGITS, Layers, Marks};
use crate::step::{Claim, Move, Pattern};
use crate::techniques::fish::cells_of;

#[derive(Clone, Copy)]
pub(super) struct Lemma {
    pub reason: Reason,
    pub removals: Layers,
    /// Its parents are the erased candidates among these.
    pub premises: Layers,
}

#[derive(Clone, Copy)]
pub(super) struct Reason {
    pub technique: Technique,
    pub pattern: Pattern,
    /// What it adds to the size of a step, which is nothing unless it is a chain.
    pub size: u32,
    /// The same for chains with the same nodes, which count once.
    pub identity: u64,
}

impl Lemma {
    #[inline(always)]
    pub fn of_pattern(found: &Move) -> Self {
        let premises = match found.pattern {
            Pattern::Intersection { digit, base, cover } => {
                Layers::product(1 << digit, base.cells() - cover.cells())
            }
            Pattern::Fish { digit, bases, covers } => {
                Layers::product(1 << digit, cells_of(bases) - cells_of(covers))
            }
            Pattern::NakedSet(set) => Layers::product(ALL_DIGITS & !set.digits, set.cells),
            Pattern::HiddenSet(set) => Layers::product(set.digits, set.house.cells() - set.cells),
            _ => Layers::NONE,
        };
        let Move { technique, pattern, removals, .. } = *found;
        Self { reason: Reason { technique, pattern, size: 0, identity: 0 }, removals, premises }
    }
}

/// What a conclusion removes inside a branch, where *on* only clears the rest of its cell.
#[inline(always)]
pub(super) fn removals(marks: &Marks, conclusion: Claim) -> Layers {
    let (cell, bit) = (conclusion.candidate.cell(), 1 << conclusion.candidate.digit());
    Layers::product(if conclusion.is_on { marks.digits(cell) & !bit } else { bit }, cell.alone())
}

/// Adds a node to a chain's identity.
#[inline(always)]
pub(super) fn identify(hasher: &mut FxHasher, claim: Claim) {
    (2 * claim.candidate.slot() + usize::from(claim.is_on)).hash(hasher);
    hasher.write_u64(hasher.finish());
}
