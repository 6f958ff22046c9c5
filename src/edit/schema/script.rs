//! The schema of a level's objectives, script actions, triggers, dialogue and tips.

use super::IdSource::*;
use super::SiblingRule::Excludes;
use super::ValueShape::*;
use super::level::{AT, RADIUS, REINFORCEMENTS};
use super::{FieldSchema, ValueShape, VariantSchema, list, optional, required, with_default};

pub(super) const WHEN: FieldSchema = list("when", &Pick(Conditions), r#""""#);
pub(super) const FLAG: ValueShape = Pick(Flags);
pub(super) const LINE: ValueShape = Pick(Own("dialogue"));
const NEXT: FieldSchema = optional("next", LINE, r#""""#);
const UNIT: FieldSchema = required("unit", Pick(Labels));
const STATUS: FieldSchema = required("id", Pick(Statuses));
const ROUNDS: FieldSchema = required("rounds", Whole(1, 1000));

const DEEDS: FieldSchema = list("deeds", &DEED, r#"Set("")"#);
pub(super) const DEED: ValueShape = OneOf(&[
    VariantSchema(r#"Set("")"#, &[required("0", FLAG)]),
    VariantSchema(r#"Clear("")"#, &[required("0", FLAG)]),
    VariantSchema(r#"Unlock("")"#, &[required("0", FLAG)]),
    VariantSchema("Open((0, 0))", &[required("0", Cell)]),
    VariantSchema(
        "Walk(person: (0, 0), to: (0, 0))",
        &[required("person", Cell), required("to", Cell)],
    ),
    VariantSchema("Give(Points(1))", &[required("0", REWARD)]),
    VariantSchema(
        r#"Fight([(kind: "draugr", at: (0, 0), count: 4)])"#,
        &[required("0", REINFORCEMENTS)],
    ),
    VariantSchema(r#"Talk("")"#, &[required("0", LINE)]),
    VariantSchema("Win", &[]),
    VariantSchema("Lose", &[]),
    VariantSchema(
        r#"Damage(unit: "", amount: 2)"#,
        &[UNIT, required("amount", Whole(0, 1000))],
    ),
    VariantSchema(
        r#"Status(unit: "", id: "warded")"#,
        &[UNIT, STATUS, optional("rounds", ROUNDS.shape, "2")],
    ),
    VariantSchema(r#"Cure(unit: "", id: "warded")"#, &[UNIT, STATUS]),
    VariantSchema(
        r#"Send(unit: "", to: (0, 0))"#,
        &[UNIT, required("to", Cell)],
    ),
]);
const TRIGGER_EVENT: ValueShape = OneOf(&[
    VariantSchema("Round(2)", &[required("0", ROUNDS.shape)]),
    VariantSchema(r#"Falls("")"#, &[required("0", Pick(Labels))]),
    VariantSchema(
        r#"Wounded(unit: "", below: 50)"#,
        &[UNIT, required("below", Whole(1, 100))],
    ),
    VariantSchema(r#"Reaches(unit: "", at: (0, 0))"#, &[UNIT, AT, RADIUS]),
    VariantSchema("Victory", &[]),
]);

const REWARD: ValueShape = OneOf(&[
    VariantSchema("Points(1)", &[required("0", Whole(0, 100))]),
    VariantSchema(r#"Skill("mend")"#, &[required("0", Pick(Skills))]),
    VariantSchema("Health", &[]),
    VariantSchema(r#"Relic("wolf_tooth")"#, &[required("0", Pick(Relics))]),
]);

pub(super) const OBJECTIVE: ValueShape = OneOf(&[
    VariantSchema("DefeatAll", &[]),
    VariantSchema("Banners", &[]),
    VariantSchema("Survive(rounds: 8)", &[ROUNDS]),
    VariantSchema("ReachExit(at: (1, 1))", &[AT, RADIUS]),
    VariantSchema("Roam", &[]),
    VariantSchema(r#"Slay("")"#, &[required("0", Pick(Labels))]),
    VariantSchema(r#"Protect("")"#, &[required("0", Pick(Labels))]),
    VariantSchema(r#"Escort(unit: "", at: (0, 0))"#, &[UNIT, AT, RADIUS]),
    VariantSchema("Hold(at: (0, 0), rounds: 3)", &[AT, RADIUS, ROUNDS]),
]);

pub(super) const DIALOGUE_LINE: ValueShape = Record(&[
    required("id", Text),
    WHEN,
    optional("speaker", Text, r#""A voice""#),
    required("text", Paragraph),
    DEEDS,
    list(
        "choices",
        &Record(&[required("text", Paragraph), WHEN, DEEDS, NEXT]),
        r#"(text: "Yes.")"#,
    ),
    NEXT,
]);

pub(super) const TIP_CONDITION: ValueShape = OneOf(&[
    VariantSchema("Start", &[]),
    VariantSchema("Round(from: 2)", &[required("from", Whole(1, 999))]),
    VariantSchema("Moved", &[]),
    VariantSchema("FoeInReach", &[]),
    VariantSchema("Wounded", &[]),
    VariantSchema("BannerNear(cells: 6)", &[required("cells", Whole(1, 64))]),
    VariantSchema("Marked", &[]),
    VariantSchema("Cleared", &[]),
]);

/// A trigger waits for a place or for an event, and never for both.
pub(super) const TRIGGER: ValueShape = Record(&[
    optional("on", TRIGGER_EVENT, "Round(2)").with_rule(Excludes("at")),
    optional("at", Cell, "(0, 0)").with_rule(Excludes("on")),
    RADIUS,
    WHEN,
    DEEDS,
    with_default("ending", Paragraph, r#""""#),
]);
