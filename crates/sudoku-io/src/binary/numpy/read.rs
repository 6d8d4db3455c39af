//! Reads arrays of one length as the columns of a table.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use zip::{CompressionMethod, ZipArchive};

use super::FORMAT;
use super::array::StoredArray;
use crate::arrow::{fill, find_layout, first_rows, sample_rows};
use crate::binary::files::Stored;
use crate::binary::guard::guarded;
use crate::binary::paths::{Paths, Role};
use crate::dialect::ReadOptions;
use crate::error::{Cause, MAX_COLUMNS, Stop};
use crate::folder::is_passed_over;
use crate::rows::Rows;
use crate::source::{Opened, Part, Source};
use crate::text::{excerpt, printable};

const MOST_SAMPLE_BYTES: u64 = 64 << 20;

struct Arrays {
    arrays: Vec<StoredArray>,
    schema: SchemaRef,
    rows: u64,
    row_size: u64,
}

struct ArraySource {
    arrays: Arc<Arrays>,
    next_row: u64,
    size: u64,
}

pub(crate) fn open_npy(
    stored: Stored,
    paths: Paths,
    options: &ReadOptions,
) -> Result<Opened, Stop> {
    let (size, role) = (stored.size(), paths.own.and_then(Role::of));
    let Some(answers) = paths.answers else {
        let (opened, sample) =
            open("NumPy array", vec![StoredArray::open("", stored)?], size, options)?;
        let rows = first_rows(&opened.layout, sample)?;
        let are_full = !rows.is_empty()
            && rows.iter().filter_map(|row| row.grid()).all(|grid| grid.clues() == 81);
        let is_wanted = options.column.is_some() || options.answers_only;
        if are_full && role.is_some_and(|role| role.is_answers) && !is_wanted {
            let why = "this array has only full grids, and is named like answers; give the array of their puzzles \
                with it, under a name that differs in that word, or solve these with --column 1";
            return Err(Cause::NoPuzzles(why.into()).into());
        }
        return Ok(opened);
    };

    // `x` and `y` are no names for columns.
    let word = |role: Option<Role>| {
        role.map(|role| role.word).filter(|word| word.len() > 1).unwrap_or_default()
    };
    let name = printable(&answers.file_name().unwrap_or_default().to_string_lossy());
    let open_answers = |path: &Path| {
        StoredArray::open(&word(Role::of(path)), Stored::new(io::empty(), Some(File::open(path)?))?)
    };
    let arrays = vec![
        StoredArray::open(&word(role), stored)?,
        open_answers(answers)
            .map_err(|cause| Cause::Unclear(format!("its answers, {name}: {cause}")))?,
    ];
    if arrays[0].rows() != arrays[1].rows() {
        let [puzzles, answers] = [0, 1].map(|index| arrays[index].describe());
        return Err(
            Cause::Unclear(format!("{puzzles} cannot be paired with {answers} in {name}")).into()
        );
    }
    let (mut opened, _) = open("NumPy arrays", arrays, size, options)?;
    opened.layout.remarks.push("puzzles paired with the array named like their answers".into());
    Ok(opened)
}

pub(crate) fn open_npz(stored: Stored, options: &ReadOptions) -> Result<Opened, Stop> {
    let mut archive = guarded(FORMAT, || Ok(ZipArchive::new(stored.clone())?))?;
    if archive.len() > MAX_COLUMNS {
        return Err(Cause::TooManyColumns.into());
    }
    let names: Vec<String> =
        archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into()).collect();
    let mut arrays = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if name.ends_with('/')
            || (!name.ends_with(".npy") && name.split('/').any(is_passed_over))
            || name.starts_with("__MACOSX")
        {
            continue;
        }
        let Some(name) = name.strip_suffix(".npy") else {
            return Err(Cause::Unclear(format!(
                "this archive holds arrays, and {} too; unpack it first",
                excerpt(name.as_bytes())
            ))
            .into());
        };
        // Reading an entry to its end checks its checksum.
        let entry = guarded(FORMAT, || {
            let mut entry = archive.by_index(index)?;
            let (start, size) = (entry.data_start(), entry.size());
            Ok(match start.filter(|_| entry.compression() == CompressionMethod::STORE) {
                Some(start) => stored.part(
                    start,
                    io::copy(
                        &mut io::BufReader::with_capacity(256 << 10, &mut entry),
                        &mut io::sink(),
                    )?,
                ),
                None => Stored::new(entry.take(size.saturating_add(1)), None)?,
            })
        })?;
        arrays.push(StoredArray::open(name, entry)?);
    }
    Ok(open("NumPy archive", arrays, stored.size(), options)?.0)
}

