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
    let is_numbering = |record: &SampleRecord| {
        let labels = record.fields.iter().skip_while(|field| field.is_empty());
        let counted_from = |first: usize| {
            let numbers = labels.clone().zip(first..);
            numbers.take_while(|(label, number)| *label == number.to_string().as_bytes()).count()
        };
        // pandas numbers the columns that have no name. Named ones may follow 81 of them.
        counted_from(0).max(counted_from(1)) >= labels.clone().count().clamp(2, 81)
    };
    let first_grid = sample.records.iter().position(has_grid).unwrap_or(0);
    let (above, data) = sample.records.split_at(first_grid);
    let kind = |record: &'a SampleRecord| {
        prose::classify(&text[record.span.clone()], record.fields.iter(), separator)
    };

    let width = data.iter().map(SampleRecord::filled_width).min().unwrap_or(0);
    let widest = data.iter().map(|record| record.fields.len()).max().unwrap_or(0);
    let is_named = |record: &SampleRecord| {
        let is_asked_for = |name: &[u8]| {
            options.column.iter().any(|asked| {
                asked.as_bytes().eq_ignore_ascii_case(name.trim_ascii()) && !is_number(name)
            })
        };
        // A title split at its spaces may well contain the word "puzzle".
        let fits = record.filled_width() >= width
            && (separator != Separator::Spaces || record.filled_width() <= widest + 1);
        let in_grid_column = |column| {
            separator != Separator::Spaces
                || sample.slots.iter().any(|contents| contents.slot.0.contains(&column))
                || record.filled_width() == widest
        };
        fits && record.fields.iter().enumerate().any(|(column, name)| {
            (is_known_name(name) || is_asked_for(name)) && in_grid_column(column)
        })
    };
    let is_unlike_data = |record: &SampleRecord| {
        let like_data = |(column, field): (usize, &[u8])| {
            let field = field.trim_ascii();
            !field.is_empty()
                && (is_number(field)
                    || data.iter().any(|row| row.field(column).trim_ascii() == field))
        };
        let fits = (width.max(2)..=widest).contains(&record.filled_width());
        (fits && !record.fields.iter().enumerate().any(like_data)) || is_numbering(record)
    };
    let header = above.iter().rposition(is_named).or_else(|| above.iter().position(is_unlike_data));

    let mut preamble = Preamble {
        header: header.map(|index| &above[index]),
        first_row: first_grid,
        ..Preamble::default()
    };
    for (index, record) in above.iter().enumerate() {
        let is_above_header = header.is_some_and(|header| index < header);
        match kind(record) {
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

fn is_number(field: &[u8]) -> bool {
    let field = field.trim_ascii();
    field.iter().any(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789.,-".contains(byte))
}
