//! A puzzle that is losing its clues, and which of them a glance shows to be spare.

use crate::geometry::{UNITS, table};
use crate::{Cell, Grid};

/// For each row, column and box, a bit for each of its cells.
static UNIT_CELLS: [u128; 27] = table!(unit in 27 => {
    let (mut cells, mut cell) = (0, 0);
    while cell < 81 {
        cells |= ((UNITS[cell] >> unit & 1) as u128) << cell;
        cell += 1;
    }
    cells
});

static CELL_BITS: [u128; 81] = table!(cell in 81 => 1u128 << cell);

/// As [`Cell::units`], without the divisions.
#[inline]
fn units_of(cell: Cell) -> [usize; 3] {
    static CELL_UNITS: [[usize; 3]; 81] = table!(cell in 81 => Cell(cell as u8).units());
    CELL_UNITS[cell.index()]
}

/// Givens that do not clash.
pub(super) struct Clues {
    pub grid: Grid,
    pub count: usize,
    /// A bit for each cell with a clue.
    filled: u128,
    /// For each row, column and box, a bit for each digit given there.
    digits: [u16; 32],
    /// For each digit, a bit for each row, column and box that has it.
    units: [u32; 10],
}

impl Clues {
    pub fn new(grid: &Grid) -> Self {
        let mut clues =
            Self { count: 0, grid: Grid::EMPTY, filled: 0, digits: [0; 32], units: [0; 10] };
        grid.givens().for_each(|(cell, digit)| clues.toggle(cell, digit));
        clues
    }

    /// Puts `digit` in an empty cell, or takes it out again.
    #[inline]
    pub fn toggle(&mut self, cell: Cell, digit: u8) {
        self.count = if self.grid.0[cell.index()] == 0 { self.count + 1 } else { self.count - 1 };
        self.grid.0[cell.index()] ^= digit;
        self.filled ^= CELL_BITS[cell.index()];
        self.units[usize::from(digit)] ^= UNITS[cell.index()];
        for unit in units_of(cell) {
            self.digits[unit % 32] ^= 1 << digit;
        }
    }

    /// Whether the clues force `digit` into the empty `cell`, as a naked or a hidden single.
    #[inline]
    pub fn force(&self, cell: Cell, digit: u8) -> bool {
        let seen =
            units_of(cell).iter().fold(1 << digit, |seen, &unit| seen | self.digits[unit % 32]);
        seen == 0b11_1111_1110 || {
            let has_digit = self.units[usize::from(digit)];
            let barred = (0..3).fold(self.filled | CELL_BITS[cell.index()], |barred, kind| {
                barred | CELLS_OF_SETS[kind][(has_digit >> (9 * kind)) as usize % 512]
            });
            units_of(cell)
                .iter()
                .fold(false, |is_forced, &unit| is_forced | (UNIT_CELLS[unit] & !barred == 0))
        }
    }
}

/// For rows, columns and boxes, the cells of each set of them.
static CELLS_OF_SETS: [[u128; 512]; 3] = table!(kind in 3 => {
    let (mut cells, mut set) = ([0; 512], 1usize);
    while set < 512 {
        cells[set] = cells[set & (set - 1)] | UNIT_CELLS[9 * kind + set.trailing_zeros() as usize];
        set += 1;
    }
    cells
});
