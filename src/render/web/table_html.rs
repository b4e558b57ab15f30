//! A table as HTML. Cells are many, so they are written here and not by a template.

use std::fmt::Write;

use itertools::Itertools;

use super::escape::push_html;
use super::trace::{self, NotedCells};
use crate::model::{Table, TableCell, TableColumn, Tone};

/// In characters. In a wider table each aside stands under its number, if that saves much.
const PAGE_WIDTH: usize = 118;
/// The space between two columns, in characters.
const GUTTER: usize = 3;
/// Longer text wraps.
const LONGEST_LINE: usize = 32;

/// What all cells of a column have in common.
struct Style<'a> {
    column: &'a TableColumn,
    is_key: bool,
    text_width: usize,
    aside_width: usize,
    /// The script cannot sort the column by its text.
    needs_values: bool,
    source_ending: &'a str,
}

impl<'a> Style<'a> {
    fn of(table: &'a Table, index: usize, column: &'a TableColumn) -> Self {
        let cells = || table.rows.iter().filter_map(move |row| row.get(index));
        let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_digit() || matches!(c, ',' | '.' | '%' | '×'));
        let aside_width = cells().filter_map(|cell| cell.aside.as_deref().map(width_in_digits)).max().unwrap_or(0);
        Self {
            column,
            is_key: index < table.key_columns,
            text_width: cells().map(|cell| width_in_letters(&cell.text)).max().unwrap_or(0),
            aside_width,
            needs_values: !cells().all(|cell| is_plain(&cell.text)),
            source_ending: trace::shared_ending(table, index),
        }
    }

    fn width(&self) -> usize {
        let longest_word = self.column.label.split(' ').map(str::len).max().unwrap_or(0);
        (self.text_width.min(LONGEST_LINE) + self.aside_width).max(longest_word) + GUTTER
    }

    fn class(&self) -> &'static str {
        match (self.column.is_numeric, self.text_width > LONGEST_LINE) {
            (true, _) => "",
            (false, false) => "text",
            (false, true) => "text long",
        }
    }
}

/// Quicker on a short text than counting its `chars`.
fn width_in_letters(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// Points, brackets and spaces are about half as wide as a digit.
fn width_in_digits(text: &str) -> usize {
    let halves: usize = text.chars().map(|c| if matches!(c, '.' | ',' | '(' | ')' | ' ') { 1 } else { 2 }).sum();
    halves.div_ceil(2)
}

pub fn table(table: &Table, noted: &NotedCells) -> String {
    let styles: Vec<Style> =
        table.columns.iter().enumerate().map(|(index, column)| Style::of(table, index, column)).collect();
    let width: usize = styles.iter().map(Style::width).sum();
    let saved: usize = styles.iter().filter(|style| style.column.is_numeric).map(|style| style.aside_width).sum();
    let is_stacked = width > PAGE_WIDTH && saved * 6 > width;
    let mut writer = TableWriter {
        out: String::with_capacity(table.rows.len() * styles.len() * 64),
        noted,
        is_stacked,
        row_sources: String::new(),
        cell_sources: String::new(),
    };
    writer.out.push_str(if is_stacked { "<table class=\"results stacked\">" } else { "<table class=\"results\">" });
    writer.head(&styles);
    writer.out.push_str("<tbody>\n");
    let mut group = None;
    for row in &table.rows {
        let key = row.first().map(|cell| &cell.text).filter(|_| table.key_columns > 1);
        writer.row(row, &styles, group.is_some() && key != group);
        group = key;
    }
    writer.out + "</tbody></table>"
}

struct TableWriter<'a> {
    out: String,
    noted: &'a NotedCells<'a>,
    is_stacked: bool,
    row_sources: String,
    cell_sources: String,
}

