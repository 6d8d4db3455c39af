//! Output is whole or absent.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::{BINARY, Sandbox, dataset};

fn sandbox() -> Sandbox {
    Sandbox::with(&[("in.csv", &dataset("minimal")), ("out.csv", "old")])
}

fn file_count(sandbox: &Sandbox) -> usize {
    fs::read_dir(&sandbox.0).unwrap().count()
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!((sandbox.read("out.csv"), file_count(sandbox)), ("old".into(), 2));
}

fn shell(sandbox: &Sandbox, script: &str) -> Option<i32> {
    Command::new("sh")
        .args(["-c", script, BINARY])
        .current_dir(&sandbox.0)
        .output()
        .unwrap()
        .status
        .code()
}

#[test]
fn a_late_error_leaves_the_old_file() {
    let sandbox = sandbox();
    sandbox
        .pipe("solve -o out.csv --report r.json", &(dataset("minimal") + "\"open"))
        .exits(2)
        .says(":3002: a quote opens");
    assert_untouched(&sandbox);

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(dataset("minimal").as_bytes()).unwrap();
    let bytes = gzip.finish().unwrap();
    fs::write(sandbox.path("in.csv"), &bytes[..bytes.len() - 100]).unwrap();
    sandbox.run("solve in.csv -o out.csv").exits(2).says("truncated or corrupt");
    assert_untouched(&sandbox);
}

#[test]
fn running_out_of_room_leaves_the_old_file() {
    let sandbox = sandbox();
    assert_eq!(shell(&sandbox, "ulimit -f 100; exec \"$0\" solve in.csv -o out.csv"), Some(2));
    assert_untouched(&sandbox);
}

#[test]
fn no_output_may_replace_an_input_or_another_output() {
    let sandbox = sandbox();
    std::os::unix::fs::symlink("in.csv", sandbox.path("link.csv")).unwrap();
    for arguments in [
        "solve in.csv -o ./in.csv",
        "solve in.csv -o link.csv",
        "check in.csv --report in.csv",
        "bench in.csv --json in.csv",
    ] {
        sandbox.run(arguments).exits(2).says("also an input");
    }
    sandbox
        .pipe("dedupe --against in.csv -o in.csv", &dataset("easy"))
        .exits(2)
        .says("also an input");
    sandbox.run("select in.csv -o new.csv --rest ./new.csv").exits(2).says("two outputs");
    assert_eq!(shell(&sandbox, "\"$0\" solve -o in.csv < in.csv"), Some(2));
    assert_eq!(shell(&sandbox, "\"$0\" solve in.csv >> in.csv"), Some(2));
    assert!(sandbox.read("in.csv") == dataset("minimal") && file_count(&sandbox) == 3);
}

#[test]
fn a_bad_output_path_is_found_before_the_work() {
    let endless = format!("solve --puzzle {} --count {}", ".".repeat(81), u64::MAX);
    for flags in ["-o missing/out.csv", "-o .", "-o new/", "-o out.xlsx", "--report missing/r.json"]
    {
        sandbox().run(&format!("{endless} {flags}")).exits(2);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = sandbox();
    for arguments in
        ["solve in.csv", "generate -n 1000000000", "augment in.csv --copies 1000000000"]
    {
        let mut command = Command::new(BINARY);
        command
            .args(arguments.split(' '))
            .current_dir(&sandbox.0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 200]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[test]
fn compressed_output_follows_the_extension() {
    let sandbox = sandbox();
    let plain = sandbox.run("solve in.csv").stdout;
    sandbox.run("solve in.csv -o out.csv.zst").exits(0);
    assert!(
        zstd::decode_all(fs::File::open(sandbox.path("out.csv.zst")).unwrap()).unwrap()
            == plain.as_bytes()
    );
}

#[test]
fn a_closed_pipe_does_not_keep_the_other_outputs_from_being_finished() {
    for (arguments, lines) in [
        ("select in.csv --sample 2000 --rest out.csv", 1001),
        ("dedupe in.csv in.csv --removed out.csv", 3001),
    ] {
        let sandbox = sandbox();
        assert_eq!(shell(&sandbox, &format!("\"$0\" {arguments} | head -1")), Some(0));
        assert_eq!(sandbox.read("out.csv").lines().count(), lines);
    }
    let sandbox = sandbox();
    shell(&sandbox, "\"$0\" solve in.csv --report out.csv | head -1");
    assert_eq!(sandbox.json("out.csv")["rows"], 3000);
}

#[test]
fn the_file_behind_a_descriptor_is_not_replaced() {
    for script in
        ["check in.csv --report /dev/stderr 2>>out.csv", "solve in.csv -o /dev/fd/3 3>>out.csv"]
    {
        let sandbox = sandbox();
        assert_eq!(shell(&sandbox, &format!("\"$0\" {script}")), Some(0));
        assert!(
            sandbox.read("out.csv").starts_with("old")
                && sandbox.read("out.csv").contains("solved"),
            "{script}"
        );
    }
}

#[test]
fn a_replaced_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};

    let sandbox = sandbox();
    let owner =
        || fs::metadata(sandbox.path("out.csv")).map(|file| (file.uid(), file.gid())).unwrap();
    // Only root may give the file away. For anyone else it is their own, and must stay so.
    let _ = chown(sandbox.path("out.csv"), Some(1234), Some(1234));
    let before = owner();
    sandbox.run("solve in.csv -o out.csv").exits(0);
    assert_eq!(owner(), before);
}
