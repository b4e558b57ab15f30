//! Signs that the files are not the one tidy experiment that the question takes them for.
//!
//! None proves a misreading, so they count only while the question is a guess.

use itertools::Itertools;

use crate::analysis::words::{WORDS, mentions};
use crate::analysis::{Analysis, Merit, differing_settings, is_knob, is_named, is_swappable, lines};
use crate::model::wording::{aside, lower_first};
use crate::model::{Better, Dimension, Estimate, Level, Meaning, Statistic};
use crate::names::{count_distinct, words};

/// The share of rows with a wide spread that makes it the rule.
const OFTEN: f64 = 0.25;

pub(super) fn objection(analysis: &Analysis, metric: usize) -> Option<String> {
    let of_axis = analysis.trials.is_none().then(|| {
        nameless_sweep(analysis)
            .or_else(|| moments(analysis))
            .or_else(|| outcome_as_axis(analysis))
            .or_else(|| sample_size_as_axis(analysis))
            .or_else(|| relay(analysis))
            .or_else(|| sawtooth(analysis, metric))
    });
    of_axis
        .flatten()
        .or_else(|| sorted_samples(analysis))
        .or_else(|| unfinished_training(analysis, metric))
        .or_else(|| one_of_numbered(analysis, metric))
        .or_else(|| setting_among_results(analysis))
        .or_else(|| wide_repeats(analysis, metric))
        .or_else(|| scraps(analysis, metric))
        .or_else(|| blind_pick(analysis, metric))
        .or_else(|| slowest_sample(analysis, metric))
        .or_else(|| one_table_of_many(analysis))
}

/// `x`, or `layer_2`, is what is left where a number was cut out of a key.
fn nameless_sweep(analysis: &Analysis) -> Option<String> {
    let is_nameless = |along: usize| {
        let sweep = &analysis.dataset.dimensions[along];
        sweep.progression.is_none() && !is_named(sweep)
    };
    analysis.x().is_some_and(is_nameless).then(|| "it is not clear what the numbers along the axis are".to_owned())
}

/// An author chooses a sweep's levels, so they are regular, or were tried with several series, or nothing else moves.
fn outcome_as_axis(analysis: &Analysis) -> Option<String> {
    let (dataset, along) = (analysis.dataset, analysis.x().filter(|_| analysis.timeline().is_none())?);
    let axis = &dataset.dimensions[along];
    let is_crossed = axis.levels.len() * 2 <= dataset.rows.len();
    let is_alone = || differing_settings(dataset, &lines(dataset, 0..dataset.rows.len(), along)).len() < 2;
    (!is_crossed && !is_knob(axis) && !mentions(&axis.name, &WORDS.amounts) && !is_regular(axis) && !is_alone())
        .then(|| format!("{} may be an outcome of the runs, and no setting", axis.noun()))
}

/// An author sends more requests where each is quicker, so that count stands for whatever else was changed.
fn sample_size_as_axis(analysis: &Analysis) -> Option<String> {
    let (dataset, along) = (analysis.dataset, analysis.x()?);
    let axis = Some(&dataset.dimensions[along]).filter(|axis| WORDS.sample_sizes.has(&axis.name))?;
    let other = *differing_settings(dataset, &lines(dataset, 0..dataset.rows.len(), along)).first()?;
    Some(format!(
        "{} only says how much was measured, and the runs differ in {}",
        axis.noun(),
        dataset.attribute_phrase(other)
    ))
}

/// Methods that were swept over different stretches of an axis fit into one line, which is that of neither.
fn relay(analysis: &Analysis) -> Option<String> {
    let (dataset, along) = (analysis.dataset, analysis.x().filter(|_| analysis.timeline().is_none())?);
    let mut methods = dataset.attributes.iter().positions(|method| mentions(&method.name, &WORDS.swappable)).peekable();
    let lines = methods.peek().map(|_| lines(dataset, 0..dataset.rows.len(), along))?;
    let changes = |method: &usize| {
        let names = |line: &[usize]| {
            count_distinct(line.iter().filter_map(|row| dataset.rows.at(*row).attributes.get(*method)?.as_text()))
        };
        !dataset.attributes[*method].is_provenance && lines.iter().any(|line| (2..line.len()).contains(&names(line)))
    };
    let method = lower_first(&dataset.attributes[methods.find(changes)?].label);
    Some(format!("the {method} changes along {}, so a line would join unlike runs", dataset.dimensions[along].noun()))
}

