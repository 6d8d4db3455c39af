//! Tests AVX-512's number of lanes on AVX2, which far more test machines have.

use fearless_simd::{Avx2, Level, prelude::*, u64x8};

use super::transpose::LaneWord;
use super::word::Word;
use super::{Count, Job};
use crate::{Grid, Outcome, Symmetry, solve};

impl Word for u64x8<Avx2> {}

impl LaneWord<Avx2> for u64x8<Avx2> {
    #[cfg_attr(optimized, inline(always))]
    fn interleave_blocks(self, other: Self) -> (Self, Self) {
        let ((a, b), (c, d)) = (self.split(), other.split());
        let (first, second) = (a.interleave_blocks(c), b.interleave_blocks(d));
        (first.0.combine(second.0), first.1.combine(second.1))
    }
}

#[test]
fn a_batch_on_512_lanes_agrees_with_the_single_search() {
    let Some(simd) = Level::new().as_avx2() else { return };
    let hard = "1......2.7..5....1....246...9..8..1.68.4.5..7.....7...9.8.3..4........6...2.4.7..";
    let puzzles: Vec<Grid> = (0..1500)
        .map(|index| {
            let start = format!("{:.<81}", &hard[..81 - index % 60]);
            Symmetry::seeded(1, index as u64).apply(&start.parse().unwrap())
        })
        .collect();
    let mut outcomes = vec![Outcome::default(); puzzles.len()];
    let keep_going = &mut || true;
    let job =
        Count { puzzles: &puzzles, erased: &[], limit: 2, outcomes: &mut outcomes, keep_going };
    job.run::<_, u64x8<_>>(simd, &mut Vec::new()).unwrap();
    assert!(outcomes.into_iter().eq(puzzles.iter().map(solve)));
}
