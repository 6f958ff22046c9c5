//! The source files that a run plays by, embedded in a save or a replay so that it outlives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::files::DataFile;
use super::lookup::LevelLookup;
use super::model_files::ModelFiles;
use super::read::{Diagnostic, Diagnostics, Source};
use super::scenario_reader::ScenarioReader;
use super::{AssetRole, Content, Level, LoadedScenario, Scenario, counted, files};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Edition", deny_unknown_fields)]
pub(crate) struct EmbeddedSources {
    /// The level or the world.
    main: EmbeddedFile,
    /// The other levels, keyed by the name that a world or a door gives them.
    #[serde(default)]
    levels: BTreeMap<String, EmbeddedFile>,
    /// Every rule file, the game's own included. Version 1 has none here: it plays by the rules
    /// that were released with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<EmbeddedFile>,
    /// The art that is not built in. In version 1, the rule files that are not built in are here
    /// too.
    #[serde(default)]
    assets: Vec<EmbeddedFile>,
    /// The glTF files that are named as models, with their buffers and images, in base 64 by their paths.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    models: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Copied", deny_unknown_fields)]
struct EmbeddedFile {
    name: String,
    /// The folder of an asset that names a glTF file, since the path is from there.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    folder: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lines: Vec<String>,
    /// The baked level in base 64, for a level that needs more than its text, such as glTF props.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    baked: String,
}

impl EmbeddedFile {
    fn of_text(source: &Source) -> Self {
        Self {
            name: files::file_name(Path::new(&source.name)).into(),
            lines: source.text.lines().map(str::to_owned).collect(),
            folder: String::new(),
            baked: String::new(),
        }
    }

    fn of_level(level: &Level) -> Self {
        let text = Self::of_text(&level.origin.source);
        if level.origin.is_self_contained {
            return text;
        }
        let bake = || BASE64_STANDARD.encode(level.bake());
        Self {
            lines: Vec::new(),
            baked: level.origin.embedded_bake.get_or_init(bake).clone(),
            ..text
        }
    }

    /// Whether this game has an asset with the same text.
    fn is_built_in(&self) -> bool {
        static BUILT_IN: LazyLock<BTreeSet<Vec<String>>> = LazyLock::new(|| {
            let sources = files::embedded_assets()
                .into_iter()
                .filter_map(|file| file.read().ok());
            sources
                .map(|source| EmbeddedFile::of_text(&source).lines)
                .collect()
        });
        BUILT_IN.contains(&self.lines)
    }

    fn file(&self, diagnostics: &mut Diagnostics) -> Option<DataFile> {
        let bytes = match self.baked.as_str() {
            "" => Ok(self.lines.join("\n").into_bytes()),
            baked => BASE64_STANDARD.decode(baked),
        };
        let damaged = |_| Diagnostic::about(&self.name, "the copy of this baked level is damaged");
        Some(DataFile::Embedded {
            name: Path::new(&self.folder)
                .join(&self.name)
                .display()
                .to_string(),
            bytes: diagnostics.keep(bytes.map_err(damaged))?.into(),
        })
    }
}

impl EmbeddedSources {
    pub fn of(loaded: &LoadedScenario) -> Self {
        let (main, mut levels) = match &loaded.scenario {
            Scenario::Level(level) => (EmbeddedFile::of_level(level), BTreeMap::new()),
            Scenario::World(world) => {
                let levels = world.levels.iter();
                let levels =
                    levels.map(|(name, level)| (name.clone(), EmbeddedFile::of_level(level)));
                (EmbeddedFile::of_text(&world.source), levels.collect())
            }
        };
        levels.extend(
            loaded
                .door_levels
                .iter()
                .map(|(name, level)| (name.clone(), EmbeddedFile::of_level(level))),
        );
        let rules = loaded.content.sources(AssetRole::Rules);
        let model_files = &loaded.content.model_files;
        let of_asset = |source: &Source| EmbeddedFile {
            folder: model_files.folder_of_asset(&source.name).into(),
            ..EmbeddedFile::of_text(source)
        };
        let art = loaded.content.sources(AssetRole::Art).map(of_asset);
        let models = model_files.copies().into_iter();
        Self {
            main,
            levels,
            rules: rules.map(of_asset).collect(),
            models: models
                .map(|(path, bytes)| (path, BASE64_STANDARD.encode(bytes)))
                .collect(),
            assets: art.filter(|file| !file.is_built_in()).collect(),
        }
    }

    /// Loads the scenario from the embedded files alone, reading nothing on disk. `origin` is where
    /// the files were.
    pub fn load(&self, origin: &Path, diagnostics: &mut Diagnostics) -> Option<LoadedScenario> {
        let mut layer = |files: &[EmbeddedFile]| {
            files
                .iter()
                .map(|file| file.file(diagnostics))
                .collect::<Option<_>>()
        };
        let rules = match self.rules.as_slice() {
            [] => files::version_1_rules(),
            rules => layer(rules)?,
        };
        let layers = [files::embedded_art(), rules, layer(&self.assets)?];
        let models = self.models.iter().map(|(path, text)| {
            let damaged = |_| Diagnostic::about(path, "the copy of this model is damaged");
            Ok((path.clone(), BASE64_STANDARD.decode(text).map_err(damaged)?))
        });
        let models = ModelFiles::of_copies(diagnostics.keep(models.collect())?);
        let content = Content::of(&layers, models, diagnostics)?;
        let levels = self.levels.iter();
        let levels = levels.map(|(name, level)| Some((name.clone(), level.file(diagnostics)?)));
        let levels = LevelLookup::Embedded(levels.collect::<Option<_>>()?);
        let main = self.main.file(diagnostics)?;
        let (scenario, rooms) =
            ScenarioReader::new(&content, || levels).scenario(&main, diagnostics)?;
        Some(LoadedScenario {
            door_levels: rooms,
            ..LoadedScenario::new(content, scenario, origin)
        })
    }

    /// Describes, for the player, each file that differs in `later`. The game's own rule files
    /// share one line, since a new release may change them all.
    pub fn changes(&self, later: &Self) -> Vec<String> {
        let (before, after) = (self.by_name(), later.by_name());
        let (mut lines, mut built_in) = (Vec::new(), 0);
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            match (before.get(name), after.get(name)) {
                (old, new) if old == new => {}
                (_, None) => lines.push(format!("{name} is no longer used")),
                (_, Some(new)) if new.iter().all(|file| file.is_built_in()) => built_in += 1,
                (None, _) => lines.push(format!("{name} is new")),
                (_, Some(new)) if new.iter().any(|file| !file.baked.is_empty()) => {
                    lines.push(format!("{name} or one of its models has changed"))
                }
                _ => lines.push(format!("{name} has been edited")),
            }
        }
        let models = later.models.iter();
        let changed =
            models.filter(|&(path, new)| self.models.get(path).is_some_and(|old| old != new));
        lines.extend(changed.map(|(path, _)| format!("{path} has changed")));
        lines.extend((built_in > 0).then(|| {
            format!(
                "This game's own rules differ in {}",
                counted(built_in, "file")
            )
        }));
        lines
    }

    /// Groups the files by name, since files in different folders can share one.
    fn by_name(&self) -> BTreeMap<&str, Vec<&EmbeddedFile>> {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        let all = [&self.main].into_iter().chain(self.levels.values());
        for file in all.chain(&self.rules).chain(&self.assets) {
            named.entry(file.name.as_str()).or_default().push(file);
        }
        named
    }
}
