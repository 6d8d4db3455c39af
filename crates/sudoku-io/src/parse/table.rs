//! The rows of delimited text. Below the titles, every line is a row unless [`is_no_row`] says so.

use std::hint::select_unpredictable;

use sudoku_core::Grid;

use crate::dialect::{Delimiter, TableDialect};
use crate::error::Stop;
use crate::layout::{Content, Layout};
use crate::rows::Rows;
use crate::scan::{Fault, grids, has_cells, parse_cell, parse_grid, scan};
use crate::split::{self, Chunk, Cursor, Fields, Record, Span};
use crate::text::{after_comment_mark, excerpt, is_comment, lines};
use crate::value::Value;

pub(crate) struct TableParser {
    pub dialect: TableDialect,
    /// The number of fields in a row.
    width: usize,
    /// The first field of each grid that has 81.
    spreads: Vec<usize>,
    puzzle: usize,
    puzzle_field: usize,
    answer: Option<usize>,
    /// The columns with no name, in which a grid would go unseen.
    unnamed: Vec<usize>,
    /// The last column is free text, which takes any further fields.
    ends_in_text: bool,
    /// The puzzles come first, and any other column has grids too.
    has_only_grids: bool,
    /// It is a list of answers, where an empty line is a missing one.
    keeps_every_line: bool,
}

impl TableParser {
    pub fn new(dialect: TableDialect, layout: &Layout) -> Self {
        let columns = &layout.columns;
        let is_text = |index: &usize| {
            columns[*index].content == Content::Other
                && *index != layout.puzzle
                && Some(*index) != layout.answer
        };
        Self {
            width: columns.iter().map(|column| column.width()).sum(),
            spreads: columns
                .iter()
                .filter(|column| column.spread.is_some())
                .map(|column| column.number - 1)
                .collect(),
            puzzle: layout.puzzle,
            puzzle_field: columns[layout.puzzle].number - 1,
            answer: layout.answer,
            unnamed: (0..columns.len())
                .filter(is_text)
                .filter(|&index| !columns[index].is_named)
                .collect(),
            keeps_every_line: layout.has_only_answers && columns.len() == 1,
            has_only_grids: matches!(
                dialect.delimiter,
                Delimiter::Byte(b',' | b';' | b'\t') | Delimiter::None
            ) && layout.puzzle == 0
                && (columns.iter())
                    .all(|column| column.content == Content::Grids && column.spread.is_none()),
            dialect,
            ends_in_text: is_text(&(columns.len() - 1)),
        }
    }

    #[inline(always)]
    pub fn parse(&self, text: &[u8], mut cursor: Cursor, rows: &mut Rows) -> Result<(), Stop> {
        let mut fields = std::mem::take(&mut rows.fields);
        let chunk = Chunk { text, is_last: true };
        let start = match self.width {
            1 if self.has_only_grids => {
                self.add_plain_rows::<1>(text, &mut cursor, &mut fields, rows)
            }
            2 if self.has_only_grids => {
                self.add_plain_rows::<2>(text, &mut cursor, &mut fields, rows)
            }
            _ => 0,
        };
        let split = split::table::split(
            self.dialect.delimiter,
            chunk,
            start,
            &mut cursor,
            &mut fields,
            #[inline(always)]
            |record, fields| self.add(text, record, fields, rows),
        );
        rows.fields = fields;
        split.map(drop)
    }

    /// Adds the rows that `text` starts with, for as long as they are `WIDTH` plain grids, and returns
    /// their length. Reading the grids proves that they hold no quote or delimiter, so none is sought.
    #[inline(always)]
    fn add_plain_rows<const WIDTH: usize>(
        &self,
        text: &[u8],
        cursor: &mut Cursor,
        fields: &mut Fields,
        rows: &mut Rows,
    ) -> usize {
        let ([delimiter, _], length) = (self.dialect.delimiter.bytes(), 82 * WIDTH - 1);
        let (mut start, mut unused) = (0, Grid::EMPTY);
        while let Some(line) = text.get(start..=start + length)
            && (WIDTH == 1 || line[81] == delimiter)
            && matches!(line[length], b'\n' | b'\r')
        {
            let (first, last) = (&line[..81], &line[length - 81..length]);
            if WIDTH == 2 && self.answer != Some(1) && !unused.set_from_plain(last) {
                break;
            }
            let answer =
                self.answer.map(|column| Value::Text(if column == 0 { first } else { last }));
            let (span, places) = (start..start + length, fields.len()..fields.len() + WIDTH);
            let record = Record {
                line: cursor.line,
                span: span.into(),
                fields: places.into(),
                ..Record::default()
            };
            if !rows.push_if_plain(record, true, Value::Text(first), answer.into()) {
                break;
            }
            let place = |field: usize| start + 82 * field..start + 82 * field + 81;
            fields.spans.extend((0..WIDTH).map(|field| Span::from(place(field))));
            start += length + 1 + usize::from(text[start + length..].starts_with(b"\r\n"));
            cursor.line += 1;
            cursor.is_set_off &= WIDTH == 1;
        }
        start
    }

