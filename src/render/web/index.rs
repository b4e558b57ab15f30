//! The variables of the index and of pages of prose.

use tera::Value;

use super::exhibit::Numbering;
use super::trace::NotedCells;
use super::{Format, Writer, list, markup, prose_html, prose_markdown, record, texts, url};
use crate::diagnostic::Diagnostic;
use crate::model::{Prose, Skipped};

/// What the index says of a page.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub stem: String,
    pub title: String,
    pub is_experiment: bool,
    pub setup: Vec<String>,
    pub finding: Option<String>,
    /// The titles of its warnings.
    pub warnings: Vec<String>,
    /// Under the output folder.
    pub thumbnail: Option<String>,
}

/// Prose that is ready to be written, in either format.
pub(super) struct Passage<'a> {
    pub writer: &'a Writer<'a>,
    pub prose: &'a Prose,
    /// Parallel to the prose's.
    pub exhibits: Vec<String>,
    numbering: &'a Numbering<'a>,
}

impl Passage<'_> {
    /// The words for a link that the author left empty: an exhibit's number, a heading or a page's title.
    pub fn link_text(&self, written: &str) -> Option<String> {
        if !written.starts_with('#') {
            return self.writer.link(written).map(|(_, title)| title);
        }
        let id = url::fragment(written)?;
        let heading = || self.prose.headings.iter().find(|heading| heading.id == id);
        self.numbering.label(&id).or_else(|| heading().map(|heading| heading.text.as_str())).map(str::to_owned)
    }
}

impl Writer<'_> {
    /// The site's first page. In HTML it still needs its frame.
    pub fn index(&self, prose: &Prose, listings: &[&Listing], skipped: &[Skipped]) -> Result<String, Diagnostic> {
        let listed = |are_experiments: bool| {
            list(listings.iter().filter(|own| own.is_experiment == are_experiments).map(|own| self.listing(own)))
        };
        let file = |own: &Skipped| record([("path", own.path.as_str().into()), ("reason", own.reason.as_str().into())]);
        let own =
            [("experiments", listed(true)), ("pages", listed(false)), ("skipped", list(skipped.iter().map(file)))];
        let shared = self.prose_variables(prose, &self.settings.title)?;
        self.templates.render(self.format, "index", shared.into_iter().chain(own))
    }

    /// A page of prose. In HTML it still needs its frame.
    pub fn page(&self, prose: &Prose, title: &str) -> Result<String, Diagnostic> {
        let own = [("index_url", self.page_url("index"))];
        self.templates.render(self.format, "page", self.prose_variables(prose, title)?.into_iter().chain(own))
    }

    fn prose_variables(&self, prose: &Prose, title: &str) -> Result<[(&'static str, Value); 3], Diagnostic> {
        let parts = self.prose(prose, &Numbering::new(prose.exhibits.iter()), &NotedCells::default())?;
        Ok([
            ("title", prose.title.as_ref().map_or(title, |own| &own.text).into()),
            ("title_id", prose.title.as_ref().map(|own| own.id.as_str()).into()),
            ("text", markup(parts.join("\n\n").trim_matches('\n'))),
        ])
    }

    /// What stands before the first heading, and the rest.
    pub(super) fn prose(
        &self,
        prose: &Prose,
        numbering: &Numbering,
        noted: &NotedCells,
    ) -> Result<[String; 2], Diagnostic> {
        let exhibits = prose.exhibits.iter().map(|exhibit| self.exhibit(exhibit, numbering, noted));
        let passage = Passage { writer: self, prose, exhibits: exhibits.collect::<Result<_, _>>()?, numbering };
        Ok(match self.format {
            Format::Html => prose_html::write(&passage),
            Format::Markdown => prose_markdown::write(&passage),
        })
    }

    fn listing(&self, listing: &Listing) -> Value {
        record([
            ("title", listing.title.as_str().into()),
            ("url", self.page_url(&listing.stem)),
            ("setup", texts(&listing.setup)),
            ("finding", listing.finding.as_deref().into()),
            ("warnings", texts(&listing.warnings)),
            ("thumbnail_url", listing.thumbnail.as_ref().map(|path| self.url(path)).into()),
        ])
    }
}
