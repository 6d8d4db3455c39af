//! Opens a command's inputs and outputs, and keeps them from overwriting one another.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use same_file::Handle;
use serde::Serialize;
use sudoku_io::{Output, ReadOptions, Reader};

use crate::signals::clean_up_on_signals;

/// The main output's pipe was closed, as `| head` does. That ends a command quietly.
#[derive(Debug, thiserror::Error)]
#[error("the output was closed")]
pub struct ReaderLeft;

/// No file was named, and standard input is a terminal.
#[derive(Debug, thiserror::Error)]
#[error("no input: name a file, or pipe one in")]
pub struct NoInput;

/// The files that a command has claimed. Name every input before the first output.
pub struct Files {
    inputs: Vec<Handle>,
    targets: Vec<PathBuf>,
    threads: usize,
    reads_stdin: bool,
    writes_stdout: bool,
}

/// `None` and `-` both stand for a standard stream.
fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

impl Files {
    /// `threads` may compress an output.
    pub fn new(threads: usize) -> Self {
        Self {
            inputs: Vec::new(),
            targets: Vec::new(),
            threads,
            reads_stdin: false,
            writes_stdout: false,
        }
    }

    /// Keeps any output from replacing `path`.
    pub fn protect(&mut self, path: &Path) {
        // Opening a FIFO a second time would disturb it.
        if path.is_file() {
            self.inputs.extend(Handle::from_path(path));
        }
    }

    pub fn read(&mut self, path: Option<&Path>, options: &ReadOptions) -> Result<Reader> {
        if let Some(path) = named(path) {
            self.protect(path);
            return Ok(Reader::open(path, options)?);
        } else if path.is_none() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        } else if std::mem::replace(&mut self.reads_stdin, true) {
            bail!("standard input can be only one of the inputs");
        }
        self.inputs.extend(Handle::stdin());
        Ok(Reader::stdin(options)?)
    }

    pub fn write(&mut self, path: Option<&Path>) -> Result<Output> {
        clean_up_on_signals()?;
        let output =
            named(path).map_or_else(Output::stdout, |path| Output::create(path, self.threads))?;
        if self.inputs.iter().any(|input| output.overwrites(input)) {
            bail!("{}: this is also an input; write to another file", output.name());
        }
        if named(path).is_none() && std::mem::replace(&mut self.writes_stdout, true) {
            bail!("standard output can be only one of the outputs");
        }
        if let Some(target) = output.target() {
            if self.targets.iter().any(|other| other == target) {
                bail!("{}: two outputs cannot go to one file", output.name());
            }
            self.targets.push(target.to_owned());
        }
        Ok(output)
    }

    pub fn writes_stdout(&self) -> bool {
        self.writes_stdout
    }

    pub fn write_if_named(&mut self, path: Option<&Path>) -> Result<Option<Output>> {
        path.map(|path| self.write(Some(path))).transpose()
    }
}

/// Writes to a command's main output, the only one whose reader may leave early.
pub fn write_main(output: &mut Output, bytes: &[u8]) -> Result<()> {
    output
        .write(bytes)
        .map_err(|error| if error.is_broken_pipe() { ReaderLeft.into() } else { error.into() })
}

/// Writes to standard output. A closed pipe is no error, so the exit code still gives the verdict.
pub fn print(text: &str) -> Result<()> {
    Ok(Output::stdout()?
        .write(text.as_bytes())
        .or_else(|error| if error.is_broken_pipe() { Ok(()) } else { Err(error) })?)
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Completes every output before it renames any, so that a full disk replaces none of them.
pub fn finish_all(outputs: impl IntoIterator<Item = Output>) -> Result<()> {
    let mut outputs: Vec<Output> = outputs.into_iter().collect();
    outputs.iter_mut().try_for_each(Output::flush)?;
    Ok(outputs.into_iter().try_for_each(Output::finish)?)
}
