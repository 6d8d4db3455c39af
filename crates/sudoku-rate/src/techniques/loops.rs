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
    let (twos, threes) = marks.twos_and_threes();
    let (mut choice, mut starts) = (Choice { marks, tried: Vec::new(), best: None }, twos);
    while let Some(start) = starts.next() {
        let digits = marks.digits(start);
        let [low, high] = [digits.trailing_zeros(), digits.ilog2()];
        let holders = marks.candidates[low as usize] & marks.candidates[high as usize];
        let (plain, small) = (holders & twos, holders & threes);
        // With three or more roofs, all are alike: they have the same one extra. With fewer, the
        // rest of the loop is plain, and was found already unless this is its first plain cell.
        let later = plain & starts;
        let mut alike = Cells::NONE;
        for extra in bits(if small.len() >= 3 { ALL_DIGITS & !digits } else { 0 }) {
            let cells = small & marks.candidates[extra];
            alike |= if cells.len() >= 3 { cells } else { Cells::NONE };
        }
        let usable = match (later.exist(), alike.exist()) {
            (true, true) => holders,
            (true, false) if later.len() < 3 => in_rectangles(holders, start, later),
            (true, false) => (holders - plain) | later | start.alone(),
            (false, true) => plain | alike,
            (false, false) => continue,
        };
        let usable = with_partners(usable, start);
        if usable.exist() {
            let path = Path { cells: Cells::NONE, free: [usable; 2], ..Path::default() };
            let search = Search { marks, digits, holders, plain, small, start };
            search.enter(start, 3, path, &mut choice);
        }
    }
    choice.best.map(|(_, best)| best)
}

/// The cells of the rectangles in two boxes that have `start` and one of `others` as corners.
#[inline(always)]
fn in_rectangles(cells: Cells, start: Cell, others: Cells) -> Cells {
    let [square, row, column] = start.houses().map(House::cells);
    let mut rectangles = Cells::NONE;
    for beside in (cells & row) - start.alone() {
        for below in (cells & column) - start.alone() {
            let opposite = beside.houses()[2].cells() & below.houses()[1].cells() & cells;
            let corners = start.alone() | beside.alone() | below.alone() | opposite;
            let is_useful =
                opposite.exist() & (corners & others).exist() & ((corners & square).len() == 2);
            rectangles |= if is_useful { corners } else { Cells::NONE };
        }
    }
    rectangles
}

/// The cells that could be in a loop with `start`: each needs another in its box, its row and its
/// column.
#[inline(always)]
fn with_partners(mut cells: Cells, start: Cell) -> Cells {
    let has_partners = |cell: Cell, cells: Cells| {
        let others = cells - cell.alone();
        cell.houses().iter().fold(true, |all, house| all & (others & house.cells()).exist())
    };
    while has_partners(start, cells) {
        let before = cells;
        for cell in before {
            cells -= if has_partners(cell, cells) { Cells::NONE } else { cell.alone() };
        }
        if cells == before {
            return cells;
        }
    }
    Cells::NONE
}

/// The scale's depth-first search from one cell.
struct Search<'a> {
    marks: &'a Marks,
    digits: Digits,
    /// The cells that have both digits: all of them, those with no extra, and those with one.
    holders: Cells,
    plain: Cells,
    small: Cells,
    start: Cell,
}

/// In a loop, a house has no cell, or one at an even position and one at an odd position.
#[derive(Clone, Copy, Default)]
struct Path {
    cells: Cells,
    len: usize,
    /// The houses of the cells at even positions, and at odd ones.
    houses: [Houses; 2],
    /// The cells that could still take an even position, and an odd one.
    free: [Cells; 2],
    roofs: usize,
    /// The scale gathers these from every neighbour tried so far, entered or not, and so misses
    /// some loops with three or more roofs.
    extras: Digits,
}

