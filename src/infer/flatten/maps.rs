//! Objects whose keys are data: each key is a level, and its value a record.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::lists::{POINT, has_error};
use super::{Entries, Flattener, Item, KeyPath, Scope, WORDS, keys};
use crate::gather::outline::{self, Outline, is_container};
use crate::model::{FieldHint, Role};
use crate::names::{
    ENOUGH, Factor, Lean, MANY, Name, REACH, SAMPLE, SEVERAL, Tag, Tags, a_third, mostly, parts, values, words,
};
use crate::source::cell::Cell;
use crate::source::{Key, Node, cell};

/// Past this many keys, scalars are no record's fields.
const WIDEST: usize = 256;

/// The sets of entries, of so many objects, that are levels of one dimension.
pub fn find<'a>(flattener: &Flattener, path: &KeyPath, entries: &Entries<'a>, objects: usize) -> Vec<Vec<usize>> {
    let sample =
        |items: &Vec<Item<'a>>| items.iter().step_by(items.len().div_ceil(ENOUGH)).map(|item| item.1).collect();
    let (samples, role) = (entries.values().map(sample).collect_vec(), flattener.frames.hint_at(&path.of_keys()).role);
    let is_stated =
        role.is_some_and(|role| role.dimension_kind().is_some() || matches!(role, Role::Repeat | Role::Request));
    if !is_stated && [role, path.hint().role].contains(&Some(Role::Metric)) {
        return Vec::new();
    }
    let data = data_keys(entries, &samples, objects);
    let mut maps = data.map_or_else(|| infer(flattener, path, entries, &samples), |data| vec![data]);
    if is_stated && maps.is_empty() {
        let nested = samples.iter().positions(|nodes| nodes.iter().any(|node| is_container(node))).collect_vec();
        maps.push(if nested.is_empty() { (0..samples.len()).collect() } else { nested });
    }
    maps
}

pub fn key<'a>(entries: &Entries<'a>, entry: usize) -> &'a str {
    entries.get_index(entry).map_or("", |(key, _)| key)
}

fn is_nested(sample: &[&Node]) -> bool {
    sample.iter().any(|node| is_container(node) || is_table(node))
}

fn infer(flattener: &Flattener, path: &KeyPath, entries: &Entries, samples: &[Vec<&Node>]) -> Vec<Vec<usize>> {
    let key = |entry: &usize| key(entries, *entry);
    let (nested, scalars): (Vec<usize>, Vec<usize>) = (0..samples.len()).partition(|entry| is_nested(&samples[*entry]));
    let has_recipes = flattener.frames.dialects.iter().any(|dialect| !dialect.recipes.is_empty());
    let inherited = FieldHint { role: path.hint().role, ..FieldHint::default() };
    let is_described = |key: &str| has_recipes && flattener.enter(path, &key.into()).hint() != inherited;
    // Beside `build`, `run` is a phase.
    let has_phases = || nested.iter().take(REACH).map(key).any(|key| words::is_phase(key) && !is_generic(key));
    let is_section = |key: &str| words::is_wholly(key, Tag::Summary | Tag::Config | Tag::Slo);
    let is_heading = |key: &str| is_section(key) || (is_generic(key) && !(words::is_phase(key) && has_phases()));
    let open = nested.iter().copied().filter(|at| !is_heading(key(at)) && !is_described(key(at))).collect_vec();
    let outline = |entry: &usize, by_depth| Outline::of(samples[*entry].iter().copied(), by_depth);
    let outlines = open.iter().map(|entry| outline(entry, true)).collect_vec();
    let is_sole = samples.len() == 1 && keys::dimension_name(path.last_key(), false).is_some();
    let (mut maps, mut loners) = (Vec::<Vec<usize>>::new(), Vec::new());
    let siblings = open.iter().map(|entry| (key(entry), &samples[*entry][..])).collect_vec();
    for set in regroup(outline::cluster(&outlines), &siblings) {
        let fullest = set.iter().map(|member| &outlines[*member]).max_by_key(|outline| outline.leaves.len());
        let (Some(inner), set) = (fullest, set.iter().map(|member| open[*member]).collect_vec()) else { continue };
        let is_bare = inner.leaves.len() <= SEVERAL && (inner.leaves.is_empty() || inner.has_failure());
        if (is_bare && !inner.has_results())
            || matches!(set[..], [one] if samples[one].iter().all(|node| has_error(node)))
        {
            loners.extend(set);
        } else if (set.len() > 1 || is_sole) && are_levels(path, &set.iter().map(key).collect_vec(), inner) {
            maps.push(set);
        }
    }
    // A level that failed holds only an error, a word or nothing.
    let is_word = |text: &str| matches!(cell::read(text), Cell::Failed(_) | Cell::Missing);
    let is_blank = |entry: &usize| {
        samples[*entry].iter().all(|node| matches!(node, Node::Null) || node.as_text().is_some_and(is_word))
            && !words::tags(key(entry)).has(Tag::Failure | Tag::Status)
    };
    if let Some(map) = maps.iter_mut().max_by_key(|map| map.len()) {
        let is_whole = map.len() + loners.len() == nested.len() && scalars.iter().all(is_blank);
        map.extend(loners.into_iter().filter(|entry| is_whole || outline(entry, false).has_failure()));
        map.extend(scalars.into_iter().filter(|_| is_whole));
    }
    maps
}

