//! The library's jobs, from a [`Dataset`] to an [`Output`]. Each returns its report as JSON.

#![allow(clippy::too_many_arguments, reason = "they are Python's keywords")]

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use sudoku_batch::core::generate::{ClueSymmetry, Minimizer, Recipe};
use sudoku_batch::core::{Engine, Status};
use sudoku_batch::io::parse_grid;
use sudoku_batch::rate::Difficulty;
use sudoku_batch::{
    DedupeOptions, ExplainOptions, Filter, GenerateOptions, Pipeline, Problem, RateOptions, Result,
    Sample, SampleSize, ScoreOptions, SelectOptions, SolveOptions, Verdict,
};

use crate::convert::{self, Bounds, in_python_terms, one_of, parsed, value_error};
use crate::dataset::Dataset;
use crate::output::Output;
use crate::runner::{self, Threads, thread_count};

/// The rows that are worth a thread, in a job about as quick as solving.
const QUICK_ROWS: usize = 256;
/// Enough problems for a warning to give examples.
const FEW_PROBLEMS: u64 = 3;

/// How a job is run.
struct Job<'py> {
    py: Python<'py>,
    engine: Engine,
    threads: usize,
    max_problems: u64,
    /// The caller's thread could go for long without asking whether the job is cancelled.
    needs_watching: bool,
}

#[derive(Serialize)]
struct WithProblems<R> {
    #[serde(flatten)]
    report: R,
    problems: Vec<Problem>,
}

impl<'py> Job<'py> {
    fn new(py: Python<'py>, threads: Threads, useful_threads: usize) -> Self {
        let threads = thread_count(threads, useful_threads);
        Self {
            py,
            engine: Engine::default(),
            threads,
            max_problems: FEW_PROBLEMS,
            needs_watching: false,
        }
    }

    fn on(py: Python<'py>, input: &Dataset, threads: Threads) -> Self {
        Self::new(py, threads, input.length.unwrap_or(usize::MAX) / QUICK_ROWS)
    }

    fn rating(py: Python<'py>, input: &Dataset, threads: Threads) -> Self {
        Self { needs_watching: true, ..Self::new(py, threads, input.length.unwrap_or(usize::MAX)) }
    }

    fn run<R: Serialize + Send>(
        self,
        job: impl FnOnce(&Pipeline) -> Result<R> + Send,
    ) -> PyResult<String> {
        let (problems, most) = (Mutex::new(Vec::new()), self.max_problems);
        let note = |listed: &[Problem]| {
            let reworded = listed.iter().map(|problem| Problem {
                cause: in_python_terms(&problem.cause),
                ..problem.clone()
            });
            _ = problems.lock().map(|mut problems| problems.extend(reworded));
        };
        let work = |is_cancelled: &(dyn Fn() -> bool + Sync)| {
            let pipeline = Pipeline::new(self.engine, self.threads);
            job(&pipeline.cancel_when(is_cancelled).on_problems(most, note))
        };
        let report = match self.threads > 1 || self.needs_watching {
            true => runner::watching(self.py, work),
            false => runner::polling(self.py, work),
        }?;
        let problems = problems.into_inner().unwrap_or_default();
        serde_json::to_string(&WithProblems { report, problems }).map_err(value_error)
    }
}

fn symmetry_named(name: &str) -> PyResult<ClueSymmetry> {
    one_of("symmetry", &ClueSymmetry::ALL, ClueSymmetry::name, name)
}

fn all_of<T: Copy>(
    keyword: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    asked: &[String],
) -> PyResult<Vec<T>> {
    asked.iter().map(|asked| one_of(keyword, all, name, asked)).collect()
}

/// Counts or lists solutions. One puzzle can keep every thread busy.
#[pyfunction]
pub fn search(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    count: Option<u64>,
    list: Option<u64>,
    backend: &str,
    threads: Threads,
) -> PyResult<String> {
    let options = SolveOptions { count, list, guesses: count.is_some(), ..SolveOptions::default() };
    let most = count.or(list).and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX);
    let work = input.length.unwrap_or(usize::MAX).saturating_mul(most);
    let job = Job::new(py, threads, work / (4 * QUICK_ROWS));
    // A long count runs on a pool of its own, while the caller's thread waits.
    Job { engine: convert::engine(backend)?, needs_watching: most > 4 * QUICK_ROWS, ..job }
        .run(|pipeline| pipeline.solve(&*input.rows, &options, output))
}

#[pyfunction]
pub fn check(py: Python, input: &Dataset, max_problems: u64, threads: Threads) -> PyResult<String> {
    Job { max_problems, ..Job::on(py, input, threads) }.run(|pipeline| pipeline.check(&*input.rows))
}

#[pyfunction]
pub fn score(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    threads: Threads,
) -> PyResult<String> {
    Job::on(py, input, threads).run(|pipeline| {
        pipeline.score(&*input.rows, ScoreOptions { rows: Some(output), ..ScoreOptions::default() })
    })
}

#[pyfunction]
pub fn rate(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    max: Option<f64>,
    threads: Threads,
) -> PyResult<String> {
    let options = RateOptions { max: max.map(convert::rating).transpose()? };
    Job::rating(py, input, threads).run(|pipeline| pipeline.rate(&*input.rows, &options, output))
}

