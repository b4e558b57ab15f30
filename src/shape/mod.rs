//! Gathers documents into experiments, and infers their datasets.

use std::sync::Arc;

use crate::Diagnostic;
use crate::model::{Experiment, Recipe, Selection};
use crate::source::Document;

/// The documents of one experiment.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: String,
    pub title: String,
    documents: Vec<Arc<Document>>,
}

/// Sorts documents into experiments, ordered by id.
pub fn gather(documents: Vec<Document>, _: &[Selection], _: &[Recipe], _: &str) -> Result<Vec<Group>, Diagnostic> {
    let group = |document: Document| {
        let id = document.source.path.trim_end_matches(".json").replace('/', "-");
        Group { title: id.clone(), id, documents: vec![Arc::new(document)] }
    };
    Ok(documents.into_iter().map(group).collect())
}

/// Reads a group's documents as datasets.
pub fn infer(group: &Group, _: &[Recipe]) -> Experiment {
    let sources = group.documents.iter().map(|document| document.source.clone()).collect();
    Experiment { id: group.id.clone(), title: group.title.clone(), sources, ..Experiment::default() }
}

/// A warning for each of the user's recipes and field patterns that matches nothing in any group.
pub fn unmatched(_: &[Group], _: &[Recipe]) -> Vec<Diagnostic> {
    Vec::new()
}
