//! Whether a dimension is swept, is compared, or is the work that others are compared on.

use itertools::Itertools;

use super::{Roles, WORDS};
use crate::infer::choose::{Class, Setting, runs};
use crate::infer::{Coded, Column, Field, Kind, Partition, without};
use crate::model::{DimensionKind, Role, stats};
use crate::names::{Lean, Name, REACH, SEVERAL, Tag, Tags, majority, most, stamp, words};

/// Nobody compares more rivals than this beside another treatment.
const MOST_RIVALS: usize = 12;

/// The kind of each dimension. Where its name leaves that open, the counts of work decide. Failing those, a list of many
/// names or of no variants is the work beside a treatment.
pub fn all(roles: &Roles) -> Vec<DimensionKind> {
    let (settings, is_equal) = (&roles.dimensions, is_equal_across(roles));
    // The headings that a file goes through are its cases, where anything else is compared.
    let is_title = |setting: &Setting| WORDS.titles.has(setting.field.key());
    let is_nameless = |field: &Field| field.is_anonymous || WORDS.vague.has(field.key());
    let is_vague = |setting: &Setting| (is_nameless(setting.field) || is_title(setting)) && stated(setting).is_none();
    let has_variants = |setting: &Setting| level_tags(setting).any(|tags| tags.has(Tag::Variant));
    let mut kinds = settings.iter().map(|setting| alone(setting)).collect_vec();
    let rivals =
        |kinds: &[DimensionKind]| kinds.iter().positions(|kind| *kind == DimensionKind::Treatment).collect_vec();
    let has_equals = rivals(&kinds).iter().any(|rival| is_equal[*rival] == Some(true));
    for index in rivals(&kinds).into_iter().filter(|index| has_equals && is_equal[*index] == Some(false)) {
        let setting = settings[index];
        let may_be_work = is_vague(setting) || (setting.name.head().has(Tag::Condition) && stated(setting).is_none());
        // Models answer at lengths of their own.
        if may_be_work && !level_tags(setting).any(|tags| tags.has(Tag::Model)) {
            kinds[index] = DimensionKind::Condition;
        }
    }
    for index in rivals(&kinds).into_iter().filter(|index| is_vague(settings[*index]) && is_equal[*index] != Some(true))
    {
        let setting = settings[index];
        let is_plain = !has_variants(setting) && setting.field.kind != Kind::Path;
        // `linux-desktop` and `macos-laptop` are where something else was compared.
        let are_hosts = most(setting.coded.texts().take(REACH), |text| WORDS.hosts.has_any(&words::split(&text)));
        let is_clearer = |rival| has_variants(rival) || !is_vague(rival) || (is_title(setting) && !is_title(rival));
        let others = rivals(&kinds).into_iter().filter(|other| *other != index).map(|other| settings[other]);
        let mut few = others.filter(|rival| rival.levels() <= MOST_RIVALS || are_hosts);
        if few.any(|rival| setting.levels() > MOST_RIVALS || are_hosts || (is_plain && is_clearer(rival))) {
            kinds[index] = DimensionKind::Condition;
        }
    }
    kinds
}

/// The kind of a dimension on its own.
pub fn alone(setting @ Setting { field, name, coded, class, .. }: &Setting) -> DimensionKind {
    let (numbers, head) = (coded.numbers(), name.head());
    let is_ordered = setting.chronology.as_ref().map(|chronology| chronology.order.is_some());
    let all = |holds: fn(&str) -> bool| numbers.is_none() && coded.texts().all(|text| holds(&text));
    let has_variants = level_tags(setting).any(|tags| tags.has(Tag::Variant) && !tags.has(Tag::Work));
    let is_said = name.says(Tag::Condition)
        && (head.has(Tag::Condition) || !head.has(Tag::Category) || name.last_word() == "type");
    let is_case = is_said && !(has_variants && WORDS.may_be_variants.has_any(&name.key_words));
    let is_sized = || head.has(Tags::SETTING | Tag::Size) && coded.texts().all(|text| words::has_digit(&text));
    let is_work = most(level_tags(setting), |tags| tags.has(Tag::Work | Tag::Part));
    let is_work =
        !has_variants && if head.has(Tag::Category) { field.is_anonymous && is_work } else { is_work || is_sized() };
    let lists_runs = runs::counts_runs(setting) && setting.data.is_array();
    match stated(setting).filter(|kind| *kind != DimensionKind::Sweep || numbers.is_some() || all(stamp::is_stamp)) {
        _ if is_ordered == Some(true) => DimensionKind::Sweep,
        _ if is_ordered == Some(false) => DimensionKind::Condition,
        Some(kind) => kind,
        None if *class == Class::Clock => DimensionKind::Sweep,
        None if lists_runs || all(stamp::is_digest) => DimensionKind::Condition,
        None if field.kind == Kind::Path && all(stamp::is_stamp) => DimensionKind::Condition,
        None if numbers.is_some_and(|numbers| class.is_index() || !are_codes(name, &numbers)) => DimensionKind::Sweep,
        None if class.is_index() || name.key_words.concat().contains("warmup") => DimensionKind::Condition,
        None if is_case || is_work || (field.is_anonymous && repeats_its_control(coded)) => DimensionKind::Condition,
        None => DimensionKind::Treatment,
    }
}

