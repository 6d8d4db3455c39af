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
    let kept = plan.kept.as_ref();
    let table = kept.and_then(|layout| table_to_imitate(&layout.dialect, delimiter));
    let is_list =
        kept.is_some_and(|layout| matches!(layout.dialect, Dialect::Text { is_list: true, .. }));
    let adds_nothing = kept.is_some_and(|layout| layout.columns.len() == plan.columns.len())
        && plan.columns.iter().all(|planned| planned.column.content != Content::Foreign);
    let stays_bare = adds_nothing && (is_list || table.is_some_and(|table| table.header.is_none()));
    let has_mark = table.is_some() && kept.is_some_and(|layout| layout.has_byte_order_mark);
    let written_header = table.and_then(|table| table.header.clone());

    let encoder = CsvEncoder {
        delimiter: match table.map(|table| table.delimiter) {
            Some(Delimiter::Byte(own)) => own,
            _ => delimiter,
        },
        has_crlf: table.is_some_and(|table| table.has_crlf),
        // A line that was one field may hold the delimiter.
        can_copy: plan.kept_whole().is_some()
            && table.is_some_and(|table| table.delimiter != Delimiter::None || adds_nothing),
        tail: tail_of(&plan),
        plan,
    };
    let mark = if has_mark { "\u{feff}".as_bytes() } else { b"" };
    let header = [mark, &encoder.header(written_header)].concat();
    // With no rows, even a list gets a header, so that it reads back as an empty dataset.
    let head = if stays_bare { mark.to_vec() } else { header.clone() };
    (encoder, Frame { head, empty: header, ..Frame::default() })
}

/// The input's habits, if it is a table that an output with this `delimiter` can be like.
fn table_to_imitate(dialect: &Dialect, delimiter: u8) -> Option<&TableDialect> {
    let Dialect::Table(table) = dialect else { return None };
    let is_alike = match table.delimiter {
        Delimiter::None => true,
        // Where commas are decimal marks, CSV has semicolons.
        Delimiter::Byte(own) => own == delimiter || (own, delimiter) == (b';', b','),
        Delimiter::Spaces => false,
    };
    is_alike.then_some(table)
}

/// See [`CsvEncoder::tail`].
fn tail_of(plan: &Plan) -> Vec<usize> {
    let mut tail = Vec::new();
    for Planned { column, supplier } in plan.columns.iter().rev() {
        let is_plain = column.content == Content::Other && column.spread.is_none();
        match *supplier {
            Supplier::Input(index) if is_plain && tail.last().is_none_or(|&next| index < next) => {
                tail.push(index)
            }
            _ => break,
        }
    }
    tail.reverse();
    tail
}

impl CsvEncoder {
    fn buffer(&self) -> CsvBuffer {
        CsvBuffer::with_dialect(b'.', self.delimiter, self.has_crlf)
    }

    fn input_width(&self) -> usize {
        self.plan.kept.as_ref().map_or(0, |layout| layout.columns.len())
    }

    /// `written` is the input's own header, which is copied if it can be.
    fn header(&self, written: Option<Vec<u8>>) -> Vec<u8> {
        let mut csv = self.buffer();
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

    /// How many columns of the tail lie past the fields of the row at `position`.
    #[inline(always)]
    fn lacking(&self, batch: &Batch, position: usize) -> usize {
        let width = if self.tail.is_empty() { None } else { batch.row(position).width() };
        width.map_or(0, |width| self.tail.len() - self.tail.partition_point(|&at| at < width))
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
            let (start, lacking) = (csv.bytes.len(), self.lacking(batch, position));
            let first = left.map_or(0, |left| columns.len() - left);
            for planned in &columns[first..columns.len() - lacking] {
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
