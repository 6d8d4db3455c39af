//! NumPy's files: `.npy`, which holds one array, and `.npz`, a zip of those. Nothing is unpickled.

mod array;
mod read;
mod write;

use arrow_schema::DataType;

pub(super) use self::read::{open_npy, open_npz};
pub(super) use self::write::{start_npy, start_npz};

const FORMAT: &str = "NumPy";

/// NumPy's codes for the types of fixed size, without their byte order.
const TYPES: [(&str, DataType); 12] = [
    ("b1", DataType::Boolean),
    ("i1", DataType::Int8),
    ("i2", DataType::Int16),
    ("i4", DataType::Int32),
    ("i8", DataType::Int64),
    ("u1", DataType::UInt8),
    ("u2", DataType::UInt16),
    ("u4", DataType::UInt32),
    ("u8", DataType::UInt64),
    ("f2", DataType::Float16),
    ("f4", DataType::Float32),
    ("f8", DataType::Float64),
];

/// Changes numbers of `size` bytes from the machine's byte order to this one, or back.
fn reorder(bytes: &mut [u8], size: usize, is_big_endian: bool) {
    if size > 1 && is_big_endian != cfg!(target_endian = "big") {
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
}

/// A shape as Python writes it.
fn tuple(shape: &[u64]) -> String {
    match shape {
        [length] => format!("({length},)"),
        _ => format!("({})", shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")),
    }
}
