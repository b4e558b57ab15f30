//! Builds a table column by column: what the page shows, and beside it what the CSV stores.

use std::fmt::{Display, Write};

use crate::model::unit::DisplayUnit;
use crate::model::wording::{abridged, upper_first};
use crate::model::{
    Dataset, DimensionKind, Estimate, Level, Metric, Sources, Table, TableCell, TableColumn, Tone, number,
};
use crate::report::decimals::pad_decimals;
use crate::report::words;

/// A page shows no more rows of a table than this.
const MOST_ROWS: usize = 120;
const LONGEST_TEXT: usize = 120;

/// A table with a row for each item.
pub struct TableBuilder<'a, T> {
    items: &'a [T],
    /// The items that the CSV holds.
    stored: &'a [T],
    table: Table,
    /// Its numbers stay as they are given.
    pub has_fixed_decimals: bool,
}

impl<'a, T> TableBuilder<'a, T> {
    pub fn new(items: &'a [T]) -> Self {
        const USUAL_WIDTH: usize = 16;
        let rows = items.iter().take(MOST_ROWS).map(|_| Vec::with_capacity(USUAL_WIDTH)).collect();
        Self { items, stored: items, table: Table { rows, ..Table::default() }, has_fixed_decimals: false }
    }

    /// A table whose CSV holds only the `thinned` items, if there are such.
    pub fn thinned(items: &'a [T], thinned: Option<&'a [T]>) -> Self {
        Self { stored: thinned.unwrap_or(items), ..Self::new(items) }
    }

    /// Adds a column to the page, unless it would be empty.
    pub fn show(&mut self, column: TableColumn, cell: impl Fn(&T) -> Option<TableCell>) {
        let Some((gaps, first)) =
            self.items.iter().take(MOST_ROWS).enumerate().find_map(|(at, item)| Some((at, cell(item)?)))
        else {
            return;
        };
        let rest = self.items[gaps + 1..].iter().map(|item| cell(item).unwrap_or_default());
        let cells = std::iter::repeat_n(TableCell::default(), gaps).chain([first]).chain(rest);
        self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        self.table.columns.push(column);
        if !self.has_fixed_decimals {
            let cells = self.table.rows.iter_mut().filter_map(|row| row.last_mut());
            pad_decimals(cells.filter(|cell| !cell.sources.is_empty()).map(|cell| &mut cell.text));
        }
    }

    /// Adds a column to the CSV, unless it would be empty.
    pub fn store<L: Into<Level>>(&mut self, header: impl Display, value: impl Fn(&T) -> L) {
        if self.stored.iter().any(|item| !value(item).into().is_unset()) {
            let mut name = String::with_capacity(32);
            let _ = write!(name, "{header}");
            self.table.data.header.push(name);
            self.table.data.rows.push_column(self.stored.iter().map(|item| value(item).into()));
        }
    }

    /// Adds a ratio to the CSV in each form that [`words::change`] shows it in.
    pub fn store_change(&mut self, prefix: &str, ratio: impl Fn(&T) -> Option<f64>) {
        self.store(format!("{prefix}ratio"), &ratio);
        self.store(format!("{prefix}change"), |item| ratio(item).map(|ratio| ratio - 1.0));
        self.store(format!("{prefix}times lower"), |item| ratio(item).and_then(words::times_lower));
    }

    /// A column of words that identifies a row, in the page and the CSV.
    pub fn name(&mut self, label: &str, shown: impl Fn(&T) -> String, stored: impl Fn(&T) -> Level) {
        self.show(text_column(label), |item| Some(text(&shown(item))));
        self.store(label.to_lowercase(), stored);
        self.table.key_columns = self.table.columns.len();
    }

    /// A column for each of these dimensions, which identify a row.
    pub fn keys(&mut self, dataset: &Dataset, dimensions: impl IntoIterator<Item = usize>, row: impl Fn(&T) -> usize) {
        for index in dimensions {
            let dimension = &dataset.dimensions[index];
            let level = |item: &T| dataset.rows.at(row(item)).key[index];
            let is_numeric =
                dimension.kind == DimensionKind::Sweep && dimension.levels.iter().any(|l| l.as_number().is_some());
            let column = TableColumn { unit: dimension.unit.clone(), is_numeric, ..text_column(&dimension.label) };
            self.show(column, |item| {
                let value = dimension.levels[level(item)].as_number().map(|value| value.min(f64::MAX));
                Some(TableCell { value, ..text(dimension.level_label(level(item))) })
            });
            self.store(&dimension.name, |item| dimension.levels[level(item)].clone());
        }
        self.table.key_columns = self.table.columns.len();
    }

