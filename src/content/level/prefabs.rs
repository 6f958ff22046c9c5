//! Prefabs: groups of entries that are defined once, in a level or in a file of their own, and placed often.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use serde::Deserialize;

use super::entries::{AllyEntry, EnemyEntry, ObjectEntry};
use super::file::one;
use super::file::{LevelFile, Prop};
use super::interactables::{Interactable, InteractableKind};
use super::lighting::Light;
use super::props::resolve_model;
use super::shaping::{GroundShape, MAX_COORDINATE, Volume};
use crate::content::Version;
use crate::content::asset::{AssetRole, Definition};
use crate::content::cycles::find_cycles;
use crate::content::read::{Aliases, Report};
use crate::content::{Content, Id, limits, unknown};
use crate::grid::Cell;

/// A prefab's definition. Its positions are relative to where it is placed.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prefab {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Prefab>,
    /// The flags and units' ids that each placing has its own of.
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    ground: Vec<GroundShape>,
    #[serde(default)]
    volumes: Vec<Volume>,
    #[serde(default)]
    props: Vec<Prop>,
    #[serde(default)]
    lights: Vec<Light>,
    #[serde(default)]
    enemies: Vec<EnemyEntry>,
    #[serde(default)]
    allies: Vec<AllyEntry>,
    #[serde(default)]
    objects: Vec<ObjectEntry>,
    #[serde(default)]
    things: Vec<Interactable>,
    #[serde(default)]
    place: Vec<Placement>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placement {
    pub prefab: Id<Prefab>,
    pub at: Vec2,
    /// The rotation, in degrees anticlockwise.
    #[serde(default)]
    pub turn: f32,
    #[serde(default = "one")]
    pub scale: f32,
    /// The name that each of the prefab's tags has in this placing. One that is left out gets a name that
    /// no other placing has.
    #[serde(default)]
    pub tags: BTreeMap<String, String>,
}

impl Placement {
    pub fn new(prefab: Id<Prefab>, at: Vec2) -> Self {
        Self {
            prefab,
            at,
            turn: 0.0,
            scale: one(),
            tags: BTreeMap::new(),
        }
    }

    fn check(&self, path: &str, prefab: Option<&Prefab>, report: &mut Report) -> bool {
        let mut fine = report.within(format!("{path}.turn"), self.turn, -360.0..=360.0)
            & report.within(format!("{path}.scale"), self.scale, 0.05..=10.0);
        for axis in 0..2 {
            fine &= report.within(
                format!("{path}.at.{axis}"),
                self.at[axis],
                -MAX_COORDINATE..=MAX_COORDINATE,
            );
        }
        for (prefab, tag) in prefab
            .into_iter()
            .flat_map(|prefab| self.tags.keys().map(move |tag| (prefab, tag)))
        {
            if !prefab.tags.contains(tag) {
                report.error(
                    format!("{path}.tags"),
                    unknown("tag", tag, prefab.tags.iter().map(String::as_str)),
                );
            }
        }
        fine
    }
}

impl Prefab {
    /// Checks what can be checked of a prefab that is not placed. `path` is a prefix for its fields.
    fn check(&self, path: &str, content: &Content, report: &mut Report) {
        for (i, shape) in self.ground.iter().enumerate() {
            report.require(
                !matches!(shape, GroundShape::Mesh { .. }),
                format!("{path}ground.{i}"),
                "a `Mesh` belongs in the level's own `ground`",
            );
        }
        for (i, prop) in self.props.iter().enumerate() {
            resolve_model(
                &prop.model,
                &format!("{path}props.{i}.model"),
                content,
                report,
            );
        }
        let enemies = self.enemies.iter().map(EnemyEntry::group).zip(0..);
        let allies = self.allies.iter().map(AllyEntry::group).zip(0..);
        let objects = self.objects.iter().map(ObjectEntry::group).zip(0..);
        for (group, i) in enemies.chain(allies).chain(objects) {
            content.resolve_kind(
                group.kind,
                group.side,
                format!("{path}{}.{i}.kind", group.side.list()),
                report,
            );
        }
    }
}

impl Definition for Prefab {
    const NOUN: &str = "prefab";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        self.check("", content, report);
        for (i, inner) in self.place.iter().enumerate() {
            let prefab =
                content
                    .prefabs
                    .resolve(&inner.prefab, format!("place.{i}.prefab"), report);
            inner.check(&format!("place.{i}"), prefab, report);
        }
    }
}

/// Where one placing puts a prefab's entries, and what it calls their tags.
#[derive(Clone)]
struct PrefabTransform {
    origin: Vec2,
    turn: f32,
    scale: f32,
    tags: BTreeMap<String, String>,
}

impl PrefabTransform {
    const IDENTITY: Self = Self {
        origin: Vec2::ZERO,
        turn: 0.0,
        scale: 1.0,
        tags: BTreeMap::new(),
    };

