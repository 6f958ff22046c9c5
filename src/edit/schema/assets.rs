//! The fields of units, skills, statuses, feats and relics.

use super::IdSource::*;
use super::ValueShape::*;
use super::level::TERRAIN;
use super::{FieldSchema, ValueShape, VariantSchema, list, optional, required, with_default};
use crate::content::{Movement, Side};

const ID: FieldSchema = required("id", Text);
const NAME: FieldSchema = required("name", Text);
const ABOUT: FieldSchema = with_default("about", Paragraph, r#""""#);
const ICON: FieldSchema = with_default("icon", Pick(Icons), r#""""#);
const RANGE: FieldSchema = required("range", Whole(1, 64));
const RADIUS: FieldSchema = required("radius", Whole(0, 64));
const AMOUNT: FieldSchema = required("amount", Whole(0, 1000));
const ROUNDS: FieldSchema = required("rounds", Whole(1, 1000));
const TREE: ValueShape = Pick(Trees);
/// The one value of a variant such as `Burn(1)`. The next may be negative.
const POSITIVE: &[FieldSchema] = &[required("0", Whole(1, 64))];
const CHANGE: &[FieldSchema] = &[required("0", Whole(-64, 64))];

const AFFECTED: &[VariantSchema] = &[
    VariantSchema("Foes", &[]),
    VariantSchema("Friends", &[]),
    VariantSchema("All", &[]),
];

const TARGETINGS: &[VariantSchema] = &[
    VariantSchema("Self", &[]),
    VariantSchema(
        "Melee()",
        &[with_default(
            "reach",
            OneOf(&[VariantSchema("Short", &[]), VariantSchema("Long", &[])]),
            "Short",
        )],
    ),
    VariantSchema("Unit(range: 5)", &[RANGE]),
    VariantSchema("Around(radius: 1)", &[RADIUS]),
    VariantSchema("Burst(range: 5, radius: 1)", &[RANGE, RADIUS]),
    VariantSchema(
        "Cone(range: 4, angle: 70)",
        &[RANGE, required("angle", Whole(1, 180))],
    ),
    VariantSchema(
        "Line(range: 5)",
        &[
            RANGE,
            list(
                "blocked_by",
                &OneOf(&[
                    VariantSchema("Friend", &[]),
                    VariantSchema("Foe", &[]),
                    VariantSchema("Wall", &[]),
                ]),
                "Wall",
            ),
        ],
    ),
    VariantSchema(
        "Landing(range: 4)",
        &[
            RANGE,
            with_default("radius", RADIUS.shape, "0"),
            optional("rise", Whole(0, 9), "1"),
        ],
    ),
    VariantSchema("Ledge(range: 4)", &[RANGE]),
];

/// Returns the targetings that suit an event which moves its user, or none for any other variant.
pub(crate) fn targetings_for(event: VariantSchema) -> Vec<VariantSchema> {
    let names = event.name().parse().map_or(&[][..], Movement::targetings);
    let named = |name: &&str| TARGETINGS.iter().copied().find(|it| it.name() == *name);
    names.iter().filter_map(named).collect()
}

const fn all_but_last(variants: &[VariantSchema]) -> &[VariantSchema] {
    variants.split_at(variants.len() - 1).0
}

const NEW_EVENT: &str = "Damage(amount: 2)";

/// An event can hold others, and only a static can refer to itself.
static EVENT: ValueShape = OneOf(&[
    VariantSchema(NEW_EVENT, &[AMOUNT]),
    VariantSchema("Heal(amount: 4)", &[AMOUNT]),
    VariantSchema(
        r#"Status(id: "", rounds: 2)"#,
        &[required("id", Pick(Statuses)), ROUNDS],
    ),
    VariantSchema(
        "Knock(cells: 2)",
        &[
            required("cells", Whole(1, 64)),
            with_default(
                "direction",
                OneOf(&[
                    VariantSchema("Away", &[]),
                    VariantSchema("Aside", &[]),
                    VariantSchema("Toward", &[]),
                ]),
                "Away",
            ),
        ],
    ),
    VariantSchema("Dash", &[]),
    VariantSchema("Leap", &[]),
    VariantSchema("Lift", &[]),
    VariantSchema("Swap", &[]),
    VariantSchema(
        r#"Summon(kind: "draugr", count: 2)"#,
        &[
            required("kind", Pick(Kinds(Side::Enemy))),
            required("count", Whole(1, 100)),
        ],
    ),
    VariantSchema(
        r#"Place(kind: "")"#,
        &[
            required("kind", Pick(Kinds(Side::Object))),
            with_default("count", Whole(1, 100), "1"),
        ],
    ),
    VariantSchema(
        "ChangeTerrain(from: Water, to: Floor)",
        &[required("from", TERRAIN), required("to", TERRAIN)],
    ),
    VariantSchema("ChangeHeight(by: 1)", &[required("by", Whole(-9, 9))]),
    VariantSchema(
        r#"Trail(status: "", rounds: 2)"#,
        &[required("status", Pick(Statuses)), ROUNDS],
    ),
    VariantSchema("Kindle", &[]),
    VariantSchema(
        "Only(Foes, [])",
        &[
            // `Only` takes one side, and never `All`.
            required("0", OneOf(all_but_last(AFFECTED))),
            required("1", List(&EVENT, NEW_EVENT)),
        ],
    ),
    VariantSchema(r#"Projectile("")"#, &[required("0", Pick(Particles))]),
    VariantSchema(r#"Particles("")"#, &[required("0", Pick(Particles))]),
    VariantSchema(r#"Animate("")"#, &[required("0", Pick(Animations))]),
    VariantSchema(r#"Sound("")"#, &[required("0", Pick(Sounds))]),
    VariantSchema("Shake(0.3)", &[required("0", Number(0.0, 3.0))]),
    VariantSchema("Wait(0.2)", &[required("0", Number(0.0, 3.0))]),
]);

/// The last effect is only for a feat or a relic.
const EFFECT_KINDS: &[VariantSchema] = &[
    VariantSchema("Guard(1)", POSITIVE),
    VariantSchema("Power(1)", CHANGE),
    VariantSchema("Haste(1)", POSITIVE),
    VariantSchema("Slow(1)", POSITIVE),
    VariantSchema("Burn(1)", POSITIVE),
    VariantSchema("NoMove", &[]),
    VariantSchema("NoAction", &[]),
    VariantSchema("Immune", &[]),
    VariantSchema("Health(4)", POSITIVE),
];
const EFFECTS: FieldSchema = list("effects", &OneOf(EFFECT_KINDS), "Guard(1)");
const STATUS_EFFECTS: FieldSchema = list("effects", &OneOf(all_but_last(EFFECT_KINDS)), "Guard(1)");

const CHANGED_SKILL: FieldSchema = optional("skill", Pick(Skills), r#""strike""#);

const MODIFIER: ValueShape = OneOf(&[
    VariantSchema("Amount(1)", CHANGE),
    VariantSchema("Range(1)", CHANGE),
    VariantSchema("Radius(1)", CHANGE),
    VariantSchema("Angle(20)", CHANGE),
    VariantSchema("Cooldown(-1)", CHANGE),
    VariantSchema("Uses(1)", CHANGE),
    VariantSchema("Knock(1)", CHANGE),
    VariantSchema("Add(Damage(amount: 1))", &[required("0", EVENT)]),
]);

const CHANGES: FieldSchema = list("changes", &MODIFIER, "Amount(1)");

const REACTIONS: FieldSchema = list(
    "reactions",
    &Record(&[
        required(
            "on",
            OneOf(&[
                VariantSchema("Hit", &[]),
                VariantSchema("Falls", &[]),
                VariantSchema("Kills", &[]),
                VariantSchema("Collides", &[]),
                VariantSchema("FoeMoves(within: 2)", &[required("within", Whole(1, 64))]),
                VariantSchema("PhaseStart", &[]),
            ]),
        ),
        required("skill", Pick(Skills)),
        with_default("per_round", Whole(1, 100), "1"),
    ]),
    r#"(on: Hit, skill: "strike")"#,
);

const BRAIN: ValueShape = Record(&[
    required("sight", Whole(0, 64)),
    required("dormant", TREE),
    required("engaged", TREE),
    optional("waiting", TREE, r#""queue""#),
    with_default("patrolling", TREE, r#""patrol""#),
    with_default("searching", TREE, r#""search""#),
    with_default("flanks", Flag, "false"),
    list(
        "phases",
        &Record(&[
            required("below", Whole(1, 100)),
            required("tree", TREE),
            with_default("cry", Text, r#""""#),
        ]),
        r#"(below: 50, tree: "horde")"#,
    ),
]);

pub(crate) const UNIT: &[FieldSchema] = &[
    NAME,
    ID,
    required("model", Pick(Models)),
    with_default("scale", Number(0.1, 10.0), "1"),
    required("health", Whole(1, 1_000_000)),
    required("speed", Whole(0, 64)),
    list("skills", &Pick(Skills), r#""strike""#),
    ABOUT,
    ICON,
    with_default("size", Whole(1, 4), "1"),
    with_default("flies", Flag, "false"),
    with_default("anchored", Flag, "false"),
    with_default("shield", Whole(0, 1000), "0"),
    optional("entrance", Paragraph, r#""Who wakes me?""#),
    optional(
        "brain",
        BRAIN,
        r#"(sight: 8, dormant: "sleep", engaged: "horde")"#,
    ),
    REACTIONS,
    list("feats", &Pick(Feats), r#""""#),
    with_default("following", TREE, r#""follower""#),
    optional(
        "flame",
        Record(&[
            RANGE,
            required("near", Number(0.0, 64.0)),
            required("push", Number(0.0, 12.0)),
            required("skill", Pick(Skills)),
            required("particles", Pick(Particles)),
        ]),
        r#"(range: 4, near: 2, push: 6, skill: "fire_bolt", particles: "flames")"#,
    ),
];

pub(crate) const SKILL: &[FieldSchema] = &[
    NAME,
    ID,
    ABOUT,
    ICON,
    with_default("cooldown", Whole(0, 1000), "0"),
    optional("uses", Whole(1, 1000), "2"),
    with_default("delay", Whole(0, 1000), "0"),
    required("targeting", OneOf(TARGETINGS)),
    with_default("affects", OneOf(AFFECTED), "Foes"),
    required("sequence", List(&EVENT, NEW_EVENT)),
];

pub(crate) const STATUS: &[FieldSchema] = &[
    NAME,
    ID,
    ICON,
    required("color", Color),
    with_default(
        "stacking",
        OneOf(&[
            VariantSchema("Refresh", &[]),
            VariantSchema("Extend", &[]),
            VariantSchema("Stack(3)", POSITIVE),
        ]),
        "Refresh",
    ),
    STATUS_EFFECTS,
    CHANGED_SKILL,
    CHANGES,
    REACTIONS,
];

pub(crate) const FEAT: &[FieldSchema] = &[NAME, ID, EFFECTS, CHANGED_SKILL, CHANGES, REACTIONS];

pub(crate) const RELIC: &[FieldSchema] = &[
    NAME,
    ID,
    ABOUT,
    ICON,
    optional("color", Color, r##""#ffab47""##),
    with_default(
        "held_by",
        OneOf(&[VariantSchema("Hero", &[]), VariantSchema("Party", &[])]),
        "Hero",
    ),
    EFFECTS,
    CHANGED_SKILL,
    CHANGES,
    REACTIONS,
];
