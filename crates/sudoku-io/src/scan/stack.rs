//! Stacks the rows between two lines of words into grids.
//!
//! Empty lines and rules are the *gaps* between rows. Nine rows are a grid if their gaps are
//! regular, or if the gap after them is a new kind, and no narrower. So a grid that lacks a row or a band
//! cannot borrow from the next one across the separator that the file uses.

use std::ops::Range;

use sudoku_core::Grid;

use super::cell::{is_cell, is_letter};
use super::line::Row;
use super::run::Run;
use super::{Fault, Found};
use crate::text::count_line_ends;

/// The lines between two rows, as a number that tells their kinds and how many there are of each.
pub(super) type Gap = u16;
pub(super) const EMPTY_LINE: Gap = 1;
pub(super) const RULE: Gap = 1 << 4;
pub(super) const HEAVY_RULE: Gap = 1 << 8;
/// Before the first row and after the last.
const OPEN: Gap = Gap::MAX;

/// Alone on its line, a group of this many cells is a damaged grid. A date has ten.
const SHORTEST_CUT_LINE: usize = 11;
/// Lines of so many cells in all are a damaged grid.
const FEWEST_CELLS_IN_BLOCK: usize = 40;

/// A line with cells.
#[derive(Clone)]
pub(super) struct Layer {
    /// `None` if they are not nine.
    pub row: Option<Row>,
    pub gap_before: Gap,
    pub span: Range<usize>,
    pub line: u64,
}

impl Layer {
    /// Whether it could as well be a title or a spacer.
    fn is_doubtful(&self) -> bool {
        self.row.is_none_or(|row| row.has_words || row.is_bare || row.is_numbering())
    }
}

pub(super) struct Stack<'a> {
    pub text: &'a [u8],
    pub layers: &'a [Layer],
    /// So many rows of empty fields stand after each grid.
    pub spacers: usize,
    /// No bare row stood before the first layer.
    pub starts_with_first: bool,
}

/// Turns each bare row into a gap, unless other rows write their blanks in that way.
pub(super) fn settle_bare_rows(layers: &mut Vec<Layer>) {
    let rows = layers.iter().filter_map(|layer| layer.row);
    let in_use = rows.filter(|row| !row.is_bare).fold(0, |blanks, row| blanks | row.blanks);
    let mut gap: Gap = 0;
    layers.retain_mut(|layer| {
        let is_gap = layer.row.is_some_and(|row| row.is_bare && row.blanks & in_use == 0);
        layer.gap_before = layer.gap_before.wrapping_add(gap);
        gap = if is_gap { layer.gap_before.wrapping_add(RULE) } else { 0 };
        !is_gap
    });
}

