//! The only writer. A site is staged beside the old one and then moved into place, and no file is replaced or
//! removed unless the list of an earlier build names it.

mod changes;
mod compare;
mod folder;
mod list;
mod rename;
mod whole;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::model::FileWriter;
use changes::Changes;
use folder::{Entry, Folder};
use list::List;
pub use whole::create_whole;

/// The most that GitHub Pages serves.
const PAGES_LIMIT: u64 = 1_000_000_000;
/// Git hosts warn of a larger file, and a browser is slow to open it.
const LARGE_FILE: u64 = 50_000_000;

/// A site on its way into the output folder. Dropping it leaves that folder as it was.
pub struct Publisher {
    folder: Folder,
    /// Its staging area.
    new_files: PathBuf,
    previous: List,
    /// The paths of `previous` in lower case, since a disk may not tell them from a new spelling.
    previous_folded: FxHashSet<String>,
    staged: Mutex<Staged>,
}

#[derive(Default)]
struct Staged {
    /// Every file and folder of the site by its path in lower case. A folder's path ends in `/`.
    claimed: FxHashMap<String, String>,
    /// The folders that exist in the staging area.
    made: FxHashSet<String>,
    /// The paths that go on the list.
    ours: BTreeSet<String>,
    /// The files over `LARGE_FILE`, with their sizes.
    large: BTreeSet<(u64, String)>,
    outcome: Published,
}

