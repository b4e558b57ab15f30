//! The measurements themselves: a summary, the full table and the distributions.

use std::mem::discriminant;

use super::builder::{self, TableBuilder, metric_column, number_column, numeric, quiet, text, text_column, with_unit};
use crate::memory;
use crate::model::unit::DisplayUnit;
use crate::model::wording::span;
use crate::model::{Center, Dataset, Estimate, Level, Row, Table, TableCell, TableColumn, Tone, number};
use crate::names::Name;
use crate::report::frame::Arrangement;
use crate::report::words;

/// The page shows no more attributes and metrics of a table than this.
const MOST_ATTRIBUTES: usize = 8;
const MOST_METRICS: usize = 24;

/// The frame's metrics with their number of runs and their spread.
pub fn summary(frame: &Arrangement) -> Option<Table> {
    let dataset = frame.dataset;
    let (varying, thinned) = (frame.varying(), frame.thinned_rows(&frame.metrics));
    let mut table = TableBuilder::thinned(&frame.rows, thinned.as_deref());
    table.keys(dataset, varying.iter().copied(), |row| *row);
    runs(&mut table, frame, &frame.metrics);
    for metric in frame.metrics.iter().copied() {
        show_metric(&mut table, frame, metric, true);
        store_metric(&mut table, dataset, metric);
    }
    slo(&mut table, frame);
    failures(&mut table, frame);
    let title = words::metric_nouns(dataset, &frame.metrics) + &words::by(dataset, &varying);
    table.finish(&title, [explain(frame, true), frame.pinned()])
}

/// Every attribute and metric. A lone row is set with its metrics down the side.
pub fn full(frame: &Arrangement, title: &str, with_spread: bool) -> Option<Table> {
    let dataset = frame.dataset;
    let frame = &frame.with_metrics(&Vec::from_iter(0..dataset.metrics.len()));
    if let ([row], [_, _, ..]) = (frame.rows.as_slice(), frame.metrics.as_slice()) {
        return lone_row(frame, dataset.rows.at(*row), title);
    }
    let thinned = frame.thinned_rows(&frame.metrics);
    memory::release_if_large(frame.rows.len());
    let mut table = TableBuilder::thinned(&frame.rows, thinned.as_deref());
    table.keys(dataset, 0..dataset.dimensions.len(), |row| *row);
    runs(&mut table, frame, &frame.analysis.headline);
    let headline = &frame.analysis.headline;
    let others = frame.metrics.iter().filter(|metric| !headline.contains(metric));
    let shown: Vec<usize> = headline.iter().chain(others).copied().take(MOST_METRICS).collect();
    for metric in frame.metrics.iter().copied() {
        if shown.contains(&metric) {
            show_metric(&mut table, frame, metric, with_spread);
        }
        store_metric(&mut table, dataset, metric);
    }
    let hidden = attributes(&mut table, dataset) + dataset.metrics.len() - shown.len();
    slo(&mut table, frame);
    failures(&mut table, frame);
    if hidden > 0 {
        table.on_site(&format!("The CSV has {}.", number::counted(hidden, "more column")));
    }
    table.finish(title, [explain(frame, with_spread)])
}

fn lone_row(frame: &Arrangement, row: Row, title: &str) -> Option<Table> {
    let metrics = &frame.dataset.metrics;
    let cells: Vec<(usize, &Estimate)> = frame.metrics.iter().filter_map(|m| Some((*m, row.cell(*m)?))).collect();
    let unit = |(metric, _): &(usize, &Estimate)| {
        let measure = &metrics[*metric];
        let siblings = cells
            .iter()
            .filter(|(other, _)| metrics[*other].quantity == measure.quantity && metrics[*other].unit == measure.unit);
        let usual = || DisplayUnit::choose(measure.unit.as_deref(), siblings.map(|(_, cell)| cell.value));
        as_spelled(frame, *metric).map_or_else(usual, |(_, unit)| unit)
    };
    let mut table = TableBuilder::new(&cells);
    table.name(
        "Metric",
        |(metric, _)| as_spelled(frame, *metric).map_or(metrics[*metric].label.as_str(), |(key, _)| key).to_owned(),
        |(metric, _)| metrics[*metric].name.as_str().into(),
    );
    table.show(number_column("Value"), |item| Some(value_cell(frame, item.0, item.1, &unit(item), true)));
    table.show(text_column("Unit"), |item| unit(item).name.as_deref().map(text));
    table.show(runs_column(frame), |(_, cell)| cell.n().filter(|n| *n > 1).map(count));
    table.store("unit", |(metric, _)| metrics[*metric].unit.as_deref().map(Level::from).unwrap_or_default());
    table.store("value", |(_, cell)| cell.value);
    for (name, statistic) in SPREADS {
        table.store(name, |(_, cell)| statistic(cell));
    }
    let settings = frame.dataset.attributes.iter().zip(row.attributes).filter(|(_, level)| !level.is_unset());
    let settings = settings.map(|(attribute, level)| format!("{}: {level}.", attribute.label));
    let failure =
        row.explained_gap().map(|gap| format!("The run {}{gap}.", if row.has_failed() { "" } else { "gave " }));
    table.finish(title, [explain(frame, true)].into_iter().chain(failure).chain(settings.take(MOST_ATTRIBUTES)))
}

