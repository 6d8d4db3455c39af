//! Times the engine beside the `sudoku` crate, on one thread, in one run.
//!
//! From this folder: `cargo bench -- FILE...`

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sudoku::Sudoku;
use sudoku_core::generate::Recipe;
use sudoku_core::{Engine, Grid};
use sudoku_io::{ReadOptions, Reader};

const ROUNDS: usize = 5;

/// Small files are repeated up to this many puzzles, to fill the engine's lanes.
const FEWEST_PUZZLES: usize = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:<32} {:<12} {:>12} {:>12} {:>7}", "set", "job", "crate ns", "ours ns", "ratio");
    let mut engine = Engine::default();
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let mut ours: Vec<Grid> = Vec::new();
        for rows in Reader::open(&path, &ReadOptions::default())?.batches() {
            ours.extend(rows?.puzzles());
        }
        ours = ours.iter().cycle().take(ours.len().max(FEWEST_PUZZLES)).copied().collect();
        let theirs: Vec<Sudoku> =
            ours.iter().filter_map(|grid| Sudoku::from_bytes(*grid.digits()).ok()).collect();
        let name = path.rsplit('/').next().unwrap_or_default();

        let mut outcomes = engine.solve_all(&ours);
        for (puzzle, outcome) in theirs.iter().zip(&outcomes) {
            if puzzle.solutions_count_up_to(2) as u64 != outcome.solutions() {
                return Err(format!("the solvers disagree on {}", puzzle.to_str_line()).into());
            }
        }
        let peer = || {
            theirs.iter().for_each(|puzzle| {
                _ = black_box(puzzle.solutions_up_to_buffer(&mut [[0; 81]; 1], 2))
            })
        };
        race(name, "batch", ours.len(), peer, || engine.count_all(&ours, 2, &mut outcomes));
        race(name, "one a call", ours.len(), peer, || {
            ours.iter().for_each(|puzzle| _ = black_box(sudoku_core::solve(puzzle)))
        });
        if outcomes.iter().all(|outcome| outcome.solutions() == 1) {
            let peer = || {
                theirs[..FEWEST_PUZZLES]
                    .iter()
                    .for_each(|puzzle| _ = black_box(puzzle.canonicalized()))
            };
            race(name, "canonical", FEWEST_PUZZLES, peer, || {
                ours[..FEWEST_PUZZLES].iter().for_each(|puzzle| _ = black_box(puzzle.canonical()))
            });
        }
    }
    let count = 8192;
    let peer = || {
        (0..count)
            .for_each(|_| _ = black_box(Sudoku::generate_with_symmetry(sudoku::Symmetry::None)))
    };
    race("minimal puzzles", "generate", count, peer, || {
        _ = black_box(Recipe::default().attempt(&mut engine, 1, 0..count as u64, |_| true))
    });
    Ok(())
}

/// Takes turns, and prints each side's best time for one puzzle.
fn race(name: &str, job: &str, puzzles: usize, mut theirs: impl FnMut(), mut ours: impl FnMut()) {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        for (best, run) in best.iter_mut().zip([&mut theirs as &mut dyn FnMut(), &mut ours]) {
            let started = Instant::now();
            run();
            *best = started.elapsed().min(*best);
        }
    }
    let [theirs, ours] = best.map(|time| time.as_secs_f64() * 1e9 / puzzles as f64);
    println!("{name:<32} {job:<12} {theirs:>12.1} {ours:>12.1} {:>6.1}x", theirs / ours);
}
