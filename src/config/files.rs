//! Reads the files that an author wrote.

use std::fs;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Place, shown};
use crate::encoding;

pub const FILE_NAME: &str = "book.toml";

/// Text in whatever encoding its editor saved, with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    // NUL is replaced as in CommonMark, since it marks the places of exhibits in a page.
    Ok(encoding::decode(read_bytes(path)?).replace("\r\n", "\n").replace('\0', "\u{fffd}"))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    // Opening a pipe would wait for its writer.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Diagnostic::new("this is not a regular file").at(Place::file(shown(path))));
    }
    fs::read(path).map_err(|error| Diagnostic::of_io("read", path, &error))
}
