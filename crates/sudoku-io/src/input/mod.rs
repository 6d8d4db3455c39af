//! From files, folders and pipes to blocks of rows.

mod blocks;
mod container;
mod file;
mod pairs;
mod reader;
mod union;

pub use self::file::Input;
pub use self::reader::Reader;
