//! The editors' schema has every field and variant that the reader has.
//!
//! Serde lists what it expected when it meets an unknown name. So this writes an unknown name at each
//! place in the schema, and compares that list with the schema's.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::content::{Feat, LevelFile, Particles, Relic, Skill, Status, UnitKind, WorldFile};
use crate::edit::schema::{
    FEAT, FieldSchema, LEGEND_ENTRY, LEVEL, PARTICLES, RELIC, SKILL, STATUS, UNIT, ValueShape,
    WORLD, WhenAbsent, required, with_style_models,
};
use crate::testing::content;

/// Returns the names that the reader accepts where `text` has an unknown field or variant.
fn expected_by_reader<T: DeserializeOwned>(text: &str) -> Vec<&'static str> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    match options.from_str::<T>(text).err().map(|error| error.code) {
        Some(
            ron::Error::NoSuchStructField { expected, .. }
            | ron::Error::NoSuchEnumVariant { expected, .. },
        ) => expected.to_vec(),
        // A tip's condition ignores unknown fields, and only names the first one that it needs.
        Some(ron::Error::MissingStructField { field, .. }) => vec![field],
        other => panic!("`{text}` gave {other:?}"),
    }
}

/// Lists what the reader has and `shape` lacks. `before` is a file's text up to a value of that shape.
fn missing<T: DeserializeOwned>(before: &str, shape: ValueShape) -> Vec<String> {
    let lacking = |probe: &str, known: Vec<&str>| -> Vec<String> {
        let expected = expected_by_reader::<T>(&format!("{before}{probe}")).into_iter();
        expected
            .filter(|name| !known.contains(name))
            .map(|name| format!("{before}{name}"))
            .collect()
    };
    match shape {
        ValueShape::List(item, _) => missing::<T>(&format!("{before}["), *item),
        ValueShape::Record([]) => Vec::new(),
        ValueShape::Record(
            [
                FieldSchema {
                    name: "0", shape, ..
                },
                ..,
            ],
        ) => missing::<T>(&format!("{before}("), *shape),
        ValueShape::Record(fields) => {
            let mut all = lacking(
                "(unknown: 0)",
                fields.iter().map(|field| field.name).collect(),
            );
            for field in fields {
                all.extend(missing::<T>(
                    &format!("{before}({}: ", field.name),
                    field.shape,
                ));
            }
            all
        }
        ValueShape::OneOf(variants) => {
            let mut all = lacking("Unknown", variants.iter().map(|it| it.name()).collect());
            for variant in variants {
                all.extend(missing::<T>(
                    &format!("{before}{}", variant.name()),
                    ValueShape::Record(variant.1),
                ));
            }
            all
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_schema_lacks_only_the_fields_that_have_no_form() {
    // The rows are painted, a legend's entries have a form of their own, and prefabs and their tags are
    // written by hand.
    let no_form = [
        "version",
        "map",
        "heights",
        "legend",
        "prefabs",
        "(place: [tags",
    ];
    assert_eq!(missing::<LevelFile>("", ValueShape::Record(LEVEL)), no_form);
    assert_eq!(
        missing::<LevelFile>("(legend: {'a': ", ValueShape::Record(LEGEND_ENTRY)),
        [""; 0]
    );
    for missing in [
        missing::<WorldFile>("", ValueShape::Record(WORLD)),
        missing::<Particles>("", ValueShape::Record(PARTICLES)),
        missing::<UnitKind>("", ValueShape::Record(UNIT)),
    ] {
        assert_eq!(missing, ["version"]);
    }
    // The reader knows these variants, but refuses them in these places.
    let added_to_all = "(changes: [Add(Only(All";
    assert_eq!(
        missing::<Skill>("", ValueShape::Record(SKILL)),
        ["version", "(sequence: [Only(All"]
    );
    assert_eq!(
        missing::<Status>("", ValueShape::Record(STATUS)),
        ["version", "(effects: [Health", added_to_all]
    );
    assert_eq!(
        missing::<Feat>("", ValueShape::Record(FEAT)),
        ["version", added_to_all]
    );
    assert_eq!(
        missing::<Relic>("", ValueShape::Record(RELIC)),
        ["version", added_to_all]
    );
}

#[test]
fn a_field_that_is_missing_deep_in_the_schema_is_found() {
    const WAVE: &[FieldSchema] = &[required("when", ValueShape::OneOf(&[]))];
    assert_eq!(
        missing::<LevelFile>("(waves: [", ValueShape::Record(WAVE)),
        [
            "(waves: [until",
            "(waves: [every",
            "(waves: [enemies",
            "(waves: [(when: Round",
            "(waves: [(when: Entering"
        ]
    );
}

/// Collects the RON of every value that a form can add among `fields`.
fn new_values(fields: &[FieldSchema], values: &mut Vec<&'static str>) {
    for field in fields {
        if let WhenAbsent::Unset(first) = field.absent {
            values.push(first);
        }
        let mut shape = field.shape;
        while let ValueShape::List(item, new) = shape {
            values.push(new);
            shape = *item;
        }
        match shape {
            ValueShape::Record(fields) => new_values(fields, values),
            ValueShape::OneOf(variants) => variants.iter().for_each(|it| new_values(it.1, values)),
            _ => {}
        }
    }
}

#[test]
fn every_model_placeholder_in_the_schema_is_filled_from_the_style() {
    let (content, mut values) = (content(), Vec::new());
    for fields in [LEVEL, LEGEND_ENTRY, WORLD, PARTICLES] {
        new_values(fields, &mut values);
    }
    let filled: Vec<_> = values
        .iter()
        .map(|ron| with_style_models(ron, &content))
        .collect();
    assert!(filled.iter().all(|ron| !ron.contains('$')), "{filled:?}");
    assert!(filled.contains(&r#"(model: "pine", at: (0, 0))"#.to_owned()));
}
