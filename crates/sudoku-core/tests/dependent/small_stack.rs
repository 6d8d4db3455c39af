//! Runs each entry point of an unoptimised `sudoku-core`, on every backend, in a small stack.

use sudoku_core::generate::{Minimizer, Recipe};
use sudoku_core::{Backend, Engine, Grid, Search};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

/// AVX-512's vectors are twice as wide as any others. Holding those to half the stack lets a machine
/// without it notice when it would no longer fit.
fn stack_kib(backend: Backend) -> usize {
    if backend == Backend::Avx512 { 512 } else { 256 }
}

fn exercise(backend: Backend) {
    let mut engine = Engine::new(backend).unwrap();
    let puzzle: Grid = PUZZLE.parse().unwrap();
    let solution = *engine.count(&puzzle, 2).solution().unwrap();
    assert!(solution.solves(&puzzle));
    assert_eq!(solution.canonical().clues(), 81);

    let outcomes = engine.solve_all(&[puzzle, Grid::EMPTY].repeat(10));
    assert_eq!(outcomes.iter().map(|outcome| outcome.solutions()).sum::<u64>(), 30);
    assert_eq!(engine.count(&Grid::EMPTY, 500).solutions(), 500);

    let mut solutions = Vec::new();
    Search::new(&puzzle).list(&mut engine, &mut solutions);
    assert_eq!(solutions, [solution]);
    assert_eq!(Search::new(&puzzle).count(&mut engine), 1);
    assert!(Search::new(&Grid::EMPTY).split(&mut engine, 4).len() >= 4);

    let minimal = Minimizer::default().minimize_all(&mut engine, [(0, puzzle)], || true).unwrap();
    assert!(minimal[0].unwrap().clues() < puzzle.clues());
    if backend != Backend::Reference {
        let recipe = Recipe { min_guesses: 1, ..Recipe::default() };
        assert_eq!(recipe.attempt(&mut engine, 1, 0..1, |_| true).unwrap().len(), 1);
    }
}

fn main() {
    for backend in Backend::available() {
        let thread = std::thread::Builder::new().stack_size(stack_kib(backend) << 10);
        thread.spawn(move || exercise(backend)).unwrap().join().unwrap();
        println!("{backend}: ok in {} KiB", stack_kib(backend));
    }
}
