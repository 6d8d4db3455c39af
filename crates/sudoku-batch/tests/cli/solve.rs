use sudoku_core::Backend;

use crate::{PUZZLE, SOLUTION, Sandbox, column, dataset, grid, head, mixed, pipe};

#[test]
fn solves_a_shipped_dataset_and_reports_on_it() {
    let sandbox = Sandbox::with(&[("in.csv", &dataset("minimal"))]);
    sandbox
        .run("solve in.csv -o out.csv --report r.json -j 2")
        .exits(0)
        .says("3,000 solved")
        .says("2 threads");
    assert_eq!(
        column(&sandbox.read("out.csv"), "solution"),
        column(&dataset("minimal"), "solution")
    );
    let report = sandbox.json("r.json");
    assert_eq!((&report["rows"], &report["statuses"]["solved"]), (&3000.into(), &3000.into()));
    assert_eq!(report["backend"], Backend::best().name());
    assert_eq!(sandbox.run("solve in.csv -q").exits(0).stderr, "");
}

#[test]
fn every_row_gets_its_status_and_every_problem_its_line() {
    let ran = pipe("solve", &mixed())
        .exits(1)
        .prints("puzzle,solution,status,id\n")
        .prints("'=1+1,,malformed,e\n");
    assert_eq!(
        ran.column("status"),
        ["solved", "multiple", "unsolvable", "invalid", "malformed", "mismatch"]
    );
    let solutions = ran.column("solution");
    assert!(grid(&solutions[1]).solves(&grid(&ran.column("puzzle")[1])));
    assert_eq!(solutions[2..], ["", "", "", SOLUTION]);
    ran.says("<stdin>:5: invalid: digit 5 is twice in one row, at r1c1 and r1c3")
        .says("<stdin>:7: mismatch: the stored answer 134678912");
}

#[test]
fn first_says_found_and_still_catches_a_wrong_answer() {
    let ran = pipe("solve --first", &mixed()).exits(1);
    assert_eq!(
        ran.column("status"),
        ["found", "found", "unsolvable", "invalid", "malformed", "mismatch"]
    );
    assert_eq!(
        pipe("solve --first", &head("multiple", 200)).exits(0).column("status"),
        ["found"; 200]
    );
}

#[test]
fn count_and_guesses_add_columns_and_colliding_names_get_a_prefix() {
    let input =
        format!("puzzle,count,status\n{PUZZLE},x,\"y,\"\"\n\"\n{},,\nbad,,\n", ".".repeat(81));
    let ran = pipe("solve --count 1000 --guesses", &input)
        .prints("puzzle,solution,status,count,guesses,input_count,input_status\n");
    assert_eq!(ran.column("count"), ["1", "1000", ""]);
    assert_eq!(ran.column("input_status")[0], "y,\"\n");
    let capped = pipe("solve --count 1", &input);
    assert_eq!(
        (&capped.column("status")[1][..], &capped.column("count")[1][..]),
        ("multiple", "1")
    );
}

#[test]
fn the_bytes_are_the_same_for_every_thread_count_and_simd_backend() {
    let input =
        [head("hard", 100), head("multiple", 1500), head("unsolvable", 600), head("easy", 600)]
            .concat();
    let sandbox = Sandbox::with(&[("in.csv", &input)]);
    let expected = sandbox
        .pipe("solve --guesses --count 50 -j 1", &input)
        .exits(1)
        .says("and 2,090 more rows")
        .stdout;
    assert_eq!(expected.lines().count(), 2801);
    for backend in Backend::available().filter(|&backend| backend != Backend::Reference) {
        for threads in [2, 64] {
            assert!(
                sandbox
                    .run(&format!(
                        "solve in.csv --guesses --count 50 -j {threads} --backend {backend}"
                    ))
                    .stdout
                    == expected
            );
        }
    }
}

#[test]
fn the_reference_backend_gives_the_same_solutions() {
    let input = head("easy", 50);
    assert_eq!(
        pipe("solve --backend reference", &input).exits(0).says("reference").stdout,
        pipe("solve", &input).stdout
    );
}

#[test]
fn one_puzzle_can_be_given_as_a_flag() {
    let (dashes, zeros) =
        (PUZZLE.replacen("53", "..", 1).replace('.', "-"), PUZZLE.replace('.', "0"));
    pipe(&format!("solve --puzzle {PUZZLE} --blank 0"), "")
        .exits(0)
        .prints(&format!("{zeros},{SOLUTION},solved\n"));
    pipe(&format!("solve --puzzle {dashes}"), "").prints("\n....7....6");
    pipe("solve --puzzle 53..7", "").exits(2).says("expected 81 cells, found 5");
}

#[test]
fn what_cannot_run_exits_with_2() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    pipe(&format!("solve --backend {foreign}"), PUZZLE).exits(2).says("this CPU cannot run");
    pipe("solve missing.csv", "").exits(2).says("missing.csv: ");
    pipe("solve", "").exits(2).says("empty");
    pipe("solve --column 7", PUZZLE).exits(2).says("no column");
    for flags in ["-j 0", "--count 0", "--blank 5", "--first --count 2"] {
        pipe(&format!("solve {flags}"), PUZZLE).exits(2);
    }
}

#[test]
fn an_answer_that_a_spreadsheet_rounded_is_named_as_that() {
    pipe("solve", &format!("puzzle,solution\n{PUZZLE},5.34679E+80\n"))
        .exits(1)
        .says("a spreadsheet destroyed");
}

#[test]
fn restored_zeros_are_counted_in_the_summary() {
    let number = PUZZLE.replacen("53", "", 1).replace('.', "0");
    pipe("solve", &format!("{},{SOLUTION}\n", number.trim_start_matches('0')))
        .says("1 with leading zeros restored");
}
