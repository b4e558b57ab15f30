//! Signs that the rivals are a collection of runs that were made for different ends, and no one experiment.

use indexmap::IndexSet;
use itertools::Itertools;

use super::hearing::Hearing;
use crate::analysis::words::{WORDS, names_a_reference, names_a_total, remainder};
use crate::analysis::{Contest, Merit, differing_settings, groups, is_knob, is_named, is_swappable, measured};
use crate::model::wording::{lower_first, short_list};
use crate::model::{Meaning, number, stats};

/// The share of the results that a ranking must hold.
const MOST_RESULTS: f64 = 2.0 / 3.0;
/// That share, where a grid of several factors is all that shows the levels to be rivals.
const NEARLY_ALL: f64 = 0.95;
/// Rivals that differ in this many settings were not made by changing one thing.
const MANY_SETTINGS: usize = 2;
/// Two amounts of work are not the same where one is this many times larger.
const FAR_LARGER: f64 = 1.5;

pub(super) fn objection(hearing: &Hearing) -> Option<String> {
    let checks = [
        Hearing::patchy_grid,
        Hearing::own_ratios,
        Hearing::unknown_quantity,
        Hearing::many_differences,
        Hearing::unlike_amounts,
        Hearing::unlike_scores,
        Hearing::copied_cases,
        Hearing::shared_control,
        Hearing::nameless_cases,
        Hearing::totals_among_cases,
        Hearing::parts_as_cases,
        Hearing::references_among_cases,
    ];
    checks.into_iter().find_map(|check| check(hearing))
}

