//! Says what a file with no puzzle in it seems to be.

use crate::error::{Cause, MAX_RECORD_BYTES, Stop};
use crate::rows::Rows;
use crate::scan::{Fault, grids, parse_grid};
use crate::split::Chunk;
use crate::text::{excerpt, is_comment, lines};

pub(crate) const WORKBOOK: &str = "this is a spreadsheet workbook (xlsx, xls or ods); save the sheet as CSV, with the puzzles kept as text";

/// Formats that announce themselves in their first bytes.
pub(super) fn known_format(text: &[u8]) -> Option<&'static str> {
    const SIGNATURES: &[(&[u8], &str)] = &[
        (
            b"version https://git-lfs",
            "this is a Git LFS pointer, not the data; fetch that with `git lfs pull`",
        ),
        (
            b"ARROW1",
            "this is an Arrow file; save it as Parquet, or load it in Python and pass it to `sudoku_batch.solve`",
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
    ];
    let is_tar = text.get(257..).is_some_and(|rest| rest.starts_with(b"ustar"));
    let known = SIGNATURES.iter().find(|(signature, _)| text.starts_with(signature));
    known.map(|&(_, what)| what).or(is_tar.then_some("this is a tar archive; unpack it first"))
}

/// `stop`, unless the file is plainly something else.
pub(super) fn explain(head: Chunk, stop: Stop) -> Stop {
    let likely = likely_contents(head.text).filter(|_| grids(head.text).next().is_none());
    likely.unwrap_or(stop)
}

/// The most helpful thing to say about a file whose first `rows` have no puzzle.
pub(super) fn no_puzzle(head: Chunk, rows: &Rows, stop: Option<Stop>) -> Stop {
    let judging = if head.is_last { "" } else { " (judging by the start of the file)" };
    let first_bad = rows.iter().find_map(|row| Some((row.line(), row.puzzle().err()?)));
    let first_line = (1..)
        .zip(lines(head.text))
        .find(|(_, (_, line))| !line.trim_ascii().is_empty() && !is_comment(line));
    let stop = match (stop, first_bad, first_line) {
        (Some(stop), ..) => stop,
        (_, Some((line, bad)), _) => {
            let fault = parse_grid(&bad.text).err().filter(is_telling).unwrap_or(bad.fault);
            let place = rows.origin().layout.place_of_puzzles();
            let stop = Cause::NoPuzzles(format!("{fault}: {}{place}{judging}", excerpt(&bad.text)))
                .at(line);
            if is_telling(&fault) {
                return stop;
            }
            stop
        }
        _ if !head.is_last && lines(head.text).any(|(_, line)| line.len() > MAX_RECORD_BYTES) => {
            Cause::RecordTooLong.at(first_line.map_or(1, |(line, _)| line))
        }
        _ if grids(head.text).next().is_some() => {
            Cause::NoPuzzles(format!("every grid is commented out{judging}")).into()
        }
        (.., Some((number, (_, line)))) => Cause::NoPuzzles(format!(
            "nothing here has 81 cells; the file starts {}{judging}",
            excerpt(line)
        ))
        .at(number),
        _ => Cause::NoPuzzles("the file has no rows".into()).into(),
    };
    explain(head, stop)
}

fn is_telling(fault: &Fault) -> bool {
    matches!(
        fault,
        Fault::OtherSize(_) | Fault::Pencilmarks | Fault::Spreadsheet | Fault::Variant(_)
    )
}

fn likely_contents(text: &[u8]) -> Option<Stop> {
    let text = &text[..text.len().min(64 << 10)];
    let start = text.trim_ascii_start().get(..5).unwrap_or_default().to_ascii_lowercase();
    let what = match &start[..] {
        _ if text.trim_ascii().is_empty() => "the file is empty",
        _ if text.contains(&0) => "this is binary data, or UTF-16 text without a byte-order mark",
        b"<!doc" | b"<html" => "this is a web page, perhaps saved in place of a download",
        _ => {
            return other_puzzles(text)
                .map(|(fault, line)| Cause::NoPuzzles(fault.to_string()).at(line));
        }
    };
    Some(Cause::NoPuzzles(what.into()).into())
}

/// The first sign of puzzles of another size, of pencilmarks or of a spreadsheet's damage.
fn other_puzzles(text: &[u8]) -> Option<(Fault, u64)> {
    let is_cells =
        |word: &&[u8]| word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
    let (mut width, mut height, mut first_line) = (0, 0, 0);
    for (number, (_, line)) in (1..).zip(lines(text)).filter(|(_, (_, line))| !is_comment(line)) {
        let words: Vec<&[u8]> = line
            .split(|byte| b" \t,;:|\"[]{}".contains(byte))
            .filter(|word| !word.is_empty())
            .collect();
        if let Some(fault) =
            words.iter().chain([&line]).filter_map(|word| parse_grid(word).err()).find(is_telling)
        {
            return Some((fault, number));
        }
        let cells = match words[..] {
            _ if words.is_empty() || !words.iter().all(is_cells) => continue,
            [word] if word.iter().any(u8::is_ascii_digit) => word.len(),
            _ if words.iter().all(|word| word.len() <= 2) => words.len(),
            _ if matches!(words.len(), 9 | 81)
                && words
                    .iter()
                    .all(|word| word.is_sorted_by(|a, b| a < b) && word[0].is_ascii_digit()) =>
            {
                return Some((Fault::Pencilmarks, number));
            }
            _ => 0,
        };
        if cells != width {
            (width, height, first_line) = (cells, 0, number);
        }
        height += 1;
        match width {
            4 | 6 | 8 | 12 | 16 | 25 if height == width => {
                return Some((Fault::OtherSize(width), first_line));
            }
            36 | 64 | 144 | 256 | 625 if words.len() > 1 => {
                return Some((Fault::OtherSize(width.isqrt()), number));
            }
            _ => {}
        }
    }
    None
}
