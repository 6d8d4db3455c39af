//! Pairs `.npy` files of puzzles with those of their answers, by their names.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::file::Input;
use crate::binary::Role;

/// What HRM's dataset builder writes beside its inputs and labels.
const HRM_BOOKKEEPING: [&str; 5] = [
    "group_indices.npy",
    "puzzle_indices.npy",
    "puzzle_identifiers.npy",
    "dataset.json",
    "identifiers.json",
];

/// Takes the arrays of answers out of `inputs`, and returns them by the paths of their puzzles. HRM's
/// other files go too, and `remarks` says so.
pub(super) fn pair_arrays(
    inputs: &mut Vec<Input>,
    remarks: &mut Vec<String>,
) -> HashMap<PathBuf, PathBuf> {
    let roles = inputs.iter().filter_map(|input| match input {
        Input::Path(path) => Some((Role::of(path)?, path)),
        _ => None,
    });
    let (answers, puzzles): (Vec<_>, Vec<_>) = roles.partition(|(role, _)| role.is_answers);
    let mut answers: HashMap<_, _> =
        answers.into_iter().rev().map(|(role, path)| (role.rest, path)).collect();
    let pairs: HashMap<PathBuf, PathBuf> = puzzles
        .into_iter()
        .filter_map(|(role, path)| Some((path.clone(), answers.remove(&role.rest)?.clone())))
        .collect();

    let is_hrm = pairs.keys().any(|path| path.to_string_lossy().ends_with("__inputs.npy"));
    let paired: HashSet<&PathBuf> = pairs.values().collect();
    inputs.retain(|input| {
        let Input::Path(path) = input else { return true };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_bookkeeping =
            is_hrm && name.rsplit("__").next().is_some_and(|end| HRM_BOOKKEEPING.contains(&end));
        if is_bookkeeping && remarks.is_empty() {
            remarks.push("HRM's index and metadata files passed over".into());
        }
        !is_bookkeeping && !paired.contains(path)
    });
    pairs
}
