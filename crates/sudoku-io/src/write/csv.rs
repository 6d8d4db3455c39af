//! Encodes rows as CSV or TSV. A row that needs no change is copied as it was written.

use fearless_simd::{Level, dispatch};

use super::batch::{Batch, Redraw, Scratch};
use super::csv_buffer::CsvBuffer;
use super::encoder::{Encoder, Frame, Piece};
use super::plan::{Plan, Planned, Supplier};
use crate::dialect::{Delimiter, Dialect, TableDialect};
use crate::error::Error;
use crate::layout::{Column, Content, Spread};
use crate::rows::Row;
use crate::scan::parse_grid;
use crate::text::past_line_end;
use crate::value::Value;

pub(crate) struct CsvEncoder {
    plan: Plan,
    delimiter: u8,
    has_crlf: bool,
    /// The input's records can stand as the first fields of the output's.
    can_copy: bool,
    /// The input's columns that end the output, in their order. Those past a short row's fields are
    /// written all at once.
    tail: Vec<usize>,
}

pub(crate) fn start(plan: Plan, delimiter: u8) -> (CsvEncoder, Frame) {
    // Where commas are decimal marks, CSV has semicolons.
    let table = plan.kept.as_ref().and_then(|layout| match &layout.dialect {
        Dialect::Table(table) => match table.delimiter {
            Delimiter::None => Some((table, delimiter)),
            Delimiter::Byte(own) if own == delimiter || (own, delimiter) == (b';', b',') => {
                Some((table, own))
            }
            _ => None,
        },
        _ => None,
    });
    let input_width = plan.kept.as_ref().map_or(0, |layout| layout.columns.len());
    let is_list = plan
        .kept
        .as_ref()
        .is_some_and(|layout| matches!(layout.dialect, Dialect::Text { is_list: true, .. }));
    let has_no_header = is_list || table.is_some_and(|(table, _)| table.header.is_none());
    let is_unchanged = plan.columns.len() == input_width
        && plan.columns.iter().all(|planned| planned.column.content != Content::Foreign);
    let table = table.map(|(table, delimiter)| (table.clone(), delimiter));
    let mut tail = Vec::new();
    for Planned { column, supplier } in plan.columns.iter().rev() {
        match *supplier {
            Supplier::Input(index)
                if column.content == Content::Other
                    && column.spread.is_none()
                    && tail.first().is_none_or(|&next| index < next) =>
            {
                tail.insert(0, index)
            }
            _ => break,
        }
    }
    let encoder = CsvEncoder {
        tail,
        delimiter: table.as_ref().map_or(delimiter, |&(_, delimiter)| delimiter),
        has_crlf: table.as_ref().is_some_and(|(table, _)| table.has_crlf),
        can_copy: plan.kept_whole().is_some()
            && table
                .as_ref()
                .is_some_and(|(table, _)| table.delimiter != Delimiter::None || is_unchanged),
        plan,
    };

    let has_mark = table.is_some()
        && encoder.plan.kept.as_ref().is_some_and(|layout| layout.has_byte_order_mark);
    let mark = if has_mark { "\u{feff}".as_bytes() } else { b"" };
    let header = [mark, &encoder.header(table.map(|(table, _)| table))].concat();
    // With no rows, even a list gets a header, so that it reads back as an empty dataset.
    let head = if has_no_header && is_unchanged { mark.to_vec() } else { header.clone() };
    (encoder, Frame { head, empty: header, ..Frame::default() })
}

impl CsvEncoder {
    fn buffer(&self) -> CsvBuffer {
        CsvBuffer::with_dialect(b'.', self.delimiter, self.has_crlf)
    }

    fn input_width(&self) -> usize {
        self.plan.kept.as_ref().map_or(0, |layout| layout.columns.len())
    }

    fn header(&self, table: Option<TableDialect>) -> Vec<u8> {
        let (mut csv, written) = (self.buffer(), table.and_then(|table| table.header));
        let own = &self.plan.columns[..self.input_width().min(self.plan.columns.len())];
        let width: usize = own.iter().map(|planned| planned.column.width()).sum();
        let has_every_field = |header: &&Vec<u8>| {
            header.iter().filter(|&&byte| byte == self.delimiter).count() + 1 == width
        };
        let copied = written.as_ref().filter(|_| self.can_copy).filter(has_every_field);
        copied.iter().for_each(|header| _ = csv.unquoted(header));
        for Planned { column, .. } in
            &self.plan.columns[if copied.is_some() { own.len() } else { 0 }..]
        {
            match &column.spread {
                Some(spread) if spread.names.iter().any(|name| !name.is_empty()) => {
                    _ = csv.values(&spread.names)
                }
                Some(_) => _ = csv.values((1..=81).map(|cell| format!("{}_{cell}", column.name))),
                // Such as the index that pandas writes.
                None if !column.is_named
                    && written.is_some()
                    && column.number == 1
                    && column.content == Content::Other =>
                {
                    _ = csv.value(b"")
                }
                None => _ = csv.value(column.name.as_bytes()),
            }
        }
        csv.end_row();
        csv.bytes
    }

