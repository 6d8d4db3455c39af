//! Records how the code was built, for reports, and finds the built-in datasets.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    let rustc =
        Command::new(variable("RUSTC")).arg("--version").output().map(|output| output.stdout);
    let rustc = String::from_utf8(rustc.unwrap_or_default()).unwrap_or_default();
    let (profile, target) = (variable("PROFILE"), variable("TARGET"));
    println!("cargo::rustc-env=BUILD_DESCRIPTION={profile}, {target}, {}", rustc.trim());
    println!("cargo::rustc-env=DATASETS={}", datasets_folder().display());
    println!("cargo::rerun-if-changed=build.rs");
}

/// The folder of the built-in datasets, from `src/`.
///
/// `datasets` is a symbolic link in the repository, and a real folder in the published package.
/// Where Git makes no links, as on Windows, it is a file that holds the link's target.
fn datasets_folder() -> PathBuf {
    let folder = fs::read_to_string("datasets").unwrap_or_else(|_| "datasets".into());
    PathBuf::from("..").join(folder)
}
