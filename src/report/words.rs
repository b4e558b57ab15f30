//! Phrases that findings, captions and tables share.

use super::labels;
use crate::analysis::{Analysis, Divide, Spread, is_named, limit_on};
use crate::model::wording::{list, short_list, span};
use crate::model::{
    Better, Center, Dataset, Dimension, DimensionKind, Estimate, Experiment, Metric, Statistic, number, stats, unit,
};

/// `variants`, `batch sizes`, `load levels`
pub fn plural(dimension: &Dimension) -> String {
    let noun = dimension.noun();
    let last = noun.rsplit(' ').next().unwrap_or_default();
    let is_word = last.len() > 2 && last.chars().all(|c| c.is_ascii_alphabetic());
    let is_countable = is_word && !last.ends_with(['s', 'x', 'h', 'y']) && !last.ends_with("ed");
    match dimension.kind {
        DimensionKind::Sweep => format!("{noun} levels"),
        _ if is_word && last.len() > 4 && last.ends_with('y') && !last.ends_with("ey") && !last.ends_with("ay") => {
            format!("{}ies", &noun[..noun.len() - 1])
        }
        _ if is_countable => format!("{noun}s"),
        _ => format!("{noun} levels"),
    }
}

/// `variants`, `combinations of engine and batch size`
pub fn combinations(dataset: &Dataset, dimensions: &[usize]) -> String {
    let all = || dimensions.iter().map(|d| &dataset.dimensions[*d]);
    match dimensions {
        _ if !all().all(is_named) => {
            if all().all(|dimension| dimension.kind == DimensionKind::Treatment) { "alternatives" } else { "cases" }
                .into()
        }
        [only] => plural(&dataset.dimensions[*only]),
        _ => format!("combinations of {}", nouns(dataset, dimensions)),
    }
}

pub fn nouns(dataset: &Dataset, dimensions: &[usize]) -> String {
    short_list(dimensions.iter().map(|d| dataset.dimensions[*d].noun()), 4)
}

pub fn metric_nouns(dataset: &Dataset, metrics: &[usize]) -> String {
    short_list(metrics.iter().map(|metric| labels::metric_noun(dataset, &dataset.metrics[*metric])), 4)
}

/// ` by engine and batch size`, or nothing where no dimension has a name.
pub fn by(dataset: &Dataset, dimensions: &[usize]) -> String {
    labels::nouns(dataset, dimensions).map(|nouns| format!(" by {nouns}")).unwrap_or_default()
}

/// What a ratio is called once it is turned so that above 1 is better.
pub fn gain_name(metric: &Metric) -> &'static str {
    match metric.better {
        None => "ratio",
        Some(_) if is_speed(metric) => "speed-up",
        Some(_) => "improvement",
    }
}

/// Whether doing better on this metric is being faster.
pub fn is_speed(metric: &Metric) -> bool {
    let is_rate = metric.meaning.is_total_throughput() || metric.unit.as_ref().is_some_and(|unit| unit.ends_with("/s"));
    is_wait(metric) || (is_rate && metric.better == Some(Better::Higher))
}

pub fn is_wait(metric: &Metric) -> bool {
    metric.better == Some(Better::Lower)
        && (metric.meaning.is_request_latency() || metric.unit.as_deref().is_some_and(unit::is_time))
}

/// `3.08–4.10×`
pub fn ratio_span(low: f64, high: f64) -> String {
    if high == f64::INFINITY {
        return if low > 0.0 { format!("{} or more", number::ratio(low)) } else { "any ratio".to_owned() };
    }
    span(number::ratio(low).trim_end_matches('×'), number::ratio(high).trim_end_matches('×')) + "×"
}

/// `44–56%`
pub fn share_span((low, high): (f64, f64)) -> String {
    span(number::percent(low).trim_end_matches('%'), number::percent(high).trim_end_matches('%')) + "%"
}

/// `TTFT ≤ 1 s and TPOT ≤ 100 ms`
pub fn slo_limits(experiment: &Experiment, dataset: &Dataset) -> String {
    let limits = experiment.slo.iter().filter_map(|limit| {
        let mut known = dataset.metrics.iter().chain(&dataset.distributions);
        let (metric, value) = known.find_map(|metric| Some((metric, limit_on(metric, limit)?)))?;
        let stat = limit.stat.map(|stat| format!("{stat} ")).unwrap_or_default();
        let sign = if metric.better == Some(Better::Higher) { '≥' } else { '≤' };
        Some(format!("{stat}{} {sign} {}", metric.quantity_noun(), round_quantity(value, metric.unit.as_deref())))
    });
    list(limits)
}

/// A limit as people state it: 1 s, not 1,000 ms.
pub fn round_quantity(value: f64, unit: Option<&str>) -> String {
    let seconds = unit.and_then(|unit| unit::convert(value, unit, "s")).filter(|seconds| *seconds >= 1.0);
    seconds.map_or_else(|| unit::quantity(value, unit), |seconds| unit::quantity(seconds, Some("s")))
}

/// `medians`, `p99`
pub fn statistic(stat: Option<Statistic>) -> Option<String> {
    stat.map(
        |stat| if matches!(stat, Statistic::Mean | Statistic::Median) { format!("{stat}s") } else { stat.to_string() },
    )
}

