//! The scale's outer loop: the first technique in its order that has a step supplies the next.

mod shortcuts;

use sudoku_core::Grid;

use self::shortcuts::is_settled;
use crate::Rating;
use crate::Technique::{self, *};
use crate::board::{Board, Cells, Digits, Houses, Layers, Marks};
use crate::chains::{Chains, Context, Stopped};
use crate::cpu::accelerated;
use crate::step::{Move, Pattern};
use crate::techniques::intersections::{self, Base, Intersection};
use crate::techniques::{aligned, bug, fish, loops, sets, singles, wings};

/// The order in which techniques are tried, which is also that of their lowest ratings.
/// [`UniqueRectangle`] stands for all unique loops, and [`XCycle`] for all static chains and
/// cycles.
#[rustfmt::skip]
const ORDER: [Technique; 33] = [
    LastCell, HiddenSingle, DirectPointing, DirectHiddenPair, NakedSingle,
    DirectHiddenTriple, Pointing, Claiming,
    NakedPair, XWing, HiddenPair, NakedTriple, Swordfish, HiddenTriple, XyWing, XyzWing,
    UniqueRectangle, NakedQuad, Jellyfish, HiddenQuad, Bug, AlignedPair,
    XCycle, AlignedTriplet, Nishio, MultipleChains, DynamicChains, DynamicChainsPlus,
    NestedChains, NestedMultipleChains, NestedDynamicChains, DoublyNestedChains, Trial,
];

#[derive(Default)]
pub(crate) struct Solver {
    pub context: Context,
    pub board: Board,
    /// The last search's steps, in order. Some techniques give only their first.
    pub moves: Vec<Move>,
    /// The candidates that are sure to go without a step harder than the hardest so far.
    dispensable: Layers,
    views: Views,
    intersections: Vec<Intersection>,
    chains: Chains,
}

/// What the search for a step has worked out about the board. The first technique in [`ORDER`] to
/// need a part brings it up to date.
#[derive(Default)]
struct Views {
    marks: Marks,
    solution: Marks,
    set_houses: Houses,
    fish_digits: Digits,
    pivots: Layers,
    /// This one lasts from step to step.
    without_triplets: Layers,
}

impl Solver {
    /// Begins a puzzle. Returns false if `solution` does not solve it.
    pub fn start(&mut self, puzzle: &Grid, solution: &Grid) -> bool {
        self.dispensable = Layers::NONE;
        accelerated!(self.context.cpu, simd => {
            self.board = Board::new(simd, puzzle, solution);
            let mut keeps_givens = true;
            for (&given, &digit) in puzzle.digits().iter().zip(solution.digits()) {
                keeps_givens &= (given == 0) | (given == digit);
            }
            keeps_givens && self.board.has_valid_solution(simd)
        })
    }

    /// Fills [`Solver::moves`] from the first technique that has a step, or leaves it empty if
    /// that would rate above `max`. The board must not be full, and [`Solver::hurry`] must have
    /// been the last to change it, with `settled`, unless that is zero.
    pub fn search(&mut self, settled: Rating, max: Rating) -> Result<(), Stopped> {
        self.moves.clear();
        for technique in ORDER {
            if technique.base_rating() > max {
                break;
            }
            if !is_settled(technique, settled) {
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
        let Self { context, board, moves, views, intersections, chains, .. } = self;
        let cpu = context.cpu;
        let size = match technique {
            DirectHiddenPair | NakedPair | XWing | HiddenPair => 2,
            DirectHiddenTriple | NakedTriple | Swordfish | HiddenTriple => 3,
            _ => 4,
        };
        let base =
            if matches!(technique, DirectPointing | Pointing) { Base::Box } else { Base::Line };
        let marks = &views.marks;
        match technique {
            LastCell => accelerated!(cpu, simd => moves.extend(singles::last_cell(simd, board))),
            HiddenSingle => accelerated!(cpu, simd => moves.extend(singles::hidden(simd, board))),
            NakedSingle => accelerated!(cpu, simd => moves.extend(singles::naked(simd, board))),
            DirectPointing => accelerated!(cpu, simd => {
                if intersections::direct_singles(simd, board).exist() {
                    intersections::find(simd, &board.candidates, base, intersections);
                    moves.extend(intersections.iter().find_map(|each| each.direct(&board.candidates)));
                }
            }),
            Pointing | Claiming => accelerated!(cpu, simd => {
                intersections::find(simd, &board.candidates, base, intersections);
                moves.extend(intersections.iter().map(|each| each.removal(&board.candidates)));
            }),
            DirectHiddenPair => accelerated!(cpu, simd => {
                views.marks.set(simd, &board.candidates);
                let houses = sets::houses_with_hidden_pair(simd, &views.marks);
                sets::direct(&views.marks, houses, 2, moves);
            }),
            DirectHiddenTriple => accelerated!(cpu, simd => {
                views.solution.set(simd, &board.solution);
                views.set_houses = sets::houses_with_any(simd, marks, &views.solution);
                sets::direct(marks, views.set_houses, 3, moves);
            }),
            NakedPair | NakedTriple | NakedQuad => accelerated!(cpu, _ => {
                sets::naked(marks, views.set_houses, size, moves);
            }),
            HiddenPair | HiddenTriple | HiddenQuad => accelerated!(cpu, _ => {
                sets::hidden(marks, views.set_houses, size, moves);
            }),
            XWing => accelerated!(cpu, simd => {
                views.fish_digits = fish::digits_with_any(simd, marks, &views.solution);
                fish::find(marks, views.fish_digits, 2, moves);
            }),
            Swordfish | Jellyfish => {
                accelerated!(cpu, _ => fish::find(marks, views.fish_digits, size, moves))
            }
            XyWing => accelerated!(cpu, _ => {
                views.pivots = wings::pivots(marks);
                moves.extend(wings::find(marks, &views.pivots, XyWing));
            }),
            XyzWing => {
                accelerated!(cpu, _ => moves.extend(wings::find(marks, &views.pivots, XyzWing)))
            }
            UniqueRectangle | UniqueLoop => {
                accelerated!(cpu, _ => moves.extend(loops::find(marks)))
            }
            Bug => accelerated!(cpu, _ => moves.extend(bug::find(marks))),
            AlignedPair => {
                accelerated!(cpu, _ => moves.extend(aligned::pair(marks, &views.pivots)))
            }
            AlignedTriplet => accelerated!(cpu, simd => {
                moves.extend(aligned::triplet(simd, marks, &mut views.without_triplets));
            }),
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
}
