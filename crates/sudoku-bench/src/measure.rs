//! Takes timed samples of one dataset, and verifies every answer outside the timed part.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sudoku_core::{Backend, Engine, Outcome, reference};
use xxhash_rust::xxh3::Xxh3;

use crate::dataset::{Dataset, WrongAnswer, read_answers, workload_answers};
use crate::process::Invocation;
use crate::report::{Sample, Scope, Timing, rate_of};
use crate::statistics::FEWEST_SAMPLES;
use sudoku_io::ReadOptions;

/// The reference solver's sample ends after this long, and it abandons a puzzle after this many
/// tries, which is a fraction of a second.
const REFERENCE_SAMPLE: Duration = Duration::from_millis(50);
const REFERENCE_BUDGET: u64 = 10_000_000;

/// Takes a sample, and adds to the count of abandoned puzzles.
type Sampler<'a> = Box<dyn FnMut(&mut u64) -> Result<Sample> + 'a>;

pub struct Plan<'a> {
    pub backends: &'a [Backend],
    pub threads: &'a [usize],
    pub columns: &'a ReadOptions,
    pub time: Duration,
    pub scratch: &'a Path,
}

impl Plan<'_> {
    /// Samples every configuration in turn, so that a slow spell of the machine falls on them all.
    pub fn measure(&self, dataset: &Dataset) -> Result<Vec<Timing>> {
        let started = Instant::now();
        let (input, rows, answers) = match &dataset.path {
            Some(path) => (path.clone(), dataset.rows, dataset.report.answers_hash.clone()),
            None => (
                dataset.save_workload(self.scratch, 0)?,
                dataset.workload.len() as u64,
                workload_answers(dataset)?,
            ),
        };
        let mut configurations: Vec<(Scope, Backend, usize, Sampler)> = Vec::new();
        for &backend in self.backends {
            if backend == Backend::Reference {
                configurations.push((Scope::Solver, backend, 1, reference_sampler(dataset)));
                continue;
            }
            for &threads in self.threads {
                let solve = Invocation::solve(
                    &std::env::current_exe()?,
                    &input,
                    self.columns,
                    threads,
                    false,
                );
                let process = process_sampler(
                    solve.with(["--backend", backend.name()]),
                    self.scratch.join("solved.csv"),
                    (rows, answers.clone()),
                );
                configurations.push((
                    Scope::Solver,
                    backend,
                    threads,
                    engine_sampler(dataset, backend, threads)?,
                ));
                configurations.push((Scope::EndToEnd, backend, threads, process));
            }
        }
        configurations.sort_by_key(|&(scope, ..)| scope == Scope::EndToEnd);

        let mut results = vec![(Vec::new(), 0); configurations.len()];
        for (.., warm_up) in &mut configurations {
            warm_up(&mut 0)?;
        }
        while results[0].0.len() < FEWEST_SAMPLES || started.elapsed() < self.time {
            for ((.., sampler), (samples, abandoned)) in configurations.iter_mut().zip(&mut results)
            {
                samples.push(sampler(abandoned)?);
            }
        }
        let timings = configurations.into_iter().zip(results).map(
            |((scope, backend, threads, _), (samples, abandoned))| {
                let puzzles_per_second =
                    rate_of(&samples).context("the clock is too coarse to time this")?;
                Ok(Timing {
                    scope,
                    backend: backend.name().into(),
                    threads,
                    puzzles_per_second,
                    abandoned,
                    samples,
                })
            },
        );
        timings.collect()
    }
}

fn engine_sampler(dataset: &Dataset, backend: Backend, threads: usize) -> Result<Sampler<'_>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let share = dataset.workload.len().div_ceil(threads);
    let mut workers =
        vec![(Engine::new(backend)?, Vec::<Outcome>::new(), Vec::<Outcome>::new()); threads];
    Ok(Box::new(move |_| {
        let seconds = pool.install(|| {
            let started = Instant::now();
            let shares = dataset.workload.par_chunks(share).zip(&mut workers);
            shares.for_each(|(puzzles, (engine, outcomes, _))| {
                engine.count_all(puzzles, 2, outcomes)
            });
            started.elapsed().as_secs_f64()
        });
        for (worker, (_, outcomes, verified)) in workers.iter_mut().enumerate() {
            if outcomes != verified {
                outcomes.iter().enumerate().try_for_each(|(index, outcome)| {
                    dataset.verify(worker * share + index, outcome)
                })?;
                verified.clone_from(outcomes);
            }
        }
        Ok(Sample { puzzles: dataset.workload.len() as u64, seconds })
    }))
}

/// Each sample goes on through the workload from where the last one stopped.
fn reference_sampler(dataset: &Dataset) -> Sampler<'_> {
    let mut indices = (0..dataset.workload.len()).cycle();
    Box::new(move |abandoned| {
        let started = Instant::now();
        let in_time = indices
            .by_ref()
            .enumerate()
            .take_while(|&(done, _)| done == 0 || started.elapsed() < REFERENCE_SAMPLE);
        let search = |(_, index): (usize, usize)| {
            (index, reference::search_within(&dataset.workload[index], 2, REFERENCE_BUDGET))
        };
        let outcomes: Vec<_> = in_time.map(search).collect();
        let seconds = started.elapsed().as_secs_f64();
        for (index, outcome) in &outcomes {
            *abandoned += u64::from(outcome.is_none());
            outcome.iter().try_for_each(|outcome| dataset.verify(*index, outcome))?;
        }
        Ok(Sample { puzzles: outcomes.len() as u64, seconds })
    })
}

/// `expected` is what [`read_answers`] should say of the output.
fn process_sampler<'a>(solve: Invocation, output: PathBuf, expected: (u64, String)) -> Sampler<'a> {
    let (solve, mut verified) = (solve.with(["-o".as_ref(), output.as_path()]), None);
    Box::new(move |_| {
        let seconds = solve.time(Duration::from_secs(24 * 60 * 60))?;
        let bytes = Some(hash_file(&output)?);
        if bytes != verified {
            ensure!(
                read_answers(&output)? == expected,
                WrongAnswer("`solve` wrote other answers than the engine found".into())
            );
            verified = bytes;
        }
        fs::remove_file(&output)?;
        Ok(Sample { puzzles: expected.0, seconds })
    })
}

fn hash_file(path: &Path) -> Result<u128> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 18, File::open(path)?), Xxh3::new());
    while let part @ [_, ..] = file.fill_buf()? {
        let length = part.len();
        hash.update(part);
        file.consume(length);
    }
    Ok(hash.digest128())
}
