//! Figures and tables with their numbers, captions and downloads.

use tera::Value;

use super::trace::NotedCells;
use super::{Markup, PageWriter, escape, list, markup, record, table_html, table_markdown};
use crate::diagnostic::Diagnostic;
use crate::model::{Exhibit, Table, TitlePart, Tone};
use crate::render::paper;

/// A table of more rows shows only its first until it is opened.
const LONG_TABLE: usize = 20;
/// Around an id, they hold the place of that exhibit's HTML. No escaped text has these characters.
const PLACEHOLDER: [&str; 2] = ["\0\u{2}", "\u{3}\0"];
pub const DOUBT_LEGEND: &str = "† A warning concerns this number.";

pub fn svg_path(folder: &str, id: &str) -> String {
    [folder, "/figures/", id, ".svg"].concat()
}

pub fn csv_path(folder: &str, id: &str) -> String {
    [folder, "/tables/", id, ".csv"].concat()
}

pub fn has_doubts(table: &Table) -> bool {
    table.rows.iter().flatten().any(|cell| cell.tone == Tone::Doubtful)
}

/// The numbers of a page's exhibits. Figures and tables are counted apart.
pub struct Numbering<'a>(Vec<(&'a str, String)>);

impl<'a> Numbering<'a> {
    pub fn new(in_page_order: impl Iterator<Item = &'a Exhibit>) -> Self {
        let (mut figures, mut tables) = (0, 0);
        let label = |exhibit: &'a Exhibit| {
            let (word, count) = match exhibit {
                Exhibit::Figure(_) => ("Figure", &mut figures),
                Exhibit::Table(_) => ("Table", &mut tables),
            };
            *count += 1;
            (exhibit.id(), format!("{word} {count}"))
        };
        Self(in_page_order.map(label).collect())
    }

    /// `Figure 2`
    pub fn label(&self, id: &str) -> Option<&str> {
        self.0.iter().find(|(numbered, _)| *numbered == id).map(|(_, label)| label.as_str())
    }
}

/// What a page has of an exhibit before its templates run.
pub struct ExhibitParts {
    /// The chart or the table.
    html: String,
    downloads: Value,
}

impl PageWriter<'_> {
    /// `chart` is a figure as HTML.
    pub fn parts_of(&self, exhibit: &Exhibit, chart: String, noted: &NotedCells) -> ExhibitParts {
        let html = exhibit.table().map_or(chart, |table| table_html::table(table, noted));
        ExhibitParts { html, downloads: self.downloads(exhibit) }
    }

    /// Charts and tables are most of a page, and each template around them would copy them twice. So they are left out
    /// until the page is [`Self::filled`], unless an author's template may look into them.
    fn html_of(&self, id: &str) -> Value {
        match self.exhibits.get(id).filter(|_| self.format == Markup::Html) {
            Some(parts) if self.templates.has_authored_html => markup(&parts.html),
            Some(_) => markup(&PLACEHOLDER.join(id)),
            None => markup(""),
        }
    }

    /// The pieces of a page's HTML, with its charts and tables in their places.
    pub fn filled<'h>(&'h self, html: &'h str) -> Vec<&'h str> {
        let (mut pieces, mut copied, [open, close]) = (Vec::new(), 0, PLACEHOLDER);
        for start in memchr::memmem::find_iter(html.as_bytes(), open) {
            let Some((id, rest)) = html[start + open.len()..].split_once(close) else { break };
            if let Some((parts, before)) = self.exhibits.get(id).zip(html.get(copied..start)) {
                pieces.extend([before, &parts.html]);
                copied = html.len() - rest.len();
            }
        }
        pieces.push(&html[copied..]);
        pieces
    }

    pub(super) fn exhibit(&self, exhibit: &Exhibit, numbering: &Numbering) -> Result<Value, Diagnostic> {
        let (title, caption, extras) = exhibit.words();
        let (legend, of_kind) = match exhibit {
            Exhibit::Figure(figure) => {
                let chart = record([
                    ("alt", figure.alt.as_str().into()),
                    ("url", self.url(&svg_path(self.folder, &figure.id))),
                    ("content", self.html_of(&figure.id)),
                ]);
                ("", [("figure", chart), ("table", Value::none())])
            }
            Exhibit::Table(table) => {
                let legend = if has_doubts(table) { DOUBT_LEGEND } else { "" };
                (legend, [("figure", Value::none()), ("table", self.table(table))])
            }
        };
        let title = if extras.title_parts.is_empty() { title.into() } else { self.with_formulas(&extras.title_parts) };
        let is_closed = title.as_str().is_some_and(|title| title.ends_with(['?', '!']));
        let shared = [
            ("id", exhibit.id().into()),
            ("label", numbering.label(exhibit.id()).into()),
            ("title", title),
            ("stop", markup(if is_closed { "" } else { "." })),
            ("caption", (extras.after(caption) + " " + legend).trim().into()),
            ("downloads", self.exhibits.get(exhibit.id()).map(|parts| parts.downloads.clone()).into()),
        ];
        Ok(markup(&self.templates.render(self.format, "exhibit", shared.into_iter().chain(of_kind))?.text()))
    }

    fn with_formulas(&self, parts: &[TitlePart]) -> Value {
        let set = |part: &TitlePart| match (part, self.format) {
            (TitlePart::Words(words), Markup::Html) => escape::html(words),
            (TitlePart::Formula { mathml, .. }, Markup::Html) => mathml.clone(),
            (TitlePart::Words(words), Markup::Markdown) => {
                let space = |is_there: bool| if is_there { " " } else { "" };
                [space(words.starts_with(' ')), &escape::markdown(words), space(words.ends_with(' ') && words != " ")]
                    .concat()
            }
            (TitlePart::Formula { latex, .. }, Markup::Markdown) => format!("${latex}$"),
        };
        markup(&parts.iter().map(set).collect::<String>())
    }

    fn table(&self, table: &Table) -> Value {
        let content = match self.format {
            Markup::Html => self.html_of(&table.id),
            Markup::Markdown => markup(&table_markdown::table(table, usize::MAX)),
        };
        record([
            ("content", content),
            ("rows", table.rows.len().into()),
            ("is_detail", table.is_detail.into()),
            ("is_long", (table.rows.len() > LONG_TABLE).into()),
        ])
    }

    fn downloads(&self, exhibit: &Exhibit) -> Value {
        let (folder, id) = (self.folder, exhibit.id());
        let (is_figure, has_paper) = (matches!(exhibit, Exhibit::Figure(_)), self.settings.paper_width.is_some());
        let files = [
            is_figure.then(|| ("SVG", svg_path(folder, id))),
            (is_figure && has_paper).then(|| ("PDF", paper::pdf_path(folder, id))),
            Some(("CSV", csv_path(folder, id))),
            has_paper.then(|| ("LaTeX", paper::tex_path(folder, id))),
        ];
        let download = |(format, path): (&str, String)| {
            let name = [folder, "-", path.rsplit('/').next().unwrap_or_default()].concat();
            record([("format", format.into()), ("url", self.url(&path)), ("name", name.into())])
        };
        list(files.into_iter().flatten().map(download))
    }
}
