//! Which folders are taken for results, prose and templates.

use super::*;

const OTHER: &str = r#"[{"model": "a", "time_s": 1.5}, {"model": "b", "time_s": 2.5}]"#;

#[test]
fn results_default_to_content_results_then_results_then_the_folder() {
    let project = Project::new().with("book.toml", "").with("top.csv", RUNS);
    assert_eq!(ids(&project), ["top"]);
    project.write("results/middle.csv", RUNS);
    assert_eq!(ids(&project), ["middle"]);
    project.write("content/results/inner.csv", RUNS);
    assert_eq!(ids(&project), ["inner"]);
}

#[test]
fn results_beside_the_default_folder_are_not_left_out_in_silence() {
    let project = project().with("summary.json", OTHER).with("package.json", "{}");
    assert_has(&project.succeed(&["show"]).stderr, &["summary.json", "results = \".\""]);
    project.write("book.toml", "[build]\nresults = 'results'");
    assert_eq!(project.succeed(&["show"]).stderr, "");
}

#[test]
fn a_results_folder_of_pictures_is_not_the_results() {
    assert_eq!(ids(&Project::new().with("runs.csv", RUNS).with("results/plot.png", "")), ["runs"]);
}

#[test]
fn several_folders_can_be_listed_and_parts_excluded() {
    let project = Project::new().with("a/runs.csv", RUNS).with("b/other.json", OTHER).with("b/scratch/try.json", "{");
    project.write("book.toml", "[build]\nresults = ['a', 'b']\nexclude = ['**/scratch/**']");
    project.succeed(&["build", "--strict"]);
    assert_eq!(ids(&project).len(), 2);
}

#[test]
fn one_file_builds_alone() {
    let project = project().with("results/broken.json", "{").with("results/book.toml", "broken");
    project.succeed(&["build", "results/runs.csv", "--strict"]);
    assert!(project.path("output/runs/index.html").exists());
}

#[test]
fn the_output_is_the_option_then_build_dir_then_here() {
    let project = Project::new().with("book/runs.csv", RUNS);
    project.succeed(&["build", "book"]);
    project.write("book/book.toml", "[build]\nbuild-dir = 'public'");
    project.succeed(&["build", "book/book.toml"]);
    project.succeed(&["build", "book", "--dest-dir", "given"]);
    assert!(snapshot(&project, "output").contains_key("index.html"));
    assert!(["book/public", "given"].iter().all(|folder| snapshot(&project, folder) == snapshot(&project, "output")));
}

/// The folder of someone who has never heard of reportgen.
pub fn strangers_folder() -> Project {
    Project::new()
        .with("README.md", "Run `{value} nothing`.")
        .with("content/README.md", "Run `{value} nothing`.")
        .with("content/runs.csv", RUNS)
        .with("content/private.png", "private")
        .with("templates/index.html", "{% broken")
        .with("templates/other.json", OTHER)
}

#[test]
fn a_bare_folders_own_content_and_templates_are_only_searched() {
    let project = strangers_folder();
    project.succeed(&["build", "--strict"]);
    assert_eq!(ids(&project).len(), 2);
    assert!(!project.path("output/private.png").exists());
}

#[test]
fn results_that_the_book_leaves_out_are_not_published() {
    let project = Project::new().with("content/results/new/runs.csv", RUNS).with("content/results/old/runs.csv", RUNS);
    project.write("book.toml", "[build]\nresults = 'content/results/new'");
    project.succeed(&["build", "--strict"]);
    assert!(snapshot(&project, "output").values().all(|bytes| bytes != RUNS.as_bytes()));
}

#[test]
fn raw_results_are_never_copied_as_assets() {
    for (settings, results) in
        [("", "content/results/runs.csv"), ("", "content/runs.csv"), ("[book]\nsrc = '.'", "runs.csv")]
    {
        let prose = if settings.is_empty() { "content/" } else { "" };
        let project = Project::new().with("book.toml", settings).with(results, RUNS);
        project.write(&format!("{prose}method.md"), "# Method\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n![Rig](rig.png)");
        project.write(&format!("{prose}rig.png"), "picture");
        for _ in 0..2 {
            project.succeed(&["build", "--strict"]);
        }
        assert_eq!(ids(&project).len(), 1);
        let site = snapshot(&project, "output");
        assert!(site.contains_key("rig.png") && !site.contains_key("book.toml"));
        assert!(site.values().all(|bytes| bytes != RUNS.as_bytes()));
    }
}
