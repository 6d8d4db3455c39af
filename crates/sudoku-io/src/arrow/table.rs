//! Record batches in memory, as a dataset.

use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use arrow_select::concat::concat_batches;

use super::arrays::weight;
use super::block::fill;
use super::columns::{find_layout, given_layout, sample_rows};
use crate::dataset::Dataset;
use crate::dialect::ReadOptions;
use crate::error::{Cause, Error, Stop};
use crate::layout::Layout;
use crate::rows::{Origin, Rows};
use crate::sync::lock;
use crate::text::printable;

const FORMAT: &str = "Arrow table";

/// A dataset of Arrow record batches. [`Row::line`](crate::Row::line) counts its rows from 1.
pub struct Table {
    origin: Arc<Origin>,
    batches: Vec<RecordBatch>,
    /// About how many bytes a row has.
    row_size: usize,
    rows: u64,
    next: Mutex<Place>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    block: u64,
    batch: usize,
    row_in_batch: usize,
    row: u64,
}

impl Table {
    /// Finds the columns as a file's are found. `name` is for messages.
    pub fn new(
        name: &str,
        schema: SchemaRef,
        batches: Vec<RecordBatch>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        Self::with_layout(name, &schema, batches, |batches| {
            let mut wanted = sample_rows(options);
            let starts = batches.iter().map_while(|batch| {
                let start = batch.slice(0, wanted.min(batch.num_rows()));
                wanted -= start.num_rows();
                (start.num_rows() > 0).then_some(start)
            });
            find_layout(FORMAT, &concat_batches(&schema, &starts.collect::<Vec<_>>())?, options)
        })
    }

    /// Takes the fields at these indices for the puzzles and the answers, without a look at the values.
    /// In a list, a number outside 0 to 9 makes its row malformed.
    pub fn with_roles(
        name: &str,
        schema: SchemaRef,
        batches: Vec<RecordBatch>,
        puzzle: usize,
        answer: Option<usize>,
    ) -> Result<Self, Error> {
        Self::with_layout(name, &schema, batches, |_| match puzzle.max(answer.unwrap_or(0)) {
            last if last < schema.fields().len() => {
                Ok(given_layout(FORMAT, &schema, puzzle, answer))
            }
            last => Err(Cause::Unclear(format!("there is no column {}", last + 1)).into()),
        })
    }

    /// Makes a row with no answer no success, as [`ReadOptions::answers`] does.
    pub fn needing_answers(mut self) -> Self {
        Arc::make_mut(&mut self.origin).layout.needs_answers = true;
        self
    }

    fn with_layout(
        name: &str,
        schema: &SchemaRef,
        mut batches: Vec<RecordBatch>,
        layout_of: impl FnOnce(&[RecordBatch]) -> Result<Layout, Stop>,
    ) -> Result<Self, Error> {
        let name = printable(name);
        batches.retain(|batch| batch.num_rows() > 0);
        let types = || schema.fields().iter().map(|field| field.data_type());
        if !batches
            .iter()
            .all(|batch| batch.columns().iter().map(|array| array.data_type()).eq(types()))
        {
            return Err(Stop::from(Cause::Unclear(
                "a batch does not have the table's types".into(),
            ))
            .in_file(&name));
        }
        let layout = layout_of(&batches).map_err(|stop| stop.in_file(&name))?;
        let start = batches.first().map(|first| first.slice(0, first.num_rows().min(64)));
        let row_size = start.map_or(0, |start| {
            start.columns().iter().map(|array| weight(array)).sum::<usize>() / start.num_rows()
        });
        Ok(Self {
            origin: Arc::new(Origin::new(name, layout)),
            rows: batches.iter().map(|batch| batch.num_rows() as u64).sum(),
            batches,
            row_size: row_size.max(81),
            next: Mutex::default(),
        })
    }
}

impl Dataset for Table {
    fn name(&self) -> &str {
        &self.origin.name
    }

    fn layout(&self) -> &Layout {
        &self.origin.layout
    }

    fn read(&self, rows: &mut Rows, size: usize) -> Option<(u64, Result<(), Error>)> {
        let mut next = lock(&self.next);
        let (place, batch) = (*next, self.batches.get(next.batch)?);
        let count = (size / self.row_size).clamp(1, batch.num_rows() - place.row_in_batch);
        (next.block, next.row, next.row_in_batch) =
            (place.block + 1, place.row + count as u64, place.row_in_batch + count);
        if next.row_in_batch == batch.num_rows() {
            (next.batch, next.row_in_batch) = (place.batch + 1, 0);
        }
        drop(next);
        rows.start(&self.origin);
        let filled = fill(rows, batch.slice(place.row_in_batch, count), place.row + 1);
        Some((place.block, filled.map_err(|error| Stop::from(error).in_file(self.name()))))
    }

    fn position(&self) -> (u64, Option<u64>) {
        (lock(&self.next).row * self.row_size as u64, Some(self.rows * self.row_size as u64))
    }

    fn rewind(&self) {
        *lock(&self.next) = Place::default();
    }
}
