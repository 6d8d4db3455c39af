//! `generate`: new puzzles with their solutions.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use sudoku_batch::{GenerateOptions, Report};
use sudoku_core::generate::{ClueSymmetry, Kind, Recipe};
use sudoku_rate::{Difficulty, Rating};

use crate::Exit;
use crate::args::{OutputArgs, RunArgs, SeedArg};
use crate::run::{Details, Run};
use crate::values::{count, one_of, range, ratings, seconds};

/// Make puzzles, each with exactly one solution and minimal by default
#[derive(Args)]
#[command(after_help = "\
Examples:
  sudoku-batch generate -n 1000000 --seed 1 -o million.csv
  sudoku-batch generate -n 60 --difficulty hard --symmetry rotate180 -o book.html
  sudoku-batch generate -n 20 --clues 28..32 --symmetry rotate180
  sudoku-batch generate -n 100 --min-guesses 10 -o hard.csv")]
pub struct Generate {
    /// How many puzzles to write, such as 100 or 1M
    #[arg(short = 'n', long, value_parser = count)]
    count: u64,
    #[command(flatten)]
    seed: SeedArg,
    /// Make puzzles of this difficulty, and add the columns `er` and `difficulty`
    #[arg(long, value_parser = one_of(&Difficulty::ALL, Difficulty::name), ignore_case = true)]
    difficulty: Option<Difficulty>,
    /// Likewise, with this rating on the Sudoku Explainer scale, such as 3..4.4 or 8.5..
    #[arg(long, value_name = "RANGE", value_parser = ratings, conflicts_with = "difficulty")]
    rating: Option<RangeInclusive<Rating>>,
    /// A clue count, or a range such as 28..32 (both ends included)
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<usize>>,
    /// The pattern of the clues
    #[arg(long, default_value = "none", value_parser = one_of(&ClueSymmetry::ALL, ClueSymmetry::name), ignore_case = true)]
    symmetry: ClueSymmetry,
    /// Climb to puzzles that take the engine at least N guesses
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_guesses: u32,
    /// Make puzzles with several solutions, or none, to test a solver with
    #[arg(long, default_value = "unique", value_parser = one_of(&Kind::ALL, Kind::name), ignore_case = true)]
    kind: Kind,
    /// Give up after this long without a new puzzle
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    patience: Duration,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Serialize)]
struct Seed {
    seed: u64,
}

impl Details for Seed {
    fn counts(&self) -> Vec<String> {
        vec![format!("generated with seed {}", self.seed)]
    }
}

impl Generate {
    pub fn run(self) -> Result<Exit> {
        let Self { count, clues, symmetry, min_guesses, kind, patience, .. } = self;
        let (recipe, seed) = (Recipe { clues, symmetry, min_guesses, kind }, self.seed.or_random());
        let ratings = self.rating.or(self.difficulty.map(Difficulty::ratings));
        let mut run = Run::new(&self.run)?;
        let (mut output, _) = run.open_outputs(&self.output, None)?;
        let summary = run
            .pipeline()
            .generate(&GenerateOptions { recipe, ratings, count, seed, patience }, &mut output)?;
        run.finish(&Report { summary, details: Seed { seed } }, [output])
    }
}