    #[inline(always)]
    fn add(&self, text: &[u8], mut record: Record, fields: &mut Fields, rows: &mut Rows) {
        let is_regular = record.width() == self.width;
        let mut fault = None;
        if record.has_line_break && self.swallows_rows(&text[record.span.range()]) {
            fault = Some(Fault::SwallowedRows);
        } else if record.width() > self.width {
            fault = self.narrow(text, &mut record, fields, rows).err();
        }
        if !self.spreads.is_empty() {
            collapse(&self.spreads, text, &mut record, fields);
        }
        let field = |column| fields.get(text, &record, column);
        if self
            .unnamed
            .iter()
            .any(|&column| field(column).len() >= 81 && grids(field(column)).next().is_some())
        {
            fault = Some(Fault::StrayGrid);
        }

        match fault {
            None => {
                let answer = self.answer.map_or(Value::Null, |column| Value::Text(field(column)));
                rows.push_fields(record, is_regular, Value::Text(field(self.puzzle)), answer);
            }
            Some(fault) => {
                // The whole record takes the puzzle's place, so that nothing is lost.
                let start = record.fields.range().start;
                fields.spans.truncate(start);
                fields.spans.resize(start + self.puzzle, Span::default());
                fields.push(record.span);
                let record = Record { fields: (start..fields.len()).into(), ..record };
                rows.push_record(record, false, |_| Err(fault), |_| Err(Fault::Missing));
            }
        }
        if rows.get(rows.len() - 1).grid().is_none()
            && !self.keeps_every_line
            && is_no_row(&self.dialect, self.width, &text[record.span.range()], record.is_set_off)
        {
            rows.pop();
            rows.notes.skip(record.line..record.line + 1);
        }
    }

    /// Fits a record that has too many fields.
    #[cold]
    fn narrow(
        &self,
        text: &[u8],
        record: &mut Record,
        fields: &mut Fields,
        rows: &mut Rows,
    ) -> Result<(), Fault> {
        let (start, filled) = (record.fields.range().start, fields.filled_width(text, record));
        if filled > self.width {
            let from = self.width - usize::from(self.ends_in_text);
            let tail: Vec<_> = fields.of(text, record).take(filled).skip(from).collect();
            let tail = tail.join(&self.dialect.delimiter.bytes()[0]);
            if has_cells(&tail) {
                return Err(Fault::StrayGrid);
            } else if self.ends_in_text {
                fields.spans[start + from] = fields.rewrite(|out| out.extend(tail));
            } else if !is_no_row(
                &self.dialect,
                self.width,
                &text[record.span.range()],
                record.is_set_off,
            ) {
                rows.surplus.push((rows.len(), excerpt(&tail)));
            }
        }
        fields.spans.truncate(start + self.width);
        record.fields = (start..start + self.width).into();
        Ok(())
    }

    /// Whether a line within the quotes of `record` has a row's fields, with a puzzle in its place.
    #[cold]
    fn swallows_rows(&self, record: &[u8]) -> bool {
        let delimiters = self.dialect.delimiter.bytes();
        self.width > 1
            && lines(record).skip(1).any(|(start, line)| {
                if line.len() < 81 {
                    return false;
                }
                // The last line also has the fields that follow the closing quote.
                let is_last = start + line.len() == record.len();
                let end = line.iter().position(|&byte| byte == b'"').filter(|_| is_last);
                let fields: Vec<_> = line[..end.unwrap_or(line.len())]
                    .split(|byte| delimiters.contains(byte))
                    .collect();
                let has_puzzle = match self.spreads.contains(&self.puzzle_field) {
                    true => fields.len() >= self.puzzle_field + 81,
                    false => {
                        fields.get(self.puzzle_field).is_some_and(|field| parse_grid(field).is_ok())
                    }
                };
                has_puzzle && fields.len() > 1
            })
    }
}

