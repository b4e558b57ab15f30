//! Delimited text.

use std::sync::Arc;

use super::intern::Interner;
use super::{Document, Limits, Node, Object, Origin, cell, distinct_keys};
use crate::diagnostic::Diagnostic;

pub fn read(text: &str, limits: &Limits) -> Result<Document, Diagnostic> {
    let first = text.lines().next().unwrap_or_default();
    let delimiter =
        [b';', b'\t', b','].into_iter().max_by_key(|d| first.bytes().filter(|b| b == d).count()).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).trim(csv::Trim::All).from_reader(text.as_bytes());
    let invalid = |error: csv::Error| Diagnostic::new(error.to_string());
    let keys = Arc::new(distinct_keys(reader.headers().map_err(invalid)?.iter().map(Into::into).collect()));
    if keys.len() > limits.columns || keys.len() < 2 {
        return Err(limits.too_wide());
    }
    let (mut rows, mut lines, mut texts) = (Vec::new(), Vec::new(), Interner::default());
    for record in reader.records() {
        let record = record.map_err(invalid)?;
        let node = |text: &str| match cell::plain_number(text) {
            Some(number) => Node::Number(number),
            None if text.is_empty() => Node::Null,
            None => Node::Text(texts.get(text)),
        };
        rows.push(Node::Object(Object { keys: keys.clone(), values: record.iter().map(node).collect() }));
        lines.push(record.position().map_or(0, |position| position.line() as u32));
    }
    Ok(Document::new("csv", Node::Array(rows.into()), Origin::Lines(lines)))
}
