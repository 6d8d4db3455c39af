//! A job's end of one output.

use std::sync::Arc;

use sudoku_io::{Batch, Destination, Encoder, Picks, Piece, Plan};

use crate::error::Result;
use crate::tally::Tally;

/// Encodes rows for one output, on any thread, and reports the values that it has no room for.
pub(crate) struct Stream(Arc<dyn Encoder>);

impl Stream {
    pub fn start(destination: &mut dyn Destination, plan: Plan) -> Result<Self> {
        Ok(Self(destination.start(plan)?))
    }

    pub fn encode(&self, batch: &Batch, piece: &mut Piece, tally: &mut Tally) -> Result<()> {
        self.0.encode(batch, piece)?;
        piece.rows += batch.len() as u64;
        self.note_surplus(batch, tally);
        Ok(())
    }

    /// Reports the rows of `batch` that have a value which the output has no room for.
    pub fn note_surplus(&self, batch: &Batch, tally: &mut Tally) {
        for (index, what) in batch.rows.surplus().iter().filter(|_| !self.0.keeps_surplus(batch)) {
            let is_written = match &batch.picks {
                Picks::Range(range) => range.contains(index),
                Picks::List(indices) => indices.binary_search(index).is_ok(),
            };
            if is_written {
                tally.problem(batch.rows.get(*index), "incomplete", || {
                    format!("{what} is not in the output, because the start of the file has no such column; raise --sniff to keep it")
                });
            }
        }
    }
}