type CellStatistic = fn(&Estimate) -> Option<f64>;

const SPREADS: [(&str, CellStatistic); 7] = [
    ("n", |cell| cell.n().filter(|n| *n > 1).map(|n| n as f64)),
    ("sd", Estimate::sd),
    ("se", |cell| cell.se().filter(|_| cell.sd().is_none())),
    ("min", |cell| Some(cell.range()?.0)),
    ("max", |cell| Some(cell.range()?.1)),
    ("low", |cell| Some(shown_interval(cell)?.0)),
    ("high", |cell| Some(shown_interval(cell)?.1)),
];

fn shown_interval(cell: &Estimate) -> Option<(f64, f64)> {
    cell.interval().filter(|_| matches!(spread(cell), Some(Scatter::Stored(..))))
}

fn count(n: usize) -> TableCell {
    numeric(number::count(n), n as f64)
}

fn runs_column(frame: &Arrangement) -> TableColumn {
    number_column(if frame.analysis.is_unsure { "Values" } else { "Runs" })
}

fn runs(table: &mut TableBuilder<usize>, frame: &Arrangement, metrics: &[usize]) {
    let dataset = frame.dataset;
    let n = |row: Row| metrics.iter().find_map(|metric| row.cell(*metric)?.n());
    if dataset.rows.iter().any(|row| n(row) > Some(1)) {
        table.show(runs_column(frame), |row| n(dataset.rows.at(*row)).map(count));
    }
}

/// A metric's key in the files, on a page whose reading is a guess. Its numbers stay as stored, and the key alone tells their unit
/// if it can.
fn as_spelled<'a>(frame: &Arrangement<'a>, metric: usize) -> Option<(&'a str, DisplayUnit)> {
    let (metrics, measure) = (&frame.dataset.metrics, &frame.dataset.metrics[metric]);
    let key = measure.own_key()?;
    let is_alone = || metrics.iter().filter(|other| other.fields.contains(key)).count() == 1;
    (frame.analysis.is_guess() && is_alone()).then_some(())?;
    let told = Name::parse(&Vec::from_iter(key.split('.')), false).unit;
    Some((key, DisplayUnit::choose(measure.unit.as_deref().filter(|_| told != measure.unit), [])))
}

fn show_metric(table: &mut TableBuilder<usize>, frame: &Arrangement, metric: usize, with_spread: bool) {
    let (dataset, measure) = (frame.dataset, &frame.dataset.metrics[metric]);
    let usual = || (measure.label.as_str(), table.unit(measure, |row| dataset.rows.at(*row).value(metric)));
    let (label, unit) = as_spelled(frame, metric).unwrap_or_else(usual);
    table.show(metric_column(label, measure, &unit), |row| {
        Some(value_cell(frame, metric, dataset.rows.at(*row).cell(metric)?, &unit, with_spread))
    });
}

fn store_metric(table: &mut TableBuilder<usize>, dataset: &Dataset, metric: usize) {
    let (measure, cell) = (&dataset.metrics[metric], |row: &usize| dataset.rows.at(*row).cell(metric));
    table.store(with_unit(&measure.name, measure), |row| cell(row).map(|cell| cell.value));
    for (name, statistic) in SPREADS {
        table.store(format_args!("{} {name}", measure.name), |row| cell(row).and_then(statistic));
    }
}

