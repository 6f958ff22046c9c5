//! `*.save.ron`: a run at one step, with a copy of the files that it plays by.

use std::path::Path;

use bevy::prelude::World;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Campaign, Fight, Setup, Snapshot, Stage};
use crate::content::{
    Combat, Diagnostic, Diagnostics, Difficulty, Edition, Loaded, Omissions, Report, Scenario,
    Source, Version, limits, to_ron,
};
use crate::overworld::{Journey, Navigation, Place};
use crate::tactics::{Battlefield, Phase, Verdict, is_default};

/// Down to each field of a unit, and each line of a world's levels.
const DEPTH: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    #[serde(default)]
    version: Version,
    /// The slot's.
    #[serde(default)]
    pub name: String,
    /// The world's or the level's name.
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub place: String,
    #[serde(default)]
    pub play_seconds: u64,
    #[serde(default)]
    pub state: Snapshot,
    pub setup: SetupCopy,
}

/// A [`Setup`], as a save or a replay holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetupCopy {
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    combat: Option<Combat>,
    #[serde(default, skip_serializing_if = "is_default")]
    difficulty: Difficulty,
    /// Where the files were. Only to say what has become of them.
    #[serde(default)]
    origin: String,
    /// The fingerprint of the skills, units and trees, which are mostly the game's own and not copied.
    #[serde(default)]
    rules: String,
    files: Edition,
}

impl SetupCopy {
    pub(super) fn of(Setup { loaded, seed }: &Setup) -> Self {
        Self {
            seed: *seed,
            combat: loaded.combat,
            difficulty: loaded.difficulty,
            origin: loaded.origin.to_string_lossy().into(),
            rules: loaded.content.rules_fingerprint(),
            files: Edition::of(loaded),
        }
    }

    fn load(&self, holder: &Source, diagnostics: &mut Diagnostics) -> Option<Setup> {
        let mut found = Diagnostics::default();
        let Some(loaded) = self.files.load(Path::new(&self.origin), &mut found) else {
            let fault = "the copy of a level, world or asset in this file is damaged";
            diagnostics.0.push(Diagnostic::about(&holder.name, fault));
            diagnostics.0.extend(found.0);
            return None;
        };
        let loaded = Loaded {
            combat: self.combat,
            difficulty: self.difficulty,
            ..loaded
        };
        Some(Setup {
            loaded,
            seed: self.seed,
        })
    }
}

/// What saves and replays share: how they are read.
pub(crate) trait Record: Serialize + DeserializeOwned {
    /// The field that holds its snapshot.
    const STATE: &str;
    /// The name that its file begins with.
    const NAME: &str;

    fn parts(&mut self) -> (&SetupCopy, Option<&mut Snapshot>);

    fn check(&self, _: &mut Report) {}

    fn to_text(&self) -> String {
        format!("{}{}", Self::NAME, to_ron(self, DEPTH))
    }

    fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<(Self, Setup)> {
        let source = diagnostics.keep(Source::open(path, limits::RECORD_BYTES))?;
        Self::read(&source, diagnostics)
    }

    fn read(source: &Source, diagnostics: &mut Diagnostics) -> Option<(Self, Setup)> {
        let mut record: Self = diagnostics.keep(source.parse())?;
        let (omissions, mut report) = (
            Omissions::between(source, &record.to_text()),
            Report::default(),
        );
        omissions.note(&mut report);
        record.check(&mut report);
        let (copy, state) = record.parts();
        let setup = copy.load(source, diagnostics)?;
        if !copy.rules.is_empty() && copy.rules != setup.loaded.content.rules_fingerprint() {
            let note = "the game's own skills, units or trees have changed since this was written";
            report.warning("setup.rules", note);
        }
        if let Some(state) = state {
            state.restore(Self::STATE, &setup, &omissions, &mut report);
        }
        report
            .finish(source, diagnostics)
            .then_some((record, setup))
    }
}

impl Record for Save {
    const STATE: &str = "state";
    const NAME: &str = "Save";

    fn parts(&mut self) -> (&SetupCopy, Option<&mut Snapshot>) {
        (&self.setup, Some(&mut self.state))
    }
}

impl Save {
    pub fn of(world: &World, name: &str, play_seconds: u64) -> Self {
        let setup = world.resource::<Setup>();
        Self {
            version: Version,
            name: name.to_owned(),
            title: setup.loaded.scenario.name().to_owned(),
            place: describe_place(world),
            play_seconds,
            state: Snapshot::of(world),
            setup: SetupCopy::of(setup),
        }
    }
}

/// Such as "On the road from Skarvik to Cold Ford", or "The Doorway, round 3".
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
    let Loaded {
        scenario, rooms, ..
    } = &world.resource::<Setup>().loaded;
    if let Some(room) = &world.resource::<Campaign>().room {
        return rooms[&room.name].name.clone();
    }
    let (Scenario::World(map), Some(journey)) = (scenario, world.get_resource::<Journey>()) else {
        return scenario.name().to_owned();
    };
    match journey.place {
        Place::At(location) => map[location].name.clone(),
        Place::OnRoad { road, .. } => {
            let mut ends = [map[road].from, map[road].to].map(|end| &map[end].name);
            if !journey.legs[0].forward {
                ends.reverse();
            }
            format!("The road from {} to {}", ends[0], ends[1])
        }
    }
}
