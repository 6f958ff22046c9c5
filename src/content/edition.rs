//! A copy of the files that a run plays by, so that a save or a replay outlives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::files::{self, File};
use super::read::{Diagnostic, Diagnostics, Source};
use super::scenario::{Levels, Reading};
use super::{Content, Level, Loaded, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edition {
    /// The level or the world.
    main: Copied,
    /// By the names that a world or a door gives them.
    #[serde(default)]
    levels: BTreeMap<String, Copied>,
    /// Those that are not the game's own.
    #[serde(default)]
    assets: Vec<Copied>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Copied {
    name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lines: Vec<String>,
    /// In base 64, for a level that is more than its text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    baked: String,
}

impl Copied {
    fn of_text(source: &Source) -> Self {
        Self {
            name: files::file_name(Path::new(&source.name)).into(),
            lines: source.text.lines().map(str::to_owned).collect(),
            baked: String::new(),
        }
    }

    fn of_level(level: &Level) -> Self {
        let text = Self::of_text(&level.provenance.source);
        if level.provenance.is_whole {
            return text;
        }
        Self {
            lines: Vec::new(),
            baked: BASE64_STANDARD.encode(level.bake()),
            ..text
        }
    }

    fn file(&self, diagnostics: &mut Diagnostics) -> Option<File> {
        let bytes = match self.baked.as_str() {
            "" => Ok(self.lines.join("\n").into_bytes()),
            baked => BASE64_STANDARD.decode(baked),
        };
        let damaged = |_| Diagnostic::about(&self.name, "the copy of this baked level is damaged");
        Some(File::Held {
            name: self.name.clone(),
            bytes: diagnostics.keep(bytes.map_err(damaged))?.into(),
        })
    }
}

impl Edition {
    pub fn of(loaded: &Loaded) -> Self {
        let (main, mut levels) = match &loaded.scenario {
            Scenario::Level(level) => (Copied::of_level(level), BTreeMap::new()),
            Scenario::World(world) => {
                let levels = world.levels.iter();
                let levels = levels.map(|(name, level)| (name.clone(), Copied::of_level(level)));
                (Copied::of_text(&world.source), levels.collect())
            }
        };
        levels.extend(
            loaded
                .rooms
                .iter()
                .map(|(name, level)| (name.clone(), Copied::of_level(level))),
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
            assets: assets.map(Copied::of_text).collect(),
        }
    }

    /// Reads the copy, and nothing on disk. `origin` is where the files were.
    pub fn load(&self, origin: &Path, diagnostics: &mut Diagnostics) -> Option<Loaded> {
        let assets = self.assets.iter().map(|asset| asset.file(diagnostics));
        let layers = [files::embedded_assets(), assets.collect::<Option<_>>()?];
        let content = Content::of(&layers, diagnostics)?;
        let levels = self.levels.iter();
        let levels = levels.map(|(name, level)| Some((name.clone(), level.file(diagnostics)?)));
        let levels = Levels::Copied(levels.collect::<Option<_>>()?);
        let main = self.main.file(diagnostics)?;
        let (scenario, rooms) =
            Reading::new(&content, &mut Vec::new()).scenario(&main, || levels, diagnostics)?;
        Some(Loaded {
            rooms,
            ..Loaded::new(content, scenario, origin)
        })
    }

    /// What has become of each file by the `later` edition, in words.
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

    /// Files in different folders can share a name.
    fn by_name(&self) -> BTreeMap<&str, Vec<&Copied>> {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        let all = [&self.main].into_iter().chain(self.levels.values());
        for file in all.chain(&self.assets) {
            named.entry(file.name.as_str()).or_default().push(file);
        }
        named
    }
}
