//! Encodes rows as record batches.

use std::sync::Arc;

use arrow_array::builder::{Float64Builder, Int64Builder};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use fearless_simd::{Level, dispatch};

use super::arrays::{Result, Texts, is_number, unpacked};
use super::infer::{Inferred, JsonType};
use super::kept::Kept;
use super::native::{Native, Storage};
use super::numbers::{Numbering, Numbers, cell_type, list_type};
use crate::error::{Error, Stop};
use crate::layout::{ColumnType, Content};
use crate::value::Value;
use crate::write::{Batch, Encoder, Piece, Plan, Planned, Scratch, Supplier, grid_in, push_json};

/// The key in the metadata of a field that came from a NumPy array. Its value is `<` or `>`.
pub(crate) const NUMPY_ORDER: &str = "numpy.byte_order";

/// What the record batches are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// A table, which can hold any type.
    Table,
    /// NumPy arrays, where grids are numbers and nothing else is nested.
    Arrays,
    /// One array, of the grids in the plan's column at this index.
    Array(usize),
}

/// How the values of some fields are made.
enum Method {
    Text,
    Integers,
    Floats,
    /// JSON text, until [`Inferred`] has seen all of it.
    Json,
    /// Grids as lists of this shape. A row that has no grid is null.
    Lists(Numbering, Vec<usize>),
    Kept,
}

struct Group {
    method: Method,
    /// Indices in the plan. There are several only for the members of one nested field.
    columns: Vec<usize>,
    fields: Fields,
}

/// What a [`RecordEncoder`] leaves in a piece.
#[derive(Default)]
pub(crate) struct Encoded {
    pub batches: Vec<RecordBatch>,
    pub inferred: Inferred,
}

impl Encoded {
    pub fn take(piece: &mut Piece) -> Self {
        piece
            .typed
            .take()
            .and_then(|typed| typed.downcast().ok())
            .map_or_else(Self::default, |encoded| *encoded)
    }
}

pub(crate) struct RecordEncoder {
    name: String,
    plan: Plan,
    target: Target,
    groups: Vec<Group>,
    schema: SchemaRef,
}

/// The fields of a column that is written as it was stored.
fn kept_fields(plan: &Plan, planned: &Planned, native: &Native, target: Target) -> Fields {
    let kept = |field: &FieldRef| {
        let mut field = (**field).clone();
        if matches!(native.storage, Storage::Value | Storage::Lists(..)) {
            field.set_name(&planned.column.name);
        }
        if target == Target::Table {
            field.metadata_mut().remove(NUMPY_ORDER);
        }
        // Another file may lack the column, and it or a job may bring more values than the keys can number.
        field.set_nullable(field.is_nullable() || !plan.is_one_piece);
        if let DataType::Dictionary(keys, values) = field.data_type()
            && keys.primitive_width() < Some(4)
            && (!plan.is_one_piece || planned.column.content != Content::Other)
        {
            field.set_data_type(DataType::Dictionary(Box::new(DataType::Int32), values.clone()));
        }
        field
    };
    native.fields().iter().map(kept).collect()
}

