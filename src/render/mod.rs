//! Writes pages as HTML, Markdown, LaTeX, CSV, JSON, SVG and PDF. No arithmetic on results.

pub mod figure;
mod json;
pub mod paper;
mod sheet;

pub use json::{data_json, site_json};
pub use sheet::csv;

/// A page's findings, warnings and main tables, for a terminal or a pull request.
pub fn markdown_summary(page: &crate::model::Page) -> String {
    format!("# {}\n\n{}\n", page.experiment.title, page.findings.join("\n\n"))
}
