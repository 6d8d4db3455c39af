//! Unique rectangles and loops. Two digits could swap round a loop of cells that had no others,
//! so in a puzzle with one solution some *roof* cell holds one of its *extra* candidates.

use std::array;

use super::locked;
use crate::board::{ALL_DIGITS, Cell, Cells, Digits, House, Houses, Layers, Marks, bits};
use crate::step::{Escape, Move, Pattern, Set};
use crate::{Rating, Technique};

/// The step with the lowest rating, then the lowest type, then the first found.
#[inline(always)]
pub(crate) fn find(marks: &Marks) -> Option<Move> {
    let (twos, _) = marks.twos_and_threes();
    let (mut best, mut starts) = (None, twos);
    while let Some(start) = starts.next() {
        let digits = marks.digits(start);
        let holders = bits(digits).fold(Cells::ALL, |cells, digit| cells & marks.candidates[digit]);
        let usable = with_partners(holders);
        starts -= holders - usable;
        if usable.has(start) {
            let path = Path { cells: Cells::NONE, houses: [0; 2], roofs: 0, extras: 0 };
            Search { marks, digits, holders, usable, start, best: &mut best }.enter(start, 3, path);
        }
    }
    best.map(|(_, best)| best)
}

/// The cells that could be in a loop: each needs another in its box, its row and its column.
#[inline(always)]
fn with_partners(mut cells: Cells) -> Cells {
    while cells.len() >= 4 {
        let mut lonely = Cells::NONE;
        for cell in cells {
            let has_partners = cell
                .houses()
                .iter()
                .fold(true, |all, house| all & (cells & house.cells()).several());
            lonely |= if has_partners { Cells::NONE } else { cell.alone() };
        }
        if lonely.is_empty() {
            return cells;
        }
        cells -= lonely;
    }
    Cells::NONE
}

struct Search<'a> {
    marks: &'a Marks,
    digits: Digits,
    /// The cells that have both digits.
    holders: Cells,
    usable: Cells,
    start: Cell,
    best: &'a mut Option<((Rating, u8), Move)>,
}

#[derive(Clone, Copy)]
struct Path {
    cells: Cells,
    /// The houses of the cells at even positions, and at odd ones.
    houses: [Houses; 2],
    roofs: usize,
    /// The scale gathers these from every neighbour tried so far, entered or not, and so misses
    /// some loops with three or more roofs.
    extras: Digits,
}

