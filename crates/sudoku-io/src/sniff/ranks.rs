//! How well a column suits each role. Ranks compare field by field, so the later ones only break
//! ties. A column that cannot have the role has no rank.

use super::census::Census;
use crate::names::Name;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AsPuzzles {
    /// A model's unfinished answers look like puzzles, so the column that the user named for them
    /// comes after any other that has some.
    has_puzzles_beside_answers: bool,
    has_sure_name: bool,
    likeness: Likeness,
    is_bare: bool,
    has_name: bool,
    has_hint: bool,
}

/// What a column holds, from the least like puzzles to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    FullGrids,
    /// Perhaps puzzles, in a form that is not known. Full grids beside them are their answers.
    Unreadable,
    /// Damaged grids, or full ones under a puzzle's name.
    Doubtful,
    Puzzles,
}

impl Likeness {
    fn of(name: &Name, census: &Census) -> Option<Self> {
        let &Census { puzzles, full_grids, damaged, long_values, short_values, .. } = census;
        let is_named = name.is_sure_puzzle() || (name.is_puzzle() && short_values == 0);
        if puzzles > 0 && 4 * (puzzles + damaged) >= full_grids {
            Some(Self::Puzzles)
        } else if damaged > full_grids || (full_grids > 0 && name.is_puzzle()) {
            Some(Self::Doubtful)
        } else if full_grids > 0 {
            Some(Self::FullGrids)
        } else {
            (long_values > short_values || is_named).then_some(Self::Unreadable)
        }
    }
}

impl AsPuzzles {
    pub fn rank(name: &Name, census: &Census, is_beside_answers: bool) -> Option<Self> {
        let likeness = Likeness::of(name, census).filter(|_| !name.hints_at_answer())?;
        Some(Self {
            has_puzzles_beside_answers: is_beside_answers && census.puzzles > 0,
            has_sure_name: name.is_sure_puzzle() && likeness != Likeness::Unreadable,
            likeness,
            is_bare: census.in_prose <= census.bare_grids(),
            has_name: name.is_puzzle(),
            has_hint: name.hints_at_puzzle(),
        })
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AsAnswers {
    has_grids: bool,
    has_name: bool,
    has_hint: bool,
    is_bare: bool,
}

impl AsAnswers {
    pub fn rank(name: &Name, census: &Census) -> Option<Self> {
        let has_grids = census.grids() + census.damaged > 0;
        // A column called `solutions` may count them, and one called `solved` may say yes or no.
        let has_name = name.is_answer() && (has_grids || census.short_values == 0);
        let has_hint = name.hints_at_solution() && has_grids;
        let is_full = census.full_grids > if name.hints_at_answer() { 0 } else { census.puzzles };
        let rank = Self { has_grids, has_name, has_hint, is_bare: census.in_prose == 0 };
        (has_name || has_hint || is_full).then_some(rank)
    }

    /// The puzzles' own column comes last, and only if most of its texts go on to an answer.
    pub fn rank_within_puzzles(census: &Census) -> Option<Self> {
        (2 * census.with_answers > census.puzzles).then(Self::default)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AsReplies {
    is_named_as_reply: bool,
    has_full_grids: bool,
    is_not_named_as_puzzle: bool,
    has_grids_or_name: bool,
    has_only_words: bool,
}

impl AsReplies {
    pub fn rank(name: &Name, census: &Census) -> Self {
        let may_hold_grids = census.has_long_values() || census.short_values == 0;
        let has_name = name.is_reply() || (name.hints_at_answer() && may_hold_grids);
        Self {
            is_named_as_reply: has_name && name.hints_at_reply(),
            has_full_grids: census.full_grids > 0,
            is_not_named_as_puzzle: has_name || !name.hints_at_puzzle(),
            has_grids_or_name: census.grids() > 0 || has_name,
            has_only_words: census.long_values > 0 && census.grids() == 0,
        }
    }
}
