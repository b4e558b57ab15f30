//! Pages, prose and templates.
