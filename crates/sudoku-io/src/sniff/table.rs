//! Finds the delimiter of a table, and then its columns.

use super::columns::{Census, choose_columns};
use super::header::Sample;
use super::{Sniffed, spread};
use crate::dialect::{Delimiter, Dialect, ReadOptions, TableDialect};
use crate::error::Stop;
use crate::layout::{Column, ColumnType, Spread};
use crate::names::Name;
use crate::parse::{Parser, TableParser, collapse, is_no_row};
use crate::rows::Notes;
use crate::split::{Chunk, Fields, Record};
use crate::text::count_line_ends;
use crate::value::Value;

/// `None` if `head` is no table, unless the user insists.
pub(super) fn sniff(
    head: Chunk,
    is_insisted: bool,
    options: &ReadOptions,
) -> Result<Option<Sniffed>, Stop> {
    let is_present = |delimiter: &Delimiter| {
        let [one, other] = delimiter.bytes();
        *delimiter == Delimiter::None || memchr::memchr2(one, other, head.text).is_some()
    };
    let delimiters = match options.delimiter {
        Some(delimiter) => vec![delimiter],
        None => {
            Delimiter::KNOWN.iter().map(|&(delimiter, _)| delimiter).filter(is_present).collect()
        }
    };
    let mut best: Option<(Evidence, Sample)> = None;
    for delimiter in delimiters {
        let sample = Sample::new(delimiter, head, options);
        let evidence = weigh(&sample);
        if (evidence.is_table || is_insisted)
            && best.as_ref().is_none_or(|(best, _)| evidence > *best)
        {
            // Most lines have a grid and several fields, and nothing could say more for a table.
            let is_clear = evidence.is_table
                && evidence.bare_grids > 0
                && matches!(delimiter, Delimiter::Byte(_))
                && sample.width() > 1
                && evidence.has_known_name;
            best = Some((evidence, sample));
            if is_clear {
                break;
            }
        }
    }
    best.map(|(_, sample)| layout_of(sample, options)).transpose()
}

/// Compared field by field: the later ones only break ties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    is_table: bool,
    bare_grids: usize,
    has_known_name: bool,
    rows_with_grids: usize,
}

fn weigh(sample: &Sample) -> Evidence {
    let header = sample.header.map(|header| &sample.records[header]);
    let names = || header.into_iter().flat_map(|header| sample.fields(header));
    let has_known_name = names().any(|name| Name::from_bytes(name).is_known());
    let rows: Vec<_> = sample.rows_with_grids().collect();
    let bare_grids = rows.iter().map(|(_, grids)| grids.bare).sum();

    // A delimiter that parts a bracket from its mate divides a list, and not a row.
    let is_split = |record: &Record| {
        let first = sample.fields(record).next().unwrap_or_default();
        let count = |wanted: &[u8]| first.iter().filter(|byte| wanted.contains(byte)).count();
        sample.filled_width(record) - sample.leading_empty(record) > 1
            && count(b"([{") == count(b")]}")
    };
    let is_alike = |record: &Record| {
        header.is_some_and(|header| sample.filled_width(record) <= header.width())
    };
    let fitting = rows
        .iter()
        .filter(|(record, grids)| is_split(record) && (grids.bare > 0 || is_alike(record)));
    let is_drawn =
        |(_, grids): &&(&Record, _)| matches!(grids, super::header::Grids { bare: 1.., .. });
    let fitting = fitting
        .filter(|row| {
            is_drawn(row) || !matches!(sample.delimiter, Delimiter::Spaces | Delimiter::Byte(b':'))
        })
        .count();
    let lines = sample.records[sample.first_row..]
        .iter()
        .filter(|record| !sample.is_surely_no_row(record))
        .count();
    let is_name = |name: &[u8]| {
        str::from_utf8(name).is_ok_and(|name| {
            name.chars().all(|mark| mark.is_alphanumeric() || "_.-".contains(mark))
        })
    };
    let is_header_alone = sample.head.is_last
        && lines == 0
        && names().filter(|name| !name.is_empty()).count() > 1
        && names().all(is_name);
    let is_table = is_header_alone
        || (has_known_name && sample.header_fits_rows())
        || (2 * fitting > rows.len() && 2 * fitting > lines);
    Evidence { is_table, bare_grids, has_known_name, rows_with_grids: rows.len() }
}

fn layout_of(mut sample: Sample, options: &ReadOptions) -> Result<Sniffed, Stop> {
    if let Some(stop) = sample.stop.take().filter(|_| sample.rows_with_grids().next().is_none()) {
        return Err(stop);
    }
    let (text, header) = (sample.head.text, sample.header.map(|header| sample.records[header]));
    let mut names = sample.names();
    names.resize(sample.width().max(names.len()).max(1), String::new());
    let spreads = spread::find(&sample, &names, options)?;

    let (mut columns, mut field) = (Vec::new(), 0);
    while field < names.len() {
        let mut column = Column::new(&names[field], field + 1, ColumnType::Text);
        if spreads.contains(&field) {
            let spread = Spread {
                names: names[field..field + 81].to_vec(),
                blank: spread::blank(&sample, field),
            };
            column =
                Column { spread: Some(spread), ..Column::new("", field + 1, ColumnType::Text) };
        }
        field += column.width();
        columns.push(column);
    }

    let first_line_end = memchr::memchr2(b'\n', b'\r', text).map_or(&[][..], |end| &text[end..]);
    let dialect = TableDialect {
        delimiter: sample.delimiter,
        header: header.map(|header| text[header.span.range()].to_vec()),
        has_crlf: first_line_end.starts_with(b"\r\n"),
    };
    let (mut censuses, mut rows) = (vec![Census::default(); columns.len()], 0);
    let mut fields = Fields::default();
    for (index, record) in sample.records.iter().enumerate().skip(sample.first_row) {
        if !sample.has_bare_grid(index)
            && is_no_row(&dialect, names.len(), &text[record.span.range()], record.is_set_off)
        {
            continue;
        }
        fields.clear();
        for field in sample.fields(record) {
            let span = fields.rewrite(|out| out.extend_from_slice(field));
            fields.push(span);
        }
        let mut record = Record { fields: (0..fields.len()).into(), ..*record };
        collapse(&spreads, b"", &mut record, &mut fields);
        censuses
            .iter_mut()
            .zip(fields.of(b"", &record))
            .for_each(|(census, field)| census.add(Value::Text(field)));
        rows += 1;
    }
    let mut layout = choose_columns(Dialect::Table(dialect.clone()), columns, &censuses, options)?;

    let first_byte = sample
        .records
        .get(sample.first_row)
        .map_or(sample.used, |record| record.span.range().start);
    // A header is the last line above the data.
    let mut notes = Notes::default();
    notes.skip(1..header.map_or(1 + count_line_ends(&text[..first_byte]), |header| header.line));
    let mut titles = sample.records[..sample.header.unwrap_or(sample.first_row)].iter();
    layout.declared_rows =
        titles.find_map(|record| super::text::count_on(&text[record.span.range()]));
    let grids = censuses[layout.puzzle].grids();
    let parser = Parser::Table(TableParser::new(dialect, &layout));
    Ok(Sniffed { layout, parser, first_byte, notes, grids, rows })
}
