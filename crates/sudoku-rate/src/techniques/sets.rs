//! Naked and hidden sets: `n` cells and `n` digits of a house that belong to each other.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::locked;
use crate::Technique::{self, *};
use crate::board::{ALL_DIGITS, Candidate, House, Houses, Marks};
use crate::step::{Move, Pattern, Set};

/// The houses in which a set of some size removes something.
#[inline(always)]
pub(crate) fn houses_with_any<S: Simd>(simd: S, marks: &Marks, solution: &Marks) -> Houses {
    locked::lanes_with_any(places(simd, marks, 0), places(simd, solution, 0))
        | locked::lanes_with_any(places(simd, marks, 16), places(simd, solution, 16)) << 16
}

/// The houses in which a hidden pair may remove something.
#[inline(always)]
pub(crate) fn houses_with_hidden_pair<S: Simd>(simd: S, marks: &Marks) -> Houses {
    locked::lanes_with_pair(places(simd, marks, 0))
        | locked::lanes_with_pair(places(simd, marks, 16)) << 16
}

/// The houses in which a naked pair removes something.
#[inline(always)]
pub(crate) fn houses_with_naked_pair(marks: &Marks) -> Houses {
    let (mut later, mut houses) = (marks.twos_and_threes().0, 0);
    while let Some(cell) = later.next() {
        let digits = marks.digits(cell);
        let [a, b] =
            [digits.trailing_zeros(), digits.ilog2()].map(|digit| marks.candidates[digit as usize]);
        for twin in later & a & b & cell.peers() {
            let pair = cell.alone() | twin.alone();
            for house in pair.shared_houses().filter(|house| (a | b) & house.cells() != pair) {
                houses |= 1 << house.slot();
            }
        }
    }
    houses
}

/// Each digit's places, with a lane for each of 16 houses from `first`.
#[inline(always)]
fn places<S: Simd>(simd: S, marks: &Marks, first: usize) -> [u16x16<S>; 9] {
    let mut places = [u16x16::splat(simd, 0); 9];
    for (lanes, houses) in places.iter_mut().zip(&marks.places) {
        *lanes = u16x16::from_slice(simd, &houses[first..][..16]);
    }
    places
}

/// Cells that hold only as many digits, which leave the rest of the house.
#[inline(always)]
pub(crate) fn naked(marks: &Marks, houses: Houses, size: usize, found: &mut Vec<Move>) {
    let technique = [NakedPair, NakedTriple, NakedQuad][size - 2];
    for house in House::each(houses).filter(|&house| marks.empty_in(house).len() >= 2 * size) {
        let masks = array::from_fn(|place| marks.digits(house.cell(place)));
        for (places, digits) in locked::find(masks, size) {
            let set = Set { house, cells: house.cells_at(places), digits };
            let removals = marks.select(digits, house.cells() - set.cells);
            found.push(Move::removing(technique, Pattern::NakedSet(set), removals));
        }
    }
}

/// The digits and the places of each hidden set.
#[inline(always)]
fn hidden_sets(marks: &Marks, house: House, size: usize) -> impl Iterator<Item = (u16, u16)> {
    locked::find(array::from_fn(|digit| marks.places(digit, house)), size)
}

/// Digits that fit only as many cells, which lose their other digits.
#[inline(always)]
pub(crate) fn hidden(marks: &Marks, houses: Houses, size: usize, found: &mut Vec<Move>) {
    let technique = [HiddenPair, HiddenTriple, HiddenQuad][size - 2];
    for house in House::each(houses).filter(|&house| marks.empty_in(house).len() > 2 * size) {
        for (digits, places) in hidden_sets(marks, house, size) {
            let set = Set { house, cells: house.cells_at(places), digits };
            let removals = marks.select(ALL_DIGITS & !set.digits, set.cells);
            found.push(Move::removing(technique, Pattern::HiddenSet(set), removals));
        }
    }
}

/// A hidden set that leaves another digit one place in the house. Only that digit is placed.
#[inline(always)]
pub(crate) fn direct(marks: &Marks, houses: Houses, size: usize, found: &mut Vec<Move>) {
    let technique: Technique = [DirectHiddenPair, DirectHiddenTriple][size - 2];
    for house in House::each(houses) {
        for (digits, inside) in hidden_sets(marks, house, size) {
            for digit in 0..9 {
                let outside = marks.places(digit, house) & !inside;
                if outside.is_power_of_two() && outside != marks.places(digit, house) {
                    let single = Candidate::new(house.cell(outside.ilog2() as usize), digit);
                    let set = Set { house, cells: house.cells_at(inside), digits };
                    found.push(Move::placing(technique, Pattern::HiddenSet(set), single));
                    break;
                }
            }
        }
    }
}
