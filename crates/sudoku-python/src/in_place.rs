//! The quickest jobs, whose workers write straight into the arrays that go back to Python.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use arrow_array::{ArrayRef, DictionaryArray, StringArray, UInt8Array, UInt32Array};
use fearless_simd::{Level, dispatch};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use sudoku_batch::core::{Engine, Grid, Status, Symmetry};
use sudoku_batch::io::{Dataset as _, Rows};
use sudoku_batch::{Judge, Pipeline};

use crate::buffers::Cells;
use crate::column::Column;
use crate::grids::{Form, no_room_for_null};
use crate::runner::{self, Threads, thread_count};
use crate::{convert, dataset};

/// Below this many rows, starting a thread costs more than it saves on easy puzzles.
const FEWEST_ROWS_PER_THREAD: usize = 256;

static STATUS_NAMES: LazyLock<ArrayRef> =
    LazyLock::new(|| Arc::new(StringArray::from_iter_values(Status::ALL.map(Status::name))));

/// An output whose parts threads claim, in any order. It holds the unclaimed ones by their starts.
struct Unclaimed<'a, T>(Mutex<BTreeMap<usize, &'a mut [T]>>);

impl<'a, T> Unclaimed<'a, T> {
    fn new(whole: &'a mut [T]) -> Self {
        Self(Mutex::new(BTreeMap::from([(0, whole)])))
    }

    fn claim(&self, start: usize, length: usize) -> &'a mut [T] {
        let mut parts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((&first, part)) = parts.range_mut(..=start).next_back().filter(|_| length > 0)
        else {
            return &mut [];
        };
        let (before, rest) = std::mem::take(part).split_at_mut(start - first);
        let (claimed, after) = rest.split_at_mut(length);
        *part = before;
        if !after.is_empty() {
            parts.insert(start + length, after);
        }
        claimed
    }
}

/// The solutions, the statuses and the guesses.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    puzzles: &Column,
    answers: Option<&Column>,
    needs_answers: bool,
    limit: u64,
    backend: &str,
    threads: Threads,
) -> PyResult<(Bound<'py, PyAny>, Column, Column)> {
    let (engine, input) =
        (convert::engine(backend)?, dataset::of_puzzles(puzzles, answers, needs_answers)?);
    let (form, length) = (Form::of(puzzles), puzzles.len());
    let cells = Cells::zeros(py, length)?;
    let (mut is_present, mut statuses, mut guesses) =
        (vec![false; length], vec![0; length], vec![0; length]);
    cells.fill(|solutions| {
        let (solutions, is_present) = (Unclaimed::new(solutions), Unclaimed::new(&mut is_present));
        let (statuses, guesses) = (Unclaimed::new(&mut statuses), Unclaimed::new(&mut guesses));
        let store = |rows: &Rows, judge: &Judge| {
            let Some(start) = rows.iter().next().map(|row| row.line() as usize - 1) else { return };
            let solutions = solutions.claim(start, rows.len());
            let (is_present, statuses, guesses) = (
                is_present.claim(start, rows.len()),
                statuses.claim(start, rows.len()),
                guesses.claim(start, rows.len()),
            );
            dispatch!(Level::new(), _simd => for (at, outcome) in judge.outcomes.iter().enumerate() {
                (statuses[at], guesses[at]) = (judge.judgements[at].status as u8, outcome.guesses());
                if let Some(solution) = outcome.solution() {
                    (solutions[at], is_present[at]) = (form.encode(solution), true);
                }
            });
        };
        runner::polling(py, |is_cancelled| {
            if length >= 2 * FEWEST_ROWS_PER_THREAD {
                let threads = thread_count(threads, length / FEWEST_ROWS_PER_THREAD);
                let pipeline = Pipeline::new(engine, threads).cancel_when(is_cancelled);
                return pipeline.judge_blocks(&input, limit, store);
            }
            let (mut judge, mut rows) = (Judge::new(engine), Rows::default());
            while let Some((_, read)) = input.read(&mut rows, 1 << 20) {
                read?;
                judge.judge(&rows, 0..rows.len(), limit, || !is_cancelled())?;
                store(&rows, &judge);
            }
            Ok(())
        })
    })?;
    let statuses = DictionaryArray::new(UInt8Array::from(statuses), STATUS_NAMES.clone());
    let [statuses, guesses]: [ArrayRef; 2] =
        [Arc::new(statuses), Arc::new(UInt32Array::from(guesses))];
    Ok((form.wrap(cells, &is_present)?, statuses.into(), guesses.into()))
}

/// Makes `copies` rows for each grid, by `make(grid, number of the output row)`.
fn map_grids<'py>(
    py: Python<'py>,
    grids: &Column,
    copies: NonZero<u64>,
    threads: Threads,
    make: impl Fn(&Grid, u64) -> Grid + Sync,
) -> PyResult<Bound<'py, PyAny>> {
    let (input, form) = (dataset::of_puzzles(grids, None, false)?, Form::of(grids));
    let length = usize::try_from(copies.get()).ok().and_then(|each| each.checked_mul(grids.len()));
    let length = length.ok_or_else(|| PyOverflowError::new_err("too many copies"))?;
    let cells = Cells::zeros(py, length)?;
    let mut is_present = vec![false; length];
    cells.fill(|made| {
        let (made, is_present) = (Unclaimed::new(made), Unclaimed::new(&mut is_present));
        let threads = thread_count(threads, length / FEWEST_ROWS_PER_THREAD);
        runner::polling(py, |is_cancelled| {
            let pipeline = Pipeline::new(Engine::default(), threads).cancel_when(is_cancelled);
            pipeline.for_each_slice(&input, copies, |rows, first_unit, units| {
                let (start, length) = (units.start as usize, (units.end - units.start) as usize);
                let slots =
                    made.claim(start, length).iter_mut().zip(is_present.claim(start, length));
                for (unit, (made, is_present)) in units.zip(slots) {
                    if let Some(grid) = rows.get(((unit - first_unit) / copies) as usize).grid() {
                        (*made, *is_present) = (form.encode(&make(grid, unit)), true);
                    }
                }
            })
        })
    })?;
    if let (Form::Numpy, Some(bad)) = (form, is_present.iter().position(|&is_present| !is_present))
    {
        return Err(no_room_for_null(bad / copies.get() as usize, "a value is outside 0 to 9"));
    }
    form.wrap(cells, &is_present)
}

#[pyfunction]
pub fn canonical<'py>(
    py: Python<'py>,
    grids: &Column,
    threads: Threads,
) -> PyResult<Bound<'py, PyAny>> {
    map_grids(py, grids, NonZero::<u64>::MIN, threads, |grid, _| grid.canonical())
}

/// Unlike the library's `augment`, this makes `copies` rows of a bad row too, so that answers and
/// indices still line up.
#[pyfunction]
pub fn augment<'py>(
    py: Python<'py>,
    grids: &Column,
    copies: NonZero<u64>,
    seed: u64,
    threads: Threads,
) -> PyResult<Bound<'py, PyAny>> {
    map_grids(py, grids, copies, threads, |grid, number| Symmetry::seeded(seed, number).apply(grid))
}
