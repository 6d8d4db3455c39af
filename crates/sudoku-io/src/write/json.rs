//! Encodes rows as JSON Lines, or as an array of objects. A record from JSON keeps its own shape.

use fearless_simd::{Level, dispatch};
use sudoku_core::Grid;

use super::batch::{Batch, Redraw, Scratch};
use super::encoder::{Encoder, Frame, Piece};
use super::plan::{Plan, Planned};
use crate::dialect::Dialect;
use crate::error::Error;
use crate::layout::Layout;
use crate::split::json::{push_on_one_line, push_string};
use crate::value::Value;

pub(crate) struct JsonEncoder {
    plan: Plan,
    /// Each column's key, with a comma before it and a colon after.
    keys: Vec<Vec<u8>>,
    is_array: bool,
    /// The number of columns that a record of the input has, if those can stay as they are.
    copied: Option<usize>,
}

pub(crate) fn start(plan: Plan, is_array: bool) -> (JsonEncoder, Frame) {
    let key = |planned: &Planned| {
        let mut key = vec![b','];
        push_string(planned.column.name.as_bytes(), &mut key);
        key.push(b':');
        key
    };
    let is_json = |layout: &&Layout| {
        matches!(layout.dialect, Dialect::Json | Dialect::JsonLines | Dialect::JsonDocument)
    };
    let copied = plan.kept_whole().filter(is_json).map(|layout| layout.columns.len());
    let frame = match is_array {
        true => Frame {
            head: b"[".into(),
            separator_length: 1,
            tail: b"\n]\n",
            empty: b"[]\n".into(),
            has_rows: false,
        },
        false => Frame::default(),
    };
    (JsonEncoder { keys: plan.columns.iter().map(key).collect(), plan, is_array, copied }, frame)
}

impl JsonEncoder {
    /// Appends the row's record with its grids changed, and returns how many columns that wrote.
    #[inline(always)]
    fn copy(
        &self,
        batch: &Batch,
        position: usize,
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        let (width, text) = (self.copied?, batch.rows.text());
        let record =
            batch.row(position).regular_record().filter(|_| batch.rows.origin().is_typical)?;
        let span = record.span.range();
        // Only an object has room for more columns.
        if width < self.plan.columns.len()
            && (text[span.start] != b'{' || text[span.start + 1..].trim_ascii_start()[0] == b'}')
        {
            return None;
        }
        let mut copied = span.start;
        if !matches!(batch.redraw, Redraw::Nothing) {
            let places =
                batch.rows.fields.spans[record.fields.range()].iter().map(|span| span.range());
            let mut places: Vec<_> =
                places.enumerate().filter(|(_, place)| place.len() >= 81).collect();
            places.sort_unstable_by_key(|(_, place)| place.start);
            for (column, place) in places {
                let planned = &self.plan.columns[column];
                if let Some(value) = batch.changed(position, column, planned, &self.plan, scratch) {
                    push_on_one_line(&text[copied..place.start], out);
                    push(value, planned, out);
                    copied = place.end;
                }
            }
        }
        push_on_one_line(&text[copied..span.end], out);
        Some(width)
    }
}

impl Encoder for JsonEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error> {
        let (out, mut scratch) = (&mut piece.bytes, Scratch::default());
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => for position in 0..batch.len() {
            if self.is_array {
                out.extend_from_slice(b",\n");
            }
            let start = out.len();
            let written = self.copy(batch, position, &mut scratch, out).unwrap_or(0);
            if written < self.keys.len() {
                out.truncate(out.len() - usize::from(written > 0));
                for (key, planned) in self.keys.iter().zip(&self.plan.columns).skip(written) {
                    out.extend_from_slice(key);
                    push(batch.value(position, planned, &self.plan, &mut scratch), planned, out);
                }
                out[start] = b'{';
                out.push(b'}');
            }
            if !self.is_array {
                out.push(b'\n');
            }
        });
        Ok(())
    }

    fn keeps_surplus(&self, batch: &Batch) -> bool {
        self.copied.is_some() && batch.rows.origin().is_typical
    }
}

#[inline(always)]
pub(crate) fn push(value: Value, planned: &Planned, out: &mut Vec<u8>) {
    match value {
        Value::Grid(grid) => {
            match planned.column.native_type.as_ref().and_then(|native| native.list_length()) {
                Some(length) => push_lists(grid, length, out),
                None => {
                    out.push(b'"');
                    out.extend_from_slice(&grid.to_ascii(planned.column.blank));
                    out.push(b'"');
                }
            }
        }
        Value::Text(text) => push_string(text, out),
        Value::Json(json) => push_on_one_line(json, out),
        Value::Integer(number) => {
            out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes())
        }
        Value::Float(number) if number.is_finite() => out.extend_from_slice(&value.text()),
        Value::Null | Value::Float(_) => out.extend_from_slice(b"null"),
    }
}

/// Appends a grid as one list of 81 digits, or as a list of lists of nine.
fn push_lists(grid: &Grid, length: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(if length < 81 { b"[" } else { b"" });
    for list in grid.digits().chunks(length) {
        out.push(b'[');
        out.extend(list.iter().flat_map(|digit| [b'0' + digit, b',']));
        out.pop();
        out.extend_from_slice(b"],");
    }
    out.pop();
    out.extend_from_slice(if length < 81 { b"]" } else { b"" });
}
