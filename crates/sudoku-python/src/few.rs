//! One string a call, or a few, where making a table would cost more than solving.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sudoku_batch::core::{Engine, Grid, Outcome};
use sudoku_batch::io::scan::answer_in;
use sudoku_batch::io::{Answer, Fault, Value, parse_grid};
use sudoku_batch::{Grade, Judgement, Marks, Reason};

use crate::lists::text_of;
use crate::{convert, runner};

type Text<'py> = Bound<'py, PyString>;

fn read_reply(reply: Option<&Text>) -> Result<Grid, Fault> {
    reply.map_or(Err(Fault::Missing), |reply| answer_in(text_of(reply).as_bytes()))
}

fn as_answer(read: &Result<Grid, Fault>) -> Answer<'_> {
    match read {
        Ok(grid) => Answer::Grid(grid),
        Err(Fault::Missing) => Answer::None,
        Err(_) => Answer::Unreadable(Value::Null),
    }
}

fn read_puzzle(text: &Text) -> Option<Grid> {
    parse_grid(text_of(text).as_bytes()).ok()
}

fn search(py: Python, engine: &mut Engine, puzzles: &[Grid], limit: u64) -> PyResult<Vec<Outcome>> {
    runner::polling(py, |is_cancelled| {
        let mut outcomes = Vec::new();
        engine.count_all_while(puzzles, limit, &mut outcomes, || !is_cancelled())?;
        Ok(outcomes)
    })
}

fn to_text<'py>(py: Python<'py>, grid: Option<&Grid>) -> PyResult<Option<Text<'py>>> {
    grid.map(|grid| PyString::from_bytes(py, &grid.to_ascii(b'.'))).transpose()
}

/// Whether there is a grid anywhere in `text`.
#[pyfunction]
pub fn has_grid(text: Text) -> bool {
    read_reply(Some(&text)).is_ok()
}

/// The solution, the status and the guesses.
#[pyfunction]
pub fn solve_one<'py>(
    puzzle: Text<'py>,
    answer: Option<Text>,
    limit: u64,
    backend: &str,
) -> PyResult<(Option<Text<'py>>, &'static str, u32)> {
    let (py, puzzle) = (puzzle.py(), read_puzzle(&puzzle));
    let outcome = search(py, &mut convert::engine(backend)?, puzzle.as_slice(), limit)?
        .pop()
        .unwrap_or_default();
    let read = read_reply(answer.as_ref());
    let judgement = Judgement::new(puzzle.as_ref(), as_answer(&read), &outcome, answer.is_some());
    Ok((to_text(py, outcome.solution())?, judgement.status.name(), outcome.guesses()))
}

type Solved<'py> = (Vec<Option<Text<'py>>>, Vec<&'static str>, Vec<u32>);

/// The solutions, the statuses and the guesses, if every item is a grid.
#[pyfunction]
pub fn solve_few<'py>(
    items: Bound<'py, PyList>,
    limit: u64,
    backend: &str,
) -> PyResult<Option<Solved<'py>>> {
    let puzzles = items.iter().map(|item| read_puzzle(item.cast().ok()?));
    let Some(puzzles) = puzzles.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let outcomes = search(items.py(), &mut convert::engine(backend)?, &puzzles, limit)?;
    let solved = puzzles.iter().zip(&outcomes).map(|(puzzle, outcome)| {
        let status = Judgement::new(Some(puzzle), Answer::None, outcome, false).status;
        Ok((to_text(items.py(), outcome.solution())?, status.name(), outcome.guesses()))
    });
    solved.collect::<PyResult<_>>().map(Some)
}

/// The fields of Python's `Score`, in its order.
#[derive(IntoPyObject)]
pub struct Scored<'py>(
    &'static str,
    Option<String>,
    u8,
    u8,
    Option<Text<'py>>,
    Option<f64>,
    Option<f64>,
    Option<(f64, f64)>,
);

#[pyfunction]
pub fn score_one<'py>(puzzle: Text<'py>, reply: Option<Text>) -> PyResult<Scored<'py>> {
    let (py, puzzle) = (puzzle.py(), read_puzzle(&puzzle));
    let (mut engine, read) = (Engine::default(), read_reply(reply.as_ref()));
    let outcome = search(py, &mut engine, puzzle.as_slice(), 2)?.pop().unwrap_or_default();
    let answer = as_answer(&read);
    let grade = puzzle.and_then(|puzzle| Grade::new(&puzzle, answer, &outcome, &mut engine));
    let mut marks = Marks::default();
    marks.count(grade);
    let status = Judgement::new(puzzle.as_ref(), answer, &outcome, true).status;
    Ok(Scored(
        Grade::verdict_name(grade),
        Reason::describe(grade, status, puzzle.as_ref(), read.as_ref().ok()),
        marks.right_cells as u8,
        marks.blank_cells as u8,
        to_text(py, read.as_ref().ok())?,
        marks.accuracy(),
        marks.cell_accuracy(),
        marks.accuracy_interval().map(Into::into),
    ))
}
