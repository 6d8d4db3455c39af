//! The one grid scanner. It finds grids in any text, in linear time: on one line, in a list, or on
//! nine lines.
//!
//! ```
//! let text = "Try 530070000600195000098000060800060003400803001700020006060000280000419005000080079.";
//! let found: Vec<_> = sudoku_io::scan::grids(text.as_bytes()).collect();
//! assert_eq!((found[0].grid.clues(), found[0].span.clone()), (30, 4..85));
//! ```

mod cell;
mod fault;
mod field;
mod line;
mod quick;
mod redraw;
mod run;
mod stack;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use sudoku_core::Grid;

pub(crate) use self::cell::{is_null, parse_cell};
pub use self::fault::Fault;
pub(crate) use self::field::{LONGEST_GRID, has_cells, puzzle_in, restore_zeros};
pub use self::field::{answer_in, parse_grid};
use self::line::{Line, LineReader, Row};
pub(crate) use self::redraw::{blank_of, redraw};
pub(crate) use self::run::SHORTEST_DAMAGED;
use self::stack::{EMPTY_LINE, Gap, HEAVY_RULE, Layer, RULE, Stack, settle_bare_rows};
use crate::text::{after_comment_mark, line_at};

/// More empty lines and rules than this end a grid.
const LONGEST_GAP: usize = 8;

/// A stack of so many rows is ended where that changes nothing, so that it stays in the cache.
const TALL_STACK: usize = 256;

/// A grid in some text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// The grid.
    pub grid: Grid,
    /// Its bytes. For a grid of nine lines, those are the whole lines.
    pub span: Range<usize>,
}

/// The whole grids in `text`, in order.
pub fn grids(text: &[u8]) -> impl DoubleEndedIterator<Item = Located> + use<> {
    let mut grids = Vec::new();
    scan(text, 0, |Found { grid, span, .. }| grids.extend(grid.map(|grid| Located { grid, span })));
    grids.into_iter()
}

/// A grid, or something that was meant as one.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub grid: Result<Grid, Fault>,
    pub span: Range<usize>,
    /// Counted from 0.
    pub lines: Range<u64>,
    /// A comment mark stands directly before it.
    pub is_commented: bool,
    /// What stands before it shows where it starts, without counting rows from the top.
    pub is_set_off: bool,
    /// No line before it could be a part of it.
    pub follows_words: bool,
}

impl Found {
    /// One that no other line bears on.
    #[inline(always)]
    fn alone(grid: Result<Grid, Fault>, span: Range<usize>, lines: Range<u64>) -> Self {
        Self { grid, span, lines, is_commented: false, is_set_off: true, follows_words: true }
    }
}

/// Where a scan ended.
pub(crate) struct Scanned {
    pub lines: u64,
    /// More text could not change what was found before this offset.
    pub settled: usize,
}

/// Visits everything in `text` that is meant as a grid, in order. `spacers` rows of empty fields
/// are passed over after each grid of nine lines.
#[inline]
pub(crate) fn scan(text: &[u8], spacers: usize, mut visit: impl FnMut(Found)) -> Scanned {
    scan_with(text, spacers, &mut visit)
}

/// Compiled once, whoever visits.
fn scan_with(text: &[u8], spacers: usize, mut visit: &mut dyn FnMut(Found)) -> Scanned {
    dispatch!(Level::new(), simd => scan_lines(simd, text, spacers, &mut visit))
}

