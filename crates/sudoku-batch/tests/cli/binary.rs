//! Parquet and NumPy files.

use std::fs;

use crate::{Sandbox, column, head, mixed};

#[test]
fn a_parquet_file_is_solved_as_its_csv_is_on_any_number_of_threads() {
    let sandbox = Sandbox::with(&[("in.csv", &head("minimal", 1000)), ("mixed.csv", &mixed())]);
    for (name, code) in [("in", 0), ("mixed", 1)] {
        sandbox.run(&format!("select {name}.csv -o {name}.parquet"));
        let expected = sandbox.run(&format!("solve {name}.csv")).stdout;
        for threads in [1, 5] {
            assert_eq!(
                sandbox.run(&format!("solve {name}.parquet -j {threads}")).exits(code).stdout,
                expected
            );
            sandbox
                .run(&format!("solve {name}.parquet -j {threads} -o {threads}.parquet"))
                .exits(code);
        }
        assert!(
            fs::read(sandbox.path("1.parquet")).unwrap()
                == fs::read(sandbox.path("5.parquet")).unwrap()
        );
    }
}

#[test]
fn arrays_named_alike_are_puzzles_and_their_answers() {
    let sandbox =
        Sandbox::with(&[("in.csv", &head("minimal", 20)), ("short.csv", &head("minimal", 19))]);
    sandbox.run("select in.csv -o x_train.npy").exits(0);
    sandbox.run("solve in.csv -o y_train.npy").exits(0);
    let solved = sandbox.run("solve y_train.npy x_train.npy --answers 2").exits(0).says("paired");
    assert_eq!(solved.column("puzzle"), column(&head("minimal", 20), "puzzle"));
    sandbox.run("solve x_train.npy y_train.npy -o y_train.npy").exits(2);
    sandbox.run("solve y_train.npy").exits(2).says("named like answers");
    sandbox.run("solve y_train.npy --column 1").exits(0);
    sandbox.run("score x_train.npy --predictions y_train.npy").exits(0).prints("100.0%");

    sandbox.run("solve short.csv -o y_train.npy").exits(0);
    sandbox.run("solve x_train.npy y_train.npy").exits(2).says("cannot be paired");
}

#[test]
fn an_array_holds_only_grids() {
    let sandbox = Sandbox::with(&[("in.csv", &head("minimal", 2))]);
    sandbox.run("solve in.csv --only status -o out.npy").exits(2).says("holds grids");
    assert!(!sandbox.path("out.npy").exists());
}

#[test]
fn a_failed_run_writes_nothing_even_to_a_pipe() {
    let sandbox = Sandbox::with(&[("in.csv", &(head("minimal", 1000) + "\"open"))]);
    for format in ["parquet", "npy", "npz"] {
        assert_eq!(sandbox.run(&format!("solve in.csv --format {format}")).exits(2).stdout, "");
        sandbox.run(&format!("solve in.csv -o out.{format}")).exits(2);
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}
