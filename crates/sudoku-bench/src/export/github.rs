//! The report as github-action-benchmark reads it.

use serde::Serialize;

use crate::report::Report;

#[derive(Serialize)]
struct Entry {
    name: String,
    unit: &'static str,
    value: f64,
    range: String,
    extra: String,
}

/// JSON for github-action-benchmark, with `tool: customBiggerIsBetter`.
pub fn github_json(report: &Report) -> String {
    let entries = report.datasets.iter().flat_map(|dataset| {
        dataset.timings.iter().map(|timing| {
            let speed = timing.puzzles_per_second;
            let bound = if timing.abandoned > 0 { ", an upper bound" } else { "" };
            Entry {
                name: plain(&format!("{} ({})", dataset.name, timing.subject.label())),
                unit: "puzzles/s",
                value: speed.median,
                range: format!("± {:.0}", (speed.high - speed.low) / 2.0),
                extra: format!("{} samples{bound}", timing.samples.len()),
            }
        })
    });
    let entries: Vec<Entry> = entries.collect();
    serde_json::to_string_pretty(&entries).expect("texts and numbers are valid JSON") + "\n"
}

/// The action pastes names into Markdown and HTML as they are.
fn plain(name: &str) -> String {
    let is_safe = |character: char| character.is_alphanumeric() || " .,-_/()".contains(character);
    name.replace(|character| !is_safe(character), "_")
}
