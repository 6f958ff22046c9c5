//! The legend: expands the letters in a level's map into the entries that they stand for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};

use super::entries::{AllyEntry, EnemyEntry, HeroEntry, ObjectEntry};
use super::file::{LevelFile, Prop, one};
use super::interactables::{Interactable, InteractableKind};
use super::map::MapRows;
use super::prefabs::{Placement, Prefab};
use super::props::resolve_model;
use crate::content::read::{Aliases, Report};
use crate::content::{
    Content, DialogueLine, Feat, Flags, Id, Model, Relic, Side, Skill, UnitKind, UnitLabel, limits,
};
use crate::grid::{Cell, Terrain};

/// A legend's entries in the file's order. A key that is given twice is kept, so that it can be
/// reported.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend(Vec<(String, LegendEntry)>);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename = "Meaning", default, deny_unknown_fields)]
struct LegendEntry {
    kind: Option<Id<UnitKind>>,
    prop: Option<Id<Model>>,
    prefab: Option<Id<Prefab>>,
    thing: Option<InteractableKind>,
    when: Option<Flags>,
    /// The terrain under the letter.
    on: Option<Terrain>,
    turn: Option<f32>,
    scale: Option<f32>,
    count: Option<u64>,
    alert: Option<bool>,
    patrol: Option<Vec<Cell>>,
    health: Option<u32>,
    skills: Option<Vec<Id<Skill>>>,
    feats: Option<Vec<Id<Feat>>>,
    relics: Option<Vec<Id<Relic>>>,
    guest: Option<bool>,
    /// The side of a `kind`, which is otherwise an enemy if it has a brain and a hero if it has none.
    side: Option<LegendSide>,
    id: Option<Id<UnitLabel>>,
    name: Option<Arc<str>>,
    goes_to: Option<Cell>,
    talk: Option<Id<DialogueLine>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum LegendSide {
    Party,
    Ally,
    Object,
    Enemy,
}

impl LegendEntry {
    fn hero(&self, at: Cell) -> HeroEntry {
        let it = self.clone();
        HeroEntry {
            kind: it.kind.unwrap_or_default(),
            at,
            health: it.health,
            skills: it.skills,
            feats: it.feats.unwrap_or_default(),
            relics: it.relics.unwrap_or_default(),
            guest: it.guest.unwrap_or_default(),
            id: it.id,
            name: it.name,
        }
    }

