//! Bar charts in text.

use crate::format::{Count, share};

const BAR_WIDTH: f64 = 40.0;

/// A bar that is `part` of the full width, from 0 to 1. Any part above 0 shows.
pub fn bar(part: f64) -> String {
    let eighths = (8.0 * BAR_WIDTH * part).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A line for each label, with its rows, their share of all, and a bar.
pub fn histogram(bars: &[(String, u64)]) -> String {
    let rows = bars.iter().map(|&(_, rows)| rows);
    let (total, tallest) = (rows.clone().sum(), rows.max().unwrap_or(0).max(1));
    let width = Count(tallest).to_string().len();
    let line = |(label, rows): &(String, u64)| {
        let (count, drawn) = (Count(*rows).to_string(), bar(*rows as f64 / tallest as f64));
        format!("{label:>9}  {count:>width$} {:>6}  {drawn}", share(*rows, total))
            .trim_end()
            .to_owned()
            + "\n"
    };
    bars.iter().map(line).collect()
}
