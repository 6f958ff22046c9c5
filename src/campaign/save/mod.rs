//! `*.save.ron`: a run at one step, with a copy of the files that it plays by.

pub(super) mod data_folder;
mod migrate;
mod opened_files;
pub(super) mod snapshot;
pub(super) mod validate;

use std::collections::BTreeSet;
use std::path::Path;

use bevy::prelude::World;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Campaign, Fight, RunConfig, Snapshot, Stage};
use crate::content::{
    Combat, Diagnostic, Diagnostics, Difficulty, EmbeddedSources, LoadedScenario, MissingFields,
    Report, Scenario, Source, Version, is_default, limits, to_ron,
};
use crate::content::{Id, Level};
use crate::overworld::{Journey, Navigation, PartyPlace};
use crate::tactics::{Battlefield, Phase, Verdict};

/// A save is written one value to a line down to this depth: each field of a unit, and each line of
/// a level.
const DEPTH: usize = 5;
/// The newest version of saves and replays. Version 1 holds no copy of the game's own rule files,
/// and its fingerprint and checksums were made of Rust's names and layout. Version 2 has units without
/// a `character`.
pub(super) const LATEST_VERSION: u64 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    #[serde(default)]
    version: Version<LATEST_VERSION>,
    /// The name of the save slot.
    #[serde(default)]
    pub name: String,
    /// The world's or the level's name.
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub place: String,
    #[serde(default)]
    pub play_seconds: u64,
    /// The tips that the player has read, each as its level and its index there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tips_read: BTreeSet<(Id<Level>, usize)>,
    #[serde(default)]
    pub state: Snapshot,
    pub setup: SavedConfig,
}

/// A [`RunConfig`], as a save or a replay holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "SetupCopy", deny_unknown_fields)]
pub(crate) struct SavedConfig {
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    combat: Option<Combat>,
    #[serde(default, skip_serializing_if = "is_default")]
    difficulty: Difficulty,
    /// Where the files were. It is followed only if the player's data folder trusts it.
    #[serde(default)]
    origin: String,
    /// The fingerprint of the rule files, which shows whether the copy of them is whole.
    #[serde(default)]
    rules: String,
    files: EmbeddedSources,
}

impl SavedConfig {
    pub(super) fn of(RunConfig { loaded, seed }: &RunConfig) -> Self {
        Self {
            seed: *seed,
            combat: loaded.combat,
            difficulty: loaded.difficulty,
            origin: loaded.origin.to_string_lossy().into(),
            rules: loaded.content.rules_fingerprint().to_owned(),
            files: EmbeddedSources::of(loaded),
        }
    }

    fn load(&self, holder: &Source, diagnostics: &mut Diagnostics) -> Option<RunConfig> {
        let mut found = Diagnostics::default();
        let Some(loaded) = self.files.load(Path::new(&self.origin), &mut found) else {
            let fault = "the copy of a level, world or asset in this file is damaged";
            diagnostics.0.push(Diagnostic::about(&holder.name, fault));
            diagnostics.0.extend(found.0);
            return None;
        };
        let loaded = LoadedScenario {
            combat: self.combat,
            difficulty: self.difficulty,
            ..loaded
        };
        Some(RunConfig {
            loaded,
            seed: self.seed,
        })
    }
}

/// What saves and replays share: how they are read and written.
pub(crate) trait RunFile: Serialize + DeserializeOwned {
    /// The name of the field that holds the snapshot.
    const STATE: &str;
    /// The struct name that the file begins with.
    const NAME: &str;

    fn version(&self) -> Version<LATEST_VERSION>;

    fn parts(&mut self) -> (&SavedConfig, Option<&mut Snapshot>);

    fn check(&self, _: &mut Report) {}

    fn to_text(&self) -> String {
        format!("{}{}", Self::NAME, to_ron(self, DEPTH))
    }

    fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<(Self, RunConfig)> {
        let source = diagnostics.keep(Source::open(path, limits::SAVE_BYTES))?;
        Self::read(&source, diagnostics)
    }

