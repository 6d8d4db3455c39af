//! One stored array, whose rows can be read as an Arrow array.

use std::io::{self, Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, FixedSizeListArray, PrimitiveArray, StringArray,
    downcast_primitive,
};
use arrow_buffer::{Buffer, MutableBuffer};
use arrow_schema::{DataType, Field};
use npyz::{DType, NpyHeader, Order};

use super::{FORMAT, TYPES, reorder, tuple};
use crate::arrow::{NUMPY_ORDER, grid_shape};
use crate::binary::files::Stored;
use crate::binary::guard::{damaged, guarded};
use crate::error::{Cause, MAX_RECORD_BYTES};
use crate::text::excerpt;

/// NumPy's own limit.
const LONGEST_HEADER: u32 = 10_000;

pub(super) struct StoredArray {
    pub name: String,
    pub shape: Vec<u64>,
    data: Stored,
    /// Such as `<i8`.
    dtype: String,
    item_size: usize,
    is_fortran: bool,
}

impl StoredArray {
    pub fn open(name: &str, mut stored: Stored) -> Result<Self, Cause> {
        let text = guarded(FORMAT, || {
            let mut start = [0; 12];
            stored.read_exact(&mut start)?;
            let (offset, length) = match start[6..] {
                [1, _, low, high, ..] => (10, u32::from(u16::from_le_bytes([low, high]))),
                _ => (12, u32::from_le_bytes([start[8], start[9], start[10], start[11]])),
            };
            if length > LONGEST_HEADER {
                return Err("its header is too long".into());
            }
            let mut text = vec![0; offset + length as usize];
            stored.rewind()?;
            stored.read_exact(&mut text)?;
            Ok(text)
        })?;
        // The parser takes long over nested brackets, which only a structured type needs.
        if text[10..].iter().filter(|byte| b"[({".contains(byte)).count() > 3 {
            return Err(Cause::Unclear(
                "structured NumPy arrays are not read; save each field as an array of an .npz"
                    .into(),
            ));
        }
        let header = guarded(FORMAT, || Ok(NpyHeader::from_reader(&text[..])?))?;
        let DType::Plain(dtype) = header.dtype() else {
            return Err(damaged(FORMAT, &"its type is not known").into());
        };

        let (data, item_size) =
            (stored.part(text.len() as u64, u64::MAX), dtype.num_bytes().unwrap_or(0));
        let size = header
            .shape()
            .iter()
            .try_fold(item_size as u64, |size, &length| size.checked_mul(length));
        if !header.uses_pickled_array() && size != Some(data.size()) {
            let shape = tuple(header.shape());
            return Err(damaged(
                FORMAT,
                &format_args!(
                    "{} bytes are not an array of {dtype} with shape {shape}",
                    data.size()
                ),
            )
            .into());
        }
        let (shape, is_fortran) = (header.shape().to_vec(), header.order() == Order::Fortran);
        Ok(Self { name: name.into(), shape, data, dtype: dtype.to_string(), item_size, is_fortran })
    }

    /// The length of the first axis.
    pub fn rows(&self) -> Option<u64> {
        self.shape.first().copied()
    }

    fn items_in_row(&self) -> u64 {
        self.shape.iter().skip(1).fold(1, |items, &length| items.saturating_mul(length))
    }

    pub fn row_size(&self) -> u64 {
        self.items_in_row().saturating_mul(self.item_size as u64)
    }

    /// For messages.
    pub fn describe(&self) -> String {
        let name =
            if self.name.is_empty() { String::new() } else { excerpt(self.name.as_bytes()) + " " };
        format!("the array {name}of shape {}", tuple(&self.shape))
    }

    pub fn is_pickled(&self) -> bool {
        self.dtype.contains('O')
    }

    fn item_type(&self) -> Option<DataType> {
        match &self.dtype[1..] {
            text if text.starts_with('U') && self.shape.len() == 1 => Some(DataType::Utf8),
            bytes if bytes.starts_with('S') && self.shape.len() == 1 => Some(DataType::Binary),
            code => {
                TYPES.into_iter().find(|(known, _)| *known == code).map(|(_, data_type)| data_type)
            }
        }
    }

