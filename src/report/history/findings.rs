//! The sentences at the top of a history's page. The changes at one revision are one finding.

use indexmap::{IndexMap, IndexSet};

use super::changes::{Change, worst_first};
use super::phrases::{self, axis_of, extent_of_change, from_to, full_name, opening, subject};
use super::rivals;
use crate::analysis::MARGIN;
use crate::analysis::history::{FEWEST_FOR_STEPS, History, Line, Shift, latest_without_steps};
use crate::model::wording::{list, short_list};
use crate::model::{Dataset, Finding, FindingKind, Level, RevisionKind, Verdict, number, stats};
use crate::report::findings::Claim;
use crate::report::words;

const MOST_CHANGES: usize = 4;

pub fn findings(history: &History) -> Vec<Finding> {
    let (pending, steps): (Vec<Change>, Vec<Change>) =
        worst_first(history).into_iter().partition(|change| change.shift.is_pending);
    let events = events(history, steps);
    let (worse, better): (Vec<Change>, Vec<Change>) = pending.into_iter().partition(Change::is_regression);
    let mut found = Vec::from_iter(too_early(history, &worse));
    let largest = events.iter().map(|changes| changes[0].shift.size()).fold(0.0, f64::max);
    let told = events
        .iter()
        .filter(|changes| is_worth_a_word(&changes[0], largest))
        .take(MOST_CHANGES - usize::from(history.rivals.is_some()));
    found.extend(told.map(|changes| event(history, changes)));
    found.extend(too_early(history, &better));
    found.extend(doubt(history));
    found.extend(vanished(history));
    found.push(overall(history, &events));
    // Where rivals share the machine, only a step of one of them alone is more news than who is ahead.
    let is_of_one = |changes: &Vec<Change>| {
        changes[0].is_regression() && changes[0].undoing().is_none() && !moves_all_rivals(history, changes)
    };
    let place = usize::from(events.first().is_some_and(is_of_one));
    found.splice(place..place, rivals::findings(history));
    found
}

/// The table has every step. A sentence on a small one beside a far larger would only distract.
fn is_worth_a_word(change: &Change, beside: f64) -> bool {
    change.shift.size() >= MARGIN.min(beside / 4.0)
}

/// Says why revisions in no known order have no steps.
pub fn unordered(dataset: &Dataset) -> Option<Finding> {
    let axis = dataset
        .dimensions
        .iter()
        .find(|dimension| dimension.chronology.as_ref().is_some_and(|chronology| chronology.order.is_none()))?;
    let doubt = axis.chronology.as_ref()?.doubt.clone();
    let remedy = || "Add their dates, or keep the results inside their Git repository.".to_owned();
    let text = format!(
        "The order of the {} is not known, so no step is looked for. {}",
        phrases::extent(axis),
        doubt.unwrap_or_else(remedy)
    );
    let is_compared = axis.kind == crate::model::DimensionKind::Treatment;
    (!is_compared).then(|| Finding {
        text,
        kind: FindingKind::Withheld,
        dataset: dataset.name.clone(),
        ..Finding::default()
    })
}

/// The changes at each revision, with the one that speaks for them first; the most important revision first.
fn events<'a>(history: &History, steps: Vec<Change<'a>>) -> Vec<Vec<Change<'a>>> {
    // A regression that still stands matters more than its size says, and so does a change in many lines.
    let weight = |change: &Change| match (change.is_regression(), change.undoing().is_some()) {
        (true, false) if !change.shift.is_gradual => 3.0 * change.shift.size(),
        (_, false) => change.shift.size(),
        (_, true) => 0.75 * change.shift.size(),
    };
    let mut by_revision: IndexMap<&Level, Vec<Change>> = IndexMap::new();
    steps.into_iter().for_each(|change| by_revision.entry(change.level()).or_default().push(change));
    let mut events: Vec<Vec<Change>> = by_revision.into_values().collect();
    events.iter_mut().for_each(|changes| changes.sort_by(|a, b| weight(b).total_cmp(&weight(a))));
    let total = |changes: &Vec<Change>| {
        let telling = changes.iter().filter(|change| is_worth_a_word(change, changes[0].shift.size())).count();
        weight(&changes[0]) * (1.0 + (telling as f64).ln() / 4.0)
    };
    // Readers of a few releases come for the newest.
    let is_news =
        |changes: &Vec<Change>| history.is_short() && changes[0].place() + 1 == axis_of(changes[0].line).levels.len();
    events.sort_by(|a, b| is_news(b).cmp(&is_news(a)).then(total(b).total_cmp(&total(a))));
    events
}

