//! The shape of each file, field by field: what a form shows, and which values are positions on the
//! map.
//!
//! The schema only guides the editors. The reader alone says what is valid, and tests check that
//! the two know the same fields.

mod assets;
mod help;
mod level;
mod others;
mod script;

pub(crate) use assets::{FEAT, RELIC, SKILL, STATUS, UNIT, targetings_for};
pub(crate) use help::help;
pub(crate) use level::{
    GROUND, INTERACTABLE_KIND, LEGEND_ENTRY, LEVEL, LIGHT, NEW_WAVE, PREFAB, VOLUME,
};
pub(crate) use others::{PARTICLES, WORLD};

use super::{RonNode, RonTree};
use crate::content::{Content, Id, Side};

#[derive(Clone, Copy)]
pub(crate) enum ValueShape {
    Whole(i32, i32),
    Number(f32, f32),
    Flag,
    Text,
    Paragraph,
    Color,
    /// A whole cell on the map. The next variant is any point on it.
    Cell,
    Point,
    /// Two whole numbers that are no position on this map. The next variant allows fractions.
    WholePair,
    Pair,
    Pick(IdSource),
    /// A list, with the RON of a new item.
    List(&'static ValueShape, &'static str),
    Record(&'static [FieldSchema]),
    OneOf(&'static [VariantSchema]),
    /// Pairs of a particle's age and a value. The next variant has colours for values.
    Curve,
    Gradient,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IdSource {
    Heroes,
    /// Every kind, those made for this side first.
    Kinds(Side),
    /// The ids that the level gives its units.
    Labels,
    Skills,
    Feats,
    Relics,
    Statuses,
    Trees,
    Particles,
    Animations,
    Sounds,
    Icons,
    /// The folder's glTF files, and then every model.
    Models,
    GltfFiles,
    Pictures,
    /// A flag that is set or cleared. The next variant is one that is asked for, with `!` for "not".
    Flags,
    Conditions,
    Levels,
    /// The level's own prefabs, and those in files.
    Prefabs,
    /// The `id` of each item of this list in the file.
    Own(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct FieldSchema {
    /// The field's name, or its index in a variant with no field names.
    pub name: &'static str,
    pub shape: ValueShape,
    pub absent: WhenAbsent,
    pub sibling: Option<SiblingRule>,
}

/// What a field asks of another field of the same record.
#[derive(Clone, Copy)]
pub(crate) enum SiblingRule {
    Excludes(&'static str),
    /// The other field is a name, which is picked if it is left out.
    Needs(&'static str),
}

impl FieldSchema {
    const fn with_rule(self, rule: SiblingRule) -> Self {
        Self {
            sibling: Some(rule),
            ..self
        }
    }
}

/// What it means for a field to be left out. The strings are RON.
#[derive(Clone, Copy)]
pub(crate) enum WhenAbsent {
    Required,
    Default(&'static str),
    /// The field has no value, and this is what a new one starts as.
    Unset(&'static str),
}

/// A variant of an enum: the RON of a new value, and its fields.
#[derive(Clone, Copy)]
pub(crate) struct VariantSchema(pub &'static str, pub &'static [FieldSchema]);

impl VariantSchema {
    pub fn name(self) -> &'static str {
        self.0.split('(').next().unwrap_or_default()
    }
}

impl ValueShape {
    /// Returns the fields of a record, or of the variant that `node` is.
    pub fn fields_of(self, node: &RonNode) -> &'static [FieldSchema] {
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

impl RonTree {
    /// Calls `see` with every value that the schema knows, and its path and shape.
    pub fn visit(
        &self,
        fields: &'static [FieldSchema],
        see: &mut impl FnMut(&str, ValueShape, &RonNode),
    ) {
        visit(&self.root, ValueShape::Record(fields), "", see);
        for entry in self.items("legend") {
            visit(
                entry,
                ValueShape::Record(LEGEND_ENTRY),
                &format!("legend.{}", entry.key),
                see,
            );
        }
    }

    /// Returns every value that names something from one of `sources`, as its path and that name.
    pub fn mentions(
        &self,
        fields: &'static [FieldSchema],
        sources: &[IdSource],
    ) -> Vec<(String, String)> {
        let mut found = Vec::new();
        self.visit(fields, &mut |path, shape, node| {
            if matches!(shape, ValueShape::Pick(source) if sources.contains(&source))
                && !node.is_none()
            {
                found.push((path.to_owned(), node.word.clone()));
            }
        });
        found
    }

    /// Returns the paths of the values that refer to `id`.
    pub fn references(
        &self,
        fields: &'static [FieldSchema],
        source: IdSource,
        id: &str,
    ) -> Vec<String> {
        let mentions = self.mentions(fields, &[source]).into_iter();
        mentions
            .filter(|(_, name)| is_same_id(name, id))
            .map(|(path, _)| path)
            .collect()
    }

    /// Returns the shape of the value at `path`, if the file has one.
    pub fn shape_at(&self, fields: &'static [FieldSchema], path: &str) -> Option<ValueShape> {
        let (mut shape, mut node) = (ValueShape::Record(fields), &self.root);
        for key in path.split('.') {
            shape = match shape {
                ValueShape::List(item, _) => *item,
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

pub(super) fn is_same_id(one: &str, other: &str) -> bool {
    Id::<()>::from(one) == Id::from(other)
}

/// Whether a file with these `fields` has a list of this name.
pub(crate) fn has_list(fields: &[FieldSchema], name: &str) -> bool {
    fields
        .iter()
        .any(|it| it.name == name && matches!(it.shape, ValueShape::List(..)))
}

fn visit(
    node: &RonNode,
    shape: ValueShape,
    path: &str,
    see: &mut impl FnMut(&str, ValueShape, &RonNode),
) {
    see(path, shape, node);
    let inner = |key: &str| [path, key].join(if path.is_empty() { "" } else { "." });
    match shape {
        ValueShape::List(item, _) => node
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

pub(crate) const fn required(name: &'static str, shape: ValueShape) -> FieldSchema {
    FieldSchema {
        name,
        shape,
        absent: WhenAbsent::Required,
        sibling: None,
    }
}

const fn with_default(name: &'static str, shape: ValueShape, value: &'static str) -> FieldSchema {
    FieldSchema {
        absent: WhenAbsent::Default(value),
        ..required(name, shape)
    }
}

const fn optional(name: &'static str, shape: ValueShape, first: &'static str) -> FieldSchema {
    FieldSchema {
        absent: WhenAbsent::Unset(first),
        ..required(name, shape)
    }
}

const fn list(name: &'static str, item: &'static ValueShape, new: &'static str) -> FieldSchema {
    with_default(name, ValueShape::List(item, new), "[]")
}

/// Returns the RON of a new value, with each placeholder such as `$Tree` replaced by the model that
/// the style gives for that role.
pub(crate) fn with_style_models(ron: &str, content: &Content) -> String {
    let models = content.style().models.iter();
    models.fold(ron.to_owned(), |ron, (role, model)| {
        ron.replace(&format!("\"${role:?}\""), &super::quoted(model.as_str()))
    })
}
