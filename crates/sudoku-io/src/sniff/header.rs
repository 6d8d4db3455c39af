//! The start of a file split at one delimiter, and sorted into titles, a header and rows.

use std::collections::HashMap;

use crate::dialect::{Delimiter, ReadOptions};
use crate::error::Stop;
use crate::names::Name;
use crate::scan::{has_cells, parse_cell, parse_grid};
use crate::split::{self, Chunk, Cursor, Fields, Record};
use crate::text::{after_comment_mark, is_comment};

/// A header stands among so many of the first lines.
const MOST_TITLES: usize = 200;

/// The grids in one record.
#[derive(Clone, Copy, Default)]
pub(super) struct Grids {
    /// Those that have a field, or 81, to themselves.
    pub bare: usize,
    /// The last field that has any cells.
    last_field: Option<usize>,
}

pub(super) struct Sample<'a> {
    pub head: Chunk<'a>,
    pub delimiter: Delimiter,
    pub records: Vec<Record>,
    fields: Fields,
    grids: Vec<Grids>,
    /// The bytes that the records take, and why there are no more.
    pub used: usize,
    pub stop: Option<Stop>,
    /// The commonest number of fields in a row with a grid, without empty ones at its end.
    usual_width: usize,
    /// Indices into `records`.
    pub header: Option<usize>,
    pub first_row: usize,
}

impl<'a> Sample<'a> {
    pub fn new(delimiter: Delimiter, head: Chunk<'a>, options: &ReadOptions) -> Self {
        let (mut records, mut fields) = (Vec::new(), Fields::default());
        let split = split::table::split(
            delimiter,
            head,
            0,
            &mut Cursor::at_line(1),
            &mut fields,
            |record, fields| {
                // Below the titles, an empty line says nothing.
                match record.span.len() == 0 && records.len() > MOST_TITLES && !options.answers_only
                {
                    true => fields.spans.truncate(record.fields.range().start),
                    false => records.push(record),
                }
            },
        );
        let used = *split.as_ref().unwrap_or(&0);
        let mut sample = Self {
            head,
            delimiter,
            records,
            fields,
            grids: Vec::new(),
            used,
            stop: split.err(),
            usual_width: 0,
            header: None,
            first_row: 0,
        };
        sample.grids = sample.records.iter().map(|record| sample.grids_in(record)).collect();

        let mut widths: HashMap<usize, usize> = HashMap::new();
        sample
            .rows_with_grids()
            .for_each(|(record, _)| *widths.entry(sample.filled_width(record)).or_default() += 1);
        let commonest =
            widths.into_iter().max_by_key(|&(width, rows)| (rows, std::cmp::Reverse(width)));
        sample.usual_width = commonest.map_or(0, |(width, _)| width);

        let first_grid = sample.grids.iter().position(|grids| grids.last_field.is_some());
        let above = first_grid.unwrap_or(sample.records.len());
        sample.header = match options.header {
            Some(false) => None,
            None => sample.find_header(above, options),
            Some(true) => sample
                .find_header(above, options)
                .or(sample.records.iter().position(|record| !sample.is_surely_no_row(record))),
        };
        let is_row = |record: &Record| {
            record.width() >= sample.usual_width.max(2)
                && sample.has_shape(record)
                && !sample.is_surely_no_row(record)
        };
        sample.first_row = match sample.header {
            Some(header) => header + 1,
            None if options.header == Some(false) && sample.usual_width <= 1 => 0,
            None => sample.records[..above].iter().position(is_row).unwrap_or(above),
        };
        sample
    }

    pub fn fields(
        &self,
        record: &Record,
    ) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator + Clone {
        self.fields.of(self.head.text, record)
    }

    pub fn field(&self, record: &Record, column: usize) -> &[u8] {
        self.fields.get(self.head.text, record, column).trim_ascii()
    }

    pub fn filled_width(&self, record: &Record) -> usize {
        self.fields.filled_width(self.head.text, record)
    }

    /// A Markdown table has an empty field before its first bar.
    pub fn leading_empty(&self, record: &Record) -> usize {
        usize::from(
            self.filled_width(record) > 0
                && self.field(record, 0).is_empty()
                && self.delimiter == Delimiter::Byte(b'|'),
        )
    }

    fn line(&self, record: &Record) -> &[u8] {
        &self.head.text[record.span.range()]
    }

