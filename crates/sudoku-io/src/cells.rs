//! Reads a grid from the text of one field, and names the damage when it cannot.

use sudoku_core::{BLANKS, Grid, ParseError};

use crate::text::trim;

/// Why a row is not a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is nothing where the puzzle should be.
    #[error("the puzzle is missing")]
    Missing,
    /// The wrong length, or a stray character.
    #[error(transparent)]
    Text(#[from] ParseError),
    /// Something like `4.30021E+78`.
    #[error(
        "a spreadsheet (such as Excel) turned the puzzle into a number and destroyed its digits; \
         go back to the original file, and import the column as text or use . for blanks"
    )]
    Spreadsheet,
    /// All digits and too short, with no stored answer that confirms the missing ones.
    #[error(
        "expected 81 cells, found {0} digits; leading zeros were probably dropped (pandas does \
         that without dtype=str), and no stored answer confirms it"
    )]
    LostZeros(usize),
    /// A list of the wrong shape.
    #[error("this list is not 81 cells, or nine rows of nine, each a digit or a blank")]
    List,
    /// A grid of nine lines that ends early.
    #[error("this grid has {0} rows, not 9")]
    GridRows(usize),
    /// A line of a grid, counted from 1, that is not nine cells.
    #[error("row {0} of this grid is not nine cells")]
    GridRow(usize),
    /// A record that does not parse.
    #[error("this record is not valid JSON")]
    Json,
}

/// What may stand round a cell in a list. `=` is for a spreadsheet's `="0043…"`, and the last
/// two bytes are a no-break space.
pub(crate) const WRAPPING: &[u8] = b" \t\r\n[](){}\"'=\xc2\xa0";

/// Shorter runs of digits are ids and counts, not damaged puzzles.
const SHORTEST_DAMAGED: usize = 30;

/// Reads a grid written as 81 characters, as a flat or nested list, or as separated rows.
#[inline]
pub fn parse_grid(text: &[u8]) -> Result<Grid, Fault> {
    let mut grid = Grid::EMPTY;
    if grid.set_from_plain(text) { Ok(grid) } else { parse_other_forms(text) }
}

fn parse_other_forms(text: &[u8]) -> Result<Grid, Fault> {
    // Beside another kind of blank, a space is padding, and must not make up for a lost cell.
    if text.len() == 81
        && text.iter().fold(true, |all, byte| all & matches!(byte, b' ' | b'1'..=b'9'))
    {
        return Ok(Grid::from_ascii(text)?);
    }
    let bare = trim(text, WRAPPING);
    if bare.len() > 81
        && let Some(grid) = plain_list(text).or_else(|| any_list(text)).or_else(|| equal_runs(bare))
    {
        return Ok(grid);
    }
    if may_have_lost_zeros(bare) {
        return Err(Fault::LostZeros(bare.len()));
    }
    let wrapped = text.iter().take_while(|byte| WRAPPING.contains(byte)).count();
    let parsed = match bare.iter().position(|&byte| byte == b' ').filter(|_| bare.len() == 81) {
        Some(space) => Err(ParseError::Character { position: space + 1, found: ' ' }),
        None => Grid::from_ascii(bare),
    };
    parsed.or_else(|error| match error {
        _ if is_null(bare) => Err(Fault::Missing),
        _ if is_rounded_number(bare) => Err(Fault::Spreadsheet),
        // A sparse row of 81 columns is mostly commas.
        _ if bare.iter().filter(|&&byte| byte == b',').count() >= 8 => {
            any_list(text).ok_or(Fault::List)
        }
        ParseError::Character { position, found } => {
            Err(ParseError::Character { position: wrapped + position, found }.into())
        }
        error => Err(error.into()),
    })
}

/// One cell alone in a field: a digit, a blank, nothing, or a number or null from a data frame.
#[inline]
pub(crate) fn parse_cell(field: &[u8]) -> Option<u8> {
    match field {
        [] => Some(0),
        &[digit @ b'0'..=b'9'] => Some(digit - b'0'),
        _ => match trim(field, WRAPPING) {
            &[digit @ b'0'..=b'9'] => Some(digit - b'0'),
            [digit @ b'0'..=b'9', b'.' | b',', zeros @ ..] if is_no_fraction(zeros) => {
                Some(digit - b'0')
            }
            [blank] => BLANKS.contains(blank).then_some(0),
            other => is_null(other).then_some(0),
        },
    }
}

/// The end of `4.0`, or of `4.000e+00` as `numpy.savetxt` writes it.
fn is_no_fraction(text: &[u8]) -> bool {
    !text.is_empty() && text.strip_suffix(b"e+00").unwrap_or(text).iter().all(|&byte| byte == b'0')
}

/// Nothing, as JSON, Python, R or a spreadsheet writes it.
fn is_null(text: &[u8]) -> bool {
    ["", "null", "none", "nan", "na", "n/a"]
        .iter()
        .any(|null| text.eq_ignore_ascii_case(null.as_bytes()))
}

/// Exactly `N` fields, each one cell.
#[inline]
pub(crate) fn parse_cells<'a, const N: usize>(
    mut fields: impl Iterator<Item = &'a [u8]>,
) -> Option<[u8; N]> {
    let mut digits = [0; N];
    for digit in &mut digits {
        *digit = parse_cell(fields.next()?)?;
    }
    fields.next().is_none().then_some(digits)
}

