//! Words and numbers that mean something else than they usually do, as only a column's neighbours or values show.

use crate::model::{Statistic, unit};
use crate::shape::frame::{Column, Scope};
use crate::shape::naming::sense::{self, Lean};
use crate::shape::naming::{Part, Tag, Tags, words};

/// What scripts write where they have no measurement.
const PLACEHOLDERS: [f64; 4] = [-1.0, -99.0, -999.0, -9999.0];

/// `std_sort_ms` is the standard library's, unless another column has the `sort` of which it would be the deviation.
pub fn keep_standard_names(columns: &mut [Column]) {
    for index in 0..columns.len() {
        let (field, name) = (&columns[index].field, &columns[index].field.name);
        let is_lone_deviation = name.part == Some(Part::Stat(Statistic::Std))
            && name.inner.is_none()
            && field.container().is_empty()
            && field.hint.name.is_none()
            && !name.words.is_empty()
            && !name.tags.has(Tags::MEASURE)
            && matches!(&words::split(field.key())[..], [first, next, ..] if first == "std" && *next == name.words[0])
            && columns.iter().filter(|other| other.field.name.words.starts_with(&name.words)).count() == 1;
        if is_lone_deviation {
            let name = &mut columns[index].field.name;
            name.part = None;
            name.set_words([vec!["std".to_owned()], name.words.clone()].concat());
        }
    }
}

/// Marks the one negative value of a time, rate or size that cannot be negative.
pub fn mark_placeholder(column: &mut Column) {
    let (field, name) = (&column.field, &column.field.name);
    let has_amount_unit =
        field.unit().is_some_and(|own| unit::is_time(own) || sense::is_rate(own) || sense::is_bytes(own));
    let is_amount = (has_amount_unit || name.tags.has(Tags::DURATION | Tag::Throughput | Tag::Cost))
        && !name.tags.has(Tags::DERIVED)
        && field.scope == Scope::Plain
        && sense::lean(name) != Lean::Setting;
    if is_amount && column.data.is_numeric() {
        let mut negatives = column.data.finite().filter(|value| *value < 0.0);
        let first = negatives.next().filter(|first| PLACEHOLDERS.contains(first));
        let placeholder = first.filter(|first| negatives.all(|value| value == *first));
        drop(negatives);
        column.field.placeholder = placeholder;
    }
}