fn claim(change: &Change, text: String) -> Finding {
    let (line, at) = (change.line, change.shift.at);
    let start = line.shifts.iter().map(|shift| shift.at).rfind(|other| *other < at).unwrap_or(0);
    let end = line.shifts.iter().map(|shift| shift.at).find(|other| *other > at).unwrap_or(line.rows.len());
    let rows = [at, at - 1].into_iter().chain(start..end).map(|at| line.rows[at]);
    Claim::on(line.dataset, FindingKind::Step, line.metric, rows).worded(text)
}

fn event(history: &History, changes: &[Change]) -> Finding {
    let first @ Change { line, shift } = changes[0];
    let (axis, noun) = (axis_of(line), phrases::kind(axis_of(line)).noun());
    let (name, size, at) =
        (opening(history, line), extent_of_change(history, line, shift), full_name(axis, first.place()));
    let values = from_to(line, shift.before, shift.after);
    let on = if phrases::kind(axis) == RevisionKind::Date { "on" } else { "at" };
    // It comes last, so that `there` means the first of the two revisions.
    let mut undone = None;
    let said = match first.undoing() {
        _ if shift.is_gradual => {
            format!("{name} gradually became {size} around {at}: {values}. No one {noun} stands out.")
        }
        None if shift.ratio().is_none_or(|ratio| ratio == 0.0) => {
            format!("{name} {} {on} {at}: {values}.", if shift.after > shift.before { "rose" } else { "fell" })
        }
        Some(undoing) => {
            let (when, back) =
                (full_name(axis, undoing.place()), from_to(line, undoing.shift.before, undoing.shift.after));
            undone = Some((when, back));
            format!("{name} became {size} {on} {at}: {values}.")
        }
        None if let Some(lately) = line.fallen_back(shift).filter(|_| first.is_last()) => {
            let back = from_to(line, shift.after, lately);
            format!(
                "{name} became {size} {on} {at}: {values}. The newest results are nearer the old level again: {back}."
            )
        }
        None if first.is_last() && line.revision(line.last()) + 1 == axis.levels.len() => {
            format!("{name} is {size} since {at}: {values}.")
        }
        None => format!("{name} became {size} {on} {at}: {values}."),
    };
    let is_lone = shift.at == 1 && !line.is_short();
    let lone = is_lone.then(|| format!("Only one {noun} was measured before it."));
    let skipped = Some(first.unmeasured()).filter(|count| *count > 0 && phrases::kind(axis) != RevisionKind::Date);
    let skipped = skipped.map(|count| {
        format!(
            "It has no value at the {} before, where the cause may lie.",
            if count == 1 { noun.to_owned() } else { number::counted(count, noun) }
        )
    });
    let surroundings = surroundings(&first);
    let shared = history.rivals.filter(|_| moves_all_rivals(history, changes));
    let shared = shared.map(|rivals| {
        format!(
            "Every {} moved the same way, which points to the machine or the harness.",
            history.dataset.dimensions[rivals].noun()
        )
    });
    let remarks = Vec::from_iter([lone, skipped, surroundings, others(history, changes), shared].into_iter().flatten());
    let which = if remarks.is_empty() { "That".to_owned() } else { format!("The step in {}", subject(history, line)) };
    let undone = undone.map(|(when, back)| format!("{which} was undone {on} {when}: {back}."));
    claim(&first, words::sentences([said].into_iter().chain(remarks).chain(undone)))
}

fn surroundings(change: &Change) -> Option<String> {
    let settings = change.surroundings();
    (!settings.is_empty()).then(|| format!("The {} changed there too.", short_list(settings, 2)))
}

