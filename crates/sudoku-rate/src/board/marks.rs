//! The candidates seen from each cell and each house.

use super::{Candidate, Cell, Cells, Digit, Digits, House, Layers, bits};

/// A set of candidates, with each cell's digits and each house's places at hand.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub candidates: Layers,
    /// Inside a chain, cells that were assumed to hold a digit still count as empty.
    pub empty: Cells,
    /// For each digit and house, a bit for each of its places.
    pub places: [[u16; House::SLOTS]; 9],
    digits: [Digits; Cell::SLOTS],
}

impl Default for Marks {
    fn default() -> Self {
        Self { candidates: Layers::NONE, empty: Cells::NONE, places: [[0; _]; 9], digits: [0; _] }
    }
}

impl Marks {
    pub fn new(candidates: &Layers) -> Self {
        let mut marks = Self::default();
        marks.update(candidates);
        marks
    }

    /// Makes these the candidates, at a cost that grows with the number that differ.
    #[inline(always)]
    pub fn update(&mut self, candidates: &Layers) {
        for digit in 0..9 {
            for cell in self.candidates[digit] ^ candidates[digit] {
                self.toggle(cell, digit);
            }
        }
        (self.candidates, self.empty) = (*candidates, candidates.cells());
    }

    /// Adds or removes each of some candidates.
    #[inline(always)]
    pub fn toggle_all(&mut self, candidates: impl Iterator<Item = Candidate>) {
        for candidate in candidates {
            let (cell, digit) = (candidate.cell(), candidate.digit());
            self.candidates[digit] = self.candidates[digit] ^ cell.alone();
            self.toggle(cell, digit);
        }
        self.empty = self.candidates.cells();
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, digit: Digit) {
        self.digits[cell.slot()] ^= 1 << digit;
        for (house, bit) in cell.houses().into_iter().zip(cell.place_bits()) {
            self.places[digit][house.slot()] ^= bit;
        }
    }

    #[inline(always)]
    pub fn digits(&self, cell: Cell) -> Digits {
        self.digits[cell.slot()]
    }

    /// The digits that any of the cells has.
    #[inline(always)]
    pub fn digits_in(&self, cells: Cells) -> Digits {
        cells.fold(0, |digits, cell| digits | self.digits(cell))
    }

    #[inline(always)]
    pub fn places(&self, digit: Digit, house: House) -> u16 {
        self.places[digit][house.slot()]
    }

    #[inline(always)]
    pub fn empty_in(&self, house: House) -> Cells {
        self.empty & house.cells()
    }

    /// The candidates for `digits` in `cells`.
    #[inline(always)]
    pub fn select(&self, digits: Digits, cells: Cells) -> Layers {
        let mut layers = Layers::NONE;
        bits(digits).for_each(|digit| layers[digit] = self.candidates[digit] & cells);
        layers
    }

    /// The cells with exactly two candidates, and those with exactly three.
    #[inline(always)]
    pub fn twos_and_threes(&self) -> (Cells, Cells) {
        let [mut one, mut two, mut three, mut four] = [Cells::NONE; 4];
        for digit in 0..9 {
            let cells = self.candidates[digit];
            four |= three & cells;
            three |= two & cells;
            two |= one & cells;
            one |= cells;
        }
        (two - three, three - four)
    }
}
