//! Compares two programs by running them in pairs until the verdict is clear.

use anyhow::Result;
use rand::RngExt;
use sudoku_core::Rng;

use crate::statistics::{self, Estimate};
use crate::verdict::Verdict;

/// The chance of any wrong interval, over all datasets and all looks.
const RISK: f64 = 0.05;

#[derive(Default)]
pub struct Pairs {
    /// The old and the new time, in seconds.
    pub times: Vec<[f64; 2]>,
    pub ratio: Option<Estimate>,
}

/// Samples `datasets` sets until each ratio is clearly above or below `threshold`, or
/// `has_time` says no. `time(set, side)` runs the old program (side 0) or the new one.
pub fn sample(
    datasets: usize,
    threshold: f64,
    has_time: impl Fn() -> bool,
    rng: &mut Rng,
    mut time: impl FnMut(usize, usize) -> Result<f64>,
) -> Result<Vec<Pairs>> {
    let mut all: Vec<Pairs> = (0..datasets).map(|_| Pairs::default()).collect();
    while has_time() {
        let undecided = all
            .iter_mut()
            .enumerate()
            .filter(|(_, pairs)| Verdict::of(pairs.ratio, threshold) == Verdict::TooNoisy);
        let Some((dataset, pairs)) = undecided.min_by_key(|(_, pairs)| pairs.times.len()) else {
            break;
        };
        // A random order turns drift, and any gain from going second, into unbiased noise.
        let (first, mut times) = (usize::from(rng.random::<bool>()), [0.0; 2]);
        for side in [first, 1 - first] {
            times[side] = time(dataset, side)?;
        }
        pairs.times.push(times);
        // Looking less often as the samples pile up keeps the sorting cheap.
        if pairs.times.len().is_multiple_of(1 + pairs.times.len() / 256) {
            let ratios: Vec<f64> = pairs.times.iter().map(|[old, new]| new / old).collect();
            pairs.ratio = statistics::sequential(&ratios, RISK / datasets as f64);
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use sudoku_core::seeded_rng;

    use super::*;

    /// How many of 100 comparisons end in `verdict`. Runs take 50 ms with uniform `noise`, drift
    /// upwards, are 2% faster when they go second, and now and then take five times as long.
    fn times_judged(verdict: Verdict, slowdown: f64, noise: f64) -> usize {
        let judge = |seed| {
            let (mut rng, mut runs) = (seeded_rng(seed, 1), 0u32);
            let clock = std::cell::Cell::new(0.0);
            let time = |_, side| {
                runs += 1;
                let order = if runs.is_multiple_of(2) { 0.98 } else { 1.0 };
                let outlier = if rng.random_ratio(1, 20) { 5.0 } else { 1.0 };
                let machine = (1.0 + 0.001 * f64::from(runs)) * (1.0 + noise * rng.random::<f64>());
                let seconds = 0.05 * [1.0, slowdown][side] * order * outlier * machine;
                clock.set(clock.get() + seconds);
                Ok(seconds)
            };
            let all =
                sample(3, 1.03, || clock.get() < 25.0, &mut seeded_rng(seed, 0), time).unwrap();
            all.iter().map(|pairs| Verdict::of(pairs.ratio, 1.03)).max().unwrap()
        };
        (0..100).filter(|&seed| judge(seed) == verdict).count()
    }

    #[test]
    fn equal_programs_pass() {
        assert!(times_judged(Verdict::NoRegression, 1.0, 0.02) >= 95);
        assert_eq!(times_judged(Verdict::Regression, 1.0, 0.5), 0);
    }

    #[test]
    fn ten_percent_is_caught() {
        assert_eq!(times_judged(Verdict::Regression, 1.1, 0.1), 100);
    }

    #[test]
    fn looking_after_every_pair_does_not_inflate_false_alarms() {
        assert!(times_judged(Verdict::Regression, 1.03, 0.1) <= 5);
    }

    #[test]
    fn heavy_noise_gives_no_verdict() {
        assert!(times_judged(Verdict::TooNoisy, 1.0, 3.0) >= 95);
    }

    #[test]
    fn a_clear_gain_is_called_better() {
        assert_eq!(times_judged(Verdict::Better, 0.1, 0.1), 100);
    }
}
