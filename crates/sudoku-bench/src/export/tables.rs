//! The report as tables, for a terminal or as Markdown.

use crate::format::{Count, TextTable, escape_markdown, rate, share, significant};
use crate::report::{DatasetReport, Report, Timing};

pub fn terminal(report: &Report) -> String {
    render(report, TextTable::plain, str::to_owned)
}

pub fn markdown(report: &Report) -> String {
    render(report, TextTable::markdown, escape_markdown)
}

fn render(report: &Report, table: fn(&TextTable) -> String, text: fn(&str) -> String) -> String {
    let header = &["set", "puzzles", "guesses/puzzle", "no guess", "worst guesses", "on line"];
    let mut parts = vec![table(&TextTable {
        header,
        text_columns: 1,
        rows: report.datasets.iter().map(work_row).collect(),
    })];
    if let Some(machine) = &report.machine {
        let timings = || {
            report
                .datasets
                .iter()
                .flat_map(|dataset| dataset.timings.iter().map(move |timing| (dataset, timing)))
        };
        let header =
            &["set", "timed", "backend", "threads", "puzzles/s", "95% interval", "ns/puzzle"];
        parts.push(table(&TextTable {
            header,
            text_columns: 3,
            rows: timings().map(speed_row).collect(),
        }));
        if timings().any(|(_, timing)| timing.abandoned > 0) {
            parts.push(
                "\"at most\" marks a set on which the reference solver gave up on some puzzles.\n"
                    .into(),
            );
        }
        parts.push(text(&format!(
            "{}, {} cores; sudoku-batch {} ({})\n",
            machine.cpu, machine.cores, machine.version, machine.build
        )));
    }
    parts.join("\n")
}

fn work_row(dataset: &DatasetReport) -> Vec<String> {
    vec![
        dataset.name.clone(),
        Count(dataset.puzzles).to_string(),
        format!("{:.2}", dataset.guesses as f64 / dataset.puzzles as f64),
        share(dataset.without_guessing, dataset.puzzles),
        Count(dataset.worst.guesses.into()).to_string(),
        dataset.worst.line.to_string(),
    ]
}

fn speed_row((dataset, timing): (&DatasetReport, &Timing)) -> Vec<String> {
    let speed = timing.puzzles_per_second;
    vec![
        dataset.name.clone(),
        timing.scope.name().into(),
        timing.backend.clone(),
        timing.threads.to_string(),
        format!("{}{}", if timing.abandoned > 0 { "at most " } else { "" }, rate(speed.median)),
        format!("{} to {}", rate(speed.low), rate(speed.high)),
        significant(1e9 / speed.median),
    ]
}
