//! Gathers documents into experiments, and infers their datasets.
//!
//! `gather` sorts documents into groups by folder and shape. For one group, `frame` turns the trees into columns,
//! `reshape` brings long, wide and columnar tables to one form, `table` finds the dimensions and fills the cells, and
//! `merge` joins datasets with equal keys. `naming` reads keys for all of them, and `hints` reads recipes.

mod arrange;
mod copies;
mod explain;
mod frame;
mod gather;
mod hints;
mod ledger;
mod merge;
mod naming;
mod outline;
mod overview;
#[cfg(test)]
mod properties;
mod reshape;
mod table;
mod unmatched;

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

pub use gather::gather;
pub use unmatched::unmatched;

use crate::model::{Decision, Experiment, Rule};
use crate::source::{Document, Key};
use explain::Explanation;
use frame::Frames;
use hints::Dialect;
use ledger::Ledger;

/// Past this many siblings, their joint page is an overview.
const MOST_COMPARED: usize = 12;

/// The documents of one experiment.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: String,
    pub title: String,
    members: Vec<Member>,
    /// The dimensions that each member has a level of.
    captures: Vec<String>,
    /// The members are those of sibling folders, and the one capture is the folder.
    is_joint: bool,
}

#[derive(Clone, Debug)]
struct Member {
    document: Arc<Document>,
    /// Shared by all documents that the same recipes apply to.
    dialect: Arc<Dialect>,
    /// Files beside it that only describe its run, such as `config.json`, each under a key.
    setups: Vec<(Key, Arc<Document>)>,
    captured: Vec<String>,
    /// What else of its path may hold settings, without the ending.
    rest: String,
    /// Left by the page of which this is the first member, for an overview of that page and its siblings.
    digest: Arc<OnceLock<overview::Digest>>,
}

impl Group {
    /// An overview is quickest to infer after the experiments that it lists.
    pub fn is_overview(&self) -> bool {
        self.is_joint && self.members.chunk_by(|a, b| a.captured == b.captured).count() > MOST_COMPARED
    }
}

/// Reads a group's documents as datasets.
pub fn infer(group: &Group) -> Experiment {
    read(group, Ledger::default())
}

/// As [`infer`], with a decision for each field. No page shows these, so a build does not word them.
pub fn infer_with_decisions(group: &Group) -> Experiment {
    read(group, Ledger::explaining())
}

fn read(group: &Group, mut ledger: Ledger) -> Experiment {
    if group.is_overview() {
        return overview::infer(group);
    }
    let mut experiment = blank(group);
    let mut distinct = group.clone();
    let mut copies = if group.captures.is_empty() { copies::find(&group.members) } else { Vec::new() };
    copies.sort_unstable();
    for path in copies.iter().map(|copy| &group.members[*copy].document.source.path) {
        ledger.case(
            Rule::Reading,
            "A file whose runs all stand in other files is not counted again",
            || path.clone(),
            Some(path.clone()),
        );
    }
    let mut index = 0..;
    distinct.members.retain(|_| index.next().is_some_and(|index| copies.binary_search(&index).is_err()));

    let frames = frames(&distinct);
    experiment.datasets = arrange::datasets(merge::merge(table::read(&frames, &mut ledger)));
    experiment.notes = ledger.notes();
    experiment.notes.extend(group.members.iter().flat_map(|member| member.document.notes.iter().cloned()));
    if ledger.is_explaining {
        let spent = frames
            .spent
            .iter()
            .map(|(field, role, reason)| Explanation::new(field, *role, "read into the metrics", "long-table", reason));
        experiment.decisions = explain::decisions(spent.chain(ledger.explanations.into_values()));
        experiment.decisions.extend(left_out(group));
    }
    let experiment = Experiment { context: ledger.context.into_values().collect(), slo: ledger.slo, ..experiment };
    overview::leave_digest(group, &experiment);
    experiment
}

fn frames(group: &Group) -> Frames<'_> {
    let mut frames = frame::flatten(group);
    reshape::reshape(&mut frames);
    frames
}

/// An experiment with its name and sources, and nothing read yet.
fn blank(group: &Group) -> Experiment {
    let documents = group
        .members
        .iter()
        .flat_map(|own| [&own.document].into_iter().chain(own.setups.iter().map(|(_, setup)| setup)));
    let sources = documents.flat_map(|own| [&own.source].into_iter().chain(&own.companions));
    let distinct: IndexMap<&str, _> = sources.map(|source| (source.path.as_str(), source)).collect();
    Experiment {
        id: group.id.clone(),
        title: group.title.clone(),
        sources: distinct.into_values().cloned().collect(),
        ..Experiment::default()
    }
}

/// The fields that never reached inference.
fn left_out(group: &Group) -> impl Iterator<Item = Decision> {
    let fields: IndexMap<&String, &String> = group
        .members
        .iter()
        .flat_map(|member| &member.document.left_out)
        .map(|(field, reason)| (field, reason))
        .collect();
    fields.into_iter().map(|(field, reason)| Decision {
        field: field.clone(),
        outcome: "left out".to_owned(),
        rule: "reader".to_owned(),
        reason: reason.clone(),
        toml: String::new(),
    })
}
