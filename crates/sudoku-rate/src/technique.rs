//! The techniques' names and ratings.

use std::fmt;

use crate::Rating;

macro_rules! techniques {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $tenths:literal;)*) => {
        /// A way to find a step. A *house* is a row, a column or a box.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Technique {
            $($(#[$doc])* $variant,)*
        }

        impl Technique {
            /// Every technique, easiest first. `ALL[technique as usize]` is `technique`.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The lower-case name used in every output.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The lowest rating of its steps. Longer loops and chains rate higher.
            pub const fn base_rating(self) -> Rating {
                match self {
                    $(Self::$variant => Rating($tenths),)*
                }
            }
        }
    };
}

techniques! {
    /// No step is needed: the grid is full.
    Nothing = "none", 0;
    /// The last empty cell of a house.
    LastCell = "last-cell", 10;
    /// A digit's only place in a box (1.2) or a line (1.5).
    HiddenSingle = "hidden-single", 12;
    /// Pointing that leaves a hidden single.
    DirectPointing = "direct-pointing", 17;
    /// A hidden pair that leaves a hidden single.
    DirectHiddenPair = "direct-hidden-pair", 20;
    /// A cell's only candidate.
    NakedSingle = "naked-single", 23;
    /// A hidden triple that leaves a hidden single.
    DirectHiddenTriple = "direct-hidden-triple", 25;
    /// A digit's places in a box are all in one line.
    Pointing = "pointing", 26;
    /// A digit's places in a line are all in one box.
    Claiming = "claiming", 28;
    /// Two cells of a house hold only two digits.
    NakedPair = "naked-pair", 30;
    /// A digit's places in two lines are all in two crossing lines.
    XWing = "x-wing", 32;
    /// Two digits fit only two cells of a house.
    HiddenPair = "hidden-pair", 34;
    /// Three cells of a house hold only three digits.
    NakedTriple = "naked-triple", 36;
    /// A digit's places in three lines are all in three crossing lines.
    Swordfish = "swordfish", 38;
    /// Three digits fit only three cells of a house.
    HiddenTriple = "hidden-triple", 40;
    /// A cell {x,y} sees cells {x,z} and {y,z}.
    XyWing = "xy-wing", 42;
    /// A cell {x,y,z} sees cells {x,z} and {y,z}.
    XyzWing = "xyz-wing", 44;
    /// Four cells must not be left with two digits that could swap.
    UniqueRectangle = "unique-rectangle", 45;
    /// Six or more cells must not be left with two digits that could swap.
    UniqueLoop = "unique-loop", 46;
    /// Four cells of a house hold only four digits.
    NakedQuad = "naked-quad", 50;
    /// A digit's places in four lines are all in four crossing lines.
    Jellyfish = "jellyfish", 52;
    /// Four digits fit only four cells of a house.
    HiddenQuad = "hidden-quad", 54;
    /// Bivalue universal grave: the grid must not be left with two of everything.
    Bug = "bug", 56;
    /// A candidate is in no way of filling two cells.
    AlignedPair = "aligned-pair", 62;
    /// A closed chain on one digit.
    XCycle = "x-cycle", 65;
    /// A closed chain through cells with two candidates.
    YCycle = "y-cycle", 65;
    /// A chain on one digit, from an assumption to its opposite.
    XChain = "x-chain", 66;
    /// A closed chain with links of any kind.
    Cycle = "cycle", 70;
    /// A chain with links of any kind, from an assumption to its opposite.
    Chain = "chain", 70;
    /// A candidate is in no way of filling three cells.
    AlignedTriplet = "aligned-triplet", 75;
    /// An assumption leaves its digit no way to fill the grid.
    Nishio = "nishio", 75;
    /// Chains from every option of a cell or a house agree.
    MultipleChains = "multiple-chains", 80;
    /// Chains that build on their own earlier removals.
    DynamicChains = "dynamic-chains", 85;
    /// Dynamic chains that also use intersections, pairs and X-wings.
    DynamicChainsPlus = "dynamic-chains-plus", 90;
    /// Dynamic chains that also use single chains and cycles.
    NestedChains = "nested-chains", 95;
    /// Dynamic chains that also use multiple chains.
    NestedMultipleChains = "nested-multiple-chains", 100;
    /// Dynamic chains that also use dynamic chains.
    NestedDynamicChains = "nested-dynamic-chains", 105;
    /// Dynamic chains that also use nested chains.
    DoublyNestedChains = "doubly-nested-chains", 110;
    /// Nothing on the scale applies, so a digit is found by search.
    Trial = "trial", 200;
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
