//! Says what a file with no puzzle in it seems to be.

use memchr::memmem;

use crate::Fault;
use crate::cells::is_rounded_number;
use crate::text::is_comment;

pub(crate) const WORKBOOK: &str = "this is a spreadsheet workbook (xlsx, xls or ods); save the sheet as CSV, with the puzzles kept as text";

/// Formats that announce themselves in their first bytes.
pub(super) fn known_format(text: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 12] = [
        (
            b"version https://git-lfs",
            "this is a Git LFS pointer, not the data; fetch that with `git lfs pull`",
        ),
        (
            b"PAR1",
            "this is a Parquet file; load it with pandas, Polars or Dask and pass the column to the Python package, `sudoku_batch.solve` (see docs/python.md)",
        ),
        (
            b"ARROW1",
            "this is an Arrow file; load it in Python and pass the column to `sudoku_batch.solve`",
        ),
        (
            b"\x93NUMPY",
            "this is a NumPy array; load it in Python and pass it to `sudoku_batch.solve`",
        ),
        (b"\xd0\xcf\x11\xe0", WORKBOOK),
        (b"%PDF", "this is a PDF document"),
        (
            b"BZh9",
            "this is a bzip2 archive; unpack it first (gzip, zstd and zip are read directly)",
        ),
        (
            b"\xfd7zXZ",
            "this is an xz archive; unpack it first (gzip, zstd and zip are read directly)",
        ),
        (
            b"7z\xbc\xaf",
            "this is a 7z archive; unpack it first (gzip, zstd and zip are read directly)",
        ),
        (b"<!DOCTYPE", "this is a web page, perhaps saved in place of a download"),
        (b"<!doctype", "this is a web page, perhaps saved in place of a download"),
        (b"<html", "this is a web page, perhaps saved in place of a download"),
    ];
    let is_tar = text.get(257..).is_some_and(|rest| rest.starts_with(b"ustar"));
    let known = SIGNATURES.iter().find(|(signature, _)| text.starts_with(signature));
    known.map(|&(_, what)| what).or(is_tar.then_some("this is a tar archive; unpack it first"))
}

/// A guess from the contents, with the line that shows it.
pub(super) fn likely_contents(text: &[u8]) -> Option<(String, Option<u64>)> {
    let text = &text[..text.len().min(64 << 10)];
    if text.trim_ascii().is_empty() {
        return Some(("the file is empty".into(), None));
    } else if memmem::find(text, b"\0").is_some() {
        return Some((
            "this is binary data, or UTF-16 text without a byte-order mark".into(),
            None,
        ));
    }
    let mut start = 0;
    for number in 1.. {
        let (line, next) = crate::text::line_at(text, start, true)?;
        start = next;
        let words =
            line.split(|byte| b" \t,;:|\"[]".contains(byte)).filter(|word| !word.is_empty());
        if is_comment(line) {
            continue;
        } else if words.clone().any(is_rounded_number) {
            return Some((Fault::Spreadsheet.to_string(), Some(number)));
        }
        let is_cells = |word: &[u8]| {
            word.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'.')
                && word.iter().any(|byte| b".0".contains(byte))
        };
        let cells_in_a_row =
            words.clone().all(|word| word.len() <= 2).then(|| words.clone().count());
        let mut sizes = words.filter(|word| is_cells(word)).map(<[u8]>::len).chain(cells_in_a_row);
        let side = sizes.find_map(|size| match size {
            16 if line.len() > 16 && cells_in_a_row.is_none() => None,
            16 => Some("4x4 or 16x16"),
            256 => Some("16x16"),
            625 => Some("25x25"),
            _ => None,
        });
        if let Some(side) = side {
            return Some((
                format!("these seem to be {side} puzzles, and only 9x9 is supported"),
                Some(number),
            ));
        }
    }
    None
}
