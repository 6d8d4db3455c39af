//! A benchmark report in the forms that people and other tools read.

mod chart;
mod github;
mod tables;

pub use self::chart::svg;
pub use self::github::github_json;
pub use self::tables::{markdown, terminal};
