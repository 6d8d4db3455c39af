//! Opens a command's inputs and outputs, and keeps them from overwriting one another.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use serde::Serialize;
use sudoku_io::{
    Input, Output, ReadOptions, Reader, WriteOptions, Writer, excerpt, parse_grid, printable,
};

use crate::signals::{clean_up_on_signals, stop_if_signalled};

/// The name of a puzzle that was given in place of a file.
pub const TYPED_PUZZLE: &str = "<puzzle>";

/// Whether the only output's pipe was closed, as `| head` does. That ends a command quietly.
pub fn has_reader_left(error: &anyhow::Error) -> bool {
    let from_job = || match error.downcast_ref() {
        Some(sudoku_batch::Error::Io(error)) => Some(error),
        _ => None,
    };
    error.downcast_ref().or_else(from_job).is_some_and(sudoku_io::Error::is_broken_pipe)
}

/// No file was named, and standard input is a terminal.
#[derive(Debug, thiserror::Error)]
#[error("no input: name a file, or pipe one in")]
pub struct NoInput;

/// The files that a command has claimed. Name every input before the first output.
pub struct Files {
    inputs: Vec<PathBuf>,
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
        self.inputs.push(path.to_owned());
    }

    /// Opens a file or, for `-`, standard input, as bytes. Returns its name for messages too.
    pub fn read_bytes(&mut self, path: &Path) -> Result<(String, Box<dyn io::Read + Send>)> {
        let Some(path) = named(Some(path)) else {
            self.reads_stdin = true;
            return Ok(("<stdin>".into(), Box::new(io::stdin())));
        };
        self.protect(path);
        let name = printable(&path.to_string_lossy());
        Ok((name.clone(), Box::new(std::fs::File::open(path).context(name)?)))
    }

    /// Opens `paths` as one dataset. With none, that is standard input.
    pub fn read(&mut self, paths: &[PathBuf], options: &ReadOptions) -> Result<Reader> {
        if paths.is_empty() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        }
        let paths =
            paths.iter().map(|path| named(Some(path))).chain(paths.is_empty().then_some(None));
        let inputs = paths.map(|path| self.input(path)).collect::<Result<Vec<_>>>()?;
        let reader = Reader::open_all(inputs, options)?;
        self.inputs.extend_from_slice(reader.paths());
        Ok(reader)
    }

    fn input(&mut self, path: Option<&Path>) -> Result<Input> {
        let Some(path) = path else {
            ensure!(
                !std::mem::replace(&mut self.reads_stdin, true),
                "standard input can be only one of the inputs"
            );
            return Ok(Input::Stdin);
        };
        // A grid in place of a file's name is the puzzle.
        let text = path.as_os_str().as_encoded_bytes();
        let is_cells =
            text.len() >= 60 && text.iter().all(|byte| b"0123456789._-*xX?".contains(byte));
        match parse_grid(text) {
            _ if path.exists() => Ok(path.into()),
            Ok(puzzle) => Ok(Input::Stream(
                TYPED_PUZZLE.into(),
                Box::new(io::Cursor::new(puzzle.to_string())),
            )),
            Err(fault) if is_cells => {
                bail!("{} is neither a file nor a puzzle: {fault}", excerpt(text))
            }
            Err(_) => Ok(path.into()),
        }
    }

    /// Opens an output for rows, in the format that the options or its name ask for.
    pub fn write_rows(&mut self, path: Option<&Path>, options: &WriteOptions) -> Result<Writer> {
        clean_up_on_signals()?;
        let mut writer = match named(path) {
            Some(path) => Writer::create(path, options)?,
            None => Writer::new(Output::stdout()?, options),
        };
        self.claim(writer.output(), path)?;
        Ok(writer)
    }

    pub fn write(&mut self, path: Option<&Path>) -> Result<Output> {
        clean_up_on_signals()?;
        let output =
            named(path).map_or_else(Output::stdout, |path| Output::create(path, self.threads))?;
        self.claim(&output, path)?;
        Ok(output)
    }

    fn claim(&mut self, output: &Output, path: Option<&Path>) -> Result<()> {
        if output.existing_file().is_some_and(|file| self.is_input(&file)) {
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
        Ok(())
    }

    fn is_input(&self, file: &Handle) -> bool {
        // Opening a FIFO a second time would disturb it.
        let named = self.inputs.iter().filter(|path| path.is_file()).map(Handle::from_path);
        named.chain(self.reads_stdin.then(Handle::stdin)).flatten().any(|input| input == *file)
    }

    pub fn writes_stdout(&self) -> bool {
        self.writes_stdout
    }

    pub fn write_if_named(&mut self, path: Option<&Path>) -> Result<Option<Output>> {
        path.map(|path| self.write(Some(path))).transpose()
    }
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
    stop_if_signalled();
    Ok(outputs.into_iter().try_for_each(Output::finish)?)
}
