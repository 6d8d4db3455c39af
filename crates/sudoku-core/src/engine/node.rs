//! The packed form of a search node: 64 bytes, one cache line.
//!
//! A triad's number is the byte that holds its digits 1 to 8. They go box by box, and parallel
//! triads share a 16-byte block, which keeps the shuffles to and from a [`Grid`] short.
//!
//! ```text
//! byte 0   1-15     16      17-31    32       33-56    57-63
//! choice   triads   digit   triads   solved   triads   digit 9: a bit for each of bytes 1-56
//! ```

use fearless_simd::{prelude::*, u8x64, u64x8};

use super::word::{any, three};
use crate::geometry::table;
use crate::grid::TAIL;
use crate::{Cell, Grid};

#[cfg(target_endian = "big")]
compile_error!("the packed node layout assumes a little-endian target");

/// Where the batch search leaves its choice of a triad to guess, and of a digit.
pub(super) const CHOICE_BYTE: usize = 0;
pub(super) const DIGIT_BYTE: usize = 16;
const SOLVED_BIT: usize = 8 * 32;
pub(super) const LAST_TRIAD: usize = 56;

/// The number of a triad. `axis` is 0 for a mini-row and 1 for a mini-column.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn triad(axis: usize, line: usize, box_index: usize) -> usize {
    let trio = 2 * box_index + axis;
    1 + 3 * trio + (trio >= 5) as usize + (trio >= 10) as usize + line
}

/// The axis, line and box of the triad in `byte`. Spare bytes give those of a triad nearby.
pub(super) const fn triad_in(byte: usize) -> (usize, usize, usize) {
    let mut index = 0;
    while index < 53 && triad(index / 3 % 2, index % 3, index / 6) < byte {
        index += 1;
    }
    (index / 3 % 2, index % 3, index / 6)
}

/// The triad `steps` lines further on in the same box, wrapping round.
const fn parallel_triad(byte: usize, steps: usize) -> usize {
    let (axis, line, box_index) = triad_in(byte);
    triad(axis, (line + steps) % 3, box_index)
}

/// The bit that says `digit` (0 to 8) may lie in `triad`.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn bit(triad: usize, digit: usize) -> usize {
    if digit < 8 { 8 * triad + digit } else { 8 * (LAST_TRIAD + 1) - 1 + triad }
}

/// The three bits that a guess's two children clear, ten bits apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch(u32);

