//! Records how the binary was built, for benchmark reports.

use std::env;
use std::process::Command;

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    let rustc =
        Command::new(variable("RUSTC")).arg("--version").output().map(|output| output.stdout);
    let rustc = String::from_utf8(rustc.unwrap_or_default()).unwrap_or_default();
    let (profile, target) = (variable("PROFILE"), variable("TARGET"));
    println!("cargo::rustc-env=BUILD_DESCRIPTION={profile}, {target}, {}", rustc.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
