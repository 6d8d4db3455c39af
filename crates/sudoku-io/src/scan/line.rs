//! Says what one line of text is: a row of a grid, whole grids, drawing, or words.

use std::ops::Range;

use memchr::memchr_iter;
use sudoku_core::Grid;

use super::Fault;
use super::cell::{Cell, is_letter, is_separator, is_spreadsheet_damage, parse_cell, parse_run};
use super::quick::{Makeup, drawn_row};
use super::run::{Run, SHORTEST_DAMAGED};
use crate::text::after_comment_mark;

pub(super) enum Line {
    Row(Row),
    /// Cells, but not nine: a damaged row, a part of a wrapped list, or a title such as a date.
    Fragment,
    /// It holds whole or damaged grids, which are in [`LineReader::grids`].
    Grids,
    Empty,
    /// Such as `---+---+---`. A heavy one is drawn with `=`.
    Rule {
        is_heavy: bool,
    },
    Words,
}

/// Ways to write a blank that also draw rules and spacers.
pub(super) const DASHES: u8 = 1;
pub(super) const EMPTY_FIELDS: u8 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    /// Nine cells and a spare, or a label and nine cells.
    pub cells: [u8; 10],
    pub may_be_plain: bool,
    pub may_be_labelled: bool,
    pub has_words: bool,
    /// Which of [`DASHES`] and [`EMPTY_FIELDS`] it has.
    pub blanks: u8,
    /// It has nothing but those, so it is a row only beside rows that have them too.
    pub is_bare: bool,
    pub is_commented: bool,
}

impl Row {
    #[inline(always)]
    pub fn plain(nine: [u8; 9]) -> Self {
        let mut cells = [0; 10];
        cells[..9].copy_from_slice(&nine);
        Self { cells, may_be_plain: true, ..Self::default() }
    }

    /// Whether it may be the numbers of the columns.
    pub fn is_numbering(&self) -> bool {
        let counts = |cells: &[u8]| {
            cells[8] == cells[0].wrapping_add(8)
                && cells[0] <= 1
                && cells.is_sorted_by(|one, next| one < next)
        };
        (self.may_be_plain && counts(&self.cells[..9]))
            || (self.may_be_labelled && counts(&self.cells[1..]))
    }
}

/// Working memory, and what the last line held.
#[derive(Default)]
pub(super) struct LineReader {
    pub run: Run,
    /// The cells of a row that [`LineReader::read_fully`] read, with any label first.
    pub cells: Vec<Cell>,
    pub grids: Vec<(Result<Grid, Fault>, Range<usize>)>,
}

impl LineReader {
    #[inline]
    pub fn read(&mut self, text: &[u8], span: Range<usize>) -> Line {
        match drawn_row(&text[span.clone()]) {
            Some(digits) => Line::Row(Row::plain(digits)),
            None => self.read_fully(text, span),
        }
    }

    pub fn read_fully(&mut self, text: &[u8], span: Range<usize>) -> Line {
        let line = &text[span.clone()];
        self.grids.clear();
        self.cells.clear();
        let makeup @ Makeup { digits, letters, .. } = Makeup::of(line);
        let uncommented = after_comment_mark(line);

        if let Some(grid) = parse_run(line).filter(|_| digits > 0) {
            self.grids.push((Ok(grid), span));
            return Line::Grids;
        } else if line.len() < 32 && is_spreadsheet_damage(line.trim_ascii()) {
            self.grids.push((Err(Fault::Spreadsheet), span));
            return Line::Grids;
        } else if makeup.may_have_cells() {
            if !self.read_fields(text, span.clone(), makeup.delimiters) {
                self.read_runs(text, span.clone());
            }
            if !self.grids.is_empty() {
                return Line::Grids;
            } else if let Some(mut row) = self.row(text, span.start) {
                row.has_words = self.has_words(text, letters);
                row.is_commented = uncommented.is_some();
                return Line::Row(row);
            }
        }

        let opens_list = digits > 0
            && line.trim_ascii_end().last().is_some_and(|&last| !is_letter(last))
            && memchr_iter(b'[', line).count() > memchr_iter(b']', line).count();
        let cells = digits + makeup.dots;
        match () {
            _ if uncommented.is_some() => Line::Words,
            _ if opens_list || (letters == 0 && cells > 0) || (letters <= 2 && cells >= 5) => {
                Line::Fragment
            }
            _ if line.trim_ascii().is_empty() => Line::Empty,
            _ if letters == 0 || line.trim_ascii() == b"\\hline" => {
                Line::Rule { is_heavy: line.contains(&b'=') }
            }
            _ => Line::Words,
        }
    }

