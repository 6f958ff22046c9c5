//! Prefabs: groups of entries that a level defines once, and places as often as it likes.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use serde::Deserialize;

use super::entries::{AllyEntry, EnemyEntry, ObjectEntry};
use super::file::{LevelFile, Prop};
use super::interactables::{Interactable, InteractableKind};
use super::lighting::Light;
use super::props::resolve_model;
use super::shaping::{GroundShape, MAX_COORDINATE, Volume};
use crate::content::cycles::find_cycles;
use crate::content::read::{Aliases, Report};
use crate::content::{Content, Id, limits, unknown};
use crate::grid::Cell;

/// A prefab's definition. Its positions are relative to where it is placed.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prefab {
    id: Id<Prefab>,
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
}

#[derive(Clone, Copy, Default)]
struct PrefabTransform {
    origin: Vec2,
    turn: f32,
}

impl PrefabTransform {
    fn point(self, local: Vec2) -> Vec2 {
        // y runs down the map, so anticlockwise is the negative way round.
        let turned = Vec2::from_angle(-self.turn.to_radians()).rotate(local);
        // A quarter turn must land exactly, or a coordinate ending in .5 could be rounded either
        // way.
        self.origin + (turned * 1024.0).round() / 1024.0
    }

    fn cell(self, local: Cell) -> Cell {
        Cell::containing(self.point(local.centre()))
    }

    fn put(self, at: &mut Vec2, turn: Option<&mut f32>) {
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
    let Some(ids) = check(&prefabs, file, content, aliases, report) else {
        return;
    };
    let mut pieces = 0;
    for (i, placement) in placements.iter().enumerate() {
        let placed_at = aliases.resolve(&format!("place.{i}.at"));
        let mut open = vec![(placement, PrefabTransform::default())];
        while let Some((placement, outer)) = open.pop() {
            let frame = PrefabTransform {
                origin: outer.point(placement.at),
                turn: (outer.turn + placement.turn) % 360.0,
            };
            let index = ids[&placement.prefab];
            let prefab = &prefabs[index];
            open.extend(prefab.place.iter().rev().map(|inner| (inner, frame)));
            for (list, before, added) in instantiate(prefab, frame, file) {
                pieces += added;
                for j in 0..added {
                    let entry = format!("{list}.{}", before + j);
                    aliases.add_place(format!("{entry}.at"), placed_at.clone());
                    aliases.add(entry, format!("prefabs.{index}.{list}.{j}"));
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
    frame: PrefabTransform,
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
                GroundShape::Hill { at, .. } => frame.put(at, None),
                GroundShape::Plateau { at, turn, .. } | GroundShape::Ramp { at, turn, .. } => {
                    frame.put(at, Some(turn))
                }
            },
        ),
        add(
            "volumes",
            &mut file.volumes,
            &prefab.volumes,
            |volume| match volume {
                Volume::Sphere { at, .. } => frame.put(at, None),
                Volume::Box { at, turn, .. } => frame.put(at, Some(turn)),
            },
        ),
        add("props", &mut file.props, &prefab.props, |prop| {
            frame.put(&mut prop.at, Some(&mut prop.turn))
        }),
        add(
            "lights",
            &mut file.lights,
            &prefab.lights,
            |light| match light {
                Light::Directional { .. } => {}
                Light::Point { at, .. } => frame.put(at, None),
                Light::Spot { at, aim, .. } => (*at, *aim) = (frame.point(*at), frame.point(*aim)),
            },
        ),
        add("enemies", &mut file.enemies, &prefab.enemies, |enemy| {
            for cell in enemy.patrol.iter_mut().chain([&mut enemy.at]) {
                *cell = frame.cell(*cell);
            }
        }),
        add("allies", &mut file.allies, &prefab.allies, |ally| {
            for cell in ally.goes_to.iter_mut().chain([&mut ally.at]) {
                *cell = frame.cell(*cell);
            }
        }),
        add("objects", &mut file.objects, &prefab.objects, |object| {
            object.at = frame.cell(object.at)
        }),
        add("things", &mut file.things, &prefab.things, |thing| {
            let mut corner = thing.at.centre();
            thing.at = frame.cell(thing.at);
            thing.turn = (thing.turn + frame.turn) % 360.0;
            if let InteractableKind::Platform { by, size, .. } = &mut thing.is {
                // After a turn, a different corner of the platform is the top left one.
                corner += f32::from(size.saturating_sub(1));
                thing.at = Cell::containing(frame.point(corner).min(thing.at.centre()));
                *by = PrefabTransform {
                    origin: Vec2::ZERO,
                    ..frame
                }
                .point(by.as_vec2())
                .round()
                .as_ivec2();
            }
        }),
    ]
}

/// Checks every prefab, placed or not. Returns each prefab's index by id, if all can be placed.
fn check(
    prefabs: &[Prefab],
    file: &LevelFile,
    content: &Content,
    aliases: &Aliases,
    report: &mut Report,
) -> Option<BTreeMap<Id<Prefab>, usize>> {
    let (mut ids, mut fine) = (BTreeMap::new(), true);
    let placed = file.place.iter().enumerate();
    let mut placements: Vec<_> = placed
        .map(|(i, placement)| (placement, aliases.resolve(&format!("place.{i}")).path))
        .collect();
    for (i, prefab) in prefabs.iter().enumerate() {
        let path = format!("prefabs.{i}");
        if ids.insert(prefab.id.clone(), i).is_some() {
            let message = format!("another prefab is already called `{}`", prefab.id);
            report.error(format!("{path}.id"), message);
        }
        for (j, prop) in prefab.props.iter().enumerate() {
            resolve_model(
                &prop.model,
                &format!("{path}.props.{j}.model"),
                content,
                report,
            );
        }
        let enemies = prefab.enemies.iter().map(EnemyEntry::group).zip(0..);
        let allies = prefab.allies.iter().map(AllyEntry::group).zip(0..);
        let objects = prefab.objects.iter().map(ObjectEntry::group).zip(0..);
        for (group, j) in enemies.chain(allies).chain(objects) {
            content.resolve_kind(
                group.kind,
                group.side,
                format!("{path}.{}.{j}.kind", group.side.list()),
                report,
            );
        }
        let inner = prefab.place.iter().enumerate();
        placements.extend(inner.map(|(j, placement)| (placement, format!("{path}.place.{j}"))));
    }
    for (placement, path) in &placements {
        fine &= report.within(format!("{path}.turn"), placement.turn, -360.0..=360.0);
        for axis in 0..2 {
            fine &= report.within(
                format!("{path}.at.{axis}"),
                placement.at[axis],
                -MAX_COORDINATE..=MAX_COORDINATE,
            );
        }
    }
    let named = placements.iter();
    let named = named.map(|(placement, path)| (&placement.prefab, format!("{path}.prefab")));
    for (id, path) in named.chain(file.legend.prefabs()) {
        fine &= ids.contains_key(id);
        if !ids.contains_key(id) && !report.is_full() {
            report.error(
                path,
                unknown("prefab", id.as_str(), ids.keys().map(Id::as_str)),
            );
        }
    }
    let holds = prefabs.iter().flat_map(|prefab| {
        let inner = prefab.place.iter();
        inner.map(|inner| (&prefab.id, &inner.prefab))
    });
    for (id, way) in find_cycles(holds) {
        let message = format!("the prefab `{id}` places itself{way}");
        report.error(format!("prefabs.{}.place", ids[id]), message);
        fine = false;
    }
    fine.then_some(ids)
}
