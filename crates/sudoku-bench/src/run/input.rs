//! The file of puzzles that a program is given.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sudoku_io::{CsvBuffer, scan};
use tempfile::TempPath;

use super::program::Program;
use crate::cleanup::Scratch;
use crate::dataset::{Case, Dataset};
use crate::error::Result;
use crate::sizing::Sizes;
use crate::workload::{MOST_PUZZLES, Workload};

/// How the puzzles are written for a command. By default they are one a line, with no answers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feeding {
    /// The character for an empty cell. Otherwise it is `0` if the user's file has that, or `.`.
    pub blank: Option<u8>,
    /// Give it the user's file unchanged, for a solver that reads only that layout.
    pub as_is: bool,
}

pub struct Input<'a> {
    pub path: PathBuf,
    pub cases: Cow<'a, [Case]>,
    /// The hashes of outputs that were found right, which need no second check.
    pub right_outputs: HashSet<u128>,
    /// `None` for the user's own file.
    temporary: Option<TempPath>,
    modified: Option<SystemTime>,
}

impl<'a> Input<'a> {
    pub fn write(cases: Vec<Case>, blank: u8, scratch: &Scratch) -> Result<Self> {
        let mut text = CsvBuffer::new(blank);
        cases.iter().for_each(|case| text.grid(&case.puzzle).end_row());
        let (mut file, temporary) = tempfile::Builder::new()
            .prefix("puzzles-")
            .suffix(".txt")
            .tempfile_in(scratch.path())?
            .into_parts();
        file.write_all(text.as_bytes())?;
        // A file's clock is coarse, and would miss a change that came at once.
        file.set_modified(SystemTime::UNIX_EPOCH)?;
        Ok(Self::new(temporary.to_path_buf(), cases.into(), Some(temporary)))
    }

    fn users_file(path: &Path, dataset: &'a Dataset) -> Self {
        // An absolute path cannot be taken for a flag.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self::new(path, Cow::Borrowed(&dataset.cases), None)
    }

    fn new(path: PathBuf, cases: Cow<'a, [Case]>, temporary: Option<TempPath>) -> Self {
        Self { modified: modified(&path), path, cases, right_outputs: HashSet::new(), temporary }
    }

    pub fn is_users_file(&self) -> bool {
        self.temporary.is_none()
    }

    pub fn has_changed(&self) -> bool {
        modified(&self.path) != self.modified
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Makes the input for one run after another.
pub struct Feed<'a> {
    workload: &'a Workload<'a>,
    scratch: &'a Scratch,
    pub blank: u8,
    /// The user's file, if a run of all its puzzles reads it as it is.
    file: Option<&'a Path>,
    /// Every run reads that file.
    pub is_file_only: bool,
    window: Range<usize>,
    input: Option<Input<'a>>,
}

impl<'a> Feed<'a> {
    /// Runs get windows of the workload, unless `feeding` says otherwise.
    pub fn new(workload: &'a Workload<'a>, feeding: Feeding, scratch: &'a Scratch) -> Self {
        let path = workload.dataset.path.as_deref();
        let file = path.filter(|_| feeding.as_is);
        let has_zeros = path.is_some_and(has_zeros_for_blanks);
        let blank = feeding.blank.unwrap_or(if has_zeros { b'0' } else { b'.' });
        let is_file_only = file.is_some();
        Self { workload, scratch, blank, file, is_file_only, window: 0..0, input: None }
    }

    /// `sudoku-batch` reads any layout, and reading it is part of the job. So a run of as many
    /// puzzles as the user's file has reads that file.
    #[must_use]
    pub fn with_file_for(self, program: &Program) -> Self {
        let file = self.workload.dataset.path.as_deref().filter(|_| program.is_sudoku_batch());
        Self { file: self.file.or(file), ..self }
    }

    pub fn sizes(&self) -> Sizes {
        let whole = match self.file {
            Some(_) => self.workload.dataset.cases.len(),
            None => self.workload.round_length().min(MOST_PUZZLES),
        };
        if self.is_file_only {
            Sizes { least: whole, whole, most: whole }
        } else {
            Sizes { least: 1, whole, most: MOST_PUZZLES }
        }
    }

    /// How far into the workload the runs have come.
    pub fn reached(&self) -> usize {
        self.window.end
    }

    /// Moves on to the input of the next run.
    pub fn advance(&mut self, size: usize) -> Result<()> {
        let file = self.file.filter(|_| size == self.sizes().whole);
        let window = match file {
            Some(_) => 0..size,
            None => self.workload.window_after(&self.window, size),
        };
        let input = match (self.input.take().filter(|_| window == self.window), file) {
            (Some(same), _) => same,
            (None, Some(file)) => Input::users_file(file, self.workload.dataset),
            (None, None) => {
                Input::write(self.workload.cases(window.clone()), self.blank, self.scratch)?
            }
        };
        self.window = window;
        self.input = Some(input);
        Ok(())
    }

    pub fn input(&mut self) -> &mut Input<'a> {
        self.input.as_mut().expect("`advance` comes first")
    }
}

/// A solver that was written for this file may know no other blank.
fn has_zeros_for_blanks(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
    let first_puzzle = scan::grids(&start).find(|found| found.grid.clues() < 81);
    first_puzzle.is_some_and(|found| start[found.span].contains(&b'0'))
}
