//! The search for one puzzle: a vector lane is a box, and the lane's bits are the digits.

use fearless_simd::{mask16x16, prelude::*, u8x32, u16x16, u64x8};

use super::bands::Candidates;
use super::branch::{Rating, pick_triad, rate_box, score_band};
use super::node::{Node, bit, triad, triad_in};
use super::rules::{self, BoxView, Cells, Findings, Notes};
use super::word::{others, three, unrolled};
use crate::geometry::{band_box, table};
use crate::{Grid, Outcome};

const ALL_DIGITS: u16 = 0x1ff;

/// A search node, by axis and line. The boxes lie in a square of four lanes by four, whose last
/// row and column repeat the first, so that a step along either axis is one shuffle.
#[derive(Clone, Copy)]
struct Boxes<S: Simd>([[u16x16<S>; 3]; 2]);

const fn box_of(lane: usize) -> usize {
    lane / 4 % 3 * 3 + lane % 4 % 3
}

const fn lane_of(box_index: usize) -> usize {
    box_index / 3 * 4 + box_index % 3
}

/// Byte indices that fetch each lane's box `steps` along the band.
const fn neighbours(axis: usize, steps: usize) -> [u8; 32] {
    let mut indices = [0; 32];
    let mut byte = 0;
    while byte < 32 {
        let (row, column) = (byte / 8, byte % 8 / 2);
        let lane = match axis {
            0 => 4 * row + (column + steps) % 3,
            _ => 4 * ((row + steps) % 3) + column,
        };
        indices[byte] = (2 * lane + byte % 2) as u8;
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

enum Deduced<S: Simd> {
    Dead,
    Solved,
    /// With the free cells.
    Stalled(Cells<u16x16<S>>),
}

impl<S: Simd> Boxes<S> {
    #[cfg_attr(optimized, inline(always))]
    fn from_node(simd: S, node: &Node) -> Self {
        /// For a triad of each lane's box: the bytes that hold its digits 1-8 and its 9, and the
        /// bits of them that do.
        const fn sources(axis: usize, line: usize) -> ([u8; 64], [u8; 32]) {
            let (mut bytes, mut masks, mut lane) = ([0; 64], [u8::MAX; 32], 0);
            while lane < 16 {
                let triad = triad(axis, line, box_of(lane));
                (bytes[2 * lane], bytes[2 * lane + 1]) = (triad as u8, (bit(triad, 8) / 8) as u8);
                masks[2 * lane + 1] = 1 << (bit(triad, 8) % 8);
                lane += 1;
            }
            (bytes, masks)
        }
        const SOURCES: [[([u8; 64], [u8; 32]); 3]; 2] =
            table!(axis in 2 => three!(line => sources(axis, line)));
        let node = u64x8::simd_from(simd, node.0).to_bytes();
        let all_digits = u16x16::splat(simd, ALL_DIGITS).to_bytes();
        let mut boxes = Self([[u16x16::splat(simd, 0); 3]; 2]);
        unrolled!(axis in 2 => unrolled!(line in 3 => {
            let (bytes, masks) = SOURCES[axis][line];
            let digits = node.swizzle_dyn(bytes).split().0 & u8x32::simd_from(simd, masks);
            boxes.0[axis][line] = digits.min(all_digits).bitcast();
        }));
        boxes
    }

    /// Digit 9 is left out: unpacking takes it to be wherever no other digit is.
    #[cfg_attr(optimized, inline(always))]
    fn write_solution(&self, solution: &mut Grid) {
        let [a, b, c] = three!(line => self.0[0][line].narrow(self.0[1][line]));
        let triads = a.combine(b).concat_swizzle_dyn(
            c.combine(c),
            table!(byte in 64 => {
                let (axis, line, box_index) = triad_in(byte);
                (32 * line + 16 * axis + lane_of(box_index)) as u8
            }),
        );
        Node::unpack(triads.bitcast(), solution);
    }

    #[cfg_attr(optimized, inline(always))]
    fn deduce(&mut self, simd: S) -> Deduced<S> {
        let zero = u16x16::splat(simd, 0);
        loop {
            let (mut notes, mut findings) = (Notes::new(zero), Findings::new(zero));
            rules::step::<_, 1, true>(self, &mut notes, &mut findings);
            if any_digit(findings.dead) {
                return Deduced::Dead;
            }
            if !any_digit(findings.changed) {
                let is_open = any_digit(findings.open);
                return if is_open { Deduced::Stalled(notes.free) } else { Deduced::Solved };
            }
        }
    }

    /// Makes the choice that [`super::branch`] describes. Becomes the first child and returns the
    /// second.
    #[cfg_attr(optimized, inline(always))]
    fn branch(&mut self, simd: S, free: &Cells<u16x16<S>>) -> Self {
        let ratings = [rate_box(0, self.0, free), rate_box(1, self.0, free)];
        let (digit, axis, band) = best_band(simd, &ratings);
        let Rating { grades, skips } = &ratings[axis];
        let pick = pick_triad(three!(position => {
            let lane = lane_of(band_box(axis, band, position)) % 16;
            Rating {
                grades: three!(grade => grades[grade][lane] & digit != 0),
                skips: [skips[0][lane] & digit != 0, skips[1][lane] & digit != 0],
            }
        }));
        let (position, chosen) = pick.position_and_line();
        let box_index = band_box(axis, band, position);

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

/// The first digit (as a bit), axis and band with the highest score.
#[cfg_attr(optimized, inline(always))]
fn best_band<S: Simd>(simd: S, ratings: &[Rating<u16x16<S>>; 2]) -> (u16, usize, usize) {
    let mut scores = [[u16x16::splat(simd, 0); 5]; 2];
    unrolled!(axis in 2 => scores[axis] = score_band(three!(steps => {
        three!(grade => along(ratings[axis].grades[grade], axis, steps))
    })));
    let mut best = [scores[0][0], scores[1][0]];
    for place in (1..5).rev() {
        let higher = [best[0] & scores[0][place], best[1] & scores[1][place]];
        let none =
            u16x16::splat(simd, if any_digit(higher[0] | higher[1]) { 0 } else { ALL_DIGITS });
        best = [higher[0] | (best[0] & none), higher[1] | (best[1] & none)];
    }
    const BANDS: [[u16; 16]; 2] = [
        table!(lane in 16 => (box_of(lane) / 3) as u16),
        table!(lane in 16 => (3 + box_of(lane) % 3) as u16),
    ];
    let mut first = u16x16::splat(simd, u16::MAX);
    unrolled!(axis in 2 => {
        // Bit 9 stands in where there is no digit, and comes last.
        let digits = best[axis] | (ALL_DIGITS + 1);
        first = first.min((digits & !(digits - 1)) << 3 | u16x16::simd_from(simd, BANDS[axis]));
    });
    let first = first.reduce_min();
    let band = usize::from(first & 7);
    (first >> 3, band / 3 % 2, band % 3)
}

/// What the rules leave of `node`, unless it is dead.
#[cfg_attr(optimized, inline(always))]
pub(super) fn candidates<S: Simd>(simd: S, node: &Node) -> Option<Candidates> {
    let mut boxes = Boxes::from_node(simd, node);
    let is_alive = !matches!(boxes.deduce(simd), Deduced::Dead);
    let by_box = |lanes: u16x16<S>| std::array::from_fn(|box_index| lanes[lane_of(box_index)]);
    is_alive.then(|| boxes.0.map(|lines| lines.map(by_box)))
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
            Deduced::Stalled(free) => {
                budget = budget.checked_sub(1)?;
                outcome.guesses += u32::from(outcome.solutions < 2);
                stack.push(boxes.branch(simd, &free));
                continue;
            }
            Deduced::Solved => {
                if outcome.solutions == 0 {
                    boxes.write_solution(&mut outcome.first);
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
