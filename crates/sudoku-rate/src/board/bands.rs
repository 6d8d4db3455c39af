//! Sets of cells in vectors: a lane is a band, and a vector is the layers of two digits.
//!
//! Masks are in octal, where a figure is the three cells that a row shares with a box.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x4, u32x8};

use super::{Cells, Layers};

pub(crate) type Bands<S> = u32x8<S>;

/// The number of vectors in [`Layers`].
pub(crate) const PAIRS: usize = 5;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, layers: &Layers, pair: usize) -> Bands<S> {
    Bands::load_array_ref(simd, &bytemuck::cast_ref::<_, [_; PAIRS]>(&layers.0)[pair])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(layers: &mut Layers, pair: usize, bands: Bands<S>) {
    bands.store_array(&mut bytemuck::cast_mut::<_, [_; PAIRS]>(&mut layers.0)[pair]);
}

/// The same cells in both halves.
#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, cells: Cells) -> Bands<S> {
    Bands::block_splat(u32x4::load_array(simd, bytemuck::cast(cells)))
}

/// The cells that are in either half.
#[inline(always)]
pub(crate) fn merge<S: Simd>(bands: Bands<S>) -> Cells {
    let (low, high) = bands.split();
    Cells(bytemuck::cast((low | high).to_array()))
}

/// In each band, what is in either of the two other bands.
#[inline(always)]
pub(crate) fn other_bands<S: Simd>(bands: Bands<S>) -> Bands<S> {
    const fn rotation(steps: usize) -> [u8; 32] {
        let (mut indices, mut byte) = ([0; 32], 0);
        while byte < 32 {
            // The empty lane is the last, or on a big-endian CPU the first.
            let first = if cfg!(target_endian = "big") { 4 } else { 0 };
            let offset = (byte + 16 - first) % 16;
            indices[byte] =
                if offset < 12 { first + (offset + 4 * steps) % 12 } else { byte % 16 } as u8;
            byte += 1;
        }
        indices
    }
    bands.swizzle_dyn_within_blocks(u8x32::load_array(bands.simd, const { rotation(1) }))
        | bands.swizzle_dyn_within_blocks(u8x32::load_array(bands.simd, const { rotation(2) }))
}

/// Nine bits a band: the columns in which it has a cell.
#[inline(always)]
pub(crate) fn fold_rows<S: Simd>(cells: Bands<S>) -> Bands<S> {
    (cells | cells >> 9 | cells >> 18) & 0o777
}

/// Nine bits a band, copied to its three rows.
#[inline(always)]
pub(crate) fn fill_rows<S: Simd>(columns: Bands<S>) -> Bands<S> {
    columns | columns << 9 | columns << 18
}

/// The first bit of each figure that has any.
#[inline(always)]
pub(crate) fn fold_figures<S: Simd>(cells: Bands<S>) -> Bands<S> {
    (cells | cells >> 1 | cells >> 2) & 0o111_111_111
}

/// First bits of figures, copied to the other two.
#[inline(always)]
pub(crate) fn fill_figures<S: Simd>(firsts: Bands<S>) -> Bands<S> {
    (firsts << 3) - firsts
}

/// All of each box that has one of the cells.
#[inline(always)]
pub(crate) fn whole_boxes<S: Simd>(cells: Bands<S>) -> Bands<S> {
    fill_rows(fill_figures(fold_figures(fold_rows(cells))))
}

/// All of each column that has one of the cells.
#[inline(always)]
pub(crate) fn whole_columns<S: Simd>(cells: Bands<S>) -> Bands<S> {
    let columns = fold_rows(cells);
    fill_rows(columns | other_bands(columns))
}

/// All of each row that has one of the cells.
#[inline(always)]
pub(crate) fn whole_rows<S: Simd>(cells: Bands<S>) -> Bands<S> {
    // The sum carries into a row's last bit if any of the first eight is set.
    let last = (((cells & 0o377_377_377) + 0o377_377_377) | cells) & 0o400_400_400;
    (last << 1) - (last >> 8)
}

/// All of each house that has one of the cells.
#[inline(always)]
pub(crate) fn whole_houses<S: Simd>(cells: Bands<S>) -> Bands<S> {
    let columns = fold_rows(cells);
    fill_rows(fill_figures(fold_figures(columns)) | columns | other_bands(columns))
        | whole_rows(cells)
}
