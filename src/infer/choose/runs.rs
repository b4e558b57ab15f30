//! What the rows that share a key are: runs, the requests of runs, the points of a series, or unlike summaries.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Class, Setting, WORDS, class, status};
use crate::infer::{Column, Frames, Kind, Partition, grouped};
use crate::model::{Level, Over, stats};
use crate::names::{ENOUGH, MANY, MOST_NAMED_RUNS, SEVERAL, Tag, dates, half, majority, mostly, words};
use crate::source::Key;

/// A longer series is summarised as samples.
pub const LONGEST_SERIES: usize = 50_000;
/// More rows than this are samples of one run, unless they are numbered as runs.
const MOST_UNNUMBERED: f64 = 50.0;

/// The rows of a frame, sorted by group and then by run.
#[derive(Clone)]
pub struct Runs {
    pub rows: Arc<Vec<u32>>,
    pub groups: Partition,
    /// Where the rows are requests or samples: the run of each.
    pub runs: Option<Partition>,
    /// Rows that hold a statistic of the others in their group, with its name.
    pub summaries: Vec<(u32, String)>,
    /// How many rows are left out as warm-ups.
    pub warm_ups: usize,
}

impl Runs {
    pub fn of(frames: &Frames, frame: usize, settings: &[Setting], groups: Partition, measures: &[&Column]) -> Self {
        let runs = requests(frames, frame, settings, &groups, measures);
        let of_class = |class: Class| settings.iter().filter(move |setting| setting.class == class);
        let mut order = of_class(Class::Repeat).collect_vec();
        // Where the contents number the runs, the names of the files may be in any order.
        let stated = of_class(Class::Repeat).filter(|index| index.field.kind != Kind::Path);
        if order.len() > 1 && groups.by(stated.clone()).is_complete() {
            order = stated.collect();
        }
        let named = order.iter().filter(|index| !index.is_numeric());
        let summaries = named.flat_map(|index| index.coded.rows_with(status::summary_name)).collect_vec();
        let marked = |marks: &Setting| marks.coded.rows_with(|level| class::is_warm_up(level).then_some(()));
        let mut sorted = Self::single(groups.rows(), groups);
        sorted.leave_out(&summaries);
        let warm_ups = sorted.leave_out(&of_class(Class::WarmUp).flat_map(marked).collect_vec());

        order.extend(of_class(Class::Clock).next().filter(|_| runs.is_none()));
        let ranks = order.iter().map(|index| (&index.coded.codes, index.ranks())).collect_vec();
        let turn = |row: u32| ranks.iter().map(move |(codes, ranks)| ranks[codes[row as usize] as usize]);
        let run = |row: u32| runs.as_ref().map(|runs| runs.ids[row as usize]);
        let (rows, groups) = (Arc::make_mut(&mut sorted.rows), &sorted.groups);
        if runs.as_ref().is_none_or(|runs| runs.count > groups.count) {
            for group in rows.chunk_by_mut(|a, b| groups.joins(*a, *b)) {
                group.sort_by(|a, b| turn(*a).cmp(turn(*b)).then(run(*a).cmp(&run(*b))));
            }
        }
        Self { runs, summaries, warm_ups, ..sorted }
    }

    /// Each row on its own, or the first of each group.
    pub fn single(rows: Vec<u32>, groups: Partition) -> Self {
        Self { rows: Arc::new(rows), groups, runs: None, summaries: Vec::new(), warm_ups: 0 }
    }

    /// Says how many of them were there.
    pub fn leave_out<T>(&mut self, marked: &[(u32, T)]) -> usize {
        let (left_out, before): (FxHashSet<u32>, _) = (marked.iter().map(|(row, _)| *row).collect(), self.rows.len());
        Arc::make_mut(&mut self.rows).retain(|row| left_out.is_empty() || !left_out.contains(row));
        before - self.rows.len()
    }

    pub fn by_group(&self) -> impl Iterator<Item = &[u32]> {
        self.rows.chunk_by(|a, b| self.groups.joins(*a, *b))
    }

    /// Splits a group's rows into its runs.
    pub fn by_run<'a>(&'a self, rows: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        rows.chunk_by(|a, b| self.runs.as_ref().is_some_and(|runs| runs.joins(*a, *b)))
    }

    /// Whether most keys have several runs.
    pub fn has_repeats(&self) -> bool {
        !half(self.by_group().filter(|rows| rows.len() == 1).count(), self.groups.count)
    }
}

/// Shorter groups are runs, whatever they look like.
fn is_long(groups: &Partition) -> bool {
    groups.mean_size() >= MANY as f64
}

fn is_raw(column: &Column) -> bool {
    column.name().part.is_none() && !column.data.is_array()
}

/// Whether the measurements are those of single requests.
fn are_of_requests(results: &[&Column]) -> bool {
    results.iter().any(|column| is_raw(column) && column.name().tags.has(Tag::FirstToken | Tag::Latency))
        && majority(results, |column| column.name().part.is_none())
}

