//! Finds a file's layout from its start: split it in each plausible way, and keep the way that
//! yields the most grids.

mod columns;
pub(crate) mod foreign;
mod header;
pub(crate) mod prose;
mod sample;

use std::cmp::Reverse;

use memchr::memchr2;

use self::columns::Columns;
use self::header::{Preamble, read_preamble};
use self::sample::{Sample, SampleRecord};
use crate::error::Stop;
use crate::split::{Chunk, Cursor, Framing, GridLines, Json, JsonShape, Separator};
use crate::text::{count_line_ends, is_comment, line_at};
use crate::{Cause, Layout, ReadOptions, Rows, excerpt};

/// Returns `None` if `head` is too short to tell, unless that is all there will be.
pub(crate) fn detect(
    head: Chunk,
    can_read_more: bool,
    options: &ReadOptions,
) -> Result<Option<Layout>, Stop> {
    if let Some(format) = foreign::known_format(head.text) {
        return Err(Cause::NoPuzzles(format.into()).into());
    }
    let mut samples = candidates(head);
    // The earlier candidate wins a tie.
    let best = (0..samples.len()).rev().max_by_key(|&index| samples[index].score()).unwrap_or(0);
    let sample = &samples[best];
    if can_read_more && sample.score().lines < 8 {
        return Ok(None);
    }

    let mut rows = Rows::default();
    if !sample.slots.is_empty() {
        let layout = layout_of(sample, head.text, options)?;
        let data = Chunk { text: &head.text[layout.first_byte..], ..head };
        // The reader meets any error again, after the rows before it.
        let _ = layout.framing.split(data, &mut Cursor::at_line(layout.first_line), |record| {
            layout.interpret(record, &mut rows)
        });
        if !rows.puzzles().is_empty() {
            return Ok(Some(layout));
        }
    }
    if can_read_more {
        return Ok(None);
    }
    samples.swap(0, best);
    Err(refusal(head, samples, &rows))
}

/// Each plausible way to split `head`, the likelier first.
fn candidates(head: Chunk) -> Vec<Sample> {
    let mut samples = Vec::new();
    let lines = std::iter::successors(
        line_at(head.text, 0, true).map(|(line, next)| (0, line, next)),
        |&(_, _, start)| line_at(head.text, start, true).map(|(line, next)| (start, line, next)),
    );
    let contents = lines.filter(|(_, line, _)| !line.trim_ascii().is_empty() && !is_comment(line));

    if let Some((start, line, _)) = contents.clone().next() {
        let shapes = match line.trim_ascii_start()[0] {
            b'{' => &[JsonShape::Lines, JsonShape::Values, JsonShape::WrappedArray][..],
            b'[' => &[JsonShape::Array, JsonShape::Lines, JsonShape::Values],
            _ => &[],
        };
        let json = |&shape| {
            Framing::Json(Json::with_keys_of(shape, Chunk { text: &head.text[start..], ..head }))
        };
        samples.extend(shapes.iter().map(|shape| Sample::new(json(shape), head, start)));
    }
    // Split as a table, JSON would yield a few grids and lose the rest.
    let is_valid_json = |sample: &Sample| {
        matches!(&sample.framing, Framing::Json(json) if json.shape == JsonShape::Values)
            && sample.stop.is_none()
            && !sample.records.is_empty()
    };
    if samples.iter().any(|sample| sample.score().lines > 0 || is_valid_json(sample)) {
        return samples;
    }

    let separators = b",;\t|:".map(Separator::Byte).into_iter().chain([Separator::Spaces]);
    let present = separators.filter(|separator| {
        memchr2(separator.bytes()[0], separator.bytes()[1], head.text).is_some()
    });
    samples.extend(
        [Separator::None]
            .into_iter()
            .chain(present)
            .map(|separator| Sample::new(Framing::Table(separator), head, 0)),
    );

    if samples.iter().all(|sample| 2 * sample.score().lines <= sample.records.len()) {
        samples.extend(grid_candidate(head, contents.map(|(start, ..)| start)));
    }
    samples
}

/// Grids of nine lines, from the top or from one of the next few `line_starts`: a date, column
/// numbers or an empty row above the first grid can pass for one of its rows.
fn grid_candidate(head: Chunk, line_starts: impl Iterator<Item = usize>) -> Option<Sample> {
    const ENOUGH: usize = 128 << 10;
    let head = Chunk {
        text: &head.text[..head.text.len().min(ENOUGH)],
        is_last: head.is_last && head.text.len() <= ENOUGH,
    };
    let blanks = GridLines::with_blanks_of(head.text)?;
    let styles = [(0, false), (0, true), (1, false), (2, false)]
        .map(|(spacers, double_spaced)| GridLines { spacers, double_spaced, ..blanks });
    let styles = styles.into_iter().filter(|style| style.spacers == 0 || style.empties_are_blanks);
    let starts = [0].into_iter().chain(line_starts.skip(1).take(4)).filter(|&start| start < ENOUGH);
    let samples = starts.flat_map(|start| {
        styles.clone().map(move |style| Sample::new(Framing::GridLines(style), head, start))
    });
    samples.min_by_key(|sample| {
        // Skipping the rows of a damaged grid must not look better than reporting it.
        let skips_rows = GridLines::with_blanks_of(&head.text[..sample.first_byte]).is_some();
        (Reverse(sample.score()), sample.records.len() + usize::from(skips_rows))
    })
}

