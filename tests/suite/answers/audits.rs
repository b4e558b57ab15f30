//! Each rule on results where it must fire, and on like results where it must not.

use serde_json::{Value, json};

use super::{csv, grid, study};
use crate::support::items;

/// Returns the note.
#[track_caller]
fn fires_only_on(rule: &str, faulty: &str, clean: &str) -> Value {
    let note = |text: &str| items(&study(text)["notes"]).iter().find(|note| note["rule"] == rule).cloned();
    assert_eq!(note(clean), None);
    note(faulty).unwrap_or_else(|| panic!("no {rule} note"))
}

#[track_caller]
fn assert_note(note: &Value, severity: &str, count: usize, phrase: &str) {
    assert_eq!((&note["severity"], &note["count"]), (&json!(severity), &json!(count)), "{note:#}");
    assert!(note["message"].as_str().unwrap().contains(phrase), "{note:#}");
}

/// Ten sizes, each run with these factors on its time.
fn repeated(factors: impl Fn(usize) -> Vec<f64>) -> String {
    let runs = (1..=10).flat_map(|size| factors(size).into_iter().enumerate().map(move |(run, f)| (size, run, f)));
    csv("size,run,time_ms", runs, |(size, run, factor)| {
        format!("{},{run},{:.3}", size * 64, size as f64 * 10.3 * factor)
    })
}

fn steady() -> String {
    repeated(|_| vec![1.01, 1.02, 1.0])
}

