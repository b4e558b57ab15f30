//! Finds the columns whose keys hold a level: a number (`bs1_ms, bs8_ms`), a variant's name beside a measurement's
//! (`torch_ms, triton_ms`), or a name alone (`heron, wren`).

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::melt::{LevelHeader, Melt, levels, melt_by, with_key};
use super::vocabulary::WORDS;
use crate::infer::{Column, Data, Frames, Kind, Scope, grouped};
use crate::model::{Role, stats, unit};
use crate::names::{ENOUGH, Facet, Lean, MANY, Name, REACH, SAMPLE, SEVERAL, Tag, Tags, majority, most, words};
use crate::source::cell::Cell;
use crate::source::{Key, cell};

/// Columns of one scale differ by no more than this; where there are many, by no more than `WIDE_SPAN`.
const SPAN: f64 = 200.0;
const WIDE_SPAN: f64 = 1e4;

/// Melts by each rule in turn, the surest first.
pub fn melt(frames: &mut Frames, frame: usize) {
    let are_metrics = frames.hint_at("{column}").role == Some(Role::Metric);
    melt_by(frames, frame, |columns| stated(columns).into_iter().collect());
    let is_free = |Column { field, .. }: &&Column| {
        let is_hinted = are_metrics || field.hint.role.is_some() || field.hint.name.is_some();
        field.kind == Kind::Value && field.scope != Scope::Config && !is_hinted && field.shares.is_none()
    };
    melt_by(frames, frame, |columns| by_number(&columns.iter().filter(is_free).collect_vec()));
    for is_prefix in [true, false] {
        melt_by(frames, frame, |all| Vec::from_iter(by_affix(&all.iter().filter(is_free).collect_vec(), is_prefix)));
    }
    melt_by(frames, frame, |columns| by_key(&columns.iter().filter(is_free).collect_vec(), columns.first()));
}

/// A recipe gives each column its level.
fn stated<'a>(columns: &'a [Column]) -> Option<Melt<'a>> {
    let header = |column: &'a Column| {
        let (hint, part) = (&column.field.hint, column.name().part.iter().map(|part| part.name().into()));
        let keys = [hint.name.as_deref().unwrap_or("value").into()].into_iter().chain(part).collect();
        Some(LevelHeader { column, level: hint.level.clone()?, keys })
    };
    let headers = columns.iter().filter_map(header).collect_vec();
    (columns.len() > 1 && !headers.is_empty()).then(|| Melt { headers, ..Melt::default() })
}

/// Keys that are a number, or hold a setting with its number.
fn by_number<'a>(free: &[&'a Column]) -> Vec<Melt<'a>> {
    let may_be = |Column { field, .. }: &&Column| {
        let is_placed = field.scope == Scope::Plain || words::number(field.key()).is_some();
        is_placed && words::has_digit(field.key()) && !words::is_sentence(field.key())
    };
    let melt = |(setting, headers): (String, Vec<LevelHeader<'a>>)| {
        let is_known = setting.is_empty() || words::lookup(&setting).has(Tags::SETTING | Tag::Repeat);
        // The digits of `glm_4_tok_s` and `qwen_5_tok_s` are parts of names.
        let is_of_one_thing = !setting.is_empty() || !headers.iter().map(|header| &header.keys).all_unique();
        let is_sweep =
            is_of_one_thing && levels(&headers).len() >= if is_known && setting.len() != 1 { 2 } else { SEVERAL };
        let parent =
            headers.iter().map(|header| &header.keys).all_equal_value().ok().and_then(|keys| keys.last().cloned());
        is_sweep.then_some(Melt { headers, parent, is_unsure: false })
    };
    grouped(free.iter().copied().filter(may_be).filter_map(take_number)).into_iter().filter_map(melt).collect()
}

