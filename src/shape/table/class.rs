//! What a column is, as far as its name and its own values tell.

use rustc_hash::FxHashSet;

use crate::model::{Level, Role, stats, unit};
use crate::shape::frame::{Coded, Column, Data, Frame, Kind, Scope, reading};
use crate::shape::naming::sense::{self, Lean};
use crate::shape::naming::{Name, Tag, Tags, parts, stamp, words};
use crate::source::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Ignored,
    /// A setting that is never an axis.
    Context,
    Provenance,
    Clock,
    /// Numbers the rows, and says nothing of what they are.
    Counter,
    Request,
    Repeat,
    Failure,
    /// A result that is a word or a flag.
    Outcome,
    Candidate(Rank),
    Measure,
}

/// How good a claim to be a dimension is, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Forced,
    Key,
    Strong,
    Path,
    /// A number that is a metric unless the rows need it.
    Weak,
    /// A version, host or id, which differs by the way.
    Late,
    /// Named like a measurement, with values like a setting's.
    Doubtful,
}

/// A class compares with a rank where it is a candidate.
impl PartialEq<Rank> for Class {
    fn eq(&self, rank: &Rank) -> bool {
        *self == Self::Candidate(*rank)
    }
}

impl PartialOrd<Rank> for Class {
    fn partial_cmp(&self, rank: &Rank) -> Option<std::cmp::Ordering> {
        if let Self::Candidate(own) = self { Some(own.cmp(rank)) } else { None }
    }
}

/// A class, with the name of the rule that gave it and the evidence.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub class: Class,
    pub rule: &'static str,
    pub reason: &'static str,
}

pub const fn verdict(class: Class, rule: &'static str, reason: &'static str) -> Verdict {
    Verdict { class, rule, reason }
}

/// The rule under which a size is a setting only because it is round.
pub const ROUND_SIZE: &str = "round-size";

/// How many values are looked at where a few tell.
const SAMPLE: usize = 512;

pub fn classify(frame: &Frame) -> Vec<Verdict> {
    let is_statistic = |column: &&Column| column.field.name.is_bare && column.field.name.part.is_some();
    let summaries: FxHashSet<&[Key]> =
        frame.columns.iter().filter(is_statistic).map(|column| column.field.container()).collect();
    let has_loss = frame.columns.iter().any(|column| column.field.name.tags.has(Tag::Loss));
    let mut is_leading = true;
    let mut verdicts = Vec::with_capacity(frame.columns.len());
    for column in &frame.columns {
        let counts_samples =
            !column.field.container().is_empty() && summaries.contains(column.field.container()) && is_count(column);
        let own = stated(column).or_else(|| structural(column)).unwrap_or_else(|| match &column.data {
            Data::Labels(coded) => text(column, coded, is_leading),
            Data::Lists(_)
                if column.field.name.own.has(Tag::Failure | Tag::Prose | Tag::Outcome | Tag::Clock | Tag::Id) =>
            {
                verdict(Class::Provenance, "provenance", "a list of texts")
            }
            Data::Lists(_) => verdict(Class::Candidate(Rank::Late), "list", "a list of texts"),
            Data::Arrays(_) => array(column),
            Data::Numbers(_) if counts_samples => {
                verdict(Class::Measure, "statistics", "it counts what the statistics beside it describe")
            }
            Data::Numbers(_) => bookkeeping(column, has_loss).unwrap_or_else(|| number(column, is_leading)),
        });
        is_leading &= own.class != Class::Measure;
        verdicts.push(own);
    }
    verdicts
}

/// `n`, `count`, `num_samples`
pub fn is_count(column: &Column) -> bool {
    let name = &column.field.name;
    let counts = |word: &String| {
        matches!(word.as_str(), "n" | "num" | "count" | "cnt" | "samples" | "sample" | "size")
            || words::listed(word).has(Tag::RunCount)
    };
    matches!(column.data, Data::Numbers(_))
        && name.own_words != ["size"]
        && !name.own_words.is_empty()
        && name.own_words.iter().all(counts)
        && column.data.is_whole()
        && Name::of(column.field.key()).unit.is_none()
}

