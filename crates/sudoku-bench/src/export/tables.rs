//! The report as tables, for a terminal or as Markdown.

use crate::format::{Count, TextTable, duration, escape_markdown, rate, share, significant};
use crate::report::{DatasetReport, Report, Scope, Timing};
use crate::statistics::median;

const SPEED_HEADER: [&str; 9] = [
    "set",
    "timed",
    "backend",
    "threads",
    "puzzles/s",
    "95% interval",
    "ns/puzzle",
    "start-up",
    "time over ours (95%)",
];

/// The columns before those that only commands fill.
const COMMON_COLUMNS: usize = 7;

/// The tables as aligned text.
pub fn terminal(report: &Report) -> String {
    render(report, TextTable::plain, str::to_owned)
}

/// The tables as Markdown.
pub fn markdown(report: &Report) -> String {
    render(report, TextTable::markdown, escape_markdown)
}

fn render(report: &Report, table: fn(&TextTable) -> String, text: fn(&str) -> String) -> String {
    let header = &["set", "puzzles", "guesses/puzzle", "no guess", "worst guesses", "on line"];
    let rows = report.datasets.iter().map(work_row).collect();
    let mut parts = vec![table(&TextTable { header, text_columns: 1, rows })];
    if let Some(machine) = &report.machine {
        let timings: Vec<&Timing> =
            report.datasets.iter().flat_map(|dataset| &dataset.timings).collect();
        let has_commands = timings.iter().any(|timing| timing.subject.scope == Scope::Command);
        let header = if has_commands { &SPEED_HEADER } else { &SPEED_HEADER[..COMMON_COLUMNS] };
        let mut rows: Vec<Vec<String>> = report.datasets.iter().flat_map(speed_rows).collect();
        rows.iter_mut().for_each(|row| row.truncate(header.len()));
        parts.push(table(&TextTable { header, text_columns: 3, rows }));
        parts.extend(footnotes(&timings).into_iter().map(|note| text(note) + "\n"));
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

fn speed_rows(dataset: &DatasetReport) -> impl Iterator<Item = Vec<String>> {
    dataset.timings.iter().map(|timing| {
        let subject = &timing.subject;
        let interval = timing.interval().map_or_else(
            || "too few runs".into(),
            |speed| format!("{} to {}", rate(speed.low), rate(speed.high)),
        );
        let ratio = timing.time_over_ours.map(|ratio| {
            let bound = if timing.abandoned > 0 { "at least " } else { "" };
            let [median, low, high] = [ratio.median, ratio.low, ratio.high].map(grouped);
            let interval = timing.interval().map(|_| format!(" ({low} to {high})"));
            format!("{bound}{median}x{}", interval.unwrap_or_default())
        });
        vec![
            dataset.name.clone(),
            subject.name() + if timing.shortened { " (in part)" } else { "" },
            subject.backend.clone().unwrap_or_default(),
            subject.threads.map(|threads| threads.to_string()).unwrap_or_default(),
            timing.rate_text(),
            interval,
            grouped(1e9 / timing.puzzles_per_second.median),
            timing.startup_seconds.map(duration).unwrap_or_default(),
            ratio.unwrap_or_default(),
        ]
    })
}

/// Such as `1.23` or `12,345`.
pub(super) fn grouped(value: f64) -> String {
    if value < 1000.0 { significant(value) } else { Count(value.round() as u64).to_string() }
}

fn footnotes(timings: &[&Timing]) -> Vec<&'static str> {
    type Test = fn(&Timing) -> bool;
    let notes: [(Test, &str); 5] = [
        (
            |timing| timing.startup_seconds.is_some(),
            "Where start-up is shown, the rate is that of the whole process without it.",
        ),
        (
            is_mostly_startup,
            "Start-up was most of some command's runs, so its rate is rough. Raise --time.",
        ),
        (
            |timing| timing.abandoned > 0,
            "\"at most\" marks a solver that gave up on some puzzles, or was stopped for time.",
        ),
        (
            |timing| timing.shortened,
            "\"in part\" marks runs on slices of the workload, as the whole did not fit --time.",
        ),
        (|timing| timing.interval().is_none(), "An interval needs six runs. Raise --time."),
    ];
    let applies = |(test, _): &(Test, &str)| timings.iter().any(|timing| test(timing));
    notes.into_iter().filter(applies).map(|(_, note)| note).collect()
}

fn is_mostly_startup(timing: &Timing) -> bool {
    let seconds: Vec<f64> = timing.samples.iter().map(|sample| sample.seconds).collect();
    timing.startup_seconds.zip(median(&seconds)).is_some_and(|(startup, run)| run < 2.0 * startup)
}