    /// The field for its rows.
    pub fn field(&self) -> Result<Field, Cause> {
        let why = match self.item_type() {
            _ if self.is_pickled() => {
                "holds pickled objects, which are never loaded; save it as integers or strings"
                    .into()
            }
            None => format!("has the type {}, which is not read", self.dtype),
            _ if !(1..=MAX_RECORD_BYTES as u64).contains(&self.row_size()) => {
                "has rows that are empty, or above the limit of 2 MiB".into()
            }
            Some(item) => {
                let list =
                    |item, &length: &u64| DataType::new_fixed_size_list(item, length as i32, true);
                let mut field =
                    Field::new(&self.name, self.shape.iter().skip(1).rfold(item, list), true);
                field.metadata_mut().insert(NUMPY_ORDER.to_owned(), self.dtype[..1].to_owned());
                return Ok(field);
            }
        };
        Err(Cause::Unclear(format!("{} {why}", self.describe())))
    }

    /// Whether each row has the numbers of a grid, or text that is long enough for one.
    pub fn may_hold_grids(&self) -> bool {
        self.field().is_ok_and(|field| match field.data_type() {
            DataType::Utf8 => self.item_size >= 4 * 81,
            DataType::Binary => self.item_size >= 81,
            other => grid_shape(other).is_some(),
        })
    }

    /// The bytes of some rows, in C order.
    fn bytes(&self, rows: Range<u64>) -> io::Result<MutableBuffer> {
        let (count, size, row_size) =
            ((rows.end - rows.start) as usize, self.item_size, self.row_size() as usize);
        let mut bytes = MutableBuffer::from_len_zeroed(count * row_size);
        if !self.is_fortran {
            self.data.part(rows.start * self.row_size(), u64::MAX).read_exact(&mut bytes)?;
            return Ok(bytes);
        }
        // The first axis varies fastest, so each item of a row is stored with that item of all the others.
        let mut items = vec![0; count * size];
        for stored in 0..self.items_in_row() {
            let turn = |(rest, place): (u64, u64), &length: &u64| {
                (rest / length, place * length + rest % length)
            };
            let place = self.shape[1..].iter().fold((stored, 0), turn).1 as usize * size;
            self.data
                .part((stored * self.shape[0] + rows.start) * size as u64, u64::MAX)
                .read_exact(&mut items)?;
            for (row, item) in bytes.chunks_exact_mut(row_size).zip(items.chunks_exact(size)) {
                row[place..place + size].copy_from_slice(item);
            }
        }
        Ok(bytes)
    }

    /// Some rows, of the type of [`StoredArray::field`].
    pub fn read(&self, rows: Range<u64>) -> Result<ArrayRef, Cause> {
        let (mut bytes, is_big_endian) = (self.bytes(rows)?, self.dtype.starts_with('>'));
        macro_rules! numbers {
            ($type:ty) => {{
                reorder(&mut bytes, self.item_size, is_big_endian);
                Arc::new(PrimitiveArray::<$type>::new(Buffer::from(bytes).into(), None))
            }};
        }
        let item_type = self.item_type().unwrap_or(DataType::Null);
        let mut array: ArrayRef = downcast_primitive! {
            item_type => (numbers),
            DataType::Boolean => Arc::new(BooleanArray::new(bytes.iter().map(|&byte| byte != 0).collect(), None)),
            DataType::Binary => Arc::new(BinaryArray::from_iter_values(bytes.chunks_exact(self.item_size).map(unpadded))),
            _ => {
                reorder(&mut bytes, 4, is_big_endian);
                let letter = |&code: &u32| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                let texts = bytes.typed_data::<u32>().chunks_exact(self.item_size / 4);
                Arc::new(StringArray::from_iter_values(texts.map(|text| unpadded(text).iter().map(letter).collect::<String>())))
            }
        };
        for &length in self.shape[1..].iter().rev() {
            let item = Arc::new(Field::new_list_field(array.data_type().clone(), true));
            array = Arc::new(FixedSizeListArray::try_new(item, length as i32, array, None)?);
        }
        Ok(array)
    }
}

/// Text without the zeros that fill it to its type's length.
fn unpadded<T: Default + PartialEq>(text: &[T]) -> &[T] {
    &text[..text.iter().rposition(|code| *code != T::default()).map_or(0, |last| last + 1)]
}