    /// Returns the transform of a prefab that is placed within this one.
    fn then(&self, placement: &Placement, prefab: &Prefab) -> Self {
        let origin = self.point(placement.at);
        let name = |tag: &String| match placement.tags.get(tag) {
            Some(given) => self.tags.get(given).unwrap_or(given).clone(),
            None => format!("{tag} at ({}, {})", origin.x, origin.y),
        };
        Self {
            origin,
            turn: (self.turn + placement.turn) % 360.0,
            scale: self.scale * placement.scale,
            tags: prefab
                .tags
                .iter()
                .map(|tag| (tag.clone(), name(tag)))
                .collect(),
        }
    }

    fn rename<T>(&self, id: Option<&mut Id<T>>) {
        if let Some(id) = id
            && let Some(name) = self.tags.get(id.as_str())
        {
            *id = name.as_str().into();
        }
    }

    fn point(&self, local: Vec2) -> Vec2 {
        // y runs down the map, so anticlockwise is the negative way round.
        let turned = Vec2::from_angle(-self.turn.to_radians()).rotate(local * self.scale);
        // A quarter turn must land exactly, or a coordinate ending in .5 could be rounded either
        // way.
        self.origin + (turned * 1024.0).round() / 1024.0
    }

    fn cell(&self, local: Cell) -> Cell {
        Cell::containing(self.point(local.centre()))
    }

    fn put(&self, at: &mut Vec2, turn: Option<&mut f32>) {
        *at = self.point(*at);
        if let Some(turn) = turn {
            *turn = (*turn + self.turn) % 360.0;
        }
    }
}

/// Adds the pieces of every prefab that is placed to the file's own lists.
pub(super) fn expand(
    file: &mut LevelFile,
    content: &Content,
    aliases: &mut Aliases,
    report: &mut Report,
) {
    let (prefabs, placements) = (std::mem::take(&mut file.prefabs), file.place.clone());
    let Some(known) = check(&prefabs, file, content, aliases, report) else {
        return;
    };
    let mut pieces = 0;
    for (i, placement) in placements.iter().enumerate() {
        let placed_at = aliases.resolve(&format!("place.{i}.at"));
        let mut open = vec![(placement, PrefabTransform::IDENTITY)];
        while let Some((placement, outer)) = open.pop() {
            let (prefab, index) = known[&placement.prefab];
            let frame = outer.then(placement, prefab);
            open.extend(
                prefab
                    .place
                    .iter()
                    .rev()
                    .map(|inner| (inner, frame.clone())),
            );
            for (list, before, added) in instantiate(prefab, &frame, file) {
                pieces += added;
                for j in 0..added {
                    let entry = format!("{list}.{}", before + j);
                    aliases.add_place(format!("{entry}.at"), placed_at.clone());
                    // A prefab in a file of its own has no line in this level but the one that places it.
                    match index {
                        Some(index) => aliases.add(entry, format!("prefabs.{index}.{list}.{j}")),
                        None => aliases.add_place(entry, placed_at.clone()),
                    }
                }
            }
            let stops = prefab.enemies.iter().map(|enemy| enemy.patrol.len());
            pieces += 1 + stops.sum::<usize>();
            if pieces > limits::PIECES {
                let most = limits::PIECES;
                let message = format!("the prefabs place more things than the limit of {most}");
                return report.error(aliases.resolve(&format!("place.{i}")).path, message);
            }
        }
    }
}

