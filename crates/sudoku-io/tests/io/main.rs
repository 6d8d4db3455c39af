//! Tests of the public API. Every property test is seeded.

mod accounting;
#[cfg(feature = "parquet")]
mod binary;
mod containers;
mod damage;
mod kinds;
mod layouts;
mod properties;
mod scanner;
mod writing;

use std::io::{Cursor, Read};

use sudoku_io::{Answer, Dataset, Error, ReadOptions, Reader, Rows};

const DATASET: &str = include_str!("../minimal.csv");

/// Puzzles with `.` blanks, and their solutions.
fn pairs(count: usize) -> Vec<(&'static str, &'static str)> {
    DATASET.lines().skip(1).take(count).map(|line| line.split_once(',').unwrap()).collect()
}

/// `head`, then what `row` makes of each index, puzzle and solution.
fn file(count: usize, head: &str, row: impl Fn(usize, &str, &str) -> String) -> String {
    let rows = pairs(count)
        .into_iter()
        .enumerate()
        .map(|(index, (puzzle, solution))| row(index, puzzle, solution));
    head.to_owned() + &rows.collect::<String>()
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    line: u64,
    /// The puzzle, or the fault.
    puzzle: Result<String, String>,
    answer: Option<String>,
    others: Vec<String>,
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Reader, Error> {
    open_with(bytes, None, None)
}

fn open_with(
    bytes: impl AsRef<[u8]>,
    column: Option<&str>,
    answers: Option<&str>,
) -> Result<Reader, Error> {
    let options = ReadOptions {
        column: column.map(Into::into),
        answers: answers.map(Into::into),
        ..ReadOptions::default()
    };
    Reader::from_stream("in", Cursor::new(bytes.as_ref().to_vec()), &options)
}

fn rows_of(reader: &Reader, block_size: usize) -> Result<Vec<Row>, Error> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut rows, mut all) = (Rows::default(), Vec::new());
    while let Some((_, read)) = reader.read(&mut rows, block_size) {
        read?;
        all.extend(rows.iter().map(|row| Row {
            line: row.line(),
            puzzle: row.puzzle().map(ToString::to_string).map_err(|bad| bad.fault.to_string()),
            answer: match row.answer() {
                Answer::None => None,
                Answer::Grid(grid) => Some(grid.to_string()),
                Answer::Unreadable(value) => Some(text(&value.text())),
            },
            others: row.others().map(|value| text(&value)).collect(),
        }));
    }
    Ok(all)
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Row> {
    rows_of(&open(bytes).unwrap(), 1 << 16).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    open(bytes).and_then(|reader| rows_of(&reader, 1 << 16)).unwrap_err().to_string()
}

/// A pipe that gives at most `most` bytes to each read.
struct Trickle {
    bytes: Cursor<Vec<u8>>,
    most: usize,
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.most);
        self.bytes.read(&mut buffer[..length])
    }
}
