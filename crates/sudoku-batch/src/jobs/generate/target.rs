//! The ratings that new puzzles must have.

use std::ops::RangeInclusive;

use rand::Rng;
use sudoku_core::generate::{Kind, Recipe};
use sudoku_core::seeded_rng;
use sudoku_rate::{Rating, Technique};

use crate::error::{Error, Result};

/// The highest rating of any known puzzle, in tenths.
const HARDEST_KNOWN: u8 = 119;
/// A hidden single in a row or a column, in tenths. In a box it has the technique's base rating.
const SINGLE_IN_A_LINE: u8 = 15;

/// Below the unique rectangle, a technique's steps have fixed ratings, with gaps between them.
fn occurs(tenths: u8) -> bool {
    let base = |technique: Technique| technique.base_rating().tenths();
    (base(Technique::UniqueRectangle)..=HARDEST_KNOWN).contains(&tenths)
        || tenths == SINGLE_IN_A_LINE
        || (tenths < HARDEST_KNOWN && Technique::ALL.map(base).contains(&tenths))
}

/// Refuses a request that no puzzle can meet.
pub(super) fn check(ratings: &RangeInclusive<Rating>, recipe: &Recipe) -> Result<()> {
    let (low, high) = (ratings.start(), ratings.end());
    // Only a full grid rates 0.0.
    let may_be_full = recipe.clues.as_ref().is_some_and(|clues| clues.contains(&81));
    let refusal = match () {
        _ if recipe.kind != Kind::Unique => "only puzzles with one solution have a rating".into(),
        _ if (low.tenths().max(u8::from(!may_be_full))..=high.tenths()).any(occurs) => {
            return Ok(());
        }
        _ if low.tenths() > HARDEST_KNOWN => "no known puzzle rates above 11.9".into(),
        _ if low == high => format!("no step of the scale is rated {low}"),
        _ => format!("no step of the scale is rated from {low} to {high}"),
    };
    Err(Error::Refused(refusal))
}

/// `seed` with the ratings mixed in, so that different ranges make unrelated puzzles.
pub(super) fn own_seed(ratings: &RangeInclusive<Rating>, seed: u64) -> u64 {
    let ends = u16::from_be_bytes([ratings.start().tenths(), ratings.end().tenths()]);
    seeded_rng(seed, ends.into()).next_u64()
}
