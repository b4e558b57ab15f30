//! Names and describes the metrics that each family gives.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Family, Roles, family};
use crate::gather::hints;
use crate::infer::Column;
use crate::infer::choose::status;
use crate::model::{Better, FieldHint, Meaning, Metric, Over, Statistic, unit, wording};
use crate::names::sense::Surroundings;
use crate::names::{Facet, Name, Tag, Tags, label, sense, words};

/// How a metric's cells are made.
#[derive(Clone, Debug)]
pub enum Filling {
    /// A column has one number for each run.
    Runs(usize),
    /// A family describes the runs together.
    Summary(Family),
    /// A statistic of each run's samples.
    Reduced(usize, Statistic),
    /// The share of each run's items that were answered rightly.
    Verdicts(usize),
    /// The mean of each run's equal share of an array.
    Shared(usize),
    /// The number of rows in each run.
    Tally,
    /// The number of rows in each run that failed.
    Failures,
}

/// The metrics and distributions of a dataset, with how to fill them.
#[derive(Debug, Default)]
pub struct MetricPlan {
    pub metrics: Vec<(Metric, Filling)>,
    /// Each family has an array, or a value for each request.
    pub distributions: Vec<(Metric, Family)>,
    /// What the measured columns of a family range over, and why.
    pub ranges: FxHashMap<usize, (Over, &'static str)>,
}

impl MetricPlan {
    pub fn of(roles: &Roles) -> Self {
        let (mut plan, runs) = (Self::default(), roles.runs);
        if runs.runs.is_some() {
            let most = runs.by_run(&runs.rows).map(<[u32]>::len).max().unwrap_or(0);
            (0..roles.measures.len()).for_each(|column| plan.add_sampled(column, roles, most));
            plan.add_tallies(!roles.failures.is_empty());
        } else {
            let has_repeats = runs.has_repeats();
            for family in family::families(&roles.measures) {
                let range = family::range(&family, roles, has_repeats);
                let is_plain = family.array.is_none() && family.members().count() == 1;
                plan.ranges.extend(family.members().filter(|_| !is_plain).map(|member| (member, range)));
                plan.add(family, range.0, roles);
            }
        }
        plan.finish();
        plan
    }

    /// Adds a family of a frame whose rows are runs.
    fn add(&mut self, family: Family, over: Over, roles: &Roles) {
        let (columns, members) = (&roles.measures, family.members().collect_vec());
        let quantity = describe(&family, roles, over != Over::Runs && family.array.is_some());
        let from = |stat: Option<Statistic>, members: &[usize]| with_stat(&quantity, stat, fields(columns, members));
        if over == Over::Runs {
            return self.metrics.push((from(family.inner, &members), Filling::Summary(family)));
        }
        if let Some(array) = family.array.filter(|_| over == Over::RequestsByRun) {
            self.metrics.push((Metric { stat: Some(Statistic::Mean), ..from(None, &members) }, Filling::Shared(array)));
            return self.distributions.push((from(None, &members), family));
        }
        self.distributions.extend(family.array.map(|array| (from(None, &[array]), family.clone())));
        if let Some(array) = family.array.filter(|_| family.centre().is_none()) {
            let (most, is_curve) =
                (columns[array].data.lengths().max().unwrap_or(0), columns[array].field.shares.is_some());
            let is_new = |stat: &Statistic| family.stat(*stat).is_none() && !(is_curve && *stat == Statistic::Mean);
            let wanted = reductions(&quantity, most).filter(is_new);
            self.metrics.extend(wanted.map(|stat| (from(Some(stat), &[array]), Filling::Reduced(array, stat))));
        }
        // A stored interval or standard error is shown with the centre that it describes.
        let bounds = family.centre().and(family.bounds()).map_or(Vec::new(), |(low, high)| vec![low, high]);
        let parts = family.parts.iter().filter(|(part, at)| bounds.contains(at) || *part == Facet::Se).cloned();
        let within =
            Family { value: family.centre(), parts: parts.collect(), is_within_runs: true, ..Family::default() };
        let is_described = |column: usize| within.value == Some(column) && !within.parts.is_empty();
        let filling =
            |column| if is_described(column) { Filling::Summary(within.clone()) } else { Filling::Runs(column) };
        self.metrics.extend(family.value.map(|value| (from(family.inner, &[value]), filling(value))));
        // A statistic of a statistic keeps both in its name.
        let base = family.inner.map_or_else(|| quantity.clone(), |inner| renamed(&quantity, &inner.to_string()));
        for (part, column) in family.parts.iter().filter(|(_, column)| !bounds.contains(column)) {
            let (fields, hint) = (fields(columns, &[*column]), &columns[*column].field.hint);
            let metric = match part {
                _ if family.inner.is_some() && family.centre() == Some(*column) => from(family.inner, &[*column]),
                Facet::Stat(stat) => with_stat(&base, Some(*stat), fields),
                _ => Metric { fields, better: None, meaning: Meaning::Count, ..renamed(&base, &part.name()) },
            };
            // What a recipe says of one statistic holds for that one alone.
            let (headline, better) = (hint.headline.unwrap_or(false), hint.better.or(metric.better));
            self.metrics.push((Metric { headline, better, ..metric }, filling(*column)));
        }
        let counted = |count: usize| Metric { fields: fields(columns, &[count]), ..count_of(&base) };
        self.metrics.extend(family.count.map(|count| (counted(count), Filling::Runs(count))));
    }