/// All but the first: `Also worse there: index (+8%, 45.0 → 48.6 ms) and 4 more.`
fn others(history: &History, changes: &[Change]) -> Option<String> {
    /// In characters. A list names as many as fit, and at least one.
    const ROOM: usize = 150;
    let (first, rest) = changes.split_first()?;
    let mut by_verdict: IndexMap<&str, Vec<&Change>> = IndexMap::new();
    rest.iter().for_each(|change| by_verdict.entry(change.verdict().word()).or_default().push(change));
    by_verdict.retain(|_, changes| is_worth_a_word(changes[0], first.shift.size()));
    // A case that differs from the first only in its last part comes next, by that part.
    let lead = phrases::case(first.line);
    let family = lead.rfind(" / ").map(|end| &lead[..end + 3]);
    let short = |case: String| {
        family.and_then(|family| case.strip_prefix(family)).map_or(case.clone(), |rest| format!("… / {rest}"))
    };
    by_verdict
        .values_mut()
        .for_each(|changes| changes.sort_by_cached_key(|change| !short(phrases::case(change.line)).starts_with('…')));
    let one = |change: &&Change| {
        let Change { line, shift } = **change;
        let name = Some(phrases::case(line))
            .filter(|case| !case.is_empty() && line.measure().name == first.line.measure().name);
        let size = shift.ratio().map(|ratio| format!("{}, ", words::change(ratio))).unwrap_or_default();
        format!(
            "{} ({size}{})",
            name.map_or_else(|| subject(history, line), short),
            from_to(line, shift.before, shift.after)
        )
    };
    let told = |(word, changes): (&&str, &Vec<&Change>)| {
        let fits = |length: &mut usize, text: String| {
            (std::mem::replace(length, *length + text.len()) == 0 || *length <= ROOM).then_some(text)
        };
        let named: Vec<String> = changes.iter().map(one).scan(0, fits).collect();
        let more =
            (changes.len() > named.len()).then(|| format!("{} more", number::count(changes.len() - named.len())));
        format!("Also {word} there: {}.", list(named.into_iter().chain(more)))
    };
    Some(words::sentences(by_verdict.iter().map(told))).filter(|text| !text.is_empty())
}

fn moves_all_rivals(history: &History, changes: &[Change]) -> bool {
    history.rivals.is_some_and(|rivals| {
        let alike = changes.iter().filter(|change| {
            std::ptr::eq(change.line.dataset, history.dataset) && change.verdict() == changes[0].verdict()
        });
        let moved: IndexSet<usize> = alike.map(|change| change.line.row(0).key[rivals]).collect();
        moved.len() == history.dataset.dimensions[rivals].levels.len()
    })
}

fn too_early(history: &History, changes: &[Change]) -> Option<Finding> {
    let first @ Change { line, shift } = *changes.first()?;
    let (axis, since) = (axis_of(line), line.rows.len() - shift.at);
    let text = format!(
        "{} is {} {} {}: {}. {} cannot tell a step from a spike.",
        opening(history, line),
        extent_of_change(history, line, shift),
        if since == 1 { "at" } else { "since" },
        full_name(axis, first.place()),
        from_to(line, shift.before, shift.after),
        number::counted(since, phrases::kind(axis).noun()).replacen("1 ", "One ", 1),
    );
    let surroundings = surroundings(&first);
    Some(claim(&first, words::sentences([Some(text), surroundings, others(history, changes)].into_iter().flatten())))
}

fn doubt(history: &History) -> Option<Finding> {
    let (line, doubt) = history.shifts().find_map(|(line, _)| Some((line, line.dataset.doubt_on(line.metric)?)))?;
    let text = format!("These changes are in doubt, as {}.", doubt.reason);
    Some(Claim::on(line.dataset, FindingKind::Withheld, line.metric, line.rows.iter().copied()).worded(text))
}

