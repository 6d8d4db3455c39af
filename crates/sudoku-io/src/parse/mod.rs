//! Turns the text of a block into rows, in the one way that the sniffer chose.

mod document;
mod held;
mod records;
mod table;
mod text;

use fearless_simd::{Level, dispatch};

pub(crate) use self::document::to_json_lines;
pub(crate) use self::held::{holds_grids, is_record};
pub(crate) use self::records::{RecordParser, Shape};
pub(crate) use self::table::{TableParser, collapse, is_no_row};
pub(crate) use self::text::{TextParser, completes};
use crate::error::Stop;
use crate::rows::Rows;
use crate::split::{self, Chunk, Cursor};

pub(crate) enum Parser {
    Table(TableParser),
    Records(RecordParser),
    Text(TextParser),
}

impl Parser {
    /// The length of the whole rows at the start of `chunk`, which is not the last. Moves `cursor`
    /// past them. This is the part of reading that cannot be done in parallel.
    pub fn skip(&self, chunk: Chunk, cursor: &mut Cursor) -> Result<usize, Stop> {
        match self {
            Self::Table(table) => split::table::skip(table.dialect.delimiter, chunk, cursor),
            Self::Records(records) => split::json::skip(records.framing, chunk, cursor),
            Self::Text(text) => Ok(text.skip(chunk.text, cursor)),
        }
    }

    /// Adds the rows of `chunk`, which holds only whole ones.
    pub fn parse(&self, chunk: Chunk, cursor: Cursor, rows: &mut Rows) -> Result<(), Stop> {
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => match self {
            Self::Table(table) => table.parse(chunk.text, cursor, rows),
            Self::Records(records) => records.parse(chunk, cursor, rows),
            Self::Text(text) => text.parse(chunk.text, cursor.line, rows),
        })
    }
}
