//! Finds the habits of text that has no columns: pairs, a count line, and spacer rows.

use super::Sniffed;
use crate::dialect::{Dialect, Pairing, ReadOptions};
use crate::error::{Cause, Stop};
use crate::layout::{Column, ColumnType, Layout, find_column};
use crate::parse::{Parser, TextParser, completes};
use crate::rows::Notes;
use crate::scan::{Found, blank_of, scan};
use crate::split::Chunk;
use crate::text::{count_line_ends, is_comment, line_start, lines};

/// Whether `sniffed` is text with no pairs, and no grid of several lines.
pub(super) fn is_one_on_a_line(sniffed: &Sniffed, head: Chunk) -> bool {
    matches!(sniffed.layout.dialect, Dialect::Text { pairing: Pairing::None, .. })
        && found_in(head.text, 0)
            .iter()
            .all(|found| found.grid.is_err() || found.lines.end == found.lines.start + 1)
}

/// The number that is all of `line`.
pub(super) fn count_on(line: &[u8]) -> Option<u64> {
    let line = line.trim_ascii();
    str::from_utf8(line).ok().filter(|_| line.len() < 9)?.parse().ok()
}

fn found_in(text: &[u8], spacers: usize) -> Vec<Found> {
    let mut all = Vec::new();
    scan(text, spacers, |found| all.extend(Some(found).filter(|found| !found.is_commented)));
    all
}

pub(super) fn sniff(head: Chunk, options: &ReadOptions) -> Result<Sniffed, Stop> {
    let text =
        if head.is_last { head.text } else { &head.text[..line_start(head.text, head.text.len())] };
    let first = lines(text).find(|(_, line)| !line.trim_ascii().is_empty() && !is_comment(line));
    let declared_rows = first
        .and_then(|(_, line)| count_on(line))
        .filter(|_| lines(text).filter_map(|(_, line)| count_on(line)).count() == 1);
    let below_count = first
        .filter(|_| declared_rows.is_some())
        .map_or(0, |(start, _)| start + lines(&text[start..]).nth(1).map_or(0, |(next, _)| next));

    // A row of empty fields is a spacer or a row of blanks. The reading with the fewest clashes is right.
    let is_bare = |line: &[u8]| line.len() >= 8 && line.iter().all(|byte| b",;\t\"".contains(byte));
    let has_bare_rows = lines(text).any(|(_, line)| is_bare(line));
    let above_digits = lines(text).take(12).take_while(|(_, line)| {
        is_bare(line)
            || !line.iter().any(u8::is_ascii_digit)
            || line.iter().any(u8::is_ascii_alphabetic)
    });
    let below_bare = above_digits
        .filter(|(_, line)| is_bare(line))
        .filter_map(|(start, _)| Some(start + lines(&text[start..]).nth(1)?.0));
    let starts = [below_count].into_iter().chain(below_bare);
    let readings = starts.flat_map(|start| {
        (0..if has_bare_rows { 3 } else { 1 }).map(move |spacers| (start, spacers))
    });
    let faults = |found: &[Found]| {
        found.iter().filter(|found| !found.grid.is_ok_and(|grid| grid.clash().is_none())).count()
    };
    let (first_byte, spacers, found) = readings
        .map(|(start, spacers)| (start, spacers, found_in(&text[start..], spacers)))
        .min_by_key(|(_, _, found)| {
            (found.is_empty(), if has_bare_rows { faults(found) } else { 0 })
        })
        .unwrap_or_default();
    let text = &text[first_byte..];

    let pairing = match options.pairs {
        Some(false) => Pairing::None,
        None if options.answers_only && pairing_of(&found) == Pairing::AnswerBefore => {
            Pairing::None
        }
        Some(true) if pairing_of(&found) == Pairing::None => Pairing::AnswerAfter,
        _ => pairing_of(&found),
    };
    let is_whole_line = |found: &Found| {
        let is_line_end = |byte: Option<&u8>| byte.is_none_or(|byte| b"\r\n".contains(byte));
        found.lines.end == found.lines.start + 1
            && is_line_end(text[..found.span.start].last())
            && is_line_end(text.get(found.span.end))
    };
    let is_list = pairing == Pairing::None && found.iter().all(is_whole_line);
    let with_blanks = found.iter().find(|found| found.grid.is_ok_and(|grid| grid.clues() < 81));
    let blank = with_blanks.and_then(|found| blank_of(&text[found.span.clone()])).unwrap_or(b'.');
    let column = |number| Column { blank, ..Column::new("", number, ColumnType::Grid) };
    let columns = (1..=if pairing == Pairing::None { 1 } else { 2 }).map(column).collect();
    let mut layout = Layout::new(
        Dialect::Text { pairing, is_list },
        columns,
        0,
        (pairing != Pairing::None).then_some(1),
    );
    layout.declared_rows = declared_rows;
    apply_choices(&mut layout, options)?;
    let are_answers = options.answers_only && pairing == Pairing::None;
    if are_answers {
        (layout.answer, layout.has_only_answers) = (Some(0), true);
    }

    let mut notes = Notes::default();
    notes.skip(1..1 + count_line_ends(&head.text[..first_byte]));
    let parser = TextParser {
        pairing,
        allows_completions: are_answers || options.pairs == Some(false),
        are_answers,
        spacers,
    };
    let grids = found.iter().filter(|found| found.grid.is_ok()).count();
    Ok(Sniffed {
        layout,
        parser: Parser::Text(parser),
        first_byte,
        notes,
        grids,
        rows: found.len(),
    })
}

/// The grids are in pairs if at least half of the full ones complete a neighbour.
fn pairing_of(found: &[Found]) -> Pairing {
    let grids: Vec<_> = found.iter().filter_map(|found| found.grid.ok()).collect();
    let completions = |puzzle: usize, answer: usize| {
        grids
            .windows(2)
            .filter(|pair| pair[answer].clues() == 81 && completes(&pair[answer], &pair[puzzle]))
            .count()
    };
    let (after, before) = (completions(0, 1), completions(1, 0));
    let full = grids.iter().filter(|grid| grid.clues() == 81).count();
    match () {
        _ if full == 0 || 2 * after.max(before) < full => Pairing::None,
        _ if after >= before => Pairing::AnswerAfter,
        _ => Pairing::AnswerBefore,
    }
}

/// Text has no choice of columns, but a user's must not pass unheeded.
fn apply_choices(layout: &mut Layout, options: &ReadOptions) -> Result<(), Cause> {
    let find = |asked: &str| find_column(&layout.columns, asked).map_err(Cause::Unclear);
    if options.column.as_deref().map(find).transpose()?.is_some_and(|column| column != 0) {
        return Err(Cause::Unclear(
            "the second grid of a pair is its answer; to solve each grid, use --no-pairs".into(),
        ));
    }
    match options.answers.as_deref() {
        Some(asked) if asked.eq_ignore_ascii_case("none") => layout.answer = None,
        Some(asked) if find(asked)? == 0 => {
            return Err(Cause::Unclear("--answers names the puzzle column".into()));
        }
        asked => layout.needs_answers = asked.is_some(),
    }
    Ok(())
}
