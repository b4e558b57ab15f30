//! What the readers' keys mean: for each family of tools, a recipe with the label, unit and direction of each key.
//!
//! A record's fields take the order of the entries. Settings without an entry stand at `"*"`, and other fields last.

use std::sync::OnceLock;

use super::record::{Column, Kind};
use crate::model::{FieldHint, Recipe, Statistic};

pub static SERVING: Vocabulary = Vocabulary::new(include_str!("serving.toml"));
pub static LLAMA_BENCH: Vocabulary = Vocabulary::new(include_str!("llama-bench.toml"));
pub static QUALITY: Vocabulary = Vocabulary::new(include_str!("quality.toml"));
pub static TIMING: Vocabulary = Vocabulary::new(include_str!("timing.toml"));
/// For a reader that gives the keys which a built-in recipe knows.
pub static NONE: Vocabulary = Vocabulary::new("name = 'none'");

pub struct Vocabulary {
    toml: &'static str,
    recipe: OnceLock<Recipe>,
}

impl Vocabulary {
    const fn new(toml: &'static str) -> Self {
        Self { toml, recipe: OnceLock::new() }
    }

    fn recipe(&self) -> &Recipe {
        self.recipe.get_or_init(|| toml::from_str(self.toml).unwrap_or_default())
    }

    pub fn hint(&self, key: &str) -> Option<&FieldHint> {
        self.recipe().fields.get(key)
    }

    /// The statistics of one quantity stand as mean, deviation, then from the least to the greatest.
    pub fn rank(&self, column: &Column) -> (usize, u64) {
        let fields = &self.recipe().fields;
        let other = || fields.get_index_of("*").filter(|_| matches!(column.kind, Kind::Setting | Kind::Unknown));
        let known = fields.get_index_of(column.quantity());
        let statistic =
            column.key.split_once('.').filter(|_| known.is_some()).and_then(|(_, own)| Statistic::parse(own));
        let within = statistic
            .map_or(0, |own| own.rank().map_or(u64::from(own == Statistic::Std), |share| 2 + (share * 1e9) as u64));
        (known.or_else(other).unwrap_or(usize::MAX), within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_a_valid_recipe() {
        for vocabulary in [&SERVING, &LLAMA_BENCH, &QUALITY, &TIMING, &NONE] {
            toml::from_str::<Recipe>(vocabulary.toml).unwrap();
        }
    }
}
