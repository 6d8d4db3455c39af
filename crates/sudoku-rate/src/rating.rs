//! Numbers on the scale, and the five names for its stretches.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A number on the Sudoku Explainer scale, from 0.0 to 20.0 in tenths. It reads and displays as
/// `7.2`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

/// Some text is not a [`Rating`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rating: expected a number from 0 to 20 in tenths, such as 7.2")]
pub struct ParseRatingError(String);

impl Rating {
    /// 0.0, the rating of a grid that is already full.
    pub const MIN: Self = Self(0);
    /// 20.0, the rating of a puzzle that no technique of the scale can finish.
    pub const MAX: Self = Self(200);

    /// The rating of so many tenths, if it is on the scale.
    pub const fn from_tenths(tenths: u8) -> Option<Self> {
        if tenths <= Self::MAX.0 { Some(Self(tenths)) } else { None }
    }

    /// The rating in tenths: 72 for 7.2.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The name for this stretch of the scale.
    pub fn difficulty(self) -> Difficulty {
        let holds = |difficulty: &Difficulty| difficulty.ratings().contains(&self);
        Difficulty::ALL.into_iter().find(holds).unwrap_or(Difficulty::Extreme)
    }

    pub(crate) const fn plus(self, tenths: usize) -> Self {
        Self(self.0 + tenths as u8)
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl FromStr for Rating {
    type Err = ParseRatingError;

    /// Reads `7`, `7.2` or `7.20`.
    fn from_str(text: &str) -> Result<Self, ParseRatingError> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        let tenths = match fraction.as_bytes() {
            [tenth @ b'0'..=b'9', rest @ ..] if rest.iter().all(|&byte| byte == b'0') => {
                whole.parse::<u8>().ok().and_then(|n| n.checked_mul(10)?.checked_add(tenth - b'0'))
            }
            _ => None,
        };
        tenths.and_then(Self::from_tenths).ok_or_else(|| ParseRatingError(text.to_owned()))
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = [b'0' + self.0 / 100, b'0' + self.0 / 10 % 10, b'.', b'0' + self.0 % 10];
        f.pad(str::from_utf8(&text[usize::from(self.0 < 100)..]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A stretch of the scale. Each begins where a new kind of technique is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Difficulty {
    /// Up to 1.5: hidden singles are enough.
    Easy,
    /// 1.6 to 2.9: naked singles, intersections and the direct techniques.
    Medium,
    /// 3.0 to 6.4: patterns among the candidates, such as sets, fish, wings and unique loops.
    Hard,
    /// 6.5 to 7.4: single chains and cycles.
    Expert,
    /// 7.5 and above: the longest chains, and chains that branch.
    Extreme,
}

/// Some text is not a [`Difficulty`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a difficulty: expected easy, medium, hard, expert or extreme")]
pub struct ParseDifficultyError(String);

impl Difficulty {
    /// Every difficulty, easiest first. `ALL[difficulty as usize]` is `difficulty`.
    pub const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Extreme];

    /// The lower-case name used in every output, which [`FromStr`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
            Self::Extreme => "extreme",
        }
    }

    /// Its ratings. The five ranges cover the scale without gaps.
    pub const fn ratings(self) -> RangeInclusive<Rating> {
        match self {
            Self::Easy => Rating::MIN..=Rating(15),
            Self::Medium => Rating(16)..=Rating(29),
            Self::Hard => Rating(30)..=Rating(64),
            Self::Expert => Rating(65)..=Rating(74),
            Self::Extreme => Rating(75)..=Rating::MAX,
        }
    }
}

impl FromStr for Difficulty {
    type Err = ParseDifficultyError;

    fn from_str(name: &str) -> Result<Self, ParseDifficultyError> {
        let named = Self::ALL.into_iter().find(|each| name.eq_ignore_ascii_case(each.name()));
        named.ok_or_else(|| ParseDifficultyError(name.to_owned()))
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
