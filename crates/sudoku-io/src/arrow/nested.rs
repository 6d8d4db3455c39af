//! Opens a nested field that holds grids, such as a chat, into dotted columns by the rules for JSON.

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use super::arrays::{Result, item_field};
use super::view::to_json;
use crate::parse::{RecordParser, Shape, holds_grids};
use crate::scan::is_null;
use crate::split::json::Framing;
use crate::split::{Fields, Record};
use crate::text::excerpt;
use crate::value::Value;

/// Each value is read as the only member of a record, which starts with this.
const RECORD_START: &[u8] = b"{\"\":";

/// Finds the members of one field.
pub(super) struct Opener(RecordParser);

/// The members in some rows of that field.
#[derive(Default)]
pub(super) struct Members {
    text: Vec<u8>,
    records: Vec<Record>,
    fields: Fields,
    /// The rows with a member that has no column, its description, and whether it holds a grid.
    pub surplus: Vec<(usize, String, bool)>,
}

fn has_members(data_type: &DataType) -> bool {
    match item_field(data_type) {
        Some((item, _)) => !item.data_type().is_numeric(),
        None => matches!(data_type, DataType::Struct(_) | DataType::Map(..)),
    }
}

impl Opener {
    /// An opener and the names of the members, if `sample` has grids in its members.
    pub fn learn(name: &str, sample: &ArrayRef) -> Result<Option<(Self, Vec<String>)>> {
        if !has_members(sample.data_type()) {
            return Ok(None);
        }
        let (members, mut shape, mut names) =
            (Members::as_records(sample)?, Shape::default(), Vec::new());
        members.records.iter().for_each(|record| shape.learn(&members.text, record.span.range()));
        shape.name_columns(name, &mut names);
        let parser = RecordParser::new(Framing::Lines, shape, false, names.len());
        Ok(names.iter().any(|member| member != name).then_some((Self(parser), names)))
    }

    pub fn open(&self, array: &ArrayRef) -> Result<Members> {
        let mut members = Members::as_records(array)?;
        let Members { text, records, fields, surplus } = &mut members;
        for (row, record) in records.iter_mut().enumerate() {
            let (mut first, mut has_grid) = (None, false);
            self.0.read_fields(text, record, fields, |key, value| {
                if !is_null(&text[value.clone()]) && &text[value.clone()] != b"[]" {
                    first.get_or_insert_with(|| format!("the member {}", excerpt(key)));
                    has_grid |= holds_grids(text, value);
                }
            });
            surplus.extend(first.map(|first| (row, first, has_grid)));
        }
        Ok(members)
    }
}

impl Members {
    fn as_records(array: &ArrayRef) -> Result<Self> {
        let mut members = Self::default();
        for json in &to_json(array)? {
            let start = members.text.len();
            for part in [RECORD_START, json.unwrap_or(b"null"), b"}"] {
                members.text.extend_from_slice(part);
            }
            members
                .records
                .push(Record { span: (start..members.text.len()).into(), ..Record::default() });
        }
        Ok(members)
    }

    pub fn value(&self, row: usize, member: usize) -> Value<'_> {
        match self.fields.get(&self.text, &self.records[row], member) {
            b"" | b"null" => Value::Null,
            json => Value::Json(json),
        }
    }

    /// Appends the row's whole value as JSON, with the JSON of some members replaced.
    pub fn rewrite(&self, row: usize, changes: &mut [(usize, Vec<u8>)], out: &mut Vec<u8>) {
        let record = &self.records[row];
        let place = |member: usize| self.fields.spans[record.fields.range()][member].range();
        changes.sort_unstable_by_key(|(member, _)| place(*member).start);
        let Range { start, end } = record.span.range();
        let mut copied = start + RECORD_START.len();
        for (member, json) in changes {
            out.extend_from_slice(&self.text[copied..place(*member).start]);
            out.extend_from_slice(json);
            copied = place(*member).end;
        }
        out.extend_from_slice(&self.text[copied..end - 1]);
    }
}
