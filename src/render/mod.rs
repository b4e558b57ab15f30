//! Writes pages as HTML, Markdown, LaTeX, CSV, JSON, SVG and PDF. No arithmetic on results.

mod bytes;
pub mod figure;
mod json;
mod json_stream;
pub mod paper;
mod sheet;
pub mod web;

pub use json::{data_json, site_json, write_data};
pub use sheet::{csv, write_csv};
pub use web::{markdown_parts, markdown_summary, markdown_table, markdown_text};
