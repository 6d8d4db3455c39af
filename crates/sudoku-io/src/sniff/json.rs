//! Finds where the records of JSON stand, and their keys.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::census::Census;
use super::columns::choose_columns;
use super::{Proposal, Sniffed};
use crate::dialect::{Dialect, ReadOptions};
use crate::error::{Cause, MAX_COLUMNS, Stop};
use crate::layout::{Column, ColumnType};
use crate::parse::{Parser, RecordParser, Shape, holds_grids, is_record};
use crate::rows::Notes;
use crate::scan::parse_grid;
use crate::split::json::{self, Framing, Piece, value_length};
use crate::split::{Chunk, Cursor, Fields, Record};
use crate::text::{count_line_ends, is_comment, lines};
use crate::value::Value;

/// More records than this say nothing new about the columns, unless the user asks for more.
const MOST_RECORDS: usize = 20_000;

fn content_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    lines(text).filter(|(_, line)| !line.trim_ascii().is_empty() && !is_comment(line))
}

/// Whether it starts as records do, or is valid JSON as far as it goes.
pub(super) fn is_json(head: Chunk) -> bool {
    let Some((start, _)) = content_lines(head.text).next() else { return false };
    let text = &head.text[start..];
    let marks: Vec<u8> =
        text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    match marks[..] {
        [b'{', b'"', ..] | [b'[', b'{', b'"'] => true,
        [b'{' | b'[', ..] => match serde_json::Deserializer::from_slice(text)
            .into_iter::<IgnoredAny>()
            .find_map(Result::err)
        {
            Some(error) if !error.is_eof() => {
                lines(text).nth(error.line() - 1).is_some_and(|(_, line)| is_comment(line))
            }
            _ => true,
        },
        _ => false,
    }
}

fn framing_of(text: &[u8]) -> Framing {
    let mut lines = content_lines(text).take(4);
    let Some((start, first)) = lines.next() else { return Framing::Lines };
    let is_one_value = |line: &[u8]| {
        value_length(line.trim_ascii(), 0)
            .is_ok_and(|length| length == Some(line.trim_ascii().len()))
    };
    let later: Vec<_> = lines.map(|(_, line)| line).collect();
    let is_object = first.trim_ascii_start().starts_with(b"{");
    // A first record that was cut must not swallow the others.
    let has_whole_lines = is_object
        && first.len() > 1
        && !later.is_empty()
        && later.iter().all(|line| line.starts_with(b"{") && is_one_value(line));
    let text = text[start..].trim_ascii_start();
    let is_grid = value_length(text, 0)
        .is_ok_and(|length| length.is_some_and(|length| parse_grid(&text[..length]).is_ok()));
    match () {
        _ if has_whole_lines || (is_one_value(first) && (is_object || !later.is_empty())) => {
            Framing::Lines
        }
        _ if is_object || is_grid => Framing::Values,
        _ => Framing::Array,
    }
}

fn records_of(framing: Framing, head: Chunk) -> (Vec<Record>, Option<Stop>) {
    let mut records = Vec::new();
    let split = json::split(framing, head, &mut Cursor::at_line(1), |piece| {
        if let Piece::Record(record) = piece {
            records.push(record);
        }
    });
    (records, split.err())
}

pub(super) fn sniff(
    head: Chunk,
    can_read_more: bool,
    options: &ReadOptions,
) -> Result<Proposal, Stop> {
    let framing = framing_of(head.text);
    let (records, stop) = records_of(framing, head);
    let is_item = framing == Framing::Array || records.len() > 1;
    let trimmed = |record: &Record| {
        let (span, json) = (record.span.range(), &head.text[record.span.range()]);
        span.end - json.trim_ascii_start().len()..span.start + json.trim_ascii_end().len()
    };
    let with_grids =
        records.iter().take(64).map(trimmed).filter(|span| holds_grids(head.text, span.clone()));
    let (singles, collections): (Vec<_>, Vec<_>) =
        with_grids.partition(|span| is_record(head.text, span.clone(), is_item));
    match stop {
        Some(stop) if records.is_empty() && !stop.is_too_long() => Err(stop),
        None if records.is_empty() && can_read_more => Ok(Proposal::ReadMore),
        _ if records.is_empty() && (stop.is_some() || !head.is_last) => Ok(Proposal::Document),
        _ if collections.len() > singles.len() => Ok(Proposal::Document),
        _ => {
            let dialect =
                if framing == Framing::Lines { Dialect::JsonLines } else { Dialect::Json };
            Ok(Proposal::Stream(Box::new(layout_of(
                head.text, framing, records, dialect, options,
            )?)))
        }
    }
}