impl Branch {
    /// First "`digit` is in `triad`", then "it is not".
    #[cfg_attr(optimized, inline(always))]
    pub fn new(triad: usize, digit: usize) -> Self {
        // A digit's bits are evenly spaced, so one product finds all three.
        static TRIOS: [u32; 64] =
            table!(t in 64 => (t | parallel_triad(t, 1) << 10 | parallel_triad(t, 2) << 20) as u32);
        static SPACING: [[u32; 2]; 16] = table!(digit in 16 => {
            [(bit(1, digit) - bit(0, digit)) as u32, bit(0, digit) as u32 * 0x10_0401]
        });
        let [step, start] = SPACING[digit % 16];
        Self(TRIOS[triad % 64] * step + start)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn first(self) -> [usize; 2] {
        [(self.0 >> 10 & 511) as usize, (self.0 >> 20 & 511) as usize]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn second(self) -> usize {
        (self.0 & 511) as usize
    }

    /// The same, for the triad through `cell` on `axis`.
    #[cfg_attr(optimized, inline(always))]
    pub fn at(cell: Cell, axis: usize, digit: usize) -> Self {
        static TRIADS: [[u8; 2]; 81] =
            table!(cell in 81 => [cell_triad(cell, 0), cell_triad(cell, 1)]);
        Self::new(TRIADS[cell.index()][axis].into(), digit)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Node(pub [u64; 8]);

/// For each byte, where its triad's `position`th cell is in a grid's head and tail. The first 32
/// bytes need only the head, and the others only the tail.
const fn triad_cells(position: usize) -> [u8; 64] {
    let mut indices = [0; 64];
    let mut byte = 0;
    while byte < 64 {
        let (axis, line, box_index) = triad_in(byte);
        let (row, column) = if axis == 0 { (line, position) } else { (position, line) };
        let cell = (box_index / 3 * 3 + row) * 9 + box_index % 3 * 3 + column;
        indices[byte] = (if byte < 32 { cell } else { 64 + cell - TAIL }) as u8;
        byte += 1;
    }
    indices
}

/// A bit for the triad on line 0 of each box and axis.
const FIRST_LINES: u64 = {
    let (mut bits, mut trio) = (0, 0);
    while trio < 18 {
        bits |= 1 << triad(trio % 2, 0, trio / 2);
        trio += 1;
    }
    bits
};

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
        let next =
            given.swizzle_dyn_within_blocks(table!(t in 64 => parallel_triad(t, 1) as u8 % 16));
        let last =
            given.swizzle_dyn_within_blocks(table!(t in 64 => parallel_triad(t, 2) as u8 % 16));

        let nines = cells[0].max(cells[1]).max(cells[2]).simd_eq(9).to_bitmask();
        let [a, b, c] = three!(line => nines >> line & FIRST_LINES);
        let excluded_nines = (b | c) | (a | c) << 1 | (a | b) << 2;

        let mut node = Self((!(next | last)).bitcast::<u64x8<S>>().to_array());
        node.0[7] = node.0[7] & 0xff | (!excluded_nines >> 1) << 8;
        node
    }

    /// Writes out the grid of a solved node.
    #[cfg_attr(optimized, inline(always))]
    pub fn unpack<S: Simd>(node: u64x8<S>, solution: &mut Grid) {
        let triads = node.to_bytes();
        let head = cell_digits(
            triads,
            table!(i in 64 => cell_triad(i, 0)),
            table!(i in 64 => cell_triad(i, 1)),
        );
        let tail = cell_digits(
            triads,
            table!(i in 64 => cell_triad(TAIL + i, 0)),
            table!(i in 64 => cell_triad(TAIL + i, 1)),
        );
        solution.0[..64].copy_from_slice(head.as_slice());
        solution.0[49..].copy_from_slice(&tail.as_slice()[32..]);
    }

    /// Whether the node is marked as a solution.
    pub fn is_solved(&self) -> bool {
        self.0[SOLVED_BIT / 64] & 1 == 1
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn set_solved(&mut self, is_solved: bool) {
        self.0[SOLVED_BIT / 64] = self.0[SOLVED_BIT / 64] & !1 | u64::from(is_solved);
    }
}

impl<S: Simd> From<u64x8<S>> for Node {
    #[cfg_attr(optimized, inline(always))]
    fn from(node: u64x8<S>) -> Self {
        Self(node.to_array())
    }
}

/// `node` with one `bit` cleared. In memory, that would have to wait for the node to be stored.
#[cfg_attr(optimized, inline(always))]
pub(super) fn without<S: Simd>(node: u64x8<S>, bit: usize) -> u64x8<S> {
    /// Any 64 bytes in a row, around the middle one, make a mask for one byte of a node.
    static MASKS: [[u8; 128]; 8] = table!(place in 8 => {
        let mut bytes = [u8::MAX; 128];
        bytes[64] = !(1 << place);
        bytes
    });
    let mask = u8x64::from_slice(node.simd, &MASKS[bit % 8][64 - bit / 8 % 64..][..64]);
    node & mask.bitcast::<u64x8<S>>()
}

const fn cell_triad(cell: usize, axis: usize) -> u8 {
    let cell = Cell(cell as u8);
    let line = if axis == 0 { cell.row() } else { cell.column() };
    triad(axis, line % 3, cell.box_index()) as u8
}

#[cfg_attr(optimized, inline(always))]
fn cell_digits<S: Simd>(triads: u8x64<S>, rows: [u8; 64], columns: [u8; 64]) -> u8x64<S> {
    let one_hot = triads.swizzle_dyn(rows) & triads.swizzle_dyn(columns);
    // A cell with none of digits 1-8 wraps round to eight ones, which gives 9.
    (one_hot - 1).count_ones() + 1
}
