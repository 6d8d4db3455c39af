//! Reads the grid in one field: a bare grid, a prompt, or a reply.

use memchr::memmem;
use sudoku_core::{Grid, ParseError};

use super::cell::{is_cell, is_null, is_separator, is_spreadsheet_damage, parse_run, unwrapped};
use super::quick::simple_list;
use super::run::SHORTEST_DAMAGED;
use super::{Fault, grids, scan};

/// Longer than a grid with a line for each cell.
pub(crate) const LONGEST_GRID: usize = 8 << 10;

/// Reads text that is one grid and nothing else: 81 characters, a list, or nine lines.
#[inline]
pub fn parse_grid(text: &[u8]) -> Result<Grid, Fault> {
    parse_run(text).map_or_else(|| parse_other_forms(text), Ok)
}

fn parse_other_forms(text: &[u8]) -> Result<Grid, Fault> {
    let bare = unwrapped(text);
    let is_padded_run = bare.len() == 81 && !bare.contains(&b' ');
    if let Some(grid) = if is_padded_run { parse_run(bare) } else { simple_list(text) } {
        return Ok(grid);
    } else if is_null(bare) {
        return Err(Fault::Missing);
    } else if is_spreadsheet_damage(bare) {
        return Err(Fault::Spreadsheet);
    } else if may_have_lost_zeros(bare) {
        return Err(Fault::LostZeros(bare.len()));
    }

    let (mut first, mut count) = (None, 0);
    if (80..LONGEST_GRID).contains(&text.len()) {
        scan(text, 0, |found| {
            first.get_or_insert(found);
            count += 1;
        });
    }
    match first.map(|found| (found.grid, found.span, found.lines)) {
        Some((Ok(grid), span, lines)) => {
            let is_drawn = lines.end - lines.start > 1;
            let is_wrapping = |byte: &u8| {
                (is_separator(*byte) && *byte != b'/') || (is_drawn && b"-_".contains(byte))
            };
            let mut rest = text[..span.start].iter().chain(&text[span.end..]);
            match () {
                _ if count == 1 && rest.all(is_wrapping) => Ok(grid),
                _ if bare.iter().all(|&byte| is_cell(byte)) => Err(Fault::of_length(bare.len())),
                _ => Err(Fault::NotAlone),
            }
        }
        Some((Err(fault @ (Fault::GridRows(_) | Fault::GridRow(_))), ..)) => Err(fault),
        _ => Err(diagnose(text)),
    }
}

/// What is wrong with text that has no grid.
fn diagnose(text: &[u8]) -> Fault {
    let bare = unwrapped(text);
    let commas = bare.iter().filter(|&&byte| byte == b',').count();
    if commas >= 8 && !bare.iter().any(u8::is_ascii_alphabetic) {
        let side = (commas + 1).isqrt();
        let is_other_square = side * side == commas + 1 && side > 3 && side != 9;
        return if is_other_square { Fault::OtherSize(side) } else { Fault::List };
    }
    // Larger grids need letters for their digits.
    let is_one_word = bare.iter().all(|&byte| is_cell(byte) || byte.is_ascii_alphabetic());
    if is_one_word && matches!(bare.len(), 144 | 256 | 625 | 729) {
        return Fault::of_length(bare.len());
    }
    let Some(stray) = bare.iter().position(|&byte| !is_cell(byte)) else {
        let side = bare.len().isqrt();
        let highest =
            bare.iter().filter(|byte| byte.is_ascii_digit()).max().map_or(0, |byte| byte - b'0');
        let is_other_square = matches!(bare.len(), 16 | 36 | 64) && usize::from(highest) <= side;
        return if is_other_square { Fault::OtherSize(side) } else { Fault::of_length(bare.len()) };
    };
    let wrapped = text.len() - text.trim_ascii_start().len();
    let wrapped = memmem::find(&text[wrapped..], bare).map_or(0, |at| wrapped + at);
    let chunk = bare[stray..bare.len().min(stray + 4)].utf8_chunks().next();
    let found = chunk.and_then(|chunk| chunk.valid().chars().next());
    let found = found.unwrap_or(char::REPLACEMENT_CHARACTER);
    ParseError::Character { position: wrapped + stray + 1, found }.into()
}

