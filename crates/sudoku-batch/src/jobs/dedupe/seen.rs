//! The set of puzzles met so far, in about 70 bytes each.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use sudoku_core::Grid;

use crate::error::{Error, Result};

/// All 81 cells, two to a byte.
type Cells = [u8; 41];

/// A grid ready to be looked up. The hash only finds candidates; the cells decide.
pub struct Key {
    cells: Cells,
    hash: u32,
}

impl Key {
    pub fn new(grid: &Grid, hasher: &DefaultHashBuilder) -> Self {
        let digits = grid.digits();
        let cells: Cells = std::array::from_fn(|index| digits[index] << 4 | digits[index + 40]);
        Self { cells, hash: hasher.hash_one(cells) as u32 }
    }
}

/// The first row that had some key.
#[derive(Clone, Copy)]
pub struct First {
    /// How many distinct keys came before it.
    pub index: usize,
    pub line: u64,
}

#[derive(Default)]
pub struct Seen {
    /// A key's hash and its index in the vectors, so that growing never touches the keys.
    table: HashTable<(u32, u32)>,
    cells: Vec<Cells>,
    lines: Vec<u64>,
}

impl Seen {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Returns the first row with this key, or records that this is it.
    pub fn first_or_insert(&mut self, key: &Key, line: u64) -> Result<Option<First>> {
        // The table reads both ends of a 64-bit hash.
        let widen = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let is_same = |&(hash, index): &(u32, u32)| {
            hash == key.hash && self.cells[index as usize] == key.cells
        };
        Ok(match self.table.entry(widen(key.hash), is_same, |&(hash, _)| widen(hash)) {
            Entry::Occupied(entry) => {
                let index = entry.get().1 as usize;
                Some(First { index, line: self.lines[index] })
            }
            Entry::Vacant(entry) => {
                let index = self.cells.len().try_into().map_err(|_| {
                    Error::Refused("more than the limit of 4 billion distinct puzzles".into())
                })?;
                entry.insert((key.hash, index));
                self.cells.push(key.cells);
                self.lines.push(line);
                None
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_hashes_do_not_make_equal_puzzles() {
        let mut seen = Seen::default();
        let key = |fill| Key { cells: [fill; 41], hash: 7 };
        assert!(seen.first_or_insert(&key(1), 10).unwrap().is_none());
        assert!(seen.first_or_insert(&key(2), 20).unwrap().is_none());
        assert_eq!(seen.first_or_insert(&key(2), 30).unwrap().map(|first| first.line), Some(20));
    }
}
