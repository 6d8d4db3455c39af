//! What the name of a `.npy` file says that it holds.

use std::path::{Path, PathBuf};

use crate::names::Name;

/// Where an input is, if it is a file, and the array of its answers.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "arrow"), expect(dead_code))]
pub(crate) struct Paths<'a> {
    pub own: Option<&'a Path>,
    pub answers: Option<&'a Path>,
}

/// The last word of an array's name that says what it holds, as `labels` does in `all__labels.npy`.
pub(crate) struct Role {
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    pub word: String,
    pub is_answers: bool,
    /// The path without that word.
    pub rest: PathBuf,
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
