//! The datasets beside a frame's own: blocks that a file repeats on every row of a run, and tables of single rows.

use itertools::Itertools;

use super::{Draft, Roles};
use crate::infer::choose::{Class, Failures, Runs, Setting, Survey};
use crate::infer::{Column, Field, Kind, Ledger, Partition, grouped, without};
use crate::model::{FieldHint, Level, Rule, number, stats};
use crate::names::{REACH, Tag, mostly, values};
use crate::source::Key;

/// The rows behind a dataset's cells are listed too where there are no more than this.
const MOST_LISTED: usize = 600;
const MOST_PLAIN_ROWS: usize = 10_000;

/// Some measured columns, and the dimensions that they follow from.
pub struct Block<'a> {
    pub measures: Vec<&'a Column<'a>>,
    pub dimensions: Vec<&'a Setting<'a>>,
    pub groups: Partition,
}

/// The objects whose numbers are the same along some dimension. With `is_side`, the whole frame may be one.
pub fn blocks<'a>(roles: &Roles<'a>, is_side: bool) -> Vec<Block<'a>> {
    let object = |column: &'a Column| column.field.container().first().filter(|_| !is_side);
    let by_object = grouped(roles.measures.iter().map(|column| (object(column), *column)));
    let is_alone = by_object.len() == 1;
    let lift = |(key, columns): (Option<&Key>, Vec<&'a Column>)| {
        let is_object = key.is_some() && !is_alone && columns.iter().any(|column| !column.name().is_bare);
        ((is_side || is_object) && is_copied(&columns)).then(|| coarsest(roles, columns))?
    };
    by_object.into_iter().filter_map(lift).collect()
}

/// Whether values recur that no two measurements would share. Round numbers and scores may well come out the same.
fn is_copied(columns: &[&Column]) -> bool {
    let may_agree = |column: &&Column| column.data.is_array() || column.name().tags.has(Tag::Gain | Tag::Loss);
    let telling = || columns.iter().find(|column| column.data.finite().take(REACH).any(values::is_unrounded));
    let recurs = |column: &&Column| !stats::sorted(&column.data.sample()).is_sorted_by(|a, b| a < b);
    !columns.iter().any(may_agree) && telling().is_some_and(recurs)
}

/// The fewest dimensions that the columns follow from, if several rows then share a group.
fn coarsest<'a>(roles: &Roles<'a>, measures: Vec<&'a Column>) -> Option<Block<'a>> {
    let follow = |dimensions: &[&Setting]| {
        let groups = Partition::of(roles.runs.groups.ids.len(), dimensions);
        let bits = |column: &Column, row| column.data.numbers(row).first().copied().map(f64::to_bits);
        measures.iter().all(|column| groups.determines(|row| bits(column, row))).then_some(groups)
    };
    let (mut dimensions, mut groups) = (roles.dimensions.clone(), follow(&roles.dimensions)?);
    for position in (0..dimensions.len()).rev() {
        let fewer = without(&dimensions, position);
        if let Some(coarser) = follow(&fewer).filter(|coarser| !mostly(coarser.count, groups.count)) {
            (dimensions, groups) = (fewer, coarser);
        }
    }
    groups.has_repeats().then_some(Block { measures, dimensions, groups })
}

/// The single requests behind a table, or the single runs where nothing else varies.
pub fn single_rows(roles: &Roles, settings: &[Setting], ledger: &mut Ledger) -> Option<Draft> {
    let Runs { rows, groups, runs, .. } = roles.runs;
    if rows.len() > MOST_LISTED || groups.is_complete() || (runs.is_none() && !roles.dimensions.is_empty()) {
        return None;
    }
    let (mut dimensions, mut groups) = (roles.dimensions.clone(), groups.clone());
    let classes = [Class::Request, Class::Repeat, Class::Counter, Class::Clock];
    for index in classes.into_iter().flat_map(|class| settings.iter().filter(move |setting| setting.class == class)) {
        let finer = groups.refine(index);
        dimensions.extend((finer.count > groups.count).then_some(index));
        groups = finer;
    }
    let sound = rows.iter().copied().filter(|row| !roles.failures.contains_key(row));
    let runs = groups.is_complete().then(|| Runs::single(sound.collect(), groups))?;
    let mut attributes = roles.attributes.clone();
    attributes.retain(|attribute| dimensions.iter().all(|dimension| dimension.address != attribute.address));
    let listing = Roles { dimensions, attributes, runs: &runs, is_detail: true, ..roles.clone() };
    let mut draft = Draft { branch: vec!["single_rows".into()], ..Draft::of(&listing, ledger) };
    // An index is no setting of the experiment, so here it goes by a name of its own.
    let indices = draft.dataset.dimensions.iter_mut().zip(&listing.dimensions).skip(roles.dimensions.len());
    for (dimension, _) in indices.filter(|(_, setting)| setting.class != Class::Clock) {
        (dimension.name, dimension.progression) = (format!("each_{}", dimension.name), None);
    }
    Some(draft)
}

/// The fields of records in which nothing was measured, a row for each.
pub fn plain(survey: &Survey, frame: usize, ledger: &mut Ledger) -> Option<Draft> {
    let records = survey.frames.all[frame].len();
    let field = Field::made("row", Kind::Key, String::new(), FieldHint::default());
    let numbers = Column::made(field, (1..=records).map(|row| Level::Number(row as f64)));
    let setting = |at, column| Setting::of((frame, at), column, Class::Provenance);
    let kept = survey.columns(frame).enumerate().filter(|(_, (_, class))| *class != Class::Ignored);
    let fields = Some(kept.map(|(at, (column, _))| setting(at, column)).collect_vec()).filter(|all| !all.is_empty())?;
    let index = Setting { class: Class::Counter, ..setting(usize::MAX, &numbers) };
    let listed = || match records > MOST_PLAIN_ROWS {
        true => format!("the table lists the first {} records", number::count(MOST_PLAIN_ROWS)),
        false => "the table lists the fields as they stand".to_owned(),
    };
    ledger.case(Rule::Reading, "No measurements were recognised", listed, None);
    let runs = Runs::single((0..records.min(MOST_PLAIN_ROWS) as u32).collect(), index.coded.groups());
    let (dimensions, attributes, failures) = (vec![&index], fields.iter().collect(), Failures::default());
    let roles = Roles { dimensions, attributes, is_detail: true, ..Roles::of(survey, frame, &runs, &failures) };
    Some(Draft::of(&roles, ledger))
}
