//! Sorts measured columns into families, each of which describes one quantity, and decides what each ranges over.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Roles;
use crate::infer::Column;
use crate::infer::choose::class;
use crate::model::{Over, Statistic, stats};
use crate::names::{Facet, MANY, MOST_NAMED_RUNS, MOST_RUNS, REACH, Tag, majority, measure, most, sense, words};

/// The columns of one quantity, as positions among the measured columns.
#[derive(Clone, Debug, Default)]
pub struct Family {
    /// The column whose name and hint speak for the family.
    pub lead: usize,
    pub inner: Option<Statistic>,
    pub unit: Option<String>,
    /// A number that names no statistic.
    pub value: Option<usize>,
    pub parts: Vec<(Facet, usize)>,
    pub array: Option<usize>,
    pub count: Option<usize>,
    /// Each row is one run, whose parts describe the samples within it.
    pub is_within_runs: bool,
}

impl Family {
    /// The column of the first part of some kind.
    pub fn part(&self, is_wanted: impl Fn(&Facet) -> bool) -> Option<usize> {
        self.parts.iter().find(|(part, _)| is_wanted(part)).map(|(_, column)| *column)
    }

    pub fn stat(&self, stat: Statistic) -> Option<usize> {
        self.part(|part| *part == Facet::Stat(stat))
    }

    pub fn centre(&self) -> Option<usize> {
        self.stat(Statistic::Mean).or(self.value).or(self.stat(Statistic::Median))
    }

    /// The columns of the lower and the upper bound of a stored interval.
    pub fn bounds(&self) -> Option<(usize, usize)> {
        self.part(|part| part.is_upper() == Some(false)).zip(self.part(|part| part.is_upper() == Some(true)))
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.value.into_iter().chain(self.parts.iter().map(|(_, column)| *column)).chain(self.array).chain(self.count)
    }

    /// Takes in another family, unless their units differ or both have one of the same part.
    fn absorb(&mut self, other: &Self) -> bool {
        let twice = self.value.and(other.value).or(self.array.and(other.array)).or(self.count.and(other.count));
        let twice = twice.or(self.part(|known| other.parts.iter().any(|(part, _)| part == known)));
        // A bare `throughput` beside `mean_tokens_per_s` may count requests.
        let is_bare = |one: &Self| one.value.is_some() && one.unit.is_none();
        let is_rate = |one: &Self| one.centre().is_some() && one.unit.as_deref().is_some_and(sense::is_rate);
        let are_unlike = (is_bare(self) && is_rate(other)) || (is_rate(self) && is_bare(other));
        let fits = twice.is_none() && !are_unlike && self.unit.iter().chain(&other.unit).all_equal();
        if fits {
            (self.value, self.array) = (self.value.or(other.value), self.array.or(other.array));
            (self.count, self.unit) = (self.count.or(other.count), self.unit.take().or_else(|| other.unit.clone()));
            self.parts.extend(other.parts.iter().cloned());
            self.lead = if Some(self.lead) == self.count { other.lead } else { self.lead };
        }
        fits
    }
}