/// The length of the arrays that make the table. Only the user may leave out one that could hold grids.
fn table_length(arrays: &[StoredArray], options: &ReadOptions) -> Result<u64, Cause> {
    let asked = arrays.iter().find(|array| {
        options.column.as_ref().is_some_and(|asked| array.name.eq_ignore_ascii_case(asked))
    });
    let mut with_grids = arrays.iter().filter(|array| array.may_hold_grids());
    let Some(first) = asked.or_else(|| with_grids.next()) else {
        arrays
            .iter()
            .filter(|array| array.is_pickled())
            .try_for_each(|array| array.field().map(drop))?;
        let Some(first) = arrays.first() else {
            return Err(Cause::NoPuzzles("the archive holds no array".into()));
        };
        first.field()?;
        return Err(Cause::NoPuzzles(format!(
            "{} is not (n, 81), (n, 9, 9) or one board",
            first.describe()
        )));
    };
    match with_grids.find(|other| asked.is_none() && other.rows() != first.rows()) {
        Some(other) => Err(Cause::Unclear(format!(
            "{} and {} differ in length; choose the puzzles with --column",
            first.describe(),
            other.describe()
        ))),
        None => first
            .rows()
            .ok_or_else(|| Cause::NoPuzzles(format!("{} has no rows", first.describe()))),
    }
}

/// Also returns the first rows.
fn open(
    format: &str,
    mut arrays: Vec<StoredArray>,
    size: u64,
    options: &ReadOptions,
) -> Result<(Opened, RecordBatch), Stop> {
    if !arrays.iter().any(StoredArray::may_hold_grids) {
        let boards = arrays.iter_mut().filter(|array| matches!(array.shape[..], [81] | [9, 9]));
        boards.for_each(|board| board.shape.insert(0, 1));
    }
    let rows = table_length(&arrays, options)?;
    let (arrays, others): (Vec<_>, Vec<_>) =
        arrays.into_iter().partition(|array| array.rows() == Some(rows));
    let schema = Arc::new(Schema::new(
        arrays.iter().map(StoredArray::field).collect::<Result<Vec<_>, _>>()?,
    ));
    let arrays =
        Arrays { row_size: arrays.iter().map(StoredArray::row_size).sum(), arrays, schema, rows };

    let sample = arrays.read(
        0..rows.min(sample_rows(options) as u64).min(MOST_SAMPLE_BYTES.div_ceil(arrays.row_size)),
    )?;
    let mut layout = find_layout(format, &sample, options)?;
    layout.remarks.extend(others.iter().map(|array| format!("{} passed over", array.describe())));
    let source = Box::new(ArraySource { arrays: Arc::new(arrays), next_row: 0, size });
    Ok((Opened { layout, container: None, source, memory: None }, sample))
}

impl Arrays {
    fn read(&self, rows: Range<u64>) -> Result<RecordBatch, Cause> {
        let arrays =
            self.arrays.iter().map(|array| array.read(rows.clone())).collect::<Result<_, _>>()?;
        Ok(RecordBatch::try_new(self.schema.clone(), arrays)?)
    }
}

impl Source for ArraySource {
    fn next_part(&mut self, _: &mut Rows, size: usize) -> Option<Part> {
        let (arrays, start) = (self.arrays.clone(), self.next_row);
        // Wide integers make more bytes, but no more work.
        let count = (size as u64 / (arrays.row_size / 2).max(2 * 81)).max(1);
        let end = Some(arrays.rows.min(start + count)).filter(|&end| end > start)?;
        self.next_row = end;
        Some(Box::new(move |rows| Ok(fill(rows, arrays.read(start..end)?, start + 1)?)))
    }

    fn stored_bytes_read(&self) -> u64 {
        (self.size as f64 * self.next_row as f64 / self.arrays.rows.max(1) as f64) as u64
    }
}