/// The values at the top of a whole document.
pub(crate) fn document_values(text: &[u8]) -> Result<Vec<Range<usize>>, Stop> {
    let (mut values, mut at) = (Vec::new(), 0);
    while let Some((start, line)) = content_lines(&text[at..]).next() {
        let start = at + start + (line.len() - line.trim_ascii_start().len());
        let blame = |cause: Cause| cause.at(1 + count_line_ends(&text[..start]));
        let length = value_length(&text[start..], 0).map_err(|_| blame(Cause::TooDeep))?;
        let end = length.filter(|&length| length > 0).map_or(text.len(), |length| start + length);
        // Python writes `NaN`, which is no JSON but means no harm.
        let is_nan = |error: &serde_json::Error| {
            lines(&text[start..]).nth(error.line() - 1).is_some_and(|(_, line)| {
                line[error.column().clamp(1, line.len().max(1)) - 1..].starts_with(b"NaN")
            })
        };
        if let Some(error) = serde_json::from_slice::<IgnoredAny>(&text[start..end])
            .err()
            .filter(|error| length.is_none() || !is_nan(error))
        {
            let line = count_line_ends(&text[..start]) + error.line() as u64;
            let invalid = Cause::Json(format!("this is not valid JSON: {error}")).at(line);
            return Err(if error.is_eof() { json::cut_short(line) } else { invalid });
        }
        values.push(start..end);
        at = end;
    }
    Ok(values)
}

/// The layout of a document's records, which `text` has as JSON Lines.
pub(crate) fn sniff_document(text: &[u8], options: &ReadOptions) -> Result<Sniffed, Stop> {
    let (records, stop) = records_of(Framing::Lines, Chunk { text, is_last: true });
    stop.map_or(Ok(()), Err)?;
    let sniffed = layout_of(text, Framing::Lines, records, Dialect::JsonDocument, options)?;
    match sniffed.grids {
        0 => Err(super::refusal::no_puzzle(
            Chunk { text, is_last: true },
            &super::trial(&sniffed, Chunk { text, is_last: true }).0,
            None,
        )),
        _ => Ok(sniffed),
    }
}

fn layout_of(
    text: &[u8],
    framing: Framing,
    mut records: Vec<Record>,
    dialect: Dialect,
    options: &ReadOptions,
) -> Result<Sniffed, Stop> {
    let (mut shape, mut names) = (Shape::default(), Vec::new());
    records.iter().for_each(|record| shape.learn(text, record.span.range()));
    shape.name_columns("", &mut names);
    if names.len() > MAX_COLUMNS {
        return Err(Cause::TooManyColumns.at(1));
    }
    let is_array = |record: &Record| text[record.span.range()].trim_ascii_start().starts_with(b"[");
    let has_tuples = !names.is_empty()
        && 2 * records.iter().filter(|record| is_array(record)).count() > records.len();
    // The items of a tuple have only their places for names.
    let is_place = |name: &String| {
        (has_tuples || dialect == Dialect::JsonDocument) && name.parse::<usize>().is_ok()
    };
    names.iter_mut().filter(|name| is_place(name)).for_each(String::clear);
    names.resize(names.len().max(1), String::new());

    let parser = RecordParser::new(framing, shape, has_tuples, names.len());
    let (mut censuses, mut fields) = (vec![Census::default(); names.len()], Fields::default());
    let step =
        if options.sniff.is_some() { 1 } else { records.len().div_ceil(MOST_RECORDS).max(1) };
    for record in records.iter_mut().step_by(step) {
        fields.clear();
        if parser.read_fields(text, record, &mut fields, |_, _| ()) {
            censuses
                .iter_mut()
                .zip(fields.of(text, record))
                .for_each(|(census, field)| census.add(Value::Json(field)));
        }
    }
    let columns = names
        .iter()
        .zip(1..)
        .map(|(name, number)| Column::new(name, number, ColumnType::Json))
        .collect();
    let layout = choose_columns(dialect, columns, &censuses, options)?;
    let (grids, parser) =
        (censuses[layout.puzzle].grids(), Parser::Records(parser.with_layout(&layout)));
    Ok(Sniffed {
        layout,
        parser,
        first_byte: 0,
        notes: Notes::default(),
        grids,
        rows: records.len(),
    })
}
