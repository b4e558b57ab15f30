//! Writes pages as HTML, Markdown, LaTeX, CSV, JSON, SVG and PDF. No arithmetic on results.

pub mod figure;
pub mod paper;
