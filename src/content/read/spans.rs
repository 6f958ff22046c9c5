//! Finds the position of a field in its file. Serde keeps no spans, so a lossless parser is asked,
//! and only when there is something to point at.

use std::ops::Range;

use ron2::ast::{Expr, StructBody, StructExpr, StructField, TupleElement, parse_document_lossy};
use ron2::fmt::{FormatConfig, format_expr};

pub(crate) struct Spans<'a> {
    root: Option<Expr<'a>>,
}

impl<'a> Spans<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            root: parse_document_lossy(text).0.value,
        }
    }

    /// Returns the byte range of the value at a path such as `party.0.at`, if the file spells it
    /// out.
    pub fn find(&self, path: &str) -> Option<Range<usize>> {
        let value = path.split('.').try_fold(self.root.as_ref()?, child)?;
        Some(value.span().start_offset..value.span().end_offset)
    }

    /// Returns the byte range of `path`. For a field that is left to its default, it is that of the
    /// enclosing value.
    pub fn nearest(&self, mut path: &str) -> Range<usize> {
        loop {
            if let Some(span) = self.find(path) {
                return span;
            }
            let Some((parent, _)) = path.rsplit_once('.') else {
                let start = self
                    .root
                    .as_ref()
                    .map_or(0, |root| root.span().start_offset);
                return start..start + 1;
            };
            path = parent;
        }
    }

    pub(super) fn root(&self) -> Option<&Expr<'a>> {
        self.root.as_ref()
    }

    /// Returns the file's value as RON with no comments and no white space.
    pub fn minified(&self) -> Option<String> {
        Some(format_expr(self.root.as_ref()?, &FormatConfig::minimal()))
    }

    /// Returns the name of the top-level struct: `World` for `World(...)`.
    pub fn root_name(&self) -> Option<&str> {
        match &self.root {
            Some(Expr::Struct(root)) => Some(&root.name.name),
            _ => None,
        }
    }
}

pub(super) fn child<'e, 'a>(value: &'e Expr<'a>, key: &str) -> Option<&'e Expr<'a>> {
    let field = |fields: &'e [StructField<'a>]| {
        Some(&fields.iter().find(|field| field.name.name == key)?.value)
    };
    let element =
        |elements: &'e [TupleElement<'a>]| Some(&elements.get(key.parse::<usize>().ok()?)?.expr);
    match value {
        Expr::Option(option) => child(&option.value.as_ref()?.expr, key),
        Expr::Seq(list) => Some(&list.items.get(key.parse::<usize>().ok()?)?.expr),
        // A map entry is found by its index, or by a key that is a bare name.
        Expr::Map(map) => {
            let named = || {
                map.entries
                    .iter()
                    .position(|entry| matches!(&entry.key, Expr::Struct(it) if it.name.name == key))
            };
            Some(&map.entries.get(key.parse().ok().or_else(named)?)?.value)
        }
        Expr::Tuple(tuple) => element(&tuple.elements),
        Expr::AnonStruct(value) => field(&value.fields),
        Expr::Struct(value) => match value.body.as_ref()? {
            StructBody::Tuple(body) => element(&body.elements),
            StructBody::Fields(body) => field(&body.fields),
        },
        _ => None,
    }
}

/// Returns every value that [`child`] can find, each with its key.
pub(super) fn children<'e, 'a>(value: &'e Expr<'a>) -> Vec<(String, &'e Expr<'a>)> {
    let named = |fields: &'e [StructField<'a>]| {
        fields
            .iter()
            .map(|field| (field.name.name.to_string(), &field.value))
            .collect()
    };
    match value {
        Expr::AnonStruct(value) => named(&value.fields),
        Expr::Struct(StructExpr {
            body: Some(StructBody::Fields(body)),
            ..
        }) => named(&body.fields),
        _ => (0..)
            .map(|i: usize| i.to_string())
            .map_while(|key| Some((key.clone(), child(value, &key)?)))
            .collect(),
    }
}