    fn read(original: &Source, diagnostics: &mut Diagnostics) -> Option<(Self, RunConfig)> {
        let source = &*migrate::rewrite(original, Self::STATE);
        let mut record: Self = diagnostics.keep(source.parse_up_to::<_, LATEST_VERSION>())?;
        let (missing, mut report) = (
            MissingFields::between(source, &record.to_text()),
            Report::default(),
        );
        missing.note(&mut report);
        record.check(&mut report);
        let has_fingerprint = record.version() != Version::FIRST;
        let (copy, state) = record.parts();
        let config = copy.load(source, diagnostics)?;
        if has_fingerprint
            && !copy.rules.is_empty()
            && copy.rules != config.loaded.content.rules_fingerprint()
        {
            let note = "the copy of the rules in this file has been edited since it was written";
            report.warning("setup.rules", note);
        }
        if let Some(state) = state {
            state.validate(Self::STATE, &config, &missing, &mut report);
            if !report.has_errors() {
                migrate::complete(state, original, Self::STATE, &config.loaded.content);
            }
        }
        report
            .finish(source, diagnostics)
            .then_some((record, config))
    }
}

impl RunFile for Save {
    const STATE: &str = "state";
    const NAME: &str = "Save";

    fn version(&self) -> Version<LATEST_VERSION> {
        self.version
    }

    fn parts(&mut self) -> (&SavedConfig, Option<&mut Snapshot>) {
        (&self.setup, Some(&mut self.state))
    }
}

impl Save {
    pub fn of(world: &World, name: &str, play_seconds: u64) -> Self {
        let config = world.resource::<RunConfig>();
        Self {
            version: Version::LATEST,
            name: name.to_owned(),
            title: config.loaded.scenario.name().to_owned(),
            place: describe_place(world),
            play_seconds,
            tips_read: BTreeSet::new(),
            state: Snapshot::of(world),
            setup: SavedConfig::of(config),
        }
    }
}

/// Describes where the run is, as in "The road from Skarvik to Cold Ford" or "The Doorway, round
/// 3".
fn describe_place(world: &World) -> String {
    let (stage, place) = (world.resource::<Campaign>().stage, name_of_place(world));
    let navigation = world.get_resource::<Journey>().map(|it| it.navigation);
    let ambush = matches!(stage, Stage::Battle(Fight::Ambush(_)));
    let place = if ambush {
        format!("Ambushed: {place}")
    } else {
        place
    };
    let moment = match world.get_resource::<Battlefield>() {
        _ if stage == Stage::Won => "won".into(),
        _ if stage == Stage::Lost => "lost".into(),
        Some(field) => match field.phase {
            Phase::Over(Verdict::Victory) => "won".into(),
            Phase::Over(Verdict::Defeat) => "lost".into(),
            Phase::Live if !field.is_anyone_alert() => "exploring".into(),
            _ => format!("round {}", field.round_of_battle()),
        },
        None if matches!(navigation, Some(Navigation::PartyResting { .. })) => "camping".into(),
        None => return place,
    };
    format!("{place}, {moment}")
}

pub(super) fn name_of_place(world: &World) -> String {
    let LoadedScenario {
        scenario,
        door_levels: rooms,
        ..
    } = &world.resource::<RunConfig>().loaded;
    if let Some(room) = &world.resource::<Campaign>().room {
        return rooms[&room.name].name.clone();
    }
    let (Scenario::World(map), Some(journey)) = (scenario, world.get_resource::<Journey>()) else {
        return scenario.name().to_owned();
    };
    match journey.place {
        PartyPlace::At(location) => map[location].name.clone(),
        PartyPlace::OnRoad { road, .. } => {
            let mut ends = [map[road].from, map[road].to].map(|end| &map[end].name);
            if !journey.legs[0].forward {
                ends.reverse();
            }
            format!("The road from {} to {}", ends[0], ends[1])
        }
    }
}
