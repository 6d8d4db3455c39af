//! Pairs `.npy` files of puzzles with those of their answers, by their names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::input::Input;
use crate::names::Name;

/// What HRM's dataset builder writes beside its inputs and labels.
const HRM_BOOKKEEPING: [&str; 5] = [
    "group_indices.npy",
    "puzzle_indices.npy",
    "puzzle_identifiers.npy",
    "dataset.json",
    "identifiers.json",
];

/// Where an input is, if it is a file, and the array of its answers.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "arrow"), expect(dead_code))]
pub(crate) struct Paths<'a> {
    pub own: Option<&'a Path>,
    pub answers: Option<&'a Path>,
}

/// The last word of an array's name that says what it holds, as `labels` does in `all__labels.npy`.
pub(super) struct Role {
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    pub word: String,
    pub is_answers: bool,
    /// The path without that word.
    rest: PathBuf,
}

impl Role {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_lowercase();
        let mut words: Vec<&str> =
            name.strip_suffix(".npy")?.split(|letter: char| !letter.is_alphanumeric()).collect();
        let is_answers = |word: &str| word == "y" || Name::new(word).hints_at_answer();
        let index = (words.iter().rposition(|word| is_answers(word))).or_else(|| {
            words.iter().rposition(|&word| word == "x" || Name::new(word).is_puzzle())
        })?;
        let word = std::mem::replace(&mut words[index], "*");
        Some(Self {
            word: word.into(),
            is_answers: is_answers(word),
            rest: path.with_file_name(words.join("_")),
        })
    }
}

/// Takes the arrays of answers out of `inputs`, and returns them by the paths of their puzzles. HRM's
/// other files go too, and `remarks` says so.
pub(crate) fn pair_arrays(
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
