//! The settings that are spelled by the keys of a map, the headers of a pivoted table or the files' paths.

use itertools::Itertools;

use super::{Column, Field, Frames, Kind, WORDS};
use crate::gather::{Member, Part};
use crate::model::{DimensionKind, FieldHint, Level, Role};
use crate::names::{ENOUGH, Factor, Name, Tag, Tags, count_distinct, label, parts, revisions, stamp, values, words};
use crate::source::cell::Cell;
use crate::source::{HYDRA_FOLDER, cell};

/// The column or columns that some keys spell. `rows` gives each row's key.
pub fn key_columns<'a>(keys: &[&str], rows: &[usize], parent: &str, pointer: &str, hint: FieldHint) -> Vec<Column<'a>> {
    // `4k` may be 4,000 or 4,096, so it stays 4 in a unit of its own.
    let thousands: Option<Vec<&str>> = keys.iter().map(|key| key.strip_suffix(['k', 'K'])).collect();
    let counted = thousands.filter(|keys| keys.iter().all(|key| key.ends_with(|c: char| c.is_ascii_digit())));
    let counted = counted.map(|keys| key_factors(&keys, "", &hint)).filter(|all| all.len() == 1 && all[0].is_numeric());
    let scale = counted.is_some().then(|| "k".to_owned());
    let factors = counted.unwrap_or_else(|| key_factors(keys, parent, &hint));
    let is_split = factors.len() > 1;
    let column = |factor: Factor| {
        let is_numeric = factor.levels.iter().any(|level| level.as_number().is_some());
        let from_parent = || dimension_name(parent, is_numeric).filter(|_| !is_split);
        let is_short = |name: &String| words::is_cryptic(name) && words::lookup(name) == Tags::default();
        let name = factor.name.clone().filter(|name| !is_short(name)).or_else(from_parent).or(factor.name.clone());
        let fallback = factor.guessed_name();
        let mut field = Field::made(name.as_deref().unwrap_or(fallback), Kind::Key, pointer.to_owned(), hint.clone());
        field.is_anonymous = name.is_none() && hint.name.is_none();
        field.spellings.extend((!parent.is_empty()).then(|| parent.to_owned()));
        field.stated_unit = keys.iter().find_map(|key| match cell::read(key) {
            Cell::Number { unit, .. } if is_numeric => unit,
            _ => scale.clone(),
        });
        let are_indices = || is_numeric || keys.iter().all(|key| stamp::is_stamp(key));
        let is_repeat = factor.is_repeat || (field.name.is_wholly(Tag::Repeat) && are_indices());
        field.implied = is_repeat.then_some((Role::Repeat, "the keys number the runs"));
        // `doc_0001`, `doc_0002` and `sku_67`, `sku_43`, `sku_405` number things, and no amount of anything.
        let is_padded = |key: &&str| key.trim_start_matches(|c: char| !c.is_ascii_digit()).starts_with("00");
        let numbers = factor.levels.iter().filter_map(Level::as_number).filter(|id| id.fract() == 0.0).collect_vec();
        let is_jumbled = factor.is_stated()
            && numbers.len() >= ENOUGH
            && !numbers.is_sorted()
            && !numbers.iter().rev().is_sorted()
            && !values::look_chosen(&numbers);
        let are_ids = is_jumbled || (keys.iter().any(is_padded) && parts::are_consecutive(&factor.levels));
        if are_ids && !is_split && !field.name.says(Tags::SETTING | Tag::Size) {
            field.hint.kind.get_or_insert(DimensionKind::Condition);
        }
        Column::made(field, rows.iter().map(|key| factor.levels[*key].clone()))
    };
    factors.into_iter().map(column).collect()
}

/// Keys are numbers, or a setting with a number, or several such that fill a grid; else they are names.
fn key_factors(keys: &[&str], parent: &str, hint: &FieldHint) -> Vec<Factor> {
    let amount = |key: &&str| match cell::read(key) {
        Cell::Number { value, unit, .. } if !value.is_nan() => Some((Level::Number(value), unit)),
        _ => None,
    };
    let names = || vec![Factor::unnamed(keys.iter().map(|key| cell::unmarked(key).into()).collect())];
    if let Some((levels, units)) = keys.iter().map(amount).collect::<Option<(Vec<_>, Vec<_>)>>()
        && units.iter().all_equal()
    {
        let are_numbers = count_distinct(&levels) == keys.len() && !revisions::are_versions(parent, keys);
        return if are_numbers { vec![Factor::unnamed(levels)] } else { names() };
    }
    let factors = parts::factors(keys);
    match &factors[..] {
        [only] if only.is_stated() && only.count() == keys.len() => factors,
        _ => parts::grid_of_settings(factors).filter(|_| *hint == FieldHint::default()).unwrap_or_else(names),
    }
}