/// Whether a line with no puzzle is to be skipped, in a table of `width` fields.
#[cold]
pub(crate) fn is_no_row(
    dialect: &TableDialect,
    width: usize,
    line: &[u8],
    is_set_off: bool,
) -> bool {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let is_only = |allowed: &[u8]| line.iter().all(|byte| allowed.contains(byte));
    // A lone `""` is how pandas writes a row whose only value is missing.
    let is_empty = is_only(b" \t,;:|\"\x1a") && line != b"\"\"";
    let is_rule = (3..81).contains(&line.len()) && is_only(b"-=_*~+|:,; \t");
    let is_header = dialect.header.as_ref().is_some_and(|header| header.eq_ignore_ascii_case(line));
    // PostgreSQL's dumps end a table with the first, and frame their comments with the second.
    let is_dump_mark = line == b"\\." || (line == b"--" && width > 1);
    if is_empty || is_rule || is_header || is_dump_mark {
        return true;
    }
    let (mut has_grid, mut is_commented_out) = (false, false);
    scan(line, 0, |found| {
        has_grid |= has_cells(&line[found.span]);
        is_commented_out |= found.is_commented;
    });
    if has_grid {
        return is_commented_out;
    } else if is_only(b"-=_*~+|:,; \t") && line.iter().filter(|&&byte| byte == b'-').count() > 81 {
        return true;
    }

    let [delimiter, _] = dialect.delimiter.bytes();
    let fields = line.split(|&byte| byte == delimiter);
    let is_shapeless = dialect.header.is_none() && dialect.delimiter.occurs_in_prose();
    let is_sentence =
        fields.clone().skip(1).any(|field| matches!(field, [b' ', b'a'..=b'z' | b'A'..=b'Z', ..]));
    let has_shape = width > 1 && fields.clone().count() == width && !is_sentence;
    let is_title =
        is_set_off && width > 1 && fields.count() == 1 && line.iter().any(u8::is_ascii_alphabetic);
    let is_spreadsheet_error =
        after_comment_mark(line).is_some() && line.split(|&byte| byte == delimiter).any(has_cells);
    (is_shapeless || is_title || (is_comment(line) && !has_shape)) && !is_spreadsheet_error
}

/// Makes one field of each 81 that start at `spreads`. It holds their cells as 81 characters or, if
/// they are no grid, their text.
#[inline(always)]
pub(crate) fn collapse(spreads: &[usize], text: &[u8], record: &mut Record, fields: &mut Fields) {
    let first = record.fields.range().start;
    for &spread in spreads.iter().rev() {
        let places = (first + spread).min(fields.len())..(first + spread + 81).min(fields.len());
        if places.is_empty() {
            continue;
        }
        let spans = &fields.spans[places.clone()];
        let value = match short_cells(text, spans) {
            Some(cells) => fields.rewrite(|out| out.extend_from_slice(&cells)),
            None => {
                let value =
                    any_cells(spans.iter().map(|&span| fields.text_of(text, span)).collect());
                fields.rewrite(|out| out.extend(value))
            }
        };
        fields.spans[places.start] = value;
        fields.spans.drain(places.start + 1..places.end);
    }
    record.fields = (first..fields.len()).into();
}

/// Reads 81 fields that are each empty or one character, without a branch for each.
#[inline(always)]
fn short_cells(text: &[u8], spans: &[Span]) -> Option<[u8; 81]> {
    let (mut cells, mut lengths) = ([0; 81], 0);
    for (cell, span) in cells.iter_mut().zip(spans.as_array::<81>()?) {
        let byte = text.get(span.range().start).copied();
        *cell =
            select_unpredictable((span.len() == 0) | (byte == Some(b' ')), b'.', byte.unwrap_or(0));
        // A value that was rewritten is not in `text`.
        lengths |= span.len() << u8::from(byte.is_none());
    }
    (lengths == 1).then_some(cells)
}

fn any_cells(fields: Vec<&[u8]>) -> Vec<u8> {
    let cells: Option<Vec<u8>> =
        fields.iter().map(|field| Some(b'0' + parse_cell(field)?)).collect();
    match cells {
        _ if fields.iter().all(|field| field.is_empty()) => Vec::new(),
        Some(cells) if cells.len() == 81 => cells,
        _ => fields.join(&b','),
    }
}
