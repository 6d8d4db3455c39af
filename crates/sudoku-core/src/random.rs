//! Seeded randomness that is the same on every platform and thread count.

use rand::SeedableRng;

/// A named generator: unlike `StdRng`, its output does not change between versions.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for item `index` of a job. With one for each item, the result does not depend
/// on how the items are shared among threads.
#[inline]
pub fn seeded_rng(seed: u64, index: u64) -> Rng {
    Rng::seed_from_u64(mix_into(seed, index))
}

/// A seed that is unrelated to `seed` with any other `value`.
#[inline]
pub(crate) fn mix_into(seed: u64, value: u64) -> u64 {
    scramble(scramble(seed).wrapping_add(value))
}

/// The finaliser of SplitMix64: a one-to-one map in which every bit affects every other.
#[inline]
fn scramble(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
