//! The links between the candidates of a position.
//!
//! A [`Graph`] outlives many steps. A [`State`] says which of its candidates are left, in the
//! puzzle or inside a branch.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::ids::{Id, Ids, Node, Table};
use crate::board::{Candidate, Cell, Cells, Digit, House, Layers, Marks, bits};
use crate::step::Claim;

/// Candidates of which exactly one is true: those of a cell, or those of a digit in a house.
///
/// Any two members are *weakly* linked: if one is on, the other is off. The members of a unit of
/// two are also *strongly* linked: if one is off, the other is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unit(u16);

/// An entry for each [`Unit`].
pub(super) type ByUnit<T> = Table<T, 8>;

impl Unit {
    const CELLS: usize = 96;
    pub(super) const COUNT: usize = 352;

    #[inline(always)]
    pub(super) fn of_cell(cell: Cell) -> Self {
        Self(cell.0.into())
    }

    #[inline(always)]
    pub(super) fn of_house(house: House, digit: Digit) -> Self {
        Self((Self::CELLS + digit * 27 + house.slot()) as u16)
    }

    #[inline(always)]
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// The house, unless this is a cell.
    pub fn house(self) -> Option<House> {
        usize::from(self.0).checked_sub(Self::CELLS).map(|index| House((index % 27) as u8))
    }
}

impl From<Unit> for usize {
    #[inline(always)]
    fn from(unit: Unit) -> Self {
        unit.0.into()
    }
}

/// The number of a unit's members, above the exclusive or of their ids. When one is left, that
/// is its id.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(u16);

impl Tally {
    const ONE: u16 = 1 << 12;

    /// Stands for a unit that has an on member. It stays too large to give a strong link.
    pub const DECIDED: Self = Self(15 * Self::ONE);

    #[inline(always)]
    pub fn len(self) -> usize {
        usize::from(self.0 / Self::ONE)
    }

    #[inline(always)]
    fn with(self, id: Id) -> Self {
        Self((self.0 ^ id) + Self::ONE)
    }

    #[inline(always)]
    pub fn without(self, id: Id) -> Self {
        Self((self.0 ^ id).wrapping_sub(Self::ONE))
    }

    #[inline(always)]
    pub fn sole(self) -> Option<Id> {
        let id = self.0.wrapping_sub(Self::ONE);
        (id < Self::ONE).then_some(id)
    }
}

/// The candidates that are left.
#[derive(Clone, Default)]
pub(super) struct State<const W: usize> {
    pub alive: Ids<W>,
    pub tallies: ByUnit<Tally>,
}

impl<const W: usize> State<W> {
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.alive = other.alive;
        self.tallies.first_mut(Unit::COUNT).copy_from_slice(other.tallies.first(Unit::COUNT));
    }

    #[inline(always)]
    pub fn erase(&mut self, graph: &Graph<W>, id: Id) {
        self.alive -= Ids::one(id);
        for unit in graph.units[id] {
            self.tallies[unit] = self.tallies[unit].without(id);
        }
    }

    /// Keeps the candidates of one digit, and no links within cells.
    pub fn keep_digit(&mut self, graph: &Graph<W>, digit: Digit) {
        self.alive = self.alive & graph.of_digit[digit];
        self.tallies.first_mut(Unit::CELLS).fill(Tally::DECIDED);
    }

    /// The other member of a unit of two.
    #[inline(always)]
    pub fn partner(&self, id: Id, unit: Unit) -> Option<Id> {
        self.tallies[unit].without(id).sole()
    }

    /// The cells that have two candidates.
    #[inline(always)]
    pub fn twos<S: Simd>(&self, simd: S) -> Cells {
        let mut cells = 0;
        for (band, tallies) in
            self.tallies.first(Unit::CELLS).as_chunks::<32>().0.iter().enumerate()
        {
            let sizes =
                u16x32::load_array(simd, tallies.map(|tally| tally.0)) >> Tally::ONE.ilog2();
            cells |= u128::from(sizes.simd_eq(2).to_bitmask()) << (32 * band);
        }
        Cells(cells)
    }

    /// The number of a unit's members, which is one if it is decided.
    #[inline(always)]
    pub fn size(&self, graph: &Graph<W>, unit: Unit) -> usize {
        (graph.members[unit] & self.alive).len()
    }
}

/// A candidate's weak links in the scale's order: its cell, and then its peers in peer order.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    /// The last one is repeated, so that loops can take four at a time.
    ids: [Id; 32],
    in_cell: u8,
    len: u8,
}

impl Neighbours {
    #[inline(always)]
    pub fn all(&self) -> &[Id] {
        &self.ids[..self.len.into()]
    }

    #[inline(always)]
    pub fn in_houses(&self) -> &[Id] {
        &self.all()[self.in_cell.into()..]
    }

    /// All of them, or those in houses only, with up to three repeats at the end.
    #[inline(always)]
    pub fn fours(&self, with_cell: bool) -> &[[Id; 4]] {
        let first = if with_cell { 0 } else { self.in_cell.into() };
        self.ids[first..usize::from(self.len) + 3].as_chunks().0
    }
}

