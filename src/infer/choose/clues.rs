//! Works out, once, the evidence on each column that could be a dimension, and which of two alike is the better name.

use itertools::Itertools;

use super::weights::{self, FAINT, FAIR, STRONG, SURE, WEAK};
use super::{Class, Failures, Setting, Survey, WORDS, class};
use crate::infer::{Coded, Kind, Partition, Scope};
use crate::model::{Level, Progression, Role, stats};
use crate::names::{ENOUGH, Lean, MOST_RUNS, REACH, SAMPLE, SEVERAL, Tag, Tags, half, most, values, words};
use crate::source::DIGEST_MARK;

/// Levels that are this many times apart do not come of noise.
const WIDE_STEP: f64 = 1.3;
/// Sizes that span this factor were not meant to be one.
const WIDE_RANGE: f64 = 4.0;

/// What the clues on one column are worked out against.
pub struct ClueFinder<'a> {
    pub survey: &'a Survey<'a>,
    pub frame: usize,
    pub settings: &'a [Setting<'a>],
    pub failures: &'a Failures,
    /// The rows by their numbers as runs and requests, where they have any.
    pub index: Option<&'a Partition>,
}

impl ClueFinder<'_> {
    /// The weight of a column's clues. None for one that cannot be a dimension, or must be.
    pub fn claim(&self, setting: &Setting) -> Option<f64> {
        let Setting { field, ref coded, class, .. } = *setting;
        let vanishes = !self.failures.is_empty() && self.failures.keys().all(|row| coded.at(*row as usize).is_unset());
        let varies = if vanishes { coded.given().count() > 1 } else { coded.levels.len() > 1 };
        let base = weights::of_class(class).filter(|_| varies && field.role() != Some(Role::Metric))?;
        let (is_hinted, is_text, is_key) = (field.hint.role.is_some(), !setting.is_numeric(), class == Class::Key);
        if (is_text || field.kind == Kind::Path) && !is_hinted && !is_key && self.names_runs(setting) {
            return None;
        }
        let is_wordy = |text: String| text.starts_with(DIGEST_MARK) || words::are_many(&text);
        let of_any = weigh([
            (WEAK, is_hinted),
            (weights::OUTER, is_key && setting.address.0 != self.frame),
            (weights::UNIQUE, is_text && field.kind == Kind::Value && coded.is_unique()),
            (weights::WORDY, is_text && most(coded.texts().take(REACH), is_wordy)),
            // Its levels stand in equally many rows.
            (WEAK, is_text && class >= Class::Incidental && recurrence(coded).1),
            (-SURE, restates(setting, self.settings)),
            (-WEAK, coded.is_partial() && !is_hinted),
            // The rows that failed lack it, as they lack results.
            (-FAIR, vanishes && !is_hinted),
            // Its place: before the measurements, or within an object that holds no settings.
            (FAINT, self.survey.leads(setting.address)),
            (-FAINT, field.scope != Scope::Config && field.keys.len() > 1),
        ]);
        let levels = coded.numbers().filter(|_| field.kind == Kind::Value && !is_hinted);
        Some(base + of_any + levels.map_or(Some(0.0), |levels| self.of_numbers(setting, &stats::sorted(&levels)))?)
    }

    /// None for many numbers in no order, which nobody sets.
    fn of_numbers(&self, setting: &Setting, levels: &[f64]) -> Option<f64> {
        let Setting { field, name, ref coded, class, .. } = *setting;
        let sample = (0..coded.codes.len()).filter_map(|row| coded.at(row).as_number()).take(SAMPLE).collect_vec();
        let (lean, is_chosen, rises) = (name.lean(), values::look_chosen(levels), values::rises(&sample));
        let (recurs, is_even) = recurrence(coded);
        let is_tally =
            levels.iter().copied().all(values::is_small) && !levels.iter().copied().all(stats::is_power_of_two);
        let positive = levels.strip_prefix(&[0.0]).unwrap_or(levels);
        let are_enough = levels.first() >= Some(&0.0) && positive.len() > 1 && (levels.len() >= SEVERAL || recurs);
        let is_spaced = are_enough && positive.is_sorted_by(|less, more| *more >= less * WIDE_STEP);
        // Of round numbers under a telling name, their pattern tells nothing more.
        let is_open = !(is_chosen && (class == Class::Named || class == Class::Incidental));
        let is_size =
            name.says(Tags::SETTING) && !name.says(Tag::Output | Tag::Count | Tag::Step) && field.unit().is_none();
        let is_wide = matches!(positive, [least, _, .., most] if *most >= least * WIDE_RANGE);
        let has_pattern = is_chosen || is_spaced;
        let is_shared =
            class == Class::Unnamed && is_size && is_wide && !has_pattern && !is_tally && values::recurs(&sample);
        let is_noise = !(has_pattern || is_shared || rises || recurs || is_even);
        let may_be_observed = lean != Lean::Setting || name.says(Tag::LanguageModel | Tag::Size);
        let has_requests = self.settings.iter().any(|other| other.class == Class::Request);
        let weight = weigh([
            (-FAIR, lean != Lean::Setting && lean != Lean::Measure && name.says(Tag::Output | Tag::Count)),
            (if is_chosen { WEAK } else { -STRONG }, true),
            // Numbers too far apart for noise, or the very same sizes in several rows, make up for irregular ones.
            (STRONG, (is_open && is_spaced) || is_shared),
            (FAIR, is_open && rises),
            // It rises through round numbers, as a loop would write them, or as the time does in a log.
            (FAIR, is_open && rises && is_chosen),
            (SURE, is_open && rises && class::is_elapsed(name)),
            (WEAK, is_open && recurs),
            (WEAK, is_even && (is_open || class == Class::Incidental)),
            (-SURE, is_open && !is_even && !rises && is_tally),
            // An irregular number among rows that are numbered as runs or requests.
            (-STRONG, is_noise && (has_requests || self.index.is_some_and(|index| !index.is_complete()))),
        ]);
        (!is_noise || !may_be_observed || levels.len() <= MOST_RUNS).then_some(weight)
    }

    /// Whether a label changes with the number of the run or request, and the other settings leave it nothing else to tell.
    fn names_runs(&self, label: &Setting) -> bool {
        let has_a_number = |setting: &Setting| {
            // A method may have a seed to itself, so a label must be finer than the runs' numbers, or only spell them.
            let is_telling = |index: &&Setting| match index.class {
                Class::Repeat => index.levels() < setting.levels() || spells_run(setting, index),
                class => class == Class::Request,
            };
            self.settings.iter().filter(is_telling).any(|index| index.levels() > 1 && setting.decides(index))
        };
        let others = self.settings.iter().filter(|other| other.class.is_set() && !has_a_number(other));
        has_a_number(label) && self.index.is_some_and(|index| index.by(others).is_complete())
    }
}

