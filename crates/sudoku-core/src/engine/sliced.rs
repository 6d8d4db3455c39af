//! Runs the rules on a sliced batch: a word is one digit of one triad, for every lane.

use std::hint::black_box;

use super::node::bit;
use super::rules::{self, BoxView, Findings};
use super::word::{Word, add, any, three};
use crate::geometry::{neighbour_box, triad};

struct SlicedBox<'a, W> {
    words: &'a mut [W; 512],
    /// By axis and steps along the band.
    boxes: [[usize; 3]; 2],
}

impl<W: Word> BoxView<9> for SlicedBox<'_, W> {
    type Word = W;

    #[cfg_attr(optimized, inline(always))]
    fn triad(&self, axis: usize, steps: usize, line: usize, digit: usize) -> W {
        self.words[bit(triad(axis, line, self.boxes[axis][steps]), digit)]
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_triad(&mut self, axis: usize, line: usize, digit: usize, word: W) {
        self.words[bit(triad(axis, line, self.boxes[axis][0]), digit)] = word;
    }

    /// Reloading a triad is cheaper than spilling it, which the compiler would otherwise do.
    #[cfg_attr(optimized, inline(always))]
    fn end_phase() {
        black_box(());
    }

    #[cfg_attr(optimized, inline(always))]
    fn one_and_two(digits: [W; 9]) -> (W, W) {
        let groups = groups(digits);
        let some = three!(group => any(groups[group]));
        (any(some), any(three!(group => W::majority(groups[group]))) | W::majority(some))
    }

    #[cfg_attr(optimized, inline(always))]
    fn three_and_four(digits: [W; 9]) -> (W, W) {
        let sums = three!(group => add(groups(digits)[group]));
        let (one, two) = add(three!(group => sums[group].0));
        let (another_two, four) = add(three!(group => sums[group].1));
        (four | W::majority([one, two, another_two]), four | (two & another_two))
    }
}

#[cfg_attr(optimized, inline(always))]
fn groups<W: Copy>(digits: [W; 9]) -> [[W; 3]; 3] {
    three!(group => three!(member => digits[3 * group + member]))
}

/// Steps the nine boxes in turn, each seeing the others' latest state.
#[cfg_attr(optimized, inline(always))]
pub(super) fn round<W: Word, const THOROUGH: bool>(words: &mut [W; 512], zero: W) -> Findings<W> {
    let mut findings = Findings::new(zero);
    // Once their address has escaped, `end_phase` stands in the way of caching the words.
    let words = black_box(words);
    for box_index in 0..9 {
        // `min` changes nothing, but shows the compiler that every index is in bounds.
        let boxes = [
            three!(steps => neighbour_box(0, box_index, steps).min(8)),
            three!(steps => neighbour_box(1, box_index, steps).min(8)),
        ];
        rules::step::<_, 9, THOROUGH>(&mut SlicedBox { words, boxes }, &mut findings);
    }
    findings
}
