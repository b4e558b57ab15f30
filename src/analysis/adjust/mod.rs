//! Applies an author's settings to an experiment.
