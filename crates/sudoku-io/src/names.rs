//! What a column's name says of it.

/// Names that mean a puzzle and nothing else.
const SURE_PUZZLE: &[&str] = &["puzzle", "puzzles", "quiz", "quizzes", "question", "questions"];
const LIKELY_PUZZLE: &[&str] = &[
    "problem", "problems", "board", "boards", "grid", "grids", "sudoku", "sudokus", "input",
    "inputs", "unsolved", "initial", "mission", "givens", "clues", "prompt", "user", "human",
];
const ANSWER: &[&str] = &[
    "solution",
    "solutions",
    "answer",
    "answers",
    "solved",
    "target",
    "targets",
    "label",
    "labels",
    "output",
    "outputs",
];
/// These mark an answer too, but a model's, which is worth keeping beside the solution.
const REPLY: &[&str] = &[
    "prediction",
    "predictions",
    "predicted",
    "pred",
    "preds",
    "response",
    "responses",
    "reply",
    "completion",
    "assistant",
    "gpt",
];
const VARIANTS: &[(&str, &str)] = &[
    ("killer", "killer (cages)"),
    ("cages", "killer (cages)"),
    ("jigsaw", "jigsaw (regions)"),
    ("regions", "jigsaw (regions)"),
    ("thermos", "thermo"),
    ("thermometers", "thermo"),
    ("arrows", "arrow"),
    ("kropki", "kropki"),
];

/// The words of a name such as `metadata.solvedBoard`.
pub(crate) struct Name {
    words: Vec<String>,
    /// The word after the last dot, if there is just one.
    whole: Option<String>,
}

fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for character in name.chars() {
        if !character.is_alphanumeric() || (follows_lower_case && character.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.extend(character.to_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut last = words(name.rsplit('.').next().unwrap_or_default());
        Self { words: words(name), whole: last.pop().filter(|_| last.is_empty()) }
    }

    pub fn from_bytes(name: &[u8]) -> Self {
        Self::new(&String::from_utf8_lossy(&name[..name.len().min(200)]))
    }

    fn is(&self, names: &[&str]) -> bool {
        self.whole.as_deref().is_some_and(|word| names.contains(&word))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.words.iter().any(|word| names.contains(&word.as_str()))
    }

    /// Such as `puzzle`.
    pub fn is_sure_puzzle(&self) -> bool {
        self.is(SURE_PUZZLE) && !self.hints_at_answer()
    }

    /// Such as `puzzle` or `board`.
    pub fn is_puzzle(&self) -> bool {
        (self.is(SURE_PUZZLE) || self.is(LIKELY_PUZZLE)) && !self.hints_at_answer()
    }

    /// Such as `initial_board`.
    pub fn hints_at_puzzle(&self) -> bool {
        self.has(SURE_PUZZLE) || self.has(LIKELY_PUZZLE)
    }

    /// Such as `solution`.
    pub fn is_answer(&self) -> bool {
        self.is(ANSWER)
    }

    /// Such as `solved_board`.
    pub fn hints_at_solution(&self) -> bool {
        self.has(ANSWER) || self.has(&["truth"])
    }

    /// Such as `solved_board` or `prediction`.
    pub fn hints_at_answer(&self) -> bool {
        self.hints_at_solution() || self.hints_at_reply()
    }

    /// Such as `prediction`.
    pub fn is_reply(&self) -> bool {
        self.is(REPLY)
    }

    /// Such as `prediction` or `model_answer`.
    pub fn hints_at_reply(&self) -> bool {
        self.has(REPLY) || (self.has(&["model"]) && self.has(ANSWER))
    }

    pub fn is_known(&self) -> bool {
        self.is_puzzle() || self.is_answer() || self.is_reply()
    }

    /// Whether its values say which rules hold.
    pub fn is_variant_label(&self) -> bool {
        self.is(&["variant", "type", "kind", "mode", "rules"])
    }

    /// The variant that it announces.
    pub fn variant(&self) -> Option<&'static str> {
        VARIANTS.iter().find(|(word, _)| self.has(&[word])).map(|&(_, variant)| variant)
    }
}
