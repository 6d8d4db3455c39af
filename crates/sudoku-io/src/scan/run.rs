//! Divides text into runs of cells.
//!
//! A run is groups of cells of one length, such as `5 3 0`, `53. .7.` or one group of 81, with
//! separators between them. A word ends it, and so does a bracket or a colon in the midst of a row.

use std::ops::Range;

use sudoku_core::Grid;

use super::Fault;
use super::cell::{Cell, digit_of, is_cell, is_letter, is_separator, parse_long_cell};

/// Shorter groups of digits are ids and numbers, not damaged puzzles.
pub(crate) const SHORTEST_DAMAGED: usize = 30;
/// With fewer cells than this, separate groups are a part of a grid, or no grid at all.
const FEWEST_DAMAGED_GROUPS: usize = 60;

#[derive(Default)]
pub(super) struct Run {
    /// The first 81 cells.
    pub cells: Vec<Cell>,
    pub count: usize,
    pub span: Range<usize>,
    /// The cells in each group.
    pub group: usize,
    /// It has a stray character.
    is_spoilt: bool,
}

enum Token {
    /// A character for each cell.
    Cells(Range<usize>),
    LongCell(u8),
    /// Mostly cells, but not only.
    Spoilt,
    /// Such as `-----`.
    Drawing,
    Word,
}

impl Run {
    /// The grid or the fault, if the run is long enough to be meant as a grid. `shortest` is the
    /// length at which a single group is.
    pub fn as_grid(&self, text: &[u8], shortest: usize) -> Option<Result<Grid, Fault>> {
        if self.group < shortest && self.count < FEWEST_DAMAGED_GROUPS {
            return None;
        }
        if self.count == 81 && !self.is_spoilt {
            let digits = std::array::from_fn(|cell| self.cells[cell].digit);
            // A line of dashes or stars may have any length.
            let is_drawing = digits == [0; 81] && !b".0".contains(&text[self.span.start]);
            return (!is_drawing).then(|| Grid::from_digits(digits).map_err(Fault::from));
        }
        let text = &text[self.span.clone()];
        // A row of dots may lead to a page number.
        if text.iter().filter(|byte| byte.is_ascii_digit()).count() < self.count.min(40) / 10 {
            return None;
        }
        Some(Err(match Grid::from_ascii(text) {
            Err(error) if self.is_spoilt => error.into(),
            _ => Fault::of_length(self.count),
        }))
    }

    fn push(&mut self, digit: u8, place: Range<usize>) {
        if self.count < 81 {
            self.cells.push(Cell { digit, place });
        }
    }

    /// Makes way for a group of `length` cells at `place`.
    fn open_group(&mut self, length: usize, place: &Range<usize>, visit: &mut impl FnMut(&Self)) {
        if length != self.group || length == 81 || 81 % length != 0 {
            self.end(visit);
        }
        if self.count == 0 {
            (self.span.start, self.group) = (place.start, length);
        }
        self.span.end = place.end;
    }

    #[inline]
    fn end(&mut self, visit: &mut impl FnMut(&Self)) {
        if self.count > 0 {
            visit(self);
            self.cells.clear();
            (self.count, self.is_spoilt) = (0, false);
        }
    }

    /// Visits the runs of `text[span]` in order, with `self` as working memory.
    pub fn each(&mut self, text: &[u8], span: Range<usize>, mut visit: impl FnMut(&Self)) {
        let (text, mut at, mut follows_word) = (&text[..span.end], span.start, false);
        while let Some(&byte) = text.get(at) {
            if is_separator(byte) {
                at = self.pass_separator(text, at, &mut visit);
                continue;
            }
            let length = text[at..].iter().take_while(|&&byte| !is_separator(byte)).count();
            let place = at..at + length;
            at = place.end;
            match read_token(text, place.clone(), follows_word) {
                Token::Cells(place) => {
                    self.open_group(place.len(), &place, &mut visit);
                    for index in place {
                        self.push(digit_of(text[index]), index..index + 1);
                        self.count += 1;
                    }
                }
                Token::LongCell(digit) => self.add_long_cell(digit, place, &mut visit),
                Token::Spoilt => {
                    self.end(&mut visit);
                    self.open_group(length, &place, &mut visit);
                    (self.count, self.is_spoilt) = (length, true);
                    self.end(&mut visit);
                }
                Token::Drawing => {}
                Token::Word => {
                    follows_word = true;
                    self.end(&mut visit);
                }
            }
        }
        self.end(&mut visit);
    }

