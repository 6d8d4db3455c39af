//! The rater in each band of the scale, and the cost of explaining.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_core::{Engine, Grid, Symmetry};
use sudoku_rate::{Rater, Rating};

/// Each band, with its highest rating in tenths.
const BANDS: [(&str, u8); 3] = [("under 3.0", 29), ("3.0 to 7.4", 74), ("7.5 to 9.4", 94)];

/// Arto Inkala's AI Escargot (10.5) and JPF's Easter Monster (11.6).
const NESTED: [&str; 2] = [
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
];

/// Shuffled copies of the generator's minimal puzzles: too many for the CPU to learn by heart.
fn minimal_puzzles() -> Vec<Grid> {
    let rows = include_str!("../../datasets/minimal.csv").lines().skip(1);
    let puzzles = rows.map(|row| row[..81].parse::<Grid>().unwrap()).cycle().zip(0..12_000);
    puzzles.map(|(puzzle, index)| Symmetry::seeded(1, index).apply(&puzzle)).collect()
}

/// Solves and rates, as a batch job does.
fn bench_rating(criterion: &mut Criterion, name: &str, puzzles: &[Grid]) {
    let (mut engine, mut rater) = (Engine::default(), Rater::new());
    let mut group = criterion.benchmark_group("rate");
    group.throughput(Throughput::Elements(puzzles.len() as u64)).sample_size(10);
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            for (puzzle, outcome) in puzzles.iter().zip(engine.solve_all(puzzles)) {
                black_box(rater.rate_solved(puzzle, outcome.solution().unwrap()).unwrap());
            }
        });
    });
}

fn rate(criterion: &mut Criterion) {
    let (mut rest, mut rater) = (minimal_puzzles(), Rater::new());
    bench_rating(criterion, "generated", &rest);
    for (name, highest) in BANDS {
        let highest = Rating::from_tenths(highest).unwrap();
        let is_in_band =
            |puzzle: &mut Grid| rater.rate(puzzle).unwrap().rated().unwrap().er <= highest;
        let band: Vec<Grid> = rest.extract_if(.., is_in_band).collect();
        bench_rating(criterion, name, &band);
    }
    bench_rating(criterion, "nested", &NESTED.map(|puzzle| puzzle.parse().unwrap()));
}

fn explain(criterion: &mut Criterion) {
    let (puzzles, mut rater) = (&minimal_puzzles()[..1000], Rater::new());
    let mut group = criterion.benchmark_group("explain");
    group.throughput(Throughput::Elements(puzzles.len() as u64)).sample_size(10);
    for (name, with_text) in [("steps", false), ("steps and sentences", true)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for &puzzle in puzzles {
                    for step in rater.explain(puzzle).unwrap().map(Result::unwrap) {
                        black_box((step.rating(), with_text.then(|| step.text())));
                    }
                }
            });
        });
    }
}

criterion_group!(benches, rate, explain);
criterion_main!(benches);
