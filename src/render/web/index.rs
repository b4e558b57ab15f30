//! The variables of the index and of pages of prose.

use tera::Value;

use super::exhibit::Numbering;
use super::listing::{self, Listing};
use super::passage::Passage;
use super::{Markup, PageWriter, Rendered, list, markup, prose_html, prose_markdown, record};
use crate::diagnostic::Diagnostic;
use crate::model::{FileRole, Inventory, Prose, number};

impl PageWriter<'_> {
    /// The site's first page. In HTML it still needs its frame.
    pub fn index(&self, prose: &Prose, listings: &[&Listing], inventory: &Inventory) -> Result<Rendered, Diagnostic> {
        let (experiments, pages): (Vec<&Listing>, Vec<&Listing>) = listings.iter().partition(|page| page.is_experiment);
        let each = |listings: &[&Listing]| list(listings.iter().map(|listing| self.listing(listing, &[])));
        let studies = experiments.chunk_by(|_, next| next.part_of.is_some());
        let role = |(role, files): (FileRole, Vec<&str>)| {
            record([("role", role.label().into()), ("count", number::count(files.len()).into())])
        };
        let lists = [
            ("experiments", each(&experiments)),
            ("studies", list(studies.map(|study| self.listing(study[0], &study[1..])))),
            ("pages", each(&pages)),
            ("files", list(inventory.by_role().into_iter().map(role))),
            ("skipped", listing::files(&inventory.skipped)),
            ("unread", listing::files(&inventory.unknown)),
        ];
        let shared = self.prose_variables(prose, &self.settings.title)?;
        self.templates.render(self.format, "index", shared.into_iter().chain(lists))
    }

    /// A page of prose. In HTML it still needs its frame.
    pub fn page(&self, prose: &Prose, title: &str) -> Result<Rendered, Diagnostic> {
        let links = [("index_url", self.page_url("index"))];
        self.templates.render(self.format, "page", self.prose_variables(prose, title)?.into_iter().chain(links))
    }

    fn prose_variables(&self, prose: &Prose, title: &str) -> Result<[(&'static str, Value); 3], Diagnostic> {
        let parts = self.prose(prose, &Numbering::new(prose.exhibits.iter()))?;
        Ok([
            ("title", prose.title.as_ref().map_or(title, |heading| &heading.text).into()),
            ("title_id", prose.title.as_ref().map(|heading| heading.id.as_str()).into()),
            ("text", markup(parts.join("\n\n").trim_matches('\n'))),
        ])
    }

    /// What stands before the first heading, and the rest.
    pub(super) fn prose(&self, prose: &Prose, numbering: &Numbering) -> Result<[String; 2], Diagnostic> {
        let exhibits = prose.exhibits.iter().map(|exhibit| Ok(self.exhibit(exhibit, numbering)?.to_string()));
        let passage =
            Passage { writer: self, prose, exhibits: exhibits.collect::<Result<_, Diagnostic>>()?, numbering };
        Ok(match self.format {
            Markup::Html => prose_html::write(&passage),
            Markup::Markdown => prose_markdown::write(&passage),
        })
    }
}
