//! Gathers an output in memory.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};

use super::encoder::{Encoded, RecordEncoder, Target};
use crate::error::{Error, Stop};
use crate::write::{Destination, Encoder, Piece, Plan};

const NAME: &str = "the output table";

/// A destination that gives back Arrow record batches.
///
/// A column of an Arrow input keeps its type. New grids and any other text are `Utf8`, and new numbers
/// `Int64` or `Float64`. A column of JSON gets the type that holds all its values, or else is text.
pub struct Collector {
    blank: Option<u8>,
    schema: SchemaRef,
    encoded: Encoded,
}

impl Collector {
    /// With a `blank`, every grid is written as 81 characters, with that for an empty cell.
    pub fn new(blank: Option<u8>) -> Self {
        Self { blank, schema: Arc::new(Schema::empty()), encoded: Encoded::default() }
    }

    /// The schema and the rows. No batch is empty.
    pub fn finish(self) -> Result<(SchemaRef, Vec<RecordBatch>), Error> {
        let Encoded { batches, inferred } = self.encoded;
        let schema = inferred.schema(&self.schema);
        let batches = batches.into_iter().map(|batch| inferred.convert(&batch, &schema));
        let batches =
            batches.collect::<Result<_, _>>().map_err(|error| Stop::from(error).in_file(NAME))?;
        Ok((schema, batches))
    }
}

impl Destination for Collector {
    fn start(&mut self, mut plan: Plan) -> Result<Arc<dyn Encoder>, Error> {
        plan.settle(self.blank);
        let encoder = RecordEncoder::new(NAME, plan, Target::Table);
        (self.schema, self.encoded) = (encoder.schema().clone(), Encoded::default());
        Ok(Arc::new(encoder))
    }

    fn write(&mut self, piece: &mut Piece) -> Result<(), Error> {
        let Encoded { batches, inferred } = Encoded::take(piece);
        self.encoded.batches.extend(batches);
        self.encoded.inferred.merge(inferred);
        piece.rows = 0;
        Ok(())
    }
}
