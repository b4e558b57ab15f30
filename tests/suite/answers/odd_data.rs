//! Odd values give a page with an opening, sound figures and no number that is not one.

use super::{csv, grid, texts};
use crate::support::Project;

#[track_caller]
fn assert_sound(text: &str) {
    let project = Project::new().with("bench.csv", text);
    project.succeed(&["build"]);
    let data = project.json("output/bench/data.json");
    assert!(!texts(&data["findings"], "text").is_empty());
    for file in texts(&data["figures"], "file") {
        let svg = project.read(&format!("output/bench/{file}"));
        assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"), "{file}");
    }
    let page = project.read("output/bench/index.md");
    let mut words = page.split(|c: char| !c.is_alphabetic());
    assert!(!words.any(|word| matches!(word, "NaN" | "inf")), "{page}");
}

#[test]
fn extreme_constant_zero_and_negative_values() {
    let kinds: [fn(f64) -> f64; 7] = [
        |_| 5.5,
        |_| 0.0,
        |step| step * 100.5 - 301.5,
        |step| (step - 1.0) * 1000.5,
        |step| step * 1.5e-300,
        |step| step * 1.5e300,
        |step| if step < 3.0 { 1.5e-300 } else { 1.5e300 },
    ];
    for (value, runs) in grid(kinds, [1, 3]) {
        let rows = grid(grid([("before", 0), ("after", 1)], [1, 2, 4]), 0..runs);
        assert_sound(&csv("arm,concurrency,run,latency_ms,tokens_per_s", rows, |(((arm, shift), load), run)| {
            let value = value(f64::from(load + shift)) * (1.0 + f64::from(run) / 64.0);
            format!("{arm},{load},{run},{value:e},{value:e}")
        }));
    }
}

#[test]
fn one_row_and_empty_columns() {
    assert_sound("engine,time_ms\na,1.5\n");
    assert_sound("engine,time_ms,power_w\na,1.5,\nb,2.5,\n");
    assert_sound("engine,time_ms\na,\nb,\n");
}

#[test]
fn long_and_non_latin_labels() {
    let labels = ["吞吐量基准".to_owned(), "модель".repeat(50), "long-".repeat(60), "نموذج".to_owned()];
    assert_sound(&csv("engine,size,time_ms", grid(&labels, [1, 2, 4]), |(label, size)| {
        format!("{label},{size},{}.5", label.len() * size)
    }));
}
