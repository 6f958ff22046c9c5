//! The fields of a world, and of particles.

use super::Names::*;
use super::Shape::*;
use super::{Field, Shape, Variant, list, needed, optional, usual};

const LEVEL: Field = needed("level", Pick(Levels));
const CIRCLE: &[Field] = &[needed("at", Spot), needed("radius", Number(0.1, 10_000.0))];

const LOCATION: Shape = Record(&[
    needed("id", Text),
    usual("name", Text, r#""""#),
    usual("about", Paragraph, r#""""#),
    needed("at", Spot),
    optional("level", Pick(Levels), r#""builtin:ford""#),
    usual("optional", Flag, "false"),
    list("after", &Pick(Own("locations")), r#""""#),
    optional("landmark", Pick(Models), r#""ruin""#),
]);

const ENCOUNTER: Shape = OneOf(&[
    Variant(
        r#"Placed(at: 0.5, level: "builtin:ambush")"#,
        &[needed("at", Number(0.0, 1.0)), LEVEL],
    ),
    Variant(
        r#"Rolled(every: 60, level: "builtin:ambush")"#,
        &[needed("every", Number(0.1, 10_000.0)), LEVEL],
    ),
]);

const ROAD: Shape = Record(&[
    needed("from", Pick(Own("locations"))),
    needed("to", Pick(Own("locations"))),
    usual(
        "kind",
        OneOf(&[
            Variant("Dirt", &[]),
            Variant("Paved", &[]),
            Variant("Trail", &[]),
            Variant("Ice", &[]),
        ]),
        "Dirt",
    ),
    usual("speed", Number(0.01, 1000.0), "1"),
    optional("locked", Text, r#""flag""#),
    list(
        "encounters",
        &ENCOUNTER,
        r#"Placed(at: 0.5, level: "builtin:ambush")"#,
    ),
    list("via", &Spot, "(0, 0)"),
]);

const FEATURE: Shape = OneOf(&[
    Variant("Mountain(at: (0, 0), radius: 6)", CIRCLE),
    Variant("Forest(at: (0, 0), radius: 6)", CIRCLE),
    Variant("Water(at: (0, 0), radius: 6)", CIRCLE),
]);

pub(crate) const WORLD: &[Field] = &[
    usual("name", Text, r#""""#),
    needed("start", Pick(Own("locations"))),
    usual("opening", Paragraph, r#""""#),
    usual("ending", Paragraph, r#""""#),
    usual("pace", Number(0.01, 1000.0), "4"),
    usual("growth", Whole(0, 100), "0"),
    usual("night_danger", Number(0.1, 100.0), "1"),
    optional("party", List(&Pick(Heroes), r#""warden""#), r#"["warden"]"#),
    list("unlearnt", &Pick(Skills), r#""mend""#),
    list("locations", &LOCATION, r#"(id: "place", at: (10, 0))"#),
    list("roads", &ROAD, r#"(from: "", to: "")"#),
    list("scenery", &FEATURE, "Forest(at: (0, 0), radius: 6)"),
];

pub(crate) const PARTICLES: &[Field] = &[
    needed("id", Text),
    needed("count", Whole(1, 200)),
    needed("seconds", Number(0.05, 10.0)),
    needed("speed", Number(0.0, 50.0)),
    usual("spread", Number(0.0, 4.0), "1"),
    usual("radius", Number(0.0, 8.0), "0.35"),
    needed("gravity", Number(-50.0, 50.0)),
    usual("drag", Number(0.0, 20.0), "0"),
    usual("spin", Number(0.0, 50.0), "6"),
    usual("swirl", Number(-50.0, 50.0), "0"),
    usual("lift", Number(-1.0, 8.0), "0"),
    usual("stretch", Number(1.0, 12.0), "1"),
    needed("size", Number(0.01, 2.0)),
    usual("sizes", Curve, "[(0, 1), (0.5, 0.94), (0.8, 0.6), (1, 0)]"),
    needed("colors", List(&Color, r##""#ffffff""##)),
    usual("gradient", Gradient, "[]"),
];
