//! Parsers for the values of flags.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use sudoku_batch::{SampleSize, SolveOptions};
use sudoku_core::BLANKS;
use sudoku_rate::Rating;

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

pub fn blank(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        [byte] if BLANKS.contains(byte) => Ok(*byte),
        _ => Err("use one of . 0 _ - * x X or a space, so that the file can be read back"),
    }
}

/// A parser for one of `all`, by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |text| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&text))
            .ok_or("unknown name")
    })
}

/// `17`, `17..25`, `17..` or `..25`. Both ends are included.
pub fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let expected = "expected a number or a range, such as 17, 17..25, 17.. or ..25";
    range_within(text, 0..=usize::MAX, expected)
}

/// A [`range`] of ratings.
pub fn ratings(text: &str) -> Result<RangeInclusive<Rating>, &'static str> {
    let expected = "expected a rating from 0 to 20 or a range, such as 7.2, 3..4.4, 8.5.. or ..2.9";
    range_within(text, Rating::MIN..=Rating::MAX, expected)
}

/// An open end is that of `whole`.
fn range_within<T: Copy + FromStr + Ord>(
    text: &str,
    whole: RangeInclusive<T>,
    expected: &'static str,
) -> Result<RangeInclusive<T>, &'static str> {
    let ends = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots));
    let (low, high) = ends.unwrap_or((text, text));
    let end =
        |text: &str, open| if text.is_empty() && ends.is_some() { Ok(open) } else { text.parse() };
    match (end(low, *whole.start()), end(high, *whole.end())) {
        (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
        (Ok(_), Ok(_)) => Err("the range is empty: put the smaller number first"),
        _ => Err(expected),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .filter(|seconds| (1e-3..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

/// `3` or `3%`, as the fraction 0.03.
pub fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .strip_suffix('%')
        .unwrap_or(text)
        .parse::<f64>()
        .ok()
        .filter(|percent| (0.0..=1e4).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage, such as 3 or 3%")
}

/// `1000`, `1,000`, `1k`, `1.5M` or `1e6`.
pub fn count(text: &str) -> Result<u64, &'static str> {
    // A comma that does not mark thousands may be a decimal one.
    let marks_thousands = text
        .split(',')
        .skip(1)
        .all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
    let text = text
        .replace(|mark| mark == '_' || (mark == ',' && marks_thousands), "")
        .to_ascii_lowercase();
    let with_exponent = [("k", "e3"), ("m", "e6"), ("g", "e9"), ("b", "e9")]
        .into_iter()
        .find_map(|(unit, exponent)| Some(text.strip_suffix(unit)?.to_owned() + exponent));
    let number = with_exponent.as_ref().unwrap_or(&text).parse::<f64>().ok();
    let whole = number
        .filter(|number| number.fract() == 0.0 && (0.0..=9e15).contains(number))
        .map(|number| number as u64);
    text.parse().ok().or(whole).ok_or("expected a whole number, such as 1000, 1M or 1e6")
}

pub fn positive_count(text: &str) -> Result<NonZero<u64>, &'static str> {
    NonZero::new(count(text)?).ok_or("expected at least 1")
}

/// A [`positive_count`] of solutions, or `all`.
pub fn limit(text: &str) -> Result<u64, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(SolveOptions::ALL);
    }
    let limit = positive_count(text).map(NonZero::get);
    limit.map_err(|_| "expected `all`, or a whole number of at least 1, such as 1000 or 1M")
}

/// A [`count`], or a share such as `10%`.
pub fn sample_size(text: &str) -> Result<SampleSize, &'static str> {
    if !text.ends_with('%') {
        return count(text)
            .map(SampleSize::Rows)
            .map_err(|_| "expected a number of rows or a share, such as 1000, 1M or 10%");
    }
    percent(text)
        .ok()
        .filter(|&share| share <= 1.0)
        .map(SampleSize::Share)
        .ok_or("expected a share from 0% to 100%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_may_have_units_and_exponents() {
        let counts =
            ["1000", "1,000", "1k", "1.1M", "1e6", "2B", "18446744073709551615"].map(count);
        assert_eq!(
            counts,
            [1000, 1000, 1000, 1_100_000, 1_000_000, 2_000_000_000, u64::MAX].map(Ok)
        );
        assert!(["", "1.5", "-1", "1e30", "M", "nan"].iter().all(|text| count(text).is_err()));
    }

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(range("17"), Ok(17..=17));
        assert_eq!(range("17..25"), Ok(17..=25));
        assert_eq!(range("17-25"), Ok(17..=25));
        assert_eq!(range("..25"), Ok(0..=25));
        assert_eq!(range("10.."), Ok(10..=usize::MAX));
        assert!(["", "25..17", "a..b"].iter().all(|text| range(text).is_err()));
    }
}
