//! `solve` when one row may have millions of solutions to count or list.
//!
//! A task goes through its rows as far as is quick. What it leaves is finished when its turn to be
//! written comes, on all threads, so memory stays flat.

use std::ops::ControlFlow;
use std::sync::Mutex;

use sudoku_core::{Backend, Engine, Grid, Outcome, Search, Status};
use sudoku_io::{Batch, Dataset, Destination, Picks, Piece, Rows};

use super::count::{Begun, count_briefly};
use super::{Line, SolveOptions};
use crate::error::{Error, Result};
use crate::pipeline::ordered::{self, lock};
use crate::pipeline::{Counted, Pipeline, Slicing, Stream, Task};
use crate::tally::Tally;

/// Puzzles are counted side by side up to this, and beyond it one at a time.
const BATCH_LIMIT: u64 = 10_000;
/// A page is full at about so many rows.
const PAGE_ROWS: usize = 4096;

/// What the search of one row found.
#[derive(Clone, Copy)]
struct Finding {
    index: usize,
    outcome: Outcome,
    status: Status,
    /// `None` until a long count is done.
    count: Option<u64>,
}

/// Some rows of output.
#[derive(Default)]
struct Page {
    /// The rows that it is about.
    findings: Vec<Finding>,
    /// For each row of output, its place in `findings`, its number and its solution, if it has one.
    places: Vec<usize>,
    numbers: Vec<u64>,
    solutions: Vec<Grid>,
    piece: Piece,
}

impl Page {
    fn encode(&mut self, rows: &Rows, options: &SolveOptions, stream: &Stream) -> Result<()> {
        let picks: Vec<usize> = self.places.iter().map(|&at| self.findings[at].index).collect();
        let line = |at: usize| {
            let Finding { outcome, status, count, .. } = &self.findings[self.places[at]];
            Line {
                outcome,
                status: *status,
                count: count.unwrap_or_default(),
                solution: outcome.solution().and(Some(&self.solutions[at])),
                number: self.numbers[at],
            }
        };
        // A row on several pages would be reported on each, so the task has reported it instead.
        options.encode(
            (stream, Batch::picked(rows, &picks)),
            line,
            &mut self.piece,
            &mut Tally::default(),
        )
    }
}

/// A place in the output of one task.
#[derive(Default)]
struct Cursor {
    /// The rows that are not yet on a page, the next one last.
    left: Vec<Finding>,
    /// The long counts among them, likewise.
    counts: Vec<Begun>,
    /// The search of the next one, if its list has begun, and the length of that so far.
    listing: Option<(Search, u64)>,
}

impl Cursor {
    /// Whether there is a next row, and it need not wait for its count.
    fn can_advance(&self) -> bool {
        self.left.last().is_some_and(|finding| finding.count.is_some())
    }

    /// Puts the next rows of output on `page`, with up to `most` solutions for each puzzle.
    fn fill(&mut self, page: &mut Page, rows: &Rows, most: u64, engine: &mut Engine) {
        /// A search that finds few solutions must still give the caller a turn.
        const MOST_SLICES: usize = 64;
        page.findings.clear();
        page.places.clear();
        page.numbers.clear();
        page.solutions.clear();
        let mut slices = 0;
        while self.can_advance() && page.places.len() < PAGE_ROWS && slices < MOST_SLICES {
            let (finding, before) = (self.left[self.left.len() - 1], page.solutions.len());
            let (search, listed) = if most > 1 && finding.outcome.solutions() > 1 {
                let begin = || (Search::new(&rows.puzzles()[finding.index]), 0);
                let (mut search, listed) = self.listing.take().unwrap_or_else(begin);
                search.list(engine, &mut page.solutions);
                slices += 1;
                (Some(search), listed)
            } else {
                page.solutions.push(finding.outcome.solution().copied().unwrap_or_default());
                (None, 0)
            };
            let new = ((page.solutions.len() - before) as u64).min(most - listed);
            page.solutions.truncate(before + new as usize);
            page.numbers.extend(listed + 1..=listed + new);
            page.places.resize(page.solutions.len(), page.findings.len());
            page.findings.push(finding);
            match search.filter(|search| !search.is_finished() && listed + new < most) {
                Some(search) => self.listing = Some((search, listed + new)),
                None => _ = self.left.pop(),
            }
        }
    }
}

