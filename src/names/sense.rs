//! What a name means: a setting or a measurement, of what, and which way is better.

use itertools::Itertools;

use super::vocabulary::WORDS;
use super::{Facet, Name, Tag, Tags, words};
use crate::model::{Better, Meaning, Progression, Statistic, unit};

pub use super::units::{is_bytes, is_rate, is_timed, noun, spelled as spelled_unit};

/// What a name alone says of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lean {
    Setting,
    /// A size or a count, which may be chosen or observed.
    Either,
    Unknown,
    Measure,
}

impl Name {
    pub fn lean(&self) -> Lean {
        let (tags, head) = (self.key_tags, self.head());
        let is_extreme = matches!(self.part, None | Some(Facet::Stat(Statistic::Min | Statistic::Max)));
        let is_attained = head.has(Tag::Gain | Tag::Errors | Tag::Figure | Tag::Ratio | Tag::Goodput | Tag::Count);
        let is_limit = tags.has(Tag::Limit) && is_extreme && !is_attained;
        let is_plain_setting = tags.has(Tags::SETTING) && self.unit.is_none() && !tags.has(Tag::Count | Tag::Size);
        let has_no_measure = self.unit.is_none() || self.is_wholly(Tags::SETTING | Tag::Id | Tag::Size);
        let is_about_a_setting = head.has(Tags::SETTING) && !head.has(Tag::Step) && has_no_measure;
        let is_alone = matches!(&self.key_words[..], [only] if WORDS.lone_settings.has(only));
        match () {
            () if tags.has(Tag::Rate) || is_alone || is_limit => Lean::Setting,
            () if tags.has(Tags::MEASURE) || self.is_timed() || !is_extreme || self.is_statistic() => Lean::Measure,
            () if is_plain_setting || is_about_a_setting => Lean::Setting,
            () if self.is_bare && self.names_a_measure() => Lean::Measure,
            () if tags.has(Tags::SETTING | Tag::Size | Tag::Count | Tag::RunCount | Tag::Axis) => Lean::Either,
            () if self.names_a_measure() || self.part.is_some() => Lean::Measure,
            () => Lean::Unknown,
        }
    }

    pub fn progression(&self) -> Option<Progression> {
        let is_about =
            |tag| self.head().has(tag) || (self.says(tag) && !self.says(Tag::Size | Tags::MEASURE | Tag::Id));
        let is_offered = self.says(Tag::Rate) || *self.key_words == ["rate"] || self.unit.as_deref() == Some("req/s");
        let is_parallel_size = matches!(&self.key_words[..], [.., kind, last] if kind == "parallel" && last == "size");
        Some(match () {
            () if is_offered => Progression::Rate,
            () if is_about(Tag::Concurrency) => Progression::Concurrency,
            () if self.head().has(Tag::Load) => Progression::Load,
            () if is_about(Tag::Parallelism) || is_parallel_size => Progression::Parallelism,
            () if self.is_wholly(Tag::Step | Tag::Clock | Tag::Repeat | Tag::Time | Tag::Id) => Progression::Time,
            () => return None,
        })
    }
}

/// Whether a `(s)` clings to a word that names no measurement, so that over whole numbers it is a plural.
pub fn may_be_plural(key: &str) -> bool {
    let Some((before, _)) = key.split_once("(s)") else { return false };
    let is_measure = words::tags(before).has(Tags::MEASURE | Tag::Part | Tag::Limit) || Name::of(before).part.is_some();
    before.ends_with(char::is_alphabetic) && !is_measure
}

/// What the fields around a metric say of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    /// The results speak of tokens.
    pub is_language_model: bool,
    /// Each value belongs to one request.
    pub is_per_request: bool,
    /// Every value is a whole number.
    pub is_whole: bool,
    pub has_negatives: bool,
    /// Percentiles of it are stored.
    pub has_percentiles: bool,
}

/// The unit that a name has by the convention of its field.
pub fn conventional_unit(name: &Name, around: Surroundings) -> Option<&str> {
    let (words, is_serving) = (name.words.iter().map(String::as_str).collect_vec(), around.is_language_model);
    match (name.unit.as_deref(), words.as_slice()) {
        (Some("tps"), _) if is_serving => Some("tok/s"),
        (None, ["output", "throughput"] | [.., "token", "throughput"]) if is_serving => Some("tok/s"),
        (None, ["request", "throughput" | "goodput"]) if is_serving => Some("req/s"),
        // With negative values it is a change, and no ratio.
        (None, _) if name.tags.has(Tag::Speedup) && name.has_word("speedup") && !around.has_negatives => Some("×"),
        (unit, _) => unit,
    }
}

