//! Sets `cfg(optimized)`, which no built-in setting tells.
//!
//! The engine forces its functions inline, so that they are compiled with a backend's instruction
//! set. Without an optimiser that gains nothing, compiles slowly, and gives every temporary of a
//! kernel its own place in one stack frame of over a megabyte.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