/// The setting's name, and the column as a level of it.
fn take_number<'a>(column: &'a Column<'a>) -> Option<(String, LevelHeader<'a>)> {
    let key = column.field.key();
    if column.name().part.is_none() && matches!(cell::read(key), Cell::Number { .. }) {
        return Some((String::new(), LevelHeader { column, level: key.to_owned(), keys: with_key(column, &[]) }));
    }
    let mut words = words::split(key);
    // The numbered columns of a table without a header hold different things.
    let is_setting = |name: &str| name != "column" && words::lookup(name).has(Tags::SETTING | Tag::Size | Tag::Repeat);
    let stated = |at: usize| {
        let (name, digits) = words[at].split_at(words[at].find(|c: char| c.is_ascii_digit())?);
        let (is_number, after) = (words::number(digits).is_some(), digits.trim_start_matches(char::is_numeric));
        let [before, next] = [at.wrapping_sub(1), at + 1].map(|near| words.get(near).map_or("", String::as_str));
        let (setting, range) = match name {
            "" if !is_number => is_setting(after).then_some((after, at..at + 1))?,
            "" if before == "p" && key.contains("p(") => return None,
            "" if is_setting(before) => (before, at - 1..at + 1),
            "" if is_setting(next) => (next, at..at + 2),
            "" if at > 0 && Name::of(key).names_a_measure() && !WORDS.cutoffs.has_any(&words) => ("", at..at + 1),
            _ => (is_number && (is_setting(name) || WORDS.setting_letters.has(name))).then_some((name, at..at + 1))?,
        };
        Some((setting.to_owned(), range))
    };
    let (setting, range) = (0..words.len()).find_map(stated).filter(|_| column.data.is_numeric())?;
    let level = words.drain(range).join("_");
    let keys = with_key(column, &words);
    let name = Name::parse(&keys, false);
    let is_only_a_level = words.is_empty() && (name.names_a_measure() || !column.data.is_whole());
    (is_only_a_level || name.lean() == Lean::Measure).then_some((setting, LevelHeader { column, level, keys }))
}

/// Keys that share a measurement's name, and differ in a variant's before it or after it.
fn by_affix<'a>(free: &[&'a Column], is_prefix: bool) -> Option<Melt<'a>> {
    let measured = free.iter().copied().filter(|column| is_measured(column));
    let mut by_rest = grouped(measured.flat_map(|column| cuts(column, is_prefix)).map(|cut| (cut.keys.clone(), cut)));
    // Of two cuts of one key, the one that more keys share wins, then the one that leaves more to the measurement.
    by_rest.sort_by_cached_key(|keys, headers| Reverse((headers.len(), keys.last().map(|key| key.len()))));
    let (mut sets, mut taken) = (Vec::new(), FxHashSet::default());
    for set in by_rest.into_values().filter(|set| set.len() > 1) {
        let columns = || set.iter().map(|header| std::ptr::from_ref(header.column));
        if columns().all(|column| !taken.contains(&column)) {
            taken.extend(columns());
            sets.push(set);
        }
    }
    sets.iter().take(SEVERAL + 1).find_map(|widest| melt_of(free, &sets, widest))
}

/// The ways to take a level from one end of a column's key, the longest first.
fn cuts<'a>(column: &'a Column, is_prefix: bool) -> impl Iterator<Item = LevelHeader<'a>> {
    let (words, unit) = (words::split(column.field.key()), Name::of(column.field.key()).unit);
    let cut = |length: usize| {
        let mut rest = words.clone();
        let level = if is_prefix { rest.drain(..length) } else { rest.drain(words.len() - length..) }.collect_vec();
        // At the start of a key, `s` would no longer be a unit.
        if is_prefix && rest[0] == "s" {
            "seconds".clone_into(&mut rest[0]);
        }
        let is_cutoff = !is_prefix && WORDS.cutoffs.has(rest.last()?);
        let keeps_meaning = is_level(&level) && !is_cutoff && Name::of(&rest.join("_")).unit == unit;
        keeps_meaning.then(|| LevelHeader { column, level: level.join("_"), keys: with_key(column, &rest) })
    };
    (1..words.len()).take(ENOUGH).map_while(cut).collect_vec().into_iter().rev()
}

/// A measurement, or the `n` of one.
fn is_measured(Column { field, data, .. }: &Column) -> bool {
    let is_named = !field.name.is_bare || field.name.part == Some(Facet::Count);
    let is_count = !field.container().is_empty() && field.name.last_word() == "n";
    data.is_numeric() && is_named && (is_count || field.name.lean() == Lean::Measure)
}

