//! A field's keys, taken apart.

use std::rc::Rc;

use smallvec::SmallVec;

use super::memo::Memo;
use super::vocabulary::WORDS;
use super::{Facet, Tag, Tags, statistic, units, words};
use crate::model::Statistic;

/// `p99_ttft_ms.median` is the quantity `ttft` in `ms`, with the inner statistic p99 and the part median.
/// Its lists are shared, since most names are copies of a remembered one.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// The quantity's words, from the outermost key on. Empty for a bare `mean` or `value`.
    pub words: Rc<[String]>,
    /// The tags of each term of `words`.
    pub terms: Rc<[Tags]>,
    pub tags: Tags,
    pub unit: Option<String>,
    /// A statistic within a run, of which `part` is a statistic in turn.
    pub inner: Option<Statistic>,
    pub part: Option<Facet>,
    /// The last key's words, less its unit: what a setting is called.
    pub key_words: Rc<[String]>,
    /// The tags of each term of the last key.
    pub key_terms: Rc<[Tags]>,
    pub key_tags: Tags,
    /// The last key names no quantity, only a statistic or values of what holds it.
    pub is_bare: bool,
}

impl Name {
    /// Reads keys from the record down. An array's key also loses its plural and words such as `values`.
    pub fn parse<K: AsRef<str>>(keys: &[K], is_array: bool) -> Self {
        thread_local!(static KNOWN: Memo<Name> = Memo::default());
        let mut question = SmallVec::<[u8; 128]>::new();
        question.push(u8::from(is_array));
        for key in keys {
            // No text has this byte.
            question.push(0xff);
            question.extend_from_slice(key.as_ref().as_bytes());
        }
        KNOWN.with(|known| known.recall(&question, || Self::work_out(keys, is_array)))
    }

    fn work_out<K: AsRef<str>>(keys: &[K], is_array: bool) -> Self {
        let mut name = Self::default();
        let (mut said, mut parts) = (Vec::<String>::new(), Vec::new());
        for (depth, key) in keys.iter().map(AsRef::as_ref).enumerate() {
            let is_last = depth + 1 == keys.len();
            let is_plain_container = Tag::Generic | Tag::Summary | Tag::Quantile | Tag::Config;
            if !is_last && words::is_wholly(key, is_plain_container) {
                // What leads to a summary names a section of the file, and no quantity.
                let is_quantity = name.unit.is_some() || words::tags_of(&said).has(Tags::MEASURE | Tag::Part);
                if words::tags(key).has(Tag::Summary) && !is_quantity {
                    said.clear();
                }
                continue;
            }
            // As one word, a sentence matches no list.
            let mut key_words =
                if words::is_sentence(key) { vec![words::split(key).join("_")] } else { words::split(key) };
            if let (Some(Facet::Spread(interval)), [bound]) = (parts.last_mut(), &key_words[..])
                && statistic::is_upper(bound).is_some()
            {
                *interval = format!("{interval}_{bound}");
                key_words.clear();
            }
            // `max_concurrency` is no maximum.
            let is_setting = matches!(words::terms(&key_words)[..], [only] if only.has(Tags::SETTING | Tag::Usage));
            let is_pure =
                matches!(&key_words[..], [.., unit, last] if WORDS.pure.has(last) && units::listed(unit).is_some());
            let is_pure = is_pure || key_words.last().is_some_and(|last| last == "ratio");
            let inherited = name.unit.take().filter(|_| key_words.first().is_none_or(|first| first != "relative"));
            name.unit = units::take(&mut key_words, key).filter(|unit| !is_pure || unit == "%").or(inherited);
            if is_last {
                name.set_key_words(key_words.clone());
            }
            // The p-value of a difference in milliseconds is not in milliseconds.
            name.unit = name.unit.take().filter(|_| !name.says(Tag::Test));
            if !is_setting {
                parts.extend(statistic::take(&mut key_words));
            }
            if !is_last {
                key_words.retain(|word| !WORDS.headings.has(word));
            } else {
                strip_fillers(&mut key_words, is_array, !parts.is_empty());
                name.is_bare = key_words.is_empty();
            }
            // A long heading adds nothing to a key that names its own measurement.
            let is_heading = said.len() > 2 && words::terms(&said).last().is_some_and(|head| !head.has(Tags::MEASURE));
            let is_repeated = key_words.starts_with(&said) && said.last().is_some_and(|last| last != "peak");
            if is_repeated || (is_heading && words::tags_of(&key_words).has(Tag::Gain | Tag::Loss)) {
                said.clear();
            }
            said.extend(key_words);
        }
        said.extend(name.set_parts(parts));
        name.set_words(said);
        name
    }

