//! Joins the datasets that have equal keys, names them, and tells the main one from those beside it. A stored summary
//! joins its raw records as reported statistics.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::metric::tell_apart;
use super::{Draft, WORDS};
use crate::infer::remove_at;
use crate::model::{
    Dataset, Dimension, DimensionKind, Estimate, Level, Meaning, Metric, Progression, Row, RowBuf, Statistic, number,
    unit,
};
use crate::names::{REACH, Tag, Tags, half, label, measure, most, words};

pub fn datasets(drafts: Vec<Draft>) -> Vec<Dataset> {
    let mut drafts = merge(drafts);
    drafts.retain(|draft| !draft.dataset.rows.is_empty());
    drafts.iter_mut().for_each(|draft| drop_empty_metrics(&mut draft.dataset));
    for index in 0..drafts.len() {
        drafts[index].dataset.is_detail |= drafts.iter().any(|total| breaks_down(&drafts[index], &total.dataset));
    }
    let is_minor = |draft: &Draft| draft.dataset.is_detail || is_derived(&draft.dataset);
    drafts.sort_by_key(|draft @ Draft { dataset, .. }| {
        let is_timeline = dataset.dimensions.iter().any(|dimension| dimension.progression == Some(Progression::Time));
        (is_minor(draft), is_of_resources(dataset), is_timeline, Reverse(dataset.rows.len()))
    });
    let has_results = !drafts.iter().all(is_minor);
    let leading = drafts.iter().map(|draft| &draft.dataset).filter(|dataset| !is_of_resources(dataset));
    let leading = leading.flat_map(|dataset| &dataset.dimensions).map(|dimension| dimension.name.clone()).collect_vec();
    let (mut names, mut datasets) = (FxHashSet::<String>::default(), Vec::new());
    for draft in drafts {
        let (name, label) = name(&draft, |name| names.contains(name));
        names.insert(name.clone());
        let mut dataset = Dataset { name, label, ..draft.dataset };
        dataset.is_detail |= has_results && is_derived(&dataset);
        let is_side = !leading.is_empty() && is_of_resources(&dataset);
        for (Dimension { name, kind, .. }, is_anonymous) in dataset.dimensions.iter_mut().zip(draft.is_anonymous) {
            if is_side && is_anonymous && *kind == DimensionKind::Treatment && !leading.contains(name) {
                *kind = DimensionKind::Condition;
            }
        }
        datasets.push(dataset);
    }
    datasets
}

/// Whether it splits a stored score by category. The mean of the categories is not that score, and must not lead.
fn breaks_down(Draft { dataset: parts, branch, .. }: &Draft, total: &Dataset) -> bool {
    let is_stored = |part: &Metric| total.metrics.iter().any(|whole| whole.quantity_label == part.quantity_label);
    total.dimensions.len() + 1 == parts.dimensions.len()
        && total.rows.len() > 1
        && branch.last().is_some_and(|key| WORDS.breakdowns.has_any(&words::split(key)))
        && total.dimensions.iter().all(|dimension| parts.dimension_named(&dimension.name).is_some())
        && parts.metrics.iter().any(|part| part.meaning == Meaning::Quality && is_stored(part))
}

/// Whether it holds only ratios and differences of other results.
fn is_derived(dataset: &Dataset) -> bool {
    let is_ratio =
        |metric: &Metric| metric.meaning == Meaning::Other && words::tags(&metric.quantity).has(Tags::DERIVED);
    !dataset.metrics.is_empty() && dataset.metrics.iter().all(is_ratio)
}

fn is_of_resources(dataset: &Dataset) -> bool {
    let mut meanings = dataset.metrics.iter().map(|metric| metric.meaning);
    meanings.all(|meaning| meaning.is_bookkeeping() || matches!(meaning, Meaning::Resource | Meaning::Swap))
}

/// A metric of which every value failed or is missing would be an empty column.
fn drop_empty_metrics(Dataset { metrics, distributions, rows, .. }: &mut Dataset) {
    let empty = (0..metrics.len()).filter(|at| rows.iter().all(|row| row.cell(*at).is_none())).collect_vec();
    let unsampled =
        (0..distributions.len()).filter(|at| rows.iter().all(|row| row.distribution(*at).is_none())).collect_vec();
    remove_at(metrics, &empty);
    remove_at(distributions, &unsampled);
    if !empty.is_empty() || !unsampled.is_empty() {
        rows.change_each(|row| {
            remove_at(&mut row.cells, &empty);
            remove_at(&mut row.distributions, &unsampled);
        });
    }
}

