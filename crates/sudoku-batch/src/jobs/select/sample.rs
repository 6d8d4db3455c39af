//! Draws a uniform sample, with a fair share from each stratum.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;
use rand::RngExt;
use sudoku_core::seeded_rng;

use crate::error::{Error, Result};

/// How many rows to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleSize {
    /// So many.
    Rows(u64),
    /// This share of those that pass the filter, from 0 to 1.
    Share(f64),
}

/// A random choice among the rows that pass the filter.
#[derive(Clone, Debug)]
pub struct Sample {
    /// How many.
    pub size: SampleSize,
    /// The same seed gives the same rows.
    pub seed: u64,
    /// A column, `clues` or `difficulty`, each of whose values gets its share of the sample.
    pub stratify: Option<String>,
}

/// A bit for each row of a dataset.
#[derive(Default)]
pub(super) struct Bits {
    words: Vec<u64>,
    length: u64,
}

impl Bits {
    fn extend(&mut self, bits: &[bool]) {
        self.words.resize((self.length as usize + bits.len()).div_ceil(64), 0);
        for (row, &bit) in (self.length as usize..).zip(bits) {
            self.words[row / 64] |= u64::from(bit) << (row % 64);
        }
        self.length += bits.len() as u64;
    }

    pub fn get(&self, row: u64) -> bool {
        self.words.get((row / 64) as usize).is_some_and(|word| word >> (row % 64) & 1 == 1)
    }

    /// Asks `keep` of each set bit in order, and clears those that it declines.
    fn retain(&mut self, mut keep: impl FnMut() -> bool) {
        for word in &mut self.words {
            let mut left = std::mem::take(word);
            while left != 0 {
                *word |= u64::from(keep()) << left.trailing_zeros();
                left &= left - 1;
            }
        }
    }
}

/// The values that some candidates are stratified by.
#[derive(Default)]
pub(super) struct Keys {
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl Keys {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.places.clear();
    }

    pub fn push(&mut self, key: &[u8]) {
        self.places.push(self.bytes.len()..self.bytes.len() + key.len());
        self.bytes.extend_from_slice(key);
    }
}

/// The rows that pass the filter.
#[derive(Default)]
pub(super) struct Candidates {
    rows: Bits,
    /// The strata are numbered in the order of their first rows.
    numbers: HashMap<Vec<u8>, u32>,
    /// Each candidate's stratum, unless all are in one.
    strata: Vec<u32>,
}

impl Candidates {
    /// Adds the next rows. If the sample is stratified, `keys` has one for each that passes.
    pub fn add(&mut self, passes: &[bool], keys: &Keys) -> Result<()> {
        self.rows.extend(passes);
        for place in &keys.places {
            let next = self.numbers.len().try_into().map_err(|_| {
                Error::Refused("more than the limit of 4 billion values to stratify by".into())
            })?;
            self.strata.push(*self.numbers.entry_ref(&keys.bytes[place.clone()]).or_insert(next));
        }
        Ok(())
    }

    pub fn len(&self) -> u64 {
        self.rows.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The rows that are chosen.
    pub fn draw(mut self, sample: &Sample) -> Bits {
        let mut sizes = vec![0; self.numbers.len()];
        self.strata.iter().for_each(|&stratum| sizes[stratum as usize] += 1);
        if sizes.is_empty() {
            sizes.push(self.len());
        }
        // For each stratum, the candidates met so far, and the places of the chosen ones to come.
        let mut draws: Vec<(u64, Vec<u64>)> = (sizes.iter().zip(shares(&sizes, sample)).zip(0..))
            .map(|((&rows, share), number)| (0, choose(rows, share, sample.seed, number)))
            .collect();
        let mut strata = self.strata.into_iter();
        self.rows.retain(|| {
            let (met, chosen) = &mut draws[strata.next().unwrap_or(0) as usize];
            *met += 1;
            chosen.pop_if(|place| *place + 1 == *met).is_some()
        });
        self.rows
    }
}

/// How many rows to take from strata of these `sizes`. Each gets the whole part of its share, and the
/// largest remainders get one more.
fn shares(sizes: &[u64], sample: &Sample) -> Vec<u64> {
    let total: u64 = sizes.iter().sum();
    let wanted = total.min(match sample.size {
        SampleSize::Rows(rows) => rows,
        SampleSize::Share(share) => (share * total as f64).round() as u64,
    });
    let exact = |rows: u64| u128::from(wanted) * u128::from(rows);
    let divisor = u128::from(total.max(1));
    let mut shares: Vec<u64> = sizes.iter().map(|&rows| (exact(rows) / divisor) as u64).collect();
    // Ties are broken at random, or small strata late in the file would never be chosen.
    let (mut order, mut rng) = (Vec::from_iter(0..sizes.len()), seeded_rng(sample.seed, u64::MAX));
    order.sort_by_cached_key(|&at| Reverse((exact(sizes[at]) % divisor, rng.random::<u64>())));
    let short = wanted - shares.iter().sum::<u64>();
    order.iter().take(short as usize).for_each(|&at| shares[at] += 1);
    shares
}

/// `size` numbers below `rows`, in descending order, by reservoir sampling (Algorithm R).
fn choose(rows: u64, size: u64, seed: u64, stratum: u64) -> Vec<u64> {
    let (mut chosen, mut rng): (Vec<u64>, _) = ((0..size).collect(), seeded_rng(seed, stratum));
    for row in size..rows {
        if let Some(evicted) = chosen.get_mut(rng.random_range(0..=row) as usize) {
            *evicted = row;
        }
    }
    chosen.sort_unstable_by(|one, other| other.cmp(one));
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_equally_likely() {
        let mut times_chosen = [0; 10];
        for seed in 0..10_000 {
            choose(10, 3, seed, 0).into_iter().for_each(|row| times_chosen[row as usize] += 1);
        }
        // 3,000 each, with a standard deviation of 46.
        assert!(times_chosen.iter().all(|times| (2800..3200).contains(times)), "{times_chosen:?}");
    }
}
