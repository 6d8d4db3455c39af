//! Starts one process, watches it and times it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use sudoku_io::printable;

use crate::cleanup::ProcessGroup;

/// How often the sizes of its outputs are looked at. Its end is noticed at once.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

pub enum End {
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
}

pub struct Limits<'a> {
    pub time: Duration,
    /// The files that it writes, none of which may grow past `output_bytes`.
    pub outputs: &'a [&'a Path],
    pub output_bytes: u64,
}

/// Runs `command`, and returns how it ended and its wall time in seconds. Whatever it started ends
/// with it.
pub fn time(command: &mut Command, limits: &Limits) -> io::Result<(End, f64)> {
    let is_too_large =
        |path: &&Path| path.metadata().is_ok_and(|file| file.len() > limits.output_bytes);
    let started = Instant::now();
    let mut group = ProcessGroup::spawn(command)?;
    loop {
        let status =
            group.wait(WATCH_INTERVAL.min(limits.time.saturating_sub(started.elapsed())))?;
        let elapsed = started.elapsed();
        let end = match status {
            _ if limits.outputs.iter().any(is_too_large) => End::TooMuchOutput,
            Some(status) => End::Exited(status),
            None if elapsed >= limits.time => End::OutOfTime,
            None => continue,
        };
        return Ok((end, elapsed.as_secs_f64()));
    }
}

/// The last line of a program's stderr, safe to print.
pub fn last_line(path: &Path) -> Option<String> {
    const MOST_BYTES: u64 = 300;
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(MOST_BYTES))).ok()?;
    file.take(MOST_BYTES).read_to_end(&mut tail).ok()?;
    String::from_utf8_lossy(&tail).trim_end().lines().last().map(printable)
}
