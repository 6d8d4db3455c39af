//! The engine on each backend, in batches and one puzzle at a time.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_core::{Backend, Engine, Grid, Symmetry};
use sudoku_io::{ReadOptions, Reader};

const BATCH: usize = 8192;

fn shuffled_copies(set: &str) -> Vec<Grid> {
    let path = format!("{}/../../datasets/{set}.csv", env!("CARGO_MANIFEST_DIR"));
    let reader = Reader::open(path, &ReadOptions::default()).unwrap();
    let puzzles: Vec<Grid> =
        reader.batches().flat_map(|rows| rows.unwrap().puzzles().to_vec()).collect();
    puzzles
        .iter()
        .cycle()
        .zip(0..BATCH as u64)
        .map(|(puzzle, index)| Symmetry::seeded(1, index).apply(puzzle))
        .collect()
}

fn engine(criterion: &mut Criterion) {
    for set in ["easy", "minimal", "hard", "multiple", "unsolvable"] {
        let (puzzles, mut outcomes) = (shuffled_copies(set), Vec::new());
        let mut group = criterion.benchmark_group(set);
        group.throughput(Throughput::Elements(BATCH as u64)).sample_size(20);
        for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
            let mut engine = Engine::new(backend).unwrap();
            group.bench_function(backend.name(), |bencher| {
                bencher.iter(|| engine.count_all(&puzzles, 2, &mut outcomes))
            });
        }
        group.bench_function("one a call", |bencher| {
            bencher.iter(|| {
                puzzles.iter().for_each(|puzzle| _ = black_box(sudoku_core::solve(puzzle)))
            });
        });
        group.bench_function("canonical", |bencher| {
            bencher.iter(|| puzzles.iter().for_each(|puzzle| _ = black_box(puzzle.canonical())));
        });
    }
}

criterion_group!(benches, engine);
criterion_main!(benches);
