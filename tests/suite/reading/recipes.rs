//! Recipes mend a reading, and `explain` prints them.

use serde_json::{Value, json};

use super::{cell, outline, project};
use crate::support::{EXAMPLES, Project};

fn with_recipe(name: &str, text: &str, fields: &str) -> Project {
    project(&[(name, text)])
        .with("book.toml", format!("[[recipe]]\nname = \"mine\"\nfiles = \"{name}\"\n[recipe.fields]\n{fields}"))
}

fn read(name: &str, text: &str, fields: &str) -> Value {
    let project = with_recipe(name, text, fields);
    assert_eq!(project.succeed(&["show"]).stderr, "");
    project.experiment()
}

#[test]
fn hints_give_roles_names_units_and_directions() {
    let text = "kind,lap,pace,junk\n1,1,2.5,7\n1,2,3.5,9\n2,1,4.5,3\n2,2,5.5,1\n";
    let fields = r#"kind = { role = "treatment" }
lap = { role = "repeat" }
"pa*" = { name = "step.p99", unit = "ms", better = "lower" }
junk = { role = "ignore" }"#;
    let experiment = read("a.csv", text, fields);
    assert_eq!(outline(&experiment), ["kind:treatment | step.p99:ms:lower"]);
    assert_eq!(cell(&experiment, "2", "step.p99")["runs"], json!([4.5, 5.5]));
}

#[test]
fn over_says_what_an_array_ranges_over() {
    let text = r#"[{"impl": "a", "ms": [1.5, 2.5, 3.5, 4.5], "runs": 2}, {"impl": "b", "ms": [2.5, 3.5, 4.5, 7.5], "runs": 2}]"#;
    let over = |range: &str| read("a.json", text, &format!("ms = {{ over = \"{range}\" }}"));
    assert_eq!(cell(&over("runs"), "b", "time")["n"], 4);
    assert_eq!(cell(&over("requests"), "b", "time.median")["runs"], json!([4.0]));
    assert_eq!(cell(&over("requests-by-run"), "b", "time")["runs"], json!([3.0, 6.0]));
    assert_eq!(cell(&over("steps"), "b 3", "time")["value"], 7.5);
}

#[test]
fn keys_and_headers_become_levels_or_stay_metrics() {
    let map = r#"{"cases": {"a": {"ms": 1.31}, "b": {"ms": 2.72}}}"#;
    assert_eq!(
        outline(&read("a.json", map, r#""/cases/{key}" = { role = "treatment", name = "build" }"#)),
        ["build:treatment | time:ms:lower"]
    );
    assert_eq!(outline(&read("a.json", map, r#""/cases/{key}" = { role = "metric" }"#)), [" | a:ms:lower b:ms:lower"]);
    let wide = "n,cpu_ms,torch_ms\n128,1.31,0.92\n256,2.72,1.43\n";
    assert_eq!(
        outline(&read("a.csv", wide, r#""{column}" = { role = "metric" }"#)),
        ["n:sweep | cpu:ms:lower torch:ms:lower"]
    );
    let stages = "n,load_ms,other_ms\n128,1.31,0.92\n256,2.72,1.43\n";
    let levels = read(
        "a.csv",
        stages,
        "load_ms = { name = \"time\", level = \"one\" }\nother_ms = { name = \"time\", level = \"two\" }",
    );
    assert_eq!(cell(&levels, "256 two", "time")["value"], 1.43);
}

#[test]
fn the_user_s_recipe_comes_before_a_built_in_one() {
    let experiment = read("a.json", &crate::support::example("context-depth"), r#"e2e_ttft = { name = "wait" }"#);
    assert!(outline(&experiment)[0].contains(" wait:ms:lower"));
}

#[test]
fn a_pattern_that_matches_nothing_warns_with_the_nearest_key() {
    let warnings = with_recipe("a.csv", "batch,latency\n1,1.31\n2,2.72\n", r#"latncy = { unit = "ms" }"#)
        .succeed(&["show"])
        .stderr;
    assert!(
        warnings.contains("`latncy` matches no field") && warnings.contains("did you mean `latency`?"),
        "{warnings}"
    );
}

#[test]
fn the_recipe_that_explain_prints_changes_nothing() {
    for name in EXAMPLES {
        let project = Project::with_examples(&[name]);
        let (before, explained) = (project.experiment(), project.succeed(&["explain"]).stdout);
        project.write("book.toml", &explained[explained.find("[[recipe]]").unwrap()..]);
        assert_eq!(project.succeed(&["show"]).stderr, "", "{name}");
        assert_eq!(project.experiment()["datasets"], before["datasets"], "{name}");
    }
}
