//! Wings: a pivot {x,y} or {x,y,z} sees cells {x,z} and {y,z}, so one of them holds z.

use crate::Technique;
use crate::board::{Cells, Marks, bits};
use crate::step::{Move, Pattern};

/// The first wing of `technique`, by pivot and then by wings in the pivot's peer order.
#[inline(always)]
pub(crate) fn find(marks: &Marks, technique: Technique) -> Option<Move> {
    let (twos, threes) = marks.twos_and_threes();
    let pivots = if technique == Technique::XyWing { twos } else { threes };
    for pivot in pivots {
        let (digits, near) = (marks.digits(pivot), twos & pivot.peers());
        let (mut one, mut two) = (Cells::NONE, Cells::NONE);
        for digit in bits(digits) {
            two |= one & marks.candidates[digit];
            one |= marks.candidates[digit];
        }
        let wings = near & if technique == Technique::XyWing { one - two } else { two };
        if !wings.several() {
            continue;
        }
        for first in pivot.peers_among(wings) {
            for second in pivot.peers_among(wings) {
                let (a, b) = (marks.digits(first), marks.digits(second));
                if a == b || (a | b) != (digits | (a & b)) || a & b == 0 {
                    continue;
                }
                let digit = (a & b).trailing_zeros() as usize;
                let holders = first.alone() | second.alone() | pivot.alone();
                let victims = (holders & marks.candidates[digit]).common_peers();
                if (victims & marks.candidates[digit]).exist() {
                    let pattern = Pattern::Wing { pivot, wings: [first, second], digit };
                    return Some(Move::removing(technique, pattern, marks.select(a & b, victims)));
                }
            }
        }
    }
    None
}