/// What a quantity is and which way is better, where its words or unit say so.
pub fn meaning(name: &Name, unit: Option<&str>, around: Surroundings) -> (Meaning, Option<Better>) {
    let (higher, lower) = (Some(Better::Higher), Some(Better::Lower));
    // In `energy_per_token` the words before `per` say what is measured.
    let said = words::without_sections(&name.words);
    let before_per = said.split(|word| word == "per").find(|words| !words.is_empty()).unwrap_or_default();
    let head = words::terms(before_per).into_iter().rfind(|tags| tags.has(Tags::MEASURE)).unwrap_or_default();
    let last = name.words.last().map_or("", String::as_str);
    let is_per_time = before_per.len() < said.len() && WORDS.periods.has(last) && !name.has_word("cost");
    let is_speedup = name.tags.has(Tag::Speedup) && (head.has(Tag::Speedup) || unit == Some("×"));
    // A time can be saved, but is no speedup: `speedup_summary.onnx_ms`.
    let is_timed = unit.is_some_and(|unit| is_rate(unit) || (unit::is_time(unit) && name.has_word("speedup")));
    let (meaning, better) = match unit {
        None if last == "bucket" => (Meaning::Count, None),
        _ if is_speedup && !is_timed => (Meaning::Other, higher),
        // So many cycles a second may be work done or a cost.
        None if is_per_time && !head.has(Tags::DURATION | Tag::Errors) => (Meaning::Other, None),
        _ if head.has(Tag::Slowdown) => (Meaning::Other, lower),
        _ if name.tags.has(Tags::DERIVED) && !name.has_word("overhead") => (Meaning::Other, None),
        Some(unit) if is_rate(unit) => (rate(name, Some(unit), around), higher),
        Some(unit) if unit::is_time(unit) => duration(name),
        _ if name.tags.has(Tag::Swap) => (Meaning::Swap, lower),
        Some("%") if head.has(Tags::DURATION | Tag::Throughput) => (Meaning::Other, None),
        _ if head.has(Tag::Latency) && !around.has_percentiles && is_only_an_extent(name) => (Meaning::Other, None),
        _ if head.has(Tags::DURATION) => duration(name),
        _ if head.has(Tag::Throughput | Tag::Goodput) => (rate(name, unit, around), higher),
        // Whoever defends wants less of it.
        _ if head.has(Tag::Gain)
            && matches!(&name.words[..], [harm, next, ..] if WORDS.harms.has(harm) && (next == "score" || next == "success")) =>
        {
            (Meaning::Other, None)
        }
        // `quality.reply_chars` is a length, whatever holds it.
        _ if head.has(Tag::Gain) && around.is_whole && name.head().has(Tag::Size) && !name.says(Tag::Gain) => {
            tally(name, around)
        }
        _ if head.has(Tag::Gain) => (Meaning::Quality, higher),
        // In `f1_score.power_dominance` the last words name a class.
        None if name.tags.has(Tag::Gain) && head.has(Tag::Cost) && !words::tags(last).has(Tags::MEASURE) => {
            (Meaning::Quality, higher)
        }
        _ if head.has(Tag::Errors) && !head.has(Tag::Loss) && counts_failures(name, around) => (Meaning::Errors, lower),
        _ if head.has(Tag::Loss | Tag::Errors) => (Meaning::Quality, lower),
        // `power_samples` counts the readings of a meter.
        None if around.is_whole && head.has(Tag::Cost) && WORDS.readings.has(last) => (Meaning::Count, None),
        _ => resource(name, unit, head).unwrap_or_else(|| tally(name, around)),
    };
    (meaning, stated_direction(&name.words).or(better))
}

/// Whether nothing but `end_to_end` or the like suggests a time.
fn is_only_an_extent(name: &Name) -> bool {
    let rest = name.words.iter().filter(|word| !WORDS.extents.has(word)).cloned().collect_vec();
    !words::tags_of(&rest).has(Tags::DURATION)
}

/// Whether a word of a file's name leaves open which way is better.
pub fn is_vague(subject: &str) -> bool {
    WORDS.vague.has(subject)
}

/// `Score (lower is better)`
fn stated_direction(words: &[String]) -> Option<Better> {
    let word = words[..words.iter().position(|word| word == "better")?].iter().rfind(|word| *word != "is")?;
    WORDS.lower.has(word).then_some(Better::Lower).or(WORDS.higher.has(word).then_some(Better::Higher))
}

