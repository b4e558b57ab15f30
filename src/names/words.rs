//! Splits a key into words, and looks them up.

use std::rc::Rc;

use super::memo::Memo;
use super::vocabulary::{LEXICON, WORDS};
use super::{SEVERAL, Tag, Tags};

const LONGEST_PHRASE: usize = 4;

/// Lower-case words. Signs that carry meaning become words: `tok/s` is `tok per s`.
pub fn split(key: &str) -> Vec<String> {
    // Most keys are in snake case, and need no look at each letter's neighbours.
    if key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
        return key.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect();
    }
    let (mut words, mut token) = (Vec::with_capacity(4), String::with_capacity(key.len()));
    for (at, letter) in key.char_indices() {
        match letter {
            'µ' | 'μ' => token.push('u'),
            _ if letter.is_alphanumeric() || is_decimal_point(key, at) => token.push(letter),
            _ => {
                push_token(&mut words, &token);
                token.clear();
                let sign = [('%', "pct"), ('/', "per"), ('@', "at"), ('#', "num"), ('$', "usd")];
                words.extend(sign.iter().find(|(sign, _)| *sign == letter).map(|(_, word)| (*word).to_owned()));
            }
        }
    }
    push_token(&mut words, &token);
    words
}

/// As [`split`], for words that are only looked at.
pub fn of(text: &str) -> Rc<[String]> {
    thread_local!(static KNOWN: Memo<Rc<[String]>> = Memo::default());
    KNOWN.with(|known| known.recall(text.as_bytes(), || split(text).into()))
}

/// The words without a `per` that stood for the slash in `train/loss`.
pub fn without_sections(words: &[String]) -> Vec<String> {
    let is_measure = |word: &String| lookup(word).has(Tag::Gain | Tag::Loss);
    let divides_nothing = |at: usize| match (&words[..at], &words[at + 1..]) {
        ([section], [next, ..]) if WORDS.sections.has(section) => !WORDS.periods.has(next),
        ([.., before], [section]) => WORDS.sections.has(section) && is_measure(before),
        _ => false,
    };
    (0..words.len()).filter(|at| words[*at] != "per" || !divides_nothing(*at)).map(|at| words[at].clone()).collect()
}

/// Splits camel case, but not `MiB` or `vLLM`.
fn push_token(words: &mut Vec<String>, token: &str) {
    let is_known = |word: &str| LEXICON.units.contains_key(word) || LEXICON.tags.contains_key(word);
    let mut start = 0;
    let mut previous = ' ';
    for (at, letter) in token.char_indices() {
        if letter.is_uppercase() && (previous.is_lowercase() || previous.is_ascii_digit()) {
            let rest = token[start..].to_lowercase();
            if is_known(&rest) || (previous.is_ascii_digit() && at + 1 == token.len()) {
                break;
            }
            words.push(token[start..at].to_lowercase());
            start = at;
        }
        previous = letter;
    }
    if start < token.len() {
        words.push(token[start..].to_lowercase());
    }
}

/// `latencies` gives `latency`. None for a word that is no plural.
pub fn singular(word: &str) -> Option<String> {
    if word.len() < 4 || ["ss", "us", "is", "series"].iter().any(|end| word.ends_with(end)) {
        return None;
    }
    let stem = word.strip_suffix('s')?;
    let is_sibilant = ["sse", "che", "she", "xe"].iter().any(|end| stem.ends_with(end)) && !stem.ends_with("cache");
    let plain = || stem[..stem.len() - usize::from(is_sibilant)].to_owned();
    Some(stem.strip_suffix("ie").map_or_else(plain, |root| format!("{root}y")))
}

pub fn as_singular(word: &str) -> String {
    singular(word).unwrap_or_else(|| word.to_owned())
}

/// The name of a dimension whose levels these words list. A sweep keeps a plural that counts: `threads`.
pub fn name_of_one(words: &[String], is_numeric: bool) -> Option<String> {
    let (last, before) = words.split_last()?;
    let counts = is_numeric && before.is_empty() && lookup(last).has(Tag::Parallelism | Tag::Concurrency);
    Some([before, &[if counts { last.clone() } else { as_singular(last) }]].concat().join("_"))
}

