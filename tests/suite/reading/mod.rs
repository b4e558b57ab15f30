//! How files become experiments and datasets.

mod choosing;
mod examples;
mod failures;
mod gathering;
mod hazards;
mod layouts;
mod left_out;
mod lookalikes;
mod not_results;
mod quantities;
mod recipes;
mod settings;
mod shapes;
mod verdicts;

use serde_json::Value;

use crate::support::{items, project};

/// The one experiment that a file gives.
fn read(name: &str, text: &str) -> Value {
    project(&[(name, text)]).experiment()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Each dataset as `engine:treatment batch:sweep | latency:ms:lower`.
fn outline(experiment: &Value) -> Vec<String> {
    let list = |entries: &Value, keys: &[&str]| {
        let entry = |field: &Value| keys.iter().filter_map(|key| field[key].as_str()).collect::<Vec<_>>().join(":");
        items(entries).iter().map(entry).collect::<Vec<_>>().join(" ")
    };
    let dataset = |dataset: &Value| {
        format!(
            "{} | {}",
            list(&dataset["dimensions"], &["name", "kind"]),
            list(&dataset["metrics"], &["name", "unit", "better"])
        )
    };
    items(&experiment["datasets"]).iter().map(dataset).collect()
}

/// The row whose levels, in the order of the dimensions, are these words.
#[track_caller]
fn row<'a>(dataset: &'a Value, levels: &str) -> &'a Value {
    let key = |row: &Value| {
        row["key"].as_object().into_iter().flatten().map(|(_, level)| text(level)).collect::<Vec<_>>().join(" ")
    };
    items(&dataset["rows"])
        .iter()
        .find(|row| key(row) == levels)
        .unwrap_or_else(|| panic!("no row {levels} in {dataset}"))
}

/// A cell of the first dataset.
#[track_caller]
fn cell<'a>(experiment: &'a Value, levels: &str, metric: &str) -> &'a Value {
    &row(&experiment["datasets"][0], levels)["cells"][metric]
}

fn has_note(experiment: &Value, rule: &str) -> bool {
    items(&experiment["notes"]).iter().any(|note| note["rule"] == rule)
}

/// The message of the first note of a rule.
#[track_caller]
fn note(experiment: &Value, rule: &str) -> String {
    let found = items(&experiment["notes"]).iter().find(|note| note["rule"] == rule);
    text(&found.unwrap_or_else(|| panic!("no {rule} in {}", experiment["notes"]))["message"])
}

fn findings(experiment: &Value) -> String {
    items(&experiment["findings"]).iter().map(|finding| text(&finding["text"])).collect::<Vec<_>>().join(" ")
}

/// The levels of a dimension of the first dataset.
fn levels(experiment: &Value, dimension: usize) -> Vec<String> {
    items(&experiment["datasets"][0]["dimensions"][dimension]["levels"]).iter().map(text).collect()
}
