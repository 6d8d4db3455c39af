//! A grid with pencilmarks, and its text forms.

use std::fmt::{self, Write};
use std::str::FromStr;

use sudoku_core::{BLANKS, Cell, Grid};

use crate::board::{self, ALL_DIGITS, Layers, bits};

/// The digits placed so far, and the candidates of the other cells. It need not be right.
///
/// It reads three forms of text:
///
/// - a grid of 81 characters, as [`Grid`] does;
/// - 729 characters, nine for each cell, where the `n`th is the digit `n` or a blank;
/// - the pencilmark grid of forums and solvers: 81 groups of digits, with or without borders, row
///   and column labels outside the borders, and marks such as `*` or `a` beside the digits. A lone
///   `.` or `0` is a cell without pencilmarks.
///
/// None of these tells a placed digit from a cell with one candidate, so both are read as placed.
/// A position displays as 729 characters, and with `{:#}` as a pencilmark grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) digits: Grid,
    pub(super) candidates: Layers,
}

/// Why some text is not a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParsePositionError {
    /// The text has none of the three forms.
    #[error(
        "expected 81 or 729 characters, or 81 groups of pencilmarks; \
         found {characters} characters in {groups} groups"
    )]
    Shape {
        /// The characters that are not white space.
        characters: usize,
        /// The groups that could be a cell's pencilmarks.
        groups: usize,
    },
    /// One of 729 characters is out of place.
    #[error("character {position} is {found:?}, but should be {digit} or a blank")]
    Character {
        /// Counted from 1, without white space.
        position: usize,
        /// The character there.
        found: char,
        /// The digit that belongs there.
        digit: u8,
    },
    /// A group of pencilmarks has a zero or a repeat.
    #[error("the pencilmarks of {0} are not different digits from 1 to 9")]
    Marks(Cell),
}

impl Position {
    /// Makes a position from each cell's pencilmarks, with bit 0 for the digit 1. A cell with one
    /// is placed, and its digit leaves its peers.
    pub fn from_masks(masks: [u16; 81]) -> Self {
        let masks = masks.map(|mask| mask & ALL_DIGITS);
        let digits =
            masks.map(|mask| if mask.is_power_of_two() { mask.ilog2() as u8 + 1 } else { 0 });
        let mut position = Self::from(Grid::from_digits(digits).expect("the digits are up to 9"));
        for (cell, mask) in Cell::all().zip(masks) {
            for digit in bits(ALL_DIGITS & !mask) {
                position.candidates[digit] -= board::Cell::from(cell).alone();
            }
        }
        position
    }

    /// The digits that are placed.
    pub fn digits(&self) -> &Grid {
        &self.digits
    }

    /// A cell's candidates, ascending. A filled cell has none.
    pub fn candidates(&self, cell: Cell) -> impl Iterator<Item = u8> + Clone + use<> {
        bits(self.candidates.digits_at(cell.into())).map(|digit| digit as u8 + 1)
    }

    /// The position after a placement.
    pub(super) fn with(mut self, placed: board::Candidate) -> Self {
        let mut digits = *self.digits.digits();
        digits[placed.cell().index()] = placed.digit() as u8 + 1;
        self.digits = Grid::from_digits(digits).expect("the digits are up to 9");
        self.candidates.0.iter_mut().for_each(|layer| *layer -= placed.cell().alone());
        self.candidates[placed.digit()] -= placed.cell().peers();
        self
    }

    /// A cell's digit or its candidates, as text.
    fn marks(&self, cell: Cell) -> String {
        let placed = Some(self.digits.digits()[cell.index()]).filter(|&digit| digit != 0);
        placed
            .into_iter()
            .chain(self.candidates(cell))
            .map(|digit| char::from(b'0' + digit))
            .collect()
    }

