//! Hands out a file as numbered blocks of whole records, to any number of threads.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};

use crate::container::{self, Stream, Unwrapped};
use crate::detect::detect;
use crate::error::Stop;
use crate::hints::widen_pipe;
use crate::split::{Chunk, Cursor};
use crate::{Error, Layout, MAX_RECORD_BYTES, Notes, ReadOptions, Rows, printable};

/// The layout is found from this much of the file, or from more if that holds too few puzzles.
const HEAD_SIZES: [usize; 3] = [32 << 10, 256 << 10, 2 * MAX_RECORD_BYTES];

/// Room before a block's own bytes, for the unfinished record that the previous block ended with.
const HEADROOM: usize = 4096;

/// An open dataset.
///
/// [`Reader::batches`] is the simple way through it. For parallel work, each thread calls
/// [`Reader::read_block`] and then [`Reader::parse`].
pub struct Reader {
    name: String,
    layout: Layout,
    container: Option<&'static str>,
    stored_size: Option<u64>,
    consumed: Arc<AtomicU64>,
    /// A plain regular file, which threads can read at different offsets at once.
    file: Option<File>,
    supply: Mutex<Supply>,
    seam: Mutex<Seam>,
    seam_moved: Condvar,
}

struct Supply {
    stream: Stream,
    /// Where the next block starts in `Reader::file`.
    offset: u64,
    next_number: u64,
    is_exhausted: bool,
}

/// The state between one block and the next. Blocks pass it in order.
struct Seam {
    number: u64,
    unfinished: Vec<u8>,
    cursor: Cursor,
}

/// Whole records, not yet parsed. Reusing one allocates nothing.
pub struct Block {
    number: u64,
    buffer: Vec<u8>,
    records: Range<usize>,
    is_last: bool,
    cursor: Cursor,
    failure: Option<Stop>,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            number: 0,
            buffer: Vec::new(),
            records: 0..0,
            is_last: false,
            cursor: Cursor::at_line(1),
            failure: None,
        }
    }
}

impl Block {
    /// Its place in the file: blocks are numbered from 0 without gaps.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The length of its text in bytes.
    pub fn size(&self) -> usize {
        self.records.len()
    }
}

