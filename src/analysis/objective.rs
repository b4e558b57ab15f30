//! The metric that a study is after, and what it costs.

use super::compare::MARGIN;
use super::contest::Contest;
use super::duel::Edge;
use super::headline::{is_result, one_per_quantity};
use super::output::{can_fall_short, quick_for_less};
use super::rows::{effect, measured};
use super::words::{WORDS, mentions};
use crate::model::{Better, Dataset, DimensionKind, Meaning, Metric};
use crate::names::{Tags, words};

/// A quality that moves less than this share is the same throughout.
const QUALITY_MARGIN: f64 = 0.005;
/// An effect of this share is worth the lead where the usual metric does not move.
const LARGE: f64 = 0.2;
/// Another speed takes the lead where its effect is this many times larger. The first token needs less.
const CLEARLY: f64 = 2.0;
const A_THIRD_MORE: f64 = 4.0 / 3.0;

/// Metrics of one kind of merit stand in for each other. Those of two may be traded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    Quality,
    Speed,
    Thrift,
    Other,
}

impl Merit {
    pub fn of(metric: &Metric) -> Self {
        match metric.meaning {
            _ if metric.better.is_none() => Self::Other,
            Meaning::Quality => Self::Quality,
            Meaning::Resource => Self::Thrift,
            meaning if is_result(metric) && meaning.direction().is_some() => Self::Speed,
            _ => Self::Other,
        }
    }
}

/// The objective, then one metric of each other merit that moves `along` a dimension, then the rest of `usual`.
pub fn ordered(dataset: &Dataset, usual: &[usize], along: Option<usize>, is_timeline: bool) -> Vec<usize> {
    let has_rate = usual.iter().any(|metric| dataset.metrics[*metric].meaning.direction() == Some(Better::Higher));
    let (flattered, usual): (Vec<usize>, Vec<usize>) =
        usual.iter().partition(|metric| has_rate && is_flattered(dataset, **metric, along));
    let Some(&first) = usual.first() else { return Vec::new() };
    let merit = |metric: usize| Merit::of(&dataset.metrics[metric]);
    let sizes = vec![std::cell::OnceCell::new(); dataset.metrics.len()];
    let size = |metric: usize| *sizes[metric].get_or_init(|| along.map_or(0.0, |along| effect(dataset, along, metric)));
    let largest = |metrics: &mut dyn Iterator<Item = usize>| {
        metrics.map(|metric| (metric, size(metric))).min_by(|a, b| b.1.total_cmp(&a.1))
    };
    let is_from_recipe = dataset.metrics[first].headline;
    let enough = if is_timeline { 3 } else { measured(dataset, first).count().div_ceil(3) };
    let is_common = |metric: &usize| measured(dataset, *metric).take(enough).count() == enough;
    let of_merit = |wanted: Merit| {
        let metrics = (0..dataset.metrics.len())
            .filter(|metric| merit(*metric) == wanted && is_result(&dataset.metrics[*metric]));
        one_per_quantity(dataset, metrics.filter(is_common).collect())
    };

    let mut qualities = of_merit(Merit::Quality);
    qualities.retain(|metric| is_aim(&dataset.metrics[*metric]) && (!is_from_recipe || usual.contains(metric)));
    qualities.retain(|metric| along.is_none() || size(*metric) > QUALITY_MARGIN);
    let quality = qualities.into_iter().min_by_key(|metric| standing(&dataset.metrics[*metric]));
    let mut metrics = usual.clone();
    metrics.retain(|metric| quality.is_none() || !times_the_evaluation(&dataset.metrics[*metric]));
    if quality.is_some_and(|quality| is_held_out(&dataset.metrics[quality])) {
        let is_of_training = |metric: usize| {
            let name = &dataset.metrics[metric].quantity;
            let has_twin = || {
                dataset.metrics.iter().any(|other| is_held_out(other) && other.quantity.ends_with(&format!("_{name}")))
            };
            merit(metric) == Merit::Quality && (mentions(name, &WORDS.training_splits) || has_twin())
        };
        metrics.retain(|metric| !is_of_training(*metric));
    }
    let objective = quality.unwrap_or_else(|| {
        let is_sure = |metric: usize| {
            let contest = along.and_then(|along| Contest::of(dataset, along, metric));
            contest.is_some_and(|contest| contest.duel(0, contest.levels.len() - 1).edge() == Edge::Ahead)
        };
        // A tie on one of several stages says nothing of the others.
        let is_open = usual.len() > 1 && is_stage(&dataset.metrics[first]) && !is_sure(first);
        let is_served = |metric: &usize| {
            let measure = &dataset.metrics[*metric];
            merit(*metric) == Merit::Speed
                && (measure.meaning != Meaning::Time || (is_open && !is_preparation(measure)))
        };
        let is_rate = |metric: &usize| {
            matches!(dataset.metrics[*metric].meaning, Meaning::OutputThroughput | Meaning::ClientThroughput)
        };
        let is_first_token = along.is_some() && dataset.metrics[first].meaning == Meaning::FirstToken;
        let rate = usual.iter().copied().find(|metric| is_first_token && is_rate(metric)).unwrap_or(first);
        let most_varied = largest(&mut usual.iter().copied().filter(is_served));
        let factor = |metric: usize| if metric == first { A_THIRD_MORE } else { CLEARLY };
        let leads =
            |(metric, effect): &(usize, f64)| *effect > (size(rate) * factor(*metric)).max(MARGIN) && is_sure(*metric);
        most_varied.filter(leads).map_or(rate, |(metric, _)| metric)
    });

    let thrift = largest(&mut of_merit(Merit::Thrift).into_iter()).filter(|(_, effect)| *effect > LARGE);
    let mut costs: Vec<usize> = [Merit::Quality, Merit::Speed]
        .into_iter()
        .filter_map(|wanted| {
            let is_cost = |metric: &usize| {
                merit(*metric) == wanted && (wanted != Merit::Quality || is_aim(&dataset.metrics[*metric]))
            };
            metrics.iter().copied().find(|metric| is_cost(metric) && size(*metric) > MARGIN)
        })
        .chain(thrift.map(|(metric, _)| metric))
        .filter(|cost| merit(*cost) != merit(objective))
        .collect();
    let is_flat = quality.is_none() && size(objective) < MARGIN;
    let moved = largest(&mut costs.iter().copied()).filter(|(_, effect)| is_flat && *effect > LARGE);
    costs.insert(0, objective);
    let all: indexmap::IndexSet<usize> =
        moved.map(|(metric, _)| metric).into_iter().chain(costs).chain(metrics).chain(flattered).collect();
    all.into_iter().collect()
}

