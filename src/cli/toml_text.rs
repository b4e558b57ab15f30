//! TOML for the user to keep or paste.

/// A string on one line. JSON's escapes are TOML's too, and YAML's.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// A key, in quotes only where it needs them.
pub fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub fn list<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", texts.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_reads_back(text in "(?s).{0,12}") {
            let table: toml::Table = toml::from_str(&format!("{} = {}", key(&text), quoted(&text))).unwrap();
            prop_assert_eq!(table[&text].as_str(), Some(text.as_str()));
        }
    }
}
