//! Finds result files and turns their bytes into trees. The only reader of results.

mod tree;

pub use tree::*;
