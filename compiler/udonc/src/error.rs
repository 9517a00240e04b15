//! Why a command could not do its work, where there is no place in a source to point at.

use std::fmt;
use std::path::Path;

use crate::excerpt;

#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    /// Whether the fault is in the command line rather than in a file.
    pub(crate) is_usage: bool,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), hint: None, is_usage: false }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Error {
        Error { is_usage: true, ..Error::new(message) }
    }

    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Error {
        Error::new(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Error {
        Error { hint: Some(hint.into()), ..self }
    }

    /// Whole lines, as a report's text is.
    pub(crate) fn to_text(&self) -> String {
        format!("{self}\n")
    }

    /// A diagnostic's JSON, without what an error with no place lacks.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({ "severity": "error", "message": self.message, "hint": self.hint })
    }

    /// Suggests the candidate that is closest to `wanted`, if one is close.
    pub(crate) fn suggesting<S: AsRef<str>>(self, wanted: &str, candidates: &[S]) -> Error {
        let distance =
            |it: &&str| strsim::damerau_levenshtein(&wanted.to_lowercase(), &it.to_lowercase());
        let closest = candidates.iter().map(AsRef::as_ref).min_by_key(distance);
        match closest.filter(|it| distance(it) <= wanted.chars().count().div_ceil(3).min(3)) {
            Some(name) => self.with_hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", excerpt::lines(&self.message).trim_end())?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  help: {}", excerpt::line(hint)))
    }
}

impl std::error::Error for Error {}
