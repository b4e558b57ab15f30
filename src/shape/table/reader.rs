//! Decides which frames hold results, and gives each column of theirs its role.

use super::class::{self, Class, Rank, Verdict};
use super::draft::{Draft, Table};
use super::failure::Failures;
use super::runs::{self, Runs};
use super::{Partition, Setting, identify, lift};
use crate::model::{Level, Rule};
use crate::shape::frame::{Column, Data, Field, Frames, Kind, Scope, reading};
use crate::shape::ledger::Ledger;
use crate::shape::naming::sense::{self, Lean};
use crate::shape::naming::{Tag, Tags};

/// The rows behind a dataset's cells are listed too where there are no more than this.
const MOST_LISTED: usize = 600;

struct Reader<'a> {
    frames: &'a Frames<'a>,
    verdicts: Vec<Vec<Verdict>>,
    /// For each frame, whether it or a frame below it has results.
    has_results: Vec<bool>,
    /// For each frame, whether a frame below it has results.
    is_above_results: Vec<bool>,
    is_language_model: bool,
}

/// The datasets of all frames. What is constant, and every decision, goes to the ledger.
pub fn read<'a>(frames: &'a Frames<'a>, ledger: &mut Ledger) -> Vec<Draft> {
    let columns = || frames.all.iter().flat_map(|frame| &frame.columns);
    let is_language_model =
        columns().any(|own| own.field.name.tags.has(Tag::LanguageModel) || own.field.unit() == Some("tok/s"));
    let verdicts = frames.all.iter().map(class::classify).collect();
    let count = frames.all.len();
    let mut reader = Reader {
        frames,
        verdicts,
        has_results: vec![false; count],
        is_above_results: vec![false; count],
        is_language_model,
    };
    for frame in (0..count).rev() {
        reader.settle(frame);
        let has_measures = reader.verdicts[frame].iter().any(|own| own.class == Class::Measure);
        reader.has_results[frame] = has_measures || reader.is_above_results[frame];
        if let Some(parent) = frames.all[frame].parent {
            reader.is_above_results[parent] |= reader.has_results[frame];
        }
    }
    let mut drafts = Vec::new();
    for frame in 0..count {
        ledger.explain_columns(frames, frame, &reader.verdicts[frame]);
        drafts.extend(reader.read_frame(frame, ledger));
    }
    for frame in 0..count {
        ledger.gather_context(frames, frame, &reader.verdicts[frame], reader.has_results[frame]);
    }
    if drafts.is_empty() {
        drafts.extend(
            (0..count)
                .rev()
                .max_by_key(|frame| frames.all[*frame].len() * frames.all[*frame].columns.len())
                .and_then(|frame| reader.plain_table(frame, ledger)),
        );
    }
    drafts
}

