//! The shape of each file, field by field: what a form shows, and which values are places on the map.
//!
//! It only guides the editors. The reader alone says what is valid, and a test holds the two together.

mod help;
mod level;
mod others;

pub(crate) use help::help;
pub(crate) use level::{GROUND, LEVEL, LIGHT, MEANING, NEW_REINFORCEMENT, THING, VOLUME};
pub(crate) use others::{PARTICLES, WORLD};

use super::{Node, Outline};
use crate::content::Id;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Whole(i32, i32),
    Number(f32, f32),
    Flag,
    Text,
    Paragraph,
    Color,
    /// A place on the map: a whole cell, or anywhere.
    Cell,
    Spot,
    /// Two numbers that are no place on this map.
    WholePair,
    Pair,
    Pick(Names),
    /// With the RON of a new item.
    List(&'static Shape, &'static str),
    Record(&'static [Field]),
    OneOf(&'static [Variant]),
    /// Points of a share of a life and a value, and the same with a colour.
    Curve,
    Gradient,
}

#[derive(Clone, Copy)]
pub(crate) enum Names {
    Heroes,
    Enemies,
    Units,
    Skills,
    Feats,
    Models,
    Levels,
    /// The `id` of each item of this list in the file.
    Own(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// An index, in a variant with no field names.
    pub name: &'static str,
    pub shape: Shape,
    pub absent: Absent,
}

/// What it means for a field to be left out. Each holds RON.
#[derive(Clone, Copy)]
pub(crate) enum Absent {
    Never,
    Means(&'static str),
    /// There is none, and this is what a new one starts as.
    Nothing(&'static str),
}

/// The RON of a new one, and its fields.
#[derive(Clone, Copy)]
pub(crate) struct Variant(pub &'static str, pub &'static [Field]);

impl Variant {
    pub fn name(self) -> &'static str {
        self.0.split('(').next().unwrap_or_default()
    }
}

impl Shape {
    /// Those of a record, or of the variant that `node` is.
    pub fn fields_of(self, node: &Node) -> &'static [Field] {
        match self {
            Self::Record(fields) => fields,
            Self::OneOf(variants) => variants
                .iter()
                .find(|variant| variant.name() == node.word)
                .map_or(&[], |variant| variant.1),
            _ => &[],
        }
    }
}

impl Outline {
    /// Shows `see` every value that the schema knows, with its path and shape.
    pub fn visit(&self, fields: &'static [Field], see: &mut impl FnMut(&str, Shape, &Node)) {
        visit(&self.root, Shape::Record(fields), "", see);
    }

    /// The paths of the values that name `id`, of the file's own `list`.
    pub fn mentions(&self, fields: &'static [Field], list: &str, id: &str) -> Vec<String> {
        let (mut paths, id) = (Vec::new(), Id::from(id));
        self.visit(fields, &mut |path, shape, node| {
            if matches!(shape, Shape::Pick(Names::Own(own)) if own == list)
                && Id::from(node.word.as_str()) == id
            {
                paths.push(path.to_owned());
            }
        });
        paths
    }

    /// The shape of a value that the file has.
    pub fn shape_at(&self, fields: &'static [Field], path: &str) -> Option<Shape> {
        let (mut shape, mut node) = (Shape::Record(fields), &self.root);
        for key in path.split('.') {
            shape = match shape {
                Shape::List(item, _) => *item,
                _ => {
                    shape
                        .fields_of(node)
                        .iter()
                        .find(|field| field.name == key)?
                        .shape
                }
            };
            node = node.get(key)?;
        }
        Some(shape)
    }
}

fn visit(node: &Node, shape: Shape, path: &str, see: &mut impl FnMut(&str, Shape, &Node)) {
    see(path, shape, node);
    let inner = |key: &str| [path, key].join(if path.is_empty() { "" } else { "." });
    match shape {
        Shape::List(item, _) => node
            .children
            .iter()
            .for_each(|child| visit(child, *item, &inner(&child.key), see)),
        _ => {
            for field in shape.fields_of(node) {
                node.get(field.name)
                    .inspect(|child| visit(child, field.shape, &inner(field.name), see));
            }
        }
    }
}

const fn needed(name: &'static str, shape: Shape) -> Field {
    Field {
        name,
        shape,
        absent: Absent::Never,
    }
}

const fn usual(name: &'static str, shape: Shape, value: &'static str) -> Field {
    Field {
        name,
        shape,
        absent: Absent::Means(value),
    }
}

const fn optional(name: &'static str, shape: Shape, first: &'static str) -> Field {
    Field {
        name,
        shape,
        absent: Absent::Nothing(first),
    }
}

const fn list(name: &'static str, item: &'static Shape, new: &'static str) -> Field {
    usual(name, Shape::List(item, new), "[]")
}
