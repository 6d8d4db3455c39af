//! The functions that make a dataset: from a file, or from a seed.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use numpy::PyReadwriteArray2;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use sudoku_core::generate::{ClueSymmetry, Order, Recipe};
use sudoku_core::{Engine, Grid};
use sudoku_io::{Answer, Cause, Notes, ReadOptions, Reader, column_names};

use crate::parallel::{on_threads, thread_count};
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
    let reader =
        py.detach(|| Reader::open(path, &ReadOptions { column, answers })).map_err(read_error)?;
    let layout = reader.layout();
    let own = layout.grid_columns();
    let mut names = layout.other_columns();
    let mut lists: Vec<_> = (0..own.len() + names.len()).map(|_| PyList::empty(py)).collect();
    let text = |bytes: &[u8]| PyString::new(py, &String::from_utf8_lossy(bytes));
    let grid = |grid: &Grid| text(&encode(grid, true));

    let (mut batches, mut count, mut notes) = (reader.batches(), 0, Notes::default());
    while let Some(rows) = py.detach(|| batches.next()).transpose().map_err(read_error)? {
        py.check_signals()?;
        notes.add(rows.notes());
        for row in rows.iter() {
            let answer = layout.has_answers().then(|| match row.answer() {
                Answer::None => None,
                Answer::Grid(answer) => Some(grid(answer)),
                Answer::Unreadable(answer) => Some(text(answer)),
            });
            let puzzle = Some(row.puzzle().map_or_else(|bad| text(bad.text), grid));
            let mut values = [puzzle]
                .into_iter()
                .chain(answer)
                .chain(row.others().map(|value| Some(text(value))));
            lists.iter().try_for_each(|list| list.append(values.next().flatten()))?;
            for surplus in values {
                names.push(format!("column_{}", lists.len() + 1));
                lists.push(PyList::new(
                    py,
                    (0..count).map(|_| None).chain([surplus]).collect::<Vec<_>>(),
                )?);
            }
            count += 1;
        }
    }
    let columns = PyDict::new(py);
    column_names(own, &names)
        .into_iter()
        .zip(lists)
        .try_for_each(|(name, list)| columns.set_item(name, list))?;
    Ok((columns, reader.warnings(&notes, count as u64)))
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
    let order = Order::new(
        recipe,
        seed,
        rows.len() as u64,
        threads,
        Duration::try_from_secs_f64(patience).map_err(value_error)?,
    );
    let batches = Mutex::new(Vec::new());
    on_threads(py, threads, |keep_going| {
        for batch in order.batches(Engine::default(), |_| keep_going()) {
            let has_failed = batch.1.is_err();
            batches.lock().unwrap_or_else(PoisonError::into_inner).push(batch);
            if has_failed {
                break;
            }
        }
    })?;

    let mut batches = batches.into_inner().unwrap_or_else(PoisonError::into_inner);
    batches.sort_by_key(|&(number, _)| number);
    let batches = batches.into_iter().map(|(_, batch)| batch).collect::<Result<Vec<_>, _>>();
    for ((puzzle, solution), made) in rows.zip(
        batches.map_err(|error| PyRuntimeError::new_err(error.to_string()))?.into_iter().flatten(),
    ) {
        (*puzzle, *solution) =
            (encode(&made.puzzle, as_text), encode(&made.solution.unwrap_or_default(), as_text));
    }
    Ok(())
}
