//! The functions that take a container of puzzles. They fill arrays that the caller has made.

use std::num::NonZero;

use fearless_simd::{Level, dispatch};
use numpy::{PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_core::{Backend, Engine, Grid, Outcome, Status, Symmetry};

use crate::parallel::{for_each, thread_count};
use crate::source::{Batch, Kind, Source, encode, with_source};

/// Enough rows to keep the engine's lanes full, and few enough to stay in the L2 cache.
const ROWS_PER_JOB: usize = 4096;

fn rows_per_job(rows: usize, threads: usize) -> usize {
    rows.div_ceil(threads).clamp(1, ROWS_PER_JOB)
}

fn check_length(what: &str, found: usize, expected: usize) -> PyResult<()> {
    (found == expected)
        .then_some(())
        .ok_or_else(|| PyValueError::new_err(format!("expected {expected} {what}, found {found}")))
}

#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "only the Python half calls it")]
pub fn solve(
    puzzles: &Bound<PyAny>,
    answers: Option<&Bound<PyAny>>,
    limit: u64,
    backend: &str,
    threads: Option<NonZero<usize>>,
    mut solutions: PyReadwriteArray2<u8>,
    mut statuses: PyReadwriteArray1<u8>,
    mut guesses: PyReadwriteArray1<u32>,
) -> PyResult<()> {
    let py = puzzles.py();
    let engine = backend
        .parse()
        .and_then(Engine::new)
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    let (solutions, statuses, guesses) = (
        solutions.as_slice_mut()?.as_chunks_mut().0,
        statuses.as_slice_mut()?,
        guesses.as_slice_mut()?,
    );
    let mut run = |puzzles: &dyn Source, answers: Option<&dyn Source>| {
        check_length("puzzles", puzzles.len(), statuses.len())?;
        answers
            .iter()
            .try_for_each(|answers| check_length("answers", answers.len(), puzzles.len()))?;
        let threads = thread_count(threads, puzzles.len());
        // One puzzle can take the reference solver seconds, and Ctrl-C waits for the job.
        let size = if engine.backend() == Backend::Reference {
            1
        } else {
            rows_per_job(puzzles.len(), threads)
        };
        let jobs = (0..)
            .step_by(size)
            .zip(solutions.chunks_mut(size))
            .zip(statuses.chunks_mut(size))
            .zip(guesses.chunks_mut(size));
        for_each(py, threads, jobs, || {
            let (mut engine, mut batches, mut outcomes) =
                (engine.clone(), <[Batch; 2]>::default(), Vec::new());
            move |(((first, solutions), statuses), guesses): (((usize, _), &mut [u8]), _)| {
                for (batch, source) in batches.iter_mut().zip([puzzles].into_iter().chain(answers))
                {
                    batch.read(source, first..first + statuses.len());
                }
                solve_rows(
                    &mut engine,
                    limit,
                    &batches,
                    &mut outcomes,
                    puzzles.is_text(),
                    (solutions, statuses, guesses),
                );
            }
        })
    };
    with_source(puzzles, |puzzles| match answers {
        Some(answers) => with_source(answers, |answers| run(puzzles, Some(answers))),
        None => run(puzzles, None),
    })
}

/// `answers` is empty if there are none to check.
fn solve_rows(
    engine: &mut Engine,
    limit: u64,
    [puzzles, answers]: &[Batch; 2],
    outcomes: &mut Vec<Outcome>,
    as_text: bool,
    (solutions, statuses, guesses): (&mut [[u8; 81]], &mut [u8], &mut [u32]),
) {
    engine.count_all(&puzzles.grids, limit, outcomes);
    dispatch!(Level::new(), _simd => for (row, (outcome, puzzle)) in outcomes.iter().zip(&puzzles.grids).enumerate() {
        let is_wrong = match answers.kinds.get(row) {
            None | Some(Kind::Missing) => false,
            Some(_) => !outcome.accepts(puzzle, &answers.grids[row]),
        };
        statuses[row] = match outcome.status(puzzle) {
            _ if puzzles.kinds[row] != Kind::Grid => Status::Malformed,
            Status::Solved if is_wrong => Status::Mismatch,
            status => status,
        } as u8;
        guesses[row] = outcome.guesses();
        if let Some(solution) = outcome.solution() {
            solutions[row] = encode(solution, as_text);
        }
    });
}

/// Writes `copies` rows for each grid, by `make(grid, number of the output row)`.
fn map_grids(
    grids: &Bound<PyAny>,
    copies: usize,
    threads: Option<NonZero<usize>>,
    mut cells: PyReadwriteArray2<u8>,
    mut present: PyReadwriteArray1<bool>,
    make: impl Fn(&Grid, usize) -> Grid + Sync,
) -> PyResult<()> {
    let (py, cells, present) =
        (grids.py(), cells.as_slice_mut()?.as_chunks_mut().0, present.as_slice_mut()?);
    with_source(grids, |grids| {
        check_length("rows", grids.len() * copies, present.len())?;
        let threads = thread_count(threads, present.len());
        let size = rows_per_job(present.len(), threads);
        let jobs = (0..).step_by(size).zip(cells.chunks_mut(size)).zip(present.chunks_mut(size));
        let make = &make;
        for_each(py, threads, jobs, || {
            let mut batch = Batch::default();
            move |((first, cells), present): ((usize, &mut [[u8; 81]]), &mut [bool])| {
                batch.read(grids, first / copies..(first + present.len()).div_ceil(copies));
                for ((number, cells), present) in (first..).zip(cells).zip(present) {
                    let row = number / copies - first / copies;
                    if batch.kinds[row] == Kind::Grid {
                        (*cells, *present) =
                            (encode(&make(&batch.grids[row], number), grids.is_text()), true);
                    }
                }
            }
        })
    })
}

#[pyfunction]
pub fn canonical(
    grids: &Bound<PyAny>,
    threads: Option<NonZero<usize>>,
    cells: PyReadwriteArray2<u8>,
    present: PyReadwriteArray1<bool>,
) -> PyResult<()> {
    map_grids(grids, 1, threads, cells, present, |grid, _| grid.canonical())
}

#[pyfunction]
pub fn augment(
    grids: &Bound<PyAny>,
    copies: NonZero<usize>,
    seed: u64,
    threads: Option<NonZero<usize>>,
    cells: PyReadwriteArray2<u8>,
    present: PyReadwriteArray1<bool>,
) -> PyResult<()> {
    map_grids(grids, copies.get(), threads, cells, present, |grid, number| {
        Symmetry::seeded(seed, number as u64).apply(grid)
    })
}
