//! `generate`: new puzzles with their solutions.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use sudoku_core::generate::{ClueSymmetry, Generated, Kind, Order, Recipe};
use sudoku_io::CsvBuffer;

use crate::Exit;
use crate::args::{OutputArgs, RunArgs, SeedArg, one_of, range, seconds};
use crate::files::write_main;
use crate::pipeline::{Details, Run, Tally, ordered};

/// Make puzzles, each with exactly one solution and minimal by default
#[derive(Args)]
#[command(after_help = "\
Examples:
  sudoku-batch generate -n 1000000 --seed 1 -o million.csv
  sudoku-batch generate -n 20 --clues 28..32 --symmetry rotate180
  sudoku-batch generate -n 100 --min-guesses 10 -o hard.csv")]
pub struct Generate {
    /// How many puzzles to write
    #[arg(short = 'n', long)]
    count: u64,
    #[command(flatten)]
    seed: SeedArg,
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
        let mut run = Run::new(&self.run)?;
        let clues = self.clues.clone();
        let recipe = Recipe {
            clues,
            symmetry: self.symmetry,
            min_guesses: self.min_guesses,
            kind: self.kind,
        };
        recipe.check(run.engine.backend())?;
        let mut output = run.open_output(self.output.path.as_deref())?;
        run.open_report(&self.run)?;
        write_main(&mut output, b"puzzle,solution\n")?;

        let seed = self.seed.or_random();
        let order = Order::new(recipe, seed, self.count, run.threads, self.patience);
        let (progress, is_over) = (run.progress(Some(self.count)), AtomicBool::new(false));
        let new_worker = || {
            let mut batches = order.batches(run.engine.clone(), |made| {
                progress.show_puzzles(made, made);
                !is_over.load(Relaxed)
            });
            move |made: &mut Vec<Generated>| {
                let (number, batch) = batches.next()?;
                Some((number, batch.map(|puzzles| *made = puzzles).map_err(Into::into)))
            }
        };
        let (mut csv, mut tally) = (CsvBuffer::new(self.output.blank), Tally::default());
        ordered::run(run.threads, Vec::new, new_worker, |made| {
            csv.clear();
            for (Generated { puzzle, solution }, _) in made.iter().zip(tally.rows..self.count) {
                csv.grid(puzzle).grid(solution).end_row();
                tally.rows += 1;
            }
            tally.bytes += csv.as_bytes().len() as u64;
            let written = write_main(&mut output, csv.as_bytes());
            let is_full = tally.rows == self.count;
            is_over.store(is_full || written.is_err(), Relaxed);
            written
                .map(|()| if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        drop(progress);
        run.finish(&tally, &Seed { seed }, [output])?;
        Ok(Exit::Success)
    }
}