    /// Reads a line whose blanks are empty fields or spaces, where only their place tells them.
    fn read_fields(&mut self, text: &[u8], span: Range<usize>, delimiters: usize) -> bool {
        let line = &text[span.clone()];
        let places =
            if delimiters >= 8 { places_between_delimiters(line) } else { places_by_width(line) };
        for place in places.unwrap_or_default() {
            let field = &line[place.clone()];
            let label = || number_label(field).filter(|_| self.cells.is_empty());
            let Some(digit) = parse_cell(field).or_else(label) else {
                self.cells.clear();
                return false;
            };
            self.cells
                .push(Cell { digit, place: span.start + place.start..span.start + place.end });
        }
        if let Some(cells) = self.cells.as_array::<81>() {
            let grid = Grid::from_digits(cells.each_ref().map(|cell| cell.digit));
            self.grids.push((grid.map_err(Fault::from), span));
        }
        !self.cells.is_empty()
    }

    /// Notes the line's grids or, if there is exactly one, its run of about nine cells.
    fn read_runs(&mut self, text: &[u8], span: Range<usize>) {
        let (mut rows, mut previous) = (0, 0..0);
        self.run.each(text, span.clone(), |run| {
            if let Some(grid) = run.as_grid(text, SHORTEST_DAMAGED) {
                self.grids.push((grid, run.span.clone()));
            } else if run.count == 9 || (run.group == 1 && matches!(run.count, 10 | 11)) {
                rows += 1;
                self.cells.clone_from(&run.cells);
                // A label of two digits, which is a group of another length.
                let is_label = run.count == 9
                    && run.group == 1
                    && previous.len() > 1
                    && text[previous.end..run.span.start]
                        .iter()
                        .all(|byte| b" \t,;|".contains(byte));
                if let Some(digit) = number_label(&text[previous.clone()]).filter(|_| is_label) {
                    self.cells.insert(0, Cell { digit, place: previous.clone() });
                }
            }
            previous = run.span.clone();
        });
        if rows != 1 {
            self.cells.clear();
        }
    }

    /// The row that `self.cells` make, if they do.
    fn row(&mut self, text: &[u8], line_start: usize) -> Option<Row> {
        // A label may stand at both ends.
        if let [first, .., last] = &self.cells[..]
            && self.cells.len() == 11
            && first.digit == last.digit
        {
            self.cells.pop();
        }
        let before = &text[line_start..self.cells.first()?.place.start];
        if !matches!(self.cells.len(), 9 | 10) || names_another_house(before) {
            return None;
        }
        let text_of = |cell: &Cell| text[cell.place.clone()].trim_ascii();
        let blanks_of = |cell: &Cell| match text_of(cell) {
            b"-" => DASHES,
            b"" | b"\"\"" => EMPTY_FIELDS,
            _ => 0,
        };
        let mut row = Row::default();
        row.cells.iter_mut().zip(&self.cells).for_each(|(digit, cell)| *digit = cell.digit);
        row.may_be_labelled = self.cells.len() == 10;
        row.may_be_plain = row.cells[0] <= 9
            && self.cells.get(9).is_none_or(|spare| blanks_of(spare) == EMPTY_FIELDS);
        row.blanks = self.cells[..9].iter().fold(0, |blanks, cell| blanks | blanks_of(cell));
        row.is_bare = self.cells.iter().all(|cell| blanks_of(cell) != 0);
        let is_rule = row.is_bare && text[line_start..self.cells[8].place.end].contains(&b'+');
        (!is_rule).then_some(row)
    }

