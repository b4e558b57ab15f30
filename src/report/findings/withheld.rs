//! What a page says in place of a verdict: the values, why it stops there, and how its author can go on.

use indexmap::IndexSet;

use super::claim::Claim;
use super::{checks, plain, side_by_side};
use crate::analysis::{Analysis, lines, measured};
use crate::model::unit::DisplayUnit;
use crate::model::wording::short_list;
use crate::model::{Finding, FindingKind, Ground, Metric, Objection, number};
use crate::names::SEVERAL;
use crate::report::words;

const SCRAPS: &str = "The values were picked out of a text by its layout and may stand under the wrong names, so they \
                      are only in data.json and the CSV files beside this page.";

pub fn findings(analysis: &Analysis, objection: &Objection) -> Vec<Finding> {
    let verdict = if analysis.rivals().is_some() { "No winner is named" } else { "No conclusion is drawn" };
    let is_of_scraps = analysis.is_of_scraps();
    let why = if is_of_scraps { format!(". {SCRAPS}") } else { format!(", as {}.", objection.reason) };
    let can_be_confirmed = is_of_scraps || objection.ground != Ground::Values;
    let flag = can_be_confirmed.then(|| confirmation(analysis)).flatten().unwrap_or_default();
    let withheld = Claim::on_headline(analysis, FindingKind::Withheld, [format!("{verdict}{why}{flag}")]);
    if is_of_scraps || objection.ground == Ground::Place || !analysis.can_be_quoted() {
        return Claim::on_headline(analysis, FindingKind::Description, [contents(analysis)])
            .into_iter()
            .chain(withheld)
            .collect();
    }
    // The least and the greatest of rows that may be of different experiments would be read as a ranking.
    let is_scattered =
        (analysis.is_guess() || analysis.rivals().is_some()) && analysis.is_unsure && analysis.dataset.rows.len() > 1;
    let of_scattered = || vec![one_line(analysis).unwrap_or_else(|| contents(analysis))];
    let told = || if is_scattered { of_scattered() } else { plain::findings(analysis) };
    let ranges = || Claim::on_headline(analysis, FindingKind::Description, told());
    let described = Some(side_by_side::findings(analysis)).filter(|found| !found.is_empty()).unwrap_or_else(ranges);
    checks::survivors(analysis).into_iter().chain(described).chain(withheld).collect()
}

/// `The files give TTFT, memory and 4 more for 3 engines, in 24 rows.`
fn contents(analysis: &Analysis) -> String {
    const MOST_NAMED: usize = 3;
    let metrics = &analysis.dataset.metrics;
    let all = analysis.headline.iter().map(|metric| &metrics[*metric]).chain(metrics);
    let name = |metric: &Metric| metric.own_key().cloned().unwrap_or_else(|| metric.quantity_noun());
    let nouns: IndexSet<String> = all.map(name).collect();
    let rows = number::counted(analysis.dataset.rows.len(), "row");
    let rivals = analysis.rivals().map(|rivals| &analysis.dataset.dimensions[rivals]);
    let whose = rivals.map(|rivals| format!(" for {}", words::all_levels(rivals))).unwrap_or_default();
    format!("The files give {}{whose}, in {rows}.", short_list(nouns, MOST_NAMED))
}

/// The ends of the longest line. It stays with one rival, so it holds whether or not the others are comparable.
fn one_line(analysis: &Analysis) -> Option<String> {
    let (dataset, metric) = (analysis.dataset, *analysis.headline.first()?);
    let x = analysis.x().filter(|_| analysis.rivals().is_some() && analysis.timeline().is_none())?;
    let all = lines(dataset, measured(dataset, metric), x);
    let line = all.iter().rev().max_by_key(|line| line.len()).filter(|line| line.len() >= SEVERAL)?;
    let [first, last] = [line.first()?, line.last()?].map(|row| dataset.rows.at(*row));
    let (measure, cells) = (&dataset.metrics[metric], [first.sound_cell(metric)?, last.sound_cell(metric)?]);
    let unit = DisplayUnit::choose(measure.unit.as_deref(), cells.map(|cell| cell.value));
    let [from, to] = [(cells[0], first), (cells[1], last)]
        .map(|(cell, row)| format!("{} at {}", words::as_found(analysis, cell, &unit), dataset.phrase(row, [x])));
    let (whose, among) = (dataset.given_phrase(first, dataset.others(x)), number::count(all.len()));
    Some(format!("For {whose} (one of {among} series), {} is {from} and {to}.", measure.noun()))
}

/// The flag that states the question as it was guessed.
fn confirmation(analysis: &Analysis) -> Option<String> {
    let (dataset, objective) = (analysis.dataset, *analysis.headline.first()?);
    let (flag, name) = match (analysis.rivals(), analysis.x()) {
        (Some(rivals), _) => ("compare", &dataset.dimensions[rivals].name),
        (None, Some(x)) => ("x", &dataset.dimensions[x].name),
        (None, None) => ("metric", &dataset.metrics[objective].name),
    };
    let quote = if name.contains(' ') { "\"" } else { "" };
    Some(format!(" For the full page, state the question, as in --{flag} {quote}{name}{quote}."))
}
