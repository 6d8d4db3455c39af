//! Splits RFC 4180 CSV and its relatives.
//!
//! The `csv` crate is slower than the solver, so it serves as this module's oracle in the tests.
//! Unlike it, this allows padding round a quoted field, and refuses a quote that was left open
//! instead of swallowing the rows that follow.

use std::ops::Range;

use super::marks::Marks;
use super::{Chunk, Cursor, Fields, Record};
use crate::Cause;
use crate::error::Stop;
use crate::text::{is_comment, past_line_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    /// A line is one field.
    None,
    Byte(u8),
    /// Runs of spaces and tabs.
    Spaces,
}

impl Separator {
    pub fn bytes(self) -> [u8; 2] {
        match self {
            Self::None => [b'\n'; 2],
            Self::Byte(byte) => [byte; 2],
            Self::Spaces => *b" \t",
        }
    }
}

#[inline(always)]
pub(super) fn split(
    separator: Separator,
    chunk: Chunk,
    cursor: &mut Cursor,
    mut visit: impl FnMut(&Record),
) -> Result<usize, Stop> {
    let text = chunk.text;
    let marks = Marks::new(text, separator.bytes());
    let mut splitter =
        Splitter { chunk, separator, marks, fields: Fields::default(), line: cursor.line };
    let mut start = 0;
    while start < text.len() {
        let is_plain = text[start] == b'.' || text[start].is_ascii_alphanumeric();
        let is_comment = !is_plain && is_comment(&text[start..]);
        let Some(end) = splitter.split_record(start, is_comment)? else { break };
        let Some(next) = past_line_end(text, end, chunk.is_last) else { break };
        let is_empty =
            !is_plain && text[start..end].iter().all(|byte| b" \t,;:|\"\x1a".contains(byte));
        if is_empty {
            super::check_length(end - start, cursor.line)?;
        } else {
            let record = Record::new(text, &splitter.fields, start..end, cursor.line)?;
            visit(&Record { after_gap: cursor.after_gap, is_comment, ..record });
        }
        if next > end + 1 {
            splitter.marks.seek(next);
        }
        splitter.line += 1;
        (start, cursor.line, cursor.after_gap) = (next, splitter.line, is_empty || is_comment);
    }
    Ok(start)
}

struct Splitter<'a> {
    chunk: Chunk<'a>,
    separator: Separator,
    marks: Marks,
    fields: Fields,
    line: u64,
}

enum Quote {
    /// It opened a field with this value.
    Field(Range<usize>),
    /// It is an ordinary character.
    Literal,
    NeedsMoreInput,
}

impl Splitter<'_> {
    /// Returns where the record's text ends, or `None` if the chunk ends inside a quote.
    #[inline(always)]
    fn split_record(&mut self, start: usize, is_comment: bool) -> Result<Option<usize>, Stop> {
        let text = self.chunk.text;
        self.fields.clear();
        let (mut field_start, mut quoted) = (start, None);
        let skips_empty_fields = self.separator == Separator::Spaces;
        loop {
            if quoted.is_none() && !skips_empty_fields {
                self.marks.take_separators(|at| {
                    self.fields.ranges.push(field_start..at);
                    field_start = at + 1;
                });
            }
            let at = self.marks.next();
            let byte = text.get(at).copied().unwrap_or(b'\n');
            if byte == b'"' {
                if text[field_start..at].iter().rev().all(|&byte| byte == b' ') {
                    match self.open_quote(at, is_comment)? {
                        Quote::Field(value) => quoted = Some(value),
                        Quote::Literal => {}
                        Quote::NeedsMoreInput => return Ok(None),
                    }
                }
                continue;
            }
            if !skips_empty_fields || at > field_start {
                self.fields.ranges.push(quoted.take().unwrap_or(field_start..at));
            }
            if byte == b'\n' || byte == b'\r' {
                return Ok(Some(at));
            }
            field_start = at + 1;
        }
    }

    #[inline(always)]
    fn open_quote(&mut self, open: usize, is_comment: bool) -> Result<Quote, Stop> {
        let Chunk { text, is_last } = self.chunk;
        let [separator, other_separator] = self.separator.bytes();
        let ends_field = |at: usize| {
            text.get(at)
                .is_none_or(|byte| [separator, other_separator, b'\n', b'\r'].contains(byte))
        };

        let (mut has_doubled_quotes, mut line_ends) = (false, 0);
        let close = loop {
            self.marks.skip_separators();
            let at = self.marks.next();
            match text[at..] {
                [b'"', b'"', ..] => (has_doubled_quotes, _) = (true, self.marks.next()),
                [b'"', ..] => break at,
                // A quote in a comment cannot reach past the line.
                _ if is_comment => {
                    self.marks.seek(at);
                    return Ok(Quote::Literal);
                }
                [] if is_last => return Err(Cause::UnclosedQuote.at(self.line)),
                [] => return Ok(Quote::NeedsMoreInput),
                [b'\r', b'\n', ..] => {}
                _ => line_ends += 1,
            }
        };
        let padding =
            text[close + 1..].iter().take_while(|&&byte| byte == b' ' && byte != separator).count();
        let is_whole_field = ends_field(close + 1 + padding);
        if line_ends > 0 && !is_whole_field {
            // That was most likely the opening quote of a later row.
            return Err(Cause::UnclosedQuote.at(self.line));
        }
        self.line += line_ends;
        let value = &text[open + 1..close];
        Ok(match (is_whole_field, has_doubled_quotes) {
            (false, _) => Quote::Literal,
            (true, false) => Quote::Field(open + 1..close),
            (true, true) => {
                Quote::Field(self.fields.rewrite(text, |out| undouble_quotes(value, out)))
            }
        })
    }
}

fn undouble_quotes(value: &[u8], out: &mut Vec<u8>) {
    let mut is_first = false;
    out.extend(value.iter().filter(|&&byte| {
        is_first = byte == b'"' && !is_first;
        !is_first
    }));
}
