//! Arrow tables, Parquet and NumPy files. The Python package's tests check them against other programs.

use std::fs;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int16Type, Int64Type};
use arrow_array::{ArrayRef, Int64Array, ListArray, RecordBatch, StringArray};
use sudoku_io::arrow::{Collector, Table};
use sudoku_io::{
    Batch, Dataset, Destination, Piece, Plan, ReadOptions, Rows, WriteOptions, Writer,
};

use crate::{file, open, pairs, read, refusal, rows_of};

/// Writes every row of `input`, in blocks of `size`.
fn copy(input: &dyn Dataset, size: usize, output: &mut dyn Destination) {
    let encoder = output.start(Plan::keeping(input)).unwrap();
    let (mut rows, mut piece) = (Rows::default(), Piece::default());
    while let Some((_, read)) = input.read(&mut rows, size) {
        read.unwrap();
        encoder.encode(&Batch::of(&rows), &mut piece).unwrap();
        output.write(&mut piece).unwrap();
    }
}

fn written(text: &str, name: &str, size: usize, threads: usize) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let mut writer =
        Writer::create(&path, &WriteOptions { threads, ..WriteOptions::default() }).unwrap();
    copy(&open(text).unwrap(), size, &mut writer);
    writer.finish().unwrap();
    fs::read(path).unwrap()
}

fn table(rows: usize) -> String {
    file(rows, "id,puzzle,solution\n", |index, puzzle, solution| {
        format!("n{index},{puzzle},{solution}\n")
    })
}

/// An `.npy` file of bytes, made by the format's description.
fn npy(shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn digits(grid: &str) -> impl Iterator<Item = u8> {
    grid.bytes().map(|cell| cell.saturating_sub(b'0'))
}

/// Two puzzles, then a list that is too short, a null, and a list with a 10. It is a slice of a longer one.
fn lists() -> RecordBatch {
    let cells = |index: usize| {
        digits(pairs(3)[index].0).map(|digit| Some(i16::from(digit))).collect::<Vec<_>>()
    };
    let rows = [
        Some(cells(2)),
        Some(cells(0)),
        Some(cells(1)),
        Some(cells(0)[1..].into()),
        None,
        Some([&[Some(10)], &cells(0)[1..]].concat()),
    ];
    let boards: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Int16Type, _, _>(rows));
    let ids = Arc::new(Int64Array::from_iter_values(0..6));
    RecordBatch::try_from_iter([("board", boards), ("id", ids)]).unwrap().slice(1, 5)
}

#[test]
fn a_table_numbers_its_rows_through_all_its_batches() {
    let given = lists();
    let batches = vec![given.slice(0, 1), given.slice(1, 0), given.slice(1, 4)];
    let found = Table::new("t", given.schema(), batches.clone(), &ReadOptions::default()).unwrap();
    for table in [found, Table::with_roles("t", given.schema(), batches, 0, None).unwrap()] {
        let (mut rows, mut seen) = (Rows::default(), Vec::new());
        while table.read(&mut rows, 400).is_some() {
            seen.extend(rows.iter().map(|row| (row.line(), row.grid().map(ToString::to_string))));
        }
        let puzzle = |index: usize| Some(pairs(2)[index].0.to_owned());
        assert_eq!(seen, [(1, puzzle(0)), (2, puzzle(1)), (3, None), (4, None), (5, None)]);

        table.rewind();
        let mut collector = Collector::new(None);
        copy(&table, 1 << 20, &mut collector);
        assert_eq!(collector.finish().unwrap().1, [given.slice(0, 1), given.slice(1, 4)]);
    }
}

#[test]
fn a_blank_makes_lists_text_and_keeps_what_is_no_grid() {
    let table = Table::with_roles("t", lists().schema(), vec![lists()], 0, None).unwrap();
    let mut collector = Collector::new(Some(b'.'));
    copy(&table, 1 << 20, &mut collector);
    let batches = collector.finish().unwrap().1;
    let boards: Vec<_> = batches[0].column(0).as_string::<i32>().iter().collect();
    assert_eq!((boards[0], boards[3]), (Some(pairs(1)[0].0), None));
    assert!(boards[4].unwrap().contains("[10,"), "{boards:?}");
}

