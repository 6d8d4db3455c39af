//! Hands out a text file as blocks of whole rows, to any number of threads.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::container::{self, Stream, Unwrapped};
use crate::binary::{self, Paths};
use crate::dialect::ReadOptions;
use crate::error::{Cause, MAX_DOCUMENT_BYTES, MAX_RECORD_BYTES, Stop};
use crate::parse::{Parser, to_json_lines};
use crate::rows::{Notes, Rows};
use crate::sniff::{Proposal, Sniffed, Watch, document_values, sniff, sniff_document, watch};
use crate::source::{Opened, Part, Source};
use crate::split::{Chunk, Cursor};
use crate::sync::Turns;
use crate::text::count_line_ends;

/// The layout is found from this much of the file, or from more if that holds too few puzzles.
const HEAD_SIZES: [usize; 3] = [32 << 10, 256 << 10, 2 * MAX_RECORD_BYTES];

/// Room before a block's own bytes, for the unfinished row that the previous block ended with.
const HEADROOM: usize = 4096;

struct TextSource {
    shared: Arc<Shared>,
    stream: Stream,
    consumed: Arc<AtomicU64>,
    /// Where the next block starts in `Shared::file`, and where that ends.
    unread: std::ops::Range<u64>,
    next_number: u64,
    is_exhausted: bool,
}

struct Shared {
    parser: Parser,
    watch: Option<Watch>,
    /// A plain regular file, which threads can read at different offsets at once.
    file: Option<File>,
    /// For the records of a JSON document, the line where each stood.
    lines: Option<Vec<u64>>,
    seam: Turns<Seam>,
}

/// The state between one block and the next.
struct Seam {
    unfinished: Vec<u8>,
    cursor: Cursor,
    /// What was skipped above the data, which the first block reports.
    notes: Notes,
}

/// Finds the layout of `stream`. `file` is the same data, if that is a regular file.
pub(super) fn open(
    stream: Stream,
    file: Option<File>,
    paths: Paths,
    options: &ReadOptions,
) -> Result<Opened, Stop> {
    let consumed = Arc::default();
    let Unwrapped { mut text, container, binary, signature } =
        container::unwrap(stream, file.as_ref(), &consumed)?;
    if let Some(format) = binary {
        let file = file.filter(|_| container.is_none());
        return Ok(Opened { container, ..binary::open(format, text, file, paths, options)? });
    }
    let (mut head, mut lines) = (Vec::new(), None);
    let least = options.sniff.unwrap_or(0).min(MAX_DOCUMENT_BYTES);
    let mut sizes = HEAD_SIZES.iter().map(|&size| size.max(least)).peekable();
    let mut read_to = |size: usize, head: &mut Vec<u8>| {
        text.by_ref()
            .take(size.saturating_sub(head.len()) as u64)
            .read_to_end(head)
            .map(|_| head.len() < size)
    };
    let (sniffed, is_last) = loop {
        let is_last = read_to(sizes.next().unwrap_or(0), &mut head)?;
        match sniff(Chunk { text: &head, is_last }, !is_last && sizes.peek().is_some(), options)? {
            Proposal::Stream(sniffed) => break (*sniffed, is_last),
            Proposal::ReadMore => {}
            Proposal::Document => {
                if !is_last && !read_to(MAX_DOCUMENT_BYTES + 1, &mut head)? {
                    return Err(Cause::DocumentTooLong.into());
                }
                let records = to_json_lines(&head, &document_values(&head)?)?;
                (head, lines) = (records.0, Some(records.1));
                break (sniff_document(&head, options)?, true);
            }
        }
    };
    let watch = watch(&sniffed, Chunk { text: &head, is_last }, options);
    let Sniffed { mut layout, parser, first_byte, notes, .. } = sniffed;
    layout.has_byte_order_mark = signature.starts_with("\u{feff}".as_bytes());

    let size = file.as_ref().map(File::metadata).transpose()?.map_or(0, |metadata| metadata.len());
    let is_stored_as_is =
        container.is_none() && head.starts_with(&signature) && size >= head.len() as u64;
    let file = file.filter(|_| cfg!(unix) && is_stored_as_is && !is_last);
    let cursor = Cursor::at_line(1 + count_line_ends(&head[..first_byte]));
    let notes = Notes { bytes: first_byte as u64, ..notes };
    let memory = is_last.then_some(head.len());
    let mut rest = io::Cursor::new(head);
    rest.set_position(first_byte as u64);
    // A terminal would wait for more after the end that it has already reported.
    let stream: Stream = if is_last { Box::new(rest) } else { Box::new(rest.chain(text)) };

    let seam = Turns::new(Seam { unfinished: Vec::new(), cursor, notes });
    let shared = Arc::new(Shared { parser, watch, file, lines, seam });
    let unread = first_byte as u64..size;
    let source =
        TextSource { shared, stream, consumed, unread, next_number: 0, is_exhausted: false };
    Ok(Opened { layout, container, source: Box::new(source), memory })
}

