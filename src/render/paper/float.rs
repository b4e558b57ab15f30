//! The `figure` and `table` environments that a paper inputs.

use super::latex::escape_paragraph;
use crate::model::wording::abridged;

/// LaTeX measures a caption on one line first, and cannot measure more than about six metres.
const LONGEST_CAPTION: usize = 1200;
/// LaTeX stops when it holds more than about fifty floats that are not yet placed.
const FLOATS_AT_ONCE: usize = 12;

/// One figure or table, which may be continued over several floats.
pub struct Float<'a> {
    /// `figure` or `table`.
    pub kind: &'static str,
    pub label: String,
    pub title: &'a str,
    pub caption: &'a str,
    /// Spans both columns of a two-column page.
    pub is_wide: bool,
}

impl Float<'_> {
    /// A float for each part, all under one number.
    pub fn write(&self, parts: &[String]) -> String {
        let Self { kind, label, title, caption, is_wide } = self;
        let (star, packages) = (if *is_wide { "*" } else { "" }, if *kind == "table" { "booktabs and " } else { "" });
        let mut tex = format!("% Written by reportgen; the next build replaces it. Needs {packages}graphicx.\n");
        let text = |text: &str| escape_paragraph(&abridged(text.trim(), LONGEST_CAPTION));
        for (index, part) in parts.iter().enumerate() {
            let caption = if index == 0 {
                format!("\\caption{{{}}}\n\\label{{{label}}}\n", text(&format!("{title}. {caption}")))
            } else {
                format!("\\addtocounter{{{kind}}}{{-1}}\n\\caption[]{{{} (continued).}}\n", text(title))
            };
            if index > 0 && index % FLOATS_AT_ONCE == 0 {
                tex += "\\clearpage\n";
            }
            let body = if *kind == "table" { caption + part } else { format!("{part}{caption}") };
            tex += &format!("\\begin{{{kind}{star}}}[tbp]\n\\centering\n{body}\\end{{{kind}{star}}}\n");
        }
        tex
    }
}

/// A page of the PDF beside the `.tex` file, wherever the paper keeps the two, with its description for ACM.
pub fn graphic(file: &str, page: usize, alt: &str) -> String {
    format!(
        "\\edef\\reportgenfolder{{\\ifx\\CurrentFilePath\\empty\\else\\CurrentFilePath/\\fi}}%\n\
         \\includegraphics[page={page}]{{\\reportgenfolder {file}}}%\n\
         \\providecommand{{\\Description}}[2][]{{}}%\n\
         \\Description{{{}}}%\n",
        escape_paragraph(alt)
    )
}