pub(super) fn value_cell(
    frame: &Arrangement,
    metric: usize,
    cell: &Estimate,
    unit: &DisplayUnit,
    with_spread: bool,
) -> TableCell {
    let shown = builder::estimate(cell, unit);
    if cell.is_wrapped() {
        return TableCell { text: "≈ 2⁶⁴".into(), value: None, tone: Tone::Doubtful, ..shown };
    }
    if let Some((low, high)) = frame.analysis.unpooled(cell) {
        let range = span(&unit.number(low), &unit.number(high));
        // The mean of ids, or of other numbers of no known kind, is no number.
        let measure = &frame.dataset.metrics[metric];
        return match cell.runs().len() > Estimate::MANY_RUNS && (measure.better.is_some() || measure.unit.is_some()) {
            true => TableCell { aside: Some(format!("({range})")), ..shown },
            false => TableCell { text: range, ..shown },
        };
    }
    let aside = spread(cell).filter(|_| with_spread).map(|spread| match spread {
        Scatter::Deviation(size) | Scatter::Error(size) => ["± ", &number::significant(unit.scale(size), 2)].concat(),
        Scatter::Range(low, high) | Scatter::Stored(low, high) => {
            let mut aside = String::with_capacity(24) + "(";
            unit.push_span(&mut aside, low, high);
            aside + ")"
        }
    });
    TableCell { aside, ..shown }
}

enum Scatter {
    Deviation(f64),
    Error(f64),
    Range(f64, f64),
    Stored(f64, f64),
}

/// A deviation goes with a mean, and a range with a median.
fn spread(cell: &Estimate) -> Option<Scatter> {
    let deviation = || cell.sd().map(Scatter::Deviation);
    let range = || cell.range().map(|(low, high)| Scatter::Range(low, high));
    let known = if cell.center() == Center::Mean { deviation().or_else(range) } else { range().or_else(deviation) };
    known
        .or_else(|| cell.se().map(Scatter::Error))
        .or_else(|| cell.interval().map(|(low, high)| Scatter::Stored(low, high)))
}

pub(super) fn explain(frame: &Arrangement, with_spread: bool) -> String {
    let mut kinds: Vec<Scatter> = Vec::new();
    let is_unpooled = |cell: &&Estimate| frame.analysis.unpooled(cell).is_some();
    for scatter in frame.cells().filter(|cell| with_spread && !is_unpooled(cell)).filter_map(spread) {
        if kinds.iter().all(|kind| discriminant(kind) != discriminant(&scatter)) {
            kinds.push(scatter);
        }
    }
    let has = |is: fn(&Scatter) -> bool| kinds.iter().any(is);
    let plus_minus = match (
        has(|scatter| matches!(scatter, Scatter::Deviation(_))),
        has(|scatter| matches!(scatter, Scatter::Error(_))),
    ) {
        (true, true) => " ± is the sample standard deviation, or the standard error where the file has only that.",
        (true, false) => " ± is the sample standard deviation.",
        (false, true) if frame.dataset.sums_up.is_some() => {
            " ± is the standard error of the mean over one curve's tail."
        }
        (false, true) => " ± is the standard error.",
        (false, false) => "",
    };
    let brackets = match (
        has(|scatter| matches!(scatter, Scatter::Range(..))),
        has(|scatter| matches!(scatter, Scatter::Stored(..))),
    ) {
        (true, true) => " Brackets hold the min–max range, or the stored interval where the file has only that.",
        (true, false) => " Brackets hold the min–max range.",
        (false, true) => " Brackets hold the interval that the file stores.",
        (false, false) => "",
    };
    if let Some(most) = frame.cells().filter(is_unpooled).map(|cell| cell.runs().len()).max() {
        let mean = if most > Estimate::MANY_RUNS { ", after their mean if they are many measurements" } else { "" };
        return format!(
            "Several values share a row, and may be repeats or differ in a setting. Those that disagree are given as a \
             range{mean}; the others as a mean.{plus_minus}{brackets}"
        );
    }
    let is_summarised = |metric: &&usize| {
        frame.dataset.rows.iter().filter_map(|row| row.cell(**metric)).any(|cell| cell.n() != Some(1))
    };
    let summarised: Vec<usize> = frame.metrics.iter().filter(is_summarised).copied().collect();
    let subject = if summarised.len() < frame.metrics.len() { "Repeated values" } else { "Values" };
    let centers = words::centers(frame.cells_of(&summarised))
        .map(|centers| format!("{subject} are {centers}."))
        .unwrap_or_default();
    format!("{centers}{plus_minus}{brackets}").trim_start().to_owned()
}

