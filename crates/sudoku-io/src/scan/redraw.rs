//! Changes the grids in some text, and leaves all else as it was written.

use std::ops::Range;

use sudoku_core::Grid;

use super::cell::{Cell, parse_run};
use super::line::{Line, LineReader};
use super::{Found, scan};
use crate::text::line_at;

/// Appends `text` to `out`, with `change` made to each grid. A grid with no blank gets `blank`.
///
/// Returns false if a grid is damaged, and so was left as it is.
pub(crate) fn redraw(
    text: &[u8],
    blank: u8,
    change: impl Fn(&Grid) -> Grid,
    out: &mut Vec<u8>,
) -> bool {
    if let Some(grid) = parse_run(text) {
        out.extend_from_slice(&change(&grid).to_ascii(blank_of(text).unwrap_or(blank)));
        return true;
    }
    let (mut copied, mut is_whole) = (0, true);
    scan(text, 0, |found| {
        let Some((grid, cells)) = found.grid.ok().zip(cells_of(text, &found)) else {
            is_whole = false;
            return;
        };
        let text_of = |cell: &Cell| &text[cell.place.clone()];
        let a_digit = cells.iter().find(|cell| cell.digit != 0).map_or(&b"1"[..], text_of);
        let respelled = |character: u8| {
            let at = a_digit.iter().position(u8::is_ascii_digit).unwrap_or(0);
            [&a_digit[..at], &[character], &a_digit[at + 1..]].concat()
        };
        let mut spellings: [Vec<u8>; 10] =
            std::array::from_fn(|digit| respelled(b'0' + digit as u8));
        if let Some(a_blank) = cells.iter().find(|cell| cell.digit == 0) {
            spellings[0] = text_of(a_blank).to_vec();
        }
        for (cell, &digit) in cells.iter().zip(change(&grid).digits()) {
            out.extend_from_slice(&text[copied..cell.place.start]);
            out.extend_from_slice(&spellings[usize::from(digit)]);
            copied = cell.place.end;
        }
    });
    out.extend_from_slice(&text[copied..]);
    is_whole
}

/// The character of the first blank in `text`, which is one grid.
#[inline]
pub(crate) fn blank_of(text: &[u8]) -> Option<u8> {
    let blanks: &[u8] = if text.len() == 81 { b".0_-*xX? " } else { b".0_*xX?" };
    text.iter().find(|byte| blanks.contains(byte)).copied()
}

/// Where the cells of a grid are. The scanner does not keep that, so each way to read them is tried.
fn cells_of(text: &[u8], found: &Found) -> Option<Vec<Cell>> {
    let digits = *found.grid.ok()?.digits();
    let is_the_grid = |cells: &[Cell]| cells.iter().map(|cell| cell.digit).eq(digits);
    let mut reader = LineReader::default();
    let mut readings = Vec::new();
    if found.span.len() == 81 {
        let places = found.span.clone().map(|at| at..at + 1);
        readings
            .push(digits.iter().zip(places).map(|(&digit, place)| Cell { digit, place }).collect());
    }
    reader.run.each(text, found.span.clone(), |run| readings.push(run.cells.clone()));

    // With and without a label on each row, and with and without the bare rows.
    let mut stacked = [const { Vec::new() }; 4];
    let mut start = found.span.start;
    while let Some((line, next)) = line_at(&text[..found.span.end], start, true) {
        match reader.read_fully(text, start..start + line.len()) {
            Line::Row(row) => {
                for (way, cells) in stacked.iter_mut().enumerate() {
                    if way < 2 || !row.is_bare {
                        cells.extend(reader.cells.iter().skip(way % 2).take(9).cloned());
                    }
                }
            }
            _ => readings.push(reader.cells.clone()),
        }
        start = next;
    }
    let mut cells = stacked.into_iter().chain(readings).find(|cells| is_the_grid(cells))?;
    cells.iter_mut().for_each(|cell| cell.place = with_quotes(text, cell.place.clone()));
    Some(cells)
}

/// Quotes belong to a cell, since a list may have numbers for digits and strings for blanks.
fn with_quotes(text: &[u8], place: Range<usize>) -> Range<usize> {
    match (text[..place.start].last(), text.get(place.end)) {
        (Some(before @ (b'"' | b'\'')), Some(after)) if before == after => {
            place.start - 1..place.end + 1
        }
        _ => place,
    }
}
