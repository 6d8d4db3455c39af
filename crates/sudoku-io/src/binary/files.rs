//! The binary formats need to seek, so a pipe at either end goes through a temporary file.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Schema};

use crate::error::{Error, Stop};
use crate::sync::lock;
use crate::write::Output;

/// Part of a file. Each clone has its own place in it.
#[derive(Clone)]
pub(super) struct Stored {
    file: Arc<Mutex<File>>,
    range: Range<u64>,
    place: u64,
}

impl Stored {
    /// All of `file` or, if there is none, of `stream`.
    pub fn new(mut stream: impl Read, file: Option<File>) -> io::Result<Self> {
        let file = match file {
            Some(file) => file,
            None => {
                let mut file = BufWriter::with_capacity(256 << 10, tempfile::tempfile()?);
                io::copy(&mut stream, &mut file)?;
                file.into_inner()?
            }
        };
        Ok(Self { range: 0..file.metadata()?.len(), file: Arc::new(Mutex::new(file)), place: 0 })
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Up to `length` bytes from `start`.
    pub fn part(&self, start: u64, length: u64) -> Self {
        let start = self.range.start + start.min(self.size());
        Self {
            file: self.file.clone(),
            range: start..self.range.end.min(start.saturating_add(length)),
            place: 0,
        }
    }
}

impl Read for Stored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.size().saturating_sub(self.place).min(buffer.len() as u64) as usize;
        if length == 0 {
            return Ok(0);
        }
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.range.start + self.place))?;
        file.read(&mut buffer[..length]).inspect(|&count| self.place += count as u64)
    }
}

impl Seek for Stored {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let place = match to {
            SeekFrom::Start(place) => Some(place),
            SeekFrom::End(step) => self.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.place.checked_add_signed(step),
        };
        self.place = place.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.place)
    }
}

/// Where an output is put together: its own unfinished file or, if it is a pipe or is compressed, a
/// temporary one. So a pipe too gets all of it or nothing.
pub(super) struct Stage {
    pub file: File,
    is_the_output: bool,
}

impl Stage {
    pub fn new(output: &Output) -> io::Result<Self> {
        let own = output.unfinished_file();
        Ok(Self {
            is_the_output: own.is_some(),
            file: own.map_or_else(tempfile::tempfile, File::try_clone)?,
        })
    }

    pub fn finish(&mut self, output: &mut Output) -> Result<(), Error> {
        if self.is_the_output {
            return Ok(());
        }
        let (name, mut buffer) = (output.name().to_owned(), vec![0; 256 << 10]);
        let blame = |error: io::Error| Stop::from(error).in_file(&name);
        self.file.rewind().map_err(blame)?;
        while let count @ 1.. = self.file.read(&mut buffer).map_err(blame)? {
            output.write(&buffer[..count])?;
        }
        Ok(())
    }
}

/// Record batches in a temporary file, until all of them have shown what type they need.
pub(super) struct Spool(StreamWriter<BufWriter<File>>);

impl Spool {
    pub fn new(schema: &Schema) -> Result<Self, ArrowError> {
        StreamWriter::try_new_buffered(tempfile::tempfile()?, schema).map(Self)
    }

    pub fn push(&mut self, batch: &RecordBatch) -> Result<(), ArrowError> {
        self.0.write(batch)
    }

    /// All the batches. No more may be pushed after this.
    pub fn batches(&mut self) -> Result<StreamReader<BufReader<File>>, ArrowError> {
        self.0.flush()?;
        let mut file = self.0.get_ref().get_ref().try_clone()?;
        file.rewind()?;
        StreamReader::try_new_buffered(file, None)
    }
}
