//! Pages as HTML and Markdown. Rust writes tables and prose, and Tera lays them out.

mod escape;
mod exhibit;
mod experiment;
mod frame;
mod index;
mod listing;
mod passage;
mod prose_html;
mod prose_markdown;
mod summary;
mod table_html;
mod table_markdown;
pub mod tags;
mod templates;
mod trace;
pub mod url;

use std::collections::HashMap;

use indexmap::IndexMap;
use indexmap::map::raw_entry_v1::{RawEntryApiV1, RawEntryMut};
use tera::Value;

use crate::model::SiteSettings;
pub use escape::markdown as markdown_text;
pub use exhibit::{ExhibitParts, csv_path, svg_path};
pub use experiment::{Kin, Landmarks, SharedVariables, data_path};
pub use frame::{Include, NavigationEntry, PageFrame};
pub use listing::Listing;
pub use summary::{markdown_parts, markdown_summary};
pub use table_markdown::table as markdown_table;
pub use templates::{Rendered, Templates};
pub use trace::NotedCells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Html,
    Markdown,
}

impl Markup {
    /// The path of a page, from its path without an extension.
    pub fn file(self, stem: &str) -> String {
        match self {
            Self::Html => [stem, ".html"].concat(),
            Self::Markdown => [stem, ".md"].concat(),
        }
    }
}

/// Where a link in prose leads, under the output folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Page { stem: String, title: String },
    File(String),
}

/// Writes one page in one format.
#[derive(Clone, Copy)]
pub struct PageWriter<'a> {
    pub settings: &'a SiteSettings,
    pub templates: &'a Templates,
    pub format: Markup,
    /// The page's path without its extension.
    pub stem: &'a str,
    /// The folder that holds the page's figures and tables.
    pub folder: &'a str,
    /// Of each exhibit, by its id.
    pub exhibits: &'a HashMap<&'a str, ExhibitParts>,
    /// Follows a path as the author wrote it.
    pub follow: &'a (dyn Fn(&str) -> Option<Target> + Sync),
}

impl PageWriter<'_> {
    /// The URL of a file of the site, as a template's variable.
    fn url(&self, path: &str) -> Value {
        markup(&url::relative(self.stem, path))
    }

    fn page_url(&self, stem: &str) -> Value {
        self.url(&self.format.file(stem))
    }

    /// The URL and the title of what an author's link leads to; none where the link stays as it is.
    fn link(&self, written: &str) -> Option<(String, String)> {
        let (path, rest) = url::local(written).filter(|(path, _)| !path.is_empty())?;
        let (path, title) = match (self.follow)(path)? {
            Target::Page { stem, title } => (self.format.file(&stem), title),
            Target::File(path) => (path, String::new()),
        };
        Some((url::relative(self.stem, &path) + rest, title))
    }

    /// An author's own HTML, with its links leading where they should.
    fn relinked(&self, html: &str) -> String {
        tags::rewrite(html, |attribute| {
            let (url, _) = attribute.is_link().then(|| self.link(attribute.value))??;
            Some(format!("{}=\"{}\"", attribute.name, url.replace('"', "%22")))
        })
    }
}

/// Text that is already in the page's format, and is not to be escaped again.
fn markup(text: &str) -> Value {
    Value::safe_string(text)
}

/// A template's variable with named parts. It is built directly, since serialising would copy each text twice.
fn record<const N: usize>(parts: [(&'static str, Value); N]) -> Value {
    // Tera only goes through this map to fill its own, so no key is hashed twice.
    let mut map = IndexMap::with_capacity(N);
    for (place, (name, value)) in (0..).zip(parts) {
        if let RawEntryMut::Vacant(entry) = map.raw_entry_mut_v1().from_hash(place, |_| false) {
            entry.insert_hashed_nocheck(place, name, value);
        }
    }
    Value::from(map)
}

fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::from(items.into_iter().collect::<Vec<T>>())
}

fn texts(texts: &[String]) -> Value {
    list(texts.iter().map(String::as_str))
}
