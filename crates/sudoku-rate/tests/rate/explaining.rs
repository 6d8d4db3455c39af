use std::collections::HashSet;

use sudoku_core::{Cell, Grid, Symmetry};
use sudoku_rate::{Candidate, Position, Rating, Step, Technique, explain, rate};

use crate::{ESCARGOT, grid, rated, solution};

#[test]
fn each_technique_has_a_worked_example() {
    let mut shown = Vec::new();
    for example in include_str!("examples.txt").replace('\r', "").split("\n\n").skip(1) {
        let [name, _, puzzle, ..] = example.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("not an example: {example}");
        };
        let steps = explain(grid(puzzle)).unwrap();
        let step = steps.iter().find(|step| step.technique().name() == name).unwrap();
        let moves = format!("{}{}", step.placements(), step.removals());
        assert_eq!(
            format!("{name} {} {puzzle}\n{moves}\n{}", step.rating(), step.text()),
            example.trim()
        );
        shown.push(step.technique());
    }
    assert_eq!(shown, Technique::ALL[1..=Technique::DynamicChains as usize]);
}

/// The rated puzzles, shuffled so that the scans meet them in another order, and a famous one.
fn puzzles() -> impl Iterator<Item = Grid> {
    let shuffled =
        rated().zip(0..).map(|((puzzle, _), index)| Symmetry::seeded(1, index).apply(&puzzle));
    shuffled.chain([grid(ESCARGOT)])
}

#[test]
fn steps_agree_with_the_solution_and_with_the_rating() {
    for puzzle in puzzles() {
        let (solution, steps) = (solution(&puzzle), explain(puzzle).unwrap());
        let is_true = |each: &Candidate| solution.digits()[each.cell.index()] == each.digit;
        let mut position = Position::from(puzzle);
        for step in &steps {
            assert_eq!(*step.before(), position);
            assert!(step.placements().iter().all(is_true) && !step.removals().iter().any(is_true));
            assert_ne!(step.placements().is_empty(), step.removals().is_empty());
            let pattern = step.pattern();
            let named =
                [&step.placements()[..], &step.removals(), &pattern.candidates, &pattern.excluded];
            assert!(
                named
                    .concat()
                    .iter()
                    .all(|each| position.candidates(each.cell).any(|d| d == each.digit))
            );
            assert!(!pattern.candidates.is_empty());
            position = step.after();
        }
        assert_eq!(*position.digits(), solution);

        let hardest = |steps: &[Step]| steps.iter().map(Step::rating).max().unwrap_or(Rating::MIN);
        let placing = steps.iter().position(|step| !step.placements().is_empty()).unwrap();
        let rated = rate(&puzzle).unwrap();
        let expected = [hardest(&steps), hardest(&steps[..=placing]), steps[0].rating()];
        assert_eq!([rated.er, rated.ep, rated.ed], expected, "{puzzle}");
        let first_hardest = steps.iter().find(|step| step.rating() == rated.er).unwrap();
        assert_eq!(rated.technique, first_hardest.technique());
    }
}

#[test]
fn every_claim_in_a_chains_sentence_follows_from_those_before_it() {
    let mut techniques = HashSet::new();
    for step in puzzles().flat_map(|puzzle| explain(puzzle).unwrap()) {
        if step.technique() < Technique::XCycle || step.technique() == Technique::AlignedTriplet {
            continue;
        }
        let text = without_brackets(&step.text()).replacen("If ", "if ", 1);
        for case in text.split("; ").filter_map(|case| case.strip_prefix("if ")) {
            check_case(step.before(), case.split(", so ").next().unwrap(), &text);
            techniques.insert(step.technique());
        }
    }
    assert!(techniques.contains(&Technique::DynamicChainsPlus));
    assert!(techniques.contains(&Technique::NestedChains));
}

/// Keeps only the opening bracket of each inner argument.
fn without_brackets(text: &str) -> String {
    let mut depth = 0;
    let keep = |&character: &char| {
        let was_outside = depth == 0;
        depth += i32::from(character == '[') - i32::from(character == ']');
        was_outside
    };
    text.chars().filter(keep).collect()
}

/// Follows "A, then B, C and D" as a player would.
fn check_case(position: &Position, case: &str, text: &str) {
    let houses = |cell: Cell| {
        [("box", cell.box_index()), ("row", cell.row()), ("column", cell.column())]
            .map(|(kind, index)| format!("(last place in {kind} {})", index + 1))
    };
    let sees = |a: Cell, b: Cell| houses(a).iter().any(|house| houses(b).contains(house));
    let (mut ons, mut offs) = (Vec::<(Cell, u8)>::new(), HashSet::new());
    for claim in case.replace(" and ", ", ").replace("then ", "").split(", ") {
        let Some((cell, rest)) = claim.split_once(" is ").filter(|(cell, _)| cell.len() == 4)
        else {
            continue;
        };
        let Some(cell) = Cell::all().find(|each| each.to_string() == cell) else { continue };
        let (is_on, rest) = rest.strip_prefix("not ").map_or((true, rest), |rest| (false, rest));
        let (digit, ground) = (rest.as_bytes()[0] - b'0', rest[1..].trim());
        let is_left = |&(cell, digit): &(Cell, u8)| {
            position.candidates(cell).any(|each| each == digit) && !offs.contains(&(cell, digit))
        };
        let follows = match ground {
            _ if ons.is_empty() && offs.is_empty() => true,
            "[" => !is_on,
            "" => !is_on && ons.iter().any(|&(c, d)| (c == cell) != (d == digit) && sees(c, cell)),
            "(last candidate)" => !(1..=9).any(|other| other != digit && is_left(&(cell, other))),
            house => {
                let mut others =
                    Cell::all().filter(|&c| c != cell && houses(c).iter().any(|h| h == house));
                houses(cell).iter().any(|each| each == house)
                    && !others.any(|c| is_left(&(c, digit)))
            }
        };
        assert!(follows, "{claim:?} in {text}");
        if is_on {
            ons.push((cell, digit));
        } else {
            offs.insert((cell, digit));
        }
    }
    assert!(!ons.is_empty() || !offs.is_empty(), "{text}");
}

#[test]
fn a_pattern_names_what_to_colour() {
    let (puzzle, _) = rated().find(|(_, ratings)| ratings.starts_with("4.2")).unwrap();
    let steps = explain(puzzle).unwrap();
    let wing = steps.iter().find(|step| step.technique() == Technique::XyWing).unwrap();
    let pattern = wing.pattern();
    assert_eq!((pattern.cells.len(), pattern.candidates.len(), pattern.excluded.len()), (3, 6, 0));
    assert!(pattern.cells.iter().all(|cell| wing.text().contains(&cell.to_string())));
}
