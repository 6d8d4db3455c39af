//! `solve`: one output row for each input row.

use std::time::Instant;

use sudoku_core::Status;
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Piece, Plan, Value};

use crate::error::Result;
use crate::judge::Judge;
use crate::pipeline::{Pipeline, Stream, Task};
use crate::summary::Summary;

/// How far to search, and what to write. The default proves whether each solution is unique.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// Stops at the first solution. The status is then `found`, never `solved`.
    pub first: bool,
    /// Adds a `count` column: the number of solutions, up to this limit.
    pub count: Option<u64>,
    /// Adds a `guesses` column.
    pub guesses: bool,
}

impl SolveOptions {
    /// The number of solutions at which a search stops.
    pub fn limit(&self) -> u64 {
        if self.first { 1 } else { self.count.unwrap_or(2).max(2) }
    }

    fn plan(&self, input: &dyn Dataset) -> Plan {
        let mut plan = Plan::of_puzzles();
        (plan.answer, plan.result) = (Some(1), 1);
        plan.add("solution", ColumnType::Grid).add("status", ColumnType::Text);
        for (name, _) in [("count", self.count.is_some()), ("guesses", self.guesses)]
            .iter()
            .filter(|(_, is_wanted)| *is_wanted)
        {
            plan.add(name, ColumnType::Integer);
        }
        plan.add_others(input.layout());
        plan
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
        let (started, stream) = (Instant::now(), Stream::start(output, options.plan(input))?);
        let work = |mut task: Task, piece: &mut Piece| {
            task.search(options.limit())?;
            task.note_statuses(true);
            let Judge { outcomes, judgements, .. } = &*task.judge;
            let searched = |row: usize| {
                Some(&outcomes[row]).filter(|_| judgements[row].status != Status::Malformed)
            };
            let solution = |row: usize| Value::from(outcomes[row].solution());
            let status = |row: usize| Value::from(judgements[row].status.name());
            let count = |row| {
                Value::from(
                    searched(row)
                        .zip(options.count)
                        .map(|(outcome, limit)| outcome.solutions().min(limit)),
                )
            };
            let guesses =
                |row| Value::from(searched(row).map(|outcome| u64::from(outcome.guesses())));
            let added: [Added; 4] = [
                &solution,
                &status,
                if options.count.is_some() { &count } else { &guesses },
                &guesses,
            ];
            stream.encode(&Batch { added: &added, ..Batch::of(task.rows) }, piece, task.tally)
        };
        let tally = self.run_blocks(input, work, |_, piece, _| Ok(output.write(piece)?))?;
        Ok(self.summary(&tally, started))
    }
}
