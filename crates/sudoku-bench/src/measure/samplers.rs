//! The three things that a benchmark times. Each checks its answers outside the timed part.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::*;
use sudoku_core::{Backend, Engine, Grid, Outcome, reference};

use crate::dataset::Case;
use crate::error::{Error, Result};
use crate::report::Sample;
use crate::run::{Feed, Mistake, Run, Runner};
use crate::workload::Workload;

/// A sample, and how many of its puzzles were given up on.
pub struct Taken {
    pub sample: Sample,
    pub abandoned: u64,
}

pub trait Sampler {
    /// Times `size` puzzles. A process is stopped at `deadline`.
    fn sample(&mut self, size: usize, deadline: Instant) -> Result<Taken>;

    /// The seconds that it takes to start, if it is a process and they could be measured.
    fn startup(&mut self, _enough: Duration, _deadline: Instant) -> Result<Option<f64>> {
        Ok(None)
    }
}

fn verify(case: &Case, outcome: &Outcome, backend: Backend, workload: &Workload) -> Result<()> {
    if case.accepts(outcome) {
        return Ok(());
    }
    let puzzle = case.describe(workload.dataset.name());
    Err(Error::WrongAnswer(format!("the {backend} backend got {puzzle} wrong")))
}

/// The engine, on puzzles in memory.
pub struct InMemory<'a> {
    workload: &'a Workload<'a>,
    pool: ThreadPool,
    workers: Vec<Worker>,
    window: Range<usize>,
    cases: Vec<Case>,
    puzzles: Vec<Grid>,
}

#[derive(Clone)]
struct Worker {
    engine: Engine,
    outcomes: Vec<Outcome>,
    /// Outcomes that were found right for this window, which need no second check.
    verified: Vec<Outcome>,
}

impl<'a> InMemory<'a> {
    pub fn new(workload: &'a Workload<'a>, backend: Backend, threads: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let engine = Engine::new(backend)?;
        Ok(Self {
            workload,
            pool: pool.map_err(|error| Error::Threads(error.to_string()))?,
            workers: vec![Worker { engine, outcomes: Vec::new(), verified: Vec::new() }; threads],
            window: 0..0,
            cases: Vec::new(),
            puzzles: Vec::new(),
        })
    }
}

impl Sampler for InMemory<'_> {
    fn sample(&mut self, size: usize, _deadline: Instant) -> Result<Taken> {
        let window = self.workload.window_after(&self.window, size);
        if window != self.window {
            self.cases = self.workload.cases(window.clone());
            self.puzzles = self.cases.iter().map(|case| case.puzzle).collect();
            self.workers.iter_mut().for_each(|worker| worker.verified.clear());
            self.window = window;
        }
        let share = size.div_ceil(self.workers.len());
        let seconds = self.pool.install(|| {
            let started = Instant::now();
            self.puzzles.par_chunks(share).zip(&mut self.workers).for_each(|(puzzles, worker)| {
                worker.engine.count_all(puzzles, 2, &mut worker.outcomes);
            });
            started.elapsed().as_secs_f64()
        });
        for (cases, worker) in self.cases.chunks(share).zip(&mut self.workers) {
            if worker.outcomes != worker.verified {
                for (case, outcome) in cases.iter().zip(&worker.outcomes) {
                    verify(case, outcome, worker.engine.backend(), self.workload)?;
                }
                worker.verified.clone_from(&worker.outcomes);
            }
        }
        Ok(Taken { sample: Sample { puzzles: size as u64, seconds }, abandoned: 0 })
    }
}

/// The textbook backtracker. A sample ends by the clock, whatever size is asked for, and the next
/// goes on from there.
pub struct Reference<'a> {
    workload: &'a Workload<'a>,
    place: usize,
}

impl<'a> Reference<'a> {
    const SAMPLE: Duration = Duration::from_millis(50);
    /// It gives up on a puzzle after this many tries, which is a fraction of a second.
    const TRIES: u64 = 10_000_000;

    pub fn new(workload: &'a Workload<'a>) -> Self {
        Self { workload, place: 0 }
    }
}

impl Sampler for Reference<'_> {
    fn sample(&mut self, _size: usize, _deadline: Instant) -> Result<Taken> {
        let (mut spent, mut puzzles, mut abandoned) = (Duration::ZERO, 0, 0);
        while spent < Self::SAMPLE {
            let case = self.workload.case(self.place);
            let started = Instant::now();
            let outcome = reference::search_within(&case.puzzle, 2, Self::TRIES);
            spent += started.elapsed();
            match outcome {
                Some(outcome) => verify(&case, &outcome, Backend::Reference, self.workload)?,
                None => abandoned += 1,
            }
            self.place += 1;
            puzzles += 1;
        }
        Ok(Taken { sample: Sample { puzzles, seconds: spent.as_secs_f64() }, abandoned })
    }
}

/// A whole process, from file to file.
pub struct Process<'a> {
    pub name: String,
    pub dataset: &'a str,
    pub runner: Runner<'a>,
    pub feed: Feed<'a>,
}

impl Process<'_> {
    fn wrong(&self, mistake: &Mistake) -> Error {
        Error::WrongAnswer(format!("{} {}", self.name, mistake.describe(self.dataset)))
    }
}

impl Sampler for Process<'_> {
    fn sample(&mut self, size: usize, deadline: Instant) -> Result<Taken> {
        let puzzles = size as u64;
        self.feed.advance(size)?;
        let (seconds, abandoned) = match self.runner.run(self.feed.input(), deadline)? {
            Run::Finished(seconds) => (seconds, 0),
            Run::Cut(seconds) => (seconds, puzzles),
            Run::Wrong(mistake) => return Err(self.wrong(&mistake)),
        };
        Ok(Taken { sample: Sample { puzzles, seconds }, abandoned })
    }

    fn startup(&mut self, enough: Duration, deadline: Instant) -> Result<Option<f64>> {
        if self.feed.is_file_only {
            return Ok(None);
        }
        match self.runner.startup(self.feed.blank, enough, deadline)? {
            Run::Finished(seconds) => Ok(Some(seconds)),
            Run::Cut(_) => Ok(None),
            Run::Wrong(mistake) => Err(self.wrong(&mistake)),
        }
    }
}
