//! Index arithmetic for cells and boxes.
//!
//! Boxes are numbered from 0 to 8 in reading order.
//! A *band* is the three boxes that share the rows (axis 0) or the columns (axis 1).

use std::fmt;

/// One of a grid's 81 cells. It displays as `r1c1` to `r9c9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// Every cell, in reading order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..81).map(Self)
    }

    /// The position in reading order, 0 to 80.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The row, 0 to 8.
    pub const fn row(self) -> usize {
        self.index() / 9
    }

    /// The column, 0 to 8.
    pub const fn column(self) -> usize {
        self.index() % 9
    }

    /// The box in reading order, 0 to 8.
    pub const fn box_index(self) -> usize {
        self.row() / 3 * 3 + self.column() / 3
    }

    /// The row, the column and the box, numbered together from 0 to 26.
    pub(crate) const fn units(self) -> [usize; 3] {
        [self.row(), 9 + self.column(), 18 + self.box_index()]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row() + 1, self.column() + 1)
    }
}

/// The `position`th box of a band.
#[inline(always)]
pub(crate) const fn band_box(axis: usize, band: usize, position: usize) -> usize {
    if axis == 0 { 3 * band + position } else { 3 * position + band }
}

/// The box `steps` further along the same band, wrapping round.
#[inline(always)]
pub(crate) const fn neighbour_box(axis: usize, box_index: usize, steps: usize) -> usize {
    let (band, position) =
        if axis == 0 { (box_index / 3, box_index % 3) } else { (box_index % 3, box_index / 3) };
    band_box(axis, band, (position + steps) % 3)
}

/// A constant array whose element `$index` is `$value`.
macro_rules! table {
    ($index:ident in $length:expr => $value:expr) => {
        const {
            let mut table = [const {
                let $index = 0;
                $value
            }; $length];
            let mut $index = 1;
            while $index < $length {
                table[$index] = $value;
                $index += 1;
            }
            table
        }
    };
}
pub(crate) use table;

/// For each cell, a bit for each of its [`Cell::units`].
pub(crate) static UNITS: [u32; 81] = table!(cell in 81 => {
    let [row, column, square] = Cell(cell as u8).units();
    1 << row | 1 << column | 1 << square
});
