//! From files, folders and pipes to blocks of rows.

mod blocks;
mod container;
mod file;
mod folder;
mod reader;
mod source;
mod union;

pub use self::file::Input;
#[cfg(feature = "arrow")]
pub(crate) use self::folder::is_passed_over;
pub use self::reader::{Dataset, Reader};
pub(crate) use self::source::Opened;
#[cfg(feature = "arrow")]
pub(crate) use self::source::{Part, Source};
