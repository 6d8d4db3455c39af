//! Tests of the public API. Every property test is seeded.

mod canonical;
mod engine;
mod generate;
mod grid;
mod search;

use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use sudoku_core::{Backend, Engine, Grid, Rng, Symmetry, reference};

const CLASSIC: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const CLASSIC_SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn simd_engines() -> impl Iterator<Item = Engine> {
    let simd = Backend::available().filter(|&backend| backend != Backend::Reference);
    simd.map(|backend| Engine::new(backend).unwrap())
}

/// Keeps each cell of `grid` with a chance of `clues` in 81.
fn thin_out(grid: &Grid, clues: u32, rng: &mut Rng) -> Grid {
    Grid::from_digits(grid.digits().map(|digit| digit * u8::from(rng.random_ratio(clues, 81))))
        .unwrap()
}

/// A full grid, made without the engine.
fn full_grid(rng: &mut Rng) -> Grid {
    let start = thin_out(&Symmetry::random(rng).apply(&grid(CLASSIC_SOLUTION)), 30, rng);
    *reference::search(&start, 1).solution().unwrap()
}

/// About `clues` cells of a full grid. One time in three, one cell is then overwritten at random.
fn random_puzzle(clues: u32, rng: &mut Rng) -> Grid {
    let mut digits = *thin_out(&full_grid(rng), clues, rng).digits();
    if rng.random_ratio(1, 3) {
        digits[rng.random_range(0..81)] = rng.random_range(1..=9);
    }
    Grid::from_digits(digits).unwrap()
}
