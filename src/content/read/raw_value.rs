//! A value as a file spells it, for migrations, which must read layouts that no type has any more.

use std::ops::Range;

use serde::de::DeserializeOwned;

use super::Source;
use super::spans::{Spans, children};
use super::syntax::from_ron;

#[derive(Clone)]
pub(crate) struct RawValue<'a> {
    file: &'a str,
    /// The name of the field that holds the value. It is empty for an element of a list.
    pub name: &'a str,
    pub span: Range<usize>,
}

impl<'a> RawValue<'a> {
    pub fn root(source: &'a Source) -> Option<Self> {
        Some(Self {
            file: &source.text,
            name: "",
            span: Spans::new(&source.text).root()?,
        })
    }

    pub fn text(&self) -> &'a str {
        &self.file[self.span.clone()]
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        from_ron(self.text()).ok()
    }

    /// Returns a struct's fields, or a list's elements.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        let file = self.file;
        children(file, self.span.clone())
            .into_iter()
            .map(move |child| Self {
                file,
                name: child.name.unwrap_or_default(),
                span: child.span,
            })
    }

    /// Returns the value at a path of field names, such as `battle.units`.
    pub fn get(&self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self.clone(), |value, name| {
            value.children().find(|child| child.name == name)
        })
    }
}
