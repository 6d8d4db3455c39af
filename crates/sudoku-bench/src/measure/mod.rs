//! Measures throughput: the engine's, the whole program's, and that of other solvers beside it.

mod samplers;
mod series;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use sudoku_core::Backend;
use sudoku_io::printable;

use self::samplers::{InMemory, Process, Reference};
use self::series::{Budget, Series};
use crate::cleanup::Scratch;
use crate::dataset::Dataset;
use crate::error::Result;
use crate::report::{DatasetReport, Machine, Peer, Report, Scope, Subject, Timing};
use crate::run::{Feed, Feeding, Program, Runner};
use crate::sizing::Sizes;
use crate::workload::Workload;

/// What to time on each dataset.
pub struct Plan {
    /// The `sudoku-batch` binary, for whole runs.
    pub binary: PathBuf,
    /// The flags that it needs to read the user's files.
    pub file_flags: Vec<OsString>,
    /// Each is timed with each number of threads.
    pub backends: Vec<Backend>,
    /// The numbers of threads.
    pub threads: Vec<usize>,
    /// Other solvers, by name. With any, `sudoku-batch` is run just as they are.
    pub commands: Vec<(String, Program)>,
    /// How the puzzles are written for them.
    pub feeding: Feeding,
    /// The budget for each dataset. Otherwise it follows from what is timed.
    pub time: Option<Duration>,
    /// The seed of the random symmetries.
    pub seed: u64,
}

impl Plan {
    /// Times each dataset, after telling `progress` its index. A wrong answer is an error.
    pub fn measure(&self, datasets: &[Dataset], progress: impl Fn(usize)) -> Result<Report> {
        for (_, program) in &self.commands {
            datasets.iter().try_for_each(|dataset| program.ensure_checkable(dataset))?;
        }
        let (scratch, mut reports) = (Scratch::new()?, Vec::new());
        for (index, dataset) in datasets.iter().enumerate() {
            progress(index);
            let timings = self.timings(&Workload::of_symmetries(dataset, self.seed), &scratch)?;
            reports.push(DatasetReport { timings, ..dataset.report.clone() });
        }
        Ok(Report::new(Some(Machine::this_one()), self.seed, reports))
    }

    fn timings(&self, workload: &Workload, scratch: &Scratch) -> Result<Vec<Timing>> {
        let jobs = self.jobs();
        let share = self.time.map(|time| time.as_secs_f64() / jobs.len() as f64);
        let budget = share.map_or(Budget::DEFAULT, Budget::fixed);
        let mut all = Vec::new();
        for job in jobs {
            all.push(self.series(job, workload, scratch, budget)?);
        }
        // They take turns, so that a slow spell of the machine falls on them all.
        while let Some(behind) = all
            .iter_mut()
            .filter(|series| series.wants_more())
            .min_by(|one, other| one.spent.total_cmp(&other.spent))
        {
            behind.take_sample()?;
        }
        let mut timings: Vec<Timing> = all.into_iter().map(Series::into_timing).collect();
        add_ratios(&mut timings);
        Ok(timings)
    }

    fn jobs(&self) -> Vec<Job<'_>> {
        let (mut in_memory, mut processes) = (Vec::new(), Vec::new());
        for &backend in &self.backends {
            if backend == Backend::Reference {
                in_memory.push(Job::Reference);
                continue;
            }
            for &threads in &self.threads {
                in_memory.push(Job::Engine(backend, threads));
                processes.push(Job::Solve(backend, threads));
            }
        }
        let commands = self.commands.iter().map(|(name, program)| Job::Command(name, program));
        in_memory.into_iter().chain(processes).chain(commands).collect()
    }

    fn series<'a>(
        &self,
        job: Job,
        workload: &'a Workload<'a>,
        scratch: &'a Scratch,
        budget: Budget,
    ) -> Result<Series<'a>> {
        let ours = |scope, backend: Backend, threads| Subject {
            scope,
            backend: Some(backend.name().into()),
            threads: Some(threads),
            peer: None,
        };
        let (subject, program) =
            match job {
                Job::Reference => {
                    let subject = ours(Scope::Solver, Backend::Reference, 1);
                    let sizes = Sizes { least: 1, whole: 1, most: 1 };
                    return Ok(Series::new(subject, Reference::new(workload), sizes, budget));
                }
                Job::Engine(backend, threads) => {
                    let sampler = InMemory::new(workload, backend, threads)?;
                    let whole = workload.round_length();
                    let sizes = Sizes { least: 1, whole, most: whole };
                    return Ok(Series::new(
                        ours(Scope::Solver, backend, threads),
                        sampler,
                        sizes,
                        budget,
                    ));
                }
                Job::Solve(backend, threads) => {
                    let scope =
                        if self.commands.is_empty() { Scope::EndToEnd } else { Scope::Command };
                    let solve = Program::sudoku_batch(&self.binary, threads, &self.file_flags)
                        .with(&["--backend", backend.name(), "-o", "{out}"]);
                    (ours(scope, backend, threads), solve)
                }
                Job::Command(name, program) => {
                    let (name, command) = (printable(name), program.line());
                    let peer = Some(Peer { name, command, checked: program.is_checked() });
                    let subject =
                        Subject { scope: Scope::Command, backend: None, threads: None, peer };
                    (subject, program.clone())
                }
            };

        let mut feed = Feed::new(workload, self.feeding, scratch);
        let mut sizes = feed.sizes();
        if subject.scope == Scope::EndToEnd {
            // This figure is for the input as it is, however small.
            feed = feed.with_file_for(&program);
            let whole = feed.sizes().whole;
            sizes = Sizes { whole, most: sizes.most.min(whole), ..sizes };
        }
        let (name, dataset) = (subject.label(), workload.dataset.name());
        let process = Process { name, dataset, runner: Runner::new(program, scratch, None), feed };
        Ok(Series::new(subject, process, sizes, budget))
    }
}

/// Sets each other solver against the first run of ours that was timed just as it was.
fn add_ratios(timings: &mut [Timing]) {
    let is_ours = |subject: &Subject| subject.scope == Scope::Command && subject.peer.is_none();
    let ours = timings.iter().find(|timing| is_ours(&timing.subject));
    let our_rate = ours.map(|timing| timing.puzzles_per_second);
    for timing in timings.iter_mut().filter(|timing| timing.subject.peer.is_some()) {
        timing.time_over_ours = our_rate.map(|ours| ours.over(timing.puzzles_per_second));
    }
}

/// One thing to time on a dataset.
enum Job<'a> {
    Reference,
    /// With its number of threads, as is the next.
    Engine(Backend, usize),
    Solve(Backend, usize),
    Command(&'a str, &'a Program),
}
