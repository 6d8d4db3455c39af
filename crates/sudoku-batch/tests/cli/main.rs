//! End-to-end tests of the binary.

mod bench;
mod check;
#[cfg(unix)]
mod compare;
mod formats;
mod generate;
#[cfg(unix)]
mod safety;
mod score;
#[cfg(unix)]
mod signals;
mod solve;
mod tools;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use sudoku_core::Grid;

const BINARY: &str = env!("CARGO_BIN_EXE_sudoku-batch");
const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn dataset(name: &str) -> String {
    fs::read_to_string(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The header and the first `rows` rows of a shipped dataset.
fn head(name: &str, rows: usize) -> String {
    dataset(name).split_inclusive('\n').take(rows + 1).collect()
}

/// One row of each status but `found`, with ids `a` to `f`.
fn mixed() -> String {
    let first = |name| head(name, 1).lines().nth(1).unwrap().to_owned();
    let (multiple, unsolvable) = (first("multiple"), first("unsolvable"));
    let (clash, wrong) = (PUZZLE.replacen('.', "5", 1), SOLUTION.replacen('5', "1", 1));
    format!(
        "id,puzzle,solution\na,{PUZZLE},{SOLUTION}\nb,{multiple}\nc,{unsolvable}\nd,{clash},\ne,=1+1,\nf,{PUZZLE},{wrong}\n"
    )
}

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

/// A folder to run the binary in.
struct Sandbox(tempfile::TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(sandbox.path(name), text).unwrap());
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `arguments` are split as a shell would.
    fn pipe(&self, arguments: &str, input: &str) -> Ran {
        let mut command = Command::cargo_bin("sudoku-batch").unwrap();
        let output = command
            .current_dir(&self.0)
            .args(shlex::split(arguments).unwrap())
            .write_stdin(input)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }
}

fn pipe(arguments: &str, input: &str) -> Ran {
    Sandbox::with(&[]).pipe(arguments, input)
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "{:?} lacks {part:?}", self.stderr);
        self
    }

    #[track_caller]
    fn prints(self, part: &str) -> Self {
        assert!(self.stdout.contains(part), "{:?} lacks {part:?}", self.stdout);
        self
    }

    fn column(&self, name: &str) -> Vec<String> {
        column(&self.stdout, name)
    }
}

fn column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
}

#[test]
fn completions_and_man_pages_cover_the_flags() {
    pipe("completions bash", "").exits(0).prints("--min-guesses");
    pipe("man", "").exits(0).prints(".TH sudoku-batch");
    pipe("man solve", "").exits(0).prints("guesses");
}