    /// Copies the row's record if it can, and returns how many of the columns that leaves to write.
    #[inline(always)]
    fn copy(&self, row: Row, text: &[u8], csv: &mut CsvBuffer) -> Option<usize> {
        let span = row.regular_record().filter(|_| row.grid().is_some())?.span.range();
        let added = self.plan.columns.len() - self.input_width();
        if added > 0 {
            csv.unquoted(&text[span]);
        } else if span.end < text.len() || self.plan.is_one_piece {
            csv.bytes.extend_from_slice(&text[span.start..past_line_end(text, span.end, true)?]);
        } else {
            csv.unquoted(&text[span]).end_row();
        }
        Some(added)
    }
}

impl Encoder for CsvEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error> {
        let (mut csv, mut scratch) = (self.buffer(), Scratch::default());
        csv.bytes = std::mem::take(&mut piece.bytes);
        let can_copy = self.can_copy
            && batch.rows.origin().is_typical
            && matches!(batch.redraw, Redraw::Nothing);
        let (columns, text) = (&self.plan.columns[..], batch.rows.text());
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => for position in 0..batch.len() {
            let left = if can_copy { self.copy(batch.row(position), text, &mut csv) } else { None };
            if left == Some(0) {
                continue;
            }
            let start = csv.bytes.len();
            let width = if self.tail.is_empty() { None } else { batch.row(position).width() };
            let lacking = width.map_or(0, |width| self.tail.len() - self.tail.partition_point(|&column| column < width));
            for planned in &columns[columns.len() - left.unwrap_or(columns.len())..columns.len() - lacking] {
                push(&mut csv, planned, batch.value(position, planned, &self.plan, &mut scratch));
            }
            csv.bytes.resize(csv.bytes.len() + lacking, self.delimiter);
            // An empty line would be no row.
            if left.is_none() && csv.bytes.len() == start + 1 {
                csv.bytes.pop();
                csv.unquoted(b"\"\"");
            }
            csv.end_row();
        });
        piece.bytes = csv.bytes;
        Ok(())
    }
}

#[inline(always)]
fn push(csv: &mut CsvBuffer, Planned { column, supplier }: &Planned, value: Value) {
    match (value, &column.spread) {
        (_, Some(spread)) => push_cells(csv, column, spread, value),
        (Value::Grid(grid), _) => _ = csv.unquoted(&grid.to_ascii(column.blank)),
        (Value::Null, _) => _ = csv.unquoted(b""),
        (Value::Integer(number), _) => {
            _ = csv.unquoted(itoa::Buffer::new().format(number).as_bytes())
        }
        (Value::Text(text), _)
            if column.content == Content::Other
                || matches!(supplier, Supplier::Added(_)) && column.content != Content::Foreign =>
        {
            _ = csv.value(text)
        }
        _ => push_text(csv, column, &value.text()),
    }
}

/// Text that stood where a grid should be, and [`Content::Foreign`] text, go behind an apostrophe if a
/// spreadsheet would otherwise run them as a formula.
fn push_text(csv: &mut CsvBuffer, column: &Column, text: &[u8]) {
    let is_formula = matches!(
        (text, text.trim_ascii_start()),
        ([b'\t' | b'\r', ..], _) | (_, [b'=' | b'+' | b'-' | b'@', ..])
    );
    if is_formula
        && matches!(column.content, Content::Grids | Content::Foreign)
        && parse_grid(text).is_err()
    {
        csv.value(&[b"'", text].concat());
    } else {
        csv.value(text);
    }
}

fn push_cells(csv: &mut CsvBuffer, column: &Column, spread: &Spread, value: Value) {
    let text = value.text();
    let Ok(grid) = parse_grid(&text) else {
        push_text(csv, column, &text);
        (1..81).for_each(|_| _ = csv.unquoted(b""));
        return;
    };
    for &digit in grid.digits() {
        match digit {
            0 => csv.value(&spread.blank),
            _ => csv.unquoted(&[b'0' + digit]),
        };
    }
}
