//! Prose with its live values and exhibits resolved.
