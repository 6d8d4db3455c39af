//! Shortcuts for the commonest lines and lists. They count cells without grouping them, so they also
//! take a row whose spaces are uneven. What they decline goes to the general code.

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u8x64};
use sudoku_core::Grid;

use super::cell::{digit_of, is_cell, is_letter};
use crate::text::in_64s;

/// Reads nine lines of nine digits and dots, if `text` starts with those and an empty line or a title
/// follows them. Returns the length of each line, with its end.
#[inline(always)]
pub(super) fn solid_grid(text: &[u8], grid: &mut Grid) -> Option<usize> {
    let window = text.first_chunk::<112>()?;
    let stride = if window[9] == b'\r' { 11 } else { 10 };
    let is_ended = matches!(window[9 * stride], b'\n' | b'\r' | b'A'..=b'W');
    let has_line_ends = (1..=9).all(|row| {
        window[row * stride - 1] == b'\n' && window[(row - 1) * stride + 9] == window[9]
    });
    if !is_ended || !has_line_ends {
        return None;
    }
    let mut cells = [0; 96];
    for row in 0..9 {
        cells[9 * row..][..16].copy_from_slice(&window[row * stride..][..16]);
    }
    grid.set_from_plain(&cells[..81]).then_some(stride)
}

/// The cells and the length of the line that `text` starts with, if that is a short row of digits
/// and dots, with nothing else but spaces and the bars between boxes.
#[inline(always)]
pub(super) fn short_row<S: Simd>(simd: S, text: &[u8]) -> Option<([u8; 9], usize)> {
    let window = text.first_chunk::<32>()?;
    let bytes = u8x32::from_slice(simd, window);
    let length =
        (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask().trailing_zeros() as usize;
    let line = (1u64 << length.min(32)) - 1;
    let mut cells = ((bytes - b'0').simd_le(9) | bytes.simd_eq(b'.')).to_bitmask() & line;
    let (spaces, bars) =
        (bytes.simd_eq(b' ').to_bitmask(), bytes.simd_eq(b'|').to_bitmask() & line);
    if length >= 32
        || line & !(cells | spaces | bars) != 0
        || cells.count_ones() != 9
        || bars.count_ones() > 4
    {
        return None;
    }
    // Gathered in a register, since bytes that are stored one by one stall the next wide load.
    let mut digits = 0u128;
    for place in 0..9 {
        let digit = window[cells.trailing_zeros() as usize % 32].saturating_sub(b'0');
        (digits, cells) = (digits | u128::from(digit) << (8 * place), cells & (cells - 1));
    }
    Some((*digits.to_le_bytes().first_chunk()?, length))
}

/// A list whose cells are each one digit or dot, with commas between all of them or none.
pub(super) fn simple_list(text: &[u8]) -> Option<Grid> {
    if !(161..4096).contains(&text.len()) {
        return None;
    }
    dispatch!(Level::new(), simd => {
        let (whole, last) = in_64s(text);
        let (mut digits, mut count, mut commas, mut ended_in_cell) = ([0; 81 + 64], 0, 0, 0);
        for index in 0..=whole.len() {
            let window = whole.get(index).unwrap_or(&last);
            let bytes = u8x64::from_slice(simd, window);
            let mut cells = ((bytes - b'0').simd_le(9) | bytes.simd_eq(b'.')).to_bitmask();
            let (comma, mut closing) = (bytes.simd_eq(b',').to_bitmask(), bytes.simd_eq(b']').to_bitmask());
            let quotes = bytes.simd_eq(b'"') | bytes.simd_eq(b'\'');
            let wrapping = (bytes.simd_le(b' ') | bytes.simd_eq(b'[') | quotes).to_bitmask();
            if !(cells | comma | closing | wrapping) != 0 || cells & (cells << 1 | ended_in_cell) != 0 || count > 81 {
                return None;
            }
            // A bracket may close only at the end of a row.
            while closing != 0 {
                if !(count + (cells & (closing ^ (closing - 1))).count_ones() as usize).is_multiple_of(9) {
                    return None;
                }
                closing &= closing - 1;
            }
            (commas, ended_in_cell) = (commas + comma.count_ones(), cells >> 63);
            while cells != 0 {
                digits[count] = window[cells.trailing_zeros() as usize % 64].saturating_sub(b'0');
                (count, cells) = (count + 1, cells & (cells - 1));
            }
        }
        Grid::from_digits(*digits.first_chunk()?).ok().filter(|_| count == 81 && matches!(commas, 0 | 80))
    })
}

/// As [`short_row`], for all of `line`, with any blank but a dash and with box drawing.
#[inline]
pub(super) fn drawn_row(line: &[u8]) -> Option<[u8; 9]> {
    let is_drawing = |byte: u8| (byte == b' ') | (byte == b'|') | !byte.is_ascii();
    let is_odd = |byte: u8| (byte == b'-') | !(is_cell(byte) | is_drawing(byte));
    if !(9..=64).contains(&line.len()) || is_odd(line[0]) {
        return None;
    }
    let (mut digits, mut count, mut bars, mut has_odd) = ([0; 128], 0, 0, false);
    for &byte in line {
        digits[count % 128] = digit_of(byte);
        count += usize::from(is_cell(byte));
        bars += u32::from(byte == b'|');
        has_odd |= is_odd(byte);
    }
    digits.first_chunk().copied().filter(|_| count == 9 && bars <= 4 && !has_odd)
}

/// What a line is made of, found in one pass without a branch.
#[derive(Clone, Copy)]
pub(super) struct Makeup {
    pub digits: usize,
    pub dots: usize,
    pub cells: usize,
    pub letters: usize,
    /// Commas, semicolons, tabs and bars.
    pub delimiters: usize,
    /// The most cells and delimiters between two words.
    longest_stretch: u32,
}

/// So that the counts fit in 12 bits each.
const PIECE: usize = 4095;

impl Makeup {
    #[inline]
    pub fn of(line: &[u8]) -> Self {
        static TABLES: std::sync::LazyLock<[(u64, u32, u32); 256]> =
            std::sync::LazyLock::new(|| {
                std::array::from_fn(|byte| {
                    let byte = byte as u8;
                    let is_delimiter = b",;\t|".contains(&byte);
                    let kinds = [
                        byte.is_ascii_digit(),
                        byte == b'.',
                        is_cell(byte),
                        is_letter(byte),
                        is_delimiter,
                    ];
                    let counts =
                        kinds.iter().rev().fold(0, |counts, &is| counts << 12 | u64::from(is));
                    // `null`, `None` and `nan` are cells, so their letters end no stretch.
                    let ends_stretch = is_letter(byte) && !b"nNuloea".contains(&byte);
                    let length = is_cell(byte) || is_delimiter || b"nN".contains(&byte);
                    (counts, u32::from(length), if ends_stretch { 0 } else { u32::MAX })
                })
            });
        let (tables, mut totals, mut stretch, mut longest_stretch) = (&*TABLES, [0; 5], 0, 0);
        for piece in line.chunks(PIECE) {
            let mut sums = 0;
            for &byte in piece {
                let (counts, length, keep) = tables[usize::from(byte)];
                sums += counts;
                stretch = (stretch + length) & keep;
                longest_stretch = longest_stretch.max(stretch);
            }
            totals
                .iter_mut()
                .enumerate()
                .for_each(|(kind, total)| *total += (sums >> (12 * kind)) as usize & PIECE);
        }
        let [digits, dots, cells, letters, delimiters] = totals;
        Self { digits, dots, cells, letters, delimiters, longest_stretch }
    }

    /// Whether the line could be a row or hold a grid. Most words and rules cannot.
    pub fn may_have_cells(&self) -> bool {
        let has_only_spaces_for_blanks = self.letters == 0 && self.digits == self.cells;
        let is_drawing = self.digits == 0 && (12..60).contains(&self.cells) && self.delimiters < 8;
        (self.longest_stretch >= 8 && !is_drawing) || has_only_spaces_for_blanks
    }
}
