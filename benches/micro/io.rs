//! The reader and the writer, in memory, with the `csv` crate's splitting alone as a yardstick.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_io::{CsvBuffer, Dataset, ReadOptions, Reader, Rows};

const DATASET: &str = include_str!("../../datasets/minimal.csv");

fn open(text: &'static str) -> Reader {
    Reader::from_stream("bench", text.as_bytes(), &ReadOptions::default()).unwrap()
}

fn in_layout(row: impl Fn(&str, &str) -> String) -> &'static str {
    let rows = DATASET.lines().skip(1).filter_map(|line| line.split_once(','));
    rows.map(|(puzzle, solution)| row(puzzle, solution)).collect::<String>().repeat(20).leak()
}

fn reader(criterion: &mut Criterion) {
    let list =
        |grid: &str| grid.replace('.', "0").chars().map(String::from).collect::<Vec<_>>().join(",");
    let layouts = [
        ("plain", in_layout(|puzzle, solution| format!("{puzzle},{solution}\n"))),
        ("quoted", in_layout(|puzzle, solution| format!("\"{puzzle}\",\"{solution}\"\r\n"))),
        ("81 columns", in_layout(|puzzle, _| list(puzzle) + "\n")),
        (
            "nine lines",
            in_layout(|puzzle, _| {
                (0..9).map(|row| format!("{}\n", &puzzle[9 * row..][..9])).collect::<String>()
                    + "\n"
            }),
        ),
        (
            "log",
            in_layout(|puzzle, _| {
                format!(
                    "12:00:01 INFO worker 3 took up puzzle={puzzle}\n12:00:02 INFO done in 3 ms\n"
                )
            }),
        ),
        ("lists", in_layout(|puzzle, _| format!("1,\"[{}]\"\n", list(puzzle)))),
        (
            "json lines",
            in_layout(|puzzle, solution| {
                format!("{{\"puzzle\":\"{puzzle}\",\"solution\":\"{solution}\"}}\n")
            }),
        ),
    ];
    let mut group = criterion.benchmark_group("reader");
    let mut rows = Rows::default();
    for (name, text) in layouts {
        group.throughput(Throughput::Bytes(text.len() as u64)).bench_function(name, |bencher| {
            bencher.iter(|| {
                let reader = open(text);
                while let Some((_, read)) = reader.read(&mut rows, 256 << 10) {
                    read.unwrap();
                }
            });
        });
    }
    let (text, mut record) = (layouts[0].1, csv::ByteRecord::new());
    group.throughput(Throughput::Bytes(text.len() as u64)).bench_function(
        "plain, csv crate",
        |bencher| {
            bencher.iter(|| {
                let mut reader = csv::Reader::from_reader(text.as_bytes());
                while reader.read_byte_record(&mut record).unwrap() {}
            });
        },
    );
}

fn writer(criterion: &mut Criterion) {
    let rows = open(DATASET).batches().next().unwrap().unwrap();
    let mut csv = CsvBuffer::new(b'.');
    let mut group = criterion.benchmark_group("writer");
    group.throughput(Throughput::Elements(rows.len() as u64)).bench_function(
        "solved rows",
        |bencher| {
            bencher.iter(|| {
                csv.clear();
                rows.puzzles()
                    .iter()
                    .for_each(|grid| csv.grid(grid).grid(grid).value(b"solved").end_row());
            });
        },
    );
}

criterion_group!(benches, reader, writer);
criterion_main!(benches);