/// Returns how many the page leaves out. Timestamps and ids are shown only where there is nothing else.
fn attributes(table: &mut TableBuilder<usize>, dataset: &Dataset) -> usize {
    let mut room = if dataset.metrics.is_empty() { MOST_METRICS } else { MOST_ATTRIBUTES };
    let mut hidden = 0;
    for (index, attribute) in dataset.attributes.iter().enumerate() {
        let level = |row: &usize| dataset.rows.at(*row).attributes.get(index).filter(|level| !level.is_unset());
        table.store(&attribute.name, |row| level(row).cloned().unwrap_or_default());
        if room == 0 || (attribute.is_provenance && !dataset.metrics.is_empty()) {
            hidden += 1;
            continue;
        }
        room -= 1;
        let is_numeric = (0..dataset.rows.len()).filter_map(|row| level(&row)).all(|level| level.as_number().is_some());
        let column = TableColumn { unit: attribute.unit.clone(), is_numeric, ..text_column(&attribute.label) };
        table.show(column, |row| {
            let level = level(row)?;
            Some(TableCell { value: level.as_number().filter(|value| value.is_finite()), ..text(&level.to_string()) })
        });
    }
    hidden
}

/// Where no load is swept there is no capacity table, so each row says whether it meets the SLO.
fn slo(table: &mut TableBuilder<usize>, frame: &Arrangement) {
    let has_capacity = frame.analysis.scaling.as_ref().is_some_and(|scaling| scaling.has_capacity());
    for reading in frame.analysis.slo.iter().filter(|_| !has_capacity).flat_map(|slo| &slo.readings) {
        let label = words::statistic(reading.stat).map_or("SLO".into(), |stat| format!("SLO on {stat}"));
        let is_met = |row: &usize| reading.is_met(frame.dataset.rows.at(*row));
        table.show(text_column(&label), |row| {
            let (word, tone) = if is_met(row)? { ("met", Tone::Good) } else { ("missed", Tone::Bad) };
            Some(TableCell { tone, ..text(word) })
        });
        table.store(label, |row| is_met(row).map(Level::Bool).unwrap_or_default());
    }
}

fn failures(table: &mut TableBuilder<usize>, frame: &Arrangement) {
    let reason = |row: &usize| frame.dataset.rows.at(*row).failed;
    let shown = |row: &usize| frame.analysis.failure(frame.dataset.rows.at(*row));
    let heading = if frame.dataset.rows.iter().any(Row::has_failed) { "Failure" } else { "Left out" };
    table.show(text_column(heading), |row| Some(TableCell { tone: Tone::Bad, ..quiet(shown(row)?) }));
    table.store("failed", |row| reason(row).map(Level::from).unwrap_or_default());
}

/// Percentiles of the values within each row's runs.
pub fn distributions(frame: &Arrangement, title: &str) -> Option<Table> {
    const SHARES: [(&str, f64); 5] = [("min", 0.0), ("median", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];
    const MOST_SHOWN: usize = 4;
    let dataset = Some(frame.dataset).filter(|dataset| !dataset.distributions.is_empty())?;
    let thinned = frame.thinned_rows(&frame.metrics);
    let mut table = TableBuilder::thinned(&frame.rows, thinned.as_deref());
    table.keys(dataset, 0..dataset.dimensions.len(), |row| *row);
    let keys = table.width();
    for (index, metric) in dataset.distributions.iter().enumerate() {
        let samples = |row: &usize| dataset.rows.at(*row).distribution(index);
        table.store(format!("{} n", metric.name), |row| Some(samples(row)?.n? as f64));
        table.store(with_unit(&format!("{} mean", metric.name), metric), |row| samples(row)?.mean());
        for (name, share) in SHARES {
            table.store(with_unit(&format!("{} {name}", metric.name), metric), |row| samples(row)?.quantile(share));
        }
        if index < MOST_SHOWN {
            let unit = table.unit(metric, |row| samples(row)?.quantile(0.5));
            table.grouped(&unit.heading(&metric.label), |table| {
                table.show(TableColumn { label: "n".into(), ..number_column("") }, |row| samples(row)?.n.map(count));
                for (name, share) in SHARES {
                    let cell = |row: &usize| {
                        Some(builder::traced(samples(row)?.quantile(share)?, &unit, &samples(row)?.sources))
                    };
                    table.show(number_column(name), cell);
                }
            });
        }
    }
    let more = dataset.distributions.len().checked_sub(MOST_SHOWN).filter(|more| *more > 0);
    more.into_iter()
        .for_each(|more| table.on_site(&format!("The CSV has {}.", number::counted(more, "more distribution"))));
    let caption = "Of the single requests or samples within each row's runs; percentiles interpolate linearly.";
    (table.width() > keys).then(|| table.finish(title, [caption.to_owned()])).flatten()
}
