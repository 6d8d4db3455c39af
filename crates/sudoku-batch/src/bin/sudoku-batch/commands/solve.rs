//! `solve`: one output row for each input row.

use std::io::Cursor;

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use sudoku_core::Outcome;
use sudoku_io::{CsvBuffer, Reader, excerpt, parse_grid};

use crate::Exit;
use crate::args::RowArgs;
use crate::files::write_main;
use crate::pipeline::{Batch, Run, Verdict, header};

/// Solve every puzzle, and prove whether its solution is unique
#[derive(Args)]
#[command(after_help = "\
Writes puzzle,solution,status and then the input's other columns. A stored answer is checked.
Statuses: solved, found (with --first), multiple, unsolvable, invalid, malformed, mismatch.

Examples:
  sudoku-batch solve sudoku.csv -o solved.csv
  sudoku-batch solve puzzles.txt --count 1000 --guesses | head
  sudoku-batch solve --puzzle \\
    53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")]
pub struct Solve {
    /// Solve this one puzzle; a terminal shows it as a grid
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["file", "column", "answers"], allow_hyphen_values = true)]
    puzzle: Option<String>,
    /// Stop at the first solution; the status is then `found`, never `solved`
    #[arg(long, conflicts_with = "count")]
    first: bool,
    /// Add a `count` column: the number of solutions, up to LIMIT
    #[arg(long, value_name = "LIMIT", value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Add a `guesses` column
    #[arg(long)]
    guesses: bool,
    #[command(flatten)]
    rows: RowArgs,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let reader = match self.puzzle.as_deref().map(str::as_bytes) {
            Some(text) => {
                let puzzle = parse_grid(text)
                    .map_err(|fault| anyhow!("--puzzle: {fault}: {}", excerpt(text)))?;
                Reader::from_stream(
                    "--puzzle",
                    Cursor::new(puzzle.to_string()),
                    &Default::default(),
                )?
            }
            None => run.open_input(&self.rows.input)?,
        };
        let mut output = run.open_output(self.rows.output.path.as_deref())?;
        run.open_report(&self.rows.run)?;
        let limit = if self.first { 1 } else { self.count.unwrap_or(2).max(2) };

        let tally = if self.puzzle.is_some() && output.is_terminal() {
            let draw = |Batch { rows, solver, tally }: Batch, text: &mut String| {
                text.clear();
                solver.judge(rows, limit, |verdict| {
                    verdict.report_in(tally);
                    *text += &self.draw(verdict);
                });
            };
            run.process(&reader, String::new, draw, |text| {
                write_main(&mut output, text.as_bytes())
            })?
        } else {
            let optional = [self.count.map(|_| "count"), self.guesses.then_some("guesses")];
            let own: Vec<_> = ["puzzle", "solution", "status"]
                .into_iter()
                .chain(optional.into_iter().flatten())
                .collect();
            write_main(&mut output, header(&own, reader.layout()).as_bytes())?;
            let solve = |Batch { rows, solver, tally }: Batch, csv: &mut CsvBuffer| {
                csv.clear();
                solver.judge(
                    rows,
                    limit,
                    #[inline(always)]
                    |verdict| {
                        verdict.report_in(tally);
                        self.write_row(verdict, csv);
                    },
                );
            };
            run.process(
                &reader,
                || CsvBuffer::new(self.rows.output.blank),
                solve,
                |csv| write_main(&mut output, csv.as_bytes()),
            )?
        };
        run.finish(&tally, &(), [output])?;
        Ok(Exit::success_if(tally.problem_count == 0))
    }

    #[inline(always)]
    fn write_row(&self, Verdict { row, status, outcome, .. }: Verdict, csv: &mut CsvBuffer) {
        match row.puzzle() {
            Ok(puzzle) => csv.grid(puzzle),
            Err(bad) => csv.inert(bad.text),
        };
        csv.grid(outcome.and_then(Outcome::solution)).status(status);
        if let Some(limit) = self.count {
            csv.number(outcome.map(|outcome| outcome.solutions().min(limit)));
        }
        if self.guesses {
            csv.number(outcome.map(|outcome| outcome.guesses().into()));
        }
        csv.values(row.others()).end_row();
    }

    fn draw(&self, Verdict { row, status, outcome, .. }: Verdict) -> String {
        let (Ok(puzzle), Some(outcome)) = (row.puzzle(), outcome) else { return String::new() };
        let count = self.count.map(|limit| format!(", count {}", outcome.solutions().min(limit)));
        let guesses = self.guesses.then(|| format!(", guesses {}", outcome.guesses()));
        format!(
            "{:#}\n{status}{}{}\n",
            outcome.solution().unwrap_or(puzzle),
            count.unwrap_or_default(),
            guesses.unwrap_or_default()
        )
    }
}