struct Job<'a> {
    pipeline: &'a Pipeline<'a>,
    options: &'a SolveOptions,
    stream: &'a Stream,
    /// The rows to write for one puzzle.
    most: u64,
}

impl Job<'_> {
    /// Searches the task's rows, and makes their first page.
    fn begin(&self, mut task: Task, cursor: &mut Cursor, page: &mut Page) -> Result<()> {
        let limit = self.options.limit();
        // The reference solver is chosen to check the engine, so it must do all of the counting.
        let is_reference = task.judge.engine.backend() == Backend::Reference;
        let batch_limit = if is_reference { limit } else { limit.min(BATCH_LIMIT) };
        task.search(batch_limit)?;
        task.note_statuses(true);
        self.stream.note_surplus(
            &Batch { picks: Picks::Range(task.range.clone()), ..Batch::of(task.rows) },
            task.tally,
        );
        for (at, index) in task.range.clone().enumerate().rev() {
            let (outcome, status) = (task.judge.outcomes[at], task.judge.judgements[at].status);
            let count = match outcome.solutions() {
                count if count < batch_limit || count == limit => Some(count),
                _ if !(task.keep_going)() => return Err(Error::Cancelled),
                _ => count_briefly(&mut task.judge.engine, &task.rows.puzzles()[index], limit)
                    .map_err(|begun| cursor.counts.push(begun))
                    .ok(),
            };
            cursor.left.push(Finding { index, outcome, status, count });
        }
        cursor.fill(page, task.rows, self.most, &mut task.judge.engine);
        page.encode(task.rows, self.options, self.stream)
    }

    fn show(&self, rows: &Rows, index: usize, solutions: u64, is_writing: bool) {
        let (file, line) = (&rows.origin().name, rows.get(index).line());
        self.pipeline.show_count(Counted { file, line, solutions, is_writing });
    }

    /// Writes all that is left of a task.
    fn finish(&self, rows: &Rows, cursor: &mut Cursor, output: &mut dyn Destination) -> Result<()> {
        while let Some(Finding { index, count, .. }) = cursor.left.last_mut() {
            if let Some(begun) = cursor.counts.pop_if(|_| count.is_none()) {
                let show = |solutions| self.show(rows, *index, solutions, false);
                let solutions = self.pipeline.finish_count(begun, self.options.limit(), &show)?;
                self.show(rows, *index, solutions, true);
                *count = Some(solutions);
            }
            self.write_pages(rows, cursor, output)?;
        }
        Ok(())
    }

    /// Writes pages for as long as the cursor can advance. The threads take turns to search, while the
    /// others encode and write.
    fn write_pages(
        &self,
        rows: &Rows,
        cursor: &mut Cursor,
        output: &mut dyn Destination,
    ) -> Result<()> {
        let turns = &Mutex::new((0, cursor));
        let new_worker = || {
            let mut engine = self.pipeline.engine();
            move |page: &mut Page| {
                let mut turn = Some(lock(turns)).filter(|turn| turn.1.can_advance())?;
                let number = turn.0;
                turn.0 += 1;
                turn.1.fill(page, rows, self.most, &mut engine);
                drop(turn);
                Some((number, page.encode(rows, self.options, self.stream)))
            }
        };
        let threads = if self.most > 1 { self.pipeline.threads() } else { 1 };
        ordered::run(threads, threads + 2, new_worker, |page| {
            if self.pipeline.is_cancelled() {
                return Err(Error::Cancelled);
            }
            output.write(&mut page.piece)?;
            if let Some((&at, &number)) = page.places.last().zip(page.numbers.last())
                && number > 1
            {
                self.show(rows, page.findings[at].index, number, true);
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

impl Pipeline<'_> {
    pub(super) fn solve_many(
        &self,
        input: &dyn Dataset,
        options: &SolveOptions,
        stream: &Stream,
        output: &mut dyn Destination,
    ) -> Result<Tally> {
        let job = Job { pipeline: self, options, stream, most: options.list.unwrap_or(1) };
        let work = |task: Task, (cursor, page): &mut (Cursor, Page)| job.begin(task, cursor, page);
        self.run_slices(input, Slicing::ROWS, work, |rows, (cursor, page), _| {
            output.write(&mut page.piece)?;
            job.finish(rows, cursor, output)
        })
    }
}
