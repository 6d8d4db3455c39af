//! What the splitters take and give.

use std::ops::Range;

use crate::error::{Cause, MAX_COLUMNS, MAX_RECORD_BYTES, Stop};

/// Whole records, perhaps followed by part of one unless the input ends here.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub text: &'a [u8],
    pub is_last: bool,
}

/// All that a splitter carries from one record to the next, so that any block can be split alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub line: u64,
    /// No line has had a delimiter since the last empty one.
    pub is_set_off: bool,
    pub is_in_array: bool,
}

impl Cursor {
    pub fn at_line(line: u64) -> Self {
        Self { line, is_set_off: false, is_in_array: false }
    }
}

/// A range of a block's bytes, or of its fields, in half the space of a `Range`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl From<Range<usize>> for Span {
    #[inline(always)]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl Span {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

/// Spans from here on are of [`Fields::rewritten`], since no block is this long.
const REWRITTEN: usize = 1 << 31;

/// The fields of a block's records, as spans of its text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    pub spans: Vec<Span>,
    /// The values that are not a plain slice of the text.
    rewritten: Vec<u8>,
}

impl Fields {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn push(&mut self, span: Span) {
        self.spans.push(span);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.spans.clear();
        self.rewritten.clear();
    }

    /// Stores the value that `write` appends.
    #[inline]
    pub fn rewrite(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.rewritten.len();
        write(&mut self.rewritten);
        (REWRITTEN + start..REWRITTEN + self.rewritten.len()).into()
    }

    #[inline(always)]
    pub fn text_of<'a>(&'a self, text: &'a [u8], span: Span) -> &'a [u8] {
        let Range { start, end } = span.range();
        text.get(start..end).unwrap_or_else(|| &self.rewritten[start - REWRITTEN..end - REWRITTEN])
    }

    /// A field's value, or nothing if the record is too short to have it.
    #[inline(always)]
    pub fn get<'a>(&'a self, text: &'a [u8], record: &Record, column: usize) -> &'a [u8] {
        match column < record.width() {
            true => self.text_of(text, self.spans[record.fields.range().start + column]),
            false => b"",
        }
    }

    pub fn of<'a>(
        &'a self,
        text: &'a [u8],
        record: &Record,
    ) -> impl DoubleEndedIterator<Item = &'a [u8]> + ExactSizeIterator + Clone + use<'a> {
        self.spans[record.fields.range()].iter().map(|&span| self.text_of(text, span))
    }

    /// The number of a record's fields, not counting empty ones at the end.
    pub fn filled_width(&self, text: &[u8], record: &Record) -> usize {
        self.of(text, record)
            .rposition(|field| !field.trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    pub line: u64,
    /// Its bytes, without the line end.
    pub span: Span,
    /// Its places in [`Fields`].
    pub fields: Span,
    /// See [`Cursor::is_set_off`].
    pub is_set_off: bool,
    pub has_line_break: bool,
}

impl Record {
    #[inline(always)]
    pub fn new(span: Range<usize>, fields: Range<usize>, line: u64) -> Result<Self, Stop> {
        if span.len() > MAX_RECORD_BYTES {
            return Err(Cause::RecordTooLong.at(line));
        } else if fields.len() > MAX_COLUMNS {
            return Err(Cause::TooManyColumns.at(line));
        }
        Ok(Self { line, span: span.into(), fields: fields.into(), ..Self::default() })
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.fields.len()
    }
}
