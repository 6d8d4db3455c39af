//! Something about a row to filter or group by.

use std::borrow::Cow;

use sudoku_io::{Dataset, Row};

use crate::error::{Error, Result};

/// A column of a dataset, or a fact about its puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// The column at this index.
    Column(usize),
    /// The number of givens.
    Clues,
}

impl Attribute {
    /// The column with this name or number or, if there is none, `clues`.
    pub fn find(name: &str, input: &dyn Dataset) -> Result<Self> {
        match input.layout().find(name) {
            Ok(column) => Ok(Self::Column(column)),
            Err(_) if name.eq_ignore_ascii_case("clues") => Ok(Self::Clues),
            Err(cause) => Err(Error::Refused(format!("{}: {cause}", input.name()))),
        }
    }

    /// Its text in `row`, which is empty if that has none.
    pub fn of<'a>(self, row: Row<'a>) -> Cow<'a, [u8]> {
        match self {
            Self::Column(column) => row.value(column).text(),
            Self::Clues => row
                .grid()
                .map(|puzzle| puzzle.clues().to_string().into_bytes().into())
                .unwrap_or_default(),
        }
    }
}
