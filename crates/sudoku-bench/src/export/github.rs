//! The report as github-action-benchmark reads it, with `tool: customBiggerIsBetter`.

use anyhow::Result;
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

pub fn github_json(report: &Report) -> Result<String> {
    let entries = report.datasets.iter().flat_map(|dataset| {
        // The action pastes names into Markdown and HTML as they are.
        let is_safe =
            |character: char| character.is_alphanumeric() || " .,-_/()".contains(character);
        let name = dataset.name.replace(|character| !is_safe(character), "_");
        dataset.timings.iter().map(move |timing| {
            let speed = timing.puzzles_per_second;
            Entry {
                name: format!("{name} ({})", timing.label()),
                unit: "puzzles/s",
                value: speed.median,
                range: format!("± {:.0}", (speed.high - speed.low) / 2.0),
                extra: format!("{} samples", timing.samples.len()),
            }
        })
    });
    Ok(serde_json::to_string_pretty(&entries.collect::<Vec<_>>())? + "\n")
}