#[pyfunction]
pub fn explain(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    steps: Option<u64>,
    givens: Option<&str>,
    threads: Threads,
) -> PyResult<String> {
    let givens = givens.map(|givens| parse_grid(givens.as_bytes())).transpose();
    let givens = givens.map_err(|fault| value_error(format!("givens: {fault}")))?;
    let options = ExplainOptions { steps, givens };
    Job::rating(py, input, threads).run(|pipeline| pipeline.explain(&*input.rows, &options, output))
}

#[pyfunction]
pub fn minimize(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    seed: u64,
    symmetry: &str,
    threads: Threads,
) -> PyResult<String> {
    let minimizer = Minimizer { seed, symmetry: symmetry_named(symmetry)? };
    Job::on(py, input, threads).run(|pipeline| pipeline.minimize(&*input.rows, minimizer, output))
}

#[pyfunction]
pub fn generate(
    py: Python,
    output: &mut Output,
    count: u64,
    seed: u64,
    clues: Bounds<usize>,
    symmetry: &str,
    min_guesses: u32,
    difficulty: Option<&str>,
    rating: Bounds<f64>,
    patience: f64,
    threads: Threads,
) -> PyResult<String> {
    let (clues, symmetry) = (convert::counts(clues), symmetry_named(symmetry)?);
    let ratings = match difficulty {
        Some(name) => {
            Some(one_of("difficulty", &Difficulty::ALL, Difficulty::name, name)?.ratings())
        }
        None => convert::ratings(rating)?,
    };
    // Making a plain puzzle is about a hundred times the work of solving it.
    let is_plain = ratings.is_none() && min_guesses == 0;
    let useful_threads = if is_plain { (count / 3).try_into().ok() } else { None };
    let options = GenerateOptions {
        recipe: Recipe { clues, symmetry, min_guesses, ..Recipe::default() },
        ratings,
        count,
        seed,
        patience: Duration::try_from_secs_f64(patience).map_err(value_error)?,
    };
    Job {
        needs_watching: options.ratings.is_some(),
        ..Job::new(py, threads, useful_threads.unwrap_or(usize::MAX))
    }
    .run(|pipeline| pipeline.generate(&options, output))
}

#[pyfunction]
pub fn dedupe(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    removed: Option<&mut Output>,
    against: Option<&Dataset>,
    exact: bool,
    threads: Threads,
) -> PyResult<String> {
    Job::new(py, threads, usize::MAX).run(|pipeline| {
        let against = against.map(|against| &*against.rows as _);
        let options = DedupeOptions { exact, against, removed: removed.map(|to| to as _) };
        pipeline.dedupe(&*input.rows, options, output)
    })
}

/// A number of rows, or a share of them.
#[derive(FromPyObject)]
pub enum Size {
    Rows(u64),
    Share(f64),
}

/// With no filter and no sample, this copies the rows.
#[pyfunction]
#[pyo3(signature = (
    input, output, threads, *, rest = None, statuses = vec![], verdicts = vec![],
    difficulties = vec![], clues = None, guesses = None, rating = None, conditions = vec![],
    sample = None,
))]
pub fn select(
    py: Python,
    input: &Dataset,
    output: &mut Output,
    threads: Threads,
    rest: Option<&mut Output>,
    statuses: Vec<String>,
    verdicts: Vec<String>,
    difficulties: Vec<String>,
    clues: Bounds<usize>,
    guesses: Bounds<usize>,
    rating: Bounds<f64>,
    conditions: Vec<String>,
    sample: Option<(Size, u64, Option<String>)>,
) -> PyResult<String> {
    // `select` always proves uniqueness, so no row is merely `found`.
    let possible =
        Vec::from_iter(Status::ALL.into_iter().filter(|&status| status != Status::Found));
    let filter = Filter {
        statuses: all_of("status", &possible, Status::name, &statuses)?,
        verdicts: all_of("verdict", &Verdict::ALL, Verdict::name, &verdicts)?,
        difficulties: all_of("difficulty", &Difficulty::ALL, Difficulty::name, &difficulties)?,
        clues: convert::counts(clues),
        guesses: convert::counts(guesses),
        ratings: convert::ratings(rating)?,
        conditions: conditions.iter().map(|text| parsed("where", text)).collect::<PyResult<_>>()?,
    };
    let sample = sample.map(|(size, seed, stratify)| {
        let size = match size {
            Size::Rows(rows) => SampleSize::Rows(rows),
            Size::Share(share) => SampleSize::Share(share),
        };
        Sample { size, seed, stratify }
    });
    let needs_watching = filter.ratings.is_some()
        || !filter.difficulties.is_empty()
        || sample.as_ref().is_some_and(|sample| sample.stratify.is_some());
    let job = if needs_watching { Job::rating } else { Job::on };
    job(py, input, threads).run(|pipeline| {
        let options = SelectOptions { filter, sample, rest: rest.map(|to| to as _) };
        pipeline.select(&*input.rows, options, output)
    })
}