#[derive(Default)]
pub(super) struct Graph<const W: usize> {
    /// The number of ids. It is below `64 * W`, so it can itself stand for no candidate.
    pub len: Id,
    pub layers: Layers,
    pub candidates: Box<Table<Candidate, W>>,
    /// Each candidate's cell, box, row and column: the order in which links are followed.
    pub units: Box<Table<[Unit; 4], W>>,
    pub members: Box<ByUnit<Ids<W>>>,
    /// The members again, in order, with the last repeated.
    member_lists: Box<ByUnit<[Id; 12]>>,
    sizes: Box<ByUnit<Tally>>,
    pub of_digit: [Ids<W>; 9],
    /// Each candidate's weak links, as a set and in order.
    pub weak: Box<Table<Ids<W>, W>>,
    pub neighbours: Box<Table<Neighbours, W>>,
    ids: Box<Table<Id, { Candidate::SLOTS / 64 }>>,
}

impl<const W: usize> Graph<W> {
    /// Numbers and links the candidates of `marks`, and makes `state` hold them all.
    #[inline(always)]
    pub fn build(&mut self, marks: &Marks, state: &mut State<W>) {
        state.tallies.first_mut(Unit::COUNT).fill(Tally::default());
        self.members.first_mut(Unit::COUNT).fill(Ids::NONE);
        (self.len, self.layers, self.of_digit) = (0, marks.candidates, [Ids::NONE; 9]);
        for cell in marks.empty {
            let [square, row, column] = cell.houses();
            for digit in bits(marks.digits(cell)) {
                let (id, candidate) = (self.len, Candidate::new(cell, digit));
                let units = [
                    Unit::of_cell(cell),
                    Unit::of_house(square, digit),
                    Unit::of_house(row, digit),
                    Unit::of_house(column, digit),
                ];
                for unit in units {
                    self.member_lists[unit][state.tallies[unit].len()..][..4].fill(id);
                    state.tallies[unit] = state.tallies[unit].with(id);
                    self.members[unit] |= Ids::one(id);
                }
                self.of_digit[digit] |= Ids::one(id);
                (self.candidates[id], self.units[id]) = (candidate, units);
                self.ids[candidate.slot()] = id;
                self.len += 1;
            }
        }
        state.alive = self.of_digit.iter().fold(Ids::NONE, |all, &ids| all | ids);
        *self.sizes = state.tallies.clone();
        for id in 0..self.len {
            self.link(marks, id);
        }
    }

    #[inline(always)]
    fn link(&mut self, marks: &Marks, id: Id) {
        let [cell, square, row, column] = self.units[id].map(|unit| self.members[unit]);
        self.weak[id] = (cell | square | row | column) - Ids::one(id);
        let (cell, digit) = (self.candidates[id].cell(), self.candidates[id].digit());
        let (list, ids, digits) = (&mut self.neighbours[id], &*self.ids, marks.digits(cell));
        let first = id - (digits & ((1 << digit) - 1)).count_ones() as Id;
        for (other, entry) in (first..).zip(&mut list.ids[..8]) {
            *entry = other + Id::from(other >= id);
        }
        let mut len = digits.count_ones() as usize - 1;
        list.in_cell = len as u8;
        let mut peers = marks.candidates[digit] - cell.alone();
        for house in cell.houses() {
            for peer in peers & house.cells() {
                list.ids[len % 32] = ids[Candidate::new(peer, digit).slot()];
                len += 1;
            }
            peers -= house.cells();
        }
        let last = list.ids[len.saturating_sub(1)];
        list.ids[len..][..3].fill(last);
        list.len = len as u8;
    }

    /// A unit's members, with up to three repeats at the end.
    #[inline(always)]
    pub fn member_fours(&self, unit: Unit) -> &[[Id; 4]] {
        &self.member_lists[unit].as_chunks().0[..self.sizes[unit].len().div_ceil(4)]
    }

    /// The id of a candidate that is in the graph.
    #[inline(always)]
    pub fn id(&self, candidate: Candidate) -> Id {
        self.ids[candidate.slot()]
    }

    /// The ids of those candidates that are in the graph.
    #[inline(always)]
    pub fn ids_of(&self, candidates: &Layers) -> Ids<W> {
        let (candidates, mut ids) = (candidates.and(&self.layers), Ids::NONE);
        for digit in bits(candidates.digits()) {
            for cell in candidates[digit] {
                ids |= Ids::one(self.id(Candidate::new(cell, digit)));
            }
        }
        ids
    }

    pub fn layers_of(&self, ids: Ids<W>) -> Layers {
        ids.iter().map(|id| self.candidates[id]).collect()
    }

    #[inline(always)]
    pub fn node(&self, claim: Claim) -> Node {
        Node { id: self.id(claim.candidate), is_on: claim.is_on }
    }

    #[inline(always)]
    pub fn claim(&self, node: Node) -> Claim {
        Claim { candidate: self.candidates[node.id], is_on: node.is_on }
    }

    /// The candidates of a candidate's cell, itself included.
    #[inline(always)]
    pub fn cell_of(&self, id: Id) -> Ids<W> {
        self.members[self.units[id][0]]
    }

    /// What a conclusion removes inside a branch, where *on* only clears the rest of its cell.
    #[inline(always)]
    pub fn removals(&self, state: &State<W>, conclusion: Node) -> Ids<W> {
        let own = Ids::one(conclusion.id);
        if conclusion.is_on { (self.cell_of(conclusion.id) & state.alive) - own } else { own }
    }
}
