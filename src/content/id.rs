//! Typed ids: the names by which one file refers to something in another.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The id of a `T`, so that a skill's id cannot be used to look up a model.
///
/// Letter case and surrounding spaces make no difference to an id.
#[derive(Serialize, Deserialize)]
#[serde(from = "String", into = "String", bound = "")]
pub(crate) struct Id<T>(Arc<str>, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<T> From<&str> for Id<T> {
    fn from(text: &str) -> Self {
        Self(text.trim().to_lowercase().into(), PhantomData)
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
        fmt::Debug::fmt(&self.0, f)
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

// The remaining traits are not derived, because a derive would require them of `T` too.

impl<T> Default for Id<T> {
    fn default() -> Self {
        Self(Arc::default(), PhantomData)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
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
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
