//! What two programs have shown on one dataset, and how that is put to the user.

use super::paired::{NEW, OLD, Pairs};
use super::verdict::{Finding, Verdict};
use crate::dataset::Dataset;
use crate::format::{Count, duration, plural};
use crate::run::{Feed, Mistake};
use crate::statistics::median;

pub struct Contest<'a> {
    pub dataset: &'a Dataset,
    pub feed: Feed<'a>,
    /// The puzzles in each run of `pairs`.
    pub size: usize,
    pub pairs: Pairs,
    /// The seconds spent on it, checking included.
    pub spent: f64,
    /// The first mistake of each side. After one, times mean nothing.
    pub mistakes: [Option<Mistake>; 2],
    /// How far into the workload the new program's answers have been found right.
    pub checked: usize,
    /// The size and the seconds of the new program's last run.
    pub last_new_run: Option<(usize, f64)>,
}

impl<'a> Contest<'a> {
    pub fn new(dataset: &'a Dataset, feed: Feed<'a>, pairs: Pairs) -> Self {
        Self {
            dataset,
            size: feed.least(),
            feed,
            pairs,
            spent: 0.0,
            mistakes: [None, None],
            checked: 0,
            last_new_run: None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.mistakes {
            [_, Some(_)] => Verdict::WrongAnswer,
            [Some(_), None] if self.checked == 0 => Verdict::TooSlow,
            [Some(_), None] => Verdict::Better,
            [None, None] if self.is_uneven() => Verdict::TooNoisy,
            [None, None] => self.pairs.verdict(),
        }
    }

    /// The puzzles as given that the new program has not answered.
    pub fn unchecked(&self) -> usize {
        self.dataset.cases.len().saturating_sub(self.checked)
    }

    fn is_uneven(&self) -> bool {
        self.size < self.feed.whole() && self.pairs.totals_disagree()
    }

    pub fn finding(&self) -> Finding {
        let (name, verdict) = (self.dataset.name(), self.verdict());
        if self.mistakes.iter().any(Option::is_some) {
            let word = |side: usize| match &self.mistakes[side] {
                Some(_) => "wrong".into(),
                None if side == NEW && self.checked > 0 => "right".into(),
                None => String::new(),
            };
            return Finding::exact(name, "answers", [OLD, NEW].map(word), verdict);
        }
        let times = &self.pairs.times;
        let typical = |side: usize| {
            let seconds: Vec<f64> = times.iter().map(|pair| pair[side]).collect();
            median(&seconds).map(duration).unwrap_or_default()
        };
        let (puzzles, pairs) = (self.size as u64, plural(times.len() as u64, "pair"));
        let measure = format!("time for {}, {pairs}", plural(puzzles, "puzzle"));
        Finding {
            ratio: self.pairs.ratio,
            puzzles: Some(puzzles),
            pairs: times.clone(),
            ..Finding::exact(name, &measure, [OLD, NEW].map(typical), verdict)
        }
    }

    /// Why the verdict is what it is, unless the table shows that. `time` was the budget.
    pub fn note(&self, time: f64) -> Option<String> {
        let name = self.dataset.name();
        let pairs = plural(self.pairs.times.len() as u64, "pair");
        Some(match (&self.mistakes, self.verdict()) {
            ([_, Some(mistake)], _) => format!("NEW {}.", mistake.describe(name)),
            ([Some(mistake), _], _) => {
                format!("OLD {}. So times are not compared on this set.", mistake.describe(name))
            }
            _ if self.is_uneven() => format!(
                "On {name}, the totals (new/old {:.2}) contradict the typical pair, because a few \
                 puzzles take most of the time. Raise --time, so that each run has more of them.",
                self.pairs.total_ratio()
            ),
            (_, Verdict::TooSlow) => {
                let fewest = self.pairs.fewest();
                let shortfall = (3 * fewest) as f64 / self.pairs.times.len().max(1) as f64;
                format!(
                    "On {name}, the programs are too slow. There was time for {pairs}, and a \
                     verdict takes {fewest} or more. Try --time {:.0}, or easier puzzles.",
                    (time * shortfall).ceil()
                )
            }
            (_, Verdict::TooNoisy) => format!(
                "On {name}, the times are too noisy, or the change is close to the tolerance. \
                 After {pairs}, the interval still includes {:.3}. Raise --time or --tolerance, \
                 or use a quieter machine.",
                self.pairs.threshold
            ),
            _ => return None,
        })
    }

    /// Says so if the new program did not get every puzzle.
    pub fn coverage_note(&self) -> Option<String> {
        let (checked, all) = (Count(self.checked as u64), self.dataset.cases.len() as u64);
        let (all, name) = (plural(all, "puzzle"), self.dataset.name());
        let note = format!("There was time to check NEW on {checked} of the {all} of {name}.");
        (self.unchecked() > 0).then_some(note)
    }
}
