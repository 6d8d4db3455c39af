//! Rows go out as they came in, or in the format that the output's name asks for.

use std::fs;

use serde_json::{Value, json};

use crate::{PUZZLE, SOLUTION, Sandbox, column, grid, head, mixed, pipe};

fn spread(grid: &str, blank: &str, separator: &str) -> String {
    grid.chars()
        .map(|cell| cell.to_string().replace('.', blank))
        .collect::<Vec<_>>()
        .join(separator)
}

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn select_gives_a_clean_file_back_byte_for_byte() {
    let (zeros, list) = (PUZZLE.replace('.', "0"), spread(PUZZLE, "0", ", "));
    for (format, text) in [
        ("csv", format!(",solutions,quizzes\n0,{SOLUTION},{zeros}\n1,{SOLUTION},{zeros}")),
        ("csv", format!("\u{feff}\"Puzzle\";\"note\"\r\n\"{PUZZLE}\";\"a;\"\"b\"\"\nc\"\r\n")),
        ("csv", format!("{zeros},{SOLUTION}\n")),
        ("csv", format!("{zeros}\n{zeros}\n")),
        ("csv", format!("id,board\n#1,\"[{list}]\"\n")),
        ("csv", spread(PUZZLE, "", ",") + "\n"),
        ("tsv", format!("puzzle\trating\n{PUZZLE}\t1,5\n")),
        ("jsonl", format!("{{\"n\": 1.50, \"data\": {{\"puzzle\": [{list}]}}, \"tags\": []}}\n")),
    ] {
        assert_eq!(
            pipe(&format!("select --status solved --format {format}"), &text).exits(0).stdout,
            text
        );
        assert_eq!(
            pipe(&format!("dedupe --format {format}"), &text).exits(0).stdout.lines().next(),
            text.lines().next()
        );
    }
}

#[test]
fn an_empty_selection_reads_back_as_an_empty_dataset() {
    for input in [mixed(), format!("{PUZZLE}\n"), spread(PUZZLE, "0", ",") + "\n"] {
        pipe("check", &pipe("select --clues 0", &input).stdout).exits(0).prints("0 rows");
    }
}

#[test]
fn the_name_chooses_the_format() {
    let input = format!("id,puzzle\n\"a\"\"\",{PUZZLE}\n");
    let sandbox = Sandbox::with(&[("in.csv", &input)]);
    let written = |name: &str| {
        sandbox.run(&format!("solve in.csv --guesses -o {name}")).exits(0);
        sandbox.read(name)
    };
    let record = json!({"puzzle": PUZZLE, "solution": SOLUTION, "status": "solved", "guesses": 0, "id": "a\""});
    assert_eq!(records(&written("out.jsonl")), std::slice::from_ref(&record));
    assert_eq!(serde_json::from_str::<Value>(&written("out.JSON")).unwrap(), json!([record]));
    assert!(
        written("out.tsv").starts_with("puzzle\tsolution\t")
            && written("out.txt").starts_with("puzzle,solution,")
    );
    assert_eq!(pipe("select --format lines", &input).stdout, format!("{PUZZLE}\n"));
    assert_eq!(
        pipe("solve --format lines --only solution", &input).stdout,
        format!("{SOLUTION}\n")
    );
    pipe("check", &pipe("solve --format grid", &input).prints("│ 5 3 4 │").stdout)
        .exits(0)
        .prints("1 of 1 right");
    sandbox.run("solve in.csv -o out.jsonl.gz").exits(0);
    sandbox.run("check out.jsonl.gz").exits(0).prints("gzip, JSON Lines");
    for name in ["out.pdf", "out.xlsx", "out.xlsx.gz"] {
        sandbox.run(&format!("solve in.csv -o {name}")).exits(2).says("cannot be written");
    }
}

#[test]
fn augment_shuffles_every_grid_and_keeps_how_it_is_written() {
    let rows: Vec<_> = (0..9)
        .map(|row| format!("Row {}: {}", row + 1, spread(&PUZZLE[9 * row..][..9], "_", " ")))
        .collect();
    let digits: Vec<u32> = SOLUTION.chars().map(|digit| digit.to_digit(10).unwrap()).collect();
    let record = json!({"puzzle": PUZZLE.replace('.', "0"), "solution": digits, "meta": {"prompt": format!("Solve:\n{}", rows.join("\n"))}, "prediction": SOLUTION});
    let ran = pipe("augment --copies 5 --seed 1 --format jsonl", &format!("{record}\n")).exits(0);
    for record in records(&ran.stdout) {
        let text = |key: &str| record.pointer(key).unwrap().as_str().unwrap();
        let solution: String =
            record["solution"].as_array().unwrap().iter().map(Value::to_string).collect();
        let prompted: String =
            text("/meta/prompt").lines().skip(1).map(|line| line[7..].replace(' ', "")).collect();
        assert!(grid(&solution).solves(&grid(text("/puzzle"))) && solution != SOLUTION);
        assert_eq!(
            (text("/prediction"), prompted.replace('_', "0")),
            (&*solution, text("/puzzle").to_owned())
        );
    }

    let cells =
        pipe("augment --copies 2 --seed 1", &(spread(PUZZLE, "0", ",") + "\n")).exits(0).stdout;
    assert!(
        cells.lines().all(|line| line.len() == 161 && grid(&line.replace(',', "")).clues() == 30)
    );
    for damaged in [&SOLUTION[1..], "5.34679E+80", "534678"] {
        let input = format!("puzzle,solution\n{PUZZLE},{damaged}\n");
        assert_eq!(
            pipe("augment --copies 3 --answers solution", &input)
                .exits(1)
                .says(":2: unshuffled")
                .stdout,
            input
        );
    }
}