    /// Adds the unit that the letter stands for to its side's list, and returns the list's length.
    fn add_unit(&self, side: Side, at: Cell, file: &mut LevelFile) -> usize {
        fn push<T>(list: &mut Vec<T>, entry: T) -> usize {
            list.push(entry);
            list.len()
        }
        let Self {
            id,
            name,
            goes_to,
            talk,
            ..
        } = self.clone();
        let (kind, count) = (
            self.kind.clone().unwrap_or_default(),
            self.count.unwrap_or_else(one),
        );
        let (alert, patrol) = (
            self.alert.unwrap_or_default(),
            self.patrol.clone().unwrap_or_default(),
        );
        match side {
            Side::Party => push(&mut file.party, self.hero(at)),
            Side::Enemy => push(
                &mut file.enemies,
                EnemyEntry {
                    kind,
                    at,
                    count,
                    alert,
                    patrol,
                    id,
                    name,
                },
            ),
            Side::Ally => push(
                &mut file.allies,
                AllyEntry {
                    kind,
                    at,
                    count,
                    goes_to,
                    talk,
                    id,
                    name,
                },
            ),
            Side::Object => push(
                &mut file.objects,
                ObjectEntry {
                    kind,
                    at,
                    count,
                    id,
                    name,
                },
            ),
        }
    }
}

impl Legend {
    pub(super) fn is_in_use(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns the prefabs that the legend names, each with its field path.
    pub(super) fn prefabs(&self) -> impl Iterator<Item = (&Id<Prefab>, String)> {
        let items = self.0.iter().enumerate();
        items.filter_map(|(i, (_, it))| Some((it.prefab.as_ref()?, format!("legend.{i}.prefab"))))
    }
}

/// Replaces each letter in the map with terrain, and adds what it stood for to the file's lists.
pub(super) fn expand(
    file: &mut LevelFile,
    content: &Content,
    aliases: &mut Aliases,
    report: &mut Report,
) {
    let legend = file.legend.clone();
    let Some(drawn) = take_letters(file, &letters(&legend, report), report) else {
        return;
    };
    // Enemies drawn as letters come first, or a listed entry's `count` could fill their cells.
    let listed = std::mem::take(&mut file.enemies);
    for (i, (_, item)) in legend.0.iter().enumerate() {
        let path = format!("legend.{i}");
        let side = check(item, &path, content, report);
        for (at, row, column) in drawn.get(&i).into_iter().flatten().copied() {
            let (turn, scale) = (item.turn.unwrap_or(0.0), item.scale.unwrap_or(1.0));
            let (list, length) = match (item.clone(), side) {
                (_, Some(side)) => (side.list(), item.add_unit(side, at, file)),
                (
                    LegendEntry {
                        prop: Some(model), ..
                    },
                    _,
                ) => {
                    file.props.push(Prop {
                        turn,
                        scale,
                        ..Prop::new(model, at.centre())
                    });
                    ("props", file.props.len())
                }
                (
                    LegendEntry {
                        prefab: Some(prefab),
                        ..
                    },
                    _,
                ) => {
                    file.place.push(Placement {
                        turn,
                        scale,
                        ..Placement::new(prefab, at.centre())
                    });
                    ("place", file.place.len())
                }
                (
                    LegendEntry {
                        thing: Some(is),
                        when,
                        ..
                    },
                    _,
                ) => {
                    let when = when.unwrap_or_default();
                    file.things.push(Interactable {
                        is,
                        at,
                        turn,
                        name: None,
                        model: None,
                        when,
                    });
                    ("things", file.things.len())
                }
                _ => break,
            };
            let entry = format!("{list}.{}", length - 1);
            aliases.add_character(format!("{entry}.at"), format!("map.{row}"), column);
            aliases.add(format!("{entry}.model"), format!("{path}.prop"));
            aliases.add(format!("{entry}.is"), format!("{path}.thing"));
            aliases.add(entry, path.clone());
        }
    }
    for i in (0..listed.len()).filter(|_| !file.enemies.is_empty()) {
        aliases.add(
            format!("enemies.{}", file.enemies.len() + i),
            format!("enemies.{i}"),
        );
    }
    file.enemies.extend(listed);
}

/// Maps each valid letter to the index of its entry.
fn letters(legend: &Legend, report: &mut Report) -> BTreeMap<char, usize> {
    let mut letters = BTreeMap::new();
    for (i, (key, _)) in legend.0.iter().enumerate() {
        let fault = match key.parse::<char>() {
            Ok(letter) if letter.is_whitespace() => "a space cannot stand for anything".into(),
            Ok(letter) if Terrain::from_glyph(letter).is_some() => {
                format!("`{letter}` already means terrain; choose a letter")
            }
            Ok(letter) if letters.insert(letter, i).is_some() => {
                format!("`{letter}` is in the legend twice")
            }
            Ok(_) => continue,
            Err(_) => "a key of the legend is one character, such as 'd'".into(),
        };
        report.error(format!("legend.{i}"), fault);
    }
    letters
}

/// Takes the letters out of the map. Returns where each entry was drawn: the cell, and the row and
/// column in the file.
fn take_letters(
    file: &mut LevelFile,
    letters: &BTreeMap<char, usize>,
    report: &mut Report,
) -> Option<BTreeMap<usize, Vec<(Cell, usize, usize)>>> {
    let (mut drawn, mut count) = (BTreeMap::<_, Vec<_>>::new(), 0);
    let skipped = MapRows::new("map", &file.map).skipped;
    for (i, row) in file
        .map
        .iter_mut()
        .enumerate()
        .filter(|_| !letters.is_empty())
    {
        let indent = row.chars().take_while(|c| c.is_whitespace()).count();
        let mut terrain = |(column, glyph): (usize, char)| {
            let Some(&item) = letters.get(&glyph) else {
                return glyph;
            };
            count += 1;
            if count <= limits::PIECES {
                let at = Cell::new((column - indent) as i32, (i - skipped) as i32);
                drawn.entry(item).or_default().push((at, i, column));
            }
            file.legend.0[item].1.on.unwrap_or(Terrain::Floor).glyph()
        };
        *row = row.chars().enumerate().map(&mut terrain).collect();
    }
    if count > limits::PIECES {
        let most = limits::PIECES;
        report.error(
            "map",
            format!("the map has more letters than the limit of {most}"),
        );
        return None;
    }
    Some(drawn)
}

/// Checks an entry, whether or not the map uses it. Returns the side if the entry is a unit.
fn check(item: &LegendEntry, path: &str, content: &Content, report: &mut Report) -> Option<Side> {
    let given = [
        item.kind.is_some(),
        item.prop.is_some(),
        item.prefab.is_some(),
        item.thing.is_some(),
    ];
    if given.into_iter().filter(|&is_given| is_given).count() != 1 {
        report.error(
            path,
            "a letter stands for one `kind`, `prop`, `prefab` or `thing`",
        );
        return None;
    }
    report.require(
        item.when.is_none() || item.thing.is_some(),
        format!("{path}.when"),
        "`when` is only for a thing",
    );
    if let Some(model) = &item.prop {
        resolve_model(model, &format!("{path}.prop"), content, report);
    }
    let side = match &item.kind {
        Some(kind) => {
            let kind = content
                .units
                .resolve(kind, format!("{path}.kind"), report)?;
            Some(item.side.map_or(kind.default_side(), |side| match side {
                LegendSide::Party => Side::Party,
                LegendSide::Ally => Side::Ally,
                LegendSide::Object => Side::Object,
                LegendSide::Enemy => Side::Enemy,
            }))
        }
        None => None,
    };
    item.hero(Cell::default())
        .character()
        .check_ids(path, content, report);
    let only = |wanted: Side| (side == Some(wanted), wanted.noun());
    let any_unit = (side.is_some(), "a `kind`");
    for (field, is_given, (suits, whom)) in [
        (
            "turn",
            item.turn.is_some(),
            (side.is_none(), "a prop, a prefab or a thing"),
        ),
        (
            "scale",
            item.scale.is_some(),
            (
                item.prop.is_some() || item.prefab.is_some(),
                "a prop or a prefab",
            ),
        ),
        (
            "count",
            item.count.is_some(),
            (
                side.is_some_and(|side| side != Side::Party),
                "an enemy, an ally or an object",
            ),
        ),
        ("alert", item.alert.is_some(), only(Side::Enemy)),
        ("patrol", item.patrol.is_some(), only(Side::Enemy)),
        ("health", item.health.is_some(), only(Side::Party)),
        ("skills", item.skills.is_some(), only(Side::Party)),
        ("feats", item.feats.is_some(), only(Side::Party)),
        ("relics", item.relics.is_some(), only(Side::Party)),
        ("guest", item.guest.is_some(), only(Side::Party)),
        ("goes_to", item.goes_to.is_some(), only(Side::Ally)),
        ("talk", item.talk.is_some(), only(Side::Ally)),
        ("side", item.side.is_some(), any_unit),
        ("id", item.id.is_some(), any_unit),
        ("name", item.name.is_some(), any_unit),
    ] {
        if is_given && !suits {
            report.error(
                format!("{path}.{field}"),
                format!("`{field}` is only for {whom}"),
            );
        }
    }
    side
}

impl<'de> Deserialize<'de> for Legend {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Entries;

