//! Ways to reach the hardest step without taking every step before and after it. Each gives
//! exactly the rating that one step at a time would.

use fearless_simd::Simd;

use super::Solver;
use crate::Rating;
use crate::Technique::{self, *};
use crate::board::{Board, Cells};
use crate::cpu::accelerated;
use crate::techniques::intersections::{self, Base};
use crate::techniques::singles;

/// Up to here, a step stays valid whatever else is done first, or gives way to easier steps that
/// do as much. So any order of these steps stalls in the same position.
const ORDER_FREE: Rating = XyzWing.base_rating();

/// Whether [`Solver::settle`] with `rating` takes every step of a technique.
#[inline(always)]
pub(super) fn is_settled(technique: Technique, rating: Rating) -> bool {
    match technique {
        LastCell => rating >= HiddenSingle.base_rating(),
        HiddenSingle => rating >= singles::IN_LINE,
        DirectPointing | NakedSingle | Pointing | Claiming => rating >= technique.base_rating(),
        _ => false,
    }
}

impl Solver {
    /// Takes the step just found, and many others that cannot change the puzzle's rating.
    /// `hardest` is the highest rating so far, which must be at least a hidden single's. Returns
    /// false instead if no later step can rate higher.
    pub fn hurry(&mut self, hardest: Rating) -> bool {
        let (technique, rating) = (self.moves[0].technique, self.moves[0].rating);
        match technique {
            XCycle | YCycle | XChain | Cycle | Chain if self.is_sure_to_finish(hardest) => {
                return false;
            }
            _ if rating > ORDER_FREE => self.apply(1),
            _ if technique == HiddenSingle || is_settled(technique, hardest) => {}
            _ => self.apply(self.moves.len()),
        }
        self.settle(hardest);
        true
    }

    /// The scale takes one chain at a time. But a chain stays valid until its victim has gone, and
    /// nothing harder is tried meanwhile. So if the chains up to `hardest` would finish the puzzle
    /// all at once, no harder step will come.
    fn is_sure_to_finish(&mut self, hardest: Rating) -> bool {
        let victims = self.chains.victims(self.context.cpu, &self.views.marks, hardest);
        self.dispensable = self.dispensable.with(&victims).with(&self.moves[0].removals);
        let board = self.board.clone();
        self.board.candidates = board.candidates.without(&self.dispensable);
        self.settle(hardest);
        std::mem::replace(&mut self.board, board).empty.is_empty()
    }

    /// Takes the singles and intersections rated up to `rating`, many at a time, until none is
    /// left.
    fn settle(&mut self, rating: Rating) {
        let board = &mut self.board;
        accelerated!(self.context.cpu, simd => {
            while board.empty.exist() {
                let mut singles = singles::up_to(simd, board, rating);
                if singles.is_empty() {
                    singles = other_placements(simd, board, rating);
                }
                if singles.exist() {
                    board.fill(simd, singles);
                } else if !remove_intersections(simd, board, rating) {
                    break;
                }
            }
        });
    }
}

/// The placements that are allowed before the techniques that would include them.
#[inline(always)]
fn other_placements<S: Simd>(simd: S, board: &Board, rating: Rating) -> Cells {
    if rating < singles::IN_LINE {
        singles::last_cells(simd, board)
    } else if (DirectPointing.base_rating()..Pointing.base_rating()).contains(&rating) {
        intersections::direct_singles(simd, board)
    } else {
        Cells::NONE
    }
}

/// Makes the removals of all intersections rated up to `rating`, and says if there were any.
#[inline(always)]
fn remove_intersections<S: Simd>(simd: S, board: &mut Board, rating: Rating) -> bool {
    for (technique, base) in [(Pointing, Base::Box), (Claiming, Base::Line)] {
        if rating >= technique.base_rating() {
            let [in_columns, in_rows] = intersections::victims(simd, &board.candidates, base);
            let victims = in_columns.with(&in_rows);
            if !victims.is_empty() {
                board.candidates = board.candidates.without(&victims);
                return true;
            }
        }
    }
    false
}
