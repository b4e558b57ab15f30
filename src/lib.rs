//! Turns a folder of benchmark results into a static site.

mod analysis;
mod diagnostic;
mod model;
mod render;
mod report;
mod shape;
mod site;
mod source;

pub use diagnostic::Diagnostic;
