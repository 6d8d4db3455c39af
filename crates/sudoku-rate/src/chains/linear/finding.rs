//! How static chains and cycles are rated and ranked.

use crate::chains::ids::{Id, Node};
use crate::chains::{largest_size, rating_of};
use crate::step::Pass;
use crate::{Rating, Technique};

/// A chain or a cycle. The best is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Finding {
    pub rating: Rating,
    pub size: u16,
    pub pass: Pass,
    pub start: Id,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// Cycles are numbered as they are found.
    Cycle(u32),
    FromOn,
    FromOff,
}

impl Finding {
    #[inline(always)]
    pub fn new(pass: Pass, size: usize, start: Id, shape: Shape) -> Self {
        let rating = rating_of(technique(pass, shape), size as u32);
        Self { rating, size: size as u16, pass, start, shape }
    }

    pub fn start(self) -> Node {
        Node { id: self.start, is_on: self.shape != Shape::FromOff }
    }

    /// The size of the longest cycle of `pass` that could be as good.
    #[inline(always)]
    pub fn longest_rival(self, pass: Pass) -> usize {
        let base = technique(pass, Shape::Cycle(0)).base_rating();
        let Some(added) = self.rating.tenths().checked_sub(base.tenths()) else { return 0 };
        let easier = added.checked_sub(1).map_or(0, largest_size);
        easier.max(usize::from(self.size).min(largest_size(added)))
    }
}

#[inline(always)]
pub(super) fn technique(pass: Pass, shape: Shape) -> Technique {
    match (pass, shape) {
        (Pass::X, Shape::Cycle(_)) => Technique::XCycle,
        (Pass::X, _) => Technique::XChain,
        (Pass::Y, _) => Technique::YCycle,
        (Pass::Xy, Shape::Cycle(_)) => Technique::Cycle,
        (Pass::Xy, _) => Technique::Chain,
    }
}
