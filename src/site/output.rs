//! Stages files, and keeps a copy of the few that are read again.

use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, IoSlice};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::Diagnostic;
use crate::model::{FileWriter, OutputFile, written};

/// Where finished files go. Many threads call it.
pub type Stage<'a> = &'a (dyn Fn(&str, FileWriter) -> Result<(), Diagnostic> + Sync);

pub struct Staging<'a> {
    stage: Stage<'a>,
    /// The files that links in prose lead to.
    linked: HashSet<String>,
    keeps_all: bool,
    kept: Mutex<HashMap<String, Arc<[u8]>>>,
}

impl<'a> Staging<'a> {
    pub fn new(stage: Stage<'a>, linked: HashSet<String>, keeps_all: bool) -> Self {
        Self { stage, linked, keeps_all, kept: Mutex::default() }
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        self.stream(path, &|out| out.write_all(bytes.as_ref()))
    }

    /// Writes texts one after another, without joining them first.
    pub fn write_pieces(&self, path: &str, pieces: &[&str]) -> Result<(), Diagnostic> {
        self.stream(path, &|out| {
            let pieces = pieces.iter().filter(|piece| !piece.is_empty());
            let mut rest = &mut Vec::from_iter(pieces.map(|piece| IoSlice::new(piece.as_bytes())))[..];
            while !rest.is_empty() {
                match out.write_vectored(rest) {
                    Ok(0) => return Err(ErrorKind::WriteZero.into()),
                    Ok(count) => IoSlice::advance_slices(&mut rest, count),
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        })
    }

    pub fn stage(&self, file: OutputFile) -> Result<(), Diagnostic> {
        self.write(&file.path, file.bytes)
    }

    pub fn stream(&self, path: &str, write: FileWriter) -> Result<(), Diagnostic> {
        if !self.keeps_all && !self.linked.contains(path) {
            return (self.stage)(path, write);
        }
        let bytes: Arc<[u8]> = written(write).into();
        self.files().insert(path.to_owned(), bytes.clone());
        (self.stage)(path, &|out| out.write_all(&bytes))
    }

    /// A file that was staged and kept.
    pub fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files().get(path).cloned()
    }

    fn files(&self) -> MutexGuard<'_, HashMap<String, Arc<[u8]>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
