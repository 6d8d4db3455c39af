//! `solve`: one output row for each input row, or for each solution.

use anyhow::{Result, anyhow};
use clap::Args;
use sudoku_batch::{Report, SolveOptions};
use sudoku_io::{excerpt, parse_grid};

use crate::Exit;
use crate::args::RowArgs;
use crate::files::TYPED_PUZZLE;
use crate::run::Run;
use crate::values::limit;

/// Solve every puzzle, and prove whether its solution is unique
#[derive(Args)]
#[command(after_help = "\
Writes puzzle,solution,status and then the input's other columns. A stored answer is checked.
Statuses: solved, found (with --first), multiple, unsolvable, invalid, malformed, mismatch.

Examples:
  sudoku-batch solve sudoku.csv -o solved.csv
  sudoku-batch solve puzzles.txt --count 1000 --guesses | head
  sudoku-batch solve puzzles.txt --list all -o solutions.csv
  sudoku-batch solve shards/ -o solved.jsonl.gz
  sudoku-batch solve \\
    53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")]
pub struct Solve {
    /// Solve this one puzzle; a terminal shows it as a grid
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["files", "column", "answers"], allow_hyphen_values = true)]
    puzzle: Option<String>,
    /// Stop at the first solution; the status is then `found`, never `solved`
    #[arg(long, conflicts_with_all = ["count", "list"])]
    first: bool,
    /// Add a `count` column: the number of solutions, up to LIMIT
    #[arg(long, value_name = "LIMIT|all", value_parser = limit)]
    count: Option<u64>,
    /// Write a row for each solution, up to LIMIT, in a fixed order and with its `number`
    #[arg(long, value_name = "LIMIT|all", value_parser = limit)]
    list: Option<u64>,
    /// Add a `guesses` column
    #[arg(long)]
    guesses: bool,
    #[command(flatten)]
    rows: RowArgs,
}

impl Solve {
    pub fn run(mut self) -> Result<Exit> {
        if let Some(text) = self.puzzle.as_deref().map(str::as_bytes) {
            let puzzle = parse_grid(text)
                .map_err(|fault| anyhow!("--puzzle: {fault}: {}", excerpt(text)))?;
            self.rows.input.files = vec![puzzle.to_string().into()];
        }
        let options = SolveOptions {
            first: self.first,
            count: self.count,
            list: self.list,
            guesses: self.guesses,
        };
        let mut run = Run::new(&self.rows.run)?;
        let input = run.open_input(&self.rows.input)?;
        // A drawing has no room for a count.
        if input.name() == TYPED_PUZZLE
            && self.count.is_none()
            && self.list.is_none()
            && !self.guesses
        {
            self.rows.output.draw_on_terminal();
        }
        let (mut output, _) = run.open_outputs(&self.rows.output, None)?;
        let summary = run.pipeline().solve(&input, &options, &mut output)?;
        run.finish(&Report { summary, details: () }, [output])
    }
}