/// The run of each row, where the rows are requests or samples within runs.
fn requests(
    frames: &Frames,
    frame: usize,
    settings: &[Setting],
    groups: &Partition,
    results: &[&Column],
) -> Option<Partition> {
    let (branch, over) = (&frames.all[frame].branch, frames.all[frame].over);
    if groups.is_complete() || over == Some(Over::Runs) {
        return None;
    }
    let numbered = groups.by(settings.iter().filter(|index| index.class == Class::Repeat));
    let is_iterated = !numbered.has_repeats() && groups.mean_size() > MOST_NAMED_RUNS as f64;
    let base = if is_iterated { groups } else { &numbered };
    let mut by_ancestor = frames.lineage(frame).skip(1).map(|ancestor| base.refine(frames.rows_in(ancestor, frame)));
    let within = by_ancestor.find(Partition::has_repeats)?;

    let varies = |setting: &Setting| !within.decides(&setting.coded);
    let is_indexed = settings.iter().any(|index| index.class == Class::Request && varies(index));
    let lists_them = |key: &Key| words::tags(key).has(Tag::SampleIndex | Tag::Client) && !key.contains("sample");
    let has_lengths =
        || settings.iter().any(|size| size.name.says(Tag::LanguageModel) && size.is_numeric() && varies(size));
    let has_times = settings.iter().any(|setting| setting.class == Class::Clock && setting.address.0 == frame);
    let are_scored = || {
        frames.all[frame]
            .columns
            .iter()
            .any(|column| status::is_verdict(column) && !within.decides(&column.data.coded()))
    };
    // Timed repeats of one input may each have been checked too.
    let is_of_item = |other: &Setting| {
        other.class == Class::Counter
            || other.class == Class::Provenance
            || (!other.is_numeric() && other.class < Class::Result)
    };
    let are_items = || {
        !results.iter().any(|result| result.field.is_timed())
            || settings.iter().any(|other| is_of_item(other) && varies(other))
    };
    let looks_so = || {
        is_long(&within)
            && ((are_scored() && are_items()) || (are_of_requests(results) && (has_times || has_lengths())))
    };
    let is_sample = |column: &&Column| column.field.hint.over == Some(Over::Requests) && is_raw(column);
    let is_stated = matches!(over, Some(Over::Requests | Over::RequestsByRun)) || majority(results, is_sample);
    let is_told = is_stated || is_indexed || branch.last().is_some_and(lists_them);
    (is_told || within.mean_size() > MOST_UNNUMBERED || looks_so()).then_some(within)
}

/// The clock that makes a series of each group, after the index of the device that was read if it needs one.
pub fn timeline(
    all: &[Setting],
    frame: usize,
    groups: &Partition,
    results: &[&Column],
    files: usize,
) -> Option<Timeline> {
    let mut indices = all.iter().filter(|index| matches!(index.class, Class::Repeat | Class::Request));
    let is_indexed = indices.any(|index| index.field.kind != Kind::Path && !groups.decides(&index.coded));
    let rows = groups.ids.len();
    if groups.is_complete() || is_indexed || rows > LONGEST_SERIES || (is_long(groups) && are_of_requests(results)) {
        return None;
    }
    let is_axis = |clock: &Setting, groups: &Partition| {
        let (finer, moments) = (groups.refine(clock), clock.levels());
        let is_history = moments >= ENOUGH && mostly(finer.count, groups.count * moments);
        let is_fine = (clock.address.0 == frame || clock.data.len() > files) && moments > files && moments >= SEVERAL;
        is_fine && !finer.has_repeats() && (groups.count == 1 || is_long(groups) || is_history)
    };
    let clock = |groups: &Partition| all.iter().position(|clock| clock.class == Class::Clock && is_axis(clock, groups));
    let mut devices = all.iter().positions(|device| device.class == Class::Counter && device.levels().pow(2) < rows);
    let by_device = |device: usize| Some((Some(device), clock(&groups.refine(&all[device]))?));
    clock(groups).map(|clock| (None, clock)).or_else(|| devices.find_map(by_device))
}

/// The settings of the device and of the clock.
type Timeline = (Option<usize>, usize);

/// Where series were recorded one after another, counts each one's seconds from its own start so that they overlay.
pub fn restart_clock(clock: &mut Setting, series: &Partition) -> Option<()> {
    let seconds = (series.count > 1).then(|| dates::seconds(&clock.coded.levels))??;
    let moments = || series.ids.iter().zip(clock.coded.by_row(&seconds));
    let spans: Vec<(f64, f64)> = grouped(moments()).into_values().map(stats::extent).collect::<Option<_>>()?;
    let is_in_turn = spans.iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).is_sorted_by(|a, b| a.1 < b.0);
    // Subtracting Unix times leaves noise below a microsecond.
    let elapsed = |(id, moment): (&u32, f64)| Level::Number(((moment - spans[*id as usize].0) * 1e6).round() / 1e6);
    (clock.coded, clock.is_elapsed) = (is_in_turn.then(|| moments().map(elapsed).collect())?, true);
    Some(())
}

/// Whether a setting gives the runs that a record sums up: `seeds: [1, 2]`, `num_trials: 2`.
pub fn counts_runs(setting: &Setting) -> bool {
    let words = &setting.name.key_words;
    let counts = |word: &String| WORDS.summed_runs.has(word) || WORDS.counts.has(word);
    setting.is_numeric() && WORDS.summed_runs.has_any(words) && words.iter().all(counts)
}

/// The setting by which rows of one group sum up unequal numbers of runs. Their means may not be averaged: a trial of
/// one seed would weigh as much as the five that followed it, and may be among them.
pub fn unequal_summaries(settings: &[Setting], groups: &Partition, results: &[&Column]) -> Option<usize> {
    let differs = |setting: &Setting| {
        let count = |level: &Level| level.as_number().unwrap_or_else(|| level.to_string().split(',').count() as f64);
        let counts = setting.coded.levels.iter().map(count).collect_vec();
        !groups.determines(|row| counts[setting.coded.codes[row] as usize])
    };
    let are_summaries = results.iter().any(|column| column.name().is_spread());
    let is_open = |setting: &Setting| are_summaries && setting.field.hint.role.is_none();
    settings.iter().position(|setting| is_open(setting) && counts_runs(setting) && differs(setting))
}