fn is_table(node: &Node) -> bool {
    matches!(node, Node::Array(rows) if matches!(rows.first(), Some(Node::Numbers(row)) if row.len() <= POINT.len()))
}

/// `results` and `raw_data` are headings, but `full` and `test` may be levels.
fn is_generic(key: &str) -> bool {
    words::is_wholly(key, Tag::Generic) && !WORDS.possible_levels.has(key)
}

/// Of very many keys of scalars, those that are ids or names, and not the fields of a wide record.
fn data_keys(entries: &Entries, samples: &[Vec<&Node>], objects: usize) -> Option<Vec<usize>> {
    samples.iter().filter(|sample| !is_nested(sample)).nth(WIDEST)?;
    let rare = entries.values().positions(|items| items.len() * MANY < objects).collect_vec();
    let keys = entries.keys().collect_vec();
    let measures = outline::spread(&keys).filter(|key| Name::of(key).names_a_measure()).count();
    let has_texts = outline::spread(samples).flatten().any(|node| matches!(node, Node::Text(_) | Node::Bool(_)));
    let is_map = objects * MANY < samples.len() && measures <= SEVERAL && !has_texts;
    if rare.len() > WIDEST { Some(rare) } else { is_map.then(|| (0..samples.len()).collect()) }
}

/// Whether the keys of alike containers are levels, and not the names of settings, quantities or separate sweeps.
fn are_levels(path: &KeyPath, keys: &[&str], inner: &Outline) -> bool {
    let holds_setup = |key: &&str| Scope::Plain.enter(key) != Scope::Plain && !words::tags(key).has(Tag::Variant);
    let is_setup = path.inner_scope() != Scope::Plain || keys.iter().all(holds_setup);
    if !inner.has_numbers() || (is_setup && !inner.has_results()) {
        return false;
    }
    let names = outline::spread(keys).map(|key| Name::of(key)).collect_vec();
    (keys.iter().any(|key| words::has_digit(key)) || !are_sweeps(&names, inner)) && !are_quantities(keys, &names, inner)
}

/// `{"load": […], "rate": […]}`
fn are_sweeps(names: &[Name], inner: &Outline) -> bool {
    let is_setting =
        |name: &Name| name.is_wholly(Tags::SETTING | Tag::Size | Tag::Generic) || *name.key_words == ["rate"];
    let is_section = |name: &Name| name.says(Tag::Section) || is_setting(name);
    let is_swept = |leaf: Name| {
        let is_named_above = names.iter().flat_map(|name| &*name.key_words).any(|word| leaf.key_words.contains(word));
        leaf.says(Tag::Axis) || *leaf.key_words == ["value"] || (is_named_above && !leaf.names_a_measure())
    };
    let are_said = names.iter().all(|name| name.says(Tag::Section) && !name.says(Tag::Variant));
    names.iter().all(is_section) && (are_said || inner.leaves.iter().map(|(key, _)| Name::of(key)).any(is_swept))
}

