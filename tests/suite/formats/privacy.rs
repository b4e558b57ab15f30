//! Secrets, home folders, prompts and generated text reach no output.

use super::{Data, fixture};
use crate::support::Project;

/// Everything that the program writes or prints.
fn published(project: &Project) -> String {
    let runs = [&["build", "--single-file"][..], &["explain"], &["show"]].map(|arguments| project.succeed(arguments));
    let files = walkdir::WalkDir::new(project.path("output")).into_iter().map(Result::unwrap);
    let files = files.filter_map(|file| std::fs::read_to_string(file.path()).ok());
    runs.into_iter().flat_map(|run| [run.stdout, run.stderr]).chain(files).collect()
}

#[track_caller]
fn assert_is_safe(project: &Project) {
    let published = published(project);
    for private in ["hunter2", "/home/ann", "anns-laptop", "upon a time", "Tell me", "Paris"] {
        assert!(!published.contains(private), "{private}");
    }
}

#[test]
fn in_the_files_of_tools() {
    let tools = "serving vllm-detailed aiperf genai-perf llama-bench/json lm-eval-0.4 hyperfine google-benchmark";
    tools.split(' ').for_each(|tool| assert_is_safe(&fixture(tool)));
}

#[test]
fn in_files_of_ones_own() {
    let json = r#"{
        "config": {"apiKey": "hunter2", "max_tokens": 64, "tokenizer": "acme/tiny", "weights": "/home/ann/tiny.bin",
                   "url": "https://ann:hunter2@example.org/v1?token=hunter2", "argv": ["run", "--hf-token", "hunter2"],
                   "env": [{"name": "DB_PASSWORD", "value": "hunter2"}]},
        "runs": [{"prompt": "Tell me a story, please", "response": "Once upon a time there was", "time_per_token": 1.5},
                 {"prompt": "Tell me the capital of France", "response": "Paris", "time_per_token": 2.5}]}"#;
    let csv = "# command: run --api-key hunter2\nmodel,token,error,time_s\n\
        /home/ann/a,hunter2,,1.5\n/home/ann/b,hunter2,secret=hunter2,\n";
    let project = Project::new().with("results/own.json", json).with("results/table.csv", csv);
    project.write("results/broken.json", r#"{"password": "hunter2" "a": 1}"#);
    assert_is_safe(&project);

    let data = Data::of_file("own.json", json);
    let context = &data.0["context"];
    assert_eq!((&context["config.max_tokens"], &context["config.tokenizer"]), (&64.into(), &"acme/tiny".into()));
    assert_eq!((&context["config.apiKey"], &context["config.weights"]), (&"***".into(), &"~/tiny.bin".into()));
}

#[test]
fn a_prompts_name_stays_and_its_text_still_tells_rows_apart() {
    Data::of_file("runs.csv", "prompt,time_s\nshort,1.5\nlong,2.5\n").assert("time", "prompt=long", 2.5);
    let rows =
        "What is the time?,a,1.5\nWhat is the time?,b,1.25\nWrite a long story.,a,9.5\nWrite a long story.,b,9.25\n";
    assert_eq!(Data::of_file("runs.csv", format!("prompt,engine,time_s\n{rows}")).rows().count(), 4);
}
