//! Follows one file's blocks in order: adds up their tallies, lists problems and shows progress.

use anyhow::Result;
use sudoku_io::Reader;

use super::{Problem, Progress, Run, Tally};
use crate::format::plural;
use crate::tell;

type Lister<'a> = Box<dyn FnMut(String, Vec<Problem>) -> Result<()> + Send + 'a>;

pub struct Monitor<'a> {
    pub reader: &'a Reader,
    listed: u64,
    progress: Progress,
    total: Tally,
    list: Lister<'a>,
}

impl<'a> Monitor<'a> {
    /// How many problems are described on stderr. The rest are counted.
    pub const PROBLEMS_SHOWN: u64 = 10;

    /// `list` receives the first `room` problems, a block at a time, and their lines of text.
    pub fn new(
        run: &Run,
        reader: &'a Reader,
        room: u64,
        list: impl FnMut(String, Vec<Problem>) -> Result<()> + Send + 'a,
    ) -> Self {
        let total = Tally { room, ..Tally::default() };
        Self {
            reader,
            listed: 0,
            progress: run.progress(reader.stored_size()),
            total,
            list: Box::new(list),
        }
    }

    pub fn on_stderr(run: &Run, reader: &'a Reader) -> Self {
        Self::new(run, reader, Self::PROBLEMS_SHOWN, |text, _| {
            tell(text);
            Ok(())
        })
    }

    pub fn room(&self) -> u64 {
        self.total.room
    }

    pub fn add(&mut self, tally: Tally) -> Result<()> {
        let (name, problems) = (self.reader.name(), self.total.add(tally));
        if !problems.is_empty() {
            let lines: Vec<String> = problems
                .iter()
                .map(|Problem { line, status, cause }| format!("{name}:{line}: {status}: {cause}"))
                .collect();
            self.listed += lines.len() as u64;
            self.progress.suspend(|| (self.list)(lines.join("\n"), problems))?;
        }
        self.progress.show_puzzles(self.reader.stored_bytes_read(), self.total.rows);
        Ok(())
    }

    /// Clears the bar, and warns of what was not listed, skipped or missing.
    pub fn finish(self) -> Tally {
        let Self { reader, progress, total, listed, .. } = self;
        drop(progress);
        let name = reader.name();
        if total.problem_count > listed {
            tell(format_args!(
                "{name}: and {} with problems",
                plural(total.problem_count - listed, "more row")
            ));
        }
        reader.warnings(&total.notes, total.rows).into_iter().for_each(tell);
        total
    }
}
