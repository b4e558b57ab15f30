//! Ties a table's cells to their places in the result files, and notes to their cells.

use std::ptr;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::{Exhibit, Page, Prose, Table, TableCell};

/// A cell of more runs than this names the rest only in `data.json`.
const MOST_SOURCES: usize = 6;

/// The end that all sources of a column share, such as `/p99_ttft_ms`. What is left is mostly the same along a row,
/// so a page spells a path once for each row and once for each column, and not once for each cell.
pub fn shared_ending(table: &Table, column: usize) -> &str {
    let mut sources = table.rows.iter().filter_map(|row| row.get(column)).flat_map(shown_sources);
    let Some(first) = sources.next() else { return "" };
    let mut ending = first.split_once('#').map_or("", |(_, pointer)| pointer);
    // The last three steps at most: a column of one row would otherwise take the whole pointer.
    ending = ending.rmatch_indices('/').take(3).last().map_or("", |(at, _)| &ending[at..]);
    for source in sources {
        while !source.ends_with(ending) {
            ending = ending[1..].find('/').map_or("", |at| &ending[at + 1..]);
        }
    }
    ending
}

fn shown_sources(cell: &TableCell) -> impl Iterator<Item = &String> {
    cell.sources.iter().take(MOST_SOURCES)
}

/// Writes a cell's sources without the [`shared_ending`] of its column, one on a line, and then `+N` for those left out.
pub fn write_beginnings(out: &mut String, cell: &TableCell, ending: &str) {
    out.clear();
    for source in shown_sources(cell) {
        out.extend((!out.is_empty()).then_some('\n'));
        out.push_str(&source[..source.len() - ending.len()]);
    }
    if cell.sources.len() > MOST_SOURCES {
        out.push_str(&format!("\n+{}", cell.sources.len() - MOST_SOURCES));
    }
}

/// Which notes concern which cells of a page. Notes count from 1.
#[derive(Default)]
pub struct NotedCells<'a> {
    /// By the address of a cell: its notes, in order.
    on_cell: FxHashMap<usize, SmallVec<[usize; 2]>>,
    /// For a note: the cell that shows its worst case.
    worst: FxHashMap<usize, (usize, &'a TableCell)>,
}

impl<'a> NotedCells<'a> {
    pub fn new(page: &'a Page, prose: &'a Prose) -> Self {
        // For a source: each note that names it, and where in that note's list.
        let mut by_source: FxHashMap<&str, SmallVec<[(usize, usize); 2]>> = FxHashMap::default();
        by_source.reserve(page.notes.iter().map(|note| note.sources.len()).sum());
        for (note, number) in page.notes.iter().zip(1..) {
            for (rank, source) in note.sources.iter().enumerate() {
                by_source.entry(source).or_default().push((number, rank));
            }
        }
        let mut noted = Self::default();
        let authored = prose.exhibits.iter().filter_map(Exhibit::table).map(|table| (table, false));
        let tables = page.tables().map(|table| (table, true)).chain(authored).filter(|_| !by_source.is_empty());
        for (table, is_planned) in tables {
            for cell in table.rows.iter().flatten() {
                for mentions in cell.sources.iter().filter_map(|source| by_source.get(source.as_str())) {
                    mentions.iter().for_each(|(number, rank)| noted.add(cell, *number, is_planned.then_some(*rank)));
                }
            }
        }
        noted
    }

    /// Only a cell with a rank can be the one that a note links to.
    fn add(&mut self, cell: &'a TableCell, number: usize, rank: Option<usize>) {
        let numbers = self.on_cell.entry(ptr::from_ref(cell).addr()).or_default();
        if let Err(place) = numbers.binary_search(&number) {
            numbers.insert(place, number);
        }
        let Some(rank) = rank else { return };
        // A ratio has the sources of both its sides, and is further from the symptom than the value itself.
        let rank = rank.saturating_mul(MOST_SOURCES * 2) + cell.sources.len().min(MOST_SOURCES * 2 - 1);
        let best = self.worst.entry(number).or_insert((rank, cell));
        if rank < best.0 {
            *best = (rank, cell);
        }
    }

    /// The notes on a cell, in order.
    pub fn notes_on(&self, cell: &TableCell) -> &[usize] {
        self.on_cell.get(&ptr::from_ref(cell).addr()).map_or(&[], SmallVec::as_slice)
    }

    pub fn is_worst(&self, number: usize, cell: &TableCell) -> bool {
        self.worst.get(&number).is_some_and(|(_, worst)| ptr::eq(*worst, cell))
    }

    /// The table that shows a note's worst case.
    pub fn table_of<'t>(&self, number: usize, mut tables: impl Iterator<Item = &'t Table>) -> Option<&'t Table> {
        let cell = ptr::from_ref(self.worst.get(&number)?.1);
        tables.find(|table| table.rows.iter().any(|row| row.as_ptr_range().contains(&cell)))
    }
}

/// The id of the cell that a note links to.
pub fn cell_id(number: usize) -> String {
    format!("note-{number}-cell")
}
