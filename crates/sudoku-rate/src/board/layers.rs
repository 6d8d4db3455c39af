//! Candidates, one at a time and in sets.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use sudoku_core::Grid;

use super::{Cell, Cells, Digit, Digits, bits};

/// A digit in a cell. Candidates are ordered by cell and then digit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate(u16);

impl Candidate {
    /// The length of a table with an entry for each candidate.
    pub const SLOTS: usize = Cell::SLOTS * 16;

    #[inline(always)]
    pub fn new(cell: Cell, digit: Digit) -> Self {
        Self((cell.slot() * 16 + digit) as u16)
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell((self.0 / 16) as u8)
    }

    #[inline(always)]
    pub fn digit(self) -> Digit {
        usize::from(self.0 % 16)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from(self.0) % Self::SLOTS
    }
}

/// A set of candidates, as the cells of each digit. An empty tenth layer fills the last vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(crate) struct Layers(pub [Cells; 10]);

impl Layers {
    pub const NONE: Self = Self([Cells::NONE; 10]);

    /// Each of `digits` in each of `cells`.
    #[inline(always)]
    pub fn product(digits: Digits, cells: Cells) -> Self {
        let mut layers = Self::NONE;
        bits(digits).for_each(|digit| layers[digit] = cells);
        layers
    }

    /// The digits of a grid.
    #[inline(always)]
    pub fn of_grid<S: Simd>(simd: S, grid: &Grid) -> Self {
        let mut layers = Self::NONE;
        for digit in 0..9 {
            layers[digit] = cells_holding(simd, grid, digit as u8 + 1);
        }
        layers
    }

    #[inline(always)]
    pub fn insert(&mut self, candidate: Candidate) {
        self[candidate.digit()] |= candidate.cell().alone();
    }

    /// The cells that have any candidate.
    #[inline(always)]
    pub fn cells(&self) -> Cells {
        self.0.iter().fold(Cells::NONE, |all, &cells| all | cells)
    }

    /// The digits that have any candidate.
    #[inline(always)]
    pub fn digits(&self) -> Digits {
        (0..9).fold(0, |digits, digit| digits | Digits::from(self[digit].exist()) << digit)
    }

    #[inline(always)]
    pub fn digits_at(&self, cell: Cell) -> Digits {
        (0..9).fold(0, |digits, digit| digits | Digits::from(self[digit].has(cell)) << digit)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|cells| cells.len()).sum()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells().is_empty()
    }

    /// The candidates by cell and then digit.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Candidate> {
        self.cells().flat_map(|cell| {
            bits(self.digits_at(cell)).map(move |digit| Candidate::new(cell, digit))
        })
    }

    #[inline(always)]
    pub fn and(self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    pub fn with(self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    pub fn without(self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    /// Works on words, because the compiler does not vectorise 128-bit numbers.
    #[inline(always)]
    fn zip(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let words: &mut [u64; 20] = bytemuck::cast_mut(&mut self.0);
        for (word, &other) in words.iter_mut().zip(bytemuck::cast_ref::<_, [u64; 20]>(&other.0)) {
            *word = combine(*word, other);
        }
        self
    }
}

/// The cells of a grid that hold `value`, which is 0 for the empty ones.
#[inline(always)]
pub(super) fn cells_holding<S: Simd>(simd: S, grid: &Grid, value: u8) -> Cells {
    let mut cells = 0;
    // The last band's 32 bytes start five cells early, to end with the grid.
    for (band, early) in [0, 0, 5].into_iter().enumerate() {
        let values = u8x32::from_slice(simd, &grid.digits()[27 * band - early..][..32]);
        cells |= u128::from(values.simd_eq(value).to_bitmask() >> early) << (32 * band);
    }
    Cells(cells) & Cells::ALL
}

impl FromIterator<Candidate> for Layers {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        let mut layers = Self::NONE;
        candidates.into_iter().for_each(|candidate| layers.insert(candidate));
        layers
    }
}

impl Index<Digit> for Layers {
    type Output = Cells;

    #[inline(always)]
    fn index(&self, digit: Digit) -> &Cells {
        &self.0[digit]
    }
}

impl IndexMut<Digit> for Layers {
    #[inline(always)]
    fn index_mut(&mut self, digit: Digit) -> &mut Cells {
        &mut self.0[digit]
    }
}
