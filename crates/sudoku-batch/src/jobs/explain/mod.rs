//! `explain`: the steps by which a person solves each puzzle.

mod positions;

use std::fmt::Display;
use std::time::Instant;

use serde::Serialize;
use sudoku_core::{Grid, Status};
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Piece, Plan, Row, Rows, Value};
use sudoku_rate::{ParsePositionError, Rater, Rating, Step, Technique};

pub use self::positions::Positions;
use crate::error::{Error, Result};
use crate::pipeline::{Pipeline, Raters, Stream, Task};
use crate::summary::Report;
use crate::tally::Tally;

/// What to explain.
#[derive(Clone, Debug, Default)]
pub struct ExplainOptions {
    /// Only so many steps of each puzzle. One is a hint.
    pub steps: Option<u64>,
    /// Every row is a player's attempt at this puzzle, so that a wrong entry can be named.
    pub givens: Option<Grid>,
}

/// What `explain` found.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Explained {
    /// The steps of all puzzles.
    pub steps: u64,
}

/// Why a row has no steps.
enum Obstacle {
    Malformed,
    Pencilmarks(ParsePositionError),
    Position(sudoku_rate::Error),
}

impl Obstacle {
    fn report(&self, row: Row, tally: &mut Tally) {
        use sudoku_rate::Error::{Clash, Mistakes, Multiple};
        let (status, cause): (_, &dyn Display) = match self {
            Self::Malformed => return tally.note_if_malformed(row),
            Self::Pencilmarks(fault) => (Status::Malformed, fault),
            Self::Position(error @ Clash(_)) => (Status::Invalid, error),
            Self::Position(error @ Multiple) => (Status::Multiple, error),
            Self::Position(error) => (Status::Unsolvable, error),
        };
        tally.statuses[status as usize] += 1;
        let is_mistake = matches!(self, Self::Position(Mistakes(_)));
        tally
            .problem(row, if is_mistake { "mistake" } else { status.name() }, || cause.to_string());
    }
}

impl ExplainOptions {
    fn steps_of(
        &self,
        rows: &Rows,
        index: usize,
        rater: &mut Rater,
    ) -> Result<Vec<Step>, Obstacle> {
        let position = match (positions::in_row(rows, index), rows.get(index).grid()) {
            (Some(Ok(position)), _) => position,
            (_, Some(&puzzle)) => puzzle.into(),
            (Some(Err(fault)), None) => return Err(Obstacle::Pencilmarks(fault)),
            (None, None) => return Err(Obstacle::Malformed),
        };
        let steps = match &self.givens {
            Some(givens) => rater.explain_attempt(givens, position),
            None => rater.explain(position),
        };
        let most = self.steps.and_then(|steps| steps.try_into().ok()).unwrap_or(usize::MAX);
        steps.and_then(|steps| steps.take(most).collect()).map_err(Obstacle::Position)
    }
}

/// Some steps in order, each with the index of its row.
struct Listed<S> {
    rows: Vec<usize>,
    steps: Vec<S>,
    piece: Piece,
}

impl<S> Default for Listed<S> {
    fn default() -> Self {
        Self { rows: Vec::new(), steps: Vec::new(), piece: Piece::default() }
    }
}

/// The columns of a step.
struct Written {
    number: u64,
    technique: Technique,
    rating: Rating,
    texts: [String; 3],
}

impl Written {
    fn new(number: u64, step: Step) -> Self {
        let texts = [step.placements().to_string(), step.removals().to_string(), step.text()];
        Self { number, technique: step.technique(), rating: step.rating(), texts }
    }
}

impl Pipeline<'_> {
    /// Writes `puzzle,step,technique,rating,placements,removals,text` and the input's other columns for
    /// each step. A row may be a position of 729 characters: see [`Positions`]. One without exactly one
    /// solution is a problem, and has no steps.
    pub fn explain(
        &self,
        input: &dyn Dataset,
        options: &ExplainOptions,
        output: &mut dyn Destination,
    ) -> Result<Report<Explained>> {
        let mut plan = Plan::of_puzzles();
        plan.repeats_puzzles = true;
        plan.add("step", ColumnType::Integer).add("technique", ColumnType::Text);
        plan.add("rating", ColumnType::Float);
        for name in ["placements", "removals", "text"] {
            plan.add(name, ColumnType::Text);
        }
        plan.add_others(input.layout());
        let stream = Stream::start(output, plan)?;
        let encode = |task: Task, Listed { rows, steps, piece }: &mut Listed<Written>| {
            let text = |at: usize, which: usize| Value::from(steps[at].texts[which].as_str());
            let added: [Added; 6] = [
                &|at| steps[at].number.into(),
                &|at| steps[at].technique.name().into(),
                &|at| Value::Float(steps[at].rating.into()),
                &|at| text(at, 0),
                &|at| text(at, 1),
                &|at| text(at, 2),
            ];
            let batch = Batch { added: &added, ..Batch::picked(task.rows, rows) };
            stream.encode(&batch, piece, task.tally).map(|()| steps.clear())
        };
        self.run_explaining(input, options, Written::new, encode, |_, listed| {
            Ok(output.write(&mut listed.piece)?)
        })
    }

    /// As [`Pipeline::explain`], but gives `show` each step in order, with its row and its number from 1.
    pub fn explain_to(
        &self,
        input: &dyn Dataset,
        options: &ExplainOptions,
        mut show: impl FnMut(Row, u64, &Step) -> Result<()> + Send,
    ) -> Result<Report<Explained>> {
        let commit = |rows: &Rows, listed: &mut Listed<(u64, Step)>| {
            let mut steps = listed.rows.iter().zip(listed.steps.drain(..));
            steps.try_for_each(|(&index, (number, step))| show(rows.get(index), number, &step))
        };
        self.run_explaining(input, options, |number, step| (number, step), |_, _| Ok(()), commit)
    }

    /// `describe` and `encode` run in parallel, and `commit` in order.
    fn run_explaining<S: Send>(
        &self,
        input: &dyn Dataset,
        options: &ExplainOptions,
        describe: impl Fn(u64, Step) -> S + Sync,
        encode: impl Fn(Task, &mut Listed<S>) -> Result<()> + Sync,
        mut commit: impl FnMut(&Rows, &mut Listed<S>) -> Result<()> + Send,
    ) -> Result<Report<Explained>> {
        let (started, mut steps) = (Instant::now(), 0);
        let work = |task: Task, raters: &Raters, listed: &mut Listed<S>| {
            let (mut found, rows, first) = (Vec::new(), task.rows, task.range.start);
            raters.map(task.range.len(), &mut found, |rater, at| {
                match options.steps_of(rows, first + at, rater) {
                    Err(Obstacle::Position(sudoku_rate::Error::Stopped)) => Err(Error::Cancelled),
                    steps => Ok(steps.map(|steps| {
                        Vec::from_iter(
                            (1..).zip(steps).map(|(number, step)| describe(number, step)),
                        )
                    })),
                }
            })?;
            listed.rows.clear();
            for (index, steps) in task.range.clone().zip(found) {
                match steps {
                    Ok(steps) => {
                        task.tally.statuses[Status::Solved as usize] += 1;
                        listed.steps.extend(steps);
                        listed.rows.resize(listed.steps.len(), index);
                    }
                    Err(obstacle) => obstacle.report(rows.get(index), task.tally),
                }
            }
            encode(task, listed)
        };
        let tally = self.run_rating(input, Rating::MAX, work, |rows, listed, _| {
            steps += listed.rows.len() as u64;
            commit(rows, listed)
        })?;
        Ok(self.summary(&tally, started).with(Explained { steps }))
    }
}
