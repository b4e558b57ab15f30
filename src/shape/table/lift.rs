//! Blocks of measurements that a file repeats on every row of a run.

use indexmap::IndexMap;

use super::{Partition, Setting};
use crate::shape::frame::{Column, reading};

/// Some measured columns, and the dimensions that they follow from.
pub struct Block {
    pub columns: Vec<usize>,
    pub dimensions: Vec<usize>,
    pub groups: Partition,
}

/// The objects whose numbers are the same along some dimension. With `is_side`, the whole frame may be one.
pub fn blocks(
    columns: &[&Column],
    settings: &[Setting],
    dimensions: &[usize],
    rows: usize,
    is_side: bool,
) -> Vec<Block> {
    let mut by_object: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (index, column) in columns.iter().enumerate() {
        by_object
            .entry(column.field.container().first().filter(|_| !is_side).map_or("", |key| key))
            .or_default()
            .push(index);
    }
    let is_alone = by_object.len() == 1;
    let lift = |(key, members): (&str, Vec<usize>)| {
        let own = || members.iter().map(|member| columns[*member]);
        let is_block = is_side || (!key.is_empty() && !is_alone && own().any(|column| !column.field.name.is_bare));
        // Round numbers agree by chance, or because they cannot differ.
        let telling =
            own().find(|column| column.data.finite().take(16).any(reading::is_unrounded)).filter(|_| is_block)?;
        let mut values: Vec<f64> = telling.data.finite().take(4096).collect();
        let count = values.len();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let follows = |kept: &[usize]| {
            let groups = Partition::of(rows, kept.iter().map(|own| &settings[*own].coded));
            let bits = |column: &Column, row: usize| column.data.numbers(row).first().map(|value| value.to_bits());
            own().all(|column| groups.determines(|row| bits(column, row))).then_some(groups)
        };
        if values.len() == count || own().any(|column| column.data.is_array()) {
            return None;
        }
        let (mut kept, mut groups) = (dimensions.to_vec(), follows(dimensions)?);
        for position in (0..kept.len()).rev() {
            let fewer = [&kept[..position], &kept[position + 1..]].concat();
            if let Some(coarser) = follows(&fewer).filter(|coarser| coarser.count * 3 <= groups.count * 2) {
                (kept, groups) = (fewer, coarser);
            }
        }
        (groups.mean_size() >= 1.5).then_some(Block { columns: members, dimensions: kept, groups })
    };
    by_object.into_iter().filter_map(lift).collect()
}
