//! What a field's name says of whether its value may be published.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::source::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Public,
    /// Whatever it holds is secret.
    Secret,
    /// A text here is secret, and a number is a measurement: `token`.
    SecretText,
    /// It may hold what a model was asked, or only a name for that.
    Prompt,
    /// It may hold what a model wrote, or something else that is called output.
    Answer,
    /// It holds what a model wrote, or token ids that spell it.
    Generated,
}

const SECRET: &str = "password passwords passwd passphrase secret secrets apikey apikeys accesskey secretkey \
    privatekey authorization credential credentials authtoken accesstoken apitoken hftoken";
const SECRET_TEXT: &str = "cookie cookies bearer jwt";
/// `key` alone is as often the name of a row.
const BEFORE_SECRET_KEY: &str = "api access secret private auth license licence ssh signing encryption master admin \
    subscription account service client app openai anthropic azure aws gemini google groq hf wandb ngc";
const BEFORE_SECRET_TOKEN: &str = "api access auth hf hub bearer refresh session github";
/// In this field a token is mostly a piece of text.
const BEFORE_TEXT_TOKEN: &str = "per first second next last inter single new output input eos bos eot pad unk sep cls \
    mask stop start end special";
const PROMPT: &str = "prompt prompts question questions query instruction instructions input inputs messages \
    conversation";
const ANSWER: &str = "output outputs out response responses resps answer answers reply completion completions text \
    texts content generation generations generated prediction predictions reasoning thinking preview snippet excerpt \
    sample reference transcript transcription translation";
const BEFORE_GENERATED_TEXT: &str = "generated output response completion answer decoded gen";

/// Every last word that can make a field private. Most keys end in none, and need no further look.
static ENDINGS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    [SECRET, SECRET_TEXT, PROMPT, ANSWER, "key keys token ids head tail"]
        .into_iter()
        .flat_map(str::split_ascii_whitespace)
        .collect()
});

pub fn kind(key: &str) -> Kind {
    let (before, last) = last_words(key);
    if !ENDINGS.contains(&*last.to_ascii_lowercase()) {
        return Kind::Public;
    }
    let is = |list: &str| is_listed(list, last);
    let follows = |list: &str| is_listed(list, before);
    match () {
        () if is(SECRET) || (is("key keys") && follows(BEFORE_SECRET_KEY)) => Kind::Secret,
        () if is("token") && follows(BEFORE_SECRET_TOKEN) => Kind::Secret,
        () if is(SECRET_TEXT) || (is("token") && !follows(BEFORE_TEXT_TOKEN)) => Kind::SecretText,
        () if is("text texts") && follows(BEFORE_GENERATED_TEXT) => Kind::Generated,
        () if is("ids") && follows("token input output prompt generated") => Kind::Generated,
        () if is(PROMPT) || (is("text texts preview") && follows(PROMPT)) => Kind::Prompt,
        () if is(ANSWER) || (is("head tail") && follows(ANSWER)) => Kind::Answer,
        () => Kind::Public,
    }
}

/// The last two words of a name in any style: `x-api-key`, `apiKey`, `API_KEY_2`.
fn last_words(key: &str) -> (&str, &str) {
    let (rest, last) = split_last_word(key);
    (split_last_word(rest).1, last)
}

fn split_last_word(name: &str) -> (&str, &str) {
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let lower = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let rest = if lower.len() == name.len() {
        name.trim_end_matches(|c: char| c.is_ascii_uppercase())
    } else {
        lower.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(lower)
    };
    name.split_at(rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_secrets_in_any_style() {
        for key in ["api_key", "X-Api-Key", "OPENAI_API_KEY", "apiKey", "--hf-token", "db.password", "Authorization"] {
            assert_eq!(kind(key), Kind::Secret, "{key}");
        }
    }

    #[test]
    fn tokens_of_text_are_no_secrets() {
        for key in ["max_tokens", "tokenizer", "time_to_first_token", "ms_per_token", "eos_token", "key", "cache_key"] {
            assert_eq!(kind(key), Kind::Public, "{key}");
        }
    }
}
