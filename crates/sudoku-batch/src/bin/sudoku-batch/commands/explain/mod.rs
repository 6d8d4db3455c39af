//! `explain`: the steps by which a person solves each puzzle.

mod drawing;
mod input;

use std::num::NonZero;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use clap::Args;
use sudoku_batch::{ExplainOptions, Explained, Report};
use sudoku_core::Grid;
use sudoku_io::{Format, Writer, parse_grid};

use self::drawing::Drawing;
use self::input::Opened;
use crate::Exit;
use crate::args::RowArgs;
use crate::format::plural;
use crate::run::{Details, Run};
use crate::values::positive_count;

/// Solve each puzzle step by step as a person would, with a sentence for each step
#[derive(Args)]
#[command(after_help = "\
Writes puzzle,step,technique,rating,placements,removals,text and then the input's other columns.
For one puzzle on a terminal, or with --format grid, it draws each step on the candidates instead.
A puzzle may be a position with pencilmarks: a grid of them as forums write it, or 729 characters.

Examples:
  sudoku-batch explain sudoku.csv -o steps.jsonl
  sudoku-batch explain pencilmarks.txt --steps 1
  sudoku-batch explain --puzzle \\
    53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")]
pub struct Explain {
    /// Explain this one puzzle or position
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["files", "column", "answers"], allow_hyphen_values = true)]
    puzzle: Option<String>,
    /// Stop after N steps of each puzzle; 1 is a hint
    #[arg(long, value_name = "N", value_parser = positive_count)]
    steps: Option<NonZero<u64>>,
    /// The puzzle as it was set, so that a wrong entry in the position can be named
    #[arg(long, value_name = "CELLS", value_parser = givens, allow_hyphen_values = true)]
    givens: Option<Grid>,
    #[command(flatten)]
    rows: RowArgs,
}

fn givens(text: &str) -> Result<Grid> {
    let puzzle = parse_grid(text.as_bytes())?;
    let status = sudoku_core::solve(&puzzle).status(&puzzle);
    let why = || format!("it must have exactly one solution, but its status is `{status}`");
    status.is_success().then_some(puzzle).with_context(why)
}

impl Details for Explained {
    fn counts(&self) -> Vec<String> {
        vec![plural(self.steps, "step")]
    }
}

impl Explain {
    pub fn run(mut self) -> Result<Exit> {
        let options = ExplainOptions { steps: self.steps.map(NonZero::get), givens: self.givens };
        let mut run = Run::new(&self.rows.run)?;
        let opened = input::open(&mut run, self.puzzle.as_deref(), &self.rows.input)?;
        if opened.is_one_puzzle {
            self.rows.output.draw_on_terminal();
        }
        let (mut output, _) = run.open_outputs(&self.rows.output, None)?;
        let report = match output.format() {
            Format::Grid => draw(&run, &opened, &options, &mut output)?,
            _ => run.pipeline().explain(&*opened.dataset, &options, &mut output)?,
        };
        run.finish(&report, [output])
    }
}

fn draw(
    run: &Run,
    Opened { dataset, is_one_puzzle }: &Opened,
    options: &ExplainOptions,
    writer: &mut Writer,
) -> Result<Report<Explained>> {
    // This knows of terminals, NO_COLOR and CLICOLOR_FORCE.
    let has_colour = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    let (has_colour, output) = (has_colour && writer.output().target().is_none(), writer.output());
    let mut has_key = false;
    let report = run.pipeline().explain_to(&**dataset, options, |row, number, step| {
        let mut text = String::new();
        if !std::mem::replace(&mut has_key, true) {
            text += &drawing::key();
        }
        if number == 1 && !is_one_puzzle {
            text += &format!("{}:{}\n\n", row.origin().name, row.line());
        }
        text += &Drawing { number, step }.to_string();
        if !has_colour {
            text = anstream::adapter::strip_str(&text).to_string();
        }
        Ok(output.write(text.as_bytes())?)
    })?;
    Ok(report)
}
