//! The transformations that turn a puzzle into an equivalent one.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Grid, seeded_rng};

pub(crate) const ORDERS_OF_THREE: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A relabelling of the digits, a reordering of bands, stacks and the lines within them, and
/// perhaps a transposition. It keeps a puzzle's clue count and its number of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Cell `(r, c)` comes from the cell at index `row_offsets[r] + column_offsets[c]`.
    row_offsets: [u8; 9],
    column_offsets: [u8; 9],
    labels: [u8; 16],
}

impl Symmetry {
    /// One of the 1,218,998,108,160 symmetries, each as likely as any other.
    pub fn random(rng: &mut impl rand::Rng) -> Self {
        let (row_stride, column_stride) = if rng.random() { (9, 1) } else { (1, 9) };
        let row_offsets = random_line_order(rng).map(|line| line * row_stride);
        let column_offsets = random_line_order(rng).map(|line| line * column_stride);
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
        // Padded so that any byte is a valid index.
        let mut source = [0; 256];
        source[..81].copy_from_slice(&grid.0);
        let mut result = Grid::EMPTY;
        for (row, row_offset) in result.0.chunks_exact_mut(9).zip(self.row_offsets) {
            for (cell, column_offset) in row.iter_mut().zip(self.column_offsets) {
                *cell =
                    self.labels[usize::from(source[usize::from(row_offset + column_offset)] % 16)];
            }
        }
        result
    }
}

fn random_line_order(rng: &mut impl rand::Rng) -> [u8; 9] {
    let code = rng.random_range(0..6 * 6 * 6 * 6u32);
    let [bands, within @ ..] =
        [1, 6, 36, 216].map(|place| ORDERS_OF_THREE[(code / place % 6) as usize]);
    std::array::from_fn(|line| 3 * bands[line / 3] + within[line / 3][line % 3])
}