/// The sets that have only levels of `widest`, if something says that these are levels at all.
fn melt_of<'a>(free: &[&Column], sets: &[Vec<LevelHeader<'a>>], widest: &[LevelHeader]) -> Option<Melt<'a>> {
    let known = levels(widest);
    let sets = sets.iter().filter(|set| levels(set).is_subset(&known)).collect_vec();
    let names = sets.iter().map(|set| Name::parse(&set[0].keys, false)).collect_vec();
    let are_sides = known.iter().all(|level| WORDS.sides.has(level));
    let are_unknown = known.iter().all(|level| words::tags(level) == Tags::default());
    let are_stages = known.iter().any(|level| words::is_phase(level) || WORDS.stages.has(level));
    let centres = names.iter().filter(|name| !name.is_spread()).count();
    let are_systems = are_unknown && centres > 1 && !are_stages && are_rows_cases(free);
    let is_sure = are_sides || are_systems || are_named(widest) || sets.iter().any(|set| has_ratio(free, set));
    let is_grid = are_unknown && !names.iter().map(Name::quantity).all_equal();
    let mut headers = sets.into_iter().flatten().cloned().collect_vec();
    headers.sort_by_key(|header| std::ptr::from_ref(header.column));
    headers.iter_mut().filter(|_| are_sides).for_each(|header| header.level.make_ascii_uppercase());
    (is_sure || is_grid).then_some(Melt { headers, parent: None, is_unsure: !is_sure })
}

/// The numeric columns of one object or table.
struct Siblings<'a> {
    container: &'a [Key],
    columns: Vec<&'a Column<'a>>,
    /// The container's own key names a measurement.
    is_measure: bool,
    /// That key or one above it does.
    is_under_measure: bool,
    /// Their keys are statements that were checked.
    are_sentences: bool,
}

/// Keys that name no measurement at all. Objects with the same such keys share one dimension.
fn by_key<'a>(free: &[&'a Column], leading: Option<&Column>) -> Vec<Melt<'a>> {
    let is_plain = |Column { field, data, .. }: &&Column| {
        let is_result = field.scope == Scope::Plain && !field.is_listed_metric && !field.is_aside;
        data.is_numeric() && is_result && !field.keys.is_empty()
    };
    let mut melts: Vec<Melt> = Vec::new();
    let plain = free.iter().copied().filter(is_plain);
    for (container, columns) in grouped(plain.map(|column| (column.field.container(), column))) {
        let is_measure = Name::parse(container, false).names_a_measure();
        let is_under_measure = is_measure || columns[0].field.branch.iter().any(|key| Name::of(key).names_a_measure());
        let keys = || columns.iter().map(|column| column.field.key());
        let are_sentences = keys().all(|key| key.contains(' ')) && !majority(keys(), |key| !words::is_sentence(key));
        let siblings = Siblings { container, columns, is_measure, is_under_measure, are_sentences };
        let (unknown, proper) = (|| siblings.of_unknown_names(free, leading?), || siblings.of_proper_names(free));
        let found = if is_measure { unknown().or_else(proper) } else { proper().or_else(unknown) };
        let Some(melt) = found else { continue };
        let shares_levels = |earlier: &&mut Melt| levels(&earlier.headers).contains(melt.headers[0].level.as_str());
        match melts.iter_mut().take(REACH).find(shares_levels) {
            Some(earlier) => {
                earlier.headers.extend(melt.headers);
                earlier.is_unsure &= melt.is_unsure;
            }
            None => melts.push(melt),
        }
    }
    melts
}