impl Stack<'_> {
    pub fn find_grids(&self, run: &mut Run, visit: &mut impl FnMut(Found)) {
        let (mut at, mut loose_from, mut follows_grid) = (0, 0, false);
        while at < self.layers.len() {
            let start = if self.is_title(at) {
                at + 1
            } else if self.is_grid(at, follows_grid) {
                at
            } else {
                at += 1;
                while self.gap_before(at) == 0 && !self.layers[at - 1].is_doubtful() {
                    at += 1;
                }
                follows_grid = false;
                continue;
            };
            self.report_loose(loose_from..start, run, visit);
            visit(self.found(start..start + 9, self.assemble(start)));
            let after = self.layers[start + 9..].iter().take(self.spacers);
            at = start
                + 9
                + after.take_while(|layer| layer.row.is_some_and(|row| row.is_bare)).count();
            (loose_from, follows_grid) = (at, true);
        }
        self.report_loose(loose_from..at, run, visit);
    }

    #[inline]
    fn gap_before(&self, at: usize) -> Gap {
        self.layers.get(at).filter(|_| at > 0).map_or(OPEN, |layer| layer.gap_before)
    }

    /// The gaps after each of the first eight of the nine layers from `at`.
    #[inline]
    fn gaps(&self, at: usize) -> Option<[Gap; 8]> {
        let nine = self.layers.get(at..)?.first_chunk::<9>()?;
        Some(std::array::from_fn(|row| nine[row + 1].gap_before))
    }

    /// Whether nine layers have one kind of gap within the bands, and one between them.
    #[inline]
    fn is_regular(&self, at: usize) -> bool {
        self.gaps(at).is_some_and(|gaps| {
            let [row, _, band, ..] = gaps;
            gaps == [row, row, band, row, row, band, row, row]
        })
    }

    fn rows_among_nine(&self, at: usize) -> usize {
        self.layers[at..at + 9].iter().filter(|layer| layer.row.is_some()).count()
    }

    fn is_grid(&self, at: usize, follows_grid: bool) -> bool {
        let Some(gaps) = self.gaps(at) else { return false };
        let after = self.gap_before(at + 9);
        let ends_there = if self.is_regular(at) {
            // Where no gap follows, the tenth row must start a grid of its own.
            after != 0
                || (follows_grid && self.gap_before(at) == 0)
                || self.layers[at + 9].is_doubtful()
                || self.is_regular(at + 9)
        } else {
            let empty_lines = |gap: Gap| gap % RULE;
            after != 0
                && gaps.iter().all(|&gap| gap != after && empty_lines(gap) <= empty_lines(after))
        };
        let is_spacers =
            self.layers[at..at + 9].iter().all(|layer| layer.row.is_some_and(|row| row.is_bare));
        ends_there && self.rows_among_nine(at) >= 5 && !is_spacers
    }

    /// Whether the layer at `at` is a date, column numbers or the like, above a whole grid.
    fn is_title(&self, at: usize) -> bool {
        if !self.layers[at].is_doubtful()
            || !self.is_regular(at + 1)
            || self.rows_among_nine(at + 1) < 9
        {
            return false;
        }
        let is_numbering = |layer: &Layer| layer.row.is_none_or(|row| row.is_numbering());
        let has_words = |layer: &Layer| layer.row.is_some_and(|row| row.has_words);
        let (title, first) = (&self.layers[at], &self.layers[at + 1]);
        let is_apart = is_numbering(title) || (has_words(title) && !has_words(first));
        // No grid's first row counts from 0 over labelled rows or over more than nine.
        let counts_from_0 = title.row.is_some_and(|row| row.is_numbering() && row.cells[0] == 0);
        let (inside, after) = (self.gap_before(at + 2), self.gap_before(at + 10));
        is_apart
            && (after > inside
                || counts_from_0
                || self.layers.get(at + 10).is_some_and(is_numbering))
    }

    fn assemble(&self, at: usize) -> Result<Grid, Fault> {
        let (mut digits, mut are_plain) = ([0; 81], true);
        for (digits, layer) in digits.as_chunks_mut::<9>().0.iter_mut().zip(&self.layers[at..]) {
            match &layer.row {
                Some(row) if !row.may_be_labelled => digits.copy_from_slice(&row.cells[..9]),
                _ => are_plain = false,
            }
        }
        if are_plain { Ok(Grid::from_digits(digits)?) } else { self.assemble_with_labels(at) }
    }

    /// For rows that may have a tenth cell, or be damaged.
    fn assemble_with_labels(&self, at: usize) -> Result<Grid, Fault> {
        let mut rows = [Row::default(); 9];
        for (index, (row, layer)) in rows.iter_mut().zip(&self.layers[at..]).enumerate() {
            *row = layer.row.ok_or(Fault::GridRow(index + 1))?;
        }
        let is_labelled = rows.iter().all(|row| row.may_be_labelled) && {
            let steps_by = |step| {
                rows.windows(2).all(|pair| pair[1].cells[0] == pair[0].cells[0].wrapping_add(step))
            };
            let has_bullets =
                rows[0].cells[0] == 0 && !rows.iter().all(|row| row.may_be_plain) && steps_by(0);
            steps_by(1) || has_bullets
        };
        if !is_labelled && let Some(index) = rows.iter().position(|row| !row.may_be_plain) {
            return Err(Fault::GridRow(index + 1));
        }
        let mut digits = [0; 81];
        for (digits, row) in digits.as_chunks_mut::<9>().0.iter_mut().zip(&rows) {
            digits.copy_from_slice(&row.cells[usize::from(is_labelled)..][..9]);
        }
        Ok(Grid::from_digits(digits)?)
    }

    fn found(&self, layers: Range<usize>, grid: Result<Grid, Fault>) -> Found {
        let (first, last) = (&self.layers[layers.start], &self.layers[layers.end - 1]);
        let is_commented = |layer: &Layer| layer.row.is_some_and(|row| row.is_commented);
        let before = self.gap_before(layers.start);
        Found {
            grid,
            span: first.span.start..last.span.end,
            lines: first.line..last.line + 1,
            is_commented: is_commented(first) && is_commented(last),
            follows_words: layers.start == 0 && self.starts_with_first,
            is_set_off: before != 0
                && (layers.start + 1..layers.end).all(|at| self.gap_before(at) != before),
        }
    }

    /// Accounts for layers that are in no grid of nine.
    #[inline]
    fn report_loose(&self, layers: Range<usize>, run: &mut Run, visit: &mut impl FnMut(Found)) {
        if layers.is_empty() {
            return;
        }
        let rows = self.layers[layers.clone()].iter().filter(|layer| layer.row.is_some()).count();
        if 2 * rows < layers.len() && self.report_as_one_line(layers.clone(), run, visit) {
            return;
        }
        // Each damaged grid takes the layers up to a gap for as long as they are at most nine.
        let mut start = layers.start;
        while start < layers.end {
            let mut ends = (start + 1..=layers.end)
                .filter(|&end| end == layers.end || self.gap_before(end) != 0);
            let first = ends.next().unwrap_or(layers.end);
            let end = ends.take_while(|&end| end <= start + 9).last().unwrap_or(first);
            if self.is_meant_as_grid(start..end) {
                let fault = if end - start == 9 { self.assemble(start).err() } else { None };
                visit(self.found(start..end, Err(fault.unwrap_or(Fault::GridRows(end - start)))));
            }
            start = end;
        }
    }

    fn is_meant_as_grid(&self, layers: Range<usize>) -> bool {
        let layers = &self.layers[layers];
        let cells_in = |layer: &Layer| match (layer.row, &self.text[layer.span.clone()]) {
            (Some(row), _) => {
                if row.is_bare {
                    0
                } else {
                    9
                }
            }
            (None, line) if line.iter().any(|&byte| is_letter(byte)) => 0,
            (None, line) => line.iter().filter(|&&byte| is_cell(byte)).count(),
        };
        layers.iter().any(|layer| !layer.is_doubtful())
            || layers.iter().map(cells_in).sum::<usize>() >= FEWEST_CELLS_IN_BLOCK
    }

    /// Reads the layers as one long line, such as a list that was wrapped. False if that finds nothing.
    fn report_as_one_line(
        &self,
        layers: Range<usize>,
        run: &mut Run,
        visit: &mut impl FnMut(Found),
    ) -> bool {
        let (first, last) = (&self.layers[layers.start], &self.layers[layers.end - 1]);
        let (mut counted_to, mut line, mut has_found) = (first.span.start, first.line, false);
        run.each(self.text, first.span.start..last.span.end, |run| {
            let Some(grid) = run.as_grid(self.text, SHORTEST_CUT_LINE) else { return };
            let start = line + count_line_ends(&self.text[counted_to..run.span.start]);
            line = start + count_line_ends(&self.text[run.span.clone()]);
            (counted_to, has_found) = (run.span.end, true);
            let (span, lines) = (run.span.clone(), start..line + 1);
            visit(Found {
                grid,
                span,
                lines,
                is_commented: false,
                is_set_off: false,
                follows_words: false,
            });
        });
        has_found
    }
}
