//! `numbers.tex`: values that a paper's text calls by name.

use std::collections::BTreeMap;

use super::latex::escape;
use crate::model::NamedNumber;

const PREAMBLE: &str = r"% Written by reportgen; the next build replaces it. \result{NAME} prints a number below.
\def\result#1{%
  \ifcsname result:\detokenize{#1}\endcsname
    \mbox{\csname result:\detokenize{#1}\endcsname}%
  \else
    \PackageError{reportgen}{No result is named `\detokenize{#1}'}{The names are listed in numbers.tex.}%
  \fi}
\def\defineresult#1{\expandafter\gdef\csname result:\detokenize{#1}\endcsname}
";

/// Of two numbers with one name, the later counts.
pub fn write<'a>(numbers: impl IntoIterator<Item = &'a NamedNumber>) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.:/+=,@".contains(letter);
    let name = |number: &NamedNumber| deunicode::deunicode(&number.name).replace(|letter| !is_plain(letter), "-");
    let by_name: BTreeMap<String, &str> = numbers.into_iter().map(|number| (name(number), &*number.text)).collect();
    let definitions = by_name.iter().map(|(name, text)| format!("\\defineresult{{{name}}}{{{}}}\n", escape(text)));
    PREAMBLE.to_owned() + &definitions.collect::<String>()
}
