//! What a cell looks like, and what may stand between cells.

use std::ops::Range;

use sudoku_core::Grid;

/// The characters that stand for an empty cell. A space is one only where it cannot be padding.
const BLANKS: &[u8] = b".0_-*xX?";
/// Bytes above ASCII separate too: they are box drawing, no-break spaces and byte-order marks.
const SEPARATORS: &[u8] = b" \t\r\n,;:|/\\[](){}<>\"'`=+!&\x1a";

// A byte's class is its digit in the low four bits, and these flags.
const CELL: u8 = 0x10;
const SEPARATOR: u8 = 0x20;
const DIGIT_BITS: u8 = 0x0f;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < 256 {
        if index >= 128 {
            classes[index] = SEPARATOR;
        } else if index < SEPARATORS.len() {
            classes[SEPARATORS[index] as usize] = SEPARATOR;
        }
        if index < BLANKS.len() {
            classes[BLANKS[index] as usize] = CELL;
        }
        if index >= 1 && index <= 9 {
            classes[b'0' as usize + index] = CELL | index as u8;
        }
        index += 1;
    }
    classes
};

/// One cell of a grid, and where its text is.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub digit: u8,
    pub place: Range<usize>,
}

#[inline(always)]
pub(super) fn is_cell(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & CELL != 0
}

#[inline(always)]
pub(super) fn is_separator(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & SEPARATOR != 0
}

/// The digit of a byte for which [`is_cell`] holds, with 0 for a blank.
#[inline(always)]
pub(super) fn digit_of(byte: u8) -> u8 {
    CLASSES[usize::from(byte)] & DIGIT_BITS
}

/// `x` is a blank, so it does not count.
#[inline(always)]
pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() & (byte | 0x20 != b'x')
}

/// `text` without the padding, quotes and brackets round it. `=` is for a spreadsheet's `="0043…"`.
pub(super) fn unwrapped(mut text: &[u8]) -> &[u8] {
    let is_wrapping = |byte: &u8| b" \t\r\n[](){}\"'=\xc2\xa0".contains(byte);
    while let [first, rest @ ..] = text
        && is_wrapping(first)
    {
        text = rest;
    }
    while let [rest @ .., last] = text
        && is_wrapping(last)
    {
        text = rest;
    }
    text
}

/// One cell alone in a field: a digit, a blank, nothing, or a number or null from a data frame.
#[inline]
pub(crate) fn parse_cell(field: &[u8]) -> Option<u8> {
    match field {
        &[digit @ b'0'..=b'9'] => Some(digit - b'0'),
        _ => match unwrapped(field) {
            &[byte] => is_cell(byte).then(|| digit_of(byte)),
            other if is_null(other) => Some(0),
            other => parse_long_cell(other),
        },
    }
}

/// A cell of several characters: `-1`, `4.0`, `4.000e+00`, a null, or a digit in bold.
pub(super) fn parse_long_cell(text: &[u8]) -> Option<u8> {
    match text {
        b"-1" | b"-1.0" | b"null" | b"None" | b"nan" | b"NaN" => Some(0),
        [b'*', b'*', digit @ b'0'..=b'9', b'*', b'*'] => Some(digit - b'0'),
        [digit @ b'0'..=b'9', b'.' | b',', zeros @ ..] => {
            let zeros = zeros.strip_suffix(b"e+00").unwrap_or(zeros);
            (!zeros.is_empty() && zeros.iter().all(|&byte| byte == b'0')).then(|| digit - b'0')
        }
        _ => None,
    }
}

/// Nothing, as JSON, Python, R or a spreadsheet writes it.
pub(crate) fn is_null(text: &[u8]) -> bool {
    let text = unwrapped(text);
    let nulls = ["", "null", "none", "nan", "na", "n/a", "#n/a", "<na>"];
    nulls.iter().any(|null| text.eq_ignore_ascii_case(null.as_bytes()))
}

/// Whether `text` is what a spreadsheet leaves of a grid: a huge number, or a formula's error.
pub(crate) fn is_spreadsheet_damage(text: &[u8]) -> bool {
    if matches!(text, b"#NAME?" | b"#VALUE!" | b"#NUM!" | b"#REF!" | b"#ERROR!") {
        return true;
    }
    let Some(at) = text.iter().rposition(|byte| byte.eq_ignore_ascii_case(&b'e')) else {
        return false;
    };
    matches!(text[at + 1..], [b'+', b'3'..=b'8', b'0'..=b'9'] | [b'3'..=b'8', b'0'..=b'9'])
        && matches!(text, [b'1'..=b'9', b'.' | b',' | b'e' | b'E', ..])
        && text[..at].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
}

/// Exactly 81 characters, each a cell. Spaces are blanks only where there is no other kind, so that
/// padding never makes up for a lost cell.
#[inline]
pub(super) fn parse_run(text: &[u8]) -> Option<Grid> {
    let (text, mut grid) = (<&[u8; 81]>::try_from(text).ok()?, Grid::EMPTY);
    if grid.set_from_plain(text) {
        return Some(grid);
    }
    let all = |wanted: fn(u8) -> bool| text.iter().fold(true, |all, &byte| all & wanted(byte));
    let is_grid = all(is_cell) || all(|byte| matches!(byte, b' ' | b'1'..=b'9'));
    let digit = |cell: usize| if text[cell].is_ascii_digit() { text[cell] - b'0' } else { 0 };
    (is_grid && grid.set_with(digit)).then_some(grid)
}