impl Hearing<'_> {
    /// One experiment puts all its rivals through all its cases, though some may fail.
    fn patchy_grid(&self) -> Option<String> {
        let dataset = self.dataset;
        let is_one_table = self.analysis.experiment.sources.len() < 2
            && dataset.dimensions.len() < 3
            && is_swappable(&dataset.dimensions[self.rivals]);
        let is_open = !is_one_table && !self.analysis.has_learning_curves() && self.analysis.trials.is_none();
        (is_open && !dataset.is_full_grid()).then_some(())?;
        let least = if self.are_mere_labels() && dataset.dimensions.len() > 2 { NEARLY_ALL } else { MOST_RESULTS };
        let is_patchy = match self.contest() {
            Some(contest) => self.coverage(contest).2 < least,
            None => self.cases().iter().all(|case| case.len() == 1),
        };
        is_patchy.then(|| "they were not all measured in the same cases, and may be of different experiments".into())
    }

    /// Methods share the baseline of their speed-ups. Machines and workloads each have their own.
    fn own_ratios(&self) -> Option<String> {
        let (rivals, measure) = (&self.dataset.dimensions[self.rivals], self.measure());
        (measure.unit.as_deref() == Some("×")).then_some(())?;
        let is_reference = |row: &&usize| self.dataset.rows.at(**row).value(self.metric) == Some(1.0);
        let has_references = |case: &Vec<usize>| case.iter().filter(is_reference).count() > 1;
        let cases = self.cases();
        (cases.len() > 1 && (!(is_swappable(rivals) || is_knob(rivals)) || cases.iter().any(has_references)))
            .then(|| format!("{} is a ratio, and each may have its own reference", measure.noun()))
    }

    /// Numbers of which nothing is known need not be of one kind from file to file.
    fn unknown_quantity(&self) -> Option<String> {
        let is_unknown = self.measure().better.is_none() && self.analysis.experiment.sources.len() > 1;
        (is_unknown && self.cases().len() > 1)
            .then(|| format!("it is not clear whether more {} is better", self.measure().noun()))
    }

    /// A method brings its own settings. Runs that have only a label may have been made for any purpose.
    fn many_differences(&self) -> Option<String> {
        let is_open = self.are_mere_labels() && !self.dataset.attributes.is_empty();
        let settings = differing_settings(self.dataset, &is_open.then(|| self.cases())?);
        let named = settings.iter().map(|at| lower_first(&self.dataset.attributes[*at].label));
        (settings.len() >= MANY_SETTINGS).then(|| format!("they differ in {}", short_list(named, MANY_SETTINGS + 1)))
    }

    /// A score says little beside one that was taken on other examples, or a time beside one for other work.
    fn unlike_amounts(&self) -> Option<String> {
        let dataset = self.dataset;
        let (names, what) = match Merit::of(self.measure()) {
            Merit::Quality => (&WORDS.example_counts, "been scored on different examples"),
            Merit::Speed => (&WORDS.given_work, "been given different work"),
            _ => return None,
        };
        let differ = |name: &str, size: &dyn Fn(usize) -> Option<f64>| {
            let ends = |case: Vec<usize>| stats::extent(case.into_iter().filter_map(size));
            let mut ends = names.has(name).then(|| self.cases())?.into_iter().filter_map(ends);
            let (least, most) = ends.find(|(least, most)| *most > least * FAR_LARGER)?;
            let [least, most] = [least, most].map(number::rounded);
            Some(format!("they may have {what}: {name} is {least} for one, and {most} for another"))
        };
        let attribute = |at: usize| move |row: usize| dataset.rows.at(row).attributes.get(at)?.as_number();
        let metric = |at: usize| move |row: usize| dataset.rows.at(row).value(at);
        (dataset.attributes.iter().enumerate().find_map(|(at, known)| differ(&known.name, &attribute(at))))
            .or_else(|| dataset.metrics.iter().enumerate().find_map(|(at, known)| differ(&known.name, &metric(at))))
    }

    /// Rivals on one task have the same scores. Where two each have several that the other lacks, the tasks differ.
    fn unlike_scores(&self) -> Option<String> {
        const SEVERAL: usize = 2;
        let dataset = self.dataset;
        let is_score = |metric: &usize| Merit::of(&dataset.metrics[*metric]) == Merit::Quality;
        let scores: Vec<usize> = (0..dataset.metrics.len()).filter(is_score).collect();
        (is_score(&self.metric) && scores.len() > 2 * SEVERAL).then_some(())?;
        let held = |rows: &Vec<usize>| -> IndexSet<usize> {
            let is_held = |metric: &usize| rows.iter().any(|row| dataset.rows.at(*row).cell(*metric).is_some());
            scores.iter().copied().filter(is_held).collect()
        };
        let rivals = groups(dataset, measured(dataset, self.metric), &[self.rivals]);
        let (first, others) = rivals.split_first()?;
        let usual = held(first);
        let is_unlike =
            |own: IndexSet<usize>| own.difference(&usual).count().min(usual.difference(&own).count()) >= SEVERAL;
        let odd = others.iter().find(|rows| is_unlike(held(rows)))?;
        Some(format!(
            "{} and {} have scores of different names, and may be of different tasks",
            self.name(first[0]),
            self.name(odd[0])
        ))
    }

    /// Separate measurements do not agree in every digit for every rival.
    fn copied_cases(&self) -> Option<String> {
        let contest = self.ranking()?;
        let values = |case: usize| (0..contest.levels.len()).map(move |place| contest.value(case, place));
        let fine: Vec<usize> = (0..contest.cases.len()).filter(|case| values(*case).any(is_fine)).collect();
        let distinct: IndexSet<Vec<u64>> = fine.iter().map(|case| values(*case).map(f64::to_bits).collect()).collect();
        (distinct.len() * 3 < fine.len() * 2)
            .then(|| format!("the same values of {} stand in several cases, and may be copies", self.measure().noun()))
    }

    /// One run that is stored beside each rival would count as a tie.
    fn shared_control(&self) -> Option<String> {
        let contest = self.ranking().filter(|_| Merit::of(self.measure()) != Merit::Quality)?;
        let is_shared = |case: &usize| {
            let first = contest.value(*case, 0);
            is_fine(first) && (1..contest.levels.len()).all(|place| contest.value(*case, place) == first)
        };
        ((0..contest.cases.len()).filter(is_shared).count() * 3 >= contest.cases.len()).then(|| {
            format!("in some cases all have the very same {}, which may be one baseline's", self.measure().noun())
        })
    }

    /// Bare numbers as keys may as well count devices or layers, whose values add up.
    fn nameless_cases(&self) -> Option<String> {
        let is_nameless = |factor: &usize| {
            let cases = &self.dataset.dimensions[*factor];
            !is_named(cases) && cases.levels.iter().all(|level| level.as_number().is_some())
        };
        self.ranking()
            .filter(|_| Merit::of(self.measure()) != Merit::Quality)?
            .varied()
            .iter()
            .any(is_nameless)
            .then(|| "it is not clear what the numbers of the cases are".to_owned())
    }

    fn totals_among_cases(&self) -> Option<String> {
        let is_total = |factor: &usize| {
            let cases = &self.dataset.dimensions[*factor];
            let total = cases.level_labels.iter().find(|label| names_a_total(label))?;
            Some(format!("the case “{total}” seems to sum up the others, and would count them twice"))
        };
        self.ranking()?.varied().iter().find_map(is_total)
    }

    /// The parts of a profile add up, so the largest decides.
    fn parts_as_cases(&self) -> Option<String> {
        let is_divided = |contest: &&Contest| contest.cases.iter().any(|case| contest.best_of(case) != Some(case[0]));
        let factors = self.ranking().filter(|_| self.measure().meaning == Meaning::Time).filter(is_divided)?.varied();
        let rest = factors.iter().find_map(|factor| remainder(&self.dataset.dimensions[*factor].level_labels))?;
        Some(format!("the case “{rest}” suggests parts of one run, and a mean would weigh small and large ones alike"))
    }

    /// A column such as `published_tps` stands beside each rival's result, and was not measured on that rival.
    fn references_among_cases(&self) -> Option<String> {
        let is_one_file = |contest: &&Contest| contest.cases.iter().map(|case| contest.file_of(case[0])).all_equal();
        let cases =
            self.ranking().filter(is_one_file)?.varied().into_iter().map(|factor| &self.dataset.dimensions[factor]);
        let mut labels =
            cases.filter(|cases| !cases.fields.contains(&cases.name)).flat_map(|cases| &cases.level_labels);
        let reference = labels.find(|label| names_a_reference(label))?;
        Some(format!("the case “{reference}” seems to be a reference, and no result of theirs"))
    }

    /// The measured rows that differ only in their rival.
    fn cases(&self) -> Vec<Vec<usize>> {
        groups(self.dataset, measured(self.dataset, self.metric), &Vec::from_iter(self.dataset.others(self.rivals)))
    }
}

/// Whether a value has so many digits that no two measurements would share it.
fn is_fine(value: f64) -> bool {
    (1e-6..1.0 - 1e-6).contains(&(value * 1e3).fract().abs())
}
