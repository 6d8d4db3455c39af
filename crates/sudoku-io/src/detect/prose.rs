//! Tells titles, rules and count lines from rows of data.

use crate::cells::resembles_grid;
use crate::split::Separator;
use crate::text::trim;

pub(crate) enum Prose<'a> {
    /// Such as `-----` or `|---|---|`.
    Rule,
    /// A small number alone.
    Count(u64),
    /// Words alone, where a row would have several fields or a grid.
    Words(&'a [u8]),
    Data,
}

/// Words that open the title of a section.
const TITLE_WORDS: &str = "easy easier simple beginner medium moderate intermediate hard harder hardest \
    difficult expert extreme evil diabolical fiendish puzzle puzzles grid sudoku level section set \
    part batch page total";

pub(crate) fn classify<'a>(
    line: &'a [u8],
    fields: impl Iterator<Item = &'a [u8]> + Clone,
    separator: Separator,
) -> Prose<'a> {
    if line.len() >= 3 && line.iter().all(|byte| b"-=_*~+|:,; \t".contains(byte)) {
        return Prose::Rule;
    }
    let mut filled = fields.clone().map(<[u8]>::trim_ascii).filter(|field| !field.is_empty());
    let text = match (filled.next(), filled.next()) {
        _ if fields.clone().any(resembles_grid) => return Prose::Data,
        (Some(only), None)
            if fields.clone().next().is_some_and(|first| first.trim_ascii() == only) =>
        {
            only
        }
        _ if separator == Separator::Spaces => line.trim_ascii(),
        _ => return Prose::Data,
    };
    // `5,,` is a row with an id and nothing else.
    match str::from_utf8(line.trim_ascii())
        .ok()
        .filter(|_| text.len() < 10)
        .and_then(|number| number.parse().ok())
    {
        Some(count) => Prose::Count(count),
        None if text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) => {
            Prose::Words(text)
        }
        None => Prose::Data,
    }
}

pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    text.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty()).unwrap_or(text)
}

/// Whether words between the data are a title, given the first word of the one above the data.
pub(crate) fn is_section_title(text: &[u8], opening_word: Option<&[u8]>) -> bool {
    let word = first_word(text);
    let is_known = TITLE_WORDS.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    let is_announced =
        text.ends_with(b":") || trim(text, b" =-*").to_ascii_lowercase().ends_with(b" puzzles");
    is_known
        || is_announced
        || opening_word.is_some_and(|opening| opening.eq_ignore_ascii_case(word))
}

/// Whether the first field of a line that starts like a comment could be an id, such as `#12`.
pub(crate) fn may_be_id(field: &[u8]) -> bool {
    matches!(field.trim_ascii(), [b'#', next, ..] if !next.is_ascii_whitespace())
}
