//! The built-in templates and the author's replacements, with one Tera for each format.

use std::borrow::Cow;
use std::cell::RefCell;

use indexmap::IndexMap;
use tera::{Context, ErrorKind, EscapeFn, Tera, Value};

use super::{Markup, escape, record, texts};
use crate::diagnostic::{Diagnostic, Place, choices};
use crate::model::SiteSettings;

macro_rules! built_in {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../templates/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "layout.html",
    "index.html",
    "experiment.html",
    "page.html",
    "exhibit.html",
    "404.html",
    "index.md",
    "experiment.md",
    "page.md",
    "exhibit.md",
    "site.css",
    "table.css",
    "figure.css",
    "print.css",
    "site.js",
    "search.js",
    "table.js",
    "figure.js",
    "report.js",
];

pub struct Templates {
    html: Tera,
    markdown: Tera,
    /// By name.
    files: IndexMap<String, File>,
    pub(super) has_authored_html: bool,
}

struct File {
    shown_as: String,
    text: String,
}

/// What a template wrote. Most of it goes straight into a file, and is neither checked nor copied on the way.
pub struct Rendered(Vec<u8>);

thread_local! {
    /// Buffers for the next pages. A new one for each would be memory that the system has to map first.
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Rendered {
    fn drop(&mut self) {
        if self.0.capacity() == Self::ROOM {
            self.0.clear();
            SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
        }
    }
}

impl Rendered {
    /// Enough for most pages. What a page leaves untouched takes no memory.
    const ROOM: usize = 1 << 19;

    fn new() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Vec::with_capacity(Self::ROOM)))
    }

    pub fn text(&self) -> Cow<'_, str> {
        // Many times quicker than `str::from_utf8` on text that is not all ASCII.
        encoding_rs::UTF_8.decode_without_bom_handling(&self.0).0
    }
}

impl AsRef<[u8]> for Rendered {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Templates {
    pub fn new(settings: &SiteSettings) -> Result<Self, Diagnostic> {
        let built_in = BUILT_IN.iter().map(|(name, text)| {
            ((*name).to_owned(), File { shown_as: format!("built-in {name}"), text: (*text).to_owned() })
        });
        let authored = settings.templates.iter().map(|file| {
            let text = String::from_utf8_lossy(&file.bytes).into_owned();
            (file.path.clone(), File { shown_as: file.shown_as.clone(), text })
        });
        let files = built_in.chain(authored).collect();
        let book = record([
            ("title", settings.title.as_str().into()),
            ("authors", texts(&settings.authors)),
            ("description", settings.description.as_deref().into()),
            ("language", settings.language.as_str().into()),
            ("repository_url", settings.repository_url.as_deref().into()),
        ]);
        let engine = |suffix: &'static str, escape: EscapeFn| {
            let mut tera = Tera::new();
            tera.autoescape_on([suffix]);
            tera.set_escape_fn(escape);
            tera.global_context().insert_value("book", book.clone());
            let added = tera.add_raw_templates(ending_in(&files, suffix));
            added.map(|()| tera).map_err(|error| diagnose(&error, &files))
        };
        let (html, markdown) = rayon::join(
            || engine(".html", |text, out| out.write_all(escape::html_if_needed(text).as_bytes())),
            || engine(".md", |text, out| out.write_all(escape::markdown(text).as_bytes())),
        );
        let has_authored_html = settings.templates.iter().any(|file| file.path.ends_with(".html"));
        Ok(Self { html: html?, markdown: markdown?, files, has_authored_html })
    }

    /// Renders the template of this name and format.
    pub(super) fn render(
        &self,
        format: Markup,
        name: &str,
        variables: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Result<Rendered, Diagnostic> {
        let (mut context, mut page) = (Context::new(), Rendered::new());
        for (name, value) in variables {
            context.insert_value(name, value);
        }
        let tera = if format == Markup::Html { &self.html } else { &self.markdown };
        tera.render_to(&format.file(name), &context, &mut page.0).map_err(|error| diagnose(&error, &self.files))?;
        Ok(page)
    }

    pub fn stylesheet(&self) -> String {
        self.joined(".css")
    }

    pub fn script(&self) -> String {
        self.joined(".js")
    }

    fn joined(&self, suffix: &str) -> String {
        let built_in = ending_in(&self.files, suffix).filter(|(name, _)| is_built_in(name));
        built_in.map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    }

    /// A warning for each of the author's files that replaces no template and that none names.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let is_named = |name: &str| self.files.iter().any(|(other, file)| other != name && file.text.contains(name));
        let is_for_the_site = |name: &str| [".html", ".md", ".css", ".js"].iter().any(|suffix| name.ends_with(suffix));
        let is_layout = |name: &str| name.ends_with(".html") || name.ends_with(".md");
        let unused = self.files.iter().filter(|(name, _)| {
            is_for_the_site(name) && !is_built_in(name) && !(is_layout(name) && is_named(name)) && *name != "README.md"
        });
        let warning = |(name, file): (&String, &File)| {
            Diagnostic::new("this file replaces no built-in template, and no template includes it")
                .at(Place::file(&file.shown_as))
                .remedy(choices(name, BUILT_IN.iter().map(|(name, _)| *name)))
        };
        unused.map(warning).collect()
    }
}

fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|(built_in, _)| *built_in == name)
}

fn ending_in<'a>(files: &'a IndexMap<String, File>, suffix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    files.iter().filter(move |(name, _)| name.ends_with(suffix)).map(|(name, file)| (name.as_str(), file.text.as_str()))
}

fn diagnose(error: &tera::Error, files: &IndexMap<String, File>) -> Diagnostic {
    let place = |name: &str, offset: &dyn Fn(&str) -> usize| {
        files.get(name).map(|file| Place::in_text(&file.shown_as, &file.text, offset(&file.text)))
    };
    let mention = |name: &str, word: &str| place(name, &|text| text.find(word).unwrap_or(0));
    let (cause, place) = match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            (report.message().to_owned(), place(report.filename(), &|_| report.span().range.start))
        }
        ErrorKind::MissingParent { current, parent } => (error.to_string(), mention(current, parent)),
        ErrorKind::CircularExtend { tpl, .. } => (error.to_string(), mention(tpl, "extends")),
        ErrorKind::CircularInclude { tpl, .. } => (error.to_string(), mention(tpl, "include")),
        _ => match first_report(&error.to_string()) {
            Some((cause, name, line, column)) => (cause.to_owned(), place(name, &|text| offset(text, line, column))),
            None => (error.to_string(), None),
        },
    };
    let mistake = Diagnostic::new(cause).remedy("mend the template, or remove it to use the built-in one");
    place.into_iter().fold(mistake, Diagnostic::at)
}

/// Tera tells of unknown filters and includes only in text: `error: CAUSE`, then `--> NAME:LINE:COLUMN`.
fn first_report(text: &str) -> Option<(&str, &str, usize, usize)> {
    let mut lines = text.lines();
    let cause = lines.next()?.strip_prefix("error: ")?;
    let mut parts = lines.next()?.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((cause, parts.next()?, line, column))
}

fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    start + text[start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
