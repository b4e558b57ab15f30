//! Arrays that start a grain: lists of records, tables of rows, pairs and matrices.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::NONE;
use super::{Column, Entries, Flattener, Item, KeyPath, Record, Scope, Trail, WORDS, leaf};
use crate::gather::outline::Outline;
use crate::infer::grouped;
use crate::model::Over;
use crate::names::{ENOUGH, REACH, Tag, a_third, half, values, words};
use crate::source::{Key, Node};

/// The keys given to the cells of a point, which has no more of them.
pub const POINT: [&str; 4] = ["x", "value", "value 2", "value 3"];

impl<'a> Flattener<'a> {
    /// Lists of objects. Records of unlike kinds get a frame each, and a header or footer joins the grain above.
    pub fn records(&mut self, path: &KeyPath, lists: &[Item<'a>]) {
        let records = self.listed(path, lists);
        let is_one_kind = self.are_of_one_kind && path.frame == 0;
        let kinds = if is_one_kind || records.len() <= lists.len() { vec![records] } else { split_kinds(records) };
        let has_no_block = |kind: &[Record]| kind.iter().all(|record| record.rows == 1);
        let is_single = |kind: &[Record]| has_no_block(kind) && kind.is_sorted_by(|a, b| a.parent != b.parent);
        let tables = kinds.iter().filter(|kind| !is_single(kind)).count();
        for kind in kinds.into_iter().filter(|kind| !kind.is_empty()) {
            if tables > 0 && is_single(&kind) {
                let mut spots = vec![NONE; self.frames.all[path.frame].len()];
                kind.iter().for_each(|record| spots[record.parent as usize] = record.spot);
                let path = KeyPath { trail: Trail::of(spots), ..path.clone() };
                self.visit(&path, kind.iter().map(|record| (record.parent, record.node)).collect());
            } else {
                let (inner, items) = self.descend(path, kind);
                self.frames.all[inner.frame].is_partial = tables > 1;
                self.visit(&inner, items);
            }
        }
    }

    /// The items of some lists, each with its spot. What is no list is its own only item.
    fn listed(&mut self, path: &KeyPath, lists: &[Item<'a>]) -> Vec<Record<'a>> {
        let mut records = Vec::new();
        for (parent, list) in lists.iter().copied() {
            let (is_list, mut index) = (matches!(list, Node::Array(_)), 0);
            for node in if is_list { items(list) } else { std::slice::from_ref(list) } {
                let (rows, at) = (node.block_len().unwrap_or(1) as u32, is_list.then_some(index));
                if !matches!(node, Node::Null) {
                    let spot = self.frames.places.several_below(&path.trail, parent as usize, "", at, rows);
                    records.push(Record { parent, spot, rows, node });
                }
                index += rows as usize;
            }
        }
        records
    }

    /// Reads arrays of rows as records with these keys, if each row has as many values.
    pub fn table(&mut self, path: &KeyPath, lists: &[Item<'a>], header: &[Key], has_header_row: bool) -> bool {
        let lists = lists.iter().copied().filter(|(_, list)| !items(list).is_empty()).collect_vec();
        let mut rows = lists.iter().flat_map(|(_, list)| &items(list)[usize::from(has_header_row)..]).peekable();
        if rows.peek().is_none() || rows.any(|row| width(row) != Some(header.len())) {
            return false;
        }
        let (mut records, mut previous) = (self.listed(path, &lists), None);
        records.retain(|record| previous.replace(record.parent) == Some(record.parent) || !has_header_row);
        let (inner, rows) = self.descend(path, records);
        for (position, key) in header.iter().enumerate() {
            let cells = rows.iter().map(|(_, row)| cell_at(row, position)).collect_vec();
            let items = (0..).zip(cells.iter().map(|cell| &**cell)).collect_vec();
            let path = self.enter(&inner, key);
            let field = self.field(&path, path.hint(), false);
            let trail = Trail { suffix: format!("/{position}"), ..inner.trail.clone() };
            let columns = leaf::scalars(field, &items, cells.len(), trail, &mut self.frames.places);
            self.frames.all[inner.frame].columns.extend(columns);
        }
        true
    }

    /// Takes arrays of arrays that are a table, a list of points or a matrix. Ragged ones are only samples.
    pub fn nested_arrays(&mut self, path: &KeyPath, lists: &[Item<'a>]) -> bool {
        let rows = || lists.iter().flat_map(|(_, list)| items(list));
        let Ok(Some(length @ 2..)) = rows().map(width).all_equal_value() else { return false };
        let are_lists = lists.iter().all(|(_, list)| matches!(list, Node::Array(_) | Node::Null));
        if !are_lists || path.scope != Scope::Plain || path.hint().over == Some(Over::Requests) {
            return false;
        }
        if let Some(header) = rows().next().and_then(texts) {
            let has_numbers = rows().any(|row| (0..length).any(|at| cell_at(row, at).as_number().is_some()));
            return has_numbers && self.table(path, lists, &header, true);
        }
        if length <= POINT.len() && lists.iter().all(|(_, list)| starts_with_setting(items(list))) {
            return self.table(path, lists, &POINT.map(Key::from)[..length], false);
        }
        rows().flat_map(items).all(|cell| width(cell).is_none()) && self.matrix(path, lists)
    }

    /// A row for each inner array, where a list beside it names as many levels.
    fn matrix(&mut self, path: &KeyPath, lists: &[Item<'a>]) -> bool {
        let names_rows = |(owner, Column { data, .. }): (usize, &Column)| {
            let length = |row: u32| data.items(self.frames.row_in(owner, path.frame, row as usize));
            let are_levels = || data.rows().all(|row| values::look_chosen(data.numbers(row)));
            data.is_array() && lists.iter().all(|(row, list)| length(*row) == items(list).len()) && are_levels()
        };
        let is_matrix = self.frames.in_reach(path.frame).any(names_rows);
        if is_matrix {
            let rows = self.listed(path, lists);
            let (inner, items) = self.descend(path, rows);
            self.visit(&inner, items);
        }
        is_matrix
    }
}

/// The names in a `columns` or `header` list, which the rows beside it go by.
pub fn header(entries: &Entries) -> Option<Vec<Key>> {
    let (_, lists) = entries.iter().find(|(key, _)| WORDS.headers.has(key))?;
    texts(lists.iter().map(|(_, list)| *list).all_equal_value().ok()?)
}

fn items(node: &Node) -> &[Node] {
    if let Node::Array(items) = node { items } else { &[] }
}

fn width(node: &Node) -> Option<usize> {
    let Node::Numbers(numbers) = node else { return matches!(node, Node::Array(_)).then(|| items(node).len()) };
    Some(numbers.len())
}

/// A cell of a row that is known to be wide enough.
fn cell_at(row: &Node, at: usize) -> Cow<'_, Node> {
    let Node::Numbers(numbers) = row else { return Cow::Borrowed(&items(row)[at]) };
    Cow::Owned(Node::Number(numbers[at]))
}

fn texts(node: &Node) -> Option<Vec<Key>> {
    items(node).first().and(items(node).iter().map(|item| item.as_text().map(Key::from)).collect())
}

/// Whether rows start with a name, or with a number that only rises.
fn starts_with_setting(rows: &[Node]) -> bool {
    let firsts = || rows.iter().map(|row| leaf::level(&cell_at(row, 0)));
    let Some(numbers) = firsts().map(|first| first.as_number()).collect::<Option<Vec<f64>>>() else {
        return firsts().all(|first| first.as_text().is_some());
    };
    // Samples of one quantity would not lie ten times apart in every row.
    let is_unlike = |(row, first): (&Node, &f64)| cell_at(row, 1).as_number().is_some_and(|next| next > first * 10.0);
    let is_told = numbers.len() >= ENOUGH || values::look_chosen(&numbers) || rows.iter().zip(&numbers).all(is_unlike);
    numbers.is_sorted_by(|a, b| a < b) && is_told
}

/// Records are of one kind when they share a fair part of their keys, or when one has failed.
fn split_kinds(records: Vec<Record<'_>>) -> Vec<Vec<Record<'_>>> {
    let objects = records.iter().filter(|record| record.node.as_object().is_some());
    let mut layouts = grouped(objects.map(|record| (keys(record.node), record)));
    let rows = |alike: &[&Record]| alike.iter().map(|record| record.rows).sum::<u32>();
    if layouts.len() < 2 || layouts.iter().all(|(keys, alike)| keys.len() == 1 && rows(alike) == 1) {
        return vec![records];
    }
    layouts.sort_by_cached_key(|keys, alike| (has_error(alike[0].node), Reverse(rows(alike)), *keys));
    let (mut leaders, mut kind_of) = (Vec::<&[Key]>::new(), FxHashMap::default());
    for (keys, alike) in layouts {
        let kind = leaders.iter().position(|leader| are_akin(leader, alike[0].node)).unwrap_or(leaders.len() % REACH);
        leaders.extend((kind == leaders.len()).then_some(keys));
        kind_of.insert(keys, kind);
    }
    let mut kinds = vec![Vec::new(); leaders.len()];
    records.iter().for_each(|record| kinds[*kind_of.get(keys(record.node)).unwrap_or(&0)].push(*record));
    kinds
}

fn keys(record: &Node) -> &[Key] {
    record.as_object().map_or(&[], |object| &object.keys)
}

pub fn has_error(record: &Node) -> bool {
    let is_message = |text: &str| !text.is_empty() && !words::is_digit_at(text, 0);
    record.entries().any(|(key, value)| value.as_text().is_some_and(is_message) && words::is_wholly(key, Tag::Failure))
}

fn are_akin(usual: &[Key], record: &Node) -> bool {
    let (known, keys): (FxHashSet<&Key>, _) = (usual.iter().collect(), keys(record));
    let shared = keys.iter().filter(|key| known.contains(key)).count();
    let marks_a_summary = |(key, value): (&Key, &Node)| {
        // A number of `params` is a model's size, and no block of settings.
        let marks = if value.as_number().is_some() { Tag::Summary.into() } else { Tag::Summary | Tag::Config };
        words::is_wholly(value.as_text().unwrap_or(key), marks) && (value.as_text().is_some() || !known.contains(key))
    };
    let has_failed = || a_third(shared, keys.len()) && Outline::of([record], false).has_failure();
    let is_alike = || half(shared, usual.len().max(keys.len())) || shared == usual.len() || has_failed();
    shared == keys.len() || (!record.entries().any(marks_a_summary) && is_alike())
}
