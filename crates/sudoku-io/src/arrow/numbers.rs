//! Grids that are stored as numbers: in lists, or in a field for each cell.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{
    Array, ArrayRef, ArrowNativeTypeOp, FixedSizeListArray, Int8Array, UInt8Array,
    downcast_integer_array,
};
use arrow_buffer::{NullBuffer, NullBufferBuilder, ScalarBuffer};
use arrow_cast::cast;
use arrow_schema::{DataType, Field, Fields};
use fearless_simd::{Level, dispatch};
use sudoku_core::Grid;

use super::arrays::{Result, is_number, item_field, items};
use crate::scan::Fault;

// A cell's code is its number from 0 to 10, or one of these.
const OTHER: u8 = 11;
/// Or NaN.
const NULL: u8 = 12;
const MINUS_ONE: u8 = 13;
/// What -1 is in an unsigned type.
const LARGEST: u8 = 14;

/// Which numbers stand for which digits. A null is a blank in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// 0 is a blank.
    Plain,
    /// -1 is a blank.
    MinusOneBlanks,
    /// 1 is a blank and 10 is a nine, as in the datasets of HRM.
    PlusOne,
}

impl Numbering {
    #[inline(always)]
    fn shift(self) -> u8 {
        u8::from(self == Self::PlusOne)
    }

    #[inline(always)]
    fn read(self, codes: &[u8; 81], grid: &mut Grid) -> std::result::Result<(), Fault> {
        let digit = |cell: usize| codes[cell].wrapping_sub(self.shift());
        if grid.set_with(digit) {
            return Ok(());
        } else if codes.iter().all(|&code| code >= NULL) {
            return Err(Fault::Missing);
        }
        let is_blank =
            |code: u8| code == NULL || (code == MINUS_ONE && self == Self::MinusOneBlanks);
        match grid.set_with(|cell| if is_blank(codes[cell]) { 0 } else { digit(cell) }) {
            true => Ok(()),
            false if self == Self::PlusOne => Err(Fault::NotPlusOne),
            false => Err(Fault::List),
        }
    }
}

/// The lengths of the lists at each level, if `data_type` could hold a grid: 81 or 9 by 9, beside any
/// levels of one item.
pub(crate) fn grid_shape(mut data_type: &DataType) -> Option<Vec<usize>> {
    let mut lengths = Vec::new();
    while let Some((item, length)) = item_field(data_type) {
        lengths.push(length);
        data_type = item.data_type();
    }
    let usual = if lengths.len() == 1 { 81 } else { 9 };
    let shape: Vec<usize> = lengths.into_iter().map(|length| length.unwrap_or(usual)).collect();
    let sides: Vec<usize> = shape.iter().copied().filter(|&length| length != 1).collect();
    (is_number(data_type) && matches!(sides[..], [81] | [9, 9])).then_some(shape)
}

/// The type of the innermost items.
pub(super) fn cell_type(data_type: &DataType) -> &DataType {
    item_field(data_type).map_or(data_type, |(item, _)| cell_type(item.data_type()))
}

/// Lists of fixed lengths.
pub(super) fn list_type(cell_type: DataType, shape: &[usize]) -> DataType {
    shape
        .iter()
        .rfold(cell_type, |item, &length| DataType::new_fixed_size_list(item, length as i32, true))
}

fn codes_of(numbers: &dyn Array) -> Result<Vec<u8>> {
    fn narrow<T: ArrowNativeTypeOp>(numbers: &[T]) -> Vec<u8> {
        let mut codes = vec![0; numbers.len()];
        dispatch!(Level::new(), _simd => for (code, &number) in codes.iter_mut().zip(numbers) {
            *code = match number {
                _ if number >= T::ZERO && number <= T::usize_as(10) => number.as_usize() as u8,
                _ if number == T::MAX_TOTAL_ORDER => LARGEST,
                _ if number == T::ONE.neg_wrapping() => MINUS_ONE,
                _ => OTHER,
            };
        });
        codes
    }
    let of_float = |&number: &f64| match number {
        0.0..=10.0 if f64::from(number as u8) == number => number as u8,
        -1.0 => MINUS_ONE,
        _ if number.is_nan() => NULL,
        _ => OTHER,
    };
    let mut codes = downcast_integer_array!(
        numbers => narrow(numbers.values()),
        _ => {
            let floats = cast(numbers, &DataType::Float64)?;
            floats.as_primitive::<Float64Type>().values().iter().map(of_float).collect()
        }
    );
    if let Some(nulls) = numbers.nulls().filter(|nulls| nulls.null_count() > 0) {
        codes
            .iter_mut()
            .zip(nulls)
            .filter(|(_, is_valid)| !is_valid)
            .for_each(|(code, _)| *code = NULL);
    }
    Ok(codes)
}

/// The cells of a column's rows.
pub(super) struct Cells {
    codes: Vec<u8>,
    /// Where each row starts in them, if it has the shape of a grid.
    starts: Vec<Option<usize>>,
    nulls: Option<NullBuffer>,
}

