//! Splits JSON into records. Only brackets and strings are scanned here, to find where a value
//! ends; `serde_json` reads each object.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::memchr2;
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Chunk, Cursor, Fields, Record};
use crate::error::Stop;
use crate::text::{count_line_ends, line_at};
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
                    Some(b'{') => _ = members(record.raw(), |key, _| add(&unquote(key))),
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
                if !line.trim_ascii().is_empty() && !crate::text::is_comment(line) {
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

    /// Puts each member in its key's column. Those with other keys follow, as `key=value`. If the
    /// record is no valid object, its whole text is the one field.
    fn read_fields(
        &self,
        text: &[u8],
        span: Range<usize>,
        fields: &mut Fields,
    ) -> Result<(), Fault> {
        fields.clear();
        let (Some(keys), value) = (&self.keys, text[span.clone()].trim_ascii()) else {
            fields.ranges.push(span);
            return Ok(());
        };
        fields.ranges.resize(keys.len(), 0..0);
        let column = |key: &str| keys.iter().position(|known| known.eq_ignore_ascii_case(key));
        if value.first() != Some(&b'{') {
            fields.ranges[column(BARE_KEY).ok_or(Fault::Json)?] = span;
            return Ok(());
        }
        let read = members(value, |key, value| {
            let (key, value) = (unquote(key), unquote(value));
            match (column(&key).filter(|&column| fields.ranges[column].is_empty()), value) {
                (Some(column), Cow::Borrowed(value)) if !value.is_empty() => {
                    let start = value.as_ptr().addr() - text.as_ptr().addr();
                    fields.ranges[column] = start..start + value.len();
                }
                (Some(column), value) => {
                    fields.ranges[column] = fields.rewrite(text, |out| out.extend(value.bytes()))
                }
                (None, value) => {
                    let surplus =
                        fields.rewrite(text, |out| out.extend(format!("{key}={value}").bytes()));
                    fields.ranges.push(surplus);
                }
            }
        });
        read.map_err(|_| {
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

/// A string's contents, nothing for null, and any other value as it is written.
fn unquote(value: &RawValue) -> Cow<'_, str> {
    let text = value.get();
    match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => {
            serde_json::from_str(text).map_or(inner.into(), Cow::Owned)
        }
        Some(inner) => inner.into(),
        None if text == "null" => "".into(),
        None => text.into(),
    }
}

/// Visits each key and value of an object.
fn members<'a>(
    object: &'a [u8],
    visit: impl FnMut(&'a RawValue, &'a RawValue),
) -> serde_json::Result<()> {
    struct Members<F>(F);

    impl<'a, F: FnMut(&'a RawValue, &'a RawValue)> Visitor<'a> for Members<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<(), M::Error> {
            while let Some((key, value)) = map.next_entry()? {
                self.0(key, value);
            }
            Ok(())
        }
    }

    let mut deserializer = serde_json::Deserializer::from_slice(object);
    deserializer.deserialize_map(Members(visit))?;
    deserializer.end()
}
