//! The 9x9 grid, its text forms and the rules that make it valid.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::Cell;
use crate::geometry::UNITS;

/// The characters that stand for an empty cell.
pub const BLANKS: [u8; 8] = *b".0_-*xX ";

/// Hot code treats a grid as two overlapping vectors: its first 64 cells, and those from here on.
/// A loop over 81 would vectorise into three steps that each wait for the last.
pub(crate) const TAIL: usize = 81 - 64;

/// 81 cells in reading order, each a digit from 1 to 9 or 0 for empty.
///
/// The digits may clash: see [`Grid::clash`]. A grid displays as one line with `.` blanks, and
/// with `{:#}` as a drawn box.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub(crate) [u8; 81]);

/// Why some text or numbers are not a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// There are too few cells, or too many.
    #[error("expected 81 cells, found {0}")]
    Length(usize),
    /// A character is neither a digit nor a blank.
    #[error("character {position} is {found:?}, not a digit or a blank")]
    Character {
        /// Counted from 1.
        position: usize,
        /// The character there.
        found: char,
    },
    /// A number is above 9.
    #[error("cell {0} is not a number from 0 to 9")]
    Value(Cell),
}

/// The same digit given twice in a row, a column or a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    /// The repeated digit.
    pub digit: u8,
    /// Where it stands, in reading order.
    pub cells: [Cell; 2],
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.cells;
        let unit = if first.row() == second.row() {
            "row"
        } else if first.column() == second.column() {
            "column"
        } else {
            "box"
        };
        write!(f, "digit {} is twice in one {unit}, at {first} and {second}", self.digit)
    }
}

impl Grid {
    /// The grid with no digits.
    pub const EMPTY: Self = Self([0; 81]);

    /// Makes a grid from numbers, with 0 for an empty cell.
    #[inline]
    pub fn from_digits(digits: [u8; 81]) -> Result<Self, ParseError> {
        if digits.iter().fold(0, |most, &digit| digit.max(most)) <= 9 {
            return Ok(Self(digits));
        }
        let index = digits.iter().take_while(|&&digit| digit <= 9).count();
        Err(ParseError::Value(Cell(index as u8)))
    }

    /// Parses exactly 81 characters, each a digit or one of [`BLANKS`].
    #[inline]
    pub fn from_ascii(text: &[u8]) -> Result<Self, ParseError> {
        let mut grid = Self::EMPTY;
        if grid.set_from_plain(text) { Ok(grid) } else { Self::from_any_blanks(text) }
    }

    /// The fast part of [`Grid::from_ascii`], in place: `text` must be 81 digits and `.` blanks.
    /// If it is not, this returns false and empties the grid.
    #[inline(always)]
    pub fn set_from_plain(&mut self, text: &[u8]) -> bool {
        match <&[u8; 81]>::try_from(text) {
            Ok(text) => {
                self.set_with(
                    |cell| if text[cell] == b'.' { 0 } else { text[cell].wrapping_sub(b'0') },
                )
            }
            Err(_) => self.set_with(|_| u8::MAX),
        }
    }

    /// Sets each cell to `digit(index)`, which may be called twice for an index. If any is above
    /// 9, this returns false and empties the grid.
    #[inline(always)]
    pub fn set_with(&mut self, digit: impl Fn(usize) -> u8) -> bool {
        // Three overlapping vectors, each stored straight from its register.
        let mut highest = [0; 32];
        self.set_32_from(0, &digit, &mut highest);
        self.set_32_from(32, &digit, &mut highest);
        self.set_32_from(81 - 32, &digit, &mut highest);
        let is_valid = highest.iter().fold(true, |all, &digit| all & (digit <= 9));
        if !is_valid {
            *self = Self::EMPTY;
        }
        is_valid
    }

    #[inline(always)]
    fn set_32_from(&mut self, start: usize, digit: &impl Fn(usize) -> u8, highest: &mut [u8; 32]) {
        let mut digits = [0; 32];
        for index in 0..32 {
            digits[index] = digit(start + index);
            highest[index] = highest[index].max(digits[index]);
        }
        self.0[start..start + 32].copy_from_slice(&digits);
    }