impl<'a> Siblings<'a> {
    fn of_unknown_names(&self, free: &[&Column], leading: &Column) -> Option<Melt<'a>> {
        let is_surely_bare = |column: &&Column| self.names_a_level(column) && self.is_measured(column);
        let sure = self.columns.iter().copied().filter(is_surely_bare).collect_vec();
        let (first, (least, greatest)) = (*sure.first()?, sizes(&sure)?);
        // Whole numbers may be a setting where they lead the row, or stand before levels of another scale.
        let is_bare = |column: &&Column| {
            let is_like = || sizes(&[column]).is_some_and(|(size, _)| (least / 2.0..=greatest * 2.0).contains(&size));
            let follows = |other: &Column| std::ptr::from_ref(*column) > other;
            let is_among_them = || follows(first) || (follows(leading) && is_like());
            is_surely_bare(column) || (self.names_a_level(column) && !column.data.looks_chosen() && is_among_them())
        };
        let (bare, named): (Vec<_>, Vec<_>) = self.columns.iter().copied().partition(is_bare);
        let melt = self.melt(&bare).filter(|melt| levels(&melt.headers).len() > 1)?;
        let is_sure = are_named(&melt.headers) || has_ratio(free, &melt.headers);
        let (others, span) = (named.iter().filter(|column| self.is_other_result(column)).count(), span(&bare));
        let are_alike = self.is_under_measure || span <= if bare.len() > ENOUGH { WIDE_SPAN } else { SPAN };
        let is_flat = self.container.is_empty() && !bare.iter().all(|column| column.data.is_array());
        let is_unsure = self.are_sentences || (is_flat && (!is_sure || span > WIDE_SPAN));
        ((is_sure && others <= bare.len()) || (others == 0 && are_alike)).then_some(Melt { is_unsure, ..melt })
    }

    /// Proper names are levels, whichever words they hold: rivals where the rows are cases, and perhaps only classes
    /// under a measurement's key.
    fn of_proper_names(&self, free: &[&Column]) -> Option<Melt<'a>> {
        let is_amount =
            |name: Name| name.head().has(Tags::MEASURE | Tag::Size) || name.unit.is_some() || name.part.is_some();
        let is_name = |key: &str| key.contains(char::is_uppercase) && !is_amount(Name::of(key));
        let is_proper =
            |column: &&Column| is_name(column.field.key()) && (self.is_measure || !column.data.looks_chosen());
        let (proper, others): (Vec<_>, Vec<_>) = self.columns.iter().copied().partition(is_proper);
        // `Parse` may be a stage. `NMI` may be a metric, unless the file's name gives that. `TimesNet` is a name.
        let is_coined = |Column { field, .. }: &&Column| {
            let is_no_metric = field.key().contains(char::is_lowercase) || field.subject.is_some();
            field.key().matches(char::is_uppercase).count() > 1 && !field.key().contains(' ') && is_no_metric
        };
        let has_scores = others.iter().any(|column| column.name().head().has(Tag::Gain | Tag::Loss));
        let are_rivals = || proper.iter().any(is_coined) && !has_scores && span(&proper) <= SPAN;
        let are_levels = proper.len() >= SEVERAL && most(&proper, |column| self.names_a_level(column));
        let is_placed = || self.is_measure || (self.container.is_empty() && are_rivals() && are_rows_cases(free));
        (are_levels && is_placed()).then(|| self.melt(&proper))?
    }

    fn names_a_level(&self, Column { field, .. }: &Column) -> bool {
        let key = field.key();
        let says_nothing = |name: Name| {
            let qualifies = name.says(Tag::Count | Tag::Size | Tag::Spare | Tag::Part | Tag::Limit);
            name.part.is_none() && !name.names_a_measure() && !qualifies
        };
        // `k=1,temp=0.5`
        let is_setting =
            |part: &str| part.split_once('=').is_some_and(|(name, _)| !name.trim().contains([' ', '(', '[']));
        let is_name = self.are_sentences || key.split([',', ';']).all(is_setting) || is_level(&words::of(key));
        let is_statistic = field.name.part.is_some() && (words::number(key).is_some() || field.name.is_bare);
        let is_answer = !self.is_under_measure && field.name.is_wholly(Tag::Outcome);
        !is_statistic && !is_answer && (is_name || (self.is_measure && says_nothing(Name::of(key))))
    }

    fn is_measured(&self, Column { field, data, .. }: &Column) -> bool {
        let is_told = self.is_under_measure || self.are_sentences || field.stated_unit.is_some();
        is_told || is_variant(field.key()) || data.is_array() || (!data.is_whole() && !data.looks_chosen())
    }

    /// Beside a named result, a column without a known name is more likely another result.
    fn is_other_result(&self, column: &Column) -> bool {
        let name = Name::of(column.field.key());
        let is_named = name.names_a_measure() && column.is_named_measure() && !column.data.looks_chosen();
        let is_part = name.part.is_some() || (self.is_under_measure && name.says(Tag::Part));
        !name.tags.has(Tags::DERIVED) && (is_named || is_part)
    }

    /// None unless the columns have one unit. The spread of a cell such as `4.1 ± 0.2` stays a field of its own.
    fn melt(&self, columns: &[&'a Column<'a>]) -> Option<Melt<'a>> {
        let header = |column: &'a Column<'a>| {
            let part = column.name().part.iter().filter(|part| part.is_spread() && column.field.implied.is_some());
            let keys = with_key(column, &part.map(Facet::name).collect_vec());
            LevelHeader { column, level: column.field.key().to_owned(), keys }
        };
        let units = columns.iter().filter_map(|column| column.field.stated_unit.as_deref());
        let have_one_unit = units.map(|unit| if unit::is_time(unit) { "s" } else { unit }).all_equal();
        let (headers, parent) = (columns.iter().copied().map(header).collect(), self.container.last().cloned());
        have_one_unit.then_some(Melt { headers, parent, is_unsure: self.is_measure })
    }
}

