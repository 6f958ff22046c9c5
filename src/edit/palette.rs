//! The level editor's palette: what can be put down with a click or a drag.

use std::collections::BTreeSet;

use bevy::math::Vec2;

use super::schema::{LEVEL, ValueShape, VariantSchema};
use super::{MapPosition, RonNode, RonTree, number, quoted, schema};
use crate::content::{Content, Side, UnitKind};
use crate::grid::Cell;

const NEW_PACK_SIZE: u32 = 6;
/// A shorter drag is a click, and leaves a shape at its usual size.
const MIN_DRAG: f32 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PaletteItem {
    pub group: &'static str,
    pub label: String,
    /// The level field that the item goes in.
    field: &'static str,
    /// The item's RON, as if it were put down on `(0, 0)`.
    item: String,
}

impl PaletteItem {
    /// Lists the whole palette, in the order of its groups.
    pub fn all(content: &Content) -> Vec<Self> {
        let mut all = Vec::new();
        let mut add = |group, label: &str, field, item: &str| {
            all.push(Self {
                group,
                label: super::title(label),
                field,
                item: item.into(),
            })
        };
        let kinds = |side| {
            content
                .units
                .iter()
                .filter(move |kind| kind.likely_side() == side)
        };
        for kind in kinds(Side::Party) {
            add(
                "Heroes",
                &kind.name,
                "party",
                &format!("(kind: {}, at: (0, 0))", quoted(kind.id.as_str())),
            );
        }
        for kind in kinds(Side::Enemy) {
            let count = if kind.size > 1 {
                String::new()
            } else {
                format!(", count: {NEW_PACK_SIZE}")
            };
            add(
                "Packs",
                &kind.name,
                "enemies",
                &format!("(kind: {}, at: (0, 0){count})", quoted(kind.id.as_str())),
            );
        }
        let entry = |kind: &UnitKind| format!("(kind: {}, at: (0, 0))", quoted(kind.id.as_str()));
        // A shrine to defend is made like an object, and a friend who fights like a hero.
        for kind in [Side::Ally, Side::Object, Side::Party]
            .into_iter()
            .flat_map(kinds)
        {
            add("Allies", &kind.name, "allies", &entry(kind));
        }
        for kind in kinds(Side::Object) {
            add("Objects", &kind.name, "objects", &entry(kind));
        }
        add("Battle", "Patrol stop", "patrol", "(0, 0)");
        add("Battle", "Ally's goal", "goes_to", "(0, 0)");
        add(
            "Battle",
            "Ground to hold",
            "objectives",
            "(is: Hold(at: (0, 0), rounds: 3))",
        );
        add(
            "Battle",
            "Wave",
            "waves",
            &format!("(when: Round(3), enemies: [{}])", schema::NEW_REINFORCEMENT),
        );
        add("Battle", "Exit", "objective", "ReachExit(at: (0, 0))");
        add("Battle", "Checkpoint", "checkpoints", "(0, 0)");
        for thing in variants(schema::INTERACTABLE_KIND) {
            add(
                "Things",
                thing.name(),
                "things",
                &format!("(is: {}, at: (0, 0))", thing.0),
            );
        }
        add("Things", "Jump", "jumps", "(at: (0, 0), to: (2, 0))");
        add("Things", "Trigger", "triggers", "(at: (0, 0), deeds: [])");
        let is_scenery = |model: &&str| {
            !content
                .units
                .iter()
                .any(|kind| kind.model.as_str() == *model)
                && !variants(schema::INTERACTABLE_KIND)
                    .iter()
                    .any(|thing| thing.name().eq_ignore_ascii_case(model))
        };
        for model in content
            .models
            .iter()
            .map(|model| model.id.as_str())
            .filter(is_scenery)
        {
            add(
                "Props",
                model,
                "props",
                &format!("(model: {}, at: (0, 0))", quoted(model)),
            );
        }
        for (group, field, shape) in [
            ("Shapes", "volumes", schema::VOLUME),
            ("Shapes", "ground", schema::GROUND),
            ("Lights", "lights", schema::LIGHT),
        ] {
            variants(shape)
                .iter()
                .for_each(|it| add(group, it.name(), field, it.0));
        }
        all
    }

    pub fn shapes_the_ground(&self) -> bool {
        self.field == "ground"
    }

