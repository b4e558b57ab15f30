//! The joint page of many sibling experiments: a row for each, with its best headline values.

use indexmap::IndexMap;

use super::derived::Analysis;
use crate::model::{
    Better, Dataset, Dimension, Doubt, Estimate, Experiment, Meaning, Metric, Note, RowBuf, Rule, wording,
};

const MOST_METRICS: usize = 4;

/// What an overview needs of one experiment.
#[derive(Clone, Debug)]
pub struct Highlights(Vec<(Metric, Estimate)>);

impl Highlights {
    pub fn of(experiment: &Experiment) -> Self {
        Self(Analysis::main(experiment).as_ref().map(best_values).unwrap_or_default())
    }

    pub fn of_main(main: &Analysis) -> Self {
        Self(best_values(main))
    }
}

/// Fills a blank experiment. `siblings` runs parallel to the levels of `folder`.
pub fn overview(blank: Experiment, folder: Dimension, siblings: &[Highlights]) -> Experiment {
    let mut metrics: IndexMap<&str, &Metric> = IndexMap::new();
    for (metric, _) in siblings.iter().flat_map(|sibling| &sibling.0) {
        metrics.entry(&metric.name).or_insert(metric);
    }
    metrics.truncate(MOST_METRICS);
    let cell = |values: &[(Metric, Estimate)], wanted: &Metric| {
        let is_same = |metric: &Metric| metric.name == wanted.name && metric.unit == wanted.unit;
        values.iter().find(|(metric, _)| is_same(metric)).map(|(_, cell)| cell.clone())
    };
    let row = |(index, Highlights(values)): (usize, &Highlights)| RowBuf {
        key: vec![index],
        cells: metrics.values().map(|wanted| cell(values, wanted)).collect(),
        ..RowBuf::default()
    };
    let mut dataset = Dataset {
        name: "overview".to_owned(),
        label: "Overview".to_owned(),
        dimensions: vec![folder],
        rows: siblings.iter().enumerate().map(row).collect(),
        metrics: metrics.into_values().cloned().collect(),
        ..Dataset::default()
    };
    let message = "Each value is the best of its folder's rows, so two of them may come from different settings. Each folder has a page of its own.";
    let is_reduced = dataset.metrics.iter().any(|metric| metric.name.starts_with("best_"));
    let reason = "each value is the best of its folder, whatever settings or effort that took".to_owned();
    dataset.doubts.extend(is_reduced.then_some(Doubt { metric: None, reason }));
    let notes = is_reduced
        .then(|| Note::new(Rule::Reading, message.to_owned(), siblings.len(), Vec::new()))
        .into_iter()
        .collect();
    Experiment { datasets: vec![dataset], notes, is_overview: true, ..blank }
}

/// The best value of each headline metric of the main dataset.
fn best_values(analysis: &Analysis) -> Vec<(Metric, Estimate)> {
    let dataset = analysis.dataset;
    let best = |index: &usize| {
        let metric = &dataset.metrics[*index];
        let sign = if metric.better == Some(Better::Lower) { -1.0 } else { 1.0 };
        // Nothing is done at no cost: that is a meter that gave no reading.
        let is_read =
            |cell: &&Estimate| cell.value != 0.0 || metric.meaning != Meaning::Resource || dataset.rows.len() == 1;
        let cells = dataset.rows.iter().filter_map(|row| row.sound_cell(*index)).filter(is_read);
        let best = cells.max_by(|a, b| (sign * a.value).total_cmp(&(sign * b.value)))?.clone();
        if dataset.rows.len() == 1 {
            return Some((metric.clone(), best));
        }
        let word = if metric.better? == Better::Lower { "Lowest" } else { "Highest" };
        let label = format!("{word} {}", wording::lower_first(&metric.label));
        Some((Metric { name: format!("best_{}", metric.name), label, ..metric.clone() }, best))
    };
    analysis.drawn.iter().filter_map(best).collect()
}
