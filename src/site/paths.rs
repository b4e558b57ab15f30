//! Hands out paths under the output folder, so that no two files collide, even where letter case tells none apart.

use std::collections::HashMap;

#[derive(Debug)]
enum Use {
    /// As it is spelled.
    Folder(String),
    /// A file, or a folder in which only the site's own files may lie.
    Closed,
}

/// By the path in lower case.
#[derive(Debug, Default)]
pub struct Paths(HashMap<String, Use>);

impl Paths {
    /// Takes a file, or a folder that nothing else may enter. Where the path is taken, this gives one like it.
    pub fn file(&mut self, wanted: &str) -> String {
        let (stem, extension) = split_extension(wanted);
        self.stem(stem, &[extension]) + extension
    }

    /// Takes one name with each of these endings.
    pub fn stem(&mut self, wanted: &str, endings: &[&str]) -> String {
        let (folders, name) = wanted.split_at(wanted.rfind('/').map_or(0, |at| at + 1));
        let parent = folders.split_terminator('/').fold(String::new(), |parent, name| self.enter(&parent, name) + "/");
        let is_free = |stem: &String| endings.iter().all(|ending| self.is_free(&format!("{stem}{ending}")));
        let stem = alternatives(&(parent + name)).find(is_free).unwrap_or_default();
        self.0.extend(endings.iter().map(|ending| (format!("{stem}{ending}").to_lowercase(), Use::Closed)));
        stem
    }

    /// Takes a folder at the top, unless it could only have another name or spelling.
    pub fn folder(&mut self, name: &str) -> bool {
        self.enter("", name) == name
    }

    fn is_free(&self, path: &str) -> bool {
        !self.0.contains_key(&path.to_lowercase())
    }

    /// A folder that exists keeps its spelling.
    fn enter(&mut self, parent: &str, name: &str) -> String {
        let open = |path: String| match self.0.entry(path.to_lowercase()).or_insert(Use::Folder(path)) {
            Use::Folder(spelled) => Some(spelled.clone()),
            Use::Closed => None,
        };
        alternatives(&format!("{parent}{name}")).find_map(open).unwrap_or_default()
    }
}

/// `name`, `name-2`, `name-3` and so on.
pub fn alternatives(name: &str) -> impl Iterator<Item = String> + '_ {
    std::iter::once(name.to_owned()).chain((2..).map(move |number| format!("{name}-{number}")))
}

/// The extension keeps its dot.
pub fn split_extension(path: &str) -> (&str, &str) {
    let name = path.rfind('/').map_or(0, |at| at + 1);
    path.split_at(path.rfind('.').filter(|at| *at > name).unwrap_or(path.len()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_taken_path_gives_one_like_it() {
        let mut paths = Paths::default();
        let given = ["Img/a.png", "img/A.png", "img", "site.json", "site.json/b"].map(|path| paths.file(path));
        assert_eq!(given, ["Img/a.png", "Img/A-2.png", "img-2", "site.json", "site.json-2/b"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_file_or_folder_is_spelled_two_ways(wanted in prop::collection::vec("([aA](-2)?/){0,2}[aA](-2)?", 1..12)) {
            let mut paths = Paths::default();
            let files: Vec<String> = wanted.iter().map(|path| paths.file(path)).collect();
            let folders: HashSet<&str> =
                files.iter().flat_map(|file| file.match_indices('/').map(|(at, _)| &file[..at])).collect();
            let all = files.iter().map(String::as_str).chain(folders.iter().copied());
            prop_assert_eq!(all.map(str::to_lowercase).collect::<HashSet<_>>().len(), files.len() + folders.len());
        }
    }
}
