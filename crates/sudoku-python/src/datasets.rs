//! The functions that make a dataset: from a file, or from a seed.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use numpy::PyReadwriteArray2;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use sudoku_batch::{GenerateOptions, Pipeline};
use sudoku_core::generate::{ClueSymmetry, Recipe};
use sudoku_core::{Engine, Grid};
use sudoku_io::{
    Answer, Batch, Cause, Destination, Encoder, Piece, Plan, ReadOptions, Reader, Value,
};

use crate::parallel::{interruptible, thread_count};
use crate::source::encode;

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn read_error(error: sudoku_io::Error) -> PyErr {
    match &error.cause {
        Cause::Io(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}

/// Returns the columns by name, and what the command line would warn of.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    column: Option<String>,
    answers: Option<String>,
) -> PyResult<(Bound<'_, PyDict>, Vec<String>)> {
    let reader = py
        .detach(|| Reader::open(path, &ReadOptions { column, answers, ..ReadOptions::default() }))
        .map_err(read_error)?;
    let layout = reader.layout();
    let mut plan = Plan::of_puzzles();
    if layout.has_answers() {
        plan.add("solution", sudoku_io::ColumnType::Grid);
    }
    plan.add_others(layout).settle(None);
    let lists: Vec<_> = plan.columns.iter().map(|_| PyList::empty(py)).collect();
    let text = |bytes: &[u8]| PyString::new(py, &String::from_utf8_lossy(bytes));
    let grid = |grid: &Grid| text(&encode(grid, true));

    let (mut batches, mut warnings) = (reader.batches(), Vec::new());
    while let Some(rows) = py.detach(|| batches.next()).transpose().map_err(read_error)? {
        py.check_signals()?;
        warnings.extend(rows.surplus().iter().map(|(_, what)| format!("{what} has no column")));
        for row in rows.iter() {
            let answer = layout.has_answers().then(|| match row.answer() {
                Answer::None => None,
                Answer::Grid(answer) => Some(grid(answer)),
                Answer::Unreadable(answer) => Some(text(&answer.text())),
            });
            let puzzle = Some(row.puzzle().map_or_else(|bad| text(&bad.text), grid));
            let mut values = [puzzle]
                .into_iter()
                .chain(answer)
                .chain(row.others().map(|value| Some(text(&value))));
            lists.iter().try_for_each(|list| list.append(values.next().flatten()))?;
        }
    }
    let count = lists[0].len() as u64;
    if let Some(declared) = layout.declared_rows.filter(|&declared| declared != count) {
        warnings.push(format!("the count line says {declared} rows, but the file has {count}"));
    }
    let columns = PyDict::new(py);
    for (planned, list) in plan.columns.iter().zip(lists) {
        columns.set_item(&planned.column.name, list)?;
    }
    Ok((columns, warnings))
}

/// Collects each row's puzzle and solution.
#[derive(Clone)]
struct Pairs {
    as_text: bool,
    cells: Vec<u8>,
}

impl Encoder for Pairs {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), sudoku_io::Error> {
        for value in (0..batch.len()).flat_map(|row| batch.added.iter().map(move |of| of(row))) {
            let grid = if let Value::Grid(grid) = value { grid } else { &Grid::EMPTY };
            piece.bytes.extend(encode(grid, self.as_text));
        }
        Ok(())
    }
}

impl Destination for Pairs {
    fn start(&mut self, _: Plan) -> Result<Arc<dyn Encoder>, sudoku_io::Error> {
        Ok(Arc::new(self.clone()))
    }

    fn write(&mut self, piece: &mut Piece) -> Result<(), sudoku_io::Error> {
        self.cells.append(&mut piece.bytes);
        Ok(())
    }
}

#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "only the Python half calls it")]
pub fn generate(
    seed: u64,
    clues: Option<(usize, usize)>,
    symmetry: &str,
    min_guesses: u32,
    patience: f64,
    threads: Option<NonZero<usize>>,
    as_text: bool,
    mut puzzles: PyReadwriteArray2<u8>,
    mut solutions: PyReadwriteArray2<u8>,
) -> PyResult<()> {
    let named = ClueSymmetry::ALL.into_iter().find(|known| known.name() == symmetry);
    let symmetry = named.ok_or_else(|| {
        value_error(format!(
            "symmetry must be one of {:?}",
            ClueSymmetry::ALL.map(ClueSymmetry::name)
        ))
    })?;
    let recipe = Recipe {
        clues: clues.map(|(fewest, most)| fewest..=most),
        symmetry,
        min_guesses,
        ..Recipe::default()
    };
    recipe.check(Engine::default().backend()).map_err(value_error)?;

    let py = puzzles.py();
    let rows = puzzles
        .as_slice_mut()?
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(solutions.as_slice_mut()?.as_chunks_mut().0);
    // Making a puzzle is about a hundred times the work of solving it.
    let threads = thread_count(threads, 100 * rows.len());
    let patience = Duration::try_from_secs_f64(patience).map_err(value_error)?;
    let options =
        GenerateOptions { recipe, ratings: None, count: rows.len() as u64, seed, patience };
    let mut pairs = Pairs { as_text, cells: Vec::new() };
    interruptible(py, |is_cancelled| {
        Pipeline::new(Engine::default(), threads)
            .cancel_when(is_cancelled)
            .generate(&options, &mut pairs)
    })?
    .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    for ((puzzle, solution), made) in rows.zip(pairs.cells.as_chunks::<81>().0.chunks(2)) {
        (*puzzle, *solution) = (made[0], made[1]);
    }
    Ok(())
}
