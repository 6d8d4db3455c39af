//! The manual's recipes that are marked as tested run as they are written.

use std::path::Path;
use std::process::Command;

use crate::{BINARY, Sandbox};

fn run_recipe(page: &str) {
    let page = std::fs::read_to_string(format!("{}/tests/docs/{page}", env!("CARGO_MANIFEST_DIR")))
        .unwrap();
    let (_, rest) = page.split_once("<!-- tested -->\n```sh\n").unwrap();
    let (script, _) = rest.split_once("```").unwrap();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let sandbox = Sandbox::with(&[]);
    let ran = Command::new("sh")
        .args(["-ec", script])
        .env("PATH", path)
        .current_dir(&sandbox.0)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[test]
fn the_scoring_example_gives_its_score() {
    run_recipe("scoring.md");
}

#[cfg(feature = "parquet")]
#[test]
fn the_recipe_for_splits_leaves_no_overlap() {
    run_recipe("datasets.md");
}

#[test]
fn the_examples_for_difficulty_run() {
    run_recipe("difficulty.md");
}
