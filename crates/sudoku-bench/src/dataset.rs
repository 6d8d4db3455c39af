//! A set of puzzles to time: its checked answers, and the shuffled workload made from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rand::seq::SliceRandom;
use sudoku_core::{Engine, Grid, Outcome, Status, Symmetry, seeded_rng};
use sudoku_io::{Answer, CsvBuffer, Reader, printable};
use xxhash_rust::xxh3::Xxh3;

use crate::format::plural;
use crate::report::{DatasetReport, Worst};
use sudoku_io::ReadOptions;

macro_rules! built_in {
    ($name:literal, $status:ident) => {
        ($name, Status::$status, include_bytes!(concat!(env!("DATASETS"), "/", $name, ".csv")))
    };
}

/// The built-in sets, each with the status that all its puzzles have.
const SUITE: [(&str, Status, &[u8]); 5] = [
    built_in!("easy", Solved),
    built_in!("minimal", Solved),
    built_in!("hard", Solved),
    built_in!("multiple", Multiple),
    built_in!("unsolvable", Unsolvable),
];

/// A solver's answer is wrong, or a stored one is.
#[derive(Debug, thiserror::Error)]
#[error("wrong answer: {0}")]
pub struct WrongAnswer(pub String);

pub struct Dataset {
    /// The user's file, if it is not built in.
    pub path: Option<PathBuf>,
    /// Malformed rows included.
    pub rows: u64,
    pub report: DatasetReport,
    /// Seeded random symmetries of the puzzles, in random order.
    pub workload: Vec<Grid>,
    /// The number of solutions, up to two, of each puzzle in the workload.
    expected: Vec<u8>,
}

impl Dataset {
    /// The user's `files`, or the built-in suite if there are none.
    pub fn load_all(files: &[PathBuf], columns: &ReadOptions, seed: u64) -> Result<Vec<Self>> {
        let built_in = SUITE.iter().filter(|_| files.is_empty()).map(|&(name, status, text)| {
            Self::load(&Reader::from_stream(name, text, &Default::default())?, Some(status), seed)
        });
        let named = files.iter().map(|path| {
            let is_stream =
                path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file());
            ensure!(
                !is_stream,
                "{}: a benchmark reads its input many times, so it needs a regular file",
                printable(&path.to_string_lossy())
            );
            Ok(Self {
                path: Some(path.clone()),
                ..Self::load(&Reader::open(path, columns)?, None, seed)?
            })
        });
        built_in.chain(named).collect()
    }

    /// What to tell the user about rows that hold no puzzle.
    pub fn warning(&self) -> Option<String> {
        let (name, malformed) = (&self.report.name, self.rows - self.report.puzzles);
        let rows = plural(malformed, "malformed row");
        (malformed > 0).then(|| format!("{name}: warning: left out {rows}; `check` lists them"))
    }

    fn load(reader: &Reader, known_status: Option<Status>, seed: u64) -> Result<Self> {
        let name = reader.name();
        let (mut puzzles, mut rows, mut statuses) = (Vec::new(), 0, BTreeMap::new());
        let (mut hash, mut answers_hash) = (Xxh3::new(), Xxh3::new());
        let (mut guesses, mut without_guessing, mut worst) = (0, 0, None::<Worst>);
        let mut engine = Engine::default();
        for batch in reader.batches() {
            let batch = batch?;
            rows += batch.iter().count() as u64;
            let readable = || batch.iter().filter_map(|row| Some((row, *row.puzzle().ok()?)));
            let grids: Vec<Grid> = readable().map(|(_, puzzle)| puzzle).collect();
            for ((row, puzzle), outcome) in readable().zip(engine.solve_all(&grids)) {
                let (line, status) = (row.line(), outcome.status(&puzzle));
                let wrong = |why| WrongAnswer(format!("{name}:{line}: {why}"));
                let agrees = match row.answer() {
                    Answer::None => true,
                    Answer::Grid(answer) => answer.solves(&puzzle),
                    Answer::Unreadable(_) => false,
                };
                ensure!(
                    agrees,
                    wrong(
                        "the solver and the stored answer disagree (`--answers none` ignores it)"
                    )
                );
                ensure!(
                    known_status.is_none_or(|known| known == status) && is_sound(&puzzle, &outcome),
                    wrong("the solver's answer does not hold")
                );
                puzzles.push((puzzle, outcome.solutions() as u8));
                *statuses.entry(status).or_default() += 1;
                hash.update(puzzle.digits());
                hash_answer(&mut answers_hash, status.name().as_bytes(), outcome.solution());
                guesses += u64::from(outcome.guesses());
                without_guessing += u64::from(outcome.guesses() == 0);
                if worst.as_ref().is_none_or(|worst| outcome.guesses() > worst.guesses) {
                    worst = Some(Worst { line, puzzle, guesses: outcome.guesses() });
                }
            }
        }
        let (count, Some(worst)) = (puzzles.len() as u64, worst) else {
            bail!("{name}: no puzzle found")
        };

        // Sized by guesses, not by a clock, so that every machine times the same puzzles.
        let size = (1_200_000 * count / (count + 2 * guesses)).clamp(8192, 1 << 18) as usize;
        let size = if puzzles.len() < size { size / puzzles.len() * puzzles.len() } else { size };
        let mut order: Vec<usize> =
            (0..puzzles.len()).cycle().take(size.max(puzzles.len())).collect();
        order.shuffle(&mut seeded_rng(seed, u64::MAX));
        let variant = |(&index, number): (&usize, u64)| {
            (Symmetry::seeded(seed, number).apply(&puzzles[index].0), puzzles[index].1)
        };
        let (workload, expected) = order[..size].iter().zip(0..).map(variant).unzip();

        let [hash, answers_hash] = [hash, answers_hash].map(hex);
        let (name, timings) = (name.to_owned(), Vec::new());
        let report = DatasetReport {
            name,
            hash,
            puzzles: count,
            statuses,
            answers_hash,
            guesses,
            without_guessing,
            worst,
            timings,
        };
        Ok(Self { path: None, rows, report, workload, expected })
    }

    /// Checks an outcome for workload puzzle `index`: it has as many solutions as the puzzle that
    /// it was made from, and the one shown obeys the rules.
    pub fn verify(&self, index: usize, outcome: &Outcome) -> Result<(), WrongAnswer> {
        let puzzle = &self.workload[index];
        if outcome.solutions() == u64::from(self.expected[index]) && is_sound(puzzle, outcome) {
            return Ok(());
        }
        Err(WrongAnswer(format!("{}: {puzzle}", self.report.name)))
    }

    /// Saves the workload, one puzzle a line, in `folder`.
    pub fn save_workload(&self, folder: &Path, number: usize) -> Result<PathBuf> {
        let mut text = CsvBuffer::new(b'.');
        self.workload.iter().for_each(|puzzle| text.grid(puzzle).end_row());
        let path = folder.join(format!("workload-{number}.txt"));
        fs::write(&path, text.as_bytes())?;
        Ok(path)
    }
}

