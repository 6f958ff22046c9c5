//! Loads a scenario from a path: a level or a world, with the content that it plays by.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use super::files::{self, DataFile, FileKind, FileTimes};
use super::gltf::ReferencedFiles;
use super::level::is_baked;
use super::read::{Diagnostic, Diagnostics, Report, Source};
use super::{Combat, Content, Difficulty, Level, WorldMap, unknown};

const BUILTIN: &str = "builtin:";
const LEVEL_ENDINGS: [&str; 4] = [".level.ron", ".level.bin", ".ron", ""];
pub(super) const LEVEL_FILE_ENDINGS: [&str; 2] = [".level.ron", ".level.bin"];
const BUILTIN_ENDINGS: [&str; 3] = [".level.ron", ".level.bin", ".world.ron"];

#[derive(Clone, Debug)]
pub(crate) enum Scenario {
    Level(Arc<Level>),
    World(Arc<WorldMap>),
}

impl Scenario {
    pub fn name(&self) -> &str {
        match self {
            Self::Level(level) => &level.name,
            Self::World(world) => &world.name,
        }
    }

    /// Returns the scenario's levels, without those that only doors lead to.
    pub fn levels(&self) -> Vec<Arc<Level>> {
        match self {
            Self::Level(level) => vec![level.clone()],
            Self::World(world) => world.levels.values().cloned().collect(),
        }
    }
}

/// The levels that doors lead to, by the names that doors give them.
pub(crate) type DoorLevels = BTreeMap<String, Arc<Level>>;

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
            door_levels: DoorLevels::new(),
            combat: None,
            difficulty: Difficulty::Normal,
            origin: origin.to_owned(),
        }
    }

    /// Loads the scenario at `path`, which is a file, a folder or `builtin:NAME`.
    pub fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<Self> {
        WatchedScenario::new(path).open(diagnostics)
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
        let level = ScenarioReader::new(&content, &mut Vec::new()).named_level(
            &LevelLookup::of(None, &roots),
            &path.to_string_lossy(),
            diagnostics,
        );
        let level = level.map_err(|fault| Diagnostic::about(&path.to_string_lossy(), fault));
        let level = Scenario::Level(diagnostics.keep(level)??);
        Some(Self::new(content, level, &path))
    }
}

/// A level or world, and all the files on disk that could change it.
pub(crate) struct WatchedScenario {
    path: PathBuf,
    /// The glTF files, and the buffers and images they refer to, that the last load asked for.
    referenced_files: Vec<PathBuf>,
}

impl WatchedScenario {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            referenced_files: Vec::new(),
        }
    }

    pub fn file_times(&self) -> FileTimes {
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
        let roots = files::override_roots();
        let file = diagnostics.keep(locate(&self.path, &roots))?;
        let own_folder = self.own_folder(Some(&file));
        let content = Content::for_folder(own_folder, diagnostics)?;
        self.referenced_files.clear();
        let levels = || LevelLookup::of(own_folder, &roots);
        let (scenario, door_levels) = ScenarioReader::new(&content, &mut self.referenced_files)
            .scenario(&file, levels, diagnostics)?;
        let origin = own_folder.and_then(|_| path::absolute(file.path()).ok());
        let origin = origin.as_ref().unwrap_or(&self.path);
        Some(LoadedScenario {
            door_levels,
            ..LoadedScenario::new(content, scenario, origin)
        })
    }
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
        files::builtin_levels(&files::override_roots()),
        content.tuning(),
    );
    let mut report = Report::default();
    for (field, id, endings) in [
        ("campaign", &tuning.campaign, &BUILTIN_ENDINGS[..]),
        ("title_level", &tuning.title_level, &LEVEL_FILE_ENDINGS),
    ] {
        if let Err(fault) = find(&builtin, id.as_str(), endings, "built-in level or world") {
            report.error(field, fault);
        }
    }
    report.finish(content.tuning_source(), diagnostics);
}

