//! Finds, by trial, how many puzzles one run should have.
//!
//! Runs start with one puzzle and grow. There is no separate stage of trials: once the size stays,
//! the runs at that size are the samples.

/// A run shorter than this, in seconds, is mostly the scheduler's noise.
const SHORTEST_RUN: f64 = 0.03;

/// A run should last this many start-ups, so that start-up hides little of a slowdown.
const STARTUPS_WANTED: f64 = 12.0;

/// A run must last this many start-ups, whatever it costs, or it says nothing about solving.
const STARTUPS_NEEDED: f64 = 3.0;

/// A few puzzles predict little about the next ones, so a size grows at most this many times.
const GROWTH: usize = 8;

/// A size is taken back when its runs last this many times what the budget allows.
const OVERSHOOT: f64 = 3.0;

/// A size is reconsidered after each of its first runs, in case a slow spell held it back.
const RUNS_TO_SETTLE: usize = 4;

/// The numbers of puzzles that a run can have.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// That of the first run.
    pub least: usize,
    /// The one that covers the whole set.
    pub whole: usize,
    /// No size but `whole` is greater.
    pub most: usize,
}

#[derive(Clone, Copy)]
pub struct Sizing {
    pub sizes: Sizes,
    /// The seconds that a run takes with nothing to solve.
    pub startup: f64,
    /// The seconds that the budget allows a run.
    affordable: f64,
    /// The seconds that it allows a run of the whole set.
    affordable_if_whole: f64,
    size: usize,
    /// Some puzzles took far longer than the first ones, so quick runs are no reason to grow again.
    has_overshot: bool,
}

impl Sizing {
    pub fn new(sizes: Sizes, affordable: f64, affordable_if_whole: f64) -> Self {
        let size = sizes.least;
        Self { sizes, startup: 0.0, affordable, affordable_if_whole, size, has_overshot: false }
    }

    /// The puzzles in a run.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The sizing for the next run, given the seconds that each run of this size took.
    #[must_use]
    pub fn after(self, seconds: impl ExactSizeIterator<Item = f64>) -> Self {
        if !(1..=RUNS_TO_SETTLE).contains(&seconds.len()) {
            return self;
        }
        let Self { sizes: Sizes { least, whole, most }, startup, size, .. } = self;
        let typical = mean_without_longest(&seconds.collect::<Vec<_>>());
        let per_puzzle = (typical - startup).max(typical / 20.0) / size as f64;
        let puzzles_in = |seconds: f64| ((seconds - startup) / per_puzzle) as usize;

        let longest = self.affordable.max(STARTUPS_NEEDED * startup);
        let longest_if_whole = self.affordable_if_whole.max(longest);
        if typical > OVERSHOOT * longest_if_whole && size > least {
            return Self {
                size: puzzles_in(longest).clamp(least, most),
                has_overshot: true,
                ..self
            };
        }
        let wanted = if self.has_overshot {
            puzzles_in(longest.min(STARTUPS_WANTED * startup)).min(most)
        } else if puzzles_in(longest_if_whole) >= whole {
            let long_enough = SHORTEST_RUN.max(STARTUPS_WANTED * startup).min(longest);
            puzzles_in(long_enough).min(most).max(whole)
        } else {
            puzzles_in(longest).min(most)
        };
        let next = if size < most { wanted.min(GROWTH * size).min(most) } else { wanted };
        // Growing discards the samples so far, so a small gain is not worth it.
        let is_worth_it = 2 * next >= 3 * size || next == whole || next == most;
        if is_worth_it { Self { size: next.max(size), ..self } } else { self }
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

    const MOST: usize = 1 << 18;
    const STARTUP: f64 = 0.001;

    /// For a set of `whole` puzzles, with 0.2 s for a run.
    fn sizing(whole: usize, startup: f64) -> Sizing {
        Sizing { startup, ..Sizing::new(Sizes { least: 1, whole, most: MOST }, 0.2, 0.4) }
    }

    /// The size that stays, and the seconds spent before it. `solving` gets the run's number and
    /// size, and gives its time without start-up.
    fn settle(mut sizing: Sizing, solving: impl Fn(usize, f64) -> f64) -> (usize, f64) {
        let (mut seconds, mut discarded) = (Vec::new(), 0.0);
        for run in 0..100 {
            seconds.push(sizing.startup + solving(run, sizing.size() as f64));
            let next = sizing.after(seconds.iter().copied());
            if next.size() != sizing.size() {
                discarded += seconds.drain(..).sum::<f64>();
            }
            sizing = next;
        }
        (sizing.size(), discarded)
    }

    #[test]
    fn solvers_a_million_times_apart_get_runs_that_fit() {
        for per_puzzle in [2e-7, 2e-6, 2e-5, 2e-4, 2e-3, 2e-2, 2e-1] {
            let (size, discarded) = settle(sizing(3000, STARTUP), |_, size| size * per_puzzle);
            assert!((0.02..=0.4).contains(&(size as f64 * per_puzzle)), "{per_puzzle}: {size}");
            assert!(discarded < 0.5, "{per_puzzle}: {discarded}");
        }
    }

    #[test]
    fn a_puzzle_that_outlasts_the_budget_is_run_alone() {
        assert_eq!(settle(sizing(3000, STARTUP), |_, size| 2.0 * size), (1, 0.0));
    }

    #[test]
    fn the_whole_set_is_preferred_even_above_the_limit() {
        assert_eq!(settle(sizing(3000, STARTUP), |_, size| size * 1e-4).0, 3000);
        assert_eq!(settle(sizing(3_000_000, STARTUP), |_, size| size * 1e-7).0, 3_000_000);
        assert_eq!(settle(sizing(3_000_000, STARTUP), |_, size| size * 2e-7).0, MOST);
    }

    #[test]
    fn solving_outweighs_a_slow_start_up() {
        let (size, _) = settle(sizing(3000, 1.0), |_, size| size * 1e-4);
        assert!((10_000..=20_000).contains(&size), "{size}");
    }

    #[test]
    fn easy_puzzles_among_hard_ones_do_not_keep_the_size_up() {
        let solving = |run, size| if run % 2 == 0 { 0.02 * size } else { size };
        assert_eq!(settle(sizing(3000, STARTUP), solving).0, 1);
    }

    #[test]
    fn one_stall_never_leaves_runs_that_are_mostly_start_up() {
        for stalled in 0..10 {
            let solving = |run, size| if run == stalled { 5.0 } else { size * 1e-5 };
            let (size, _) = settle(sizing(3000, STARTUP), solving);
            assert!(size as f64 * 1e-5 > 5.0 * STARTUP, "{stalled}: {size}");
        }
    }
}
