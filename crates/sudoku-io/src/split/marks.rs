//! Finds the separators, quotes and line ends of a table, 64 bytes at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// The positions of those bytes, in order.
pub(super) struct Marks {
    /// A bit for each byte of the text, and one more at its end.
    masks: Vec<u64>,
    index: usize,
    unvisited: u64,
}

impl Marks {
    pub fn new(text: &[u8], separators: [u8; 2]) -> Self {
        let mut masks = vec![0; text.len() / 64 + 1];
        dispatch!(Level::new(), simd => find(simd, text, separators, &mut masks));
        Self { index: 0, unvisited: masks[0], masks }
    }

    /// The next position. The last is the text's length, and there must be no call after that.
    #[inline]
    pub fn next(&mut self) -> usize {
        while self.unvisited == 0 {
            self.index += 1;
            self.unvisited = self.masks[self.index];
        }
        let position = 64 * self.index + self.unvisited.trailing_zeros() as usize;
        self.unvisited &= self.unvisited - 1;
        position
    }

    /// Goes on from `position`.
    #[inline]
    pub fn seek(&mut self, position: usize) {
        self.index = position / 64;
        self.unvisited = self.masks[self.index] & u64::MAX << (position % 64);
    }
}

#[inline(always)]
fn find<S: Simd>(simd: S, text: &[u8], separators: [u8; 2], masks: &mut [u64]) {
    let (whole, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    last[rest.len()] = b'\n';
    for (index, mask) in masks.iter_mut().enumerate() {
        let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
        let line_ends = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
        let separators = bytes.simd_eq(separators[0]) | bytes.simd_eq(separators[1]);
        *mask = (line_ends | separators | bytes.simd_eq(b'"')).to_bitmask();
    }
}
