//! Accounts for every column, as context or by its role, and for the rows and values that no cell holds.

use itertools::Itertools;

use super::{Filling, MetricPlan, Roles, kind};
use crate::infer::choose::{Class, Failures, Reading, Ruling, RunnerUp, Setting, Survey, class, failure, status};
use crate::infer::flatten::joined;
use crate::infer::{Column, Explanation, Field, Kind, Ledger, explain};
use crate::model::{Attribute, Dataset, Doubt, Role, Row, Rule, number, wording};
use crate::names::{SEVERAL, Tag, values};
use crate::source::cell;

/// A note quotes no more of a message than this.
const LONGEST_QUOTE: usize = 120;

/// Enters a frame's columns as their names and values have them.
pub fn explain_columns(ledger: &mut Ledger, survey: &Survey, frame: usize) {
    for (position, Ruling { class, rule, reason }) in survey.rulings[frame].iter().enumerate() {
        let (role, outcome) = match class {
            _ if !ledger.is_explaining => return,
            Class::Ignored => (Role::Ignore, "ignored"),
            Class::Repeat => (Role::Repeat, "repeat index"),
            Class::Request => (Role::Request, "request index"),
            Class::Failure => (Role::Failure, "failure"),
            Class::WarmUp => (Role::WarmUp, "warm-up mark"),
            Class::Provenance | Class::Clock | Class::Counter | Class::Result => (Role::Provenance, "provenance"),
            Class::Measure => (Role::Metric, "metric"),
            _ => (Role::Context, "context"),
        };
        let field = &survey.frames.column((frame, position)).field;
        ledger.explanations.insert((frame, position), Explanation::new(field, role, outcome, rule, reason));
    }
}

/// Enters as context each column that never varies, and each of a frame that datasets do not wholly show.
pub fn gather_context(ledger: &mut Ledger, survey: &Survey, frame: usize, is_shown: bool) {
    let is_whole = survey.frames.all[frame].len() > 0 && !survey.frames.all[frame].is_partial;
    for (position, (Column { field, data, .. }, class)) in survey.columns(frame).enumerate() {
        let address = (frame, position);
        if matches!(class, Class::Measure | Class::Ignored | Class::Failure) || ledger.dimensions.contains(&address) {
            continue;
        }
        if is_whole && data.is_constant() {
            ledger.add_context(field, data.level(0));
            if class.is_candidate() {
                let role = if class == Class::Named { Role::Setting } else { Role::Context };
                ledger.explain(address, |entry| entry.revise(role, "context".into(), Some("it never varies")));
            }
        } else if !is_shown && field.kind != Kind::Path {
            ledger.add_context(field, joined(data.coded().given().cloned()));
        }
    }
}

pub fn explain_dataset(ledger: &mut Ledger, roles: &Roles, dataset: &Dataset, plan: &MetricPlan) {
    for (setting, dimension) in roles.dimensions.iter().zip(&dataset.dimensions) {
        ledger.dimensions.insert(setting.address);
        ledger.explain(setting.address, |entry| entry.as_dimension(dimension));
    }
    for (setting, Attribute { name, is_provenance, .. }) in roles.attributes.iter().zip(&dataset.attributes) {
        if !is_provenance && !ledger.dimensions.contains(&setting.address) {
            let reason = Some("the rows do not need it");
            ledger.explain(setting.address, |entry| entry.revise(Role::Context, format!("attribute {name}"), reason));
        }
    }
    let sampled = |column| plan.distributions.iter().find(|(_, family)| family.array == Some(column));
    let members = |filling: &Filling| match filling {
        Filling::Runs(column) | Filling::Verdicts(column) => Some(vec![*column]),
        Filling::Summary(family) => Some(family.members().collect()),
        Filling::Shared(column) => Some(sampled(*column)?.1.members().collect()),
        Filling::Reduced(column, _) => sampled(*column).is_none().then(|| vec![*column]),
        Filling::Tally | Filling::Failures => None,
    };
    let distributions =
        plan.distributions.iter().map(|(metric, family)| ("distribution", metric, Vec::from_iter(family.array)));
    let metrics = plan.metrics.iter().filter_map(|(metric, filling)| Some(("metric", metric, members(filling)?)));
    for (noun, metric, members) in distributions.chain(metrics) {
        let fields = || members.iter().map(|member| &roles.measures[*member].field);
        let is_one_object =
            members.len() > 1 && fields().all(|field| field.keys.len() > 1) && fields().any(|field| field.name.is_bare);
        for (member, field) in members.iter().copied().zip(fields()) {
            let Some(position) = roles.frames.all[roles.frame].columns.element_offset(roles.measures[member]) else {
                continue;
            };
            ledger.explain((roles.frame, position), |entry| {
                entry.as_metric(field, noun, metric, plan.ranges.get(&member).copied());
                if is_one_object && (field.name.is_bare || class::is_count(roles.measures[member])) {
                    entry.of_container(field);
                }
            });
        }
    }
}

