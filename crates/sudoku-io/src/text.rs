//! Small facts about text: where lines end, and how to show input safely.

use memchr::memchr2;

use crate::split::survey;

/// `text` with control and invisible characters escaped, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let is_invisible = matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
        if character.is_control() || is_invisible {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The start of some input, quoted and [`printable`], for a message. A whole grid fits.
pub fn excerpt(input: &[u8]) -> String {
    const MOST: usize = 90;
    let shown = printable(&String::from_utf8_lossy(&input[..input.len().min(MOST)]));
    format!("\"{shown}{}\"", if input.len() > MOST { "…" } else { "" })
}

/// Counts LF, CRLF and bare CR.
pub(crate) fn count_line_ends(text: &[u8]) -> u64 {
    survey(text).0
}

/// Where the next line starts, given where this one's text ends. `None` if that takes more input.
#[inline]
pub(crate) fn past_line_end(text: &[u8], end: usize, is_last: bool) -> Option<usize> {
    match &text[end..] {
        [b'\r', b'\n', ..] => Some(end + 2),
        [] | [b'\r'] => is_last.then_some(text.len()),
        _ => Some(end + 1),
    }
}

/// The whole line at `start`, and where the next one starts.
#[inline]
pub(crate) fn line_at(text: &[u8], start: usize, is_last: bool) -> Option<(&[u8], usize)> {
    let end = memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
    let next = past_line_end(text, end, is_last).filter(|&next| next > start)?;
    Some((&text[start..end], next))
}

/// A Markdown code fence counts too: it comes along when data is copied from a page.
#[inline]
pub(crate) fn is_comment(line: &[u8]) -> bool {
    matches!(
        line.iter().position(|&byte| byte != b' ').map(|at| &line[at..]),
        Some([b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
    )
}

/// The rest of a line that starts with `#` or `//`.
#[inline]
pub(crate) fn after_comment_mark(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// `text` without the bytes in `unwanted` at either end.
#[inline(always)]
pub(crate) fn trim<'a>(mut text: &'a [u8], unwanted: &[u8]) -> &'a [u8] {
    // Unlike `contains`, this is inlined and unrolled for a constant list.
    let is_unwanted =
        |byte: &u8| unwanted.iter().fold(false, |is, unwanted| is | (unwanted == byte));
    while let [first, rest @ ..] = text
        && is_unwanted(first)
    {
        text = rest;
    }
    while let [rest @ .., last] = text
        && is_unwanted(last)
    {
        text = rest;
    }
    text
}

/// Many short byte strings in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.bytes[start..self.ends[index]]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}
