//! What is derived from each dataset, and which dataset leads.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::rivals::{Likelihood, is_knob, likelihood};
use super::words::{WORDS, mentions};
use super::{
    Breakdown, Contest, FEW_LEVELS, Merit, Outcome, Scaling, Slo, Sweep, Trials, Workers, compare, headline, objective,
    sweeps, treatments,
};
use crate::model::{
    Capacity, Comparison, Dataset, Design, Dimension, Experiment, Meaning, Objection, Progression, SummaryKind, unit,
};

/// What is derived from one dataset.
#[derive(Clone, Debug)]
pub struct Analysis<'a> {
    pub experiment: &'a Experiment,
    pub index: usize,
    pub dataset: &'a Dataset,
    /// The objective, its costs, and the other metrics that findings tell of; empty where nothing was measured.
    pub headline: Vec<usize>,
    /// The metrics that get a figure whatever the question is, since a figure's id comes from its first.
    pub drawn: Vec<usize>,
    /// The x axis first.
    pub sweeps: Vec<Sweep>,
    /// The rivals first.
    pub treatments: Vec<usize>,
    pub trials: Option<Trials>,
    pub workers: Option<Workers>,
    pub comparisons: Vec<Comparison>,
    pub slo: Option<Slo>,
    pub scaling: Option<Scaling>,
    pub breakdown: Option<Breakdown>,
    /// Why its objective is not judged.
    pub objection: Option<Objection>,
    /// The page shows its values, and nothing that is worked out from them.
    pub is_unsure: bool,
    /// Nor does it trust what it makes of the metrics' names.
    pub keeps_own_keys: bool,
    /// Read through [`Self::row_phrase`].
    pub row_phrases: OnceLock<Arc<[String]>>,
}

impl<'a> Analysis<'a> {
    /// Everything but the comparisons.
    pub fn of(experiment: &'a Experiment, index: usize) -> Self {
        let dataset = &experiment.datasets[index];
        let mut sweeps = sweeps(dataset, 0..dataset.rows.len());
        let chosen = experiment.x.as_deref().and_then(|name| dataset.dimension_named(name));
        sweeps.sort_by_key(|sweep| Some(sweep.dimension) != chosen);
        let under_load = sweeps.iter().any(|sweep| sweep.is_curve() && dataset.dimensions[sweep.dimension].is_load());
        let breakdown = Breakdown::find(dataset);
        let drawn = headline::headline(dataset, &experiment.headline, under_load, breakdown.as_ref());
        let slo = Slo::of(dataset, &experiment.slo);
        let scaling = Scaling::find(dataset, &sweeps, &drawn, slo.as_ref());
        let treatments = treatments(dataset, experiment.compare.as_deref(), drawn.first().copied());
        let (headline, comparisons, trials, workers) = (drawn.clone(), Vec::new(), None, None);
        let mut analysis = Self {
            experiment,
            index,
            dataset,
            headline,
            drawn,
            sweeps,
            treatments,
            trials,
            workers,
            comparisons,
            slo,
            scaling,
            breakdown,
            objection: None,
            is_unsure: false,
            keeps_own_keys: false,
            row_phrases: OnceLock::new(),
        };
        if !(analysis.is_authored() || analysis.is_about_parts() || under_load || dataset.sums_up.is_some()) {
            let along = analysis.treatments.first().copied().or(analysis.sweeps.first().map(|sweep| sweep.dimension));
            analysis.headline = objective::ordered(dataset, &analysis.drawn, along, analysis.timeline().is_some());
        }
        if let Some(objective) =
            analysis.headline.first().copied().filter(|_| !dataset.is_detail && analysis.revisions().is_none())
        {
            analysis.trials =
                Trials::find(dataset, objective).filter(|_| experiment.compare.is_none() && chosen.is_none());
            analysis.workers = Workers::find(experiment, dataset, &analysis.sweeps, objective);
        }
        analysis
    }

