//! `augment`: random symmetric variants of each row.

use std::num::NonZero;

use anyhow::Result;
use clap::Args;
use sudoku_batch::Augmented;

use crate::Exit;
use crate::args::{RowArgs, SeedArg};
use crate::format::Count;
use crate::run::{Details, Run};
use crate::values::positive_count;

/// Write random symmetric variants of each row, with every grid in it transformed to match
#[derive(Args)]
#[command(after_help = "\
A row that is malformed, or has a damaged grid in any column, is written once, unchanged.

Example:
  sudoku-batch augment train.csv --copies 100 --seed 1 -o augmented.csv.zst")]
pub struct Augment {
    /// Variants of each row
    #[arg(long, value_name = "N", value_parser = positive_count)]
    copies: NonZero<u64>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Augmented {
    fn counts(&self) -> Vec<String> {
        vec![format!("{} written with seed {}", Count(self.written), self.seed)]
    }
}

impl Augment {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let input = run.open_input(&self.rows.input)?;
        let (mut output, _) = run.open_outputs(&self.rows.output, None)?;
        let report =
            run.pipeline().augment(&input, self.copies, self.seed.or_random(), &mut output)?;
        run.finish(&report, [output])
    }
}