/// The tags of a word exactly as it is listed.
pub fn listed(word: &str) -> Tags {
    LEXICON.tags.get(word).copied().unwrap_or_default()
}

/// The tags of one word or phrase.
pub fn lookup(term: &str) -> Tags {
    let exact = listed(term) | singular(term).map(|one| listed(&one)).unwrap_or_default();
    if exact != Tags::default() {
        return exact;
    }
    match listed(term.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')) {
        // `fp16` is a variant and `rouge1` a score, but `n1` and `run2` are labels.
        tags if tags.has(Tags::MEASURE | Tag::Variant | Tag::Model) => tags,
        // `pp512` is work of that size.
        tags if tags.has(Tag::Work) && tags.has(Tag::Setting) => Tag::Work.into(),
        _ => exact,
    }
}

/// The tags of each word, or of each listed phrase in place of its words.
pub fn terms(words: &[String]) -> Vec<Tags> {
    let mut terms = Vec::with_capacity(words.len());
    let mut rest = words;
    while let Some(first) = rest.first() {
        let longest = if LEXICON.openers.contains(first.as_str()) { rest.len().min(LONGEST_PHRASE) } else { 1 };
        let mut phrases = (2..=longest).rev().map(|length| (length, lookup(&rest[..length].join("_"))));
        let (length, tags) = phrases.find(|(_, tags)| *tags != Tags::default()).unwrap_or_else(|| (1, lookup(first)));
        terms.push(tags);
        rest = &rest[length..];
    }
    terms
}

fn terms_in(text: &str) -> Rc<[Tags]> {
    thread_local!(static KNOWN: Memo<Rc<[Tags]>> = Memo::default());
    KNOWN.with(|known| known.recall(text.as_bytes(), || terms(&split(text)).into()))
}

/// Every tag that some word of a text has.
pub fn tags(text: &str) -> Tags {
    Tags::union(terms_in(text).iter().copied())
}

pub fn tags_of(words: &[String]) -> Tags {
    Tags::union(terms(words))
}

/// Whether a text has words, and each of them has one of these tags.
pub fn is_wholly(text: &str, wanted: impl Into<Tags> + Copy) -> bool {
    let terms = terms_in(text);
    !terms.is_empty() && terms.iter().all(|tags| tags.has(wanted))
}

/// Whether a key is a sentence, whose words and numbers say nothing of its values: `Answer says it takes 20 minutes`.
pub fn is_sentence(key: &str) -> bool {
    let words: Vec<String> = key.split(' ').map(str::to_lowercase).collect();
    // Only a quantity has a unit or a direction. A unit after a number belongs to that.
    let is_telling =
        |pair: &[String]| pair[1] == "better" || (LEXICON.units.contains_key(&*pair[1]) && number(&pair[0]).is_none());
    let is_quantity = words.len() < SEVERAL || key.contains(['(', '[', '/']) || words.windows(2).any(is_telling);
    !is_quantity && (WORDS.verbs.has_any(&words[1..]) || are_many(key))
}

/// Whether a text has too many words for a name.
pub fn are_many(text: &str) -> bool {
    text.split_whitespace().count() > 7
}

/// Whether a text names a step of one job: `build`, `decode`.
pub fn is_phase(text: &str) -> bool {
    let is_step = |tags: &Tags| tags.has(Tag::Work) && tags.has(Tag::Part);
    matches!(&*of(text), [only] if WORDS.phases.has(only)) || terms_in(text).iter().all(is_step)
}

/// Whether a word is too short to tell what it stands for.
pub fn is_cryptic(word: &str) -> bool {
    word.len() <= 2
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether a text has a digit at this byte, which may lie outside it.
pub fn is_digit_at(text: &str, at: usize) -> bool {
    text.as_bytes().get(at).is_some_and(u8::is_ascii_digit)
}

/// Whether this byte is a point between digits.
pub fn is_decimal_point(text: &str, at: usize) -> bool {
    text.as_bytes()[at] == b'.' && is_digit_at(text, at.wrapping_sub(1)) && is_digit_at(text, at + 1)
}

/// A finite number written with digits.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
