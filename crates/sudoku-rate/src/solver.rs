//! The scale's outer loop: the first technique in its order that has a step supplies the next.

use fearless_simd::Simd;

use crate::Rating;
use crate::Technique::{self, *};
use crate::board::{Board, Cells, Digits, Houses, Marks};
use crate::chains::{Chains, Context, Stopped};
use crate::cpu::accelerated;
use crate::step::{Move, Pattern};
use crate::techniques::intersections::{self, Base, Intersection};
use crate::techniques::{aligned, bug, fish, loops, sets, singles, wings};

/// The order in which techniques are tried, which is also that of their lowest ratings.
/// [`UniqueRectangle`] stands for all unique loops, and [`XCycle`] for all static chains and
/// cycles.
#[rustfmt::skip]
const ORDER: [Technique; 34] = [
    LastCell, HiddenSingle, DirectPointing, DirectClaiming, DirectHiddenPair, NakedSingle,
    DirectHiddenTriple, Pointing, Claiming,
    NakedPair, XWing, HiddenPair, NakedTriple, Swordfish, HiddenTriple, XyWing, XyzWing,
    UniqueRectangle, NakedQuad, Jellyfish, HiddenQuad, Bug, AlignedPair,
    XCycle, AlignedTriplet, Nishio, MultipleChains, DynamicChains, DynamicChainsPlus,
    NestedChains, NestedMultipleChains, NestedDynamicChains, DoublyNestedChains, Trial,
];

/// Up to here, a step stays valid whatever else is done first, or gives way to easier steps that
/// do as much. So any order of these steps stalls in the same position.
pub(crate) const ORDER_FREE: Rating = XyzWing.base_rating();

#[derive(Default)]
pub(crate) struct Solver {
    pub context: Context,
    pub board: Board,
    /// The last search's steps, in order. Some techniques give only their first.
    pub moves: Vec<Move>,
    views: Views,
    intersections: Vec<Intersection>,
    chains: Chains,
}

/// Other forms of the board. Most steps need none, so they are brought up to date on demand.
#[derive(Default)]
struct Views {
    marks: Marks,
    solution: Marks,
    set_houses: Option<Houses>,
    fish_digits: Option<Digits>,
}

