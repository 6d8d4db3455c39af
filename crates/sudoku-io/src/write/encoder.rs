//! The two halves of writing: encoding, which runs in parallel, and storing, which runs in order.

use std::any::Any;
use std::sync::Arc;

use super::batch::Batch;
use super::output::Output;
use super::plan::Plan;
use crate::error::Error;

/// Encoded rows. Reusing one allocates nothing.
#[derive(Default)]
pub struct Piece {
    /// How many.
    pub rows: u64,
    /// Their bytes.
    pub bytes: Vec<u8>,
    /// What an encoder makes, if that is not bytes.
    pub typed: Option<Box<dyn Any + Send>>,
}

/// Encodes batches, on any thread.
pub trait Encoder: Send + Sync {
    /// Appends the rows of `batch` to `piece`, but leaves [`Piece::rows`] to the caller.
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error>;

    /// Whether the output also gets [`Rows::surplus`](crate::Rows::surplus).
    fn keeps_surplus(&self, _batch: &Batch) -> bool {
        false
    }
}

/// Where rows go: a [`Writer`](crate::Writer), or a table in memory.
pub trait Destination: Send {
    /// Begins an output with these columns.
    fn start(&mut self, plan: Plan) -> Result<Arc<dyn Encoder>, Error>;

    /// Takes the next rows out of `piece`.
    fn write(&mut self, piece: &mut Piece) -> Result<(), Error>;
}

/// The two halves of one format.
pub(crate) type Started = (Arc<dyn Encoder>, Box<dyn Joiner>);

/// Puts the pieces of one format together.
pub(crate) trait Joiner: Send {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> Result<(), Error>;

    fn finish(&mut self, output: &mut Output) -> Result<(), Error>;
}

/// Joins text, with something before it and after it.
#[derive(Default)]
pub(crate) struct Frame {
    pub head: Vec<u8>,
    /// Each row starts with a separator of this length, which the first row must lose.
    pub separator_length: usize,
    pub tail: &'static [u8],
    /// All of an output that has no rows.
    pub empty: Vec<u8>,
    pub has_rows: bool,
}

impl Joiner for Frame {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> Result<(), Error> {
        match (piece.bytes.is_empty(), self.has_rows) {
            (true, _) => Ok(()),
            (false, true) => output.write(&piece.bytes),
            (false, false) => {
                self.has_rows = true;
                self.head.extend_from_slice(&piece.bytes[self.separator_length..]);
                output.write(&std::mem::take(&mut self.head))
            }
        }
    }

    fn finish(&mut self, output: &mut Output) -> Result<(), Error> {
        output.write(if self.has_rows { self.tail } else { &self.empty })
    }
}
