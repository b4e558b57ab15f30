//! Pure functions of an experiment: comparisons, serving figures, breakdowns and audits.

pub mod adjust;
pub mod gates;
