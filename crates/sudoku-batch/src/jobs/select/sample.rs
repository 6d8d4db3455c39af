//! Draws a uniform sample, with a fair share from each stratum.

use std::collections::HashMap;

use rand::RngExt;
use sudoku_core::seeded_rng;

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

/// The candidates, which are first all counted and then all offered again, in the same order.
#[derive(Default)]
pub(super) struct Strata {
    indices: HashMap<Vec<u8>, usize>,
    /// In the order of their first rows.
    strata: Vec<Stratum>,
    /// The last key and its index, since rows often come in runs of one stratum.
    last: Option<(Vec<u8>, usize)>,
}

#[derive(Default)]
struct Stratum {
    rows: u64,
    offered: u64,
    /// The places of its chosen rows among its own, the last first.
    chosen: Vec<u64>,
}

impl Strata {
    #[inline]
    fn stratum(&mut self, key: &[u8]) -> &mut Stratum {
        let index = match &self.last {
            Some((last, index)) if last == key => *index,
            _ => {
                let index = self.indices.get(key).copied().unwrap_or(self.strata.len());
                if index == self.strata.len() {
                    self.indices.insert(key.to_vec(), index);
                    self.strata.push(Stratum::default());
                }
                self.last.insert((key.to_vec(), index)).1
            }
        };
        &mut self.strata[index]
    }

    pub fn count(&mut self, key: &[u8]) {
        self.stratum(key).rows += 1;
    }

    /// Chooses the sample, and returns the number of candidates.
    pub fn draw(&mut self, sample: &Sample) -> u64 {
        let total: u64 = self.strata.iter().map(|stratum| stratum.rows).sum();
        let size = match sample.size {
            SampleSize::Rows(rows) => rows,
            SampleSize::Share(share) => (share * total as f64).round() as u64,
        };
        // Each gets the whole part of its share, and the largest remainders get one more. Ties are
        // broken at random, or small strata late in the file would never be chosen.
        let share = |stratum: &Stratum| u128::from(size.min(total)) * u128::from(stratum.rows);
        let mut sizes: Vec<u64> =
            self.strata.iter().map(|stratum| (share(stratum) / u128::from(total)) as u64).collect();
        let (mut by_remainder, mut rng): (Vec<usize>, _) =
            ((0..sizes.len()).collect(), seeded_rng(sample.seed, u64::MAX));
        by_remainder.sort_by_cached_key(|&index| {
            std::cmp::Reverse((share(&self.strata[index]) % u128::from(total), rng.random::<u64>()))
        });
        let short = size.min(total) - sizes.iter().sum::<u64>();
        by_remainder.iter().take(short as usize).for_each(|&index| sizes[index] += 1);

        for ((stratum, size), number) in self.strata.iter_mut().zip(sizes).zip(0..) {
            stratum.chosen = choose(stratum.rows, size, sample.seed, number);
        }
        total
    }

    /// Whether the next candidate, which has this key, is in the sample.
    pub fn is_chosen(&mut self, key: &[u8]) -> bool {
        let Stratum { offered, chosen, .. } = self.stratum(key);
        *offered += 1;
        chosen.pop_if(|place| *place + 1 == *offered).is_some()
    }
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
