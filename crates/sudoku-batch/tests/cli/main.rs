//! End-to-end tests of the binary.

mod bench;
#[cfg(feature = "parquet")]
mod binary;
mod book;
mod check;
#[cfg(unix)]
mod compare;
#[cfg(unix)]
mod docs;
mod explain;
mod formats;
mod generate;
mod minimize;
mod rate;
#[cfg(unix)]
mod safety;
mod score;
#[cfg(unix)]
mod signals;
mod solutions;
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
    fs::read_to_string(format!("{}/tests/datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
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

/// Puzzles made by this project, with the ER that Sudoku Explainer 1.2.1 gives each. Their EP and ED
/// are 1.2.
const RATED: &str = "\
puzzle,se
..42..............21..6.59..6134..58.......1...8...94......5...9..13..2..26...4..,1.5
2.......4..19..8..7..4..9......5.4..6..1.3......2...19.32.......4..18....5.7.....,2.6
3..8..1.4.7...3...5.....93.......7..1...8..5....7...868..12.4....9......4....6.1.,3.6
.............1.8.3279.....589....42............6.5.9.8.3...1.59..8..7.....753...1,4.6
2........9.1..2.57.7....9.4......3..5...192..1...8...9..9..6.1332.........4..7...,6.5
...8.9..47...........6.5.7..29.......6.4...131.3.9..........1.....3.42..21.....6.,7.0
.8.4....9.4..9..5...6..3.....35.4....9.87.3..4....6.........16..5......8...7....4,7.6
..7.9..3..3.1..92.........7.78..6.1..1...4.5.........6.82...3.1.....7.....4.5....,8.4
.5...2.....8..1...7..63...5...5...3.2..1......97.4.1...8....7......6.4.86.4..7..1,9.0
";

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
