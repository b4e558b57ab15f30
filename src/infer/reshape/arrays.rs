//! Gives the items of arrays a frame, where they are columns along an axis or curves over their index.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::vocabulary::WORDS;
use crate::infer::flatten::retype;
use crate::infer::{Address, Column, Data, Field, Frame, Frames, Kind, Places, Scope, Trail, grouped};
use crate::model::{FieldHint, Level, Over, Progression, Role, stats};
use crate::names::{
    ABSENT, ENOUGH, Lean, MOST_RUNS, Name, REACH, SAMPLE, SEVERAL, Tag, Tags, half, majority, values, words,
};

/// Past this many points, arrays stay samples.
const MOST_POINTS: usize = 100_000;

/// Moves the arrays that run along an axis into a frame with a row for each position.
pub fn unzip(frames: &mut Frames, frame: usize) {
    let measured = frames.all[frame].positions(|Column { field, data, .. }| {
        let is_free = matches!(field.hint.over, None | Some(Over::Steps)) && field.shares.is_none();
        let is_result = field.scope == Scope::Plain && matches!(field.role(), None | Some(Role::Metric));
        matches!(data, Data::Arrays(_)) && is_free && is_result
    });
    if measured.is_empty() {
        return;
    }
    let mut axes = find_axes(frames, frame);
    name_matrix_rows(frames, frame, &mut axes);
    let (table, columns) = (&frames.all[frame], &frames.all[frame].columns);
    let axis_of = |column: &Column| {
        // An axis in the same object comes before one in another.
        let is_apart = |axis: &Address| axis.0 != frame || !is_beside(frames.column(*axis), column);
        let fits = |axis: &Address, may_stop| runs_along(frames, frame, column, *axis, may_stop);
        let best = |may_stop| axes.iter().copied().filter(|axis| fits(axis, may_stop)).min_by_key(is_apart);
        best(false).or_else(|| best(true))
    };
    let measured = measured.into_iter().filter(|index| !axes.contains(&(frame, *index)));
    let mut along = grouped(measured.map(|index| (axis_of(&columns[index]), index)));
    let loose = along.shift_remove(&None).into_iter().flatten();
    let by_length = grouped(loose.map(|index| (columns[index].data.lengths().collect_vec(), index)));
    let mut sets: Vec<(Option<Address>, Vec<usize>)> = Vec::new();
    for set in by_length.into_values().filter(|set| set.iter().any(|index| is_curve(table, &columns[*index]))) {
        let longest = |set: &[usize]| columns[set[0]].data.lengths().max().unwrap_or(0);
        match sets.iter_mut().take(REACH).find(|(_, other)| longest(other).abs_diff(longest(&set)) <= 1) {
            Some((_, other)) => other.extend(set),
            None => sets.push((None, set)),
        }
    }
    let leading = along.keys().flatten().filter(|axis| axis.0 == frame).map(|axis| &columns[axis.1]).collect_vec();
    for (axis, set) in along {
        let near = axis.filter(|axis| axis.0 == frame).map(|axis| &columns[axis.1]);
        let parallel = table.positions(|column| {
            let is_free = |axis| is_beside(axis, column) || !leading.iter().any(|other| is_beside(other, column));
            let is_alike = |axis: &Column| column.field.scope == axis.field.scope && are_as_long(column, axis);
            near.is_some_and(|axis| column.data.is_array() && is_alike(axis) && is_free(axis))
        });
        sets.push((axis, parallel.into_iter().filter(|index| !set.contains(index)).chain(set.clone()).collect()));
    }
    let index = if columns.iter().any(|column| column.field.dotted().contains("epoch")) { "epoch" } else { "step" };
    let mut moved = Vec::new();
    for (axis, set) in sets {
        if explode(frames, frame, &set, axis, (index, Some(Progression::Time))) {
            moved.extend(set);
        }
    }
    moved.retain(|index| !axes.contains(&(frame, *index)) || !frames.column((frame, *index)).data.is_constant());
    frames.all[frame].remove(moved);
}