#[inline(always)]
fn scan_lines<S: Simd>(
    simd: S,
    text: &[u8],
    spacers: usize,
    mut visit: impl FnMut(Found),
) -> Scanned {
    let mut scanner = Scanner { text, spacers, ..Scanner::default() };
    let (mut start, mut number, mut grid) = (0, 0, Grid::EMPTY);
    loop {
        // The commonest lines need no search for their ends.
        let rest = &text[start..];
        let ends_after = |length: usize| matches!(rest.get(length), Some(b'\n' | b'\r'));
        let past = |length: usize| length + 1 + usize::from(rest[length..].starts_with(b"\r\n"));
        if scanner.layers.is_empty()
            && let Some(stride) = quick::solid_grid(rest, &mut grid)
        {
            visit(Found::alone(Ok(grid), start..start + 8 * stride + 9, number..number + 9));
            (start, number) = (start + 9 * stride, number + 8);
        } else if let Some((digits, length)) = quick::short_row(simd, rest) {
            if scanner.gap != 0
                && scanner.layers.len() >= TALL_STACK
                && scanner.ends_in_whole_grids()
            {
                scanner.end_stack(&mut visit);
            }
            scanner.add_layer(Some(Row::plain(digits)), start..start + length, number);
            start += past(length);
        } else if ends_after(0) {
            scanner.widen_gap(EMPTY_LINE, &mut visit);
            start += past(0);
        } else if ends_after(81) && grid.set_from_plain(&rest[..81]) {
            scanner.end_stack(&mut visit);
            visit(Found::alone(Ok(grid), start..start + 81, number..number + 1));
            start += past(81);
        } else if let Some((line, next)) = line_at(text, start, true) {
            scanner.read_line(start..start + line.len(), number, &mut visit);
            start = next;
        } else {
            break;
        }
        number += 1;
    }
    let settled = scanner.layers.first().map_or(text.len(), |layer| layer.span.start);
    scanner.end_stack(&mut visit);
    Scanned { lines: number, settled }
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a [u8],
    spacers: usize,
    reader: LineReader,
    /// The lines with cells since the last line of words.
    layers: Vec<Layer>,
    has_bare_rows: bool,
    gap: Gap,
    gap_lines: usize,
}

impl Scanner<'_> {
    fn read_line(&mut self, span: Range<usize>, number: u64, visit: &mut impl FnMut(Found)) {
        match self.reader.read(self.text, span.clone()) {
            Line::Row(row) => self.add_layer(Some(row), span, number),
            Line::Fragment => self.add_layer(None, span, number),
            Line::Empty => self.widen_gap(EMPTY_LINE, visit),
            Line::Rule { is_heavy } => {
                self.widen_gap(if is_heavy { HEAVY_RULE } else { RULE }, visit)
            }
            Line::Words => self.end_stack(visit),
            Line::Grids => {
                self.end_stack(visit);
                let uncommented = after_comment_mark(&self.text[span.clone()]);
                let is_commented =
                    uncommented.zip(self.reader.grids.first()).is_some_and(|(rest, first)| {
                        let before = &self.text
                            [span.end - rest.len()..first.1.start.max(span.end - rest.len())];
                        first.0 != Err(Fault::Spreadsheet)
                            && !before.iter().any(u8::is_ascii_alphanumeric)
                    });
                for (grid, span) in self.reader.grids.drain(..) {
                    visit(Found { is_commented, ..Found::alone(grid, span, number..number + 1) });
                }
            }
        }
    }

    #[inline(always)]
    fn add_layer(&mut self, row: Option<Row>, span: Range<usize>, line: u64) {
        self.has_bare_rows |= row.is_some_and(|row| row.is_bare);
        self.layers.push(Layer { row, gap_before: self.gap, span, line });
        (self.gap, self.gap_lines) = (0, 0);
    }

    /// Whether the last two nines of rows each stand between gaps like the present one, and have
    /// only narrower ones inside.
    fn ends_in_whole_grids(&self) -> bool {
        let is_whole = |nine: &[Layer]| {
            let is_inside = |layer: &Layer| layer.gap_before % RULE < self.gap % RULE;
            nine[0].gap_before == self.gap
                && nine[1..].iter().all(is_inside)
                && nine.iter().all(|layer| layer.row.is_some())
        };
        !self.has_bare_rows && self.layers.rchunks_exact(9).take(2).all(is_whole)
    }

    fn widen_gap(&mut self, line: Gap, visit: &mut impl FnMut(Found)) {
        (self.gap, self.gap_lines) = (self.gap.wrapping_add(line), self.gap_lines + 1);
        if self.gap_lines > LONGEST_GAP {
            self.end_stack(visit);
        }
    }

    #[inline(always)]
    fn end_stack(&mut self, visit: &mut impl FnMut(Found)) {
        let Some(first_line) = self.layers.first().map(|layer| layer.line) else { return };
        if std::mem::take(&mut self.has_bare_rows) {
            settle_bare_rows(&mut self.layers);
        }
        let starts_with_first = self.layers.first().is_some_and(|layer| layer.line == first_line);
        let stack = Stack {
            text: self.text,
            layers: &self.layers,
            spacers: self.spacers,
            starts_with_first,
        };
        stack.find_grids(&mut self.reader.run, visit);
        self.layers.clear();
    }
}
