//! Compares two saved `bench` reports.

use std::cmp::Ordering;

use anyhow::{Result, ensure};
use sudoku_io::printable;

use crate::format::{Count, rate};
use crate::report::{DatasetReport, Report, Timing, rate_of};
use crate::statistics::Estimate;
use crate::verdict::{Comparison, Finding, Verdict};

/// Times from different runs cannot be paired, so `drift` widens the tolerance for them.
pub fn compare(old: &Report, new: &Report, tolerance: f64, drift: f64) -> Result<Comparison> {
    let (mut findings, mut notes) = (Vec::new(), Vec::new());
    let obstacle = why_times_differ(old, new);
    notes.extend(obstacle.iter().map(|why| format!("Times are not compared, because {why}.")));

    for before in &old.datasets {
        let name = printable(&before.name);
        let Some(after) = new.datasets.iter().find(|after| after.hash == before.hash) else {
            notes.push(format!("{name} is not compared, because the new report has no dataset with the same puzzles."));
            continue;
        };
        findings.push(Finding::answers(&name, [&before.answers_hash, &after.answers_hash]));
        findings.push(guesses(&name, before, after));
        for timing in before.timings.iter().filter(|_| obstacle.is_none()) {
            let same = after.timings.iter().find(|other| other.label() == timing.label());
            match same.and_then(|same| times(&name, timing, same, (1.0 + tolerance) * (1.0 + drift))) {
                Some(finding) => findings.push(finding),
                None => notes.push(format!("{name} ({}) is not compared, because the new report has no time for that backend and thread count.", timing.label())),
            }
        }
    }
    let added = new
        .datasets
        .iter()
        .filter(|after| old.datasets.iter().all(|before| before.hash != after.hash));
    notes.extend(
        added.map(|after| format!("{} is only in the new report.", printable(&after.name))),
    );
    ensure!(
        !findings.is_empty(),
        "the reports have no dataset in common: their puzzles' hashes differ, so nothing can be compared"
    );
    if findings.iter().any(|finding| finding.ratio.is_some()) {
        notes.push(format!("Times may also drift by {:.1}% between runs.", 100.0 * drift));
    }
    Ok(Comparison::new(findings, notes, tolerance))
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

fn guesses(name: &str, before: &DatasetReport, after: &DatasetReport) -> Finding {
    let verdict = match after.guesses.cmp(&before.guesses) {
        Ordering::Less => Verdict::Better,
        Ordering::Equal => Verdict::NoRegression,
        Ordering::Greater => Verdict::Regression,
    };
    Finding::exact(
        name,
        "guesses",
        [before, after].map(|report| Count(report.guesses).to_string()),
        verdict,
    )
}

fn times(name: &str, before: &Timing, after: &Timing, threshold: f64) -> Option<Finding> {
    let (old, new) = (rate_of(&before.samples)?, rate_of(&after.samples)?);
    let ratio = Some(Estimate {
        median: old.median / new.median,
        low: old.low / new.high,
        high: old.high / new.low,
    });
    let rates = [old, new].map(|estimate| format!("{}/s", rate(estimate.median)));
    Some(Finding {
        ratio,
        ..Finding::exact(name, &before.label(), rates, Verdict::of(ratio, threshold))
    })
}
