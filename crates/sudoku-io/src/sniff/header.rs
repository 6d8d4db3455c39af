//! Sorts the first lines of a table into titles, a header and rows.

use std::cmp::Reverse;

use super::sample::{Line, MOST_TITLES, Sample};
use crate::dialect::{Delimiter, ReadOptions};
use crate::names::Name;
use crate::split::Record;

/// One way to read the start of a file as a table.
pub(super) struct Table<'a> {
    pub titles: Vec<Line>,
    pub header: Option<Record>,
    /// The lines below those.
    pub body: Sample<'a>,
}

impl<'a> Table<'a> {
    pub fn new(mut sample: Sample<'a>, options: &ReadOptions) -> Self {
        let above_grids = sample.lines.iter().take_while(|line| line.reach == 0).count();
        let above = &sample.lines[..above_grids];
        let guess = || named_header(&sample, above, options).or_else(|| odd_line(&sample, above));
        let first_content =
            || sample.lines.iter().position(|line| !sample.is_surely_no_row(&line.record));
        let header = match options.header {
            None => guess(),
            Some(true) => guess().or_else(first_content),
            Some(false) => None,
        };
        let first_row = match header {
            Some(header) => header + 1,
            None if options.header == Some(false) && sample.usual_width <= 1 => 0,
            None => above.iter().take_while(|line| !is_like_a_row(&sample, &line.record)).count(),
        };
        let mut titles: Vec<Line> = sample.lines.drain(..first_row).collect();
        let header = titles.pop_if(|_| header.is_some()).map(|line| line.record);
        Self { titles, header, body: sample }
    }

    /// The header's fields, as they were written.
    pub fn header_fields(&self) -> impl Iterator<Item = &[u8]> {
        self.header.iter().flat_map(|header| self.body.fields(header))
    }

    fn header_width(&self) -> usize {
        self.header.map_or(0, |header| self.body.filled_width(&header))
    }

    /// The number of fields that the rows with grids need.
    pub fn needed_width(&self) -> usize {
        self.body.needed_width(self.header_width())
    }

    /// A name for each field, which is empty where the header has none.
    pub fn names(&self) -> Vec<String> {
        let to_name = |field: &[u8]| String::from_utf8_lossy(field.trim_ascii()).into_owned();
        let mut names: Vec<_> =
            self.header_fields().take(self.header_width()).map(to_name).collect();
        // R writes row names under a header that leaves their column out.
        let is_shifted =
            |column: usize| !self.body.has_grids_in(column) && self.body.has_grids_in(column + 1);
        let first_known = names.iter().position(|name| Name::new(name).is_known());
        if first_known.is_some_and(is_shifted) && self.body.usual_width == names.len() + 1 {
            names.insert(0, String::new());
        }
        names.resize(self.needed_width().max(names.len()).max(1), String::new());
        names
    }
}

/// The first of the lines that have the most known names over grids, if any has one.
fn named_header(sample: &Sample, above: &[Line], options: &ReadOptions) -> Option<usize> {
    let asked = [&options.column, &options.answers].into_iter().flatten();
    let asked: Vec<&String> = asked.filter(|asked| asked.parse::<usize>().is_err()).collect();
    let is_known = |name: &[u8]| {
        Name::from_bytes(name).is_known()
            || asked.iter().any(|asked| asked.as_bytes().eq_ignore_ascii_case(name.trim_ascii()))
    };
    let known_names = |record: &Record| {
        let may_be_shifted = sample.usual_width > record.width();
        let is_over_grids = |column: usize| {
            sample.usual_width == 0
                || sample.has_grids_in(column)
                || (may_be_shifted && sample.has_grids_in(column + 1))
        };
        let fields = sample.fields(record).enumerate();
        fields.filter(|&(column, name)| is_known(name) && is_over_grids(column)).count()
    };
    let (most, Reverse(index)) = (above.iter().take(MOST_TITLES).enumerate())
        .filter(|(_, line)| has_room_for_names(sample, &line.record))
        .map(|(index, line)| (known_names(&line.record), Reverse(index)))
        .max()?;
    (most > 0).then_some(index)
}

/// Whether `record` has about a field for each of the rows'. A title such as "Puzzles!" has not.
fn has_room_for_names(sample: &Sample, record: &Record) -> bool {
    let (usual, filled) = (sample.usual_width, sample.filled_width(record));
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let is_phrase = record.width() == 1 && !sample.field(record, 0).iter().all(is_in_name);
    let is_sentence = sample.delimiter == Delimiter::Spaces && filled > usual;
    let is_over_row_names = record.width() == 1 && usual == 2 && !sample.has_grids_in(0);
    let is_wide_enough =
        record.width() + 1 >= usual && (filled > 1 || usual <= 1 || is_over_row_names);
    is_wide_enough && !is_phrase && !is_sentence
}

/// The first line that has a row's width, but not a row's values.
fn odd_line(sample: &Sample, above: &[Line]) -> Option<usize> {
    above.iter().take(MOST_TITLES).position(|Line { record, .. }| {
        let width = sample.filled_width(record);
        let has_width = width >= sample.usual_width.max(2)
            && (sample.delimiter != Delimiter::Spaces || width == sample.usual_width);
        let is_comment = sample.is_surely_no_row(record) && sample.field(record, 0) != b"#";
        let mut fields = sample.fields(record).take(width).enumerate();
        has_width
            && !is_comment
            && (is_numbering(sample.fields(record))
                || !fields.any(|(column, field)| fits_column(sample, column, field.trim_ascii())))
    })
}

/// A bad first row gives itself away by a number over numbers, a value that a later row has, or
/// nothing over the grids.
fn fits_column(sample: &Sample, column: usize, field: &[u8]) -> bool {
    if field.is_empty() {
        return sample.has_grids_in(column);
    }
    let mut values = sample.with_grids().take(256).map(|line| sample.field(&line.record, column));
    values.any(|value| value == field || (is_number(field) && is_number(value)))
}

fn is_number(field: &[u8]) -> bool {
    field.iter().any(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789.,-".contains(byte))
}

/// pandas numbers the columns that have no name. Named ones may follow 81 of them.
fn is_numbering<'a>(fields: impl Iterator<Item = &'a [u8]>) -> bool {
    let labels: Vec<&[u8]> = fields.skip_while(|field| field.is_empty()).take(81).collect();
    let counts_from = |first: usize| {
        labels.iter().zip(first..).all(|(label, number)| *label == number.to_string().as_bytes())
    };
    labels.len() >= 2 && (counts_from(0) || counts_from(1))
}

/// Whether a line with no grid has about a row's fields. A title has fewer or, split at its spaces,
/// more.
fn is_like_a_row(sample: &Sample, record: &Record) -> bool {
    let (usual, width) = (sample.usual_width, sample.filled_width(record));
    if record.width() < usual.max(2) || sample.is_surely_no_row(record) {
        return false;
    }
    let may_be_sentence = sample.delimiter == Delimiter::Spaces
        || sample.fields(record).skip(1).any(|field| field.starts_with(b" "));
    if usual == 0 {
        true
    } else if may_be_sentence {
        width == usual || width == usual + 1 || (width + 1 == usual && usual > 2)
    } else {
        // A spreadsheet pads a title with empty fields.
        let is_phrase = sample.field(record, 0).iter().any(|byte| b" =".contains(byte));
        width > 1 || usual == 1 || !is_phrase
    }
}
