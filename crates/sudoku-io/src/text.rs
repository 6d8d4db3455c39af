//! Small facts about text: where lines end, and how to show input safely.

use fearless_simd::{Level, dispatch, i8x64, mask8x64, prelude::*, u8x64};
use memchr::{memchr2, memrchr2};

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

/// The rest of a line that starts with `#` or `//`.
#[inline]
pub(crate) fn after_comment_mark(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// A Markdown code fence counts too: it comes along when data is copied from a page.
#[inline]
pub(crate) fn is_comment(line: &[u8]) -> bool {
    after_comment_mark(line).is_some() || line.trim_ascii_start().starts_with(b"```")
}

/// Each line of `text`, with where it starts.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (line, next) = line_at(text, start, true)?;
        Some((std::mem::replace(&mut start, next), line))
    })
}

/// Where the line that has the byte at `at` starts.
pub(crate) fn line_start(text: &[u8], at: usize) -> usize {
    let in_line_end = usize::from(at > 0 && text[at - 1..].starts_with(b"\r\n"));
    memrchr2(b'\n', b'\r', &text[..at - in_line_end]).map_or(0, |end| end + 1)
}

/// Counts the line ends and looks for a quote, in one pass.
pub(crate) fn survey(text: &[u8]) -> (u64, bool) {
    /// So many vectors can be counted in one before a byte overflows.
    const MOST_VECTORS: usize = 255;
    let whole = text.len().saturating_sub(1) / 64 * 64;
    let (mut line_ends, mut has_quote) = (0, text[whole..].contains(&b'"'));
    for at in whole..text.len() {
        let is_lone_return = text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
        line_ends += u64::from(text[at] == b'\n' || is_lone_return);
    }
    // Each byte is seen with the next, so that a CRLF counts only at its LF.
    let (own, next) =
        (text[..whole].as_chunks::<64>().0, text[text.len().min(1)..].as_chunks::<64>().0);
    dispatch!(Level::new(), simd => {
        let mut quotes = mask8x64::splat(simd, false);
        for (own, next) in own.chunks(MOST_VECTORS).zip(next.chunks(MOST_VECTORS)) {
            let mut counts = i8x64::splat(simd, 0);
            for (own, next) in own.iter().zip(next) {
                let (own, next) = (u8x64::from_slice(simd, own), u8x64::from_slice(simd, next));
                let ends = own.simd_eq(b'\n') | (own.simd_eq(b'\r') & !next.simd_eq(b'\n'));
                counts -= ends.to_vector();
                quotes |= own.simd_eq(b'"');
            }
            line_ends += counts.to_array().iter().map(|&count| u64::from(count as u8)).sum::<u64>();
        }
        has_quote |= quotes.any_true();
    });
    (line_ends, has_quote)
}

/// The whole vectors, and the rest padded with zeros.
#[inline(always)]
pub(crate) fn in_64s(text: &[u8]) -> (&[[u8; 64]], [u8; 64]) {
    let (whole, rest) = text.as_chunks();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    (whole, last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once_wherever_it_falls() {
        for end in ["\n", "\r", "\r\n"] {
            for (width, lines) in [(0, 40_000), (1, 1), (62, 9), (63, 9), (64, 1), (81, 1000)] {
                let text = ("x".repeat(width) + end).repeat(lines);
                assert_eq!(survey(text.as_bytes()), (lines as u64, false));
                assert_eq!(survey(format!("\"{text}").as_bytes()), (lines as u64, true));
                assert_eq!(survey(format!("{text}\"").as_bytes()), (lines as u64, true));
            }
        }
        assert_eq!(survey(b""), (0, false));
    }
}
