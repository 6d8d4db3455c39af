//! Fish: a digit's places in `n` base lines lie in `n` crossing lines, so it leaves the rest of
//! those.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::locked;
use crate::Technique::{Jellyfish, Swordfish, XWing};
use crate::board::{Cells, Digits, House, Houses, Marks, bits};
use crate::step::{Move, Pattern};

/// The digits for which a fish of some size removes something.
#[inline(always)]
pub(crate) fn digits_with_any<S: Simd>(simd: S, marks: &Marks, solution: &Marks) -> Digits {
    let rows = House::FIRST_ROW;
    locked::lanes_with_any(lines(simd, marks, rows), lines(simd, solution, rows)) as Digits
}

/// The digits for which an X-wing may remove something.
#[inline(always)]
pub(crate) fn digits_with_x_wing<S: Simd>(simd: S, marks: &Marks) -> Digits {
    let in_rows = locked::lanes_with_pair(lines(simd, marks, House::FIRST_ROW));
    (in_rows | locked::lanes_with_pair(lines(simd, marks, House::FIRST_COLUMN))) as Digits
}

/// The places in each of nine lines from `first`, with a lane for each digit.
#[inline(always)]
fn lines<S: Simd>(simd: S, marks: &Marks, first: usize) -> [u16x16<S>; 9] {
    let mut lines = [u16x16::splat(simd, 0); 9];
    for (line, lanes) in lines.iter_mut().enumerate() {
        for digit in 0..9 {
            lanes[digit] = marks.places[digit][first + line];
        }
    }
    lines
}

pub(crate) fn cells_of(houses: Houses) -> Cells {
    House::each(houses).fold(Cells::NONE, |cells, house| cells | house.cells())
}

/// Adds the fish to an empty `found`: columns as bases first, then by lines, then by digit.
#[inline(always)]
pub(crate) fn find(marks: &Marks, digits: Digits, size: usize, found: &mut Vec<Move>) {
    let technique = [XWing, Swordfish, Jellyfish][size - 2];
    for digit in bits(digits) {
        for (base, cover) in
            [(House::FIRST_COLUMN, House::FIRST_ROW), (House::FIRST_ROW, House::FIRST_COLUMN)]
        {
            let lines: [u16; 9] = array::from_fn(|line| marks.places[digit][base + line]);
            if lines.iter().filter(|&&places| places != 0).count() < 2 * size {
                continue;
            }
            for (bases, covers) in locked::find(lines, size) {
                let (bases, covers) = (Houses::from(bases) << base, Houses::from(covers) << cover);
                let removals = marks.select(1 << digit, cells_of(covers) - cells_of(bases));
                let pattern = Pattern::Fish { digit, bases, covers };
                found.push(Move::removing(technique, pattern, removals));
            }
        }
    }
    found.sort_by_key(|fish| match fish.pattern {
        Pattern::Fish { bases, .. } => bases,
        _ => 0,
    });
}
