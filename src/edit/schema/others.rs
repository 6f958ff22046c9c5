//! The fields of a world, and of particles.

use super::IdSource::*;
use super::ValueShape::*;
use super::{FieldSchema, ValueShape, VariantSchema, list, optional, required, with_default};
use crate::content::Side;

const AMBUSH: &str = r#""builtin:ambush""#;
const LEVEL: FieldSchema = required("level", Pick(Levels));
const CIRCLE: &[FieldSchema] = &[
    required("at", Point),
    required("radius", Number(0.1, 10_000.0)),
];

const LOCATION: ValueShape = Record(&[
    required("id", Text),
    with_default("name", Text, r#""""#),
    with_default("about", Paragraph, r#""""#),
    required("at", Point),
    optional("level", Pick(Levels), r#""builtin:ford""#),
    with_default("optional", Flag, "false"),
    list("after", &Pick(Own("locations")), r#""""#),
    optional("landmark", Pick(Models), r#""$Site""#),
    optional("event", Pick(Own("events")), r#""""#),
    with_default("village", Flag, "false"),
]);

const ENCOUNTER: ValueShape = OneOf(&[
    VariantSchema(
        r#"Placed(at: 0.5, level: "builtin:ambush")"#,
        &[required("at", Number(0.0, 1.0)), LEVEL],
    ),
    VariantSchema(
        r#"Rolled(every: 60, level: "builtin:ambush")"#,
        &[
            required("every", Number(0.1, 10_000.0)),
            optional("level", Pick(Levels), AMBUSH),
        ],
    ),
    VariantSchema(
        r#"Ground(at: 0.5, level: "builtin:ambush")"#,
        &[required("at", Number(0.0, 1.0)), LEVEL],
    ),
    VariantSchema(
        r#"Event(at: 0.5, id: "")"#,
        &[
            required("at", Number(0.0, 1.0)),
            required("id", Pick(Own("events"))),
        ],
    ),
]);

const ROAD: ValueShape = Record(&[
    required("from", Pick(Own("locations"))),
    required("to", Pick(Own("locations"))),
    with_default(
        "kind",
        OneOf(&[
            VariantSchema("Dirt", &[]),
            VariantSchema("Paved", &[]),
            VariantSchema("Trail", &[]),
            VariantSchema("Ice", &[]),
        ]),
        "Dirt",
    ),
    with_default("speed", Number(0.01, 1000.0), "1"),
    optional("locked", Pick(Flags), r#""""#),
    list(
        "encounters",
        &ENCOUNTER,
        r#"Placed(at: 0.5, level: "builtin:ambush")"#,
    ),
    list("via", &Point, "(0, 0)"),
]);

const FEATURE: ValueShape = OneOf(&[
    VariantSchema("Mountain(at: (0, 0), radius: 6)", CIRCLE),
    VariantSchema("Forest(at: (0, 0), radius: 6)", CIRCLE),
    VariantSchema("Water(at: (0, 0), radius: 6)", CIRCLE),
]);

const WARBAND: ValueShape = Record(&[
    required("name", Text),
    required("from", Pick(Own("locations"))),
    with_default("leaves", Number(0.0, 1000.0), "0"),
    list("raids", &Pick(Own("locations")), r#""""#),
    with_default("pace", Number(0.05, 10.0), "0.5"),
    required(
        "enemies",
        List(
            &Record(&[
                required("kind", Pick(Kinds(Side::Enemy))),
                required("count", Whole(1, 1000)),
            ]),
            r#"(kind: "draugr", count: 12)"#,
        ),
    ),
]);

const ROAD_ACTION: ValueShape = OneOf(&[
    VariantSchema("Provisions(1)", &[required("0", Whole(-100, 100))]),
    VariantSchema("Hours(4)", &[required("0", Number(0.1, 240.0))]),
    VariantSchema("Health(-20)", &[required("0", Whole(-100, 100))]),
    VariantSchema(r#"Relic("wolf_tooth")"#, &[required("0", Pick(Relics))]),
    VariantSchema("Points(1)", &[required("0", Whole(1, 100))]),
    VariantSchema(r#"Set("")"#, &[required("0", Pick(Flags))]),
    VariantSchema("Delay(8)", &[required("0", Number(0.1, 240.0))]),
]);

const EVENT: ValueShape = Record(&[
    required("id", Text),
    required("title", Text),
    required("text", Paragraph),
    list("models", &Pick(Models), r#""cart""#),
    required(
        "choices",
        List(
            &Record(&[
                required("text", Paragraph),
                list("when", &Pick(Conditions), r#""""#),
                list("deeds", &ROAD_ACTION, "Provisions(1)"),
            ]),
            r#"(text: "Go on.")"#,
        ),
    ),
]);

pub(crate) const WORLD: &[FieldSchema] = &[
    with_default("name", Text, r#""""#),
    with_default("author", Text, r#""""#),
    with_default("about", Paragraph, r#""""#),
    optional("picture", Pick(Pictures), r#""""#),
    required("start", Pick(Own("locations"))),
    with_default("opening", Paragraph, r#""""#),
    with_default("ending", Paragraph, r#""""#),
    with_default("pace", Number(0.01, 1000.0), "4"),
    with_default("growth", Whole(0, 100), "0"),
    with_default("night_danger", Number(0.1, 100.0), "1"),
    optional("party", List(&Pick(Heroes), r#""warden""#), r#"["warden"]"#),
    list("unlearnt", &Pick(Skills), r#""mend""#),
    list("relics", &Pick(Relics), r#""wolf_tooth""#),
    list(
        "locations",
        &LOCATION,
        r#"(id: "place", name: "Place", at: (10, 0))"#,
    ),
    list("roads", &ROAD, r#"(from: "", to: "", speed: 4)"#),
    optional("provisions", Whole(0, 1000), "3"),
    list("rewards", &Pick(Relics), r#""wolf_tooth""#),
    with_default("permadeath", Flag, "false"),
    optional(
        "generated",
        Record(&[
            required("seed", Whole(0, 999_999_999)),
            required("winter", Text),
        ]),
        r#"(seed: 1, winter: "first")"#,
    ),
    optional("battleground", Pick(Levels), AMBUSH),
    list(
        "warbands",
        &WARBAND,
        r#"(name: "Warband", from: "", enemies: [(kind: "draugr", count: 12)])"#,
    ),
    list(
        "events",
        &EVENT,
        r#"(id: "an_event", title: "An event", text: "Someone waits by the road.", choices: [(text: "Go on.")])"#,
    ),
    list("scenery", &FEATURE, "Forest(at: (0, 0), radius: 6)"),
];

pub(crate) const PARTICLES: &[FieldSchema] = &[
    required("id", Text),
    required("count", Whole(1, 200)),
    required("seconds", Number(0.05, 10.0)),
    required("speed", Number(0.0, 50.0)),
    with_default("spread", Number(0.0, 4.0), "1"),
    with_default("radius", Number(0.0, 8.0), "0.35"),
    required("gravity", Number(-50.0, 50.0)),
    with_default("drag", Number(0.0, 20.0), "0"),
    with_default("spin", Number(0.0, 50.0), "6"),
    with_default("swirl", Number(-50.0, 50.0), "0"),
    with_default("lift", Number(-1.0, 8.0), "0"),
    optional("leaves", Pick(Models), r#""$Remains""#),
    with_default("stretch", Number(1.0, 12.0), "1"),
    with_default("flame", Flag, "false"),
    required("size", Number(0.01, 2.0)),
    with_default("sizes", Curve, "[(0, 1), (0.5, 0.94), (0.8, 0.6), (1, 0)]"),
    required("colors", List(&Color, r##""#ffffff""##)),
    with_default("gradient", Gradient, "[]"),
    with_default("puff", Flag, "false"),
    with_default("centred", Flag, "false"),
    with_default("sweep", Number(0.0, 100.0), "0"),
    with_default("ring", Number(0.0, 8.0), "0"),
];
