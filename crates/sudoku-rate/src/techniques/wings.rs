//! Wings: a pivot {x,y} or {x,y,z} sees cells {x,z} and {y,z}, so one of them holds z.

use crate::Technique;
use crate::board::{ALL_DIGITS, Cell, Cells, Digit, Layers, Marks, bits};
use crate::step::{Move, Pattern};

/// For each digit z, the cells that see a cell {y,z} for each of their other candidates y. Such a
/// cell is the pivot of a wing if it is small enough, and is half of an aligned pair if not.
#[inline(always)]
pub(crate) fn pivots(marks: &Marks) -> Layers {
    let mut seeing = [[Cells::NONE; 9]; 9];
    for cell in marks.twos_and_threes().0 {
        let digits = marks.digits(cell);
        let (low, high) = (digits.trailing_zeros() as Digit, digits.ilog2() as Digit);
        seeing[low][high] |= cell.peers();
    }
    let mut pivots = Layers::product(ALL_DIGITS, marks.empty);
    for high in 1..9 {
        for low in 0..high {
            pivots[low] -= marks.candidates[high] - seeing[low][high];
            pivots[high] -= marks.candidates[low] - seeing[low][high];
        }
    }
    pivots
}

/// The first wing of `technique`, by pivot and then by wings in the pivot's peer order.
#[inline(always)]
pub(crate) fn find(marks: &Marks, pivots: &Layers, technique: Technique) -> Option<Move> {
    let (twos, threes) = marks.twos_and_threes();
    let cells = match technique {
        Technique::XyWing => twos & pivots.without(&marks.candidates).cells(),
        _ => threes & pivots.and(&marks.candidates).cells(),
    };
    for pivot in cells {
        let (digits, near) = (marks.digits(pivot), twos & pivot.peers());
        let mut wings = Vec::new();
        for digit in bits(pivots.digits_at(pivot)) {
            let (others, holders) = (digits & !(1 << digit), marks.candidates[digit]);
            if others.count_ones() != 2 {
                continue;
            }
            let [low, high] = [others.trailing_zeros(), others.ilog2()]
                .map(|other| near & holders & marks.candidates[other as Digit]);
            let targets = if holders.has(pivot) { holders & pivot.peers() } else { holders };
            for a in low {
                for b in high {
                    let victims = targets & a.peers() & b.peers();
                    if victims.exist() {
                        wings.extend([([a, b], digit, victims), ([b, a], digit, victims)]);
                    }
                }
            }
        }
        let turn = |wing: Cell| pivot.peers_among(near).position(|cell| cell == wing);
        if let Some(&(wings, digit, victims)) =
            wings.iter().min_by_key(|(wings, ..)| wings.map(turn))
        {
            let removals = Layers::product(1 << digit, victims);
            return Some(Move::removing(
                technique,
                Pattern::Wing { pivot, wings, digit },
                removals,
            ));
        }
    }
    None
}
