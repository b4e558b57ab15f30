//! Which parts make up a mean, and which of them changed.

use super::pair::best_comparison;
use crate::analysis::{Analysis, Breakdown, lines, measured, reference_line, speedup, tail_rank};
use crate::model::wording::{aside, list, upper_first};
use crate::model::{Better, Statistic, number, stats, unit};

/// The two rows whose difference the page explains: a compared case, else the ends of a sweep.
pub fn explained_rows(analysis: &Analysis, breakdown: &Breakdown) -> Option<[usize; 2]> {
    let dataset = analysis.dataset;
    let compared =
        analysis.treatments.first().and_then(|dimension| best_comparison(analysis, *dimension)?.cells.first());
    compared.map(|cell| [cell.baseline_row, cell.candidate_row]).or_else(|| {
        let lines = lines(dataset, measured(dataset, breakdown.whole), analysis.sweeps.first()?.dimension);
        let line = reference_line(dataset, &lines).filter(|line| line.len() > 1)?;
        let (ends, value) =
            ([*line.first()?, *line.last()?], |row: &usize| dataset.rows.at(*row).value(breakdown.whole));
        // Ends that lie nearer than the points between them show no change to explain.
        let (least, most) = stats::extent(line.iter().filter_map(value))?;
        ((value(&ends[0])? - value(&ends[1])?).abs() * 2.0 >= most - least).then_some(ends)
    })
}

pub fn findings(analysis: &Analysis) -> Vec<String> {
    let Some(breakdown) = analysis.breakdown.as_ref().filter(|_| analysis.is_about_parts()) else {
        return Vec::new();
    };
    let changed = explained_rows(analysis, breakdown).and_then(|rows| change(analysis, breakdown, rows));
    changed.or_else(|| Some(vec![composition(analysis, breakdown)?])).unwrap_or_default()
}

/// The parts with their shares, the greatest first.
fn ranked(breakdown: &Breakdown, shares: Vec<f64>) -> Vec<(usize, f64)> {
    let mut parts: Vec<(usize, f64)> = breakdown.parts.iter().copied().zip(shares).collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts
}

/// `Prefill time is 73% of the saving; queue time is 16% and other time 11%`
fn shares(analysis: &Analysis, parts: &[(usize, f64)], of_what: &str) -> Option<String> {
    let (noun, ((first, share), rest)) =
        (|metric: usize| analysis.dataset.metrics[metric].quantity_noun(), parts.split_first()?);
    let rest =
        list(rest.iter().take(3).map(|(metric, share)| format!("{} for {}", noun(*metric), number::percent(*share))));
    Some(format!("{} accounts for {} of {of_what}, {rest}.", upper_first(&noun(*first)), number::percent(*share)))
}

fn change(analysis: &Analysis, breakdown: &Breakdown, rows: [usize; 2]) -> Option<Vec<String>> {
    let dataset = analysis.dataset;
    let [from, to] = rows.map(|row| dataset.rows.at(row));
    let parts = ranked(breakdown, breakdown.shares_of_change(from, to)?);
    let kind = if to.value(breakdown.whole) < from.value(breakdown.whole) { "saving" } else { "increase" };
    let (moved, fixed): (Vec<usize>, Vec<usize>) =
        (0..dataset.dimensions.len()).partition(|d| from.key[*d] != to.key[*d]);
    let [start, end] = [from, to].map(|row| dataset.phrase(row, moved.iter().copied()));
    let between = format!("the {kind} from {start} to {end}{}", aside(&dataset.phrase(from, fixed)));
    Some(shares(analysis, &parts, &between).into_iter().chain(tail(analysis, parts.first()?.0, rows)).collect())
}

/// Says so where the typical request and the tail of a part change by clearly different factors.
fn tail(analysis: &Analysis, part: usize, [from, to]: [usize; 2]) -> Option<String> {
    const CLEARLY: f64 = 1.2;
    let (dataset, metric) = (analysis.dataset, &analysis.dataset.metrics[part]);
    let siblings = || dataset.metrics.iter().enumerate().filter(|(_, other)| other.quantity == metric.quantity);
    let (median, _) = siblings().find(|(_, other)| other.stat == Some(Statistic::Median))?;
    let (tail, _) = siblings()
        .filter_map(|(index, other)| Some((index, tail_rank(other.stat)?)))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    let gain = |metric: usize| {
        let ratio = dataset.rows.at(to).value(metric)? / dataset.rows.at(from).value(metric)?;
        Some(speedup(ratio, Some(Better::Lower))).filter(|gain| gain.is_finite() && *gain > 1.0)
    };
    let (typical, worst) = (gain(median)?, gain(tail)?);
    let link = if worst < typical { "but only" } else { "and" };
    (typical.max(worst) / typical.min(worst) > CLEARLY).then(|| {
        let (noun, stat) = (
            upper_first(&metric.quantity_noun()),
            dataset.metrics[tail].stat.map(|stat| stat.to_string()).unwrap_or_default(),
        );
        format!("{noun} improves {} at the median, {link} {} at {stat}.", number::ratio(typical), number::ratio(worst))
    })
}

fn composition(analysis: &Analysis, breakdown: &Breakdown) -> Option<String> {
    let dataset = analysis.dataset;
    let (row, total) =
        dataset.rows.iter().find_map(|row| Some((row, row.value(breakdown.whole).filter(|total| *total > 0.0)?)))?;
    let parts =
        ranked(breakdown, breakdown.parts.iter().map(|part| Some(row.value(*part)? / total)).collect::<Option<_>>()?);
    let whole = &dataset.metrics[breakdown.whole];
    shares(
        analysis,
        &parts,
        &format!("the {} of {}{}", whole.noun(), unit::quantity(total, whole.unit.as_deref()), dataset.row_aside(row)),
    )
}