    fn from_any_blanks(text: &[u8]) -> Result<Self, ParseError> {
        let is_cell =
            |byte: u8| BLANKS.iter().fold(byte.is_ascii_digit(), |is, &b| is | (byte == b));
        if !text.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            let index = text.iter().take_while(|&&byte| is_cell(byte)).count();
            let chunk = text[index..text.len().min(index + 4)].utf8_chunks().next();
            let found = chunk.and_then(|chunk| chunk.valid().chars().next());
            let found = found.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Err(ParseError::Character { position: index + 1, found });
        }
        let text = <&[u8; 81]>::try_from(text).map_err(|_| ParseError::Length(text.len()))?;
        Ok(Self(text.map(|byte| if byte.is_ascii_digit() { byte - b'0' } else { 0 })))
    }

    /// The cells in reading order, with 0 for an empty one.
    #[inline]
    pub const fn digits(&self) -> &[u8; 81] {
        &self.0
    }

    /// The grid as one line of text, with `blank` for an empty cell.
    #[inline(always)]
    pub fn to_ascii(&self, blank: u8) -> [u8; 81] {
        let mut text = [0; 81];
        for (byte, &digit) in text.iter_mut().zip(&self.0) {
            *byte = if digit == 0 { blank } else { b'0' + digit };
        }
        text
    }

    /// The number of filled cells.
    #[inline(always)]
    pub fn clues(&self) -> usize {
        self.0.iter().fold(0, |count, &digit| count + u8::from(digit != 0)).into()
    }

    /// The filled cells and their digits, in reading order.
    #[inline]
    pub fn givens(&self) -> impl Iterator<Item = (Cell, u8)> + Clone {
        // Walking a bit mask avoids an unpredictable branch for each cell.
        let mut filled = u128::from(self.0[80] != 0) << 80;
        for (index, &eight) in self.0.as_chunks().0.iter().enumerate() {
            // Adding 15 carries each digit but 0 into bit 4, and the product gathers those bits.
            let flags =
                (u64::from_le_bytes(eight) + 0x0f0f_0f0f_0f0f_0f0f) >> 4 & 0x0101_0101_0101_0101;
            filled |= u128::from(flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
        }
        (0..filled.count_ones()).map(move |_| {
            let cell = Cell(filled.trailing_zeros() as u8);
            filled &= filled - 1;
            (cell, self.0[cell.index()])
        })
    }

    /// The first pair of cells that breaks the rules, if any does.
    pub fn clash(&self) -> Option<Clash> {
        let mut seen = [0u32; 10];
        let units = |cell: Cell| UNITS[cell.index()];
        let (second, digit) = self.givens().find(|&(cell, digit)| {
            let before = seen[usize::from(digit)];
            seen[usize::from(digit)] |= units(cell);
            before & units(cell) != 0
        })?;
        let (first, _) = self
            .givens()
            .find(|&(cell, other)| other == digit && units(cell) & units(second) != 0)?;
        Some(Clash { digit, cells: [first, second] })
    }

    /// Whether this grid is full, breaks no rule and keeps every given of `puzzle`.
    pub fn solves(&self, puzzle: &Self) -> bool {
        let (mut seen, mut keeps_givens) = ([0u32; 16], true);
        for (cell, (&digit, &given)) in self.0.iter().zip(&puzzle.0).enumerate() {
            seen[usize::from(digit % 16)] |= UNITS[cell];
            keeps_givens &= (given == 0) | (given == digit);
        }
        // Nine digits can each reach all 27 units only if every cell is filled and none clashes.
        keeps_givens && seen[1..=9] == [(1 << 27) - 1; 9]
    }

    /// As `==`, which would be a call to `memcmp`.
    #[inline(always)]
    pub(crate) fn equals(&self, other: &Self) -> bool {
        let differs = |index: usize| self.0[index] ^ other.0[index];
        (0..64).fold(true, |same, index| same & (differs(index) | differs(TAIL + index) == 0))
    }

    fn draw(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("┌───────┬───────┬───────┐\n")?;
        for (index, row) in self.to_ascii(b'.').chunks(9).enumerate() {
            if index == 3 || index == 6 {
                f.write_str("├───────┼───────┼───────┤\n")?;
            }
            for &[a, b, c] in row.as_chunks().0 {
                write!(f, "│ {} {} {} ", char::from(a), char::from(b), char::from(c))?;
            }
            f.write_str("│\n")?;
        }
        f.write_str("└───────┴───────┴───────┘")
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::from_ascii(text.as_bytes())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return self.draw(f);
        }
        self.to_ascii(b'.').into_iter().try_for_each(|byte| f.write_char(byte.into()))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grid").field(&self.to_string()).finish()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Grid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Grid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
