//! Splits text into records and fields, in one of three ways.

mod grid_lines;
mod json;
mod marks;
mod table;

use std::ops::Range;

use memchr::memrchr2;
use sudoku_core::Grid;

pub(crate) use self::grid_lines::GridLines;
pub(crate) use self::json::{Json, JsonShape};
pub(crate) use self::marks::survey;
pub(crate) use self::table::Separator;
use crate::error::Stop;
use crate::text::count_line_ends;
use crate::{Cause, Fault, MAX_COLUMNS, MAX_RECORD_BYTES};

/// How a file is divided into records.
#[derive(Clone, Debug)]
pub(crate) enum Framing {
    Table(Separator),
    GridLines(GridLines),
    Json(Json),
}

/// All that a splitter carries from one record to the next, so that any block can be split alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub line: u64,
    /// The line before was empty or a comment.
    pub after_gap: bool,
    /// Rows of empty cells that may yet be skipped as the space between two grids.
    spacers_due: u8,
    array: json::ArrayState,
}

impl Cursor {
    pub fn at_line(line: u64) -> Self {
        Self { line, after_gap: false, spacers_due: 0, array: json::ArrayState::Before }
    }
}

/// Whole records, perhaps followed by part of one unless the input ends here.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub text: &'a [u8],
    pub is_last: bool,
}

/// The fields of the current record. A range past the chunk's end is in `rewritten`, which holds
/// values that are not a plain slice of the input.
#[derive(Default)]
struct Fields {
    ranges: Vec<Range<usize>>,
    rewritten: Vec<u8>,
}

impl Fields {
    #[inline]
    fn clear(&mut self) {
        self.ranges.clear();
        self.rewritten.clear();
    }

    fn rewrite(&mut self, text: &[u8], write: impl FnOnce(&mut Vec<u8>)) -> Range<usize> {
        let start = self.rewritten.len();
        write(&mut self.rewritten);
        text.len() + 1 + start..text.len() + 1 + self.rewritten.len()
    }
}

pub(crate) struct Record<'a> {
    text: &'a [u8],
    fields: &'a Fields,
    /// Where it lies in the chunk, without its line end.
    pub span: Range<usize>,
    pub line: u64,
    pub after_gap: bool,
    /// It starts as a comment does.
    pub is_comment: bool,
    /// The splitter already knows that it is not a puzzle.
    pub fault: Option<Fault>,
}

impl<'a> Record<'a> {
    #[inline(always)]
    fn new(
        text: &'a [u8],
        fields: &'a Fields,
        span: Range<usize>,
        line: u64,
    ) -> Result<Self, Stop> {
        check_length(span.len(), line)?;
        if fields.ranges.len() > MAX_COLUMNS {
            return Err(Cause::TooManyColumns.at(line));
        }
        Ok(Self { text, fields, span, line, after_gap: false, is_comment: false, fault: None })
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.fields.ranges.len()
    }

    /// A field's value, or nothing if the record is too short to have it.
    #[inline(always)]
    pub fn field(&self, index: usize) -> &'a [u8] {
        let Some(range) = self.fields.ranges.get(index) else { return b"" };
        let offset = self.text.len() + 1;
        self.text
            .get(range.clone())
            .unwrap_or_else(|| &self.fields.rewritten[range.start - offset..range.end - offset])
    }

    /// Reads 81 fields into `grid` if each is empty or one character, without a branch for each.
    #[inline(always)]
    pub fn read_short_cells(&self, columns: Range<usize>, grid: &mut Grid) -> bool {
        let Some(ranges) = self.fields.ranges.get(columns).and_then(<[_]>::as_array::<81>) else {
            return false;
        };
        let (mut cells, mut lengths) = ([0; 81], 0);
        for (cell, range) in cells.iter_mut().zip(ranges) {
            let (byte, length) =
                (self.text.get(range.start).copied().unwrap_or(0), range.end - range.start);
            *cell = std::hint::select_unpredictable((length == 0) | (byte == b' '), b'.', byte);
            lengths |= length;
        }
        lengths == 1 && grid.set_from_plain(&cells)
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.width()).map(|index| self.field(index))
    }

    pub fn raw(&self) -> &'a [u8] {
        &self.text[self.span.clone()]
    }
}

#[inline]
fn check_length(length: usize, line: u64) -> Result<(), Stop> {
    if length > MAX_RECORD_BYTES { Err(Cause::RecordTooLong.at(line)) } else { Ok(()) }
}

impl Framing {
    /// Visits each whole record, and returns how many bytes they took.
    #[inline(always)]
    pub fn split(
        &self,
        chunk: Chunk,
        cursor: &mut Cursor,
        visit: impl FnMut(&Record),
    ) -> Result<usize, Stop> {
        let used = match self {
            Self::Table(separator) => table::split(*separator, chunk, cursor, visit),
            Self::GridLines(style) => style.split(chunk, cursor, visit),
            Self::Json(json) => json.split(chunk, cursor, visit),
        }?;
        // A trailing CR is not yet known to be the line end, so it does not count.
        check_length((chunk.text.len() - used).saturating_sub(1), cursor.line)?;
        Ok(used)
    }

    /// As [`Framing::split`] with nothing to visit, but much faster where a line is a record.
    /// This is the part of reading that cannot be done in parallel.
    pub fn skip_records(&self, chunk: Chunk, cursor: &mut Cursor) -> Result<usize, Stop> {
        let text = chunk.text;
        // Leave the last whole line to the splitter, which has the cursor to set.
        let line_start = |end: usize| {
            memrchr2(b'\n', b'\r', &text[..end.saturating_sub(2)])
                .map_or(0, |at| at + 1 + usize::from(text[at..].starts_with(b"\r\n")))
        };
        let whole_lines = &text[..line_start(line_start(text.len()))];
        let lines = match self {
            Self::Table(_) => {
                let (lines, has_quote) = survey(whole_lines);
                (!has_quote).then_some(lines)
            }
            Self::Json(Json { shape: JsonShape::Lines, .. }) => Some(count_line_ends(whole_lines)),
            _ => None,
        };
        let skipped = lines.map_or(0, |_| whole_lines.len());
        cursor.line += lines.unwrap_or(0);
        let rest = Chunk { text: &text[skipped..], ..chunk };
        let used = match self {
            Self::Json(json) => {
                Self::Json(Json { shape: json.shape, keys: None }).split(rest, cursor, |_| ())
            }
            _ => self.split(rest, cursor, |_| ()),
        }?;
        Ok(skipped + used)
    }
}
