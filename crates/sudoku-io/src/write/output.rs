//! An output file that is either whole or absent.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;
use tempfile::TempPath;

use super::compress::Compressor;
use crate::error::{Error, Stop};
use crate::hints::{Reservation, widen_pipe};
use crate::sync::lock;
use crate::text::printable;

/// The temporary files of all unfinished outputs.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Deletes the temporary file of every unfinished [`Output`], for a process about to exit on a
/// signal. No output can be created or finished while the returned guard lives.
pub fn remove_unfinished_files() -> impl Drop {
    let paths = lock(&UNFINISHED);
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
    outlives_reader: bool,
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
        Ok(Self {
            name,
            file,
            compressor: None,
            rename: None,
            reservation: None,
            outlives_reader: false,
        })
    }

    /// Starts writing `path`, compressed on up to `threads` if it ends in `.gz` or `.zst`.
    ///
    /// A symbolic link is followed. A device, a FIFO or an open descriptor is written directly.
    pub fn create(path: &Path, threads: usize) -> Result<Self, Error> {
        let name = printable(&path.to_string_lossy());
        let create = || {
            let compressor = Compressor::for_path(path, threads)?;
            let (file, rename) = open(path)?;
            let is_new = rename.as_ref().is_some_and(|rename| !rename.target.exists());
            let reservation = Reservation::if_helpful(&file).filter(|_| is_new);
            Ok(Self {
                name: name.clone(),
                file,
                compressor,
                rename,
                reservation,
                outlives_reader: false,
            })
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

    /// The regular file that writing here would change or replace, if there is one.
    pub fn existing_file(&self) -> Option<Handle> {
        let handle = match self.target() {
            Some(target) => Handle::from_path(target),
            None => self.file.try_clone().and_then(Handle::from_file),
        };
        handle
            .ok()
            .filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    /// The temporary file itself, for a format that has to seek, if the bytes go there as they are.
    #[cfg(feature = "arrow")]
    pub(crate) fn unfinished_file(&self) -> Option<&File> {
        (self.rename.is_some() && self.compressor.is_none()).then_some(&self.file)
    }

    /// Whether this is a terminal.
    pub fn is_terminal(&self) -> bool {
        io::IsTerminal::is_terminal(&self.file)
    }

    /// From now on, what a closed pipe cannot take is dropped, so that other outputs can be finished.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    fn blame(&self, result: io::Result<()>) -> Result<(), Error> {
        match result {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(())
            }
            _ => result.map_err(|error| Stop::from(error).in_file(&self.name)),
        }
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
        self.blame(written)
    }

    /// Writes what is pending. After this, only the rename is left to fail.
    pub fn flush(&mut self) -> Result<(), Error> {
        let flushed =
            self.compressor.as_mut().map_or(Ok(()), |compressor| compressor.finish(&mut self.file));
        let released = self.reservation.take().map_or(Ok(()), |space| space.release(&self.file));
        self.blame(flushed.and(released))
    }

    /// Completes the output and gives it its name.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        let renamed = self.rename.as_mut().map_or(Ok(()), |rename| {
            rename.take(|temporary, target| {
                temporary.persist(target).map_err(|failure| failure.error)
            })
        });
        self.blame(renamed)
    }
}

impl Rename {
    /// Disposes of the temporary file, and strikes it off the list in the same step.
    fn take(&mut self, dispose: impl FnOnce(TempPath, &Path) -> io::Result<()>) -> io::Result<()> {
        let Some(temporary) = self.temporary.take() else { return Ok(()) };
        let mut paths = lock(&UNFINISHED);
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
    let replaced = match existing {
        Some((metadata, file)) if !metadata.is_file() => return Ok((file, None)),
        Some((metadata, file)) => {
            // Replacing the file behind a standard stream would undo a `>>`.
            let file = Handle::from_file(file)?;
            let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
            if let Some(stream) = streams.find(|stream| *stream == file) {
                return Ok((stream.as_file().try_clone()?, None));
            }
            Some(metadata)
        }
        None => None,
    };

    let mut target = std::path::absolute(path)?;
    loop {
        if is_descriptor(&target) {
            return Ok((OpenOptions::new().append(true).open(path)?, None));
        }
        let Ok(link) = fs::read_link(&target) else { break };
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

    let mut paths = lock(&UNFINISHED);
    // Made by hand because `tempfile` would let only the owner read it.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".sudoku-batch-")
        .suffix(".tmp")
        .make_in(&folder, create)?
        .into_parts();
    if let Some(replaced) = replaced {
        keep_owner(&file, &replaced);
        file.set_permissions(replaced.permissions())?;
    }
    paths.push(temporary.to_path_buf());
    Ok((file, Some(Rename { temporary: Some(temporary), target: folder.join(file_name) })))
}

/// Whether `path` names a descriptor that some process has open, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
}

/// As far as the system allows: only root may give a file away.
fn keep_owner(_file: &File, _replaced: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(_file, None, Some(_replaced.gid()));
        let _ = fchown(_file, Some(_replaced.uid()), None);
    }
}
