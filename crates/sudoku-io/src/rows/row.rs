//! A view of one row: its puzzle, its answer and its values.

use std::borrow::Cow;

use sudoku_core::Grid;

use super::{AnswerState, Entry, Origin, Rows};
use crate::layout::ColumnType;
use crate::scan::Fault;
use crate::split::Record;
use crate::value::Value;

/// One row of a dataset.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) rows: &'a Rows,
    pub(super) index: usize,
}

/// What stood where a puzzle should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed<'a> {
    /// The text as it was.
    pub text: Cow<'a, [u8]>,
    /// What is wrong with it.
    pub fault: Fault,
}

/// A row's stored answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer<'a> {
    /// There is no such column, or this row's is empty.
    None,
    /// A grid, right or wrong.
    Grid(&'a Grid),
    /// A value with no grid in it.
    Unreadable(Value<'a>),
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn entry(&self) -> &'a Entry {
        &self.rows.entries[self.index]
    }

    /// Where it comes from.
    pub fn origin(&self) -> &'a Origin {
        &self.rows.origin
    }

    /// Its place in its [`Rows`].
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The line that the row starts on or, in a binary format, its number. Both count from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.entry().record.line
    }

    /// The puzzle, unless the row is malformed.
    #[inline(always)]
    pub fn grid(&self) -> Option<&'a Grid> {
        self.entry().fault.is_none().then(|| &self.rows.puzzles[self.index])
    }

    /// The puzzle, or why there is none.
    #[inline]
    pub fn puzzle(&self) -> Result<&'a Grid, Malformed<'a>> {
        match self.entry().fault {
            None => Ok(&self.rows.puzzles[self.index]),
            Some(fault) => Err(Malformed {
                text: self.puzzle_value().text(),
                fault: self.rows.faults[fault as usize],
            }),
        }
    }

    /// The stored answer.
    #[inline(always)]
    pub fn answer(&self) -> Answer<'a> {
        match self.entry().answer {
            AnswerState::None => Answer::None,
            AnswerState::Grid => Answer::Grid(&self.rows.answers[self.index]),
            AnswerState::Unreadable => Answer::Unreadable(self.answer_text()),
        }
    }

    /// The value in one of the dataset's columns, as it was written.
    #[inline(always)]
    pub fn value(&self, column: usize) -> Value<'a> {
        let origin = &*self.rows.origin;
        match origin.columns[column] {
            Some(own) => self.own_value(own),
            None => (origin.name_column == Some(column)).then_some(origin.name.as_str()).into(),
        }
    }

    /// The value in a column of the row's own file. A grid stands in where there is no text for it,
    /// or where that had lost its zeros.
    #[inline(always)]
    pub(crate) fn own_value(&self, column: usize) -> Value<'a> {
        let (layout, value) = (&self.rows.origin.layout, self.stored(column));
        let is_short = matches!(value, Value::Null)
            || matches!(value, Value::Text(text) | Value::Json(text) if text.len() < 81);
        match (self.grid(), self.answer()) {
            (Some(puzzle), _) if is_short && column == layout.puzzle => puzzle.into(),
            (_, Answer::Grid(answer)) if is_short && Some(column) == layout.answer => answer.into(),
            _ => value,
        }
    }

    #[cold]
    fn answer_text(&self) -> Value<'a> {
        self.rows.origin.layout.answer.map_or(Value::Null, |column| self.stored(column))
    }

    /// The answer as it was written.
    pub fn answer_value(&self) -> Value<'a> {
        self.rows.origin.layout.answer.map_or(Value::Null, |column| self.own_value(column))
    }

    /// Whether it is an empty line, which only a list of answers has for a row.
    pub fn is_empty_line(&self) -> bool {
        self.entry().is_regular && self.entry().record.span.len() == 0
    }

    /// The puzzle as it was written.
    pub fn puzzle_value(&self) -> Value<'a> {
        self.stored(self.rows.origin.layout.puzzle)
    }

    #[inline]
    pub(crate) fn is_puzzle_column(&self, column: usize) -> bool {
        self.rows.origin.columns[column] == Some(self.rows.origin.layout.puzzle)
    }

    /// The grid in a column of the row's own file, if that is its puzzle or answer as 81 characters.
    #[inline(always)]
    pub(crate) fn plain_grid(&self, column: usize) -> Option<&'a Grid> {
        let (layout, rows) = (&self.rows.origin.layout, self.rows);
        let grid = match self.entry().answer {
            _ if column == layout.puzzle => self.grid()?,
            AnswerState::Grid if Some(column) == layout.answer => &rows.answers[self.index],
            _ => return None,
        };
        let is_plain = match &rows.typed {
            Some(typed) => typed.value(self.index, column).is_81_characters(),
            None => self.field(column).is_81_characters(),
        };
        is_plain.then_some(grid)
    }

    /// The text of each of [`Layout::other_columns`](crate::Layout::other_columns).
    pub fn others(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let row = *self;
        self.rows.origin.others.iter().map(move |&column| row.value(column).text())
    }

    /// The value in a column of the row's own file.
    #[inline(always)]
    fn stored(&self, column: usize) -> Value<'a> {
        match &self.rows.typed {
            Some(typed) => typed.value(self.index, column),
            None => self.field(column),
        }
    }

    /// The same, for a row of text.
    #[inline(always)]
    fn field(&self, column: usize) -> Value<'a> {
        let rows = self.rows;
        match (
            rows.fields.get(rows.text(), &self.entry().record, column),
            rows.origin.layout.columns[column].value_type,
        ) {
            ([], ColumnType::Text) => Value::Text(b""),
            ([], _) => Value::Null,
            // A record that could not be divided stands whole in the puzzle's place.
            (json, ColumnType::Json) if self.entry().is_regular || self.grid().is_some() => {
                Value::Json(json)
            }
            (text, _) => Value::Text(text),
        }
    }

    /// How many of the dataset's columns it has fields for, if it is a row of text with too few.
    #[inline]
    pub(crate) fn width(&self) -> Option<usize> {
        let (entry, rows) = (self.entry(), self.rows);
        (!entry.is_regular && rows.typed.is_none() && rows.origin.is_typical)
            .then(|| entry.record.width())
    }

    /// Its record, if that can be copied as it stands to an output of its own format.
    #[inline]
    pub(crate) fn regular_record(&self) -> Option<&'a Record> {
        self.entry().is_regular.then_some(&self.entry().record)
    }
}
