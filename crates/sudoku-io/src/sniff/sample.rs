//! The start of a file, split at one delimiter, and where its lines have grids.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::dialect::{Delimiter, ReadOptions};
use crate::error::Stop;
use crate::scan::{has_cells, parse_cell, parse_grid};
use crate::split::{self, Chunk, Cursor, Fields, Record};
use crate::text::{after_comment_mark, is_comment};

/// A header stands among so many of the first lines.
pub(super) const MOST_TITLES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub record: Record,
    /// The grids that have a field, or 81, to themselves.
    pub bare_grids: usize,
    /// The number of fields up to the last that has a grid, whole or damaged. It is 0 without one.
    pub reach: usize,
}

pub(super) struct Sample<'a> {
    pub head: Chunk<'a>,
    pub delimiter: Delimiter,
    pub lines: Vec<Line>,
    fields: Fields,
    /// The bytes that the lines take, and why there are no more.
    pub used: usize,
    pub stop: Option<Stop>,
    /// The commonest [`Sample::filled_width`] of a line with a grid, or 0 if there is none.
    pub usual_width: usize,
}

impl<'a> Sample<'a> {
    pub fn new(delimiter: Delimiter, head: Chunk<'a>, options: &ReadOptions) -> Self {
        let (mut records, mut fields) = (Vec::new(), Fields::default());
        let keep = |record: Record, fields: &mut Fields| {
            // Below the titles, an empty line says nothing.
            if record.span.len() == 0 && records.len() > MOST_TITLES && !options.answers_only {
                fields.spans.truncate(record.fields.range().start);
            } else {
                records.push(record);
            }
        };
        let split =
            split::table::split(delimiter, head, 0, &mut Cursor::at_line(1), &mut fields, keep);
        let (used, stop) = (*split.as_ref().unwrap_or(&0), split.err());
        let mut sample =
            Self { head, delimiter, lines: Vec::new(), fields, used, stop, usual_width: 0 };
        sample.lines = records.into_iter().map(|record| sample.find_grids(record)).collect();
        let widths = tally(sample.with_grids().map(|line| sample.filled_width(&line.record)));
        let commonest = widths.into_iter().max_by_key(|&(width, lines)| (lines, Reverse(width)));
        sample.usual_width = commonest.map_or(0, |(width, _)| width);
        sample
    }

    fn find_grids(&self, record: Record) -> Line {
        let mut line = Line { record, bare_grids: 0, reach: 0 };
        if record.span.len() < 6 || self.is_surely_no_row(&record) {
            return line;
        }
        let mut cells_in_a_row = 0;
        for (number, field) in (1..).zip(self.fields(&record)) {
            let is_cell = record.width() >= 81 && parse_cell(field).is_some();
            cells_in_a_row = if is_cell { cells_in_a_row + 1 } else { 0 };
            if cells_in_a_row == 81 || (field.len() >= 81 && parse_grid(field).is_ok()) {
                line.bare_grids += 1;
                (line.reach, cells_in_a_row) = (number, 0);
            } else if has_cells(field) {
                line.reach = number;
            }
        }
        line
    }

    pub fn text(&self, record: &Record) -> &'a [u8] {
        &self.head.text[record.span.range()]
    }

    pub fn fields(&self, record: &Record) -> impl Iterator<Item = &[u8]> + Clone {
        self.fields.of(self.head.text, record)
    }

    /// A field without its padding, or nothing if the record is too short to have it.
    pub fn field(&self, record: &Record, column: usize) -> &[u8] {
        self.fields.get(self.head.text, record, column).trim_ascii()
    }

    /// The number of a record's fields, not counting empty ones at the end.
    pub fn filled_width(&self, record: &Record) -> usize {
        self.fields.filled_width(self.head.text, record)
    }

    pub fn with_grids(&self) -> impl Iterator<Item = &Line> + Clone {
        self.lines.iter().filter(|line| line.reach > 0)
    }

    /// Whether one of the first lines with grids has one in this column.
    pub fn has_grids_in(&self, column: usize) -> bool {
        self.with_grids().take(16).any(|line| has_cells(self.field(&line.record, column)))
    }

    /// Whether it is empty, a rule or a comment. What only starts like a comment may be a row with
    /// an id such as `# 1`.
    pub fn is_surely_no_row(&self, record: &Record) -> bool {
        let text = self.text(record);
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let is_rule = text.len() < 81 && !text.iter().any(is_word);
        is_rule || (is_comment(text) && !self.has_id_and_grid(record))
    }

    fn has_id_and_grid(&self, record: &Record) -> bool {
        let first_word = after_comment_mark(self.text(record))
            .and_then(|rest| rest.trim_ascii().split(u8::is_ascii_whitespace).next());
        let is_grid = |word: &[u8]| word.get(..81).is_some_and(|cells| parse_grid(cells).is_ok());
        first_word.is_some_and(|word| !is_grid(word)) && self.fields(record).skip(1).any(has_cells)
    }

    /// The number of fields that the lines with grids need, under a header of `header_width`.
    ///
    /// A grid further out than the header and the usual line is a column if every line has that
    /// field, or if a third of them fill it. Otherwise its line is two merged, and does not count.
    pub fn needed_width(&self, header_width: usize) -> usize {
        let lines = self.with_grids();
        let narrowest = lines.clone().map(|line| line.record.width()).min().unwrap_or(0);
        let sure_width = self.usual_width.max(header_width).max(narrowest);
        let (count, reaching) =
            (lines.clone().count(), tally(lines.clone().map(|line| line.reach)));
        lines
            .filter(|line| line.reach <= sure_width || 3 * reaching[&line.reach] > count)
            .map(|line| self.filled_width(&line.record).max(line.reach))
            .max()
            .unwrap_or(0)
    }
}

/// How often each number occurs.
fn tally(numbers: impl Iterator<Item = usize>) -> HashMap<usize, usize> {
    let mut counts = HashMap::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts
}
