use std::io::{Cursor, Write};

use sudoku_io::{ReadOptions, Reader};
use zip::CompressionMethod::{self, Deflated, Stored};

use crate::{DATASET, read, refusal, rows_of};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(names: &[&str], method: CompressionMethod) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method))
            .unwrap();
        archive.write_all(DATASET.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn archives() -> [Vec<u8>; 4] {
    let mut zstd = zstd::bulk::Compressor::new(1).unwrap();
    zstd.include_checksum(true).unwrap();
    let (first, second) = DATASET.as_bytes().split_at(1000);
    [
        [gzip(first), gzip(second)].concat(),
        zstd.compress(DATASET.as_bytes()).unwrap(),
        zip(&["README.md", "__MACOSX/._sudoku.csv", "data/sudoku.csv"], Deflated),
        zip(&["sudoku.csv"], Stored),
    ]
}

#[test]
fn every_container_and_encoding_gives_the_same_rows_from_a_pipe_or_a_file() {
    let marked = format!("\u{feff}{DATASET}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let expected = read(DATASET);
    assert_eq!(expected.len(), DATASET.lines().count() - 1);
    for bytes in
        archives().into_iter().chain([gzip(&little), little, big, marked.into(), DATASET.into()])
    {
        assert!(read(&bytes) == expected);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert!(
            rows_of(&Reader::open(&file, &ReadOptions::default()).unwrap(), 7777).unwrap()
                == expected
        );
    }
}

#[test]
fn a_truncated_or_corrupt_archive_is_an_error() {
    for mut bytes in archives() {
        for length in [10, bytes.len() / 2, bytes.len() - 3] {
            assert!(refusal(&bytes[..length]).contains("truncated or corrupt"));
        }
        let late = bytes.len() * 9 / 10;
        bytes[late] ^= 1;
        assert!(refusal(&bytes).contains("truncated or corrupt"));
    }
}

#[test]
fn archives_as_other_tools_write_them_are_read() {
    let mut long_window = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long_window.window_log(31).unwrap();
    long_window.write_all(DATASET.as_bytes()).unwrap();

    // Deflate64 reads deflate's stored blocks, so only the method's number need change.
    let mut deflate64 = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(Stored);
    let text = &DATASET.as_bytes()[..16 + 164 * 20];
    let length = (text.len() as u16).to_le_bytes();
    deflate64.start_file("a.csv", options).unwrap();
    deflate64.write_all(&[&[1], &length[..], &length.map(|byte| !byte), text].concat()).unwrap();
    let mut deflate64 = deflate64.finish().unwrap().into_inner();
    let directory = deflate64.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let mut checksum = flate2::Crc::new();
    checksum.update(text);
    (deflate64[8], deflate64[directory + 10]) = (9, 9);
    deflate64[directory + 16..][..4].copy_from_slice(&checksum.sum().to_le_bytes());
    assert_eq!(read(deflate64), read(text));

    for bytes in [
        long_window.finish().unwrap(),
        [gzip(DATASET.as_bytes()), vec![0; 10_000]].concat(),
        zip(
            &[
                ".ipynb_checkpoints/a-checkpoint.csv",
                "set\\desktop.ini",
                "set\\README.txt",
                "set\\a.csv",
            ],
            Deflated,
        ),
    ] {
        assert!(read(bytes) == read(DATASET));
    }
}

#[test]
fn a_zip_must_hold_one_dataset() {
    assert!(refusal(zip(&["train.csv", "test.csv"], Stored)).contains("several files"));
    assert!(refusal(zip(&["[Content_Types].xml", "xl/workbook.xml"], Stored)).contains("xlsx"));
}

#[cfg(unix)]
#[test]
fn a_file_that_shrinks_while_it_is_read_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, DATASET).unwrap();
    let reader = Reader::open(&file, &ReadOptions::default()).unwrap();
    file.as_file().set_len(100_000).unwrap();
    assert!(rows_of(&reader, 4096).unwrap_err().to_string().contains("became shorter"));
}
