//! Reads Sudoku datasets in the layouts that people have, and writes them as CSV.
//!
//! Data flows one way: bytes become [`Block`]s, blocks become [`Rows`], and a [`CsvBuffer`] turns
//! rows into bytes for an [`Output`]. `docs/formats.md` lists the layouts and the limits.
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

mod cells;
mod compress;
mod container;
mod detect;
mod error;
mod hints;
mod interpret;
mod layout;
mod output;
mod reader;
mod rows;
#[allow(dead_code, unused_imports, reason = "the reader does not use all of it yet")]
pub mod scan;
mod split;
mod text;
mod writer;

pub use cells::{Fault, parse_grid};
pub use error::{Cause, Error, MAX_COLUMNS, MAX_JSON_DEPTH, MAX_RECORD_BYTES};
pub use layout::{Layout, ReadOptions};
pub use output::{Output, remove_unfinished_files};
pub use reader::{Block, Reader};
pub use rows::{Answer, Malformed, Notes, Row, Rows};
pub use text::{excerpt, printable};
pub use writer::{CsvBuffer, column_names};
