//! Times one run of a program.

use std::ffi::OsString;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::cleanup::ProcessGroup;
use anyhow::{Context, Result, bail};
use sudoku_io::printable;

use sudoku_io::ReadOptions;

/// A program and its arguments, run without a shell.
#[derive(Clone)]
pub struct Invocation {
    pub words: Vec<OsString>,
    /// Exit codes beside 0 that mean it did its work.
    pub allowed_exits: Vec<i32>,
}

impl Invocation {
    /// `binary solve input`, which exits with 1 when some puzzle is not a proper one.
    pub fn solve(
        binary: &Path,
        input: &Path,
        columns: &ReadOptions,
        threads: usize,
        is_proper: bool,
    ) -> Self {
        // An absolute path cannot be taken for a flag.
        let input = std::path::absolute(input).unwrap_or_else(|_| input.to_owned());
        let mut solve = Self {
            words: vec![binary.into(), "solve".into(), input.into()],
            allowed_exits: Vec::from_iter((!is_proper).then_some(1)),
        };
        for (flag, value) in [("--column", &columns.column), ("--answers", &columns.answers)] {
            solve.words.extend(value.iter().map(|value| format!("{flag}={value}").into()));
        }
        solve.with(["-q", "-j", &threads.to_string()])
    }

    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    /// The wall time in seconds. A failure or a hang is an error.
    pub fn time(&self, timeout: Duration) -> Result<f64> {
        let shown = || format!("`{}`", printable(&self.words.join(" ".as_ref()).to_string_lossy()));
        let mut errors = tempfile::tempfile()?;
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?);

        let started = Instant::now();
        let mut child = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("cannot start {}", shown()))?;
        let Some(status) = child.wait(timeout)? else {
            bail!("{} did not finish in {} s", shown(), timeout.as_secs_f64());
        };
        let seconds = started.elapsed().as_secs_f64();

        if status.success() || status.code().is_some_and(|code| self.allowed_exits.contains(&code))
        {
            return Ok(seconds);
        }
        let mut tail = Vec::new();
        errors.seek(SeekFrom::Start(errors.metadata()?.len().saturating_sub(300)))?;
        errors.take(300).read_to_end(&mut tail)?;
        let last_line = String::from_utf8_lossy(&tail)
            .trim_end()
            .lines()
            .last()
            .map(|line| format!(": {}", printable(line)));
        bail!("{} failed ({status}){}", shown(), last_line.unwrap_or_default())
    }
}
