//! What keys and labels say: their words, statistics, units and meaning.

pub mod label;
mod name;
pub mod parts;
pub mod sense;
pub mod stamp;
mod statistic;
mod units;
mod vocabulary;
pub mod words;

pub use name::Name;
pub use statistic::Part;
pub use vocabulary::{Tag, Tags};
