//! The reader's invariant, against the rows that went in: each one comes out as it was or as a
//! problem on its own line, and every other line is a counted skip.

use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sudoku_core::{Grid, Symmetry};
use sudoku_io::{Answer, Dataset, Notes, ReadOptions, Reader, Rows};

use crate::pairs;
use crate::scanner::{boxed, cells};

/// More than the head that is sniffed, in the shortest layout.
const ROWS: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Accident {
    /// The puzzle loses its last cells.
    Cut(usize),
    StrayLetter(usize),
    NoPuzzle,
    NoAnswer,
    WrongAnswer,
    EmptyLineBefore,
    CommentBefore,
    CommentedOut,
    HeaderAgain,
    /// The row's line end is lost.
    Merged,
    LinesLost(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Table,
    Json,
    Lines,
    NineLines,
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    name: &'static str,
    family: Family,
    header: &'static str,
    has_answers: bool,
    /// The lines of each row that hold no part of it.
    words: u64,
    /// The row for an id, a puzzle and an answer, which may be empty.
    row: fn(usize, &str, &str) -> String,
}

fn nine(grid: &str, gap: &str, bar: &str, rule: &str) -> String {
    if grid.is_empty() { String::new() } else { boxed(grid, ".", gap, bar, rule) }
}

fn line_if_any(prefix: &str, grid: &str) -> String {
    if grid.is_empty() { String::new() } else { format!("{prefix}{grid}\n") }
}

#[rustfmt::skip]
fn kinds() -> Vec<Kind> {
    use Family::*;
    let kind = |name, family, header, has_answers, words, row| Kind { name, family, header, has_answers, words, row };
    vec![
        kind("csv", Table, "id,puzzle,solution\n", true, 0, |i, p, s| format!("{i},{p},{s}\n")),
        kind("ids like comments", Table, "id;puzzle;answer;note\r\n", true, 0, |i, p, s| format!("# {i};{p};{s};a\r\n")),
        kind("quoted notes", Table, "level,note,puzzle\n", false, 0, |_, p, _| format!("hard,\"a, \"\"b\"\"\",{p}\n")),
        kind("no header", Table, "", true, 0, |i, p, s| format!("{i}\t{p}\t{s}\n")),
        kind("lists", Table, "id,board\n", false, 0, |i, p, _| format!("{i},\"{}\"\n", cells(p, "0", ","))),
        kind("json lines", Json, "", true, 0, |i, p, s| format!("{{\"id\":{i},\"puzzle\":\"{p}\",\"solution\":\"{s}\"}}\n")),
        kind("nested records", Json, "", true, 0, |i, p, s| format!("{{\"id\":{i},\"data\":{{\"puzzle\":\"{p}\"}},\"answer\":\"{s}\"}}\n")),
        kind("chat", Json, "", true, 0, |_, p, s| format!("{{\"messages\":[{{\"role\":\"user\",\"content\":\"Solve {p} now\"}},{{\"role\":\"assistant\",\"content\":\"{s}\"}}]}}\n")),
        kind("list", Lines, "", false, 0, |_, p, _| format!("{p}\n")),
        kind("alternating lines", Lines, "", true, 0, |_, p, s| format!("{p}\n{}", line_if_any("", s))),
        kind("log", Lines, "", true, 2, |i, p, s| format!("12:00 read puzzle={p}\n{}Clues: 25\ndone, job {i}\n", line_if_any("12:01 got ", s))),
        kind("xml", Lines, "", false, 0, |i, p, _| format!("<game id=\"{i}\" data=\"{p}\"/>\n")),
        kind("sdk", NineLines, "", false, 1, |_, p, _| nine(p, "", "", "") + "\n"),
        kind("euler", NineLines, "", false, 1, |i, p, _| format!("{}Grid {i}\n", nine(p, "", "", ""))),
        kind("boxed", NineLines, "", false, 1, |_, p, _| nine(p, " ", " | ", "------+-------+------\n") + "\n"),
        kind("ruled apart", NineLines, "", false, 1, |_, p, _| nine(p, " ", " ", "") + "=====\n"),
        kind("alternating grids", NineLines, "", true, 2, |_, p, s| format!("{}\n{}\n", nine(p, "", "", ""), nine(s, "", "", ""))),
    ]
}

impl Accident {
    fn can_befall(self, kind: &Kind) -> bool {
        match self {
            Self::Cut(_) | Self::StrayLetter(_) | Self::CommentBefore | Self::EmptyLineBefore => {
                true
            }
            Self::NoPuzzle => matches!(kind.family, Family::Table | Family::Json),
            Self::NoAnswer | Self::WrongAnswer => kind.has_answers,
            Self::CommentedOut => kind.name == "list",
            Self::HeaderAgain => !kind.header.is_empty(),
            Self::Merged => {
                matches!(kind.family, Family::Table | Family::Json) || kind.name == "list"
            }
            Self::LinesLost(..) => kind.family == Family::NineLines,
        }
    }
}

fn accident() -> impl Strategy<Value = Accident> {
    use Accident::*;
    prop_oneof![
        (1..8usize).prop_map(Cut),
        (0..81usize).prop_map(StrayLetter),
        select(vec![NoPuzzle, NoAnswer, WrongAnswer, EmptyLineBefore]),
        select(vec![CommentBefore, CommentedOut, HeaderAgain, Merged]),
        (0..6usize, 1..4usize).prop_map(|(first, count)| LinesLost(first, count)),
    ]
}

/// A row's line, and its puzzle and answer unless it is a problem.
type Outcome = (u64, Option<(String, Option<String>)>);

#[derive(Default)]
struct Built {
    text: String,
    line: u64,
    rows: Vec<Outcome>,
    skipped: u64,
}

impl Built {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.line += text.matches('\n').count() as u64;
    }

    fn skip(&mut self, text: &str) {
        self.push(text);
        self.skipped += 1;
    }

    /// Adds a row that comes out as a problem, or as these grids.
    fn add(&mut self, kind: &Kind, text: &str, grids: Option<(&str, &str)>) {
        let has_answer = |answer: &&str| kind.has_answers && !answer.is_empty();
        let grids = grids.map(|(puzzle, answer)| {
            (puzzle.into(), Some(answer).filter(has_answer).map(Into::into))
        });
        self.rows.push((self.line + 1, grids));
        self.skipped += kind.words;
        self.push(text);
    }
}