fn is_curve(frame: &Frame, column @ Column { field, data, .. }: &Column) -> bool {
    let is_said = field.keys.iter().chain(field.branch.last()).any(|key| words::tags(key).has(Tag::Curve));
    let trends = |values: &[f64]| {
        let (third, extent) = (values.len() / 3, |part: &[f64]| stats::extent(part.iter().copied()));
        let ends = extent(&values[..third]).zip(extent(&values[values.len() - third..]));
        let are_apart = ends.is_some_and(|(early, late)| early.1 < late.0 || late.1 < early.0);
        (third >= SEVERAL && are_apart) || values::follow_on(values)
    };
    let is_score = field.name.tags.has(Tag::Gain | Tag::Loss);
    let is_learning = || is_score && !majority(data.rows(), |row| !trends(data.numbers(row)));
    let is_long = data.lengths().any(|length| length >= SEVERAL);
    field.hint.over == Some(Over::Steps) || (is_long && !is_summarised(frame, column) && (is_said || is_learning()))
}

/// The name of the index that items go by where they have no axis, and what it steps through.
type Index = (&'static str, Option<Progression>);

/// Adds the frame of some arrays' items, unless it would be too long.
pub fn explode(frames: &mut Frames, frame: usize, set: &[usize], axis: Option<Address>, index: Index) -> bool {
    let table = &frames.all[frame];
    let arrays = || set.iter().map(|index| &table.columns[*index]);
    let of_numbers = arrays().map(|column| &column.data).filter(|data| data.is_numeric());
    let length = |row: usize| of_numbers.clone().map(|data| data.items(row)).max().unwrap_or(0);
    if (0..table.len()).map(length).sum::<usize>() > MOST_POINTS {
        return false;
    }
    let positions = (0..table.len()).flat_map(|row| (0..length(row)).map(move |at| (row, at))).collect_vec();
    let leading = axis.map(|axis| levels_at(frames, frame, axis, &positions)).unwrap_or_else(|| {
        let pointer = format!("{}/*", table.columns[set[0]].field.pointer);
        let hint = frames.hint_at(&pointer).or(&FieldHint { progression: index.1, ..FieldHint::default() });
        let levels = positions.iter().map(|(_, at)| Level::Number(*at as f64));
        Column::made(Field::made(index.0, Kind::Key, pointer, hint), levels)
    });
    let places = &mut frames.places;
    let mut columns = retype(leading, places);
    for index in set.iter().filter(|index| axis != Some((frame, **index))) {
        columns.extend(retype(items_at(&table.columns[*index], &positions, places), places));
    }
    let container = arrays().next_back().map_or(&[][..], |column| column.field.container());
    let is_shared = arrays().all(|column| column.field.keys.starts_with(container));
    let branch = [&table.branch[..], if is_shared { container } else { &[] }].concat();
    let parents = positions.iter().map(|(row, _)| *row as u32).collect();
    frames.all.push(Frame { parent: Some(frame), parents, columns, branch, ..Frame::default() });
    true
}

/// The column of an array's items, each given by its row and index. A key such as `history` is no part of its name.
fn items_at<'a>(column: &Column, positions: &[(usize, usize)], places: &mut Places) -> Column<'a> {
    let spots = positions.iter().map(|(row, at)| places.below(&column.trail, *row, "", Some(*at))).collect();
    let number = |(row, at): &(usize, usize)| column.data.numbers(*row).get(*at).copied().unwrap_or(ABSENT);
    let data = match column.data {
        Data::Lists(_) => Data::Labels(positions.iter().map(|(row, at)| column.data.item(*row, *at)).collect()),
        _ => Data::Numbers(positions.iter().map(number).collect()),
    };
    let mut field = column.field.clone();
    let last = field.keys.pop();
    field.keys.retain(|key| !words::is_wholly(key, Tag::Curve) || words::tags(key).has(Tag::Loss));
    field.keys.extend(last);
    field.read_name(true);
    Column { field, data, trail: Trail::of(spots) }
}

pub fn are_as_long(a: &Column, b: &Column) -> bool {
    a.data.lengths().eq(b.data.lengths())
}

/// Whether a column stands in the object that holds an axis, or further down in it.
pub fn is_beside(axis: &Column, column: &Column) -> bool {
    column.field.keys.starts_with(axis.field.container())
}

/// The arrays in reach that list levels, the nearest and surest first. An axis that rows already follow is spent.
pub fn find_axes(frames: &Frames, frame: usize) -> Vec<Address> {
    let mut found = Vec::new();
    for owner in frames.lineage(frame) {
        let is_free = |column: &Column| is_axis(column, owner == frame) && !is_spent(frames, frame, owner, column);
        let mut free = frames.all[owner].columns.iter().enumerate().filter(|(_, column)| is_free(column)).collect_vec();
        free.sort_by_cached_key(|(_, Column { field, data, .. })| {
            let is_unnamed = matches!(field.name.lean(), Lean::Unknown | Lean::Measure);
            (is_unnamed && data.is_numeric(), !data.looks_chosen(), !data.is_whole())
        });
        for (at, (position, column)) in free.iter().enumerate() {
            // Of arrays that all rise, only the first is the axis.
            let is_sure = owner != frame || !column.data.is_numeric() || column.name().lean() == Lean::Setting;
            let leads = |(_, first): &(usize, &Column)| is_beside(first, column) && are_as_long(first, column);
            found.extend((is_sure || !free[..at].iter().take(REACH).any(leads)).then_some((owner, *position)));
        }
    }
    found
}

fn is_axis(Column { field, data, .. }: &Column, is_near: bool) -> bool {
    let is_free = field.hint.over.is_none() && field.shares.is_none() && (is_near || field.scope != Scope::Environment);
    if !data.is_array() || !is_free {
        return false;
    }
    if let Some(role) = field.hint.role {
        return role.dimension_kind().is_some() || role == Role::Repeat;
    }
    let Some((row, count @ 2..)) = data.lengths().enumerate().max_by_key(|(_, length)| *length) else { return false };
    let distinct: FxHashSet<Level> = (0..count.min(SAMPLE)).map(|index| data.item(row, index)).collect();
    let (name, levels) = (Name::of(field.key()), distinct.iter().filter_map(Level::as_number).collect_vec());
    let kinds = if data.is_numeric() { levels.len() } else { distinct.len() };
    let (are_distinct, are_several) = (kinds == count.min(SAMPLE), count >= SEVERAL);
    let are_levels = kinds > 1 && (is_near || are_distinct);
    let rises = data.rows().all(|row| data.numbers(row).is_sorted_by(|a, b| a < b));
    let is_chosen = || are_levels && values::look_chosen(&levels);
    let is_elapsed = count > ENOUGH && name.is_wholly(Tag::Time | Tag::RunLength);
    match name.lean() {
        _ if !data.is_numeric() => are_levels && !name.says(Tag::Failure | Tag::Prose | Tag::Outcome | Tag::Status),
        _ if name.is_wholly(Tag::Repeat) => data.is_whole() && kinds > 1,
        _ if name.is_wholly(Tag::Clock | Tag::Axis | Tag::Step) => rises,
        Lean::Setting => rises || is_chosen(),
        Lean::Either if name.says(Tag::Output | Tag::Count) || name.is_bare => rises && are_several && is_chosen(),
        Lean::Either => (rises && are_several && data.is_whole()) || (are_distinct && is_chosen()),
        Lean::Unknown => rises && are_several && (is_chosen() || *name.key_words == ["t"]),
        Lean::Measure => rises && are_several && (is_chosen() || is_elapsed),
    }
}

fn is_spent(frames: &Frames, frame: usize, owner: usize, Column { data: axis, .. }: &Column) -> bool {
    let items = |row: usize| (0..axis.items(row).min(SAMPLE)).map(move |index| axis.item(row, index));
    let listed: FxHashSet<Level> = axis.rows().take(REACH).flat_map(items).collect();
    let is_listed = |data: &Data| data.rows().take(SAMPLE).all(|row| listed.contains(&data.level(row)));
    let mut between = frames.in_reach(frame).take_while(|(at, _)| *at != owner).map(|(_, column)| &column.data);
    between.any(|data| !data.is_array() && !data.is_constant() && is_listed(data))
}

/// Whether each array is as long as the axis; with `may_stop`, whether some are and the others stop early.
pub fn runs_along(frames: &Frames, frame: usize, column: &Column, address: Address, may_stop: bool) -> bool {
    let (axis, given) = (frames.column(address), column.data.lengths().enumerate().filter(|(_, length)| *length > 0));
    let pairs = given.map(|(row, length)| (length, axis.data.items(frames.row_in(address.0, frame, row))));
    let all = |holds: fn(usize, usize) -> bool| pairs.clone().all(|(length, full)| holds(length, full));
    let are_requests = column.name().tags.has(Tags::WAIT)
        && Name::of(axis.field.key()).says(Tag::Clock | Tags::DURATION)
        && !all(|length, _| length <= MOST_RUNS);
    let is_near = address.0 == frame && axis.field.scope == Scope::Plain;
    let stops = all(|length, full| length <= full)
        && ((is_near && column.data.len() == 1 && all(half)) || !all(|length, full| length != full));
    let fits = if may_stop { stops } else { all(|length, full| length == full) };
    let is_free = || (is_near && !may_stop) || !is_summarised(&frames.all[frame], column);
    pairs.clone().next().is_some() && !are_requests && fits && is_free()
}

/// Whether a stored mean or median stands beside an array, which is then a list of samples.
pub fn is_summarised(frame: &Frame, array: &Column) -> bool {
    let mut names = frame.columns.iter().filter(|column| !column.data.is_array()).map(Column::name);
    names.any(|name| name.part.is_some() && (name.words == array.name().words || name.words.is_empty()))
}

/// The rows of a matrix take their levels from the first list that is as long as it.
pub fn name_matrix_rows(frames: &mut Frames, frame: usize, axes: &mut Vec<Address>) -> Option<()> {
    let table =
        Some(&frames.all[frame]).filter(|table| matches!(&table.columns[..], [only] if only.field.keys.is_empty()))?;
    let lengths = table.parents.chunk_by(|a, b| a == b).map(<[u32]>::len);
    let spans = lengths.scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start)).collect_vec();
    let length = |axis: &Address, row| frames.column(*axis).data.items(frames.row_in(axis.0, frame, row));
    let fits = |axis: &Address| axis.0 != frame && spans.iter().all(|rows| length(axis, rows.start) == rows.len());
    let axis = axes.remove(axes.iter().position(fits)?);
    let column = levels_at(frames, frame, axis, &spans.into_iter().flat_map(|rows| rows.zip(0..)).collect_vec());
    frames.all[frame].columns.push(column);
    Some(())
}

/// The items of an axis, each given by a row of the frame and an index. It takes the name of one: `lengths` gives `length`.
pub fn levels_at<'a>(frames: &Frames, frame: usize, address: Address, positions: &[(usize, usize)]) -> Column<'a> {
    let axis = frames.column(address);
    let mut field = Field { kind: Kind::Key, scope: Scope::Plain, ..axis.field.clone() };
    let mut key_words = words::split(field.key());
    key_words.retain(|word| !WORDS.list_words.has(word));
    if let Some((key, one)) = field.keys.last_mut().zip(words::name_of_one(&key_words, true)) {
        *key = one.into();
    }
    field.read_name(false);
    let is_repeat = field.name.is_wholly(Tag::Repeat) && !field.key().starts_with("iter");
    field.implied = is_repeat.then_some((Role::Repeat, "it numbers the items of the arrays beside it"));
    Column::made(field, positions.iter().map(|(row, at)| axis.data.item(frames.row_in(address.0, frame, *row), *at)))
}
