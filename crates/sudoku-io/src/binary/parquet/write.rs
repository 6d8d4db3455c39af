//! Writes Parquet. Where a page or a row group ends depends on the rows alone, and not on the pieces
//! that they came in, so the bytes are the same for any number of threads.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_schema::{DataType, Field, FieldRef, SchemaRef};
use arrow_select::concat::concat;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::ColumnPath;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arrow::{Encoded, Inferred, RecordEncoder, Target, weight};
use crate::binary::files::{Spool, Stage};
use crate::error::{Cause, Error, Stop};
use crate::hints::keep_freed_memory;
use crate::layout::Content;
use crate::write::{Joiner, Output, Piece, Plan, Started};

/// The encoders get this many rows at a time.
const RUN_ROWS: usize = 1024;
/// A row group ends with the run that brings its values to this size.
const GROUP_BYTES: usize = 8 << 20;
/// A page this small stays in the cache while it is compressed, and snappy gains nothing from more.
const PAGE_BYTES: usize = 128 << 10;
const MOST_THREADS: usize = 16;

impl From<ParquetError> for Cause {
    fn from(error: ParquetError) -> Self {
        Self::Io(match error {
            ParquetError::External(error) => {
                error.downcast().map_or_else(io::Error::other, |error| *error)
            }
            other => io::Error::other(other),
        })
    }
}

struct ParquetJoiner {
    stage: Stage,
    schema: SchemaRef,
    properties: WriterProperties,
    threads: usize,
    inferred: Inferred,
    sink: Sink,
}

enum Sink {
    Direct(Box<Groups>),
    /// The types of some fields are known only at the end.
    Spooled(Box<Spool>),
}

pub(crate) fn start(
    plan: Plan,
    output: &Output,
    threads: usize,
) -> std::result::Result<Started, Stop> {
    keep_freed_memory();
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_data_page_size_limit(PAGE_BYTES)
        .set_statistics_enabled(EnabledStatistics::Chunk);
    // Grids are all different and in no order, so a dictionary or a range of them only costs time.
    for planned in plan
        .columns
        .iter()
        .filter(|planned| matches!(planned.column.content, Content::Grids | Content::Prose))
    {
        let path = ColumnPath::new(vec![planned.column.name.clone()]);
        properties = properties
            .set_column_dictionary_enabled(path.clone(), false)
            .set_column_statistics_enabled(path, EnabledStatistics::None);
    }
    let (properties, stage) = (properties.build(), Stage::new(output)?);
    let encoder = RecordEncoder::new(output.name(), plan, Target::Table);
    let schema = encoder.schema().clone();
    let sink = match encoder.has_json() {
        true => Sink::Spooled(Box::new(Spool::new(&schema)?)),
        false => Sink::Direct(Box::new(Groups::new(&stage, &schema, &properties, threads)?)),
    };
    let joiner =
        ParquetJoiner { stage, schema, properties, threads, inferred: Inferred::default(), sink };
    Ok((Arc::new(encoder), Box::new(joiner)))
}

impl ParquetJoiner {
    fn close(&mut self) -> std::result::Result<(), Stop> {
        match &mut self.sink {
            Sink::Direct(groups) => Ok(groups.finish()?),
            Sink::Spooled(spool) => {
                let schema = self.inferred.schema(&self.schema);
                let mut groups = Groups::new(&self.stage, &schema, &self.properties, self.threads)?;
                for batch in spool.batches()? {
                    groups.push(self.inferred.convert(&batch?, &schema)?)?;
                }
                Ok(groups.finish()?)
            }
        }
    }
}

impl Joiner for ParquetJoiner {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> std::result::Result<(), Error> {
        let Encoded { batches, inferred } = Encoded::take(piece);
        self.inferred.merge(inferred);
        let written = batches.into_iter().try_for_each(|batch| match &mut self.sink {
            Sink::Direct(groups) => groups.push(batch).map_err(Stop::from),
            Sink::Spooled(spool) => spool.push(&batch).map_err(Stop::from),
        });
        written.map_err(|stop| stop.in_file(output.name()))
    }

    fn finish(&mut self, output: &mut Output) -> std::result::Result<(), Error> {
        self.close().map_err(|stop| stop.in_file(output.name()))?;
        self.stage.finish(output)
    }
}

/// Cuts rows into row groups, encodes their fields in parallel, and stores them in order.
struct Groups {
    writer: SerializedFileWriter<File>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    /// Without one, the caller's thread encodes.
    pool: Option<ThreadPool>,
    /// The runs of the unfinished group, each in parts, and their rows and bytes.
    runs: Vec<Vec<RecordBatch>>,
    rows: usize,
    bytes: usize,
    /// For each group that is being encoded, the column chunks of each field.
    pending: VecDeque<Vec<Receiver<Result<Vec<ArrowColumnChunk>>>>>,
}

