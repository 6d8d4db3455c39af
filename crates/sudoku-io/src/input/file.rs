//! Opens one input, once or again, in the format that its first bytes show.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::blocks;
use super::container::Stream;
use crate::binary::Paths;
use crate::dialect::ReadOptions;
use crate::error::{Cause, Error, Stop};
use crate::hints::widen_pipe;
use crate::source::Opened;
use crate::text::printable;

/// Where some data is.
pub enum Input {
    /// A file, or a folder of files.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// Any stream, and its name for messages.
    Stream(String, Box<dyn Read + Send>),
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::Path(path.as_ref().to_owned())
    }
}

/// One file of a dataset.
pub(super) struct InputFile {
    pub name: String,
    /// Its size as it is stored, if that is known.
    pub size: Option<u64>,
    /// The array of its answers, if it is an array of puzzles.
    pub answers: Option<PathBuf>,
    place: Place,
}

enum Place {
    Regular(PathBuf),
    Spooled(File),
    /// It can be read once.
    Pipe(Option<Stream>),
}

impl InputFile {
    /// `input` is no folder.
    pub fn new(input: Input, options: &ReadOptions) -> Result<Self, Error> {
        let name = match &input {
            Input::Path(path) => printable(&path.to_string_lossy()),
            Input::Stdin => "<stdin>".into(),
            Input::Stream(name, _) => printable(name),
        };
        let (place, size) =
            Place::new(input, options).map_err(|error| Stop::from(error).in_file(&name))?;
        Ok(Self { name, size, answers: None, place })
    }

    pub fn path(&self) -> Option<&Path> {
        if let Place::Regular(path) = &self.place { Some(path) } else { None }
    }

    pub fn can_reopen(&self) -> bool {
        !matches!(self.place, Place::Pipe(_))
    }

    pub fn open(&mut self, options: &ReadOptions) -> Result<Opened, Stop> {
        let mut file = match &mut self.place {
            Place::Regular(path) => File::open(path)?,
            Place::Spooled(file) => file.try_clone()?,
            Place::Pipe(stream) => {
                let stream =
                    stream.take().ok_or(Cause::Unclear("a pipe cannot be read twice".into()))?;
                return blocks::open(stream, None, Paths::default(), options);
            }
        };
        file.rewind()?;
        let paths = Paths { own: self.path(), answers: self.answers.as_deref() };
        blocks::open(Box::new(file.try_clone()?), Some(file), paths, options)
    }
}

impl Place {
    fn new(input: Input, options: &ReadOptions) -> io::Result<(Self, Option<u64>)> {
        let mut stream: Stream = match input {
            Input::Path(path) => match path.metadata()? {
                metadata if metadata.is_file() => {
                    return Ok((Self::Regular(path), Some(metadata.len())));
                }
                _ => Box::new(File::open(path)?),
            },
            Input::Stdin => {
                same_file::Handle::stdin().iter().for_each(|stdin| widen_pipe(stdin.as_file()));
                Box::new(io::stdin())
            }
            Input::Stream(_, stream) => stream,
        };
        if !options.rewindable {
            return Ok((Self::Pipe(Some(stream)), None));
        }
        let mut file = tempfile::tempfile()?;
        let size = io::copy(&mut stream, &mut file)?;
        Ok((Self::Spooled(file), Some(size)))
    }
}
