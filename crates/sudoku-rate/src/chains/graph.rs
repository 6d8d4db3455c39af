//! The candidates of a position, numbered without gaps, and the links between them.

use std::ops::{Index, IndexMut};

use crate::board::{ALL_DIGITS, Candidate, Cell, Digit, Digits, House, Layers, Marks, bits};
use crate::step::Claim;

/// A candidate's number in a [`Graph`]. Numbers go by cell and then digit.
pub(super) type Id = u16;

/// A table on the heap whose length is a power of two, so that a mask replaces the bounds check.
pub(super) struct Table<T, const N: usize>(pub Box<[T; N]>);

/// An entry for each [`Id`].
pub(super) type ById<T> = Table<T, 1024>;

/// An entry for each [`Unit`].
pub(super) type ByUnit<T> = Table<T, 512>;

impl<T: Clone + Default, const N: usize> Default for Table<T, N> {
    fn default() -> Self {
        Self(vec![T::default(); N].try_into().ok().expect("the vector has N entries"))
    }
}

impl<T, I: Into<usize>, const N: usize> Index<I> for Table<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.0[index.into() % N]
    }
}

impl<T, I: Into<usize>, const N: usize> IndexMut<I> for Table<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.0[index.into() % N]
    }
}

/// Candidates of which exactly one is true: those of a cell, or those of a digit in a house.
///
/// Any two members are *weakly* linked: if one is on, the other is off. The members of a unit of
/// two are also *strongly* linked: if one is off, the other is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unit(u16);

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

    /// The house and the digit, unless this is a cell.
    #[inline(always)]
    pub fn house(self) -> Option<(House, Digit)> {
        let index = usize::from(self.0).checked_sub(Self::CELLS)?;
        Some((House((index % 27) as u8), index / 27))
    }

    /// Adds every candidate that could be a member.
    #[inline(always)]
    pub(super) fn add_to(self, layers: &mut Layers) {
        match self.house() {
            Some((house, digit)) => layers[digit] |= house.cells(),
            None => (0..9).for_each(|digit| layers[digit] |= Cell(self.0 as u8).alone()),
        }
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

    #[inline(always)]
    pub fn len(self) -> usize {
        usize::from(self.0 / Self::ONE)
    }

    #[inline(always)]
    pub fn without(self, id: Id) -> Self {
        Self((self.0 ^ id).wrapping_sub(Self::ONE))
    }

    #[inline(always)]
    pub fn sole(self) -> Option<Id> {
        (self.len() == 1).then_some(self.0 % Self::ONE)
    }
}

/// A candidate of a [`Graph`] with a sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    pub id: Id,
    pub is_on: bool,
}

impl Node {
    #[inline(always)]
    pub fn on(id: Id) -> Self {
        Self { id, is_on: true }
    }

    #[inline(always)]
    pub fn off(id: Id) -> Self {
        Self { id, is_on: false }
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// A number below twice the graph's length.
    #[inline(always)]
    pub fn index(self) -> usize {
        2 * usize::from(self.id) + usize::from(self.is_on)
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub len: Id,
    pub candidates: ById<Candidate>,
    /// Each candidate's cell, box, row and column: the order in which links are followed.
    pub units: ById<[Unit; 4]>,
    pub tallies: ByUnit<Tally>,
    members: ByUnit<[Id; 16]>,
    ids: Table<Id, { Candidate::SLOTS }>,
}

impl Graph {
    /// Takes the candidates of `digits`. With one digit, only links within houses remain.
    #[inline(always)]
    pub fn build(&mut self, marks: &Marks, digits: Digits) {
        self.tallies.0[..Unit::COUNT].fill(Tally(0));
        let cells = match digits {
            ALL_DIGITS => marks.empty,
            _ => marks.select(digits, marks.empty).cells(),
        };
        let mut id = 0;
        for cell in cells {
            let [square, row, column] = cell.houses();
            for digit in bits(marks.digits(cell) & digits) {
                let candidate = Candidate::new(cell, digit);
                let units = [
                    Unit::of_cell(cell),
                    Unit::of_house(square, digit),
                    Unit::of_house(row, digit),
                    Unit::of_house(column, digit),
                ];
                for unit in units {
                    let tally = self.tallies[unit];
                    self.members[unit][tally.len()] = id;
                    self.tallies[unit] = Tally((tally.0 ^ id) + Tally::ONE);
                }
                (self.candidates[id], self.units[id]) = (candidate, units);
                self.ids[candidate.slot()] = id;
                id += 1;
            }
        }
        self.len = id;
    }

    /// The id of a candidate that is in the graph.
    #[inline(always)]
    pub fn id(&self, candidate: Candidate) -> Id {
        self.ids[candidate.slot()]
    }

    #[inline(always)]
    pub fn node(&self, claim: Claim) -> Node {
        Node { id: self.id(claim.candidate), is_on: claim.is_on }
    }

    #[inline(always)]
    pub fn claim(&self, node: Node) -> Claim {
        Claim { candidate: self.candidates[node.id], is_on: node.is_on }
    }

    #[inline(always)]
    pub fn members(&self, unit: Unit) -> &[Id] {
        &self.members[unit][..self.tallies[unit].len()]
    }

    /// The number of candidates in a candidate's cell.
    #[inline(always)]
    pub fn cell_size(&self, id: Id) -> usize {
        self.tallies[self.units[id][0]].len()
    }

    /// The other member of a unit of two.
    #[inline(always)]
    pub fn partner(&self, id: Id, unit: Unit) -> Option<Id> {
        self.tallies[unit].without(id).sole()
    }
}
