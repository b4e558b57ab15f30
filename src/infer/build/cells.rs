//! Fills the cells and distributions of one row of a dataset from the rows of a frame that share its key.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Family, Filling, MetricPlan, Roles};
use crate::infer::Column;
use crate::model::{
    Center, Distribution, Estimate, PlaceStretch, Reported, Row, RunStatistics, Sources, Statistic, stats,
};
use crate::names::Facet;

/// A cell names the places of no more runs than this.
pub const MOST_SOURCES: usize = 100;
/// So many places are spelled together, when one of them is read.
const STRETCH: usize = 256;

/// The rows of one key that did not fail, in run order.
pub struct Group<'a> {
    pub roles: &'a Roles<'a>,
    pub rows: &'a [u32],
    /// With those that failed.
    pub all: &'a [u32],
    /// Rows that hold a statistic of these.
    pub summaries: &'a [&'a (u32, String)],
    /// For each column, the places of its values that were last cited, then those of the objects that hold them.
    pub stretches: &'a RefCell<Vec<[Option<Arc<PlaceStretch>>; 2]>>,
    /// Where `all` starts among the rows of all keys.
    pub start: usize,
}

impl Group<'_> {
    pub fn fill(&self, plan: &MetricPlan) -> (Vec<Option<Estimate>>, Vec<Option<Distribution>>) {
        let mut sorted = FxHashMap::default();
        let cell = |(_, filling): &(_, Filling)| match *filling {
            Filling::Runs(column) => self.of_runs(column),
            Filling::Summary(ref family) => self.of_summary(family),
            Filling::Reduced(at, stat) => self.reduced(at, stat, sorted.entry(at).or_insert_with(|| self.samples(at))),
            Filling::Verdicts(column) => self.share(column),
            Filling::Shared(column) => self.shared(column, plan),
            Filling::Failures => {
                self.tally(self.all, |row| self.roles.failures.get(&row).is_some_and(|why| **why != *Row::UNFINISHED))
            }
            Filling::Tally => self.tally(self.rows, |_| true),
        };
        let cells = plan.metrics.iter().map(cell).collect();
        let distribution = |(_, family): &(_, Family)| self.distribution(family, sorted.remove(&family.array?));
        (cells, plan.distributions.iter().map(distribution).collect())
    }

    fn column(&self, column: usize) -> &Column<'_> {
        self.roles.measures[column]
    }

    fn finite(&self, column: usize, row: u32) -> impl Iterator<Item = f64> {
        let Column { field, data, .. } = self.column(column);
        data.numbers(row as usize).iter().copied().filter(|value| field.is_measurement(*value))
    }

    fn number(&self, column: Option<usize>, row: u32) -> Option<f64> {
        self.finite(column?, row).next()
    }

    /// The values of some rows, each in a column.
    fn values(&self, cells: impl Iterator<Item = (u32, usize)> + Clone) -> Vec<f64> {
        let count = cells.clone().map(|(row, column)| self.column(column).data.items(row as usize).max(1));
        let mut values = Vec::with_capacity(count.sum());
        cells.for_each(|(row, column)| values.extend(self.finite(column, row)));
        values
    }

    /// The place of the column's first value in each run.
    fn sources(&self, column: usize, to_parent: bool) -> Sources {
        let first = |run: &[u32]| run.iter().copied().find(|row| self.number(Some(column), *row).is_some());
        let firsts = self.roles.runs.by_run(self.rows).filter_map(first);
        match self.roles.runs.runs {
            None => self.cite(column, to_parent, self.rows.chunks(1).filter_map(first)),
            // The first values of runs of many requests are far apart.
            Some(_) => self.spelled(firsts.map(|row| (row, column, to_parent))),
        }
    }

    /// How many rows of each run are counted.
    fn tally(&self, rows: &[u32], is_counted: impl Fn(u32) -> bool) -> Option<Estimate> {
        let counts = self.roles.runs.by_run(rows).map(|run| run.iter().filter(|row| is_counted(**row)).count() as f64);
        let mut records = (0..self.roles.measures.len()).map(|column| self.sources(column, true));
        Estimate::of_runs(counts.collect(), records.find(|sources| !sources.is_empty())?)
    }

    fn of_runs(&self, column: usize) -> Option<Estimate> {
        let runs = self.values(self.rows.iter().map(|row| (*row, column)));
        let stated = |(row, name): &&(u32, String)| Some((name.clone().into(), self.number(Some(column), *row)?));
        let reported = self.summaries.iter().filter_map(stated).collect();
        Some(Estimate::of_runs(runs, self.sources(column, false))?.with_reported(reported))
    }

    fn reported(&self, family: &Family, row: u32) -> Reported {
        let at = |column: usize| self.number(Some(column), row);
        let interval =
            family.bounds().and_then(|(low, high)| Some([("low".into(), at(low)?), ("high".into(), at(high)?)]));
        let parts = family.parts.iter().filter_map(|(part, column)| at(*column).map(|value| (part.spelling(), value)));
        parts.chain(interval.into_iter().flatten()).collect()
    }

    fn of_summary(&self, family: &Family) -> Option<Estimate> {
        let choices = [family.array, family.stat(Statistic::Mean), family.value, family.stat(Statistic::Median)];
        let source = |row: &u32| Some((*row, choices.into_iter().find(|at| self.number(*at, *row).is_some())??));
        let rows: Vec<(u32, usize)> = self.rows.iter().filter_map(source).collect();
        let is_in_object = |column: &Column| column.name().is_bare && column.trail.suffix.len() > 1;
        let to_parent = |column: usize| family.members().count() > 1 && is_in_object(self.column(column));
        let (row, column) = *rows.first()?;
        let sources = match rows.iter().all(|(_, other)| *other == column) {
            true => self.cite(column, to_parent(column), rows.iter().map(|(row, _)| *row)),
            false => self.spelled(rows.iter().map(|(row, column)| (*row, *column, to_parent(*column)))),
        };
        let of_runs = |sources| Estimate::of_runs(self.values(rows.iter().copied()), sources);
        if rows.len() > 1 {
            let of_run = |(turn, (row, _)): (usize, &(u32, usize))| {
                self.reported(family, *row)
                    .into_iter()
                    .map(move |(name, value)| (format!("{name} #{turn}").into(), value))
            };
            return Some(of_runs(sources)?.with_reported((1..=MOST_SOURCES).zip(&rows).flat_map(of_run).collect()));
        }
        let (mut reported, value) = (self.reported(family, row), family.value.filter(|value| *value != column));
        reported.extend(self.number(value, row).map(|value| ("value".into(), value)));
        let is_raw = family.array == Some(column) || (reported.is_empty() && family.count.is_none());
        let center = if family.stat(Statistic::Median) == Some(column) { Center::Median } else { Center::Mean };
        let statistics = || self.statistics(family, row, column);
        let estimate = match () {
            () if family.is_within_runs => of_runs(sources)?.with_se(statistics().se),
            () if is_raw => of_runs(sources)?,
            () => Estimate::of_statistics(self.number(Some(column), row)?, center, statistics(), sources),
        };
        Some(estimate.with_reported(reported))
    }

    /// What one row that has no raw values says of its runs, about the centre in `column`.
    fn statistics(&self, family: &Family, row: u32, column: usize) -> RunStatistics {
        let stats = [Statistic::Median, Statistic::Min, Statistic::Max, Statistic::Std];
        let [median, min, max, sd] = stats.map(|stat| self.number(family.stat(stat), row));
        let n = self.number(family.count, row).map(|n| n as usize).or_else(|| self.roles.run_count(row as usize));
        let (n, root) = (n.filter(|n| *n > 0), n.filter(|n| *n > 1).map(|n| (n as f64).sqrt()));
        let se = self.number(family.part(|part| *part == Facet::Se), row).filter(|se| *se >= 0.0);
        let sd = sd.filter(|sd| *sd >= 0.0 && n != Some(1));
        let sd = sd.or(se.zip(root).map(|(se, root)| se * root)).filter(|sd| sd.is_finite());
        let mean = self.number(Some(column).filter(|column| family.stat(Statistic::Median) != Some(*column)), row);
        RunStatistics { n, mean, median, min, max, sd, se: se.or(sd.zip(root).map(|(sd, root)| sd / root)) }
    }

    /// The sorted finite samples of each run.
    fn samples(&self, column: usize) -> Vec<Vec<f64>> {
        let of_run = |run: &[u32]| {
            let mut values = self.values(run.iter().map(|row| (*row, column)));
            // The bits of positive floats are in their order, and faster to compare.
            match values.iter().all(|value| value.is_sign_positive()) {
                true => values.sort_unstable_by_key(|value| value.to_bits()),
                false => values.sort_unstable_by(f64::total_cmp),
            }
            values
        };
        self.roles.runs.by_run(self.rows).map(of_run).filter(|values| !values.is_empty()).collect()
    }

    fn reduced(&self, column: usize, stat: Statistic, runs: &[Vec<f64>]) -> Option<Estimate> {
        let curve = |values, shares| Distribution { values, shares, ..Distribution::default() };
        let reduce = |values: &Vec<f64>| match (&self.column(column).field.shares, stat.rank()) {
            (Some(shares), rank) => curve(values.clone(), shares.clone()).quantile(rank?),
            (None, Some(rank)) => stats::quantile(values, rank),
            (None, None) => stats::mean(values),
        };
        Estimate::of_runs(runs.iter().filter_map(reduce).collect(), self.sources(column, false))
    }

    /// Other items would give another share, so that of a lone run has a standard error.
    fn share(&self, column: usize) -> Option<Estimate> {
        let runs = self.samples(column);
        let se = |items: &Vec<f64>| Some(stats::sample_sd(items)? / (items.len() as f64).sqrt());
        Some(self.reduced(column, Statistic::Mean, &runs)?.with_se(runs.iter().exactly_one().ok().and_then(se)))
    }

    /// An array holds the requests of as many runs as the arrays of runs beside it have values.
    fn shared(&self, column: usize, plan: &MetricPlan) -> Option<Estimate> {
        let Column { field, data, .. } = self.column(column);
        let of_runs =
            |(_, filling): &(_, Filling)| if let Filling::Summary(family) = filling { family.array } else { None };
        let is_measured = |value: &f64| field.is_measurement(*value);
        let mean = |run: &[f64]| stats::mean(&run.iter().copied().filter(is_measured).collect_vec());
        let of_row = |row: usize| {
            let runs = plan.metrics.iter().filter_map(of_runs).map(|array| self.column(array).data.items(row)).max();
            let runs = runs.or_else(|| self.roles.run_count(row)).filter(|runs| data.items(row).is_multiple_of(*runs));
            data.numbers(row).chunks((data.items(row) / runs.unwrap_or(1).max(1)).max(1)).filter_map(mean)
        };
        let runs = self.rows.iter().flat_map(|row| of_row(*row as usize)).collect();
        Estimate::of_runs(runs, self.sources(column, field.name.is_bare))
    }

    fn distribution(&self, family: &Family, sorted: Option<Vec<Vec<f64>>>) -> Option<Distribution> {
        let column = family.array?;
        let (mut runs, sources) = (sorted.unwrap_or_else(|| self.samples(column)), self.sources(column, false));
        if let Some(shares) = self.column(column).field.shares.clone() {
            // The curves of several runs are averaged at each share.
            let at = |point: usize| stats::mean(&runs.iter().filter_map(|run| run.get(point).copied()).collect_vec());
            let values = match &runs[..] {
                [only] if only.len() == shares.len() => runs.pop()?,
                _ => (0..shares.len()).map(at).collect::<Option<_>>()?,
            };
            return Some(Distribution { values, shares, sources, ..Distribution::default() });
        }
        let mut values = runs.pop()?;
        if !runs.is_empty() {
            values.extend(runs.into_iter().flatten());
            values.sort_by(f64::total_cmp);
        }
        let reported = if let [row] = self.rows { self.reported(family, *row) } else { Vec::new() };
        Some(Distribution { n: Some(values.len()), values, shares: Arc::default(), reported, sources })
    }

    /// The places of some rows' values in a column.
    fn cite(&self, column: usize, to_parent: bool, rows: impl Iterator<Item = u32> + Clone) -> Sources {
        let (trail, rows, all) = (&self.column(column).trail, rows.take(MOST_SOURCES), &self.roles.runs.rows);
        let follows = |at: usize, row| (all.get(at) == Some(&row) && trail.has(row as usize)).then_some(at + 1);
        let Some(end) = rows.clone().try_fold(self.start, follows).filter(|end| *end > self.start) else {
            return self.spelled(rows.map(|row| (row, column, to_parent)));
        };
        let open = &mut self.stretches.borrow_mut()[column][usize::from(to_parent)];
        open.as_ref().and_then(|stretch| stretch.sources(self.start..end)).unwrap_or_else(|| {
            let locator = self.roles.frames.places.locator(trail, to_parent, all);
            let stretch = open.insert(PlaceStretch::new(locator, self.start..all.len().min(self.start + STRETCH)));
            stretch.sources(self.start..end).unwrap_or_default()
        })
    }

    /// The places of some values, each given by its row and column, and whether its object stands for it.
    fn spelled(&self, cells: impl Iterator<Item = (u32, usize, bool)>) -> Sources {
        let place =
            |(row, at, to_parent)| self.roles.frames.places.source(&self.column(at).trail, row as usize, to_parent);
        cells.take(MOST_SOURCES).filter_map(place).collect()
    }
}