/// What a build did to the output folder.
#[derive(Debug, Default)]
pub struct Published {
    /// The paths of the site's files.
    pub paths: FxHashSet<String>,
    pub bytes: u64,
    pub written: usize,
    pub removed: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Publisher {
    /// Takes the output folder, after any other build that has it. `on_wait` is called if there is one.
    pub fn open(output: &Path, on_wait: &dyn Fn()) -> Result<Self, Diagnostic> {
        let folder = Folder::take(output, on_wait)?;
        let previous = List::read(&folder)?;
        let previous_folded = previous.paths.iter().map(|path| path.to_lowercase()).collect();
        Ok(Self { new_files: folder.new_files(), folder, previous, previous_folded, staged: Mutex::default() })
    }

    /// Takes one file of the site. Many threads may call this at once.
    pub fn stage(&self, path: &str, write: FileWriter) -> Result<(), Diagnostic> {
        self.staged().claim(path)?;
        let is_listed = self.previous.paths.contains(path);
        let holds = || self.folder.holds(path, write);
        let earlier = self.folder.earlier_entry(path)?;
        let mut size = if let Entry::File(size) = earlier { size } else { 0 };
        let (is_written, is_ours) = match earlier {
            Entry::File(_) if is_listed => (!holds(), true),
            Entry::File(_) if self.previous_folded.contains(&path.to_lowercase()) => (true, true),
            // The user's own copy serves as well, and stays theirs. An empty file is a marker that only has to exist.
            Entry::File(_) if compare::is_same(io::empty(), write) || holds() => (false, false),
            Entry::File(_) | Entry::Special => return Err(self.folder.in_the_way(path)),
            Entry::Behind(obstacle) if !self.previous.paths.contains(&obstacle) => {
                return Err(self.folder.in_the_way(&obstacle));
            }
            Entry::Missing | Entry::Folder | Entry::Behind(_) => (true, true),
        };
        if is_written {
            size =
                self.write(path, write).map_err(|error| Diagnostic::of_io("write", &self.folder.path(path), &error))?;
        }
        let mut staged = self.staged();
        staged.outcome.bytes += size;
        staged.large.extend((size > LARGE_FILE).then(|| (size, path.to_owned())));
        staged.outcome.written += usize::from(is_written);
        if is_ours {
            staged.ours.insert(path.to_owned());
        }
        staged.outcome.paths.insert(path.to_owned());
        Ok(())
    }

    /// Moves the staged site into place, or leaves the old one whole.
    pub fn commit(self) -> Result<Published, Diagnostic> {
        let Staged { ours, large, mut outcome, .. } = std::mem::take(&mut *self.staged());
        let stale: Vec<&String> = self.previous.paths.difference(&ours).collect();
        let mut changes = Changes::new(&self.folder);
        // Until the end the list names both sites' files, so that a build killed midway leaves none unaccounted for.
        changes.set_list(self.previous.paths.union(&ours))?;
        outcome.removed = changes.remove(&stale)?;
        changes.move_in(&self.previous.paths)?;
        if !stale.is_empty() {
            changes.set_list(&ours)?;
        }
        changes.keep();
        outcome.warnings.extend(self.previous.warning.clone());
        outcome.warnings.extend(large_file_warning(&large));
        outcome.warnings.extend(size_warning(outcome.bytes));
        Ok(outcome)
    }

    /// Gives the file's size.
    fn write(&self, path: &str, write: FileWriter) -> io::Result<u64> {
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        if !self.staged().made.contains(parent) {
            fs::create_dir_all(self.new_files.join(parent))?;
            self.staged().made.insert(parent.to_owned());
        }
        let mut file = CountedFile { file: File::create_new(self.new_files.join(path))?, bytes: 0 };
        write(&mut file).map(|()| file.bytes)
    }

    fn staged(&self) -> MutexGuard<'_, Staged> {
        self.staged.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Spares each file a call to the system for its size.
struct CountedFile {
    file: File,
    bytes: u64,
}

impl Write for CountedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|written| self.bytes += *written as u64)
    }

    fn write_vectored(&mut self, pieces: &[io::IoSlice]) -> io::Result<usize> {
        self.file.write_vectored(pieces).inspect(|written| self.bytes += *written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Staged {
    /// Reserves a path and its folders, on every kind of disk.
    fn claim(&mut self, path: &str) -> Result<(), Diagnostic> {
        let refuse = |cause: String| Err(Diagnostic::new(cause).remedy("rename the page, asset or experiment"));
        if !list::is_safe(path) {
            return refuse(format!("`{path}` cannot be the name of a file of the site"));
        }
        let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        let are_claimed = path.rsplit_once('/').is_some_and(|(parent, _)| self.made.contains(parent));
        for part in folders.filter(|_| !are_claimed).chain([path]) {
            let folded = part.trim_end_matches('/').to_lowercase();
            match self.claimed.get(&folded).map(String::as_str) {
                None => drop(self.claimed.insert(folded, part.to_owned())),
                Some(holder) if holder == part && part.ends_with('/') => {}
                Some(holder) if holder == part => return refuse(format!("two files of the site are named `{path}`")),
                Some(holder) => {
                    let (first, second) = (holder.min(part), holder.max(part));
                    return refuse(format!(
                        "the site would hold `{first}` and `{second}`, which some disks take for one"
                    ));
                }
            }
        }
        Ok(())
    }
}

fn large_file_warning(large: &BTreeSet<(u64, String)>) -> Option<Diagnostic> {
    let (size, path) = large.last()?;
    let others = if large.len() > 1 { format!(", and {} files are over 50 MB", large.len()) } else { String::new() };
    let cause = format!("the site's file `{path}` takes {:.0} MB{others}", *size as f64 / 1e6);
    Some(Diagnostic::new(cause).remedy(
        "a file over 50 MB is slow to fetch; if it holds long curves, set `data = \"thin\"` under [output] in book.toml",
    ))
}

fn size_warning(bytes: u64) -> Option<Diagnostic> {
    (bytes > PAGES_LIMIT).then(|| {
        Diagnostic::new(format!("the site takes {:.2} GB, and GitHub Pages serves at most 1 GB", bytes as f64 / 1e9))
            .remedy("leave some results out with `exclude` under [build], or split the book")
    })
}

/// Removes what earlier builds wrote, and nothing else.
pub fn clean(output: &Path, on_wait: &dyn Fn()) -> Result<Published, Diagnostic> {
    if !output.exists() {
        return Ok(Published::default());
    }
    let folder = Folder::take(output, on_wait)?;
    let list = List::read(&folder)?;
    let mut changes = Changes::new(&folder);
    let removed = changes.remove(&list.paths.iter().collect::<Vec<_>>())?;
    changes.remove_list()?;
    changes.keep();
    if removed > 0 {
        folder.give_up();
    }
    Ok(Published { removed, warnings: list.warning.into_iter().collect(), ..Published::default() })
}

pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(path).map_err(|error| Diagnostic::of_io("make the folder", path, &error))
}

/// Writes a file for the author to edit, unless something has its name. Says whether it did.
pub fn create(path: &Path, text: &str) -> Result<bool, Diagnostic> {
    let failed = |error: io::Error| Diagnostic::of_io("write", path, &error);
    path.parent().map_or(Ok(()), create_folder)?;
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        created => created.map_err(failed)?,
    };
    // Half a file would be kept by the next attempt.
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path))).map_err(failed)?;
    Ok(true)
}

#[cfg(test)]
mod tests;