impl Groups {
    fn new(
        stage: &Stage,
        schema: &SchemaRef,
        properties: &WriterProperties,
        threads: usize,
    ) -> Result<Self> {
        let writer = ArrowWriter::try_new(
            stage.file.try_clone()?,
            schema.clone(),
            Some(properties.clone()),
        )?;
        let (writer, factory) = writer.into_serialized_writer()?;
        let pool = (threads > 1)
            .then(|| ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS)).build());
        let pool = pool.transpose().map_err(io::Error::other)?;
        Ok(Self {
            writer,
            factory,
            schema: schema.clone(),
            pool,
            runs: Vec::new(),
            rows: 0,
            bytes: 0,
            pending: VecDeque::new(),
        })
    }

    fn push(&mut self, batch: RecordBatch) -> Result<()> {
        let copy = |array: &ArrayRef| Ok(("", cast(array, &self_contained(array.data_type()))?));
        let batch = RecordBatch::try_from_iter(
            batch.columns().iter().map(copy).collect::<Result<Vec<_>>>()?,
        )?;
        let mut start = 0;
        while start < batch.num_rows() {
            let part =
                batch.slice(start, (RUN_ROWS - self.rows % RUN_ROWS).min(batch.num_rows() - start));
            start += part.num_rows();
            self.runs.resize(self.rows / RUN_ROWS + 1, Vec::new());
            self.rows += part.num_rows();
            self.bytes +=
                part.columns().iter().map(|array| weight(array) + array.len()).sum::<usize>();
            self.runs.last_mut().expect("a run was just made").push(part);
            if self.rows.is_multiple_of(RUN_ROWS) && self.bytes >= GROUP_BYTES {
                self.end_group()?;
                self.store(
                    self.pool.as_ref().map_or(0, |pool| pool.current_num_threads().div_ceil(2)),
                )?;
            }
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let runs = std::mem::take(&mut self.runs);
        (self.rows, self.bytes) = (0, 0);
        let number = self.writer.flushed_row_groups().len() + self.pending.len();
        let mut writers: Vec<Vec<ArrowColumnWriter>> =
            self.schema.fields().iter().map(|_| Vec::new()).collect();
        for (leaf, writer) in self.factory.create_column_writers(number)?.into_iter().enumerate() {
            writers[self.writer.schema_descr().get_column_root_idx(leaf)].push(writer);
        }
        let spawn = |(index, writers): (usize, Vec<ArrowColumnWriter>)| {
            let (field, (sender, receiver)) = (self.schema.fields()[index].clone(), channel());
            let parts = |run: &Vec<RecordBatch>| {
                run.iter().map(|part| part.column(index).clone()).collect()
            };
            let runs = runs.iter().map(parts).collect();
            let job = move || _ = sender.send(encode(&field, runs, writers));
            match &self.pool {
                Some(pool) => pool.spawn_fifo(job),
                None => job(),
            }
            receiver
        };
        let group = writers.into_iter().enumerate().map(spawn).collect();
        self.pending.push_back(group);
        Ok(())
    }

    /// Stores row groups until no more than `most` are pending.
    fn store(&mut self, most: usize) -> Result<()> {
        for fields in self.pending.drain(..self.pending.len().saturating_sub(most)) {
            let mut group = self.writer.next_row_group()?;
            for field in fields {
                let chunks = field.recv().map_err(io::Error::other)??;
                chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
            }
            group.close()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        if self.rows > 0 {
            self.end_group()?;
        }
        self.store(0)?;
        self.writer.finish().map(drop)
    }
}

/// A type for the same values that has no dictionaries and no views. The dictionaries of several batches
/// might not fit in one, and a few views would keep whole pages of the input in memory.
fn self_contained(data_type: &DataType) -> DataType {
    let inner = |field: &FieldRef| {
        Arc::new(Field::clone(field).with_data_type(self_contained(field.data_type())))
    };
    match data_type {
        DataType::Dictionary(_, values) => self_contained(values),
        DataType::Utf8View => DataType::LargeUtf8,
        DataType::BinaryView => DataType::LargeBinary,
        DataType::List(item) => DataType::List(inner(item)),
        DataType::LargeList(item) => DataType::LargeList(inner(item)),
        DataType::FixedSizeList(item, length) => DataType::FixedSizeList(inner(item), *length),
        DataType::Struct(members) => DataType::Struct(members.iter().map(inner).collect()),
        other => other.clone(),
    }
}

/// Encodes one field of a row group. It has a writer for each of its leaves.
fn encode(
    field: &Field,
    runs: Vec<Vec<ArrayRef>>,
    mut writers: Vec<ArrowColumnWriter>,
) -> Result<Vec<ArrowColumnChunk>> {
    for parts in runs {
        let run = concat(&parts.iter().map(|part| part.as_ref()).collect::<Vec<&dyn Array>>())?;
        let field = field.clone().with_data_type(run.data_type().clone());
        writers
            .iter_mut()
            .zip(compute_leaves(&field, &run)?)
            .try_for_each(|(writer, leaf)| writer.write(&leaf))?;
    }
    writers.into_iter().map(ArrowColumnWriter::close).collect()
}
