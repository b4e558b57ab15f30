//! Describes the chosen settings as dimensions.

use itertools::Itertools;

use super::{Roles, kind};
use crate::infer::choose::{Class, Setting};
use crate::infer::{Field, Kind};
use crate::model::{
    Dimension, DimensionKind, Level, Progression, Revision, RevisionKind, Role, number, stats, wording,
};
use crate::names::{Name, SEVERAL, Tag, Tags, label, revisions, stamp, words};

/// The dimensions, and for each the place among its levels of each of the setting's.
pub fn describe_all(roles: &Roles, branch: Option<&str>) -> (Vec<Dimension>, Vec<Vec<usize>>) {
    let describe = |(setting, kind): (&&Setting, DimensionKind)| {
        let (levels, places) = levels(setting, kind, &roles.runs.rows);
        let fuller = fuller_name(setting.field, branch, kind, roles.frames.is_language_model);
        (as_history(setting, describe(setting, kind, levels, fuller)), places)
    };
    let (mut dimensions, places): (Vec<_>, _) = roles.dimensions.iter().zip(kind::all(roles)).map(describe).unzip();
    name_apart(&mut dimensions, &roles.dimensions);
    (dimensions, places)
}

/// The levels that these rows have, in order, and the place among them of each of the setting's.
fn levels(setting: &Setting, kind: DimensionKind, rows: &[u32]) -> (Vec<Level>, Vec<usize>) {
    let all = &setting.coded.levels;
    let (mut is_used, mut places) = (vec![false; all.len()], vec![0; all.len()]);
    rows.iter().for_each(|row| is_used[setting.coded.codes[*row as usize] as usize] = true);
    let mut codes: Vec<usize> = (0..all.len()).filter(|code| is_used[*code]).collect();
    // Numbers, flags, parts of paths and sizes such as `7b` are sorted. Other names stand as first seen.
    let sizes = all.iter().map(|level| level.as_text().filter(|text| words::is_digit_at(text, 0)));
    let mut units = sizes.map(|size| Some(size?.trim_start_matches(|c: char| c.is_ascii_digit())));
    let are_amounts =
        all.iter().all(|level| level.as_text().is_none()) || matches!(units.all_equal_value(), Ok(Some(_)));
    let has_an_order = kind == DimensionKind::Sweep || setting.field.kind == Kind::Path || are_amounts;
    let versions = revisions::version_ranks(all).filter(|_| setting.chronology.is_none());
    if let Some(ranks) = versions.or_else(|| has_an_order.then(|| setting.ranks())) {
        codes.sort_by_key(|code| ranks[*code]);
    }
    codes.iter().enumerate().for_each(|(place, code)| places[*code] = place);
    (codes.iter().map(|code| all[*code].clone()).collect(), places)
}

fn describe(setting: &Setting, kind: DimensionKind, levels: Vec<Level>, fuller_name: Option<String>) -> Dimension {
    let mut field = setting.field.clone();
    if let Some(name) = fuller_name {
        field.spellings.extend(field.spellings.is_empty().then(|| field.key().to_owned()));
        field.keys.clear();
        field.rekey(&name);
    }
    // `T` of 128, 256 and 512 is a length, and no time.
    let doubles = || levels.iter().all(|level| level.as_number().is_some_and(stats::is_power_of_two));
    let is_clock = setting.class == Class::Clock;
    let is_time = (field.name.is_wholly(Tags::DURATION) && !setting.looks_chosen())
        || (*field.name.key_words == ["t"] && !doubles());
    let progression = field.hint.progression.or((is_clock || is_time).then_some(Progression::Time));
    let progression = progression.or_else(|| field.name.progression()).filter(|_| kind == DimensionKind::Sweep);
    let elapsed = if is_clock { elapsed_labels(&levels) } else { None };
    // A `depth_pct` of 0, 0.5 and 1 is as likely a fraction.
    let are_fractions = || levels.iter().all(|level| level.as_number().is_none_or(|number| number <= 1.0));
    let is_doubtful =
        |unit: &str| unit == "%" && field.stated_unit.is_none() && field.hint.unit.is_none() && are_fractions();
    // In `mb2` the letters are a name. A unit would follow its number.
    let is_name = field.kind == Kind::Path && field.name.key_words.is_empty() && field.hint.unit.is_none();
    let unit = field.unit().filter(|unit| !unit.is_empty() && elapsed.is_none() && !is_doubtful(unit) && !is_name);
    let unit = if setting.is_elapsed { Some("s") } else { unit }.map(str::to_owned);
    let label = match field.setting_label() {
        _ if (setting.is_elapsed || elapsed.is_some()) && field.hint.label.is_none() => "Elapsed time".to_owned(),
        nameless if nameless.eq_ignore_ascii_case("x") && field.is_anonymous => "Setting".to_owned(),
        rate if rate == "Rate" && field.hint.label.is_none() => "Request rate".to_owned(),
        label => label,
    };
    let plain = || if is_clock { levels.iter().map(Level::to_string).collect() } else { label::of_levels(&levels) };
    let level_labels = elapsed.unwrap_or_else(plain);
    let (name, fields) = (field.setting_name(), field.spellings);
    Dimension { name, fields, label, unit, kind, progression, level_labels, levels, baseline: None, chronology: None }
}

