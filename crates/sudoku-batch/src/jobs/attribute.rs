//! Something about a row to filter or group by.

use std::borrow::Cow;
use std::cmp::Ordering;

use sudoku_io::{Dataset, Row};
use sudoku_rate::Difficulty;

use crate::difficulty;
use crate::error::{Error, Result};

/// A column of a dataset, or a fact about its puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// The column at this index.
    Column(usize),
    /// The number of givens.
    Clues,
    /// The name of the [`Difficulty`], for a puzzle with exactly one solution.
    Difficulty,
}

impl Attribute {
    /// The column with this name or number or, if there is none, `clues` or `difficulty`.
    pub fn find(name: &str, input: &dyn Dataset) -> Result<Self> {
        match input.layout().find(name) {
            Ok(column) => Ok(Self::Column(column)),
            Err(_) if name.eq_ignore_ascii_case("clues") => Ok(Self::Clues),
            Err(_) if name.eq_ignore_ascii_case("difficulty") => Ok(Self::Difficulty),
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
            Self::Difficulty => {
                row.grid().and_then(difficulty::of).map_or("", Difficulty::name).as_bytes().into()
            }
        }
    }
}

/// Orders the names of difficulties as the scale does, and any other text after them.
pub(super) fn easiest_first(one: &str, other: &str) -> Ordering {
    let rank = |text: &str| text.parse().map_or(usize::MAX, |name: Difficulty| name as usize);
    rank(one).cmp(&rank(other)).then_with(|| one.cmp(other))
}
