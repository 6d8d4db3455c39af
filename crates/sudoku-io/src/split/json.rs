//! Splits JSON into records and members, by their brackets and strings alone.
//!
//! A value is passed on as text, so it need not be parsed, and `serde_json` would take several
//! times as long to skip a grid as the engine takes to solve it. It only undoes escapes here.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::{Chunk, Cursor, Fields, Record};
use crate::error::Stop;
use crate::text::{count_line_ends, is_comment, line_at};
use crate::{Cause, Fault, MAX_COLUMNS, MAX_JSON_DEPTH};

/// Where the records stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonShape {
    /// One on each line.
    Lines,
    /// One or more at the top level, laid out in any way.
    Values,
    /// In a top-level array.
    Array,
    /// In the only array of a top-level object.
    WrappedArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArrayState {
    Before,
    Inside,
    After,
}

#[derive(Clone, Debug)]
pub(crate) struct Json {
    pub shape: JsonShape,
    /// The key of each column. With `None`, a record is one field and is not looked into.
    pub keys: Option<Vec<String>>,
}

/// The column for a record that is not an object.
const BARE_KEY: &str = "puzzle";

impl Json {
    /// Takes the columns from the keys in `sample`, in the order that they first appear.
    pub fn with_keys_of(shape: JsonShape, sample: Chunk) -> Self {
        let mut keys: Vec<String> = Vec::new();
        let mut add = |key: &str| {
            if keys.len() < MAX_COLUMNS && !keys.iter().any(|known| known.eq_ignore_ascii_case(key))
            {
                keys.push(key.to_owned());
            }
        };
        // Splitting with the keys will meet any error again, and report it.
        let _ =
            Self { shape, keys: None }.split(
                sample,
                &mut Cursor::at_line(1),
                |record| match record.raw().trim_ascii_start().first() {
                    Some(b'{') => {
                        _ = members(sample.text, record.span.clone(), |key, _| {
                            add(&String::from_utf8_lossy(&decode(sample.text, key)))
                        })
                    }
                    Some(b'[' | b'"') => add(BARE_KEY),
                    _ => {}
                },
            );
        Self { shape, keys: Some(keys) }
    }

    pub(super) fn split(
        &self,
        chunk: Chunk,
        cursor: &mut Cursor,
        mut visit: impl FnMut(&Record),
    ) -> Result<usize, Stop> {
        let text = chunk.text;
        let (mut fields, mut used) = (Fields::default(), 0);
        while let Some((span, next)) = self.next_value(chunk, &mut used, cursor)? {
            let fault = self.read_fields(text, span.clone(), &mut fields).err();
            visit(&Record { fault, ..Record::new(text, &fields, span.clone(), cursor.line)? });
            cursor.line +=
                if self.shape == JsonShape::Lines { 1 } else { count_line_ends(&text[span]) };
            used = next;
        }
        if chunk.is_last && (used < text.len() || cursor.array == ArrayState::Inside) {
            return Err(Cause::Json(
                "the JSON ends in the middle of a value; is the file cut short?",
            )
            .at(cursor.line));
        }
        Ok(used)
    }

    /// Moves `at` to the next record. Returns its span and where to go on, if it is whole.
    fn next_value(
        &self,
        chunk: Chunk,
        at: &mut usize,
        cursor: &mut Cursor,
    ) -> Result<Option<(Range<usize>, usize)>, Stop> {
        let Chunk { text, is_last } = chunk;
        if self.shape == JsonShape::Lines {
            while let Some((line, next)) = line_at(text, *at, is_last) {
                if line.len() > MAX_JSON_DEPTH {
                    value_length(line.trim_ascii_start(), cursor.line)?;
                }
                if !line.trim_ascii().is_empty() && !is_comment(line) {
                    return Ok(Some((*at..*at + line.len(), next)));
                }
                (*at, cursor.line) = (next, cursor.line + 1);
            }
            return Ok(None);
        }
        while let Some(&byte) = text.get(*at) {
            let (mut length, is_inside) = (1, cursor.array == ArrayState::Inside);
            let is_wrapper = self.shape == JsonShape::WrappedArray && !is_inside;
            match byte {
                b'\r' | b'\n' => {
                    let Some((_, next)) = line_at(text, *at, is_last) else { break };
                    (length, cursor.line) = (next - *at, cursor.line + 1);
                }
                b' ' | b'\t' => {}
                b'#' | b'/' | b'`' => match line_at(text, *at, is_last) {
                    Some((line, _)) if is_comment(line) => length = line.len(),
                    Some(_) => return Err(Cause::Json("this is not valid JSON").at(cursor.line)),
                    None => break,
                },
                b',' if is_inside => {}
                b']' if is_inside => cursor.array = ArrayState::After,
                b'[' if self.shape != JsonShape::Values && cursor.array == ArrayState::Before => {
                    cursor.array = ArrayState::Inside
                }
                b'[' | b'{'
                    if !is_inside
                        && self.shape != JsonShape::Values
                        && cursor.array == ArrayState::After =>
                {
                    return Err(Cause::Json(
                        "more JSON follows the array of puzzles; keep them in one array",
                    )
                    .at(cursor.line));
                }
                b'"' if is_wrapper => {
                    let Some(string) = value_length(&text[*at..], cursor.line)? else { break };
                    length = string;
                }
                _ if is_wrapper => {}
                _ if (is_inside && byte != b'}')
                    || (self.shape == JsonShape::Values && b"[{\"".contains(&byte)) =>
                {
                    let length = value_length(&text[*at..], cursor.line)?;
                    return Ok(length.map(|length| (*at..*at + length, *at + length)));
                }
                _ => return Err(Cause::Json("this is not valid JSON").at(cursor.line)),
            }
            *at += length;
        }
        Ok(None)
    }

