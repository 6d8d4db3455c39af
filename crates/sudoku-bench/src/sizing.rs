//! Finds, by trial, how many puzzles one run should have.
//!
//! Runs start with one puzzle and grow. There is no separate stage of trials: once the size stays,
//! the runs at that size are the samples.

/// A run shorter than this, in seconds, is mostly the scheduler's noise.
const SHORTEST_RUN: f64 = 0.03;

/// A run should last this many start-ups, so that start-up hides little of a slowdown.
const STARTUPS_WANTED: f64 = 20.0;

/// A run must last this many start-ups, whatever it costs, or it says nothing about solving.
const STARTUPS_NEEDED: f64 = 3.0;

/// A few puzzles predict little about the next ones, so a size grows at most this many times.
const GROWTH: usize = 8;

/// A size is reconsidered after each of its first runs, in case a slow spell held it back.
const RUNS_TO_SETTLE: usize = 4;

#[derive(Clone, Copy)]
pub struct Sizing {
    /// The seconds that a run takes with nothing to solve.
    pub startup: f64,
    /// The seconds that the budget allows a run.
    pub affordable: f64,
    /// The size that covers the whole set.
    pub whole: usize,
    /// The seconds that the budget allows a run of the whole set.
    pub affordable_if_whole: f64,
    /// No size but `whole` is greater.
    pub most: usize,
}

impl Sizing {
    /// The size of the next run, given the seconds that each run of `size` took.
    pub fn next(&self, size: usize, seconds: impl ExactSizeIterator<Item = f64>) -> usize {
        if !(1..=RUNS_TO_SETTLE).contains(&seconds.len()) {
            return size;
        }
        let typical = mean_without_longest(&seconds.collect::<Vec<_>>());
        let per_puzzle = (typical - self.startup).max(typical / 20.0) / size as f64;
        let puzzles_in = |seconds: f64| ((seconds - self.startup) / per_puzzle) as usize;

        let longest = self.affordable.max(STARTUPS_NEEDED * self.startup);
        let long_enough = SHORTEST_RUN.max(STARTUPS_WANTED * self.startup).min(longest);
        let wanted = if puzzles_in(longest.max(self.affordable_if_whole)) >= self.whole {
            puzzles_in(long_enough).min(self.most).max(self.whole)
        } else {
            puzzles_in(longest).min(self.most)
        };
        let next = if size < self.most { wanted.min(GROWTH * size).min(self.most) } else { wanted };
        // Growing discards the samples so far, so a small gain is not worth it.
        let is_worth_it = 2 * next >= 3 * size || next == self.whole || next == self.most;
        if is_worth_it { next.max(size) } else { size }
    }
}

fn mean_without_longest(seconds: &[f64]) -> f64 {
    let longest = seconds.iter().copied().fold(0.0, f64::max);
    match seconds.len() {
        1 => longest,
        count => (seconds.iter().sum::<f64>() - longest) / (count - 1) as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZING: Sizing = Sizing {
        startup: 0.001,
        affordable: 0.2,
        whole: 3000,
        affordable_if_whole: 0.4,
        most: 1 << 18,
    };

    /// The size that stays, and the seconds spent before it. `time` gets the run's number and size.
    fn settle(sizing: Sizing, time: impl Fn(usize, f64) -> f64) -> (usize, f64) {
        let (mut size, mut seconds, mut discarded) = (1, Vec::new(), 0.0);
        for run in 0..100 {
            seconds.push(time(run, size as f64));
            let next = sizing.next(size, seconds.iter().copied());
            if next != size {
                discarded += seconds.drain(..).sum::<f64>();
                size = next;
            }
        }
        (size, discarded)
    }

    #[test]
    fn solvers_a_million_times_apart_get_runs_that_fit() {
        for per_puzzle in [2e-7, 2e-6, 2e-5, 2e-4, 2e-3, 2e-2, 2e-1] {
            let time = |size: f64| SIZING.startup + size * per_puzzle;
            let (size, discarded) = settle(SIZING, |_, size| time(size));
            assert!((0.02..=0.4).contains(&time(size as f64)), "{per_puzzle}: {size}");
            assert!(discarded < 0.5, "{per_puzzle}: {discarded}");
        }
    }

    #[test]
    fn a_puzzle_that_outlasts_the_budget_is_run_alone() {
        assert_eq!(settle(SIZING, |_, size| 2.0 * size), (1, 0.0));
    }

    #[test]
    fn the_whole_set_is_preferred_even_above_the_limit() {
        assert_eq!(settle(SIZING, |_, size| 0.001 + size * 1e-4).0, 3000);
        let large = Sizing { whole: 3_000_000, ..SIZING };
        assert_eq!(settle(large, |_, size| 0.001 + size * 1e-7).0, 3_000_000);
        assert_eq!(settle(large, |_, size| 0.001 + size * 2e-7).0, SIZING.most);
    }

    #[test]
    fn solving_outweighs_a_slow_start_up() {
        let (size, _) = settle(Sizing { startup: 1.0, ..SIZING }, |_, size| 1.0 + size * 1e-4);
        assert!((10_000..=20_000).contains(&size), "{size}");
    }

    #[test]
    fn one_slow_run_does_not_hold_the_size_back() {
        let time = |run, size| if run == 0 { 5.0 } else { 0.001 + size * 1e-4 };
        assert_eq!(settle(SIZING, time).0, 3000);
    }
}
