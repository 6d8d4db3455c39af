//! The outcome of a comparison, whichever way it was made.

use serde::Serialize;

use crate::format::{TextTable, escape_markdown};
use crate::statistics::Estimate;

/// Ordered so that the worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    NoRegression,
    TooNoisy,
    Regression,
}

impl Verdict {
    /// Judges a ratio of new time to old. It is a regression above `threshold`.
    pub fn of(ratio: Option<Estimate>, threshold: f64) -> Self {
        match ratio {
            Some(ratio) if ratio.low > threshold => Self::Regression,
            Some(ratio) if ratio.high < 1.0 / threshold => Self::Better,
            Some(ratio) if ratio.high <= threshold => Self::NoRegression,
            _ => Self::TooNoisy,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::NoRegression => "no regression",
            Self::TooNoisy => "too noisy to tell",
            Self::Regression => "regression",
        }
    }
}

/// One thing compared on one dataset.
#[derive(Serialize)]
pub struct Finding {
    pub dataset: String,
    pub measure: String,
    pub old: String,
    pub new: String,
    /// New time over old, with its confidence interval.
    pub ratio: Option<Estimate>,
    pub verdict: Verdict,
    /// The old and the new time of each pair of runs, in seconds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[f64; 2]>,
}

impl Finding {
    /// Something that does not depend on the machine.
    pub fn exact(dataset: &str, measure: &str, [old, new]: [String; 2], verdict: Verdict) -> Self {
        Self {
            dataset: dataset.into(),
            measure: measure.into(),
            old,
            new,
            ratio: None,
            verdict,
            pairs: Vec::new(),
        }
    }

    pub fn answers(dataset: &str, hashes: [&str; 2]) -> Self {
        let verdict =
            if hashes[0] == hashes[1] { Verdict::NoRegression } else { Verdict::Regression };
        Self::exact(
            dataset,
            "answers (hash)",
            hashes.map(|hash| sudoku_io::printable(hash).chars().take(8).collect()),
            verdict,
        )
    }
}

#[derive(Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub tolerance: f64,
    pub findings: Vec<Finding>,
    /// What was not compared, and why.
    pub notes: Vec<String>,
}

impl Comparison {
    pub fn new(findings: Vec<Finding>, notes: Vec<String>, tolerance: f64) -> Self {
        let verdict = findings
            .iter()
            .map(|finding| finding.verdict)
            .fold(Verdict::NoRegression, Verdict::max);
        Self { verdict, tolerance, findings, notes }
    }

    pub fn markdown(&self) -> String {
        let row = |finding: &Finding| {
            let ratio = finding.ratio.map(|Estimate { median, low, high }| {
                format!("{median:.3} ({low:.3} to {high:.3})")
            });
            let Finding { dataset, measure, old, new, verdict, .. } = finding;
            vec![
                dataset.clone(),
                measure.clone(),
                verdict.name().into(),
                old.clone(),
                new.clone(),
                ratio.unwrap_or_default(),
            ]
        };
        let header = &["set", "measure", "verdict", "old", "new", "new/old time (95%)"];
        let table =
            TextTable { header, text_columns: 3, rows: self.findings.iter().map(row).collect() }
                .markdown();
        let notes: String =
            self.notes.iter().map(|note| format!("\n- {}", escape_markdown(note))).collect();
        let gap = if notes.is_empty() { "" } else { "\n" };
        format!(
            "{table}{notes}{gap}\nVerdict: **{}** (tolerance {:.1}%)\n",
            self.verdict.name(),
            100.0 * self.tolerance
        )
    }
}
