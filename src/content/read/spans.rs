//! Finds the position of a field in its file. Serde keeps no spans, so the text is scanned again,
//! and only along the paths that are asked for.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tokens::{Tokens, is_name};

pub(super) struct Spans<'a> {
    text: &'a str,
    root: Option<Range<usize>>,
    /// The children of each value that has been opened, by where that value starts.
    opened: BTreeMap<usize, Vec<Child<'a>>>,
}

/// A field, an element or a map's value.
#[derive(Clone)]
pub(super) struct Child<'a> {
    /// The field's name, or a map's key that is a bare name.
    pub name: Option<&'a str>,
    pub span: Range<usize>,
}

impl<'a> Spans<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Tokens::new(text, 0);
        // A file may begin with attributes, such as `#![enable(implicit_some)]`.
        while matches!(tokens.peek(), "#" | "!") {
            if tokens.next().is_some_and(|token| &text[token] == "!") {
                tokens.value();
            }
        }
        Self {
            text,
            root: tokens.value(),
            opened: BTreeMap::new(),
        }
    }

    /// Returns the byte range of the value at a path such as `party.0.at`, if the file spells it
    /// out.
    pub fn find(&mut self, path: &str) -> Option<Range<usize>> {
        path.split('.').try_fold(self.root()?, |value, key| {
            let children = self
                .opened
                .entry(value.start)
                .or_insert_with(|| children(self.text, value));
            let child = match key.parse::<usize>() {
                Ok(index) => children.get(index),
                Err(_) => children.iter().find(|child| child.name == Some(key)),
            };
            Some(child?.span.clone())
        })
    }

    /// Returns the byte range of `path`. For a field that is left to its default, it is that of the
    /// enclosing value.
    pub fn nearest(&mut self, mut path: &str) -> Range<usize> {
        loop {
            if let Some(span) = self.find(path) {
                return span;
            }
            let Some((parent, _)) = path.rsplit_once('.') else {
                let start = self.root().map_or(0, |root| root.start);
                return start..start + 1;
            };
            path = parent;
        }
    }

    pub fn root(&self) -> Option<Range<usize>> {
        self.root.clone()
    }

    /// Returns the name of the top-level struct: `World` for `World(...)`.
    pub fn root_name(&self) -> Option<&'a str> {
        Some(Tokens::new(self.text, self.root()?.start).peek()).filter(|name| is_name(name))
    }
}

/// Returns the values directly within the one at `span`. `Some(...)` counts as what it holds.
pub(super) fn children(text: &str, span: Range<usize>) -> Vec<Child<'_>> {
    let mut tokens = Tokens::new(&text[..span.end], span.start);
    while tokens.peek() == "Some" {
        tokens.nth(1);
    }
    if is_name(tokens.peek()) {
        tokens.next();
    }
    let mut children = Vec::new();
    if !tokens
        .next()
        .is_some_and(|open| matches!(&text[open], "(" | "[" | "{"))
    {
        return children;
    }
    while let Some(mut span) = tokens.value() {
        let mut name = None;
        match &text[span.clone()] {
            ")" | "]" | "}" => break,
            "," => continue,
            key if tokens.peek() == ":" => {
                tokens.next();
                (name, span) = (
                    Some(key).filter(|key| is_name(key)),
                    tokens.value().unwrap_or(span),
                );
            }
            _ => {}
        }
        children.push(Child { name, span });
    }
    children
}
