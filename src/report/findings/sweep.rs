//! What happens along a sweep.

use crate::analysis::{LEAST_GAIN, Scaling, Study, best_row, greatest_gain, lines, measured, reference_line};
use crate::model::unit::DisplayUnit;
use crate::model::wording::{aside, list, upper_first};
use crate::model::{Better, Dataset, Progression, number};

/// A peak or dip this far beyond both ends is part of the story.
const TURN: f64 = 0.1;

pub fn findings(study: &Study) -> Vec<String> {
    let scaling = study.scaling.as_ref().and_then(|own| Some((own.dimension, scaling(study, own)?)));
    let mut found = Vec::new();
    for sweep in study.sweeps.iter().take(2) {
        match &scaling {
            Some((dimension, text)) if *dimension == sweep.dimension => found.push(text.clone()),
            _ => found.extend(trend(study, sweep.dimension, if found.is_empty() { 2 } else { 1 })),
        }
    }
    found
}

/// Up to so many sentences, of two metrics each, on the line that stands for the others.
fn trend(study: &Study, along: usize, most: usize) -> Vec<String> {
    let (dataset, sweep) = (study.dataset, &study.dataset.dimensions[along]);
    let all = study.headline.iter().map(|metric| lines(dataset, measured(dataset, *metric), along));
    let Some(line) = all.filter_map(|lines| reference_line(dataset, &lines).cloned()).find(|line| line.len() > 1)
    else {
        return Vec::new();
    };
    let courses: Vec<String> =
        study.headline.iter().filter_map(|metric| course(dataset, along, &line, *metric)).collect();
    let [first, last] = [line[0], line[line.len() - 1]].map(|row| &dataset.rows[row]);
    let range = format!("From {} to {}", sweep.level_phrase(first.key[along]), sweep.level_value(last.key[along]));
    let opening = range + &aside(&dataset.phrase(first, dataset.others(along)));
    let openings = [opening, "Over the same range".into()];
    courses
        .chunks(2)
        .zip(openings)
        .take(most)
        .map(|(pair, opening)| format!("{opening}, {}.", pair.join(", and ")))
        .collect()
}

/// `TTFT rises 54.7×, from 1.70 to 93.0 s`
fn course(dataset: &Dataset, along: usize, line: &[usize], metric: usize) -> Option<String> {
    let (own, value) = (&dataset.metrics[metric], |row: &usize| dataset.rows[*row].value(metric));
    let (first, last) = (value(line.first()?)?, value(line.last()?)?);
    let unit = DisplayUnit::choose(own.unit.as_deref(), [first, last]);
    let (from, to) = (unit.number(first), unit.quantity(last));
    let (top, bottom) = (first.max(last), first.min(last));
    let beyond = |row: &usize| Some((value(row)? - top).max(bottom - value(row)?));
    let turn = line.iter().max_by(|a, b| beyond(a).unwrap_or(0.0).total_cmp(&beyond(b).unwrap_or(0.0)));
    let turn = turn.filter(|row| beyond(row) > Some(TURN * top.abs().max(bottom.abs())) && beyond(row) > Some(0.0));
    if let Some((row, extreme)) = turn.and_then(|row| Some((row, value(row)?))) {
        let level = dataset.dimensions[along].level_value(dataset.rows[*row].key[along]);
        let kind = if extreme > top { "peak" } else { "low" };
        return Some(format!(
            "{} goes from {from} to {to} by way of a {kind} of {} at {level}",
            own.noun(),
            unit.number(extreme)
        ));
    }
    if from == unit.number(last) {
        return Some(format!("{} starts and ends at {to}", own.noun()));
    }
    let verb = if last > first { "rises" } else { "falls" };
    let size = match last / first {
        _ if bottom <= 0.0 || own.unit.as_deref() == Some("%") => String::new(),
        ratio if ratio.max(1.0 / ratio) >= 2.0 => format!(" ({})", number::ratio(ratio.max(1.0 / ratio))),
        ratio => format!(" ({})", number::change(ratio)),
    };
    Some(format!("{} {verb} from {from} to {to}{size}", own.noun()))
}

/// What more load buys: nothing, or a peak, a knee, and a price in latency.
fn scaling(study: &Study, scaling: &Scaling) -> Option<String> {
    let (dataset, sweep, metric) = (study.dataset, &study.dataset.dimensions[scaling.dimension], scaling.throughput?);
    let (noun, value) = (dataset.metrics[metric].noun(), |row: usize| dataset.rows[row].value(metric));
    let swept = || scaling.curves.iter().filter(|curve| curve.rows.len() > 1);
    let top = best_row(dataset, swept().filter_map(|curve| curve.peak), metric)?;
    let unit = DisplayUnit::choose(dataset.metrics[metric].unit.as_deref(), value(top));
    let gain = greatest_gain(dataset, scaling.dimension, metric)?;
    if gain < LEAST_GAIN {
        let (which, highest) =
            (if swept().count() > 1 { "no series gains" } else { "it does not gain" }, unit.quantity(value(top)?));
        let (amount, extent) = match gain > 1.0 {
            true => ("little", format!("{which} more than {} over its first level", number::percent(gain - 1.0))),
            false => ("nothing", format!("{which} on its first level")),
        };
        return Some(format!(
            "A higher {} adds {amount} to {noun}: {extent}, and the best value is {highest}.",
            sweep.noun()
        ));
    }

    let curve = swept().find(|curve| curve.peak == Some(top))?;
    let (first, knee, last) = (curve.first?, curve.knee?, *curve.rows.iter().rfind(|row| value(**row).is_some())?);
    let level = |row: usize| dataset.rows[row].key[scaling.dimension];
    let series = aside(&dataset.phrase(&dataset.rows[top], dataset.others(scaling.dimension)));
    let mut text = format!(
        "{} peaks at {} at {}{series}",
        upper_first(&noun),
        unit.quantity(value(top)?),
        sweep.level_phrase(level(top))
    );
    if top != first {
        text += &format!(
            ", {} its value at {}",
            number::ratio(value(top)? / value(first)?),
            sweep.level_value(level(first))
        );
    }
    let mut remarks = Vec::new();
    match (knee == top, top == last) {
        (true, true) => remarks.push("is still rising there".to_owned()),
        (false, _) => remarks.push(format!("reaches 90% of that by {}", sweep.level_value(level(knee)))),
        (true, false) => {}
    }
    if value(last)? < value(top)? * (1.0 - TURN) {
        remarks.push(format!("falls to {} by {}", unit.number(value(last)?), sweep.level_value(level(last))));
    }
    if !remarks.is_empty() {
        text += &format!("; it {}", list(remarks));
    }
    let is_waited_for = |metric: &usize| {
        dataset.metrics[*metric].better == Some(Better::Lower) && sweep.progression != Some(Progression::Time)
    };
    let price = scaling
        .latency
        .filter(is_waited_for)
        .filter(|_| top != first)
        .and_then(|latency| course(dataset, scaling.dimension, &[first, top], latency));
    Some(format!("{text}.{}", price.map(|price| format!(" On the way, {price}.")).unwrap_or_default()))
}