impl TableWriter<'_> {
    fn head(&mut self, styles: &[Style]) {
        self.out.push_str("<thead>");
        if styles.iter().any(|style| style.column.group.is_some()) {
            self.out.push_str("<tr class=\"groups\">");
            for run in styles.chunk_by(|a, b| a.column.group == b.column.group) {
                let group = run.first().and_then(|style| style.column.group.as_deref());
                let tag = if group.is_some() { "th" } else { "td" };
                let _ = write!(self.out, "<{tag} colspan=\"{}\">", run.len());
                push_html(&mut self.out, group.unwrap_or_default());
                let _ = write!(self.out, "</{tag}>");
            }
            self.out.push_str("</tr>");
        }
        self.out.push_str("<tr>");
        for style in styles {
            self.out.push_str("<th scope=\"col\"");
            push_attribute(&mut self.out, "class", style.class());
            push_attribute(&mut self.out, "data-source", style.source_ending);
            push_attribute(&mut self.out, "data-basis", style.column.basis.as_deref().unwrap_or_default());
            self.out.push('>');
            push_html(&mut self.out, &style.column.label);
            if let Some(unit) = &style.column.unit {
                self.out.push_str(" <small>(");
                push_html(&mut self.out, unit);
                self.out.push_str(")</small>");
            }
            self.out.push_str("</th>");
        }
        self.out.push_str("</tr></thead>");
    }

    fn row(&mut self, row: &[TableCell], styles: &[Style], starts_group: bool) {
        self.row_sources.clear();
        if let Some((cell, style)) = row.iter().zip(styles).find(|(cell, _)| !cell.sources.is_empty()) {
            trace::write_beginnings(&mut self.row_sources, cell, style.source_ending);
        }
        self.out.push_str(if starts_group { "<tr class=\"first\"" } else { "<tr" });
        push_attribute(&mut self.out, "data-source", &self.row_sources);
        self.out.push('>');
        for (cell, style) in row.iter().zip(styles) {
            let (open, close) = if style.is_key { ("<th scope=\"row\"", "</th>") } else { ("<td", "</td>") };
            let notes = self.noted.notes_on(cell);
            self.out.push_str(open);
            self.cell_attributes(cell, style, notes);
            self.out.push('>');
            for number in notes.iter().copied().filter(|number| self.noted.is_worst(*number, cell)) {
                let _ = write!(self.out, "<span id=\"{}\"></span>", trace::cell_id(number));
            }
            self.cell_text(cell, style);
            self.out.push_str(close);
        }
        self.out.push_str("</tr>\n");
    }

    fn cell_attributes(&mut self, cell: &TableCell, style: &Style, notes: &[usize]) {
        let tone = match cell.tone {
            Tone::Plain if cell.text.is_empty() => "quiet",
            Tone::Plain => "",
            Tone::Good => "good",
            Tone::Bad => "bad",
            Tone::Quiet => "quiet",
            Tone::Doubtful => "doubtful",
        };
        match (style.class(), tone) {
            (only, "") | ("", only) => push_attribute(&mut self.out, "class", only),
            (kind, tone) => self.out.extend([" class=\"", kind, " ", tone, "\""]),
        }
        if let Some(value) = cell.value.filter(|value| style.needs_values && !value.is_nan()) {
            let _ = write!(self.out, " data-value=\"{:e}\"", value.clamp(f64::MIN, f64::MAX));
        }
        if !cell.sources.is_empty() {
            trace::write_beginnings(&mut self.cell_sources, cell, style.source_ending);
            if self.cell_sources == self.row_sources {
                self.out.push_str(" data-source");
            } else {
                push_attribute(&mut self.out, "data-source", &self.cell_sources);
            }
        }
        if style.column.basis.is_some() && !cell.text.is_empty() {
            self.out.push_str(" data-derived");
        }
        if !notes.is_empty() {
            let _ = write!(self.out, " data-notes=\"{}\"", notes.iter().format(" "));
        }
    }

    fn cell_text(&mut self, cell: &TableCell, style: &Style) {
        if let Some(address) = &cell.link {
            self.out.extend(["<a href=\"", &super::escape::html(address), "\">"]);
        }
        self.out.extend(cell.is_best.then_some("<strong>"));
        push_html(&mut self.out, if cell.text.is_empty() { "–" } else { &cell.text });
        self.out.extend(cell.is_best.then_some("</strong>"));
        self.out.extend(cell.link.as_ref().map(|_| "</a>"));
        // Asides of one width keep the numbers before them in line.
        let is_padded = style.column.is_numeric && !self.is_stacked && (1..=LONGEST_LINE).contains(&style.aside_width);
        if is_padded {
            self.out.push_str(" <small style=\"min-width:");
            self.out.push_str(itoa::Buffer::new().format(style.aside_width));
            self.out.push_str("ch\">");
        } else if cell.aside.is_some() {
            self.out.push_str(" <small>");
        } else {
            return;
        }
        push_html(&mut self.out, cell.aside.as_deref().unwrap_or_default());
        self.out.push_str("</small>");
    }
}

/// Writes nothing for an empty value.
#[inline(always)]
fn push_attribute(out: &mut String, name: &str, value: &str) {
    if !value.is_empty() {
        out.push(' ');
        out.push_str(name);
        out.push_str("=\"");
        push_html(out, value);
        out.push('"');
    }
}
