//! The samples of one timing, taken within a budget.

use std::time::{Duration, Instant};

use super::samplers::{Sampler, Taken};
use crate::error::Result;
use crate::report::{Sample, Scope, Subject, Timing};
use crate::sizing::{Sizes, Sizing};
use crate::statistics::FEWEST_SAMPLES;

/// A timing may overrun its budget by half of this to get the fewest samples. A process is stopped
/// only after all of it, so that a last run which was expected to fit survives a slow spell.
const GRACE: Duration = Duration::from_millis(500);

/// A budget is planned as this many runs: the fewest samples, and the smaller runs before them.
const PLANNED_RUNS: f64 = 10.0;

/// The time for one timing, in seconds.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Sampling goes on for this long.
    aim: f64,
    /// It may go on until this much has been timed, if the fewest samples need it.
    ceiling: f64,
}

impl Budget {
    pub const DEFAULT: Self = Self { aim: 1.9, ceiling: 15.0 };

    /// No less than it takes for runs that are long enough to time.
    pub fn fixed(seconds: f64) -> Self {
        let seconds = seconds.max(0.25);
        Self { aim: seconds, ceiling: seconds }
    }
}

pub struct Series<'a> {
    subject: Subject,
    sampler: Box<dyn Sampler + 'a>,
    budget: Budget,
    sizing: Sizing,
    startup: Option<f64>,
    /// At the present size.
    taken: Vec<Taken>,
    /// The seconds spent in all, checking included.
    pub spent: f64,
    /// The seconds spent in runs.
    timed: f64,
}

impl<'a> Series<'a> {
    pub fn new(subject: Subject, sampler: impl Sampler + 'a, sizes: Sizes, budget: Budget) -> Self {
        // Our own figures are compared between reports, so their runs are kept whole if possible.
        let if_whole = if subject.scope == Scope::Command { budget.aim } else { budget.ceiling };
        let sizing = Sizing::new(sizes, budget.aim / PLANNED_RUNS, if_whole / PLANNED_RUNS);
        Self {
            subject,
            sampler: Box::new(sampler),
            budget,
            sizing,
            startup: None,
            taken: Vec::new(),
            spent: 0.0,
            timed: 0.0,
        }
    }

    /// Whether the next run is expected to fit.
    pub fn wants_more(&self) -> bool {
        let Some(last) = self.taken.last() else { return true };
        let (size, startup) = (self.next_sizing().size(), self.sizing.startup);
        let solving = (last.sample.seconds - startup).max(0.0);
        let expected = startup + solving * size as f64 / self.sizing.size() as f64;
        let needs_more = self.taken.len() < FEWEST_SAMPLES || size != self.sizing.size();
        let ceiling = self.budget.ceiling + GRACE.as_secs_f64() / 2.0;
        self.spent + expected <= self.budget.aim || (needs_more && self.timed + expected <= ceiling)
    }

    pub fn take_sample(&mut self) -> Result<()> {
        let (started, is_first, sizing) =
            (Instant::now(), self.taken.is_empty(), self.next_sizing());
        if sizing.size() != self.sizing.size() {
            self.taken.clear();
        }
        self.sizing = sizing;
        let time_left = self.budget.ceiling + GRACE.as_secs_f64() - self.timed;
        let deadline = started + Duration::from_secs_f64(time_left.max(0.0));
        let taken = self.sampler.sample(sizing.size(), deadline)?;
        self.timed += taken.sample.seconds;
        if is_first && taken.abandoned == 0 {
            let before = Instant::now();
            let enough = Duration::from_secs_f64(self.budget.aim / 20.0);
            self.startup = self.sampler.startup(enough, deadline)?;
            self.sizing.startup = self.startup.unwrap_or_default();
            self.timed += before.elapsed().as_secs_f64();
        }
        self.taken.push(taken);
        self.spent += started.elapsed().as_secs_f64();
        Ok(())
    }

    pub fn into_timing(self) -> Timing {
        // The first run at a size warms up, unless it cannot be spared.
        let kept = &self.taken[usize::from(self.taken.len() > FEWEST_SAMPLES)..];
        let samples: Vec<Sample> = kept.iter().map(|taken| taken.sample).collect();
        let is_command = self.subject.scope == Scope::Command;
        Timing {
            abandoned: kept.iter().map(|taken| taken.abandoned).sum(),
            shortened: !is_command && self.sizing.size() < self.sizing.sizes.whole,
            ..Timing::new(self.subject, samples, self.startup.filter(|_| is_command))
        }
    }

    fn next_sizing(&self) -> Sizing {
        self.sizing.after(self.taken.iter().map(|taken| taken.sample.seconds))
    }
}
