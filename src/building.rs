//! A build, from the book to the output folder.

use std::path::Path;

use crate::config::{Book, Extras};
use crate::diagnostic::Diagnostic;
use crate::log::{Log, Progress};
use crate::pipeline::Results;
use crate::publish::{Published, Publisher};
use crate::render::figure::Font;
use crate::source::looks_like_results;

/// The output folder changes only once the whole site is staged.
pub fn build(book: &Book, output: &Path, extras: Extras, log: &Log) -> Result<Published, Diagnostic> {
    book.check_output(output, looks_like_results)?;
    // On a thread of the pool, each parallel stage starts at once, without waking one thread and putting this one to sleep.
    rayon::scope(|scope| {
        // The first pages would all wait for the font's widths.
        scope.spawn(|_| _ = Font::PLAIN.width(""));
        let results = Results::read(book, log)?;
        let settings = book.site_settings(extras)?;
        let publisher = Publisher::open(output, &|| log.report(Progress::Waiting))?;
        results.render(&settings, &|_| {}, &|path, write| publisher.stage(path, write))?;
        log.report(Progress::Publishing);
        publisher.commit()
    })
}
