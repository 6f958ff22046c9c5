//! A world: checked, with every place and level resolved.

mod encounters;
mod events;
mod file;
mod warbands;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use bevy::math::Vec2;
use encounters::Encounter;
pub(crate) use events::{EventChoice, RoadAction, RoadEvent};
pub(crate) use file::{Generated, RoadKind, SceneryFeature, WorldFile};
use file::{LocationEntry, RoadEntry};
use image::RgbImage;
use serde::{Deserialize, Serialize};
pub(crate) use warbands::Warband;

use super::cycles::find_cycles;
use super::gltf::{ReferencedFiles, decode_image};
use super::read::{Diagnostics, Report, Source};
use super::{Content, Id, Level, ModelRole, limits, unknown};
use crate::content::{Flag, Model, Relic, Skill, UnitKind};

/// The hours that pass in a second of travel, in a world that gives no `pace`.
const DEFAULT_PACE: f64 = 4.0;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(transparent)]
pub(crate) struct LocationId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct RoadId(pub usize);

#[derive(Debug)]
pub(crate) struct WorldMap {
    pub name: String,
    pub author: String,
    pub about: String,
    pub picture: Option<String>,
    pub opening: String,
    pub ending: String,
    pub start: LocationId,
    pub party: Vec<Id<UnitKind>>,
    pub unlearnt: Vec<Id<Skill>>,
    pub relics: Vec<Id<Relic>>,
    /// The hours that pass in a second of travel.
    pub pace: f64,
    pub growth: u32,
    pub night_danger: f64,
    pub locations: Vec<Location>,
    pub roads: Vec<Road>,
    pub scenery: Vec<SceneryFeature>,
    pub provisions: Option<u32>,
    pub rewards: Vec<Id<Relic>>,
    pub warbands: Vec<Warband>,
    pub events: Vec<RoadEvent>,
    pub permadeath: bool,
    pub generated: Option<Generated>,
    /// The world's levels, keyed by the names that it gives them.
    pub levels: BTreeMap<String, Arc<Level>>,
    pub source: Source,
}

#[derive(Debug)]
pub(crate) struct Location {
    pub id: Id<Location>,
    pub name: String,
    pub about: String,
    pub at: Vec2,
    /// A location with a level is a site.
    pub level: Option<Arc<Level>>,
    pub landmark: Id<Model>,
    pub optional: bool,
    pub after: Vec<LocationId>,
    /// The index among the world's events.
    pub event: Option<usize>,
    pub is_a_village: bool,
}

#[derive(Debug)]
pub(crate) struct Road {
    pub from: LocationId,
    pub to: LocationId,
    /// The control points of the spline, with both ends.
    pub points: Vec<Vec2>,
    pub kind: RoadKind,
    pub speed: f64,
    pub encounters: Vec<Encounter>,
    pub locked: Option<Id<Flag>>,
}

/// Finds and reads a level by the name that a world gives it. `Ok(None)` is a level with errors of
/// its own, and `Err` says why there is none.
pub(crate) type FindLevel<'a> =
    dyn FnMut(&str, &mut Diagnostics) -> Result<Option<Arc<Level>>, String> + 'a;

impl WorldMap {
    pub fn read(
        source: &Source,
        content: &Content,
        find_level: &mut FindLevel,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let file: WorldFile = diagnostics.keep(source.parse())?;
        let mut reader = WorldReader {
            content,
            find_level,
            diagnostics,
            report: Report::default(),
            ids: BTreeMap::new(),
            event_ids: BTreeMap::new(),
            battleground: None,
            names_a_battleground: file.battleground.is_some(),
            levels: BTreeMap::new(),
        };
        let world = reader.world(file, source);
        let fine = reader.report.finish(source, diagnostics) && !diagnostics.has_errors();
        world.filter(|_| fine)
    }

    /// Reads the world's picture from its folder, if it names one.
    pub(super) fn read_picture(
        &self,
        files: &mut ReferencedFiles,
    ) -> Option<Result<RgbImage, String>> {
        let name = self.picture.as_ref()?.replace('\\', "/");
        let decode =
            |bytes: Vec<u8>| decode_image(&bytes).map_err(|fault| format!("`{name}` {fault}"));
        Some(files.read(name.as_ref()).and_then(decode))
    }

    /// Returns the picture of a world whose file is still where it was read from.
    pub fn picture(&self) -> Option<RgbImage> {
        let mut files = ReferencedFiles {
            folder: Path::new(&self.source.name).parent(),
            requested: &mut Vec::new(),
        };
        self.read_picture(&mut files)?.ok()
    }

    pub fn find(&self, id: &Id<Location>) -> Option<LocationId> {
        self.location_ids()
            .find(|&location| self[location].id == *id)
    }

    pub fn location_ids(&self) -> impl Iterator<Item = LocationId> + use<> {
        (0..self.locations.len()).map(LocationId)
    }

