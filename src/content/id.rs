//! Typed ids: the names by which one file refers to something in another.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The id of a `T`, so that a skill's id cannot be used to look up a model.
///
/// Letter case and surrounding spaces make no difference to an id.
#[derive(Serialize, Deserialize)]
#[serde(from = "String", into = "String", bound = "")]
pub(crate) struct Id<T> {
    text: Arc<str>,
    /// The hash of the text, since the rules look up several ids for each unit that decides.
    hash: u64,
    of: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl<T> From<&str> for Id<T> {
    fn from(text: &str) -> Self {
        let text: Arc<str> = text.trim().to_lowercase().into();
        Self {
            hash: xxh3_64(text.as_bytes()),
            text,
            of: PhantomData,
        }
    }
}

impl<T> From<String> for Id<T> {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T> From<Id<T>> for String {
    fn from(id: Id<T>) -> Self {
        id.as_str().to_owned()
    }
}

/// An id prints in quotes, as it is written in a file.
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.text, f)
    }
}

// The remaining traits are not derived, because a derive would require them of `T` too.

impl<T> Default for Id<T> {
    fn default() -> Self {
        Self {
            text: Arc::default(),
            hash: xxh3_64(&[]),
            of: PhantomData,
        }
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        Self {
            text: self.text.clone(),
            ..*self
        }
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text) || (self.hash == other.hash && self.text == other.text)
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
