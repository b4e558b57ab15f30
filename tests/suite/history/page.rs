//! What the page of a history says and shows.

use super::*;

fn series(values: impl Iterator<Item = f64>) -> Project {
    let rows = values
        .enumerate()
        .map(|(commit, value)| format!("{},{},{:.3}\n", day(commit), hash(commit), value * jitter(commit)));
    of_table(format!("date,commit,time_ms\n{}", rows.collect::<String>()))
}

#[test]
fn it_opens_with_the_commit_that_made_it_slower_and_links_to_it() {
    let project = of_table(nightly())
        .with("book.toml", "output.html.git-repository-url = 'https://example.org/o/r/tree/main/docs'\n");
    project.succeed(&["build"]);
    let (page, guilty) = (project.json("output/nightly/data.json"), hash(20));
    assert_step_at(&page, &guilty);
    assert_eq!(findings(&page)[0], format!("parse is 13% slower since {guilty} (3 March): 12.0 → 13.5 ms."));
    assert_eq!(page["steps"][0]["key"], serde_json::json!({"benchmark": "parse"}));
    assert_has(
        &project.read("output/nightly/index.html"),
        &[&format!("<a href=\"https://example.org/o/r/commit/{guilty}\">{guilty}</a>")],
    );
    assert_has(
        &project.read("output/nightly/index.md"),
        &["no clear step", &format!("[{guilty}](<https://example.org/o/r/commit/{guilty}>)")],
    );
    let figure = project.read("output/nightly/figures/results-time.svg");
    assert_has(&figure, &[&format!("parse, {} (12 February)", hash(1)), ">11 Feb<", "stroke-dasharray=\"3 3\""]);
}

#[test]
fn a_spike_is_no_step_and_a_last_value_far_out_is_not_yet_one() {
    let spiked = main_page(&series((0..40).map(|commit| if commit == 17 { 30.0 } else { 10.0 })));
    assert_has(findings(&spiked)[0], &["no clear step over 40 commits"]);
    let last = main_page(&series((0..40).map(|commit| if commit == 39 { 15.0 } else { 10.0 })));
    assert_has(findings(&last)[0], &[&hash(39), "cannot tell a step from a spike"]);
    assert!(spiked["steps"].is_null() && last["steps"].is_null());
}

#[test]
fn a_regression_that_was_mended_is_said_to_be() {
    let page = main_page(&series((0..45).map(|commit| if (15..30).contains(&commit) { 14.0 } else { 10.0 })));
    assert_has(
        &findings(&page).concat(),
        &[&format!("higher at {}", hash(15)), &format!("That was undone at {}", hash(30))],
    );
}

#[test]
fn what_else_changed_at_a_step_is_told_before_its_undoing() {
    let rows = |commit: usize| {
        let by = if (15..30).contains(&commit) { 1.4 } else { 1.0 } * jitter(commit);
        let row = |(name, time): (&str, f64)| format!("{},{},{name},{:.3}\n", day(commit), hash(commit), time * by);
        [("parse", 10.0), ("index", 45.0)].map(row).concat()
    };
    let page =
        main_page(&of_table(format!("date,commit,benchmark,time_ms\n{}", (0..45).map(rows).collect::<String>())));
    let told = findings(&page).into_iter().find(|text| text.contains("undone")).unwrap();
    assert!(told.find("Also worse there").unwrap() < told.find("was undone").unwrap(), "{told}");
}

#[test]
fn a_step_that_has_faded_is_not_said_to_stand() {
    let value = |commit: usize| {
        [(15, 10.0), (37, 12.0), (38, 8.0), (40, 10.7)].iter().find(|(end, _)| commit < *end).unwrap().1
    };
    let said = findings(&main_page(&series((0..40).map(value)))).concat();
    assert!(said.contains(&hash(15)) && !said.contains(&format!("since {}", hash(15))), "{said}");
}

fn suite(commits: usize, value: impl Fn(usize, usize) -> Option<f64>) -> Project {
    let row = |(commit, case): (usize, usize)| {
        let value = value(commit, case)? * (case + 1) as f64 * jitter(commit * 200 + case);
        Some(format!("{},{},case_{case},{value:.4}\n", day(commit), hash(commit)))
    };
    let rows = (0..commits).flat_map(|commit| (0..200).map(move |case| (commit, case))).filter_map(row);
    of_table(format!("date,commit,benchmark,time_ms\n{}", rows.collect::<String>()))
}

#[test]
fn two_hundred_flat_benchmarks_over_three_hundred_commits_have_no_regression() {
    let shown = suite(300, |commit, case| Some(if jitter(commit * 977 + case) > 1.018 { 1.5 } else { 1.0 }))
        .succeed(&["show"])
        .stdout;
    assert_has(&shown, &["• None of the 200 series shows a clear step over 300 commits."]);
    assert_eq!(shown.matches('•').count(), 1, "{shown}");
}

