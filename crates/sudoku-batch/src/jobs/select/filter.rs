//! The tests that a row must pass.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sudoku_core::Status;
use sudoku_io::{Dataset, Rows};
use sudoku_rate::{Difficulty, Rating};

use crate::error::Result;
use crate::jobs::Attribute;
use crate::judge::Verdict;
use crate::pipeline::{Pipeline, Raters, Task};
use crate::tally::Tally;

/// The tests that a row must pass, all of them. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// It has one of these statuses, if any are given.
    pub statuses: Vec<Status>,
    /// Its answer has one of these verdicts, if any are given.
    pub verdicts: Vec<Verdict>,
    /// Its puzzle has so many clues.
    pub clues: Option<RangeInclusive<usize>>,
    /// Its puzzle takes so many guesses.
    pub guesses: Option<RangeInclusive<usize>>,
    /// Its puzzle has exactly one solution and one of these difficulties, if any are given.
    pub difficulties: Vec<Difficulty>,
    /// Its puzzle has exactly one solution and such an ER.
    pub ratings: Option<RangeInclusive<Rating>>,
    /// Its columns meet these.
    pub conditions: Vec<Condition>,
}

impl Filter {
    /// The highest rating that must be told from those above it, if rows must be rated at all.
    fn ceiling(&self) -> Option<Rating> {
        let ranges =
            self.difficulties.iter().map(|each| each.ratings()).chain(self.ratings.clone());
        let last_edge = |range: RangeInclusive<Rating>| match *range.end() {
            Rating::MAX => Rating::from_tenths(range.start().tenths().saturating_sub(1)),
            end => Some(end),
        };
        ranges.filter_map(last_edge).max()
    }

    fn admits(&self, verdict: sudoku_rate::Verdict) -> bool {
        // Everything above the ceiling is treated alike.
        let er = verdict.rated().map_or(Rating::MAX, |rated| rated.er);
        (self.difficulties.is_empty() || self.difficulties.contains(&er.difficulty()))
            && self.ratings.as_ref().is_none_or(|ratings| ratings.contains(&er))
    }
}

/// A comparison of a column with a value, parsed from text such as `rating>=50` or `level=easy`.
///
/// If the value is a number, numbers are compared, and a row without one meets only `!=`. Otherwise
/// text is compared, byte by byte.
#[derive(Clone, Debug)]
pub struct Condition {
    column: String,
    /// The orders of a row's value and `value` that meet it.
    orders: &'static [Ordering],
    value: String,
    number: Option<f64>,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        use Ordering::{Equal, Greater, Less};
        const OPERATORS: [(&str, &[Ordering]); 7] = [
            ("<=", &[Less, Equal]),
            (">=", &[Greater, Equal]),
            ("!=", &[Less, Greater]),
            ("==", &[Equal]),
            ("=", &[Equal]),
            ("<", &[Less]),
            (">", &[Greater]),
        ];
        const EXPECTED: &str =
            "expected a column, one of = != < <= > >= and a value, such as 'rating>=50'";
        let (column, rest) =
            text.split_at(text.find(['<', '>', '=', '!']).filter(|&at| at > 0).ok_or(EXPECTED)?);
        let (value, orders) = OPERATORS
            .iter()
            .find_map(|&(operator, orders)| Some((rest.strip_prefix(operator)?.trim(), orders)))
            .ok_or(EXPECTED)?;
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        if unquoted.is_none() && value.contains(['<', '>', '=']) {
            return Err("give one comparison at a time, or put the value in quotes");
        }
        let number = number_in(value.as_bytes());
        Ok(Self {
            column: column.trim().into(),
            orders,
            value: unquoted.unwrap_or(value).into(),
            number,
        })
    }
}