fn build(kind: &Kind, seed: u64, accidents: &[(usize, Accident)]) -> Built {
    let mut built = Built::default();
    built.push(kind.header);
    let mut rows = pairs(ROWS).into_iter().enumerate().map(|(id, grids)| {
        let symmetry = Symmetry::seeded(seed, id as u64);
        let [puzzle, answer] = [grids.0, grids.1]
            .map(|grid| symmetry.apply(&grid.parse::<Grid>().unwrap()).to_string());
        (id, puzzle, answer)
    });
    while let Some((id, puzzle, answer)) = rows.next() {
        let (row, whole) = (
            |puzzle: &str, answer: &str| (kind.row)(id, puzzle, answer),
            Some((&*puzzle, &*answer)),
        );
        let accident =
            accidents.iter().find(|(at, accident)| *at == id && accident.can_befall(kind));
        match accident.map(|&(_, accident)| accident) {
            Some(Accident::Cut(cells)) if kind.family == Family::NineLines => {
                let marked = format!("{}{}", &puzzle[..81 - cells], "@".repeat(cells));
                built.add(kind, &row(&marked, &answer).replace('@', ""), None);
            }
            Some(Accident::Cut(cells)) => {
                built.add(kind, &row(&puzzle[..81 - cells], &answer), None)
            }
            Some(Accident::StrayLetter(at)) => built.add(
                kind,
                &row(&format!("{}Q{}", &puzzle[..at], &puzzle[at + 1..]), &answer),
                None,
            ),
            Some(Accident::NoPuzzle) => built.add(kind, &row("", &answer), None),
            Some(Accident::NoAnswer) => built.add(kind, &row(&puzzle, ""), Some((&puzzle, ""))),
            Some(Accident::WrongAnswer) => {
                let wrong: String = answer.chars().rev().collect();
                built.add(kind, &row(&puzzle, &wrong), Some((&puzzle, &wrong)));
            }
            Some(Accident::CommentedOut) => built.skip(&format!("# {}", row(&puzzle, &answer))),
            Some(Accident::Merged) => {
                let Some((id, next, its_answer)) = rows.next() else { break };
                built.add(
                    kind,
                    &format!(
                        "{}{}",
                        row(&puzzle, &answer).trim_end(),
                        (kind.row)(id, &next, &its_answer)
                    ),
                    None,
                );
            }
            Some(Accident::LinesLost(first, count)) => {
                let marked = format!(
                    "{}{}{}",
                    &puzzle[..9 * first],
                    "@".repeat(9 * count),
                    &puzzle[9 * (first + count)..]
                );
                let text: String = row(&marked, &answer)
                    .split_inclusive('\n')
                    .filter(|line| !line.contains('@'))
                    .collect();
                // A rule that is left above the rows, or below them, is no longer part of the grid.
                let lines: Vec<&str> = text.lines().collect();
                let (above, below) =
                    (lines[0].starts_with("--"), lines[lines.len() - 2].starts_with("--"));
                built.add(kind, &text, None);
                built.rows.last_mut().unwrap().0 += u64::from(above);
                built.skipped += u64::from(above) + u64::from(below);
            }
            other => {
                match other {
                    Some(Accident::EmptyLineBefore) => built.skip("\n"),
                    Some(Accident::CommentBefore) => built.skip("# from the archive, part 2\n"),
                    Some(Accident::HeaderAgain) => built.skip(kind.header),
                    _ => {}
                }
                built.add(kind, &row(&puzzle, &answer), whole);
            }
        }
    }
    built
}

