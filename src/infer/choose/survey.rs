//! The class of every column of a part, and which of its frames have results.

use itertools::Itertools;

use super::{Class, Ruling, Setting, WORDS, classify, setting, status};
use crate::infer::{Address, Column, Frames, Scope};
use crate::model::Level;
use crate::names::{Tag, values};

/// Each list has an entry for each frame.
pub struct Survey<'a> {
    pub frames: &'a Frames<'a>,
    pub rulings: Vec<Vec<Ruling>>,
    /// A frame below it has results.
    pub is_above_results: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn of(frames: &'a Frames<'a>) -> Self {
        let (rulings, is_above_results) = (vec![Vec::new(); frames.all.len()], vec![false; frames.all.len()]);
        let mut survey = Self { frames, rulings, is_above_results };
        for (index, frame) in frames.all.iter().enumerate().rev() {
            survey.rulings[index] = classify::classify(frame, survey.is_above_results[index]);
            if let Some(parent) = frame.parent {
                survey.is_above_results[parent] |= survey.is_above_results[index] || survey.has_measures(index);
            }
        }
        survey
    }

    pub fn columns(&self, frame: usize) -> impl Iterator<Item = (&'a Column<'a>, Class)> {
        self.frames.all[frame].columns.iter().zip(self.rulings[frame].iter().map(|ruling| ruling.class))
    }

    pub fn of_class(&self, frame: usize, wanted: Class) -> impl Iterator<Item = &'a Column<'a>> {
        self.columns(frame).filter(move |(_, class)| *class == wanted).map(|(column, _)| column)
    }

    pub fn has_measures(&self, frame: usize) -> bool {
        self.of_class(frame, Class::Measure).next().is_some()
    }

    /// The numbers that are measured, or named as if they were.
    pub fn results(&self, frame: usize) -> Vec<&'a Column<'a>> {
        let columns = self.columns(frame).filter(|(_, class)| *class == Class::Measure || *class == Class::Result);
        columns.map(|(column, _)| column).filter(|column| column.data.is_numeric()).collect()
    }

    /// The positions of the columns that are measured in any reading. A number that never varies is context, unless it
    /// counts the requests or is a result of the only run.
    pub fn sure_measures(&self, frame: usize) -> Vec<usize> {
        let is_measured = |(Column { field, data, .. }, class): (&Column, Class)| {
            let counts_requests = field.name.says(Tag::Requests) && field.name.is_wholly(Tag::Count | Tag::Requests);
            let is_result = data.len() == 1 && (field.name.unit.is_some() || !data.finite().all(values::is_round));
            let is_open = class == Class::Unnamed && field.scope == Scope::Plain && !self.is_above_results[frame];
            class == Class::Measure || (is_open && (counts_requests || is_result) && data.is_constant())
        };
        self.columns(frame).positions(is_measured).collect()
    }

    /// Whether a column stands before the results of its frame.
    pub fn leads(&self, (frame, position): Address) -> bool {
        self.columns(frame).take(position).all(|(_, class)| class != Class::Measure)
    }

    /// The columns of a frame and its ancestors that vary and are not surely measured, the outermost first.
    pub fn settings(&self, frame: usize) -> Vec<Setting<'a>> {
        let (frames, mut settings) = (self.frames, Vec::new());
        for owner in frames.lineage(frame).sorted() {
            let rows = (owner != frame).then(|| frames.rows_in(owner, frame));
            for (position, (column, class)) in self.columns(owner).enumerate() {
                let is_spent = matches!(class, Class::Measure | Class::Ignored | Class::Failure)
                    || (owner != frame && class == Class::Result && column.data.is_numeric());
                // A table of one benchmark still names it, or it could be taken for another's.
                let is_subject = column.field.hint.role.is_some() && WORDS.subjects.has(column.field.key());
                let is_kept = class == Class::Stated || is_subject || frames.all[owner].is_partial;
                if is_spent || (!is_kept && column.data.is_constant()) {
                    continue;
                }
                let mut setting = Setting::of((owner, position), column, class);
                setting.coded = rows.as_ref().map(|rows| setting.coded.take(rows)).unwrap_or(setting.coded);
                setting::unify_spellings(&mut setting, || frames.rows_in(0, frame));
                setting.class = if class.is_set() && setting.levels() == 1 { Class::Context } else { class };
                settings.push(setting);
            }
        }
        settings
    }

    /// For each frame, whether every row of it is in a dataset, or has rows below it that are.
    pub fn wholly_shown(&self) -> Vec<bool> {
        let all = &self.frames.all;
        let mut is_shown = (0..all.len()).map(|frame| vec![self.has_measures(frame); all[frame].len()]).collect_vec();
        for (index, parent) in (0..all.len()).rev().filter_map(|index| Some((index, all[index].parent?))) {
            for (row, above) in all[index].parents.iter().enumerate() {
                is_shown[parent][*above as usize] |= is_shown[index][row];
            }
        }
        is_shown.iter().map(|rows| !rows.contains(&false)).collect()
    }

    /// The rows whose status, or that of a record above them, says that they come from no run; each with that status.
    pub fn not_measured(&self, frame: usize) -> Vec<(u32, String)> {
        let failures = |owner| self.of_class(owner, Class::Failure).map(move |column| (owner, column));
        let statuses = self.frames.lineage(frame).flat_map(failures).filter(|(_, column)| column.says(Tag::Status));
        let marked = |(owner, column): (usize, &Column)| {
            let said =
                |level: &Level| status::is_not_measured(level).then(|| format!("{} is “{level}”", column.field.key()));
            self.frames.coded_for(frame, (owner, column)).rows_with(said)
        };
        statuses.flat_map(marked).collect()
    }
}
