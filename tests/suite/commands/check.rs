//! Gates.

use super::*;

const REGRESSION: &str = "metric = 'latency'\ncompare = { arm = 'after' }\nmax-regression = '5%'";

fn gated(results: &str, gate: &str) -> Project {
    Project::new().with("results/ab.csv", results).with("book.toml", format!("[[check]]\nexperiment = 'ab'\n{gate}\n"))
}

fn arms(column: &str, before: &[f64], after: &[f64]) -> String {
    let lines = |arm: &str, runs: &[f64]| -> String {
        runs.iter().enumerate().map(|(run, value)| format!("{arm},{run},{value:?}\n")).collect()
    };
    format!("arm,run,{column}\n{}{}", lines("before", before), lines("after", after))
}

#[track_caller]
fn assert_gives(project: &Project, status: i32, named: &[&str]) {
    let run = project.run(&["check"]);
    assert_eq!(run.status, status, "{}{}", run.stdout, run.stderr);
    assert_has(&run.stdout, named);
    assert!(!project.path("output").exists());
}

#[test]
fn a_regression_fails_when_it_is_past_the_limit_and_proven_or_untested() {
    let steady = [99.9, 100.0, 100.1];
    type Runs<'a> = &'a [f64];
    let cases: [(Runs, Runs, i32, &[&str]); 6] = [
        (&steady, &[119.9, 120.0, 120.1], 1, &["FAILED", "100 ms → 120 ms (+20%, worse)", "0 of 1 gate held"]),
        (&steady, &[102.9, 103.0, 103.1], 0, &["ok", "+3%, worse", "1 of 1 gate held"]),
        (&steady, &[49.9, 50.0, 50.1], 0, &["ok", "better"]),
        (&steady, &[80.5, 120.0, 159.5], 0, &["unsure", "+20%, inconclusive"]),
        (&[100.5], &[120.6], 1, &["FAILED", "+20%, untested"]),
        (&[0.1], &[0.105], 0, &["ok"]),
    ];
    for (before, after, status, named) in cases {
        assert_gives(&gated(&arms("latency_ms", before, after), REGRESSION), status, named);
    }
}

#[test]
fn worse_follows_the_metrics_direction() {
    let gate = REGRESSION.replace("latency", "throughput");
    assert_gives(&gated(&arms("throughput_tok_s", &[100.5], &[90.45]), &gate), 1, &["−10%"]);
    assert_gives(&gated(&arms("throughput_tok_s", &[100.5], &[150.5]), &gate), 0, &["ok"]);
    let unknown = gated(&arms("zorp", &[100.5], &[150.5]), &REGRESSION.replace("latency", "zorp"));
    assert_fails(&unknown, &["check"], &["book.toml:3:10", "better ="]);
}

#[test]
fn a_baseline_of_zero_has_no_ratio_and_can_still_regress() {
    let results = "arm,latency_ms,error_rate\nbefore,10.5,0\nafter,10.25,0.02\n";
    let gate = REGRESSION.replace("latency", "error_rate");
    assert_gives(&gated(results, &gate), 1, &["FAILED", "0 → 0.02"]);
    assert_gives(&gated(&results.replace("0.02", "0"), &gate), 0, &["ok"]);
}

#[test]
fn a_run_that_failed_fails_the_gate() {
    let results = "arm,size,latency_ms\nbefore,1,10.5\nbefore,2,20.5\nafter,1,10.4\nafter,2,OOM\n";
    for gate in [REGRESSION, "metric = 'latency'\nat-most = '1 s'"] {
        assert_gives(&gated(results, gate), 1, &["FAILED", "run failed"]);
        assert_gives(&gated(results, &format!("{gate}\nwhere = {{ size = 1 }}")), 0, &["ok"]);
    }
    assert_gives(&gated(&results.replace("after,2,OOM\n", ""), REGRESSION), 0, &["unsure", "not measured"]);
}

#[test]
fn bounds_convert_their_unit_and_hold_in_every_chosen_cell() {
    let cases = [
        ("at-most = '0.24 s'", 0),
        ("at-most = '0.24seconds'", 0),
        ("at-most = '0.2 s'", 1),
        ("at-most = '0.2 s'\nwhere = { engine = 'new' }", 0),
        ("at-least = 94.5", 0),
        ("at-least = 94.6\nat-most = 300", 1),
    ];
    for (limits, status) in cases {
        assert_gives(&gated(RUNS, &format!("metric = 'latency_ms'\n{limits}")), status, &["94.5 ms"]);
    }
}

#[test]
fn a_gate_that_matches_nothing_fails_and_the_others_are_still_evaluated() {
    let sound = "[[check]]\nexperiment = 'runs'\nmetric = 'latency'\nat-most = '1 s'\n";
    let cases = [
        (sound.replace("'runs'", "'rnus'"), "did you mean `runs`"),
        (sound.replace("'latency'", "'latncy'"), "did you mean `latency`"),
        (format!("{sound}where.batch_size = 2"), "no level `2`"),
        (format!("{sound}dataset = 'absent'"), "no dataset `absent`"),
        (format!("{sound}where = {{ engine = 'new', batch_size = 8 }}"), "matches no cell"),
        (sound.replace("at-most = '1 s'", "compare.engine = 'old'\nmax-regression = '5%'"), "is the baseline"),
    ];
    for (gate, cause) in cases {
        let project = project().with("book.toml", format!("{gate}\n{sound}"));
        project.write("results/runs.csv", RUNS.split("new,8").next().unwrap());
        assert_has(&assert_fails(&project, &["check"], &["book.toml:", cause]).stdout, &["1 of 2 gates held"]);
    }
}

#[test]
fn check_also_fails_on_stale_prose() {
    let project = project();
    assert_has(&project.succeed(&["check"]).stderr, &["no [[check]] gate"]);
    project.write("content/runs.md", "`{value} latency engine=gone batch_size=1`");
    assert_fails(&project, &["check"], &["runs.md:1", "gone"]);
}
