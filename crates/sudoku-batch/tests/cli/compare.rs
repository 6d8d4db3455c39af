//! `compare` on real programs. No verdict here depends on a clock: the statistics have unit tests.

use std::os::unix::fs::PermissionsExt;

use crate::{BINARY, Sandbox, head};

fn sandbox() -> Sandbox {
    Sandbox::with(&[("my puzzles; $x.csv", &head("hard", 5))])
}

const FILE: &str = "'my puzzles; $x.csv'";

#[test]
fn commands_get_the_file_as_one_word_and_no_shell() {
    let sandbox = sandbox();
    let ran = sandbox.run(&format!(
        "compare --commands 'test -f {{}}' 'cat {{}}' {FILE} --tolerance 10000 --json c.json"
    ));
    ran.exits(0).prints("| set").prints("no regression");
    assert!(sandbox.json("c.json")["findings"][0]["pairs"].as_array().unwrap().len() >= 8);
}

#[test]
fn a_command_that_fails_or_hangs_is_an_error() {
    let sandbox = sandbox();
    sandbox.run(&format!("compare --commands true false {FILE}")).exits(2).says("`false` failed");
    sandbox
        .run(&format!("compare --commands true no-such-program {FILE}"))
        .exits(2)
        .says("`no-such-program`");
    sandbox
        .run(&format!("compare --commands true 'sleep 600' {FILE} --timeout 0.5"))
        .exits(2)
        .says("did not finish");
    sandbox
        .run(&format!("compare --commands true false {FILE} --allow-exit 1 --tolerance 10000"))
        .exits(0);
}

#[test]
fn too_few_pairs_give_no_verdict() {
    sandbox()
        .run(&format!(
            "compare --commands 'sleep 0.01' 'sleep 0.01' {FILE} --time 0.01 --timeout 60"
        ))
        .exits(3)
        .prints("too noisy");
}

#[test]
fn a_binary_must_do_the_whole_job() {
    let sandbox = sandbox();
    let script = sandbox.path("lazy");
    std::fs::write(
        sandbox.path("lazy.txt"),
        format!("#!/bin/sh\nexec '{BINARY}' \"$@\" --first\n"),
    )
    .unwrap();
    // Copied by another process: a file that this one has had open for writing may be "busy".
    std::process::Command::new("cp").arg(sandbox.path("lazy.txt")).arg(&script).status().unwrap();
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
        .run(&format!("compare '{BINARY}' lazy {FILE} --time 0.01 --timeout 60"))
        .exits(1)
        .prints("answers");
    sandbox.run(&format!("compare '{BINARY}' true {FILE}")).exits(2).says("did not solve");
}
