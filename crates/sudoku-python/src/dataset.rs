//! What a job reads: files, a table in memory, or bare puzzles.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema, SchemaRef};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::input::AnyRecordBatch;
use sudoku_batch::Positions;
use sudoku_batch::io::arrow::Table;
use sudoku_batch::io::{self, Input, ReadOptions, Reader, SourceKind};

use crate::column::Column;
use crate::convert::{job_error, one_of, parsed, value_error};

/// The name of anything in memory, for messages.
const NAME: &str = "<memory>";

/// An open dataset, for one job.
#[pyclass(frozen)]
pub struct Dataset {
    pub rows: Box<dyn io::Dataset + Send>,
    /// The number of rows, if it is in memory.
    pub length: Option<usize>,
}

fn read_options(keywords: &Bound<PyDict>) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    for (keyword, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let text = value.str()?.to_string();
        match keyword.extract()? {
            "column" => options.column = Some(text),
            "answers" => options.answers = Some(text),
            "source" => {
                options.source = Some(one_of("source", &SourceKind::ALL, SourceKind::name, &text)?);
            }
            "delimiter" => options.delimiter = Some(parsed("delimiter", &text)?),
            "header" => options.header = value.extract()?,
            "pairs" => options.pairs = value.extract()?,
            "plus_one" => options.plus_one = value.extract()?,
            "sniff" => options.sniff = value.extract()?,
            "file_column" => options.file_column = Some(value.extract()?),
            other => return Err(PyTypeError::new_err(format!("unexpected keyword {other:?}"))),
        }
    }
    Ok(options)
}

/// The columns side by side, cut wherever one of them starts a new chunk.
fn batches(columns: &[(&str, &Column)]) -> PyResult<(SchemaRef, Vec<RecordBatch>)> {
    let length = columns.first().ok_or_else(|| value_error("the table has no columns"))?.1.len();
    if let Some((name, other)) = columns.iter().find(|(_, column)| column.len() != length) {
        return Err(value_error(format!(
            "expected {length} rows of {name}, found {}",
            other.len()
        )));
    }
    let field =
        |(name, column): &(&str, &Column)| Field::new(*name, column.data_type().clone(), true);
    let schema = Arc::new(Schema::new(Vec::from_iter(columns.iter().map(field))));
    // Each column's remaining chunks, and the rows already taken from the first of them.
    let mut cursors: Vec<_> = columns.iter().map(|(_, column)| (&column.chunks[..], 0)).collect();
    let (mut batches, mut left) = (Vec::new(), length);
    while left > 0 {
        let mut rows = left;
        for (chunks, taken) in &mut cursors {
            while chunks[0].len() == *taken {
                (*chunks, *taken) = (&chunks[1..], 0);
            }
            rows = rows.min(chunks[0].len() - *taken);
        }
        let arrays = cursors.iter().map(|(chunks, taken)| chunks[0].slice(*taken, rows)).collect();
        batches.push(RecordBatch::try_new(schema.clone(), arrays).map_err(value_error)?);
        cursors.iter_mut().for_each(|(_, taken)| *taken += rows);
        left -= rows;
    }
    Ok((schema, batches))
}

/// Puzzles and perhaps their answers, of which nothing is guessed.
pub fn of_puzzles(
    puzzles: &Column,
    answers: Option<&Column>,
    needs_answers: bool,
) -> PyResult<Table> {
    let (schema, batches) = match answers {
        Some(answers) => batches(&[("puzzle", puzzles), ("answers", answers)]),
        None => batches(&[("puzzle", puzzles)]),
    }?;
    let table =
        Table::with_roles(NAME, schema, batches, 0, answers.map(|_| 1)).map_err(job_error)?;
    Ok(if needs_answers { table.needing_answers() } else { table })
}

impl Dataset {
    fn in_memory(
        (schema, batches): (SchemaRef, Vec<RecordBatch>),
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let length = Some(batches.iter().map(RecordBatch::num_rows).sum());
        let table = Table::new(NAME, schema, batches, &read_options(options)?);
        Ok(Self { rows: Box::new(table.map_err(job_error)?), length })
    }
}

#[pymethods]
impl Dataset {
    #[staticmethod]
    fn of_files(paths: Vec<PathBuf>, options: &Bound<PyDict>, rewindable: bool) -> PyResult<Self> {
        let (py, options) = (options.py(), ReadOptions { rewindable, ..read_options(options)? });
        let reader = py.detach(|| Reader::open_all(paths.into_iter().map(Input::Path), &options));
        Ok(Self { rows: Box::new(reader.map_err(job_error)?), length: None })
    }

    #[staticmethod]
    fn of_arrow(table: AnyRecordBatch, options: &Bound<PyDict>) -> PyResult<Self> {
        let (batches, schema) = table.into_table()?.into_inner();
        Self::in_memory((schema, batches), options)
    }

    #[staticmethod]
    fn of_columns(
        columns: Vec<(String, Bound<Column>)>,
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let columns: Vec<_> =
            columns.iter().map(|(name, column)| (&**name, column.get())).collect();
        Self::in_memory(batches(&columns)?, options)
    }

    #[staticmethod]
    fn of_puzzles(
        puzzles: &Column,
        answers: Option<&Column>,
        needs_answers: bool,
    ) -> PyResult<Self> {
        let table = of_puzzles(puzzles, answers, needs_answers)?;
        Ok(Self { rows: Box::new(table), length: Some(puzzles.len()) })
    }

    /// The positions in `text`, if it has pencilmarks.
    #[staticmethod]
    fn of_pencilmarks(text: &str) -> Option<Self> {
        Some(Self { rows: Box::new(Positions::find(NAME, text)?), length: Some(1) })
    }

    #[getter]
    fn layout(&self) -> String {
        let layout = self.rows.layout();
        layout.remarks.iter().fold(layout.to_string(), |text, remark| format!("{text}; {remark}"))
    }

    #[getter]
    fn declared_rows(&self) -> Option<u64> {
        self.rows.layout().declared_rows
    }

    #[getter]
    fn needs_answers(&self) -> bool {
        self.rows.layout().needs_answers
    }
}
