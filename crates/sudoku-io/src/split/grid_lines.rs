//! Splits grids that are written on nine lines.

use sudoku_core::BLANKS;

use super::{Chunk, Cursor, Fields, Record};
use crate::cells::{WRAPPING, parse_cell, parse_cells, resembles_grid};
use crate::error::Stop;
use crate::text::{is_comment, line_at};
use crate::{Fault, parse_grid};

/// The habits of a file that decide what its ambiguous lines mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridLines {
    /// `-` is a blank, so a line of nine of them is a row and not a rule.
    pub dashes_are_blanks: bool,
    /// Empty fields are blanks, so a line of bare commas is a row and not a gap.
    pub empties_are_blanks: bool,
    /// So many lines of bare commas stand between grids all the same.
    pub spacers: u8,
    /// An empty line in the middle of a band does not end the grid.
    pub double_spaced: bool,
}

enum Line {
    Row([u8; 9]),
    DamagedRow,
    WholePuzzle,
    /// A rule or a comment.
    Ignored,
    Empty,
    Title,
}

/// A grid of which some lines have been read.
struct Partial {
    digits: [u8; 81],
    /// It is a whole puzzle on one line, which the interpreter reads from the text.
    is_one_line: bool,
    rows: usize,
    fault: Option<Fault>,
    start: usize,
    end: usize,
    line: u64,
}

impl GridLines {
    /// Reads the blanks from the rows of which there is no doubt. `None` if there are no such rows.
    pub fn with_blanks_of(text: &[u8]) -> Option<Self> {
        let has_any = |line: &[u8], bytes: &[u8]| line.iter().any(|byte| bytes.contains(byte));
        let lines = text.split(|byte| b"\r\n".contains(byte)).take(2000);
        let rows = lines
            .filter(|line| has_any(line, b"0123456789."))
            .filter_map(|line| Some((line, nine_cells(line, 0)?)));
        let has_empty_cell = |(line, row): (&[u8], [u8; 9])| {
            row.contains(&0)
                && (!has_any(line, b".0_-*xX") || line.windows(2).any(|pair| pair == b",,"))
        };
        rows.clone().next().map(|_| Self {
            dashes_are_blanks: rows
                .clone()
                .any(|(line, row)| line.contains(&b'-') && row != [0; 9]),
            empties_are_blanks: rows.clone().any(has_empty_cell),
            spacers: 0,
            double_spaced: false,
        })
    }

    pub(super) fn split(
        self,
        chunk: Chunk,
        cursor: &mut Cursor,
        mut visit: impl FnMut(&Record),
    ) -> Result<usize, Stop> {
        let text = chunk.text;
        let mut fields = Fields::default();
        let mut finish = |grid: Partial| -> Result<(), Stop> {
            fields.clear();
            let fault = grid.fault.or((grid.rows < 9).then_some(Fault::GridRows(grid.rows)));
            let span = grid.start..grid.end;
            let value = match fault {
                None if !grid.is_one_line => {
                    fields.rewrite(text, |out| out.extend(grid.digits.map(|digit| b'0' + digit)))
                }
                _ => span.clone(),
            };
            fields.ranges.push(value);
            // Bare separators after the last grid are a spreadsheet's unused rows.
            if !text[span.clone()].iter().all(|byte| b" \t\r\n,;\"".contains(byte)) {
                visit(&Record { fault, ..Record::new(text, &fields, span, grid.line)? });
            }
            Ok(())
        };

        let (mut start, mut used, mut here, mut partial) = (0, 0, *cursor, None::<Partial>);
        while let Some((line, next)) = line_at(text, start, chunk.is_last) {
            let rows = partial.as_ref().map_or(0, |grid| grid.rows);
            let mut kind = self.classify(line, rows);
            if rows == 0 && here.spacers_due > 0 && is_bare_separators(line) {
                (kind, here.spacers_due) = (Line::Empty, here.spacers_due - 1);
            }
            let ends_grid = match kind {
                Line::Empty => rows % 3 != 0 && !self.double_spaced,
                Line::Title | Line::WholePuzzle => true,
                _ => false,
            };
            partial.take_if(|_| ends_grid).map_or(Ok(()), &mut finish)?;

            let end = start + line.len();
            let new = Partial {
                digits: [0; 81],
                is_one_line: false,
                rows: 0,
                fault: None,
                start,
                end,
                line: here.line,
            };
            match kind {
                Line::Row(_) | Line::DamagedRow => {
                    let grid = partial.get_or_insert(new);
                    match kind {
                        Line::Row(row) => grid.digits[9 * rows..][..9].copy_from_slice(&row),
                        _ => grid.fault = grid.fault.or(Some(Fault::GridRow(rows + 1))),
                    }
                    (grid.rows, grid.end, here.spacers_due) = (rows + 1, end, self.spacers);
                    partial.take_if(|grid| grid.rows == 9).map_or(Ok(()), &mut finish)?;
                }
                Line::WholePuzzle => finish(Partial { is_one_line: true, rows: 9, ..new })?,
                _ => super::check_length(line.len(), here.line)?,
            }
            (start, here.line) = (next, here.line + 1);
            if partial.is_none() || chunk.is_last {
                (used, *cursor) = (start, here);
            }
        }
        partial.filter(|_| chunk.is_last).map_or(Ok(()), &mut finish)?;
        Ok(used)
    }