/// Adds one prefab's entries to the file. Returns each list's name, its length before, and how many
/// entries were added.
fn instantiate(
    prefab: &Prefab,
    frame: &PrefabTransform,
    file: &mut LevelFile,
) -> [(&'static str, usize, usize); 8] {
    fn add<T: Clone>(
        name: &'static str,
        to: &mut Vec<T>,
        pieces: &[T],
        put: impl Fn(&mut T),
    ) -> (&'static str, usize, usize) {
        let before = to.len();
        to.extend_from_slice(pieces);
        to[before..].iter_mut().for_each(put);
        (name, before, pieces.len())
    }

    [
        add(
            "ground",
            &mut file.ground,
            &prefab.ground,
            |shape| match shape {
                GroundShape::Hill { at, radius, height } => {
                    frame.put(at, None);
                    (*radius, *height) = (*radius * frame.scale, *height * frame.scale);
                }
                GroundShape::Plateau {
                    at,
                    turn,
                    size,
                    height,
                }
                | GroundShape::Ramp {
                    at,
                    turn,
                    size,
                    height,
                } => {
                    frame.put(at, Some(turn));
                    (*size, *height) = (*size * frame.scale, *height * frame.scale);
                }
                GroundShape::Mesh { .. } => {}
            },
        ),
        add(
            "volumes",
            &mut file.volumes,
            &prefab.volumes,
            |volume| match volume {
                Volume::Sphere { at, radius, .. } => {
                    frame.put(at, None);
                    *radius *= frame.scale;
                }
                Volume::Box { at, turn, size, .. } => {
                    frame.put(at, Some(turn));
                    *size *= frame.scale;
                }
            },
        ),
        add("props", &mut file.props, &prefab.props, |prop| {
            frame.put(&mut prop.at, Some(&mut prop.turn));
            (prop.scale, prop.lift) = (prop.scale * frame.scale, prop.lift * frame.scale);
        }),
        add(
            "lights",
            &mut file.lights,
            &prefab.lights,
            |light| match light {
                Light::Directional { .. } => {}
                Light::Point {
                    at, lift, range, ..
                } => {
                    (*at, *lift, *range) =
                        (frame.point(*at), *lift * frame.scale, *range * frame.scale)
                }
                Light::Spot {
                    at,
                    aim,
                    lift,
                    range,
                    ..
                } => {
                    (*at, *aim) = (frame.point(*at), frame.point(*aim));
                    (*lift, *range) = (*lift * frame.scale, *range * frame.scale);
                }
            },
        ),
        add("enemies", &mut file.enemies, &prefab.enemies, |enemy| {
            frame.rename(enemy.id.as_mut());
            for cell in enemy.patrol.iter_mut().chain([&mut enemy.at]) {
                *cell = frame.cell(*cell);
            }
        }),
        add("allies", &mut file.allies, &prefab.allies, |ally| {
            frame.rename(ally.id.as_mut());
            for cell in ally.goes_to.iter_mut().chain([&mut ally.at]) {
                *cell = frame.cell(*cell);
            }
        }),
        add("objects", &mut file.objects, &prefab.objects, |object| {
            frame.rename(object.id.as_mut());
            object.at = frame.cell(object.at)
        }),
        add("things", &mut file.things, &prefab.things, |thing| {
            if let InteractableKind::Lever { sets }
            | InteractableKind::Plate { sets }
            | InteractableKind::Brazier { sets: Some(sets) } = &mut thing.is
            {
                frame.rename(Some(sets));
            }
            thing.when = thing.when.renamed(&frame.tags);
            let mut corner = thing.at.centre();
            thing.at = frame.cell(thing.at);
            thing.turn = (thing.turn + frame.turn) % 360.0;
            if let InteractableKind::Platform { by, size, .. } = &mut thing.is {
                // After a turn, a different corner of the platform is the top left one.
                corner += f32::from(size.saturating_sub(1)) / frame.scale;
                thing.at = Cell::containing(frame.point(corner).min(thing.at.centre()));
                *by = PrefabTransform {
                    origin: Vec2::ZERO,
                    ..frame.clone()
                }
                .point(by.as_vec2())
                .round()
                .as_ivec2();
            }
        }),
    ]
}

/// The prefabs that a level can place, each with its index if it is one of the level's own.
type KnownPrefabs<'a> = BTreeMap<&'a Id<Prefab>, (&'a Prefab, Option<usize>)>;

/// Checks the level's own prefabs, placed or not, and every placing. Returns the prefabs if all can be placed.
fn check<'a>(
    own: &'a [Prefab],
    file: &LevelFile,
    content: &'a Content,
    aliases: &Aliases,
    report: &mut Report,
) -> Option<KnownPrefabs<'a>> {
    let mut known: KnownPrefabs = content
        .prefabs
        .iter()
        .map(|prefab| (&prefab.id, (prefab, None)))
        .collect();
    let placed = file.place.iter().enumerate();
    let mut placements: Vec<_> = placed
        .map(|(i, placement)| (placement, aliases.resolve(&format!("place.{i}")).path))
        .collect();
    for (i, prefab) in own.iter().enumerate() {
        if let Some((_, Some(_))) = known.insert(&prefab.id, (prefab, Some(i))) {
            report.error(
                format!("prefabs.{i}.id"),
                format!("another prefab is already called `{}`", prefab.id),
            );
        }
        prefab.check(&format!("prefabs.{i}."), content, report);
        let inner = prefab.place.iter().enumerate();
        placements
            .extend(inner.map(|(j, placement)| (placement, format!("prefabs.{i}.place.{j}"))));
    }

    let mut fine = true;
    for (placement, path) in &placements {
        fine &= placement.check(path, known.get(&placement.prefab).map(|it| it.0), report);
    }
    let named = placements
        .iter()
        .map(|(placement, path)| (&placement.prefab, format!("{path}.prefab")));
    for (id, path) in named.chain(file.legend.prefabs()) {
        fine &= known.contains_key(id);
        if !known.contains_key(id) {
            report.unknown_id(path, "prefab", id, known.keys().copied());
        }
    }
    let holds = known
        .values()
        .flat_map(|(prefab, _)| prefab.place.iter().map(|inner| (&prefab.id, &inner.prefab)));
    for (id, way) in find_cycles(holds) {
        let path = known[id]
            .1
            .map_or("place".into(), |i| format!("prefabs.{i}.place"));
        report.error(path, format!("the prefab `{id}` places itself{way}"));
        fine = false;
    }
    fine.then_some(known)
}
