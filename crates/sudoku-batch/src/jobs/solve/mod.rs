//! `solve`: one output row for each input row, or for each solution.

mod count;
mod many;

use std::time::Instant;

use sudoku_core::{Grid, Outcome, Status};
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Piece, Plan, Value};

use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::pipeline::{Pipeline, Stream, Task};
use crate::summary::Summary;
use crate::tally::Tally;

/// Up to this limit a row costs at most some tens of microseconds, so a whole block is one task.
const SMALL_LIMIT: u64 = 1000;

/// How far to search, and what to write. The default proves whether each solution is unique.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// Stops at the first solution. The status is then `found`, never `solved`.
    pub first: bool,
    /// Adds a `count` column: the number of solutions, up to this limit, or [`SolveOptions::ALL`].
    pub count: Option<u64>,
    /// Writes a row for each solution, up to this limit or [`SolveOptions::ALL`], with its `number`.
    /// The order is fixed. A puzzle with none still has one row.
    pub list: Option<u64>,
    /// Adds a `guesses` column.
    pub guesses: bool,
}

/// What is written for one row, or for one of its solutions.
#[derive(Clone, Copy)]
struct Line<'a> {
    outcome: &'a Outcome,
    status: Status,
    count: u64,
    solution: Option<&'a Grid>,
    number: u64,
}

impl SolveOptions {
    /// The limit that no search reaches.
    pub const ALL: u64 = u64::MAX;

    /// The number of solutions at which a search stops.
    pub fn limit(&self) -> u64 {
        if self.first { 1 } else { self.count.unwrap_or(2).max(2) }
    }

    /// The columns after `status`, and whether each is wanted.
    fn numbers(&self) -> [(&'static str, bool); 3] {
        [
            ("number", self.list.is_some()),
            ("count", self.count.is_some()),
            ("guesses", self.guesses),
        ]
    }

    fn plan(&self, input: &dyn Dataset) -> Plan {
        let mut plan = Plan::of_puzzles();
        (plan.answer, plan.result, plan.repeats_puzzles) = (Some(1), 1, self.list.is_some());
        plan.add("solution", ColumnType::Grid).add("status", ColumnType::Text);
        for (name, _) in self.numbers().iter().filter(|(_, is_wanted)| *is_wanted) {
            plan.add(name, ColumnType::Integer);
        }
        plan.add_others(input.layout());
        plan
    }

    /// Encodes `batch` with the `line` at each of its positions.
    fn encode<'a>(
        &self,
        (stream, batch): (&Stream, Batch),
        line: impl Fn(usize) -> Line<'a>,
        piece: &mut Piece,
        tally: &mut Tally,
    ) -> Result<()> {
        let searched = |at| Some(line(at)).filter(|line| line.status != Status::Malformed);
        let solution = |at| Value::from(line(at).solution);
        let status = |at| Value::from(line(at).status.name());
        let numbers: [Added; 3] = [
            &|at| line(at).solution.map(|_| line(at).number).into(),
            &|at| searched(at).zip(self.count).map(|(line, most)| line.count.min(most)).into(),
            &|at| searched(at).map(|line| u64::from(line.outcome.guesses())).into(),
        ];
        let mut added: Vec<Added> = vec![&solution, &status];
        let wanted =
            numbers.into_iter().zip(self.numbers()).filter(|(_, (_, is_wanted))| *is_wanted);
        added.extend(wanted.map(|(number, _)| number));
        stream.encode(&Batch { added: &added, ..batch }, piece, tally)
    }
}

impl Pipeline<'_> {
    /// Writes `puzzle,solution,status` and the input's other columns for each row, and checks stored
    /// answers. A row that is not `solved` or `found` is a problem.
    pub fn solve(
        &self,
        input: &dyn Dataset,
        options: &SolveOptions,
        output: &mut dyn Destination,
    ) -> Result<Summary> {
        if options.list == Some(0) || (options.first && options.list.is_some()) {
            return Err(Error::Refused(
                "a list needs a limit of 1 or more, and not `first`".into(),
            ));
        }
        let (started, stream) = (Instant::now(), Stream::start(output, options.plan(input))?);
        let work = |mut task: Task, piece: &mut Piece| {
            task.search(options.limit())?;
            task.note_statuses(true);
            let Judge { outcomes, judgements, .. } = &*task.judge;
            let line = |at: usize| Line {
                outcome: &outcomes[at],
                status: judgements[at].status,
                count: outcomes[at].solutions(),
                solution: outcomes[at].solution(),
                number: 1,
            };
            options.encode((&stream, Batch::of(task.rows)), line, piece, task.tally)
        };
        let tally = match options.list.is_some() || options.limit() > SMALL_LIMIT {
            true => self.solve_many(input, options, &stream, output),
            false => self.run_blocks(input, work, |_, piece, _| Ok(output.write(piece)?)),
        }?;
        Ok(self.summary(&tally, started))
    }
}