impl Cells {
    /// `lists` has this [`grid_shape`].
    pub fn of_lists(lists: &dyn Array, shape: &[usize]) -> Result<Self> {
        let (items, places) = items(lists).expect("each level of a grid's shape is a list");
        let (codes, inner) = match &shape[1..] {
            [] => (codes_of(&items)?, None),
            rest => Self::of_lists(&items, rest).map(|inner| (inner.codes, Some(inner.starts)))?,
        };
        let nulls = lists.nulls().cloned();
        let starts = places.into_iter().enumerate().map(|(row, place)| match &inner {
            _ if place.len() != shape[0]
                || nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) =>
            {
                None
            }
            None => Some(place.start),
            Some(inner) if inner[place.clone()].contains(&None) => None,
            Some(inner) => inner[place.start],
        });
        Ok(Self { codes, starts: starts.collect(), nulls })
    }

    /// `fields` are 81 arrays of numbers.
    pub fn of_fields(fields: &[ArrayRef]) -> Result<Self> {
        let rows = fields[0].len();
        let mut codes = vec![0; 81 * rows];
        for (cell, field) in fields.iter().enumerate() {
            codes
                .chunks_exact_mut(81)
                .zip(codes_of(field)?)
                .for_each(|(row, code)| row[cell] = code);
        }
        Ok(Self { codes, starts: (0..rows).map(|row| Some(81 * row)).collect(), nulls: None })
    }

    #[inline(always)]
    fn row(&self, row: usize) -> Option<&[u8; 81]> {
        self.codes[self.starts[row]?..].first_chunk()
    }

    fn rows(&self) -> impl Iterator<Item = &[u8; 81]> {
        (0..self.starts.len()).filter_map(|row| self.row(row))
    }

    #[inline(always)]
    pub fn read(
        &self,
        row: usize,
        numbering: Numbering,
        grid: &mut Grid,
    ) -> std::result::Result<(), Fault> {
        match self.row(row) {
            Some(codes) => numbering.read(codes, grid),
            None if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) => {
                Err(Fault::Missing)
            }
            None => Err(Fault::List),
        }
    }

    /// Whether at least half of the rows that have a value have 81 small numbers.
    pub fn look_like_grids(&self) -> bool {
        let values = self.starts.len() - self.nulls.as_ref().map_or(0, NullBuffer::null_count);
        2 * self.rows().filter(|codes| !codes.contains(&OTHER)).count() >= values
    }

    /// The numbering that most rows show. `None` if they hold only 1 to 9, with too many 1s for full
    /// grids, as puzzles plus one do that lack a nine.
    pub fn numbering(&self) -> Option<Numbering> {
        let count =
            |is_it: &dyn Fn(&[u8; 81]) -> bool| self.rows().filter(|codes| is_it(codes)).count();
        let plain = count(&|codes| codes.contains(&0));
        let plus_one = count(&|codes| codes.contains(&10) && !codes.contains(&0));
        let minus_one = count(&|codes| {
            codes.contains(&MINUS_ONE) && !codes.contains(&0) && codes.iter().any(|&code| code < 10)
        });
        let doubtful = count(&|codes| {
            let is_small = codes.iter().all(|code| (1..=9).contains(code));
            is_small && codes.iter().filter(|&&code| code == 1).count() > 12
        });
        match () {
            _ if minus_one > plain.max(plus_one) => Some(Numbering::MinusOneBlanks),
            _ if plus_one > plain && 2 * (plus_one + doubtful) > self.rows().count() => {
                Some(Numbering::PlusOne)
            }
            _ if doubtful + plus_one > plain
                && 2 * (doubtful + plus_one) >= self.rows().count() =>
            {
                None
            }
            _ => Some(Numbering::Plain),
        }
    }
}

/// Gathers grids as numbers.
pub(super) struct Numbers {
    numbering: Numbering,
    bytes: Vec<u8>,
    nulls: NullBufferBuilder,
}

impl Numbers {
    pub fn new(numbering: Numbering, rows: usize) -> Self {
        Self {
            numbering,
            bytes: Vec::with_capacity(81 * rows),
            nulls: NullBufferBuilder::new(rows),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, grid: Option<&Grid>) {
        self.bytes.extend_from_slice(grid.unwrap_or(&Grid::EMPTY).digits());
        self.nulls.append(grid.is_some());
    }

    fn to_array(&self, mut digits: Vec<u8>, nulls: Option<NullBuffer>) -> ArrayRef {
        match self.numbering {
            Numbering::Plain => {}
            Numbering::PlusOne => digits.iter_mut().for_each(|digit| *digit += 1),
            Numbering::MinusOneBlanks => {
                let signed = digits.iter().map(|&digit| if digit == 0 { -1 } else { digit as i8 });
                return Arc::new(Int8Array::new(ScalarBuffer::from_iter(signed), nulls));
            }
        }
        Arc::new(UInt8Array::new(digits.into(), nulls))
    }

    /// As lists of `data_type`, which has this [`grid_shape`].
    pub fn into_lists(mut self, data_type: &DataType, shape: &[usize]) -> Result<ArrayRef> {
        let digits = std::mem::take(&mut self.bytes);
        let mut array = self.to_array(digits, None);
        for (level, &length) in shape.iter().enumerate().rev() {
            let item = Arc::new(Field::new_list_field(array.data_type().clone(), true));
            let nulls = if level == 0 { self.nulls.finish() } else { None };
            array = Arc::new(FixedSizeListArray::try_new(item, length as i32, array, nulls)?);
        }
        cast(&array, data_type)
    }

    /// As an array for each of 81 `fields`.
    pub fn into_fields(mut self, fields: &Fields) -> Result<Vec<ArrayRef>> {
        let nulls = self.nulls.finish();
        let array = |(cell, field): (usize, &Arc<Field>)| {
            let digits = self.bytes.chunks_exact(81).map(|grid| grid[cell]).collect();
            cast(&self.to_array(digits, nulls.clone()), field.data_type())
        };
        fields.iter().enumerate().map(array).collect()
    }
}
