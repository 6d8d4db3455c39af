//! Reads Sudoku datasets in the layouts that people have, and writes them in the formats they need.
//!
//! Data flows one way: a [`Reader`] turns bytes into [`Rows`], and a [`Writer`] turns a [`Batch`] of
//! those, with any new columns, into bytes. `docs/formats.md` has the rules and the limits.
//!
//! ```
//! use sudoku_io::{CsvBuffer, ReadOptions, Reader};
//!
//! let text = "id;Puzzle\n\
//!     a;530070000600195000098000060800060003400803001700020006060000280000419005000080079\n\
//!     b;530070000\n";
//! let reader = Reader::from_stream("example", text.as_bytes(), &ReadOptions::default())?;
//! assert_eq!(reader.layout().other_columns(), ["id"]);
//!
//! let mut csv = CsvBuffer::new(b'.');
//! for rows in reader.batches() {
//!     for row in rows?.iter() {
//!         match row.puzzle() {
//!             Ok(puzzle) => csv.grid(puzzle).values(row.others()).end_row(),
//!             Err(bad) => assert_eq!((row.line(), bad.fault.to_string()), (3, "expected 81 cells, found 9".into())),
//!         }
//!     }
//! }
//! assert!(csv.as_bytes().starts_with(b"53..7...."));
//! # Ok::<(), sudoku_io::Error>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(feature = "arrow")]
pub mod arrow;
mod binary;
mod dataset;
mod dialect;
mod error;
mod folder;
mod format;
mod hints;
mod input;
mod layout;
mod names;
mod parse;
mod rows;
pub mod scan;
mod sniff;
mod source;
mod split;
mod sync;
mod text;
mod value;
mod write;
mod writer;

pub use dataset::Dataset;
pub use dialect::{Delimiter, Dialect, Pairing, ReadOptions, SourceKind, TableDialect};
pub use error::{Cause, Error, MAX_COLUMNS, MAX_DOCUMENT_BYTES, MAX_JSON_DEPTH, MAX_RECORD_BYTES};
pub use format::Format;
pub use input::{Input, Reader};
pub use layout::{Column, ColumnType, Content, Layout, NativeType, Spread};
pub use rows::{Answer, Malformed, Notes, Origin, Row, Rows, TypedColumns};
pub use scan::{Fault, parse_grid};
pub use sync::Turns;
pub use text::{excerpt, printable};
pub use value::Value;
pub use write::{
    Added, Appraisal, Batch, CsvBuffer, Destination, Encoder, MAX_BOOK_PUZZLES, Output, Picks,
    Piece, Plan, Planned, Redraw, Scratch, Supplier, can_redraw, remove_unfinished_files,
};
pub use writer::{WriteOptions, Writer};