    pub fn is_surely_no_row(&self, record: &Record) -> bool {
        let line = self.line(record);
        // What follows the mark is an id, unless it is the grid itself.
        let has_id = || {
            let first_word = after_comment_mark(line)
                .and_then(|rest| rest.trim_ascii().split(u8::is_ascii_whitespace).next());
            let is_grid =
                |word: &[u8]| word.get(..81).is_some_and(|cells| parse_grid(cells).is_ok());
            first_word.is_some_and(|word| !is_grid(word))
                && self.fields(record).skip(1).any(has_cells)
        };
        (!line.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
            && line.len() < 81)
            || (is_comment(line) && !has_id())
    }

    fn grids_in(&self, record: &Record) -> Grids {
        let mut grids = Grids::default();
        if record.span.len() < 6 || self.is_surely_no_row(record) {
            return grids;
        }
        let mut cells_in_a_row = 0;
        for (index, field) in self.fields(record).enumerate() {
            cells_in_a_row = if record.width() >= 81 && parse_cell(field).is_some() {
                cells_in_a_row + 1
            } else {
                0
            };
            if cells_in_a_row == 81 || (field.len() >= 81 && parse_grid(field).is_ok()) {
                (grids.bare, grids.last_field, cells_in_a_row) = (grids.bare + 1, Some(index), 0);
            } else if has_cells(field) {
                grids.last_field = Some(index);
            }
        }
        grids
    }

    pub fn has_bare_grid(&self, index: usize) -> bool {
        self.grids[index].bare > 0
    }

    pub fn rows_with_grids(&self) -> impl Iterator<Item = (&Record, Grids)> + Clone {
        self.records
            .iter()
            .zip(self.grids.iter().copied())
            .skip(self.first_row)
            .filter(|(_, grids)| grids.last_field.is_some())
    }

    /// The number of fields that the rows need. One that has a grid further out than the header or the
    /// usual row is two rows merged, and does not count.
    pub fn width(&self) -> usize {
        let usual = self
            .usual_width
            .max(self.header.map_or(0, |header| self.filled_width(&self.records[header])));
        let widths = self
            .rows_with_grids()
            .map(|(record, grids)| (self.filled_width(record), grids.last_field.unwrap_or(0) + 1));
        let rows: Vec<(usize, usize)> = widths.collect();
        let reaching =
            |width: usize| rows.iter().filter(|&&(_, last_grid)| last_grid == width).count();
        // Grids that fill a field of many rows make a column, such as answers that only some rows have.
        let mut last_grids: Vec<usize> = rows.iter().map(|&(_, last_grid)| last_grid).collect();
        last_grids.sort_unstable();
        last_grids.dedup();
        let has_column = |&last_grid: &usize| {
            last_grid <= usual
                || self.rows_with_grids().all(|(record, _)| record.width() >= last_grid)
                || 3 * reaching(last_grid) > rows.len()
        };
        last_grids.retain(has_column);
        let widest = rows
            .iter()
            .filter(|(_, last_grid)| last_grids.contains(last_grid))
            .map(|&(width, last_grid)| width.max(last_grid));
        widest.max().unwrap_or(0)
    }

    /// The header's names. R writes row names under a header that leaves their column out.
    pub fn names(&self) -> Vec<String> {
        let Some(header) = self.header.map(|header| &self.records[header]) else {
            return Vec::new();
        };
        let names = self.fields(header).take(self.filled_width(header));
        let mut names: Vec<_> =
            names.map(|name| String::from_utf8_lossy(name.trim_ascii()).into_owned()).collect();
        let first_known = names.iter().position(|name| Name::new(name).is_known());
        let is_shifted =
            first_known.is_some_and(|column| !self.has_grids(column) && self.has_grids(column + 1));
        if is_shifted && self.usual_width == names.len() + 1 {
            names.insert(0, String::new());
        }
        names
    }

    fn has_grids(&self, column: usize) -> bool {
        self.rows_with_grids().take(16).any(|(record, _)| has_cells(self.field(record, column)))
    }

    /// Whether most rows with grids have one in a field of its own, or in a field with a name.
    pub fn header_fits_rows(&self) -> bool {
        let Some(header) = self.header.map(|header| &self.records[header]) else { return false };
        let is_fitting = |(record, grids): &(&Record, Grids)| {
            let is_named = record.width() <= header.width()
                && (header.width() > 1 || record.span.len() > self.field(record, 0).len() + 1);
            grids.bare > 0
                || !self.fields(record).any(|field| crate::scan::grids(field).next().is_some())
                || is_named
        };
        let (rows, fitting) =
            (self.rows_with_grids().count(), self.rows_with_grids().filter(is_fitting).count());
        // A title above grids of nine lines is no header.
        let has_text_grids = || {
            crate::scan::grids(&self.head.text[..self.head.text.len().min(8 << 10)])
                .next()
                .is_some()
        };
        if rows == 0 { !has_text_grids() } else { 2 * fitting > rows }
    }