    pub fn of(key: &str) -> Self {
        Self::parse(&[key], false)
    }

    pub fn set_words(&mut self, words: Vec<String>) {
        self.terms = words::terms(&words).into();
        self.tags = Tags::union(self.terms.iter().copied());
        self.words = words.into();
    }

    /// The same, with one more word at the start of its quantity.
    pub fn after(&self, word: &str) -> Self {
        let mut longer = self.clone();
        longer.set_words([&[word.to_owned()], &self.words[..]].concat());
        longer
    }

    pub fn set_key_words(&mut self, words: Vec<String>) {
        self.key_terms = words::terms(&words).into();
        self.key_tags = Tags::union(self.key_terms.iter().copied());
        self.key_words = words.into();
    }

    /// Of two statistics, a spread or the later one is across runs. `avg_p99` is the exception. Gives the words of the rest.
    fn set_parts(&mut self, mut parts: Vec<Facet>) -> Vec<String> {
        if let [first, Facet::Stat(Statistic::Percentile(_) | Statistic::Median)] = &parts[..]
            && !self.is_bare
            && (first.is_spread() || *first == Facet::Stat(Statistic::Mean))
        {
            parts.reverse();
        }
        self.part = parts.pop();
        let mut second = parts.pop();
        if let Some(Facet::Stat(stat)) = second {
            (self.inner, second) = (Some(stat), None);
        }
        second.iter().chain(&parts).map(Facet::name).collect()
    }

    /// The words of the quantity, joined; what the unit measures where there are none.
    pub fn quantity(&self) -> String {
        if self.words.is_empty() {
            self.unit.as_deref().map_or("value", units::noun).to_owned()
        } else {
            self.words.join("_")
        }
    }

    /// Whether the words or the unit say what is measured.
    pub fn names_a_measure(&self) -> bool {
        self.tags.has(Tags::MEASURE) || self.unit.is_some()
    }

    /// Whether the last key is only a statistic of what holds it: `mean`, `p99_ms`.
    pub fn is_statistic(&self) -> bool {
        self.is_bare && self.part.is_some()
    }

    /// Whether its outermost statistic is this one.
    pub fn is_stat(&self, stat: Statistic) -> bool {
        self.part == Some(Facet::Stat(stat))
    }

    pub fn is_spread(&self) -> bool {
        self.part.as_ref().is_some_and(Facet::is_spread)
    }

    /// Whether the unit is a time or a rate.
    pub fn is_timed(&self) -> bool {
        self.unit.as_deref().is_some_and(units::is_timed)
    }

    /// Whether the quantity has this word.
    pub fn has_word(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word == wanted)
    }

    /// Whether some term of the last key has one of these tags.
    pub fn says(&self, wanted: impl Into<Tags>) -> bool {
        self.key_tags.has(wanted)
    }

    /// The last key's last word, or an empty one.
    pub fn last_word(&self) -> &str {
        self.key_words.last().map_or("", String::as_str)
    }

    /// Whether each term of the last key has one of these tags.
    pub fn is_wholly(&self, wanted: impl Into<Tags> + Copy) -> bool {
        !self.key_terms.is_empty() && self.key_terms.iter().all(|tags| tags.has(wanted))
    }

    /// The tags of the last key's last term.
    pub fn head(&self) -> Tags {
        self.key_terms.last().copied().unwrap_or_default()
    }
}

fn strip_fillers(key_words: &mut Vec<String>, is_array: bool, has_statistic: bool) {
    let is_filler = |word: &String| words::lookup(word).has(Tag::Values) && word != "val";
    if is_array {
        if let [.., per, unit] = &key_words[..]
            && per == "per"
            && words::lookup(unit).has(Tag::Repeat)
        {
            key_words.truncate(key_words.len() - 2);
        }
        key_words.retain(|word| !is_filler(word) && !words::lookup(word).has(Tag::RunCount | Tag::Quantile));
        let is_quantity = |word: &str| words::lookup(word).has(Tags::RESULT) && !word.ends_with("ps");
        if let Some(last) = key_words.last_mut().filter(|last| is_quantity(last)) {
            *last = words::as_singular(last);
        }
    } else if key_words.iter().all(|word| WORDS.bare.has(word)) || (has_statistic && key_words == &["per", "request"]) {
        key_words.clear();
    }
}