impl Reader {
    /// Opens a file and finds its layout.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        let name = printable(&path.as_ref().to_string_lossy());
        let open = || {
            let file = File::open(&path)?;
            let regular = file.metadata()?.is_file().then(|| file.try_clone()).transpose()?;
            Self::new(&name, Box::new(file), regular, options)
        };
        open().map_err(|stop| stop.in_file(&name))
    }

    /// Reads standard input.
    pub fn stdin(options: &ReadOptions) -> Result<Self, Error> {
        if let Ok(stdin) = same_file::Handle::stdin() {
            widen_pipe(stdin.as_file());
        }
        Self::from_stream("<stdin>", io::stdin(), options)
    }

    /// Reads from any stream. `name` is for messages.
    pub fn from_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        Self::new(name, Box::new(stream), None, options).map_err(|stop| stop.in_file(name))
    }

    fn new(
        name: &str,
        stream: Stream,
        file: Option<File>,
        options: &ReadOptions,
    ) -> Result<Self, Stop> {
        let consumed = Arc::default();
        let Unwrapped { mut text, container, signature } =
            container::unwrap(stream, file.as_ref(), &consumed)?;
        let mut head = Vec::new();
        let (mut layout, mut is_last) = (None, false);
        for size in HEAD_SIZES {
            head.reserve(size - head.len());
            text.by_ref().take((size - head.len()) as u64).read_to_end(&mut head)?;
            is_last = head.len() < size;
            layout =
                detect(Chunk { text: &head, is_last }, !is_last && size < HEAD_SIZES[2], options)?;
            if layout.is_some() {
                break;
            }
        }
        let layout = layout.expect("detection decides when there is no more to read");

        let stored_size =
            file.as_ref().map(File::metadata).transpose()?.map(|metadata| metadata.len());
        let is_stored_as_is = container.is_none() && head.starts_with(&signature);
        let file = file
            .filter(|_| cfg!(unix) && is_stored_as_is && stored_size >= Some(head.len() as u64));
        let mut rest = io::Cursor::new(head);
        rest.set_position(layout.first_byte as u64);
        // A terminal would wait for more after the end that it has already reported.
        let stream: Stream = if is_last { Box::new(rest) } else { Box::new(rest.chain(text)) };
        Ok(Self {
            name: name.to_owned(),
            container,
            stored_size,
            consumed,
            file,
            supply: Mutex::new(Supply {
                stream,
                offset: layout.first_byte as u64,
                next_number: 0,
                is_exhausted: false,
            }),
            seam: Mutex::new(Seam {
                number: 0,
                unfinished: Vec::new(),
                cursor: Cursor::at_line(layout.first_line),
            }),
            seam_moved: Condvar::new(),
            layout,
        })
    }

    /// The name for messages, safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The layout that was found.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// `gzip`, `zstd` or `zip`, if the data came in one.
    pub fn container(&self) -> Option<&'static str> {
        self.container
    }

    /// The size of the file as it is stored, if that is known.
    pub fn stored_size(&self) -> Option<u64> {
        self.stored_size
    }

    /// How much of [`Reader::stored_size`] has been read.
    pub fn stored_bytes_read(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }

    /// What a user should be told, given the sum of all batches' notes and the number of rows.
    pub fn warnings(&self, notes: &Notes, rows: u64) -> Vec<String> {
        let (name, titles) = (&self.name, notes.titles);
        let skipped = (notes.first_title_line).map(|line| {
            format!("{name}:{line}: note: skipped as a title (such lines in all: {titles})")
        });
        let declared = self.layout.declared_rows.map(|first| first + notes.declared_rows);
        let miscounted = (declared.filter(|&declared| declared != rows)).map(|declared| {
            format!("{name}: warning: the count line says {declared} rows, but the file has {rows}")
        });
        skipped.into_iter().chain(miscounted).collect()
    }

    /// The rows, a batch at a time. It ends after an error.
    pub fn batches(&self) -> impl Iterator<Item = Result<Rows, Error>> {
        let (mut block, mut has_failed) = (Block::default(), false);
        std::iter::from_fn(move || {
            let mut rows = Rows::default();
            let result = (!has_failed && self.read_block(&mut block, 1 << 20))
                .then(|| self.parse(&mut block, &mut rows))?;
            has_failed = result.is_err();
            Some(result.map(|()| rows))
        })
    }

    /// Fills `block` with about `size` bytes of whole records, or returns false at the end.
    ///
    /// A failure stays in the block until [`Reader::parse`], so that it has a place in the order.
    pub fn read_block(&self, block: &mut Block, size: usize) -> bool {
        let size = size.max(1);
        if block.buffer.len() < HEADROOM + size {
            block.buffer.resize(HEADROOM + size, 0);
        }
        let space = &mut block.buffer[HEADROOM..][..size];
        let mut supply = lock(&self.supply);
        if supply.is_exhausted {
            return false;
        }
        block.number = supply.next_number;
        supply.next_number += 1;
        let filled = if let (Some(file), Some(end)) = (&self.file, self.stored_size) {
            let (offset, length) = (supply.offset, (end - supply.offset).min(size as u64));
            supply.offset += length;
            block.is_last = supply.offset == end;
            supply.is_exhausted = block.is_last;
            self.consumed.store(supply.offset, Ordering::Relaxed);
            drop(supply);
            read_exact_at(file, &mut space[..length as usize], offset).map(|()| length as usize)
        } else {
            let filled = fill(&mut supply.stream, space);
            block.is_last = filled.as_ref().is_ok_and(|&length| length < size);
            supply.is_exhausted = block.is_last || filled.is_err();
            drop(supply);
            filled
        };

        let is_early = |seam: &mut Seam| seam.number != block.number;
        let mut seam = self
            .seam_moved
            .wait_while(lock(&self.seam), is_early)
            .unwrap_or_else(PoisonError::into_inner);
        block.failure =
            filled.map_err(Stop::from).and_then(|length| self.join(&mut seam, block, length)).err();
        seam.number += 1;
        drop(seam);
        self.seam_moved.notify_all();
        if block.failure.is_some() {
            lock(&self.supply).is_exhausted = true;
        }
        true
    }

    /// Moves the previous block's unfinished record to the front of this one, and takes off its own.
    fn join(&self, seam: &mut Seam, block: &mut Block, length: usize) -> Result<(), Stop> {
        let carried = seam.unfinished.len();
        if carried > HEADROOM {
            block.buffer.truncate(HEADROOM + length);
            block.buffer.splice(..HEADROOM, seam.unfinished.iter().copied());
            block.records = 0..carried + length;
        } else {
            block.buffer[HEADROOM - carried..HEADROOM].copy_from_slice(&seam.unfinished);
            block.records = HEADROOM - carried..HEADROOM + length;
        }
        block.cursor = seam.cursor;
        seam.unfinished.clear();
        if !block.is_last {
            let text = &block.buffer[block.records.clone()];
            let used = self
                .layout
                .framing
                .skip_records(Chunk { text, is_last: false }, &mut seam.cursor)?;
            seam.unfinished.extend_from_slice(&text[used..]);
        }
        Ok(())
    }

    /// Replaces the contents of `rows` with the rows of `block`.
    pub fn parse(&self, block: &mut Block, rows: &mut Rows) -> Result<(), Error> {
        rows.clear();
        if let Some(stop) = block.failure.take() {
            return Err(stop.in_file(&self.name));
        }
        // The unfinished record is still there, and the splitter stops at it as it did in `join`.
        let chunk = Chunk { text: &block.buffer[block.records.clone()], is_last: block.is_last };
        let (layout, mut cursor) = (&self.layout, block.cursor);
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        let split = dispatch!(Level::new(), _simd => layout.framing.split(chunk, &mut cursor, #[inline(always)] |record| layout.interpret(record, rows)));
        block.records.end = block.records.start + split.map_err(|stop| stop.in_file(&self.name))?;
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