/// The common case of [`any_list`], where no cell is longer than a character, without branches.
fn plain_list(text: &[u8]) -> Option<Grid> {
    // A byte's class adds to its cell: the digit, and 16 for each character that is not wrapping.
    const CHARACTER: u32 = 16;
    const COMMA: u32 = 1 << 30;
    const CLOSE: u32 = 1 << 31;
    static CLASSES: [u32; 256] = {
        let mut classes = [2 * CHARACTER; 256];
        let mut index = 0;
        while index < BLANKS.len() {
            classes[BLANKS[index] as usize] = CHARACTER;
            index += 1;
        }
        let mut digit = 0;
        while digit <= 9 {
            classes[b'0' as usize + digit] = CHARACTER + digit as u32;
            digit += 1;
        }
        // After the blanks, because here a space is wrapping.
        let mut index = 0;
        while index < WRAPPING.len() {
            classes[WRAPPING[index] as usize] = 0;
            index += 1;
        }
        classes[b',' as usize] = COMMA;
        classes[b']' as usize] = CLOSE;
        classes
    };
    if text.len() > 4096 {
        return None;
    }
    let (mut cells, mut commas, mut cell) = ([0u32; 128], 0, 0);
    for &byte in text {
        let class = CLASSES[usize::from(byte)];
        cell = (cell + (class & !CLOSE)) | (class & CLOSE);
        cells[commas % 128] = cell;
        commas += usize::from(class == COMMA);
        cell = if class == COMMA { 0 } else { cell };
    }
    if commas != 80 {
        return None;
    }
    let (mut digits, mut wrong) = ([0; 81], 0);
    for (index, digit) in digits.iter_mut().enumerate() {
        *digit = (cells[index] % CHARACTER) as u8;
        wrong |=
            cells[index] & !(COMMA | (2 * CHARACTER - 1) | if index % 9 == 8 { CLOSE } else { 0 });
    }
    Grid::from_digits(digits).ok().filter(|_| wrong == 0)
}

/// 81 cells between commas. Brackets may close only at the end of a row.
fn any_list(text: &[u8]) -> Option<Grid> {
    let cells = text.split(|&byte| byte == b',');
    let digits = parse_cells(cells.clone())?;
    let rows_fit = cells.enumerate().all(|(index, cell)| index % 9 == 8 || !cell.contains(&b']'));
    Grid::from_digits(digits).ok().filter(|_| rows_fit)
}

/// Cells in groups of 1, 3 or 9, as in NumPy's `[[5 3 0 …` or `53..7..../6..195…`.
fn equal_runs(text: &[u8]) -> Option<Grid> {
    let is_gap = |byte: &u8| WRAPPING.contains(byte) || b",|/".contains(byte);
    let runs = text.split(is_gap).filter(|run| !run.is_empty());
    let length = runs.clone().next()?.len();
    let (mut cells, mut count) = ([0; 81], 0);
    for run in runs {
        if run.len() != length || 9 % length != 0 {
            return None;
        }
        cells.get_mut(count..count + length)?.copy_from_slice(run);
        count += length;
    }
    let fills_rows = |part: &[u8]| part.iter().filter(|byte| !is_gap(byte)).count() % 9 == 0;
    Grid::from_ascii(&cells[..count])
        .ok()
        .filter(|_| text.split(|&byte| byte == b']').all(fills_rows))
}

/// Whether `text` is a number in scientific notation, as large as a grid's digits would make.
pub(crate) fn is_rounded_number(text: &[u8]) -> bool {
    let Some(at) = text.iter().position(|byte| byte.eq_ignore_ascii_case(&b'e')) else {
        return false;
    };
    let is_mantissa =
        at > 0 && text[..at].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
    is_mantissa
        && matches!(text[at + 1..], [b'+', b'3'..=b'8', b'0'..=b'9'] | [b'3'..=b'8', b'0'..=b'9'])
}

fn may_have_lost_zeros(text: &[u8]) -> bool {
    (SHORTEST_DAMAGED..81).contains(&text.len())
        && text[0] != b'0'
        && text.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
}

/// The puzzle with its leading zeros put back, if `answer` solves that.
pub(crate) fn restore_zeros(text: &[u8], answer: &Grid) -> Option<Grid> {
    let digits = trim(text, WRAPPING);
    let mut padded = [b'0'; 81];
    padded[81usize.checked_sub(digits.len())?..].copy_from_slice(digits);
    Grid::from_ascii(&padded).ok().filter(|puzzle| answer.solves(puzzle))
}

/// Whether `text` is a grid, or seems once to have been one.
pub(crate) fn resembles_grid(text: &[u8]) -> bool {
    let text = trim(text, WRAPPING);
    let count = |wanted: fn(&u8) -> bool| text.iter().filter(|byte| wanted(byte)).count();
    let cells = count(|byte| byte.is_ascii_digit() || *byte == b'.');
    is_rounded_number(text)
        || (cells >= SHORTEST_DAMAGED && count(u8::is_ascii_alphabetic) * 10 <= cells)
}
