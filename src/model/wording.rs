//! How levels, rows and metrics are named in sentences and labels.

use std::borrow::Cow;

use super::{Dataset, Dimension, DimensionKind, Level, Metric, Row, number, unit};
use crate::word_list::word_lists;

word_lists!(WORDS = "words.toml": switches, time_stems);

/// `a`, `a and b`, `a, b and c`
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let (mut items, mut text) = (items.into_iter().enumerate().peekable(), String::with_capacity(64));
    while let Some((place, item)) = items.next() {
        text.extend((place > 0).then(|| if items.peek().is_some() { ", " } else { " and " }));
        text.push_str(item.as_ref());
    }
    text
}

/// As [`list`], with a count in place of the items past `most`.
pub fn short_list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let rest = items.split_off(most).len();
        items.push(format!("{} more", number::count(rest)));
    }
    list(items)
}

/// A label as it stands within a sentence. Acronyms keep their capitals.
pub fn lower_first(label: &str) -> String {
    let mut text = String::with_capacity(label.len() + char::MAX_LEN_UTF8);
    push_lower_first(&mut text, label);
    text
}

fn push_lower_first(text: &mut String, label: &str) {
    let mut letters = label.chars();
    let first_word = &label[..label.bytes().position(|byte| byte == b' ').unwrap_or(label.len())];
    let is_plain_word = first_word.len() > 1 && first_word.chars().skip(1).all(|c| c.is_lowercase() || c == '-');
    match letters.next() {
        Some(first) if is_plain_word => text.extend(first.to_lowercase()),
        first => text.extend(first),
    }
    text.push_str(letters.as_str());
}

/// A phrase as it opens a sentence. `p99` stays as it is.
pub fn upper_first(phrase: &str) -> String {
    let mut letters = phrase.chars();
    match letters.next() {
        Some(first) if !letters.as_str().starts_with(|c: char| c.is_ascii_digit()) => {
            joined(first.to_uppercase(), letters.as_str())
        }
        _ => phrase.to_owned(),
    }
}

fn joined(first: impl Iterator<Item = char>, rest: &str) -> String {
    let mut text = String::with_capacity(rest.len() + char::MAX_LEN_UTF8);
    text.extend(first);
    text + rest
}

/// Keeps both ends of a text that would swamp a sentence.
pub fn abridged(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || text.chars().count() <= most {
        return text.into();
    }
    let length = text.chars().count();
    let (head, tail) = (most * 2 / 3, most / 3);
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect::<String>().into()
}

/// An attribute's value within a sentence. Of a path, its last part.
pub fn setting_value(level: &Level) -> String {
    const LONGEST: usize = 40;
    abridged(level.to_string().trim_end_matches('/').rsplit('/').next().unwrap_or_default(), LONGEST).into_owned()
}

/// `all 6 cases`, `both cases`, `3 of 6 cases`
pub fn share_of(part: usize, whole: usize, noun: &str) -> String {
    match (part == whole, whole) {
        (true, 1) => format!("the one {noun}"),
        (true, 2) => format!("both {noun}s"),
        (true, _) => format!("all {}", number::counted(whole, noun)),
        (false, _) => format!("{} of {}", number::count(part), number::counted(whole, noun)),
    }
}

/// `498–705`, or one number where both ends print alike.
pub fn span(low: &str, high: &str) -> String {
    match (low == high, low.starts_with('−')) {
        (true, _) => low.to_owned(),
        (false, true) => [low, " to ", high].concat(),
        (false, false) => [low, "–", high].concat(),
    }
}

const NAME_LENGTH: usize = 60;

impl Dimension {
    pub fn level_label(&self, level: usize) -> &str {
        self.level_labels.get(level).map_or("", String::as_str)
    }

    /// The level with the dimension's unit: `8`, `0.5 req/s`, `eagle3`.
    pub fn level_value(&self, level: usize) -> String {
        let mut text = String::new();
        self.push_value(level, &mut text);
        text
    }

    fn push_value(&self, level: usize, text: &mut String) {
        let label = abridged(self.level_label(level), NAME_LENGTH);
        text.push_str(&label);
        match &self.unit {
            // A length or depth is understood to be in tokens.
            Some(unit) if unit != "tokens" && label.parse::<f64>().is_ok_and(f64::is_finite) => {
                text.extend([" ", unit]);
            }
            _ => {}
        }
    }

    /// The level so that it is understood alone: `eagle3`, but `batch size 8` and `cache on`.
    pub fn level_phrase(&self, level: usize) -> String {
        let mut text = String::new();
        self.push_phrase(level, &mut text);
        text
    }

