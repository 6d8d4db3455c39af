//! The rows of one block, stored by kind so that the puzzles lie together for the engine.

mod notes;
mod origin;
mod row;

use std::any::Any;
use std::sync::Arc;

use sudoku_core::Grid;

pub use self::notes::Notes;
pub use self::origin::Origin;
pub use self::row::{Answer, Malformed, Row};
use crate::dialect::Dialect;
use crate::layout::{Column, ColumnType, Layout};
use crate::scan::{Fault, answer_in, restore_zeros};
use crate::split::{Fields, Record, Span};
use crate::value::Value;

/// The values of rows that did not come from text.
pub trait TypedColumns: Any + Send + Sync {
    /// The value in a column of the rows' [`Origin`]. It may be null for a row's puzzle or answer.
    fn value(&self, row: usize, column: usize) -> Value<'_>;
}

/// A batch of rows. Reusing one allocates nothing.
pub struct Rows {
    origin: Arc<Origin>,
    entries: Vec<Entry>,
    /// One for each row. Any beyond those are left over, and save clearing memory.
    puzzles: Vec<Grid>,
    answers: Vec<Grid>,
    faults: Vec<Fault>,
    /// The block, of which `text_span` is the text that records and fields point into.
    pub(crate) buffer: Vec<u8>,
    pub(crate) text_span: Span,
    pub(crate) fields: Fields,
    typed: Option<Box<dyn TypedColumns>>,
    /// By row, the values that have no column.
    pub(crate) surplus: Vec<(usize, String)>,
    /// What else happened while these rows were read.
    pub notes: Notes,
}

#[derive(Clone, Copy)]
struct Entry {
    record: Record,
    /// An index into `Rows::faults`.
    fault: Option<u32>,
    answer: AnswerState,
    /// The record's text has just the dataset's fields.
    is_regular: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnswerState {
    None,
    Grid,
    Unreadable,
}

impl Default for Rows {
    fn default() -> Self {
        let columns = vec![Column::new("", 1, ColumnType::Grid)];
        Self {
            origin: Arc::new(Origin::new(
                String::new(),
                Layout::new(Dialect::Typed(String::new()), columns, 0, None),
            )),
            entries: Vec::new(),
            puzzles: Vec::new(),
            answers: Vec::new(),
            faults: Vec::new(),
            buffer: Vec::new(),
            text_span: Span::default(),
            fields: Fields::default(),
            typed: None,
            surplus: Vec::new(),
            notes: Notes::default(),
        }
    }
}

impl Rows {
    /// The number of rows, malformed ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The row at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Row<'_> {
        Row { rows: self, index }
    }

    /// The rows in input order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// A puzzle for each row. A malformed row has one whose givens clash, which costs a search nothing.
    #[inline]
    pub fn puzzles(&self) -> &[Grid] {
        &self.puzzles[..self.len()]
    }

    /// Where the rows come from.
    pub fn origin(&self) -> &Arc<Origin> {
        &self.origin
    }

    /// The rows that have values for which the dataset has no column, with a description of those.
    pub fn surplus(&self) -> &[(usize, String)] {
        &self.surplus
    }

    /// What [`Rows::set_typed_columns`] was given.
    pub fn typed_columns(&self) -> Option<&dyn TypedColumns> {
        self.typed.as_deref()
    }

    /// Empties the batch, to fill it from `origin`.
    pub fn start(&mut self, origin: &Arc<Origin>) {
        self.origin.clone_from(origin);
        self.entries.clear();
        self.faults.clear();
        self.fields.clear();
        self.surplus.clear();
        (self.typed, self.text_span, self.notes) = (None, Span::default(), Notes::default());
    }

    /// Gives the rows their values.
    pub fn set_typed_columns(&mut self, columns: Box<dyn TypedColumns>) {
        self.typed = Some(columns);
    }

    /// Adds a row whose grids are written in place. `line` is its number in a typed source, counted
    /// from 1. An answer's fault is [`Fault::Missing`] if it has none.
    #[inline(always)]
    pub fn push_with(
        &mut self,
        line: u64,
        puzzle: impl FnOnce(&mut Grid) -> Result<(), Fault>,
        answer: impl FnOnce(&mut Grid) -> Result<(), Fault>,
    ) {
        self.push_record(Record { line, ..Record::default() }, false, puzzle, answer);
    }

    /// Adds a row whose grids are read from these values of its puzzle and answer columns.
    #[inline(always)]
    pub fn push_values(&mut self, line: u64, puzzle: Value, answer: Value) {
        self.push_fields(Record { line, ..Record::default() }, false, puzzle, answer);
    }