impl<'a> Reader<'a> {
    /// Settles the classes that depend on the frame's other columns, and on whether there are results below it.
    fn settle(&mut self, frame: usize) {
        let (columns, is_above) = (&self.frames.all[frame].columns, self.is_above_results[frame]);
        let verdicts = &mut self.verdicts[frame];
        let set = |verdict: &mut Verdict, class, rule, reason| *verdict = Verdict { class, rule, reason };
        let is_free = |column: &Column| column.field.role().is_none() && column.field.hint == Default::default();
        let is_length = |column: &Column| {
            column.field.name.part.is_none()
                && (column.field.name.own.has(Tag::RunLength)
                    || (column.field.name.own.has(Tag::Time) && column.field.name.own.has(Tag::Spare)))
        };
        let keeps_time_only =
            columns.iter().zip(&*verdicts).all(|(column, own)| own.class != Class::Measure || is_length(column));
        for (column, verdict) in columns.iter().zip(verdicts.iter_mut()).filter(|(column, _)| is_free(column)) {
            let is_fixed = || {
                column.data.is_constant()
                    && column.data.finite().all(|value| value != 0.0 && reading::is_round(value))
                    && column.field.name.part.is_none()
            };
            match verdict.class {
                Class::Measure if is_above && keeps_time_only => {
                    set(verdict, Class::Provenance, "provenance", "how long the whole benchmark took")
                }
                Class::Measure if (is_above || (is_length(column) && column.data.len() > 1)) && is_fixed() => {
                    set(verdict, Class::Context, "constant", "one round value")
                }
                Class::Candidate(Rank::Doubtful) if is_above && keeps_time_only => {
                    verdict.class = Class::Candidate(Rank::Weak)
                }
                _ => {}
            }
        }
        let is_numeric = |index: &usize| {
            matches!(verdicts[*index].class, Class::Candidate(Rank::Weak | Rank::Doubtful))
                && columns[*index].field.scope == Scope::Plain
        };
        let is_doubtful = |index: &usize| verdicts[*index].class == Rank::Doubtful;
        let is_size = |index: &usize| verdicts[*index].rule == "round-size";
        let all = || (0..columns.len()).rev();
        let varies = |index: &usize| columns[*index].data.len() == 1 || !columns[*index].data.is_constant();
        let fallback = all().filter(is_numeric).find(is_doubtful).or_else(|| {
            all().filter(|_| !is_above).find(|index| (is_numeric(index) || is_size(index)) && varies(index))
        });
        if let Some(last) = fallback.filter(|_| verdicts.iter().all(|own| own.class != Class::Measure)) {
            set(
                &mut verdicts[last],
                Class::Measure,
                "metric",
                "the last number of a record that has no other measurement",
            );
        }
    }