#[test]
fn a_table_with_no_puzzle_is_refused() {
    let batch = RecordBatch::try_from_iter([(
        "note",
        Arc::new(StringArray::from(vec!["hello"])) as ArrayRef,
    )])
    .unwrap();
    let refused =
        Table::new("t", batch.schema(), vec![batch], &ReadOptions::default()).err().unwrap();
    assert!(refused.to_string().starts_with("t:1: no puzzle found"), "{refused}");
}

#[test]
fn json_numbers_stay_numbers() {
    let text =
        file(3, "", |index, puzzle, _| format!("{{\"puzzle\": \"{puzzle}\", \"n\": {index}}}\n"));
    let mut collector = Collector::new(None);
    copy(&open(text).unwrap(), 1 << 20, &mut collector);
    assert_eq!(
        collector.finish().unwrap().1[0].column(1).as_primitive::<Int64Type>().values(),
        &[0, 1, 2]
    );
}

#[test]
fn each_format_reads_back_compressed_or_not() {
    let expected = |row: crate::Row| crate::Row { line: row.line - 1, ..row };
    let expected: Vec<_> = read(table(300)).into_iter().map(expected).collect();
    for name in ["t.parquet", "t.npz", "t.parquet.zst", "t.npz.gz"] {
        assert_eq!(read(written(&table(300), name, 4000, 1)), expected, "{name}");
    }
    let puzzles =
        |rows: Vec<crate::Row>| rows.into_iter().map(|row| row.puzzle).collect::<Vec<_>>();
    for name in ["t.npy", "t.npy.gz"] {
        assert_eq!(
            puzzles(read(written(&table(300), name, 4000, 1))),
            puzzles(expected.clone()),
            "{name}"
        );
    }
}

#[test]
fn the_bytes_depend_on_neither_blocks_nor_threads() {
    // Several row groups, with nulls in only some blocks.
    let rows = file(1000, "", |index, puzzle, _| {
        let n = if index % 300 == 7 { "null".into() } else { index.to_string() };
        format!("{{\"puzzle\":\"{puzzle}\",\"n\":{n},\"note\":\"{}\"}}\n", "ab".repeat(index))
    });
    for (name, copies) in [("t.parquet", 18), ("t.npz", 1), ("t.npy", 1)] {
        let text = rows.repeat(copies);
        assert!(written(&text, name, 50_000, 1) == written(&text, name, 1 << 20, 3), "{name}");
    }
}

#[test]
fn plus_one_is_found_from_the_values() {
    let (puzzle, solution) = pairs(1)[0];
    for grid in [puzzle, solution] {
        for shift in [0, 1] {
            let reader =
                open(npy("(9, 9)", &digits(grid).map(|digit| digit + shift).collect::<Vec<_>>()))
                    .unwrap();
            assert_eq!(rows_of(&reader, 1).unwrap()[0].puzzle.as_deref(), Ok(grid));
            assert_eq!(reader.layout().remarks.len(), usize::from(shift));
        }
    }
}

#[test]
fn a_header_is_checked_against_the_size_of_its_file() {
    for shape in
        ["(2, 81)", "(1000000000000, 81)", "(18446744073709551615, 81)", "(-1, 81)", "(0, 81)"]
    {
        let refused = refusal(npy(shape, &[0; 81]));
        assert!(refused.contains("truncated or corrupt"), "{shape}: {refused}");
    }
    assert!(refusal(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{").contains("header is too long"));
}

#[test]
fn every_truncation_is_refused() {
    for name in ["t.parquet", "t.npy", "t.npz"] {
        let bytes = written(&table(3), name, 4000, 1);
        // A shorter start is not known for what it is.
        for length in (64..bytes.len()).step_by(7) {
            let refused = refusal(&bytes[..length]);
            assert!(refused.contains("truncated or corrupt"), "{name} at {length}: {refused}");
        }
    }
}

#[test]
fn no_damaged_byte_panics_or_changes_the_number_of_rows() {
    for name in ["t.parquet", "t.npz"] {
        let (bytes, mut refused) = (written(&table(3), name, 4000, 1), 0);
        for at in (4..bytes.len()).step_by(3) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x80 >> (at % 8);
            match open(damaged).and_then(|reader| rows_of(&reader, 4000)) {
                Ok(rows) => assert_eq!(rows.len(), 3, "{name} at {at}"),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 50, "{name}: {refused}");
    }
}
