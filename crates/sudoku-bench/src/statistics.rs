//! Confidence intervals for a median. They rest only on counting samples on each side, so the noise
//! may have any shape, and an outlier cannot move them far. They do assume independent samples: a
//! slow spell that lasts for many of them makes an interval too narrow.

use serde::{Deserialize, Serialize};

/// A median, with the interval that it lies in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The median of the samples.
    pub median: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// The quotient, with the widest interval that the two allow.
    pub(crate) fn over(self, divisor: Self) -> Self {
        Self {
            median: self.median / divisor.median,
            low: self.low / divisor.high,
            high: self.high / divisor.low,
        }
    }
}

/// With fewer samples than this, even the whole range has under 95% confidence.
pub const FEWEST_SAMPLES: usize = 6;

/// The median with a 95% interval, for a number of samples that did not depend on their values.
pub fn fixed(samples: &[f64]) -> Option<Estimate> {
    let n = samples.len() as f64;
    // The chance that exactly `k`, and at most `k`, samples fall below the true median.
    let (mut log_exactly, mut at_most) = (-n * 2f64.ln(), 0.0);
    interval(samples, |k| {
        at_most += log_exactly.exp();
        log_exactly += ((n - k) / (k + 1.0)).ln();
        at_most <= 0.025
    })
}

/// The median with an interval that may be looked at after every sample: the chance that it ever
/// misses is at most `risk`. This is Robbins's mixture martingale, with a uniform prior.
pub fn sequential(samples: &[f64], risk: f64) -> Option<Estimate> {
    let n = samples.len() as f64;
    // The evidence against a value with `k` samples on one side is 2^n k! (n-k)! / (n+1)!.
    let mut log_evidence = n * 2f64.ln() - (n + 1.0).ln();
    interval(samples, |k| {
        let is_enough = log_evidence >= -risk.ln();
        log_evidence += ((k + 1.0) / (n - k)).ln();
        is_enough
    })
}

/// With fewer samples than this, [`sequential`] gives no interval.
pub fn fewest_sequential(risk: f64) -> usize {
    let mut samples = Vec::new();
    while sequential(&samples, risk).is_none() {
        samples.push(0.0);
    }
    samples.len()
}

/// The median, between the least and the greatest sample.
pub fn range(samples: &[f64]) -> Option<Estimate> {
    trimmed_range(samples, 0)
}

pub fn median(samples: &[f64]) -> Option<f64> {
    range(samples).map(|range| range.median)
}

/// `rules_out(k)`, asked for 0, 1, 2 and so on, says whether a value with only `k` samples on one
/// side cannot be the median. Returns `None` if no value can be ruled out.
fn interval(samples: &[f64], mut rules_out: impl FnMut(f64) -> bool) -> Option<Estimate> {
    let k = (0..samples.len() / 2).take_while(|&k| rules_out(k as f64)).last()?;
    trimmed_range(samples, k)
}

/// The median, and the range without `trimmed` samples at each end.
fn trimmed_range(samples: &[f64], trimmed: usize) -> Option<Estimate> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some(Estimate {
        median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
        low: sorted[trimmed],
        high: sorted[last - trimmed],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranks(n: u32) -> Vec<f64> {
        (1..=n).rev().map(f64::from).collect()
    }

    #[test]
    fn fixed_intervals_match_the_binomial_table() {
        assert_eq!(fixed(&ranks(FEWEST_SAMPLES as u32 - 1)), None);
        assert_eq!(fixed(&ranks(6)), Some(Estimate { median: 3.5, low: 1.0, high: 6.0 }));
        assert_eq!(fixed(&ranks(20)), Some(Estimate { median: 10.5, low: 6.0, high: 15.0 }));
        assert_eq!(fixed(&ranks(100)), Some(Estimate { median: 50.5, low: 40.0, high: 61.0 }));
        assert_eq!(fixed(&[]), None);
    }

    #[test]
    fn a_sequential_interval_needs_more_samples_and_is_wider() {
        // 2^7 / 8 is below 1 / 0.05, and 2^8 / 9 is above.
        assert_eq!(fewest_sequential(0.05), 8);
        assert_eq!(sequential(&ranks(7), 0.05), None);
        assert_eq!(
            sequential(&ranks(8), 0.05),
            Some(Estimate { median: 4.5, low: 1.0, high: 8.0 })
        );
        assert!(sequential(&ranks(5000), 0.05).unwrap().low < fixed(&ranks(5000)).unwrap().low);
    }
}