fn read_on_threads(reader: &Reader, block_size: usize) -> (Vec<Outcome>, Notes) {
    let blocks = Mutex::new(Vec::new());
    let work = || {
        let mut rows = Rows::default();
        while let Some((number, read)) = reader.read(&mut rows, block_size) {
            read.unwrap();
            let outcomes = rows.iter().map(|row| {
                let answer = if let Answer::Grid(answer) = row.answer() {
                    Some(answer.to_string())
                } else {
                    None
                };
                (row.line(), row.grid().map(|puzzle| (puzzle.to_string(), answer)))
            });
            blocks.lock().unwrap().push((number, outcomes.collect::<Vec<_>>(), rows.notes.clone()));
        }
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(work)));
    let (mut blocks, mut notes) = (blocks.into_inner().unwrap(), Notes::default());
    blocks.sort_by_key(|block| block.0);
    blocks.iter().for_each(|block| notes.add(&block.2));
    (blocks.into_iter().flat_map(|block| block.1).collect(), notes)
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn the_rows_that_go_in_come_out(
        kind in select(kinds()),
        seed: u64,
        first in accident(),
        later in prop::collection::vec((any::<Index>(), accident()), 0..30),
        block_size in 500..20_000usize,
    ) {
        let later = later.into_iter().map(|(at, accident)| (at.index(ROWS - 1), accident));
        let accidents: Vec<_> = [(0, first)].into_iter().chain(later).collect();
        let built = build(&kind, seed, &accidents);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &built.text).unwrap();
        let reader = Reader::open(&file, &ReadOptions::default()).unwrap();
        let (rows, notes) = read_on_threads(&reader, block_size);

        let difference = (0..rows.len().max(built.rows.len())).find(|&row| rows.get(row) != built.rows.get(row));
        let shown = difference.map(|row| (rows.get(row), built.rows.get(row)));
        prop_assert_eq!(shown, None, "{} as {}", kind.name, reader.layout());
        prop_assert_eq!(notes.skipped_lines, built.skipped, "{}", kind.name);
    }
}
