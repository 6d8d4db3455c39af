//! A dataset of one file or many, read as numbered blocks of rows by any number of threads.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::file::{Input, InputFile};
use super::pairs::pair_arrays;
use super::union;
use crate::dataset::Dataset;
use crate::dialect::{Dialect, ReadOptions};
use crate::error::{Cause, Error, Stop};
use crate::folder;
use crate::layout::Layout;
use crate::rows::{Origin, Rows};
use crate::source::{Part, Source};
use crate::sync::lock;

/// Small files are kept from their first reading until they take this much memory in all.
const MOST_KEPT: usize = 16 << 20;
/// A block of short rows under a wide header must not become more output than about this.
const MOST_OUTPUT: usize = 64 << 20;

/// An open dataset in files.
///
/// [`Reader::batches`] is the simple way through it. For parallel work, each thread calls
/// [`Dataset::read`].
pub struct Reader {
    name: String,
    layout: Layout,
    container: Option<&'static str>,
    is_stored_as_text: bool,
    options: ReadOptions,
    origins: Vec<Arc<Origin>>,
    paths: Vec<PathBuf>,
    passed_over: u64,
    largest_block: usize,
    stored_size: Option<u64>,
    stored_bytes_read: AtomicU64,
    queue: Mutex<Queue>,
}

struct Queue {
    files: Vec<(InputFile, Option<Box<dyn Source>>)>,
    current: usize,
    /// The stored bytes of the files before it.
    bytes_before: u64,
    next_number: u64,
}

