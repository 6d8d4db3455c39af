//! What sets and fish share: among nine masks, `n` that together have only `n` bits.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

/// The subsets of `mask` that have `size` bits, ascending.
#[inline(always)]
pub(crate) fn subsets(mask: u16, size: usize) -> impl Iterator<Item = u16> {
    let mut next = (mask.count_ones() as usize >= size).then_some(0u16);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            loop {
                let subset = next?;
                next = (subset != mask).then_some(subset.wrapping_sub(mask) & mask);
                if subset.count_ones() as usize == size {
                    return Some(subset);
                }
            }
        },
    )
}

#[inline(always)]
pub(crate) fn union(masks: &[u16; 9], subset: u16) -> u16 {
    (0..9).fold(0, |union, index| union | if subset & 1 << index != 0 { masks[index] } else { 0 })
}

/// Each subset of `size` masks, of two or more bits each, whose union has `size` bits and meets
/// some other mask. It comes with that union.
#[inline(always)]
pub(crate) fn find(masks: [u16; 9], size: usize) -> impl Iterator<Item = (u16, u16)> {
    let mut small = 0;
    for (index, mask) in masks.iter().enumerate() {
        small |= u16::from((2..=size).contains(&(mask.count_ones() as usize))) << index;
    }
    let mut subsets = subsets(small, size);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            loop {
                let subset = subsets.next()?;
                let inside = union(&masks, subset);
                if inside.count_ones() as usize == size
                    && inside & union(&masks, !subset & 0o777) != 0
                {
                    return Some((subset, inside));
                }
            }
        },
    )
}

/// The lanes in which [`find`] finds something for some size, given the bit of each mask that is
/// in the solution.
///
/// Let a mask lead to the masks whose true bits it has. The masks that one can reach are a locked
/// subset, so there is nothing to find just when any two reach the same bits or none in common.
#[inline(always)]
pub(crate) fn lanes_with_any<S: Simd>(mut reach: [u16x16<S>; 9], truth: [u16x16<S>; 9]) -> u32 {
    let zero = u16x16::splat(reach[0].simd, 0);
    for via in 0..9 {
        for from in 0..9 {
            reach[from] |= (reach[from] & truth[via]).simd_eq(zero).select(zero, reach[via]);
        }
    }
    let mut overlap = zero;
    for second in 1..9 {
        for first in 0..second {
            overlap |= (reach[first] & reach[second]).min(reach[first] ^ reach[second]);
        }
    }
    overlap.simd_ne(zero).to_bitmask() as u32
}

/// The lanes in which two masks have the same two bits, and a third has either. That needs no
/// solution, so it serves inside a chain.
#[inline(always)]
pub(crate) fn lanes_with_pair<S: Simd>(masks: [u16x16<S>; 9]) -> u32 {
    let zero = u16x16::splat(masks[0].simd, 0);
    let [mut once, mut twice, mut thrice, mut found] = [zero; 4];
    for mask in masks {
        thrice |= twice & mask;
        twice |= once & mask;
        once |= mask;
    }
    for second in 1..9 {
        let (mask, mut is_repeat) = (masks[second], zero.simd_ne(zero));
        for first in &masks[..second] {
            is_repeat |= first.simd_eq(mask);
        }
        let rest = mask & (mask - 1);
        found |= (is_repeat & (rest & (rest - 1)).simd_eq(zero)).select(mask & thrice, zero);
    }
    found.simd_ne(zero).to_bitmask() as u32
}
