//! One run of a program: timed, and then checked.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use sudoku_core::{Grid, Status, Symmetry};
use xxhash_rust::xxh3::Xxh3;

use super::check::{self, Mistake};
use super::copies::Copies;
use super::input::Input;
use super::process::{self, End, Limits};
use super::program::{Answers, Program};
use crate::cleanup::Scratch;
use crate::dataset::Case;
use crate::error::Result;
use crate::format::{Count, duration, plural};
use crate::statistics::median;

/// A program that prints for ever must not fill the disk. It may write this many bytes, and this
/// many more for each puzzle, beside twice its input.
const OUTPUT_BYTES: u64 = 1 << 30;
const OUTPUT_BYTES_A_PUZZLE: u64 = 1 << 10;

/// Any solver finishes this at once, so that its time is start-up.
const ONE_BLANK: &str =
    ".34678912672195348198342567859761423426853791713924856961537284287419635345286179";
const STARTUP_ROUNDS: usize = 7;

/// How a run went. The times are in seconds.
pub enum Run {
    /// Its answers are right, or it is not checked.
    Finished(f64),
    Wrong(Mistake),
    /// It was stopped at the deadline.
    Cut(f64),
}

pub struct Runner<'a> {
    pub program: Program,
    scratch: &'a Scratch,
    /// A run that takes longer is an error.
    timeout: Option<Duration>,
    copies: Option<Copies<'a>>,
}

impl<'a> Runner<'a> {
    pub fn new(program: Program, scratch: &'a Scratch, timeout: Option<Duration>) -> Self {
        Self { program, scratch, timeout, copies: None }
    }

    /// From now on both run from fresh copies, if both are `sudoku-batch` binaries that can.
    pub fn use_copies(runners: &mut [Self; 2], limit: Duration) {
        let copies = runners.each_ref().map(|runner| {
            if !runner.program.is_sudoku_batch() {
                return None;
            }
            let binary = &runner.program.template()[0];
            Copies::if_possible(Path::new(binary), runner.scratch.path(), limit)
        });
        if copies.iter().all(Option::is_some) {
            runners.iter_mut().zip(copies).for_each(|(runner, copies)| runner.copies = copies);
        }
    }

    pub fn run(&mut self, input: &mut Input, deadline: Instant) -> Result<Run> {
        // A folder for each run, so that none can find the output of an earlier one.
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(self.scratch.path())?;
        let [output, errors] = ["output.csv", "errors.txt"].map(|name| folder.path().join(name));
        let mut command = self.command(input, &output, &errors)?;

        let time_left = deadline.saturating_duration_since(Instant::now());
        let timeout = self.timeout.filter(|&timeout| timeout <= time_left);
        let puzzles = input.cases.len() as u64;
        let input_bytes = input.path.metadata().map_or(0, |file| file.len());
        let limits = Limits {
            time: timeout.unwrap_or(time_left),
            outputs: &[&output, &errors],
            output_bytes: OUTPUT_BYTES + OUTPUT_BYTES_A_PUZZLE * puzzles + 2 * input_bytes,
        };
        let (end, seconds) = process::time(&mut command, &limits)
            .map_err(|error| self.program.error(format!("cannot be started: {error}")))?;

        let is_allowed = |code| code == 0 || self.program.allowed_exits.contains(&code);
        let puzzles = plural(puzzles, "puzzle");
        let failure = match (end, timeout) {
            (End::OutOfTime, None) => return Ok(Run::Cut(seconds)),
            (End::OutOfTime, Some(timeout)) => {
                format!("did not finish {puzzles} in {}", duration(timeout.as_secs_f64()))
            }
            (End::TooMuchOutput, _) => {
                format!("wrote over {} bytes for {puzzles}", Count(limits.output_bytes))
            }
            (End::Exited(status), _) if !status.code().is_some_and(is_allowed) => {
                let last_words = process::last_line(&errors).map(|line| format!(": {line}"));
                format!("failed ({status}){}", last_words.unwrap_or_default())
            }
            (End::Exited(_), _) if input.has_changed() => {
                "changed its input, which the next run needs; let it write to {out}".into()
            }
            (End::Exited(_), _) => {
                return Ok(self.check(&output, input)?.map_or(Run::Finished(seconds), Run::Wrong));
            }
        };
        Err(self.program.error(failure))
    }

    /// Finds the time of a run with nothing to solve, from runs of one and of two trivial puzzles.
    /// An empty input would not do: some solvers refuse it, and some prepare only when asked.
    ///
    /// It repeats them while that has taken less than `enough`.
    pub fn startup(&mut self, blank: u8, enough: Duration, deadline: Instant) -> Result<Run> {
        let started = Instant::now();
        let one_blank: Grid = ONE_BLANK.parse().expect("it has 81 cells");
        let case = |index| Case {
            puzzle: Symmetry::seeded(0, index).apply(&one_blank),
            status: Status::Solved,
            line: None,
            is_shuffled: false,
        };
        let write = |count| Input::write((0..count).map(case).collect(), blank, self.scratch);
        let (mut inputs, mut times) = ([write(1)?, write(2)?], [Vec::new(), Vec::new()]);
        for _ in 0..STARTUP_ROUNDS {
            for (input, times) in inputs.iter_mut().zip(&mut times) {
                match self.run(input, deadline)? {
                    Run::Finished(seconds) => times.push(seconds),
                    unfinished => return Ok(unfinished),
                }
            }
            if started.elapsed() >= enough {
                break;
            }
        }
        let [one, two] = times.map(|times| median(&times).unwrap_or_default());
        Ok(Run::Finished((2.0 * one - two).clamp(0.0, one)))
    }

    fn command(&mut self, input: &Input, output: &Path, errors: &Path) -> Result<Command> {
        let words = self.program.words(&input.path, output, input.is_users_file());
        let mut command = Command::new(match &mut self.copies {
            Some(copies) => copies.fresh()?,
            None => PathBuf::from(&words[0]),
        });
        command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::create(errors)?);
        if self.program.reads_stdin() {
            command.stdin(File::open(&input.path)?);
        }
        if self.program.writes_stdout() && self.program.is_checked() {
            command.stdout(File::create(output)?);
        }
        Ok(command)
    }

    fn check(&self, output: &Path, input: &mut Input) -> io::Result<Option<Mistake>> {
        if !self.program.is_checked() {
            return Ok(None);
        }
        if !output.exists() {
            File::create(output)?;
        }
        let hash = hash_file(output)?;
        if input.right_outputs.contains(&hash) {
            return Ok(None);
        }
        let mistake = match self.program.answers {
            Answers::SolveRows => check::in_solve_rows(File::open(output)?, &input.cases)?,
            _ => check::in_grids(&fs::read(output)?, &input.cases),
        };
        if mistake.is_none() {
            input.right_outputs.insert(hash);
        }
        Ok(mistake)
    }
}

fn hash_file(path: &Path) -> io::Result<u128> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 18, File::open(path)?), Xxh3::new());
    while let part @ [_, ..] = file.fill_buf()? {
        let length = part.len();
        hash.update(part);
        file.consume(length);
    }
    Ok(hash.digest128())
}
