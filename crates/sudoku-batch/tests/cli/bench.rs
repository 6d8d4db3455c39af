use serde_json::{Value, json};

#[cfg(unix)]
use crate::compare::{sleeper, with_solvers};
use crate::{PUZZLE, SOLUTION, Sandbox, head, mixed};

const BASELINE: &str = include_str!("../baseline.json");
const STORED_SUITE: &str = include_str!("../stored/suite-v1.json");
const STORED: &str = include_str!("../stored/report-v1.json");

/// If fewer guesses are intended, remake the baseline as `docs/benchmarking.md` says.
#[test]
fn guesses_and_answers_match_the_committed_baseline() {
    let sandbox = Sandbox::with(&[("baseline.json", BASELINE)]);
    sandbox.run("bench --no-timing --json now.json").exits(0);
    sandbox.run("compare baseline.json now.json").exits(0);
    let now = sandbox.json("now.json");
    assert_eq!(now, sandbox.json("baseline.json"));
    let hard = &now["datasets"][2];
    assert!(hard["guesses"].as_u64() >= hard["puzzles"].as_u64().map(|puzzles| 5 * puzzles));
}

#[cfg(unix)]
#[test]
fn every_format_is_written_and_a_file_name_stays_text() {
    let name = "<b>&[x](y)|_a_.csv";
    let sandbox = Sandbox::with(&[(name, &head("hard", 2))]);
    let flags =
        "--time 0.001 -j 1,2 --json r.json --markdown r.md --svg r.svg --github-json g.json";
    sandbox.run(&format!("bench '{name}' {flags}")).exits(0).prints("end to end").prints(name);
    let report = sandbox.json("r.json");
    let timings = report["datasets"][0]["timings"].as_array().unwrap();
    assert_eq!(timings.len(), 4);
    assert!(sandbox.read("r.md").contains(r"&lt;b&gt;&amp;\[x\](y)\|\_a\_.csv"));
    assert!(
        sandbox.read("r.svg").contains("&lt;b&gt;&amp;[x]")
            && !sandbox.read("r.svg").contains("<b>")
    );
    assert_eq!(sandbox.json("g.json")[0]["value"], timings[0]["puzzles_per_second"]["median"]);
    assert!(!sandbox.read("g.json").contains("<b>"));
}

#[test]
fn a_wrong_answer_fails_the_benchmark() {
    let sandbox = Sandbox::with(&[("in.csv", &mixed())]);
    sandbox.run("bench in.csv --json r.json").exits(1).says("wrong answer: in.csv:7");
    assert!(!sandbox.path("r.json").exists());
}

#[test]
fn the_reference_solver_is_timed_within_a_budget() {
    let sandbox = Sandbox::with(&[("in.csv", &head("hard", 50))]);
    sandbox.run("bench in.csv --backend reference --time 0.001").exits(0).prints("reference");
}

#[test]
fn a_header_of_numbers_is_no_wrong_answer() {
    let sandbox = Sandbox::with(&[("in.csv", &format!("0,1,2\n{PUZZLE},{SOLUTION},a\n"))]);
    sandbox.run("bench in.csv --time 0.001").exits(0).prints("end to end");
}

#[test]
fn a_workload_that_does_not_fit_the_time_is_cut_down() {
    // Unsolvable, and slow to refute. The whole workload would be 8,192 symmetries of it.
    let very_hard =
        "46..8............6........797...2..8.....7....8..........7.......9....2....6.8...";
    let sandbox = Sandbox::with(&[("in.txt", very_hard)]);
    sandbox
        .run("bench in.txt --time 0.001 -j 1 --backend portable --json r.json")
        .exits(0)
        .prints("in part");
    let solver = &sandbox.json("r.json")["datasets"][0]["timings"][0];
    assert!(solver["samples"][0]["puzzles"].as_u64().unwrap() < 8192);
}

#[cfg(unix)]
#[test]
fn other_solvers_stand_beside_ours_in_every_format() {
    let sandbox = with_solvers(&head("hard", 5), &[("slow", &sleeper(0.02))]);
    let outputs = "--json r.json --svg r.svg --github-json g.json";
    sandbox
        .run(&format!("bench in.csv --command '<i>=./slow' --command 'b=./right {{}}' {outputs}"))
        .exits(0)
        .prints("start-up")
        .prints("time over ours");
    let timings = &sandbox.json("r.json")["datasets"][0]["timings"];
    let (ours, slow) = (&timings[1], &timings[2]);
    assert_eq!((&ours["scope"], &ours["threads"]), (&json!("command"), &json!(1)));
    assert_eq!(slow["peer"], json!({"name": "<i>", "command": "./slow", "checked": true}));
    let median = |estimate: &Value| estimate["median"].as_f64().unwrap();
    let ratio = median(&ours["puzzles_per_second"]) / median(&slow["puzzles_per_second"]);
    assert_eq!(median(&slow["time_over_ours"]), ratio);
    assert!(timings[3]["startup_seconds"].is_number());
    assert!(sandbox.read("r.svg").contains("&lt;i&gt;") && !sandbox.read("g.json").contains("<i>"));
    sandbox.run("compare r.json r.json --drift 10000").prints("| b ");
}

