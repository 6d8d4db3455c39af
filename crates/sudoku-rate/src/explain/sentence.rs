//! A step in one sentence: the reason, then ", so", then the effect.

use std::fmt::Display;

use crate::Technique;
use crate::board::{Candidate, Cells, Digits, House, Houses, Layers, Marks, bits};
use crate::chains::proof::{self, Ground, Link};
use crate::step::{Chain, Claim, Escape, Move, Pattern, Set, Source};
use crate::techniques::bug;

pub(super) fn write(marks: &Marks, found: &Move) -> String {
    let text = match found.placement {
        Some(placed) => format!("{}, so {}.", why_placed(marks, found, placed), is(placed)),
        None => format!("{}, so {}.", why(marks, found.pattern), removals(&found.removals)),
    };
    text[..1].to_uppercase() + &text[1..]
}

fn why_placed(marks: &Marks, found: &Move, placed: Candidate) -> String {
    let (cell, digit) = (placed.cell(), placed.digit() + 1);
    let leaving = |house: House| {
        format!("{}, which leaves {digit} one place in {house}", why(marks, found.pattern))
    };
    match (found.technique, found.pattern) {
        (Technique::LastCell, Pattern::House(house)) => {
            format!(
                "the only empty cell in {house} is {cell} and the only digit missing is {digit}"
            )
        }
        (_, Pattern::House(house)) => format!("the only place for {digit} in {house} is {cell}"),
        (Technique::NakedSingle, _) => format!("the only candidate left in {cell} is {digit}"),
        (_, Pattern::Intersection { base, .. }) => {
            let is_like_base = |house: &House| house.slot() / 9 == base.slot() / 9;
            leaving(cell.houses().into_iter().find(is_like_base).unwrap_or(base))
        }
        (_, Pattern::HiddenSet(set)) => leaving(set.house),
        (_, pattern) => why(marks, pattern),
    }
}

/// Why a pattern has its effect.
fn why(marks: &Marks, pattern: Pattern) -> String {
    let holding = |cells: Cells| {
        list(cells.map(|cell| format!("{cell} ({})", either(marks.digits(cell)))), "and")
    };
    match pattern {
        Pattern::Cell | Pattern::House(_) => {
            "no technique on the scale applies, and a search finds that every other digit fails"
                .to_owned()
        }
        Pattern::Intersection { digit, base, cover } => {
            let places = list(marks.candidates[digit] & base.cells(), "or");
            format!(
                "the {} of {base} must be in {places} and so nowhere else in {cover}",
                digit + 1
            )
        }
        Pattern::NakedSet(Set { house, cells, digits }) => {
            format!("in {house}, {} can hold only {} between them", list(cells, "and"), all(digits))
        }
        Pattern::HiddenSet(Set { house, cells, digits }) => {
            format!(
                "in {house}, {} fit only in {} and must fill them",
                all(digits),
                list(cells, "and")
            )
        }
        Pattern::Fish { digit, bases, covers } => format!(
            "in {}, {} fits only in {}, which can have it nowhere else",
            lines(bases),
            digit + 1,
            lines(covers)
        ),
        Pattern::Wing { pivot, wings, digit } => {
            let forced = bits(marks.digits(pivot)).map(|choice| {
                let wing = wings.into_iter().find(|&wing| marks.digits(wing) >> choice & 1 != 0);
                match wing.filter(|_| choice != digit) {
                    Some(wing) => format!("{} (making {wing} {})", choice + 1, digit + 1),
                    None => format!("{} itself", digit + 1),
                }
            });
            let forced = list(forced, "or");
            format!(
                "cell {pivot} is {forced}, and no cell that sees each such {0} can be {0}",
                digit + 1
            )
        }
        Pattern::Loop { cells, digits, roofs, escape } => format!(
            "if {} held only {}, those digits could swap and give two solutions{}",
            list(cells, "and"),
            all(digits),
            escape_from(escape, &marks.select(marks.digits_in(roofs) & !digits, roofs))
        ),
        Pattern::Bug(escape) => {
            let extras = bug::extras(marks).map_or(Layers::NONE, |(extras, _)| extras);
            format!(
                "without {}, every cell would have two candidates and every candidate two places \
                 in each house, which never gives a single solution{}",
                list(
                    extras.iter().map(|each| format!(
                        "the {} in {}",
                        each.digit() + 1,
                        each.cell()
                    )),
                    "and"
                ),
                escape_from(escape, &extras)
            )
        }
        Pattern::Aligned { cells, excluders } => format!(
            "cells {} must be filled without repeating a digit in a house or using up the \
             candidates of any of {}, which see them all",
            holding(cells),
            holding(excluders)
        ),
        Pattern::Chain(chain) => why_chain(marks, chain),
    }
}