fn hex(hash: Xxh3) -> String {
    format!("{:032x}", hash.digest128())
}

fn is_sound(puzzle: &Grid, outcome: &Outcome) -> bool {
    outcome.solution().is_none_or(|solution| solution.solves(puzzle))
}

/// Which of several solutions is shown may change between releases, so it is left out.
fn hash_answer(hash: &mut Xxh3, status: &[u8], solution: Option<&Grid>) {
    hash.update(status);
    if let Some(solution) = solution.filter(|_| status == b"solved") {
        hash.update(solution.digits());
    }
}

/// Reads what some `sudoku-batch solve` wrote. Returns its number of rows and a hash like
/// [`DatasetReport::answers_hash`], or fails if a solution does not solve its puzzle.
pub fn read_answers(path: &Path) -> Result<(u64, String)> {
    let options = ReadOptions { column: Some("1".into()), answers: Some("2".into()) };
    let reader = Reader::open(path, &options)?;
    let (mut rows, mut hash) = (0, Xxh3::new());
    for batch in reader.batches() {
        for row in batch?.iter() {
            rows += 1;
            let Ok(puzzle) = row.puzzle() else { continue };
            let solution = match row.answer() {
                Answer::None => None,
                Answer::Grid(solution) if solution.solves(puzzle) => Some(solution),
                _ => bail!(WrongAnswer(format!("the solution written for {puzzle}"))),
            };
            hash_answer(&mut hash, row.others().next().unwrap_or_default(), solution);
        }
    }
    Ok((rows, hex(hash)))
}

/// The hash that [`read_answers`] must give for the saved workload.
pub fn workload_answers(dataset: &Dataset) -> Result<String> {
    let mut hash = Xxh3::new();
    for (index, outcome) in Engine::default().solve_all(&dataset.workload).iter().enumerate() {
        dataset.verify(index, outcome)?;
        hash_answer(
            &mut hash,
            outcome.status(&dataset.workload[index]).name().as_bytes(),
            outcome.solution(),
        );
    }
    Ok(hex(hash))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_for_another_puzzle_fails_verification() {
        let reader = Reader::from_stream("hard", SUITE[2].2, &Default::default()).unwrap();
        let dataset = Dataset::load(&reader, None, 1).unwrap();
        let outcome = sudoku_core::solve(&dataset.workload[0]);
        assert!(dataset.verify(0, &outcome).is_ok());
        assert!(dataset.verify(1, &outcome).is_err());
        assert!(dataset.verify(0, &Outcome::default()).is_err());
    }
}
