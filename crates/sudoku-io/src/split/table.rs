//! Splits RFC 4180 CSV and its relatives.
//!
//! The `csv` crate is slower than the solver, so it serves as this module's oracle in the tests.
//! Unlike it, this allows padding round a quoted field, and refuses a quote that was left open
//! instead of swallowing the rows that follow.

use super::marks::Marks;
use super::record::{Chunk, Cursor, Fields, Record, Span};
use crate::dialect::Delimiter;
use crate::error::{Cause, Stop};
use crate::text::{is_comment, line_start, past_line_end, survey};

/// Visits each whole record from `start` on, empty ones too, and returns where they end.
#[inline(always)]
pub(crate) fn split(
    delimiter: Delimiter,
    chunk: Chunk,
    mut start: usize,
    cursor: &mut Cursor,
    fields: &mut Fields,
    mut visit: impl FnMut(Record, &mut Fields),
) -> Result<usize, Stop> {
    let text = chunk.text;
    let marks = Marks::new(text, start, delimiter.bytes());
    let mut splitter = Splitter { chunk, delimiter, marks, fields, line: cursor.line };
    while start < text.len() {
        let first_field = splitter.fields.len();
        let Some(end) = splitter.split_record(start)? else { break };
        let Some(next) = past_line_end(text, end, chunk.is_last) else { break };
        let mut record = Record::new(start..end, first_field..splitter.fields.len(), cursor.line)?;
        (record.is_set_off, record.has_line_break) =
            (cursor.is_set_off, splitter.line > cursor.line);
        cursor.is_set_off =
            record.width() <= 1 && (cursor.is_set_off || text[start..end].trim_ascii().is_empty());
        visit(record, splitter.fields);
        if next > end + 1 {
            splitter.marks.seek(next);
        }
        splitter.line += 1;
        (start, cursor.line) = (next, splitter.line);
    }
    Ok(start)
}

/// As [`split`] with nothing to visit, but much faster where a line is a record. This is the part of
/// reading that cannot be done in parallel.
pub(crate) fn skip(delimiter: Delimiter, chunk: Chunk, cursor: &mut Cursor) -> Result<usize, Stop> {
    // The splitter has the cursor to set, so it gets the last whole line that has a delimiter.
    let text = chunk.text;
    let [one, other] = delimiter.bytes();
    let whole_lines = &text[..line_start(text, text.len().saturating_sub(1))];
    let mut skipped =
        memchr::memrchr2(one, other, whole_lines).map_or(0, |at| line_start(text, at));
    match survey(&text[..skipped]) {
        (lines, false) => cursor.line += lines,
        (_, true) => skipped = 0,
    }
    split(delimiter, chunk, skipped, cursor, &mut Fields::default(), |_, fields| fields.clear())
}

struct Splitter<'a> {
    chunk: Chunk<'a>,
    delimiter: Delimiter,
    marks: Marks,
    fields: &'a mut Fields,
    line: u64,
}

enum Quote {
    /// It opened a field with this value.
    Field(Span),
    /// It is an ordinary character.
    Literal,
    NeedsMoreInput,
}

impl Splitter<'_> {
    /// Returns where the record's text ends, or `None` if the chunk ends inside a quote.
    #[inline(always)]
    fn split_record(&mut self, start: usize) -> Result<Option<usize>, Stop> {
        let text = self.chunk.text;
        let (mut field_start, mut quoted) = (start, None);
        let skips_empty_fields = self.delimiter == Delimiter::Spaces;
        loop {
            if quoted.is_none() && !skips_empty_fields {
                self.marks.take_separators(|at| {
                    self.fields.push((field_start..at).into());
                    field_start = at + 1;
                });
            }
            let at = self.marks.next();
            let byte = text.get(at).copied().unwrap_or(b'\n');
            if byte == b'"' {
                if text[field_start..at].iter().rev().all(|&byte| byte == b' ') {
                    match self.open_quote(at, start)? {
                        Quote::Field(value) => quoted = Some(value),
                        Quote::Literal => {}
                        Quote::NeedsMoreInput => return Ok(None),
                    }
                }
                continue;
            }
            if !skips_empty_fields || at > field_start {
                self.fields.push(quoted.take().unwrap_or((field_start..at).into()));
            }
            if byte == b'\n' || byte == b'\r' {
                return Ok(Some(at));
            }
            field_start = at + 1;
        }
    }

    #[inline(always)]
    fn open_quote(&mut self, open: usize, record_start: usize) -> Result<Quote, Stop> {
        let Chunk { text, is_last } = self.chunk;
        let [separator, other_separator] = self.delimiter.bytes();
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
                _ if line_ends == 0 && is_comment(&text[record_start..open]) => {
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
            (true, false) => Quote::Field((open + 1..close).into()),
            (true, true) => Quote::Field(self.fields.rewrite(|out| undouble_quotes(value, out))),
        })
    }
}

fn undouble_quotes(value: &[u8], out: &mut Vec<u8>) {
    let mut copied = 0;
    for second in memchr::memchr_iter(b'"', value).skip(1).step_by(2) {
        out.extend_from_slice(&value[copied..second]);
        copied = second + 1;
    }
    out.extend_from_slice(&value[copied..]);
}
