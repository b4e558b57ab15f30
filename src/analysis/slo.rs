//! Holds rows against an experiment's SLO.

use crate::model::{Better, Dataset, Distribution, Metric, Row, SloLimit, Statistic, unit};

/// An SLO whose every limit has something in the dataset to be held against.
#[derive(Clone, Debug)]
pub struct Slo {
    /// One where the limits name their statistics; else the median, then the highest percentile.
    pub readings: Vec<Reading>,
    /// For each limit a distribution and the limit in its unit, if all have one.
    curves: Option<Vec<(usize, f64)>>,
}

/// The SLO on one statistic.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub stat: Option<Statistic>,
    pub bounds: Vec<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub subject: Subject,
    /// In the subject's unit.
    limit: f64,
    is_floor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Metric(usize),
    Quantile { distribution: usize, share: f64 },
}

impl Slo {
    pub fn of(dataset: &Dataset, limits: &[SloLimit]) -> Option<Self> {
        let is_open = limits.iter().any(|own| own.stat.is_none());
        let reading = |stat: Option<Statistic>| {
            let bounds: Option<Vec<Bound>> = limits.iter().map(|own| bound(dataset, own, own.stat.or(stat))).collect();
            // A reading goes by the statistic that it gives to the limits that name none.
            let stats = limits.iter().filter_map(|own| if is_open { stat } else { own.stat });
            let highest = stats.max_by(|a, b| a.rank().unwrap_or(0.5).total_cmp(&b.rank().unwrap_or(0.5)));
            Some(Reading { stat: highest, bounds: bounds.filter(|bounds| !bounds.is_empty())? })
        };
        let typical = [Some(Statistic::Median), Some(Statistic::Mean), None].into_iter().find_map(reading);
        let limited = dataset.metrics.iter().filter(|metric| limits.iter().any(|own| own.quantity == metric.quantity));
        let mut tails: Vec<f64> = limited.filter_map(|metric| tail_rank(metric.stat)).collect();
        tails.sort_by(|a, b| b.total_cmp(a));
        let tail = tails.into_iter().chain([99.0]).find_map(|rank| reading(Some(Statistic::Percentile(rank))));
        let mut readings: Vec<Reading> = typical.into_iter().chain(tail).collect();
        readings.dedup_by(|a, b| a.bounds == b.bounds);
        let curves = limits.iter().map(|own| distribution(dataset, own)).collect();
        (!readings.is_empty()).then_some(Self { readings, curves })
    }

    /// The least and the greatest share of a row's requests that can have met every limit.
    pub fn attainment(&self, row: &Row) -> Option<(f64, f64)> {
        let (mut low, mut high) = (1.0, 1.0_f64);
        for (distribution, limit) in self.curves.as_ref()? {
            let (least, most) = share_within(row.distribution(*distribution)?, *limit)?;
            low += least - 1.0;
            high = high.min(most);
        }
        Some((if low < 1e-9 { 0.0 } else { high.min(low) }, high))
    }
}

impl Reading {
    /// None where the row lacks a limited value. A failed run meets nothing.
    pub fn is_met(&self, row: &Row) -> Option<bool> {
        if row.failed.is_some() {
            return Some(false);
        }
        self.bounds.iter().try_fold(true, |all, bound| {
            let value = match bound.subject {
                Subject::Metric(metric) => row.value(metric)?,
                Subject::Quantile { distribution, share } => row.distribution(distribution)?.quantile(share)?,
            };
            Some(all && if bound.is_floor { value >= bound.limit } else { value <= bound.limit })
        })
    }
}

/// The rank of a percentile above the median.
pub fn tail_rank(stat: Option<Statistic>) -> Option<f64> {
    match stat {
        Some(Statistic::Percentile(rank)) if rank > 50.0 => Some(rank),
        _ => None,
    }
}

/// The limit in a metric's own unit, if it is a limit on that quantity.
pub fn limit_on(metric: &Metric, limit: &SloLimit) -> Option<f64> {
    if metric.quantity != limit.quantity {
        return None;
    }
    match (&limit.unit, &metric.unit) {
        (Some(from), Some(to)) => unit::convert(limit.limit, from, to),
        (None, None) => Some(limit.limit),
        _ => None,
    }
}

fn bound(dataset: &Dataset, limit: &SloLimit, stat: Option<Statistic>) -> Option<Bound> {
    let stored = |stat: Option<Statistic>| {
        dataset.metrics.iter().enumerate().filter(|(_, metric)| metric.stat == stat).find_map(|(index, metric)| {
            let is_floor = metric.better == Some(Better::Higher);
            Some(Bound { subject: Subject::Metric(index), limit: limit_on(metric, limit)?, is_floor })
        })
    };
    let from_distribution = || {
        let ((distribution, limit), share) = distribution(dataset, limit).zip(stat?.rank())?;
        Some(Bound { subject: Subject::Quantile { distribution, share }, limit, is_floor: false })
    };
    // A rate of the whole system has no statistics, and its floor holds under every reading.
    stored(stat).or_else(from_distribution).or_else(|| stored(None).filter(|bound| bound.is_floor))
}

fn distribution(dataset: &Dataset, limit: &SloLimit) -> Option<(usize, f64)> {
    let waits = dataset.distributions.iter().enumerate().filter(|(_, own)| own.better != Some(Better::Higher));
    waits.into_iter().find_map(|(index, own)| Some((index, limit_on(own, limit)?)))
}

/// On a quantile curve the share lies between the last quantile that passes and the first that fails.
fn share_within(distribution: &Distribution, limit: f64) -> Option<(f64, f64)> {
    distribution.values.first()?;
    let passing = distribution.values.partition_point(|value| *value <= limit);
    if !distribution.is_curve() {
        let share = passing as f64 / distribution.values.len() as f64;
        return Some((share, share));
    }
    let last_passing = passing.checked_sub(1).and_then(|index| distribution.shares.get(index));
    Some((last_passing.copied().unwrap_or(0.0), distribution.shares.get(passing).copied().unwrap_or(1.0)))
}