/// `{"latency": {"mean": …}, "memory": {"mean": …}}`
fn are_quantities(keys: &[&str], names: &[Name], inner: &Outline) -> bool {
    let is_named = |(key, node): &(&str, &Node)| {
        let name = Name::parse(&[key], matches!(node, Node::Numbers(_)));
        let is_telling = !name.words.is_empty() && !name.is_wholly(Tag::Time | Tag::Part | Tag::Ratio);
        !matches!(node, Node::Text(_) | Node::Bool(_)) && is_telling && name.lean() == Lean::Measure
    };
    let is_quantity = |name: &Name| {
        let is_numbered = name.key_words.iter().any(|word| words::number(word).is_some());
        let is_amount =
            name.names_a_measure() || name.part.is_some() || name.is_wholly(Tag::Size | Tag::Part | Tag::Count);
        is_amount && !is_numbered && !name.says(Tag::Variant | Tag::Ratio)
    };
    let describes = Tag::Count | Tag::Size | Tag::UnitName | Tag::Part;
    let is_statistic = |key: &str| Name::parse(&[key], true).is_bare || Name::of(key).says(describes);
    // `read` and `write` are two cases, but beside `total` or `latency` they are parts of one.
    let is_whole = |name: &Name| name.names_a_measure() || name.says(Tag::Spare | Tag::Size) || name.has_word("other");
    let are_parts = names.iter().any(is_whole) && inner.leaves.iter().all(|(key, _)| is_statistic(key));
    let quantities = names.iter().filter(|name| is_quantity(name) && (are_parts || name.names_a_measure())).count();
    let is_by_number = || keys.len() > 1 && parts::factors(keys).iter().all(Factor::is_stated);
    let has_unit =
        |name: &Name| name.unit.is_some() && is_quantity(name) && !words::has_digit(&name.key_words.concat());
    names.iter().all(|name| name.part.is_some())
        || names.iter().all(has_unit)
        || (a_third(quantities, names.len()) && !inner.leaves.iter().any(is_named) && !is_by_number())
}

/// An entry's key, and its value in a few objects.
type Sibling<'a> = (&'a str, &'a [&'a Node]);

/// Joins the sets of siblings that measure the same, then parts those that sweep different settings.
pub fn regroup(alike: Vec<Vec<usize>>, siblings: &[Sibling]) -> Vec<Vec<usize>> {
    if siblings.len() > REACH || siblings.len() < 2 {
        return alike;
    }
    let measure_the_same = |a: &BTreeSet<String>, b: &BTreeSet<String>| {
        let shared = a.intersection(b).count();
        (a == b && !a.is_empty()) || (shared > 1 && mostly(shared, a.len().min(b.len())))
    };
    let are_several = alike.len() > 1;
    let of_set = |set: Vec<usize>| {
        let nodes = || set.iter().flat_map(|sibling| siblings[*sibling].1).copied();
        let may_be_rivals = are_several && set.iter().any(|sibling| may_be_rival(siblings[*sibling].0));
        let may_be_rivals = may_be_rivals && Outline::of(nodes(), false).has_results();
        (nodes().filter(|_| may_be_rivals).flat_map(|node| quantities(node, 1)).collect(), set)
    };
    let by_axis = |set: Vec<usize>| {
        if set.len() < 2 {
            return vec![set];
        }
        let axes = |(key, nodes): Sibling| BTreeSet::from_iter(nodes.iter().flat_map(|node| axes(key, node)));
        let marked = set.iter().map(|sibling| (axes(siblings[*sibling]), vec![*sibling]));
        let (others, swept): (Vec<_>, Vec<_>) = marked.partition(|(axes, _)| axes.is_empty());
        let mut sweeps = connected(swept, |a, b| !a.is_disjoint(b));
        sweeps.extend((sweeps.len() > 1).then(|| others.into_iter().flat_map(|(_, set)| set).collect()));
        if sweeps.len() > 1 { sweeps } else { vec![set] }
    };
    connected(alike.into_iter().map(of_set).collect(), measure_the_same).into_iter().flat_map(by_axis).collect()
}

