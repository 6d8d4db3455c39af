//! Arrow record batches as a dataset, and as a destination. Parquet and NumPy files pass through these.
//!
//! ```
//! use std::sync::Arc;
//!
//! use arrow_array::{ArrayRef, Int16Array, RecordBatch, StringArray};
//! use sudoku_io::arrow::{Collector, Table};
//! use sudoku_io::{Batch, Dataset, Destination, Piece, Plan, ReadOptions, Rows};
//!
//! let puzzle = "530070000600195000098000060800060003400803001700020006060000280000419005000080079";
//! let given = RecordBatch::try_from_iter([
//!     ("rating", Arc::new(Int16Array::from(vec![3, 7])) as ArrayRef),
//!     ("board", Arc::new(StringArray::from(vec!["5300", puzzle]))),
//! ])?;
//! let table = Table::new("table", given.schema(), vec![given.clone()], &ReadOptions::default())?;
//!
//! let mut collector = Collector::new(None);
//! let encoder = collector.start(Plan::keeping(&table))?;
//! let (mut rows, mut piece) = (Rows::default(), Piece::default());
//! while let Some((_, read)) = table.read(&mut rows, 1 << 20) {
//!     read?;
//!     let good: Vec<_> = rows.iter().filter(|row| row.grid().is_some()).map(|row| row.index()).collect();
//!     encoder.encode(&Batch::picked(&rows, &good), &mut piece)?;
//!     collector.write(&mut piece)?;
//! }
//! assert_eq!(collector.finish()?.1, [given.slice(1, 1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrays;
mod block;
mod collector;
mod columns;
mod encoder;
mod infer;
mod kept;
mod native;
mod nested;
mod numbers;
mod table;
mod view;

pub(crate) use self::arrays::{items, weight};
pub(crate) use self::block::fill;
pub use self::collector::Collector;
pub(crate) use self::columns::{find_layout, first_rows, sample_rows};
pub(crate) use self::encoder::{Encoded, NUMPY_ORDER, RecordEncoder, Target};
pub(crate) use self::infer::Inferred;
pub(crate) use self::numbers::grid_shape;
pub use self::table::Table;
use crate::error::Cause;

impl From<arrow_schema::ArrowError> for Cause {
    fn from(error: arrow_schema::ArrowError) -> Self {
        match error {
            arrow_schema::ArrowError::IoError(_, error) => Self::Io(error),
            other => Self::Io(std::io::Error::other(other)),
        }
    }
}
