//! Counts what one column holds.

use std::hash::{DefaultHasher, Hash, Hasher};

use sudoku_core::Grid;

use crate::layout::Content;
use crate::names::Name;
use crate::scan::{Fault, blank_of, has_cells, is_null, parse_grid, puzzle_in};
use crate::value::Value;

/// Shorter values are counts and labels, and not puzzles in some unknown form.
const SHORTEST_UNREADABLE: usize = 16;

/// What one column holds in the first rows of a dataset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    /// Values whose grid has a blank.
    pub puzzles: usize,
    pub full_grids: usize,
    /// Of both, those with other text round the grid.
    pub in_prose: usize,
    /// Of the puzzles, those whose text goes on to a full grid.
    pub with_answers: usize,
    pub damaged: usize,
    /// Any other values that are not null.
    pub long_values: usize,
    pub short_values: usize,
    pub variant: Option<&'static str>,
    pub blank: Option<u8>,
    /// Equal for two columns that hold the same grids.
    pub fingerprint: u64,
}

impl Census {
    /// Counts the column's value in one more row.
    pub fn add(&mut self, value: Value) {
        let text = value.text();
        let found = match text.len() {
            ..81 => Err(Fault::NoGrid),
            _ => parse_grid(&text)
                .map(|grid| (grid, None))
                .or_else(|_| puzzle_in(&text).inspect(|_| self.in_prose += 1)),
        };
        match found {
            Ok((grid, answer)) => {
                self.add_grid(&grid);
                self.with_answers += usize::from(answer.is_some());
                self.blank = self.blank.or_else(|| blank_of(&text).filter(|_| self.in_prose == 0));
            }
            Err(_) if is_null(&text) || matches!(&text[..], b"false" | b"False") => {}
            Err(_) if has_cells(&text) => self.damaged += 1,
            Err(_) if text.len() >= SHORTEST_UNREADABLE => self.long_values += 1,
            Err(_) => {
                self.short_values += 1;
                if self.short_values < 100 && text[0].is_ascii_alphabetic() {
                    self.variant = self.variant.or_else(|| Name::from_bytes(&text).variant());
                }
            }
        }
    }

    fn add_grid(&mut self, grid: &Grid) {
        *(if grid.clues() == 81 { &mut self.full_grids } else { &mut self.puzzles }) += 1;
        let mut hasher = DefaultHasher::new();
        (self.fingerprint, grid).hash(&mut hasher);
        self.fingerprint = hasher.finish();
    }

    /// The number of values with a whole grid.
    pub fn grids(&self) -> usize {
        self.puzzles + self.full_grids
    }

    pub fn bare_grids(&self) -> usize {
        self.grids() - self.in_prose
    }

    /// Whether some value is, or may once have been, a grid in some form.
    pub fn has_long_values(&self) -> bool {
        self.grids() + self.damaged + self.long_values > 0
    }

    pub fn content(&self) -> Content {
        match self {
            _ if 4 * self.in_prose > self.bare_grids() => Content::Prose,
            _ if self.grids() + self.damaged > self.long_values + self.short_values => {
                Content::Grids
            }
            _ => Content::Other,
        }
    }
}