    /// Returns the sites that must be cleared to win.
    pub fn required_sites(&self) -> impl Iterator<Item = LocationId> {
        self.sites().filter(|&id| !self[id].optional)
    }

    pub fn sites(&self) -> impl Iterator<Item = LocationId> {
        self.location_ids().filter(|&id| self[id].level.is_some())
    }
}

impl Index<LocationId> for WorldMap {
    type Output = Location;

    fn index(&self, id: LocationId) -> &Location {
        &self.locations[id.0]
    }
}

impl Index<RoadId> for WorldMap {
    type Output = Road;

    fn index(&self, id: RoadId) -> &Road {
        &self.roads[id.0]
    }
}

struct WorldReader<'a, 'f> {
    content: &'a Content,
    find_level: &'a mut FindLevel<'f>,
    diagnostics: &'a mut Diagnostics,
    report: Report,
    ids: BTreeMap<Id<Location>, LocationId>,
    event_ids: BTreeMap<Id<RoadEvent>, usize>,
    /// The level is `None` if it has failed to load.
    battleground: Option<Arc<Level>>,
    names_a_battleground: bool,
    levels: BTreeMap<String, Arc<Level>>,
}

impl WorldReader<'_, '_> {
    fn world(&mut self, file: WorldFile, source: &Source) -> Option<WorldMap> {
        if file.locations.len() > limits::LOCATIONS {
            self.report.error(
                "locations",
                format!(
                    "there are more locations than the limit of {}",
                    limits::LOCATIONS
                ),
            );
            return None;
        }
        if file
            .roads
            .iter()
            .map(|road| road.via.len() + 2)
            .sum::<usize>()
            > limits::ROAD_POINTS
        {
            self.report.error(
                "roads",
                format!(
                    "the roads have more points than the limit of {}",
                    limits::ROAD_POINTS
                ),
            );
            return None;
        }
        let party = file
            .party
            .unwrap_or_else(|| self.content.tuning().party.clone());
        self.content.check_party(&party, &mut self.report);
        self.content
            .relics
            .resolve_each(&file.relics, "relics", &mut self.report);
        for (i, skill) in file.unlearnt.iter().enumerate() {
            self.content
                .check_teachable(skill, format!("unlearnt.{i}"), &mut self.report);
        }
        let pace = file.pace.unwrap_or(DEFAULT_PACE);
        self.report.within("pace", pace, 0.01..=1e6);
        self.report.within("growth", file.growth, 0..=100);
        let night_danger = file.night_danger.unwrap_or(1.0);
        self.report
            .within("night_danger", night_danger, 0.1..=100.0);
        self.report.within(
            "provisions",
            file.provisions.unwrap_or(0),
            0..=limits::PROVISIONS,
        );
        self.content
            .relics
            .resolve_each(&file.rewards, "rewards", &mut self.report);
        self.check_events(&file.events);
        self.battleground = file
            .battleground
            .and_then(|name| self.level("battleground".into(), &name, party.len()));
        let prerequisites: Vec<_> = file
            .locations
            .iter()
            .map(|entry| (entry.level.is_some(), entry.after.clone()))
            .collect();
        let mut locations: Vec<_> = file
            .locations
            .into_iter()
            .enumerate()
            .map(|(i, entry)| self.location(i, entry, party.len()))
            .collect();
        self.resolve_prerequisites(&mut locations, &prerequisites);
        let roads = file
            .roads
            .iter()
            .enumerate()
            .filter_map(|(i, entry)| self.road(i, entry, &locations, party.len()))
            .collect();
        self.report.require(
            file.warbands.is_empty() || self.names_a_battleground,
            "warbands",
            "a world with warbands needs a `battleground` to fight them in",
        );
        let most = format!("a world has at most {} warbands", limits::WARBANDS);
        self.report
            .require(file.warbands.len() <= limits::WARBANDS, "warbands", &most);
        let warbands = file
            .warbands
            .into_iter()
            .enumerate()
            .filter_map(|(i, entry)| self.warband(i, entry))
            .collect();
        for (i, feature) in file.scenery.iter().enumerate() {
            let (at, radius) = feature.circle();
            self.point(format!("scenery.{i}.at"), at);
            self.report.within(
                format!("scenery.{i}.radius"),
                radius,
                0.001..=limits::COORDINATE,
            );
        }
        Some(WorldMap {
            name: file.name.unwrap_or_else(|| source.stem()),
            author: file.author,
            about: file.about,
            picture: file.picture,
            opening: file.opening,
            growth: file.growth,
            night_danger,
            ending: file.ending,
            start: self.location_id("start".into(), &file.start)?,
            party,
            unlearnt: file.unlearnt,
            relics: file.relics,
            pace,
            locations,
            roads,
            scenery: file.scenery,
            provisions: file.provisions,
            rewards: file.rewards,
            warbands,
            events: file.events,
            permadeath: file.permadeath,
            generated: file.generated,
            levels: std::mem::take(&mut self.levels),
            source: source.clone(),
        })
    }

