//! Why a whole file cannot be read or written, and the limits on input.

use std::{fmt, io};

/// The longest record that is read: 2 MiB.
pub const MAX_RECORD_BYTES: usize = 2 << 20;
/// The largest JSON document that is neither an array of records nor JSON Lines: 1 GiB.
pub const MAX_DOCUMENT_BYTES: usize = 1 << 30;
/// The most fields in one record.
pub const MAX_COLUMNS: usize = 1024;
/// The deepest nesting of JSON.
pub const MAX_JSON_DEPTH: usize = 512;

/// A failure that stops a run. It displays as `file:line: cause`.
#[derive(Debug)]
pub struct Error {
    /// The file's name, safe to print.
    pub file: String,
    /// The line, counted from 1, where there is one to blame.
    pub line: Option<u64>,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system or a decompressor refused.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// A record is above [`MAX_RECORD_BYTES`].
    #[error("this record is longer than the limit of 2 MiB; is a quote or a bracket left open?")]
    RecordTooLong,
    /// A JSON document that has to be read whole is above [`MAX_DOCUMENT_BYTES`].
    #[error(
        "this JSON document is larger than the limit of 1 GiB; an array of records, or JSON Lines, can have any size"
    )]
    DocumentTooLong,
    /// A record has more than [`MAX_COLUMNS`] fields.
    #[error("this record has more than the limit of {MAX_COLUMNS} columns")]
    TooManyColumns,
    /// A quoted field does not end.
    #[error("a quote opens here and is never closed")]
    UnclosedQuote,
    /// JSON is nested deeper than [`MAX_JSON_DEPTH`].
    #[error("JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels")]
    TooDeep,
    /// The JSON around the records is broken.
    #[error("{0}")]
    Json(String),
    /// Nothing in the file is a puzzle. The text says what it seems to be.
    #[error("no puzzle found: {0}")]
    NoPuzzles(String),
    /// The columns, or an archive's files, leave a choice that only the user can make.
    #[error("{0}")]
    Unclear(String),
}

impl Error {
    /// Whether the reader at the other end of a pipe has gone away.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(&self.cause, Cause::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// An [`Error`] that does not yet know its file.
#[derive(Debug)]
pub(crate) struct Stop {
    line: Option<u64>,
    cause: Cause,
}

impl Cause {
    /// Blames a line, counted from 1.
    pub(crate) fn at(self, line: u64) -> Stop {
        Stop { line: Some(line), cause: self }
    }
}

impl<C: Into<Cause>> From<C> for Stop {
    fn from(cause: C) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl Stop {
    /// Names the file, which must be safe to print.
    pub fn in_file(self, file: &str) -> Error {
        Error { file: file.to_owned(), line: self.line, cause: self.cause }
    }

    pub(crate) fn is_too_long(&self) -> bool {
        matches!(self.cause, Cause::RecordTooLong)
    }
}
