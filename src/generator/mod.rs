//! Makes battles and marches from a seed, as the text of ordinary files.
//!
//! Only whole numbers and a portable generator decide anything, so a seed gives the same bytes on
//! every platform.

mod battle;
mod dressing;
mod forces;
mod ground;
mod layout;
mod march;
mod patch;
#[cfg(test)]
mod tests;
mod vetting;

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Serialize;

use crate::campaign::HeadlessSession;
use crate::content::{Content, Id, Mission, Region, Side, Task, UnitKind, Winter, to_ron, unknown};

/// The heroes in a generated party.
pub(crate) const PARTY_SIZE: usize = 4;
/// The name of a march's world, among its files.
pub(crate) const WORLD_FILE: &str = "march.world.ron";

/// All that the generator is told.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorOptions {
    pub seed: u64,
    /// If there are none, the seed chooses them.
    pub heroes: Vec<Id<UnitKind>>,
    pub winter: Id<Winter>,
    pub permadeath: bool,
}

impl GeneratorOptions {
    pub fn of_seed(seed: u64) -> Self {
        Self {
            seed,
            heroes: Vec::new(),
            winter: Winter::USUAL.into(),
            permadeath: true,
        }
    }
}

pub(crate) struct Generator {
    content: Arc<Content>,
    options: GeneratorOptions,
    party: Vec<Id<UnitKind>>,
    /// The game in which each draft's odds are tried.
    trial: HeadlessSession,
    rng: Xoshiro256PlusPlus,
}

/// A file's name and its text.
#[derive(Debug, PartialEq)]
pub(crate) struct GeneratedFile {
    pub name: String,
    pub text: String,
}

/// Returns the kinds that a party is chosen from.
pub(crate) fn playable_heroes(content: &Content) -> impl Iterator<Item = &UnitKind> {
    content
        .units
        .iter()
        .filter(|kind| kind.default_side() == Side::Party && !kind.feats.is_empty())
}

impl Generator {
    pub fn new(content: Arc<Content>, options: GeneratorOptions) -> Result<Self, String> {
        let (seed, heroes) = (options.seed, &options.heroes);
        if content.winters.get(&options.winter).is_none() {
            return Err(unknown(
                "winter",
                options.winter.as_str(),
                content.winters.iter().map(|it| it.id.as_str()),
            ));
        }
        let mut party: Vec<_> = playable_heroes(&content)
            .map(|kind| kind.id.clone())
            .collect();
        if let Some(stranger) = heroes.iter().find(|hero| !party.contains(hero)) {
            return Err(unknown(
                "hero",
                stranger.as_str(),
                party.iter().map(Id::as_str),
            ));
        }
        // The party has a generator of its own, so that naming it changes nothing else by chance.
        party.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(!seed));
        party.retain(|hero| heroes.is_empty() || heroes.contains(hero));
        party.truncate(PARTY_SIZE);
        if party.len() != PARTY_SIZE || ![0, PARTY_SIZE].contains(&heroes.len()) {
            return Err(format!("a party is {PARTY_SIZE} different heroes"));
        }
        // The sturdiest stand in front.
        party.sort_by_key(|hero| (std::cmp::Reverse(content.units[hero].health), hero.clone()));
        Ok(Self {
            content,
            options,
            party,
            trial: HeadlessSession::idle(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        })
    }

    /// Returns the text of one battle, of any region.
    pub fn level(&mut self) -> Result<String, String> {
        let content = self.content.clone();
        let region: &Region = self.pick(content.regions.iter(), "region")?;
        let mission = self.pick(
            content.missions.iter().filter(|it| !is_for_a_boss(it)),
            "mission",
        )?;
        // The party has no feats or relics, as at the start of a march.
        let weakest = content.regions.iter().map(|it| it.strength).min();
        let plan = battle::BattlePlan {
            region,
            mission,
            strength: weakest.unwrap_or(region.strength),
            reward: Vec::new(),
            is_a_site: true,
        };
        Ok(self.battle(&plan, &mut Vec::new())?.text)
    }

    fn winter(&self) -> &Winter {
        &self.content.winters[&self.options.winter]
    }

    /// Picks one of the assets of some sort, of which a maker's overrides may have left none.
    fn pick<T: Copy>(
        &mut self,
        choices: impl IntoIterator<Item = T>,
        what: &str,
    ) -> Result<T, String> {
        let choices: Vec<_> = choices.into_iter().collect();
        choices
            .choose(&mut self.rng)
            .copied()
            .ok_or(format!("the assets have no {what} that fits"))
    }
}

fn is_for_a_boss(mission: &Mission) -> bool {
    matches!(mission.is, Task::Boss)
}

/// Writes a value as RON on one line.
fn inline(value: &impl Serialize) -> String {
    to_ron(value, 0).trim_end().to_owned()
}

/// Writes a field of a file that is a list, with one entry on each line.
fn list(field: &str, entries: impl IntoIterator<Item = String>) -> String {
    let lines: String = entries
        .into_iter()
        .map(|entry| format!("        {entry},\n"))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("    {field}: [\n{lines}    ],\n")
    }
}
