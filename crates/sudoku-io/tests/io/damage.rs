use std::io::Cursor;

use sudoku_io::{MAX_RECORD_BYTES, ReadOptions, Reader, parse_grid};

use crate::{file, open, pairs, read, refusal, rows_of};

fn assert_contains(message: &str, part: &str) {
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}

#[test]
fn lost_zeros_are_restored_only_when_the_answer_confirms_them() {
    let number = |puzzle: &str| puzzle.replace('.', "0").trim_start_matches('0').to_owned();
    let text = file(40, "quizzes,solutions\n", |_, p, s| format!("{},{s}\n", number(p)));
    let expected: Vec<_> = pairs(40).iter().map(|(puzzle, _)| Ok(puzzle.to_string())).collect();
    assert_eq!(read(&text).into_iter().map(|row| row.puzzle).collect::<Vec<_>>(), expected);
    let damaged = pairs(40).iter().filter(|(puzzle, _)| puzzle.starts_with('.')).count();
    assert_eq!(
        open(&text).unwrap().batches().next().unwrap().unwrap().notes.restored_zeros,
        damaged as u64
    );

    let wrong_answer = pairs(41)[40].1;
    for answer in ["", wrong_answer] {
        let rows =
            read(file(40, "quizzes,solutions\n", |_, p, _| format!("{},{answer}\n", number(p))));
        let faults: Vec<_> = rows.into_iter().filter_map(|row| row.puzzle.err()).collect();
        assert_eq!(faults.len(), damaged);
        assert_contains(&faults[0], "pandas");
    }
}

