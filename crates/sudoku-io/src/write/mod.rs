//! From rows to bytes. A command says which rows to keep and which columns to add, and the output's
//! name says how they are encoded.

mod batch;
mod book;
mod compress;
mod csv;
mod csv_buffer;
mod encoder;
mod format;
mod grids;
mod json;
mod output;
mod plan;
mod writer;

pub use self::batch::{Added, Batch, Picks, Redraw, Scratch, can_redraw};
pub use self::book::{Appraisal, MAX_BOOK_PUZZLES};
pub use self::csv_buffer::CsvBuffer;
#[cfg(feature = "arrow")]
pub(crate) use self::encoder::Joiner;
pub(crate) use self::encoder::Started;
pub use self::encoder::{Destination, Encoder, Piece};
pub use self::format::Format;
pub use self::output::{Output, remove_unfinished_files};
pub use self::plan::{Plan, Planned, Supplier};
pub use self::writer::{WriteOptions, Writer};
#[cfg(feature = "arrow")]
pub(crate) use self::{grids::grid_in, json::push as push_json};
