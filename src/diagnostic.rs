//! An error or warning: a place, a cause and a remedy.

use std::fmt;

/// Something that went wrong, told so that the user can mend it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostic {
    pub(crate) place: Option<Box<Place>>,
    pub(crate) cause: String,
    pub(crate) remedy: Option<String>,
}

/// A file, and perhaps a spot in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub file: String,
    /// Line and column, from 1, in characters.
    pub position: Option<(usize, usize)>,
    /// The text of that line, where it is safe to show.
    pub excerpt: Option<String>,
}

impl Place {
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// The spot at a byte offset into the file's text.
    pub fn in_text(file: impl Into<String>, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rsplit('\n').next().unwrap_or_default();
        let position = (before.matches('\n').count() + 1, start.chars().count() + 1);
        let excerpt = format!("{start}{}", after.lines().next().unwrap_or_default());
        Self { file: file.into(), position: Some(position), excerpt: Some(excerpt) }
    }
}

impl Diagnostic {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    pub(crate) fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            out.write_str(&place.file)?;
            if let Some((line, column)) = place.position {
                write!(out, ":{line}:{column}")?;
            }
            out.write_str(": ")?;
        }
        out.write_str(&self.cause)?;
        self.remedy.iter().try_for_each(|remedy| write!(out, "\n  help: {remedy}"))
    }
}

impl std::error::Error for Diagnostic {}

/// A remedy for a name that does not exist: the nearest valid one, and the choices.
pub(crate) fn choices<'a>(given: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let valid: Vec<&str> = valid.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
    let nearest = valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let mut listed: Vec<String> = valid.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    if valid.len() > LISTED {
        listed.push(format!("and {} more", valid.len() - LISTED));
    }
    match nearest {
        None => "there are none to choose from".to_owned(),
        Some(name) if likeness(name) >= 0.75 => format!("did you mean `{name}`? The choices are {}", listed.join(", ")),
        Some(_) => format!("the choices are {}", listed.join(", ")),
    }
}