/// What follows because one of the `extras` must be true.
fn escape_from(escape: Escape, extras: &Layers) -> String {
    let one_extra =
        format!("; hence {} must hold {}", list(extras.cells(), "or"), either(extras.digits()));
    match escape {
        Escape::OneRoof | Escape::OneExtra => one_extra,
        Escape::NakedSet(Set { house, cells, digits }) => {
            format!(
                "{one_extra}, and with {} uses up {} in {house}",
                list(cells, "and"),
                all(digits)
            )
        }
        Escape::HiddenSet(Set { house, cells, digits }) => format!(
            "{one_extra}, and in {house}, {} must then fill the other of the two and {}",
            all(digits),
            list(cells, "and")
        ),
        Escape::Locked { digit, house } => {
            format!("{one_extra}, and the other must be the {} of {house}", digit + 1)
        }
    }
}

fn why_chain(marks: &Marks, chain: Chain) -> String {
    let arguments = proof::arguments(marks, chain);
    let cases = arguments.iter().map(|links| argument(links)).collect::<Vec<_>>().join("; ");
    match chain {
        Chain::Path { .. } => format!("{cases}, against the assumption"),
        Chain::Cycle { start, .. } => format!(
            "{cases}, which makes {} {} again; the loop also runs backwards, making these claims \
             all true or all false",
            start.cell(),
            start.digit() + 1
        ),
        Chain::Forcing { source, .. } => match source {
            Source::Contradiction(..) => {
                let last = arguments.iter().flatten().last().map(|link| link.claim.candidate);
                let (cell, digit) =
                    last.map(|last| (last.cell(), last.digit() + 1)).unwrap_or_default();
                format!("{cases}; but {cell} cannot both be {digit} and not be {digit}")
            }
            Source::Double(_) => format!("{cases}; both cases agree"),
            Source::Cell(cell) => format!("{cases}; {cell} has no other candidate"),
            Source::House(first, kind) => {
                let house = first.cell().houses()[usize::from(kind)];
                format!("{cases}; {house} has no other place for {}", first.digit() + 1)
            }
        },
    }
}

/// "if A, then B, C and D", with the ground of each claim that is not plain to see.
fn argument(links: &[Link]) -> String {
    let mut claims = links.iter().map(|Link { claim, ground }| {
        let Claim { candidate, is_on } = *claim;
        let claim = match is_on {
            true => is(candidate),
            false => format!("{} is not {}", candidate.cell(), candidate.digit() + 1),
        };
        match ground {
            Ground::Assumed | Ground::Excluded => claim,
            Ground::Last(unit) => match unit.house() {
                Some(house) => format!("{claim} (last place in {house})"),
                None => format!("{claim} (last candidate)"),
            },
            Ground::Lemma(technique, pattern, working) => {
                format!("{claim} [{technique}: {}]", why(working, *pattern))
            }
        }
    });
    let assumption = claims.next().unwrap_or_default();
    match list(claims, "and") {
        rest if rest.is_empty() => format!("if {assumption}, that is so already"),
        rest => format!("if {assumption}, then {rest}"),
    }
}

fn is(candidate: Candidate) -> String {
    format!("{} is {}", candidate.cell(), candidate.digit() + 1)
}

/// "r1c1 and r1c2 cannot be 3 or 4", for each group of cells that lose the same digits.
fn removals(removals: &Layers) -> String {
    let (mut left, mut clauses) = (removals.cells(), Vec::new());
    while left.exist() {
        let digits = removals.digits_at(left.first());
        let cells: Cells = left.filter(|&cell| removals.digits_at(cell) == digits).collect();
        clauses.push(format!("{} cannot be {}", list(cells, "and"), either(digits)));
        left -= cells;
    }
    clauses.join(", and ")
}

fn lines(houses: Houses) -> String {
    let kind = if houses >> House::FIRST_ROW == 0 { "columns" } else { "rows" };
    format!("{kind} {}", list(bits(houses).map(|house| house % 9 + 1), "and"))
}

fn all(digits: Digits) -> String {
    list(bits(digits).map(|digit| digit + 1), "and")
}

fn either(digits: Digits) -> String {
    list(bits(digits).map(|digit| digit + 1), "or")
}

/// "a, b and c".
fn list(items: impl Iterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
