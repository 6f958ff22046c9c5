//! Names by which one file refers to another.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Letter case and surrounding spaces make no difference to an id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Id(Arc<str>);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self(text.trim().to_lowercase().into())
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.as_str().to_owned()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The message for a name that is not among `known`: the likely one, or else the choices.
pub(crate) fn unknown<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const MOST_LISTED: usize = 16;
    const LONGEST_COMPARED: usize = 64;

    let name: String = name.chars().take(LONGEST_COMPARED).collect();
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let closest = known.iter().map(|other| (distance(other), other)).min();
    let help = match closest {
        Some((edits, other)) if edits <= name.len().div_ceil(3) => {
            format!("; did you mean `{other}`?")
        }
        Some(_) if known.len() <= MOST_LISTED => {
            format!("; expected one of `{}`", known.join("`, `"))
        }
        _ => String::new(),
    };
    format!("unknown {noun} `{name}`{help}")
}
