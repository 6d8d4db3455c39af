//! Parquet files.

mod counts;
mod pages;
mod read;
mod write;

pub(super) use self::read::open;
pub(super) use self::write::start;

const FORMAT: &str = "Parquet";