/// Describes a setting that holds revisions as the axis of a history.
fn as_history(Setting { field, chronology, .. }: &Setting, plain: Dimension) -> Dimension {
    let Some(known) = chronology else { return plain };
    let noun = known.kind.noun();
    let label = |level: &Level, digits: usize| match (known.kind, known.revisions.get(level)) {
        (_, None) => format!("no {noun}"),
        (RevisionKind::Commit, Some(Revision { commit: Some(hash), .. })) if revisions::is_hexadecimal(hash) => {
            format!("{hash:.digits$}")
        }
        (RevisionKind::Date, Some(Revision { day: Some(day), .. })) if digits < 12 => day.to_string(),
        _ => level.to_string(),
    };
    let labels = |digits| plain.levels.iter().map(|level| label(level, digits)).collect_vec();
    let distinct = [7, 12, 64].into_iter().map(labels).find(|labels| labels.iter().all_unique());
    let level_labels = distinct.unwrap_or_else(|| label::of_levels(&plain.levels));
    // What used to number the repeats was never a dimension, and has no name to keep.
    let name = if field.role() == Some(Role::Repeat) { noun.to_owned() } else { plain.name };
    let label = field.hint.label.clone().unwrap_or_else(|| wording::upper_first(noun));
    let (progression, chronology) = (Some(Progression::History), chronology.clone());
    Dimension { name, label, unit: None, progression, level_labels, chronology, ..plain }
}

/// Ascending Unix times as the time since the first, since nobody reads 1793105352.633268.
fn elapsed_labels(levels: &[Level]) -> Option<Vec<String>> {
    let seconds: Vec<_> = levels.iter().map(|level| stamp::unix_seconds(level.as_number()?)).collect::<Option<_>>()?;
    let (first, last) = (*seconds.first()?, *seconds.last()?);
    let units = [("days", 86_400.0), ("h", 3600.0)];
    let (unit, size) = units.into_iter().find(|(_, size)| last - first >= SEVERAL as f64 * size).unwrap_or(("s", 1.0));
    let rounded = |moment: &f64, scale: f64| number::exact(((moment - first) / size * scale).round() / scale);
    let labels = |scale| seconds.iter().map(|moment| format!("{} {unit}", rounded(moment, scale))).collect_vec();
    (1..=9).map(|decimals| labels(10f64.powi(decimals))).find(|labels| labels.is_sorted_by(|a, b| a != b))
}

/// A sweep called `x` takes its branch's name, and the shorthands of LLM serving are spelled out.
fn fuller_name(field: &Field, branch: Option<&str>, kind: DimensionKind, is_language_model: bool) -> Option<String> {
    let is_serving = is_language_model && kind == DimensionKind::Sweep;
    match field.key() {
        _ if field.hint.name.is_some() => None,
        "column 1" if kind != DimensionKind::Sweep => Some("name".to_owned()),
        "c" if is_serving => Some("concurrency".to_owned()),
        "in" if is_serving => Some("input_length".to_owned()),
        "out" if is_serving => Some("output_length".to_owned()),
        key => {
            let words = words::split(branch.filter(|_| words::is_wholly(key, Tag::Axis))?);
            let name = words.iter().filter(|word| !words::lookup(word).has(Tag::Section | Tag::Generic)).join("_");
            (name == "rate" || !(name.is_empty() || Name::of(&name).names_a_measure())).then_some(name)
        }
    }
}

/// Calls the dimensions that nothing names by their kinds, and numbers those that would share a name.
fn name_apart(dimensions: &mut [Dimension], settings: &[&Setting]) {
    let is_anonymous = |index: usize| settings[index].field.is_anonymous;
    for index in 0..dimensions.len() {
        let is_unnamed = |at: usize| is_anonymous(at) && dimensions[at].name.starts_with("variant");
        let is_case = |at: usize| is_unnamed(at) && dimensions[at].kind == DimensionKind::Condition;
        let (dimension, later) = (&dimensions[index], index + 1..dimensions.len());
        let wanted = match () {
            () if is_case(index) && later.clone().any(is_case) => "group",
            () if is_case(index) => "case",
            () if is_unnamed(index) => "variant",
            () => &dimension.name,
        };
        let rivals = || (0..index).chain(later.clone().filter(|other| is_unnamed(index) && !is_anonymous(*other)));
        let name = label::unused(wanted, "_", |name| rivals().any(|other| dimensions[other].name == name));
        let is_shared = dimensions[..index].iter().any(|other| other.label == dimension.label);
        // Numbers that took the name of what holds them have none of their own.
        let is_above = |other: &Dimension| {
            other.kind != DimensionKind::Sweep && words::as_singular(&other.name) == words::as_singular(&dimension.name)
        };
        let is_of_keys = settings[index].field.kind == Kind::Key && dimension.kind == DimensionKind::Sweep;
        if is_of_keys && dimensions.iter().any(is_above) {
            "Setting".clone_into(&mut dimensions[index].label);
        } else if name != dimension.name && (is_unnamed(index) || is_shared) {
            dimensions[index].label = label::of_key(&name);
        }
        dimensions[index].name = name;
    }
}
