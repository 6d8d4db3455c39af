//! Pairs of runs on the same puzzles, and what they show so far.

use rand::RngExt;
use sudoku_core::Rng;

use super::verdict::Verdict;
use crate::statistics::{self, Estimate};

/// The chance of any wrong interval, over all datasets and all looks.
const RISK: f64 = 0.05;

/// Total times that differ by this factor overrule a median that points the other way.
const CLEAR_GAP: f64 = 1.5;

/// The sides of a pair, as indices.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// A random order turns drift, and any gain from going second, into unbiased noise.
pub fn random_order(rng: &mut Rng) -> [usize; 2] {
    if rng.random() { [OLD, NEW] } else { [NEW, OLD] }
}

pub struct Pairs {
    /// The old and the new time, in seconds.
    pub times: Vec<[f64; 2]>,
    /// The median of new time over old.
    pub ratio: Option<Estimate>,
    /// A ratio above this is a regression.
    pub threshold: f64,
    risk: f64,
}

impl Pairs {
    /// For one of so many `datasets`, which share the risk.
    pub fn new(threshold: f64, datasets: usize) -> Self {
        Self { times: Vec::new(), ratio: None, threshold, risk: RISK / datasets as f64 }
    }

    pub fn push(&mut self, times: [f64; 2]) {
        self.times.push(times);
        // Looking less often as the samples pile up keeps the sorting cheap.
        if self.times.len().is_multiple_of(1 + self.times.len() / 256) {
            let ratios: Vec<f64> = self.times.iter().map(|[old, new]| new / old).collect();
            self.ratio = statistics::sequential(&ratios, self.risk);
        }
    }

    pub fn clear(&mut self) {
        self.times.clear();
        self.ratio = None;
    }

    /// No verdict is possible with fewer pairs.
    pub fn fewest(&self) -> usize {
        statistics::fewest_sequential(self.risk)
    }

    pub fn verdict(&self) -> Verdict {
        match Verdict::of(self.ratio, self.threshold) {
            // The interval is then little more than the range, so noise is not yet to blame.
            Verdict::TooNoisy if self.times.len() < 2 * self.fewest() => Verdict::TooSlow,
            verdict => verdict,
        }
    }

    /// The total of the new times over that of the old.
    pub fn total_ratio(&self) -> f64 {
        let total = |side: usize| self.times.iter().map(|pair| pair[side]).sum::<f64>();
        total(NEW) / total(OLD)
    }

    /// Whether the totals say the opposite of the median. With other puzzles in each pair, that is
    /// a solver which is a little faster on most of them and far slower on a few, or the reverse.
    pub fn totals_disagree(&self) -> bool {
        match self.verdict() {
            Verdict::Better | Verdict::NoRegression => {
                self.total_ratio() > self.threshold * CLEAR_GAP
            }
            Verdict::Regression => self.total_ratio() < 1.0 / CLEAR_GAP,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use sudoku_core::seeded_rng;

    use super::*;

    /// The verdict on three sets within 25 s. Runs take 50 ms with uniform `noise`, drift upwards,
    /// are 2% faster when they go second, and now and then take five times as long.
    fn simulate(slowdown: f64, noise: f64, seed: u64) -> Verdict {
        let (mut rng, mut clock) = (seeded_rng(seed, 0), 0.0);
        let mut sets = [(); 3].map(|()| Pairs::new(1.03, 3));
        while clock < 25.0 {
            let undecided = sets.iter_mut().filter(|pairs| pairs.verdict().is_undecided());
            let Some(pairs) = undecided.min_by_key(|pairs| pairs.times.len()) else { break };
            let mut times = [0.0; 2];
            for (side, place) in random_order(&mut rng).into_iter().zip([1.0, 0.98]) {
                let outlier = if rng.random_ratio(1, 20) { 5.0 } else { 1.0 };
                let machine = (1.0 + 0.016 * clock) * (1.0 + noise * rng.random::<f64>());
                times[side] = 0.05 * [1.0, slowdown][side] * place * outlier * machine;
                clock += times[side];
            }
            pairs.push(times);
        }
        sets.iter().map(Pairs::verdict).max().unwrap()
    }

    /// How many of 100 comparisons end in `verdict`.
    fn times_judged(verdict: Verdict, slowdown: f64, noise: f64) -> usize {
        (0..100).filter(|&seed| simulate(slowdown, noise, seed) == verdict).count()
    }

    #[test]
    fn equal_programs_pass() {
        assert!(times_judged(Verdict::NoRegression, 1.0, 0.02) >= 95);
        // Half of the 5% risk lies on this side.
        assert!(times_judged(Verdict::Regression, 1.0, 0.5) <= 2);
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
    fn heavy_noise_is_too_noisy() {
        assert!(times_judged(Verdict::TooNoisy, 1.0, 1.0) >= 95);
    }

    #[test]
    fn too_few_pairs_are_too_slow() {
        let mut pairs = Pairs::new(1.03, 1);
        (0..7).for_each(|_| pairs.push([2.0, 2.0]));
        assert_eq!(pairs.verdict(), Verdict::TooSlow);
        pairs.push([2.0, 2.0]);
        assert_eq!(pairs.verdict(), Verdict::NoRegression);
    }

    #[test]
    fn a_clear_gain_is_called_better() {
        assert_eq!(times_judged(Verdict::Better, 0.1, 0.1), 100);
    }

    #[test]
    fn a_few_very_slow_runs_contradict_a_better_median() {
        let mut pairs = Pairs::new(1.03, 1);
        (0..30).for_each(|_| pairs.push([1.0, 0.5]));
        assert!(!pairs.totals_disagree());
        pairs.push([1.0, 100.0]);
        assert_eq!((pairs.verdict(), pairs.totals_disagree()), (Verdict::Better, true));
    }
}
