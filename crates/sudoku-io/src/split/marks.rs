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
    let (whole, last) = in_64s(text);
    for (index, mask) in masks.iter_mut().enumerate() {
        let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
        let line_ends = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
        let separators = bytes.simd_eq(separators[0]) | bytes.simd_eq(separators[1]);
        *mask = (line_ends | separators | bytes.simd_eq(b'"')).to_bitmask();
    }
    masks[whole.len()] |= 1 << (text.len() % 64);
}

/// Counts the line ends and looks for a quote, in one pass.
pub(super) fn survey(text: &[u8]) -> (u64, bool) {
    dispatch!(Level::new(), simd => {
        let (whole, last) = in_64s(text);
        let (mut line_ends, mut quotes, mut ended_in_return) = (0, 0, 0);
        for index in 0..=whole.len() {
            let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
            let (returns, feeds) = (bytes.simd_eq(b'\r').to_bitmask(), bytes.simd_eq(b'\n').to_bitmask());
            line_ends += u64::from((returns | feeds & !(returns << 1 | ended_in_return)).count_ones());
            quotes |= bytes.simd_eq(b'"').to_bitmask();
            ended_in_return = returns >> 63;
        }
        (line_ends, quotes != 0)
    })
}

/// The whole vectors, and the rest padded with zeros.
#[inline(always)]
fn in_64s(text: &[u8]) -> (&[[u8; 64]], [u8; 64]) {
    let (whole, rest) = text.as_chunks();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    (whole, last)
}
