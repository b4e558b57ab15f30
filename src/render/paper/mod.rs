//! Files for a paper: PDF figures, LaTeX tables, named numbers and an appendix.

use crate::diagnostic::Diagnostic;
use crate::model::{Exhibit, NamedNumber, OutputFile, Page, SiteSettings};

/// What one page gives to a paper. The caller may take `files` and `warnings`; [`book`] needs neither.
#[derive(Debug, Default)]
pub struct PaperPart {
    pub files: Vec<OutputFile>,
    pub warnings: Vec<Diagnostic>,
}

/// Where an exhibit's `.tex` file is, under the output folder. Figures and tables both have one.
pub fn tex_path(page_id: &str, exhibit_id: &str) -> String {
    format!("paper/{page_id}/{exhibit_id}.tex")
}

/// Where a figure's PDF is, under the output folder.
pub fn pdf_path(page_id: &str, figure_id: &str) -> String {
    format!("paper/{page_id}/{figure_id}.pdf")
}

/// An experiment's exhibits, with those that its author added.
pub fn experiment(_page: &Page, _authored: &[&Exhibit], _width_inches: f64) -> Result<PaperPart, Diagnostic> {
    Ok(PaperPart::default())
}

/// The exhibits of a page of prose.
pub fn exhibits(_page_id: &str, _exhibits: &[&Exhibit], _width_inches: f64) -> Result<PaperPart, Diagnostic> {
    Ok(PaperPart::default())
}

/// The files that cover the whole book.
pub fn book(
    _site: &SiteSettings,
    _parts: &[PaperPart],
    _authored: &[NamedNumber],
) -> Result<Vec<OutputFile>, Diagnostic> {
    Ok(Vec::new())
}
