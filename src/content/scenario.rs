//! Loads a scenario from a path: a level or a world, with the content that it plays by.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Deref;

use super::Join;
use super::files::{self, DataFile};
use super::lookup::{FileIndex, LevelLookup, stems};
use super::model_files::ModelFiles;
use super::read::{Diagnostic, Diagnostics, Report};
use super::scenario_reader::ScenarioReader;
use super::{
    Combat, Content, Difficulty, FileKind, FileTimes, Level, Unpacked, WorldMap, is_archive,
};

pub(super) const BUILTIN: &str = "builtin:";
pub(super) const LEVEL_FILE_ENDINGS: [&str; 2] = [".level.ron", ".level.bin"];
const BUILTIN_ENDINGS: [&str; 3] = [".level.ron", ".level.bin", ".world.ron"];

#[derive(Clone, Debug)]
pub(crate) enum Scenario {
    Level(Arc<Level>),
    World(Arc<WorldMap>),
}

impl Scenario {
    /// Whether a defeat ends the run.
    pub fn has_permadeath(&self) -> bool {
        matches!(self, Self::World(world) if world.permadeath)
    }

    pub fn generated(&self) -> Option<&super::Generated> {
        match self {
            Self::World(world) => world.generated.as_ref(),
            Self::Level(_) => None,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Level(level) => &level.name,
            Self::World(world) => &world.name,
        }
    }

    /// Returns the scenario's levels, without those that only doors lead to.
    pub fn levels(&self) -> Vec<&Arc<Level>> {
        match self {
            Self::Level(level) => vec![level],
            Self::World(world) => world.levels.values().collect(),
        }
    }
}

/// The levels that doors lead to, by the names that doors give them, and those that are joined to another.
#[derive(Clone, Debug, Default, Deref)]
pub(crate) struct DoorLevels(pub(super) BTreeMap<String, Arc<Level>>);

impl DoorLevels {
    /// Returns the levels that the party can walk into from `level`, each with its name.
    pub fn joined_to<'a>(
        &'a self,
        level: &'a Level,
    ) -> impl Iterator<Item = (&'a String, &'a Arc<Level>, Join)> {
        let mut seen = BTreeSet::new();
        let joined = self
            .0
            .iter()
            .take_while(|_| level.is_joined())
            .filter_map(|(name, other)| Some((name, other, level.join_to(other)?)));
        joined.filter(move |(_, other, _)| seen.insert(other.key()))
    }

    /// Returns a level, and all that can be reached through its doors and joins.
    pub fn behind<'a>(&'a self, first: &'a Level) -> Vec<&'a Level> {
        let (mut levels, mut seen, mut next) = (vec![first], BTreeSet::new(), 0);
        while let Some(level) = levels.get(next).copied() {
            let names = level
                .doors()
                .map(|(_, name, _)| name)
                .chain(self.joined_to(level).map(|(name, ..)| name));
            levels.extend(
                names
                    .filter(|&name| seen.insert(name))
                    .map(|name| &*self.0[name]),
            );
            next += 1;
        }
        levels
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LoadedScenario {
    pub content: Arc<Content>,
    pub scenario: Scenario,
    pub door_levels: DoorLevels,
    /// If set, this clock overrides that of every level.
    pub combat: Option<Combat>,
    pub difficulty: Difficulty,
    /// The path that opens the scenario again, from any working folder.
    pub origin: PathBuf,
}

impl LoadedScenario {
    pub fn new(content: impl Into<Arc<Content>>, scenario: Scenario, origin: &Path) -> Self {
        Self {
            content: content.into(),
            scenario,
            door_levels: DoorLevels::default(),
            combat: None,
            difficulty: Difficulty::Normal,
            origin: origin.to_owned(),
        }
    }

    /// Loads the scenario at `path`, which is a file, a folder, a zip or `builtin:NAME`.
    pub fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<Self> {
        WatchedScenario::new(path).open(diagnostics)
    }

    /// Returns each level that can be played in the scenario, once.
    pub fn levels(&self) -> Vec<&Arc<Level>> {
        let (mut levels, mut seen) = (self.scenario.levels(), BTreeSet::new());
        levels.extend(self.door_levels.values());
        levels.retain(|level| seen.insert(&level.origin.source.name));
        levels
    }

    /// Loads the level that is shown behind the title screen. With `pristine`, overrides on disk
    /// are ignored.
    pub fn title(pristine: bool, diagnostics: &mut Diagnostics) -> Option<Self> {
        let roots = if pristine {
            Vec::new()
        } else {
            files::override_roots()
        };
        let content = Content::load(&roots, diagnostics)?;
        let path = builtin_path(content.tuning().title_level.as_str());
        let level = ScenarioReader::new(&content, || LevelLookup::of(None, &roots))
            .named_level(&path.to_string_lossy(), diagnostics);
        let level = level.map_err(|fault| Diagnostic::about(&path.to_string_lossy(), fault));
        let level = Scenario::Level(diagnostics.keep(level)??);
        Some(Self::new(content, level, &path))
    }
}

/// A level or world, and all the files on disk that could change it.
pub(crate) struct WatchedScenario {
    path: PathBuf,
    /// The glTF files, and the buffers and images they refer to, that the last load asked for.
    pub(super) referenced_files: Vec<PathBuf>,
}

impl WatchedScenario {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            referenced_files: Vec::new(),
        }
    }

    pub fn file_times(&self) -> FileTimes {
        if is_archive(&self.path) {
            return FileTimes::of([self.path.clone()]);
        }
        let roots = files::override_roots();
        let file = locate(&self.path, &roots).ok();
        let layers = files::asset_layers(&roots, self.own_folder(file.as_ref()));
        let files = layers.into_iter().flatten();
        let ours = files::game_files_on_disk(files.chain(files::builtin_levels(&roots)));
        let ours =
            ours.filter(|path| !matches!(FileKind::of(path), FileKind::Save | FileKind::Replay));
        let main = file.map(|file| file.path().to_owned());
        FileTimes::of(ours.chain(main).chain(self.referenced_files.clone()))
    }

    /// Returns the folder that may bring assets. A built-in level has none, even where a file
    /// overrides it.
    fn own_folder<'a>(&self, file: Option<&'a DataFile>) -> Option<&'a Path> {
        file.filter(|_| !is_builtin(&self.path))?.folder()
    }

    pub fn open(&mut self, diagnostics: &mut Diagnostics) -> Option<LoadedScenario> {
        if is_archive(&self.path) {
            return open_archive(&self.path, diagnostics);
        }
        let roots = files::override_roots();
        let file = diagnostics.keep(locate(&self.path, &roots))?;
        let own_folder = self.own_folder(Some(&file));
        let (content, is_valid) = Content::read_layers(
            &files::asset_layers(&roots, own_folder),
            ModelFiles::on_disk(&roots, own_folder),
            diagnostics,
        );
        self.referenced_files = content.model_files.requested();
        let content = is_valid.then_some(content)?;
        let (scenario, door_levels) = {
            let mut reader = ScenarioReader::new(&content, || LevelLookup::of(own_folder, &roots));
            let read = reader.scenario(&file, diagnostics);
            self.referenced_files =
                [reader.referenced_files, content.model_files.requested()].concat();
            read?
        };
        let origin = own_folder.and_then(|_| path::absolute(file.path()).ok());
        let origin = origin.as_ref().unwrap_or(&self.path);
        Some(LoadedScenario {
            door_levels,
            ..LoadedScenario::new(content, scenario, origin)
        })
    }
}

