//! The search for one puzzle: a vector lane is a box, and the lane's bits are the digits.

use fearless_simd::{mask16x16, prelude::*, u8x16, u8x64, u16x16, u64x8};

use super::node::Node;
use super::rules::{self, BoxView, Findings};
use super::word::{Word, any, others, three};
use crate::geometry::{band_box, neighbour_box, table, triad};
use crate::{Grid, Outcome};

const ALL_DIGITS: u16 = 0x1ff;

/// A search node, by axis and line. The seven lanes past the last box repeat the first.
#[derive(Clone, Copy)]
struct Boxes<S: Simd>([[u16x16<S>; 3]; 2]);

const fn box_of(lane: usize) -> usize {
    if lane < 9 { lane } else { 0 }
}

/// Byte indices that fetch each lane's box `steps` along the band.
const fn neighbours(axis: usize, steps: usize) -> [u8; 32] {
    let mut indices = [0; 32];
    let mut byte = 0;
    while byte < 32 {
        indices[byte] = (2 * neighbour_box(axis, box_of(byte / 2), steps) + byte % 2) as u8;
        byte += 1;
    }
    indices
}

const NEIGHBOURS: [[[u8; 32]; 3]; 2] =
    table!(axis in 2 => [neighbours(axis, 0), neighbours(axis, 1), neighbours(axis, 2)]);

#[cfg_attr(optimized, inline(always))]
fn along<S: Simd>(lanes: u16x16<S>, axis: usize, steps: usize) -> u16x16<S> {
    if steps == 0 { lanes } else { lanes.swizzle_dyn(NEIGHBOURS[axis][steps]) }
}

#[cfg_attr(optimized, inline(always))]
fn all_digits_if<S: Simd>(mask: mask16x16<S>) -> u16x16<S> {
    mask.to_vector().bitcast()
}

impl<S: Simd> BoxView<1> for Boxes<S> {
    type Word = u16x16<S>;

    #[cfg_attr(optimized, inline(always))]
    fn triad(&self, axis: usize, steps: usize, line: usize, _: usize) -> u16x16<S> {
        along(self.0[axis][line], axis, steps)
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_triad(&mut self, axis: usize, line: usize, _: usize, digits: u16x16<S>) {
        self.0[axis][line] = digits;
    }

    #[cfg_attr(optimized, inline(always))]
    fn one_and_two([digits]: [u16x16<S>; 1]) -> (u16x16<S>, u16x16<S>) {
        let digits = digits & ALL_DIGITS;
        (all_digits_if(digits.simd_ne(0)), all_digits_if((digits & (digits - 1)).simd_ne(0)))
    }

    #[cfg_attr(optimized, inline(always))]
    fn three_and_four([digits]: [u16x16<S>; 1]) -> (u16x16<S>, u16x16<S>) {
        let count = (digits & ALL_DIGITS).count_ones();
        (all_digits_if(count.simd_gt(2)), all_digits_if(count.simd_gt(3)))
    }
}

#[cfg_attr(optimized, inline(always))]
fn any_digit<S: Simd>(lanes: u16x16<S>) -> bool {
    (lanes & ALL_DIGITS).simd_ne(0).any_true()
}

enum Deduced {
    Dead,
    Solved,
    Stalled,
}

impl<S: Simd> Boxes<S> {
    #[cfg_attr(optimized, inline(always))]
    fn from_node(simd: S, node: &Node) -> Self {
        let bytes: u8x64<S> = u64x8::simd_from(simd, node.0).bitcast();
        let mut boxes = Self([[u16x16::splat(simd, 0); 3]; 2]);
        for axis in 0..2 {
            for line in 0..3 {
                let first = triad(axis, line, 0);
                let (low, high) =
                    u8x16::from_slice(simd, &bytes.as_slice()[first..first + 16]).widen();
                let nines = all_digits_if(mask16x16::from_bitmask(simd, node.0[7] >> first));
                let digits = low.combine(high) | (nines & 0x100);
                // Zero steps along the band, which fills the spare lanes from the first box.
                boxes.0[axis][line] = digits.swizzle_dyn(NEIGHBOURS[0][0]);
            }
        }
        boxes
    }

