//! Comparisons, findings, audits and the choice of exhibits.