/// `methods`, `by_method` and `method_sweep` all give `method`.
pub fn dimension_name(parent: &str, is_numeric: bool) -> Option<String> {
    let all = words::split(parent);
    // The `second` of `tokens_per_second` is part of a unit.
    let ends_in_unit = Name::of(parent).last_word() == "throughput";
    let after = all.iter().rposition(|word| WORDS.groupers.has(word) && !ends_in_unit).map(|at| at + 1);
    let is_telling = |word: &&String| match words::lookup(word) {
        tags if tags.has(Tag::Generic) => is_numeric && tags.has(Tag::Repeat),
        tags => tags.has(Tag::Repeat | Tag::Condition) || !tags.has(Tag::Section | Tag::Summary),
    };
    let telling = all[after.unwrap_or(0)..].iter().filter(is_telling).cloned().collect_vec();
    let (tags, one) = (words::tags_of(&telling), words::singular(telling.last()?));
    let is_setting = tags.has(if is_numeric { Tags::SETTING | Tag::Size } else { Tag::Category | Tag::Condition });
    let is_name = (after.is_some() || one.is_some() || is_setting) && !Name::of(&telling.join("_")).names_a_measure();
    words::name_of_one(&telling, is_numeric).filter(|_| is_name)
}

/// One column, a row to a document, for each capture and for each part of the paths that varies.
pub fn path_columns<'a>(part: &Part, frames: &Frames) -> Vec<Column<'a>> {
    let mut columns: Vec<Column> = Vec::new();
    for (capture, name) in part.captures.iter().enumerate() {
        let texts: Vec<&str> = part.members.iter().map(|member| member.captured[capture].as_str()).collect();
        let number = |text: &&str| text.parse().ok().filter(|number: &f64| !number.is_nan()).map(Level::Number);
        let numbers: Option<Vec<Level>> = texts.iter().map(number).collect();
        let numbers = numbers.filter(|_| !part.is_joint && !revisions::are_versions(name, &texts));
        let (mut field, captured) = (frames.made_field("path", name, Kind::Path), "captured from the path");
        field.implied = Some(match () {
            () if part.is_joint => (Role::Treatment, "sibling folders hold results of one shape"),
            () if field.name.is_wholly(Tag::Repeat | Tag::Clock | Tag::Id) => (Role::Repeat, captured),
            () if numbers.is_some() => (Role::Sweep, captured),
            () if field.name.head().has(Tag::Condition) => (Role::Condition, captured),
            () => (Role::Treatment, captured),
        });
        columns.push(Column::made(field, numbers.unwrap_or_else(|| texts.into_iter().map(Level::from).collect())));
    }
    let rests: Vec<&str> = part.members.iter().map(|member| member.rest.as_str()).collect();
    let mut factors = if rests.len() > 1 { parts::factors(&rests) } else { Vec::new() };
    // The whole name settles what its parts cannot: `a-1` and `a_1`, or one name with two endings.
    let key = |row: usize| {
        let recording = part.members[row].document.recording.as_ref().map(|recording| &recording.folder);
        (&part.members[row].captured, recording, factors.iter().map(|factor| &factor.levels[row]).collect::<Vec<_>>())
    };
    if count_distinct((0..rests.len()).map(key)) < rests.len() {
        let levels = part.members.iter().map(|member| member.document.source.path.as_str().into()).collect();
        factors.push(Factor { name: Some("file".to_owned()), is_repeat: false, levels });
    }
    weigh_against_settings(&mut factors, &part.members);
    for factor in factors {
        columns.push(path_column(frames, factor, &columns));
    }
    columns
}

/// The column of one part of the paths, under a name that no other has.
pub fn path_column<'a>(frames: &Frames, factor: Factor, others: &[Column]) -> Column<'a> {
    let wanted = factor.name.as_deref().unwrap_or_else(|| factor.guessed_name());
    let name = label::unused(wanted, "_", |name| others.iter().any(|column| column.field.key() == name));
    let implied = factor.is_repeat.then_some((Role::Repeat, "only a number or a time tells these files apart"));
    let field = Field { is_anonymous: factor.name.is_none(), implied, ..frames.made_field("path", &name, Kind::Path) };
    Column::made(field, factor.levels)
}

/// Whether a folder's number or time marks a repeat depends on what is known of how each run was set up.
fn weigh_against_settings(factors: &mut [Factor], members: &[Member]) {
    if members.iter().any(|member| member.document.lacks_settings && member.setups.is_empty()) {
        // Trainings that only a time or a hash tells apart may have had any settings.
        let are_numbered = factors.iter().any(|factor| factor.is_repeat && factor.is_numeric());
        for factor in factors.iter_mut().filter(|factor| factor.is_repeat && !are_numbered) {
            (factor.name, factor.is_repeat) = (Some("log".to_owned()), false);
        }
        return;
    }
    let saved = |member: &Member| {
        let files = member.setups.iter().filter(|(_, setup)| setup.may_be_settings);
        Some(files.map(|(_, setup)| setup.source.sha256.clone()).collect::<Vec<_>>()).filter(|files| !files.is_empty())
    };
    // Where the settings tell all runs apart, the folders that Lightning and Hydra make up add nothing.
    if count_distinct(members.iter().filter_map(saved)) == members.len() {
        let is_hydra = |member: &Member| member.setups.iter().any(|(_, file)| file.source.path.contains(HYDRA_FOLDER));
        let are_made_up = members.iter().all(is_hydra);
        for factor in factors {
            factor.is_repeat |= are_made_up || (factor.is_numeric() && factor.name.as_deref() == Some("version"));
        }
    }
}