/// A curve that leaps up and down again and again joins rows of two kinds.
fn sawtooth(analysis: &Analysis, metric: usize) -> Option<String> {
    const LEAP: f64 = 3.0;
    const AGAIN_AND_AGAIN: usize = 3;
    let (dataset, along) = (analysis.dataset, analysis.x().filter(|_| analysis.timeline().is_none())?);
    let is_tooth = |three: &&[f64]| three[0].min(three[2]) > 0.0 && three[1] > LEAP * three[0].max(three[2]);
    let has_teeth = |line: &Vec<usize>| {
        let values: Vec<f64> = line.iter().filter_map(|row| dataset.rows.at(*row).value(metric)).collect();
        values.windows(3).filter(is_tooth).count() >= AGAIN_AND_AGAIN
    };
    let line = lines(dataset, 0..dataset.rows.len(), along).into_iter().find(has_teeth)?;
    let series = aside(&dataset.phrase(dataset.rows.at(line[0]), dataset.others(along)));
    let (noun, axis) = (dataset.metrics[metric].noun(), dataset.dimensions[along].noun());
    Some(format!("{noun} leaps up and down along {axis}{series}, so the rows may be of two kinds"))
}

/// Whether the levels go up in even steps, or are all round in base two or ten.
fn is_regular(axis: &Dimension) -> bool {
    const ROUNDING: f64 = 1e-6;
    let levels: Vec<f64> = axis.levels.iter().filter_map(Level::as_number).filter(|level| level.is_finite()).collect();
    let is_whole = |value: f64| (value - value.round()).abs() < ROUNDING;
    let is_round = |level: &f64| {
        let leading = |base: f64| level.abs() / base.powf(level.abs().log(base).floor());
        *level == 0.0 || is_whole(leading(10.0) * 2.0) || is_whole(leading(2.0) * 2.0)
    };
    let is_even = |three: &[f64]| ((three[2] - three[1]) / (three[1] - three[0]) - 1.0).abs() < ROUNDING;
    levels.iter().all(is_round) || levels.windows(3).all(is_even)
}

/// The points of a distribution are no cases, and do not rise for any cause.
fn sorted_samples(analysis: &Analysis) -> Option<String> {
    let ranks = analysis
        .dataset
        .dimensions
        .iter()
        .find(|dimension| dimension.levels.len() > 1 && mentions(&dimension.name, &WORDS.ranks))?;
    Some(format!("the rows are points of one distribution, by {}", ranks.noun()))
}

/// A mean over epochs ranks by how a training began.
fn unfinished_training(analysis: &Analysis, metric: usize) -> Option<String> {
    let epochs = analysis.dataset.dimension_named("epoch").filter(|epochs| analysis.x() != Some(*epochs))?;
    let is_curve = analysis.sweeps.iter().any(|sweep| sweep.dimension == epochs && sweep.is_curve());
    (is_curve && Merit::of(&analysis.dataset.metrics[metric]) == Merit::Quality)
        .then(|| "the epochs of a training would count as cases".to_owned())
}

/// `exec1_s`, `exec2_s` and `exec3_s` may be repeats or stages. Either way the first is not the result.
fn one_of_numbered(analysis: &Analysis, metric: usize) -> Option<String> {
    let (metrics, measure) = (&analysis.dataset.metrics, &analysis.dataset.metrics[metric]);
    let stem = measure.quantity.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_there = |number: usize| metrics.iter().any(|other| other.quantity == format!("{stem}{number}"));
    (stem != measure.quantity && Merit::of(measure) != Merit::Quality && (1..=3).all(is_there))
        .then(|| format!("{} is one of several numbered columns, which may be repeats", measure.noun()))
}