/// `out_seed7.json` beside `seed`, or `t2` in a path beside `trial`. `llama2` is a name, whichever run it was.
fn spells_run(label: &Setting, index: &Setting) -> bool {
    let letters = label.coded.texts().next().unwrap_or_default().replace(char::is_numeric, " ");
    let is_initial = label.field.kind == Kind::Path && letters.trim().len() == 1;
    (is_initial || words::tags(&letters).has(Tag::Repeat)) && is_template(label, index)
}

/// The sum of the clues that hold.
fn weigh(clues: impl IntoIterator<Item = (f64, bool)>) -> f64 {
    clues.into_iter().filter_map(|(weight, holds)| holds.then_some(weight)).sum()
}

/// Whether each level stands in several rows with none rare, and whether they stand in equally many.
fn recurrence(coded: &Coded) -> (bool, bool) {
    let sizes = coded.groups().sizes();
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let recurs = sizes.iter().all(|size| *size > 1 && half(*size, largest));
    (recurs, largest > 1 && most(sizes, |size| size == largest))
}

/// The setting to call a dimension by. A name beats a number that changes with it, unless it only spells the number.
pub fn best_name(index: usize, settings: &[Setting]) -> usize {
    let setting = &settings[index];
    let spells = |label: &Setting, part: &Setting| part.class <= Class::Unnamed && is_template(label, part);
    let is_better = |twin: &Setting| {
        spells(setting, twin)
            || (is_load(twin) && setting.is_numeric() && !is_load(setting))
            || (names(twin, setting) && !settings.iter().any(|part| spells(twin, part)))
    };
    let better = |twin: &Setting| twin.address != setting.address && twin.is_twin(setting) && is_better(twin);
    settings.iter().position(better).unwrap_or(index)
}