#[test]
fn a_file_with_no_puzzle_says_what_it_seems_to_be() {
    let sixteen = "1.3.5.7.9.B.D.F.".repeat(16);
    for (text, what) in [
        ("", "empty"),
        (" \r\n\n", "empty"),
        ("# only a comment\n", "no rows"),
        ("Dear reader, hello\n", "nothing here has 81 cells"),
        ("quizzes,solutions\n4.30021E+78,8.64371E+80\n", "in:2: no puzzle found: a spreadsheet"),
        ("a;b\n4,30021E+78;8,64371E+80\n", "spreadsheet"),
        (&file(3, "", |_, _, s| format!("4.3E+78,{s}\n")), "spreadsheet"),
        (
            &file(3, "a,b\n", |_, p, s| format!("{},{s}\n", &p[1..])),
            "in:2: no puzzle found: expected 81 cells, found 80",
        ),
        (&"12345678.\n".repeat(8), "in:1: no puzzle found: this grid has 8 rows"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a\0b\0", "binary"),
        (&sixteen, "16x16"),
        (&"1 0 3 0 5 0 7 0 9 0 11 0 13 0 15 0\n".repeat(16), "16x16"),
    ] {
        assert_contains(&refusal(text), what);
    }
}

#[test]
fn padding_never_makes_up_for_a_lost_cell() {
    let short = &pairs(1)[0].0[1..];
    for text in [
        format!("{short} "),
        format!(" {short}"),
        format!("{} 5", &short[1..]),
        format!("{short} 5"),
    ] {
        assert!(parse_grid(text.as_bytes()).is_err(), "{text:?}");
    }
}

#[test]
fn a_list_of_the_wrong_shape_is_not_a_grid() {
    let list = |lengths: [usize; 9], cell: &str, gap: &str| {
        let rows = lengths.map(|length| format!("[{}]", vec![cell; length].join(gap)));
        parse_grid(format!("[{}]", rows.join(gap)).as_bytes())
    };
    for gap in [",", " "] {
        assert!(list([9; 9], "0", gap).is_ok());
        assert!(list([8, 10, 9, 9, 9, 9, 9, 9, 9], "0", gap).is_err());
        assert!(["10", "-1", "265", "1.5"].iter().all(|cell| list([9; 9], cell, gap).is_err()));
    }
}

#[test]
fn a_damaged_grid_does_not_shift_the_next_one() {
    let grid = |puzzle: &str| {
        (0..9).map(|row| format!("{}\n", &puzzle[9 * row..][..9])).collect::<String>()
    };
    let [a, b, c] = [0, 1, 2].map(|index| grid(pairs(3)[index].0));
    for (text, fault) in [
        (format!("{a}\n{}\n{c}", &b[10..]), "8 rows"),
        (format!("Grid 1\n{a}Grid 2\n{}Grid 3\n{c}", &b[30..]), "6 rows"),
        (format!("{a}{}{c}", &b[1..]), "row 1 of this grid"),
        (format!("{a}Q{}{c}", &b[1..]), "row 1 of this grid"),
    ] {
        let rows = read(text);
        assert_contains(rows[1].puzzle.as_ref().unwrap_err(), fault);
        assert_eq!((rows.len(), rows[2].puzzle.as_deref()), (3, Ok(pairs(3)[2].0)));
    }
}

#[test]
fn input_past_a_limit_is_refused_with_its_line() {
    let good = |count| file(count, "puzzle,note\n", |_, p, _| format!("{p},a\n"));
    let puzzle = pairs(1)[0].0;
    let huge = "a".repeat(MAX_RECORD_BYTES);
    assert_eq!(read(format!("{}{puzzle},{}\n", good(3), &huge[82..])).len(), 4);
    for count in [3, 900] {
        let (start, line) = (good(count), count + 2);
        assert_contains(
            &refusal(format!("{start}{puzzle},{huge}\n")),
            &format!("in:{line}: this record is longer"),
        );
        assert_contains(
            &refusal(format!("{start}{puzzle},\"a\n{start}")),
            &format!("in:{line}: a quote opens here"),
        );
        assert_contains(
            &refusal(format!("{start}{puzzle},\"a\n{puzzle},\"b\"\n")),
            &format!("in:{line}: a quote opens here"),
        );
        assert_contains(
            &refusal(format!("{start}{puzzle}{}\n", ",".repeat(2000))),
            &format!("in:{line}: this record has more"),
        );
    }
    assert_contains(
        &refusal(format!("puzzle,note\n{puzzle},\"a\n{puzzle},b\n")),
        "in:2: a quote opens here",
    );
    assert_contains(&refusal(huge.repeat(3)), "in:1: this record is longer");
    assert_contains(&refusal("[".repeat(100_000)), "in:1: JSON is nested deeper");
    assert_contains(
        &refusal(format!("{{\"puzzle\":\"{puzzle}\"}}\n{}\n", "[".repeat(100_000))),
        "in:2: JSON is nested deeper",
    );
}

#[test]
fn json_that_is_cut_short_or_uneven_is_an_error() {
    let items = file(3, "[", |_, p, _| format!("\"{p}\",\n"));
    assert_contains(&refusal(&items), "cut short");
    assert_contains(&refusal(format!("{items}\"..3")), "cut short");
    assert_contains(
        &refusal(format!("{{\"puzzles\":{items}1], \"solutions\":{items}1, 2]}}")),
        "\"solutions\" has 5 values, but \"puzzles\" has 4",
    );
}

#[test]
fn a_wrong_count_line_and_skipped_titles_are_mentioned() {
    let reader = open(file(2, "3\n", |_, p, _| format!("{p}\nHard\n"))).unwrap();
    let notes = reader.batches().next().unwrap().unwrap().notes;
    assert_eq!((notes.skipped_lines, notes.first_skipped_line), (3, Some(1)));
    assert_eq!(reader.layout().declared_rows, Some(3));
}

#[test]
fn solutions_after_all_the_puzzles_are_refused_however_far_down_they_start() {
    type Line = fn(&str) -> String;
    let kinds: [(&str, Line); 3] = [
        ("", |grid| format!("{grid}\n")),
        ("id,puzzle\n", |grid| format!("7,{grid}\n")),
        ("", |grid| format!("{{\"puzzle\": \"{grid}\"}}\n")),
    ];
    for (head, row) in kinds {
        for count in [5, 2000] {
            let text = file(count, head, |_, puzzle, _| row(puzzle))
                + &file(count, "", |_, _, solution| row(solution));
            let line = head.lines().count() + count + 1;
            assert!(refusal(&text).starts_with(&format!("in:{line}: the full grids from here on")));

            let options = ReadOptions { pairs: Some(false), ..Default::default() };
            let reader = Reader::from_stream("in", Cursor::new(text), &options);
            assert_eq!(rows_of(&reader.unwrap(), 1 << 16).unwrap().len(), 2 * count);
        }
    }
}

#[test]
fn one_solved_grid_among_test_cases_is_a_puzzle() {
    let text = file(5, "", |_, puzzle, _| format!("{puzzle}\n")) + pairs(1)[0].1;
    assert!(read(text).iter().map(|row| row.puzzle.is_ok()).eq([true; 6]));
}