    fn add_long_cell(&mut self, digit: u8, place: Range<usize>, visit: &mut impl FnMut(&Self)) {
        self.open_group(1, &place, visit);
        self.push(digit, place);
        self.count += 1;
    }

    /// Returns where the separator at `at` ends.
    #[inline]
    fn pass_separator(&mut self, text: &[u8], at: usize, visit: &mut impl FnMut(&Self)) -> usize {
        match text[at] {
            b'[' | b']' | b'(' | b')' if !self.count.is_multiple_of(9) || self.count == 81 => {
                self.end(visit)
            }
            b':' | b'=' if !self.count.is_multiple_of(3) || self.count == 81 => self.end(visit),
            // An escaped line end, or a command of LaTeX.
            b'\\' => return at + 1 + text[at + 1..].iter().take_while(|&&c| is_letter(c)).count(),
            b'"' | b'\'' => {
                if let Some(end) = empty_item_end(text, at) {
                    self.add_long_cell(0, at..end, visit);
                    return end;
                }
            }
            _ => {}
        }
        at + 1
    }
}

/// The end of `""` or `" "`, if that is an item of a list at `at`.
fn empty_item_end(text: &[u8], at: usize) -> Option<usize> {
    let end = match text[at..] {
        [open, close, b',' | b']', ..] if open == close => at + 2,
        [open, b' ', close, b',' | b']', ..] if open == close => at + 3,
        _ => return None,
    };
    matches!(text[..at].trim_ascii_end(), [.., b'[' | b',']).then_some(end)
}

#[inline]
fn read_token(text: &[u8], place: Range<usize>, follows_word: bool) -> Token {
    let token = &text[place.clone()];
    if token.len() < SHORTEST_DAMAGED && token.len() > 4 && is_letter(token[0]) {
        return Token::Word;
    } else if let &[byte] = token {
        return if is_cell(byte) { Token::Cells(place) } else { Token::Word };
    } else if let Some(digit) = parse_long_cell(token) {
        return Token::LongCell(digit);
    }
    let is_group = |cells: &Range<usize>| !cells.is_empty() && 81 % cells.len() == 0;
    if token.iter().all(|&byte| is_cell(byte)) {
        if is_group(&place) {
            return Token::Cells(place);
        }
        let bare = without_punctuation(text, place.clone());
        let before_full_stop = place.start
            ..place.end - usize::from(follows_word && token.len() == 82 && token[81] == b'.');
        return match [without_stars(text, place.clone()), bare.clone(), before_full_stop]
            .into_iter()
            .find(is_group)
        {
            _ if bare.is_empty() => Token::Drawing,
            group => Token::Cells(group.unwrap_or(place)),
        };
    } else if token.len() < SHORTEST_DAMAGED {
        return Token::Word;
    }

    // A grid may touch a word, as in `puzzle_5300…0079.png`.
    let mut start = place.start;
    for part in token.split(|&byte| !is_cell(byte)) {
        let whole = start..start + part.len();
        if whole.len() >= 81 {
            let cells = [whole.clone(), without_punctuation(text, whole)];
            return cells
                .into_iter()
                .find(|cells| cells.len() == 81)
                .map_or(Token::Spoilt, Token::Cells);
        }
        start = whole.end + 1;
    }
    let strays = token.iter().filter(|&&byte| !is_cell(byte)).count();
    if 10 * strays <= token.len() { Token::Spoilt } else { Token::Word }
}

/// The group within `**` and `**` or `**.`, or else all of it.
fn without_stars(text: &[u8], group: Range<usize>) -> Range<usize> {
    match text[group.clone()] {
        [b'*', b'*', .., b'*', b'*'] => group.start + 2..group.end - 2,
        [b'*', b'*', .., b'*', b'*', b'.'] => group.start + 2..group.end - 3,
        _ => group,
    }
}

/// Takes a full stop and the like off the ends of a group, unless the group uses
/// them as blanks.
fn without_punctuation(text: &[u8], mut group: Range<usize>) -> Range<usize> {
    let cells = &text[group.clone()];
    let (Some(first), Some(last)) =
        (cells.iter().position(u8::is_ascii_digit), cells.iter().rposition(u8::is_ascii_digit))
    else {
        return group.start..group.start;
    };
    let mut is_inside = [false; 256];
    cells[first..=last].iter().for_each(|&byte| is_inside[usize::from(byte)] = true);
    while !is_inside[usize::from(text[group.start])] {
        group.start += 1;
    }
    while !is_inside[usize::from(text[group.end - 1])] {
        group.end -= 1;
    }
    group
}
