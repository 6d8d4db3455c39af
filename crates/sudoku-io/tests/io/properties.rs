use std::io::Cursor;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sudoku_io::{CsvBuffer, ReadOptions, Reader};

use crate::layouts::every_layout;
use crate::{Row, Trickle, open, pairs, rows_of};

static LAYOUTS: LazyLock<Vec<(&str, bool, String)>> = LazyLock::new(|| every_layout(5));

fn outcome(bytes: &[u8], block_size: usize, read_size: usize) -> Result<Vec<Row>, String> {
    let pipe = Trickle { bytes: Cursor::new(bytes.to_vec()), most: read_size };
    let rows = Reader::from_stream("in", pipe, &ReadOptions::default())
        .and_then(|reader| rows_of(&reader, block_size));
    rows.map_err(|error| error.to_string())
}

fn awkward_text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(b"\"\",,\r\n\n #;\t[]{}\\:|-.05a\xff".to_vec()), 0..6)
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn block_and_read_sizes_change_nothing_even_in_a_damaged_file(
        layout: Index,
        edits in prop::collection::vec((any::<Index>(), 0..4usize, awkward_text()), 0..4),
        block_size in 1..300usize,
        read_size in 1..100usize,
    ) {
        let mut bytes = layout.get(&LAYOUTS).2.clone().into_bytes();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, inserted);
        }
        prop_assert_eq!(outcome(&bytes, block_size, read_size), outcome(&bytes, 1 << 20, 1 << 20));
    }

    #[test]
    fn arbitrary_bytes_are_refused_without_a_panic(bytes in prop::collection::vec(any::<u8>(), 0..200), text in awkward_text()) {
        prop_assert!(outcome(&[text, bytes].concat(), 50, 50).is_err());
    }

    #[test]
    fn the_splitter_and_the_writer_agree_with_the_csv_crate(
        notes in prop::collection::vec([awkward_text(), awkward_text()], 1..6),
        separator in select(b",;\t|".to_vec()),
        quote_all: bool,
        block_size in 1..200usize,
    ) {
        let style = if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut theirs = csv::WriterBuilder::new().delimiter(separator).quote_style(style).from_writer(Vec::new());
        let mut ours = CsvBuffer::new(b'.');
        theirs.write_record(["puzzle", "a", "b"]).unwrap();
        for ([a, b], (puzzle, _)) in notes.iter().zip(pairs(6)) {
            theirs.write_record([puzzle.as_bytes(), a, b]).unwrap();
            ours.values([a, b]).end_row();
        }

        let rows = rows_of(&open(theirs.into_inner().unwrap()).unwrap(), block_size).unwrap();
        let expected = notes.iter().map(|row| row.iter().map(|note| String::from_utf8_lossy(note).into_owned()).collect());
        prop_assert_eq!(rows.into_iter().map(|row| row.others).collect::<Vec<_>>(), expected.collect::<Vec<Vec<_>>>());

        let read_back = csv::ReaderBuilder::new().has_headers(false).comment(Some(b'#')).from_reader(ours.as_bytes());
        let read_back: Vec<_> = read_back.into_byte_records().map(|record| record.map(|record| [0, 1].map(|at| record[at].to_vec())).unwrap()).collect();
        prop_assert_eq!(read_back, notes);
    }
}
