//! A set of puzzles, solved once by the engine. Every timed answer is judged against that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sudoku_core::{Engine, Grid, Outcome, Status};
use sudoku_io::{Answer, ReadOptions, Reader, printable};
use xxhash_rust::xxh3::Xxh3;

use crate::error::{Error, Result};
use crate::format::plural;
use crate::report::{DatasetReport, Report, Worst};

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

/// A puzzle, with what is true of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    pub puzzle: Grid,
    pub status: Status,
    /// The line of the dataset that it comes from, if any does.
    pub line: Option<u64>,
    /// It is a symmetry of the puzzle on that line.
    pub is_shuffled: bool,
}

impl Case {
    pub fn is_solvable(&self) -> bool {
        matches!(self.status, Status::Solved | Status::Multiple)
    }

    /// Whether a search for two solutions got it right.
    pub fn accepts(&self, outcome: &Outcome) -> bool {
        outcome.status(&self.puzzle) == self.status
            && outcome.solution().is_none_or(|solution| solution.solves(&self.puzzle))
    }

    /// Such as `53..7… (line 7 of in.csv)`, with the whole puzzle.
    pub fn describe(&self, dataset: &str) -> String {
        let shuffled = if self.is_shuffled { "a symmetry of " } else { "" };
        match self.line {
            Some(line) => format!("{} ({shuffled}line {line} of {dataset})", self.puzzle),
            None => self.puzzle.to_string(),
        }
    }
}

/// Puzzles to time, held in memory.
pub struct Dataset {
    /// The user's file, if it is not built in.
    pub(crate) path: Option<PathBuf>,
    /// The puzzles as given, in order. There is at least one.
    pub(crate) cases: Vec<Case>,
    pub(crate) has_stored_answers: bool,
    /// With no timings.
    pub(crate) report: DatasetReport,
    malformed_rows: u64,
}

impl Dataset {
    /// The five built-in sets.
    pub fn suite() -> Result<Vec<Self>> {
        SUITE.into_iter().map(Self::built_in).collect()
    }

    /// The built-in sets whose puzzles have one solution. Many solvers fail, or never end, on the
    /// others.
    pub fn proper_suite() -> Result<Vec<Self>> {
        let proper = SUITE.into_iter().filter(|&(_, status, _)| status == Status::Solved);
        proper.map(Self::built_in).collect()
    }

    /// Reads and solves a file in any layout. A stored answer that is wrong is an error.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Unusable {
                file: printable(&path.to_string_lossy()),
                cause: "a benchmark reads its input many times, so it needs a regular file".into(),
            });
        }
        let dataset = Self::load(&Reader::open(path, options)?, None)?;
        Ok(Self { path: Some(path.to_owned()), ..dataset })
    }

    /// The built-in set's name or the file's path, safe to print.
    pub fn name(&self) -> &str {
        &self.report.name
    }

    /// What to tell the user about rows that hold no puzzle.
    pub fn warning(&self) -> Option<String> {
        let rows = plural(self.malformed_rows, "malformed row");
        let warning = format!("{}: warning: left out {rows}; `check` lists them", self.name());
        (self.malformed_rows > 0).then_some(warning)
    }

    fn built_in((name, status, text): (&str, Status, &'static [u8])) -> Result<Self> {
        Self::load(&Reader::from_stream(name, text, &ReadOptions::default())?, Some(status))
    }

    fn load(reader: &Reader, known_status: Option<Status>) -> Result<Self> {
        let name = reader.name();
        let (mut cases, mut rows, mut has_stored_answers) = (Vec::new(), 0, false);
        let (mut engine, mut summary) = (Engine::default(), Summary::default());
        for batch in reader.batches() {
            let batch = batch?;
            rows += batch.iter().count();
            let readable = || batch.iter().filter_map(|row| Some((row, *row.puzzle().ok()?)));
            let puzzles: Vec<Grid> = readable().map(|(_, puzzle)| puzzle).collect();
            for ((row, puzzle), outcome) in readable().zip(engine.solve_all(&puzzles)) {
                let line = row.line();
                let wrong = |why| Err(Error::WrongAnswer(format!("{name}:{line}: {why}")));
                let status = known_status.unwrap_or_else(|| outcome.status(&puzzle));
                let case = Case { puzzle, status, line: Some(line), is_shuffled: false };
                if !case.accepts(&outcome) {
                    return wrong("the solver's answer does not hold");
                }
                match row.answer() {
                    Answer::None => {}
                    Answer::Grid(answer) if outcome.accepts(&puzzle, answer) => {
                        has_stored_answers = true;
                    }
                    _ => {
                        return wrong(
                            "the solver and the stored answer disagree (`--answers none` ignores it)",
                        );
                    }
                }
                summary.add(line, &case, &outcome);
                cases.push(case);
            }
        }
        let report = summary.into_report(name).ok_or_else(|| Error::Unusable {
            file: name.into(),
            cause: "no puzzle found".into(),
        })?;
        let malformed_rows = (rows - cases.len()) as u64;
        Ok(Self { path: None, cases, has_stored_answers, report, malformed_rows })
    }
}

impl Report {
    /// Guesses and answers alone, which are the same on every machine.
    pub fn untimed(datasets: &[Dataset], seed: u64) -> Self {
        Self::new(None, seed, datasets.iter().map(|dataset| dataset.report.clone()).collect())
    }
}

/// The part of a report that needs no clock. Stored reports depend on how both hashes are made.
#[derive(Default)]
struct Summary {
    puzzles_hash: Xxh3,
    answers_hash: Xxh3,
    statuses: BTreeMap<Status, u64>,
    guesses: u64,
    without_guessing: u64,
    worst: Option<Worst>,
}

impl Summary {
    fn add(&mut self, line: u64, case: &Case, outcome: &Outcome) {
        self.puzzles_hash.update(case.puzzle.digits());
        self.answers_hash.update(case.status.name().as_bytes());
        // Which of several solutions comes first depends on the search order, so it is left out.
        if let (Status::Solved, Some(solution)) = (case.status, outcome.solution()) {
            self.answers_hash.update(solution.digits());
        }
        *self.statuses.entry(case.status).or_default() += 1;
        let guesses = outcome.guesses();
        self.guesses += u64::from(guesses);
        self.without_guessing += u64::from(guesses == 0);
        if self.worst.as_ref().is_none_or(|worst| guesses > worst.guesses) {
            self.worst = Some(Worst { line, puzzle: case.puzzle, guesses });
        }
    }

    /// `None` if there was no puzzle.
    fn into_report(self, name: &str) -> Option<DatasetReport> {
        let hex = |hash: Xxh3| format!("{:032x}", hash.digest128());
        Some(DatasetReport {
            name: name.to_owned(),
            hash: hex(self.puzzles_hash),
            puzzles: self.statuses.values().sum(),
            statuses: self.statuses,
            answers_hash: hex(self.answers_hash),
            guesses: self.guesses,
            without_guessing: self.without_guessing,
            worst: self.worst?,
            timings: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_for_another_puzzle_is_not_accepted() {
        let cases = Dataset::built_in(SUITE[2]).unwrap().cases;
        let outcome = sudoku_core::solve(&cases[0].puzzle);
        assert!(cases[0].accepts(&outcome));
        assert!(!cases[1].accepts(&outcome));
        assert!(!cases[0].accepts(&Outcome::default()));
    }
}