    /// The columns of a frame and its ancestors that vary and are not surely measured.
    fn settings(&self, frame: usize, failures: &Failures) -> Vec<Setting<'a>> {
        let frames = self.frames;
        let mut lineage: Vec<usize> = frames.lineage(frame).collect();
        lineage.reverse();
        let mut settings = Vec::new();
        for owner in lineage {
            let rows = (owner != frame).then(|| frames.rows_in(owner, frame));
            let mut is_leading = true;
            for (position, (column, verdict)) in frames.all[owner].columns.iter().zip(&self.verdicts[owner]).enumerate()
            {
                is_leading &= verdict.class != Class::Measure;
                let is_constant =
                    || !frames.all[owner].is_partial && column.data.is_constant() && verdict.class != Rank::Forced;
                if matches!(verdict.class, Class::Measure | Class::Ignored | Class::Failure)
                    || is_constant()
                    || (owner != frame && verdict.class == Rank::Doubtful)
                {
                    continue;
                }
                let coded = column.data.coded();
                let coded = rows.as_ref().map_or_else(|| coded.clone().into_owned(), |rows| coded.take(rows));
                // In failed rows the settings survive and the results vanish.
                let vanishes =
                    failures.rows().next().is_some() && failures.rows().all(|row| coded.at(row as usize).is_unset());
                let class = match verdict.class {
                    Class::Candidate(rank)
                        if rank >= Rank::Strong && (vanishes || (coded.levels.len() == 1 && rank <= Rank::Path)) =>
                    {
                        if verdict.class == Rank::Weak || verdict.class == Rank::Doubtful {
                            Class::Outcome
                        } else if coded.given().count() > 1 {
                            verdict.class
                        } else {
                            Class::Context
                        }
                    }
                    Class::Candidate(Rank::Key | Rank::Forced) if coded.levels.len() == 1 => Class::Context,
                    class => class,
                };
                settings.push(Setting {
                    address: (owner, position),
                    column,
                    coded,
                    class,
                    is_leading: is_leading || owner != frame,
                });
            }
        }
        settings
    }

    fn failures(&self, frame: usize) -> Failures {
        let stated = |frame: usize| Failures::stated(&self.frames.all[frame].columns, &self.verdicts[frame]);
        let mut failures = stated(frame);
        // Columns that were melted or unzipped belong to the very record that failed.
        for owner in self
            .frames
            .lineage(frame)
            .skip(1)
            .filter(|owner| self.frames.all[*owner].branch == self.frames.all[frame].branch)
        {
            failures.inherit(&stated(owner), &self.frames.rows_in(owner, frame));
        }
        let is_log = self.frames.all[frame].len() > 20
            && self.frames.all[frame].columns.iter().zip(&self.verdicts[frame]).any(|(column, own)| {
                let is_timed = own.class == Class::Clock
                    || own.class == Rank::Doubtful
                    || column.field.hint.progression == Some(crate::model::Progression::Time)
                    || column.field.name.own.has(Tag::Step);
                is_timed
                    && !self.verdicts[frame].iter().zip(&self.frames.all[frame].columns).any(|(own, column)| {
                        own.class == Rank::Strong && !column.field.name.own.has(Tag::Step) && !column.data.is_constant()
                    })
            });
        failures.add_empty_rows(self.frames, frame, &self.verdicts[frame], is_log);
        failures
    }

    fn read_frame(&mut self, frame: usize, ledger: &mut Ledger) -> Vec<Draft> {
        let (frames, own) = (self.frames, &self.frames.all[frame]);
        let failures = self.failures(frame);
        let sure: Vec<&Column> = own
            .columns
            .iter()
            .zip(&self.verdicts[frame])
            .filter(|(_, own)| own.class == Class::Measure)
            .map(|(column, _)| column)
            .collect();
        let has_only_failures = failures.rows().next().is_some() && !self.has_results[0];
        if sure.is_empty() && !has_only_failures {
            self.note_failed_branches(frame, &failures, ledger);
            return Vec::new();
        }
        let settings = self.settings(frame, &failures);
        let mut dimensions = identify::dimensions(&settings, own.len());
        let groups_of =
            |dimensions: &[usize]| Partition::of(own.len(), dimensions.iter().map(|own| &settings[*own].coded));
        dimensions.extend(runs::timeline(&settings, frame, &groups_of(&dimensions), &sure, frames.all[0].len()));
        let finest = dimensions.clone();
        let finest_runs = Runs::of(frames, frame, &settings, groups_of(&finest), &sure);
        if finest_runs.runs.is_some() {
            dimensions = identify::without_request_kinds(&settings, dimensions);
        }
        let (runs, by_kind) = match dimensions.len() < finest.len() {
            true => (Runs::of(frames, frame, &settings, groups_of(&dimensions), &sure), Some(finest_runs)),
            false => (finest_runs, None),
        };

        let left: Vec<&Setting> =
            (0..settings.len()).filter(|own| !dimensions.contains(own)).map(|own| &settings[own]).collect();
        let (measured, attributes): (Vec<&Setting>, Vec<&Setting>) =
            left.into_iter().partition(|own| own.address.0 == frame && is_measured(own, &settings, &dimensions, &runs));
        let is_metric = |position: &usize| {
            measured.iter().any(|own| own.address.1 == *position)
                || self.is_measured_constant(frame, *position)
                || self.verdicts[frame][*position].class == Class::Measure
        };
        let positions: Vec<usize> = (0..own.columns.len()).filter(is_metric).collect();
        let shares: Vec<Option<Column>> = positions.iter().map(|position| as_share(&own.columns[*position])).collect();
        let measures: Vec<&Column> = positions
            .iter()
            .zip(&shares)
            .map(|(position, share)| share.as_ref().unwrap_or(&own.columns[*position]))
            .collect();
        let is_shown = |own: &&Setting| {
            !matches!(own.class, Class::Repeat | Class::Request | Class::Counter)
                || (!own.is_numeric() && runs.groups.is_complete())
        };
        let is_restated = |own: &&Setting| {
            (own.column.field.kind == Kind::Path || (own.column.field.kind == Kind::Key && own.is_numeric()))
                && (own.column.field.is_anonymous
                    || settings
                        .iter()
                        .any(|other| other.column.field.kind == Kind::Value && other.coded.codes == own.coded.codes))
        };
        let attributes: Vec<&Setting> = attributes
            .into_iter()
            .filter(|own| is_shown(own) && !is_restated(own) && own.coded.given().next().is_some())
            .collect();

        let table = |dimensions: &[usize], columns: &[usize], runs| Table {
            frames,
            frame,
            dimensions: dimensions.iter().map(|own| &settings[*own]).collect(),
            attributes: attributes.clone(),
            measures: columns.iter().map(|own| measures[*own]).collect(),
            positions: columns.iter().map(|own| positions[*own]).collect(),
            runs,
            failures: &failures,
            is_language_model: self.is_language_model,
            is_detail: false,
        };
        let is_side =
            own.parent.is_some_and(|parent| self.verdicts[parent].iter().any(|own| own.class == Class::Measure));
        let blocks = lift::blocks(&measures, &settings, &dimensions, own.len(), is_side);
        let lifted: Vec<Runs> =
            blocks.iter().map(|block| Runs::single(block.groups.firsts(), block.groups.clone())).collect();
        let kept: Vec<usize> =
            (0..measures.len()).filter(|own| blocks.iter().all(|block| !block.columns.contains(own))).collect();
        let mut drafts = Vec::new();
        drafts.extend((!kept.is_empty() || blocks.is_empty()).then(|| table(&dimensions, &kept, &runs).draft(ledger)));
        for (block, runs) in blocks.iter().zip(&lifted) {
            drafts
                .push(Table { attributes: Vec::new(), ..table(&block.dimensions, &block.columns, runs) }.draft(ledger));
        }
        if let Some(runs) = &by_kind {
            drafts.push(Table { is_detail: true, attributes: Vec::new(), ..table(&finest, &kept, runs) }.draft(ledger));
        }
        if let Some((indices, listed)) = listing(&settings, &dimensions, &runs, &failures) {
            let attributes = attributes
                .iter()
                .copied()
                .filter(|own| indices.iter().all(|index| settings[*index].address != own.address))
                .collect();
            let mut detail = Table { is_detail: true, attributes, ..table(&indices, &kept, &listed) }.draft(ledger);
            detail.name_listing(dimensions.len());
            drafts.push(detail);
        }
        if runs.runs.is_some()
            && own.len() > runs::LONGEST_SERIES
            && settings.iter().any(|own| own.class == Class::Clock)
            && !self.is_language_model
        {
            ledger.case(
                Rule::Reading,
                "A log this long is summarised, and not drawn over time",
                || format!("{} rows", crate::model::number::count(own.len())),
                None,
            );
        }
        positions.iter().for_each(|position| self.verdicts[frame][*position].class = Class::Measure);
        for (owner, position) in dimensions.iter().map(|own| settings[*own].address) {
            let class = &mut self.verdicts[owner][position].class;
            *class = if *class == Rank::Doubtful { Class::Candidate(Rank::Strong) } else { *class };
        }
        drafts
    }

    /// A number that never varies is context, unless it counts the requests or is a result of the only run.
    fn is_measured_constant(&self, frame: usize, position: usize) -> bool {
        let (column, class) = (&self.frames.all[frame].columns[position], self.verdicts[frame][position].class);
        let name = &column.field.name;
        let counts_requests =
            name.own.has(Tag::Requests) && name.is_wholly(Tag::Count | Tag::Requests) && !self.is_above_results[frame];
        let is_result = || {
            column.data.len() == 1
                && !self.is_above_results[frame]
                && (column.field.name.unit.is_some() || !column.data.finite().all(reading::is_round))
        };
        class == Rank::Weak
            && column.field.scope == Scope::Plain
            && column.data.is_constant()
            && (counts_requests || is_result())
    }

    /// A failed row whose results would be in a frame below has no row there, so it gets a note.
    fn note_failed_branches(&self, frame: usize, failures: &Failures, ledger: &mut Ledger) {
        let own = &self.frames.all[frame];
        let is_melted = |row: u32| {
            self.frames.all.iter().any(|child| {
                child.parent == Some(frame) && child.branch == own.branch && child.parents.binary_search(&row).is_ok()
            })
        };
        let mut rows: Vec<u32> = failures.rows().filter(|row| self.has_results[frame] && !is_melted(*row)).collect();
        rows.sort_unstable();
        let naming = || {
            own.columns
                .iter()
                .zip(&self.verdicts[frame])
                .filter(|(column, own)| own.class <= Rank::Path && !column.data.is_constant())
                .map(|(column, _)| column)
        };
        for (row, reason) in rows.into_iter().filter_map(|row| Some((row as usize, failures.reason(row)?))) {
            let levels =
                || naming().take(4).map(|column| column.data.level(row).to_string()).collect::<Vec<_>>().join(", ");
            let source = own.columns.iter().find_map(|column| self.frames.places.source(&column.trail, row, true));
            ledger.case(
                Rule::FailedRun,
                "A run failed",
                || {
                    format!(
                        "“{}”{}",
                        crate::model::wording::abridged(reason, 120),
                        crate::model::wording::aside(&levels())
                    )
                },
                source,
            );
        }
    }

    /// The fields of records in which nothing was measured, a row for each.
    fn plain_table(&self, frame: usize, ledger: &mut Ledger) -> Option<Draft> {
        const MOST_ROWS: usize = 10_000;
        let (own, failures) = (&self.frames.all[frame], Failures::default());
        let number = Column::made(
            Field::made("row", Kind::Key, String::new(), Default::default()),
            (1..=own.len()).map(|row| Level::Number(row as f64)),
        );
        let setting = |(position, column): (usize, &'_ Column<'a>)| (position, column.data.coded().into_owned());
        let coded: Vec<_> = own
            .columns
            .iter()
            .enumerate()
            .filter(|(position, _)| self.verdicts[frame][*position].class != Class::Ignored)
            .map(setting)
            .collect();
        let settings: Vec<Setting> = coded
            .into_iter()
            .map(|(position, coded)| Setting {
                address: (frame, position),
                column: &own.columns[position],
                coded,
                class: Class::Provenance,
                is_leading: true,
            })
            .collect();
        let index = Setting {
            address: (frame, usize::MAX),
            column: &number,
            coded: number.data.coded().into_owned(),
            class: Class::Counter,
            is_leading: true,
        };
        let runs =
            Runs::single((0..own.len().min(MOST_ROWS) as u32).collect(), Partition::of(own.len(), [&index.coded]));
        let shown = if own.len() > MOST_ROWS {
            format!("the table lists the first {} records", crate::model::number::count(MOST_ROWS))
        } else {
            "the table lists the fields as they stand".to_owned()
        };
        ledger.case(Rule::Reading, "No measurements were recognised", || shown, None);
        let table = Table {
            frames: self.frames,
            frame,
            dimensions: vec![&index],
            attributes: settings.iter().collect(),
            measures: Vec::new(),
            positions: Vec::new(),
            runs: &runs,
            failures: &failures,
            is_language_model: false,
            is_detail: true,
        };
        (!settings.is_empty()).then(|| table.draft(ledger))
    }
}