    /// A metric's values in one unit, in the page and the CSV.
    pub fn measured<'c>(
        &mut self,
        label: &str,
        header: &str,
        metric: &Metric,
        cell: impl Fn(&T) -> Option<&'c Estimate>,
    ) {
        let unit = self.unit(metric, |item| Some(cell(item)?.value));
        self.show(metric_column(label, metric, &unit), |item| Some(estimate(cell(item)?, &unit)));
        self.store(with_unit(header, metric), |item| cell(item).map(|cell| cell.value));
    }

    /// The unit that suits these values of a metric.
    pub fn unit(&self, metric: &Metric, value: impl Fn(&T) -> Option<f64>) -> DisplayUnit {
        DisplayUnit::choose(metric.unit.as_deref(), self.items.iter().take(MOST_ROWS).filter_map(value))
    }

    pub fn width(&self) -> usize {
        self.table.columns.len()
    }

    /// Puts the columns that `add` adds under one heading.
    pub fn grouped(&mut self, heading: &str, add: impl FnOnce(&mut Self)) {
        let first = self.width();
        add(self);
        self.table.columns[first..].iter_mut().for_each(|column| column.group = Some(heading.to_owned()));
    }

    /// Adds a sentence to the caption that a paper goes without.
    pub fn on_site(&mut self, sentence: &str) {
        self.table.extras.add_on_site(sentence);
    }

    /// None for a table without rows or columns.
    pub fn finish(mut self, title: &str, caption: impl IntoIterator<Item = String>) -> Option<Table> {
        let cut = (self.items.len() > MOST_ROWS).then(|| {
            self.table.extras.is_partial = true;
            let stored = match self.stored.len() {
                count if count < self.items.len() => format!("{}, with long curves thinned", number::count(count)),
                _ => "all".to_owned(),
            };
            self.on_site(&format!("Sorting covers only the rows that are shown; the CSV has {stored}."));
            format!("Shown: the first {MOST_ROWS} of {} rows.", number::count(self.items.len()))
        });
        let caption = words::sentences(caption.into_iter().chain(cut));
        (!self.items.is_empty() && self.width() > 0).then(|| Table { title: upper_first(title), caption, ..self.table })
    }
}

pub fn text_column(label: &str) -> TableColumn {
    TableColumn { label: upper_first(&abridged(label, LONGEST_TEXT)), ..TableColumn::default() }
}

pub fn number_column(label: &str) -> TableColumn {
    TableColumn { is_numeric: true, ..text_column(label) }
}

pub fn unit_column(label: &str, unit: &DisplayUnit) -> TableColumn {
    TableColumn { unit: unit.name.clone(), ..number_column(label) }
}

pub fn metric_column(label: &str, metric: &Metric, unit: &DisplayUnit) -> TableColumn {
    TableColumn {
        basis: metric.formula.as_ref().map(|formula| format!("Derived as {formula}")),
        ..unit_column(label, unit)
    }
}

/// A column of numbers that are worked out from others, with words that say how.
pub fn derived_column(label: &str, basis: impl Into<String>) -> TableColumn {
    TableColumn { basis: Some(basis.into()), ..number_column(label) }
}

/// A header in the CSV, whose numbers stay in the stored unit: `ttft.p99 (ms)`.
pub fn with_unit(header: &str, metric: &Metric) -> String {
    metric.unit.as_ref().map_or_else(|| header.to_owned(), |unit| format!("{header} ({unit})"))
}

pub fn text(text: &str) -> TableCell {
    TableCell { text: abridged(text, LONGEST_TEXT).into_owned(), ..TableCell::default() }
}

pub fn quiet(words: &str) -> TableCell {
    TableCell { tone: Tone::Quiet, ..text(words) }
}

pub fn numeric(text: String, value: f64) -> TableCell {
    TableCell { text, value: Some(value), ..TableCell::default() }
}

/// A number that is traced to its place in the files.
pub fn traced(value: f64, unit: &DisplayUnit, sources: &Sources) -> TableCell {
    TableCell { sources: sources.clone(), ..numeric(unit.number(value), value) }
}

pub fn estimate(cell: &Estimate, unit: &DisplayUnit) -> TableCell {
    traced(cell.value, unit, &cell.sources)
}
