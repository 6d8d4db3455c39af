//! Finds the columns of a table.

use super::census::Census;
use super::columns::choose_columns;
use super::header::Table;
use super::sample::Sample;
use super::text::count_on;
use super::{Sniffed, spread};
use crate::dialect::{Dialect, ReadOptions, TableDialect};
use crate::error::Stop;
use crate::layout::{Column, ColumnType, Spread};
use crate::parse::{Parser, TableParser, collapse, is_no_row};
use crate::rows::Notes;
use crate::split::{Fields, Record};
use crate::text::count_line_ends;
use crate::value::Value;

pub(super) fn sniff(mut table: Table, options: &ReadOptions) -> Result<Sniffed, Stop> {
    if let Some(stop) = table.body.stop.take().filter(|_| table.body.with_grids().count() == 0) {
        return Err(stop);
    }
    let (names, Table { titles, header, body }) = (table.names(), table);
    let text = body.head.text;
    let first_line_end = memchr::memchr2(b'\n', b'\r', text).map_or(&[][..], |end| &text[end..]);
    let dialect = TableDialect {
        delimiter: body.delimiter,
        header: header.map(|header| body.text(&header).to_vec()),
        has_crlf: first_line_end.starts_with(b"\r\n"),
    };
    let is_row =
        |record: &Record| !is_no_row(&dialect, names.len(), body.text(record), record.is_set_off);
    let rows = body.lines.iter().filter(|line| line.bare_grids > 0 || is_row(&line.record));
    let rows: Vec<Record> = rows.map(|line| line.record).collect();

    let spreads = spread::find(&body, &names, header.is_some(), options)?;
    let columns = columns_of(&body, &names, &spreads);
    let censuses = take_census(&body, &rows, &spreads, columns.len());
    let mut layout = choose_columns(Dialect::Table(dialect.clone()), columns, &censuses, options)?;
    layout.declared_rows = titles.iter().find_map(|title| count_on(body.text(&title.record)));

    let first_byte = body.lines.first().map_or(body.used, |line| line.record.span.range().start);
    // A header is the last line above the data, and no skip.
    let mut notes = Notes::default();
    notes.skip(1..header.map_or(1 + count_line_ends(&text[..first_byte]), |header| header.line));
    let grids = censuses[layout.puzzle].grids();
    let parser = Parser::Table(TableParser::new(dialect, &layout));
    Ok(Sniffed { layout, parser, first_byte, notes, grids, rows: rows.len() })
}

/// A column for each field, or for the 81 that start at one of `spreads`.
fn columns_of(body: &Sample, names: &[String], spreads: &[usize]) -> Vec<Column> {
    let (mut columns, mut field) = (Vec::new(), 0);
    while field < names.len() {
        let spread = spreads.contains(&field).then(|| Spread {
            names: names[field..field + 81].to_vec(),
            blank: spread::blank(body, field),
        });
        let name = if spread.is_some() { "" } else { &names[field] };
        let column = Column { spread, ..Column::new(name, field + 1, ColumnType::Text) };
        field += column.width();
        columns.push(column);
    }
    columns
}

fn take_census(body: &Sample, rows: &[Record], spreads: &[usize], columns: usize) -> Vec<Census> {
    let (mut censuses, mut fields) = (vec![Census::default(); columns], Fields::default());
    for row in rows {
        // `collapse` changes the fields, so it gets a copy.
        fields.clear();
        for field in body.fields(row) {
            let span = fields.rewrite(|out| out.extend_from_slice(field));
            fields.push(span);
        }
        let mut record = Record { fields: (0..fields.len()).into(), ..*row };
        collapse(spreads, b"", &mut record, &mut fields);
        for (census, field) in censuses.iter_mut().zip(fields.of(b"", &record)) {
            census.add(Value::Text(field));
        }
    }
    censuses
}