    /// Whether it has about a row's fields. A title has fewer or, split at its spaces, more.
    fn has_shape(&self, record: &Record) -> bool {
        let width = self.filled_width(record);
        let is_sentence = self.delimiter == Delimiter::Spaces
            || self.fields(record).skip(1).any(|field| field.starts_with(b" "));
        match self.usual_width {
            0 => true,
            usual if is_sentence => {
                (usual..=usual + 1).contains(&width) || width + 1 == usual && usual > 2
            }
            usual => {
                width > 1
                    || usual == 1
                    || record.width() >= usual
                        && !self.field(record, 0).iter().any(|byte| b" =".contains(byte))
            }
        }
    }

    /// The line above the first grid that names the most columns as is usual, or else the first
    /// whose fields are unlike the rows'.
    fn find_header(&self, above: usize, options: &ReadOptions) -> Option<usize> {
        let asked = [&options.column, &options.answers]
            .into_iter()
            .flatten()
            .filter(|asked| asked.parse::<usize>().is_err());
        let is_known = |name: &[u8]| {
            Name::from_bytes(name).is_known()
                || asked
                    .clone()
                    .any(|asked| asked.as_bytes().eq_ignore_ascii_case(name.trim_ascii()))
        };
        let known_names = |record: &Record| {
            let is_bare_title = record.width() == 1
                && !self
                    .field(record, 0)
                    .iter()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte));
            let lines_up = |column: usize| {
                self.usual_width == 0
                    || self.has_grids(column)
                    || (self.has_grids(column + 1) && self.usual_width > record.width())
            };
            let is_wide_enough = record.width() + 1 >= self.usual_width
                && (self.filled_width(record) > 1
                    || self.usual_width <= 1
                    || (record.width() == 1 && self.usual_width == 2 && !self.has_grids(0)));
            let is_narrow_enough = self.delimiter != Delimiter::Spaces
                || self.filled_width(record) <= self.usual_width;
            let known = self
                .fields(record)
                .enumerate()
                .filter(|&(column, name)| is_known(name) && lines_up(column));
            if is_wide_enough && is_narrow_enough && !is_bare_title { known.count() } else { 0 }
        };
        let candidates = self.records[..above].iter().enumerate().take(MOST_TITLES);
        let scored = candidates
            .clone()
            .map(|(index, record)| (known_names(record), std::cmp::Reverse(index)));
        let best = scored.filter(|&(known, _)| known > 0).max().map(|(_, index)| index.0);
        best.or_else(|| {
            let is_candidate =
                |record: &Record| !self.is_surely_no_row(record) || self.field(record, 0) == b"#";
            candidates
                .clone()
                .find(|(_, record)| is_candidate(record) && self.is_unlike_rows(record))
                .map(|(index, _)| index)
        })
    }

    /// A bad first row gives itself away by a number over numbers, a value that a later row has, or
    /// nothing over the grids.
    fn is_unlike_rows(&self, record: &Record) -> bool {
        let is_like_column = |(column, field): (usize, &[u8])| {
            let mut values =
                self.rows_with_grids().take(256).map(|(row, _)| self.field(row, column));
            match field.trim_ascii() {
                [] => self.has_grids(column),
                field => {
                    values.any(|value| value == field || (is_number(field) && is_number(value)))
                }
            }
        };
        let width = self.filled_width(record);
        let is_wide_enough = width >= self.usual_width.max(2)
            && (self.delimiter != Delimiter::Spaces || width == self.usual_width);
        is_wide_enough
            && (self.is_numbering(record)
                || !self.fields(record).take(width).enumerate().any(is_like_column))
    }

    /// pandas numbers the columns that have no name. Named ones may follow 81 of them.
    fn is_numbering(&self, record: &Record) -> bool {
        let labels = self.fields(record).skip_while(|field| field.is_empty());
        let counted_from = |first: usize| {
            labels
                .clone()
                .zip(first..)
                .take_while(|(label, number)| *label == number.to_string().as_bytes())
                .count()
        };
        counted_from(0).max(counted_from(1)) >= labels.clone().count().clamp(2, 81)
    }
}

fn is_number(field: &[u8]) -> bool {
    field.iter().any(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789.,-".contains(byte))
}