fn rate(name: &Name, unit: Option<&str>, around: Surroundings) -> Meaning {
    let is_tokens = unit == Some("tok/s") || (unit.is_none() && around.is_language_model);
    let is_all = WORDS.not_output.has_any(&name.words);
    let is_ranked = matches!(name.part, Some(Facet::Stat(Statistic::Median | Statistic::Percentile(_))));
    match name.tags {
        tags if tags.has(Tag::Goodput) => Meaning::Goodput,
        tags if tags.has(Tag::Client) || around.is_per_request => Meaning::ClientThroughput,
        tags if is_tokens && is_ranked && !name.is_bare && tags.has(Tag::Output) => Meaning::ClientThroughput,
        tags if unit == Some("req/s") || tags.has(Tag::Request) => Meaning::RequestThroughput,
        tags if is_tokens && !is_all && (tags.has(Tag::Output) || unit.is_some()) => Meaning::OutputThroughput,
        _ => Meaning::Throughput,
    }
}

fn duration(name: &Name) -> (Meaning, Option<Better>) {
    let meaning = match name.tags {
        _ if WORDS.given_times.has_any(&name.words) => return (Meaning::Count, None),
        tags if tags.has(Tag::FirstToken) => Meaning::FirstToken,
        tags if tags.has(Tag::PerToken) || name.words.ends_with(&["per".into(), "token".into()]) => Meaning::PerToken,
        tags if tags.has(Tag::Latency | Tag::Request) && !WORDS.request_parts.has_any(&name.words) => Meaning::Latency,
        _ => Meaning::Time,
    };
    (meaning, Some(Better::Lower))
}

/// An error is a failed request where it is counted, and otherwise the distance from a right answer.
fn counts_failures(name: &Name, around: Surroundings) -> bool {
    let is_of_requests = |tags: &Tags| tags.has(Tag::Errors | Tag::Count | Tag::Size | Tag::Values | Tag::Repeat);
    let is_share = name.has_word("rate") || name.unit.as_deref() == Some("%");
    let says_failed = name.words.iter().any(|word| word.starts_with("fail") || word.starts_with("timeout"));
    let is_counted = if is_share { around.is_language_model || says_failed } else { around.is_whole };
    name.terms.iter().all(is_of_requests) && name.part.is_none() && is_counted
}

fn resource(name: &Name, unit: Option<&str>, head: Tags) -> Option<(Meaning, Option<Better>)> {
    let is_spent = unit.is_some_and(|unit| matches!(noun(unit), "power" | "energy" | "cost"));
    let (is_size, is_share) = (unit.is_some_and(is_bytes), unit == Some("%"));
    let is_room = name.tags.has(Tag::Spare) && !is_spent && !WORDS.spent.has_any(&name.words);
    let is_yield = matches!(&name.words[..], [.., per, last] if per == "per" && WORDS.outlays.has(last));
    let is_used = is_size && (name.tags.has(Tag::Cost) || WORDS.used.has_any(&name.words));
    let is_cost = (is_used || head.has(Tag::Cost) || is_spent) && !is_share;
    let is_state = unit == Some("°C") || (is_share && name.tags.has(Tag::Environment));
    match () {
        () if is_yield => Some((Meaning::Other, Some(Better::Higher))),
        () if is_cost => Some((Meaning::Resource, (!is_room).then_some(Better::Lower))),
        () => (head.has(Tag::Usage | Tag::Cost) || is_size || is_state).then_some((Meaning::Resource, None)),
    }
}

fn tally(name: &Name, around: Surroundings) -> (Meaning, Option<Better>) {
    let tags = name.tags;
    let is_requests = tags.has(Tag::Requests)
        && name.terms.iter().all(|tags| tags.has(Tag::Count | Tag::Requests | Tag::Size))
        && !name.words.iter().any(|word| word.starts_with("tok"));
    let is_tokens = tags.has(Tag::LanguageModel) && tags.has(Tag::Size) && !tags.has(Tags::MEASURE | Tag::Requests);
    let is_count = around.is_whole && tags.has(Tag::Count | Tag::Size | Tag::RunCount | Tags::SETTING);
    match () {
        () if *name.words == ["precision"] => (Meaning::Quality, Some(Better::Higher)),
        () if is_requests && around.is_whole => (Meaning::Requests, None),
        () => (if is_tokens || is_count { Meaning::Count } else { Meaning::Other }, None),
    }
}