fn layout_of(sample: &Sample, text: &[u8], options: &ReadOptions) -> Result<Layout, Cause> {
    let preamble = match sample.framing {
        Framing::Table(separator) => read_preamble(sample, text, separator, options),
        _ => Preamble::default(),
    };
    let rows = &sample.records[preamble.first_row..];
    let mut names: Vec<String> = match (&sample.framing, preamble.header) {
        (Framing::Json(json), _) => json.keys.clone().unwrap_or_default(),
        (_, Some(header)) => {
            let names = header.fields.iter().take(header.filled_width());
            names.map(|name| String::from_utf8_lossy(name.trim_ascii()).into_owned()).collect()
        }
        _ => Vec::new(),
    };
    let with_grids = rows
        .iter()
        .filter(|row| sample.slots.iter().any(|contents| row.has_grid_in(&contents.slot)));
    let widths = with_grids
        .map(SampleRecord::filled_width)
        .chain(sample.slots.iter().map(|contents| contents.slot.0.end));
    // R writes row names under a header that leaves their column out.
    if preamble.header.is_some()
        && widths.clone().all(|width| width <= names.len() + 1)
        && is_shifted(sample, &names)
    {
        names.insert(0, String::new());
    }
    names.resize(widths.max().unwrap_or(1).max(names.len()), String::new());

    let columns = Columns { sample, rows, names: &names };
    let puzzle = columns.puzzle(options.column.as_deref())?;
    let answer = columns.answer(options.answers.as_deref(), &puzzle)?;
    let is_other = |column: &usize| {
        !puzzle.0.contains(column) && answer.iter().all(|answer| !answer.0.contains(column))
    };
    let (first_byte, first_line) = match (&sample.framing, rows.first()) {
        (Framing::Table(_), Some(row)) => (row.span.start, row.line),
        _ => (sample.first_byte, 1 + count_line_ends(&text[..sample.first_byte])),
    };
    Ok(Layout {
        framing: sample.framing.clone(),
        others: (0..names.len()).filter(is_other).collect(),
        header: preamble.header.map(|header| text[header.span.clone()].to_vec()),
        title_word: preamble.title_word,
        declared_rows: preamble.declared_rows,
        names,
        puzzle,
        answer,
        first_byte,
        first_line,
    })
}

/// Whether the grids lie one column to the right of the names that announce them.
fn is_shifted(sample: &Sample, names: &[String]) -> bool {
    let has_grids =
        |column: usize| sample.slots.iter().any(|contents| contents.slot.0.start == column);
    let first_known = names.iter().position(|name| columns::is_known_name(name.as_bytes()));
    let is_wider = sample.records.last().is_some_and(|row| row.filled_width() > names.len());
    is_wider && first_known.is_some_and(|column| !has_grids(column) && has_grids(column + 1))
}

/// The most helpful thing to say about a file with no puzzle. The best sample is first.
fn refusal(Chunk { text, is_last }: Chunk, mut samples: Vec<Sample>, rows: &Rows) -> Stop {
    let is_json = matches!(samples[0].framing, Framing::Json(_));
    let describe = |mut what: String, line: Option<u64>| {
        if is_json {
            what += "; JSON must be a board, an array of boards or records, or one record a line";
        }
        let cause = Cause::NoPuzzles(if is_last {
            what
        } else {
            format!("{what} (judging by the first 4 MiB)")
        });
        match line {
            Some(line) => cause.at(line),
            None => cause.into(),
        }
    };
    if let Some((what, line)) = foreign::likely_contents(text) {
        return describe(what, line);
    }
    let is_csv = |sample: &Sample| matches!(sample.framing, Framing::Table(Separator::Byte(b',')));
    let telling = samples
        .iter()
        .position(|sample| is_csv(sample) && sample.stop.is_some())
        .filter(|_| samples[0].stop.is_none());
    if let Some(stop) = samples[telling.unwrap_or(0)].stop.take() {
        return stop;
    }
    if let Some((row, Err(bad))) = rows.iter().next().map(|row| (row, row.puzzle())) {
        return describe(format!("{}: {}", bad.fault, excerpt(bad.text)), Some(row.line()));
    }
    let mut grids = samples
        .iter()
        .filter(|sample| matches!(sample.framing, Framing::GridLines(_)))
        .flat_map(|sample| &sample.records);
    if let Some((fault, line)) = grids.find_map(|grid| Some((grid.fault?, grid.line))) {
        return describe(fault.to_string(), Some(line));
    }
    match samples[0].records.first() {
        Some(first) => {
            let line = excerpt(&text[first.span.clone()]);
            describe(format!("nothing here has 81 cells; the file starts {line}"), Some(first.line))
        }
        None => describe("the file has no rows".into(), None),
    }
}
