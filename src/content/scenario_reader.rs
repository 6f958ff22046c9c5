//! Reads a level or a world, with every level that it names.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::DataFile;
use super::gltf::ReferencedFiles;
use super::level::is_baked;
use super::lookup::LevelLookup;
use super::neighbours::fields_of;
use super::read::{Diagnostic, Diagnostics, Report, Source};
use super::{Content, DoorLevels, FileKind, Level, Scenario, WorldMap};

/// Reads the scenarios of one folder. It reads each level once, however often the level is named.
pub(super) struct ScenarioReader<'a, F> {
    content: &'a Content,
    /// Listing a folder can be slow, and most levels name no other, so it is done when needed.
    lookup: LazyCell<LevelLookup, F>,
    /// Every glTF file, buffer and image that was asked for, so that hot reload can watch it.
    pub referenced_files: Vec<PathBuf>,
    /// Each level that has been read, or `None` for one whose errors have been reported.
    levels: BTreeMap<DataFile, Option<Arc<Level>>>,
}

impl<'a, F: FnOnce() -> LevelLookup> ScenarioReader<'a, F> {
    pub fn new(content: &'a Content, lookup: F) -> Self {
        Self {
            content,
            lookup: LazyCell::new(lookup),
            referenced_files: Vec::new(),
            levels: BTreeMap::new(),
        }
    }

    pub fn scenario(
        &mut self,
        file: &DataFile,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Scenario, DoorLevels)> {
        let scenario = match self.kind_of(file, diagnostics)? {
            FileKind::World => Scenario::World(self.world(file, diagnostics)?),
            _ => Scenario::Level(self.level(file, diagnostics)?),
        };
        let door_levels = self.door_levels(&scenario, diagnostics)?;
        (!diagnostics.has_errors()).then_some((scenario, door_levels))
    }

    /// Returns the files that the doors of the level in `file` lead to.
    pub fn files_behind_doors(
        &mut self,
        file: &DataFile,
        diagnostics: &mut Diagnostics,
    ) -> Vec<DataFile> {
        let level = self.level(file, diagnostics);
        let doors = level.iter().flat_map(|level| level.doors());
        doors
            .filter_map(|(_, name, _)| self.lookup.find(name).ok())
            .collect()
    }

    /// Returns what a file holds, unless that is one of the game's other formats.
    fn kind_of(&self, file: &DataFile, diagnostics: &mut Diagnostics) -> Option<FileKind> {
        let kind = match FileKind::of(file.path()) {
            kind @ (FileKind::Level | FileKind::Baked | FileKind::World) => kind,
            by_name => {
                let bytes = diagnostics.keep(file.bytes())?;
                let source = Source::decode("", &bytes).ok();
                source
                    .and_then(|source| source.file_kind())
                    .unwrap_or(by_name)
            }
        };
        let other = match kind {
            FileKind::Save => "a save; `barrowmarch FILE` goes on from it",
            FileKind::Replay => "a replay; `barrowmarch replay FILE` shows it",
            FileKind::Asset => "an asset; put it beside a level, and play that",
            _ => return Some(kind),
        };
        let fault = format!("this is no level or world, but {other}");
        diagnostics
            .0
            .push(Diagnostic::about(&file.path().display().to_string(), fault));
        None
    }

    fn world(&mut self, file: &DataFile, diagnostics: &mut Diagnostics) -> Option<Arc<WorldMap>> {
        let (source, content, mut is_whole) = (diagnostics.keep(file.read())?, self.content, true);
        let mut find_level = |name: &str, diagnostics: &mut Diagnostics| {
            self.named_level(name, diagnostics)
                .inspect(|level| is_whole &= level.is_some())
        };
        let world = WorldMap::read(&source, content, &mut find_level, diagnostics)?;
        let mut files = ReferencedFiles {
            folder: file.folder(),
            requested: &mut self.referenced_files,
        };
        // A save's copy of a world has no folder, and needs no picture.
        if let Some(Err(fault)) = file.folder().and_then(|_| world.read_picture(&mut files)) {
            let mut report = Report::default();
            report.warning("picture", fault);
            report.finish(&source, diagnostics);
        }
        is_whole.then(|| Arc::new(world))
    }

