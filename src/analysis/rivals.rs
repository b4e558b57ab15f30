//! Which of a dataset's treatments the study compares.

use super::baseline::{BaselineReason, baseline_with_reason};
use super::rows::{effect, group_sizes, groups};
use super::words::{WORDS, mentions, remainder};
use crate::model::{Dataset, Dimension, DimensionKind, Level};
use crate::names::{Tag, measure, stamp, words};

/// Past this many levels, only the headline metrics are compared.
pub const FEW_LEVELS: usize = 12;

/// How likely a treatment is to be what its author compared, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    Chosen,
    Swappable,
    Unknown,
    /// A model, a machine or a day.
    Subject,
    /// A share of the work or of the data, whose levels are no rivals.
    Slice,
}

/// The rivals first. One that was seldom varied comes last. Among equals, one that is named like work comes later and
/// one that is named like a method or has a baseline earlier. Then few levels decide, then a named baseline, and then
/// the larger effect on `metric`.
pub fn treatments(dataset: &Dataset, chosen: Option<&str>, metric: Option<usize>) -> Vec<usize> {
    let is_treatment = |dimension: &Dimension| dimension.kind == DimensionKind::Treatment && dimension.levels.len() > 1;
    let mut found: Vec<usize> =
        (0..dataset.dimensions.len()).filter(|d| is_treatment(&dataset.dimensions[*d])).collect();
    if found.len() > 1 {
        let chosen = chosen.and_then(|name| dataset.dimension_named(name));
        found.sort_by_cached_key(|d| {
            let dimension = &dataset.dimensions[*d];
            let size = metric.map_or(0.0, |metric| effect(dataset, *d, metric));
            let (baseline, reason) = baseline_with_reason(dimension);
            let is_many = dimension.levels.len() > FEW_LEVELS;
            // Any setting has a default, so that shows less than a baseline does.
            let has_baseline = reason <= BaselineReason::Named && dimension.level_labels[baseline] != "default";
            let is_unsaid = !mentions(&dimension.name, &WORDS.swappable) && !has_baseline;
            let likelihood = (likelihood(dimension), is_named_like_work(dimension), is_unsaid);
            // The bits of positive floats are in their order.
            (Some(*d) != chosen, is_seldom_varied(dataset, *d), likelihood, is_many, reason, !size.to_bits())
        });
    }
    found
}

/// `case`, `benchmark`: a treatment by its levels alone.
pub fn is_named_like_work(dimension: &Dimension) -> bool {
    words::is_wholly(&dimension.name, Tag::Condition)
}

/// Whether nearly all rows stand at one level.
pub fn is_seldom_varied(dataset: &Dataset, dimension: usize) -> bool {
    let commonest = group_sizes(dataset, 0..dataset.rows.len(), &[dimension]).into_iter().max().unwrap_or(0);
    measure::mostly(commonest, dataset.rows.len())
}

/// Whether a sweep is of a setting that is tuned, and not of the work that is done.
pub fn is_knob(sweep: &Dimension) -> bool {
    mentions(&sweep.name, &WORDS.knobs) && !mentions(&sweep.name, &WORDS.amounts)
}

/// Whether a treatment is something that an author swaps, by its name or by the author's word.
pub fn is_swappable(dimension: &Dimension) -> bool {
    likelihood(dimension) <= Likelihood::Swappable
}

pub fn likelihood(dimension: &Dimension) -> Likelihood {
    let is_subject = |label: &String| words::tags(label).has(Tag::Model) || stamp::find(label).is_some();
    match baseline_with_reason(dimension).1 {
        BaselineReason::Configured => Likelihood::Chosen,
        _ if mentions(&dimension.name, &WORDS.swappable) => Likelihood::Swappable,
        _ if divides_the_work(&dimension.name, &dimension.level_labels) => Likelihood::Slice,
        BaselineReason::FirstSeen if mentions(&dimension.name, &WORDS.slices) => Likelihood::Slice,
        _ if mentions(&dimension.name, &WORDS.subjects) => Likelihood::Subject,
        _ if dimension.level_labels.iter().all(|label| WORDS.sizes.has(label)) => Likelihood::Subject,
        BaselineReason::Named => Likelihood::Swappable,
        _ if measure::most(&dimension.level_labels, is_subject) => Likelihood::Subject,
        BaselineReason::PartlyNamed
            if dimension.levels.len() <= FEW_LEVELS && !mixes_two_things(&dimension.level_labels) =>
        {
            Likelihood::Swappable
        }
        _ => Likelihood::Unknown,
    }
}