/// Tells of the reading that came second: in `explain` always, and with a note and a doubt where it came close.
pub fn tell_runner_up(ledger: &mut Ledger, roles: &Roles, reading: &Reading) -> Option<Doubt> {
    let RunnerUp { setting, is_dimension, margin, is_close, reason } = *reading.runner_up.as_ref()?;
    let setting @ Setting { field, address, .. } = &reading.settings[setting];
    let could_be_measured = setting.is_numeric() && field.kind == Kind::Value && address.0 == roles.frame;
    let left = if could_be_measured { Role::Metric } else { Role::Context };
    let (key, taken) = (field.dotted(), explain::role_of(kind::alone(setting)));
    let (chosen, other, as_read, or_else) = match is_dimension {
        true => (left, taken, "count as repeats", "it was set, and they should be kept apart"),
        false => (taken, left, "are kept apart", "it was not set, and they are repeats"),
    };
    ledger.explain(*address, |entry| entry.add_runner_up(other, margin, reason));
    let [flip, keep] =
        is_close.then(|| [other, chosen].map(|role| explain::line(field, role, roles.frames.columns())))?;
    let message = format!(
        "Rows that differ only in {key} {as_read}. The files fit nearly as well if {or_else}. For that reading, put \
         {flip} in a recipe's fields in book.toml; to confirm this one, put {keep}."
    );
    ledger.close_calls.insert(message);
    Some(Doubt { metric: None, reason: format!("the files leave open whether {key} is a setting") })
}

/// The runs of a row, and those of them that did not fail.
type RowRuns<'a> = (&'a [u32], &'a [u32]);

/// Notes failed repeats and requests, placeholders, bounds and values that are not finite. A bound leaves a doubt.
pub fn note_row(roles: &Roles, dataset: &Dataset, row: Row, (all, sound): RowRuns, ledger: &mut Ledger) -> Vec<Doubt> {
    let (aside, places, mut doubts) = (|| dataset.row_aside(row), &roles.frames.places, Vec::new());
    let failed = || all.iter().filter_map(|run| Some((*run, roles.failures.get(run)?)));
    if let Some((first, reason)) = failed().next().filter(|_| !sound.is_empty()) {
        let (noun, rule, symptom) = match roles.runs.runs {
            // A test of fixed length ends with requests in flight.
            _ if **reason == *Row::UNFINISHED => ("row", Rule::Reading, "What did not complete is left out"),
            _ if !Row::is_failure(reason) => ("row", Rule::FailedRun, "Rows that give no result are left out"),
            Some(_) => ("request", Rule::FailedRun, "Failed requests are left out"),
            None => ("run", Rule::FailedRun, "Failed repeats are left out"),
        };
        let share = wording::share_of(all.len() - sound.len(), all.len(), noun);
        let detail = || format!("{share}{}, with “{}”", aside(), wording::abridged(reason, LONGEST_QUOTE));
        ledger.case(rule, symptom, detail, roles.source(first));
    }
    for Column { field, data, trail } in &roles.measures {
        let mut note = |rule: Rule, symptom: &'static str, run: u32, said: &str| {
            let detail = || format!("{}{said}{}", key(field), aside());
            ledger.case(rule, symptom, detail, places.source(trail, run as usize, false));
        };
        let values = |run: &u32| data.numbers(*run as usize);
        let holding = |value: f64| Some((value, *sound.iter().find(|run| values(run).contains(&value))?));
        if let Some((placeholder, run)) = field.placeholder.and_then(holding) {
            let said = format!(" is {}", number::rounded(placeholder));
            match placeholder == 0.0 && field.name.tags.has(Tag::Time | Tag::RunLength) {
                true => note(Rule::NotMeasured, "A time of 0 is taken as missing", run, &said),
                false => note(Rule::Reading, "A value that cannot be a measurement is left out", run, &said),
            }
        }
        // The first run that has a word, a NaN or an infinity here, and that no stated failure accounts for.
        let is_odd = |run: &u32| values(run).iter().any(|value| !value.is_finite() && !values::is_absent(*value));
        let reason = |run: &u32| values(run).iter().find_map(|value| places.reason(*value));
        let empty = failed().filter(|(_, why)| ***why == *Row::EMPTY);
        let Some(run) = sound.iter().copied().chain(empty.map(|(run, _)| run)).find(is_odd) else { continue };
        match reason(&run) {
            None => note(Rule::NonFinite, "A value that is NaN or infinite is left out", run, ""),
            Some(bound) if cell::is_bound(bound) => {
                note(Rule::NotMeasured, "A value that is only a bound is left out", run, &format!(" is “{bound}”"));
                for metric in dataset.metrics.iter().filter(|metric| metric.quantity == field.quantity()) {
                    let reason = format!("{}{} is known only as {bound}", metric.noun(), aside());
                    doubts.push(Doubt { metric: Some(metric.name.clone()), reason });
                }
            }
            Some(text) if !status::is_failure_word(text) => {
                note(Rule::NotMeasured, "A cell that is not a number is left out", run, &format!(" is “{text}”"));
            }
            Some(reason) => note(Rule::FailedRun, "A measurement failed", run, &format!(" is “{reason}”")),
        }
    }
    doubts
}

