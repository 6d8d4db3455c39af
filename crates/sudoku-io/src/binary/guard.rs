//! Turns whatever a decoder makes of a damaged file, even a panic, into one kind of error.

use std::cell::Cell;
use std::error::Error;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::text::printable;

pub(super) type Failure = Box<dyn Error + Send + Sync>;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode` on a file of this `format`. What it used must not be used again after an error.
///
/// The decoders check some lengths only by indexing. So the first call wraps the panic hook, which
/// then says nothing of a panic inside this function and is unchanged for any other.
pub(super) fn guarded<T>(
    format: &str,
    decode: impl FnOnce() -> Result<T, Failure>,
) -> io::Result<T> {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                hook(info);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    decoded.unwrap_or_else(|_| Err("a length or an index is out of range".into())).map_err(
        |failure| match failure.downcast::<io::Error>() {
            Ok(error) if error.raw_os_error().is_some() => *error,
            Ok(error) => damaged(format, &error),
            Err(other) => damaged(format, &other),
        },
    )
}

pub(super) fn damaged(format: &str, why: &dyn std::fmt::Display) -> io::Error {
    let why = why.to_string();
    let why = why
        .rsplit("rror: ")
        .next()
        .unwrap_or_default()
        .rsplit("External: ")
        .next()
        .unwrap_or_default();
    let why: String = why.chars().take(200).collect();
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("the {format} file is truncated or corrupt ({})", printable(&why)),
    )
}
