//! The transformations that turn a puzzle into an equivalent one.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::geometry::table;
use crate::grid::TAIL;
use crate::{Grid, seeded_rng};

pub(crate) const ORDERS_OF_THREE: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A relabelling of the digits, a reordering of bands, stacks and the lines within them, and
/// perhaps a transposition. It keeps a puzzle's clue count and its number of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Cell `(r, c)` comes from the cell at index `row_offsets[r] + column_offsets[c]`. Each
    /// table is padded to a vector.
    row_offsets: [u8; 16],
    column_offsets: [u8; 16],
    labels: [u8; 16],
}

impl Symmetry {
    /// One of the 1,218,998,108,160 symmetries, each as likely as any other.
    pub fn random(rng: &mut impl rand::Rng) -> Self {
        let (row_stride, column_stride) = if rng.random() { (9, 1) } else { (1, 9) };
        let row_offsets = random_line_offsets(rng, row_stride);
        let column_offsets = random_line_offsets(rng, column_stride);
        let mut labels = std::array::from_fn(|digit| digit as u8);
        labels[1..=9].shuffle(rng);
        Self { row_offsets, column_offsets, labels }
    }

    /// The random symmetry for item `index` of a job with this `seed`.
    pub fn seeded(seed: u64, index: u64) -> Self {
        Self::random(&mut seeded_rng(seed, index))
    }

    /// The transformed grid. A solution of a puzzle turns into a solution of the transformed one.
    pub fn apply(&self, grid: &Grid) -> Grid {
        dispatch!(Level::new(), simd => self.apply_with(simd, grid))
    }

    #[inline(always)]
    fn apply_with<S: Simd>(&self, simd: S, grid: &Grid) -> Grid {
        let head = u8x64::from_slice(simd, &grid.0[..64]);
        let tail = u8x64::from_slice(simd, &grid.0[TAIL..]);
        let mut result = Grid::EMPTY;
        result.0[TAIL..].copy_from_slice(self.cells_from::<S, TAIL>(head, tail).as_slice());
        result.0[..32].copy_from_slice(&self.cells_from::<S, 0>(head, tail).as_slice()[..32]);
        result
    }

    /// 64 cells of the result, given the first and the last 64 of the grid.
    #[inline(always)]
    fn cells_from<S: Simd, const FIRST: usize>(&self, head: u8x64<S>, tail: u8x64<S>) -> u8x64<S> {
        let [rows, columns, labels] = [self.row_offsets, self.column_offsets, self.labels];
        let simd = head.simd;
        let sources = look_up(rows, table!(at in 64 => ((FIRST + at) / 9) as u8).simd_into(simd))
            + look_up(columns, table!(at in 64 => ((FIRST + at) % 9) as u8).simd_into(simd));
        let indices = sources.simd_lt(64).select(sources, sources + (64 - TAIL as u8));
        look_up(labels, head.concat_swizzle_dyn(tail, indices))
    }
}

#[inline(always)]
fn look_up<S: Simd>(table: [u8; 16], indices: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(table.simd_into(indices.simd)).swizzle_dyn_within_blocks(indices)
}

#[inline]
fn random_line_offsets(rng: &mut impl rand::Rng, stride: u8) -> [u8; 16] {
    let code = rng.random_range(0..6 * 6 * 6 * 6u32);
    let [bands, within @ ..] =
        [1, 6, 36, 216].map(|place| ORDERS_OF_THREE[(code / place % 6) as usize]);
    // Put together in a register, a byte for each line, since a vector loads it next.
    let offsets = (0..3).fold(0, |offsets, band| {
        let [a, b, c] = within[band];
        let lines = u32::from_le_bytes([a, b, c, 0]) + 0x03_03_03 * u32::from(bands[band]);
        offsets | u128::from(lines * u32::from(stride)) << (24 * band)
    });
    offsets.to_le_bytes()
}