#[test]
fn output_is_never_ragged_and_says_what_it_had_no_room_for() {
    let early = head("minimal", 900);
    let ran = pipe("select", &format!("{early}{PUZZLE}\n{PUZZLE},{SOLUTION},a note\n"))
        .exits(1)
        .says(":903: incomplete: \"a note\"");
    assert!(ran.stdout.lines().all(|line| line.matches(',').count() == 1));

    let early: String =
        early.lines().skip(1).map(|line| format!("{{\"puzzle\":\"{}\"}}\n", &line[..81])).collect();
    let input = format!("{early}{{\"puzzle\":\"{PUZZLE}\",\"note\":1}}\n");
    pipe("solve", &input).exits(1).says("901 solved").says(":901: incomplete: the key \"note\"");
    assert_eq!(pipe("solve --sniff 1M", &input).exits(0).column("note")[900], "1");
    assert!(pipe("select --format jsonl", &input).exits(0).stdout == input);
}

#[test]
fn files_and_folders_are_one_dataset() {
    let sandbox = Sandbox::with(&[("extra.txt", &format!("{PUZZLE}\n"))]);
    fs::create_dir(sandbox.path("set")).unwrap();
    for (name, text) in [
        (
            "part10.jsonl",
            format!("{{\"answer\":\"{PUZZLE}\",\"ID\":\"c\",\"board\":\"{PUZZLE}\",\"level\":3}}"),
        ),
        ("part2.csv", format!("solution,id,puzzle\n{SOLUTION},b,{PUZZLE}")),
        ("part1.csv", format!("id,quizzes,solutions\na,{PUZZLE},{SOLUTION}")),
        ("README.md", "About".into()),
        (".hidden", "x".into()),
    ] {
        fs::write(sandbox.path("set").join(name), text).unwrap();
    }
    let ran = sandbox
        .run("solve set extra.txt --file-column")
        .exits(1)
        .says("part10.jsonl:1: mismatch")
        .says("2 README or hidden files");
    assert_eq!([ran.column("id").concat(), ran.column("level").concat()], ["abc", "3"]);
    assert_eq!(ran.column("file")[3], "extra.txt");
    assert_eq!(
        sandbox.run("select set").exits(0).column("solutions"),
        [SOLUTION, SOLUTION, PUZZLE]
    );
    sandbox.run("dedupe extra.txt --against set --removed gone.csv").exits(0).says("1 overlap");
    assert!(column(&sandbox.read("gone.csv"), "duplicate_of_file")[0].ends_with("part1.csv"));
    sandbox.run("solve set -o set/part2.csv").exits(2).says("also an input");
    fs::write(sandbox.path("set/notes.txt"), "Nothing here.").unwrap();
    sandbox.run("solve set").exits(2).says("notes.txt:1: no puzzle found");
}

#[test]
fn select_filters_on_columns_and_stratifies() {
    let rows = head("minimal", 200);
    let rows = rows
        .lines()
        .skip(1)
        .enumerate()
        .map(|(id, line)| format!("{id},{},{line}\n", ["a", "a", "a", "b"][id % 4]));
    let input = format!("id,level,puzzle,solution\n{}", rows.collect::<String>());
    assert_eq!(
        pipe("select --where 'id>=9' --where 'id < 1.2e1' --where level=a", &input)
            .exits(0)
            .column("id"),
        ["9", "10"]
    );
    pipe("select --where 'rating>1'", &input).exits(2).says("no column \"rating\"");
    for seed in 0..5 {
        let mut levels =
            pipe(&format!("select --sample 10% --stratify level --seed {seed}"), &input)
                .exits(0)
                .column("level");
        levels.sort();
        assert_eq!(levels.concat(), "a".repeat(15) + &"b".repeat(5));
    }
}

#[test]
fn a_grid_in_place_of_a_file_is_solved() {
    pipe(&format!("solve {PUZZLE}"), "").exits(0).prints(SOLUTION);
    pipe(&format!("solve {}", &PUZZLE[1..]), "").exits(2).says("expected 81 cells, found 80");
}
