//! Decides what to show: findings, tables and figures.

pub mod prose;

use crate::analysis::{self, Study, audit};
use crate::model::{Exhibit, Experiment, Figure, Page, Table, View};

/// Analyses an experiment and plans its page.
pub fn page(experiment: Experiment) -> Page {
    let studies = analysis::analyse(&experiment);
    let page = Page {
        notes: audit::notes(&experiment, &studies),
        verified: audit::verified(&studies),
        capacity: studies.iter().flat_map(Study::capacities).collect(),
        lead: studies
            .first()
            .filter(|study| !study.headline.is_empty())
            .map(|_| Exhibit::Figure(Figure { id: "main".into(), ..Figure::default() })),
        comparisons: studies.into_iter().flat_map(|study| study.comparisons).collect(),
        ..Page::default()
    };
    Page { experiment, ..page }
}

pub fn figure(_: &Experiment, view: &View) -> Result<Figure, String> {
    Ok(Figure { id: view.id.clone(), ..Figure::default() })
}

pub fn table(_: &Experiment, view: &View) -> Result<Table, String> {
    Ok(Table { id: view.id.clone(), ..Table::default() })
}

pub fn join(_: &[(&Experiment, usize)]) -> Result<Experiment, String> {
    Err("experiments cannot be joined yet".into())
}