    #[inline(always)]
    pub(crate) fn push_record(
        &mut self,
        record: Record,
        is_regular: bool,
        puzzle: impl FnOnce(&mut Grid) -> Result<(), Fault>,
        answer: impl FnOnce(&mut Grid) -> Result<(), Fault>,
    ) {
        let index = self.len();
        if index == self.puzzles.len() {
            self.grow();
        }
        let fault = puzzle(&mut self.puzzles[index]).err().map(|fault| self.spoil(index, fault));
        let answer = match answer(&mut self.answers[index]) {
            Ok(()) => AnswerState::Grid,
            Err(Fault::Missing) => AnswerState::None,
            Err(_) => AnswerState::Unreadable,
        };
        self.entries.push(Entry { record, fault, answer, is_regular });
    }

    #[cold]
    fn grow(&mut self) {
        let length = self.len() + 1 + self.len().min(512);
        self.puzzles.resize(length, Grid::EMPTY);
        self.answers.resize(length, Grid::EMPTY);
    }

    #[cold]
    fn spoil(&mut self, index: usize, fault: Fault) -> u32 {
        self.puzzles[index].set_with(|_| 1);
        self.faults.push(fault);
        self.faults.len() as u32 - 1
    }

    #[inline(always)]
    pub(crate) fn push_fields(
        &mut self,
        record: Record,
        is_regular: bool,
        puzzle: Value,
        answer: Value,
    ) {
        if !self.push_if_plain(record, is_regular, puzzle, answer) {
            self.push_other_forms(record, is_regular, puzzle, answer);
        }
    }

    /// Adds a row if its grids are digits and dots, which nearly all are, and says whether it did.
    #[inline(always)]
    pub(crate) fn push_if_plain(
        &mut self,
        record: Record,
        is_regular: bool,
        puzzle: Value,
        answer: Value,
    ) -> bool {
        let mut is_plain = true;
        let mut has_plain_answer = true;
        self.push_record(
            record,
            is_regular,
            #[inline(always)]
            |grid| {
                is_plain = set_if_plain(puzzle, grid);
                Ok(())
            },
            #[inline(always)]
            |grid| {
                if matches!(answer, Value::Null | Value::Text([])) {
                    return Err(Fault::Missing);
                }
                has_plain_answer = set_if_plain(answer, grid);
                Ok(())
            },
        );
        if !(is_plain && has_plain_answer) {
            self.entries.pop();
        }
        is_plain && has_plain_answer
    }

    #[inline(never)]
    fn push_other_forms(
        &mut self,
        record: Record,
        mut is_regular: bool,
        puzzle: Value,
        answer: Value,
    ) {
        let layout = &self.origin.layout;
        if layout.has_only_answers {
            let answer = answer_in(&answer.text());
            return self.push_record(
                record,
                is_regular,
                |_| answer.map(drop),
                |grid| answer.map(|read| *grid = read),
            );
        }
        let text = puzzle.text();
        let (mut puzzle, answer_in_prose) = match layout.columns[layout.puzzle].read_puzzle(&text) {
            Ok((puzzle, answer)) => (Ok(puzzle), answer),
            Err(fault) => (Err(fault), None),
        };
        let answer = match layout.answer == Some(layout.puzzle) {
            true => answer_in_prose.ok_or(Fault::Missing),
            false => answer_in(&answer.text()),
        };
        if let (Err(Fault::LostZeros(_)), Ok(answer)) = (puzzle, &answer)
            && let Some(restored) = restore_zeros(&text, answer)
        {
            self.notes.restored_zeros += 1;
            (puzzle, is_regular) = (Ok(restored), false);
        }
        self.push_record(
            record,
            is_regular,
            |grid| puzzle.map(|read| *grid = read),
            |grid| answer.map(|read| *grid = read),
        );
    }

    /// Takes back the last row.
    pub(crate) fn pop(&mut self) {
        self.entries.pop();
    }

    /// Gives each row the line that `line_of` maps its own to.
    pub(crate) fn renumber(&mut self, line_of: impl Fn(u64) -> u64) {
        self.entries.iter_mut().for_each(|entry| entry.record.line = line_of(entry.record.line));
    }

    #[inline(always)]
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[self.text_span.range()]
    }
}

/// Reads a grid of digits and dots without a copy on the way.
#[inline(always)]
fn set_if_plain(value: Value, grid: &mut Grid) -> bool {
    match value {
        Value::Text(text) | Value::Json([b'"', text @ .., b'"']) => grid.set_from_plain(text),
        Value::Grid(given) => {
            *grid = *given;
            true
        }
        _ => false,
    }
}