/// The typical size of the smallest column's values, and of the largest's.
fn sizes(columns: &[&Column]) -> Option<(f64, f64)> {
    let size = |column: &&Column| stats::median(&column.data.finite().take(SAMPLE).map(f64::abs).collect_vec());
    stats::extent(columns.iter().filter(|column| !column.name().is_spread()).filter_map(size))
}

fn span(columns: &[&Column]) -> f64 {
    sizes(columns).map_or(f64::INFINITY, |(least, greatest)| greatest / least)
}

/// Whether words could name a variant: they say nothing of what is measured, nor of which part of the work.
fn is_level(words: &[String]) -> bool {
    let (tags, name) = (words::tags_of(words), Name::of(&words.join("_")));
    let is_measure = name.part.is_some() || name.unit.is_some() || tags.has(Tags::MEASURE | Tag::Count);
    let qualifies = Tag::Part | Tag::Size | Tag::Output | Tag::Spare | Tag::Client | Tag::Limit | Tag::Summary;
    let is_taken = tags.has(qualifies | Tag::Generic | Tags::SETTING | Tag::Repeat | Tag::Id | Tag::Clock);
    !words.is_empty() && !is_measure && words.iter().all(|word| word != "per") && (tags.has(Tag::Variant) || !is_taken)
}

fn is_variant(level: &str) -> bool {
    words::split(level).iter().any(|word| words::lookup(word).has(Tag::Variant) && !WORDS.vague_variants.has(word))
}

/// Whether the names of some levels show that they are rivals.
fn are_named(headers: &[LevelHeader]) -> bool {
    headers.iter().any(|header| is_variant(&header.level) || words::tags(&header.level).has(Tag::Switch))
}

/// Whether the rows are the work that was done, so that any rivals stand in the columns.
fn are_rows_cases(free: &[&Column]) -> bool {
    let labels = || free.iter().filter(|column| !column.data.is_numeric() && !column.data.is_constant());
    labels().count() > 0 && labels().all(|column| column.says(Tag::Condition))
}

/// Whether another column is the ratio of two of these, which shows that the author compares them.
fn has_ratio(free: &[&Column], set: &[LevelHeader]) -> bool {
    let is_ratio_of = |stored: &Data, a: &Data, b: &Data| {
        let at = |row: usize| Some((stored.first(row)?, a.first(row)? / b.first(row)?));
        let rows = stored.rows().take(SAMPLE).filter_map(at).take(ENOUGH).collect_vec();
        let agree = |stored: f64, computed: f64| (stored - computed).abs() <= 0.006 + computed.abs() * 0.01;
        let fits = |form: fn(f64) -> f64| rows.iter().all(|(stored, ratio)| agree(*stored, form(*ratio)));
        // Rounding makes any two small numbers agree.
        rows.iter().any(|(stored, ratio)| stored.abs() >= 0.1 && *ratio != 1.0)
            && (fits(|ratio| ratio) || fits(|ratio| (ratio - 1.0) * 100.0) || fits(|ratio| (1.0 - ratio) * 100.0))
    };
    let sides = || set.iter().take(MANY).map(|header| &header.column.data);
    let ratios = free.iter().filter(|column| column.data.is_numeric() && column.name().tags.has(Tags::DERIVED));
    ratios.take(MANY).any(|stored| sides().any(|a| sides().any(|b| is_ratio_of(&stored.data, a, b))))
}