/// The cases that the newest revision dropped, or in which it failed.
fn vanished(history: &History) -> Option<Finding> {
    let (first, axis) = (history.lines.first()?, history.revisions());
    let gone: Vec<Line> = latest_without_steps(first.dataset, first.axis, first.metric)
        .into_iter()
        .filter(|case| case.value.is_none())
        .filter_map(|case| case.past)
        .collect();
    let names = short_list(gone.iter().map(|line| subject(history, line)), 3);
    let newest = axis.levels.iter().rposition(|level| !level.is_unset())?;
    let text = format!(
        "The newest {}, {}, has no value for {names}.",
        phrases::kind(axis).noun(),
        phrases::name(axis, newest)
    );
    let rows = gone.iter().map(|line| line.rows[line.last()]);
    (!gone.is_empty()).then(|| Claim::on(first.dataset, FindingKind::Description, first.metric, rows).worded(text))
}

/// How much of the history moved at all.
fn overall(history: &History, events: &[Vec<Change>]) -> Finding {
    let (first, extent) = (&history.lines[0], phrases::extent(history.revisions()));
    // A series of one value cannot change.
    let count = history.lines.iter().filter(|line| line.rows.len() > 1).count().max(1);
    let moved = history.lines.iter().filter(|line| line.steps().next().is_some()).count();
    let noise = stats::median(&history.lines.iter().filter_map(|line| line.noise).collect::<Vec<_>>());
    let noise = noise.map(|noise| format!("Values scatter by about {} around their level.", number::percent(noise)));
    let noun = phrases::kind(history.revisions()).noun();
    let text = match (moved, history.is_short()) {
        (0, true) => {
            let whole = |line: &Line| Shift::new(line.last(), line.values[0], line.values[line.last()]);
            let line = history.lines.iter().max_by(|a, b| whole(a).size().total_cmp(&whole(b).size())).unwrap_or(first);
            let [from, to] = [0, line.last()].map(|at| phrases::name(axis_of(line), line.revision(at)));
            let most = if count > 1 { " moved the most" } else { " went" };
            let values = from_to(line, line.values[0], line.values[line.last()]);
            format!(
                "No change from one {noun} to the next stands out from the noise. From {from} to {to}, {}{most}: {values}.",
                subject(history, line)
            )
        }
        (0, false) if count == 1 => {
            let level = first.levels().pop().map_or(0.0, |(_, level)| level);
            let level = crate::model::unit::quantity(level, first.measure().unit.as_deref());
            format!("{} shows no clear step over {extent}: its level is {level}.", opening(history, first))
        }
        (0, false) => format!("None of the {} series shows a clear step over {extent}.", number::count(count)),
        _ => {
            let count_of =
                |holds: &dyn Fn(&Change) -> bool| events.iter().flatten().filter(|change| holds(change)).count();
            let undone = Some(count_of(&|change| change.is_regression() && change.undoing().is_some()))
                .filter(|undone| *undone > 0);
            let undone = undone.map(|undone| format!(" ({} since undone)", number::count(undone))).unwrap_or_default();
            let kinds = [
                (count_of(&|change| change.is_regression()), format!("for the worse{undone}")),
                (count_of(&|change| change.verdict() == Verdict::Better), "for the better".to_owned()),
                (
                    count_of(&|change| change.line.measure().better.is_none()),
                    "in a metric of unknown direction".to_owned(),
                ),
            ];
            let kinds = kinds
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, kind)| format!("{} {kind}", number::counted(count, "step")));
            let which = if count == 1 {
                "it".to_owned()
            } else {
                format!("{} of {} series", number::count(moved), number::count(count))
            };
            format!("Over {extent}, {which} clearly changed level: {}.", list(kinds))
        }
    };
    let method = history.is_short().then(|| {
        format!("With fewer than {FEWEST_FOR_STEPS} values in a series, each {noun} is compared with the one before.")
    });
    let is_single =
        |line: &Line| line.noise.is_none() && line.row(0).cell(line.metric).is_some_and(|cell| cell.sd().is_none());
    let untested = (moved > 0 && history.lines.iter().all(is_single))
        .then(|| "Nothing shows how well a value would repeat.".to_owned());
    let text = words::sentences([Some(text), method.or(noise), untested].into_iter().flatten());
    Claim::on(first.dataset, FindingKind::Description, first.metric, first.rows.iter().copied()).worded(text)
}