    /// Adds a column of a frame whose rows are requests, of which a run has at most `most`.
    fn add_sampled(&mut self, lead: usize, roles: &Roles, most: usize) {
        let Column { field, data, .. } = roles.measures[lead];
        let family = Family { lead, array: Some(lead), unit: field.unit().map(str::to_owned), ..Family::default() };
        let plain = describe(&family, roles, roles.frames.is_language_model || field.name.tags.has(Tag::Latency));
        let quantity = match &field.name.part {
            Some(Facet::Count) => count_of(&plain),
            Some(part) => renamed(&plain, &part.name()),
            None if status::is_verdict(roles.measures[lead]) && field.hint == FieldHint::default() => {
                let label = format!("Share {}", wording::lower_first(&plain.label));
                let score = Metric { meaning: Meaning::Quality, better: Some(Better::Higher), ..plain.clone() };
                let share = with_stat(
                    &named(plain.name, label, score),
                    Some(Statistic::Mean),
                    fields(&roles.measures, &[lead]),
                );
                return self.metrics.push((share, Filling::Verdicts(lead)));
            }
            None => plain,
        };
        let from = |stat| with_stat(&quantity, stat, fields(&roles.measures, &[lead]));
        self.metrics.extend(reductions(&quantity, most).map(|stat| (from(Some(stat)), Filling::Reduced(lead, stat))));
        self.distributions
            .extend(data.finite().any(|value| value != 0.0 && value != 1.0).then(|| (from(None), family)));
        self.ranges.insert(lead, (Over::Requests, "the rows that share a key are requests or samples"));
    }

    /// Adds the number of rows in a run that were measured, and of those that failed.
    fn add_tallies(&mut self, has_failures: bool) {
        let are_requests = self.metrics.iter().any(|(metric, _)| metric.meaning.is_request_latency());
        let (noun, meaning) = if are_requests { ("requests", Meaning::Requests) } else { ("samples", Meaning::Count) };
        let of_meaning = |meaning: Meaning| Metric { meaning, better: meaning.direction(), ..Metric::default() };
        let tally = |name: &str, meaning| named(name.to_owned(), label::of_key(name), of_meaning(meaning));
        self.metrics.push((tally(noun, meaning), Filling::Tally));
        self.metrics
            .extend(has_failures.then(|| (tally(&format!("failed_{noun}"), Meaning::Errors), Filling::Failures)));
    }