/// The puzzle in a prompt, which is its last grid with blanks, and the last grid after that.
pub(crate) fn puzzle_in(text: &[u8]) -> Result<(Grid, Option<Grid>), Fault> {
    let (mut puzzle, mut answer) = (Err(Fault::NoGrid), None);
    scan(text, 0, |found| match found.grid {
        Ok(grid) if grid.clues() == 81 && puzzle.is_ok_and(|puzzle: Grid| puzzle.clues() < 81) => {
            answer = Some(grid)
        }
        // An example must not stand in for a damaged puzzle after it.
        other => (puzzle, answer) = (other, None),
    });
    match puzzle {
        Err(Fault::NoGrid) if is_null(text) => Err(Fault::Missing),
        puzzle => Ok((puzzle?, answer)),
    }
}

/// The answer in a reply: the last grid inside its last `<answer>` tags or, without those, in all of
/// it. Nothing is repaired.
pub fn answer_in(reply: &[u8]) -> Result<Grid, Fault> {
    if let Some(grid) = parse_run(reply).or_else(|| simple_list(reply)) {
        return Ok(grid);
    } else if is_null(reply) {
        return Err(Fault::Missing);
    }
    let text = tagged_answer(reply).unwrap_or(reply);
    let last = parse_run(text).or_else(|| Some(grids(text).next_back()?.grid));
    last.ok_or(if text.len() < 32 && is_spreadsheet_damage(unwrapped(text)) {
        Fault::Spreadsheet
    } else {
        Fault::NoGrid
    })
}

/// The text of the last `<answer>` element with a digit. Others only talk about the tags.
fn tagged_answer(reply: &[u8]) -> Option<&[u8]> {
    let has_tag = |at: usize, tag: &[u8]| {
        reply[at..].get(..tag.len()).is_some_and(|text| text.eq_ignore_ascii_case(tag))
    };
    // An element ends at the next of either tag, or with the reply.
    let (mut end, mut is_closed) = (reply.len(), false);
    for at in memchr::memrchr_iter(b'<', reply) {
        if has_tag(at, b"<answer>") {
            let text = &reply[at + "<answer>".len()..end];
            let is_answer =
                if is_closed { text.iter().any(u8::is_ascii_digit) } else { has_cells(text) };
            if is_answer {
                return Some(text);
            }
            (end, is_closed) = (at, false);
        } else if has_tag(at, b"</answer>") {
            (end, is_closed) = (at, true);
        }
    }
    None
}

/// Whether `text` holds a grid, or seems once to have.
#[inline]
pub(crate) fn has_cells(text: &[u8]) -> bool {
    let mut has_found = false;
    if text.len() >= SHORTEST_DAMAGED {
        // A lone row of nine numbers is no evidence.
        scan(text, 0, |found| has_found |= !matches!(found.grid, Err(Fault::GridRows(..4))));
    }
    has_found || (text.len() < 32 && is_spreadsheet_damage(unwrapped(text)))
}

fn may_have_lost_zeros(text: &[u8]) -> bool {
    (SHORTEST_DAMAGED..81).contains(&text.len())
        && text[0] != b'0'
        && text.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
}

/// The puzzle with its leading zeros put back, if `answer` solves that.
pub(crate) fn restore_zeros(text: &[u8], answer: &Grid) -> Option<Grid> {
    let digits = unwrapped(text);
    let mut padded = [b'0'; 81];
    padded[81usize.checked_sub(digits.len())?..].copy_from_slice(digits);
    parse_run(&padded).filter(|puzzle| answer.solves(puzzle))
}
