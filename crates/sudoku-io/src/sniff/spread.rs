//! Finds the grids of a table that have a field for each cell.

use sudoku_core::Grid;

use super::sample::Sample;
use crate::dialect::ReadOptions;
use crate::error::Cause;
use crate::scan::parse_cell;
use crate::split::Record;

/// The first field of each such grid.
pub(super) fn find(
    sample: &Sample,
    names: &[String],
    has_header: bool,
    options: &ReadOptions,
) -> Result<Vec<usize>, Cause> {
    let rows = sample.with_grids().map(|line| &line.record);
    let rows: Vec<&Record> = rows.filter(|record| record.width() >= 81).take(64).collect();
    let cell = |row: usize, column: usize| {
        parse_cell(sample.field(rows[row], column)).filter(|_| column < rows[row].width())
    };
    find_spreads(rows.len(), cell, names, has_header, options)
}

/// The same for any table, given the `cell` in each row and field. Where small numbers stand next to a
/// grid, such as an index, the alignment with the fewest clashes is right.
pub(crate) fn find_spreads(
    rows: usize,
    cell: impl Fn(usize, usize) -> Option<u8>,
    names: &[String],
    has_header: bool,
    options: &ReadOptions,
) -> Result<Vec<usize>, Cause> {
    let is_cell_column = |column: usize| {
        let is_index =
            ["id", "index"].iter().any(|index| names[column].eq_ignore_ascii_case(index));
        let is_pandas_index = column == 0 && has_header && names[0].is_empty();
        !is_index
            && !is_pandas_index
            && 2 * (0..rows).filter(|&row| cell(row, column).is_some()).count() > rows
    };
    let legal_grids = |first: usize| {
        let grid_of = |row: usize| {
            Grid::from_digits(std::array::from_fn(|at| cell(row, first + at).unwrap_or(u8::MAX)))
                .ok()
        };
        (0..rows).filter_map(grid_of).filter(|grid| grid.clash().is_none()).count()
    };
    let is_asked = |first: usize| {
        options.column.as_ref().is_some_and(|asked| {
            asked.parse() == Ok(first + 1) || names[first].eq_ignore_ascii_case(asked)
        })
    };

    let (mut spreads, mut start) = (Vec::new(), 0);
    while start + 81 <= names.len() && rows > 0 {
        let length = (start..names.len()).take_while(|&column| is_cell_column(column)).count();
        let grids_from = |first: usize| (0..length / 81).map(move |grid| first + 81 * grid);
        let score =
            |first: usize| (is_asked(first), grids_from(first).map(legal_grids).sum::<usize>());
        let alignments = start..=start + (length % 81).min(8);
        let highest = alignments.clone().map(score).max();
        match alignments
            .filter(|&first| length >= 81 && Some(score(first)) == highest)
            .collect::<Vec<_>>()[..]
        {
            [] => {}
            [first] => spreads.extend(grids_from(first)),
            [first, second, ..] => {
                let (first, second) = (first + 1, second + 1);
                return Err(Cause::Unclear(format!(
                    "the 81 cells could start in column {first} or {second}; choose with --column"
                )));
            }
        }
        start += length + 1;
    }
    Ok(spreads)
}

/// The text of the first blank among the 81 fields from `first`.
pub(super) fn blank(sample: &Sample, first: usize) -> Vec<u8> {
    let mut cells =
        sample.with_grids().flat_map(|line| sample.fields(&line.record).skip(first).take(81));
    cells.find(|field| parse_cell(field) == Some(0)).unwrap_or(b"0").to_vec()
}
