//! The rows of JSON records. A member that holds grids deeper down is opened into dotted columns.

use std::ops::Range;

use super::held::{holds_grids, role_of};
use crate::error::{MAX_COLUMNS, Stop};
use crate::layout::Layout;
use crate::names::Name;
use crate::rows::Rows;
use crate::scan::{Fault, is_null, parse_grid};
use crate::split::json::{self, Framing, Piece, children};
use crate::split::{Chunk, Cursor, Fields, Record, Span};
use crate::text::excerpt;
use crate::value::Value;

/// Members deeper than this stay whole.
const MOST_LEVELS: usize = 8;

/// The keys that the records at the start of a file have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    members: Vec<Member>,
}

#[derive(Clone, Debug)]
struct Member {
    key: Vec<u8>,
    /// Its own members, if it is opened.
    inner: Shape,
    column: usize,
}

/// Visits the members of a value under their keys. A chat message's is its role, and any other
/// item's is its index.
#[inline]
fn each_member(
    text: &[u8],
    value: Range<usize>,
    mut visit: impl FnMut(&[u8], Range<usize>),
) -> Option<()> {
    if text[value.clone()].trim_ascii_start().starts_with(b"{") {
        return children(text, value, visit);
    }
    let (mut index, mut roles) = (0, Vec::new());
    children(text, value, |_, item| {
        let key = match role_of(text, item.clone()).filter(|_| index < MAX_COLUMNS) {
            Some(role) => {
                roles.push(role.clone());
                let turn = roles.iter().filter(|earlier| **earlier == role).count();
                if turn == 1 { role } else { format!("{role}_{turn}") }
            }
            None => index.to_string(),
        };
        visit(key.as_bytes(), item);
        index += 1;
    })
}

/// Whether `value` has members with grids, and is not itself a grid.
fn is_worth_opening(text: &[u8], value: Range<usize>, may_be_tuple: bool) -> bool {
    let json = text[value.clone()].trim_ascii();
    let is_tuple = || {
        may_be_tuple && parse_grid(json).is_err() && {
            let mut has_grid = false;
            children(text, value.clone(), |_, item| has_grid |= holds_grids(text, item));
            has_grid
        }
    };
    match json {
        [b'{', ..] => may_be_tuple || holds_grids(text, value),
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => holds_grids(text, value),
        [b'[', ..] => is_tuple(),
        _ => false,
    }
}

impl Shape {
    /// Adds the keys of a record.
    pub fn learn(&mut self, text: &[u8], record: Range<usize>) {
        if is_worth_opening(text, record.clone(), true) {
            self.learn_members(text, record, 1);
        }
    }

    fn learn_members(&mut self, text: &[u8], value: Range<usize>, level: usize) {
        each_member(text, value, |key, value| {
            let index = self.position(key, 0).unwrap_or(self.members.len());
            if index == self.members.len() && index <= MAX_COLUMNS {
                self.members.push(Member { key: key.to_vec(), inner: Self::default(), column: 0 });
            }
            if index <= MAX_COLUMNS
                && level < MOST_LEVELS
                && is_worth_opening(text, value.clone(), false)
            {
                self.members[index].inner.learn_members(text, value, level + 1);
            }
        });
    }

    /// Numbers the columns, and adds their names to `names`.
    pub fn name_columns(&mut self, prefix: &str, names: &mut Vec<String>) {
        for member in &mut self.members {
            let name = format!("{prefix}{}", String::from_utf8_lossy(&member.key));
            member.column = names.len();
            match member.inner.members.is_empty() {
                true => names.push(name),
                false => member.inner.name_columns(&(name + "."), names),
            }
        }
    }

    /// Records mostly repeat their keys in order, so the search starts at `likely`.
    #[inline]
    fn position(&self, key: &[u8], likely: usize) -> Option<usize> {
        match self.members.get(likely) {
            Some(member) if member.key == key => Some(likely),
            _ => (self.members.iter().position(|member| member.key == key)).or_else(|| {
                self.members.iter().position(|member| member.key.eq_ignore_ascii_case(key))
            }),
        }
    }