    fn draw(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks: Vec<String> = Cell::all().map(|cell| self.marks(cell)).collect();
        let widths: [usize; 9] = std::array::from_fn(|column| {
            marks[column..].iter().step_by(9).map(String::len).fold(1, usize::max)
        });
        let mut border = String::from("+");
        for stack in widths.chunks(3) {
            write!(border, "{}+", "-".repeat(stack.iter().sum::<usize>() + 4))?;
        }
        for (row, marks) in marks.chunks(9).enumerate() {
            if row % 3 == 0 {
                writeln!(f, "{border}")?;
            }
            for (column, (marks, width)) in marks.iter().zip(widths).enumerate() {
                write!(f, "{}{marks:width$} ", if column % 3 == 0 { "| " } else { "" })?;
            }
            f.write_str("|\n")?;
        }
        f.write_str(&border)
    }
}

impl From<Grid> for Position {
    /// Gives each empty cell every digit that no peer holds.
    fn from(digits: Grid) -> Self {
        let candidates = Layers::product(ALL_DIGITS, board::Cells::ALL);
        digits.givens().fold(Self { digits, candidates }, |position, (cell, digit)| {
            position.with(board::Candidate::new(cell.into(), usize::from(digit) - 1))
        })
    }
}

impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Self, ParsePositionError> {
        let characters: Vec<char> = text.chars().filter(|each| !each.is_whitespace()).collect();
        let groups = groups(text);
        let is_ruled = text.contains(is_bar);
        if characters.len() == 729 && !is_ruled {
            return from_729(&characters);
        }
        if groups.len() == 81 {
            return from_groups(&groups);
        }
        let plain = if is_ruled { groups.concat() } else { String::from_iter(&characters) };
        let grid = plain.parse().or_else(|_| text.trim_matches(['\r', '\n']).parse::<Grid>());
        grid.map(Self::from).map_err(|_| ParsePositionError::Shape {
            characters: characters.len(),
            groups: groups.len(),
        })
    }
}

fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

/// The words of a pencilmark grid that stand for cells.
fn groups(text: &str) -> Vec<&str> {
    let is_ruled = text.contains(is_bar);
    let mut groups = Vec::new();
    for line in text.lines() {
        let mut parts: Vec<&str> = line.split(is_bar).collect();
        match parts.len() {
            // Titles and column labels have no bars, and row labels are outside the outer two.
            1 if is_ruled => continue,
            5.. => parts = parts[1..parts.len() - 1].to_vec(),
            _ => {}
        }
        let is_cell = |word: &&str| {
            word.contains(|each: char| each.is_ascii_digit())
                || word.chars().all(|each| each == '.')
        };
        groups.extend(parts.iter().flat_map(|part| part.split_whitespace()).filter(is_cell));
    }
    groups
}

fn from_groups(groups: &[&str]) -> Result<Position, ParsePositionError> {
    let mut masks = [0; 81];
    for ((cell, &group), mask) in Cell::all().zip(groups).zip(&mut masks) {
        if matches!(group, "." | "0") {
            *mask = ALL_DIGITS;
            continue;
        }
        for digit in group.chars().filter_map(|each| each.to_digit(10)) {
            if digit == 0 || *mask & 1 << (digit - 1) != 0 {
                return Err(ParsePositionError::Marks(cell));
            }
            *mask |= 1 << (digit - 1);
        }
    }
    Ok(Position::from_masks(masks))
}

fn from_729(characters: &[char]) -> Result<Position, ParsePositionError> {
    let mut masks = [0; 81];
    for (index, &found) in characters.iter().enumerate() {
        let digit = (index % 9) as u8 + 1;
        if found == char::from(b'0' + digit) {
            masks[index / 9] |= 1 << (index % 9);
        } else if !BLANKS.map(char::from).contains(&found) {
            return Err(ParsePositionError::Character { position: index + 1, found, digit });
        }
    }
    Ok(Position::from_masks(masks))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            return self.draw(f);
        }
        for marks in Cell::all().map(|cell| self.marks(cell)) {
            for digit in '1'..='9' {
                f.write_char(if marks.contains(digit) { digit } else { '.' })?;
            }
        }
        Ok(())
    }
}
