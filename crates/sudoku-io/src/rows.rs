//! The rows of one block, stored by kind so that the puzzles lie together for the engine.

use std::ops::Range;

use sudoku_core::Grid;

use crate::Fault;
use crate::text::Strings;

/// A batch of rows. Reusing one allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub(crate) entries: Vec<Entry>,
    pub(crate) puzzles: Vec<Grid>,
    pub(crate) answers: Vec<Grid>,
    pub(crate) faults: Vec<Fault>,
    /// The text of each malformed puzzle, in step with `faults`.
    pub(crate) bad_puzzles: Strings,
    pub(crate) bad_answers: Strings,
    pub(crate) others: Strings,
    pub(crate) notes: Notes,
}

/// Indices into the vectors of [`Rows`]. An `Err` is for text that is not a grid.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub line: u64,
    pub puzzle: Result<u32, u32>,
    pub answer: Option<Result<u32, u32>>,
    pub others: Range<u32>,
}

/// What the reader did beside producing rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Puzzles whose leading zeros were put back.
    pub restored_zeros: u64,
    /// Lines between the data that were skipped as titles.
    pub titles: u64,
    /// The line of the first of them.
    pub first_title_line: Option<u64>,
    /// The sum of the count lines between the data.
    pub declared_rows: u64,
}

impl Notes {
    /// Adds the notes of a later batch.
    pub fn add(&mut self, later: &Self) {
        self.restored_zeros += later.restored_zeros;
        self.titles += later.titles;
        self.first_title_line = self.first_title_line.or(later.first_title_line);
        self.declared_rows += later.declared_rows;
    }
}

impl Rows {
    /// The number of rows, malformed ones included.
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
        Row { rows: self, entry: &self.entries[index] }
    }

    /// The rows in input order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.entries.iter().map(|entry| Row { rows: self, entry })
    }

    /// The puzzles of the rows that have one, in order. See [`Row::puzzle_index`].
    pub fn puzzles(&self) -> &[Grid] {
        &self.puzzles
    }

    /// What else happened while these rows were read.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.puzzles.clear();
        self.answers.clear();
        self.faults.clear();
        self.bad_puzzles.clear();
        self.bad_answers.clear();
        self.others.clear();
        self.notes = Notes::default();
    }
}

/// One row of a dataset.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    rows: &'a Rows,
    entry: &'a Entry,
}

/// What stood where a puzzle should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed<'a> {
    /// The text as it was.
    pub text: &'a [u8],
    /// What is wrong with it.
    pub fault: Fault,
}

/// A row's stored answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    /// There is no such column, or this row's is empty.
    None,
    /// A grid, right or wrong.
    Grid(&'a Grid),
    /// Text that is not a grid.
    Unreadable(&'a [u8]),
}

impl<'a> Row<'a> {
    /// The line that the row starts on, counted from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.entry.line
    }

    /// The puzzle, or why there is none.
    #[inline(always)]
    pub fn puzzle(&self) -> Result<&'a Grid, Malformed<'a>> {
        match self.entry.puzzle {
            Ok(index) => Ok(&self.rows.puzzles[index as usize]),
            Err(index) => Err(Malformed {
                text: self.rows.bad_puzzles.get(index as usize),
                fault: self.rows.faults[index as usize],
            }),
        }
    }

    /// Where the puzzle is in [`Rows::puzzles`], and so where its outcome will be.
    #[inline]
    pub fn puzzle_index(&self) -> Option<usize> {
        self.entry.puzzle.ok().map(|index| index as usize)
    }

    /// The stored answer.
    #[inline(always)]
    pub fn answer(&self) -> Answer<'a> {
        match self.entry.answer {
            None => Answer::None,
            Some(Ok(index)) => Answer::Grid(&self.rows.answers[index as usize]),
            Some(Err(index)) => Answer::Unreadable(self.rows.bad_answers.get(index as usize)),
        }
    }

    /// A value for each of [`Layout::other_columns`](crate::Layout::other_columns), then any
    /// fields that this row has beyond them.
    #[inline(always)]
    pub fn others(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let others = &self.rows.others;
        self.entry.others.clone().map(|index| others.get(index as usize))
    }
}
