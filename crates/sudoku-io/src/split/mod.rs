//! Splits text into records and fields. It knows nothing of grids.

pub(crate) mod json;
mod marks;
mod record;
pub(crate) mod table;

pub(crate) use self::record::{Chunk, Cursor, Fields, Record, Span};