    pub fn hint(&self) -> &'static str {
        match self.field {
            "patrol" => "Select a pack, then click each place that it walks to.",
            "goes_to" => "Select an ally, then click the place that it walks to.",
            "volumes" | "ground" => "Drag to draw it.",
            "jumps" => "Drag from where it starts to where it lands.",
            _ => "Click to put it down.",
        }
    }
}

fn variants(shape: ValueShape) -> &'static [VariantSchema] {
    match shape {
        ValueShape::OneOf(variants) => variants,
        _ => &[],
    }
}

impl RonTree {
    /// Puts a palette item down by a drag, and returns its path. A patrol's stop needs its pack to
    /// be `selected`, and a goal its ally.
    pub fn place_item(
        &mut self,
        palette_item: &PaletteItem,
        from: Vec2,
        to: Vec2,
        selected: &str,
    ) -> Option<String> {
        let path = match palette_item.field {
            "patrol" => {
                let pack = Some(MapPosition::owner_of(selected))
                    .filter(|owner| owner.starts_with("enemies."))?;
                let list = format!("{pack}.patrol");
                if self.items(&list).is_empty() {
                    // The pack's own cell is the first stop, so that one click makes a route out
                    // and back.
                    let post = self.get(pack)?.get("at")?.point()?;
                    self.push(&list, &super::pair(post));
                }
                self.push(&list, &palette_item.item)
            }
            "goes_to" => {
                let ally = Some(MapPosition::owner_of(selected))
                    .filter(|owner| owner.starts_with("allies."))?;
                let path = format!("{ally}.goes_to");
                self.set(&path, &palette_item.item);
                path
            }
            "objective" => {
                self.set(palette_item.field, &palette_item.item);
                palette_item.field.into()
            }
            list => self.push(list, &palette_item.item),
        };
        let entry = self.get(&path)?.clone();
        let (far_end, is_a_drag) = (
            ["to", "aim"]
                .into_iter()
                .find(|key| entry.get(key).is_some()),
            from.distance(to) >= MIN_DRAG,
        );
        let [first, last] = [from, to].map(|end| Cell::containing(end).centre());
        if entry.get("size").is_some() && is_a_drag {
            self.set_point(&format!("{path}.at"), first.midpoint(last));
            self.set_point(&format!("{path}.size"), (last - first).abs() + 1.0);
        } else if entry.get("radius").and_then(RonNode::number).is_some() && is_a_drag {
            self.move_near(LEVEL, &path, first);
            self.set(
                &format!("{path}.radius"),
                &number((from.distance(to) * 10.0).round() / 10.0),
            );
        } else if let Some(key) = far_end.filter(|_| is_a_drag) {
            self.move_near(LEVEL, &path, first);
            self.set_point(&format!("{path}.{key}"), last);
        } else {
            self.move_near(
                LEVEL,
                &path,
                if palette_item.field == "props" {
                    to
                } else {
                    last
                },
            );
        }
        if entry.word_at("is") == "Person" {
            self.give_a_line(&path);
        }
        Some(path)
    }

    /// Changes a dialogue line's id. References follow it, unless another line has its old id or
    /// its new one.
    pub fn rename_line(&mut self, line: usize, id: &str) {
        let path = format!("dialogue.{line}.id");
        let old = self.root.word_at(&path);
        let sharing = self
            .items("dialogue")
            .iter()
            .filter(|it| [old, id].contains(&it.word_at("id")));
        let references = if sharing.count() == 1 {
            self.references(LEVEL, "dialogue", old)
        } else {
            Vec::new()
        };
        references
            .iter()
            .chain([&path])
            .for_each(|path| self.set(path, &quoted(id)));
    }

    /// Returns the ids that the level gives its units.
    pub fn unit_ids(&self) -> BTreeSet<String> {
        let mut ids = BTreeSet::new();
        let mut open = vec![&self.root];
        while let Some(node) = open.pop() {
            ids.extend(
                node.get("kind")
                    .and(node.get("id"))
                    .map(|id| id.word.clone()),
            );
            open.extend(&node.children);
        }
        ids
    }

    fn give_a_line(&mut self, person: &str) {
        let is_free = |id: &String| {
            self.items("dialogue")
                .iter()
                .all(|line| line.word_at("id") != id)
        };
        let id = (1..).map(|n: u32| format!("line_{n}")).find(is_free);
        let id = quoted(&id.expect("the names never run out"));
        self.set(&format!("{person}.is.talk"), &id);
        self.push("dialogue", &format!(r#"(id: {id}, text: "Well met.")"#));
    }
}