impl Reader {
    /// Opens a file, or a folder of files, and finds the layout.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::open_all([Input::from(path)], options)
    }

    /// Reads from any stream. `name` is for messages.
    pub fn from_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        Self::open_all([Input::Stream(name.to_owned(), Box::new(stream))], options)
    }

    /// Opens several inputs as one dataset. Their columns are matched by role and by name.
    pub fn open_all(
        inputs: impl IntoIterator<Item = Input>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let (mut listed, passed_over) = list_folders(inputs)?;
        let mut remarks = Vec::new();
        let answers = pair_arrays(&mut listed, &mut remarks);
        let (mut files, mut origins, mut containers, mut kept) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for input in listed {
            let mut file = InputFile::new(input, options)?;
            file.answers = file.path().and_then(|path| answers.get(path)).cloned();
            let opened = file.open(options).map_err(|stop| stop.in_file(&file.name))?;
            kept += opened.memory.unwrap_or(0);
            let stays_open = files.is_empty()
                || !file.can_reopen()
                || (opened.memory.is_some() && kept <= MOST_KEPT);
            origins.push(Origin::new(file.name.clone(), opened.layout));
            containers.push(opened.container);
            files.push((file, stays_open.then_some(opened.source)));
        }
        let name = match &files[..] {
            [] => return Err(Stop::from(Cause::NoPuzzles("there is no input".into())).in_file("")),
            [(only, _)] => only.name.clone(),
            [(first, _), rest @ ..] => format!("{} and {} more", first.name, rest.len()),
        };
        let mut layout = union::unite(&mut origins, options.file_column.as_deref())
            .map_err(|cause| Stop::from(cause).in_file(&name))?;
        layout.remarks.extend(remarks);

        let empty_row: usize =
            layout.columns.iter().map(|column| column.width() + column.name.len()).sum();
        let is_text = |origin: &Origin| {
            !matches!(origin.layout.dialect, Dialect::Typed(_) | Dialect::JsonDocument)
        };
        Ok(Self {
            name,
            layout,
            container: containers[0],
            is_stored_as_text: containers.iter().all(Option::is_none)
                && origins.iter().all(is_text),
            options: options.clone(),
            origins: origins.into_iter().map(Arc::new).collect(),
            paths: files
                .iter()
                .filter_map(|(file, _)| Some(file.path()?.to_owned()))
                .chain(answers.into_values())
                .collect(),
            passed_over,
            largest_block: (MOST_OUTPUT / empty_row).max(8 << 10),
            stored_size: files.iter().map(|(file, _)| file.size).sum(),
            stored_bytes_read: AtomicU64::new(0),
            queue: Mutex::new(Queue { files, current: 0, bytes_before: 0, next_number: 0 }),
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

    /// `gzip`, `zstd` or `zip`, if the first file came in one.
    pub fn container(&self) -> Option<&'static str> {
        self.container
    }

    /// Each file's name and own layout.
    pub fn origins(&self) -> &[Arc<Origin>] {
        &self.origins
    }

    /// The regular files that it reads.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The number of READMEs, hidden files and the like that its folders hold.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    /// The rows, a batch at a time. It ends after an error.
    pub fn batches(&self) -> impl Iterator<Item = Result<Rows, Error>> {
        let mut has_failed = false;
        std::iter::from_fn(move || {
            let mut rows = Rows::default();
            let (_, read) = if has_failed { None } else { self.read(&mut rows, 1 << 20) }?;
            has_failed = read.is_err();
            Some(read.map(|()| rows))
        })
    }

    /// Claims the next rows, from the next file if need be.
    fn next_part(
        &self,
        queue: &mut Queue,
        rows: &mut Rows,
        size: usize,
    ) -> Option<Result<Part, Stop>> {
        loop {
            let (file, source) = queue.files.get_mut(queue.current)?;
            rows.start(&self.origins[queue.current]);
            let source = match source {
                Some(source) => source,
                None => match file.open(&self.options) {
                    Ok(opened) if opened.layout.to_string() == rows.origin().layout.to_string() => {
                        source.insert(opened.source)
                    }
                    other => {
                        queue.current = queue.files.len();
                        let changed =
                            Cause::Unclear("the file changed while it was being read".into());
                        return Some(Err(other.err().unwrap_or(changed.into())));
                    }
                },
            };
            if let Some(part) = source.next_part(rows, size) {
                self.stored_bytes_read
                    .store(queue.bytes_before + source.stored_bytes_read(), Relaxed);
                return Some(Ok(part));
            }
            queue.bytes_before += file.size.unwrap_or(0);
            queue.files[queue.current].1 = None;
            queue.current += 1;
        }
    }
}

/// `inputs` with each folder's files in its place, and the number of those that were passed over.
fn list_folders(inputs: impl IntoIterator<Item = Input>) -> Result<(Vec<Input>, u64), Error> {
    let (mut listed, mut passed_over) = (Vec::new(), 0);
    for input in inputs {
        match input {
            Input::Path(path) if path.is_dir() => {
                let mut paths = Vec::new();
                passed_over += folder::list(&path, &mut paths)?;
                listed.extend(paths.into_iter().map(Input::Path));
            }
            other => listed.push(other),
        }
    }
    Ok((listed, passed_over))
}

impl Dataset for Reader {
    fn name(&self) -> &str {
        &self.name
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn read(&self, rows: &mut Rows, size: usize) -> Option<(u64, Result<(), Error>)> {
        let mut queue = lock(&self.queue);
        let part = self.next_part(&mut queue, rows, size.clamp(1, self.largest_block))?;
        let number = queue.next_number;
        queue.next_number += 1;
        drop(queue);
        let filled = part.and_then(|fill| fill(rows));
        Some((number, filled.map_err(|stop| stop.in_file(&rows.origin().name))))
    }

    fn position(&self) -> (u64, Option<u64>) {
        (self.stored_bytes_read.load(Relaxed), self.stored_size)
    }

    /// A pipe fails on its second reading, unless [`ReadOptions::rewindable`] was set.
    fn rewind(&self) {
        let mut queue = lock(&self.queue);
        queue.files.iter_mut().for_each(|(_, source)| *source = None);
        (queue.current, queue.bytes_before, queue.next_number) = (0, 0, 0);
        self.stored_bytes_read.store(0, Relaxed);
    }

    fn is_one_piece(&self) -> bool {
        self.origins.len() == 1
    }

    fn is_stored_as_text(&self) -> bool {
        self.is_stored_as_text
    }
}