fn stated(column: &Column) -> Option<Verdict> {
    let field = &column.field;
    let class = match field.role()? {
        Role::Sweep | Role::Treatment | Role::Condition => Class::Candidate(Rank::Forced),
        Role::Setting if field.kind == Kind::Path => Class::Candidate(Rank::Path),
        Role::Setting | Role::MetricName => Class::Candidate(Rank::Strong),
        Role::Repeat => Class::Repeat,
        Role::Request => Class::Request,
        Role::Metric if column.data.is_numeric() => Class::Measure,
        Role::Metric => Class::Outcome,
        Role::Context | Role::Unit => Class::Context,
        Role::Provenance => Class::Provenance,
        Role::Failure => Class::Failure,
        Role::Ignore => Class::Ignored,
    };
    Some(match field.implied.filter(|_| field.hint.role.is_none()) {
        Some((_, reason)) => verdict(class, "structure", reason),
        None => verdict(class, "recipe", "a recipe gives its role"),
    })
}

fn structural(column: &Column) -> Option<Verdict> {
    let field = &column.field;
    let is_described = field.hint.better.is_some()
        || field.hint.meaning.is_some()
        || field.hint.over.is_some()
        || field.hint.headline.is_some();
    let is_position = || {
        field.is_anonymous
            && Some(column.data.coded())
                .is_some_and(|own| own.levels.contains(&Level::Number(0.0)) && parts::are_consecutive(&own.levels))
    };
    Some(match field.kind {
        _ if !(0..column.data.len()).any(|row| column.data.has(row)) => {
            verdict(Class::Ignored, "empty", "no row has a value")
        }
        Kind::Key if is_position() => verdict(Class::Candidate(Rank::Late), "keys", "the keys count from 0"),
        Kind::Key => verdict(Class::Candidate(Rank::Key), "keys", "the keys, headers or axis of alike entries"),
        Kind::Path => verdict(Class::Candidate(Rank::Path), "path", "this part of the paths varies"),
        Kind::Value if is_described && column.data.is_numeric() => {
            verdict(Class::Measure, "recipe", "a recipe describes it as a metric")
        }
        Kind::Value => return None,
    })
}