    fn location(&mut self, i: usize, entry: LocationEntry, heroes: usize) -> Location {
        let path = format!("locations.{i}");
        if self.ids.insert(entry.id.clone(), LocationId(i)).is_some() {
            self.report.error(
                format!("{path}.id"),
                format!("another location is already called `{}`", entry.id),
            );
        }
        self.point(format!("{path}.at"), entry.at);
        let landmark = entry.landmark.unwrap_or_else(|| {
            let role = if entry.level.is_some() {
                ModelRole::Site
            } else {
                ModelRole::Waypoint
            };
            self.content.model_for(role).clone()
        });
        self.content
            .resolve_model(&landmark, format!("{path}.landmark"), &mut self.report);
        Location {
            name: entry.name.unwrap_or_else(|| entry.id.to_string()),
            id: entry.id,
            about: entry.about,
            at: entry.at,
            level: entry
                .level
                .and_then(|name| self.level(format!("{path}.level"), &name, heroes)),
            landmark,
            optional: entry.optional,
            after: Vec::new(),
            event: entry
                .event
                .and_then(|id| self.event_index(format!("{path}.event"), &id)),
            is_a_village: entry.village,
        }
    }

    /// Resolves each location's `after` list. `prerequisites` holds that list, and whether the
    /// location names a level, which may have failed to load.
    fn resolve_prerequisites(
        &mut self,
        locations: &mut [Location],
        prerequisites: &[(bool, Vec<Id<Location>>)],
    ) {
        let waits = locations
            .iter()
            .zip(prerequisites)
            .flat_map(|(location, (_, after))| after.iter().map(|id| (&location.id, id)));
        let endless: BTreeSet<Id<Location>> = find_cycles(waits).into_keys().cloned().collect();
        for (i, (_, after)) in prerequisites.iter().enumerate() {
            let path = format!("locations.{i}.after");
            self.report.require(
                !endless.contains(&locations[i].id),
                &path,
                "this site waits for itself, and so could never be entered",
            );
            for (j, id) in after.iter().enumerate() {
                let Some(first) = self.location_id(format!("{path}.{j}"), id) else {
                    continue;
                };
                let fault = format!("`{id}` has no level, and so is never cleared");
                let (is_a_site, _) = prerequisites[first.0];
                self.report
                    .require(is_a_site, format!("{path}.{j}"), &fault);
                locations[i].after.push(first);
            }
        }
    }

    fn road(
        &mut self,
        i: usize,
        entry: &RoadEntry,
        locations: &[Location],
        heroes: usize,
    ) -> Option<Road> {
        let path = format!("roads.{i}");
        let speed = entry.speed.unwrap_or(1.0);
        self.report
            .within(format!("{path}.speed"), speed, 0.001..=1e6);
        for (j, &point) in entry.via.iter().enumerate() {
            self.point(format!("{path}.via.{j}"), point);
        }
        let encounters = self.encounters(&path, entry, heroes);
        let (from, to) = (
            self.location_id(format!("{path}.from"), &entry.from),
            self.location_id(format!("{path}.to"), &entry.to),
        );
        let (from, to) = (from?, to?);
        let points = [
            &[locations[from.0].at],
            &entry.via[..],
            &[locations[to.0].at],
        ]
        .concat();
        if points.iter().all(|&point| point == points[0]) {
            self.report.error(
                path,
                "this road has no length; move one of its ends, or give it a `via` point",
            );
        }
        Some(Road {
            from,
            to,
            points,
            kind: entry.kind,
            speed,
            encounters,
            locked: entry.locked.clone(),
        })
    }

    fn level(&mut self, path: String, name: &str, heroes: usize) -> Option<Arc<Level>> {
        if let Some(level) = self.levels.get(name) {
            return Some(level.clone());
        }
        let found = (self.find_level)(name, self.diagnostics);
        let level = found
            .map_err(|fault| self.report.error(&path, fault))
            .ok()??;
        let room = level.room_for(heroes, None);
        if room < heroes {
            self.report.error(
                path,
                format!("this level has room for only {room} of the world's {heroes} heroes"),
            );
        }
        self.levels.insert(name.to_owned(), level.clone());
        Some(level)
    }

    fn location_id(&mut self, path: String, id: &Id<Location>) -> Option<LocationId> {
        if !self.ids.contains_key(id) && !self.report.is_full() {
            self.report.error(
                path,
                unknown("location", id.as_str(), self.ids.keys().map(Id::as_str)),
            );
        }
        self.ids.get(id).copied()
    }

    fn point(&mut self, path: String, point: Vec2) {
        for (axis, value) in point.to_array().into_iter().enumerate() {
            self.report.within(
                format!("{path}.{axis}"),
                value,
                -limits::COORDINATE..=limits::COORDINATE,
            );
        }
    }
}
