//! Cells, houses and sets of them.
//!
//! A set of cells is 128 bits. Each band of three rows takes the low 27 bits of a 32-bit word, so
//! that a vector lane holds a band and bit order is reading order:
//!
//! ```text
//! bit   0 ..  8   9 .. 17  18 .. 26      32 .. 58      64 .. 90
//!        row 1     row 2     row 3      rows 4 to 6   rows 7 to 9
//! ```

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

/// The numbers of the set bits of a small mask, ascending: digits, houses or places in a house.
#[inline(always)]
pub(crate) fn bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut mask = mask.into();
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let bit = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(bit)
        },
    )
}

/// A digit less one, 0 to 8.
pub(crate) type Digit = usize;

/// A bit for each [`Digit`].
pub(crate) type Digits = u16;

pub(crate) const ALL_DIGITS: Digits = 0o777;

/// A cell, as the number of its bit in [`Cells`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell(pub u8);

impl Cell {
    /// The length of a table with an entry for each cell.
    pub const SLOTS: usize = 128;

    #[inline(always)]
    pub const fn at(row: usize, column: usize) -> Self {
        Self((row / 3 * 32 + row % 3 * 9 + column) as u8)
    }

    #[inline(always)]
    pub const fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// The position in reading order, 0 to 80.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.slot() - self.slot() / 32 * 5
    }

    /// Its box, row and column, in that order.
    #[inline(always)]
    pub fn houses(self) -> [House; 3] {
        TABLES.houses[self.slot()]
    }

    /// Its bit among the places of each of [`Cell::houses`].
    #[inline(always)]
    pub fn place_bits(self) -> [u16; 3] {
        TABLES.place_bits[self.slot()]
    }

    /// The other cells of its houses.
    #[inline(always)]
    pub fn peers(self) -> Cells {
        TABLES.peers[self.slot()]
    }

    /// The peers among `cells` in *peer order*: its box, its row, its column.
    #[inline(always)]
    pub fn peers_among(self, cells: Cells) -> impl Iterator<Item = Self> + Clone {
        let [square, row, column] = self.houses().map(|house| house.cells() & cells);
        (square - self.alone()).chain(row - square).chain(column - square)
    }

    #[inline(always)]
    pub fn alone(self) -> Cells {
        TABLES.alone[self.slot()]
    }

    pub fn public(self) -> sudoku_core::Cell {
        sudoku_core::Cell::all().nth(self.index()).expect("a cell's index is below 81")
    }
}

impl From<sudoku_core::Cell> for Cell {
    fn from(cell: sudoku_core::Cell) -> Self {
        Self::at(cell.row(), cell.column())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.public().fmt(f)
    }
}

/// A box (0 to 8), a column (9 to 17) or a row (18 to 26). Most scans go in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct House(pub u8);

/// A bit for each [`House`].
pub(crate) type Houses = u32;

impl House {
    pub const FIRST_COLUMN: usize = 9;
    pub const FIRST_ROW: usize = 18;
    /// The length of a table with an entry for each house.
    pub const SLOTS: usize = 32;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..27).map(Self)
    }

    #[inline(always)]
    pub fn each(houses: Houses) -> impl Iterator<Item = Self> + Clone {
        bits(houses).map(|house| Self(house as u8))
    }

    #[inline(always)]
    pub const fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    #[inline(always)]
    pub fn cells(self) -> Cells {
        TABLES.cells[self.slot()]
    }

    /// The cell at a place, counted in reading order.
    #[inline(always)]
    pub const fn cell(self, place: usize) -> Cell {
        TABLES.members[self.slot()][place % 16]
    }

    /// The cells at a set of places.
    #[inline(always)]
    pub fn cells_at(self, places: u16) -> Cells {
        bits(places).fold(Cells::NONE, |cells, place| cells | self.cell(place).alone())
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["box", "column", "row"][self.slot() / 9], self.0 % 9 + 1)
    }
}

/// A set of cells. It iterates in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Cells(pub u128);

impl Cells {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0x07ff_ffff_07ff_ffff_07ff_ffff);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn exist(self) -> bool {
        self.0 != 0
    }

    /// Whether it has two cells or more.
    #[inline(always)]
    pub fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn has(self, cell: Cell) -> bool {
        (self & cell.alone()).exist()
    }

    /// The first cell of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> Cell {
        Cell(self.0.trailing_zeros() as u8)
    }

    /// The cells that see every one of these.
    #[inline(always)]
    pub fn common_peers(self) -> Self {
        self.fold(Self::ALL, |common, cell| common & cell.peers())
    }

    /// The houses that hold every one of these cells: box, then row, then column.
    #[inline(always)]
    pub fn shared_houses(self) -> impl Iterator<Item = House> {
        self.first().houses().into_iter().filter(move |house| (self - house.cells()).is_empty())
    }
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let cell = (self.0 != 0).then_some(self.first())?;
        self.0 &= self.0 - 1;
        Some(cell)
    }
}

impl FromIterator<Cell> for Cells {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |cells, cell| cells | cell.alone())
    }
}

macro_rules! set_operator {
    ($name:ident::$method:ident $(, $assign:ident::$assign_method:ident)?: |$a:ident, $b:ident| $value:expr) => {
        impl $name for Cells {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($value)
            }
        }
        $(impl $assign for Cells {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}
set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign: |a, b| a & b);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign: |a, b| a | b);
set_operator!(Sub::sub, SubAssign::sub_assign: |a, b| a & !b);
set_operator!(BitXor::bitxor: |a, b| a ^ b);

struct Tables {
    alone: [Cells; Cell::SLOTS],
    peers: [Cells; Cell::SLOTS],
    houses: [[House; 3]; Cell::SLOTS],
    place_bits: [[u16; 3]; Cell::SLOTS],
    cells: [Cells; House::SLOTS],
    members: [[Cell; 16]; House::SLOTS],
}

static TABLES: Tables = {
    let mut tables = Tables {
        alone: [Cells::NONE; _],
        peers: [Cells::NONE; _],
        houses: [[House(0); 3]; _],
        place_bits: [[0; 3]; _],
        cells: [Cells::NONE; _],
        members: [[Cell(0); 16]; _],
    };
    let mut turn = 0;
    // The houses are whole after one round of the cells, so a second round gets the peers right.
    while turn < 2 * 81 * 3 {
        let (row, column, kind) = (turn / 27 % 9, turn / 3 % 9, turn % 3);
        let (cell, slot) = (Cell::at(row, column), Cell::at(row, column).slot());
        let (house, place) = match kind {
            0 => (row / 3 * 3 + column / 3, row % 3 * 3 + column % 3),
            1 => (House::FIRST_ROW + row, column),
            _ => (House::FIRST_COLUMN + column, row),
        };
        tables.alone[slot].0 = 1 << slot;
        tables.houses[slot][kind] = House(house as u8);
        tables.place_bits[slot][kind] = 1 << place;
        tables.members[house][place] = cell;
        tables.cells[house].0 |= 1 << slot;
        tables.peers[slot].0 |= tables.cells[house].0 & !(1 << slot);
        turn += 1;
    }
    tables
};
