//! The bivalue universal grave. A grid with two candidates in each empty cell and two places for
//! each open digit of each house never has just one solution. So if a few *extra* candidates in
//! *roof* cells are all that stand in the way, one of them is true.

use super::locked;
use crate::Technique;
use crate::board::{ALL_DIGITS, Candidate, Cell, Cells, House, Layers, Marks, bits};
use crate::step::{Escape, Move, Pattern, Set};

#[inline(always)]
pub(crate) fn find(marks: &Marks) -> Option<Move> {
    let roofs = marks.empty - marks.twos_and_threes().0;
    // Every type needs a cell that is or sees each roof.
    let mut near_all = Cells::ALL;
    for roof in roofs {
        near_all &= roof.peers() | roof.alone();
        if near_all.is_empty() {
            return None;
        }
    }
    let (extras, first_roof) = extras(marks)?;
    if roofs.len() == 1 {
        return step(Escape::OneRoof, 0, marks.select(ALL_DIGITS & !extras.digits(), roofs));
    }
    if extras.digits().is_power_of_two() {
        step(Escape::OneExtra, 1, marks.select(extras.digits(), roofs.common_peers()))
            .or_else(|| locked_digit(marks, &extras))
    } else {
        locked_digit(marks, &extras).or_else(|| naked_set(marks, &extras, first_roof))
    }
}

/// The extras and the first roof found, if the grid is a grave without them. As on the scale, an
/// extra is missed unless it is the only suspect in one of its houses.
pub(crate) fn extras(marks: &Marks) -> Option<(Layers, Cell)> {
    let roofs = marks.empty - marks.twos_and_threes().0;
    let (mut extras, mut first_roof) = (Layers::NONE, None);
    let is_even = |places: u16| matches!(places.count_ones(), 0 | 2);
    let (columns, rows) = (House::FIRST_COLUMN as u8, House::FIRST_ROW as u8);
    for house in (0..columns).chain(rows..27).chain(columns..rows).map(House) {
        for digit in (0..9).filter(|&digit| !is_even(marks.places(digit, house))) {
            let mut suspects = marks.candidates[digit] & house.cells() & roofs;
            let roof = suspects.next()?;
            if suspects.is_empty() {
                extras.insert(Candidate::new(roof, digit));
                first_roof.get_or_insert(roof);
            }
        }
    }
    let mut grave = marks.clone();
    grave.toggle_all(extras.iter());
    let is_grave = grave.twos_and_threes().0 == marks.empty
        && grave.places.as_flattened().iter().all(|&places| is_even(places));
    Some((extras, first_roof.filter(|_| is_grave)?))
}

fn step(escape: Escape, added: usize, removals: Layers) -> Option<Move> {
    let found = Move::removing(Technique::Bug, Pattern::Bug(escape), removals);
    (!removals.is_empty()).then_some(found.rated(found.rating.plus(added)))
}

/// Two roofs of a house have one other digit in common. Each keeps only that and its extras.
fn locked_digit(marks: &Marks, extras: &Layers) -> Option<Move> {
    let roofs = extras.cells();
    let common = roofs.fold(!extras.digits(), |common, roof| common & marks.digits(roof));
    let house = roofs.shared_houses().next().filter(|_| roofs.len() == 2)?;
    let digit = bits(common).next().filter(|_| common.is_power_of_two())?;
    let removals = marks.select(ALL_DIGITS & !common, roofs).without(extras);
    step(Escape::Locked { digit, house }, 1, removals)
}

/// The roofs act as one cell that holds the extras, in a naked set with other cells of a house.
fn naked_set(marks: &Marks, extras: &Layers, first_roof: Cell) -> Option<Move> {
    let roofs = extras.cells();
    for house in roofs.shared_houses() {
        let rest = marks.empty_in(house) - roofs;
        let others: Vec<Cell> = first_roof.peers_among(rest).collect();
        for size in 2..=6 {
            for subset in locked::subsets((1 << others.len()) - 1, size - 1) {
                let cells: Cells = bits(subset).map(|index| others[index]).collect();
                let digits = marks.digits_in(cells);
                if digits.count_ones() as usize == size && extras.digits() & !digits == 0 {
                    let escape = Escape::NakedSet(Set { house, cells, digits });
                    if let Some(found) = step(escape, size, marks.select(digits, rest - cells)) {
                        return Some(found);
                    }
                }
            }
        }
    }
    None
}
