//! Reads Parquet in blocks. Each field has a decoder, which the blocks take in turn, so different
//! threads decode different fields at the same time.

use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, RowGroups,
};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels};

use super::FORMAT;
use super::pages::{CODECS, Pages};
use crate::arrow::{fill, find_layout, sample_rows, weight};
use crate::binary::files::Stored;
use crate::binary::guard::{Failure, damaged, guarded};
use crate::dialect::ReadOptions;
use crate::error::{Cause, MAX_COLUMNS, Stop};
use crate::hints::keep_freed_memory;
use crate::rows::Rows;
use crate::source::{Opened, Part, Source};
use crate::sync::Turns;

const BLOCK_BYTES: usize = 512 << 10;
const MOST_BLOCK_ROWS: usize = 4096;
/// A small file has at least so many blocks, so that hard puzzles keep every thread busy.
const FEWEST_BLOCKS: usize = 64;

struct ParquetSource {
    decoders: Arc<Decoders>,
    next_block: usize,
    size: u64,
}

struct Decoders {
    pages: Pages,
    schema: SchemaRef,
    rows: usize,
    block_rows: usize,
    fields: Vec<Decoder>,
}

/// That of one field. It is dropped after an error.
type Decoder = Turns<Option<ParquetRecordBatchReader>>;

pub(crate) fn open(stored: Stored, options: &ReadOptions) -> Result<Opened, Stop> {
    keep_freed_memory();
    let size = stored.size();
    let metadata =
        guarded(FORMAT, || Ok(ArrowReaderMetadata::load(&stored, ArrowReaderOptions::new())?))?;
    let groups = metadata.metadata().row_groups();
    let mut codecs =
        groups.iter().flat_map(|group| group.columns()).map(|chunk| chunk.compression_codec());
    if let Some(codec) = codecs.find(|codec| !CODECS.contains(codec)) {
        return Err(Cause::Unclear(format!(
            "this Parquet file is compressed with {codec:?}; write it with snappy, zstd or gzip"
        ))
        .into());
    } else if metadata.schema().fields().len() > MAX_COLUMNS {
        return Err(Cause::TooManyColumns.into());
    }
    let rows = groups
        .iter()
        .try_fold(0, |rows: usize, group| rows.checked_add(group.num_rows().try_into().ok()?));
    if rows.and_then(|rows| rows.try_into().ok())
        != Some(metadata.metadata().file_metadata().num_rows())
    {
        return Err(damaged(FORMAT, &"its counts of rows disagree").into());
    }

    let decoders = |block_rows: usize| {
        guarded(FORMAT, || Decoders::new(stored.clone(), &metadata, block_rows))
    };
    let sample = decoders(sample_rows(options))?.decode(0)?;
    let layout = find_layout("Parquet file", &sample, options)?;
    let row_size = sample.columns().iter().map(|array| weight(array)).sum::<usize>()
        / sample.num_rows().max(1);
    let share = (rows.unwrap_or(0) / FEWEST_BLOCKS).clamp(64, MOST_BLOCK_ROWS);
    let decoders = Arc::new(decoders((BLOCK_BYTES / row_size.max(1)).clamp(1, share))?);
    Ok(Opened {
        layout,
        container: None,
        source: Box::new(ParquetSource { decoders, next_block: 0, size }),
        memory: None,
    })
}

impl Decoders {
    fn new(
        stored: Stored,
        metadata: &ArrowReaderMetadata,
        block_rows: usize,
    ) -> Result<Self, Failure> {
        let (pages, schema) =
            (Pages::new(stored, metadata.metadata().clone()), metadata.schema().clone());
        let mut fields = Vec::new();
        for index in 0..schema.fields().len() {
            let mask = ProjectionMask::roots(metadata.parquet_schema(), [index]);
            let levels = parquet_to_arrow_field_levels(
                metadata.parquet_schema(),
                mask,
                Some(schema.fields()),
            )?;
            let decoder = ParquetRecordBatchReader::try_new_with_row_groups(
                &levels, &pages, block_rows, None,
            )?;
            fields.push(Turns::new(Some(decoder)));
        }
        Ok(Self { rows: pages.num_rows(), pages, schema, block_rows, fields })
    }

    fn decode(&self, block: usize) -> io::Result<RecordBatch> {
        let left = self.rows - block * self.block_rows;
        if left == 0 || self.fields.is_empty() {
            return Ok(RecordBatch::new_empty(self.schema.clone()));
        }
        // Collected first, so that every turn is taken even after an error.
        let arrays: Vec<_> =
            self.fields.iter().map(|field| self.take_turn(field, block, left)).collect();
        let arrays = arrays.into_iter().collect::<io::Result<_>>()?;
        RecordBatch::try_new(self.schema.clone(), arrays).map_err(|error| damaged(FORMAT, &error))
    }

    fn take_turn(&self, field: &Decoder, block: usize, left: usize) -> io::Result<ArrayRef> {
        while !field.is_due(block as u64) && self.pages.help() {}
        let decode = |slot: &mut Option<ParquetRecordBatchReader>| {
            let mut decoder = slot.take().ok_or("an earlier page is damaged")?;
            let batch = decoder.next().ok_or("a column has too few rows")??;
            if batch.num_rows() != left.min(self.block_rows)
                || (left <= self.block_rows && decoder.next().is_some())
            {
                return Err("a column has the wrong number of rows".into());
            }
            *slot = Some(decoder);
            Ok(batch.column(0).clone())
        };
        field.take(block as u64, |slot| guarded(FORMAT, || decode(slot)))
    }
}

impl Source for ParquetSource {
    fn next_part(&mut self, _: &mut Rows, _: usize) -> Option<Part> {
        let (decoders, block) = (self.decoders.clone(), self.next_block);
        let first_row = Some(block * decoders.block_rows).filter(|&row| row < decoders.rows)?;
        self.next_block += 1;
        Some(Box::new(move |rows| {
            let batch = decoders.decode(block)?;
            // Outside any turn, where it holds no other block up.
            while decoders.pages.help() {}
            Ok(fill(rows, batch, first_row as u64 + 1)?)
        }))
    }

    fn stored_bytes_read(&self) -> u64 {
        let share =
            (self.next_block * self.decoders.block_rows) as f64 / self.decoders.rows.max(1) as f64;
        (self.size as f64 * share.min(1.0)) as u64
    }
}