pub fn families(columns: &[&Column]) -> Vec<Family> {
    let (mut all, mut named) = (Vec::<Family>::new(), FxHashMap::<_, Vec<usize>>::default());
    for (index, column @ Column { field, data, .. }) in columns.iter().enumerate() {
        let name = &field.name;
        // A spread in percent is a share of its centre, whatever that is in.
        let unit = field.unit().filter(|unit| !(*unit == "%" && matches!(name.part, Some(Facet::Spread(_)))));
        let mut family = Family { lead: index, inner: name.inner, unit: unit.map(str::to_owned), ..Family::default() };
        match &name.part {
            Some(Facet::Stat(stat)) if data.is_array() => (family.array, family.inner) = (Some(index), Some(*stat)),
            _ if data.is_array() => family.array = Some(index),
            _ if field.keys.len() > 1 && class::is_count(column) => (family.value, family.inner) = (Some(index), None),
            Some(Facet::Count) => family.count = Some(index),
            Some(part) => family.parts.push((part.clone(), index)),
            None => family.value = Some(index),
        }
        let quantity = match family.value {
            Some(_) if class::is_count(column) => field.dotted(),
            // A `stddev` further on need not be that of `bytes`.
            Some(_) if name.words.is_empty() && unit.is_some_and(sense::is_bytes) => field.dotted(),
            _ if name.words.is_empty() => String::new(),
            _ => field.quantity(),
        };
        let same = named.entry((quantity, family.inner.map(|stat| stat.to_string()))).or_default();
        if !same.iter().take(REACH).any(|earlier| all[*earlier].absorb(&family)) {
            same.push(all.len());
            all.push(family);
        }
    }
    for loose in (0..all.len()).rev() {
        if join(&mut all, loose, columns) == Some(true) {
            all.remove(loose);
        }
    }
    all.into_iter().filter(|family| family.members().next().is_some()).collect()
}

/// Gives a count, a spread without a centre or an array that a stored mean matches to its family. Says whether it did.
fn join(all: &mut [Family], loose: usize, columns: &[&Column]) -> Option<bool> {
    let (family, field_of) = (all[loose].clone(), |family: &Family| &columns[family.lead].field);
    let (field, is_alone) = (field_of(&family), family.members().count() == 1);
    let near = (loose.saturating_sub(REACH)..loose).rev().chain(loose + 1..all.len().min(loose + REACH));
    let mut near = near.map(|at| (at, &all[at])).filter(|(_, other)| field_of(other).container() == field.container());
    let has_no_centre = family.centre().is_none() && family.array.is_none();
    if is_alone && family.value.is_some() && field.keys.len() > 1 && class::is_count(columns[family.lead]) {
        let lacks_one = |other: &Family| other.count.is_none() && !other.parts.is_empty();
        let (at, _) = near.find(|(_, other)| lacks_one(other) && field_of(other).name.is_bare)?;
        all[at].count = family.value;
        Some(true)
    } else if let Some(stat) = family.inner.filter(|_| has_no_centre) {
        // `mean_ttft_std` is the spread of `mean_ttft`, and takes it for its centre.
        let (at, other) =
            near.find(|(_, other)| field_of(other).quantity() == field.quantity() && other.stat(stat).is_some())?;
        let (value, unit) = (other.stat(stat), family.unit.clone().or(other.unit.clone()));
        all[at].parts.retain(|(_, column)| Some(*column) != value);
        all[loose] = Family { value, unit, ..family };
        Some(false)
    } else if has_no_centre && field.name.words.is_empty() {
        let is_open = |other: &Family| other.centre().is_some() && (family.unit.is_none() || other.unit == family.unit);
        let open = near.filter(|(_, other)| is_open(other)).collect_vec();
        // An interval goes with the centre that it holds, and any other spread with the one before it.
        let is_described = |(at, other): &&(usize, &Family)| match family.bounds().zip(other.centre()) {
            Some((bounds, centre)) => holds(bounds, centre, columns),
            None => *at < loose || (open.len() == 1 && family.part(|part| !part.is_spread()).is_none()),
        };
        let at = open.iter().find(is_described)?.0;
        Some(all[at].absorb(&family))
    } else {
        let array = family.array.filter(|_| is_alone && field.shares.is_none() && field.hint.name.is_none())?;
        let (at, _) = near.find(|(_, other)| !other.parts.is_empty() && summarises(other, columns, columns[array]))?;
        let is_joined = all[at].absorb(&family);
        if is_joined && field_of(&all[at]).name.words.is_empty() && !field.name.words.is_empty() {
            all[at].lead = array;
        }
        Some(is_joined)
    }
}

fn holds((low, high): (usize, usize), centre: usize, columns: &[&Column]) -> bool {
    let at = |column: usize, row: usize| columns[column].data.first(row);
    let is_within = |row: usize| Some((at(low, row)?..=at(high, row)?).contains(&at(centre, row)?));
    most(columns[centre].data.rows().filter_map(is_within), |is_within| is_within)
}

