//! From files, folders and pipes to blocks of rows.

mod blocks;
mod container;
mod file;
mod folder;
mod reader;
mod source;
mod union;

pub use self::file::Input;
pub use self::reader::{Dataset, Reader};