/// Whether a column that is no dimension was measured, and does not just follow from the settings.
fn is_measured(setting: &Setting, settings: &[Setting], dimensions: &[usize], runs: &Runs) -> bool {
    let (field, rows) = (&setting.column.field, setting.coded.codes.len());
    let is_steady = || runs.groups.determines(|row| setting.coded.codes[row]);
    let follows = |dropped: &usize| {
        let rest =
            Partition::of(rows, dimensions.iter().filter(|own| *own != dropped).map(|own| &settings[*own].coded));
        rest.count * 3 <= runs.groups.count * 2 && rest.determines(|row| setting.coded.codes[row])
    };
    let is_flag = || setting.coded.given().all(|level| matches!(level, Level::Bool(_)));
    match setting.class {
        Class::Outcome if !setting.is_numeric() => !is_steady() && is_flag(),
        _ if !matches!(setting.column.data, Data::Numbers(_))
            || field.hint.role.is_some()
            || field.kind != Kind::Value =>
        {
            false
        }
        _ if dimensions.iter().any(|own| {
            settings[*own].coded.codes == setting.coded.codes && settings[*own].coded.levels == setting.coded.levels
        }) && setting.class != Rank::Doubtful =>
        {
            false
        }
        Class::Outcome | Class::Candidate(Rank::Doubtful) => true,
        Class::Candidate(Rank::Weak) if setting.coded.levels.len() == 1 => false,
        Class::Candidate(Rank::Weak) => {
            field.unit().is_some()
                || !setting.is_leading
                || field.name.own.has(Tag::Requests)
                || !setting.column.data.is_whole()
                || !dimensions.iter().any(follows)
        }
        Class::Candidate(Rank::Strong) if field.scope == Scope::Plain => {
            let is_size = sense::lean(&field.name) != Lean::Setting
                || field.name.own.has(Tag::LanguageModel | Tag::Size)
                || !setting.looks_chosen();
            let is_unexplained = || !setting.is_leading && !setting.looks_chosen() && !dimensions.iter().any(follows);
            is_size
                && ((!is_steady() && (runs.runs.is_some() || !setting.looks_chosen())) || is_unexplained())
                && !field.name.own.has(Tags::from(Tag::Limit))
        }
        _ => false,
    }
}

