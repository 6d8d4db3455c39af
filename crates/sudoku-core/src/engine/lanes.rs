//! The nodes of a whole batch, and the pass that runs the rules on them.

use std::marker::PhantomData;

use fearless_simd::{prelude::*, u64x2, u64x8};

use super::node::{Branch, CHOICE_BYTE, DIGIT_BYTE, Node, without};
use super::sliced::{self, Scratch, Words};
use super::transpose::{self, LaneWord};
use super::word::{apart, three, unrolled};

pub(super) const MAX_LANES: usize = 512;

/// Rounds of the cheaper rules before each thorough one. It changes the speed, never an outcome.
const QUICK_ROUNDS: usize = 2;

/// A bit for each lane.
pub(super) type LaneSet = [u64; MAX_LANES / 64];

#[cfg_attr(optimized, inline(always))]
pub(super) fn contains(set: &LaneSet, lane: usize) -> bool {
    set.get(lane / 64).is_some_and(|group| group >> (lane % 64) & 1 == 1)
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
    /// Packed, between passes.
    words: Words<W>,
    scratch: Scratch<W>,
    simd: PhantomData<S>,
}

impl<S: Simd, W: LaneWord<S>> Lanes<S, W> {
    pub const COUNT: usize = 64 * W::LEN;

    #[cfg_attr(optimized, inline(always))]
    pub fn new(simd: S) -> Self {
        let zero = W::splat(simd, 0);
        Self { words: [[zero; 9]; 64], scratch: Scratch::new(zero), simd: PhantomData }
    }

    /// The `quarter`th 16 bytes of a lane's node.
    #[cfg_attr(optimized, inline(always))]
    fn quarter(&mut self, lane: usize, quarter: usize) -> &mut [u64] {
        let word =
            &mut self.words.as_flattened_mut()[lane % 128 + lane % 128 / 8 + 16 * 9 * quarter];
        &mut word.as_mut_slice()[lane % Self::COUNT / 128 * 2..][..2]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn node(&mut self, simd: S, lane: usize) -> u64x8<S> {
        let [a, b, c] = three!(index => u64x2::from_slice(simd, self.quarter(lane, index)));
        a.combine(b).combine(c.combine(u64x2::from_slice(simd, self.quarter(lane, 3))))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn set_node(&mut self, lane: usize, node: &Node) {
        unrolled!(index in 4 => self.quarter(lane, index).copy_from_slice(&node.0[2 * index..][..2]));
    }

    /// Runs one pass. If fewer than `fewest_stalled` lanes stall, no branch is chosen, and they
    /// are reported in a later pass.
    #[cfg_attr(optimized, inline(always))]
    pub fn deduce(&mut self, simd: S, busy: &LaneSet, fewest_stalled: u32) -> Verdicts {
        let Self { words, scratch, .. } = self;
        let zero = W::splat(simd, 0);
        let busy = W::from_slice(simd, &busy[..W::LEN]);
        apart!(simd, transpose::slice(words));
        for _ in 0..QUICK_ROUNDS {
            apart!(simd, _ = sliced::round::<W, false>(words, scratch, zero));
        }
        let findings = apart!(simd, sliced::round::<W, true>(words, scratch, zero));
        let alive = busy & !findings.dead;
        let mut stalled = lane_set(alive & findings.open & !findings.changed);
        if stalled.iter().map(|group| group.count_ones()).sum::<u32>() >= fewest_stalled {
            apart!(simd, sliced::choose(words, scratch, zero));
        } else {
            stalled = LaneSet::default();
        }
        apart!(simd, transpose::pack(words));
        Verdicts {
            stalled,
            solved: lane_set(alive & !findings.open),
            ended: lane_set(busy & !(alive & findings.open)),
        }
    }

    /// The branch that the last pass chose for a stalled lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn chosen_branch(&mut self, lane: usize) -> Branch {
        let choice = self.quarter(lane, CHOICE_BYTE / 16)[0] as u8;
        sliced::chosen_branch(choice, self.quarter(lane, DIGIT_BYTE / 16)[0] as u8)
    }

    /// Turns a lane into its first child, and writes out the `second`.
    #[cfg_attr(optimized, inline(always))]
    pub fn branch(&mut self, simd: S, lane: usize, branch: Branch, second: &mut Node) {
        *second = without(self.node(simd, lane), branch.second()).into();
        for bit in branch.first() {
            self.clear(lane, bit);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn clear(&mut self, lane: usize, bit: usize) {
        self.quarter(lane, bit / 128 % 4)[bit / 64 % 2] &= !(1 << (bit % 64));
    }
}