pub(super) fn locate(path: &Path, roots: &[PathBuf]) -> Result<DataFile, Diagnostic> {
    let given = path.to_string_lossy();
    let found = if let Some(name) = builtin_name(&given) {
        let builtin = files::builtin_levels(roots);
        find(&builtin, name, &BUILTIN_ENDINGS, "level or world")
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

/// Finds the file called `name`, in any letter case. An earlier entry of `endings` is preferred.
fn find(among: &[DataFile], name: &str, endings: &[&str], noun: &str) -> Result<DataFile, String> {
    let name = name.trim().to_lowercase();
    let names: Vec<String> = among.iter().map(DataFile::lowercase_name).collect();
    let position = endings.iter().find_map(|ending| {
        names
            .iter()
            .position(|other| *other == format!("{name}{ending}"))
    });
    let known = || stems(among, endings);
    let file = position.map(|i| among[i].clone());
    file.ok_or_else(|| unknown(noun, &name, known().iter().map(String::as_str)))
}

/// Lists the files that have one of the double `endings`, by their names without it.
pub(super) fn stems(files: &[DataFile], endings: &[&str]) -> Vec<String> {
    let stem = |name: String| {
        let mut double = endings.iter().filter(|ending| ending.len() > ".ron".len());
        double.find_map(|ending| Some(name.strip_suffix(ending)?.to_owned()))
    };
    let names = files.iter().map(DataFile::lowercase_name);
    let mut stems: Vec<_> = names.filter_map(stem).collect();
    stems.sort();
    stems.dedup();
    stems
}

/// The levels that a world or a door can name.
pub(super) enum LevelLookup {
    Found {
        beside: Vec<DataFile>,
        builtin: Vec<DataFile>,
    },
    Embedded(BTreeMap<String, DataFile>),
}

impl LevelLookup {
    pub(super) fn of(folder: Option<&Path>, roots: &[PathBuf]) -> Self {
        let builtin = files::builtin_levels(roots);
        Self::Found {
            beside: folder.map_or_else(|| builtin.clone(), |folder| files::in_folder(folder, 0)),
            builtin,
        }
    }

    /// Adds an editor's text in place of its file, for a door that leads back to it.
    pub(super) fn with(mut self, draft: &DataFile) -> Self {
        if let Self::Found { beside, builtin } = &mut self {
            beside.insert(0, draft.clone());
            if draft.folder().is_none() {
                builtin.insert(0, draft.clone());
            }
        }
        self
    }

    pub(super) fn find(&self, name: &str) -> Result<DataFile, String> {
        let (beside, builtin) = match self {
            Self::Found { beside, builtin } => (beside, builtin),
            Self::Embedded(copies) => {
                let none = || format!("there is no copy of the level `{name}`");
                return copies.get(name).cloned().ok_or_else(none);
            }
        };
        let own = |name| find(builtin, name, &LEVEL_FILE_ENDINGS, "built-in level");
        match builtin_name(name) {
            Some(name) => own(name),
            None => find(beside, name, &LEVEL_ENDINGS, "level").map_err(|fault| match own(name) {
                Ok(_) => format!("there is no `{name}.level.ron` beside this file; did you mean `{BUILTIN}{name}`?"),
                Err(_) => format!("{fault} (a level is a `.level.ron` file beside this one)"),
            }),
        }
    }
}

/// The state of one load. It reads each level once, however often the level is named.
pub(super) struct ScenarioReader<'a> {
    content: &'a Content,
    referenced_files: &'a mut Vec<PathBuf>,
    levels: BTreeMap<DataFile, Option<Arc<Level>>>,
}

impl<'a> ScenarioReader<'a> {
    pub fn new(content: &'a Content, referenced_files: &'a mut Vec<PathBuf>) -> Self {
        Self {
            content,
            referenced_files,
            levels: BTreeMap::new(),
        }
    }

    pub fn scenario(
        &mut self,
        file: &DataFile,
        levels: impl FnOnce() -> LevelLookup,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Scenario, DoorLevels)> {
        // Listing a folder can be slow, and most levels name no other.
        let levels = LazyCell::new(levels);
        let scenario = self.main(file, &levels, diagnostics)?;
        let door_levels = self.door_levels(&scenario, &levels, diagnostics);
        (!diagnostics.has_errors()).then_some((scenario, door_levels))
    }

    /// Loads the level behind every door, and those behind their doors.
    fn door_levels(
        &mut self,
        scenario: &Scenario,
        levels: &impl Deref<Target = LevelLookup>,
        diagnostics: &mut Diagnostics,
    ) -> DoorLevels {
        let heroes = match scenario {
            Scenario::Level(level) => level.party.len(),
            Scenario::World(world) => world.party.len(),
        };
        let (mut door_levels, mut open) = (DoorLevels::new(), scenario.levels());
        let mut known = open.clone();
        while let Some(level) = open.pop() {
            let mut report = level.origin.report();
            for (i, name, arrival) in level.doors() {
                match self.named_level(levels, name, diagnostics) {
                    Err(fault) => report.error(format!("things.{i}.is.to"), fault),
                    Ok(None) => {}
                    Ok(Some(room)) => {
                        let path = format!(
                            "things.{i}.is.{}",
                            if arrival.is_some() { "arrive" } else { "to" }
                        );
                        let message = format!("`{name}` has no room there for a party of {heroes}");
                        report.require(room.room_for(heroes, arrival) >= heroes, path, &message);
                        door_levels.insert(name.clone(), room.clone());
                        // Progress in a level is stored under its file name, so two different
                        // levels cannot share one.
                        match known.iter().find(|other| other.is(&room)) {
                            Some(other) if other.origin.source.text == room.origin.source.text => {}
                            Some(_) => report.error(
                                format!("things.{i}.is.to"),
                                format!(
                                    "another level's file is called `{}` too: rename one of them",
                                    room.key()
                                ),
                            ),
                            None => {
                                known.push(room.clone());
                                open.push(room);
                            }
                        }
                    }
                }
            }
            report.finish(&level.origin.source, diagnostics);
        }
        door_levels
    }

    fn main(
        &mut self,
        file: &DataFile,
        levels: &impl Deref<Target = LevelLookup>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Scenario> {
        let bytes = diagnostics.keep(file.bytes())?;
        let name = file.path().display().to_string();
        let text = || Source::decode(&name, &bytes);
        let sort = match FileKind::of(file.path()) {
            sort @ (FileKind::Level | FileKind::Baked | FileKind::World) => sort,
            by_name => text()
                .ok()
                .and_then(|source| source.file_kind())
                .unwrap_or(by_name),
        };
        let other = match sort {
            FileKind::Save => Some("a save; `barrowmarch FILE` goes on from it"),
            FileKind::Replay => Some("a replay; `barrowmarch replay FILE` shows it"),
            FileKind::Asset => Some("an asset; put it beside a level, and play that"),
            _ => None,
        };
        if let Some(other) = other {
            diagnostics.0.push(Diagnostic::about(
                &name,
                format!("this is no level or world, but {other}"),
            ));
            return None;
        }
        if sort != FileKind::World {
            return self.level(file, &bytes, diagnostics).map(Scenario::Level);
        }
        let source = diagnostics.keep(text())?;
        let world = WorldMap::read(
            &source,
            self.content,
            &mut |name, diagnostics| self.named_level(levels, name, diagnostics),
            diagnostics,
        )?;
        Some(Scenario::World(Arc::new(world)))
    }

    fn named_level(
        &mut self,
        levels: &LevelLookup,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Arc<Level>>, String> {
        let file = levels.find(name)?;
        if !self.levels.contains_key(&file) {
            let bytes = diagnostics.keep(file.bytes());
            let level = bytes.and_then(|bytes| self.level(&file, &bytes, diagnostics));
            self.levels.insert(file.clone(), level);
        }
        Ok(self.levels[&file].clone())
    }

    fn level(
        &mut self,
        file: &DataFile,
        bytes: &[u8],
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Level>> {
        let name = file.path().display().to_string();
        let level = if is_baked(bytes) || FileKind::of(file.path()) == FileKind::Baked {
            Level::read_baked(&name, bytes, self.content, diagnostics)
        } else {
            let source = diagnostics.keep(Source::decode(&name, bytes))?;
            let mut referenced_files = ReferencedFiles {
                folder: file.folder(),
                requested: self.referenced_files,
            };
            Level::read_with(&source, self.content, &mut referenced_files, diagnostics)
        };
        level.map(Arc::new)
    }
}
