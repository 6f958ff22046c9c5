//! A level's fields, but for its rows, legend and prefabs, which have no form.

use super::Names::*;
use super::Shape::*;
use super::{Field, Shape, Variant, list, needed, optional, usual};

const AT: Field = needed("at", Cell);
const FREELY_AT: Field = needed("at", Spot);
const TURN: Field = usual("turn", Number(-360.0, 360.0), "0");
const RADIUS: Field = usual("radius", Whole(0, 64), "1");
const COUNT: Field = usual("count", Whole(1, 2000), "1");
const ALERT: Field = usual("alert", Flag, "false");
const HEALTH: Field = optional("health", Whole(1, 1_000_000), "40");
const WHEN: Field = list("when", &Text, r#""flag""#);
const WHITE: Field = usual("color", Color, r##""#ffffff""##);
const STRENGTH: Field = usual("strength", Number(0.0, 16.0), "1");
const SIZE: Field = needed("size", Pair);
const SPAN: Field = needed("radius", Number(0.1, 512.0));
const HEIGHT: Field = needed("height", Number(-9.0, 9.0));
const LINE: Shape = Pick(Own("dialogue"));
const NEXT: Field = optional("next", LINE, r#""""#);
const TERRAIN: Shape = OneOf(&[
    Variant("Floor", &[]),
    Variant("Difficult", &[]),
    Variant("Water", &[]),
    Variant("Chasm", &[]),
    Variant("Wall", &[]),
]);
const FILLED: Field = usual("terrain", TERRAIN, "Wall");
const LEVELS: Field = optional("levels", WholePair, "(0, 0)");
pub(crate) const NEW_REINFORCEMENT: &str = r#"(kind: "draugr", at: (0, 0), count: 4)"#;
const REINFORCEMENTS: Shape = List(
    &Record(&[needed("kind", Pick(Enemies)), AT, COUNT]),
    NEW_REINFORCEMENT,
);

const DEEDS: Field = list(
    "deeds",
    &OneOf(&[
        Variant(r#"Set("flag")"#, &[needed("0", Text)]),
        Variant(r#"Clear("flag")"#, &[needed("0", Text)]),
        Variant(r#"Unlock("flag")"#, &[needed("0", Text)]),
        Variant("Open((0, 0))", &[needed("0", Cell)]),
        Variant(
            "Walk(person: (0, 0), to: (0, 0))",
            &[needed("person", Cell), needed("to", Cell)],
        ),
        Variant("Give(Points(1))", &[needed("0", GIFT)]),
        Variant("Fight([])", &[needed("0", REINFORCEMENTS)]),
        Variant(r#"Talk("")"#, &[needed("0", LINE)]),
        Variant("Win", &[]),
    ]),
    r#"Set("flag")"#,
);

const GIFT: Shape = OneOf(&[
    Variant("Points(1)", &[needed("0", Whole(0, 100))]),
    Variant(r#"Skill("mend")"#, &[needed("0", Pick(Skills))]),
    Variant("Health", &[]),
]);

pub(crate) const THING: Shape = OneOf(&[
    Variant("Crystal()", &[usual("points", Whole(0, 100), "1")]),
    Variant(r#"Altar(skill: "mend")"#, &[needed("skill", Pick(Skills))]),
    Variant(r#"Lever(sets: "open")"#, &[needed("sets", Text)]),
    Variant(r#"Plate(sets: "open")"#, &[needed("sets", Text)]),
    Variant("Brazier()", &[optional("sets", Text, r#""lit""#)]),
    Variant("Brambles", &[]),
    Variant("Gate", &[]),
    Variant(
        "Platform(by: (3, 0))",
        &[
            needed("by", WholePair),
            usual("size", Whole(1, 4), "2"),
            usual("speed", Number(0.1, 6.0), "2"),
            usual("shuttles", Flag, "true"),
        ],
    ),
    Variant(
        "Door()",
        &[
            optional("to", Pick(Levels), r#""builtin:ambush""#),
            optional("arrive", WholePair, "(1, 1)"),
        ],
    ),
    Variant(r#"Person(talk: "")"#, &[needed("talk", LINE)]),
]);

pub(crate) const LIGHT: Shape = OneOf(&[
    Variant(
        "Directional(bearing: 240, elevation: 30)",
        &[
            needed("bearing", Number(-360.0, 360.0)),
            needed("elevation", Number(1.0, 90.0)),
            WHITE,
            STRENGTH,
        ],
    ),
    Variant(
        r##"Point(at: (0, 0), color: "#ffab47")"##,
        &[
            FREELY_AT,
            usual("lift", Number(-16.0, 64.0), "1"),
            usual("range", Number(0.5, 64.0), "5"),
            WHITE,
            STRENGTH,
        ],
    ),
    Variant(
        "Spot(at: (0, 0), aim: (2, 0))",
        &[
            FREELY_AT,
            needed("aim", Spot),
            usual("lift", Number(-16.0, 64.0), "4"),
            usual("angle", Number(1.0, 179.0), "45"),
            usual("range", Number(0.5, 64.0), "14"),
            WHITE,
            STRENGTH,
        ],
    ),
]);

pub(crate) const GROUND: Shape = OneOf(&[
    Variant(
        "Hill(at: (0, 0), radius: 3, height: 2)",
        &[FREELY_AT, SPAN, HEIGHT],
    ),
    Variant(
        "Plateau(at: (0, 0), size: (3, 3), height: 2)",
        &[FREELY_AT, SIZE, TURN, HEIGHT],
    ),
    Variant(
        "Ramp(at: (0, 0), size: (4, 2), height: 2)",
        &[FREELY_AT, SIZE, TURN, HEIGHT],
    ),
]);

pub(crate) const VOLUME: Shape = OneOf(&[
    Variant(
        "Box(at: (0, 0), size: (3, 1))",
        &[FREELY_AT, SIZE, TURN, FILLED, LEVELS],
    ),
    Variant(
        "Sphere(at: (0, 0), radius: 1.5)",
        &[FREELY_AT, SPAN, FILLED, LEVELS],
    ),
]);

const WAVE: Shape = Record(&[
    needed(
        "when",
        OneOf(&[
            Variant("Round(3)", &[needed("0", Whole(2, 1000))]),
            Variant("Entering(at: (0, 0), radius: 2)", &[AT, RADIUS]),
        ]),
    ),
    needed("enemies", REINFORCEMENTS),
]);

const OBJECTIVE: Shape = OneOf(&[
    Variant("DefeatAll", &[]),
    Variant("Banners", &[]),
    Variant("Survive(rounds: 8)", &[needed("rounds", Whole(1, 1000))]),
    Variant("ReachExit(at: (1, 1))", &[AT, RADIUS]),
    Variant("Roam", &[]),
]);

const SPEECH: Shape = Record(&[
    needed("id", Text),
    WHEN,
    optional("speaker", Text, r#""A voice""#),
    needed("text", Paragraph),
    DEEDS,
    list(
        "choices",
        &Record(&[needed("text", Paragraph), WHEN, DEEDS, NEXT]),
        r#"(text: "Yes.")"#,
    ),
    NEXT,
]);

const HERO: Shape = Record(&[
    needed("kind", Pick(Heroes)),
    AT,
    HEALTH,
    optional("skills", List(&Pick(Skills), r#""strike""#), "[]"),
    list("feats", &Pick(Feats), r#""unbroken""#),
]);

const PROP: Shape = Record(&[
    needed("model", Pick(Models)),
    FREELY_AT,
    TURN,
    usual("scale", Number(0.05, 10.0), "1"),
    usual("lift", Number(-16.0, 16.0), "0"),
    usual("blocks", Flag, "true"),
]);

/// What a letter of the legend stands for. A form shows those that it has.
pub(crate) const MEANING: &[Field] = &[
    needed("kind", Pick(Units)),
    needed("prop", Pick(Models)),
    needed("prefab", Pick(Own("prefabs"))),
    needed("thing", THING),
    needed("count", COUNT.shape),
    needed("alert", Flag),
    needed("health", HEALTH.shape),
    needed("turn", TURN.shape),
    needed("when", WHEN.shape),
    usual("on", TERRAIN, "Floor"),
];

const MOMENT: Shape = OneOf(&[
    Variant("Start", &[]),
    Variant("Round(from: 2)", &[needed("from", Whole(1, 999))]),
    Variant("Moved", &[]),
    Variant("FoeInReach", &[]),
    Variant("Wounded", &[]),
    Variant("BannerNear(cells: 6)", &[needed("cells", Whole(1, 64))]),
    Variant("Marked", &[]),
    Variant("Cleared", &[]),
]);

pub(crate) const LEVEL: &[Field] = &[
    usual("name", Text, r#""""#),
    usual("briefing", Paragraph, r#""""#),
    usual("objective", OBJECTIVE, "DefeatAll"),
    usual("goal", Text, r#""""#),
    usual(
        "combat",
        OneOf(&[Variant("Turns", &[]), Variant("Live", &[])]),
        "Turns",
    ),
    usual(
        "edge",
        OneOf(&[Variant("Wall", &[]), Variant("Cliff", &[])]),
        "Wall",
    ),
    usual(
        "rules",
        Record(&[
            usual("cliff", Whole(0, 9), "1"),
            usual("straight", Whole(1, 255), "3"),
            usual("diagonal", Whole(1, 255), "5"),
        ]),
        "()",
    ),
    usual("snowfall", Number(0.0, 1.0), "0.3"),
    optional(
        "sky",
        Record(&[
            needed("horizon", Color),
            optional("zenith", Color, r##""#2c3557""##),
        ]),
        r##"(horizon: "#8a7f9c")"##,
    ),
    optional(
        "environment",
        Record(&[
            needed("above", Color),
            optional("below", Color, r##""#7f93ad""##),
            STRENGTH,
        ]),
        r##"(above: "#8fa0c8")"##,
    ),
    optional(
        "area",
        Record(&[needed("id", Text), usual("offset", WholePair, "(0, 0)")]),
        r#"(id: "area")"#,
    ),
    optional(
        "walls",
        List(&Pick(Models), r#""masonry""#),
        r#"["masonry"]"#,
    ),
    list("party", &HERO, r#"(kind: "warden", at: (0, 0))"#),
    list(
        "enemies",
        &Record(&[
            needed("kind", Pick(Enemies)),
            AT,
            COUNT,
            ALERT,
            list("patrol", &Cell, "(0, 0)"),
        ]),
        r#"(kind: "draugr", at: (0, 0))"#,
    ),
    list("waves", &WAVE, "(when: Round(3), enemies: [])"),
    list(
        "things",
        &Record(&[
            needed("is", THING),
            AT,
            WHEN,
            optional("name", Text, r#""A name""#),
            optional("model", Pick(Models), r#""elder""#),
            TURN,
        ]),
        "(is: Crystal(), at: (0, 0))",
    ),
    list(
        "jumps",
        &Record(&[AT, needed("to", Cell), usual("one_way", Flag, "false")]),
        "(at: (0, 0), to: (2, 0))",
    ),
    list("checkpoints", &Cell, "(0, 0)"),
    list("props", &PROP, r#"(model: "pine", at: (0, 0))"#),
    list("volumes", &VOLUME, "Box(at: (0, 0), size: (3, 1))"),
    list("ground", &GROUND, "Hill(at: (0, 0), radius: 3, height: 2)"),
    list(
        "paving",
        &Record(&[
            FREELY_AT,
            needed("size", Pair),
            needed("color", Color),
            usual("drift", Number(0.0, 1.0), "0"),
        ]),
        r##"(at: (2, 2), size: (3, 3), color: "#a3a9b3")"##,
    ),
    list("lights", &LIGHT, "Directional(bearing: 240, elevation: 30)"),
    list(
        "place",
        &Record(&[needed("prefab", Pick(Own("prefabs"))), FREELY_AT, TURN]),
        r#"(prefab: "", at: (0, 0))"#,
    ),
    list(
        "tips",
        &Record(&[
            needed("on", MOMENT),
            needed("title", Text),
            needed("text", Paragraph),
        ]),
        r#"(on: Start, title: "A tip", text: "")"#,
    ),
    list("dialogue", &SPEECH, r#"(id: "line", text: "Well met.")"#),
    list(
        "triggers",
        &Record(&[optional("at", Cell, "(0, 0)"), RADIUS, WHEN, DEEDS]),
        "(deeds: [])",
    ),
];