    /// Puts each member of `value` in its column, and gives those that have none to `surplus`.
    fn fill(
        &self,
        text: &[u8],
        value: Range<usize>,
        columns: &mut [Span],
        surplus: &mut impl FnMut(&[u8], Range<usize>),
    ) -> Option<()> {
        let mut likely = 0;
        each_member(text, value, |key, value| {
            let position = self.position(key, likely);
            likely = position.map_or(likely, |position| position + 1);
            match position.map(|position| &self.members[position]) {
                Some(member) if !member.inner.members.is_empty() => {
                    if member.inner.fill(text, value.clone(), columns, surplus).is_none() {
                        surplus(key, value);
                    }
                }
                Some(member) if columns[member.column].len() == 0 => {
                    columns[member.column] = value.into()
                }
                _ => surplus(key, value),
            }
        })
    }
}

pub(crate) struct RecordParser {
    pub framing: Framing,
    shape: Shape,
    /// The records are arrays of values, and not objects.
    has_tuples: bool,
    width: usize,
    puzzle: usize,
    answer: Option<usize>,
}

impl RecordParser {
    /// Until [`RecordParser::with_layout`], a record that is a bare value goes in the first column.
    pub fn new(framing: Framing, shape: Shape, has_tuples: bool, width: usize) -> Self {
        Self { framing, shape, has_tuples, width, puzzle: 0, answer: None }
    }

    pub fn with_layout(self, layout: &Layout) -> Self {
        Self { puzzle: layout.puzzle, answer: layout.answer, ..self }
    }

    #[inline(always)]
    pub fn parse(&self, chunk: Chunk, mut cursor: Cursor, rows: &mut Rows) -> Result<(), Stop> {
        let (text, mut fields) = (chunk.text, std::mem::take(&mut rows.fields));
        let split = json::split(
            self.framing,
            Chunk { text, is_last: true },
            &mut cursor,
            #[inline(always)]
            |piece| match piece {
                Piece::Record(record) => self.add(text, record, &mut fields, rows),
                Piece::Skipped(line) => rows.notes.skip(line..line + 1),
            },
        );
        rows.fields = fields;
        split?;
        if chunk.is_last && cursor.is_in_array { Err(json::cut_short(cursor.line)) } else { Ok(()) }
    }

    #[inline(always)]
    fn add(&self, text: &[u8], mut record: Record, fields: &mut Fields, rows: &mut Rows) {
        let (mut fault, mut left_out) = (None, None);
        let is_valid = self.read_fields(text, &mut record, fields, |key, value| {
            if is_null(&text[value.clone()]) {
                return;
            } else if let Some(variant) = Name::from_bytes(key).variant() {
                fault = Some(Fault::Variant(variant));
            } else if holds_grids(text, value) {
                fault = Some(Fault::StrayGrid);
            }
            left_out.get_or_insert_with(|| format!("the key {}", excerpt(key)));
        });

        if let Some(fault) = if is_valid { fault } else { Some(Fault::Json) } {
            // The whole record takes the puzzle's place, so that nothing is lost.
            let columns = &mut fields.spans[record.fields.range()];
            columns.fill(Span::default());
            columns[self.puzzle] = record.span;
            return rows.push_record(record, false, |_| Err(fault), |_| Err(Fault::Missing));
        }
        if let Some(key) = left_out {
            rows.surplus.push((rows.len(), key));
        }
        let value = |column| Value::Json(fields.get(text, &record, column));
        rows.push_fields(record, true, value(self.puzzle), self.answer.map_or(Value::Null, value));
    }

    /// Gives `record` a field for each column. Returns false if it is not JSON.
    #[inline(always)]
    pub fn read_fields(
        &self,
        text: &[u8],
        record: &mut Record,
        fields: &mut Fields,
        mut surplus: impl FnMut(&[u8], Range<usize>),
    ) -> bool {
        let start = fields.len();
        fields.spans.resize(start + self.width, Span::default());
        record.fields = (start..fields.len()).into();
        let (span, columns) = (record.span.range(), &mut fields.spans[start..]);
        let json = text[span.clone()].trim_ascii_start();
        let start = span.end - json.len();
        // Lines cut out of an array keep their commas.
        let json = json.trim_ascii_end();
        let span = start..start + json.strip_suffix(b",").unwrap_or(json).len();
        record.span = span.clone().into();
        match json.first() {
            Some(b'{') => self.shape.fill(text, span, columns, &mut surplus).is_some(),
            Some(b'[') if self.has_tuples => {
                self.shape.fill(text, span, columns, &mut surplus).is_some()
            }
            _ => {
                columns[self.puzzle] = record.span;
                json::value_length(json, 0).is_ok_and(|length| length == Some(span.len()))
                    || serde_json::from_slice::<serde_json::Value>(&text[span]).is_ok()
            }
        }
    }
}
