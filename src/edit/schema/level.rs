//! The schema of a level's fields and of a legend's entries. The map's rows and the prefabs have no
//! form.

use super::IdSource::*;
use super::SiblingRule::Needs;
use super::ValueShape::*;
use super::script::{DEED, DIALOGUE_LINE, FLAG, LINE, OBJECTIVE, TIP_CONDITION, TRIGGER, WHEN};
use super::{FieldSchema, ValueShape, VariantSchema, list, optional, required, with_default};
use crate::content::Side;

pub(super) const AT: FieldSchema = required("at", Cell);
const FREELY_AT: FieldSchema = required("at", Point);
const TURN: FieldSchema = with_default("turn", Number(-360.0, 360.0), "0");
pub(super) const RADIUS: FieldSchema = with_default("radius", Whole(0, 64), "1");
const COUNT: FieldSchema = with_default("count", Whole(1, 2000), "1");
const ALERT: FieldSchema = with_default("alert", Flag, "false");
const HEALTH: FieldSchema = optional("health", Whole(1, 1_000_000), "40");
const WHITE: FieldSchema = with_default("color", Color, r##""#ffffff""##);
const STRENGTH: FieldSchema = with_default("strength", Number(0.0, 16.0), "1");
const SIZE: FieldSchema = required("size", Pair);
const SPAN: FieldSchema = required("radius", Number(0.1, 512.0));
const HEIGHT: FieldSchema = required("height", Number(-9.0, 9.0));
const ID: FieldSchema = optional("id", Text, r#""""#);
const NAME: FieldSchema = optional("name", Text, r#""A name""#);
const WON: FieldSchema = with_default("won", Paragraph, r#""""#);
const LOST: FieldSchema = with_default("lost", Paragraph, r#""""#);
const RELICS: ValueShape = List(&Pick(Relics), r#""wolf_tooth""#);
pub(super) const TERRAIN: ValueShape = OneOf(&[
    VariantSchema("Floor", &[]),
    VariantSchema("Difficult", &[]),
    VariantSchema("Water", &[]),
    VariantSchema("Chasm", &[]),
    VariantSchema("Wall", &[]),
]);
const FILLED: FieldSchema = with_default("terrain", TERRAIN, "Wall");
const LEVELS: FieldSchema = optional("levels", WholePair, "(0, 0)");
pub(crate) const NEW_WAVE: &str =
    r#"(when: Round(3), enemies: [(kind: "draugr", at: (0, 0), count: 4)])"#;
const NEW_REINFORCEMENT: &str = r#"(kind: "draugr", at: (0, 0), count: 4)"#;
pub(super) const REINFORCEMENTS: ValueShape = List(
    &Record(&[
        required("kind", Pick(Kinds(Side::Enemy))),
        AT,
        COUNT,
        ID,
        NAME,
    ]),
    NEW_REINFORCEMENT,
);

pub(crate) const INTERACTABLE_KIND: ValueShape = OneOf(&[
    VariantSchema("Crystal()", &[with_default("points", Whole(0, 100), "1")]),
    VariantSchema(
        r#"Altar(skill: "mend")"#,
        &[required("skill", Pick(Skills))],
    ),
    VariantSchema(r#"Lever(sets: "")"#, &[required("sets", FLAG)]),
    VariantSchema(r#"Plate(sets: "")"#, &[required("sets", FLAG)]),
    VariantSchema("Brazier()", &[optional("sets", FLAG, r#""""#)]),
    VariantSchema("Brambles", &[]),
    VariantSchema("Gate", &[]),
    VariantSchema(
        "Platform(by: (3, 0), size: 2)",
        &[
            required("by", WholePair),
            with_default("size", Whole(1, 4), "2"),
            with_default("speed", Number(0.1, 6.0), "2"),
            with_default("shuttles", Flag, "true"),
        ],
    ),
    VariantSchema(
        "Door()",
        &[
            optional("to", Pick(Levels), r#""builtin:ambush""#),
            optional("arrive", WholePair, "(1, 1)").with_rule(Needs("to")),
        ],
    ),
    VariantSchema(r#"Person(talk: "")"#, &[required("talk", LINE)]),
]);

pub(crate) const LIGHT: ValueShape = OneOf(&[
    VariantSchema(
        "Directional(bearing: 240, elevation: 30)",
        &[
            required("bearing", Number(-360.0, 360.0)),
            required("elevation", Number(1.0, 90.0)),
            WHITE,
            STRENGTH,
        ],
    ),
    VariantSchema(
        r##"Point(at: (0, 0), color: "#ffab47")"##,
        &[
            FREELY_AT,
            with_default("lift", Number(-16.0, 64.0), "1"),
            with_default("range", Number(0.5, 64.0), "5"),
            WHITE,
            STRENGTH,
        ],
    ),
    VariantSchema(
        "Spot(at: (0, 0), aim: (2, 0))",
        &[
            FREELY_AT,
            required("aim", Point),
            with_default("lift", Number(-16.0, 64.0), "4"),
            with_default("angle", Number(1.0, 179.0), "45"),
            optional("inner_angle", Number(0.0, 179.0), "20"),
            with_default("range", Number(0.5, 64.0), "14"),
            WHITE,
            STRENGTH,
        ],
    ),
]);

pub(crate) const GROUND: ValueShape = OneOf(&[
    VariantSchema(
        "Hill(at: (0, 0), radius: 3, height: 2)",
        &[FREELY_AT, SPAN, HEIGHT],
    ),
    VariantSchema(
        "Plateau(at: (0, 0), size: (3, 3), height: 2)",
        &[FREELY_AT, SIZE, TURN, HEIGHT],
    ),
    VariantSchema(
        "Ramp(at: (0, 0), size: (4, 2), height: 2)",
        &[FREELY_AT, SIZE, TURN, HEIGHT],
    ),
    VariantSchema(
        r#"Mesh(model: "", at: (0, 0))"#,
        &[
            required("model", Pick(GltfFiles)),
            FREELY_AT,
            TURN,
            with_default("scale", Number(0.01, 100.0), "1"),
            with_default("lift", Number(-16.0, 16.0), "0"),
        ],
    ),
]);

pub(crate) const VOLUME: ValueShape = OneOf(&[
    VariantSchema(
        "Box(at: (0, 0), size: (3, 1))",
        &[FREELY_AT, SIZE, TURN, FILLED, LEVELS],
    ),
    VariantSchema(
        "Sphere(at: (0, 0), radius: 1.5)",
        &[FREELY_AT, SPAN, FILLED, LEVELS],
    ),
]);

const CUBEMAP: ValueShape = OneOf(&[
    VariantSchema(r#"Image("")"#, &[required("0", Pick(Pictures))]),
    VariantSchema(
        "Painted(clouds: 0.4)",
        &[
            with_default("clouds", Number(0.0, 1.0), "0"),
            with_default("stars", Number(0.0, 1.0), "0"),
            optional("aurora", Color, r##""#63f2a0""##),
            optional("peaks", Color, r##""#4a5a7a""##),
        ],
    ),
]);

const WAVE: ValueShape = Record(&[
    required(
        "when",
        OneOf(&[
            VariantSchema("Round(3)", &[required("0", Whole(2, 1000))]),
            VariantSchema("Entering(at: (0, 0), radius: 2)", &[AT, RADIUS]),
        ]),
    ),
    optional("until", Whole(2, 1000), "8"),
    with_default("every", Whole(1, 1000), "1"),
    required("enemies", REINFORCEMENTS),
]);

const HERO: ValueShape = Record(&[
    required("kind", Pick(Heroes)),
    AT,
    HEALTH,
    optional("skills", List(&Pick(Skills), r#""strike""#), "[]"),
    list("feats", &Pick(Feats), r#""unbroken""#),
    with_default("relics", RELICS, "[]"),
    with_default("guest", Flag, "false"),
    ID,
    NAME,
]);

const PROP: ValueShape = Record(&[
    required("model", Pick(Models)),
    FREELY_AT,
    TURN,
    with_default("scale", Number(0.01, 10.0), "1"),
    with_default("lift", Number(-16.0, 16.0), "0"),
    with_default("blocks", Flag, "true"),
]);

/// The fields of a legend entry. A form shows only those that the entry has.
pub(crate) const LEGEND_ENTRY: &[FieldSchema] = &[
    required("kind", Pick(Kinds(Side::Enemy))),
    required("prop", Pick(Models)),
    required("prefab", Pick(Prefabs)),
    required("thing", INTERACTABLE_KIND),
    required("count", COUNT.shape),
    required("alert", Flag),
    required("patrol", List(&Cell, "(0, 0)")),
    required("health", HEALTH.shape),
    required("skills", List(&Pick(Skills), r#""strike""#)),
    required("feats", List(&Pick(Feats), r#""unbroken""#)),
    required("relics", RELICS),
    required("guest", Flag),
    required(
        "side",
        OneOf(&[
            VariantSchema("Party", &[]),
            VariantSchema("Ally", &[]),
            VariantSchema("Object", &[]),
            VariantSchema("Enemy", &[]),
        ]),
    ),
    required("id", Text),
    required("name", Text),
    required("goes_to", Cell),
    required("talk", LINE),
    required("turn", TURN.shape),
    required("scale", Number(0.0001, 1000.0)),
    required("when", WHEN.shape),
    with_default("on", TERRAIN, "Floor"),
];

const ENEMIES: FieldSchema = list(
    "enemies",
    &Record(&[
        required("kind", Pick(Kinds(Side::Enemy))),
        AT,
        COUNT,
        ALERT,
        list("patrol", &Cell, "(0, 0)"),
        ID,
        NAME,
    ]),
    r#"(kind: "draugr", at: (0, 0))"#,
);
const ALLIES: FieldSchema = list(
    "allies",
    &Record(&[
        required("kind", Pick(Kinds(Side::Ally))),
        AT,
        COUNT,
        ID,
        NAME,
        optional("goes_to", Cell, "(0, 0)"),
        optional("talk", LINE, r#""""#),
    ]),
    r#"(kind: "pedlar", at: (0, 0))"#,
);
const OBJECTS: FieldSchema = list(
    "objects",
    &Record(&[
        required("kind", Pick(Kinds(Side::Object))),
        AT,
        COUNT,
        ID,
        NAME,
    ]),
    r#"(kind: "keg", at: (0, 0))"#,
);
const THINGS: FieldSchema = list(
    "things",
    &Record(&[
        required("is", INTERACTABLE_KIND),
        AT,
        WHEN,
        NAME,
        optional("model", Pick(Models), r#""$Person""#),
        TURN,
    ]),
    "(is: Crystal(), at: (0, 0))",
);
const PROPS: FieldSchema = list("props", &PROP, r#"(model: "$Tree", at: (0, 0))"#);
const VOLUMES: FieldSchema = list("volumes", &VOLUME, "Box(at: (0, 0), size: (3, 1))");
const GROUND_SHAPES: FieldSchema =
    list("ground", &GROUND, "Hill(at: (0, 0), radius: 3, height: 2)");
const LIGHTS: FieldSchema = list("lights", &LIGHT, "Directional(bearing: 240, elevation: 30)");
const PLACE: FieldSchema = list(
    "place",
    &Record(&[
        required("prefab", Pick(Prefabs)),
        FREELY_AT,
        TURN,
        with_default("scale", Number(0.05, 10.0), "1"),
    ]),
    r#"(prefab: "", at: (0, 0))"#,
);

/// The lists of a prefab, which are written as a level's are.
pub(crate) const PREFAB: &[FieldSchema] = &[
    ENEMIES,
    ALLIES,
    OBJECTS,
    THINGS,
    PROPS,
    VOLUMES,
    GROUND_SHAPES,
    LIGHTS,
    PLACE,
];

pub(crate) const LEVEL: &[FieldSchema] = &[
    with_default("name", Text, r#""""#),
    with_default("briefing", Paragraph, r#""""#),
    optional("objective", OBJECTIVE, "DefeatAll"),
    list(
        "objectives",
        &Record(&[
            required("is", OBJECTIVE),
            with_default("optional", Flag, "false"),
            list("reward", &DEED, "Give(Points(1))"),
            with_default("text", Text, r#""""#),
            WON,
            LOST,
        ]),
        "(is: DefeatAll)",
    ),
    WON,
    LOST,
    with_default("goal", Text, r#""""#),
    with_default(
        "combat",
        OneOf(&[VariantSchema("Turns", &[]), VariantSchema("Live", &[])]),
        "Turns",
    ),
    with_default(
        "edge",
        OneOf(&[VariantSchema("Wall", &[]), VariantSchema("Cliff", &[])]),
        "Wall",
    ),
    with_default(
        "rules",
        Record(&[
            with_default("cliff", Whole(0, 9), "1"),
            with_default("straight", Whole(1, 255), "3"),
            with_default("diagonal", Whole(1, 255), "5"),
            with_default(
                "shape",
                OneOf(&[VariantSchema("Disc", &[]), VariantSchema("Ratio", &[])]),
                "Disc",
            ),
            optional("deployment", Whole(0, 64), "4"),
            with_default("routing", Flag, "false"),
        ]),
        "()",
    ),
    with_default("snowfall", Number(0.0, 1.0), "0.3"),
    optional(
        "sky",
        Record(&[
            required("horizon", Color),
            optional("zenith", Color, r##""#2c3557""##),
        ]),
        r##"(horizon: "#8a7f9c")"##,
    ),
    optional(
        "environment",
        Record(&[
            required("above", Color),
            optional("below", Color, r##""#7f93ad""##),
            STRENGTH,
        ]),
        r##"(above: "#8fa0c8")"##,
    ),
    optional(
        "scenery",
        Record(&[
            optional("ground", Color, r##""#8f9a78""##),
            optional("upland", Color, r##""#e6e4d4""##),
            optional("rock", Color, r##""#5a6270""##),
            optional("water", Color, r##""#2f6680""##),
            optional("marsh", Color, r##""#7c7550""##),
            optional("tree", Pick(Models), r#""$Tree""#),
            optional("boulder", Pick(Models), r#""$Rock""#),
            optional("reeds", Pick(Models), r#""$DifficultGround""#),
            with_default("flat", Flag, "false"),
            with_default("underground", Flag, "false"),
            optional(
                "litter",
                List(
                    &Record(&[
                        required("model", Pick(Models)),
                        with_default("density", Number(0.0, 4.0), "1"),
                    ]),
                    r#"(model: "$Litter")"#,
                ),
                r#"[(model: "$Litter")]"#,
            ),
        ]),
        r##"(ground: "#8f9a78")"##,
    ),
    optional("skybox", CUBEMAP, "Painted(clouds: 0.4)"),
    optional("environment_map", CUBEMAP, "Painted(clouds: 0.4)"),
    with_default(
        "jumping",
        OneOf(&[
            VariantSchema("AtMarkers", &[]),
            VariantSchema("Anywhere", &[]),
        ]),
        "AtMarkers",
    ),
    optional(
        "area",
        Record(&[
            required("id", Text),
            with_default("offset", WholePair, "(0, 0)"),
            with_default("joined", Flag, "false"),
        ]),
        r#"(id: "area")"#,
    ),
    optional("walls", List(&Pick(Models), r#""$Wall""#), r#"["$Wall"]"#),
    list("party", &HERO, r#"(kind: "warden", at: (0, 0))"#),
    ENEMIES,
    ALLIES,
    OBJECTS,
    list("waves", &WAVE, NEW_WAVE),
    THINGS,
    list(
        "jumps",
        &Record(&[
            AT,
            required("to", Cell),
            with_default("one_way", Flag, "false"),
        ]),
        "(at: (0, 0), to: (2, 0))",
    ),
    list("checkpoints", &Cell, "(0, 0)"),
    PROPS,
    VOLUMES,
    GROUND_SHAPES,
    list(
        "paving",
        &Record(&[
            FREELY_AT,
            required("size", Pair),
            required("color", Color),
            with_default("drift", Number(0.0, 1.0), "0"),
            with_default(
                "pattern",
                OneOf(&[
                    VariantSchema("Plain", &[]),
                    VariantSchema("Road", &[]),
                    VariantSchema("Flagstones", &[]),
                    VariantSchema("Ice", &[]),
                    VariantSchema("Boards", &[]),
                    VariantSchema("Shallows", &[]),
                ]),
                "Plain",
            ),
            TURN,
        ]),
        r##"(at: (2, 2), size: (3, 3), color: "#a3a9b3")"##,
    ),
    LIGHTS,
    PLACE,
    list(
        "tips",
        &Record(&[
            required("on", TIP_CONDITION),
            required("title", Text),
            required("text", Paragraph),
        ]),
        r#"(on: Start, title: "A tip", text: "Choose your ground.")"#,
    ),
    list(
        "dialogue",
        &DIALOGUE_LINE,
        r#"(id: "well_met", text: "Well met.")"#,
    ),
    list("triggers", &TRIGGER, "(at: (0, 0), deeds: [])"),
];
