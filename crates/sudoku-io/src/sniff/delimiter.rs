//! Chooses the delimiter that makes the best table of the start of a file.

use super::header::Table;
use super::sample::{Line, Sample};
use crate::dialect::{Delimiter, ReadOptions};
use crate::names::Name;
use crate::scan::grids;
use crate::split::Chunk;

/// Compared field by field: the later ones only break ties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    is_table: bool,
    is_column_of_sentences: bool,
    bare_grids: usize,
    has_known_name: bool,
    rows_with_grids: usize,
}

/// `None` if `head` is no table, unless the user insists.
pub(super) fn best_table<'a>(
    head: Chunk<'a>,
    is_insisted: bool,
    options: &ReadOptions,
) -> Option<Table<'a>> {
    let is_present = |delimiter: &Delimiter| {
        let [one, other] = delimiter.bytes();
        *delimiter == Delimiter::None || memchr::memchr2(one, other, head.text).is_some()
    };
    let known = Delimiter::KNOWN.into_iter().map(|(delimiter, _)| delimiter).filter(is_present);
    let delimiters = options.delimiter.map_or_else(|| known.collect(), |chosen| vec![chosen]);

    let mut best: Option<(Evidence, Table)> = None;
    for delimiter in delimiters {
        let table = Table::new(Sample::new(delimiter, head, options), options);
        let evidence = weigh(&table);
        let is_better = best.as_ref().is_none_or(|(best, _)| evidence > *best);
        if is_better && (evidence.is_table || is_insisted) {
            if is_beyond_doubt(&table, &evidence) {
                return Some(table);
            }
            best = Some((evidence, table));
        }
    }
    best.map(|(_, table)| table)
}

/// It has known names over several fields and bare grids, so no other delimiter need be tried.
fn is_beyond_doubt(table: &Table, evidence: &Evidence) -> bool {
    evidence.is_table
        && evidence.has_known_name
        && evidence.bare_grids > 0
        && !table.body.delimiter.occurs_in_prose()
        && table.needed_width() > 1
}

fn weigh(table: &Table) -> Evidence {
    let (body, rows) = (&table.body, table.body.with_grids());
    let has_known_name = table.header_fields().any(|name| Name::from_bytes(name).is_known());
    let rows_with_grids = rows.clone().count();
    let divided = rows.clone().filter(|line| is_divided_into_columns(table, line)).count();
    let lines = body.lines.iter().filter(|line| !body.is_surely_no_row(&line.record)).count();
    let is_empty_dataset = body.head.is_last && lines == 0 && has_only_names(table);
    // CSV of one column has no quotes round a prompt, whose spaces and colons then divide nothing.
    let sentences = rows.clone().filter(|line| starts_as_sentence(body.text(&line.record)));
    let is_column_of_sentences =
        body.delimiter == Delimiter::None && has_known_name && 2 * sentences.count() > lines;
    let is_table = is_empty_dataset
        || is_column_of_sentences
        || (has_known_name && header_fits_rows(table))
        || 2 * divided > rows_with_grids.max(lines);
    let bare_grids = rows.map(|line| line.bare_grids).sum();
    Evidence { is_table, is_column_of_sentences, bare_grids, has_known_name, rows_with_grids }
}

/// Whether the delimiter makes several fields of `line`, and gives its grid one of them.
fn is_divided_into_columns(Table { header, body, .. }: &Table, line: &Line) -> bool {
    let (first, width) = (body.field(&line.record, 0), body.filled_width(&line.record));
    // A Markdown table has an empty field before its first bar.
    let frame = usize::from(body.delimiter == Delimiter::Byte(b'|') && first.is_empty());
    // A delimiter that parts a bracket from its mate divides a list, and not a row.
    let count = |wanted: &[u8]| first.iter().filter(|byte| wanted.contains(byte)).count();
    let has_fields = width > 1 + frame && count(b"([{") == count(b")]}");
    let is_under_header = header.is_some_and(|header| width <= header.width());
    has_fields && (line.bare_grids > 0 || (is_under_header && !body.delimiter.occurs_in_prose()))
}

/// Whether it starts with two words, or with one and a colon.
fn starts_as_sentence(line: &[u8]) -> bool {
    let letters = line.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    letters > 0
        && matches!(line[letters..], [b':', b' ', ..] | [b' ', b'a'..=b'z' | b'A'..=b'Z', ..])
}

/// Whether the header is two or more names, and nothing that could be a sentence.
fn has_only_names(table: &Table) -> bool {
    let is_in_name = |mark: char| mark.is_alphanumeric() || "_.-".contains(mark);
    let is_name = |name: &[u8]| str::from_utf8(name).is_ok_and(|name| name.chars().all(is_in_name));
    table.header_fields().filter(|name| !name.is_empty()).count() > 1
        && table.header_fields().all(is_name)
}

/// Whether most rows with grids have one in a field of its own, or in a field with a name.
fn header_fits_rows(Table { header, body, .. }: &Table) -> bool {
    let Some(header) = header else { return false };
    let fits = |Line { record, bare_grids, .. }: &&Line| {
        let is_quoted = record.span.len() > body.field(record, 0).len() + 1;
        let is_named = record.width() <= header.width() && (header.width() > 1 || is_quoted);
        let is_only_damaged = || body.fields(record).all(|field| grids(field).next().is_none());
        *bare_grids > 0 || is_named || is_only_damaged()
    };
    match body.with_grids().count() {
        // A title above grids of nine lines is no header.
        0 => grids(&body.head.text[..body.head.text.len().min(8 << 10)]).next().is_none(),
        rows => 2 * body.with_grids().filter(fits).count() > rows,
    }
}
