//! One representative for each class of equivalent grids.
//!
//! Trying all 3,359,232 arrangements of the lines would take milliseconds. Instead each line gets
//! a *colour* that no symmetry can change, and only arrangements that sort the colours are tried:
//! usually just one. Colours only narrow the search, so a collision costs time, never exactness.
//!
//! Users store canonical forms as keys. Every constant and comparison here is part of that format.

use crate::Grid;

impl Grid {
    /// The canonical form: the same grid for all that a [`Symmetry`](crate::Symmetry) can turn
    /// into one another, and itself one of them.
    ///
    /// It is exact for every grid, whether it has one solution, several, none, or a clash. It
    /// stays the same in later releases, so it can be stored as a key. It is not the
    /// lexicographically smallest ("minlex") form that some other tools use.
    ///
    /// ```
    /// use sudoku_core::{Grid, Symmetry};
    ///
    /// let puzzle: Grid =
    ///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
    /// let shuffled = Symmetry::seeded(1, 0).apply(&puzzle);
    /// assert_ne!(shuffled, puzzle);
    /// assert_eq!(shuffled.canonical(), puzzle.canonical());
    /// # Ok::<(), sudoku_core::ParseError>(())
    /// ```
    pub fn canonical(&self) -> Self {
        let [row_colours, column_colours] = line_colours(self);
        let rows = Lines::new(
            std::array::from_fn(|r| std::array::from_fn(|c| self.0[9 * r + c])),
            row_colours,
        );
        let columns = Lines::new(
            std::array::from_fn(|c| std::array::from_fn(|r| self.0[9 * r + c])),
            column_colours,
        );

        let mut smallest = [u64::MAX; 9];
        for (rows, columns) in [(&rows, &columns), (&columns, &rows)] {
            if rows.colour <= columns.colour {
                let automorphisms = Automorphisms::default();
                Search {
                    rows,
                    columns,
                    order: [0; 18],
                    smallest: &mut smallest,
                    smallest_order: None,
                    automorphisms,
                }
                .order_columns(0, 0);
            }
        }
        let mut canonical = Self::EMPTY;
        for (row, packed) in canonical.0.chunks_exact_mut(9).zip(smallest) {
            for (column, cell) in row.iter_mut().enumerate() {
                *cell = (packed >> (4 * (8 - column)) & 15) as u8;
            }
        }
        canonical
    }
}

#[inline]
fn mix(value: u32) -> u32 {
    let product = u64::from(value ^ 0x9e37_79b9) * 0x85eb_ca6b;
    (product >> 32) as u32 ^ product as u32
}

#[inline]
fn sum_mixed(colours: &[u32]) -> u32 {
    colours.iter().fold(0, |sum, &colour| sum.wrapping_add(mix(colour)))
}

/// Colours the rows and the columns, by passing colours between each given and its row, column,
/// box and digit. Only sums are used, so the order of the cells makes no difference.
fn line_colours(grid: &Grid) -> [[u32; 9]; 2] {
    const DIGITS: usize = 26;
    let cycles = (grid.clues() >= 64 && grid.clash().is_none()).then(|| cycle_colours(grid));
    let mut givens = [([0u8; 4], 0u32); 81];
    let mut count = 0;
    for (cell, digit) in grid.givens() {
        let [row, column, square] = cell.units().map(|unit| unit as u8);
        let own = cycles.as_ref().map_or(0, |cycles| cycles[cell.index()]);
        givens[count] = ([row, column, square, DIGITS as u8 + digit], own);
        count += 1;
    }

    // Rows, columns, boxes, then digits.
    let mut colours = [0u32; 64];
    for _ in 0..3 {
        let mut sums = [0u32; 64];
        for &(groups, own) in &givens[..count] {
            let groups = groups.map(|group| usize::from(group) % 64);
            let [row, column, square, digit] = groups.map(|group| colours[group]);
            let colour = mix(row.wrapping_add(column)
                ^ square.rotate_left(11)
                ^ digit.rotate_left(22)
                ^ own);
            for group in groups {
                sums[group] = sums[group].wrapping_add(colour);
            }
        }
        for (colour, sum) in colours.iter_mut().zip(sums).take(DIGITS + 10) {
            *colour = mix(sum.wrapping_add(*colour));
        }
    }
    [0, 9].map(|first| std::array::from_fn(|line| colours[first + line]))
}

/// In a nearly full grid all lines look alike. What tells them apart is how the digits of one line
/// are permuted in another of its band: each cell is coloured by the lengths of its cycles.
fn cycle_colours(grid: &Grid) -> [u32; 81] {
    let mut colours = [0u32; 81];
    for (line_stride, step) in [(9, 1), (1, 9)] {
        for (line, offset) in (0..9).flat_map(|line| [(line, 1), (line, 2)]) {
            let other = line / 3 * 3 + (line + offset) % 3;
            let cell = |line: usize, position: usize| line * line_stride + position * step;
            let mut successor = [0; 10];
            for position in 0..9 {
                successor[usize::from(grid.0[cell(line, position)])] =
                    grid.0[cell(other, position)];
            }
            for position in 0..9 {
                let start = grid.0[cell(line, position)];
                let (mut digit, mut length) = (start, 0);
                while digit != 0 && (length == 0 || digit != start) {
                    (digit, length) = (successor[usize::from(digit)], length + 1);
                }
                let colour = &mut colours[cell(line, position)];
                *colour = colour.wrapping_add(mix(length));
            }
        }
    }
    colours
}

/// The nine rows, or the nine columns.
struct Lines {
    digits: [[u8; 9]; 9],
    /// For each line, the lines that must come before it.
    before: [u16; 9],
    /// For each band, the lines of the bands that must come before it.
    bands_before: [u16; 3],
    colour: u32,
}

