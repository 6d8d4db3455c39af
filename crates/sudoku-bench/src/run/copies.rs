//! Runs a binary from a fresh copy each time.
//!
//! Where a program's pages happen to lie in memory can change its speed by a fifth, for as long as
//! the file stays cached. Two identical binaries would then differ in every pair. With a new copy
//! for each run, that luck is noise like any other.

use std::collections::VecDeque;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempPath;

use super::process::{self, End, Limits};

/// So many copies are kept at once, or each would get the pages of the last.
const KEPT: usize = 8;

pub struct Copies<'a> {
    original: PathBuf,
    folder: &'a Path,
    kept: VecDeque<TempPath>,
}

impl<'a> Copies<'a> {
    /// `None` if the program has to run where it is: a script may depend on its folder, and
    /// `folder` may forbid execution.
    pub fn if_possible(original: &Path, folder: &'a Path, limit: Duration) -> Option<Self> {
        let mut start = [0; 2];
        File::open(original).and_then(|mut file| file.read_exact(&mut start)).ok()?;
        if start == *b"#!" {
            return None;
        }
        let mut copies = Self { original: original.into(), folder, kept: VecDeque::new() };
        let mut version = Command::new(copies.fresh().ok()?);
        version.arg("--version").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        match process::time(&mut version, &Limits { time: limit, outputs: &[], output_bytes: 0 }) {
            Ok((End::Exited(status), _)) if status.success() => Some(copies),
            _ => None,
        }
    }

    pub fn fresh(&mut self) -> io::Result<PathBuf> {
        let copy = tempfile::Builder::new()
            .prefix("copy-")
            .suffix(EXE_SUFFIX)
            .make_in(self.folder, |path| fs::copy(&self.original, path))?
            .into_temp_path();
        let path = copy.to_path_buf();
        self.kept.push_front(copy);
        self.kept.truncate(KEPT);
        Ok(path)
    }
}
