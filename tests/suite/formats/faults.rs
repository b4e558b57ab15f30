//! Limits, and what else a folder can hold.

use super::{TABLE, gzipped, refusal};
use crate::support::Project;

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::new().with("results/good.csv", TABLE).with("results/huge.json", "[".repeat(5000));
    std::fs::File::options().write(true).open(project.path("results/huge.json")).unwrap().set_len(300_000_000).unwrap();
    let said = project.succeed(&["build"]).stderr;
    assert!(said.contains("limit of 256 MB") && said.contains("file-size-mb"), "{said}");
}

#[test]
fn the_size_limit_holds_after_decompression() {
    let project =
        Project::new().with("results/good.csv", TABLE).with("results/bomb.json.gz", gzipped(&[b' '; 1_100_000]));
    project.write("book.toml", "[build.limits]\nfile-size-mb = 1\n");
    assert!(project.succeed(&["build"]).stderr.contains("the decompressed file is over the limit of 1 MB"));
}

#[test]
fn nesting_and_columns_are_bounded() {
    assert!(refusal("deep.json", "[".repeat(100_000)).contains("limit of 64 levels"));
    assert!(refusal("wide.csv", "a,".repeat(20_000)).contains("limit of 10000 columns"));
    let keys: Vec<String> = (0..10_001).map(|key| format!("\"k{key}\": 1")).collect();
    assert!(refusal("wide.json", format!("{{{}}}", keys.join(","))).contains("raise `columns`"));
}

#[test]
fn a_file_that_is_being_written_spares_the_others() {
    assert!(refusal("run.json", r#"{"runs": [{"latency": 1.5}, {"lat"#).contains("still being written"));
    let packed = gzipped(TABLE.repeat(50).as_bytes());
    let project = Project::new().with("results/runs.csv.gz", &packed[..packed.len() - 4]);
    assert!(project.succeed(&["build"]).stderr.contains("cut off"));
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_once() {
        let project = Project::new().with("results/a/runs.csv", TABLE);
        symlink("..", project.path("results/a/up")).unwrap();
        symlink("loop", project.path("results/loop")).unwrap();
        symlink("a", project.path("results/latest")).unwrap();
        assert_eq!(project.experiment()["sources"].as_array().unwrap().len(), 1);
    }

    #[test]
    fn a_pipe_and_a_file_that_cannot_be_opened_are_skipped() {
        let project = Project::new().with("results/runs.csv", TABLE);
        assert!(
            std::process::Command::new("mkfifo").arg(project.path("results/pipe.json")).status().unwrap().success()
        );
        symlink("nowhere", project.path("results/gone.json")).unwrap();
        let said = project.succeed(&["build"]).stderr;
        assert!(said.contains("is a pipe") && said.contains("gone.json") && said.contains("cannot be read"), "{said}");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_name_that_is_not_utf8_is_spelled_out() {
        let project = Project::new().with("results/README", "");
        std::fs::write(project.path("results").join(OsStr::from_bytes(b"caf\xe9.csv")), TABLE).unwrap();
        assert_eq!(project.experiment()["sources"][0]["path"], "caf%E9.csv");
    }
}
