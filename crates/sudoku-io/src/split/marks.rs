//! Finds the separators, quotes and line ends of a table, 64 bytes at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::text::in_64s;

/// A bit for each of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Masks {
    separators: u64,
    /// Quotes and line ends, and one more bit at the end of the text.
    others: u64,
}

/// The positions of those bytes, in order.
pub(super) struct Marks {
    masks: Vec<Masks>,
    /// The number of the 64 bytes that `masks` start with.
    first: usize,
    index: usize,
    unvisited: Masks,
}

impl Marks {
    /// The marks from `start` on.
    pub fn new(text: &[u8], start: usize, separators: [u8; 2]) -> Self {
        let first = start / 64;
        let mut masks = vec![Masks::default(); text.len() / 64 + 1 - first];
        dispatch!(Level::new(), simd => find(simd, &text[64 * first..], separators, &mut masks));
        let mut marks = Self { first, index: 0, unvisited: Masks::default(), masks };
        marks.seek(start);
        marks
    }

    /// The next position. The last is the text's length, and there must be no call after that.
    #[inline(always)]
    pub fn next(&mut self) -> usize {
        while self.unvisited.separators | self.unvisited.others == 0 {
            self.index += 1;
            self.unvisited = self.masks[self.index];
        }
        let bit = (self.unvisited.separators | self.unvisited.others).trailing_zeros();
        self.unvisited.separators &= !(1 << bit);
        self.unvisited.others &= !(1 << bit);
        64 * (self.first + self.index) + bit as usize
    }

    /// Visits the separators up to the next quote or line end.
    #[inline(always)]
    pub fn take_separators(&mut self, mut visit: impl FnMut(usize)) {
        loop {
            let Masks { separators, others } = self.unvisited;
            let mut before_others = separators & others.wrapping_sub(1) & !others;
            self.unvisited.separators ^= before_others;
            while before_others != 0 {
                visit(64 * (self.first + self.index) + before_others.trailing_zeros() as usize);
                before_others &= before_others - 1;
            }
            if others != 0 {
                return;
            }
            self.index += 1;
            self.unvisited = self.masks[self.index];
        }
    }

    /// Goes on from the next quote or line end.
    #[inline(always)]
    pub fn skip_separators(&mut self) {
        while self.unvisited.others == 0 {
            self.index += 1;
            self.unvisited = self.masks[self.index];
        }
        self.unvisited.separators &= u64::MAX << self.unvisited.others.trailing_zeros();
    }

    /// Goes on from `position`.
    #[inline(always)]
    pub fn seek(&mut self, position: usize) {
        self.index = position / 64 - self.first;
        let (Masks { separators, others }, from) =
            (self.masks[self.index], u64::MAX << (position % 64));
        self.unvisited = Masks { separators: separators & from, others: others & from };
    }
}

#[inline(always)]
fn find<S: Simd>(simd: S, text: &[u8], separators: [u8; 2], masks: &mut [Masks]) {
    let (whole, last) = in_64s(text);
    for (index, masks) in masks.iter_mut().enumerate() {
        let bytes = u8x64::from_slice(simd, whole.get(index).unwrap_or(&last));
        masks.separators =
            (bytes.simd_eq(separators[0]) | bytes.simd_eq(separators[1])).to_bitmask();
        masks.others =
            (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r') | bytes.simd_eq(b'"')).to_bitmask();
    }
    masks[whole.len()].others |= 1 << (text.len() % 64);
}