/// A flag as 0 or 1, so that its mean is the share of rows that have it.
fn as_share<'a>(column: &Column<'a>) -> Option<Column<'a>> {
    let Data::Labels(coded) = &column.data else { return None };
    let number =
        |row: usize| if let Level::Bool(flag) = coded.at(row) { f64::from(u8::from(*flag)) } else { reading::ABSENT };
    Some(Column {
        data: Data::Numbers((0..coded.codes.len()).map(number).collect()),
        field: column.field.clone(),
        trail: column.trail.clone(),
    })
}

/// The dimensions and rows of a table of the single requests, or of the single runs where nothing else varies.
fn listing(settings: &[Setting], dimensions: &[usize], runs: &Runs, failures: &Failures) -> Option<(Vec<usize>, Runs)> {
    let rows = runs.groups.ids.len();
    if rows > MOST_LISTED || runs.groups.is_complete() || (runs.runs.is_none() && !dimensions.is_empty()) {
        return None;
    }
    let (mut indices, mut groups) = (dimensions.to_vec(), runs.groups.clone());
    for class in [Class::Request, Class::Repeat, Class::Counter, Class::Clock] {
        for index in (0..settings.len()).filter(|own| settings[*own].class == class) {
            let finer = groups.refine(&settings[index].coded.codes);
            if finer.count > groups.count {
                indices.push(index);
                groups = finer;
            }
        }
    }
    let sound = runs.rows.iter().copied().filter(|row| failures.reason(*row).is_none());
    groups.is_complete().then(|| (indices, Runs::single(sound.collect(), groups)))
}

impl Draft {
    /// An index is no setting of the experiment, so in a listing it goes by a name of its own.
    fn name_listing(&mut self, from: usize) {
        for dimension in self.dataset.dimensions.iter_mut().skip(from).filter(|own| {
            own.levels
                .iter()
                .all(|level| !matches!(level, Level::Text(text) if crate::shape::naming::stamp::is_stamp(text)))
        }) {
            dimension.name = format!("each_{}", dimension.name);
            dimension.progression = None;
        }
        self.branch = vec!["single_rows".into()];
    }
}
