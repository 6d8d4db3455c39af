//! Turns a batch's packed form into its sliced form and back, in place.
//!
//! Each 128-bit block of the words serves 128 lanes of its own. The first eight words of each 16
//! rows then make a square bit matrix, whose rows are, in the
//! - **packed** form, a quarter of each lane's [`Node`](super::node::Node);
//! - **sliced** form, one bit of that quarter for every lane.

use fearless_simd::{prelude::*, u64x2};

use super::node::{LAST_TRIAD, bit};
use super::sliced::Words;
use super::word::{Word, unrolled};

/// A vector with one bit for each lane.
pub(super) trait LaneWord<S: Simd>: Word + SimdInt<S, Element = u64> {
    /// Interleaves the bytes of two words, within each 128-bit block.
    fn interleave_blocks(self, other: Self) -> (Self, Self);

    /// Exchanges the bits of `high` that `mask` marks with those `distance` higher in `self`.
    #[cfg_attr(optimized, inline(always))]
    fn exchange(self, high: Self, distance: u32, mask: Self) -> (Self, Self) {
        let differs = ((self >> distance) ^ high) & mask;
        (self ^ (differs << distance), high ^ differs)
    }
}

impl<S: Simd> LaneWord<S> for u64x2<S> {
    #[cfg_attr(optimized, inline(always))]
    fn interleave_blocks(self, other: Self) -> (Self, Self) {
        let (low, high) = self.to_bytes().interleave(other.to_bytes());
        (low.bitcast(), high.bitcast())
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, kernel, prelude::*, u64x4, u64x8};

    use super::{LaneWord, Word};

    kernel!(
        #[cfg_attr(optimized, inline(always))]
        fn unpack_256(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
            (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
        }
    );

    kernel!(
        #[cfg_attr(optimized, inline(always))]
        fn unpack_512(avx512: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
            (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b))
        }
    );

    impl LaneWord<Avx2> for u64x4<Avx2> {
        #[cfg_attr(optimized, inline(always))]
        fn interleave_blocks(self, other: Self) -> (Self, Self) {
            let (low, high) = unpack_256(self.simd, self.into(), other.into());
            (low.simd_into(self.simd), high.simd_into(self.simd))
        }
    }

    impl LaneWord<Avx512> for u64x8<Avx512> {
        #[cfg_attr(optimized, inline(always))]
        fn interleave_blocks(self, other: Self) -> (Self, Self) {
            let (low, high) = unpack_512(self.simd, self.into(), other.into());
            (low.simd_into(self.simd), high.simd_into(self.simd))
        }

        #[cfg_attr(optimized, inline(always))]
        fn exchange(self, high: Self, distance: u32, mask: Self) -> (Self, Self) {
            (mask.choose(self, high << distance), mask.choose(self >> distance, high))
        }
    }
}

/// From packed to sliced. Digit 9 then joins the other digits of its triad.
#[cfg_attr(optimized, inline(always))]
pub(super) fn slice<S: Simd, W: LaneWord<S>>(words: &mut Words<W>) {
    transpose(words);
    for triad in 1..=LAST_TRIAD {
        words[triad][8] = words[bit(triad, 8) / 8][bit(triad, 8) % 8];
    }
}

/// From sliced to packed.
#[cfg_attr(optimized, inline(always))]
pub(super) fn pack<S: Simd, W: LaneWord<S>>(words: &mut Words<W>) {
    for triad in 1..=LAST_TRIAD {
        words[bit(triad, 8) / 8][bit(triad, 8) % 8] = words[triad][8];
    }
    transpose(words);
}

#[cfg_attr(optimized, inline(always))]
fn transpose<S: Simd, W: LaneWord<S>>(words: &mut Words<W>) {
    for matrix in words.as_chunks_mut::<16>().0 {
        for column in 0..8 {
            transpose_bytes(matrix, column);
        }
        for row in matrix {
            transpose_within_bytes(row);
        }
    }
}

/// Transposes the 16x16 bytes in each block of one column. Each interleave moves one bit of the
/// row's index into the byte's index, and one back.
#[cfg_attr(optimized, inline(always))]
fn transpose_bytes<S: Simd, W: LaneWord<S>>(matrix: &mut [[W; 9]; 16], column: usize) {
    // Even and odd rows meet only in the last stage. Taken in turn, they fit 16 registers.
    let mut halves = [[matrix[0][column]; 8]; 2];
    unrolled!(half in 2 => {
        let set = &mut halves[half];
        unrolled!(index in 8 => set[index] = matrix[2 * index + half][column]);
        unrolled!(_stage in 3 => {
            let before = *set;
            unrolled!(index in 4 => {
                (set[2 * index], set[2 * index + 1]) = before[index].interleave_blocks(before[index + 4]);
            });
        });
    });
    unrolled!(index in 8 => {
        (matrix[2 * index][column], matrix[2 * index + 1][column]) =
            halves[0][index].interleave_blocks(halves[1][index]);
    });
}

/// Transposes the 8x8 bit matrix at each byte position of the first eight words.
#[cfg_attr(optimized, inline(always))]
fn transpose_within_bytes<S: Simd, W: LaneWord<S>>(words: &mut [W; 9]) {
    unrolled!(stage in 3 => {
        let (distance, low_bits) = [(4, 0x0f), (2, 0x33), (1, 0x55)][stage % 3];
        let low_bits = W::splat(words[0].token(), u64::from_ne_bytes([low_bits; 8]));
        unrolled!(pair in 4 => {
            let index = pair / distance * 2 * distance + pair % distance;
            (words[index], words[index + distance]) =
                words[index].exchange(words[index + distance], distance as u32, low_bits);
        });
    });
}