fn stated(setting: &Setting) -> Option<DimensionKind> {
    setting.field.role().and_then(Role::dimension_kind).or(setting.field.hint.kind)
}

fn level_tags(setting: &Setting) -> impl Iterator<Item = Tags> {
    setting.coded.texts().take(REACH).map(|text| words::tags(&text))
}

/// `mlp_baseline_coins` beside `mlp_baseline_ships` is one control on two problems, so the names are no rivals.
fn repeats_its_control(coded: &Coded) -> bool {
    let control = |name: Vec<String>| {
        let at = name.iter().position(|word| word == "baseline").filter(|at| (1..name.len() - 1).contains(at))?;
        Some(name[..at].to_vec())
    };
    let controls = coded.texts().take(REACH).filter_map(|text| control(words::split(&text))).collect_vec();
    (2..coded.levels.len()).contains(&controls.len()) && controls.iter().all_equal()
}

/// Whether numbers stand for flags or kinds, and are no amounts.
fn are_codes(name: &Name, numbers: &[f64]) -> bool {
    let may_be_flag = name.says(Tag::Switch) || !name.says(Tags::SETTING | Tag::Size);
    let is_flag = may_be_flag && numbers.iter().all(|level| *level == 0.0 || *level == 1.0);
    let is_amount = name.head().has(Tags::SETTING | Tag::Count)
        || name.key_terms.first().is_some_and(|first| first.has(Tag::Count | Tag::Size))
        || name.says(Tag::Step)
        || WORDS.not_kinds.has_any(&name.key_words)
        || *name.key_words == ["input"];
    let doubles = numbers.len() >= SEVERAL && numbers.iter().copied().all(stats::is_power_of_two);
    is_flag || (name.head().has(Tag::Category | Tag::Condition | Tag::Id | Tag::Incidental) && !is_amount && !doubles)
}

/// For each dimension, whether a count of tokens, lines or rows stays the same across its levels.
///
/// None for a dimension whose levels share no case, and for all where no count tells any two dimensions apart.
pub fn is_equal_across(roles @ Roles { frames, frame, dimensions, .. }: &Roles) -> Vec<Option<bool>> {
    let counts_work = |(_, Column { field, data, .. }): &(usize, &Column)| {
        let is_count = WORDS.work.has(field.name.last_word()) || *field.name.words == ["total"];
        let is_named = is_count && !field.name.tags.has(Tag::Throughput | Tag::Errors);
        dimensions.len() > 1 && is_named && field.name.lean() != Lean::Setting && data.is_scalar() && data.is_whole()
    };
    let measures = roles.measures.iter().map(|column| (*frame, *column));
    let attributes = roles.attributes.iter().map(|setting| (setting.address.0, frames.column(setting.address)));
    // A count stays behind where the columns beside it were melted.
    let above = frames.all[*frame].parent.filter(|_| frames.all[*frame].is_melted);
    let beside = frames.in_reach(*frame).filter(|(owner, _)| Some(*owner) == above);
    let verdicts = |(owner, column): (usize, &Column)| {
        let firsts = roles.runs.by_group().map(|rows| rows[0]).collect_vec();
        let count = |group: usize| column.data.first(frames.row_in(owner, *frame, firsts[group] as usize));
        let is_equal = |across: usize| {
            let others = without(dimensions, across).into_iter().map(|setting| setting.coded.take(&firsts));
            let cases = Partition::of(firsts.len(), others);
            let equal = cases.repeats(1).filter_map(|(a, b)| Some(count(a)? == count(b)?)).collect_vec();
            (!equal.is_empty()).then(|| !majority(equal, |is_equal| !is_equal))
        };
        let verdicts = (0..dimensions.len()).map(is_equal).collect_vec();
        (verdicts.contains(&Some(true)) && verdicts.contains(&Some(false))).then_some(verdicts)
    };
    let found = measures.chain(attributes).chain(beside).filter(counts_work).find_map(verdicts);
    found.unwrap_or_else(|| vec![None; dimensions.len()])
}
