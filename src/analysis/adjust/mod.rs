//! Applies an author's settings to an experiment.

use crate::diagnostic::Diagnostic;
use crate::model::{Experiment, ExperimentSettings};

pub fn apply(experiment: &mut Experiment, settings: &ExperimentSettings) -> Result<Vec<Diagnostic>, Diagnostic> {
    experiment.title = settings.title.clone().unwrap_or_else(|| experiment.title.clone());
    Ok(Vec::new())
}
