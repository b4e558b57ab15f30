//! Sums up many cases in one row for each rival, so that a figure can show what the first finding says.

use super::contest::Contest;
use super::derived::Analysis;
use super::duel::Edge;
use super::objections::objection;
use super::rivals::control;
use crate::model::{
    Better, Dataset, Design, Dimension, DimensionKind, Estimate, Meaning, Metric, RowBuf, SummaryKind, number, wording,
};

/// No more results than this are read as they stand.
const FEW_RESULTS: usize = 24;
const FEW_CASES: usize = 3;
const MOST_SOURCES: usize = 50;

pub fn standings(analysis: &Analysis) -> Option<Dataset> {
    let (dataset, metric) = (analysis.dataset, *analysis.headline.first()?);
    let is_over_cases = matches!(analysis.design(), Design::Comparison | Design::Sweep | Design::Scaling)
        && analysis.timeline().is_none()
        && !dataset.is_detail
        && objection(analysis, metric).is_none();
    let contest = Contest::of(dataset, analysis.rivals().filter(|_| is_over_cases)?, metric)?;
    let (rivals, objective) = (&dataset.dimensions[contest.dimension], &dataset.metrics[metric]);
    let is_ragged = contest.is_ragged();
    let cases = if is_ragged { &contest.all_cases } else { &contest.cases };
    let is_told_otherwise = match is_ragged {
        true => control(rivals).is_some() || objective.better.is_none(),
        false if control(rivals).is_some() && contest.is_geometric && contest.duel(0, 1).edge() != Edge::Ahead => true,
        false => contest.decider().is_some() || contest.sweep().is_some(),
    };
    let is_many = rivals.levels.len() > 2 && cases.len() > FEW_CASES && cases.concat().len() > FEW_RESULTS;
    // The other figures would show these beside rivals that did other work.
    let is_group = !is_ragged && !contest.likeness.dividing.is_empty();
    if is_told_otherwise || !(is_many || is_group) {
        return None;
    }

    let tally = contest.tally(cases);
    let ties = if tally.iter().map(|(wins, _)| wins).sum::<usize>() < cases.len() { ", ties aside" } else { "" };
    let mut places = vec![None; rivals.levels.len()];
    contest.levels.iter().enumerate().for_each(|(place, level)| places[*level] = Some(place));
    let row = |(level, (wins, entries)): (usize, (usize, usize))| {
        let count = |count: usize| Estimate::of_runs(vec![count as f64], Default::default());
        let mean = places[level].filter(|_| !is_ragged).and_then(|place| {
            let cells = cases.iter().filter_map(|case| dataset.rows.at(case[place]).cell(metric));
            let sources = cells.flat_map(|cell| cell.sources.iter().cloned()).take(MOST_SOURCES).collect();
            Estimate::of_runs(vec![contest.centre(place)], sources)
        });
        let cells = if is_ragged { vec![count(wins), count(entries)] } else { vec![mean, count(wins)] };
        (entries > 0).then(|| RowBuf { key: vec![level], cells, ..RowBuf::default() })
    };
    let which = if objective.better == Some(Better::Lower) { "lowest" } else { "highest" };
    let counted =
        |name: &str, label: String| Metric { meaning: Meaning::Count, ..named(name, label, &Metric::default()) };
    let wins = counted("wins", format!("Cases with the {which} {}{ties}", objective.noun()));
    let metrics = if is_ragged {
        vec![Metric { meaning: Meaning::Other, better: Some(Better::Higher), ..wins }, counted("cases", "Cases".into())]
    } else {
        let mean = if contest.is_geometric { "geometric mean" } else { "mean" };
        let mean = if cases.len() > 1 {
            format!(", {mean} of {}", number::counted(cases.len(), "case"))
        } else {
            String::new()
        };
        let label = wording::upper_first(&objective.noun()) + &mean;
        vec![named(&format!("mean_{}", objective.quantity), label, objective), wins]
    };
    let day = contest.day.as_ref().map(|(_, day)| format!(" of {day}")).unwrap_or_default();
    let phrases = |case: &Vec<usize>| contest.likeness.phrases(dataset, case[0]);
    let shared =
        phrases(&cases[0]).into_iter().filter(|phrase| cases.iter().all(|case| phrases(case).contains(phrase)));
    let work = wording::aside(&shared.collect::<Vec<_>>().join(", "));
    Some(Dataset {
        name: format!("{}-standings", dataset.name),
        label: if is_group {
            format!("Those that did the same work{work}")
        } else {
            if is_ragged {
                format!("Wins in the cases{day} that each ran in")
            } else {
                format!("Means over the cases{day} that all ran in")
            }
        },
        dimensions: vec![Dimension { kind: DimensionKind::Treatment, ..rivals.clone() }],
        rows: tally.into_iter().enumerate().filter_map(row).collect(),
        metrics,
        sums_up: Some(SummaryKind::Standings),
        ..Dataset::default()
    })
}

fn named(name: &str, label: String, like: &Metric) -> Metric {
    let (name, fields) = (name.to_owned(), Vec::new());
    Metric { quantity: name.clone(), name, quantity_label: label.clone(), label, stat: None, fields, ..like.clone() }
}
