//! Collects the exhibits of one section.

use crate::analysis::Analysis;
use crate::model::wording::upper_first;
use crate::model::{Exhibit, Figure, Section, Table};

/// A section in the making. It names each exhibit after its dataset.
pub struct SectionDraft<'a> {
    dataset: &'a str,
    /// What is added now stays off the page.
    pub is_unlisted: bool,
    pub section: Section,
}

impl<'a> SectionDraft<'a> {
    pub fn new(analysis: &'a Analysis, id: &str, title: &str) -> Self {
        let section = Section { id: slug(id), title: upper_first(title), ..Section::default() };
        Self { dataset: &analysis.dataset.name, is_unlisted: analysis.is_unsure, section }
    }

    /// If `are_plain`, what `add` adds only shows values, and so stands even on a page that is unsure.
    pub fn values(&mut self, are_plain: bool, add: impl FnOnce(&mut Self)) {
        let was_unlisted = self.is_unlisted;
        self.is_unlisted &= !are_plain;
        add(self);
        self.is_unlisted = was_unlisted;
    }

    fn add(&mut self, exhibit: Option<Exhibit>) {
        if self.is_unlisted { &mut self.section.unlisted } else { &mut self.section.exhibits }.extend(exhibit);
    }

    fn id(&self, name: &str) -> String {
        slug(&format!("{}-{name}", self.dataset))
    }

    pub fn figure(&mut self, name: &str, figure: Option<Figure>) {
        let id = self.id(name);
        self.add(figure.map(|figure| Exhibit::Figure(Figure { id, ..figure })));
    }

    pub fn table(&mut self, name: &str, table: Option<Table>) {
        let id = self.id(name);
        self.add(table.map(|table| Exhibit::Table(Table { id, ..table })));
    }

    /// A table that starts folded.
    pub fn detail(&mut self, name: &str, table: Option<Table>) {
        self.table(name, table.map(|table| Table { is_detail: true, ..table }));
    }
}

/// Lower-case ASCII words joined by hyphens, short enough for a file name.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    slug.make_ascii_lowercase();
    slug.truncate(slug[..slug.len().min(64)].trim_end_matches('-').len());
    slug
}