/// The key of a pivoted column has lost its level.
fn key(field: &Field) -> String {
    if field.pointer.starts_with('/') { field.dotted() } else { field.name.quantity() }
}

/// Notes the warm-ups, and the rows whose status says that they come from no run.
pub fn note_marked_rows(roles: &Roles, not_measured: &[(u32, String)], ledger: &mut Ledger) {
    let (warm_ups, rows) = (roles.runs.warm_ups, roles.runs.groups.ids.len());
    if warm_ups > 0 {
        let detail = || format!("{} of {}", number::count(warm_ups), number::counted(rows, "row"));
        ledger.case(Rule::Reading, "Runs that the file marks as warm-ups are left out", detail, None);
    }
    for (row, status) in not_measured {
        let levels = || roles.dimensions.iter().map(|setting| setting.coded.at(*row as usize)).join(", ");
        let symptom = "Numbers that the file marks as not measured are left out";
        ledger.case(Rule::NotMeasured, symptom, || status.clone() + &wording::aside(&levels()), roles.source(*row));
    }
}

/// Notes each exit code that is taken for a report of what was found, and not for a failure.
pub fn note_reporting_exit_codes(survey: &Survey, frame: usize, ledger: &mut Ledger) {
    for code in survey.of_class(frame, Class::Failure) {
        let Some(count) = failure::reported_by(code, &survey.frames.all[frame].columns) else { continue };
        let detail = || format!("{} is 1 exactly where {} is above 0", key(&code.field), key(&count.field));
        ledger.case(Rule::Reading, "Runs that exit with 1 are not taken as failed", detail, None);
    }
}

/// A failed row whose results would be in a frame below has no row there, so it gets a note.
pub fn note_failed_branches(survey: &Survey, frame: usize, failures: &Failures, ledger: &mut Ledger) {
    let (frames, above) = (survey.frames, &survey.frames.all[frame]);
    let melted = || frames.children(frame).filter(|child| child.branch == above.branch);
    let rows = failures.iter().filter(|(row, _)| melted().all(|child| child.parents.binary_search(row).is_err()));
    let naming = || survey.columns(frame).filter(|(column, class)| class.is_set() && !column.data.is_constant());
    for (row, reason) in rows.map(|(row, reason)| (*row as usize, reason)).sorted() {
        let levels = || naming().take(SEVERAL).map(|(column, _)| column.data.level(row)).join(", ");
        let detail = || format!("“{}”{}", wording::abridged(reason, LONGEST_QUOTE), wording::aside(&levels()));
        let source = above.columns.iter().find_map(|column| frames.places.source(&column.trail, row, true));
        let symptom = if Row::is_failure(reason) { "A run failed" } else { "A record gives no result" };
        ledger.case(Rule::FailedRun, symptom, detail, source);
    }
}