/// Joins the sets whose marks are linked, directly or through others.
fn connected<M>(sets: Vec<(M, Vec<usize>)>, are_linked: impl Fn(&M, &M) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<(M, Vec<usize>)>> = Vec::new();
    for set in sets {
        let linked = groups.extract_if(.., |group| group.iter().any(|(mark, _)| are_linked(mark, &set.0))).concat();
        groups.push(linked.into_iter().chain([set]).collect());
    }
    groups.into_iter().map(|group| group.into_iter().flat_map(|(_, set)| set).sorted().collect()).sorted().collect()
}

fn may_be_rival(key: &str) -> bool {
    let name = Name::of(key);
    let qualifies = Tags::SETTING | Tag::Part | Tag::Work | Tag::Size | Tag::Count | Tag::Section | Tag::Limit;
    !name.tags.has(qualifies | Tag::Outcome) && !name.names_a_measure() && name.part.is_none() && !words::is_phase(key)
}

/// The paths to the measurements in an object and in the objects within it.
fn quantities(node: &Node, depth: usize) -> Vec<String> {
    let of_entry = |(key, value): (&Key, &Node)| match value {
        _ if value.as_text().is_none() && Name::of(key).lean() == Lean::Measure => vec![key.to_lowercase()],
        _ if depth < SEVERAL => quantities(value, depth + 1).iter().map(|path| format!("{key}/{path}")).collect(),
        _ => Vec::new(),
    };
    node.entries().take(SAMPLE).flat_map(of_entry).collect()
}

/// The settings that vary within a container: along its records, in an array of levels, or in its keys.
fn axes(key: &str, node: &Node) -> Vec<String> {
    let swept = |key: &str, levels: &[f64]| {
        let name = Name::of(key);
        let is_chosen = || values::look_chosen(levels) && !name.says(Tag::Repeat | Tag::Id | Tag::Count);
        let is_setting = name.lean() == Lean::Setting || (name.lean() != Lean::Measure && is_chosen());
        (is_setting && !levels.iter().all_equal()).then(|| words::as_singular(key))
    };
    match node {
        Node::Numbers(levels) if levels.is_sorted() => Vec::from_iter(swept(key, levels)),
        Node::Array(records) if let Some(Node::Object(first)) = records.first() => {
            let levels =
                |key| records.iter().take(SAMPLE).filter_map(|record| record.get(key)?.as_number()).collect_vec();
            first.keys.iter().take(REACH).filter_map(|key| swept(key, &levels(key))).collect()
        }
        Node::Object(object) if object.keys.iter().take(REACH).all(|key| words::has_digit(key)) => {
            let factors = parts::factors(&object.keys.iter().take(REACH).map(|key| &**key).collect_vec());
            let stated = factors.into_iter().filter(|factor| factor.is_stated() && !factor.is_repeat);
            let grouper = keys::dimension_name(key, true).filter(|_| WORDS.groupers.has_any(&words::split(key)));
            let is_setting = |name: &String| words::lookup(name).has(Tags::SETTING | Tag::Size);
            stated.filter_map(|factor| factor.name).filter(is_setting).chain(grouper).collect()
        }
        Node::Object(object) => {
            let lists = object.iter().take(REACH).filter(|(_, node)| node.as_object().is_none());
            lists.flat_map(|(key, node)| axes(key, node)).collect()
        }
        _ => Vec::new(),
    }
}
