//! Turns Python's arguments into the library's values, and the library's errors into Python's.

use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sudoku_batch::Error;
use sudoku_batch::core::Engine;
use sudoku_batch::io::Cause;
use sudoku_batch::rate::Rating;

/// The flags that the library's messages advise, and their keywords.
const FLAGS: [(&str, &str); 9] = [
    ("--column", "column="),
    ("--answers", "answers="),
    ("--source", "source="),
    ("--delimiter", "delimiter="),
    ("--sniff", "sniff="),
    ("--only", "only="),
    ("--format", "format="),
    ("--plus-one", "plus_one=True"),
    ("--no-plus-one", "plus_one=False"),
];

pub fn in_python_terms(message: impl ToString) -> String {
    FLAGS
        .iter()
        .fold(message.to_string(), |message, (flag, keyword)| message.replace(flag, keyword))
}

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(in_python_terms(error))
}

pub fn job_error(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Io(error) => match &error.cause {
            Cause::Io(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
            _ => value_error(error),
        },
        error @ (Error::Stalled { .. } | Error::Threads(_)) => {
            PyRuntimeError::new_err(error.to_string())
        }
        error => value_error(error),
    }
}

/// The one of `all` that has this name. `keyword` is for the message.
pub fn one_of<T: Copy>(
    keyword: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    asked: &str,
) -> PyResult<T> {
    all.iter().copied().find(|&each| name(each).eq_ignore_ascii_case(asked)).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        value_error(format!("{keyword} must be one of {}, not {asked:?}", names.join(", ")))
    })
}

pub fn parsed<T: FromStr<Err: ToString>>(keyword: &str, text: &str) -> PyResult<T> {
    text.parse()
        .map_err(|error: T::Err| value_error(format!("{keyword}={text:?}: {}", error.to_string())))
}

pub fn engine(backend: &str) -> PyResult<Engine> {
    backend.parse().and_then(Engine::new).map_err(value_error)
}

/// The least and the most. Either may be open.
pub type Bounds<T> = Option<(Option<T>, Option<T>)>;

pub fn counts(bounds: Bounds<usize>) -> Option<RangeInclusive<usize>> {
    bounds.map(|(least, most)| least.unwrap_or(0)..=most.unwrap_or(usize::MAX))
}

pub fn rating(number: f64) -> PyResult<Rating> {
    // Arithmetic leaves a tenth slightly off.
    parsed("rating", &((number * 1e6).round() / 1e6).to_string())
}

pub fn ratings(bounds: Bounds<f64>) -> PyResult<Option<RangeInclusive<Rating>>> {
    let Some((least, most)) = bounds else { return Ok(None) };
    Ok(Some(least.map_or(Ok(Rating::MIN), rating)?..=most.map_or(Ok(Rating::MAX), rating)?))
}
