//! JSON in its forms, compression and encodings.

use super::{Data, TABLE, assert_is_table, gzipped, refusal};
use crate::support::Project;

const RECORDS: [&str; 4] = [
    r#"{"engine": "a", "batch": 1, "latency_ms": 12.5}"#,
    r#"{"engine": "a", "batch": 2, "latency_ms": 1400.25}"#,
    r#"{"engine": "b", "batch": 1, "latency_ms": 11.5}"#,
    r#"{"engine": "b", "batch": 2, "latency_ms": 1300.75}"#,
];

fn list() -> String {
    format!("[\n{}\n]\n", RECORDS.join(",\n"))
}

#[test]
fn json_in_each_form() {
    assert_is_table("runs.json", list());
    assert_is_table("runs.jsonl", RECORDS.join("\n"));
    assert_is_table("runs.json", RECORDS.concat().replace(", ", ",\n  "));
    assert_is_table("runs.json", format!("[{}]\n[{}]", RECORDS[..2].join(","), RECORDS[2..].join(",")));
}

#[test]
fn the_content_tells_the_format() {
    assert_is_table("runs.csv", list());
    assert_is_table("runs.json", TABLE);
    assert_is_table("runs.txt", TABLE);
    assert_is_table("runs.dat", TABLE.replace(',', "  "));
    assert_is_table("runs", RECORDS.join("\n"));
    assert_is_table("RUNS.JSON", gzipped(list().as_bytes()));
    assert_is_table("runs.csv.gz", gzipped(TABLE.as_bytes()));
}

#[test]
fn log_lines_are_passed_over() {
    assert_is_table("runs.log", format!("\x1b[32mINFO\x1b[0m loading\n[12:00:01] ready\n{}done\n", list()));
    assert_is_table("runs.jsonl", format!("loading 50%\r100%\r{}", RECORDS.join("\n[1/4] next\n")));
}

#[test]
fn windows_encodings() {
    let text = TABLE.replace('\n', "\r\n");
    assert_is_table("runs.csv", format!("\u{feff}{text}"));
    assert_is_table(
        "runs.json",
        format!("\u{feff}{}", list()).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let data = Data::of_file("runs.csv", b"engine,time (\xb5s)\r\ncaf\xe9,1.5\r\ntea,2.5\r\n");
    data.assert("time", "engine=café", 1.5);
    assert_eq!(data.metric("time")["unit"], "us");
}

#[test]
fn quoted_numbers_are_numbers() {
    let quoted = list().replace("_ms\": ", "_ms\": \"").replace('}', "\"}");
    assert_is_table("runs.json", quoted);
}

#[test]
fn bare_nan_and_infinity_are_no_measurements() {
    let extra =
        r#"{"engine": "NaN", "batch": 1, "latency_ms": NaN}, {"engine": "NaN", "batch": 2, "latency_ms": -Infinity}"#;
    let data = Data::of_file("runs.json", format!("[{}, {extra}]", RECORDS.join(",")));
    data.assert("latency", "engine=b batch=2", 1300.75);
    assert_eq!(data.rows().filter(|row| row["cells"].get("latency").is_some()).count(), 4);
    assert!(!data.notes("non-finite").is_empty());
}

#[test]
fn half_a_character_in_generated_text_is_no_fault() {
    assert_is_table("runs.json", list().replace('}', r#", "generated_text": "\ud83d\ude00 \\ud83d \ud83d"}"#));
}

#[test]
fn a_cut_off_record_is_reported_and_the_rest_kept() {
    let cut = r#"{"engine": "c", "batch": 1, "latency_ms": 1"#;
    let files = [
        ("runs.jsonl", format!("{}\n{cut}", RECORDS.join("\n"))),
        ("runs.json", format!("[{},\n{cut}", RECORDS.join(",\n"))),
        ("runs.csv", format!("{TABLE}c,1")),
    ];
    for (name, text) in files {
        assert!(assert_is_table(name, text).notes("incomplete-file").contains("the last record is cut off"));
    }
}

#[test]
fn a_damaged_line_is_reported_and_the_rest_kept() {
    for damaged in [r#"{"engine": "c", "batch": 1, "lat"#, r#"atch": 1, "latency_ms": 9.5}"#] {
        let text = [RECORDS[0], RECORDS[1], damaged, RECORDS[2], RECORDS[3]].join("\n");
        assert!(assert_is_table("runs.jsonl", text).notes("incomplete-file").contains("line 3"));
    }
}

#[test]
fn broken_json_is_named_with_line_column_and_cause() {
    let said = refusal("runs.json", "{\n  \"é\": [1.5, 2.5,],\n  \"b\": 2\n}\n");
    assert!(said.contains("bad/runs.json:2:18") && said.contains("trailing comma"), "{said}");
    assert!(refusal("runs.json", "{'a': 1.5}").contains("double quotes"));
    assert!(refusal("runs.json", "").contains("the file is empty"));
    assert!(refusal("runs.json", "version https://git-lfs.github.com/spec/v1\n").contains("git lfs pull"));
}

#[test]
fn a_long_log_reads_as_the_same_list_does() {
    let line = |at: usize| match (["a", "b"][at % 2], at % 97) {
        (engine, 0) => format!(r#"{{"request_id": {at}, "engine": "{engine}", "error": "lost at /home/ann/x"}}"#),
        (engine, spread) => {
            let usage = format!(r#""usage": {{"output_tokens": {}}}, "api_key": "hunter2""#, 31 + at % 53);
            format!(r#"{{"request_id": {at}, "engine": "{engine}", "latency_ms": {spread}.{at}1, {usage}}}"#)
        }
    };
    let lines: Vec<String> = (0..3000).map(line).collect();
    let without_places = |data: Data| {
        let places = regex::Regex::new(r#""sources":\[[^\]]*\]"#).unwrap();
        places.replace_all(&data.0.to_string(), "").into_owned()
    };
    let log = without_places(Data::of_file("runs.jsonl", lines.join("\n")));
    assert_eq!(log, without_places(Data::of_file("runs.json", format!("[{}]", lines.join(",")))));
    assert!(log.contains("latency") && !log.contains("hunter2"));
}

#[test]
fn other_files_are_no_error() {
    let project = Project::new()
        .with("results/runs.csv", TABLE)
        .with("results/README.md", "| a | b |\n|---|---|\n| 1 | 2.5 |\n")
        .with("results/notes.md", "An example:\n\n{\"latency\": 1.5}\n")
        .with("results/run.py", "print({\"a\": 1})\n")
        .with("results/server.log", "started, listening\n{\"port\": 8000}\n[12:00] GET /, 200, 1.5\n")
        .with("results/weights.bin", [0, 1, 2, 3, 0, 255]);
    assert!(!project.succeed(&["build", "--strict"]).stderr.contains("warning"));
    assert_eq!(project.experiments().len(), 1);
}

#[test]
fn results_saved_twice_count_once() {
    let rounded = TABLE.replace("1400.25", "1400.3");
    let project = Project::new().with("results/runs.json", list()).with("results/latest.json", list());
    let data = Data::of(&project.with("results/runs.csv", rounded));
    assert_eq!(data.cell("latency", "engine=a batch=2")["runs"].as_array().map_or(1, Vec::len), 1);
    data.assert("latency", "engine=a batch=2", 1400.25);
    assert_eq!(data.0["sources"].as_array().unwrap().len(), 3);
}
