//! A table that a tool printed, beside the file in which it saved the same results with all their digits.

use rustc_hash::FxHashMap;

use super::record::Field;
use super::{Form, Sheet, copies};
use crate::model::{number, stats, unit};
use crate::source::folder_of;

/// Each measured key's values in ascending order, times in seconds.
type Values = FxHashMap<String, Vec<f64>>;

/// Drops each printed sheet whose every number stands in one saved sheet of its folder or below it.
pub fn drop_repeats(sheets: &mut Vec<Sheet>) {
    // A load generator's runs are told apart one by one.
    let is_printed = |sheet: &Sheet| sheet.form == Form::Printed && !sheet.tool.has_distinct_runs;
    let (printed, saved): (Vec<usize>, Vec<usize>) = (0..sheets.len()).partition(|at| is_printed(&sheets[*at]));
    if printed.is_empty() {
        return;
    }
    let saved: Vec<(usize, Values)> = saved.into_iter().map(|at| (at, values(&sheets[at]))).collect();
    for copy in printed {
        let sheet = &sheets[copy];
        let folder = folder_of(&sheet.document.source.path);
        let is_original = |(at, values): &&(usize, Values)| {
            let path = &sheets[*at].document.source.path;
            let is_near = folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
            let mut fields = measured(sheet).peekable();
            let is_comparable = sheets[*at].tool.family == sheet.tool.family && is_near && fields.peek().is_some();
            is_comparable && fields.all(|field| is_among(field, values))
        };
        if let Some((original, _)) = saved.iter().find(is_original) {
            let count = std::mem::take(&mut sheets[copy].records).len();
            copies::credit(sheets, *original, copy, count);
        }
    }
    sheets.retain(|sheet| !sheet.records.is_empty());
}

/// Rates and counters are printed with prefixes, so only times and scores are compared.
fn measured(sheet: &Sheet) -> impl Iterator<Item = &Field> {
    let fields = sheet.records.iter().flat_map(|record| &record.fields);
    fields.filter(|field| {
        field.is_measured() && centre(field).is_some() && (is_time(field) || sheet.tool.family == "lm-eval")
    })
}

fn is_time(field: &Field) -> bool {
    field.column.unit.as_deref().is_some_and(unit::is_time)
}

fn centre(field: &Field) -> Option<f64> {
    field.value.number("mean").or_else(|| stats::mean(&field.value.numbers_at("values")))
}

fn in_seconds(field: &Field, value: f64) -> f64 {
    field.column.unit.as_deref().and_then(|own| unit::convert(value, own, "s")).unwrap_or(value)
}

fn values(sheet: &Sheet) -> Values {
    let mut values = Values::default();
    for field in measured(sheet) {
        values.entry(field.column.key.clone()).or_default().extend(centre(field).map(|own| in_seconds(field, own)));
    }
    values.values_mut().for_each(|own| own.sort_by(f64::total_cmp));
    values
}

/// To within the last digit that was printed.
fn is_among(field: &Field, values: &Values) -> bool {
    let (Some(value), Some(saved)) = (centre(field), values.get(&field.column.key)) else { return false };
    let first = field.value.numbers_at("values").first().copied().unwrap_or(value);
    let decimals = number::exact(first).split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let margin = 0.501 / 10f64.powi(decimals as i32);
    let [low, high] = [value - margin, value + margin].map(|end| in_seconds(field, end));
    saved.get(saved.partition_point(|own| *own < low)).is_some_and(|own| *own <= high)
}
