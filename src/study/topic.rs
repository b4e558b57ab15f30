//! Pages of results and their studies, before they are written.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::amend::{self, Synonyms};
use crate::analysis::{self, Highlights};
use crate::gather::{FOLDER, Member, Part};
use crate::infer;
use crate::model::{Dimension, Experiment, Level, Note, Placement, Prominence};
use crate::names::label;

/// A part, and what is known of it among the others.
#[derive(Default)]
pub struct Topic {
    pub part: Part,
    pub placement: Placement,
    /// The author's settings or prose rely on how it is read, so nothing is taken from it.
    pub(super) is_vouched: bool,
    pub(super) prominence: Prominence,
    pub(super) notes: Vec<Note>,
    pub(super) synonyms: Vec<Synonyms>,
    /// What was inferred to relate it to others, where there was room to keep that.
    pub(super) inferred: Option<Experiment>,
    /// Of what was kept, so that an overview need not analyse it again.
    pub(super) highlights: Option<Highlights>,
}

/// What one part gives to an overview of it and its siblings.
pub struct Contribution {
    /// It stands only for exactly these files, read with these paths.
    files: Vec<(String, String)>,
    highlights: Highlights,
}

impl Topic {
    pub fn experiment(&self) -> Experiment {
        self.placed(self.inferred.clone().unwrap_or_else(|| self.infer(&[], infer::infer)))
    }

    /// As [`Self::experiment`], without a copy. An overview infers only the siblings that made no contribution.
    pub fn take_experiment(&mut self, contributions: &[Contribution]) -> Experiment {
        let experiment = self.inferred.take().unwrap_or_else(|| self.infer(contributions, infer::infer));
        self.placed(experiment)
    }

    /// As [`Self::experiment`], with a decision for each field.
    pub fn explained(&self) -> Experiment {
        self.placed(self.infer(&[], infer::infer_with_decisions))
    }

    /// Lets go of its files, whose trees a page does not need.
    pub fn into_placement(self) -> Placement {
        self.placement
    }

    pub fn contribution(&mut self, experiment: &Experiment) -> Contribution {
        let highlights = self.highlights.take().unwrap_or_else(|| Highlights::of(experiment));
        Contribution { files: files(&self.part.members), highlights }
    }

    pub(super) fn infer(&self, contributions: &[Contribution], infer: impl Fn(&Part) -> Experiment) -> Experiment {
        if self.part.is_overview() {
            return overview(&self.part, contributions);
        }
        let mut experiment = infer(&self.part);
        for dataset in &mut experiment.datasets {
            self.synonyms.iter().for_each(|synonyms| amend::coalesce(dataset, synonyms));
            if self.part.is_joint && !self.is_vouched {
                amend::hold_unlike_folders_fixed(dataset);
            }
        }
        experiment
    }

    fn placed(&self, mut experiment: Experiment) -> Experiment {
        experiment.notes.extend(self.notes.iter().cloned());
        let (Placement { id, title, .. }, prominence) = (&self.placement, self.prominence);
        Experiment { id: id.clone(), title: title.clone(), is_vouched: self.is_vouched, prominence, ..experiment }
    }
}

/// The parts that answer one question.
pub struct Study {
    /// The page that the index lists.
    pub main: Topic,
    /// The pages that are folded beneath it.
    pub parts: Vec<Topic>,
}

impl Study {
    /// The main page first.
    pub fn topics(&self) -> impl Iterator<Item = &Topic> {
        [&self.main].into_iter().chain(&self.parts)
    }
}

pub(super) fn files(members: &[Member]) -> Vec<(String, String)> {
    members.iter().map(|member| (member.document.source.path.clone(), member.rest.clone())).collect()
}

fn overview(joint: &Part, contributions: &[Contribution]) -> Experiment {
    let known: FxHashMap<_, _> = contributions.iter().map(|given| (&given.files, &given.highlights)).collect();
    let highlights = |members: &&[Member]| match known.get(&files(members)) {
        Some(highlights) => (*highlights).clone(),
        None => Highlights::of(&infer::infer(&Part::below(0, members.iter(), false))),
    };
    let siblings: Vec<&[Member]> = joint.siblings().collect();
    let levels: Vec<Level> = siblings.iter().map(|members| members[0].captured.join("/").as_str().into()).collect();
    let folder = Dimension {
        name: FOLDER.to_owned(),
        label: label::of_key(FOLDER),
        level_labels: label::of_levels(&levels),
        levels,
        ..Dimension::default()
    };
    analysis::overview(joint.blank(), folder, &siblings.par_iter().map(highlights).collect::<Vec<_>>())
}
