//! Matches the rows of a second dataset to the input's, by their numbers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use sudoku_io::{Dataset, Rows};

use crate::error::{Error, Result};
use crate::pipeline::ordered::lock;

const BLOCK: usize = 256 << 10;

/// Whichever worker needs rows reads the next block, so that they are parsed in parallel.
pub(super) struct Predictions<'a> {
    dataset: &'a dyn Dataset,
    shelf: Mutex<Shelf>,
    changed: Condvar,
}

#[derive(Default)]
struct Shelf {
    /// Blocks that wait for an earlier one, by their numbers.
    early: BTreeMap<u64, Result<Rows, sudoku_io::Error>>,
    next_number: u64,
    /// Blocks with the number of their first row, and how many of their rows are still to be taken.
    ready: Vec<(Arc<Rows>, u64, usize)>,
    /// The rows in all blocks that were made ready.
    rows: u64,
    /// How many of those, at the end, are empty lines.
    empty_at_end: u64,
    being_read: usize,
    is_exhausted: bool,
    failure: Option<String>,
}

impl Shelf {
    /// The memory of a block that is done with.
    fn spare(&mut self) -> Rows {
        let free = self
            .ready
            .iter()
            .position(|(rows, _, left)| *left == 0 && Arc::strong_count(rows) == 1);
        free.and_then(|index| Arc::into_inner(self.ready.remove(index).0)).unwrap_or_default()
    }

    fn make_ready(&mut self) {
        while let Some(block) =
            self.early.remove(&self.next_number).filter(|_| self.failure.is_none())
        {
            self.next_number += 1;
            let rows = match block {
                Ok(rows) => rows,
                Err(error) => return self.failure = Some(error.to_string()),
            };
            let (length, empty) = (
                rows.len(),
                (0..rows.len()).rev().take_while(|&index| rows.get(index).is_empty_line()).count(),
            );
            self.empty_at_end = empty as u64 + if empty == length { self.empty_at_end } else { 0 };
            self.ready.push((Arc::new(rows), self.rows, length));
            self.rows += length as u64;
        }
    }
}

impl<'a> Predictions<'a> {
    pub fn new(dataset: &'a dyn Dataset) -> Self {
        Self { dataset, shelf: Mutex::default(), changed: Condvar::new() }
    }

    /// The rows with these numbers, as ranges of blocks. There are fewer if the dataset ends.
    pub fn take(&self, numbers: Range<u64>) -> Result<Vec<(Arc<Rows>, Range<usize>)>> {
        let mut shelf = lock(&self.shelf);
        while shelf.rows < numbers.end && !(shelf.is_exhausted && shelf.being_read == 0) {
            if let Some(failure) = &shelf.failure {
                return Err(Error::Refused(failure.clone()));
            } else if shelf.is_exhausted || !shelf.early.is_empty() {
                shelf = self.changed.wait(shelf).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let mut rows = shelf.spare();
            shelf.being_read += 1;
            drop(shelf);
            let read = self.dataset.read(&mut rows, BLOCK);
            shelf = lock(&self.shelf);
            shelf.being_read -= 1;
            shelf.is_exhausted |= read.is_none();
            shelf.early.extend(read.map(|(number, read)| (number, read.map(|()| rows))));
            shelf.make_ready();
            self.changed.notify_all();
        }
        if let Some(failure) = shelf.failure.as_ref().filter(|_| shelf.rows < numbers.end) {
            return Err(Error::Refused(failure.clone()));
        }
        let taken = shelf.ready.iter_mut().filter_map(|(rows, first, left)| {
            let place = |number: u64| number.saturating_sub(*first).min(rows.len() as u64) as usize;
            let range = place(numbers.start)..place(numbers.end);
            *left -= range.len();
            (!range.is_empty()).then(|| (rows.clone(), range))
        });
        Ok(taken.collect())
    }

    /// Reads to the end, and fails unless there was a prediction for each of the `input`'s `rows`.
    pub fn check_count(&self, input: &dyn Dataset, rows: u64) -> Result<()> {
        let mut next = rows;
        while let parts @ [_, ..] = &self.take(next..next + 4096)?[..] {
            next += parts.iter().map(|(_, range)| range.len() as u64).sum::<u64>();
        }
        let shelf = lock(&self.shelf);
        if (shelf.rows - shelf.empty_at_end..=shelf.rows).contains(&rows) {
            return Ok(());
        }
        let (name, own, other) = (self.dataset.name(), shelf.rows, input.name());
        Err(Error::Refused(format!(
            "{name} has {own} rows, but {other} has {rows}; predictions are matched row for row"
        )))
    }
}
