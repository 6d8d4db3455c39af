//! The nodes of a whole batch, and the transpose between their two forms.
//!
//! With `L` lanes, the 512 words are `512 / L` square bit matrices.
//! - **Packed:** word `k * L + lane` is the `k`th part of that lane's [`Node`].
//! - **Sliced:** word `b` holds bit `b` of every node, one lane a bit.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::branch::{self, Branch};
use super::node::Node;
use super::sliced;
use super::word::{Word, apart, unrolled};

pub(super) const MAX_LANES: usize = 512;

/// A vector with one bit for each lane.
pub(super) trait LaneWord<S: Simd>: Word + SimdInt<S, Element = u64> {}
impl<S: Simd, W: Word + SimdInt<S, Element = u64>> LaneWord<S> for W {}

/// Rounds of the cheaper rules before each thorough one. It changes the speed, never an outcome.
const QUICK_ROUNDS: usize = 2;

/// A bit for each lane.
pub(super) type LaneSet = [u64; MAX_LANES / 64];

#[cfg_attr(optimized, inline(always))]
pub(super) fn contains(set: &LaneSet, lane: usize) -> bool {
    set[lane / 64] >> (lane % 64) & 1 == 1
}

pub(super) struct Verdicts {
    pub stalled: LaneSet,
    pub solved: LaneSet,
    /// Solved or dead.
    pub ended: LaneSet,
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn lane_set<S: Simd, W: LaneWord<S>>(word: W) -> LaneSet {
    let mut set = LaneSet::default();
    word.store_slice(&mut set[..W::LEN]);
    set
}

pub(super) struct Lanes<S, W> {
    pub words: [W; 512],
    simd: PhantomData<S>,
}

impl<S: Simd, W: LaneWord<S>> Lanes<S, W> {
    pub const COUNT: usize = 64 * W::LEN;

    #[cfg_attr(optimized, inline(always))]
    pub fn new(simd: S) -> Self {
        Self { words: [W::splat(simd, 0); 512], simd: PhantomData }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn node(&self, lane: usize) -> Node {
        let mut node = Node::default();
        for (part, elements) in node.0.chunks_exact_mut(W::LEN).enumerate() {
            self.words[part * Self::COUNT + lane % Self::COUNT].store_slice(elements);
        }
        node
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn set_node(&mut self, simd: S, lane: usize, node: &Node) {
        for (part, elements) in node.0.chunks_exact(W::LEN).enumerate() {
            self.words[part * Self::COUNT + lane % Self::COUNT] = W::from_slice(simd, elements);
        }
    }

    /// Clears one bit of a packed node.
    #[cfg_attr(optimized, inline(always))]
    pub fn clear(&mut self, lane: usize, bit: usize) {
        let word = bit % 512 / Self::COUNT * Self::COUNT + lane % Self::COUNT;
        self.words[word].as_mut_slice()[bit % Self::COUNT / 64] &= !(1 << (bit % 64));
    }

    /// Runs one pass on the packed nodes.
    #[cfg_attr(optimized, inline(always))]
    pub fn deduce(&mut self, simd: S, busy: &LaneSet) -> Verdicts {
        let zero = W::splat(simd, 0);
        let busy = W::from_slice(simd, &busy[..W::LEN]);
        apart!(simd, self.transpose());
        let words = &mut self.words;
        for _ in 0..QUICK_ROUNDS {
            apart!(simd, {
                sliced::round::<W, false>(words, zero);
            });
        }
        let findings = apart!(simd, sliced::round::<W, true>(words, zero));
        let alive = busy & !findings.dead;
        let stalled = lane_set(alive & findings.open & !findings.changed);
        if stalled != LaneSet::default() {
            apart!(simd, branch::choose(words, zero));
        }
        apart!(simd, self.transpose());
        Verdicts {
            stalled,
            solved: lane_set(alive & !findings.open),
            ended: lane_set(busy & !(alive & findings.open)),
        }
    }

    /// Turns a stalled lane into its first child, and returns the second.
    #[cfg_attr(optimized, inline(always))]
    pub fn branch(&mut self, lane: usize) -> Node {
        let mut second = self.node(lane);
        let branch = Branch::of(&second);
        second.clear(branch.second);
        self.clear(lane, branch.first[0]);
        self.clear(lane, branch.first[1]);
        second
    }

    /// Turns either form into the other, in place, eight words at a time.
    #[cfg_attr(optimized, inline(always))]
    pub fn transpose(&mut self) {
        // Each interleave moves one bit of the word's index into the byte's index, and one back.
        for matrix in self.words.chunks_exact_mut(Self::COUNT) {
            interleave_bytes::<S, W, 8>(matrix, Self::COUNT / 8);
            for part in matrix.chunks_exact_mut(Self::COUNT / 8) {
                match Self::COUNT {
                    512 => interleave_bytes::<S, W, 8>(part, 8),
                    256 => interleave_bytes::<S, W, 4>(part, 8),
                    _ => interleave_bytes::<S, W, 2>(part, 8),
                }
                for eight in part.as_chunks_mut().0 {
                    transpose_within_bytes(eight);
                }
            }
        }
    }
}

/// Interleaves the bytes of each set of `N` words that lie `stride` apart.
#[cfg_attr(optimized, inline(always))]
fn interleave_bytes<S: Simd, W: LaneWord<S>, const N: usize>(words: &mut [W], stride: usize) {
    for first in 0..stride {
        let mut set = [words[first].to_bytes(); N];
        unrolled!(index in N => set[index] = words[first + index * stride].to_bytes());
        unrolled!(_stage in N.ilog2() => {
            let before = set;
            unrolled!(index in N / 2 => {
                (set[2 * index], set[2 * index + 1]) = before[index].interleave(before[index + N / 2]);
            });
        });
        unrolled!(index in N => words[first + index * stride] = W::from_bytes(set[index]));
    }
}

/// Transposes the 8x8 bit matrix at each byte position of eight words.
#[cfg_attr(optimized, inline(always))]
fn transpose_within_bytes<S: Simd, W: LaneWord<S>>(words: &mut [W; 8]) {
    unrolled!(stage in 3 => {
        let (distance, low_bits) = [(4, 0x0f), (2, 0x33), (1, 0x55)][stage % 3];
        let low_bits = W::splat(words[0].token(), u64::from_ne_bytes([low_bits; 8]));
        unrolled!(pair in 4 => {
            let index = pair / distance * 2 * distance + pair % distance;
            let (low, high) = (words[index], words[index + distance]);
            words[index] = low_bits.choose(low, high << distance as u32);
            words[index + distance] = low_bits.choose(low >> distance as u32, high);
        });
    });
}
