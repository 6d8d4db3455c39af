//! The binary formats: Parquet, and NumPy's `.npy` and `.npz`. Each is read and written as Arrow
//! record batches.

#[cfg(feature = "arrow")]
mod files;
#[cfg(feature = "arrow")]
mod guard;
#[cfg(feature = "arrow")]
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod paths;

use std::fs::File;
use std::io::Read;

pub(crate) use self::paths::{Paths, Role};
use crate::dialect::ReadOptions;
use crate::error::{Cause, Stop};
use crate::format::Format;
use crate::source::Opened;
use crate::write::{Output, Plan, Started};

/// [`recognise`] needs this much of a zip archive, and four bytes of anything else.
pub(crate) const ZIP_START: usize = 30 + 256;

/// The binary format that starts so, if any does.
pub(crate) fn recognise(start: &[u8]) -> Option<Format> {
    let first_entry = || {
        let length = u16::from_le_bytes(*start.get(26..)?.first_chunk()?);
        start.get(30..30 + usize::from(length))
    };
    match start.first_chunk()? {
        b"PAR1" => Some(Format::Parquet),
        b"\x93NUM" => Some(Format::Npy),
        b"PK\x03\x04" if first_entry()?.ends_with(b".npy") => Some(Format::Npz),
        _ => None,
    }
}

fn left_out(format: Format) -> Stop {
    let feature = if format == Format::Parquet { "parquet" } else { "arrow" };
    Cause::Unclear(format!(
        "the {} format needs a build with the `{feature}` feature",
        format.name()
    ))
    .into()
}

/// Opens `stream`, which is in `format`. `file` is the same data, if that is a regular file.
#[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
pub(crate) fn open(
    format: Format,
    stream: impl Read,
    file: Option<File>,
    paths: Paths,
    options: &ReadOptions,
) -> Result<Opened, Stop> {
    match format {
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::open(files::Stored::new(stream, file)?, options),
        #[cfg(feature = "arrow")]
        Format::Npy => numpy::open_npy(files::Stored::new(stream, file)?, paths, options),
        #[cfg(feature = "arrow")]
        Format::Npz => numpy::open_npz(files::Stored::new(stream, file)?, options),
        _ => Err(left_out(format)),
    }
}

/// Starts writing `format`. `only` is the column for a format that holds one.
#[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
pub(crate) fn start(
    format: Format,
    plan: Plan,
    only: usize,
    output: &Output,
    threads: usize,
) -> Result<Started, Stop> {
    match format {
        _ if output.is_terminal() => Err(Cause::Unclear(format!(
            "{} is a binary format; name a file with -o, or pipe it",
            format.name()
        ))
        .into()),
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::start(plan, output, threads),
        #[cfg(feature = "arrow")]
        Format::Npy => numpy::start_npy(plan, only, output),
        #[cfg(feature = "arrow")]
        Format::Npz => numpy::start_npz(plan, output),
        _ => Err(left_out(format)),
    }
}
