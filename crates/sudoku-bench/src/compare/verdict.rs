//! The outcome of a comparison, whichever way it was made.

use serde::Serialize;

use crate::format::{TextTable, escape_markdown};
use crate::statistics::Estimate;

/// Ordered so that the worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Clearly faster, fewer guesses, or right where the old program is wrong.
    Better,
    /// No slower than the tolerance allows.
    NoRegression,
    /// There were enough runs, and they do not agree.
    TooNoisy,
    /// Too few runs fitted the budget.
    TooSlow,
    /// Slower, more guesses, or other answers than a saved report has.
    Regression,
    /// An answer of the new program is wrong or missing.
    WrongAnswer,
}

impl Verdict {
    /// Judges a ratio of new time to old. It is a regression above `threshold`.
    pub(crate) fn of(ratio: Option<Estimate>, threshold: f64) -> Self {
        match ratio {
            Some(ratio) if ratio.low > threshold => Self::Regression,
            Some(ratio) if ratio.high < 1.0 / threshold => Self::Better,
            Some(ratio) if ratio.high <= threshold => Self::NoRegression,
            _ => Self::TooNoisy,
        }
    }

    pub(crate) fn is_undecided(self) -> bool {
        matches!(self, Self::TooNoisy | Self::TooSlow)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::NoRegression => "no regression",
            Self::TooNoisy => "too noisy to tell",
            Self::TooSlow => "too slow to tell",
            Self::Regression => "regression",
            Self::WrongAnswer => "wrong answer",
        }
    }
}

/// One thing compared on one dataset.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// The dataset's name.
    pub dataset: String,
    /// What was compared.
    pub measure: String,
    /// The old value, for people.
    pub old: String,
    /// The new value, for people.
    pub new: String,
    /// New time over old, with its confidence interval.
    pub ratio: Option<Estimate>,
    /// What follows from this alone.
    pub verdict: Verdict,
    /// The puzzles in each run of the pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzles: Option<u64>,
    /// The old and the new time of each pair of runs, in seconds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[f64; 2]>,
}

impl Finding {
    /// Something that does not depend on the machine.
    pub(crate) fn exact(
        dataset: &str,
        measure: &str,
        [old, new]: [String; 2],
        verdict: Verdict,
    ) -> Self {
        let (dataset, measure) = (dataset.into(), measure.into());
        Self { dataset, measure, old, new, ratio: None, verdict, puzzles: None, pairs: Vec::new() }
    }

    fn row(&self) -> Vec<String> {
        let ratio = self
            .ratio
            .map(|Estimate { median, low, high }| format!("{median:.3} ({low:.3} to {high:.3})"));
        vec![
            self.dataset.clone(),
            self.measure.clone(),
            self.verdict.name().into(),
            self.old.clone(),
            self.new.clone(),
            ratio.unwrap_or_default(),
        ]
    }
}

/// All the findings, and the verdict that follows.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The worst of the findings, and never better than [`Verdict::NoRegression`].
    pub verdict: Verdict,
    /// The slowdown that was tolerated, as a fraction.
    pub tolerance: f64,
    /// False if a program's output was ignored.
    pub answers_checked: bool,
    /// One for each dataset and measure.
    pub findings: Vec<Finding>,
    /// What was wrong, undecided or not compared, and why.
    pub notes: Vec<String>,
}

impl Comparison {
    pub(crate) fn new(
        findings: Vec<Finding>,
        notes: Vec<String>,
        tolerance: f64,
        answers_checked: bool,
    ) -> Self {
        let verdicts = findings.iter().map(|finding| finding.verdict);
        let verdict = verdicts.fold(Verdict::NoRegression, Verdict::max);
        Self { verdict, tolerance, answers_checked, findings, notes }
    }

    /// A table, the notes and the verdict, for a terminal or a pull request.
    pub fn markdown(&self) -> String {
        let header = &["set", "measure", "verdict", "old", "new", "new/old time (95%)"];
        let rows = self.findings.iter().map(Finding::row).collect();
        let table = TextTable { header, text_columns: 3, rows }.markdown();
        let notes: String =
            self.notes.iter().map(|note| format!("\n- {}", escape_markdown(note))).collect();
        let gap = if notes.is_empty() { "" } else { "\n" };
        let (verdict, percent) = (self.verdict.name(), 100.0 * self.tolerance);
        let caveat = if self.answers_checked { "" } else { ", answers not checked" };
        format!("{table}{notes}{gap}\nVerdict: **{verdict}** (tolerance {percent:.1}%{caveat})\n")
    }
}
