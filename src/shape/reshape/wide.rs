//! Finds the columns of a wide table that are one field at several levels: `1, 2, 4` or `torch_ms, triton_ms`.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::is_named_measure;
use super::melt::{Melt, Spread};
use crate::model::{Role, stats, unit};
use crate::shape::frame::{Column, Data, Frames, Kind, Scope, reading};
use crate::shape::naming::sense::{self, Lean};
use crate::shape::naming::{Name, Tag, Tags, words};
use crate::source::Key;
use crate::source::cell::{self, Cell};

/// The columns that are still free, with their positions.
type Free<'a, 'b> = [(usize, &'b Column<'a>)];

/// Melts by each rule in turn, the surest first.
pub fn melt(frames: &mut Frames, frame: usize) {
    let rules: [fn(&Free) -> Vec<Melt>; 5] = [stated, numbered, by_prefix, by_suffix, by_key];
    let are_metrics = frames.hint_at("{column}").role == Some(Role::Metric);
    for (rank, rule) in rules.into_iter().enumerate().take(if are_metrics { 1 } else { usize::MAX }) {
        let is_free = |(_, column): &(usize, &Column)| {
            let field = &column.field;
            rank == 0
                || (field.kind == Kind::Value
                    && field.scope != Scope::Config
                    && field.hint.role.is_none()
                    && field.hint.name.is_none()
                    && field.shares.is_none())
        };
        let free: Vec<(usize, &Column)> = frames.all[frame].columns.iter().enumerate().filter(is_free).collect();
        let melts = if free.len() > 1 { rule(&free) } else { return };
        let taken: FxHashSet<usize> = melts.into_iter().flat_map(|melt| melt.apply(frames, frame)).collect();
        let mut index = 0..;
        frames.all[frame].columns.retain(|_| index.next().is_some_and(|index| !taken.contains(&index)));
    }
}

fn levels(spreads: &[Spread]) -> IndexSet<&str> {
    spreads.iter().map(|spread| spread.level.as_str()).collect()
}

fn with_key(container: &[Key], words: &[String]) -> Vec<Key> {
    container.iter().cloned().chain((!words.is_empty()).then(|| words.join("_").into())).collect()
}

/// A recipe gives each column its level.
fn stated(free: &Free) -> Vec<Melt> {
    let spread = |(index, column): &(usize, &Column)| {
        let (field, level) = (&column.field, column.field.hint.level.clone()?);
        let part = field.name.part.iter().map(|part| part.name().into());
        Some(Spread {
            column: *index,
            level,
            keys: [field.hint.name.as_deref().unwrap_or("value").into()].into_iter().chain(part).collect(),
        })
    };
    let spreads: Vec<Spread> = free.iter().filter_map(spread).collect();
    if spreads.is_empty() { Vec::new() } else { vec![Melt { spreads, ..Melt::default() }] }
}

/// Keys that are a number, or hold a setting with its number.
fn numbered(free: &Free) -> Vec<Melt> {
    let mut by_setting: IndexMap<String, Vec<Spread>> = IndexMap::new();
    for (index, column) in free.iter().filter(|(_, column)| {
        (column.field.scope == Scope::Plain || words::number(column.field.key()).is_some())
            && column.field.key().contains(|c: char| c.is_ascii_digit())
    }) {
        if let Some((setting, level, keys)) = take_number(column) {
            by_setting.entry(setting).or_default().push(Spread { column: *index, level, keys });
        }
    }
    let is_sweep = |(setting, spreads): &(String, Vec<Spread>)| {
        let is_known = setting.is_empty() || words::lookup(setting).has(Tags::SETTING | Tag::Repeat);
        levels(spreads).len() >= if is_known && setting.len() != 1 { 2 } else { 3 }
    };
    let melt = |(_, spreads): (String, Vec<Spread>)| {
        let parent = spreads[0].keys.last().filter(|_| spreads.iter().all(|own| own.keys == spreads[0].keys)).cloned();
        Melt { spreads, parent, is_unsure: false }
    };
    by_setting.into_iter().filter(is_sweep).map(melt).collect()
}

