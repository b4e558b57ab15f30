//! Items that were each answered rightly or wrongly make a score.

use super::{cell, findings, outline, read};

/// Twenty items for each model, of which the first so many are right.
fn items(line: impl Fn(&str, usize, bool) -> String, right: [usize; 2]) -> String {
    let of_model = |(model, right): (&str, usize)| (0..20).map(|at| line(model, at, at < right)).collect::<String>();
    ["oak", "elm"].into_iter().zip(right).map(of_model).collect()
}

fn record(model: &str, at: usize, is_right: bool) -> String {
    let (gold, pred) = (at * 7 + 3, at * 7 + 3 + usize::from(!is_right));
    format!("{{\"model\": \"{model}\", \"gold\": {gold}, \"pred\": {pred}, \"correct\": {is_right}}}\n")
}

#[test]
fn flags_give_a_share_with_its_standard_error() {
    let experiment = read("a.jsonl", &items(record, [18, 6]));
    assert!(outline(&experiment)[0].starts_with("model:treatment |"), "{:?}", outline(&experiment));
    let share = cell(&experiment, "oak", "correct.mean");
    assert_eq!(share["value"], 0.9);
    assert!((share["se"].as_f64().unwrap() - (0.9_f64 * 0.1 / 19.0).sqrt()).abs() < 1e-12);
    assert_eq!(experiment["findings"][0]["winner"], "oak", "{}", findings(&experiment));
}

#[test]
fn the_answer_that_a_model_gave_is_no_case() {
    let line = |model: &str, at: usize, is_right| format!("{model},{},{is_right}\n", ["red", "blue", "teal"][at % 3]);
    let experiment = read("a.csv", &format!("model,actual,is_correct\n{}", items(line, [18, 6])));
    assert_eq!(cell(&experiment, "elm", "is_correct.mean")["value"], 0.3);
}

#[test]
fn ones_and_zeros_give_the_same_share() {
    let rows = items(|model, _, is_right| format!("{model},{}\n", u8::from(is_right)), [18, 6]);
    assert_eq!(cell(&read("a.csv", &format!("model,passed\n{rows}")), "elm", "passed.mean")["value"], 0.3);
}

#[test]
fn one_item_more_is_no_lead() {
    let experiment = read("a.jsonl", &items(record, [15, 14]));
    assert!(experiment["findings"][0]["winner"].is_null(), "{}", findings(&experiment));
}

#[test]
fn checked_repeats_of_one_input_stay_runs() {
    let run =
        |model: &str, at: usize, is_right| format!("{model},{}.5,{is_right}\n", 40 + model.len() * 9 + at * 7 % 5);
    let experiment = read("a.csv", &format!("model,time_ms,correct\n{}", items(run, [20, 19])));
    assert_eq!(cell(&experiment, "oak", "time")["n"], 20);
}

#[test]
fn shares_of_unequally_many_requests_are_not_ranked() {
    let of_model = |(model, count, right): (&str, usize, usize)| {
        let line = |at: usize| format!("{model},{at},{}.5,{}\n", 900 + at * 37 % 101, at < right);
        (0..count).map(line).collect::<String>()
    };
    let rows = [("oak", 60, 54), ("elm", 25, 10)].map(of_model).concat();
    let said = findings(&read("a.csv", &format!("model,request_id,latency_ms,correct\n{rows}")));
    assert!(said.contains("scored on different examples: requests is 25 for one, and 60 for another"), "{said}");
}