fn group(plan: &Plan, index: usize, target: Target) -> Group {
    let planned = &plan.columns[index];
    let (column, native) = (&planned.column, Native::of(&planned.column));
    let made = |method: Method, data_type: DataType| Group {
        method,
        columns: vec![index],
        fields: vec![Field::new(&column.name, data_type, true)].into(),
    };
    let needs_numbers = matches!(target, Target::Array(_))
        || (target == Target::Arrays && column.content == Content::Grids);
    let can_keep = |native: &&Native| match (&native.storage, target) {
        (Storage::Value | Storage::Lists(..), Target::Table) => true,
        (Storage::Spread(_), Target::Table) => column.spread.is_some(),
        (Storage::Member(..), Target::Table) => plan.kept.is_some() && plan.blank.is_none(),
        (Storage::Lists(..), _) => native.field().metadata().contains_key(NUMPY_ORDER),
        (Storage::Value, _) if !needs_numbers => {
            let data_type = native.field().data_type();
            native.field().metadata().contains_key(NUMPY_ORDER)
                || is_number(data_type)
                || *data_type == DataType::Boolean
        }
        _ => false,
    };
    if let Some(native) = native.filter(can_keep) {
        return Group {
            method: Method::Kept,
            columns: vec![index],
            fields: kept_fields(plan, planned, native, target),
        };
    } else if needs_numbers {
        let (numbering, shape, cell) =
            match native.map(|native| (&native.storage, native.field().data_type())) {
                Some((Storage::Lists(numbering, shape), lists)) => {
                    (*numbering, shape.clone(), cell_type(lists).clone())
                }
                _ => (Numbering::Plain, vec![81], DataType::UInt8),
            };
        let data_type = list_type(cell, &shape);
        return made(Method::Lists(numbering, shape), data_type);
    }
    match (column.value_type, planned.supplier) {
        (ColumnType::Text | ColumnType::Grid, _) => made(Method::Text, DataType::Utf8),
        (ColumnType::Integer, Supplier::Added(_)) => made(Method::Integers, DataType::Int64),
        (ColumnType::Float, Supplier::Added(_)) => made(Method::Floats, DataType::Float64),
        _ => made(Method::Json, DataType::Utf8),
    }
}

impl RecordEncoder {
    /// `plan` is settled, and `name` is the output's.
    pub fn new(name: &str, plan: Plan, target: Target) -> Self {
        let indices = if let Target::Array(index) = target {
            index..index + 1
        } else {
            0..plan.columns.len()
        };
        let is_member = |group: &Group| {
            let native = Native::of(&plan.columns[group.columns[0]].column);
            matches!(group.method, Method::Kept)
                && native.is_some_and(|native| matches!(native.storage, Storage::Member(..)))
        };
        let mut groups: Vec<Group> = Vec::new();
        for group in indices.map(|index| group(&plan, index, target)) {
            match groups
                .iter_mut()
                .find(|known| is_member(&group) && is_member(known) && known.fields == group.fields)
            {
                Some(known) => known.columns.extend(group.columns),
                None => groups.push(group),
            }
        }

        let mut schema = Schema::new(
            groups.iter().flat_map(|group| group.fields.iter().cloned()).collect::<Fields>(),
        );
        // It describes the input's fields, to pandas and the like, so it holds only if they are all there.
        let input =
            plan.kept.as_ref().and_then(|layout| Native::of(&layout.columns[layout.puzzle]));
        let is_kept = |own: &FieldRef| {
            let kept = schema.field_with_name(own.name());
            kept.is_ok_and(|kept| unpacked(kept.data_type()) == unpacked(own.data_type()))
        };
        if let Some(input) = input.filter(|input| input.schema.fields().iter().all(is_kept)) {
            schema.metadata = input.schema.metadata.clone();
        }
        Self { name: name.to_owned(), plan, target, groups, schema: Arc::new(schema) }
    }

    /// The schema of the batches, in which some fields may still be JSON text.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    /// Whether some are.
    #[cfg(feature = "parquet")]
    pub fn has_json(&self) -> bool {
        self.groups.iter().any(|group| matches!(group.method, Method::Json))
    }

