//! From rows to bytes. A command says which rows to keep and which columns to add, and the output's
//! name says how they are encoded.

mod batch;
pub(crate) mod book;
mod compress;
pub(crate) mod csv;
mod csv_buffer;
mod encoder;
mod grids;
pub(crate) mod json;
mod output;
mod plan;

pub use self::batch::{Added, Batch, Picks, Redraw, Scratch, can_redraw};
pub use self::book::{Appraisal, MAX_BOOK_PUZZLES};
pub use self::csv_buffer::CsvBuffer;
pub use self::encoder::{Destination, Encoder, Piece};
pub(crate) use self::encoder::{Frame, Joiner, Started};
pub(crate) use self::grids::GridEncoder;
pub use self::output::{Output, remove_unfinished_files};
pub use self::plan::{Plan, Planned, Supplier};
#[cfg(feature = "arrow")]
pub(crate) use self::{grids::grid_in, json::push as push_json};