impl Search<'_> {
    /// Extends the path to `cell`, reached through the `arrival`th of its houses.
    fn enter(&mut self, cell: Cell, arrival: usize, mut path: Path) {
        let houses = cell.houses().iter().fold(0, |houses, house| houses | 1 << house.slot());
        let length = path.cells.len();
        if path.houses[length % 2] & houses != 0 {
            return;
        }
        path.houses[length % 2] |= houses;
        path.cells |= cell.alone();
        path.roofs += usize::from(self.marks.digits(cell) != self.digits);
        for (kind, house) in cell.houses().into_iter().enumerate().filter(|&(k, _)| k != arrival) {
            if house.cells().has(self.start) && length >= 3 && path.houses[0] == path.houses[1] {
                self.escapes(path.cells);
            }
            for next in (self.holders & house.cells()) - path.cells {
                let extras = self.marks.digits(next) & !self.digits;
                path.extras |= extras;
                let may_enter = extras == 0 || path.roofs < 2 || path.extras.is_power_of_two();
                if may_enter && self.usable.has(next) {
                    self.enter(next, kind, path);
                }
            }
        }
    }

    /// Offers each step that follows from a loop.
    fn escapes(&mut self, cells: Cells) {
        let (marks, digits) = (self.marks, self.digits);
        let roofs: Cells = cells.filter(|&cell| marks.digits(cell) != digits).collect();
        let extras = marks.digits_in(roofs) & !digits;
        if roofs.len() == 1 {
            self.offer(cells, roofs, Escape::OneRoof, marks.select(digits, roofs));
        } else if extras.is_power_of_two() {
            self.offer(cells, roofs, Escape::OneExtra, marks.select(extras, roofs.common_peers()));
        }
        if roofs.len() != 2 {
            return;
        }
        let fewest = extras.count_ones() as usize;
        for size in (fewest..=4).take_while(|_| fewest >= 2) {
            for house in roofs.shared_houses() {
                self.naked_sets(cells, roofs, house, size);
                self.hidden_sets(cells, roofs, house, size);
            }
        }
        for digit in bits(digits) {
            let locks = |house: &House| marks.candidates[digit] & house.cells() == roofs;
            if let Some(house) = roofs.shared_houses().find(locks) {
                let removals = marks.select(digits & !(1 << digit), roofs);
                return self.offer(cells, roofs, Escape::Locked { digit, house }, removals);
            }
        }
    }

    fn naked_sets(&mut self, cells: Cells, roofs: Cells, house: House, size: usize) {
        let marks = self.marks;
        if marks.empty_in(house).len() < 2 * size {
            return;
        }
        let extras = marks.digits_in(roofs) & !self.digits;
        let shared = roofs.fold(extras, |shared, roof| shared & marks.digits(roof));
        let masks: [Digits; 9] = array::from_fn(|place| marks.digits(house.cell(place)));
        let fits = |place: usize| {
            let fits = masks[place] != 0 && (masks[place] | extras).count_ones() as usize <= size;
            u16::from(fits && !roofs.has(house.cell(place))) << place
        };
        for places in locked::subsets((0..9).map(fits).sum(), size - 1) {
            let digits = locked::union(&masks, places) | shared;
            if digits.count_ones() as usize == size && extras & !digits == 0 {
                let set = Set { house, cells: house.cells_at(places), digits };
                let removals = marks.select(digits, house.cells() - set.cells - roofs);
                self.offer(cells, roofs, Escape::NakedSet(set), removals);
            }
        }
    }

    fn hidden_sets(&mut self, cells: Cells, roofs: Cells, house: House, size: usize) {
        let marks = self.marks;
        if marks.empty_in(house).len() <= 2 * size {
            return;
        }
        let masks: [u16; 9] = array::from_fn(|digit| marks.places(digit, house));
        let others = marks.digits_in(house.cells()) & !marks.digits_in(roofs);
        for others in locked::subsets(others, size - 2) {
            let digits = others | self.digits;
            let places = locked::union(&masks, digits);
            if places.count_ones() as usize == size + 1 {
                let set = Set { house, cells: house.cells_at(places) - roofs, digits };
                let removals = marks.select(ALL_DIGITS & !digits, set.cells);
                self.offer(cells, roofs, Escape::HiddenSet(set), removals);
            }
        }
    }

    fn offer(&mut self, cells: Cells, roofs: Cells, escape: Escape, removals: Layers) {
        let (technique, base) = match cells.len() {
            4 => (Technique::UniqueRectangle, 45),
            6 => (Technique::UniqueLoop, 46),
            8 => (Technique::UniqueLoop, 47),
            _ => (Technique::UniqueLoop, 50),
        };
        let (added, kind) = match escape {
            Escape::OneRoof => (0, 1),
            Escape::OneExtra => (0, 2),
            Escape::NakedSet(set) => (set.cells.len(), 3),
            Escape::HiddenSet(set) => (set.cells.len() - 1, 3),
            Escape::Locked { .. } => (0, 4),
        };
        let rank = (Rating(base).plus(added), kind);
        if !removals.is_empty() && self.best.as_ref().is_none_or(|(best, _)| rank < *best) {
            let pattern = Pattern::Loop { cells, digits: self.digits, roofs, escape };
            *self.best = Some((rank, Move::removing(technique, pattern, removals).rated(rank.0)));
        }
    }
}