/// Where each side of a comparison is ahead: `up to load 16` and `from load 32`.
pub fn sides(dataset: &Dataset, divide: &Divide) -> [String; 2] {
    let dimension = &dataset.dimensions[divide.dimension];
    let side = |ahead: &[usize], other: &[usize]| match (dimension.kind, ahead) {
        (DimensionKind::Sweep, [_, .., last]) if Some(last) < other.first() => {
            format!("up to {}", dimension.level_phrase(*last))
        }
        (DimensionKind::Sweep, [first, _, ..]) if Some(first) > other.last() => {
            format!("from {}", dimension.level_phrase(*first))
        }
        _ => format!("at {}", levels(dimension, ahead)),
    };
    [side(&divide.ahead, &divide.behind), side(&divide.behind, &divide.ahead)]
}

/// `load 1, 2 and 4`
pub fn levels(dimension: &Dimension, levels: &[usize]) -> String {
    short_list(level_texts(dimension, levels), 4)
}

/// `3 engines`, or some of their names where nothing says what they are.
pub fn all_levels(dimension: &Dimension) -> String {
    match is_named(dimension) {
        true => format!("{} {}", number::count(dimension.levels.len()), plural(dimension)),
        false => short_list(dimension.level_labels.iter().cloned(), 2),
    }
}

/// `request rate 1 to 16 req/s`
pub fn from_to(dimension: &Dimension, from: usize, to: usize) -> String {
    level_texts(dimension, &[from, to]).join(" to ")
}

/// The first level carries the dimension's name if it needs it, and the last the unit.
fn level_texts(dimension: &Dimension, levels: &[usize]) -> Vec<String> {
    let unit = dimension.unit.as_ref().map(|unit| format!(" {unit}")).unwrap_or_default();
    let has_last_unit = levels.last().is_some_and(|last| dimension.level_value(*last).ends_with(&unit));
    let text = |(index, level): (usize, &usize)| {
        let whole = if index == 0 { dimension.level_phrase(*level) } else { dimension.level_value(*level) };
        let bare = whole.strip_suffix(&unit).filter(|_| has_last_unit && index + 1 < levels.len());
        bare.unwrap_or(&whole).to_owned()
    };
    levels.iter().enumerate().map(text).collect()
}

/// `3 runs`, `2–3 runs`
pub fn run_counts<'a>(cells: impl IntoIterator<Item = &'a Estimate>) -> Option<String> {
    let (least, most) = stats::extent(cells.into_iter().filter_map(|cell| Some(cell.n()? as f64)))?;
    let noun = if most > 1.0 { "runs" } else { "run" };
    Some(format!("{} {noun}", span(&number::count(least as usize), &number::count(most as usize))))
}

/// `41 ms`, or `38–95 ms` for values that the page does not average.
pub fn as_found(analysis: &Analysis, cell: &Estimate, unit: &unit::DisplayUnit) -> String {
    match analysis.unpooled(cell) {
        Some((low, high)) => unit.after(&span(&unit.number(low), &unit.number(high))),
        None => unit.quantity(cell.value),
    }
}

/// `means of 3 runs`, where some cell summarises several.
pub fn centers<'a>(cells: impl Iterator<Item = &'a Estimate> + Clone) -> Option<String> {
    let summaries = || cells.clone().filter(|cell| cell.n() != Some(1));
    let has = |center| summaries().any(|cell| cell.center() == center);
    let center = match (has(Center::Mean), has(Center::Median)) {
        (false, false) => return None,
        (true, false) => "means",
        (false, true) => "medians",
        (true, true) => "means (medians where the file has no mean)",
    };
    let runs = run_counts(cells.clone()).filter(|_| cells.clone().any(|cell| cell.n() > Some(1)));
    Some(runs.map_or_else(|| format!("the stored {center}"), |runs| format!("{center} of {runs}")))
}

/// What error bars of these kinds show, if there are any.
pub fn spreads(mut kinds: Vec<Spread>) -> Option<String> {
    kinds.sort_unstable();
    kinds.dedup();
    let name = |kind: &Spread| match kind {
        Spread::Range => "the min–max range".to_owned(),
        Spread::Confidence if kinds.contains(&Spread::Range) => "a 95% t interval from 6 runs".to_owned(),
        Spread::Confidence => "a 95% t interval".to_owned(),
        Spread::StandardDeviation => "± one standard deviation".to_owned(),
        Spread::StandardError => "± one standard error".to_owned(),
        Spread::Stored => "the interval that the file stores".to_owned(),
        Spread::Percentiles(low, high) => format!("p{low} to p{high}"),
    };
    Some(kinds.iter().map(name).collect::<Vec<_>>().join(", or ")).filter(|text| !text.is_empty())
}

/// Joins the sentences that there are.
pub fn sentences(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A change as a percentage while it is small, else as a factor: `−1.7%`, `54.7×`, `55.1× lower`.
pub fn change(ratio: f64) -> String {
    match times_lower(ratio) {
        Some(times) => format!("{} lower", number::ratio(times)),
        None if ratio >= 2.0 => number::ratio(ratio),
        None => number::change(ratio),
    }
}

/// For a fall that is too steep to read as a percentage.
pub fn times_lower(ratio: f64) -> Option<f64> {
    (ratio > 0.0 && ratio < 0.1).then(|| 1.0 / ratio)
}

/// Two values in one unit, unless they are so far apart that each needs its own.
pub fn quantities(values: [f64; 2], metric: &Metric) -> [String; 2] {
    let (stored, [a, b]) = (metric.unit.as_deref(), values.map(f64::abs));
    let shared = unit::DisplayUnit::choose(stored, values);
    values
        .map(|value| if a.max(b) > 1000.0 * a.min(b) { unit::quantity(value, stored) } else { shared.quantity(value) })
}