    /// As [`Dataset::row_phrase`]. Those of a few rows are kept, since each row has a tooltip in many figures.
    pub fn row_phrase(&self, row: usize) -> Cow<'_, str> {
        const FEW_ROWS: usize = 200;
        let (rows, phrase) = (&self.dataset.rows, |row| self.dataset.row_phrase(row));
        if rows.len() > FEW_ROWS {
            return phrase(rows.at(row)).into();
        }
        self.row_phrases.get_or_init(|| rows.iter().map(phrase).collect())[row].as_str().into()
    }

    pub fn design(&self) -> Design {
        match &self.scaling {
            _ if self.revisions().is_some() => Design::History,
            _ if self.trials.is_some() => Design::Search,
            _ if self.has_learning_curves() => Design::Curves,
            Some(scaling)
                if self.dataset.dimensions[scaling.dimension].is_load() && self.x() == Some(scaling.dimension) =>
            {
                Design::Load
            }
            _ if self.workers.is_some() => Design::Scaling,
            _ if !self.treatments.is_empty() => Design::Comparison,
            _ if self.x().is_some() => Design::Sweep,
            _ => Design::Single,
        }
    }

    /// The load that is held against an SLO, else the sweep that makes curves.
    pub fn x(&self) -> Option<usize> {
        let load = self.scaling.as_ref().filter(|scaling| scaling.has_capacity()).map(|scaling| scaling.dimension);
        load.or(self
            .sweeps
            .first()
            .filter(|sweep| sweep.is_curve() || self.treatments.is_empty())
            .map(|sweep| sweep.dimension))
    }

    /// The rivals on the objective.
    pub(crate) fn contest(&self) -> Option<Contest<'_>> {
        Contest::of(self.dataset, self.rivals()?, *self.headline.first()?)
    }

    /// The dimension whose levels are compared: the first treatment, unless that is only what a swept knob was tried on.
    pub fn rivals(&self) -> Option<usize> {
        let (dataset, first) = (self.dataset, self.treatments.first().copied());
        let is_open = self.experiment.compare.is_none()
            && self.experiment.x.is_none()
            && dataset.dimensions.len() > 1
            && self.timeline().is_none()
            && self.headline.first().is_some_and(|metric| dataset.metrics[*metric].better.is_some());
        let is_subject = |first: usize| likelihood(&dataset.dimensions[first]) == Likelihood::Subject;
        let mut sweeps = self.sweeps.iter().map(|sweep| sweep.dimension);
        sweeps
            .find(|sweep| is_open && is_knob(&dataset.dimensions[*sweep]))
            .filter(|_| first.is_none_or(is_subject))
            .or(first)
    }

    /// The commits, versions or dates of a history, unless the author asks for another x axis.
    pub fn revisions(&self) -> Option<usize> {
        let chosen = self.experiment.x.as_deref().and_then(|name| self.dataset.dimension_named(name));
        let is_ordered = |sweep: &usize| self.dataset.dimensions[*sweep].is_history();
        self.sweeps
            .iter()
            .map(|sweep| sweep.dimension)
            .find(is_ordered)
            .filter(|axis| chosen.is_none_or(|x| x == *axis))
    }

    pub fn has_learning_curves(&self) -> bool {
        let is_quality = |metric: &usize| Merit::of(&self.dataset.metrics[*metric]) == Merit::Quality;
        self.timeline().is_some() && self.trials.is_none() && self.headline.first().is_some_and(is_quality)
    }

    pub fn is_standings(&self) -> bool {
        self.dataset.sums_up == Some(SummaryKind::Standings)
    }

    fn is_authored(&self) -> bool {
        self.experiment.headline.iter().any(|name| self.dataset.metric_named(name).is_some())
    }

    /// That of the main dataset, without its comparisons.
    pub fn main(experiment: &'a Experiment) -> Option<Self> {
        let all = (0..experiment.datasets.len()).map(|index| Self::of(experiment, index));
        all.min_by_key(|analysis| std::cmp::Reverse(analysis.claim_to_lead()))
    }

    pub(super) fn compare_treatments(&mut self) {
        // The points of a curve over time are no separate cases, and nor are the requests of a run.
        if self.timeline().is_some()
            || self.dataset.is_detail
            || self.trials.is_some()
            || self.is_standings()
            || self.revisions().is_some()
        {
            return;
        }
        let dataset = self.dataset;
        let is_other_result =
            |metric: &usize| headline::is_result(&dataset.metrics[*metric]) && !self.headline.contains(metric);
        let results: Vec<usize> =
            self.headline.iter().copied().chain((0..dataset.metrics.len()).filter(is_other_result)).collect();
        for dimension in &self.treatments {
            let metrics =
                if dataset.dimensions[*dimension].levels.len() > FEW_LEVELS { &self.headline } else { &results };
            let has_ratio = |metric: &usize| dataset.metrics[*metric].has_ratio();
            let metrics: Vec<usize> = metrics.iter().copied().filter(has_ratio).collect();
            self.comparisons.extend(compare::compare_along(self.experiment, self.index, *dimension, &metrics));
        }
    }

    /// The comparisons of one metric along one treatment.
    pub fn compared(&self, dimension: usize, metric: usize) -> impl Iterator<Item = &Comparison> {
        self.comparisons
            .iter()
            .filter(move |comparison| comparison.dimension == dimension && comparison.metric == metric)
    }

    pub fn outcome(&self, comparison: &Comparison) -> Outcome {
        Outcome::of(comparison, self.dataset.metrics[comparison.metric].better)
    }

    /// The sweep over time or steps, where the dataset is a log or a set of curves.
    pub fn timeline(&self) -> Option<usize> {
        let sweep = self.sweeps.first().filter(|sweep| sweep.is_curve())?;
        (self.dataset.dimensions[sweep.dimension].progression == Some(Progression::Time)).then_some(sweep.dimension)
    }

    /// Whether the rows are the readings of a clock during one run, whose ends are no more telling than the rest.
    pub fn is_trace(&self) -> bool {
        let is_clock =
            |axis: &Dimension| mentions(&axis.label, &WORDS.clocks) || axis.unit.as_deref().is_some_and(unit::is_time);
        self.timeline().is_some_and(|axis| is_clock(&self.dataset.dimensions[axis])) && !self.has_learning_curves()
    }

    /// Whether the first headline metric is the sum of others.
    pub fn is_about_parts(&self) -> bool {
        self.breakdown.as_ref().is_some_and(|breakdown| self.headline.first() == Some(&breakdown.whole))
    }

    pub fn capacities(&self) -> Vec<Capacity> {
        let both = self.scaling.as_ref().zip(self.slo.as_ref());
        both.map(|(scaling, slo)| scaling.capacities(self.index, self.dataset, slo)).unwrap_or_default()
    }

    /// Whether the dataset measures the work under test, and not only what it used.
    pub fn has_results(&self) -> bool {
        let mut headline = self.headline.iter().map(|metric| &self.dataset.metrics[*metric]);
        headline.any(|metric| headline::is_result(metric) && !matches!(metric.meaning, Meaning::Resource))
    }

    /// Whether it has results, and a headline metric of known direction.
    pub fn is_understood(&self) -> bool {
        self.has_results() && self.headline.iter().any(|metric| self.dataset.metrics[*metric].better.is_some())
    }

    /// The main dataset is usually the one with most rows, but not a log or a list of resources beside the results.
    pub(super) fn claim_to_lead(&self) -> impl Ord + use<> {
        let dataset = self.dataset;
        let is_authored = self.experiment.headline.first().is_some_and(|name| dataset.metric_named(name).is_some());
        let headline = || self.headline.iter().map(|metric| &dataset.metrics[*metric]);
        let is_from_recipe = headline().any(|metric| metric.headline);
        let is_table = dataset.rows.len() > 1 && self.timeline().is_none();
        (
            !self.headline.is_empty(),
            dataset.sums_up.is_none(),
            is_authored,
            [&self.experiment.compare, &self.experiment.x]
                .into_iter()
                .flatten()
                .filter_map(|name| dataset.dimension_named(name))
                .count(),
            !dataset.is_detail,
            is_from_recipe,
            !dataset.is_minor,
            self.is_understood(),
            is_table,
            dataset.rows.len(),
        )
    }
}
