//! What a format must do to be read.

use crate::error::Stop;
use crate::layout::Layout;
use crate::rows::Rows;

/// Fills some rows. Parts run on any thread, at the same time, and each one is run.
pub(crate) type Part = Box<dyn FnOnce(&mut Rows) -> Result<(), Stop> + Send>;

/// One open file.
pub(crate) trait Source: Send {
    /// Claims the next rows, which take about `size` bytes as text, or returns `None` at the end. This
    /// is serial, so the work belongs in the part, which will get these `rows`.
    fn next_part(&mut self, rows: &mut Rows, size: usize) -> Option<Part>;

    /// How much of the file, as it is stored, has been claimed.
    fn stored_bytes_read(&self) -> u64;
}

pub(crate) struct Opened {
    pub layout: Layout,
    /// `gzip`, `zstd` or `zip`.
    pub container: Option<&'static str>,
    pub source: Box<dyn Source>,
    /// The bytes that it holds, if it has read all of the file and closed it.
    pub memory: Option<usize>,
}
