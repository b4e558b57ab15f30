use super::{assert_fails, assert_has, assert_in_order, book, built};
use crate::support::repository;

#[test]
fn a_file_replaces_the_template_of_its_name_and_no_other() {
    let project = book()
        .with("book.toml", "[experiment.sweep]\ntitle = \"<a> | *b*\"")
        .with("templates/experiment.html", "{% include \"parts/banner.html\" %}<h1>{{ title }}</h1>{{ lead }}")
        .with("templates/parts/banner.html", "<p>Draft of {{ id }}</p>")
        .with("templates/experiment.md", "{{ title }}: {{ findings | length > 0 }}")
        .with("templates/table.css", "table { color: teal }");
    let project = built(project);
    let html = project.read("output/sweep/index.html");
    assert_in_order(&html, &["<nav", "<p>Draft of sweep</p><h1>&lt;a&gt; | *b*</h1><figure", "</html>"]);
    assert_eq!(project.read("output/sweep/index.md"), "\\<a> \\| \\*b\\*: true");
    let css = project.read("output/static/reportgen.css");
    assert_in_order(&css, &[".sidebar", "table { color: teal }", "@media print"]);
    assert!(!css.contains(".stacked"));
}

#[test]
fn a_template_may_look_into_charts_and_tables() {
    let plain = built(book()).read("output/sweep/index.html");
    let html =
        built(book().with("templates/layout.html", "{{ content | upper | safe }}")).read("output/sweep/index.html");
    assert_in_order(&html, &["<SVG VIEWBOX", "<TABLE CLASS=\"RESULTS"]);
    assert!(plain.to_uppercase().contains(&html));
}

#[test]
fn control_characters_in_prose_stand_for_no_exhibit() {
    let tables = |prose: &str| {
        built(book().with("content/sweep.md", prose)).read("output/sweep/index.html").matches("<table").count()
    };
    assert_eq!(tables("Some text, \0\u{2}results-all\u{3}\0 and more.\n"), tables("Some text and more.\n"));
}

#[test]
fn a_mistake_in_a_template_points_at_its_line() {
    let mistakes = [
        ("experiment.html", "{{ titel }}", "titel"),
        ("experiment.md", "{% if %}", "experiment.md"),
        ("layout.html", "{{ title | shout }}", "shout"),
        ("index.html", "{% include \"gone.html\" %}", "gone.html"),
        ("index.md", "{% extends \"gone.md\" %}", "gone.md"),
        ("exhibit.html", "{% include \"exhibit.html\" %}", "ircular"),
    ];
    for (name, line, expected) in mistakes {
        let project = book().with(&format!("templates/{name}"), format!("{{# é #}}\r\n\r\n{line}\r\n"));
        assert_fails(&project, &[&format!("templates/{name}:3:"), expected]);
    }
}

#[test]
fn a_file_that_replaces_nothing_warns() {
    assert_fails(&book().with("templates/experiments.html", ""), &["did you mean `experiment.html`?"]);
}

#[test]
fn additional_css_follows_the_built_in_on_every_page() {
    let project = book()
        .with("book.toml", "[output.html]\nadditional-css = [\"theme/own.css\", \"content/css/more.css\"]")
        .with("theme/own.css", "h1 { color: teal }")
        .with("content/css/more.css", "h2 { color: navy }");
    let project = built(project);
    assert_in_order(
        &project.read("output/sweep/index.html"),
        &["reportgen.css", "\"../own.css\"", "\"../css/more.css\""],
    );
    assert_eq!(project.read("output/own.css"), "h1 { color: teal }");
    assert_has(&project.read("output/404.html"), &["<style>h1 { color: teal }</style>"]);
}

/// Tera lists the variables that exist when a template asks for one that does not.
#[test]
fn the_manual_names_every_variable() {
    let manual = std::fs::read_to_string(repository().join("docs/templates.md")).unwrap();
    for name in ["layout", "index", "experiment", "page", "exhibit", "404"] {
        let project = book().with("content/a.md", "").with(&format!("templates/{name}.html"), "{{ unknown }}");
        let message = project.run(&["build"]).stderr;
        let listed = message.split_once("Available variables:").unwrap().1.lines().next().unwrap();
        for variable in listed.split(',').map(str::trim) {
            assert!(manual.contains(&format!("`{variable}`")), "{name}: {variable}");
        }
    }
}