fn two_engines(column: &str, [a, b]: [&str; 2]) -> String {
    format!(r#"[{{"engine":"a","latency_ms":12.5,"{column}":{a}}},{{"engine":"b","latency_ms":14.5,"{column}":{b}}}]"#)
}

#[test]
fn wrapped_counter() {
    let with = |bytes| two_engines("disk_write_bytes", ["4096", bytes]);
    assert_note(
        &fires_only_on("wrapped-counter", &with("18446744073709289472"), &with("9000000000000")),
        "warning",
        1,
        "262,144",
    );
    let seeds = two_engines("seed", ["18446744073709289472", "18446744073709551615"]);
    fires_only_on("wrapped-counter", &with("18446744073709289472"), &seeds);
}

#[test]
fn non_finite() {
    fires_only_on(
        "non-finite",
        &two_engines("ttft_ms", ["3.5", "NaN"]),
        &two_engines("request_rate", ["4", "Infinity"]),
    );
}

#[test]
fn failed_run() {
    let with = |error| two_engines("error", ["null", error]);
    assert_note(
        &fires_only_on("failed-run", &with(r#""out of memory""#), &with("null")),
        "warning",
        1,
        "out of memory",
    );
    fires_only_on(
        "failed-run",
        &two_engines("failed_requests", ["0", "3"]),
        &two_engines("failed_requests", ["0", "0"]),
    );
}

fn summarised(mean: f64, std: f64) -> String {
    let cell = json!({"mean": mean, "std": std, "values": [10.125, 12.25, 11.5]});
    json!([{"engine": "a", "time_s": cell}, {"engine": "b", "time_s": cell}]).to_string()
}

#[test]
fn summary_mismatch() {
    let note = fires_only_on("summary-mismatch", &summarised(11.61, 1.08), &summarised(11.29, 1.08));
    assert_note(&note, "warning", 2, "stored as 11.6 s, and its values give 11.3 s");
    fires_only_on("summary-mismatch", &summarised(11.29, 1.52), &summarised(11.29, 0.88));
}

#[test]
fn population_sd() {
    assert_note(
        &fires_only_on("population-sd", &summarised(11.29, 0.88), &summarised(11.29, 1.08)),
        "info",
        2,
        "divides by n",
    );
}

#[test]
fn hidden_setting() {
    let with = |threads: fn(&str, usize) -> usize| {
        let line = |(arm, size)| format!("{arm},{size},{},{}.37", threads(arm, size), size / 10 + arm.len());
        csv("arm,size,threads,time_ms", grid(["before", "after"], [100, 200, 400, 800]), line)
    };
    let odd_one = with(|arm, size| if (arm, size) == ("after", 400) { 16 } else { 8 });
    let with_the_arm = with(|arm, _| if arm == "after" { 16 } else { 8 });
    assert_note(
        &fires_only_on("hidden-setting", &odd_one, &with_the_arm),
        "warning",
        1,
        "8 for before but 16 for after",
    );
}

#[test]
fn warm_up() {
    let slow_anywhere =
        repeated(|size| (0..3).map(|run| if run == size % 3 { 1.2 } else { 1.0 + run as f64 / 1e3 }).collect());
    assert_note(
        &fires_only_on("warm-up", &repeated(|_| vec![1.2, 1.0, 1.0]), &slow_anywhere),
        "warning",
        10,
        "20% worse",
    );
    let once = |first| repeated(move |size| vec![if size == 4 { first } else { 1.0 }, 1.01, 1.0, 1.02, 1.01]);
    assert_note(&fires_only_on("warm-up", &once(1.6), &once(1.2)), "warning", 1, "size 256");
}

#[test]
fn drift() {
    let (slowing, speeding) = (repeated(|_| vec![1.0, 1.02, 1.04]), repeated(|_| vec![1.04, 1.02, 1.0]));
    assert_note(&fires_only_on("drift", &slowing, &speeding), "warning", 10, "worsen with every run");
    fires_only_on("drift", &slowing, &repeated(|_| vec![1.0, 1.002, 1.004]));
}

#[test]
fn unstable() {
    assert_note(&fires_only_on("unstable", &repeated(|_| vec![1.0, 1.4, 0.9]), &steady()), "warning", 10, "25%");
    fires_only_on("unstable", &repeated(|_| vec![1.0, 1.4, 0.9]), &repeated(|_| vec![1.5, 1.0, 1.0]));
}

fn loaded(column: &str, values: [f64; 4]) -> String {
    let runs = grid([1, 2, 4, 8].into_iter().zip(values), [0, 1]);
    csv(&format!("concurrency,run,{column}"), runs, |((load, value), run)| {
        format!("{load},{run},{}", value + f64::from(run) / 4.0)
    })
}

#[test]
fn latency_falls_with_load() {
    let with = |first| loaded("ttft_ms", [first, 100.5, 120.5, 200.5]);
    assert_note(
        &fires_only_on("latency-falls-with-load", &with(300.5), &with(130.5)),
        "warning",
        1,
        "301 ms at concurrency 1",
    );
}

#[test]
fn no_scaling() {
    let with = |last| loaded("output_tokens_per_s", [100.5, 102.5, 101.5, last]);
    assert_note(&fires_only_on("no-scaling", &with(104.5), &with(150.5)), "info", 1, "under 10%");
}

#[test]
fn swap() {
    let with = |mib| two_engines("swap_out_mib", ["0.5", mib]);
    assert_note(&fires_only_on("swap", &with("64.0"), &with("63.5")), "warning", 1, "64 MiB (engine b)");
}

#[test]
fn thin_tail() {
    let with = |requests| json!({"completed": requests, "median_ttft_ms": 80.5, "p99_ttft_ms": 130.5}).to_string();
    assert_note(&fires_only_on("thin-tail", &with(99), &with(100)), "info", 1, "99 requests");
}

#[test]
fn uneven_runs() {
    let short = repeated(|size| [1.01, 1.02, 1.0][usize::from(size == 2)..].to_vec());
    assert_note(&fires_only_on("uneven-runs", &short, &steady()), "info", 1, "2 runs in place of 3");
}

#[test]
fn single_run() {
    assert_note(&fires_only_on("single-run", &two_engines("ttft_ms", ["1.5", "2.5"]), &steady()), "info", 2, "one run");
}

#[test]
fn all_zero() {
    let note = fires_only_on("all-zero", &two_engines("decode_ms", ["0.0", "0.0"]), &two_engines("errors", ["0", "0"]));
    assert_note(&note, "info", 1, "decode");
}

#[test]
fn steady_results_get_no_note() {
    assert_eq!(items(&study(&steady())["notes"]), [] as [Value; 0]);
}