        impl<'de> Visitor<'de> for Entries {
            type Value = Legend;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("letters and their meanings, such as {'d': \"draugr\"}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Legend, A::Error> {
                let mut entries = Vec::new();
                while let Some((LegendKey(key), Shorthand(item))) = map.next_entry()? {
                    entries.push((key, item));
                }
                Ok(Legend(entries))
            }
        }

        reader.deserialize_map(Entries)
    }
}

/// A legend's key, in single or double quotes.
struct LegendKey(String);

impl<'de> Deserialize<'de> for LegendKey {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Quoted;

        impl Visitor<'_> for Quoted {
            type Value = LegendKey;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a letter in quotes, such as 'd'")
            }

            fn visit_str<E>(self, text: &str) -> Result<LegendKey, E> {
                Ok(LegendKey(text.to_owned()))
            }
        }

        reader.deserialize_any(Quoted)
    }
}

/// A legend entry, or just a unit kind as shorthand for one. Serde's `untagged` would spoil the
/// error messages.
struct Shorthand(LegendEntry);

impl<'de> Deserialize<'de> for Shorthand {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = LegendEntry;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a kind such as \"draugr\", or (kind: \"draugr\", alert: true)")
            }

            fn visit_str<E>(self, kind: &str) -> Result<LegendEntry, E> {
                let kind = Some(kind.into());
                Ok(LegendEntry {
                    kind,
                    ..LegendEntry::default()
                })
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<LegendEntry, A::Error> {
                LegendEntry::deserialize(MapAccessDeserializer::new(fields))
            }
        }

        reader.deserialize_any(Either).map(Self)
    }
}
