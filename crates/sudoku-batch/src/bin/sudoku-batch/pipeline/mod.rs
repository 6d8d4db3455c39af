//! The pipeline that every dataset command runs on: read blocks, work on them in parallel, commit
//! the results in input order, then sum up.

mod carry;
mod monitor;
pub mod ordered;
mod progress;
mod solver;
mod summary;
mod tally;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use sudoku_core::Engine;
use sudoku_io::{Block, Output, Reader, Rows};

pub use self::carry::{copy_header, copy_row, header};
pub use self::monitor::Monitor;
pub use self::progress::Progress;
pub use self::solver::{Solver, Verdict};
pub use self::summary::{Details, Summary, conclude};
pub use self::tally::{Problem, Tally};
use crate::args::{InputArgs, RunArgs};
use crate::files::Files;

/// Blocks start small and grow while they take less than `BLOCK_TIME`. So a small file of hard
/// puzzles still keeps every core busy, and easy ones fill the lanes but stay in the L2 cache.
const SMALLEST_BLOCK: usize = 8 << 10;
const LARGEST_BLOCK: usize = 512 << 10;
const BLOCK_TIME: Duration = Duration::from_millis(10);

/// One command's work, from its flags to its summary.
pub struct Run {
    pub files: Files,
    pub engine: Engine,
    pub threads: usize,
    pub quiet: bool,
    pub started: Instant,
    report: Option<Output>,
    wants_progress: bool,
}

/// What a worker gets for each block.
pub struct Batch<'a> {
    pub rows: &'a Rows,
    pub solver: &'a mut Solver,
    pub tally: &'a mut Tally,
}

impl Run {
    pub fn new(args: &RunArgs) -> Result<Self> {
        let threads = args.threads();
        let (engine, files) = (Engine::new(args.backend)?, Files::new(threads));
        Ok(Self {
            files,
            engine,
            threads,
            quiet: args.quiet,
            started: Instant::now(),
            report: None,
            wants_progress: !args.quiet,
        })
    }

    pub fn open_input(&mut self, args: &InputArgs) -> Result<Reader> {
        self.files.read(args.file.as_deref(), &args.columns.options())
    }

    /// Checks the report's path. Call it once the inputs are open.
    pub fn open_report(&mut self, args: &RunArgs) -> Result<()> {
        self.report = self.files.write_if_named(args.report.as_deref())?;
        Ok(())
    }

    /// Opens an output for rows. On a terminal they show the progress, and a bar would garble them.
    pub fn open_output(&mut self, path: Option<&Path>) -> Result<Output> {
        let output = self.files.write(path)?;
        self.wants_progress &= !output.is_terminal();
        Ok(output)
    }

    pub fn progress(&self, length: Option<u64>) -> Progress {
        Progress::new(self.wants_progress, length)
    }

    /// Runs `work` on every block in parallel, and `commit` on what it made, in input order.
    /// Problems go to stderr.
    pub fn process<T: Send>(
        &self,
        reader: &Reader,
        new_buffer: impl Fn() -> T,
        work: impl Fn(Batch, &mut T) + Sync,
        commit: impl FnMut(&mut T) -> Result<()> + Send,
    ) -> Result<Tally> {
        let mut monitor = Monitor::on_stderr(self, reader);
        self.process_with(&mut monitor, new_buffer, work, commit)?;
        Ok(monitor.finish())
    }

    pub fn process_with<T: Send>(
        &self,
        monitor: &mut Monitor,
        new_buffer: impl Fn() -> T,
        work: impl Fn(Batch, &mut T) + Sync,
        mut commit: impl FnMut(&mut T) -> Result<()> + Send,
    ) -> Result<()> {
        let (reader, room) = (monitor.reader, AtomicU64::new(monitor.room()));
        let blocks = text_size(reader).map_or(u64::MAX, |size| 1 + size / SMALLEST_BLOCK as u64);
        let (work, room) = (&work, &room);
        let new_worker = || {
            let (mut block, mut rows, mut solver) =
                (Block::default(), Rows::default(), Solver::new(self.engine.clone()));
            let mut size = SMALLEST_BLOCK;
            move |(tally, buffer): &mut (Tally, T)| {
                reader.read_block(&mut block, size).then_some(())?;
                let started = Instant::now();
                let parsed = reader.parse(&mut block, &mut rows).map(|()| {
                    *tally = Tally::of(&rows, block.size(), room.load(Relaxed));
                    work(Batch { rows: &rows, solver: &mut solver, tally }, buffer);
                });
                size = self.next_block_size(reader, size, started.elapsed());
                Some((block.number(), parsed.map_err(Into::into)))
            }
        };
        let threads = blocks.min(self.threads as u64) as usize;
        ordered::run(
            threads,
            || (Tally::default(), new_buffer()),
            new_worker,
            |(tally, buffer)| {
                commit(buffer)?;
                monitor.add(std::mem::take(tally))?;
                room.store(monitor.room(), Relaxed);
                Ok(ControlFlow::Continue(()))
            },
        )
    }

    fn next_block_size(&self, reader: &Reader, size: usize, took: Duration) -> usize {
        let growth = BLOCK_TIME.div_duration_f64(took).min(8.0);
        // Near the end, leave a share for every thread.
        let left = text_size(reader).map(|size| size.saturating_sub(reader.stored_bytes_read()));
        let fair_share = left.map_or(f64::MAX, |left| {
            (left as f64 / self.threads as f64).max(4.0 * SMALLEST_BLOCK as f64)
        });
        ((size as f64 * growth).min(fair_share) as usize).clamp(SMALLEST_BLOCK, LARGEST_BLOCK)
    }

    pub fn summary(&self, tally: &Tally) -> Summary {
        Summary::new(tally, self.started, self.threads, self.engine.backend())
    }

    /// Finishes the report and the `outputs`, and prints the summary.
    pub fn finish(
        self,
        tally: &Tally,
        details: &impl Details,
        outputs: impl IntoIterator<Item = Output>,
    ) -> Result<()> {
        conclude(&self.summary(tally), details, self.report, outputs, self.quiet)
    }
}

/// The length of the text, unless it comes from a pipe or is compressed.
fn text_size(reader: &Reader) -> Option<u64> {
    reader.stored_size().filter(|_| reader.container().is_none())
}