/// The first key of its branch that says something. Where that is taken: more keys, then its last dimension.
fn name(Draft { dataset, branch, .. }: &Draft, is_taken: impl Fn(&str) -> bool) -> (String, String) {
    let is_telling = |key: &&str| !words::is_wholly(key, Tag::Generic) || key.starts_with("resource");
    let keys: Vec<&str> = branch.iter().map(|key| &**key).filter(is_telling).collect();
    let first = keys.first().copied().unwrap_or(if is_derived(dataset) { "ratios" } else { "results" });
    let by_last = dataset.dimensions.last().map_or("overall".to_owned(), |last| format!("{first} by {}", last.name));
    let choices =
        [first.to_owned(), keys.join(" "), if is_derived(dataset) { format!("{first} ratios") } else { by_last }];
    let slug = |text: &str| format!("{:.48}", label::slug(&text.replace(['_', '.'], "-")));
    let text = choices.iter().find(|text| !slug(text).is_empty() && !is_taken(&slug(text)));
    let text = text.map_or("results", String::as_str);
    let name = label::unused(&slug(text), "-", is_taken);
    (name.clone(), label::of_key(if name == slug(text) { text } else { &name }))
}

fn merge(mut drafts: Vec<Draft>) -> Vec<Draft> {
    for index in 0..drafts.len() {
        let mut others = drafts.iter().enumerate().filter(|(other, _)| *other != index).take(REACH);
        drafts[index].dataset.is_detail |=
            others.any(|(_, other)| holds_contrasts(&drafts[index].dataset, &other.dataset));
    }
    // The raw records lead, so that summaries join them.
    let depth = |row: Row| row.cells.iter().flatten().map(|cell| cell.runs().len()).fold(1, usize::max);
    let rank = |(_, draft): &(_, Draft)| (is_summary(draft), Reverse(draft.dataset.rows.iter().map(depth).max()));
    let mut merged: Vec<(usize, Draft)> = Vec::new();
    for (index, draft) in drafts.into_iter().enumerate().sorted_by_cached_key(rank) {
        match merged.iter_mut().take(REACH).find_map(|(_, into)| Some((Join::of(into, &draft)?, into))) {
            Some((join, into)) => join.apply(into, draft),
            None => merged.push((index, draft)),
        }
    }
    merged.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, draft)| draft).collect()
}

fn is_summary(draft: &Draft) -> bool {
    draft.branch.iter().any(|key| words::tags(key).has(Tag::Summary) || WORDS.summaries.has(key))
}

/// Whether each row names two different levels of another dataset's treatment. Its numbers then belong to neither.
fn holds_contrasts(dataset: &Dataset, results: &Dataset) -> bool {
    let is_contrasted = |treatment: &Dimension| {
        let known: FxHashSet<&Level> = treatment.levels.iter().collect();
        let names_two = |row: Row| {
            let key = row.key.iter().zip(&dataset.dimensions).map(|(level, dimension)| &dimension.levels[*level]);
            !key.chain(row.attributes).filter(|level| level.as_text().is_some() && known.contains(level)).all_equal()
        };
        dataset.dimension_named(&treatment.name).is_none() && dataset.rows.iter().all(names_two)
    };
    results.dimensions.iter().filter(|dimension| dimension.kind == DimensionKind::Treatment).any(is_contrasted)
}

/// What becomes of one metric of the dataset that joins.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Added,
    /// It describes the runs of this metric.
    Reports(usize),
    /// It takes the place of this one, which was computed from samples.
    Replaces(usize),
    /// It was computed from samples, and the file stores the same.
    Dropped,
}

struct Join {
    /// For each row of the dataset that joins, its row in the other.
    rows: Vec<usize>,
    fates: Vec<Fate>,
    /// For each dimension of the other dataset, the same in the one that joins.
    dimensions: Vec<usize>,
}

impl Join {
    fn of(into: &Draft, from: &Draft) -> Option<Self> {
        let (a, b) = (&into.dataset, &from.dataset);
        let is_alike = a.dimensions.len() == b.dimensions.len()
            && b.rows.len() <= a.rows.len()
            && half(b.rows.len(), a.rows.len());
        let dimensions = (is_alike && !a.is_detail && !b.is_detail).then(|| same_dimensions(into, from))??;
        let places = a.dimensions.iter().map(|axis| FxHashMap::from_iter(axis.levels.iter().zip(0..))).collect_vec();
        let partner = |row: Row| {
            let levels = dimensions.iter().map(|index| &b.dimensions[*index].levels[row.key[*index]]);
            let key = levels.zip(&places).map(|(level, places)| places.get(level).copied());
            a.rows.find(&key.collect::<Option<Vec<usize>>>()?)
        };
        let rows: Vec<usize> = b.rows.iter().map(partner).collect::<Option<_>>()?;
        let named: FxHashMap<&str, usize> = a.metrics.iter().map(|metric| metric.name.as_str()).zip(0..).collect();
        let fates = (0..b.metrics.len()).map(|index| fate(into, from, index, &named, &rows)).collect::<Option<_>>()?;
        let is_new = |sampled: &Metric| a.distributions.iter().all(|other| other.name != sampled.name);
        b.distributions.iter().all(is_new).then_some(Self { rows, fates, dimensions })
    }

