//! The rows of one block, stored by kind so that the puzzles lie together for the engine.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use sudoku_core::Grid;

use crate::dialect::Dialect;
use crate::layout::{Column, ColumnType, Content, Layout};
use crate::scan::{Fault, answer_in, parse_grid, puzzle_in, restore_zeros};
use crate::split::{Fields, Record, Span};
use crate::value::Value;

/// One file of a dataset, or one table in memory.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The name for messages, safe to print.
    pub name: String,
    /// Its own layout.
    pub layout: Layout,
    /// Its own column for each of the dataset's.
    pub(crate) columns: Vec<Option<usize>>,
    /// The dataset's column that holds the file's name.
    pub(crate) name_column: Option<usize>,
    /// The dataset's [`Layout::others`].
    pub(crate) others: Vec<usize>,
    /// It is written just as the dataset's layout says.
    pub(crate) is_typical: bool,
}

impl Origin {
    /// The only file or table of a dataset.
    pub fn new(name: String, layout: Layout) -> Self {
        let (columns, others) =
            ((0..layout.columns.len()).map(Some).collect(), layout.others().collect());
        Self { name, layout, columns, name_column: None, others, is_typical: true }
    }

    /// Its own column for the dataset's `column`, if it has one.
    pub fn own_column(&self, column: usize) -> Option<usize> {
        self.columns[column]
    }
}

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

/// What the reader did beside producing rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The bytes of input that the rows took, after decompression.
    pub bytes: u64,
    /// Puzzles whose leading zeros were put back.
    pub restored_zeros: u64,
    /// Lines that are neither a header nor part of a row.
    pub skipped_lines: u64,
    /// The first of them.
    pub first_skipped_line: Option<u64>,
}

impl Notes {
    /// Adds the notes of a later batch.
    pub fn add(&mut self, later: &Self) {
        self.bytes += later.bytes;
        self.restored_zeros += later.restored_zeros;
        self.skipped_lines += later.skipped_lines;
        self.first_skipped_line = self.first_skipped_line.or(later.first_skipped_line);
    }

    pub(crate) fn skip(&mut self, lines: std::ops::Range<u64>) {
        if !lines.is_empty() {
            self.skipped_lines += lines.end - lines.start;
            self.first_skipped_line.get_or_insert(lines.start);
        }
    }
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
        let is_prose = layout.columns[layout.puzzle].content == Content::Prose;
        let (text, mut answer_in_prose) = (puzzle.text(), None);
        let mut puzzle = match is_prose {
            true => puzzle_in(&text).map(|grids| {
                answer_in_prose = grids.1;
                grids.0
            }),
            false => parse_grid(&text),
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

/// One row of a dataset.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    rows: &'a Rows,
    index: usize,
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
    #[inline]
    pub fn value(&self, column: usize) -> Value<'a> {
        let origin = &*self.rows.origin;
        match origin.columns[column] {
            Some(own) => self.own_value(own),
            None => (origin.name_column == Some(column)).then_some(origin.name.as_str()).into(),
        }
    }

    /// The value in a column of the row's own file. A grid stands in where there is no text for it,
    /// or where that had lost its zeros.
    #[inline]
    fn own_value(&self, column: usize) -> Value<'a> {
        let (layout, value) = (&self.rows.origin.layout, self.stored(column));
        let is_short = matches!(value, Value::Null)
            || matches!(value, Value::Text(text) | Value::Json(text) if text.len() < 81);
        match (self.grid(), self.answer()) {
            (Some(puzzle), _) if is_short && column == layout.puzzle => puzzle.into(),
            (_, Answer::Grid(answer)) if is_short && Some(column) == layout.answer => answer.into(),
            _ => value,
        }
    }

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

    /// The grid that was read from `value`, if that is the row's puzzle or answer as 81 characters.
    #[inline]
    pub(crate) fn plain_grid(&self, own_column: usize, value: Value) -> Option<&'a Grid> {
        let layout = &self.rows.origin.layout;
        let is_plain = matches!(value, Value::Text(text) | Value::Json([b'"', text @ .., b'"']) if text.len() == 81);
        match self.answer() {
            _ if !is_plain => None,
            _ if own_column == layout.puzzle => self.grid(),
            Answer::Grid(answer) if Some(own_column) == layout.answer => Some(answer),
            _ => None,
        }
    }

    /// The columns of the row's own file, and their values.
    pub(crate) fn own_values(&self) -> impl Iterator<Item = (&'a Column, Value<'a>)> + use<'a> {
        let row = *self;
        self.rows
            .origin
            .layout
            .columns
            .iter()
            .enumerate()
            .map(move |(index, column)| (column, row.own_value(index)))
    }

    /// The text of each of [`Layout::other_columns`].
    pub fn others(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let row = *self;
        self.rows.origin.others.iter().map(move |&column| row.value(column).text())
    }

    /// The value in a column of the row's own file.
    #[inline]
    fn stored(&self, column: usize) -> Value<'a> {
        let rows = self.rows;
        if let Some(typed) = &rows.typed {
            return typed.value(self.index, column);
        }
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