impl Search<'_> {
    /// Extends the path to `cell`, reached through the `arrival`th of its houses.
    fn enter(&self, cell: Cell, arrival: usize, mut path: Path, choice: &mut Choice) {
        let (side, other_side) = (path.len % 2, 1 - path.len % 2);
        path.houses[side] |= cell.houses().iter().fold(0, |all, house| all | 1 << house.slot());
        path.cells |= cell.alone();
        path.free[side] -= cell.peers();
        path.len += 1;
        path.roofs += usize::from(!self.plain.has(cell));
        let entrants = match path.roofs {
            0 | 1 => self.holders,
            _ if path.extras.is_power_of_two() => {
                self.plain | (self.small & self.marks.candidates[path.extras.ilog2() as usize])
            }
            _ => self.plain,
        };
        path.free = path.free.map(|free| (free & entrants) - path.cells);
        if path.houses[0] == path.houses[1] {
            let mut houses = cell.houses().into_iter().enumerate();
            if houses.any(|(kind, house)| kind != arrival && house.cells().has(self.start)) {
                choice.try_loop(path.cells, self.digits);
            }
            return;
        }
        for (side, other_side) in [(0, 1), (1, 0)] {
            let mut waiting = House::each(path.houses[other_side] & !path.houses[side]);
            if waiting.any(|house| (house.cells() & path.free[side]).is_empty()) {
                return;
            }
        }
        for (kind, house) in cell.houses().into_iter().enumerate().filter(|&(k, _)| k != arrival) {
            for next in (self.holders & house.cells()) - path.cells {
                let extras = self.marks.digits(next) & !self.digits;
                path.extras |= extras;
                let may_enter = extras == 0 || path.roofs < 2 || path.extras.is_power_of_two();
                if may_enter && path.free[other_side].has(next) {
                    self.enter(next, kind, path, choice);
                }
            }
        }
    }
}

/// The best step from the loops found so far.
struct Choice<'a> {
    marks: &'a Marks,
    tried: Vec<Cells>,
    best: Option<((Rating, u8), Move)>,
}

#[derive(Clone, Copy)]
struct Loop {
    cells: Cells,
    digits: Digits,
    roofs: Cells,
}

impl Choice<'_> {
    /// Offers each step that follows from a loop.
    fn try_loop(&mut self, cells: Cells, digits: Digits) {
        if self.tried.contains(&cells) {
            return;
        }
        self.tried.push(cells);
        let marks = self.marks;
        let roofs: Cells = cells.filter(|&cell| marks.digits(cell) != digits).collect();
        let (found, extras) = (Loop { cells, digits, roofs }, marks.digits_in(roofs) & !digits);
        if roofs.len() == 1 {
            self.offer(found, Escape::OneRoof, marks.select(digits, roofs));
        } else if extras.is_power_of_two() {
            self.offer(found, Escape::OneExtra, marks.select(extras, roofs.common_peers()));
        }
        if roofs.len() != 2 {
            return;
        }
        let fewest = extras.count_ones() as usize;
        for size in (fewest..=4).take_while(|_| fewest >= 2) {
            for house in roofs.shared_houses() {
                self.naked_sets(found, house, size);
                self.hidden_sets(found, house, size);
            }
        }
        for digit in bits(digits) {
            let locks = |house: &House| marks.candidates[digit] & house.cells() == roofs;
            if let Some(house) = roofs.shared_houses().find(locks) {
                let removals = marks.select(digits & !(1 << digit), roofs);
                return self.offer(found, Escape::Locked { digit, house }, removals);
            }
        }
    }

    fn naked_sets(&mut self, found: Loop, house: House, size: usize) {
        let (marks, roofs) = (self.marks, found.roofs);
        if marks.empty_in(house).len() < 2 * size {
            return;
        }
        let extras = marks.digits_in(roofs) & !found.digits;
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
                self.offer(found, Escape::NakedSet(set), removals);
            }
        }
    }

    fn hidden_sets(&mut self, found: Loop, house: House, size: usize) {
        let (marks, roofs) = (self.marks, found.roofs);
        if marks.empty_in(house).len() <= 2 * size {
            return;
        }
        let masks: [u16; 9] = array::from_fn(|digit| marks.places(digit, house));
        let others = marks.digits_in(house.cells()) & !marks.digits_in(roofs);
        for others in locked::subsets(others, size - 2) {
            let digits = others | found.digits;
            let places = locked::union(&masks, digits);
            if places.count_ones() as usize == size + 1 {
                let set = Set { house, cells: house.cells_at(places) - roofs, digits };
                let removals = marks.select(ALL_DIGITS & !digits, set.cells);
                self.offer(found, Escape::HiddenSet(set), removals);
            }
        }
    }

    fn offer(&mut self, found: Loop, escape: Escape, removals: Layers) {
        let Loop { cells, digits, roofs } = found;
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
            let pattern = Pattern::Loop { cells, digits, roofs, escape };
            self.best = Some((rank, Move::removing(technique, pattern, removals).rated(rank.0)));
        }
    }
}
