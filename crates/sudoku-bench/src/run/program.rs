//! A solver that runs as a process: how it is started, and where its answers are.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use sudoku_io::printable;

use crate::dataset::{Case, Dataset};
use crate::error::{Error, Result};

/// A solver that runs as a process, without a shell.
#[derive(Clone, Debug)]
pub struct Program {
    words: Vec<Vec<Piece>>,
    /// Further words for a run on the user's own file.
    file_flags: Vec<OsString>,
    /// Exit codes beside 0 that mean it did its work.
    pub(crate) allowed_exits: Vec<i32>,
    pub(crate) answers: Answers,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(OsString),
    InputPath,
    OutputPath,
}

/// What a program's output holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answers {
    /// Solutions in order, in any text.
    Grids,
    /// The CSV of `sudoku-batch solve`, with a status for each puzzle.
    SolveRows,
    Unchecked,
}

impl Program {
    /// Anyone's solver, from a command line that is split into words as a shell would split it.
    ///
    /// It gets the puzzles at `{}`, or on stdin if there is none. It answers at `{out}`, or on
    /// stdout if there is none.
    pub fn command(line: &str) -> Result<Self> {
        // Split first, so that no file name can change the words.
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| Error::Program {
            command: printable(line),
            failure: "is empty or has an unclosed quote".into(),
        })?;
        Ok(Self {
            words: words.iter().map(|word| pieces(word)).collect(),
            file_flags: Vec::new(),
            allowed_exits: Vec::new(),
            answers: Answers::Grids,
        })
    }

    /// `binary solve`, of any release. `file_flags` tell it how to read the user's own file.
    pub fn sudoku_batch(binary: &Path, threads: usize, file_flags: &[OsString]) -> Self {
        let solve = Self {
            words: vec![vec![Piece::Text(binary.into())]],
            file_flags: file_flags.to_vec(),
            // It exits with 1 when some puzzle is not a proper one. Its rows show if that is true.
            allowed_exits: vec![1],
            answers: Answers::SolveRows,
        };
        solve.with(&["solve", "{}", "-q", "-j", &threads.to_string()])
    }

    /// Accepts these exit codes too.
    #[must_use]
    pub fn allowing_exits(mut self, codes: &[i32]) -> Self {
        self.allowed_exits.extend(codes);
        self
    }

    /// Ignores its output. Every result then says so.
    #[must_use]
    pub fn unchecked(self) -> Self {
        Self { answers: Answers::Unchecked, ..self }
    }

    pub(crate) fn with(mut self, words: &[&str]) -> Self {
        self.words.extend(words.iter().map(|word| pieces(word)));
        self
    }

    pub(crate) fn is_checked(&self) -> bool {
        self.answers != Answers::Unchecked
    }

    pub(crate) fn is_sudoku_batch(&self) -> bool {
        self.answers == Answers::SolveRows
    }

    pub(crate) fn reads_stdin(&self) -> bool {
        !self.words.iter().flatten().any(|piece| *piece == Piece::InputPath)
    }

    pub(crate) fn writes_stdout(&self) -> bool {
        !self.words.iter().flatten().any(|piece| *piece == Piece::OutputPath)
    }

    /// Refuses a dataset on which printing nothing would be right.
    pub(crate) fn ensure_checkable(&self, dataset: &Dataset) -> Result<()> {
        if self.answers != Answers::Grids || dataset.cases.iter().any(Case::is_solvable) {
            return Ok(());
        }
        Err(Error::Unusable {
            file: dataset.name().into(),
            cause: "no puzzle has a solution, so a command's output cannot be checked; \
                    --no-check times it all the same"
                .into(),
        })
    }

    /// The program and its arguments.
    pub(crate) fn words(&self, input: &Path, output: &Path, is_users_file: bool) -> Vec<OsString> {
        let word = |pieces: &Vec<Piece>| -> OsString {
            let texts = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.as_os_str(),
                Piece::InputPath => input.as_os_str(),
                Piece::OutputPath => output.as_os_str(),
            });
            texts.collect()
        };
        let flags = if is_users_file { &self.file_flags[..] } else { &[] };
        self.words.iter().map(word).chain(flags.iter().cloned()).collect()
    }

    /// The words, with their placeholders.
    pub(crate) fn template(&self) -> Vec<OsString> {
        self.words(Path::new("{}"), Path::new("{out}"), false)
    }

    /// The command line, safe to print.
    pub(crate) fn line(&self) -> String {
        printable(&self.template().join(OsStr::new(" ")).to_string_lossy())
    }

    pub(crate) fn error(&self, failure: impl Into<String>) -> Error {
        Error::Program { command: self.line(), failure: failure.into() }
    }
}

fn pieces(word: &str) -> Vec<Piece> {
    for (placeholder, piece) in [("{}", Piece::InputPath), ("{out}", Piece::OutputPath)] {
        if let Some((before, after)) = word.split_once(placeholder) {
            return [pieces(before), vec![piece], pieces(after)].concat();
        }
    }
    vec![Piece::Text(word.into())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_whatever_it_holds() {
        let program = Program::command("my 'a b' --io={},{out} {}").unwrap();
        let words = program.words(Path::new("x {out}; $y"), Path::new("{}"), false);
        assert_eq!(words, ["my", "a b", "--io=x {out}; $y,{}", "x {out}; $y"]);
    }
}
