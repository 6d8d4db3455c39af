//! The cells and candidates that justify a step.

use crate::Candidate;
use crate::board::{ALL_DIGITS, Cells, Layers, Marks};
use crate::chains::proof;
use crate::step::{Escape, Move, Pattern, Set};
use crate::techniques::bug;
use crate::techniques::fish::cells_of;

pub(super) fn of(marks: &Marks, found: &Move) -> super::Pattern {
    let of_set = |set: Set| marks.select(set.digits, set.cells);
    let with_escape = |layers: Layers, escape: Escape| match escape {
        Escape::NakedSet(set) | Escape::HiddenSet(set) => {
            layers.iter().chain(of_set(set).iter()).collect()
        }
        _ => layers,
    };
    let (mut cells, mut excluded) = (Cells::NONE, Layers::NONE);
    let candidates = match found.pattern {
        Pattern::Cell => Layers::from_iter(found.placement),
        Pattern::House(house) => {
            cells = house.cells();
            Layers::from_iter(found.placement)
        }
        Pattern::Intersection { digit, base, .. } => marks.select(1 << digit, base.cells()),
        Pattern::NakedSet(set) | Pattern::HiddenSet(set) => of_set(set),
        Pattern::Fish { digit, bases, .. } => marks.select(1 << digit, cells_of(bases)),
        Pattern::Wing { pivot, wings, .. } => {
            marks.select(ALL_DIGITS, wings.into_iter().chain([pivot]).collect())
        }
        Pattern::Loop { cells, digits, escape, .. } => {
            with_escape(marks.select(digits, cells), escape)
        }
        Pattern::Bug(escape) => {
            with_escape(bug::extras(marks).map_or(Layers::NONE, |(extras, _)| extras), escape)
        }
        Pattern::Aligned { cells, excluders } => marks.select(ALL_DIGITS, cells | excluders),
        Pattern::Chain(chain) => {
            let mut on = Layers::NONE;
            for link in proof::arguments(marks, chain).iter().flatten() {
                if link.claim.is_on { &mut on } else { &mut excluded }.insert(link.claim.candidate);
            }
            on
        }
    };
    super::Pattern {
        cells: (cells | candidates.cells() | excluded.cells()).map(|cell| cell.public()).collect(),
        candidates: candidates.iter().map(Candidate::from).collect(),
        excluded: excluded.without(&candidates).iter().map(Candidate::from).collect(),
    }
}