    /// Visits the values of the plan's column at `index`.
    #[inline(always)]
    fn each_value(&self, batch: &Batch, index: usize, mut visit: impl FnMut(Value)) {
        let (planned, mut scratch) = (&self.plan.columns[index], Scratch::default());
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => for position in 0..batch.len() {
            visit(batch.value(position, planned, &self.plan, &mut scratch));
        });
    }

    /// Appends the arrays of one group.
    fn push_arrays(
        &self,
        batch: &Batch,
        group: &Group,
        arrays: &mut Vec<ArrayRef>,
        inferred: &mut Inferred,
    ) -> Result<()> {
        let (index, rows) = (group.columns[0], batch.len());
        let planned = &self.plan.columns[index];
        let array: ArrayRef = match &group.method {
            Method::Kept => {
                arrays.extend(
                    Kept {
                        batch,
                        plan: &self.plan,
                        columns: &group.columns,
                        fields: &group.fields,
                    }
                    .arrays()?,
                );
                return Ok(());
            }
            Method::Text => {
                let mut texts =
                    Texts::new(rows, if planned.column.content == Content::Grids { 81 } else { 8 });
                self.each_value(
                    batch,
                    index,
                    #[inline(always)]
                    |value| texts.push(value, planned.column.blank),
                );
                texts.into_strings()?
            }
            Method::Integers => {
                let mut numbers = Int64Builder::with_capacity(rows);
                self.each_value(batch, index, |value| match value {
                    Value::Integer(number) => numbers.append_value(number),
                    _ => numbers.append_null(),
                });
                Arc::new(numbers.finish())
            }
            Method::Floats => {
                let mut numbers = Float64Builder::with_capacity(rows);
                self.each_value(batch, index, |value| match value {
                    Value::Float(number) => numbers.append_value(number),
                    Value::Integer(number) => numbers.append_value(number as f64),
                    _ => numbers.append_null(),
                });
                Arc::new(numbers.finish())
            }
            Method::Json => {
                let seen: &mut JsonType = inferred.0.entry(arrays.len()).or_default();
                let mut texts = Texts::new(rows, 8);
                self.each_value(batch, index, |value| {
                    let start = texts.bytes.len();
                    match value {
                        Value::Null | Value::Json(b"null") => return texts.end_value(false),
                        // JSON has no infinity, but the cast from text has.
                        Value::Float(_) => texts.bytes.extend_from_slice(&value.text()),
                        _ => push_json(value, planned, &mut texts.bytes),
                    }
                    seen.add(&texts.bytes[start..]);
                    texts.end_value(true);
                });
                texts.into_strings()?
            }
            Method::Lists(numbering, shape) => {
                let mut numbers = Numbers::new(*numbering, rows);
                let was_numbers = Native::of(&planned.column).and_then(Native::numbering).is_some();
                self.each_value(
                    batch,
                    index,
                    #[inline(always)]
                    |value| match value {
                        Value::Grid(grid) => numbers.push(Some(grid)),
                        _ if was_numbers => numbers.push(None),
                        _ => numbers.push(grid_in(value, &self.plan, index).as_ref()),
                    },
                );
                numbers.into_lists(group.fields[0].data_type(), shape)?
            }
        };
        arrays.push(array);
        Ok(())
    }
}

impl Encoder for RecordEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> std::result::Result<(), Error> {
        if batch.is_empty() {
            return Ok(());
        }
        let (mut encoded, mut arrays) = (Encoded::take(piece), Vec::new());
        let made = (self.groups.iter())
            .try_for_each(|group| {
                self.push_arrays(batch, group, &mut arrays, &mut encoded.inferred)
            })
            .and_then(|()| RecordBatch::try_new(self.schema.clone(), arrays));
        encoded.batches.push(made.map_err(|error| Stop::from(error).in_file(&self.name))?);
        piece.typed = Some(Box::new(encoded));
        Ok(())
    }

    fn keeps_surplus(&self, batch: &Batch) -> bool {
        let is_whole =
            self.target == Target::Table && self.plan.kept.is_some() && self.plan.blank.is_none();
        let are_all_kept = || {
            self.groups.iter().all(|group| {
                matches!(group.method, Method::Kept)
                    || !matches!(self.plan.columns[group.columns[0]].supplier, Supplier::Input(_))
            })
        };
        matches!(self.target, Target::Array(_))
            || (is_whole && batch.rows.typed_columns().is_some() && are_all_kept())
    }
}