/// No measurement takes the same few values, in the same order, in the runs of every row.
fn setting_among_results(analysis: &Analysis) -> Option<String> {
    let dataset = Some(analysis.dataset).filter(|dataset| dataset.rows.len() > 1)?;
    let is_set = |metric: &usize| {
        let mut runs = dataset.rows.iter().map(|row| row.cell(*metric).map(Estimate::runs));
        let first = runs.next().flatten().filter(|first| first.len() > 2 && first.iter().any(|run| *run != first[0]));
        first.is_some() && runs.all(|others| others == first)
    };
    let is_open = |metric: &usize| dataset.metrics[*metric].meaning == Meaning::Other;
    let setting = &dataset.metrics[(0..dataset.metrics.len()).filter(is_open).find(is_set)?];
    Some(format!(
        "{} has the same values in every row, so it may be a setting, and the runs no repeats",
        setting.noun()
    ))
}

/// Seeds differ on the way to a final level. A tool's own repeats are known to be such, and so are those of which
/// every rival has equally many.
fn wide_repeats(analysis: &Analysis, metric: usize) -> Option<String> {
    let (dataset, measure) = (analysis.dataset, &analysis.dataset.metrics[metric]);
    (analysis.timeline().is_none() && dataset.sums_up.is_none() && !measure.headline).then_some(())?;
    let cells = || dataset.rows.iter().filter_map(|row| row.sound_cell(metric));
    let wide = cells().filter(|cell| !cell.runs().is_empty() && cell.is_wide()).count();
    let counts = || cells().map(|cell| cell.n());
    let is_planned = analysis.rivals().is_some_and(|rivals| is_swappable(&dataset.dimensions[rivals]))
        && counts().min() == counts().max();
    (wide > 0 && wide as f64 >= cells().count() as f64 * OFTEN && !is_planned)
        .then(|| "values that share a row lie far apart, and may be no repeats".to_owned())
}

/// The general reader of logs takes any line with a number. Curves, and methods with a unit, are seldom its mistakes.
fn scraps(analysis: &Analysis, metric: usize) -> Option<String> {
    let (dataset, measure) = (analysis.dataset, &analysis.dataset.metrics[metric]);
    let is_result = measure.unit.is_some() || Merit::of(measure) == Merit::Quality;
    let is_loose_list = analysis.x().is_none() && analysis.rivals().is_none() && dataset.rows.len() > 1;
    (analysis.experiment.is_from_logs() && (!is_result || is_loose_list))
        .then(|| "the values were picked out of a text by its layout, and may stand under the wrong names".to_owned())
}

/// The readings of a clock share their run, so a count of those that a rival wins means nothing.
fn moments(analysis: &Analysis) -> Option<String> {
    let axis = &analysis.dataset.dimensions[analysis.x()?];
    let is_clock = analysis.timeline().is_none() && mentions(&axis.name, &WORDS.clocks);
    (is_clock || (analysis.is_trace() && analysis.rivals().is_some()))
        .then(|| format!("the rows are moments of one run, by {}", axis.noun()))
}

/// Of several numbers with unknown names, any may be an input or an id.
fn blind_pick(analysis: &Analysis, metric: usize) -> Option<String> {
    let (metrics, measure) = (&analysis.dataset.metrics, &analysis.dataset.metrics[metric]);
    let is_blind = measure.better.is_none() && measure.unit.is_none() && !measure.headline;
    (is_blind && analysis.dataset.rows.len() > 1 && metrics.iter().any(|other| other.quantity != measure.quantity))
        .then(|| format!("nothing says that {} is the result, and not an input or a count", measure.noun()))
}

fn slowest_sample(analysis: &Analysis, metric: usize) -> Option<String> {
    let measure = &analysis.dataset.metrics[metric];
    let is_maximum =
        measure.stat == Some(Statistic::Max) || words::split(&measure.name).iter().any(|word| word == "max");
    (is_maximum && Merit::of(measure) == Merit::Speed && measure.better == Some(Better::Lower))
        .then(|| format!("{} rests on one sample, which may be from a warm-up", measure.noun()))
}

/// The largest of many tables is seldom the one that the files were written for.
fn one_table_of_many(analysis: &Analysis) -> Option<String> {
    const MANY: usize = 4;
    let tables = analysis.experiment.datasets.iter().filter(|dataset| dataset.sums_up.is_none()).count();
    (tables >= MANY && !analysis.is_read_by_tool() && analysis.slo.is_none())
        .then(|| format!("the files hold {tables} kinds of record, and nothing says which is the result"))
}
