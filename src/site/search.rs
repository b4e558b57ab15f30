//! The search index. It is a script, since a page that is opened from disk may load one and may not fetch JSON.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::navigation::PageOutline;
use crate::model::{DimensionKind, Exhibit, Level, Page, Prose};

/// In bytes, so that the index grows in step with the number of pages.
const MOST_NAMES: usize = 8000;
const MOST_PROSE: usize = 50_000;
const LONGEST_NAME: usize = 130;

/// What can be found on one page.
#[derive(Debug, Default, Serialize)]
pub struct SearchRecord {
    title: String,
    /// The ids and titles of sections and exhibits.
    parts: PageOutline,
    text: String,
}

impl SearchRecord {
    pub fn new(title: &str, prose: &Prose, outline: PageOutline, exhibits: &[&Exhibit]) -> Self {
        let part = |exhibit: &&Exhibit| (exhibit.id().to_owned(), exhibit.words().0.to_owned());
        let mut text = prose.words();
        text.truncate(text.floor_char_boundary(MOST_PROSE));
        let tables = || exhibits.iter().filter_map(|exhibit| exhibit.table());
        let headings =
            tables().flat_map(|table| &table.columns).flat_map(|column| column.group.iter().chain([&column.label]));
        let keys = tables().flat_map(|table| table.rows.iter().flat_map(|row| row.iter().take(table.key_columns)));
        let labels = keys.filter(|cell| cell.value.is_none()).map(|cell| &cell.text);
        let text = joined([text, names(headings.chain(labels).map(String::as_str))]);
        Self { title: title.to_owned(), parts: outline.into_iter().chain(exhibits.iter().map(part)).collect(), text }
    }

    /// Adds what an experiment's page says, and the names that a reader may know it by.
    pub fn with_results(self, page: &Page) -> Self {
        let experiment = &page.experiment;
        let datasets = || experiment.datasets.iter();
        let dimensions = || datasets().flat_map(|dataset| &dataset.dimensions);
        let metrics = || datasets().flat_map(|dataset| dataset.metrics.iter().chain(&dataset.distributions));
        let categories = dimensions().filter(|dimension| dimension.kind != DimensionKind::Sweep);
        let settings = experiment.context.iter().filter_map(|entry| match &entry.value {
            Level::Text(text) => Some(&**text),
            _ => None,
        });
        let words = (page.notes.iter().map(|note| note.rule.title()))
            .chain([experiment.id.as_str()])
            .chain(dimensions().map(|dimension| dimension.label.as_str()))
            .chain(metrics().map(|metric| metric.quantity_label.as_str()))
            .chain(categories.flat_map(|dimension| &dimension.level_labels).map(String::as_str))
            .chain(settings);
        let keys = (metrics().flat_map(|metric| metric.fields.iter().chain([&metric.name])))
            .chain(dimensions().flat_map(|dimension| dimension.fields.iter().chain([&dimension.name])))
            .chain(datasets().flat_map(|dataset| &dataset.attributes).map(|attribute| &attribute.name))
            .chain(experiment.context.iter().map(|entry| &entry.key));
        let is_new = |name: &&str| !self.text.contains(name);
        let (words, keys) = (names(words.filter(is_new)), names(keys.map(String::as_str)));
        Self { text: joined([page.sentences().join(" "), self.text, page.setup.join(" · "), words, keys]), ..self }
    }
}

/// Each once, while there is room.
fn names<'a>(all: impl Iterator<Item = &'a str>) -> String {
    let (mut room, mut seen) = (MOST_NAMES, IndexSet::with_capacity_and_hasher(128, FxBuildHasher));
    for name in all.filter(|name| (1..=LONGEST_NAME).contains(&name.len())) {
        let Some(left) = room.checked_sub(name.len()) else { break };
        room = if seen.insert(name) { left } else { room };
    }
    seen.into_iter().collect::<Vec<_>>().join(" · ")
}

fn joined<const N: usize>(parts: [String; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Takes each page with its URL from the top folder.
pub fn script<'a>(pages: impl Iterator<Item = (String, &'a SearchRecord)>) -> String {
    let json = serde_json::to_string(&pages.collect::<Vec<_>>()).unwrap_or_default();
    // The single file holds this in a script element, which a tag or a comment in the data must not end.
    format!("window.reportgenSearch = {};\n", json.replace('<', "\\u003c"))
}
