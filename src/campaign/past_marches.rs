//! `*.march.ron`: the summary of a generated march that has ended, kept in the data folder.

use std::io;
use std::time::SystemTime;

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::replay::full_hash;
use super::save::data_folder::newest_first;
use super::save::name_of_place;
use super::{Campaign, DataFolder, RunConfig, Stage};
use crate::content::{
    Character, Diagnostic, Generated, Id, Scenario, Source, UnitKind, Version, Winter, file_name,
    limits, to_ron, write_atomic,
};

const ENDING: &str = ".march.ron";

/// It holds names and not ids where it can, so that it reads the same once the assets have changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PastMarch {
    #[serde(default)]
    version: Version,
    pub generated: Generated,
    pub permadeath: bool,
    pub heroes: Vec<PastHero>,
    /// The names of the sites that were cleared, in the world's order.
    pub route: Vec<String>,
    /// Where the party fell. It is `None` if the march was won.
    pub fell_at: Option<String>,
    pub play_seconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PastHero {
    pub kind: Id<UnitKind>,
    pub feats: Vec<String>,
    pub relics: Vec<String>,
}

impl PastMarch {
    /// Sums up the run in `world`, if it is a generated march that has ended.
    pub fn of(world: &World, play_seconds: u64) -> Option<Self> {
        let (campaign, loaded) = (
            world.get_resource::<Campaign>()?,
            &world.resource::<RunConfig>().loaded,
        );
        let (Scenario::World(map), Stage::Won | Stage::Lost) = (&loaded.scenario, campaign.stage)
        else {
            return None;
        };
        let content = &loaded.content;
        let hero = |hero: &Character| PastHero {
            kind: hero.kind.clone(),
            feats: hero
                .feats
                .iter()
                .map(|id| content.feats[id].name.clone())
                .collect(),
            relics: hero
                .relics
                .iter()
                .map(|id| content.relics[id].name.clone())
                .collect(),
        };
        Some(Self {
            version: Version::LATEST,
            generated: map.generated.clone()?,
            permadeath: map.permadeath,
            heroes: campaign.party.iter().map(hero).collect(),
            route: campaign
                .cleared
                .iter()
                .map(|&site| map[site].name.clone())
                .collect(),
            fell_at: (campaign.stage == Stage::Lost).then(|| name_of_place(world)),
            play_seconds,
        })
    }

    /// Writes the summary of the run in `world`. Its file is named by the run's last state, so that
    /// loading an ended run adds no second one.
    pub fn keep(&self, world: &World, data: &DataFolder) -> io::Result<()> {
        let name = format!("{}-{}{ENDING}", self.generated.seed, full_hash(world));
        write_atomic(
            &data.marches_folder().join(name),
            format!("PastMarch{}", to_ron(self, 3)).as_bytes(),
        )
    }

    /// Returns each summary with the time of its writing, newest first.
    pub fn all(data: &DataFolder) -> Vec<(Result<Self, Diagnostic>, SystemTime)> {
        newest_first(&data.marches_folder(), |path| {
            file_name(path).ends_with(ENDING)
        })
        .into_iter()
        .map(|(path, written)| {
            (
                Source::open(&path, limits::FILE_BYTES).and_then(|source| source.parse()),
                written,
            )
        })
        .collect()
    }
}

impl Winter {
    /// Whether a player with these past marches has won the winter that this one comes `after`.
    pub fn is_open<'a>(&self, past: impl IntoIterator<Item = &'a PastMarch>) -> bool {
        self.after.as_ref().is_none_or(|first| {
            past.into_iter()
                .any(|it| it.fell_at.is_none() && it.generated.winter == *first)
        })
    }
}
