//! The variables of an experiment's page.

use indexmap::IndexMap;
use tera::Value;

use super::exhibit::Numbering;
use super::listing::{self, Listing};
use super::trace::{self, NotedCells};
use super::{Markup, PageWriter, Rendered, list, markup, record, texts};
use crate::diagnostic::Diagnostic;
use crate::model::{
    ContextEntry, Exhibit, FileRole, Note, Page, Prose, Section, Severity, Skipped, Source, number, wording,
};

/// A page stays light: `data.json` has the rest.
const MOST_CONTEXT: usize = 200;
const MOST_SOURCES: usize = 100;
const LONGEST_VALUE: usize = 1500;
const SOURCES_OF_A_NOTE: usize = 3;

pub fn data_path(folder: &str) -> String {
    format!("{folder}/data.json")
}

/// The ids of the sections that close every page.
pub struct Landmarks {
    pub notes: String,
    pub context: String,
    pub sources: String,
    pub parts: String,
    pub unread: String,
}

/// What belongs with a page of results, and is not on it.
pub struct Kin<'a> {
    pub role: FileRole,
    /// The path, without an extension, and the title of the study that it is part of.
    pub study: Option<(&'a str, &'a str)>,
    pub parts: Vec<&'a Listing>,
    pub unread: &'a [Skipped],
}

/// Those that are the same in both formats.
pub struct SharedVariables(Vec<(&'static str, Value)>);

impl SharedVariables {
    pub fn new(page: &Page, prose: &Prose, landmarks: &Landmarks, kin: &Kin) -> Self {
        let experiment = &page.experiment;
        let anchors = [
            ("notes", &landmarks.notes),
            ("context", &landmarks.context),
            ("sources", &landmarks.sources),
            ("parts", &landmarks.parts),
            ("unread", &landmarks.unread),
        ];
        let entries = if page.hides_context { &[] } else { &experiment.context[..] };
        let files = if page.hides_sources { &[] } else { &experiment.sources[..] };
        Self(vec![
            ("id", experiment.id.as_str().into()),
            ("title", experiment.title.as_str().into()),
            ("title_id", prose.title.as_ref().map(|title| title.id.as_str()).into()),
            ("setup", texts(&page.setup)),
            ("question", page.question.as_ref().map(|question| question.text.as_str()).into()),
            ("findings", texts(&page.sentences())),
            ("verified", page.verified.as_deref().into()),
            ("adjustments", texts(&experiment.adjustments)),
            ("context", context(entries)),
            ("context_left_out", left_out(entries.len(), MOST_CONTEXT)),
            ("sources", sources(files)),
            ("sources_left_out", left_out(files.len(), MOST_SOURCES)),
            ("parts_left_out", left_out(kin.parts.len(), MOST_SOURCES)),
            ("unread", listing::files(kin.unread.iter().take(MOST_SOURCES))),
            ("unread_left_out", left_out(kin.unread.len(), MOST_SOURCES)),
            ("is_thinned", (!page.thinned.is_empty()).into()),
            ("anchors", record(anchors.map(|(name, id)| (name, id.as_str().into())))),
        ])
    }
}

impl PageWriter<'_> {
    /// An experiment's page. In HTML it still needs its frame.
    pub fn experiment(
        &self,
        page: &Page,
        prose: &Prose,
        shared: &SharedVariables,
        kin: &Kin,
        noted: &NotedCells,
    ) -> Result<Rendered, Diagnostic> {
        let numbering = Numbering::new(page.exhibits_with(prose));
        let exhibit = |exhibit: &Exhibit| self.exhibit(exhibit, &numbering);
        let section = |section: &Section| {
            Ok(record([
                ("id", section.id.as_str().into()),
                ("title", section.title.as_str().into()),
                ("remarks", texts(&section.remarks)),
                ("exhibits", list(section.exhibits.iter().map(exhibit).collect::<Result<Vec<_>, _>>()?)),
            ]))
        };
        let notes: Vec<Value> =
            (1..=page.notes.len()).map(|number| self.note(page, number, &numbering, noted)).collect();
        let warnings =
            notes.iter().zip(&page.notes).filter(|(_, note)| note.is_warning()).map(|(variables, _)| variables.clone());
        let [opening, text] = self.prose(prose, &numbering)?;
        let study = |(stem, title): (&str, &str)| {
            record([("title", title.into()), ("url", self.page_url(stem)), ("role", kin.role.label().into())])
        };
        let variables = [
            ("warnings", list(warnings)),
            ("opening", markup(&opening)),
            ("lead", page.lead.as_ref().map(exhibit).transpose()?.into()),
            ("text", markup(&text)),
            ("sections", list(page.sections.iter().map(section).collect::<Result<Vec<_>, Diagnostic>>()?)),
            ("notes", list(notes)),
            ("study", kin.study.map(study).into()),
            ("parts", list(kin.parts.iter().take(MOST_SOURCES).map(|part| self.listing(part, &[])))),
            ("data_url", self.url(&data_path(self.folder))),
            ("index_url", self.page_url("index")),
        ];
        self.templates.render(self.format, "experiment", shared.0.iter().cloned().chain(variables))
    }

    fn note(&self, page: &Page, number: usize, numbering: &Numbering, noted: &NotedCells) -> Value {
        let note = &page.notes[number - 1];
        let cell = noted.table_of(number, page.tables()).map(|table| {
            let id = if self.format == Markup::Html { trace::cell_id(number) } else { table.id.clone() };
            record([("id", id.into()), ("label", numbering.label(&table.id).into())])
        });
        record([
            ("number", number.into()),
            ("rule", Value::try_from_serializable(&note.rule).ok().into()),
            ("title", note.rule.title().into()),
            ("severity", severity(note).into()),
            ("message", note.message.as_str().into()),
            ("silenced", note.silenced.as_deref().into()),
            ("cell", cell.into()),
            ("sources", list(note.sources.iter().take(SOURCES_OF_A_NOTE).map(String::as_str))),
        ])
    }
}

fn severity(note: &Note) -> &'static str {
    match (note.severity, &note.silenced) {
        (_, Some(_)) => "silenced",
        (Severity::Warning, None) => "warning",
        (Severity::Info, None) => "info",
    }
}

/// The entries under the object that held them, since "Version" alone does not say of what.
fn context(entries: &[ContextEntry]) -> Value {
    let mut groups: IndexMap<&str, Vec<Value>> = IndexMap::from([("", Vec::new())]);
    for entry in entries.iter().filter(|entry| !entry.value.is_unset()).take(MOST_CONTEXT) {
        let value = entry.value.to_string();
        let value = match entry.unit.as_deref() {
            Some("%") => value + "%",
            Some(unit) => format!("{value} {unit}"),
            None => value,
        };
        groups.entry(&entry.group).or_default().push(record([
            ("key", entry.key.as_str().into()),
            ("label", entry.label.as_str().into()),
            ("value", wording::abridged(&value, LONGEST_VALUE).into()),
        ]));
    }
    let group = |(title, entries): (&str, Vec<Value>)| record([("title", title.into()), ("entries", list(entries))]);
    list(groups.into_iter().filter(|(_, entries)| !entries.is_empty()).map(group))
}

fn sources(files: &[Source]) -> Value {
    list(files.iter().take(MOST_SOURCES).map(|source| {
        let parts = [("path", &source.path), ("format", &source.format), ("sha256", &source.sha256)];
        record(parts.map(|(name, text)| (name, text.as_str().into())))
    }))
}

fn left_out(all: usize, shown: usize) -> Value {
    (all > shown).then(|| number::count(all - shown)).into()
}
