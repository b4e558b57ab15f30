//! Reads frames as datasets: what each column is, what identifies a row, and what each cell holds.

mod account;
mod attributes;
mod cells;
mod class;
mod dimension;
mod draft;
mod failure;
mod family;
mod identify;
mod leftovers;
mod lift;
mod listing;
mod metric;
mod partition;
mod reader;
mod runs;
mod simplest;
mod survey;

pub use draft::Draft;
pub use metric::tell_apart;
pub use partition::Partition;
pub use reader::read;

use super::frame::{Coded, Column};
use class::Class;

/// A column of the frame or of an ancestor that is not surely a measurement, a row of the frame at a time.
pub struct Setting<'a> {
    /// Its frame, and its position there.
    pub address: (usize, usize),
    pub column: &'a Column<'a>,
    pub coded: Coded,
    pub class: Class,
    /// It stands before the measurements, as settings usually do.
    pub is_leading: bool,
}

impl<'a> Setting<'a> {
    fn of(address: (usize, usize), column: &'a Column<'a>, class: Class) -> Self {
        Self { address, column, coded: column.data.coded().into_owned(), class, is_leading: true }
    }

    pub fn is_numeric(&self) -> bool {
        self.column.data.is_numeric()
    }

    pub fn looks_chosen(&self) -> bool {
        self.coded.numbers().is_some_and(|levels| super::frame::reading::look_chosen(&levels))
    }
}
