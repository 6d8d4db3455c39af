//! Sorts the lines above a table's first grid into titles, a count, a header and bad rows.

use super::columns::is_known_name;
use super::prose::{self, Prose};
use super::sample::{Sample, SampleRecord};
use crate::ReadOptions;
use crate::split::Separator;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub header: Option<&'a SampleRecord>,
    pub title_word: Option<Vec<u8>>,
    pub declared_rows: Option<u64>,
    /// The index of the first record that is a row, good or bad.
    pub first_row: usize,
}

pub(super) fn read_preamble<'a>(
    sample: &'a Sample,
    text: &[u8],
    separator: Separator,
    options: &ReadOptions,
) -> Preamble<'a> {
    let has_grid = |record: &SampleRecord| {
        sample.slots.iter().any(|contents| record.has_grid_in(&contents.slot))
    };
    let first_grid = sample.records.iter().position(has_grid).unwrap_or(0);
    let above = &sample.records[..first_grid];
    let table =
        Table::new(sample, separator, sample.records.iter().filter(|row| has_grid(row)).collect());
    let header =
        (above.iter().rposition(|record| table.has_known_name(record, options))).or_else(|| {
            above.iter().position(|record| table.is_unlike_rows(record) || is_numbering(record))
        });

    let mut preamble = Preamble {
        header: header.map(|index| &above[index]),
        first_row: first_grid,
        ..Preamble::default()
    };
    for (index, record) in above.iter().enumerate() {
        let is_above_header = header.is_some_and(|header| index < header);
        match prose::classify(&text[record.span.clone()], record.fields.iter(), separator) {
            _ if header == Some(index) => {}
            Prose::Rule => {}
            Prose::Count(count) if header.is_none() || is_above_header => {
                preamble.declared_rows = Some(count)
            }
            Prose::Words(words) if header.is_none() || is_above_header => {
                preamble.title_word = Some(prose::first_word(words).to_vec())
            }
            _ if is_above_header => {}
            _ => {
                preamble.first_row = index;
                break;
            }
        }
    }
    preamble
}

/// The rows that hold a grid, which a header has to fit.
struct Table<'a> {
    sample: &'a Sample,
    separator: Separator,
    rows: Vec<&'a SampleRecord>,
    narrowest: usize,
    widest: usize,
}

impl<'a> Table<'a> {
    fn new(sample: &'a Sample, separator: Separator, rows: Vec<&'a SampleRecord>) -> Self {
        let narrowest = rows.iter().map(|row| row.filled_width()).min().unwrap_or(0);
        let widest = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        Self { sample, separator, rows, narrowest, widest }
    }

    fn has_known_name(&self, record: &SampleRecord, options: &ReadOptions) -> bool {
        let asked = options.column.iter().map(String::as_bytes).filter(|asked| !is_number(asked));
        let is_known = |name: &[u8]| {
            is_known_name(name)
                || asked.clone().any(|asked| asked.eq_ignore_ascii_case(name.trim_ascii()))
        };
        // A title split at its spaces may well contain the word "puzzle", so there it must line up.
        let width = record.filled_width();
        let lines_up = |column: usize| {
            let has_grids =
                self.sample.slots.iter().any(|contents| contents.slot.0.contains(&column));
            self.separator != Separator::Spaces
                || width == self.widest
                || (has_grids && width <= self.widest + 1)
        };
        let mut names = record.fields.iter().enumerate();
        width >= self.narrowest && names.any(|(column, name)| is_known(name) && lines_up(column))
    }

    /// A bad first row gives itself away by a number over numbers, or a value that a later row has.
    fn is_unlike_rows(&self, record: &SampleRecord) -> bool {
        let is_like_column = |(column, field): (usize, &[u8])| {
            let mut values = self.rows.iter().map(|row| row.field(column).trim_ascii());
            let field = field.trim_ascii();
            !field.is_empty()
                && values.any(|value| value == field || (is_number(field) && is_number(value)))
        };
        (self.narrowest.max(2)..=self.widest).contains(&record.filled_width())
            && !record.fields.iter().enumerate().any(is_like_column)
    }
}

/// pandas numbers the columns that have no name. Named ones may follow 81 of them.
fn is_numbering(record: &SampleRecord) -> bool {
    let labels = record.fields.iter().skip_while(|field| field.is_empty());
    let counted_from = |first: usize| {
        let numbers = labels.clone().zip(first..);
        numbers.take_while(|(label, number)| *label == number.to_string().as_bytes()).count()
    };
    counted_from(0).max(counted_from(1)) >= labels.clone().count().clamp(2, 81)
}

fn is_number(field: &[u8]) -> bool {
    let field = field.trim_ascii();
    field.iter().any(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789.,-".contains(byte))
}
