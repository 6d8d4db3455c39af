//! A step as the techniques find it: its effect, and just enough to explain it later.

use crate::board::{Candidate, Cell, Cells, Digit, Digits, House, Houses, Layers};
use crate::{Rating, Technique};

/// A step either places one digit or removes candidates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub technique: Technique,
    pub rating: Rating,
    pub pattern: Pattern,
    pub placement: Option<Candidate>,
    pub removals: Layers,
}

impl Move {
    #[inline(always)]
    pub fn placing(technique: Technique, pattern: Pattern, candidate: Candidate) -> Self {
        Self { placement: Some(candidate), ..Self::removing(technique, pattern, Layers::NONE) }
    }

    #[inline(always)]
    pub fn removing(technique: Technique, pattern: Pattern, removals: Layers) -> Self {
        Self { technique, rating: technique.base_rating(), pattern, placement: None, removals }
    }

    #[inline(always)]
    pub fn rated(self, rating: Rating) -> Self {
        Self { rating, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    /// The placement needs no more than its cell.
    Cell,
    /// The placement is a single in this house.
    House(House),
    /// The places of `digit` in `base` are all in `cover`.
    Intersection {
        digit: Digit,
        base: House,
        cover: House,
    },
    NakedSet(Set),
    HiddenSet(Set),
    /// The places of `digit` in the `bases` are all in the `covers`.
    Fish {
        digit: Digit,
        bases: Houses,
        covers: Houses,
    },
    Wing {
        pivot: Cell,
        wings: [Cell; 2],
        digit: Digit,
    },
    /// The `digits` could swap round the `cells`, but for the other candidates of the `roofs`.
    Loop {
        cells: Cells,
        digits: Digits,
        roofs: Cells,
        escape: Escape,
    },
    Bug(Escape),
    Aligned {
        cells: Cells,
        excluders: Cells,
    },
    Chain(Chain),
}

/// As many cells of a house as digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Set {
    pub house: House,
    pub cells: Cells,
    pub digits: Digits,
}

/// What follows from the need to escape a pattern with two solutions. The usual numbers of these
/// types are 1, 2, 3, 3 and 4.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Escape {
    OneRoof,
    OneExtra,
    /// The roofs act as one more cell of this set.
    NakedSet(Set),
    HiddenSet(Set),
    /// One of the two roofs must hold `digit`.
    Locked {
        digit: Digit,
        house: House,
    },
}

/// A candidate with a sign: *on* if the cell holds the digit, *off* if it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub candidate: Candidate,
    pub is_on: bool,
}

/// Where to start, to find a chain again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chain {
    /// The shortest path from `start` to its opposite.
    Path { pass: Pass, start: Claim },
    /// The cycle from `start` whose last on node and off node are `ends`.
    Cycle { pass: Pass, start: Candidate, ends: [Candidate; 2] },
    /// Branches from `source` that force `conclusion`.
    Forcing { technique: Technique, source: Source, conclusion: Claim },
}

/// The links that a static chain may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pass {
    /// Links within houses, and so on one digit.
    X,
    /// Any weak links, and strong links within cells.
    Y,
    Xy,
}

/// The assumptions of a forcing step, in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The candidate is on, or it is off.
    Double(Candidate),
    /// Each candidate of the cell.
    Cell(Cell),
    /// Each place for a digit in a house: its first place, and which of that cell's houses.
    House(Candidate, u8),
    /// The opposite of the conclusion, which is to remove this candidate (false) or place it.
    Contradiction(Candidate, bool),
}