    fn apply(self, into: &mut Draft, mut from: Draft) {
        into.branch.truncate(into.branch.iter().zip(&from.branch).take_while(|(a, b)| a == b).count());
        let (a, b) = (&mut into.dataset, &mut from.dataset);
        for (index, other) in self.dimensions.iter().copied().enumerate() {
            let named = &b.dimensions[other];
            if into.is_anonymous[index] && !from.is_anonymous[other] && a.dimension_named(&named.name).is_none() {
                let Dimension { levels, level_labels, .. } = a.dimensions[index].clone();
                a.dimensions[index] = Dimension { levels, level_labels, ..named.clone() };
                into.is_anonymous[index] = false;
            }
        }
        let [mut rows, mut joining] = [&mut a.rows, &mut b.rows].map(|rows| Vec::from_iter(rows.drain()));
        for (index, (metric, fate)) in b.metrics.iter().zip(&self.fates).enumerate() {
            let target = match *fate {
                Fate::Dropped => continue,
                Fate::Reports(target) | Fate::Replaces(target) => target,
                Fate::Added => {
                    a.metrics.push(metric.clone());
                    into.is_computed.push(from.is_computed[index]);
                    rows.iter_mut().for_each(|row| row.cells.push(None));
                    a.metrics.len() - 1
                }
            };
            a.metrics[target].fields =
                a.metrics[target].fields.iter().chain(&metric.fields).unique().cloned().collect();
            let is_other = metric.name != a.metrics[target].name || metric.unit != a.metrics[target].unit;
            for (row, partner) in joining.iter_mut().zip(&self.rows) {
                let Some(cell) = row.cells[index].take() else { continue };
                match (&mut rows[*partner].cells[target], fate) {
                    (Some(raw), Fate::Reports(_)) => report(raw, cell, metric, &a.metrics[target]),
                    (None, Fate::Reports(_)) if is_other => {}
                    (slot, _) => *slot = Some(cell),
                }
            }
        }
        self.carry_over((a, &mut rows), (std::mem::take(b), joining));
        a.rows = rows.into_iter().collect();
        tell_apart(a.metrics.iter_mut());
    }

    /// Moves the distributions and doubts, and the attributes that are new.
    fn carry_over(&self, (a, rows): (&mut Dataset, &mut [RowBuf]), (b, joining): (Dataset, Vec<RowBuf>)) {
        let is_new = |name| a.attributes.iter().all(|known| known.name != name) && a.dimension_named(name).is_none();
        let fresh = b.attributes.iter().positions(|attribute| is_new(attribute.name.as_str())).collect_vec();
        a.attributes.extend(fresh.iter().map(|index| b.attributes[*index].clone()));
        a.distributions.extend(b.distributions);
        a.doubts.extend(b.doubts);
        let mut partners: FxHashMap<_, _> = self.rows.iter().zip(joining).collect();
        for (at, row) in rows.iter_mut().enumerate() {
            let partner = partners.remove(&at).unwrap_or_default();
            row.attributes.extend(fresh.iter().map(|at| partner.attributes.get(*at).cloned().unwrap_or_default()));
            row.distributions.extend(partner.distributions);
            row.distributions.resize(a.distributions.len(), None);
            row.failed = row.failed.take().or(partner.failed).filter(|_| row.cells.iter().all(Option::is_none));
        }
    }
}

/// For each dimension of `into`, the same one of `from`.
fn same_dimensions(into: &Draft, from: &Draft) -> Option<Vec<usize>> {
    let others = &from.dataset.dimensions;
    let is_nested = into.branch.first().is_some_and(|first| from.branch.first() == Some(first));
    let mut found = Vec::new();
    for (dimension, is_anonymous) in into.dataset.dimensions.iter().zip(&into.is_anonymous) {
        let known: FxHashSet<&Level> = dimension.levels.iter().collect();
        let is_among = |other: &usize| others[*other].levels.iter().all(|level| known.contains(level));
        let free = || (0..others.len()).filter(|other| !found.contains(other)).filter(is_among);
        // The `x` of one branch says nothing of the `x` of another.
        let is_telling = is_nested || is_summary(from) || !words::is_wholly(&dimension.name, Tag::Axis);
        // A summary and its runs may know one sweep by two names.
        let progression = dimension.progression.filter(|_| is_nested);
        let is_renamed = |at: usize| progression.is_some() && others[at].progression == progression;
        let is_open = |at: usize| dimension.kind != DimensionKind::Sweep || *is_anonymous != from.is_anonymous[at];
        let named = free().find(|other| is_telling && others[*other].name == dimension.name);
        found.push(named.or_else(|| free().find(|other| is_open(*other) || is_renamed(*other)))?);
    }
    Some(found)
}

