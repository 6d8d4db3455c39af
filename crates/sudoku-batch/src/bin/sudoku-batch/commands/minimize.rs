//! `minimize`: each puzzle with clues removed until none can go.

use anyhow::Result;
use clap::Args;
use sudoku_batch::Minimized;
use sudoku_core::generate::{ClueSymmetry, Minimizer};

use crate::Exit;
use crate::args::{RowArgs, SeedArg};
use crate::format::{Count, plural};
use crate::run::{Details, Run};
use crate::values::one_of;

/// Remove clues in random order until none can go without admitting a second solution
#[derive(Args)]
#[command(after_help = "\
Keeps the input's columns, with the new puzzle in place of the old, and adds `removed`: 0 means that
the puzzle was minimal. A row without exactly one solution is a problem, and is written unchanged.

Examples:
  sudoku-batch minimize sudoku.csv --seed 1 -o minimal.csv
  sudoku-batch minimize newspaper.txt --symmetry rotate180")]
pub struct Minimize {
    #[command(flatten)]
    seed: SeedArg,
    /// Remove clues a symmetric group at a time, so that a puzzle with this symmetry keeps it
    #[arg(long, default_value = "none", value_parser = one_of(&ClueSymmetry::ALL, ClueSymmetry::name), ignore_case = true)]
    symmetry: ClueSymmetry,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Minimized {
    fn counts(&self) -> Vec<String> {
        vec![
            format!("{} removed with seed {}", plural(self.removed, "clue"), self.seed),
            format!("{} already minimal", Count(self.minimal)),
        ]
    }
}

impl Minimize {
    pub fn run(self) -> Result<Exit> {
        let minimizer = Minimizer { seed: self.seed.or_random(), symmetry: self.symmetry };
        let mut run = Run::new(&self.rows.run)?;
        let input = run.open_input(&self.rows.input)?;
        let (mut output, _) = run.open_outputs(&self.rows.output, None)?;
        let report = run.pipeline().minimize(&input, minimizer, &mut output)?;
        run.finish(&report, [output])
    }
}