impl Source for TextSource {
    fn next_part(&mut self, rows: &mut Rows, size: usize) -> Option<Part> {
        if self.is_exhausted {
            return None;
        } else if rows.buffer.len() < HEADROOM + size {
            rows.buffer.resize(HEADROOM + size, 0);
        }
        let (shared, number) = (self.shared.clone(), self.next_number);
        self.next_number += 1;
        let offset = self.unread.start;
        let filled = if shared.file.is_some() {
            self.unread.start = self.unread.end.min(offset + size as u64);
            self.consumed.store(self.unread.start, Ordering::Relaxed);
            self.is_exhausted = self.unread.is_empty();
            Ok((self.unread.start - offset) as usize)
        } else {
            let filled = fill(&mut self.stream, &mut rows.buffer[HEADROOM..][..size]);
            self.is_exhausted = !filled.as_ref().is_ok_and(|&length| length == size);
            filled
        };
        let is_last = self.is_exhausted;
        Some(Box::new(move |rows| {
            let filled = filled.and_then(|length| match &shared.file {
                Some(file) => read_exact_at(file, &mut rows.buffer[HEADROOM..][..length], offset)
                    .map(|()| length),
                None => Ok(length),
            });
            let cursor =
                shared.seam.take(number, |seam| shared.join(seam, filled?, is_last, rows))?;
            shared.parse(cursor, is_last, rows)
        }))
    }

    fn stored_bytes_read(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

impl Shared {
    /// Moves the previous block's unfinished row to the front of this one, and takes off its own.
    /// Returns where its whole rows start.
    fn join(
        &self,
        seam: &mut Seam,
        length: usize,
        is_last: bool,
        rows: &mut Rows,
    ) -> Result<Cursor, Stop> {
        let (cursor, carried) = (seam.cursor, seam.unfinished.len());
        let mut span = if carried > HEADROOM {
            rows.buffer.truncate(HEADROOM + length);
            rows.buffer.splice(..HEADROOM, seam.unfinished.iter().copied());
            0..carried + length
        } else {
            rows.buffer[HEADROOM - carried..HEADROOM].copy_from_slice(&seam.unfinished);
            HEADROOM - carried..HEADROOM + length
        };
        seam.unfinished.clear();
        if !is_last {
            let text = &rows.buffer[span.clone()];
            let used = self.parser.skip(Chunk { text, is_last }, &mut seam.cursor)?;
            // A trailing CR is not yet known to be the line end, so it does not count.
            if text.len() - used > MAX_RECORD_BYTES + 1 && used == 0 {
                return Err(Cause::RecordTooLong.at(seam.cursor.line));
            }
            seam.unfinished.extend_from_slice(&text[used..]);
            span.end = span.start + used;
        }
        rows.notes = std::mem::take(&mut seam.notes);
        rows.notes.bytes += span.len() as u64;
        rows.text_span = span.into();
        Ok(cursor)
    }

    fn parse(&self, cursor: Cursor, is_last: bool, rows: &mut Rows) -> Result<(), Stop> {
        let buffer = std::mem::take(&mut rows.buffer);
        let parsed = self.parser.parse(
            Chunk { text: &buffer[rows.text_span.range()], is_last },
            cursor,
            rows,
        );
        rows.buffer = buffer;
        if let Some(lines) = &self.lines {
            rows.renumber(|record| lines[record as usize - 1]);
        }
        self.watch.as_ref().map_or(Ok(()), |watch| watch.check(rows)).and(parsed)
    }
}

/// Reads until `space` is full or the stream ends.
fn fill(stream: &mut Stream, space: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < space.len() {
        match stream.read(&mut space[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

#[cfg(unix)]
fn read_exact_at(file: &File, space: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, space, offset).map_err(|error| {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                io::Error::other("the file became shorter while it was being read")
            }
            _ => error,
        }
    })
}

#[cfg(not(unix))]
fn read_exact_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
