//! What a job reads.

use crate::error::Error;
use crate::layout::Layout;
use crate::rows::Rows;

/// Rows that any number of threads can take, a block at a time. A [`Reader`](crate::Reader) is one,
/// and so can be a table in memory.
pub trait Dataset: Sync {
    /// The name for messages, safe to print.
    fn name(&self) -> &str;

    /// The columns.
    fn layout(&self) -> &Layout;

    /// Fills `rows` with the next block, of about `size` bytes as text, or returns `None` at the end.
    /// Blocks are numbered from 0 without gaps, and a failure has a number too.
    fn read(&self, rows: &mut Rows, size: usize) -> Option<(u64, Result<(), Error>)>;

    /// How many bytes have been read, and how many there are if that is known.
    fn position(&self) -> (u64, Option<u64>);

    /// Starts again from the first row.
    fn rewind(&self);

    /// Whether it is stored in one file or table.
    fn is_one_piece(&self) -> bool {
        true
    }

    /// Whether [`Dataset::position`] counts bytes of the kind that [`Dataset::read`] takes.
    fn is_stored_as_text(&self) -> bool {
        true
    }
}
