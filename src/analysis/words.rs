//! The word lists of `words.toml`.

use crate::names::{REACH, SEVERAL, words};
use crate::word_list::{WordList, word_lists};

word_lists!(
    WORDS = "words.toml": baselines, swappable, subjects, placeholders, controls, diagnostics, test_splits,
    validation_splits, training_splits, workers, trials, objectives, knobs, amounts, model_keys, input_keys,
    amount_keys, machine_keys, packagings, sizes, losses, slices, outcomes, notes, operations, scalings, devices,
    tokens, produced, totals, errors, lengths, multiples, example_counts, given_work, file_kinds, clocks, wholes,
    likenesses, vague_qualities, preparations, averages, ranks, halves, yields, references, remainders,
    length_classes, sample_sizes,
);

/// Whether a list has some word of a name, or that word's singular.
pub fn mentions(name: &str, list: &WordList) -> bool {
    words::of(name).iter().any(|word| list.has(word) || words::singular(word).is_some_and(|one| list.has(&one)))
}

/// Whether a case is called `all` or `macro avg`.
pub fn names_a_total(label: &str) -> bool {
    WORDS.wholes.has(&label.to_lowercase()) || words::of(label).last().is_some_and(|last| WORDS.averages.has(last))
}

/// The level, such as `other`, by which several are the parts of a whole.
pub fn remainder(labels: &[String]) -> Option<&String> {
    labels.iter().take(REACH).find(|label| labels.len() >= SEVERAL && WORDS.remainders.has(&label.to_lowercase()))
}

/// Whether a case is called `published` or `local_baseline`.
pub fn names_a_reference(label: &str) -> bool {
    mentions(label, &WORDS.references)
}
