//! Tests whether a new solver is wrong, or slower than an old one.

mod contest;
mod paired;
mod race;
mod saved;
mod verdict;

pub use self::race::Race;
pub use self::saved::reports;
pub use self::verdict::{Comparison, Finding, Verdict};