fn open_archive(path: &Path, diagnostics: &mut Diagnostics) -> Option<LoadedScenario> {
    let unpacked = diagnostics.keep(Unpacked::open(path))?;
    let loaded = LoadedScenario::open(unpacked.folder(), diagnostics);
    unpacked.rename_files_in(diagnostics);
    Some(LoadedScenario {
        origin: path::absolute(path).unwrap_or(path.to_owned()),
        ..loaded?
    })
}

pub(crate) fn is_builtin(path: &Path) -> bool {
    builtin_name(&path.to_string_lossy()).is_some()
}

pub(crate) fn builtin_path(name: &str) -> PathBuf {
    format!("{BUILTIN}{name}").into()
}

/// Lists the game's own worlds, and then its levels.
pub(crate) fn builtin_paths() -> Vec<PathBuf> {
    let files = files::builtin_levels(&files::override_roots());
    let stems = [&[".world.ron"][..], &LEVEL_FILE_ENDINGS].map(|ends| stems(&files, ends));
    stems
        .concat()
        .iter()
        .map(|name| builtin_path(name))
        .collect()
}

/// Checks that the tuning's `campaign` and `title_level` exist. Only the title screen needs them,
/// so loading does not check them.
pub(crate) fn check_builtin_names(content: &Content, diagnostics: &mut Diagnostics) {
    let (builtin, tuning) = (
        FileIndex::of(files::builtin_levels(&files::override_roots())),
        content.tuning(),
    );
    let mut report = Report::default();
    for (field, id, endings) in [
        ("campaign", &tuning.campaign, &BUILTIN_ENDINGS[..]),
        ("title_level", &tuning.title_level, &LEVEL_FILE_ENDINGS),
    ] {
        if let Err(fault) = builtin.find(id.as_str(), endings, "built-in level or world") {
            report.error(field, fault);
        }
    }
    report.finish(content.tuning_source(), diagnostics);
}

pub(super) fn locate(path: &Path, roots: &[PathBuf]) -> Result<DataFile, Diagnostic> {
    let given = path.to_string_lossy();
    let found = if let Some(name) = builtin_name(&given) {
        FileIndex::of(files::builtin_levels(roots)).find(name, &BUILTIN_ENDINGS, "level or world")
    } else if path.is_dir() {
        let first = files::playable_in(path).into_iter().next();
        let none = "there is no level or world in this folder; `barrowmarch new` writes one";
        first.map(DataFile::OnDisk).ok_or(none.into())
    } else {
        Ok(DataFile::OnDisk(path.to_owned()))
    };
    found.map_err(|fault| Diagnostic::about(&given, fault))
}

pub(super) fn builtin_name(name: &str) -> Option<&str> {
    let (prefix, rest) = name.trim().split_at_checked(BUILTIN.len())?;
    prefix.eq_ignore_ascii_case(BUILTIN).then_some(rest)
}
