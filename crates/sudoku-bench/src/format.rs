//! Numbers and tables for people to read.

use comfy_table::{CellAlignment, Table, presets};
pub use indicatif::HumanCount as Count;

/// About three significant digits.
pub fn significant(value: f64) -> String {
    let decimals = if value >= 100.0 {
        0
    } else if value >= 10.0 {
        1
    } else {
        2
    };
    format!("{value:.decimals$}")
}

/// Such as `12.3 M`.
pub fn rate(per_second: f64) -> String {
    match per_second {
        1e6.. => format!("{} M", significant(per_second / 1e6)),
        1e3.. => format!("{} k", significant(per_second / 1e3)),
        0.0001..0.1 => format!("{per_second:.4}"),
        _ => significant(per_second),
    }
}

/// Such as `12.3 ms`.
pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{} ms", significant(seconds * 1e3))
    } else {
        format!("{} s", significant(seconds))
    }
}

/// One decimal, but never `100.0%` for less than all, nor `0.0%` for more than none.
pub fn share(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    match percent {
        99.9.. if part < whole => "99.9%".into(),
        ..0.05 if part > 0 => "<0.1%".into(),
        _ => format!("{percent:.1}%"),
    }
}

/// Such as `1 row` or `1,000 rows`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", Count(count), if count == 1 { "" } else { "s" })
}

/// Rows of text under a header.
pub struct TextTable {
    /// The columns' names.
    pub header: &'static [&'static str],
    /// The first so many columns are text, and the rest are numbers.
    pub text_columns: usize,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    /// As aligned text.
    pub fn plain(&self) -> String {
        self.render(presets::NOTHING, str::to_owned)
    }

    /// As Markdown, in which every cell stays text.
    pub fn markdown(&self) -> String {
        self.render(presets::ASCII_MARKDOWN, escape_markdown)
    }

    fn render(&self, style: comfy_table::TableStyle, escape: fn(&str) -> String) -> String {
        let mut table = Table::new();
        table.load_style(style).set_header(self.header);
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| escape(cell))));
        table
            .column_iter_mut()
            .skip(self.text_columns)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        table.trim_fmt() + "\n"
    }
}

/// Keeps text from becoming markup, HTML or a link.
pub fn escape_markdown(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '@' | '$' | '!' | ':' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
