//! How a file is written: what the sniffer proposes, and what a user can overrule.

use std::fmt;
use std::str::FromStr;

/// Choices that overrule what is found from the start of a file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The puzzle column: its name, or its number counted from 1.
    pub column: Option<String>,
    /// The stored answer's column, likewise, or `none`.
    pub answers: Option<String>,
    /// The file has answers to some other file's puzzles. Each row's is [`Row::answer`](crate::Row::answer),
    /// and every line of a list is a row.
    pub answers_only: bool,
    /// The kind of text.
    pub source: Option<SourceKind>,
    /// A table's delimiter.
    pub delimiter: Option<Delimiter>,
    /// Whether a table has a header.
    pub header: Option<bool>,
    /// Whether each puzzle is followed by its answer.
    pub pairs: Option<bool>,
    /// Whether grids of numbers hold each cell plus one, so that 1 is a blank and 10 is a nine.
    pub plus_one: Option<bool>,
    /// How many bytes to judge by, in place of 32 KiB.
    pub sniff: Option<usize>,
    /// Adds a column of this name, with each row's file.
    pub file_column: Option<String>,
    /// Stores any pipe in a temporary file, so that the dataset can be read twice.
    pub rewindable: bool,
}

/// The kinds of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// Delimited fields, where each line is a row.
    Table,
    /// JSON or JSON Lines.
    Json,
    /// Anything else, in which the grids are sought.
    Text,
}

impl SourceKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Table, Self::Json, Self::Text];

    /// The lower-case name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Text => "text",
        }
    }
}

/// What divides the fields of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// A line is one field.
    None,
    /// One character.
    Byte(u8),
    /// Runs of spaces and tabs.
    Spaces,
}

impl Delimiter {
    /// Those that are tried, the likelier first, with their names.
    pub(crate) const KNOWN: [(Self, &'static str); 7] = [
        (Self::Byte(b','), "comma"),
        (Self::Byte(b';'), "semicolon"),
        (Self::Byte(b'\t'), "tab"),
        (Self::Byte(b'|'), "bar"),
        (Self::Byte(b':'), "colon"),
        (Self::Spaces, "space"),
        (Self::None, "none"),
    ];

    /// Any sentence has spaces and colons, so they are no sign of a table by themselves.
    pub(crate) fn occurs_in_prose(self) -> bool {
        matches!(self, Self::Spaces | Self::Byte(b':'))
    }

    pub(crate) fn bytes(self) -> [u8; 2] {
        match self {
            Self::None => [b'\n'; 2],
            Self::Byte(byte) => [byte; 2],
            Self::Spaces => *b" \t",
        }
    }
}

impl fmt::Display for Delimiter {
    /// Its name, or the character. [`FromStr`] reads either back.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::KNOWN.iter().find(|(known, _)| known == self) {
            Some((_, name)) => f.write_str(name),
            None => write!(f, "{}", char::from(self.bytes()[0])),
        }
    }
}

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::KNOWN.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        match (named, text.as_bytes()) {
            (Some((delimiter, _)), _) => Ok(delimiter),
            (_, b" ") => Ok(Self::Spaces),
            (_, b"\\t" | b"\t") => Ok(Self::Byte(b'\t')),
            (_, &[byte]) if byte.is_ascii_punctuation() && byte != b'"' => Ok(Self::Byte(byte)),
            _ => Err(
                "expected a punctuation mark, or one of comma, semicolon, tab, bar, colon, space and none",
            ),
        }
    }
}

/// Which grid is a puzzle's answer, in text that has no columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// Every grid is a puzzle.
    None,
    /// The one after it.
    AnswerAfter,
    /// The one before it.
    AnswerBefore,
}

/// The habits of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableDialect {
    /// What divides the fields.
    pub delimiter: Delimiter,
    /// The header as it was written.
    pub header: Option<Vec<u8>>,
    /// Whether lines end in CRLF.
    pub has_crlf: bool,
}

/// How a file is written. Nothing after the sniffer guesses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Delimited text.
    Table(TableDialect),
    /// JSON records, one on each line.
    JsonLines,
    /// JSON records, in an array or one after another.
    Json,
    /// JSON whose collections were gathered into records.
    JsonDocument,
    /// Text with grids in it.
    Text {
        /// Which grids are answers.
        pairing: Pairing,
        /// Each line is one puzzle and nothing else.
        is_list: bool,
    },
    /// A format that comes with its columns, by its description.
    Typed(String),
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table(TableDialect { delimiter, header, .. }) => {
                match delimiter {
                    Delimiter::None => write!(f, "table of one column")?,
                    _ => write!(f, "{delimiter}-separated table")?,
                }
                f.write_str(if header.is_some() { " with a header" } else { " with no header" })
            }
            Self::JsonLines => f.write_str("JSON Lines"),
            Self::Json => f.write_str("JSON records"),
            Self::JsonDocument => f.write_str("JSON document"),
            Self::Text { is_list: true, .. } => f.write_str("text, one puzzle a line"),
            Self::Text { pairing: Pairing::None, .. } => f.write_str("text, each grid a puzzle"),
            Self::Text { pairing: Pairing::AnswerAfter, .. } => {
                f.write_str("text, in pairs of a puzzle and its answer")
            }
            Self::Text { pairing: Pairing::AnswerBefore, .. } => {
                f.write_str("text, in pairs of an answer and its puzzle")
            }
            Self::Typed(description) => f.write_str(description),
        }
    }
}
