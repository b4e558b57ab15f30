//! Parts while they are being related, and the means to make new ones.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ids::{Ids, Unnamed};
use super::probes::Probes;
use super::profile::Profile;
use super::topic::Topic;
use super::whereabouts::{Whereabouts, shared_folder};
use super::{islands, sides};
use crate::analysis::{Analysis, Highlights, level_sets};
use crate::gather::{Member, Part};
use crate::model::{Experiment, ExperimentSettings, FileRole, Placement, Wishes};

/// With more parts than this, what is inferred of them is not kept, so that memory does not grow with their number.
pub const MOST_KEPT: usize = 128;

/// A page that may turn out to be a study, with the pages beneath it.
pub struct Candidate {
    pub topic: Topic,
    /// Its places among the workshop's files, ascending. Empty where the author chose its files.
    pub files: Vec<usize>,
    pub place: Whereabouts,
    /// The author chose its files or named it in `order`, so it stays on the index.
    pub is_listed: bool,
    pub parts: Vec<Candidate>,
    pub is_examined: bool,
    pub profile: Profile,
    /// The role that it has beside any results.
    pub side: Option<FileRole>,
    /// The paths of the files that have no case in common, where they fall into such sets.
    pub islands: Vec<Vec<String>>,
}

impl Candidate {
    pub fn is_selected(&self) -> bool {
        self.files.is_empty()
    }

    /// Takes a page beneath this one. Results that were beneath that page take its new role.
    pub fn adopt(&mut self, mut part: Self, role: FileRole) {
        fn assign(candidate: &mut Candidate, role: FileRole) {
            if candidate.topic.placement.role == FileRole::Results {
                candidate.topic.placement.role = role;
                candidate.parts.iter_mut().for_each(|part| assign(part, role));
            }
        }
        assign(&mut part, role);
        self.parts.push(part);
    }

    /// Puts a page whose files now stand on other pages beneath this one, without its own parts.
    pub fn retire(&mut self, mut page: Self) -> Vec<Self> {
        let parts = std::mem::take(&mut page.parts);
        self.adopt(page, FileRole::Listing);
        parts
    }
}

/// Makes and examines candidates.
pub struct Workshop<'a> {
    /// The files that no selection took, in the order of their paths.
    pub files: &'a [Member],
    /// The place of each, by the address of its document.
    places: FxHashMap<usize, usize>,
    wishes: &'a Wishes<'a>,
    ids: Ids<'a>,
    probes: Probes,
    keeps_experiments: bool,
}

fn address(member: &Member) -> usize {
    Arc::as_ptr(&member.document).addr()
}

impl<'a> Workshop<'a> {
    pub fn new(files: &'a [Member], wishes: &'a Wishes, ids: Ids<'a>, probes: Probes, part_count: usize) -> Self {
        let places = files.iter().map(address).zip(0..).collect();
        Self { files, places, wishes, ids, probes, keeps_experiments: part_count <= MOST_KEPT }
    }

    pub fn candidate(&self, part: Part) -> Candidate {
        let mut files: Vec<usize> =
            part.members.iter().filter_map(|member| self.places.get(&address(member))).copied().collect();
        files.sort_unstable();
        let mut candidate = Candidate {
            is_listed: files.is_empty(),
            files,
            place: Whereabouts::of(&part),
            topic: Topic { part, ..Topic::default() },
            parts: Vec::new(),
            is_examined: false,
            profile: Profile::default(),
            side: None,
            islands: Vec::new(),
        };
        self.apply_wishes(&mut candidate);
        candidate
    }

    /// A page of these files, as yet without an id. It is joint, if that is wanted, where they all lie in subfolders.
    pub fn draft(&self, files: &[usize], wants_joint: bool) -> Candidate {
        let members = || files.iter().map(|file| &self.files[*file]);
        let depth = self.folder(files).len();
        let is_joint = wants_joint && members().all(|member| member.rest[depth..].contains('/'));
        self.candidate(Part::below(depth, members(), is_joint))
    }

    /// Gives a draft an id. All ids that go by the paths alone are taken by now, so none of those can change.
    pub fn name(&mut self, draft: &mut Candidate) {
        let folder = self.folder(&draft.files).trim_end_matches('/').to_owned();
        draft.topic.part = self.ids.name_study(Unnamed { folder, part: std::mem::take(&mut draft.topic.part) });
        self.apply_wishes(draft);
    }

    /// With its last `/`.
    pub fn folder(&self, files: &[usize]) -> &'a str {
        shared_folder(files.iter().map(|file| self.files[*file].rest.as_str()))
    }

    pub fn apply_wishes(&self, candidate: &mut Candidate) {
        let Part { id, title, .. } = &candidate.topic.part;
        candidate.is_listed |= self.wishes.order.contains(id);
        candidate.topic.is_vouched = self.wishes.introductions.contains(id)
            || self.wishes.experiments.get(id.as_str()).is_some_and(goes_beyond_the_title);
        let level_sets = std::mem::take(&mut candidate.topic.placement.level_sets);
        candidate.topic.placement =
            Placement { id: id.clone(), title: title.clone(), level_sets, ..Placement::default() };
    }

    /// Infers each candidate that has no profile yet, in parallel.
    pub fn examine(&self, candidates: &mut [Candidate]) {
        candidates.par_iter_mut().with_max_len(1).filter(|candidate| !candidate.is_examined).for_each(|candidate| {
            let topic = &candidate.topic;
            // The first of an overview's many siblings speaks for them all.
            let experiment = match topic.part.siblings().next().filter(|_| topic.part.is_overview()) {
                Some(members) => self.probes.infer(&Part::below(0, members.iter(), false)),
                None => topic.infer(&[], |part| self.probes.infer(part)),
            };
            self.describe(candidate, experiment);
        });
    }

    pub fn describe(&self, candidate: &mut Candidate, experiment: Experiment) {
        let part = &candidate.topic.part;
        let (main, is_kept) = (Analysis::main(&experiment), self.keeps_experiments && !part.is_overview());
        candidate.topic.highlights = main.as_ref().filter(|_| is_kept).map(Highlights::of_main);
        if let Some(main) = main {
            candidate.profile = Profile::of(&main);
            if part.members.len() > 1 && !part.is_joint {
                candidate.islands = islands::find(main.dataset, &candidate.profile);
            }
        }
        candidate.side = sides::role(part, &candidate.profile, &candidate.place);
        candidate.topic.placement.level_sets = level_sets(&experiment);
        candidate.topic.inferred = is_kept.then_some(experiment);
        candidate.is_examined = true;
    }
}

fn goes_beyond_the_title(settings: &ExperimentSettings) -> bool {
    !(settings.baseline.is_empty()
        && settings.compare.is_none()
        && settings.x.is_none()
        && settings.headline.0.is_empty()
        && settings.slo.is_empty()
        && settings.derive.is_empty()
        && settings.silence.is_empty())
}
