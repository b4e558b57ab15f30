//! Mistakes in `book.toml` point at their line.

use super::*;

#[test]
fn each_mistake_is_fatal_and_has_a_place_and_a_remedy() {
    let gate = "[[check]]\nexperiment = 'runs'\nmetric = 'latency'";
    let cases: &[(&str, &[&str])] = &[
        ("[book]\ntitel = 'x'", &["book.toml:2:1", "unknown key `titel`", "did you mean `title`"]),
        ("[biuld]", &["book.toml:1:2", "did you mean `build`"]),
        ("title = 'x'", &["belongs under [book]"]),
        ("[build]\nbuild_dir = 'x'", &["book.toml:2:1", "did you mean `build-dir`"]),
        ("[book]\ntitle = 3", &["book.toml:2:9", "expected a string"]),
        ("[book]\ntitle = “x”", &["book.toml:2:9", "straight quotes"]),
        ("[book]\ntitle = 'a'\ntitle = 'b'", &["book.toml:3:1", "duplicate"]),
        ("[book]\nlanguage = 'en\"'", &["book.toml:2:12", "language tag"]),
        ("[book]\nsrc = 'prose'", &["book.toml:2:7", "no folder `prose`"]),
        ("[build]\nresults = \"data\\saved\"", &["book.toml:2:", "write a path with `/`"]),
        ("[build]\nresults = ['results', 'resluts']", &["book.toml:2:23", "did you mean `results`"]),
        ("[build]\nexclude = ['a[']", &["book.toml:2:12", "unclosed"]),
        ("[build]\nbuild-dir = '.'", &["book.toml:2:13", "holds the input"]),
        ("[build.limits]\ncolums = 1", &["book.toml:2:1", "did you mean `columns`"]),
        ("[output.html]\nadditional-css = ['absent.css']", &["book.toml:2:19", "absent.css"]),
        ("[output.html]\ngit-repository-url = 'git@host:a/b'", &["book.toml:2:22", "https://"]),
        ("[output.paper]\nwidth = 'iee'", &["book.toml:2:9", "did you mean `ieee`"]),
        ("[recipe]\nname = 'a'", &["book.toml:1:1", "double brackets"]),
        ("[[recipe]]\nname = 'a'\nfiles = 'a['", &["book.toml:3:1", "unclosed"]),
        ("[[recipe]]\nname = 'a'\nfields.x = { role = 'swep' }", &["book.toml:3:21", "did you mean `sweep`"]),
        ("[experiment.'a/b']\nfiles = '*.csv'", &["book.toml:1:13", "`title`"]),
        ("[experiment.runs]\nfiles = '{engine.csv'", &["book.toml:2:9"]),
        ("[experiment.runs]\ncentre = 'median'", &["book.toml:2:1", "did you mean `center`"]),
        ("[experiment.runs]\nslo = { latency.p99 = '1 s' }", &["book.toml:2:", "needs quotes"]),
        ("[experiment.runs]\nslo = { latency = '1,5 s' }", &["book.toml:2:19", "1.5 s"]),
        ("[experiment.runs]\nsilence = { warmup = 'x' }", &["book.toml:2:13", "did you mean `warm-up`"]),
        ("[experiment.runs]\nsilence = { drift = ' ' }", &["book.toml:2:13", "needs a reason"]),
        (gate, &["book.toml:3:10", "no limit"]),
        (&format!("{gate}\nmax-regression = '5%'"), &["book.toml:4:18", "compare ="]),
        (&format!("{gate}\ncompare.engine = 'new'\nmax-regression = 0.05"), &["book.toml:5:18", "percentage"]),
        (&format!("{gate}\ncompare.engine = 'new'\nat-most = 1"), &["book.toml:5:11", "only `max-regression`"]),
    ];
    for (text, named) in cases {
        let project = project().with("book.toml", text);
        assert_fails(&project, &["build"], named);
        assert!(!project.path("output").exists());
    }
}

#[test]
fn a_rule_that_matches_nothing_warns_and_fails_under_strict() {
    let cases: &[(&str, &[&str])] = &[
        ("[experiment.run]\ntitle = 'x'", &["book.toml:1:13", "did you mean `runs`"]),
        ("[experiment.other]\nfiles = '{a}/x.json'", &["book.toml:2:9", "matches no result file"]),
        ("[build]\nexclude = ['**/scratch/**']", &["book.toml:2:12", "excludes nothing"]),
        ("[book]\norder = ['runs', 'rnus']", &["book.toml:2:18", "did you mean `runs`"]),
        ("[[recipe]]\nname = 'a'\n[[recipe]]\nname = 'b'\nhas = ['absent']", &["book.toml:3:1"]),
        ("[[recipe]]\nname = 'a'\n[recipe.fields]\nlatncy_ms = { unit = 's' }", &["book.toml:4:1", "`latency_ms`"]),
        ("[experiment.runs]\nlabels.engine = { nwe = 'New' }", &["book.toml:2:19", "no level `nwe`"]),
        ("[experiment.runs]\nexcept.batch_size = 4", &["book.toml:2:21", "`1`, `8`"]),
        ("[experiment.runs]\nwarm-up = 3", &["book.toml:2:11", "none is left out"]),
        ("[experiment.runs]\nsilence.swap = 'No swap here'", &["book.toml:2:9", "no such note"]),
    ];
    for (text, named) in cases {
        let project = project().with("book.toml", text);
        let stderr = project.succeed(&["build"]).stderr;
        assert_has(&stderr, named);
        assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
        assert_fails(&project, &["build", "--strict"], named);
    }
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let settings = "[book]\ntitle = \"Größe\"\n[build]\nresults = '.\\results'\n";
    let prose = "# Größe\n\nIt takes `{value} latency engine=new batch_size=1 from runs`.\n";
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    let sites = savers.map(|save| {
        let project = project().with("book.toml", save(settings)).with("content/index.md", save(prose));
        project.succeed(&["build", "--strict"]);
        assert_has(&project.read("output/index.md"), &["Größe", "94.5"]);
        snapshot(&project, "output")
    });
    assert!(sites.iter().all(|site| *site == sites[0]));
}

#[test]
fn limits_can_be_moved() {
    let project = project().with("book.toml", "[build.limits]\ncolumns = 4");
    assert_fails(&project, &["build"], &["runs.csv", "limit of 4 columns", "[build.limits]"]);
    project.write("book.toml", "[build.limits]\ncolumns = 5");
    project.succeed(&["build", "--strict"]);
}

#[test]
fn the_author_orders_the_navigation() {
    let project = project().with("content/about.md", "# About").with("content/zoo.md", "# Zoo");
    project.write("book.toml", "[book]\norder = ['zoo.md', 'runs', 'about']");
    project.succeed(&["build", "--strict"]);
    let index = project.read("output/index.html");
    assert!(["href=\"zoo", "href=\"runs", "href=\"about"].map(|link| index.find(link).unwrap()).is_sorted());
}
