//! What is known of a column apart from its values.

use std::sync::Arc;

use itertools::Itertools;

use super::WORDS;
use crate::gather::hints;
use crate::model::{FieldHint, Progression, Role, Statistic};
use crate::names::{Facet, Name, Tag, Tags, label, sense, words};
use crate::source::Key;

/// What kind of container a field stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Plain,
    /// `config`, `params`: what was chosen.
    Config,
    /// `environment`, `hardware`: what was found there.
    Environment,
}

impl Scope {
    /// The scope within the object under this key.
    pub fn enter(self, key: &str) -> Self {
        let words = words::of(key);
        let tags = words.last().map(|head| words::listed(head)).unwrap_or_default();
        match () {
            () if WORDS.groupers.has_any(&words) => self,
            () if tags.has(Tag::Config | Tag::Slo) => Self::Config,
            () if tags.has(Tag::Environment) && self == Self::Plain => Self::Environment,
            () if words::is_wholly(key, Tag::Generic | Tag::Summary) => Self::Plain,
            () => self,
        }
    }
}

/// Where a column's values come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Values in the file.
    #[default]
    Value,
    /// The keys of a map, the headers of a pivoted table or the axis of parallel arrays.
    Key,
    /// Part of the files' paths.
    Path,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// From the record down.
    pub keys: Vec<Key>,
    /// From the top of the file down to the record.
    pub branch: Vec<Key>,
    /// With `*` for each index and each key that is data.
    pub pointer: String,
    /// The files' own keys, dotted.
    pub spellings: Vec<String>,
    pub name: Name,
    pub hint: FieldHint,
    pub scope: Scope,
    pub kind: Kind,
    /// Nothing in the file names it.
    pub is_anonymous: bool,
    /// The unit that its cells or a sibling give.
    pub stated_unit: Option<String>,
    /// What the names of the files say is measured, for a value that nothing in them names.
    pub subject: Option<String>,
    /// What the files or the keys above it say its numbers are, where that is not what was measured: `predicted`.
    pub qualifier: Option<String>,
    /// For a quantile curve, the share from 0 to 1 at each of its points.
    pub shares: Option<Arc<[f64]>>,
    /// The value, such as −1, that stands where nothing was measured.
    pub placeholder: Option<f64>,
    /// It describes a column beside it or counts the values in bins, and so is no result of its own.
    pub is_aside: bool,
    /// A row of a long table names it, so its key is a quantity and no level.
    pub is_listed_metric: bool,
    /// The role that its structure gives it, and why.
    pub implied: Option<(Role, &'static str)>,
}

impl Field {
    /// A field that has no key of its own. It answers to its name and to `pointer`.
    pub fn made(name: &str, kind: Kind, pointer: String, hint: FieldHint) -> Self {
        let mut field = Self { keys: vec![name.into()], pointer, hint, kind, ..Self::default() };
        field.read_name(false);
        field
    }

    /// Works out `name` from the keys and the hint.
    pub fn read_name(&mut self, is_array: bool) {
        self.name = Name::parse(&self.keys, is_array);
        // In `{"latency": [{"mean": …}]}` the quantity stands above the record.
        let subject = || self.branch.iter().rfind(|key| Name::of(key).names_a_measure());
        if let Some(subject) = self.name.words.is_empty().then(subject).flatten() {
            self.name = Name::parse(&[subject].into_iter().chain(&self.keys).collect_vec(), is_array);
        }
        let Some((quantity, stat)) = self.hint.name.as_deref().map(split_statistic) else { return };
        let name = &mut self.name;
        name.set_words(words::split(quantity));
        name.set_key_words(name.words.to_vec());
        match stat {
            Some(stat) if name.is_bare && self.keys.len() > 1 && !name.is_stat(stat) => name.inner = Some(stat),
            Some(stat) if name.inner != Some(stat) => (name.inner, name.part) = (None, Some(Facet::Stat(stat))),
            _ => {}
        }
    }

    /// Takes another key in place of its last.
    pub fn rekey(&mut self, key: &str) {
        self.keys.pop();
        self.keys.push(key.into());
        self.read_name(false);
    }

    /// Whether it stands among a record's results, and not in a path, in keys or among settings.
    pub fn is_plain(&self) -> bool {
        self.kind == Kind::Value && self.scope == Scope::Plain
    }

