//! Compares two saved reports.

use std::cmp::Ordering;

use sudoku_io::printable;

use super::verdict::{Comparison, Finding, Verdict};
use crate::error::{Error, Result};
use crate::format::Count;
use crate::report::{DatasetReport, Report, Scope, Timing};

/// Compares answers and guesses exactly, and times where they were taken alike.
///
/// Times from different runs cannot be paired, so `drift` widens `tolerance` for them. Both are
/// fractions.
pub fn reports(old: &Report, new: &Report, tolerance: f64, drift: f64) -> Result<Comparison> {
    let (mut findings, mut notes, mut answers_checked) = (Vec::new(), Vec::new(), true);
    let obstacle = why_times_differ(old, new);
    notes.extend(obstacle.iter().map(|why| format!("Times are not compared, because {why}.")));

    for before in &old.datasets {
        let name = printable(&before.name);
        let Some(after) = new.datasets.iter().find(|after| after.hash == before.hash) else {
            let why = "the new report has no dataset with the same puzzles";
            notes.push(format!("{name} is not compared, because {why}."));
            continue;
        };
        findings.extend([answers(&name, before, after), guesses(&name, before, after)]);
        for timing in before.timings.iter().filter(|_| obstacle.is_none()) {
            match counterpart(timing, after) {
                Ok(later) => {
                    findings.push(times(&name, timing, later, (1.0 + tolerance) * (1.0 + drift)));
                    answers_checked &= later.subject.peer.as_ref().is_none_or(|peer| peer.checked);
                }
                Err(why) => {
                    let label = timing.subject.label();
                    notes.push(format!("{name} ({label}) is not compared, because {why}."));
                }
            }
        }
    }
    if findings.is_empty() {
        return Err(Error::NothingInCommon);
    }
    for after in &new.datasets {
        if old.datasets.iter().all(|before| before.hash != after.hash) {
            notes.push(format!("{} is only in the new report.", printable(&after.name)));
        }
    }
    notes.extend(advice(&findings, drift));
    Ok(Comparison::new(findings, notes, tolerance, answers_checked))
}

fn why_times_differ(old: &Report, new: &Report) -> Option<String> {
    let (Some(before), Some(after)) = (&old.machine, &new.machine) else {
        return Some("a report has none".into());
    };
    let [before, after] = [before, after]
        .map(|machine| format!("{}, {} cores", printable(&machine.cpu), machine.cores));
    if before != after {
        return Some(format!("the CPUs differ ({before} and {after})"));
    }
    (old.seed != new.seed).then(|| "the seeds differ".into())
}

/// The timing of the same job in `after`, or why there is none.
fn counterpart<'a>(
    timing: &Timing,
    after: &'a DatasetReport,
) -> std::result::Result<&'a Timing, &'static str> {
    let label = timing.subject.label();
    match after.timings.iter().find(|later| later.subject.label() == label) {
        None => Err("the new report has no time for that solver, backend and thread count"),
        Some(later)
            if later.subject.scope == Scope::EndToEnd && later.shortened != timing.shortened =>
        {
            Err("only one report had the time to run the whole input")
        }
        Some(later) => Ok(later),
    }
}

fn answers(name: &str, before: &DatasetReport, after: &DatasetReport) -> Finding {
    let is_same = before.answers_hash == after.answers_hash;
    let verdict = if is_same { Verdict::NoRegression } else { Verdict::Regression };
    let start = |report: &DatasetReport| printable(&report.answers_hash).chars().take(8).collect();
    Finding::exact(name, "answers (hash)", [before, after].map(start), verdict)
}

fn guesses(name: &str, before: &DatasetReport, after: &DatasetReport) -> Finding {
    let verdict = match after.guesses.cmp(&before.guesses) {
        Ordering::Less => Verdict::Better,
        Ordering::Equal => Verdict::NoRegression,
        Ordering::Greater => Verdict::Regression,
    };
    let counts = [before, after].map(|report| Count(report.guesses).to_string());
    Finding::exact(name, "guesses", counts, verdict)
}

fn times(name: &str, before: &Timing, after: &Timing, threshold: f64) -> Finding {
    let ratio = before.interval().zip(after.interval()).map(|(old, new)| old.over(new));
    let verdict = if ratio.is_some() { Verdict::of(ratio, threshold) } else { Verdict::TooSlow };
    let rates = [before, after].map(|timing| format!("{}/s", timing.rate_text()));
    Finding { ratio, ..Finding::exact(name, &before.subject.label(), rates, verdict) }
}

fn advice(findings: &[Finding], drift: f64) -> Vec<String> {
    let has = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
    let mut notes = Vec::new();
    if findings.iter().any(|finding| finding.ratio.is_some()) {
        notes.push(format!("Times may also drift by {:.1}% between runs.", 100.0 * drift));
    }
    if has(Verdict::TooSlow) {
        let note = "A report has too few runs for an interval. Make it again with a longer --time.";
        notes.push(note.into());
    }
    if has(Verdict::TooNoisy) {
        let note = "Some times are too noisy. Make the reports with a longer --time or on a \
                    quieter machine, or compare the programs themselves.";
        notes.push(note.into());
    }
    notes
}
