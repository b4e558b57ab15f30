//! A frame's columns by role, and its rows by key: all that one dataset is built from.

use itertools::Itertools;

use crate::infer::choose::{Failures, Runs, Setting, Survey, class};
use crate::infer::{Column, Frames};
use crate::names::{Name, Tag, values};
use crate::source::Key;

#[derive(Clone)]
pub struct Roles<'a> {
    pub frames: &'a Frames<'a>,
    pub frame: usize,
    pub dimensions: Vec<&'a Setting<'a>>,
    pub attributes: Vec<&'a Setting<'a>>,
    pub measures: Vec<&'a Column<'a>>,
    pub runs: &'a Runs,
    pub failures: &'a Failures,
    /// It lists the rows that another dataset sums up, and so has nothing to add to the notes.
    pub is_detail: bool,
    /// The column that says how many runs a row sums up, with its frame.
    pub counter: Option<(usize, &'a Column<'a>)>,
}

impl<'a> Roles<'a> {
    /// The rows alone, before any column has a role.
    pub fn of(survey: &Survey<'a>, frame: usize, runs: &'a Runs, failures: &'a Failures) -> Self {
        let (dimensions, attributes, measures, is_detail, counter) = Default::default();
        let frames = survey.frames;
        Self { frames, frame, dimensions, attributes, measures, runs, failures, is_detail, counter }
    }

    /// The frame's keys, then the object that holds all measurements if one does.
    pub fn branch(&self) -> Vec<Key> {
        let fields = || self.measures.iter().map(|column| &column.field);
        let object = fields().map(|field| field.container().first()).all_equal_value().unwrap_or_default();
        let is_telling = fields().any(|field| !field.name.is_bare || field.container().len() > 1);
        self.frames.all[self.frame].branch.iter().chain(object.filter(|_| is_telling)).cloned().collect()
    }

    /// Finds the counter of runs: a field such as `num_trials`, or the `n` of the statistics.
    pub fn with_counter(&self) -> Self {
        let counts_runs = |(owner, column @ Column { field, data, .. }): &(usize, &Column)| {
            let is_beside = |other: &&Column| other.name().is_bare && other.field.container() == field.container();
            let is_in_summary =
                *owner == self.frame && *field.name.key_words == ["n"] && self.measures.iter().any(is_beside);
            let is_said = field.name.head().has(Tag::RunCount) && !column.says(Tag::Work | Tag::Errors);
            let is_plain = || class::is_count(column) || field.name.key_terms.len() <= 2;
            let is_taken = self.dimensions.iter().any(|dimension| std::ptr::eq(dimension.field, field));
            data.is_scalar() && (is_in_summary || (is_said && is_plain())) && !is_taken
        };
        Self { counter: self.frames.in_reach(self.frame).find(counts_runs), ..self.clone() }
    }

    /// How many runs a row sums up.
    pub fn run_count(&self, row: usize) -> Option<usize> {
        let (owner, column) = self.counter?;
        let count = column.data.first(self.frames.row_in(owner, self.frame, row))?;
        (count >= 1.0 && count.fract() == 0.0).then_some(count as usize)
    }

    /// Whether a loss of a row is NaN or infinite, and not merely missing.
    pub fn has_diverged(&self, row: usize) -> bool {
        let is_broken = |value: &f64| !value.is_finite() && values::failure(*value).is_none();
        let is_loss = |name: &Name| name.tags.has(Tag::Loss) && name.part.is_none();
        let mut losses = self.measures.iter().filter(|column| is_loss(column.name()) && column.data.is_scalar());
        losses.any(|loss| loss.data.numbers(row).iter().any(is_broken))
    }

    /// Where a row stands in its file.
    pub fn source(&self, row: u32) -> Option<String> {
        let placed = self.measures.iter().find(|column| column.data.has(row as usize)).or(self.measures.first())?;
        self.frames.places.source(&placed.trail, row as usize, true)
    }
}
