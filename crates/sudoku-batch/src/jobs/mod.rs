//! The jobs, one to a file. Each says which rows to keep and which columns to add.

mod attribute;
mod augment;
mod check;
mod custom;
mod dedupe;
mod explain;
mod generate;
mod minimize;
mod rate;
mod score;
mod select;
mod solve;

pub use self::attribute::Attribute;
pub use self::augment::Augmented;
pub use self::check::{AnswerCounts, Bar, Histogram, Profile};
pub use self::dedupe::{DedupeOptions, Deduped};
pub use self::explain::{ExplainOptions, Explained, Positions};
pub use self::generate::GenerateOptions;
pub use self::minimize::Minimized;
pub use self::rate::{RateOptions, Ratings};
pub use self::score::{Grade, Group, Marks, Reason, Score, ScoreOptions};
pub use self::select::{Condition, Filter, Sample, SampleSize, SelectOptions, Selected};
pub use self::solve::SolveOptions;