/// Whether the baseline's word qualifies another of several things, as in `add`, `add_naive` and `drop`; or two of them.
fn mixes_two_things(labels: &[String]) -> bool {
    let split =
        |label: &String| words::split(label).into_iter().partition::<Vec<_>, _>(|word| WORDS.baselines.has(word));
    let parts: Vec<_> = labels.iter().map(split).collect();
    let mut controls = parts.iter().filter(|(marks, _)| !marks.is_empty()).map(|(_, subject)| subject);
    let Some(subject) = controls.next() else { return false };
    let is_among = parts.iter().any(|(marks, rest)| marks.is_empty() && rest == subject);
    controls.any(|other| other != subject) || (is_among && parts.iter().any(|(_, rest)| !rest.starts_with(subject)))
}

/// Whether labels name outcomes, parts of a whole, lengths, operations, amounts, single runs, or weak scaling beside
/// another problem.
fn divides_the_work(name: &str, labels: &[String]) -> bool {
    let sample = || labels.iter().take(measure::REACH);
    let is_operation = |label: &String| words::of(label).first().is_some_and(|verb| WORDS.operations.has(verb));
    let verb = |label: &String| {
        words::of(label).iter().map(|word| words::as_singular(word)).find(|word| WORDS.operations.has(word))
    };
    // `compress -9 a.txt` starts with a program.
    let is_command_line = |label: &String| name == "command" && label.contains(' ');
    let weak = sample().filter(|label| words::of(label).iter().any(|word| word == "weak")).count();
    sample().all(|label| WORDS.outcomes.has(&label.to_lowercase()))
        || remainder(labels).is_some()
        || (sample().all(|label| WORDS.length_classes.has(label)) && !mentions(name, &WORDS.subjects))
        || (measure::most(sample(), is_operation) && !sample().all(is_command_line))
        || (measure::most(sample(), |label| verb(label).is_some())
            && measure::count_distinct(sample().filter_map(verb)) >= measure::SEVERAL
            && !sample().all(is_command_line))
        || (are_amounts(labels) && !mentions(name, &WORDS.knobs))
        || (labels.len() > measure::REACH
            && sample().all(|label| label.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')))
        || ((1..sample().count()).contains(&weak) && sample().any(|label| mentions(label, &WORDS.scalings)))
}

/// `10k`, `1m`, `64kb`. With `m` alone, they may count a model's parameters.
fn are_amounts(labels: &[String]) -> bool {
    let multiple = |label: &String| {
        let rest = label.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        Some(rest.to_lowercase()).filter(|_| rest.len() < label.len())
    };
    let multiples: Option<Vec<String>> = labels.iter().take(measure::REACH).map(multiple).collect();
    multiples.is_some_and(|all| {
        all.iter().all(|multiple| multiple == "m" || WORDS.multiples.has(multiple)) && WORDS.multiples.has_any(&all)
    })
}

/// The level that stands for the state of things before the study, where one is named so.
pub fn control(dimension: &Dimension) -> Option<usize> {
    match baseline_with_reason(dimension) {
        (level, BaselineReason::Configured | BaselineReason::Named) => Some(level),
        _ => dimension.level_labels.iter().position(|label| WORDS.controls.has(&label.to_lowercase())),
    }
}

/// Whether a dimension's name says what its levels are.
pub fn is_named(dimension: &Dimension) -> bool {
    is_telling(&dimension.label)
}

/// Whether a label is more than a placeholder.
pub fn is_telling(label: &str) -> bool {
    !words::of(label).iter().all(|word| WORDS.placeholders.has(word) || words::number(word).is_some())
}

/// Whether most rivals stand at a single level of another treatment or knob, which is then no case that they could share.
pub fn follows(dataset: &Dataset, other: usize, rivals: usize) -> bool {
    let by_rival = groups(dataset, 0..dataset.rows.len(), &[rivals]);
    let is_tied = |rows: &&Vec<usize>| {
        rows.iter().all(|row| dataset.rows.at(*row).key[other] == dataset.rows.at(rows[0]).key[other])
    };
    // A rival's own settings are left unset for the others.
    let is_private =
        dataset.dimensions[other].levels.iter().any(Level::is_unset) || is_knob(&dataset.dimensions[other]);
    (dataset.dimensions[other].kind == DimensionKind::Treatment || is_private)
        && by_rival.iter().filter(is_tied).count() * 2 > by_rival.len()
}
