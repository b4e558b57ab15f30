//! Decides what to show: findings, tables and figures.

pub mod prose;
