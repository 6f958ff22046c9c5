//! A RON syntax tree: a file's text, and its values with the bytes that each takes up.

use std::ops::Range;

use bevy::math::Vec2;
use ron2::ast::{Expr, StructBody, StructField, TupleElement, parse_document_lossy};

#[derive(Clone, Debug)]
pub(crate) struct RonTree {
    pub text: String,
    pub root: RonNode,
    /// Whether the text parsed with no error. If not, no splice can be trusted.
    pub is_valid: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RonNode {
    /// The value's field name, or else its index.
    pub key: String,
    /// The value's key, if it is in a map.
    pub label: String,
    /// A string's contents, a number or a flag as it is written, or a variant's name.
    pub word: String,
    /// Whether the value has brackets, which may be empty.
    pub has_brackets: bool,
    pub children: Vec<RonNode>,
    pub(super) span: Range<usize>,
    /// The bytes of the value together with its field name and any `Some(...)`.
    pub(super) entry: Range<usize>,
    /// The offset just past the comma that follows the value.
    pub(super) comma: Option<usize>,
}

impl RonTree {
    pub fn new(text: String) -> Self {
        let (document, faults) = parse_document_lossy(&text);
        let root = document.value.as_ref().map(RonNode::of).unwrap_or_default();
        Self {
            is_valid: faults.is_empty() && root.has_brackets,
            root,
            text,
        }
    }

    /// Finds a value by a path such as `party.0.at`. The empty path is the whole file.
    pub fn get(&self, path: &str) -> Option<&RonNode> {
        self.root.get(path)
    }

    /// Returns a value as it is written.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        Some(&self.text[self.get(path)?.span.clone()])
    }

    pub fn items(&self, path: &str) -> &[RonNode] {
        self.get(path).map_or(&[], |list| &list.children)
    }

    /// Returns the path of the innermost value at a line and column, and how many characters into
    /// the value that is.
    pub fn path_at(&self, line: usize, column: usize) -> (String, usize) {
        let start: usize = self
            .text
            .split_inclusive('\n')
            .take(line - 1)
            .map(str::len)
            .sum();
        let at = start
            + self.text[start..]
                .chars()
                .take(column - 1)
                .map(char::len_utf8)
                .sum::<usize>();
        let (mut keys, mut node) = (Vec::new(), &self.root);
        while let Some(inner) = node.children.iter().find(|child| child.entry.contains(&at)) {
            keys.push(inner.key.as_str());
            node = inner;
        }
        (
            keys.join("."),
            self.text
                .get(node.span.start..at)
                .map_or(0, |before| before.chars().count()),
        )
    }
}

impl RonNode {
    pub fn get(&self, path: &str) -> Option<&Self> {
        path.split('.')
            .filter(|key| !key.is_empty())
            .try_fold(self, |node, key| match key.parse::<usize>() {
                Ok(index) => node.children.get(index),
                Err(_) => node.children.iter().find(|child| child.key == key),
            })
    }

    /// Returns the `word` of the value at `path`, or an empty string if there is no such value.
    pub fn word_at(&self, path: &str) -> &str {
        self.get(path).map_or("", |node| &node.word)
    }

    pub fn number(&self) -> Option<f32> {
        self.word
            .replace('_', "")
            .parse()
            .ok()
            .filter(|number: &f32| number.is_finite())
    }

    pub fn point(&self) -> Option<Vec2> {
        Some(Vec2::new(
            self.children.first()?.number()?,
            self.children.get(1)?.number()?,
        ))
    }

    /// Whether the value is an explicit `None`, which is the same as being left out.
    pub fn is_none(&self) -> bool {
        self.word == "None" && self.span.len() == self.word.len()
    }

    fn of(value: &Expr) -> Self {
        let fields = |fields: &[StructField]| -> Vec<Self> {
            let field = |it: &StructField| {
                Self::entry(
                    it.name.name.to_string(),
                    it.name.span.start_offset,
                    &it.value,
                    it.comma.map(|at| at.end_offset),
                )
            };
            fields.iter().map(field).collect()
        };
        let item = |i: usize, value: &Expr, comma: Option<ron2::error::Span>| {
            Self::entry(
                i.to_string(),
                value.span().start_offset,
                value,
                comma.map(|at| at.end_offset),
            )
        };
        let elements = |elements: &[TupleElement]| {
            elements
                .iter()
                .enumerate()
                .map(|(i, it)| item(i, &it.expr, it.comma))
                .collect()
        };
        let (word, children): (String, Option<Vec<Self>>) = match value {
            Expr::Option(option) => match &option.value {
                Some(inner) => return Self::of(&inner.expr),
                None => ("None".into(), None),
            },
            Expr::String(text) => (text.value.clone(), None),
            Expr::Char(letter) => (letter.value.into(), None),
            Expr::Number(number) => (number.raw.to_string(), None),
            Expr::Bool(flag) => (flag.value.to_string(), None),
            Expr::Unit(_) => (String::new(), Some(Vec::new())),
            Expr::Seq(list) => (
                String::new(),
                Some(
                    list.items
                        .iter()
                        .enumerate()
                        .map(|(i, it)| item(i, &it.expr, it.comma))
                        .collect(),
                ),
            ),
            Expr::Tuple(tuple) => (String::new(), Some(elements(&tuple.elements))),
            Expr::AnonStruct(record) => (String::new(), Some(fields(&record.fields))),
            Expr::Struct(named) => {
                let children = named.body.as_ref().map(|body| match body {
                    StructBody::Tuple(body) => elements(&body.elements),
                    StructBody::Fields(body) => fields(&body.fields),
                });
                (named.name.name.to_string(), children)
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().enumerate().map(|(i, it)| Self {
                    label: Self::of(&it.key).word,
                    ..Self::entry(
                        i.to_string(),
                        it.key.span().start_offset,
                        &it.value,
                        it.comma.map(|at| at.end_offset),
                    )
                });
                (String::new(), Some(entries.collect()))
            }
            _ => (String::new(), None),
        };
        let span = value.span().start_offset..value.span().end_offset;
        Self {
            word,
            has_brackets: children.is_some(),
            children: children.unwrap_or_default(),
            entry: span.clone(),
            span,
            ..Self::default()
        }
    }

    fn entry(key: String, start: usize, value: &Expr, comma: Option<usize>) -> Self {
        Self {
            key,
            entry: start..value.span().end_offset,
            comma,
            ..Self::of(value)
        }
    }
}

pub(crate) fn quoted(text: &str) -> String {
    // Rust's own quoting is used, because `ron` would also escape every apostrophe.
    format!("{text:?}")
}

/// Writes a number to two decimal places, with no needless digits.
pub(crate) fn number(value: f32) -> String {
    // Adding zero turns a negative zero into a plain one.
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

pub(crate) fn pair(value: Vec2) -> String {
    format!("({}, {})", number(value.x), number(value.y))
}
