//! Checks a world's file, and resolves its places, roads and levels.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::Vec2;

use super::file::{LocationEntry, RoadEntry};
use super::{FindLevel, Location, LocationId, Road, RoadEvent, WorldFile, WorldMap};
use crate::content::cycles::find_cycles;
use crate::content::read::{Diagnostics, Report, Source};
use crate::content::{Content, Id, Level, ModelRole, limits};

/// The hours that pass in a second of travel, in a world that gives no `pace`.
const DEFAULT_PACE: f64 = 4.0;

pub(super) struct WorldReader<'a, 'f> {
    pub content: &'a Content,
    pub find_level: &'a mut FindLevel<'f>,
    pub diagnostics: &'a mut Diagnostics,
    pub report: Report,
    pub ids: BTreeMap<Id<Location>, LocationId>,
    pub event_ids: BTreeMap<Id<RoadEvent>, usize>,
    /// The level is `None` if it has failed to load.
    pub battleground: Option<Arc<Level>>,
    pub names_a_battleground: bool,
    pub levels: BTreeMap<String, Arc<Level>>,
}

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

    pub(super) fn level(&mut self, path: String, name: &str, heroes: usize) -> Option<Arc<Level>> {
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

    pub(super) fn location_id(&mut self, path: String, id: &Id<Location>) -> Option<LocationId> {
        self.report
            .look_up(path, "location", id, &self.ids)
            .copied()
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