fn text(column: &Column, coded: &Coded, is_leading: bool) -> Verdict {
    let (name, scope) = (&column.field.name, column.field.scope);
    let texts: Vec<String> = coded.given().take(32).map(Level::to_string).filter(|text| !text.is_empty()).collect();
    let all = |holds: fn(&str) -> bool| !texts.is_empty() && texts.iter().all(|text| holds(text));
    let is_flag = coded.given().all(|level| matches!(level, Level::Bool(_)));
    let is_numbered = || {
        let factors = parts::factors(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        texts.len() > 1
            && (texts.iter().all(|text| is_noise(text))
                || factors.iter().all(|own| {
                    own.is_repeat
                        || (own.levels.iter().all(|level| level.as_number().is_some())
                            && (name.head().has(Tag::Id) || parts::are_consecutive(&own.levels)))
                }))
    };
    let is_long = texts.iter().map(String::len).sum::<usize>() > texts.len() * 160;
    match () {
        () if scope == Scope::Plain && super::failure::tells_of_failure(name, coded) => {
            verdict(Class::Failure, "status", "it says whether the run failed")
        }
        () if all(stamp::is_stamp) || (name.own.has(Tag::Clock) && !is_flag) => {
            verdict(Class::Clock, "provenance", "timestamps")
        }
        () if is_index(name, Tag::Repeat) && (is_numbered() || super::failure::has_summary_rows(coded)) => {
            verdict(Class::Repeat, "repeat-index", "it numbers the runs")
        }
        () if is_index(name, Tag::SampleIndex) && name.head().has(Tag::Id) && (texts.len() > 20 || is_numbered()) => {
            verdict(Class::Request, "request-index", "it names the requests")
        }
        () if name.own.has(Tag::Incidental) && !name.own.has(Tag::Trace | Tag::Category)
            || name.head().has(Tag::Incidental) =>
        {
            verdict(Class::Candidate(Rank::Late), "incidental", "a version, host or path")
        }
        () if coded.levels.len() == coded.codes.len()
            && name.own.has(Tag::Output)
            && all(|text| text.contains(['/', '.'])) =>
        {
            verdict(Class::Provenance, "provenance", "where each run was written")
        }
        () if all(is_url) => verdict(Class::Candidate(Rank::Late), "incidental", "addresses"),
        () if name.own.has(Tag::Trace) || all(is_noise) => {
            verdict(Class::Provenance, "provenance", "hashes, ids or logs")
        }
        () if name.head().has(Tag::Id) && !name.own.has(Tag::Category | Tag::Condition) && is_numbered() => {
            verdict(Class::Counter, "provenance", "it numbers the rows")
        }
        () if name.head().has(Tag::UnitName) => verdict(Class::Context, "unit", "it gives a unit"),
        () if is_long || coded.levels.len() > 5000 => verdict(Class::Provenance, "provenance", "free text or ids"),
        () if name.head().has(Tag::Prose) => verdict(Class::Candidate(Rank::Late), "incidental", "free text"),
        () if scope == Scope::Plain
            && !(is_leading && (is_flag && !name.own.has(Tag::Outcome) || !is_flag && coded.levels.len() <= 8))
            && (name.own.has(Tag::Outcome)
                || (is_flag && name.own.has(Tags::MEASURE | Tag::Success) && !name.own.has(Tag::Switch))) =>
        {
            verdict(Class::Outcome, "outcome", "its name tells of a result")
        }
        () if scope == Scope::Environment && !name.own.has(Tag::Category) && column.field.key() != "name" => {
            verdict(Class::Candidate(Rank::Late), "environment", "it describes the machine or the software")
        }
        () => verdict(Class::Candidate(Rank::Strong), "category", "text and flags are chosen"),
    }
}

pub fn is_url(text: &str) -> bool {
    text.contains("://")
}

fn is_noise(text: &str) -> bool {
    let pieces = || text.split(['-', '_']);
    pieces().any(stamp::is_hash)
        && pieces().filter(|piece| !piece.bytes().all(|byte| byte.is_ascii_hexdigit())).count() <= 1
        && text.len() >= 12
}

/// `run`, `run_id`, `trial_no`, but not `runs` or `num_iter`.
fn is_index(name: &Name, of: Tag) -> bool {
    let is_plural = name.own_words.iter().any(|word| words::singular(word).is_some());
    name.own.has(of)
        && name.is_wholly(of | Tag::Id)
        && !is_plural
        && name.own_words.first().is_some_and(|first| first != "num")
}

fn array(column: &Column) -> Verdict {
    let (field, lean) = (&column.field, sense::lean(&Name::of(column.field.key())));
    let first = column.data.numbers((0..column.data.len()).find(|row| column.data.has(*row)).unwrap_or(0));
    let is_listed = || {
        first.len() <= 64
            && column.data.is_constant()
            && reading::look_chosen(first)
            && first.is_sorted_by(|a, b| a < b)
            && first.len() > 1
    };
    let is_named = field.name.names_a_measure() || field.name.is_bare;
    match lean {
        _ if field.name.own.has(Tag::Clock | Tag::Time)
            && (first.iter().all(|value| stamp::is_unix_time(*value))
                || (field.name.own.has(Tag::Clock) && !field.key().ends_with("ts"))) =>
        {
            verdict(Class::Provenance, "provenance", "timestamps")
        }
        _ if field.scope != Scope::Plain && (lean != Lean::Measure || column.data.is_whole()) => {
            verdict(Class::Candidate(Rank::Late), "list", "a list among settings")
        }
        _ if field.name.own.has(Tag::Id | Tag::Trace)
            || field.name.own_words == ["seeds"]
            || field.name.own_words == ["shape"] =>
        {
            verdict(Class::Candidate(Rank::Late), "list", "a list of ids or sizes")
        }
        Lean::Setting if first.len() <= 8 => verdict(Class::Candidate(Rank::Late), "list", "its name is a setting's"),
        Lean::Setting | Lean::Either | Lean::Unknown if !is_named && is_listed() => {
            verdict(Class::Context, "list", "it lists the levels of a setting")
        }
        _ => verdict(Class::Measure, "array", "an array of numbers"),
    }
}

/// Numbers that index, time or identify a row.
fn bookkeeping(column: &Column, has_loss: bool) -> Option<Verdict> {
    let (name, sample) = (&column.field.name, || column.data.finite().take(SAMPLE));
    let is_whole = || sample().all(|value| value.fract() == 0.0);
    let counts_up =
        || sample().zip(sample().skip(1)).any(|(a, b)| (b - a).abs() == 1.0) || sample().any(|value| value <= 1.0);
    let is_moment = |word: &String| {
        matches!(
            word.as_str(),
            "start" | "end" | "begin" | "finish" | "arrival" | "submit" | "sent" | "send" | "time" | "at" | "t"
        )
    };
    let is_instant = name.own_words.iter().all(is_moment)
        && name.own_words.iter().any(|word| !matches!(word.as_str(), "time" | "t" | "send"));
    let is_seed = name.own_words.last().is_some_and(|last| last == "seed");
    let is_step = || {
        name.own_words.first().is_some_and(|word| word.starts_with("iter") || word == "round")
            && (has_loss || !counts_up())
    };
    let is_amount = || !is_seed && !counts_up() && sample().all(reading::is_round);
    Some(match () {
        () if name.part.is_some() || name.is_bare && !column.field.key().is_empty() => return None,
        () if name.own.has(Tag::ExitCode) || name.own_words.first().is_some_and(|word| word == "status") => {
            verdict(Class::Failure, "status", "it says whether the run failed")
        }
        () if is_instant
            || (name.own.has(Tag::Clock) && name.own_words != ["ts"])
            || (name.own.has(Tag::Clock | Tag::Time | Tag::Step)
                && sample().all(stamp::is_unix_time)
                && name.unit.as_deref().is_none_or(|unit| unit == "s")) =>
        {
            verdict(Class::Clock, "provenance", "timestamps")
        }
        () if !is_whole() => return None,
        () if is_index(name, Tag::Repeat) && !is_step() && is_amount() => {
            verdict(Class::Candidate(Rank::Late), "incidental", "it says how many runs there were")
        }
        () if is_index(name, Tag::Repeat) && is_step() => {
            verdict(Class::Candidate(Rank::Strong), "setting-name", "it counts the steps of a process")
        }
        () if is_index(name, Tag::Repeat) || is_seed => verdict(Class::Repeat, "repeat-index", "it numbers the runs"),
        () if is_index(name, Tag::SampleIndex)
            && (name.head().has(Tag::Id) || parts::are_consecutive(&column.data.coded().levels)) =>
        {
            verdict(Class::Request, "request-index", "it numbers the requests")
        }
        () if name.own_words == ["id"]
            && sample().all(|id| id < 16.0)
            && sample().filter(|id| Some(*id) == sample().next()).count() > 1 =>
        {
            verdict(Class::Candidate(Rank::Late), "incidental", "a few ids that recur, as those of devices do")
        }
        () if column.field.key().is_empty()
            || (name.is_wholly(Tag::Id) && name.own_words != ["num"])
            || name.own_words == ["unnamed", "0"] =>
        {
            verdict(Class::Counter, "provenance", "it numbers the rows")
        }
        () if name.own.has(Tag::Trace) && !name.own.has(Tags::MEASURE | Tag::Size | Tag::Count) => {
            verdict(Class::Provenance, "provenance", "ids")
        }
        () if name.head().has(Tag::Incidental) || name.head().has(Tag::Id) && !name.head().has(Tag::Count) => {
            verdict(Class::Candidate(Rank::Late), "incidental", "an id or a version")
        }
        () => return None,
    })
}

fn number(column: &Column, is_leading: bool) -> Verdict {
    let (field, name) = (&column.field, &column.field.name);
    let sample: Vec<f64> = column.data.finite().take(SAMPLE).collect();
    let mut distinct = stats::sorted(&sample);
    distinct.dedup();
    let is_chosen = reading::look_chosen(&distinct);
    let is_unrounded = !is_chosen && sample.iter().any(|value| reading::is_unrounded(*value));
    let is_fraction = !is_chosen && sample.iter().any(|value| value.fract() != 0.0);
    let lean = match sense::lean(name) {
        Lean::Unknown if field.stated_unit.is_some() => Lean::Measure,
        Lean::Either
            if field.stated_unit.as_deref().is_some_and(|unit| sense::is_rate(unit) || unit::is_time(unit)) =>
        {
            Lean::Measure
        }
        lean => lean,
    };
    let is_result = name.tags.has(Tags::DURATION | Tag::Throughput | Tag::Gain | Tag::Loss)
        || name.part.is_some()
        || field.unit().is_some_and(|unit| sense::is_rate(unit) || unit::is_time(unit));
    let is_observed = lean == Lean::Measure
        && !is_chosen
        && ((is_result && (is_unrounded || distinct.len() > 1))
            || (field.scope == Scope::Environment && distinct.len() > 1 && !name.tags.has(Tag::Spare)));
    let rises = sample.len() > 5 && sample.windows(2).filter(|pair| pair[0] > pair[1]).count() * 8 < sample.len();
    let may_be_set = name.part.is_none()
        && distinct.len() > 1
        && !name.tags.has(Tag::Errors | Tags::DERIVED)
        && (is_chosen || (is_leading && (rises || distinct.len() * 2 <= sample.len())));
    let measure =
        |reason| verdict(if may_be_set { Class::Candidate(Rank::Doubtful) } else { Class::Measure }, "metric", reason);
    match (field.scope, lean) {
        _ if sample.is_empty() && lean != Lean::Setting => {
            verdict(Class::Measure, "metric", "it holds failures or non-finite values")
        }
        (Scope::Config, _) if !(is_observed && is_unrounded) => {
            verdict(Class::Candidate(Rank::Strong), "config", "it stands among the settings")
        }
        (Scope::Environment, Lean::Setting) => {
            verdict(Class::Candidate(Rank::Strong), "setting-name", "its name is a setting's")
        }
        (Scope::Environment, _) if !is_observed => {
            verdict(Class::Candidate(Rank::Late), "environment", "it describes the machine or the workload")
        }
        (_, Lean::Measure) => measure("its name has a unit, a statistic or an outcome"),
        (_, Lean::Setting) if is_chosen || (is_leading && (name.own_terms.len() == 1 || !is_fraction)) => {
            verdict(Class::Candidate(Rank::Strong), "setting-name", "its name is a setting's")
        }
        _ if is_unrounded || (is_fraction && (!is_leading || lean == Lean::Unknown)) => {
            measure("its values are unrounded fractions")
        }
        (_, Lean::Either) if is_chosen && is_leading && !name.own.has(Tag::Count | Tag::Output) && !name.is_bare => {
            verdict(Class::Candidate(Rank::Strong), ROUND_SIZE, "a size with round values, before the measurements")
        }
        _ => verdict(Class::Candidate(Rank::Weak), "number", "a number whose name does not say what it is"),
    }
}
