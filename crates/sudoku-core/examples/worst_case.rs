//! Hill-climbs towards the puzzle that takes the engine the most guesses. Run it after any change
//! to the rules or the choice of branch: means over ordinary puzzles hide the worst cases.
//!
//! `cargo run --release -p sudoku-core --example worst_case -- SECONDS SEED [PUZZLE]`

use std::error::Error;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IteratorRandom;
use sudoku_core::{Engine, Grid, Outcome, Rng, seeded_rng};

const MUTANTS: usize = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seconds, seed, start @ ..] = &arguments[..] else {
        return Err("usage: worst_case SECONDS SEED [PUZZLE]".into());
    };
    let deadline = Instant::now() + Duration::from_secs(seconds.parse()?);
    let mut rng = seeded_rng(seed.parse()?, 0);
    let mut puzzle = start.first().map_or(Ok(Grid::EMPTY), |text| text.parse())?;

    let (mut engine, mut outcomes, mut record) = (Engine::default(), Vec::new(), 0);
    while Instant::now() < deadline {
        let mutants = [(); MUTANTS].map(|()| mutate(&puzzle, &mut rng));
        if engine.count_all_while(&mutants, 2, &mut outcomes, || Instant::now() < deadline).is_err()
        {
            break;
        }
        let scored = mutants.iter().zip(&outcomes).filter(|(mutant, _)| **mutant != puzzle);
        let Some((fittest, outcome)) =
            scored.max_by_key(|(mutant, outcome)| fitness(mutant, outcome))
        else {
            continue;
        };
        // Moving on, even downhill, keeps the climb from resting on a low peak.
        puzzle = *fittest;
        if outcome.guesses() > record {
            record = outcome.guesses();
            println!("{puzzle} {record} guesses, {}", outcome.status(&puzzle));
        }
    }
    Ok(())
}

/// The guesses beyond those that a grid this empty takes anyway.
fn fitness(puzzle: &Grid, outcome: &Outcome) -> i64 {
    let usual =
        if outcome.solutions() > 1 { 3 * 24usize.saturating_sub(puzzle.clues()) } else { 0 };
    i64::from(outcome.guesses()) - usual as i64
}

/// Removes up to two clues and writes up to two random ones.
fn mutate(puzzle: &Grid, rng: &mut Rng) -> Grid {
    let mut digits = *puzzle.digits();
    for _ in 0..rng.random_range(0..=2) {
        if let Some((cell, _)) = puzzle.givens().choose(rng) {
            digits[cell.index()] = 0;
        }
    }
    for _ in 0..rng.random_range(0..=2) {
        digits[rng.random_range(0..81)] = rng.random_range(1..=9);
    }
    Grid::from_digits(digits).expect("every cell is from 0 to 9")
}
