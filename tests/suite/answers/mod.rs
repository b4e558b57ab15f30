//! What pages say: findings, audits, and the choice of figures.

mod audits;
mod designs;
mod examples;
mod findings;
mod impressions;
mod objections;
mod odd_data;
mod planning;
mod rivals_and_parts;
mod unsure;

use serde_json::Value;

use crate::support::{Project, items};

/// The `data.json` of one file of results.
fn study(text: &str) -> Value {
    let name = if text.starts_with(['{', '[']) { "bench.json" } else { "bench.csv" };
    Project::new().with(name, text).experiment()
}

/// A table with a line for each item.
fn csv<T>(header: &str, items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(line).fold(format!("{header}\n"), |text, line| text + &line + "\n")
}

/// Every pair of an item from each side.
fn grid<A: Copy, B: Copy>(a: impl IntoIterator<Item = A>, b: impl IntoIterator<Item = B> + Clone) -> Vec<(A, B)> {
    a.into_iter().flat_map(|a| b.clone().into_iter().map(move |b| (a, b))).collect()
}

fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_says(experiment: &Value, phrases: &[&str]) {
    let findings = texts(&experiment["findings"], "text");
    assert!((1..=4).contains(&findings.len()), "{findings:#?}");
    for phrase in phrases {
        assert!(findings.join(" ").contains(phrase), "{phrase:?} is not in {findings:#?}");
    }
}

#[track_caller]
fn assert_withheld(page: &Value, phrases: &[&str]) {
    assert_says(page, phrases);
    assert!(!has_winner(page) && texts(&page["findings"], "kind").contains(&"withheld"), "{}", page["findings"]);
}

fn first(page: &Value) -> &str {
    page["findings"][0]["text"].as_str().unwrap()
}

fn has_winner(page: &Value) -> bool {
    items(&page["findings"]).iter().any(|finding| finding.get("winner").is_some())
}