    /// Makes names and labels distinct, and takes a run's length for bookkeeping where a rate or a latency is the result.
    fn finish(&mut self) {
        let is_stored = |filling: &Filling| !matches!(filling, Filling::Reduced(..));
        let is_typical = |metric: &Metric| metric.stat.is_some_and(|stat| stat.rank().is_none_or(|rank| rank == 0.5));
        let centres = self.metrics.iter().filter(|(metric, filling)| is_stored(filling) && is_typical(metric));
        let has_centre: FxHashSet<String> = centres.map(|(metric, _)| metric.quantity.clone()).collect();
        self.metrics.retain(|(metric, filling)| is_stored(filling) || !has_centre.contains(&metric.quantity));
        let is_result = |meaning: Meaning| meaning.is_total_throughput() || meaning.is_request_latency();
        let has_results = self.metrics.iter().any(|(metric, _)| is_result(metric.meaning));
        for (metric, _) in self.metrics.iter_mut().filter(|(metric, _)| has_results && metric.meaning == Meaning::Time)
        {
            let is_length = words::is_wholly(&metric.quantity, Tag::RunLength | Tag::Generic | Tag::Spare | Tag::Time)
                && words::tags(&metric.quantity).has(Tag::RunLength);
            if is_length && metric.stat.is_none() && !metric.headline {
                // A `duration` may have been set, but a wall time was taken.
                let is_taken = !metric.quantity.contains("dur");
                (metric.meaning, metric.better) = (Meaning::Count, metric.better.filter(|_| is_taken));
            }
        }
        tell_apart(self.metrics.iter_mut().map(|(metric, _)| metric));
        tell_apart(self.distributions.iter_mut().map(|(metric, _)| metric));
    }
}

/// The statistics that stand for samples. A percentile needs at least one of them beyond it.
fn reductions(quantity: &Metric, samples: usize) -> impl Iterator<Item = Statistic> + use<> {
    let is_time = quantity.meaning == Meaning::Time || quantity.unit.as_deref().is_some_and(unit::is_time);
    let is_wait = is_time || quantity.meaning.is_request_latency();
    let is_tally = matches!(quantity.meaning, Meaning::Count | Meaning::Quality | Meaning::Errors);
    let tails = [95.0, 99.0].into_iter().filter(move |rank| is_wait && samples as f64 * (100.0 - rank) >= 100.0);
    let centres = [Statistic::Mean].into_iter().chain((!is_tally).then_some(Statistic::Median));
    centres.chain(tails.map(Statistic::Percentile))
}

/// The files' keys for some columns. The statistics of one object go by that object's key too.
fn fields(columns: &[&Column], members: &[usize]) -> Vec<String> {
    let described = || members.iter().map(|member| &columns[*member].field);
    let in_object = described().find(|field| members.len() > 1 && field.name.is_bare && !field.container().is_empty());
    let object = in_object.map(|field| hints::dotted(field.container()));
    object.into_iter().chain(described().flat_map(|field| field.spellings.iter().cloned())).unique().collect()
}

/// A family's quantity, without a statistic.
fn describe(family: &Family, Roles { frames, measures, .. }: &Roles, is_per_request: bool) -> Metric {
    let Column { field, data, .. } = measures[family.lead];
    let hint = family.members().fold(field.hint.clone(), |hint, member| hint.or(&measures[member].field.hint));
    let (has_tail, is_whole) = (family.part(Facet::is_tail).is_some(), data.is_whole());
    let (is_language_model, has_percentiles) = (frames.is_language_model, has_tail || family.inner.is_some());
    let has_negatives = field.name.tags.has(Tag::Speedup) && data.finite().any(|value| value < 0.0);
    let around = Surroundings { is_language_model, is_per_request, is_whole, has_negatives, has_percentiles };
    let mut name = Name { unit: family.unit.clone(), ..field.name.clone() };
    let subject = field.subject.as_deref().filter(|_| name.words.is_empty() && name.unit.is_none());
    if name.words.is_empty() {
        let is_latency = has_tail && name.unit.as_deref().is_some_and(unit::is_time);
        name.set_words(words::split(subject.or(is_latency.then_some("latency")).unwrap_or(&name.quantity())));
    }
    let unit = if hint.unit.is_some() { family.unit.as_deref() } else { sense::conventional_unit(&name, around) };
    let unit = unit.filter(|unit| !unit.is_empty());
    let (meaning, better) = match subject {
        _ if field.is_aside && !name.tags.has(Tags::DERIVED) => (Meaning::Count, None),
        Some(subject) if sense::is_vague(subject) => (Meaning::Other, None),
        _ => sense::meaning(&name, unit, around),
    };
    let of_stated = |stated: Meaning| stated.direction().or(better.filter(|_| !stated.is_bookkeeping()));
    let (meaning, better) = (hint.meaning.unwrap_or(meaning), hint.better.or(hint.meaning.map_or(better, of_stated)));
    let said = field.qualifier.iter().filter(|word| !name.has_word(word)).chain(&*name.words).cloned().collect_vec();
    let suffix = field.name.part.as_ref().map(|part| format!(" {}", part.name())).unwrap_or_default();
    let label = match &hint.label {
        // A recipe's label may hold the statistic already.
        Some(label) => label.strip_suffix(&suffix).unwrap_or(label).to_owned(),
        None => label::with_capitals(&label::of_quantity(&said, unit), &field.dotted()),
    };
    let quantity = if field.hint.name.is_some() { field.quantity() } else { name.quantity() };
    let (unit, headline) = (unit.map(str::to_owned), hint.headline.unwrap_or(false));
    let label = if label == "Value" { "Result".to_owned() } else { label };
    named(quantity, label, Metric { unit, better, meaning, headline, ..Metric::default() })
}

/// A quantity that is its own metric.
fn named(name: String, label: String, metric: Metric) -> Metric {
    Metric { quantity: name.clone(), name, quantity_label: label.clone(), label, ..metric }
}

fn with_stat(quantity: &Metric, stat: Option<Statistic>, fields: Vec<String>) -> Metric {
    let mut metric = Metric { stat, fields, ..quantity.clone() };
    if let Some(stat) = stat {
        metric.name = format!("{}.{stat}", quantity.name);
        metric.label = format!("{} {stat}", quantity.label);
        metric.better = metric.better.filter(|_| stat != Statistic::Std);
    }
    metric
}

/// Another quantity, whose name adds a word to this one's.
fn renamed(quantity: &Metric, word: &str) -> Metric {
    let Metric { name, label, .. } = quantity;
    named(format!("{name}_{word}"), format!("{label} {}", word.replace('_', " ")), quantity.clone())
}

fn count_of(quantity: &Metric) -> Metric {
    Metric { unit: None, better: None, meaning: Meaning::Count, headline: false, ..renamed(quantity, "count") }
}

/// Where two metrics have one name, the later is named after its key in the file.
pub fn tell_apart<'a>(metrics: impl Iterator<Item = &'a mut Metric>) {
    let (mut names, mut labels) = (FxHashSet::default(), FxHashSet::default());
    for metric in metrics {
        let key = metric.fields.first().map(|field| words::of(field)).unwrap_or_default();
        if names.contains(&metric.name) {
            let suffix = metric.stat.map(|stat| format!(".{stat}")).unwrap_or_default();
            let wanted = if key.is_empty() { metric.quantity.clone() } else { key.join("_") };
            let is_taken = |name: &str| name == metric.quantity || names.contains(&format!("{name}{suffix}"));
            metric.quantity = label::unused(&wanted, "_", is_taken);
            metric.name = format!("{}{suffix}", metric.quantity);
        }
        if labels.contains(&metric.label) {
            let wanted = if key.is_empty() { metric.label.clone() } else { label::of_words(&key) };
            metric.label = label::unused(&wanted, " ", |label| labels.contains(label));
            metric.quantity_label.clone_from(&metric.label);
        }
        names.insert(metric.name.clone());
        labels.insert(metric.label.clone());
    }
}