#[cfg(unix)]
#[test]
fn another_solver_is_checked_unless_the_result_says_otherwise() {
    let sandbox = Sandbox::with(&[("in.csv", &head("hard", 1))]);
    let bench = "bench in.csv --time 0.001 --command echo=cat";
    sandbox.run(bench).exits(1).says("echo gave no solution").says("line 2 of in.csv");
    sandbox.run(&format!("{bench} --no-check")).exits(0).prints("echo (not checked)");
    sandbox.run(&format!("{bench} --command echo=true")).exits(2).says("two commands are named");
    sandbox.run("bench --command 'solver --threads=1'").exits(2).says("expected a name");
}

#[cfg(unix)]
#[test]
fn a_run_that_was_stopped_is_a_bound_in_every_format() {
    let sandbox = Sandbox::with(&[("in.csv", &head("hard", 1))]);
    sandbox
        .run("bench in.csv --time 0.001 --command 'stuck=sleep 600' --json r.json --svg r.svg")
        .exits(0)
        .prints("at most")
        .prints("too few runs");
    assert!(sandbox.read("r.svg").contains("at most"));
    sandbox.run("compare r.json r.json").exits(3).prints("at most").prints("longer --time");
}

/// The released engine made this report, with its own order of search.
#[test]
fn answers_agree_with_a_version_1_report_of_the_suite() {
    let sandbox = Sandbox::with(&[("old.json", STORED_SUITE)]);
    sandbox.run("bench --no-timing --json now.json").exits(0);
    sandbox.run("compare old.json now.json --json c.json");
    let comparison = sandbox.json("c.json");
    let findings = comparison["findings"].as_array().unwrap().iter();
    let answers = findings.filter(|finding| finding["measure"] == "answers (hash)");
    assert_eq!(
        answers.map(|finding| &finding["verdict"]).collect::<Vec<_>>(),
        ["no_regression"; 5]
    );
}

#[test]
fn a_version_1_report_opens_whole() {
    let sandbox = Sandbox::with(&[("old.json", STORED)]);
    let report = sudoku_bench::report::Report::load(&sandbox.path("old.json")).unwrap();
    assert_eq!(serde_json::to_value(report).unwrap(), sandbox.json("old.json"));
}

/// Compares the stored report with itself after `edit`.
fn compare_edited(edit: impl Fn(&mut Value)) -> crate::Ran {
    let mut report: Value = serde_json::from_str(STORED).unwrap();
    edit(&mut report);
    Sandbox::with(&[("old.json", STORED), ("new.json", &report.to_string())])
        .run("compare old.json new.json")
}

fn scale_times(report: &mut Value, factors: &[f64]) {
    let samples = report["datasets"][0]["timings"][0]["samples"].as_array_mut().unwrap();
    for (sample, factor) in samples.iter_mut().zip(factors.iter().cycle()) {
        sample["seconds"] = json!(sample["seconds"].as_f64().unwrap() * factor);
    }
}

#[test]
fn saved_reports_are_compared_exactly_on_guesses_and_answers() {
    compare_edited(|_| ()).exits(0).prints("solver, ");
    compare_edited(|report| report["datasets"][0]["guesses"] = json!(0)).exits(0).prints("better");
    compare_edited(|report| {
        report["datasets"][0]["guesses"] =
            json!(report["datasets"][0]["guesses"].as_u64().unwrap() + 1)
    })
    .exits(1);
    compare_edited(|report| report["datasets"][0]["answers_hash"] = json!("0")).exits(1);
    compare_edited(|report| report["datasets"][0]["hash"] = json!("0"))
        .exits(2)
        .says("no dataset in common");
    compare_edited(|report| report["format_version"] = json!(99))
        .exits(2)
        .says("format version 99");
}

#[test]
fn saved_times_are_compared_only_like_for_like() {
    compare_edited(|report| scale_times(report, &[2.0])).exits(1);
    compare_edited(|report| scale_times(report, &[1.05])).exits(0);
    compare_edited(|report| scale_times(report, &[0.5, 2.0])).exits(3).prints("quieter machine");
    for (pointer, value, why) in [
        ("/machine/cpu", json!("other"), "CPUs differ"),
        ("/datasets/0/timings/0/threads", json!(9), "thread count"),
    ] {
        let edit = |report: &mut Value| {
            scale_times(report, &[2.0]);
            *report.pointer_mut(pointer).unwrap() = value.clone();
        };
        compare_edited(edit).exits(0).prints(why);
    }
}
