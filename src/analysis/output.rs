//! Rivals that were asked for the same, and produced different amounts.

use itertools::Itertools;

use super::contest::Contest;
use super::rows::best_row;
use super::words::{WORDS, mentions};
use crate::model::{Dataset, Meaning, Metric, Statistic};

/// A lead is not to be trusted where less output accounts for this share of it.
const TELLING_SHARE: f64 = 1.0 / 3.0;
/// Amounts that are on average no further apart than this are the same.
const SAME_OUTPUT: f64 = 1.03;
/// An answer this many times shorter spends a far larger share of its time before the first token.
const FAR_SHORTER: f64 = 3.0;

/// Where one rival produced less than another.
pub struct Shortfall {
    /// The metric that counts the output.
    pub count: usize,
    /// In the case where they differ most: the row that produced less, and the other.
    pub rows: [usize; 2],
    pub cases: usize,
}

/// Whether a duration can be short because a run stopped early, and the files would show that.
pub fn can_fall_short(dataset: &Dataset, metric: usize) -> bool {
    counts_behind(dataset, metric).next().is_some()
}

/// The cases' quickest rivals produced less than the next quickest, by enough to explain much of their lead.
pub fn quick_for_less(contest: &Contest) -> Option<Shortfall> {
    let dataset = contest.dataset;
    let first_two = |case: &Vec<usize>| {
        let first = best_row(dataset, case.iter().copied(), contest.metric)?;
        Some([first, best_row(dataset, case.iter().copied().filter(|row| *row != first), contest.metric)?])
    };
    counts_behind(dataset, contest.metric).find_map(|count| {
        let gaps = |rows| Some((rows, log_gap(dataset, contest.metric, rows)?, log_gap(dataset, count, rows)?));
        let gaps: Vec<_> = contest.all_cases.iter().filter_map(first_two).filter_map(gaps).collect();
        let lead: f64 = gaps.iter().map(|(_, time, _)| time).sum();
        let explained: f64 = gaps.iter().map(|(_, time, output)| output.min(*time).max(0.0)).sum();
        let (rows, ..) = *gaps.iter().max_by(|a, b| a.2.total_cmp(&b.2))?;
        (explained > lead * TELLING_SHARE && explained > SAME_OUTPUT.ln() * gaps.len() as f64).then(|| Shortfall {
            count,
            rows,
            cases: gaps.iter().filter(|gap| gap.2 > 0.0).count(),
        })
    })
}

/// The first of the rivals behind on a rate of tokens whose answers were far shorter than the leader's.
pub fn slow_for_less(contest: &Contest) -> Option<Shortfall> {
    let dataset = contest.dataset;
    let is_per_request = |metric: &Metric| matches!(metric.stat, Some(Statistic::Mean | Statistic::Median));
    let is_rate = matches!(
        dataset.metrics[contest.metric].meaning,
        Meaning::OutputThroughput | Meaning::ClientThroughput | Meaning::Throughput
    );
    let count = dataset.metrics.iter().position(|metric| is_rate && counts_tokens(metric) && is_per_request(metric))?;
    (1..contest.levels.len()).find_map(|place| {
        let pairs = contest.cases.iter().map(|case| [case[place], case[0]]);
        let gaps = pairs.filter_map(|rows| Some((rows, log_gap(dataset, count, rows)?)));
        let short: Vec<_> = gaps.filter(|(_, gap)| *gap > FAR_SHORTER.ln()).collect();
        let (rows, _) = *short.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Shortfall { count, rows, cases: short.len() })
    })
}

/// Of some rows, the two whose answers are furthest apart in length, if one's are far shorter.
pub fn unlike_lengths(dataset: &Dataset, rows: &[usize]) -> Option<Shortfall> {
    let count = dataset.metrics.iter().position(counts_tokens)?;
    let counted = rows.iter().filter_map(|row| Some((*row, dataset.rows.at(*row).value(count)?)));
    let ((less, few), (more, many)) = counted.minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option()?;
    (few > 0.0 && many > few * FAR_SHORTER).then_some(Shortfall { count, rows: [less, more], cases: 1 })
}

/// The counts that a duration grows with.
fn counts_behind(dataset: &Dataset, metric: usize) -> impl Iterator<Item = usize> {
    let duration = &dataset.metrics[metric];
    let is_duration = matches!(duration.meaning, Meaning::Latency | Meaning::Time)
        && !duration.unit.as_ref().is_some_and(|unit| unit.contains('/'));
    let is_total =
        is_duration && (duration.stat == Some(Statistic::Sum) || mentions(&duration.quantity, &WORDS.totals));
    let is_behind = move |count: &Metric| counts_tokens(count) || (is_total && count.meaning == Meaning::Requests);
    (0..dataset.metrics.len()).filter(move |count| is_duration && is_behind(&dataset.metrics[*count]))
}

fn counts_tokens(metric: &Metric) -> bool {
    metric.better.is_none()
        && metric.stat != Some(Statistic::Std)
        && mentions(&metric.quantity, &WORDS.tokens)
        && mentions(&metric.quantity, &WORDS.produced)
}

/// Above zero where the second row has the larger value.
fn log_gap(dataset: &Dataset, metric: usize, [first, second]: [usize; 2]) -> Option<f64> {
    Some((dataset.rows.at(second).value(metric)? / dataset.rows.at(first).value(metric)?).ln())
        .filter(|gap| gap.is_finite())
}
