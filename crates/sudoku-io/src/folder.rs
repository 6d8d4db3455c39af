//! Lists the data files in a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Cause, Error, Stop};
use crate::text::printable;

/// Whether a file or folder of this name, in a folder or a zip, is there for people or for the system.
pub(crate) fn is_passed_over(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.split(['.', '-', '_']).next().unwrap_or_default();
    name.starts_with('.')
        || matches!(stem, "readme" | "license" | "licence")
        || matches!(
            name.as_str(),
            "__macosx"
                | "desktop.ini"
                | "thumbs.db"
                | "_success"
                | "_metadata"
                | "_common_metadata"
        )
}

/// Adds the files under `folder` to `files`, in natural order. Returns how many were passed over.
pub(crate) fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<u64, Error> {
    let blame = |path: &Path, stop: Stop| stop.in_file(&printable(&path.to_string_lossy()));
    let (before, mut passed_over) = (files.len(), 0);
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by(|one, other| {
        alphanumeric_sort::compare_os_str(one.file_name(), other.file_name())
    });
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_unwanted = is_passed_over(&entry.file_name().to_string_lossy());
        passed_over += u64::from(is_unwanted);
        !is_unwanted
    };
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            blame(&path, std::io::Error::from(error).into())
        })?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    if files.len() == before {
        return Err(blame(
            folder,
            Cause::NoPuzzles("this folder holds no data file".into()).into(),
        ));
    }
    Ok(passed_over)
}
