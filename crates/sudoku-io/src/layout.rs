//! A dataset's columns, and which of them hold the puzzle and the answer.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use sudoku_core::Grid;

use crate::dialect::Dialect;
use crate::names::Name;
use crate::scan::{Fault, parse_grid, puzzle_in};
use crate::text::excerpt;

/// The type of a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// Text.
    Text,
    /// Any JSON value.
    Json,
    /// Grids, with text where a row has something else.
    Grid,
    /// Whole numbers.
    Integer,
    /// Other numbers.
    Float,
}

/// What the start of a file shows a column to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A grid and nothing else.
    Grids,
    /// Text with grids in it.
    Prose,
    /// Text that was in no column of the input, such as the names of files.
    Foreign,
    /// Anything else.
    Other,
}

/// A grid that takes 81 fields of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spread {
    /// The name of each field.
    pub names: Vec<String>,
    /// The text of a blank.
    pub blank: Vec<u8>,
}

/// How a binary format stores a column.
pub trait NativeType: Any + Send + Sync {
    /// Whether the values of `other` can be stored in the same way.
    fn is_same(&self, other: &dyn NativeType) -> bool;

    /// The length of the innermost lists, 81 or 9, if its grids are lists of numbers.
    fn list_length(&self) -> Option<usize>;
}

impl fmt::Debug for dyn NativeType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NativeType")
    }
}

/// One column.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its name. An unnamed third column is called `column_3`, unless it holds the puzzles or the
    /// answers.
    pub name: String,
    /// Whether the input gave it that name.
    pub is_named: bool,
    /// Its first field in the file, counted from 1.
    pub number: usize,
    /// The type of its values.
    pub value_type: ColumnType,
    /// What it holds.
    pub content: Content,
    /// The character for an empty cell of its grids.
    pub blank: u8,
    /// Its fields, if it has one for each cell.
    pub spread: Option<Spread>,
    /// Its type in a binary format, for a writer of that format to keep.
    pub native_type: Option<Arc<dyn NativeType>>,
}

impl Column {
    /// A column with this name, which may be empty, and this number.
    pub fn new(name: &str, number: usize, value_type: ColumnType) -> Self {
        Self {
            name: if name.is_empty() { format!("column_{number}") } else { name.to_owned() },
            is_named: !name.is_empty(),
            number,
            value_type,
            content: if value_type == ColumnType::Grid { Content::Grids } else { Content::Other },
            blank: b'.',
            spread: None,
            native_type: None,
        }
    }

    /// The number of its fields in a table.
    pub fn width(&self) -> usize {
        if self.spread.is_some() { 81 } else { 1 }
    }

    /// The puzzle in one of its values and, if that is prose, any answer after the puzzle.
    #[inline]
    pub(crate) fn read_puzzle(&self, text: &[u8]) -> Result<(Grid, Option<Grid>), Fault> {
        match self.content {
            Content::Prose => puzzle_in(text),
            _ => Ok((parse_grid(text)?, None)),
        }
    }

    pub(crate) fn given_name(&self) -> Name {
        Name::new(if self.is_named { &self.name } else { "" })
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { spread: Some(_), number, .. } => {
                write!(f, "columns {number} to {}", number + 80)
            }
            Self { is_named: false, number, .. } => write!(f, "column {number}"),
            Self { name, number, .. } => {
                write!(f, "column {number} ({})", excerpt(name.as_bytes()))
            }
        }
    }
}

/// How a dataset is laid out. It displays as a description for people.
#[derive(Clone, Debug)]
pub struct Layout {
    /// How its first file is written.
    pub dialect: Dialect,
    /// The columns, in the input's order.
    pub columns: Vec<Column>,
    /// The index of the puzzles' column.
    pub puzzle: usize,
    /// The index of the stored answers' column. It is the puzzles' own if one text holds both.
    pub answer: Option<usize>,
    /// The user named that column, so a row with no answer is no success.
    pub needs_answers: bool,
    /// It has no puzzles, and `puzzle` is the answers' column too.
    pub has_only_answers: bool,
    /// The file starts with a byte-order mark.
    pub has_byte_order_mark: bool,
    /// The number on a count line above the data.
    pub declared_rows: Option<u64>,
    /// What a summary should say of how it was read.
    pub remarks: Vec<String>,
}

impl Layout {
    /// A layout with these columns for the puzzle and the answer. They get names if they have none.
    pub fn new(
        dialect: Dialect,
        mut columns: Vec<Column>,
        puzzle: usize,
        answer: Option<usize>,
    ) -> Self {
        for (index, name) in [(answer, "solution"), (Some(puzzle), "puzzle")] {
            let is_free = columns.iter().all(|column| !column.name.eq_ignore_ascii_case(name));
            if let Some(column) =
                index.map(|index| &mut columns[index]).filter(|column| !column.is_named && is_free)
            {
                column.name = name.into();
            }
        }
        Self {
            dialect,
            columns,
            puzzle,
            answer,
            needs_answers: false,
            has_only_answers: false,
            has_byte_order_mark: false,
            declared_rows: None,
            remarks: Vec::new(),
        }
    }

    /// Whether there is a column of stored answers.
    pub fn has_answers(&self) -> bool {
        self.answer.is_some()
    }

    /// The columns that say more than the puzzle and its solution do: all but the bare puzzle, and a
    /// bare answer that has no name or is named like a solution.
    pub fn others(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&index| {
            let column = &self.columns[index];
            let is_solution = || {
                Some(index) == self.answer && (!column.is_named || column.given_name().is_answer())
            };
            column.content == Content::Prose || !(index == self.puzzle || is_solution())
        })
    }

    /// The names of [`Layout::others`].
    pub fn other_columns(&self) -> Vec<String> {
        self.others().map(|index| self.columns[index].name.clone()).collect()
    }

    /// The end of a message that there is no puzzle: where it was sought, if there was a choice.
    pub(crate) fn place_of_puzzles(&self) -> String {
        match self.columns.len() {
            1 => String::new(),
            _ => format!(", in {}; choose another with --column", self.columns[self.puzzle]),
        }
    }

    /// The index of the column with this name, or this number counted from 1. The error lists the
    /// columns.
    pub fn find(&self, asked: &str) -> Result<usize, String> {
        find_column(&self.columns, asked)
    }
}

pub(crate) fn find_column(columns: &[Column], asked: &str) -> Result<usize, String> {
    let position = |is_it: &dyn Fn(&Column) -> bool| columns.iter().position(is_it);
    let is_first_cell = |spread: &Spread| spread.names[0].eq_ignore_ascii_case(asked.trim());
    (position(&|column| column.name == asked))
        .or_else(|| position(&|column| column.name.eq_ignore_ascii_case(asked.trim())))
        .or_else(|| position(&|column| asked.parse() == Ok(column.number)))
        .or_else(|| position(&|column| column.spread.as_ref().is_some_and(is_first_cell)))
        .ok_or_else(|| {
            let known: Vec<_> = columns.iter().take(12).map(Column::to_string).collect();
            format!(
                "there is no column {}; the file has {}",
                excerpt(asked.as_bytes()),
                known.join(", ")
            )
        })
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.dialect)?;
        if matches!(self.dialect, Dialect::Text { .. }) {
            return Ok(());
        }
        write!(f, "; puzzles in {}", self.columns[self.puzzle])?;
        match self.answer {
            Some(answer) => write!(f, ", answers in {}", self.columns[answer]),
            None => write!(f, ", no answers"),
        }
    }
}
