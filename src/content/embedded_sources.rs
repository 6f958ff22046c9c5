//! The source files that a run plays by, embedded in a save or a replay so that it outlives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::files::DataFile;
use super::read::{Diagnostic, Diagnostics, Source};
use super::scenario::{LevelLookup, ScenarioReader};
use super::{Content, Level, LoadedScenario, Scenario, files};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Edition", deny_unknown_fields)]
pub(crate) struct EmbeddedSources {
    /// The level or the world.
    main: EmbeddedFile,
    /// The other levels, keyed by the name that a world or a door gives them.
    #[serde(default)]
    levels: BTreeMap<String, EmbeddedFile>,
    /// The assets that are not built in.
    #[serde(default)]
    assets: Vec<EmbeddedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Copied", deny_unknown_fields)]
struct EmbeddedFile {
    name: String,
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
            baked: String::new(),
        }
    }

    fn of_level(level: &Level) -> Self {
        let text = Self::of_text(&level.origin.source);
        if level.origin.is_self_contained {
            return text;
        }
        Self {
            lines: Vec::new(),
            baked: BASE64_STANDARD.encode(level.bake()),
            ..text
        }
    }

    fn file(&self, diagnostics: &mut Diagnostics) -> Option<DataFile> {
        let bytes = match self.baked.as_str() {
            "" => Ok(self.lines.join("\n").into_bytes()),
            baked => BASE64_STANDARD.decode(baked),
        };
        let damaged = |_| Diagnostic::about(&self.name, "the copy of this baked level is damaged");
        Some(DataFile::Embedded {
            name: self.name.clone(),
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
        let embedded = files::embedded_assets();
        let own: BTreeSet<_> = embedded
            .iter()
            .filter_map(|file| Some(file.read().ok()?.text))
            .collect();
        let sources = loaded.content.sources();
        let assets = sources.filter(|source| !own.contains(&source.text));
        Self {
            main,
            levels,
            assets: assets.map(EmbeddedFile::of_text).collect(),
        }
    }

    /// Loads the scenario from the embedded files alone, reading nothing on disk. `origin` is where
    /// the files were.
    pub fn load(&self, origin: &Path, diagnostics: &mut Diagnostics) -> Option<LoadedScenario> {
        let assets = self.assets.iter().map(|asset| asset.file(diagnostics));
        let layers = [files::embedded_assets(), assets.collect::<Option<_>>()?];
        let content = Content::of(&layers, diagnostics)?;
        let levels = self.levels.iter();
        let levels = levels.map(|(name, level)| Some((name.clone(), level.file(diagnostics)?)));
        let levels = LevelLookup::Embedded(levels.collect::<Option<_>>()?);
        let main = self.main.file(diagnostics)?;
        let (scenario, rooms) = ScenarioReader::new(&content, &mut Vec::new()).scenario(
            &main,
            || levels,
            diagnostics,
        )?;
        Some(LoadedScenario {
            door_levels: rooms,
            ..LoadedScenario::new(content, scenario, origin)
        })
    }

    /// Describes, for the player, each file that differs in `later`.
    pub fn changes(&self, later: &Self) -> Vec<String> {
        let (before, after) = (self.by_name(), later.by_name());
        let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let change = |name| match (before.get(name), after.get(name)) {
            (None, _) => Some(format!("{name} is new")),
            (_, None) => Some(format!("{name} is no longer used")),
            (old, new) => (old != new).then(|| format!("{name} has been edited")),
        };
        names.into_iter().filter_map(change).collect()
    }

    /// Groups the files by name, since files in different folders can share one.
    fn by_name(&self) -> BTreeMap<&str, Vec<&EmbeddedFile>> {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        let all = [&self.main].into_iter().chain(self.levels.values());
        for file in all.chain(&self.assets) {
            named.entry(file.name.as_str()).or_default().push(file);
        }
        named
    }
}
