//! How a column of the dataset is stored in the fields of a table.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::{FieldRef, SchemaRef};

use super::nested::Opener;
use super::numbers::Numbering;
use crate::layout::{Column, NativeType};

#[derive(Clone)]
pub(super) enum Storage {
    /// The field's value, whatever its type.
    Value,
    /// A grid as lists of this shape.
    Lists(Numbering, Vec<usize>),
    /// A grid as 81 fields.
    Spread(Numbering),
    /// This member of a nested field that holds grids.
    Member(Arc<Opener>, usize),
}

pub(super) struct Native {
    pub schema: SchemaRef,
    /// The index of its first field.
    pub index: usize,
    pub storage: Storage,
}

impl Native {
    pub fn of(column: &Column) -> Option<&Self> {
        (column.native_type.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn field(&self) -> &FieldRef {
        &self.schema.fields()[self.index]
    }

    pub fn indices(&self) -> Range<usize> {
        self.index..self.index + if matches!(self.storage, Storage::Spread(_)) { 81 } else { 1 }
    }

    pub fn fields(&self) -> &[FieldRef] {
        &self.schema.fields()[self.indices()]
    }

    /// That of a grid which is stored as numbers.
    pub fn numbering(&self) -> Option<Numbering> {
        match self.storage {
            Storage::Lists(numbering, _) | Storage::Spread(numbering) => Some(numbering),
            Storage::Value | Storage::Member(..) => None,
        }
    }
}

impl NativeType for Native {
    fn is_same(&self, other: &dyn NativeType) -> bool {
        let Some(other) = (other as &dyn Any).downcast_ref::<Self>() else { return false };
        let is_stored_alike = match (&self.storage, &other.storage) {
            (Storage::Member(..), Storage::Member(..)) => {
                self.field().name() == other.field().name()
            }
            (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
        };
        is_stored_alike
            && self.numbering() == other.numbering()
            && self
                .fields()
                .iter()
                .zip(other.fields())
                .all(|(one, other)| one.data_type() == other.data_type())
    }

    fn list_length(&self) -> Option<usize> {
        match &self.storage {
            Storage::Lists(_, shape) => Some(if shape.contains(&9) { 9 } else { 81 }),
            _ => None,
        }
    }
}
