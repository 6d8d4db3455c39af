//! An output file that is either whole or absent.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use tempfile::TempPath;

use crate::compress::Compressor;
use crate::error::Stop;
use crate::hints::{Reservation, widen_pipe};
use crate::{Error, printable};

/// The temporary files of all unfinished outputs.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the temporary file of every unfinished [`Output`], for a process about to exit on a
/// signal. No output can be created or finished while the returned guard lives.
pub fn remove_unfinished_files() -> impl Drop {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    paths
}

/// Where results go. A regular file gets its name only in [`Output::finish`]; until then, and if
/// this is dropped instead, any existing file of that name is untouched.
pub struct Output {
    name: String,
    file: File,
    compressor: Option<Compressor>,
    rename: Option<Rename>,
    reservation: Option<Reservation>,
}

struct Rename {
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl Output {
    /// Standard output, unbuffered.
    pub fn stdout() -> Result<Self, Error> {
        let name = "standard output".to_owned();
        let file = Handle::stdout()
            .and_then(|stdout| stdout.as_file().try_clone())
            .map_err(|error| Stop::from(error).in_file(&name))?;
        widen_pipe(&file);
        Ok(Self { name, file, compressor: None, rename: None, reservation: None })
    }

    /// Starts writing `path`, compressed on up to `threads` if it ends in `.gz` or `.zst`.
    ///
    /// A symbolic link is followed. A device or a FIFO is written directly.
    pub fn create(path: &Path, threads: usize) -> Result<Self, Error> {
        let name = printable(&path.to_string_lossy());
        let create = || {
            let compressor = Compressor::for_path(path, threads)?;
            let (file, rename) = open(path)?;
            let is_new = rename.as_ref().is_some_and(|rename| !rename.target.exists());
            let reservation = Reservation::if_helpful(&file).filter(|_| is_new);
            Ok(Self { name: name.clone(), file, compressor, rename, reservation })
        };
        create().map_err(|error: io::Error| Stop::from(error).in_file(&name))
    }

    /// The name for messages, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The absolute path that [`Output::finish`] will replace, if this is a regular file.
    pub fn target(&self) -> Option<&Path> {
        self.rename.as_ref().map(|rename| rename.target.as_path())
    }

    /// Whether writing here would change the regular file `other`.
    pub fn overwrites(&self, other: &Handle) -> bool {
        let own = self
            .target()
            .map_or_else(|| self.file.try_clone().and_then(Handle::from_file), Handle::from_path);
        other.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
            && own.is_ok_and(|own| own == *other)
    }

    /// Whether this is a terminal.
    pub fn is_terminal(&self) -> bool {
        io::IsTerminal::is_terminal(&self.file)
    }

    /// Writes all of `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = match &mut self.compressor {
            Some(compressor) => compressor.write(bytes, &mut self.file),
            None => {
                self.reservation
                    .iter_mut()
                    .for_each(|space| space.before_writing(&self.file, bytes.len()));
                self.file.write_all(bytes)
            }
        };
        written.map_err(|error| Stop::from(error).in_file(&self.name))
    }

    /// Writes what is pending. After this, only the rename is left to fail.
    pub fn flush(&mut self) -> Result<(), Error> {
        let flushed =
            self.compressor.as_mut().map_or(Ok(()), |compressor| compressor.finish(&mut self.file));
        let released = self.reservation.take().map_or(Ok(()), |space| space.release(&self.file));
        flushed.and(released).map_err(|error| Stop::from(error).in_file(&self.name))
    }

    /// Completes the output and gives it its name.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        let renamed = self.rename.as_mut().map_or(Ok(()), |rename| {
            rename.take(|temporary, target| {
                temporary.persist(target).map_err(|failure| failure.error)
            })
        });
        renamed.map_err(|error| Stop::from(error).in_file(&self.name))
    }
}

impl Rename {
    /// Disposes of the temporary file, and strikes it off the list in the same step.
    fn take(&mut self, dispose: impl FnOnce(TempPath, &Path) -> io::Result<()>) -> io::Result<()> {
        let Some(temporary) = self.temporary.take() else { return Ok(()) };
        let mut paths = unfinished();
        paths.retain(|path| *path != *temporary);
        dispose(temporary, &self.target)
    }
}

impl Drop for Rename {
    fn drop(&mut self) {
        let _ = self.take(|temporary, _| temporary.close());
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Rename>)> {
    // Opening what is there, without truncating it, proves that we may write it.
    let existing = match OpenOptions::new().write(true).open(path) {
        Ok(file) => Some((file.metadata()?, file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let permissions = match existing {
        Some((metadata, file)) if !metadata.is_file() => return Ok((file, None)),
        // As `/dev/stdout` can be. Replacing that file would undo a `>>`.
        Some((_, file)) if Handle::from_file(file.try_clone()?)? == Handle::stdout()? => {
            return Ok((Handle::stdout()?.as_file().try_clone()?, None));
        }
        existing => existing.map(|(metadata, _)| metadata.permissions()),
    };

    let mut target = std::path::absolute(path)?;
    while let Ok(link) = fs::read_link(&target) {
        target.pop();
        target.push(link);
    }
    let is_folder = target
        .as_os_str()
        .as_encoded_bytes()
        .last()
        .is_some_and(|&byte| std::path::is_separator(byte.into()));
    let (Some(folder), Some(file_name), false) = (target.parent(), target.file_name(), is_folder)
    else {
        return Err(io::ErrorKind::IsADirectory.into());
    };
    let folder = folder.canonicalize()?;

    let mut paths = unfinished();
    // Made by hand because `tempfile` would let only the owner read it.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".sudoku-batch-")
        .suffix(".tmp")
        .make_in(&folder, create)?
        .into_parts();
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    paths.push(temporary.to_path_buf());
    Ok((file, Some(Rename { temporary: Some(temporary), target: folder.join(file_name) })))
}