/// Whether only its unit shows a metric to be a time, and nothing that it is a whole.
fn is_stage(metric: &Metric) -> bool {
    let is_named = words::tags(&metric.quantity).has(Tags::MEASURE) || mentions(&metric.quantity, &WORDS.wholes);
    metric.meaning == Meaning::Time && !metric.headline && !is_named
}

/// Whether a duration is short for want of output.
fn is_flattered(dataset: &Dataset, metric: usize, along: Option<usize>) -> bool {
    let rivals = along.filter(|along| dataset.dimensions[*along].kind == DimensionKind::Treatment);
    let contest = rivals.filter(|_| can_fall_short(dataset, metric)).and_then(|at| Contest::of(dataset, at, metric));
    contest.is_some_and(|contest| quick_for_less(&contest).is_some())
}

/// Training last; else a score before a loss, test before validation, and F1 before either of its halves.
fn standing(metric: &Metric) -> (bool, bool, usize, bool) {
    let is_on = |split| mentions(&metric.quantity, split);
    let held_out = [&WORDS.test_splits, &WORDS.validation_splits].into_iter().position(is_on);
    (
        held_out.is_none() && is_on(&WORDS.training_splits),
        metric.better != Some(Better::Higher),
        held_out.unwrap_or(2),
        words::split(&metric.quantity).last().is_some_and(|last| WORDS.halves.has(last)),
    )
}

fn is_aim(quality: &Metric) -> bool {
    !mentions(&quality.quantity, &WORDS.diagnostics) || is_held_out(quality)
}

fn is_held_out(metric: &Metric) -> bool {
    mentions(&metric.quantity, &WORDS.test_splits) || mentions(&metric.quantity, &WORDS.validation_splits)
}

fn times_the_evaluation(metric: &Metric) -> bool {
    Merit::of(metric) == Merit::Speed && is_held_out(metric)
}

/// Whether its name and unit leave no doubt of what a metric is, and which way is better.
pub fn is_understood(metric: &Metric) -> bool {
    match Merit::of(metric) {
        Merit::Quality => !mentions(&metric.quantity, &WORDS.vague_qualities),
        Merit::Speed | Merit::Thrift => metric.unit.is_some(),
        Merit::Other => false,
    }
}

/// Loading and compiling take as long as the caches are cold, and so depend on who ran first.
pub fn is_preparation(metric: &Metric) -> bool {
    metric.meaning == Meaning::Time && !metric.headline && mentions(&metric.quantity, &WORDS.preparations)
}
