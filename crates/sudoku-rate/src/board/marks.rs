//! The candidates seen from each cell and each house.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::{Candidate, Cell, Cells, Digit, Digits, House, Layers, bits};

/// For each lane, the byte and the bit of a [`Cells`] to fetch. A zero bit fetches nothing.
type Picks = [[u8; 32]; 2];

/// For each place, that cell of every house.
const PLACES: [Picks; 9] = {
    let (mut picks, mut turn) = ([[[0; 32]; 2]; 9], 0);
    while turn < 9 * 27 {
        let (place, house) = (turn / 27, turn % 27);
        let slot = House(house as u8).cell(place).slot();
        (picks[place][0][house], picks[place][1][house]) = (slot as u8 / 8, 1 << (slot % 8));
        turn += 1;
    }
    picks
};

/// For each band, its cells.
const BANDS: [Picks; 3] = {
    let (mut picks, mut slot) = ([[[0; 32]; 2]; 3], 0);
    while slot < 96 {
        picks[slot / 32][0][slot % 32] = slot as u8 / 8;
        picks[slot / 32][1][slot % 32] = 1 << (slot % 8);
        slot += 1;
    }
    picks
};

/// A byte for each lane: 1 if `cells` has the picked cell, and 0 if not.
#[inline(always)]
fn pick<S: Simd>(simd: S, cells: Cells, [bytes, bits]: &Picks) -> u8x32<S> {
    let cells = u8x32::block_splat(u8x16::load_array(simd, cells.0.to_le_bytes()));
    let picked = cells.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, bytes));
    (picked & u8x32::load_array_ref(simd, bits)).min(1)
}

/// A mask of nine bits for each lane, whose bit `index` is that lane of `bit(index)`.
#[inline(always)]
fn gather<S: Simd>(bit: impl Fn(usize) -> u8x32<S>) -> [u16; 32] {
    let mut low = bit(7);
    for index in (0..7).rev() {
        low = low + low + bit(index);
    }
    let (first, second) = low.interleave(bit(8));
    bytemuck::cast::<_, [u16; 32]>([first.to_array(), second.to_array()]).map(u16::from_le)
}

/// For each house, a bit for each of its places that is among `cells`.
#[inline(always)]
pub(crate) fn places_of<S: Simd>(simd: S, cells: Cells) -> [u16; House::SLOTS] {
    gather(
        #[inline(always)]
        |place| pick(simd, cells, &PLACES[place]),
    )
}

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
        marks.toggle_all(candidates.iter());
        marks
    }

    /// Makes these the candidates.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, candidates: &Layers) {
        for (digit, places) in self.places.iter_mut().enumerate() {
            if self.candidates[digit] != candidates[digit] {
                *places = places_of(simd, candidates[digit]);
            }
        }
        for (picks, digits) in BANDS.iter().zip(self.digits.as_chunks_mut::<32>().0) {
            *digits = gather(
                #[inline(always)]
                |digit| pick(simd, candidates[digit], picks),
            );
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
