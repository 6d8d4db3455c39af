//! What two programs have shown on one dataset, and how that is put to the user.

use super::paired::{NEW, OLD, Pairs};
use super::verdict::{Finding, Verdict};
use crate::dataset::Dataset;
use crate::format::{Count, duration, plural};
use crate::run::{Feed, Mistake};
use crate::sizing::Sizing;
use crate::statistics::median;

pub struct Contest<'a> {
    pub dataset: &'a Dataset,
    pub feed: Feed<'a>,
    /// That of the runs in `pairs`.
    pub sizing: Sizing,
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
    /// The budget allows a run `affordable` seconds.
    pub fn new(dataset: &'a Dataset, feed: Feed<'a>, pairs: Pairs, affordable: f64) -> Self {
        Self {
            dataset,
            sizing: Sizing::new(feed.sizes(), affordable, 2.0 * affordable),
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
        self.sizing.size() < self.sizing.sizes.whole && self.pairs.totals_disagree()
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
        let (puzzles, pairs) = (self.sizing.size() as u64, plural(times.len() as u64, "pair"));
        let measure = format!("time for {}, {pairs}", plural(puzzles, "puzzle"));
        Finding {
            ratio: self.pairs.ratio,
            puzzles: Some(puzzles),
            pairs: times.clone(),
            ..Finding::exact(name, &measure, [OLD, NEW].map(typical), verdict)
        }
    }

    /// The mistake that decided it, if one did.
    pub fn mistake_note(&self) -> Option<String> {
        let name = self.dataset.name();
        match &self.mistakes {
            [_, Some(mistake)] => Some(format!("NEW {}.", mistake.describe(name))),
            [Some(mistake), None] => Some(format!(
                "OLD {}. So times are not compared on this set.",
                mistake.describe(name)
            )),
            [None, None] => None,
        }
    }

    /// Says so if the new program did not get every puzzle.
    pub fn coverage_note(&self) -> Option<String> {
        let (checked, all) = (Count(self.checked as u64), self.dataset.cases.len() as u64);
        let (all, name) = (plural(all, "puzzle"), self.dataset.name());
        let note = format!("NEW was run and checked on {checked} of the {all} of {name}.");
        (self.unchecked() > 0).then_some(note)
    }
}

/// Why some contests are undecided after `time` seconds, and what to change.
pub fn advice(contests: &[Contest], time: f64) -> Vec<String> {
    let with = |verdict| contests.iter().filter(move |contest| contest.verdict() == verdict);
    let mut notes = Vec::new();
    let slowest = with(Verdict::TooSlow).min_by_key(|contest| contest.pairs.times.len());
    if let Some(Contest { dataset, pairs, .. }) = slowest {
        let (had, fewest) = (pairs.times.len(), pairs.fewest());
        let enough_time = (time * (3 * fewest) as f64 / had.max(1) as f64).ceil();
        notes.push(format!(
            "The runs are too slow for --time. It allowed {} on {}, and a verdict takes {fewest} \
             or more. Try --time {enough_time}, easier puzzles or a less busy machine.",
            plural(had as u64, "pair"),
            dataset.name()
        ));
    }
    if let Some(noisy) = with(Verdict::TooNoisy).find(|contest| !contest.is_uneven()) {
        notes.push(format!(
            "The times are too noisy, or the change is close to the tolerance, so an interval \
             still includes {:.3}. Raise --time or --tolerance, or use a quieter machine.",
            noisy.pairs.threshold
        ));
    }
    for uneven in with(Verdict::TooNoisy).filter(|contest| contest.is_uneven()) {
        notes.push(format!(
            "On {}, the totals (new/old {:.2}) contradict the typical pair, because a few puzzles \
             take most of the time. Raise --time, so that each run has more of them.",
            uneven.dataset.name(),
            uneven.pairs.total_ratio()
        ));
    }
    notes
}