    /// Digit 9 is left out: unpacking takes it to be wherever no other digit is.
    #[cfg_attr(optimized, inline(always))]
    fn write_solution(&self, simd: S, solution: &mut Grid) {
        let mut bytes = [0; 64];
        for axis in 0..2 {
            for line in 0..3 {
                let (low, high) = self.0[axis][line].split();
                low.narrow(high).store_slice(&mut bytes[triad(axis, line, 0)..][..16]);
            }
        }
        Node(u8x64::simd_from(simd, bytes).bitcast::<u64x8<S>>().to_array()).unpack(simd, solution);
    }

    #[cfg_attr(optimized, inline(always))]
    fn deduce(&mut self, simd: S) -> Deduced {
        loop {
            let mut findings = Findings::new(u16x16::splat(simd, 0));
            rules::step::<_, 1, true>(self, &mut findings);
            if any_digit(findings.dead) {
                return Deduced::Dead;
            }
            if !any_digit(findings.changed) {
                return if any_digit(findings.open) { Deduced::Stalled } else { Deduced::Solved };
            }
        }
    }

    /// The band to branch in, as its axis and number.
    #[cfg_attr(optimized, inline(always))]
    fn tightest_band(&self, simd: S) -> (usize, usize) {
        const BANDS: [[u16; 16]; 2] = [
            table!(lane in 16 => (box_of(lane) / 3) as u16),
            table!(lane in 16 => (3 + box_of(lane) % 3) as u16),
        ];
        let mut best = u16x16::splat(simd, u16::MAX);
        for (axis, bands) in BANDS.into_iter().enumerate() {
            let [a, b, c] = three!(line => self.0[axis][line].count_ones());
            let [own, next, last] = three!(steps => along(a + b + c, axis, steps));
            // A solved band has 27 bits, and wraps round to the largest score.
            best = best.min((own + next + last - 28) << 3 | u16x16::simd_from(simd, bands));
        }
        let band = usize::from(best.reduce_min() & 7);
        (band / 3, band % 3)
    }

    /// Makes the choice that [`super::branch`] describes. Becomes the first child and returns the
    /// second.
    #[cfg_attr(optimized, inline(always))]
    fn branch(&mut self, simd: S) -> Self {
        let (axis, band) = self.tightest_band(simd);
        let boxes = three!(position => band_box(axis, band, position));
        let lines = self.0[axis];
        let open = Word::majority(lines).to_array();
        let loose = (lines[0] & lines[1] & lines[2]).to_array();
        let open_digits = any(three!(position => open[boxes[position]]));
        let two_ways = open_digits & !any(three!(position => loose[boxes[position]]));
        let digit = 1 << (if two_ways != 0 { two_ways } else { open_digits }).trailing_zeros();
        let box_index = boxes[usize::from(open[boxes[0]] & digit == 0)];
        let [a, b, c] = three!(line => {
            let digits = lines[line][box_index];
            if digits & digit == 0 { 0 } else { (digits.count_ones() as usize) << 2 | (3 - line) }
        });
        let chosen = 3 - (a.max(b).max(c) & 3);

        let lanes = u16x16::simd_from(simd, table!(lane in 16 => box_of(lane) as u16));
        let bit = all_digits_if(lanes.simd_eq(box_index as u16)) & digit;
        let mut second = *self;
        second.0[axis][chosen] ^= bit;
        let (a, b) = others(chosen);
        self.0[axis][a] &= !bit;
        self.0[axis][b] &= !bit;
        second
    }
}

/// Searches one puzzle, or gives up with `None` after `budget` guesses.
#[cfg_attr(optimized, inline(always))]
pub(super) fn search<S: Simd>(
    simd: S,
    puzzle: &Grid,
    limit: u64,
    mut budget: u32,
) -> Option<Outcome> {
    let mut outcome = Outcome::new(limit);
    let mut boxes = Boxes::from_node(simd, &Node::pack(simd, puzzle));
    let mut stack = Vec::new();
    loop {
        match boxes.deduce(simd) {
            Deduced::Stalled => {
                budget = budget.checked_sub(1)?;
                outcome.guesses += u32::from(outcome.solutions < 2);
                stack.push(boxes.branch(simd));
                continue;
            }
            Deduced::Solved => {
                if outcome.solutions == 0 {
                    boxes.write_solution(simd, &mut outcome.first);
                }
                outcome.solutions += 1;
            }
            Deduced::Dead => {}
        }
        match stack.pop() {
            Some(next) if outcome.solutions < limit => boxes = next,
            _ => return Some(outcome),
        }
    }
}