impl Lines {
    /// Lower colours go first. So do lower indices among identical lines or bands, where the order
    /// cannot matter.
    fn new(digits: [[u8; 9]; 9], colours: [u32; 9]) -> Self {
        let band_colours: [u32; 3] =
            std::array::from_fn(|band| sum_mixed(&colours[3 * band..][..3]));
        let band_digits = |band: usize| {
            let mut lines = [0, 1, 2].map(|line| digits[3 * band + line]);
            lines.sort_unstable();
            lines
        };
        let (mut before, mut bands_before) = ([0; 9], [0; 3]);
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            let tied = band_colours[a] == band_colours[b];
            let a_first =
                band_colours[a] < band_colours[b] || (tied && band_digits(a) == band_digits(b));
            bands_before[b] |= (7 * u16::from(a_first)) << (3 * a);
            bands_before[a] |= (7 * u16::from(band_colours[b] < band_colours[a])) << (3 * b);
            for (a, b) in [0, 3, 6].map(|first| (first + a, first + b)) {
                before[b] |= u16::from((colours[a] < colours[b]) | (digits[a] == digits[b])) << a;
                before[a] |= u16::from(colours[b] < colours[a]) << b;
            }
        }
        Self { digits, before, bands_before, colour: sum_mixed(&band_colours) }
    }

    /// The lines that may follow those in `used`.
    #[inline]
    fn next(&self, used: u16) -> impl Iterator<Item = usize> + use<> {
        let firsts = (used | used >> 1 | used >> 2) & 0b001_001_001;
        let unfinished_band = (firsts * 7) & !used;
        let mut ready = 0;
        for line in 0..9 {
            ready |=
                u16::from((self.before[line] | self.bands_before[line / 3]) & !used == 0) << line;
        }
        ready &= if unfinished_band == 0 { !used } else { unfinished_band };
        std::iter::from_fn(move || {
            let line = (ready != 0).then(|| ready.trailing_zeros() as usize)?;
            ready &= ready - 1;
            Some(line)
        })
    }
}

/// The nine columns in some order, and then the nine rows, numbered from 9.
type Order = [u8; 18];

/// Finds the smallest grid over all allowed line orders, with digits numbered as they first appear.
struct Search<'a> {
    rows: &'a Lines,
    columns: &'a Lines,
    order: Order,
    /// One row in each number, four bits a cell.
    smallest: &'a mut [u64; 9],
    /// An order that gives `smallest`, once one is complete.
    smallest_order: Option<Order>,
    automorphisms: Automorphisms,
}

impl Search<'_> {
    fn order_columns(&mut self, position: usize, used: u16) {
        if position == 9 {
            return self.order_rows(0, 0, Labels::default());
        }
        for column in self.columns.next(used) {
            self.order[position] = column as u8;
            if !self.automorphisms.rule_out(&self.order[..=position]) {
                self.order_columns(position + 1, used | 1 << column);
            }
        }
    }

    fn order_rows(&mut self, position: usize, used: u16, labels: Labels) {
        for row in self.rows.next(used) {
            let (mut labels, digits) = (labels, &self.rows.digits[row]);
            let packed = self.order[..9]
                .iter()
                .fold(0, |packed, &column| packed << 4 | labels.of(digits[usize::from(column)]));
            if packed < self.smallest[position] {
                self.smallest[position] = packed;
                self.smallest[position + 1..].fill(u64::MAX);
                self.smallest_order = None;
            }
            self.order[9 + position] = 9 + row as u8;
            if packed > self.smallest[position]
                || self.automorphisms.rule_out(&self.order[..=9 + position])
            {
                continue;
            }
            if position < 8 {
                self.order_rows(position + 1, used | 1 << row, labels);
            } else if let Some(earlier) = self.smallest_order.replace(self.order) {
                self.automorphisms.add(&self.order, &earlier);
                self.automorphisms.add(&earlier, &self.order);
            }
        }
    }
}

/// Reorderings of the lines that only relabel the grid, as met so far, one bit each.
///
/// Without them, a very regular grid would be reached by tens of thousands of orders.
#[derive(Default)]
struct Automorphisms {
    /// For each line, those that leave it alone.
    keep: [u128; 18],
    /// For each line, those that turn it into one with a lower number.
    lower: [u128; 18],
    count: u32,
}

impl Automorphisms {
    /// Notes that two orders give the same grid, while there is room.
    fn add(&mut self, from: &Order, to: &Order) {
        let Some(bit) = 1u128.checked_shl(self.count) else { return };
        self.count += 1;
        for (&from, &to) in from.iter().zip(to) {
            self.keep[usize::from(from)] |= if to == from { bit } else { 0 };
            self.lower[usize::from(from)] |= if to < from { bit } else { 0 };
        }
    }

    /// Whether every order with this `start` gives the same grid as one that is tried earlier.
    #[inline]
    fn rule_out(&self, start: &[u8]) -> bool {
        let mut keep_so_far = if self.count == 0 { 0 } else { u128::MAX };
        for line in start.iter().map(|&line| usize::from(line)) {
            if keep_so_far == 0 || keep_so_far & self.lower[line] != 0 {
                return keep_so_far != 0;
            }
            keep_so_far &= self.keep[line];
        }
        false
    }
}

/// The labels handed out so far, four bits a digit.
#[derive(Clone, Copy, Default)]
struct Labels {
    by_digit: u64,
    last: u64,
}

impl Labels {
    #[inline]
    fn of(&mut self, digit: u8) -> u64 {
        let shift = 4 * digit;
        if self.last < 9 {
            let is_new = u64::from((digit != 0) & (self.by_digit >> shift & 15 == 0));
            self.last += is_new;
            self.by_digit |= (is_new * self.last) << shift;
        }
        self.by_digit >> shift & 15
    }
}