/// Whether a family's centre is that of the array, in the first rows that have both.
fn summarises(family: &Family, columns: &[&Column], array: &Column) -> bool {
    let agrees = |row: usize| {
        let stored = columns[family.centre()?].data.first(row)?;
        let values = array.data.numbers(row).iter().copied().filter(|value| value.is_finite()).collect_vec();
        Some(measure::is_near(stored, stats::mean(&values)?) || measure::is_near(stored, stats::median(&values)?))
    };
    majority(array.data.rows().filter_map(agrees).take(REACH), |agrees| agrees)
}

/// What a family's array and statistics range over, and the evidence. `has_repeats` says that the rows are runs.
pub fn range(family: &Family, roles: &Roles, has_repeats: bool) -> (Over, &'static str) {
    let columns = &roles.measures;
    let fields = || family.members().map(|member| &columns[member].field);
    let (has_tail, has_centre) = (family.part(Facet::is_tail).is_some(), family.centre().is_some());
    let stored_count = |row: usize| Some(*columns[family.count?].data.numbers(row).first()? as usize);
    let (too_many, one_a_run) = ("too many values for runs", "each statistic is one number a run");
    if let Some(over) = fields().find_map(|field| field.hint.over).filter(|over| *over != Over::Steps) {
        return (over, "a recipe says what it ranges over");
    }
    if let Some(array @ Column { field, data, .. }) = family.array.map(|array| columns[array]) {
        let lengths = data.lengths().enumerate().filter(|(_, length)| *length > 0);
        let (longest, is_curve) = (data.lengths().max().unwrap_or(0), field.shares.is_some());
        let is_counted =
            most(lengths.clone(), |(row, length)| stored_count(row).or(roles.run_count(row)) == Some(length));
        let is_even = has_centre && !has_repeats && lengths.map(|(_, length)| length).all_equal();
        let is_run =
            |word: &String| words::lookup(word).has(Tag::Repeat) && !word.starts_with("iter") && word != "pass";
        let is_named = longest <= MOST_NAMED_RUNS && words::split(field.key()).iter().any(is_run);
        let is_summed_up = || is_even && (field.name.is_bare || summarises(family, columns, array));
        return match () {
            () if is_curve => (Over::Requests, "a quantile curve, as long as the file's list of quantiles"),
            () if longest == 1 => (Over::Runs, "each array holds one value"),
            () if is_named => (Over::Runs, "its name speaks of runs"),
            () if longest > if has_tail { MANY } else { MOST_RUNS } => (Over::Requests, too_many),
            () if is_counted => (Over::Runs, "it is as long as the number of runs"),
            () if is_summed_up() => (Over::Runs, "a short array of even length with its stored centre"),
            () => (Over::Requests, "nothing shows that its values are separate runs"),
        };
    }
    let are_several = family.parts.len() + usize::from(family.value.is_some()) > 1;
    let is_object = are_several && (family.count.is_some() || fields().all(|field| field.name.is_bare));
    let counts_runs = family.count.is_some_and(|count| words::tags(columns[count].field.key()).has(Tag::RunCount));
    let count = columns[family.lead].data.rows().filter_map(stored_count).max();
    let is_tail_of_many = has_tail && !counts_runs && count.is_none_or(|count| count > MANY);
    match () {
        () if !has_centre || has_repeats => (Over::Requests, one_a_run),
        () if family.inner.is_some() => (Over::Runs, "statistics of a statistic are across runs"),
        () if count > Some(MOST_RUNS) && !counts_runs => (Over::Requests, too_many),
        () if is_tail_of_many => (Over::Requests, "a tail percentile describes requests"),
        () if is_object || family.part(Facet::is_spread).is_some() => (Over::Runs, "a centre with its spread"),
        () => (Over::Requests, one_a_run),
    }
}
