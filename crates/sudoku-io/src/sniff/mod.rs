//! Finds a file's dialect and columns from its start.
//!
//! It is JSON if it starts as JSON does, a table if some delimiter puts its grids in a column, and
//! else text. A table or JSON whose puzzles alternate with their answers is text too.

mod answers_apart;
mod census;
mod columns;
mod delimiter;
mod header;
mod json;
mod ranks;
mod refusal;
mod sample;
mod spread;
mod table;
mod text;

use std::sync::Arc;

pub(crate) use self::answers_apart::Watch;
pub(crate) use self::json::{document_values, sniff_document};
pub(crate) use self::refusal::WORKBOOK;
#[cfg(feature = "arrow")]
pub(crate) use self::{census::Census, columns::choose_columns, spread::find_spreads};
use crate::dialect::{Delimiter, ReadOptions, SourceKind};
use crate::error::{Cause, Stop};
use crate::layout::Layout;
use crate::parse::{Parser, completes};
use crate::rows::{Answer, Notes, Origin, Rows};
use crate::scan::grids;
use crate::split::{Chunk, Cursor};
use crate::text::count_line_ends;

/// With fewer rows than this, more of the file is worth a look.
const ENOUGH_ROWS: usize = 8;
/// The rows in this much of the data show whether it was understood.
const TRIAL_BYTES: usize = 256 << 10;

pub(crate) struct Sniffed {
    pub layout: Layout,
    pub parser: Parser,
    /// Where the data starts.
    pub first_byte: usize,
    /// The lines skipped above it.
    pub notes: Notes,
    /// The whole grids in the puzzles' column, and the rows, as far as they were seen.
    grids: usize,
    rows: usize,
}

pub(crate) enum Proposal {
    Stream(Box<Sniffed>),
    /// JSON that must be read whole.
    Document,
    /// More of the file would settle it.
    ReadMore,
}

pub(crate) fn sniff(
    head: Chunk,
    can_read_more: bool,
    options: &ReadOptions,
) -> Result<Proposal, Stop> {
    if let Some(format) = refusal::known_format(head.text) {
        return Err(Cause::NoPuzzles(format.into()).into());
    }
    let chosen = chosen_source(options);
    let structured = match chosen.or_else(|| json::is_json(head).then_some(SourceKind::Json)) {
        Some(SourceKind::Json) => match json::sniff(head, can_read_more, options) {
            Ok(Proposal::Stream(sniffed)) => Some(Ok(*sniffed)),
            Ok(other) => return Ok(other),
            Err(stop) => Some(Err(stop)),
        },
        Some(SourceKind::Text) => None,
        Some(SourceKind::Table) | None => delimiter::best_table(head, chosen.is_some(), options)
            .map(|table| table::sniff(table, options)),
    };
    let sniffed = match structured {
        Some(Ok(sniffed)) if chosen.is_none() && is_text_after_all(&sniffed, head, options) => {
            text::sniff(head, options)
        }
        Some(sniffed) => sniffed,
        None => text::sniff(head, options),
    };

    let holds = |test: &dyn Fn(&Sniffed) -> bool| sniffed.as_ref().is_ok_and(test);
    if options.answers_only && holds(&|sniffed| text::is_one_on_a_line(sniffed, head)) {
        // As a table of one column, it has a row for each line, even one with no grid.
        let (delimiter, header) = (Some(Delimiter::None), Some(false));
        return sniff(head, can_read_more, &ReadOptions { delimiter, header, ..options.clone() });
    } else if can_read_more && !holds(&|sniffed| sniffed.grids > 0 && sniffed.rows >= ENOUGH_ROWS) {
        return Ok(Proposal::ReadMore);
    }
    let sniffed = sniffed.map_err(|stop| refusal::explain(head, stop))?;
    if sniffed.grids == 0 && !(options.answers_only && sniffed.rows > 0) {
        refuse_without_puzzles(&sniffed, head)?;
    }
    Ok(Proposal::Stream(Box::new(sniffed)))
}

/// The kind of text that the user named, or that another of their choices implies.
fn chosen_source(options: &ReadOptions) -> Option<SourceKind> {
    let is_table = options.delimiter.is_some() || options.header.is_some();
    (options.source)
        .or((options.pairs == Some(true)).then_some(SourceKind::Text))
        .or(is_table.then_some(SourceKind::Table))
}

fn is_text_after_all(sniffed: &Sniffed, head: Chunk, options: &ReadOptions) -> bool {
    // The rows of a grid, each a list of nine numbers, are JSON Lines too.
    let is_grid_of_lists = matches!(sniffed.parser, Parser::Records(_))
        && sniffed.grids == 0
        && sniffed.layout.columns.len() == 1
        && grids(head.text).next().is_some();
    is_grid_of_lists || (options.pairs.is_none() && alternates(sniffed, head))
}

/// Fails unless some row has a puzzle after all, or there are columns and no rows.
fn refuse_without_puzzles(sniffed: &Sniffed, head: Chunk) -> Result<(), Stop> {
    let (rows, stop) = trial(sniffed, head);
    let has_columns = !matches!(sniffed.parser, Parser::Text(_));
    let is_empty_dataset = has_columns && head.is_last && sniffed.rows == 0 && stop.is_none();
    if is_empty_dataset || rows.iter().any(|row| row.grid().is_some()) {
        return Ok(());
    }
    Err(refusal::no_puzzle(head, &rows, stop))
}

/// What to look out for in a file with no answers, unless the user said that each grid is a puzzle.
pub(crate) fn watch(sniffed: &Sniffed, head: Chunk, options: &ReadOptions) -> Option<Watch> {
    let is_needed = !sniffed.layout.has_answers() && options.pairs.is_none() && sniffed.grids > 1;
    is_needed.then(|| Watch::new(&trial(sniffed, head).0))?
}

/// The first rows, and any error that comes after them.
fn trial(sniffed: &Sniffed, head: Chunk) -> (Rows, Option<Stop>) {
    let data = &head.text[sniffed.first_byte..];
    let cursor = Cursor::at_line(1 + count_line_ends(&head.text[..sniffed.first_byte]));
    let mut chunk = Chunk {
        text: &data[..data.len().min(TRIAL_BYTES)],
        is_last: head.is_last && data.len() <= TRIAL_BYTES,
    };
    let mut rows = Rows::default();
    rows.start(&Arc::new(Origin::new(String::new(), sniffed.layout.clone())));
    let mut parse = || {
        if !chunk.is_last {
            chunk.text = &chunk.text[..sniffed.parser.skip(chunk, &mut cursor.clone())?];
        }
        sniffed.parser.parse(chunk, cursor, &mut rows)
    };
    let stop = parse().err();
    (rows.buffer, rows.text_span) = (chunk.text.to_vec(), (0..chunk.text.len()).into());
    (rows, stop)
}

/// Whether the puzzles' column has each puzzle's completion in the next row.
fn alternates(sniffed: &Sniffed, head: Chunk) -> bool {
    if sniffed.layout.has_only_answers || sniffed.grids < 2 {
        return false;
    }
    let (rows, _) = trial(sniffed, head);
    let unanswered = rows.iter().filter(|row| row.answer() == Answer::None);
    let grids: Vec<_> = unanswered.filter_map(|row| row.grid()).collect();
    let is_pair = |pair: &&[&sudoku_core::Grid]| {
        [(0, 1), (1, 0)].iter().any(|&(puzzle, answer)| {
            pair[answer].clues() == 81 && completes(pair[answer], pair[puzzle])
        })
    };
    4 * grids.windows(2).filter(is_pair).count() > rows.len()
}
