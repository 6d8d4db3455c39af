//! Writes one column as `.npy`, or every column as `.npz`.

use std::io::{BufWriter, Seek, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_schema::{DataType, Field, SchemaRef};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{TYPES, reorder, tuple};
use crate::arrow::{Encoded, Inferred, NUMPY_ORDER, RecordEncoder, Target, items, weight};
use crate::binary::files::{Spool, Stage};
use crate::error::{Cause, Error, Stop};
use crate::layout::Content;
use crate::text::excerpt;
use crate::write::{Batch, Encoder, Joiner, Output, Piece, Plan, Started};

/// Every string takes the room of the longest. Above 1 GiB, no more than this may be padding.
const MOST_PADDING: u64 = 100;

/// How the rows of one array are stored.
#[derive(Clone)]
struct Form {
    /// The type of the items, and the bytes of each.
    item: DataType,
    item_size: usize,
    is_big_endian: bool,
    /// The shape of a row.
    shape: Vec<u64>,
}

impl Form {
    /// For a field of numbers or booleans, or of lists of those.
    fn of(field: &Field) -> Self {
        let (mut item, mut shape) = (field.data_type(), Vec::new());
        while let DataType::FixedSizeList(inner, length) = item {
            shape.push(*length as u64);
            item = inner.data_type();
        }
        let is_big_endian = field.metadata().get(NUMPY_ORDER).is_some_and(|order| order == ">");
        Self {
            item: item.clone(),
            item_size: item.primitive_width().unwrap_or(1),
            is_big_endian,
            shape,
        }
    }

    fn row_size(&self) -> usize {
        self.item_size * self.shape.iter().product::<u64>() as usize
    }

    /// Its length does not depend on `rows`, so it can be written again when they are known.
    fn header(&self, rows: u64) -> Vec<u8> {
        let code = match TYPES.into_iter().find(|(_, known)| *known == self.item) {
            Some((code, _)) => code.to_owned(),
            None if self.item == DataType::Binary => format!("S{}", self.item_size),
            None => format!("U{}", self.item_size / 4),
        };
        let order = match self.is_big_endian {
            _ if self.item_size == 1 || self.item == DataType::Binary => '|',
            true => '>',
            false => '<',
        };
        let text = |rows: u64| {
            let shape = tuple(&[&[rows], &self.shape[..]].concat());
            format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': {shape}, }}")
        };
        let length = (10 + text(u64::MAX).len() + 1).next_multiple_of(64) - 10;
        let padded = format!("{:1$}\n", text(rows), length - 1);
        [&b"\x93NUMPY\x01\x00"[..], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
    }

    /// Appends the rows of `array`. A null is empty text, or else has every bit set: -1, the largest
    /// unsigned number, or NaN.
    fn push(&self, array: &ArrayRef, out: &mut Vec<u8>) -> Result<(), Cause> {
        let (start, mut leaves) = (out.len(), array.clone());
        while let Some((inner, _)) = items(&leaves) {
            leaves = inner;
        }
        let leaves = cast(
            &leaves,
            if self.item == DataType::Boolean { &DataType::UInt8 } else { &self.item },
        )?;
        match self.item {
            DataType::Utf8 | DataType::Binary => {
                out.resize(start + array.len() * self.item_size, 0);
                let texts = cast(&leaves, &DataType::Binary)?;
                for (row, text) in
                    out[start..].chunks_exact_mut(self.item_size).zip(texts.as_binary::<i32>())
                {
                    let text = text.unwrap_or_default();
                    if self.item == DataType::Binary {
                        row[..text.len()].copy_from_slice(text);
                    } else {
                        let text = String::from_utf8_lossy(text);
                        row.as_chunks_mut()
                            .0
                            .iter_mut()
                            .zip(text.chars())
                            .for_each(|(code, letter)| *code = u32::from(letter).to_ne_bytes());
                    }
                }
                reorder(&mut out[start..], 4, self.is_big_endian && self.item == DataType::Utf8);
            }
            _ => {
                out.extend_from_slice(
                    &leaves.to_data().buffers()[0][..leaves.len() * self.item_size],
                );
                reorder(&mut out[start..], self.item_size, self.is_big_endian);
                let rows = out[start..]
                    .chunks_exact_mut(self.row_size())
                    .zip(array.nulls().into_iter().flatten());
                rows.filter(|(_, is_valid)| !is_valid).for_each(|(row, _)| row.fill(u8::MAX));
            }
        }
        Ok(())
    }
}

struct NpyEncoder {
    name: String,
    records: RecordEncoder,
    form: Form,
}

struct NpyJoiner {
    stage: Stage,
    form: Form,
    rows: u64,
}

pub(crate) fn start_npy(plan: Plan, only: usize, output: &Output) -> Result<Started, Stop> {
    let column = &plan.columns[only].column;
    if !matches!(column.content, Content::Grids | Content::Prose) {
        return Err(Cause::Unclear(format!(
            "an .npy file holds grids, and {column} has none; .npz holds any column"
        ))
        .into());
    }
    let records = RecordEncoder::new(output.name(), plan, Target::Array(only));
    let (form, mut stage) = (Form::of(records.schema().field(0)), Stage::new(output)?);
    stage.file.write_all(&form.header(0))?;
    let encoder = NpyEncoder { name: output.name().to_owned(), records, form: form.clone() };
    Ok((Arc::new(encoder), Box::new(NpyJoiner { stage, form, rows: 0 })))
}

impl Encoder for NpyEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error> {
        self.records.encode(batch, piece)?;
        let pushed = Encoded::take(piece)
            .batches
            .iter()
            .try_for_each(|batch| self.form.push(batch.column(0), &mut piece.bytes));
        pushed.map_err(|cause| Stop::from(cause).in_file(&self.name))
    }

    /// The format is chosen to leave all else out.
    fn keeps_surplus(&self, _: &Batch) -> bool {
        true
    }
}

impl Joiner for NpyJoiner {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> Result<(), Error> {
        self.rows += (piece.bytes.len() / self.form.row_size()) as u64;
        self.stage
            .file
            .write_all(&piece.bytes)
            .map_err(|error| Stop::from(error).in_file(output.name()))
    }

    fn finish(&mut self, output: &mut Output) -> Result<(), Error> {
        let file = &mut self.stage.file;
        let written = file.rewind().and_then(|()| file.write_all(&self.form.header(self.rows)));
        written.map_err(|error| Stop::from(error).in_file(output.name()))?;
        self.stage.finish(output)
    }
}

/// An archive has its arrays one after another, so each waits in a spool until the end.
struct NpzJoiner {
    stage: Stage,
    schema: SchemaRef,
    spools: Vec<Spool>,
    inferred: Inferred,
    rows: u64,
}

pub(crate) fn start_npz(plan: Plan, output: &Output) -> Result<Started, Stop> {
    let encoder = RecordEncoder::new(output.name(), plan, Target::Arrays);
    let schema = encoder.schema().clone();
    let spools = (0..schema.fields().len())
        .map(|index| Spool::new(&schema.project(&[index])?))
        .collect::<Result<_, _>>()?;
    let joiner = NpzJoiner {
        stage: Stage::new(output)?,
        schema,
        spools,
        inferred: Inferred::default(),
        rows: 0,
    };
    Ok((Arc::new(encoder), Box::new(joiner)))
}

impl NpzJoiner {
    /// The parts of the array at `index`.
    fn parts(
        &mut self,
        index: usize,
    ) -> Result<impl Iterator<Item = Result<ArrayRef, Cause>> + use<>, Cause> {
        let json_type = self
            .inferred
            .data_type(index)
            .map(|inferred| if inferred.is_nested() { DataType::Utf8 } else { inferred });
        Ok(self.spools[index].batches()?.map(move |batch| {
            let array = batch?.column(0).clone();
            Ok(json_type
                .as_ref()
                .map_or(Ok(array.clone()), |data_type| Inferred::parse(&array, data_type))?)
        }))
    }

    /// A form that holds every value of the array at `index`. NumPy has no null but NaN.
    fn form(&mut self, index: usize) -> Result<Form, Cause> {
        let mut field = self.schema.field(index).clone();
        if field.data_type().is_nested() {
            return Ok(Form::of(&field));
        }
        let (mut has_nulls, mut fits_floats, mut longest, mut bytes) = (false, true, 1, 0);
        for part in self.parts(index)? {
            let part = part?;
            field.set_data_type(part.data_type().clone());
            has_nulls |= part.null_count() > 0;
            bytes += weight(&part) as u64;
            let lengths = match part.data_type() {
                DataType::Utf8 => {
                    part.as_string::<i32>().iter().flatten().map(|text| text.chars().count()).max()
                }
                DataType::Binary => part.as_binary::<i32>().iter().flatten().map(<[u8]>::len).max(),
                DataType::Int64 | DataType::UInt64 => {
                    fits_floats &=
                        *cast(&cast(&part, &DataType::Float64)?, part.data_type())? == *part;
                    Some(u64::MAX.to_string().len())
                }
                _ => None,
            };
            longest = longest.max(lengths.unwrap_or(0));
        }
        if has_nulls && (field.data_type().is_integer() || *field.data_type() == DataType::Boolean)
        {
            field.set_data_type(if fits_floats { DataType::Float64 } else { DataType::Utf8 });
        }
        let form = Form::of(&field);
        let item_size = match form.item {
            DataType::Utf8 => 4 * longest,
            DataType::Binary => longest,
            _ => form.item_size,
        };
        if item_size as u64 * self.rows > (MOST_PADDING * bytes).max(1 << 30) {
            let name = excerpt(field.name().as_bytes());
            return Err(Cause::Unclear(format!(
                "an array pads every value of {name} to {longest} characters, which is too wasteful; write Parquet"
            )));
        }
        Ok(Form { item_size, ..form })
    }

    fn write_archive(&mut self) -> Result<(), Cause> {
        let zipped = |error: zip::result::ZipError| Cause::Io(error.into());
        let mut archive = ZipWriter::new(BufWriter::new(self.stage.file.try_clone()?));
        let (options, mut bytes) = (
            SimpleFileOptions::DEFAULT
                .compression_method(CompressionMethod::STORE)
                .large_file(true),
            Vec::new(),
        );
        for index in 0..self.spools.len() {
            let form = self.form(index)?;
            // A name must not become a path for whoever unpacks the archive.
            archive
                .start_file(
                    self.schema.field(index).name().replace(['/', '\\'], "_") + ".npy",
                    options,
                )
                .map_err(zipped)?;
            archive.write_all(&form.header(self.rows))?;
            for part in self.parts(index)? {
                let (part, step) = (part?, ((1 << 20) / form.row_size()).max(1));
                for start in (0..part.len()).step_by(step) {
                    bytes.clear();
                    form.push(&part.slice(start, step.min(part.len() - start)), &mut bytes)?;
                    archive.write_all(&bytes)?;
                }
            }
        }
        Ok(archive.finish().map_err(zipped)?.flush()?)
    }
}

impl Joiner for NpzJoiner {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> Result<(), Error> {
        let Encoded { batches, inferred } = Encoded::take(piece);
        self.inferred.merge(inferred);
        for batch in batches {
            self.rows += batch.num_rows() as u64;
            let pushed = self
                .spools
                .iter_mut()
                .enumerate()
                .try_for_each(|(index, spool)| spool.push(&batch.project(&[index])?));
            pushed.map_err(|error| Stop::from(error).in_file(output.name()))?;
        }
        Ok(())
    }

    fn finish(&mut self, output: &mut Output) -> Result<(), Error> {
        self.write_archive().map_err(|cause| Stop::from(cause).in_file(output.name()))?;
        self.stage.finish(output)
    }
}
