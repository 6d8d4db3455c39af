//! An endless, seeded sequence of puzzles made from a dataset, from which each run takes a window.

use std::ops::Range;

use rand::seq::SliceRandom;
use sudoku_core::{Symmetry, seeded_rng};

use crate::dataset::{Case, Dataset};

/// No window is longer.
pub const MOST_PUZZLES: usize = 1 << 18;

pub struct Workload<'a> {
    pub dataset: &'a Dataset,
    seed: u64,
    /// The puzzle at each place of one round, by its index in the dataset.
    round: Vec<usize>,
    /// The places before this hold their puzzles as given, and the others hold symmetries.
    first_shuffled: usize,
}

impl<'a> Workload<'a> {
    /// Random symmetries alone, so that no solver gains or loses by how the puzzles were written.
    /// The length of a round follows from guesses, not from a clock, so machines agree on it.
    pub fn of_symmetries(dataset: &'a Dataset, seed: u64) -> Self {
        let (count, guesses) = (dataset.cases.len(), dataset.report.guesses);
        let length = (1_200_000 * count as u64 / (count as u64 + 2 * guesses)) as usize;
        let length = length.clamp(8192, MOST_PUZZLES);
        let length = if count < length { length / count * count } else { length };
        let mut round = shuffled((0..count).cycle().take(length.max(count)), seed);
        round.truncate(length);
        Self { dataset, seed, round, first_shuffled: 0 }
    }

    /// Each puzzle as it was given, which may be the one that a solver gets wrong, and then
    /// symmetries.
    pub fn given_first(dataset: &'a Dataset, seed: u64) -> Self {
        let count = dataset.cases.len();
        Self { dataset, seed, round: shuffled(0..count, seed), first_shuffled: count }
    }

    pub fn round_length(&self) -> usize {
        self.round.len()
    }

    /// The window of `size` puzzles for the run after `last`. A whole round stands for the dataset,
    /// so it is used again. Anything less moves on, or a few puzzles would decide the result.
    pub fn window_after(&self, last: &Range<usize>, size: usize) -> Range<usize> {
        if size >= self.round.len() { 0..size } else { last.end..last.end + size }
    }

    pub fn cases(&self, window: Range<usize>) -> Vec<Case> {
        window.map(|place| self.case(place)).collect()
    }

    pub fn case(&self, place: usize) -> Case {
        let given = self.dataset.cases[self.round[place % self.round.len()]];
        if place < self.first_shuffled {
            return given;
        }
        let puzzle = Symmetry::seeded(self.seed, place as u64).apply(&given.puzzle);
        Case { puzzle, is_shuffled: true, ..given }
    }
}

fn shuffled(indices: impl Iterator<Item = usize>, seed: u64) -> Vec<usize> {
    let mut indices: Vec<usize> = indices.collect();
    indices.shuffle(&mut seeded_rng(seed, u64::MAX));
    indices
}