    /// Loads the level behind every door and across every join, and those beyond them.
    fn door_levels(
        &mut self,
        scenario: &Scenario,
        diagnostics: &mut Diagnostics,
    ) -> Option<DoorLevels> {
        let heroes = match scenario {
            Scenario::Level(level) => level.own_party().count(),
            Scenario::World(world) => world.party.len(),
        };
        let mut open: Vec<_> = scenario.levels().into_iter().cloned().collect();
        let mut known: BTreeMap<_, _> = open
            .iter()
            .rev()
            .map(|level| (level.key(), level.clone()))
            .collect();
        let (mut door_levels, mut is_whole) = (BTreeMap::new(), true);
        while let Some(level) = open.pop() {
            for (name, other) in self.joined_to(&level, diagnostics) {
                known.entry(other.key()).or_insert_with(|| {
                    open.push(other.clone());
                    other.clone()
                });
                door_levels.insert(name, other);
            }
            let mut report = level.origin.report();
            for (i, name, arrival) in level.doors() {
                let path = |field: &str| format!("things.{i}.is.{field}");
                let room = self
                    .named_level(name, diagnostics)
                    .map_err(|fault| report.error(path("to"), fault));
                let Ok(Some(room)) = room else {
                    is_whole = false;
                    continue;
                };
                let field = if arrival.is_some() { "arrive" } else { "to" };
                let message = format!("`{name}` has no room there for a party of {heroes}");
                report.require(
                    room.room_for(heroes, arrival) >= heroes,
                    path(field),
                    &message,
                );

                // Progress in a level is stored under its file name, so two different levels cannot
                // share one.
                let first = known.entry(room.key()).or_insert_with(|| {
                    open.push(room.clone());
                    room.clone()
                });
                if !Arc::ptr_eq(first, &room) && first.origin.source.text != room.origin.source.text
                {
                    let key = room.key();
                    report.error(
                        path("to"),
                        format!("another level's file is called `{key}` too: rename one of them"),
                    );
                }
                door_levels.insert(name.clone(), room);
            }
            report.finish(&level.origin.source, diagnostics);
        }
        is_whole.then_some(DoorLevels(door_levels))
    }

    /// Loads the levels in the folder of `level` that it is joined to.
    fn joined_to(
        &mut self,
        level: &Level,
        diagnostics: &mut Diagnostics,
    ) -> Vec<(String, Arc<Level>)> {
        let Some(area) = level.area.as_ref().filter(|area| area.joined) else {
            return Vec::new();
        };
        let names = self.lookup.names_beside(level);
        let load = |name: String| {
            let file = self.lookup.find(&name).ok()?;
            // Only a level of the same area is loaded, so that no other's mistakes are reported.
            fields_of(&file)?
                .area
                .filter(|other| other.joined && other.id == area.id)?;
            let other = self.level(&file, diagnostics)?;
            level.join_to(&other).map(|_| (name, other))
        };
        names.into_iter().filter_map(load).collect()
    }

    pub fn named_level(
        &mut self,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Arc<Level>>, String> {
        let file = self.lookup.find(name)?;
        Ok(self.level(&file, diagnostics))
    }

    fn level(&mut self, file: &DataFile, diagnostics: &mut Diagnostics) -> Option<Arc<Level>> {
        if !self.levels.contains_key(file) {
            let level = self.read_level(file, diagnostics).map(Arc::new);
            self.levels.insert(file.clone(), level);
        }
        self.levels[file].clone()
    }

    fn read_level(&mut self, file: &DataFile, diagnostics: &mut Diagnostics) -> Option<Level> {
        let (name, bytes) = (
            file.path().display().to_string(),
            diagnostics.keep(file.bytes())?,
        );
        if is_baked(&bytes) || FileKind::of(file.path()) == FileKind::Baked {
            return Level::read_baked(&name, &bytes, self.content, diagnostics);
        }
        let source = diagnostics.keep(Source::decode(&name, &bytes))?;
        let mut referenced_files = ReferencedFiles {
            folder: file.folder(),
            requested: &mut self.referenced_files,
        };
        Level::read_with(&source, self.content, &mut referenced_files, diagnostics)
    }
}