/// A grid's 81 digits are no number, since only their first 17 would count.
fn number_in(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok().filter(|text| text.len() < 40)?;
    text.parse()
        .or_else(|_| text.replacen(',', ".", 1).parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

impl Condition {
    fn holds_for(&self, text: &[u8]) -> bool {
        let whole = |text: &[u8]| str::from_utf8(text).ok()?.parse::<i128>().ok();
        let order = match (self.number, text.trim_ascii()) {
            (None, text) => Some(text.cmp(self.value.as_bytes())),
            // Long ids differ beyond a float's precision.
            (Some(number), text) => match whole(text).zip(whole(self.value.as_bytes())) {
                Some((own, value)) => Some(own.cmp(&value)),
                None => number_in(text).and_then(|own| own.partial_cmp(&number)),
            },
        };
        order.map_or(self.orders == [Ordering::Less, Ordering::Greater], |order| {
            self.orders.contains(&order)
        })
    }
}

/// A filter whose columns have been found.
pub(super) struct Sieve<'a> {
    filter: &'a Filter,
    input: &'a dyn Dataset,
    conditions: Vec<(Attribute, &'a Condition)>,
}

impl<'a> Sieve<'a> {
    pub fn new(filter: &'a Filter, input: &'a dyn Dataset) -> Result<Self> {
        let conditions = filter
            .conditions
            .iter()
            .map(|condition| Ok((Attribute::find(&condition.column, input)?, condition)));
        Ok(Self { filter, input, conditions: conditions.collect::<Result<_>>()? })
    }

    /// Runs `work` on each task and whether each of its rows passes, then `commit` in order.
    pub fn run<T: Default + Send>(
        &self,
        pipeline: &Pipeline,
        work: impl Fn(Task, &[bool], &mut T) -> Result<()> + Sync,
        mut commit: impl FnMut(&[bool], &mut T) -> Result<()> + Send,
    ) -> Result<Tally> {
        let work =
            |mut task: Task, raters: Option<&Raters>, (passes, made): &mut (Vec<bool>, T)| {
                self.sift(&mut task, raters, passes)?;
                work(task, passes, made)
            };
        let commit =
            |_: &Rows, (passes, made): &mut (Vec<bool>, T), _: &mut Tally| commit(passes, made);
        match self.filter.ceiling() {
            Some(max) => pipeline.run_rating(
                self.input,
                max,
                |task, raters, made| work(task, Some(raters), made),
                commit,
            ),
            None => pipeline.run_blocks(self.input, |task, made| work(task, None, made), commit),
        }
    }

    /// Replaces `passes` with whether each of the task's rows does, and counts what it finds.
    fn sift(&self, task: &mut Task, raters: Option<&Raters>, passes: &mut Vec<bool>) -> Result<()> {
        let Filter { statuses, verdicts, clues, guesses, .. } = self.filter;
        let needs_search =
            !statuses.is_empty() || !verdicts.is_empty() || guesses.is_some() || raters.is_some();
        if needs_search {
            task.search(2)?;
            task.note_statuses(false);
        } else {
            task.note_malformed();
        }
        let passes_search = |at: usize, has_puzzle: bool| {
            let (judgement, outcome) = (task.judge.judgements[at], &task.judge.outcomes[at]);
            (statuses.is_empty() || statuses.contains(&judgement.status))
                && (verdicts.is_empty() || (has_puzzle && verdicts.contains(&judgement.verdict)))
                && guesses.as_ref().is_none_or(|guesses| {
                    has_puzzle && guesses.contains(&(outcome.guesses() as usize))
                })
        };
        passes.clear();
        passes.extend(task.range.clone().map(|index| task.rows.get(index)).enumerate().map(
            |(at, row)| {
                (!needs_search || passes_search(at, row.grid().is_some()))
                    && clues.as_ref().is_none_or(|clues| {
                        row.grid().is_some_and(|puzzle| clues.contains(&puzzle.clues()))
                    })
                    && self
                        .conditions
                        .iter()
                        .all(|(attribute, condition)| condition.holds_for(&attribute.of(row)))
            },
        ));
        if let Some(raters) = raters {
            let mut verdicts = Vec::new();
            raters.rate(task, |at| passes[at], &mut verdicts)?;
            for (passes, verdict) in passes.iter_mut().zip(verdicts) {
                *passes = verdict.is_some_and(|verdict| self.filter.admits(verdict));
            }
        }
        Ok(())
    }
}
