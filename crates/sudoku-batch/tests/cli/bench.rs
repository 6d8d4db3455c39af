use serde_json::{Value, json};

use crate::{Sandbox, head, mixed};

const BASELINE: &str = include_str!("../../../../benches/baseline.json");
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
    assert!(hard["guesses"].as_u64() >= hard["puzzles"].as_u64().map(|puzzles| 40 * puzzles));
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
    assert_eq!((timings.len(), timings[0]["samples"].as_array().unwrap().len()), (4, 6));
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
    compare_edited(|report| scale_times(report, &[0.5, 2.0])).exits(3);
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