    /// Puts each member in its key's column. Those with other keys follow, as `key=value`. A
    /// record that is not an object goes whole in the column for [`BARE_KEY`].
    fn read_fields(
        &self,
        text: &[u8],
        span: Range<usize>,
        fields: &mut Fields,
    ) -> Result<(), Fault> {
        fields.clear();
        let Some(keys) = &self.keys else {
            fields.ranges.push(span);
            return Ok(());
        };
        fields.ranges.resize(keys.len(), 0..0);
        let column =
            |key: &[u8]| keys.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(key));
        if text[span.clone()].trim_ascii_start().first() != Some(&b'{') {
            fields.ranges[column(BARE_KEY.as_bytes()).ok_or(Fault::Json)?] = span;
            return Ok(());
        }
        let has_escapes = memchr(b'\\', &text[span.clone()]).is_some();
        let read = members(text, span, |key, value| {
            let key =
                if has_escapes { decode(text, key) } else { text[contents(text, key)].into() };
            match column(&key).filter(|&column| fields.ranges[column].is_empty()) {
                Some(column) if !has_escapes => fields.ranges[column] = contents(text, value),
                Some(column) => {
                    fields.ranges[column] =
                        fields.rewrite(text, |out| out.extend(&*decode(text, value)))
                }
                None => {
                    let surplus = fields.rewrite(text, |out| {
                        out.extend([&*key, b"=", &decode(text, value)].concat())
                    });
                    fields.ranges.push(surplus);
                }
            }
        });
        read.ok_or_else(|| {
            fields.clear();
            Fault::Json
        })
    }
}

/// The length of the value that `text` starts with, if it is all there.
fn value_length(text: &[u8], line: u64) -> Result<Option<usize>, Stop> {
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

/// The value with its escapes undone, if it is a string that has any.
#[inline]
fn unescape(value: &[u8]) -> Option<String> {
    (value.first() == Some(&b'"') && memchr(b'\\', value).is_some())
        .then(|| serde_json::from_slice(value).ok())?
}

/// Where a value's text is: inside a string's quotes, nowhere for null, else all of it.
#[inline]
fn contents(text: &[u8], value: Range<usize>) -> Range<usize> {
    match &text[value.clone()] {
        [b'"', .., b'"'] => value.start + 1..value.end - 1,
        b"null" => 0..0,
        _ => value,
    }
}

fn decode(text: &[u8], value: Range<usize>) -> Cow<'_, [u8]> {
    unescape(&text[value.clone()])
        .map_or_else(|| text[contents(text, value)].into(), |value| value.into_bytes().into())
}

/// Visits each key and value of the object that is all of `text[span]`, if it is one.
#[inline]
fn members(
    text: &[u8],
    span: Range<usize>,
    mut visit: impl FnMut(Range<usize>, Range<usize>),
) -> Option<()> {
    let text = &text[..span.end];
    let skip_spaces = |at: usize| text.len() - text[at..].trim_ascii_start().len();
    let value_after = |mark: u8, at: usize| {
        let start = skip_spaces((text.get(at) == Some(&mark)).then_some(at + 1)?);
        let length = plain_array_length(&text[start..])
            .or_else(|| value_length(&text[start..], 0).ok()?)?;
        (length > 0).then_some(start..start + length)
    };
    let (mut mark, mut at) = (b'{', skip_spaces(span.start));
    while mark == b'{' || text.get(at) != Some(&b'}') {
        let key = value_after(mark, at).filter(|key| text[key.start] == b'"')?;
        let value = value_after(b':', skip_spaces(key.end))?;
        (mark, at) = (b',', skip_spaces(value.end));
        visit(key, value);
    }
    (skip_spaces(at + 1) == text.len()).then_some(())
}

/// A shortcut for a member that is an array of numbers: its brackets balance before the next key.
#[inline]
fn plain_array_length(text: &[u8]) -> Option<usize> {
    (text.first() == Some(&b'[')).then_some(())?;
    let array = &text[..memchr3(b'"', b'{', b'}', text)?];
    let is_balanced = memchr_iter(b'[', array).count() == memchr_iter(b']', array).count();
    array.iter().rposition(|&byte| byte == b']').filter(|_| is_balanced).map(|last| last + 1)
}
