//! What was found out about a file from its start.

use std::fmt;
use std::ops::Range;

use sudoku_core::Grid;

use crate::cells::{parse_cell, parse_cells};
use crate::split::{Framing, JsonShape, Separator};
use crate::{Fault, excerpt, parse_grid};

/// Choices that override what is found by content.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The puzzle column: its name, or its number counted from 1.
    pub column: Option<String>,
    /// The stored answer's column, likewise, or `none`.
    pub answers: Option<String>,
}

/// Where a record holds a grid: in one field, or in 81.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub Range<usize>);

impl Slot {
    pub fn field(column: usize) -> Self {
        Self(column..column + 1)
    }

    #[inline]
    pub fn read<'a>(&self, width: usize, field: impl Fn(usize) -> &'a [u8]) -> Result<Grid, Fault> {
        if self.0.len() == 1 {
            parse_grid(field(self.0.start))
        } else {
            self.read_cells(width, field)
        }
    }

    fn read_cells<'a>(
        &self,
        width: usize,
        field: impl Fn(usize) -> &'a [u8],
    ) -> Result<Grid, Fault> {
        let fields = (self.0.start..self.0.end.min(width)).map(&field);
        match parse_cells::<81>(fields.clone()) {
            Some(_) if fields.clone().all(<[u8]>::is_empty) => Err(Fault::Missing),
            Some(digits) => Ok(Grid::from_digits(digits)?),
            None if fields.len() == 0 => Err(Fault::Missing),
            None if fields.clone().all(|cell| parse_cell(cell).is_some()) => {
                Err(sudoku_core::ParseError::Length(fields.len()).into())
            }
            None => Err(Fault::List),
        }
    }
}

/// How a file is laid out. It displays as a description for people.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) framing: Framing,
    /// Each column's name, or nothing.
    pub(crate) names: Vec<String>,
    /// The header's text, to recognise it when files were joined.
    pub(crate) header: Option<Vec<u8>>,
    pub(crate) puzzle: Slot,
    pub(crate) answer: Option<Slot>,
    pub(crate) others: Vec<usize>,
    /// The first word of the last title above the data.
    pub(crate) title_word: Option<Vec<u8>>,
    /// The number on a count line above the data.
    pub(crate) declared_rows: Option<u64>,
    /// Where the data starts.
    pub(crate) first_byte: usize,
    pub(crate) first_line: u64,
}

impl Layout {
    /// Whether there is a column of stored answers.
    pub fn has_answers(&self) -> bool {
        self.answer.is_some()
    }

    /// The names that an output gives to the puzzle and, if there is one, the stored answer.
    pub fn grid_columns(&self) -> &'static [&'static str] {
        if self.has_answers() { &["puzzle", "solution"] } else { &["puzzle"] }
    }

    /// The names of the columns beside the puzzle and the answer. An unnamed third column is
    /// called `column_3`.
    pub fn other_columns(&self) -> Vec<String> {
        let name = |&column: &usize| match self.names[column].as_str() {
            "" => format!("column_{}", column + 1),
            name => name.to_owned(),
        };
        self.others.iter().map(name).collect()
    }
}

pub(crate) fn describe_slot(slot: &Slot, names: &[String]) -> String {
    let Range { start, end } = slot.0;
    match names.get(start).map_or("", String::as_str) {
        _ if slot.0.len() > 1 => format!("columns {} to {end}", start + 1),
        "" => format!("column {}", start + 1),
        name => format!("column {} ({})", start + 1, excerpt(name.as_bytes())),
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.framing {
            Framing::GridLines(_) => return f.write_str("grids of nine lines"),
            Framing::Table(Separator::None) => return f.write_str("one puzzle a line"),
            Framing::Table(Separator::Spaces) => "space-separated table",
            Framing::Table(Separator::Byte(b';')) => "semicolon-separated table",
            Framing::Table(Separator::Byte(b'\t')) => "tab-separated table",
            Framing::Table(Separator::Byte(b':')) => "colon-separated table",
            Framing::Table(Separator::Byte(b'|')) => "bar-separated table",
            Framing::Table(Separator::Byte(_)) => "comma-separated table",
            Framing::Json(json) if json.shape == JsonShape::Lines => "JSON Lines",
            Framing::Json(_) => "JSON",
        })?;
        write!(f, "; puzzles in {}", describe_slot(&self.puzzle, &self.names))?;
        self.answer
            .iter()
            .try_for_each(|slot| write!(f, ", answers in {}", describe_slot(slot, &self.names)))
    }
}
