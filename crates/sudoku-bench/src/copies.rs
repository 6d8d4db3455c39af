//! Runs a binary from a fresh copy each time.
//!
//! Where a program's pages happen to lie in memory can change its speed by a fifth, for as long as
//! the file stays cached. Two identical binaries would then differ in every pair. With a new copy
//! for each run, that luck is noise like any other.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::process::Invocation;

/// So many copies are kept at once, or each would get the pages of the last.
const KEPT: usize = 15;

pub struct Copies<'a> {
    folder: &'a Path,
    made: usize,
}

impl<'a> Copies<'a> {
    /// `None` if the programs have to run where they are: a script may depend on its folder, and
    /// `folder` may forbid execution.
    pub fn if_possible(folder: &'a Path, programs: &[PathBuf], timeout: Duration) -> Option<Self> {
        let mut copies = Self { folder, made: 0 };
        for program in programs {
            let mut start = [0; 2];
            File::open(program)
                .and_then(|mut file| file.read_exact(&mut start))
                .ok()
                .filter(|()| start != *b"#!")?;
            let version = Invocation {
                words: vec![program.into(), "--version".into()],
                allowed_exits: Vec::new(),
            };
            copies.time(&version, timeout).ok()?;
        }
        Some(copies)
    }

    /// As [`Invocation::time`]. The copying is not timed.
    pub fn time(&mut self, invocation: &Invocation, timeout: Duration) -> Result<f64> {
        let path = |number: usize| {
            self.folder.join(format!("copy-{number}{}", std::env::consts::EXE_SUFFIX))
        };
        let mut relocated = invocation.clone();
        relocated.words[0] = path(self.made).into();
        fs::copy(&invocation.words[0], &relocated.words[0])?;
        self.made.checked_sub(KEPT).map(path).map_or(Ok(()), fs::remove_file)?;
        self.made += 1;
        relocated.time(timeout)
    }
}
