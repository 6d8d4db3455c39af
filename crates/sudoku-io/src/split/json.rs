//! Splits JSON into records and members, by their brackets and strings alone.
//!
//! A value is passed on as text, so it need not be parsed, and `serde_json` would take several
//! times as long to skip a grid as the engine takes to solve it. It only undoes escapes here.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::record::{Chunk, Cursor, Record};
use crate::error::{Cause, MAX_JSON_DEPTH, Stop};
use crate::text::{count_line_ends, is_comment, line_at, line_start};

/// Where the records stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// One on each line.
    Lines,
    /// At the top level, laid out in any way.
    Values,
    /// In arrays at the top level.
    Array,
}

pub(crate) enum Piece {
    Record(Record),
    /// An empty line of JSON Lines, or a comment, by its number.
    Skipped(u64),
}

/// Visits each whole record, and returns how many bytes they took.
#[inline(always)]
pub(crate) fn split(
    framing: Framing,
    chunk: Chunk,
    cursor: &mut Cursor,
    mut visit: impl FnMut(Piece),
) -> Result<usize, Stop> {
    let Chunk { text, is_last } = chunk;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        if framing == Framing::Lines || matches!(byte, b'#' | b'/' | b'`') {
            let Some((line, next)) = line_at(text, at, is_last) else { break };
            if line.trim_ascii().is_empty() || is_comment(line) {
                visit(Piece::Skipped(cursor.line));
            } else if framing == Framing::Lines {
                check_depth(line, cursor.line)?;
                visit(Piece::Record(Record::new(at..at + line.len(), 0..0, cursor.line)?));
            } else {
                return Err(not_json(cursor.line));
            }
            (at, cursor.line) = (next, cursor.line + 1);
            continue;
        }
        match byte {
            b'\r' | b'\n' => {
                let Some((_, next)) = line_at(text, at, is_last) else { break };
                (at, cursor.line) = (next - 1, cursor.line + 1);
            }
            b' ' | b'\t' | b',' => {}
            b']' if cursor.is_in_array => cursor.is_in_array = false,
            b'[' if framing == Framing::Array && !cursor.is_in_array => cursor.is_in_array = true,
            b']' | b'}' => return Err(not_json(cursor.line)),
            _ if cursor.is_in_array || b"[{\"".contains(&byte) => {
                let scalar_at_end =
                    (is_last && !b"[{\"".contains(&byte)).then_some(text.len() - at);
                let Some(length) = value_length(&text[at..], cursor.line)?.or(scalar_at_end) else {
                    break;
                };
                visit(Piece::Record(Record::new(at..at + length, 0..0, cursor.line)?));
                cursor.line += count_line_ends(&text[at..at + length]);
                at += length - 1;
            }
            _ => return Err(not_json(cursor.line)),
        }
        at += 1;
    }
    if is_last && at < text.len() { Err(cut_short(cursor.line)) } else { Ok(at) }
}

pub(crate) fn cut_short(line: u64) -> Stop {
    Cause::Json("the JSON ends in the middle of a value; is the file cut short?".into()).at(line)
}

/// As [`split`] with nothing to visit, but much faster where a line is a record.
pub(crate) fn skip(framing: Framing, chunk: Chunk, cursor: &mut Cursor) -> Result<usize, Stop> {
    if framing != Framing::Lines {
        return split(framing, chunk, cursor, |_| ());
    }
    let whole_lines = line_start(chunk.text, chunk.text.len().saturating_sub(1));
    cursor.line += count_line_ends(&chunk.text[..whole_lines]);
    Ok(whole_lines)
}

fn not_json(line: u64) -> Stop {
    Cause::Json("this is not valid JSON".into()).at(line)
}

#[inline]
fn check_depth(line: &[u8], number: u64) -> Result<(), Stop> {
    if line.len() > MAX_JSON_DEPTH
        && memchr::memchr2_iter(b'[', b'{', line).nth(MAX_JSON_DEPTH).is_some()
    {
        value_length(line.trim_ascii_start(), number)?;
    }
    Ok(())
}

