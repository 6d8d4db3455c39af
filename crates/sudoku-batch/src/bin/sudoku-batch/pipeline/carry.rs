//! Writes the input's own columns to an output.

use sudoku_core::Grid;
use sudoku_io::{Answer, CsvBuffer, Layout, Row, column_names};

/// The header for rows that [`copy_row`] writes, after any `leading` columns.
pub fn copy_header(layout: &Layout, leading: &[&str]) -> CsvBuffer {
    let own = [leading, layout.grid_columns()].concat();
    header(&own, layout)
}

/// A header of a command's `own` columns and then the input's others.
pub fn header(own: &[&str], layout: &Layout) -> CsvBuffer {
    let mut csv = CsvBuffer::new(b'.');
    csv.values(column_names(own, &layout.other_columns())).end_row();
    csv
}

/// Writes a row as it was read, but for `change` to its puzzle and its stored answer.
#[inline(always)]
pub fn copy_row(csv: &mut CsvBuffer, layout: &Layout, row: Row, change: impl Fn(&Grid) -> Grid) {
    match row.puzzle() {
        Ok(puzzle) => csv.grid(&change(puzzle)),
        Err(bad) => csv.inert(bad.text),
    };
    if layout.has_answers() {
        match row.answer() {
            Answer::Grid(answer) => csv.grid(&change(answer)),
            Answer::Unreadable(text) => csv.inert(text),
            Answer::None => csv.value(b""),
        };
    }
    csv.values(row.others()).end_row();
}