    fn push_phrase(&self, level: usize, text: &mut String) {
        let label = self.level_label(level);
        let is_bare = self.kind == DimensionKind::Sweep
            || self.levels.get(level).is_some_and(Level::is_unset)
            || label.chars().nth(1).is_none()
            || label.parse::<f64>().is_ok()
            || WORDS.switches.iter().any(|word| label.eq_ignore_ascii_case(word));
        if is_bare {
            push_lower_first(text, &abridged(&self.label, NAME_LENGTH));
            text.push(' ');
        }
        self.push_value(level, text);
    }

    /// The label within a sentence.
    pub fn noun(&self) -> String {
        lower_first(&abridged(&self.label, NAME_LENGTH))
    }

    /// `Request rate (req/s)`
    pub fn heading(&self) -> String {
        self.unit.as_ref().map_or_else(|| self.label.clone(), |unit| format!("{} ({unit})", self.label))
    }
}

impl Metric {
    /// The metric within a sentence: `p99 TTFT`, `mean queue time`.
    pub fn noun(&self) -> String {
        match self.stat {
            Some(stat) if self.label == [&self.quantity_label, " ", &stat.spelling()].concat() => {
                format!("{stat} {}", self.quantity_noun())
            }
            _ => self.with_time(&self.label),
        }
    }

    pub fn quantity_noun(&self) -> String {
        self.with_time(&self.quantity_label)
    }

    /// A key such as `queue_ms` leaves "queue", which is no quantity without "time".
    fn with_time(&self, label: &str) -> String {
        let has_stem = |lower: String| WORDS.time_stems.iter().any(|word| lower.contains(word));
        let lacks_time = self.unit.as_deref().is_some_and(unit::is_time)
            && label.ends_with(char::is_alphabetic)
            && !label.split(' ').any(|word| word.len() > 2 && word.chars().all(|c| c.is_ascii_uppercase()))
            && !has_stem(label.to_lowercase());
        let suffix = if lacks_time { " time" } else { "" };
        lower_first(&abridged(label, NAME_LENGTH)) + suffix
    }
}

impl Dataset {
    /// The phrase of those of these dimensions that the row sets.
    pub(crate) fn given_phrase(&self, row: Row, dimensions: impl IntoIterator<Item = usize>) -> String {
        self.phrase(row, dimensions.into_iter().filter(|d| !self.dimensions[*d].levels[row.key[*d]].is_unset()))
    }

    /// A row's levels of these dimensions: `eagle3, load 8`.
    pub fn phrase(&self, row: Row, dimensions: impl IntoIterator<Item = usize>) -> String {
        // A method lacks the settings of all the others.
        let is_unset = |d: usize| self.dimensions[d].levels[row.key[d]].is_unset();
        let lacks_many = (0..self.dimensions.len()).filter(|d| is_unset(*d)).count() > 2;
        let telling =
            dimensions.into_iter().filter(|d| self.dimensions[*d].levels.len() > 1 && !(lacks_many && is_unset(*d)));
        let mut phrase = String::with_capacity(96);
        for dimension in telling {
            phrase.extend((!phrase.is_empty()).then_some(", "));
            self.dimensions[dimension].push_phrase(row.key[dimension], &mut phrase);
        }
        phrase
    }

    /// A row's whole key as a phrase.
    pub fn row_phrase(&self, row: Row) -> String {
        self.phrase(row, 0..self.dimensions.len())
    }

    /// ` (eagle3, load 8)`, or nothing for the row of a dataset without dimensions.
    pub fn row_aside(&self, row: Row) -> String {
        aside(&self.row_phrase(row))
    }

    /// `model (wren-1b and wren-8b)`
    pub fn attribute_phrase(&self, attribute: usize) -> String {
        const MOST_NAMED: usize = 3;
        let values: indexmap::IndexSet<_> =
            self.rows.iter().map(|row| &row.attributes[attribute]).filter(|value| !value.is_unset()).collect();
        let named =
            if values.len() <= MOST_NAMED { list(values.into_iter().map(setting_value)) } else { String::new() };
        lower_first(&self.attributes[attribute].label) + &aside(&named)
    }

    /// Every dimension but one.
    pub fn others(&self, dimension: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (0..self.dimensions.len()).filter(move |other| *other != dimension)
    }
}

/// ` (text)`, or nothing for no text.
pub fn aside(text: &str) -> String {
    if text.is_empty() { String::new() } else { [" (", text, ")"].concat() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_and_percentiles_keep_their_case() {
        assert_eq!(["Batch size", "TTFT p99", "E2E", "K"].map(lower_first), ["batch size", "TTFT p99", "E2E", "K"]);
        assert_eq!(["median TTFT", "p99 TTFT"].map(upper_first), ["Median TTFT", "p99 TTFT"]);
    }

    #[test]
    fn long_lists_and_names_are_bounded() {
        assert_eq!(short_list(["a", "b", "c", "d"].map(String::from), 2), "a, b and 2 more");
        assert_eq!(short_list(["a", "b", "c"].map(String::from), 2), "a, b and c");
        assert_eq!(abridged("αβγδεζηθ", 6), "αβγδ…ηθ");
    }
}
