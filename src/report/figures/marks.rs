//! Cells as points, with the words that explain them.

use super::axis::ValueAxis;
use crate::analysis::Spread;
use crate::model::unit::DisplayUnit;
use crate::model::{Estimate, Point, number};
use crate::report::frame::Arrangement;
use crate::report::{labels, words};

/// A cell with its error bar, or a gap.
pub fn point(frame: &Arrangement, row: usize, metric: usize, axis: &ValueAxis, position: f64) -> Point {
    let data_row = frame.dataset.rows.at(row);
    let Some(cell) = data_row.sound_cell(metric) else {
        let tooltip = data_row.explained_gap().map(|gap| tooltip(frame, row, &gap));
        let label = data_row.gap().map(str::to_owned);
        return Point { position, label, tooltip: tooltip.unwrap_or_default(), ..Point::default() };
    };
    let bar = frame.bar(cell);
    // A log axis has no place for a bar that reaches zero, so that bar starts at the least run.
    let floor = |low: f64| match cell.min().filter(|least| *least > 0.0) {
        least if axis.is_log() && low <= 0.0 => least.unwrap_or(cell.value),
        _ => low,
    };
    Point {
        position,
        value: Some(axis.unit.scale(cell.value)),
        range: bar.map(|(_, (low, high))| (axis.unit.scale(floor(low)), axis.unit.scale(high))),
        tooltip: described(tooltip(frame, row, ""), cell, bar, &axis.unit),
        ..Point::default()
    }
}

/// `eagle3, load 8: text`
pub fn tooltip(frame: &Arrangement, row: usize, text: &str) -> String {
    const USUAL_LENGTH: usize = 80;
    let phrase = frame.analysis.row_phrase(row);
    String::with_capacity(USUAL_LENGTH) + &phrase + if phrase.is_empty() { "" } else { ": " } + text
}

pub fn value(cell: &Estimate, unit: &DisplayUnit) -> String {
    in_full(cell.value, digits(cell), unit)
}

/// Every digit of a single run. The mean of several has no end, so it gets as many as can matter.
fn digits(cell: &Estimate) -> usize {
    if cell.runs().len() > 1 { 7 } else { 15 }
}

pub fn in_full(value: f64, digits: usize, unit: &DisplayUnit) -> String {
    unit.with_name(number::trimmed(unit.scale(value), digits))
}

/// Appends a cell's value and its bar to a text.
fn described(mut text: String, cell: &Estimate, bar: Option<(Spread, (f64, f64))>, unit: &DisplayUnit) -> String {
    number::push_trimmed(&mut text, unit.scale(cell.value), digits(cell));
    let text = unit.with_name(text);
    let Some((_, (low, high))) = bar else { return text };
    let mut text = text + " (";
    unit.push_span(&mut text, low, high);
    match cell.n().filter(|n| *n > 1) {
        Some(n) => text + ", " + &number::counted(n, "run") + ")",
        None => text + ")",
    }
}

/// `Points are means of 3 runs; bands show the min–max range.`
pub fn explain(frame: &Arrangement, marks: &str, bars: Option<&str>) -> String {
    let kinds = || frame.cells().filter_map(|cell| Some(frame.bar(cell)?.0)).collect();
    let spreads = bars.and_then(|bars| Some(format!("; {bars} show {}", words::spreads(kinds())?)));
    let centers = words::centers(frame.cells()).unwrap_or_else(|| "single values".into());
    format!("{marks} are {centers}{}.", spreads.unwrap_or_default())
}

/// The levels that a panel's rows share, where panels differ in some.
pub fn panel_title(frame: &Arrangement, rows: &[usize]) -> Option<String> {
    let row = frame.dataset.rows.at(*rows.first()?);
    let telling: Vec<usize> =
        frame.facets.iter().copied().filter(|d| frame.dataset.dimensions[*d].levels.len() > 1).collect();
    Some(labels::phrase(frame.dataset, row, &telling, ", ")).filter(|title| !title.is_empty())
}

/// A row's levels of some dimensions, as the label of a category or of a heat map's row.
pub fn category(frame: &Arrangement, row: usize, dimensions: &[usize]) -> String {
    labels::phrase(frame.dataset, frame.dataset.rows.at(row), dimensions, " · ")
}
