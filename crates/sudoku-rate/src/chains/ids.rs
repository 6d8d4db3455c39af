//! Candidates numbered without gaps, so that a set of them fits a vector register.
//!
//! `W` is the number of 64-bit words in a set: [`NARROW`] nearly always, and [`WIDE`] for the few
//! positions that have too many candidates.

use std::ops::{BitAnd, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use crate::board::bits;

pub(super) const NARROW: usize = 4;
pub(super) const WIDE: usize = 16;

/// A candidate's number. Numbers go by cell and then digit.
pub(super) type Id = u16;

/// A candidate with a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub id: Id,
    pub is_on: bool,
}

impl Node {
    #[inline(always)]
    pub fn on(id: Id) -> Self {
        Self { id, is_on: true }
    }

    #[inline(always)]
    pub fn off(id: Id) -> Self {
        Self { id, is_on: false }
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// A number below twice the number of ids.
    #[inline(always)]
    pub fn index(self) -> usize {
        2 * usize::from(self.id) + usize::from(self.is_on)
    }
}

/// A set of ids. It iterates in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(super) struct Ids<const W: usize>([u64; W]);

impl<const W: usize> Ids<W> {
    pub const NONE: Self = Self([0; W]);

    #[inline(always)]
    pub fn one(id: Id) -> Self {
        // Setting a bit in memory would stall the vector load that follows.
        static BITS: [[u64; 2 * WIDE]; 64] = {
            let (mut bits, mut bit) = ([[0; 2 * WIDE]; 64], 0);
            while bit < 64 {
                bits[bit][WIDE] = 1 << bit;
                bit += 1;
            }
            bits
        };
        let words = &BITS[usize::from(id % 64)][WIDE - usize::from(id / 64) % W..];
        Self(*words.first_chunk().expect("a row has room on both sides"))
    }

    /// The ids whose entries in two tables meet.
    #[inline(always)]
    pub fn meeting(first: &[Self], second: &[Self]) -> Self {
        let mut ids = Self::NONE;
        for (word, (first, second)) in ids.0.iter_mut().zip(first.chunks(64).zip(second.chunks(64)))
        {
            for (bit, (first, &second)) in first.iter().zip(second).enumerate() {
                *word |= u64::from(first.meets(second)) << bit;
            }
        }
        ids
    }

    #[inline(always)]
    pub fn has(&self, id: Id) -> bool {
        self.0[usize::from(id / 64) % W] >> (id % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lowest id of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> Id {
        self.iter().next().unwrap_or_default()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Id> {
        // Going straight to the next word that has any saves a mispredicted branch for each word.
        let mut words = self.0;
        let mut occupied =
            (0..W).fold(0u32, |mask, index| mask | u32::from(words[index] != 0) << index);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let index = (occupied != 0).then_some(occupied.trailing_zeros() as usize % W)?;
                let word = words[index];
                words[index] = word & word.wrapping_sub(1);
                occupied ^= u32::from(words[index] == 0) << index;
                Some((64 * index) as Id + word.trailing_zeros() as Id)
            },
        )
    }

    /// Visits the ids in ascending order, faster than [`Ids::iter`] if there are many.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Id)) {
        for (index, &word) in self.0.iter().enumerate() {
            for bit in bits(word) {
                visit((64 * index + bit) as Id);
            }
        }
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for index in 0..W {
            self.0[index] = combine(self.0[index], other.0[index]);
        }
        self
    }
}

impl<const W: usize> Default for Ids<W> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<const W: usize> BitAnd for Ids<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const W: usize> BitOr for Ids<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const W: usize> Sub for Ids<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl<const W: usize> BitOrAssign for Ids<W> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> SubAssign for Ids<W> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A table of `64 * W` entries. That is a power of two, so a mask replaces the bounds check.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Table<T, const W: usize>([[T; 64]; W]);

impl<T: Copy + Default, const W: usize> Table<T, W> {
    #[inline(always)]
    pub fn first(&self, count: impl Into<usize>) -> &[T] {
        &self.0.as_flattened()[..count.into()]
    }

    #[inline(always)]
    pub fn first_mut(&mut self, count: impl Into<usize>) -> &mut [T] {
        &mut self.0.as_flattened_mut()[..count.into()]
    }
}

impl<T: Copy + Default, const W: usize> Default for Table<T, W> {
    fn default() -> Self {
        Self([[T::default(); 64]; W])
    }
}

impl<T, I: Into<usize>, const W: usize> Index<I> for Table<T, W> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.0.as_flattened()[index.into() % (64 * W)]
    }
}

impl<T, I: Into<usize>, const W: usize> IndexMut<I> for Table<T, W> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.0.as_flattened_mut()[index.into() % (64 * W)]
    }
}