/// The setting's name, the level as spelled, and the keys that are left.
fn take_number(column: &Column) -> Option<(String, String, Vec<Key>)> {
    let (field, key) = (&column.field, column.field.key());
    if field.name.part.is_none() && matches!(cell::read(key), Cell::Number { .. }) {
        return Some((String::new(), key.to_owned(), field.container().to_vec()));
    }
    let mut words = words::split(key);
    let is_setting = |name: &str| words::lookup(name).has(Tags::SETTING | Tag::Size | Tag::Repeat);
    let stated = |at: usize| {
        let word = words[at].as_str();
        let (name, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
        match (name, at.checked_sub(1).map(|before| words[before].as_str())) {
            ("", _) if words::number(word).is_none() => {
                let name = word.trim_start_matches(|c: char| c.is_ascii_digit());
                is_setting(name).then(|| (name.to_owned(), at..at + 1))
            }
            ("", Some(before)) if is_setting(before) => Some((before.to_owned(), at - 1..at + 1)),
            ("", _) if words.get(at + 1).is_some_and(|next| is_setting(next)) => {
                Some((words[at + 1].clone(), at..at + 2))
            }
            ("", Some(_))
                if Name::of(key).names_a_measure()
                    && !words.contains(&"at".to_owned())
                    && !words.contains(&"top".to_owned()) =>
            {
                Some((String::new(), at..at + 1))
            }
            ("", _) => None,
            _ => (words::number(digits).is_some() && (is_setting(name) || matches!(name, "b" | "c" | "t")))
                .then(|| (name.to_owned(), at..at + 1)),
        }
    };
    let (setting, range) = (0..words.len()).find_map(stated).filter(|_| column.data.is_numeric())?;
    let level = words.drain(range).collect::<Vec<_>>().join("_");
    let keys = with_key(field.container(), &words);
    let name = Name::parse(&keys, false);
    let is_measured = sense::lean(&name) == Lean::Measure
        || (words.is_empty() && (name.names_a_measure() || !column.data.is_whole()));
    is_measured.then_some((setting, level, keys))
}

/// Whether words could name a variant: they say nothing of what is measured, nor of which part of the work.
fn is_level(words: &[String]) -> bool {
    let terms = words::terms(words);
    let tags = Tags::union(terms.iter().copied());
    let name = Name::of(&words.join("_"));
    let qualifies = Tag::Part
        | Tag::Count
        | Tag::Size
        | Tag::Output
        | Tag::Spare
        | Tag::Client
        | Tag::Limit
        | Tag::Summary
        | Tag::Generic;
    !words.is_empty()
        && name.part.is_none()
        && name.unit.is_none()
        && !tags.has(Tags::MEASURE)
        && !words.iter().any(|word| word == "per")
        && ((tags.has(Tag::Variant) && !tags.has(Tag::Count))
            || !tags.has(qualifies | Tags::SETTING | Tag::Repeat | Tag::Id | Tag::Clock))
}

fn is_variant(level: &str) -> bool {
    // These also say whose memory or time it is.
    words::tags(level).has(Tag::Variant)
        && !matches!(level, "cpu" | "gpu" | "cuda" | "new" | "cached" | "q" | "python" | "before" | "after")
}

fn by_prefix(free: &Free) -> Vec<Melt> {
    by_affix(free, true)
}

fn by_suffix(free: &Free) -> Vec<Melt> {
    by_affix(free, false)
}

/// Keys that share a measurement's name and differ in a variant's: `torch_ms`, `triton_ms`.
fn by_affix(free: &Free, is_prefix: bool) -> Vec<Melt> {
    let mut by_rest: IndexMap<Vec<Key>, Vec<Spread>> = IndexMap::new();
    for (index, column) in free.iter().filter(|(_, own)| {
        own.data.is_numeric() && !own.field.name.is_bare && sense::lean(&own.field.name) == Lean::Measure
    }) {
        let words = words::split(column.field.key());
        let cut = |length: usize| {
            if is_prefix {
                words.split_at(length)
            } else {
                Some(words.split_at(words.len() - length)).map_or((&[][..], &[][..]), |(rest, level)| (level, rest))
            }
        };
        let keeps_meaning = |length: &usize| {
            is_level(cut(*length).0) && Name::of(&cut(*length).1.join("_")).unit == column.field.name.unit
        };
        let lengths: Vec<usize> = (1..words.len().min(6)).take_while(keeps_meaning).collect();
        for (level, rest) in lengths.into_iter().rev().map(cut) {
            let keys = with_key(column.field.container(), rest);
            by_rest.entry(keys.clone()).or_default().push(Spread { column: *index, level: level.join("_"), keys });
        }
    }
    by_rest.retain(|_, spreads| spreads.len() > 1);
    // Of two cuts of one key, the one that more keys share wins, then the one that leaves more to the measurement.
    by_rest.sort_by_cached_key(|keys, spreads| std::cmp::Reverse((spreads.len(), keys.last().map(|key| key.len()))));
    let mut taken = FxHashSet::default();
    let mut sets: Vec<Vec<Spread>> = by_rest
        .into_values()
        .filter(|set| {
            set.iter().all(|own| !taken.contains(&own.column)) && {
                taken.extend(set.iter().map(|own| own.column));
                true
            }
        })
        .collect();
    let Some(widest) = sets.first().cloned() else { return Vec::new() };
    let known = levels(&widest);
    sets.retain(|set| set.iter().all(|own| known.contains(own.level.as_str())));
    let quantities: FxHashSet<String> = sets.iter().map(|set| Name::parse(&set[0].keys, false).quantity()).collect();
    let is_compared = sets.iter().any(|set| has_ratio(free, set));
    let is_named = known.iter().any(|level| is_variant(level) || words::tags(level).has(Tag::Switch));
    let is_grid = quantities.len() > 1 && known.iter().all(|level| words::tags(level) == Tags::default());
    let mut spreads = sets.concat();
    spreads.sort_by_key(|spread| spread.column);
    if is_compared || is_named || is_grid {
        vec![Melt { spreads, parent: None, is_unsure: !is_compared && !is_named }]
    } else {
        Vec::new()
    }
}

/// Whether another column is the ratio of two of these, which shows that the author compares them.
fn has_ratio(free: &Free, set: &[Spread]) -> bool {
    let first =
        |index: usize| free.iter().find(|(own, _)| *own == index).and_then(|(_, column)| column.data.finite().next());
    let values: Vec<f64> = set.iter().take(8).filter_map(|spread| first(spread.column)).collect();
    let ratios = free
        .iter()
        .filter(|(_, own)| own.field.name.tags.has(Tags::DERIVED))
        .filter_map(|(_, own)| own.data.finite().next());
    let fits = |stored: f64, ratio: f64| {
        [ratio, (ratio - 1.0) * 100.0, (1.0 - ratio) * 100.0]
            .iter()
            .any(|own| (stored - own).abs() <= 0.006 + own.abs() * 0.01)
    };
    ratios.take(8).any(|stored| values.iter().any(|a| values.iter().any(|b| a != b && fits(stored, a / b))))
}

/// Keys that name no measurement at all, beside each other in one object or table.
fn by_key(free: &Free) -> Vec<Melt> {
    let mut by_container: IndexMap<&[Key], Vec<(usize, &Column)>> = IndexMap::new();
    for (index, column) in free
        .iter()
        .filter(|(_, own)| own.data.is_numeric() && own.field.scope == Scope::Plain && !own.field.keys.is_empty())
    {
        by_container.entry(column.field.container()).or_default().push((*index, column));
    }
    let mut melts: Vec<Melt> = Vec::new();
    for (container, columns) in by_container {
        let Some(melt) = bare_columns(free, container, &columns) else { continue };
        let shares_levels = |own: &&mut Melt| levels(&own.spreads).contains(melt.spreads[0].level.as_str());
        match melts.iter_mut().take(16).find(shares_levels) {
            Some(own) => {
                own.spreads.extend(melt.spreads);
                own.is_unsure &= melt.is_unsure && !Name::parse(container, false).names_a_measure();
            }
            None => melts.push(melt),
        }
    }
    melts
}

fn looks_chosen(column: &Column) -> bool {
    let mut levels = stats::sorted(&column.data.finite().take(512).collect::<Vec<_>>());
    levels.dedup();
    reading::look_chosen(&levels)
}

fn bare_columns(free: &Free, container: &[Key], columns: &Free) -> Option<Melt> {
    let subject = Name::parse(container, false);
    let is_under_measure =
        subject.names_a_measure() || columns[0].1.field.branch.iter().any(|key| Name::of(key).names_a_measure());
    let is_measured = |column: &Column| {
        is_under_measure
            || matches!(column.data, Data::Arrays(_))
            || column.field.stated_unit.is_some()
            || (!column.data.is_whole() && !looks_chosen(column))
            || is_variant(column.field.key())
    };
    let says_nothing = |key: &str| {
        let name = Name::of(key);
        name.part.is_none()
            && !name.names_a_measure()
            && !name.own.has(Tag::Count | Tag::Size | Tag::Spare | Tag::Part | Tag::Limit)
    };
    let first = columns
        .iter()
        .find(|(_, own)| is_level(&words::split(own.field.key())) && is_measured(own))
        .map(|(index, _)| *index);
    let is_bare = |(index, column): &&(usize, &Column)| {
        let key = column.field.key();
        let is_measured = |column: &Column| {
            is_measured(column) || (first.is_some_and(|first| first < *index) && !looks_chosen(column))
        };
        (is_level(&words::split(key)) || (subject.names_a_measure() && says_nothing(key)))
            && is_measured(column)
            && (words::number(key).is_none() || column.field.name.part.is_none())
    };
    let (bare, named): (Vec<&(usize, &Column)>, Vec<_>) = columns.iter().partition(is_bare);
    let spreads: Vec<Spread> = bare
        .iter()
        .map(|(index, column)| {
            let part = column
                .field
                .name
                .part
                .iter()
                .filter(|_| column.field.stated_unit.is_some() || column.field.implied.is_some())
                .filter(|part| part.is_spread())
                .map(|part| part.name().into());
            Spread {
                column: *index,
                level: column.field.key().to_owned(),
                keys: container.iter().cloned().chain(part).collect(),
            }
        })
        .collect();
    if levels(&spreads).len() < 2 {
        return None;
    }
    let is_sure = spreads.iter().any(|own| is_variant(&own.level) || words::tags(&own.level).has(Tag::Switch))
        || has_ratio(free, &spreads);
    let is_other_result = |(_, column): &&(usize, &Column)| {
        let own = Name::of(column.field.key());
        !own.tags.has(Tags::DERIVED)
            && (own.names_a_measure() && is_named_measure(column) && !looks_chosen(column)
                || (is_under_measure && own.own.has(Tag::Part))
                || own.part.is_some())
    };
    let sizes = bare
        .iter()
        .filter(|(_, own)| own.field.name.part.is_none())
        .filter_map(|(_, column)| stats::median(&column.data.finite().take(256).map(f64::abs).collect::<Vec<_>>()));
    let span = stats::extent(sizes).map_or(f64::INFINITY, |(least, most)| most / least);
    let are_alike = span <= if bare.len() > 5 { 1e4 } else { 200.0 };
    let is_one_unit = bare
        .iter()
        .filter_map(|(_, own)| own.field.stated_unit.as_deref())
        .map(|unit| if unit::is_time(unit) { "s" } else { unit })
        .collect::<FxHashSet<_>>()
        .len()
        <= 1;
    let others = named.into_iter().filter(is_other_result).count();
    let is_pivoted =
        is_one_unit && ((is_sure && others <= bare.len()) || (others == 0 && (is_under_measure || are_alike)));
    is_pivoted.then(|| Melt {
        spreads,
        parent: container.last().cloned(),
        is_unsure: (!is_sure || span > 1e4) && container.is_empty() && !bare.iter().all(|(_, own)| own.data.is_array()),
    })
}
