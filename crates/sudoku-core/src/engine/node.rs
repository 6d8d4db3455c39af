//! The packed form of a search node: 64 bytes, one cache line.
//!
//! ```text
//! byte 0 ... 53                  54, 55          56 ... 63
//! digits 1-8 of triad t          branch code     digit 9: bit t for triad t
//! ```

use fearless_simd::{prelude::*, u8x64, u64x8};

use super::word::{any, three};
use crate::geometry::{TRIADS, parallel_triad, table, triad_cell};
use crate::grid::TAIL;
use crate::{Cell, Grid};

#[cfg(target_endian = "big")]
compile_error!("the packed node layout assumes a little-endian target");

/// The first of the spare bits, where the batch search leaves its choice of branch.
pub(super) const BRANCH_BIT: usize = 8 * TRIADS;
const NINES_BIT: usize = 448;

/// The bit that says `digit` (0 to 8) may lie in `triad`.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn bit(triad: usize, digit: usize) -> usize {
    if digit < 8 { 8 * triad + digit } else { NINES_BIT + triad }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Node(pub [u64; 8]);

const fn triad_cells(position: usize) -> [u8; 64] {
    let mut indices = [0; 64];
    let mut triad = 0;
    while triad < TRIADS {
        let cell = triad_cell(triad, position);
        indices[triad] = (if cell < 64 { cell } else { 64 + cell - TAIL }) as u8;
        triad += 1;
    }
    indices
}

impl Node {
    /// The root of a search: each given digit leaves the triads parallel to its own.
    ///
    /// A digit given twice in a box thereby loses a whole axis, so every clash is a dead node.
    #[cfg_attr(optimized, inline(always))]
    pub fn pack<S: Simd>(simd: S, puzzle: &Grid) -> Self {
        const CELLS: [[u8; 64]; 3] = [triad_cells(0), triad_cells(1), triad_cells(2)];
        let one_hot = table!(i in 64 => ((1u32 << (i % 16)) >> 1) as u8);
        let one_hot = u8x64::simd_from(simd, one_hot);
        let head = u8x64::from_slice(simd, &puzzle.0[..64]);
        let tail = u8x64::from_slice(simd, &puzzle.0[TAIL..]);
        let cells = three!(position => head.concat_swizzle_dyn(tail, CELLS[position]));

        let given = any(three!(position => one_hot.swizzle_dyn_within_blocks(cells[position])));
        let next = given.swizzle_dyn(table!(t in 64 => (parallel_triad(t % TRIADS, 1)) as u8));
        let last = given.swizzle_dyn(table!(t in 64 => (parallel_triad(t % TRIADS, 2)) as u8));

        const FIRST_LINES: u64 = 0x1ff | 0x1ff << 27;
        let nines = cells[0].max(cells[1]).max(cells[2]).simd_eq(9).to_bitmask();
        let [a, b, c] = three!(line => nines >> (9 * line) & FIRST_LINES);
        let excluded_nines = (b | c) | (a | c) << 9 | (a | b) << 18;

        let is_last = u64x8::simd_from(simd, table!(i in 8 => i as u64)).simd_eq(7);
        let excluded = is_last.select(u64x8::splat(simd, excluded_nines), (next | last).bitcast());
        Self((!excluded).to_array())
    }

    /// Writes out the grid of a solved node.
    #[cfg_attr(optimized, inline(always))]
    pub fn unpack<S: Simd>(&self, simd: S, solution: &mut Grid) {
        let triads: u8x64<S> = u64x8::simd_from(simd, self.0).bitcast();
        let head = cell_digits(triads, const { cell_triads(0, 0) }, const { cell_triads(0, 1) });
        let tail =
            cell_digits(triads, const { cell_triads(TAIL, 0) }, const { cell_triads(TAIL, 1) });
        solution.0[..64].copy_from_slice(head.as_slice());
        solution.0[49..].copy_from_slice(&tail.as_slice()[32..]);
    }

    /// Whether the node was marked by [`Node::solved`].
    pub fn is_solved(&self) -> bool {
        self.0[7] >> 63 == 0
    }

    pub fn solved(mut self) -> Self {
        self.0[7] &= !(1 << 63);
        self
    }

    pub fn unsolved(mut self) -> Self {
        self.0[7] |= 1 << 63;
        self
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn clear(&mut self, bit: usize) {
        self.0[bit / 64 % 8] &= !(1 << (bit % 64));
    }
}

const fn cell_triads(first_cell: usize, axis: usize) -> [u8; 64] {
    let mut triads = [0; 64];
    let mut index = 0;
    while index < 64 {
        triads[index] = Cell((first_cell + index) as u8).triad(axis) as u8;
        index += 1;
    }
    triads
}

#[cfg_attr(optimized, inline(always))]
fn cell_digits<S: Simd>(triads: u8x64<S>, rows: [u8; 64], columns: [u8; 64]) -> u8x64<S> {
    let one_hot = triads.swizzle_dyn(rows) & triads.swizzle_dyn(columns);
    // A cell with none of digits 1-8 wraps round to eight ones, which gives 9.
    (one_hot - 1).count_ones() + 1
}