/// The length of the value that `text` starts with, if it is all there.
#[inline]
pub(crate) fn value_length(text: &[u8], line: u64) -> Result<Option<usize>, Stop> {
    if !matches!(text.first(), Some(b'[' | b'{' | b'"')) {
        return Ok(text.iter().position(|byte| b",]} \t\r\n".contains(byte)));
    }
    let (mut depth, mut at) = (0, 0);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth == MAX_JSON_DEPTH => return Err(Cause::TooDeep.at(line)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'"' => loop {
                let Some(found) = text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) else {
                    return Ok(None);
                };
                at += found + 1;
                if text[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            _ => continue,
        }
        if depth == 0 {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// Visits the members of the object, or the items of the array, that is all of `text[span]`. An
/// item has an empty key. Returns `None` if it is neither.
#[inline]
pub(crate) fn children(
    text: &[u8],
    span: Range<usize>,
    mut visit: impl FnMut(&[u8], Range<usize>),
) -> Option<()> {
    let text = &text[..span.end];
    let skip_spaces = |at: usize| text.len() - text[at..].trim_ascii_start().len();
    let value_at = |start: usize, is_member: bool| {
        let shortcut = if is_member { plain_array_length(&text[start..]) } else { None };
        let length = shortcut.or_else(|| value_length(&text[start..], 0).ok()?)?;
        (length > 0).then_some(start..start + length)
    };
    let after = |mark: u8, at: usize| (text.get(at) == Some(&mark)).then(|| skip_spaces(at + 1));

    let start = skip_spaces(span.start);
    let is_object = text.get(start) == Some(&b'{');
    let (open, close) = if is_object { (b'{', b'}') } else { (b'[', b']') };
    let mut at = after(open, start)?;
    while text.get(at) != Some(&close) {
        let mut key = Cow::Borrowed(&b""[..]);
        if is_object {
            let literal = value_at(at, false).filter(|key| text[key.start] == b'"')?;
            at = after(b':', skip_spaces(literal.end))?;
            key = decode(&text[literal]);
        }
        let value = value_at(at, is_object)?;
        at = skip_spaces(value.end);
        if text.get(at) != Some(&close) {
            at = after(b',', at)?;
        }
        visit(&key, value);
    }
    (skip_spaces(at + 1) == text.len()).then_some(())
}

/// A key, and where its value is.
pub(crate) type Member = (Vec<u8>, Range<usize>);

/// The [`children`] of a value, of which a scalar has none.
pub(crate) fn members(text: &[u8], span: Range<usize>) -> Vec<Member> {
    let mut members = Vec::new();
    children(text, span, |key, value| members.push((key.to_vec(), value)));
    members
}

/// A shortcut for a member that is an array of numbers: its brackets balance before the next key.
#[inline]
fn plain_array_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'[') {
        return None;
    }
    let array = &text[..memchr3(b'"', b'{', b'}', text)?];
    let is_balanced = memchr_iter(b'[', array).count() == memchr_iter(b']', array).count();
    array.iter().rposition(|&byte| byte == b']').filter(|_| is_balanced).map(|last| last + 1)
}

/// The text of a value: a string without its quotes and escapes, nothing for null, else all of it.
#[inline]
pub(crate) fn decode(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', inside @ .., b'"'] if memchr(b'\\', inside).is_none() => inside.into(),
        [b'"', inside @ .., b'"'] => serde_json::from_slice::<String>(value)
            .map_or(inside.into(), |text| text.into_bytes().into()),
        b"null" => b"".into(),
        _ => value.into(),
    }
}

/// Appends a value on one line. No string can hold a line end, so each is only layout.
#[inline]
pub(crate) fn push_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    if memchr2(b'\n', b'\r', value).is_none() {
        return out.extend_from_slice(value);
    }
    value
        .split(|byte| b"\r\n".contains(byte))
        .for_each(|line| out.extend_from_slice(line.trim_ascii()));
}

/// Appends `text` as a string. Bytes that are not UTF-8 become U+FFFD.
#[inline]
pub(crate) fn push_string(text: &[u8], out: &mut Vec<u8>) {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
    if text.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        out.push(b'"');
        out.extend_from_slice(text);
        out.push(b'"');
    } else {
        serde_json::to_writer(out, &String::from_utf8_lossy(text))
            .expect("a vector takes any string");
    }
}