fn in_unit(value: f64, from: &Metric, to: &Metric) -> Option<f64> {
    from.unit.as_ref().zip(to.unit.as_ref()).map_or(Some(value), |(from, to)| unit::convert(value, from, to))
}

/// None where the two datasets hold different measurements under one name, and so must stay apart.
fn fate(into: &Draft, from: &Draft, index: usize, named: &FxHashMap<&str, usize>, rows: &[usize]) -> Option<Fate> {
    let (a, b, metric) = (&into.dataset, &from.dataset, &from.dataset.metrics[index]);
    let partners = b.rows.iter().zip(rows).map(|(row, partner)| (a.rows.at(*partner), row));
    let pairs =
        |target: usize| partners.clone().filter_map(move |(raw, stored)| raw.cell(target).zip(stored.cell(index)));
    let converts = |target: usize| in_unit(1.0, metric, &a.metrics[target]).is_some();
    let has_runs = |target: usize| converts(target) && pairs(target).any(|(raw, _)| raw.runs().len() > 1);
    let Some(target) = named.get(metric.name.as_str()).copied() else {
        let is_single = || b.rows.iter().filter_map(|row| row.cell(index)).all(|cell| cell.runs().len() <= 1);
        let described =
            named.get(metric.quantity.as_str()).filter(|_| metric.stat.is_some() && !from.is_computed[index]);
        return Some(described.copied().filter(|raw| has_runs(*raw) && is_single()).map_or(Fate::Added, Fate::Reports));
    };
    let is_summary = is_summary(from);
    let agrees = |(raw, stored): (&Estimate, &Estimate)| {
        let value = in_unit(stored.value, metric, &a.metrics[target]).unwrap_or(f64::NAN);
        // Two sets of runs are one only where they are equal: two methods may well come close.
        let is_summed_up = is_summary || (stored.runs().len() <= 1 && raw.runs().len() > 1);
        let is_near = [raw.value].into_iter().chain(raw.median()).any(|centre| measure::is_near(value, centre));
        if is_summed_up { is_near } else { number::rounded(value) == number::rounded(raw.value) }
    };
    let most_stored = pairs(target).map(|(_, stored)| stored.runs().len()).max();
    let is_stored =
        || most_stored == Some(0) || (most_stored == Some(1) && (is_summary || most(pairs(target), agrees)));
    let is_replaceable = a.metrics[target].unit == metric.unit && pairs(target).all(|(raw, _)| raw.runs().len() == 1);
    match (into.is_computed[target], from.is_computed[index]) {
        (true, false) if is_replaceable => Some(Fate::Replaces(target)),
        (false, true) => Some(Fate::Dropped),
        _ if most_stored.is_some() && pairs(target).all(agrees) => Some(Fate::Reports(target)),
        _ if has_runs(target) && is_stored() => Some(Fate::Reports(target)),
        (is_computed, was_computed) => (is_computed && !was_computed).then_some(Fate::Added),
    }
}

/// Adds what a stored cell says to the cell of the runs that it describes.
fn report(raw: &mut Estimate, stored: Estimate, from: &Metric, to: &Metric) {
    let mut said = stored.all_reported().to_vec();
    let has_centre = said.iter().any(|(name, _)| name == "mean" || name == "median");
    if !has_centre && stored.runs().len() <= 1 && (raw.runs().len() > 1 || raw.value != stored.value) {
        let both = raw.median().zip(in_unit(stored.value, from, to));
        let is_median = both.is_some_and(|(median, value)| (median - value).abs() < (raw.value - value).abs());
        let centre = if is_median { Statistic::Median } else { Statistic::Mean };
        said.push((from.stat.filter(|_| from.name != to.name).unwrap_or(centre).spelling(), stored.value));
    }
    for (name, value) in said {
        if raw.reported(&name).is_none() {
            raw.report(Vec::from_iter(in_unit(value, from, to).map(|value| (name, value))));
        }
    }
    raw.sources = raw.sources.iter().chain(stored.sources.iter()).cloned().collect();
}