    fn classify(self, line: &[u8], row_index: usize) -> Line {
        let count = |wanted: fn(&u8) -> bool| line.iter().filter(|byte| wanted(byte)).count();
        if let Ok(cells) = <[u8; 9]>::try_from(line)
            && cells.iter().fold(true, |all, byte| all & matches!(byte, b'.' | b'0'..=b'9'))
        {
            return Line::Row(cells.map(|byte| byte.saturating_sub(b'0')));
        } else if is_comment(line) {
            return Line::Ignored;
        } else if is_bare_separators(line) {
            let row = nine_cells(line, row_index).filter(|_| self.empties_are_blanks);
            return row.map_or(Line::Empty, Line::Row);
        }
        let is_rule = !line.iter().any(u8::is_ascii_alphanumeric)
            && line.iter().any(|byte| b"-=".contains(byte));
        match nine_cells(line, row_index) {
            Some(row) if !is_rule || (self.dashes_are_blanks && !line.contains(&b'+')) => {
                Line::Row(row)
            }
            _ if is_rule => Line::Ignored,
            _ if line.len() > 9 * 3 && (resembles_grid(line) || parse_grid(line).is_ok()) => {
                Line::WholePuzzle
            }
            _ if count(|byte| byte.is_ascii_digit() || b".xX,;".contains(byte)) >= 5
                && count(|byte| byte.is_ascii_alphabetic() && !b"xX".contains(byte)) <= 2 =>
            {
                Line::DamagedRow
            }
            _ if line.iter().any(u8::is_ascii_alphanumeric) => Line::Title,
            _ => Line::Ignored,
        }
    }
}

fn is_bare_separators(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t,;\"".contains(byte))
}

/// Reads the row of a grid whose index is `row_index`.
fn nine_cells(line: &[u8], row_index: usize) -> Option<[u8; 9]> {
    if let Ok(cells) = <[u8; 9]>::try_from(line)
        && cells.iter().all(|byte| byte.is_ascii_digit() || BLANKS.contains(byte))
    {
        return Some(cells.map(|byte| if byte.is_ascii_digit() { byte - b'0' } else { 0 }));
    }
    if let Some(separator) = b";\t,".iter().find(|separator| line.contains(separator)) {
        let fields = line.split(|byte| byte == separator);
        let trailing =
            line.trim_ascii_end().strip_suffix(&[*separator]).or(line.strip_suffix(&[*separator]));
        let is_indexed = fields.clone().next().and_then(parse_cell) == Some(row_index as u8)
            && line.first().is_some_and(u8::is_ascii_digit);
        let cells = parse_cells(fields.clone())
            .or_else(|| parse_cells(fields.skip(1)).filter(|_| is_indexed && trailing.is_none()))
            .or_else(|| parse_cells(trailing?.split(|byte| byte == separator)));
        if cells.is_some() {
            return cells;
        }
    }
    let is_drawing =
        |byte: u8| WRAPPING.contains(&byte) || b"|+!:,".contains(&byte) || !byte.is_ascii();
    parse_cells(line.chunks(1).filter(|cell| !is_drawing(cell[0])))
        .or_else(|| boxed_with_spaces(line))
}

/// A row such as `| 5 3   |   7   |       |` or `|5|3| | |7| | | | |`, whose blanks are spaces.
fn boxed_with_spaces(line: &[u8]) -> Option<[u8; 9]> {
    let boxes = line.split(|&byte| byte == b'|').filter(|part| !part.is_empty());
    let cells = boxes.clone().flat_map(|part| match part.len() {
        3 => [0, 1, 2].map(|at| &part[at..=at]),
        7 => [0..2, 2..4, 4..7].map(|range| &part[range]),
        _ => [&b"??"[..]; 3],
    });
    parse_cells(boxes).or_else(|| parse_cells(cells))
}