/// A load is the likelier cause of what changes with it: a server's context grows with its slots.
fn is_load(setting: &Setting) -> bool {
    let is_offered = matches!(setting.field.progression(), Some(Progression::Concurrency | Progression::Rate));
    (is_offered || WORDS.slots.has(setting.field.key())) && setting.class.is_set() && setting.looks_chosen()
}

/// Whether a label says nothing that several other settings do not: it spells them out, or they fill a grid.
pub fn restates(label: &Setting, settings: &[Setting]) -> bool {
    let Some(whole) = is_label(label).then(|| label.coded.groups()) else { return label.levels() <= 1 };
    let firsts = whole.firsts();
    let parts = |is_part: &dyn Fn(&Setting) -> bool| {
        let coarser = settings.iter().filter(|part| part.levels() < whole.count && is_part(part));
        coarser.filter(|part| whole.decides(&part.coded)).map(|part| part.coded.take(&firsts)).collect_vec()
    };
    let crossed = |groups: Partition, part: Coded| {
        let finer = groups.refine(&part);
        if half(finer.count - groups.count, groups.count * (part.levels.len() - 1)) { finer } else { groups }
    };
    let one = Partition { ids: vec![0; whole.count], count: 1 };
    // A few rows fill some grid by chance.
    let may_cross = label.class != Class::Key && whole.count >= ENOUGH;
    one.by(parts(&|part| part.class <= Class::Unnamed && rests(label, part).is_some())).is_complete()
        || (may_cross && parts(&|part| part.class.is_set()).into_iter().fold(one, crossed).is_complete())
}

fn is_label(setting: &Setting) -> bool {
    !setting.is_numeric() || setting.field.kind != Kind::Value
}

/// Whether a text is a name for a number. Round steps of a load or a process stay numbers, unless the text is a rival's.
fn names(text: &Setting, number: &Setting) -> bool {
    let is_curve = number.name.progression().is_some() && !text.name.says(Tag::Category);
    let may_be_observed = number.name.lean() != Lean::Setting && number.levels() < SEVERAL;
    let is_free = number.is_numeric() && number.field.kind == Kind::Value && number.field.hint.role.is_none();
    let is_set = text.class == Class::Named || (text.class == Class::Path && may_be_observed);
    let are_words = !text.name.head().has(Tag::Id) && text.coded.given().all(|level| level.as_text().is_some());
    let is_rounder = !number.looks_chosen() && text.class.is_set() && (is_label(text) || text.looks_chosen());
    is_free && ((is_set && are_words && !is_curve) || is_rounder)
}

/// Whether a label is another setting with the same letters around each level: `bs8` beside `batch`.
fn is_template(label: &Setting, twin: &Setting) -> bool {
    let is_plainer = match twin.field.kind {
        Kind::Value if twin.is_numeric() => twin.class != Class::Unnamed || twin.levels() >= SEVERAL,
        Kind::Value => twin.class == label.class,
        kind => kind == Kind::Key && twin.is_numeric(),
    };
    let Some(rests) = (is_plainer && twin.is_twin(label)).then(|| rests(label, twin)).flatten() else { return false };
    let says_more = rests.iter().any(|rest| !rest.is_empty()) || label.field.kind != Kind::Value;
    says_more && rests.iter().map(|rest| rest.replace(|c: char| !c.is_alphabetic(), "")).all_equal()
}

/// What is left of some of a label's levels once a part's is taken out, if each spells it.
fn rests(label: &Setting, part: &Setting) -> Option<Vec<String>> {
    let is_part = part.address != label.address;
    let first_row = |code: usize| label.coded.codes.iter().position(|other| *other as usize == code);
    let rest = |row: usize| less(&label.coded.at(row).to_string().to_lowercase(), part.coded.at(row));
    (is_label(label) && is_part).then(|| (0..label.levels().min(REACH)).filter_map(first_row).map(rest).collect())?
}

/// A text less a level, if it spells the level out.
fn less(text: &str, level: &Level) -> Option<String> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let spelling = match level {
        Level::Number(number) => numbers.find(|digits| digits.trim_matches('.').parse() == Ok(*number))?.to_owned(),
        Level::Unset => String::new(),
        _ => level.to_string().to_lowercase(),
    };
    text.contains(&spelling).then(|| text.replacen(&spelling, "", 1))
}
