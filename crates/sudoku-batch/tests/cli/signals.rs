//! A signal ends the process as it would any other, and leaves nothing behind.

use std::fs;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{BINARY, Sandbox, head};

/// Starts the binary from a shell, after `prelude`, with the sandbox as its temporary folder.
fn start(sandbox: &Sandbox, prelude: &str, arguments: &str) -> Child {
    Command::new("sh")
        .args(["-c", &format!("ulimit -c 0; {prelude}\nexec \"$0\" {arguments}"), BINARY])
        .current_dir(&sandbox.0)
        .env("TMPDIR", sandbox.path(""))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(&sandbox.0).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A count that never ends, once it has opened its temporary file beside `out.csv`.
fn endless_count(prelude: &str) -> (Sandbox, Child) {
    let sandbox = Sandbox::with(&[("out.csv", "old")]);
    let arguments = format!("solve --puzzle {} --count {} -o out.csv", ".".repeat(81), u64::MAX);
    let child = start(&sandbox, prelude, &arguments);
    wait_until(|| names(&sandbox).len() == 2);
    (sandbox, child)
}

/// A shell's `&` or `nohup` may have started the tests so, and their children inherit it.
fn is_ignored_here(signal: i32) -> bool {
    let suicide = format!("ulimit -c 0; kill -{signal} $$");
    Command::new("sh").args(["-c", &suicide]).status().unwrap().success()
}

#[test]
fn the_process_cleans_up_and_dies_of_the_signal() {
    let by_users = [
        libc::SIGINT,
        libc::SIGTERM,
        libc::SIGHUP,
        libc::SIGQUIT,
        libc::SIGUSR1,
        libc::SIGUSR2,
        libc::SIGABRT,
    ];
    let by_the_system =
        [libc::SIGALRM, libc::SIGVTALRM, libc::SIGPROF, libc::SIGXCPU, libc::SIGSYS, libc::SIGTRAP];
    for signal in by_users.into_iter().chain(by_the_system).filter(|&it| !is_ignored_here(it)) {
        let (sandbox, mut child) = endless_count("");
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(names(&sandbox), ["out.csv"], "signal {signal}");
        assert_eq!(sandbox.read("out.csv"), "old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_signals_that_only_linux_has_clean_up_too() {
    for signal in [libc::SIGIO, libc::SIGPWR, libc::SIGSTKFLT, libc::SIGRTMIN(), libc::SIGRTMAX()] {
        let (sandbox, mut child) = endless_count("");
        send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), Some(128 + signal));
        assert_eq!(names(&sandbox), ["out.csv"], "signal {signal}");
    }
}

#[test]
fn a_kill_leaves_the_old_file() {
    let (sandbox, mut child) = endless_count("");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("out.csv"), "old");
}

#[test]
fn signals_ignored_at_start_up_stay_ignored() {
    let (_sandbox, mut child) = endless_count("trap '' HUP INT QUIT USR1 ALRM");
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGUSR1, libc::SIGALRM] {
        send(signal, &child);
    }
    send(libc::SIGTERM, &child);
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}

/// Compares a wrapper script whose child never ends and holds a FIFO open. Returns once that
/// child runs. The FIFO reaches its end only when the child is gone.
fn compare_endless_wrappers(flags: &str) -> (Sandbox, Child, fs::File) {
    let wrapper = "sleep 100 >alive & wait";
    let sandbox = Sandbox::with(&[("in.csv", &head("easy", 3)), ("wrapper", wrapper)]);
    assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
    let arguments = format!("compare --commands 'sh wrapper' 'sh wrapper' in.csv {flags}");
    let child = start(&sandbox, "", &arguments);
    let alive = fs::File::open(sandbox.path("alive")).unwrap();
    (sandbox, child, alive)
}

#[track_caller]
fn assert_nothing_is_left(sandbox: &Sandbox, mut alive: fs::File) {
    let started = Instant::now();
    alive.read_to_end(&mut Vec::new()).unwrap();
    assert!(started.elapsed() < Duration::from_secs(50), "the wrapper's child lived on");
    assert_eq!(names(sandbox), ["alive", "in.csv", "wrapper"]);
}

#[test]
fn a_signal_ends_a_commands_children_and_says_what_was_lost() {
    let (sandbox, child, alive) = compare_endless_wrappers("--time 100 --json c.json");
    send(libc::SIGTERM, &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGTERM));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "stopped before a verdict\n");
    assert_nothing_is_left(&sandbox, alive);
}

#[test]
fn a_time_out_ends_a_commands_children() {
    let (sandbox, mut child, alive) = compare_endless_wrappers("--timeout 1");
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_nothing_is_left(&sandbox, alive);
}

#[test]
fn a_long_count_says_how_far_it_got() {
    let sandbox = Sandbox::with(&[]);
    let child = start(&sandbox, "", &format!("solve {} --list all >out.csv", ".".repeat(81)));
    // Only the first page is written before the count is shown.
    wait_until(|| fs::metadata(sandbox.path("out.csv")).is_ok_and(|file| file.len() > 20 << 20));
    send(libc::SIGTERM, &child);
    let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.contains("<puzzle>:1: at least ") && stderr.contains("; stopped"), "{stderr}");
}