    fn has_words(&self, text: &[u8], letters: usize) -> bool {
        let in_cells = self.cells.iter().flat_map(|cell| &text[cell.place.clone()]);
        letters > in_cells.filter(|&&byte| is_letter(byte)).count()
    }
}

/// The fields of a line with 9, 10 or 81 of them, if any is empty.
fn places_between_delimiters(line: &[u8]) -> Option<Vec<Range<usize>>> {
    let has_enough = |delimiter: &&u8| line.iter().filter(|byte| byte == delimiter).count() >= 8;
    let delimiter = *b";\t,|".iter().find(has_enough)?;
    let mut start = 0;
    let mut places: Vec<_> = (line.split(|&byte| byte == delimiter).take(84))
        .map(|field| {
            start += field.len() + 1;
            start - 1 - field.len()..start - 1
        })
        .collect();
    let is_empty =
        |place: &Range<usize>| line[place.clone()].iter().all(|byte| b" \t\"".contains(byte));
    let is_framed = delimiter == b'|' && is_empty(places.first()?) && is_empty(places.last()?);
    if is_framed && places.len() > 10 {
        places.pop();
        places.remove(0);
    }
    // A row of a table may be named by a word.
    if places.len() == 10 && line[places[0].clone()].iter().any(|&byte| is_letter(byte)) {
        places.remove(0);
    }
    let is_list = places.len() < 81 && line.contains(&b']');
    (matches!(places.len(), 9 | 10 | 81) && !is_list && places.iter().any(is_empty))
        .then_some(places)
}

/// The cells of `53  7    ` or `| 5 3   |   7   |       |`.
fn places_by_width(line: &[u8]) -> Option<Vec<Range<usize>>> {
    if line.len() > 25 || line.iter().any(|byte| !matches!(byte, b' ' | b'|' | b'1'..=b'9')) {
        return None;
    }
    let starts: &[usize] = match (line.len(), line.iter().filter(|&&byte| byte == b'|').count()) {
        (9, 0) if !line.trim_ascii().is_empty() && line.windows(2).any(|pair| pair == b"  ") => {
            &[0, 3, 6]
        }
        (9, 0) if line.windows(2).any(|pair| !pair.contains(&b' ')) => &[0, 3, 6],
        (11, 2) => &[0, 4, 8],
        (13, 4) => &[1, 5, 9],
        (23, 2) => &[1, 9, 17],
        (25, 4) => &[2, 10, 18],
        _ => return None,
    };
    let step = if line.len() > 13 { 2 } else { 1 };
    let places = starts.iter().flat_map(|start| [0, 1, 2].map(|cell| start + step * cell));
    let places: Vec<_> = places.map(|at| at..at + 1).collect();
    let digits = |bytes: &[u8]| bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let placed: usize = places.iter().map(|place| digits(&line[place.clone()])).sum();
    (placed == digits(line)).then_some(places)
}

/// A row's number, of which only the step from one row to the next matters.
fn number_label(text: &[u8]) -> Option<u8> {
    let number: u64 = str::from_utf8(text.trim_ascii()).ok()?.parse().ok()?;
    Some(number as u8)
}

/// Whether these words, before nine cells, call them a column or a box. Nine of those are no grid.
fn names_another_house(words: &[u8]) -> bool {
    words.split(|&byte| is_separator(byte) || b"*_-".contains(&byte)).any(|word| {
        let word = word.to_ascii_lowercase();
        let name = word.split(u8::is_ascii_digit).next().unwrap_or_default();
        matches!(name, b"col" | b"column" | b"box" | b"block" | b"sub" | b"subgrid" | b"square")
            || matches!(word[..], [b'c' | b'b', b'1'..=b'9'])
    })
}