impl Solver {
    /// Fills [`Solver::moves`] from the first technique that has a step, or leaves it empty if
    /// that would rate above `max`. The board must not be full, and [`Solver::settle`] must have
    /// been called with `settled`, unless that is zero.
    pub fn search(&mut self, settled: Rating, max: Rating) -> Result<(), Stopped> {
        self.moves.clear();
        (self.views.set_houses, self.views.fish_digits) = (None, None);
        for technique in ORDER {
            if technique.base_rating() > max {
                break;
            }
            let is_settled = match technique {
                LastCell | NakedSingle | Pointing | Claiming => settled >= technique.base_rating(),
                HiddenSingle => settled >= singles::IN_LINE,
                DirectPointing => settled >= Pointing.base_rating(),
                DirectClaiming => settled >= Claiming.base_rating(),
                _ => false,
            };
            if !is_settled {
                self.try_technique(technique)?;
                if !self.moves.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn try_technique(&mut self, technique: Technique) -> Result<(), Stopped> {
        let Self { context, board, moves, views, intersections, chains } = self;
        let cpu = context.cpu;
        let size = match technique {
            DirectHiddenPair | NakedPair | XWing | HiddenPair => 2,
            DirectHiddenTriple | NakedTriple | Swordfish | HiddenTriple => 3,
            _ => 4,
        };
        let base =
            if matches!(technique, DirectPointing | Pointing) { Base::Box } else { Base::Line };
        // Direct hidden pairs come before anything else that needs the marks, and update them.
        let marks = &views.marks;
        match technique {
            LastCell => accelerated!(cpu, _ => moves.extend(singles::last_cell(board))),
            HiddenSingle => accelerated!(cpu, simd => {
                let mut found = singles::hidden(simd, board, technique.base_rating());
                if found.is_none() {
                    found = singles::hidden(simd, board, singles::IN_LINE);
                }
                moves.extend(found);
            }),
            NakedSingle => accelerated!(cpu, simd => moves.extend(singles::naked(simd, board))),
            DirectPointing | DirectClaiming => accelerated!(cpu, simd => {
                intersections::find(simd, &board.candidates, base, intersections);
                for each in intersections.iter() {
                    moves.extend(each.direct(&board.candidates));
                }
            }),
            Pointing | Claiming => accelerated!(cpu, simd => {
                intersections::find(simd, &board.candidates, base, intersections);
                moves.extend(intersections.iter().map(|each| each.removal(&board.candidates)));
            }),
            DirectHiddenPair | DirectHiddenTriple => accelerated!(cpu, simd => {
                let houses = views.set_houses(simd, board);
                sets::direct(&views.marks, houses, size, moves);
            }),
            NakedPair | NakedTriple | NakedQuad => accelerated!(cpu, _ => {
                sets::naked(marks, views.set_houses.unwrap_or_default(), size, moves);
            }),
            HiddenPair | HiddenTriple | HiddenQuad => accelerated!(cpu, _ => {
                sets::hidden(marks, views.set_houses.unwrap_or_default(), size, moves);
            }),
            XWing | Swordfish | Jellyfish => accelerated!(cpu, simd => {
                let digits = views.fish_digits(simd);
                fish::find(&views.marks, digits, size, moves);
            }),
            XyWing | XyzWing => accelerated!(cpu, _ => moves.extend(wings::find(marks, technique))),
            UniqueRectangle | UniqueLoop => {
                accelerated!(cpu, _ => moves.extend(loops::find(marks)))
            }
            Bug => accelerated!(cpu, _ => moves.extend(bug::find(marks))),
            AlignedPair => accelerated!(cpu, _ => moves.extend(aligned::pair(marks))),
            AlignedTriplet => accelerated!(cpu, _ => moves.extend(aligned::triplet(marks))),
            Nothing | Trial => {
                moves.push(Move::placing(Trial, Pattern::Cell, board.answer(board.empty.first())));
            }
            _ => moves.extend(chains.find(context, marks, technique)?),
        }
        Ok(())
    }

    /// Makes the first `count` of [`Solver::moves`].
    pub fn apply(&mut self, count: usize) {
        let (board, mut filled) = (&mut self.board, Cells::NONE);
        accelerated!(self.context.cpu, simd => {
            for found in &self.moves[..count] {
                board.candidates = board.candidates.without(&found.removals);
                filled |= found.placement.map_or(Cells::NONE, |placed| placed.cell().alone());
            }
            board.fill(simd, filled);
        });
    }

    /// Takes all singles and intersections rated up to `rating`, many at a time, until none is
    /// left. `rating` must be at least that of a hidden single.
    pub fn settle(&mut self, rating: Rating) {
        let board = &mut self.board;
        accelerated!(self.context.cpu, simd => {
            while board.empty.exist() {
                let mut singles = singles::up_to(simd, board, rating);
                if singles.is_empty() && rating < singles::IN_LINE {
                    singles = singles::last_cells(board);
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

/// Makes the removals of all intersections rated up to `rating`, and says if there were any.
#[inline(always)]
fn remove_intersections<S: Simd>(simd: S, board: &mut Board, rating: Rating) -> bool {
    let mut left = board.candidates;
    for (technique, base) in [(Pointing, Base::Box), (Claiming, Base::Line)] {
        if rating >= technique.base_rating() {
            let [in_columns, in_rows] = intersections::victims(simd, &board.candidates, base);
            left = left.without(&in_columns).without(&in_rows);
        }
    }
    let is_changed = !board.candidates.without(&left).is_empty();
    board.candidates = left;
    is_changed
}

impl Views {
    #[inline(always)]
    fn set_houses<S: Simd>(&mut self, simd: S, board: &Board) -> Houses {
        if self.set_houses.is_none() {
            self.marks.update(&board.candidates);
            self.solution.update(&board.solution);
            self.set_houses = Some(sets::houses_with_any(simd, &self.marks, &self.solution));
        }
        self.set_houses.unwrap_or_default()
    }

    #[inline(always)]
    fn fish_digits<S: Simd>(&mut self, simd: S) -> Digits {
        if self.fish_digits.is_none() {
            self.fish_digits = Some(fish::digits_with_any(simd, &self.marks, &self.solution));
        }
        self.fish_digits.unwrap_or_default()
    }
}