#[test]
fn among_many_benchmarks_that_come_and_go_those_that_changed_are_first() {
    let project = suite(40, |commit, case| match case {
        7 if commit == 39 => None,
        8 if commit < 25 => None,
        150 if (18..20).contains(&commit) => None,
        150 | 151 if commit >= 20 => Some(if case == 150 { 1.3 } else { 1.2 }),
        _ => Some(1.0),
    });
    project.succeed(&["build"]);
    let page = project.json("output/nightly/data.json");
    assert_eq!(items(&page["steps"]).len(), 2);
    assert_has(
        findings(&page)[0],
        &["case_150 is 30% slower", "no value at the 2 commits before", "Also worse there: case_151"],
    );
    assert_has(findings(&page)[1], &["has no value for case_7"]);
    assert!(
        project.read("output/nightly/tables/results-standings.csv").lines().nth(1).unwrap().starts_with("case_150,")
    );
    assert_has(&project.read("output/nightly/figures/results-time.svg"), &["case_150", "case_151"]);
    let markdown = project.read("output/nightly/index.md");
    let values = markdown.split("The newest come first.").nth(1).unwrap();
    assert!(values.contains(&hash(39)) && !values.contains(&hash(0)));
}

#[test]
fn rivals_are_judged_at_the_newest_commit_and_over_all() {
    let row = |(commit, at): (usize, usize)| {
        let (engine, route) = (["ours", "theirs"][at % 2], ["static", "json"][at / 2]);
        format!(
            "{},{},{engine},{route},{:.1}\n",
            day(commit),
            hash(commit),
            [3000.0, 1000.0][at % 2] * jitter(commit * 4 + at)
        )
    };
    let rows = (0..20).flat_map(|commit| (0..4).map(move |at| (commit, at))).map(row);
    let page =
        main_page(&of_table(format!("date,commit,engine,scenario,requests_per_s\n{}", rows.collect::<String>())));
    assert_eq!(
        (page["question"]["compare"].as_str(), page["findings"][0]["winner"].as_str()),
        (Some("engine"), Some("ours"))
    );
    assert_has(
        &findings(&page).concat(),
        &[&format!("At the newest commit, {}", hash(19)), "at every commit, in both cases"],
    );
}

#[test]
fn a_slow_slide_blames_no_one_commit() {
    let page = main_page(&series((0..60).map(|commit| 10.0 + f64::from(commit) * 0.015)));
    assert_has(findings(&page)[0], &["gradually became", "No one commit stands out."]);
}

#[test]
fn a_few_releases_that_each_gain_much_are_no_noise() {
    let page = main_page(&of_table("version,time_ms\n1.0.0,100.5\n1.1.0,61.5\n1.2.0,30.5\n1.3.0,22.5\n1.4.0,10.5\n"));
    assert_eq!(items(&page["steps"]).len(), 4);
    assert_has(
        &findings(&page).concat(),
        &["2.14× lower since 1.4.0: 22.5 → 10.5 ms", "Nothing shows how well a value would repeat."],
    );
}

#[test]
fn the_downloads_hold_each_change_as_it_is_shown() {
    let project = series((0..40).map(|commit| if commit < 20 { 10.0 } else { 13.0 }));
    project.succeed(&["build"]);
    for (table, name) in [("steps", "change"), ("standings", "against best change")] {
        let text = project.read(&format!("output/nightly/tables/results-{table}.csv"));
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let column = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
        let change: f64 = reader.records().next().unwrap().unwrap()[column].parse().unwrap();
        assert!((change - 0.3).abs() < 0.01, "{text}");
    }
}

#[test]
fn a_shift_that_the_noise_hides_still_stands_in_the_table() {
    let project = series((0..16).map(|commit| [9.0, 11.5, 8.5, 11.0][commit % 4] + if commit < 8 { 0.0 } else { 1.5 }));
    project.succeed(&["build"]);
    assert_has(&project.read("output/nightly/index.md"), &["| no clear step | +16% |"]);
}

#[test]
fn at_a_release_that_surely_moved_some_benchmarks_a_noisier_one_needs_less() {
    let steady = |jump: f64| [100.0, 100.5, 100.2, 99.8, 100.1, 99.9, 100.3, 100.0 * jump];
    let noisy = [96.0, 101.0, 97.0, 99.0, 100.0, 98.0, 101.0, 117.0];
    let steps = |jump: f64| {
        let rows = [steady(jump), steady(jump), steady(1.0), noisy]
            .into_iter()
            .zip(["a", "b", "c", "d"])
            .flat_map(|(values, name)| (0..8).map(move |at| format!("1.{at}.0,{name},{:.2}\n", values[at] + 0.01)));
        let page = main_page(&of_table(format!("version,benchmark,time_ms\n{}", rows.collect::<String>())));
        page["steps"].as_array().map_or(0, Vec::len)
    };
    assert_eq!((steps(1.3), steps(1.0)), (3, 0));
}

#[test]
fn a_series_of_one_value_is_not_counted_among_those_that_could_change() {
    let page = main_page(&of_table(nightly() + &format!("{},{},once,7.5\n", day(3), hash(3))));
    assert_has(&findings(&page).join(" "), &["1 of 2 series"]);
}