    /// Whether neither a recipe nor its structure has said what it is.
    pub fn is_open(&self) -> bool {
        self.implied.is_none() && self.hint == FieldHint::default()
    }

    /// Whether it is another field of the same object.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.container() == other.container() && self.keys != other.keys
    }

    pub fn is_measurement(&self, value: f64) -> bool {
        value.is_finite() && self.placeholder != Some(value)
    }

    pub fn role(&self) -> Option<Role> {
        self.hint.role.or(self.implied.map(|(role, _)| role))
    }

    pub fn unit(&self) -> Option<&str> {
        self.stated_unit.as_deref().or(self.hint.unit.as_deref()).or(self.name.unit.as_deref())
    }

    /// Whether its unit is a time or a rate.
    pub fn is_timed(&self) -> bool {
        self.unit().is_some_and(sense::is_timed)
    }

    pub fn progression(&self) -> Option<Progression> {
        self.hint.progression.or_else(|| self.name.progression())
    }

    pub fn key(&self) -> &str {
        self.keys.last().or(self.branch.last()).map_or("value", |key| key)
    }

    /// The keys of the object that holds it.
    pub fn container(&self) -> &[Key] {
        self.keys.split_last().map_or(&[], |(_, container)| container)
    }

    pub fn dotted(&self) -> String {
        if self.keys.is_empty() { self.key().to_owned() } else { hints::dotted(&self.keys) }
    }

    /// The name of its quantity, as a recipe gives it or as its words spell it.
    pub fn quantity(&self) -> String {
        self.hint.name.as_ref().map_or_else(|| self.name.quantity(), |given| split_statistic(given).0.to_owned())
    }

    /// What it is called as a setting: `batch_size`.
    pub fn setting_name(&self) -> String {
        let is_plain = self.key().bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        let name = match self.hint.name.clone().or_else(|| self.listed_as()) {
            Some(name) => name,
            None if let Some(words) = self.with_container() => words.join("_"),
            None if is_plain => self.key().to_owned(),
            None => words::split(self.key()).join("_"),
        };
        if name.is_empty() { "label".to_owned() } else { name }
    }

    pub fn setting_label(&self) -> String {
        let is_kind = |word: &str| words::lookup(word).has(Tag::Category | Tag::Condition);
        let of_words = || match self.name.key_words.iter().map(String::as_str).collect_vec()[..] {
            _ if let Some(one) = self.listed_as() => label::of_key(&one),
            _ if let Some(words) = self.with_container() => label::of_words(&words),
            [] => label::of_key(&self.setting_name()),
            ["request", .., "throughput"] if self.name.unit.is_some() => "Request rate".to_owned(),
            // "Method" says as much as "Method name", and has a plural.
            [kind, "name"] | [kind @ "config", "id"] if is_kind(kind) => label::of_key(kind),
            _ => label::of_words(&self.name.key_words),
        };
        self.hint.label.clone().unwrap_or_else(|| label::with_capitals(&of_words(), self.key()))
    }

    /// The `name` of each item in a list of `models` is the model.
    fn listed_as(&self) -> Option<String> {
        let is_name = self.hint.name.is_none() && self.keys.len() == 1 && self.key() == "name";
        let one = words::singular(self.branch.last().filter(|_| is_name)?)?;
        (words::listed(&one).has(Tag::Category | Tag::Condition) && one != "benchmark").then_some(one)
    }

    /// The words of its last two keys, where it is not known by the last alone: `gpu.name`.
    fn with_container(&self) -> Option<Vec<String>> {
        let object = self.container().last().filter(|_| self.hint.name.is_none() && WORDS.vague.has(self.key()))?;
        let is_vague = words::is_wholly(object, Tag::Generic | Tag::Config) || words::tags(object).has(Tags::MEASURE);
        (!is_vague).then(|| [words::split(object), words::split(self.key())].concat())
    }
}

/// A recipe's `ttft.p99` as its quantity and its statistic.
fn split_statistic(name: &str) -> (&str, Option<Statistic>) {
    let at = |(dot, _): (usize, &str)| Some((&name[..dot], Some(Statistic::parse(&name[dot + 1..])?)));
    name.match_indices('.').find_map(at).unwrap_or((name, None))
}
