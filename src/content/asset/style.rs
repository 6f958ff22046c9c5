//! The style says which sounds, particles, models and animations the game uses by itself. Code names
//! a role, and `game.style.ron` gives the asset for it.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Deserialize;
use strum::VariantArray;

use super::{AssetRole, Definition, IconPath};
use crate::content::read::{Report, Version};
use crate::content::{Animation, Content, Id, Model, Particles, Sound, Status, UnitKind};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Style {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    #[serde(default)]
    pub sounds: BTreeMap<SoundRole, Id<Sound>>,
    #[serde(default)]
    pub particles: BTreeMap<ParticlesRole, Id<Particles>>,
    #[serde(default)]
    pub models: BTreeMap<ModelRole, Id<Model>>,
    #[serde(default)]
    pub animations: BTreeMap<AnimationRole, Id<Animation>>,
    /// The model that shows a status, on a unit that has it and on a cell that gives it.
    #[serde(default)]
    pub statuses: BTreeMap<Id<Status>, Id<Model>>,
    /// The strokes of each capital letter in headings.
    #[serde(default)]
    pub letters: BTreeMap<char, IconPath>,
}

/// An occasion on which the game plays a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum SoundRole {
    TravelMusic,
    BattleMusic,
    /// The music of a battle in which a boss is awake, or a hero is close to falling.
    DangerMusic,
    Wind,
    Click,
    Hover,
    Page,
    Select,
    Tip,
    Warning,
    Arrived,
    Rested,
    Ambush,
    Footstep,
    /// The footsteps of many units at once.
    CrowdFootstep,
    TurnBegan,
    HeroHurt,
    HeroDied,
    BannerFell,
    EnemyDied,
    /// A unit falls into water or a chasm.
    Plunged,
    Spawned,
    /// A pack wakes, a wave is announced, or a boss enters a new phase.
    Alarm,
    Checkpoint,
    Revived,
    FireJump,
    Victory,
    Defeat,
    CrystalTaken,
    AltarUsed,
    Ignited,
    /// A lever, plate, gate or platform changes its state.
    Switched,
}

/// An occasion on which the game shows particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum ParticlesRole {
    EnemyDied,
    /// A unit falls into water.
    Splashed,
    Spawned,
    /// A steered hero falls off the ground and is put back.
    Slipped,
    Revived,
    FireJump,
    CrystalTaken,
    AltarUsed,
    Ignited,
    /// A lever, plate, gate or platform changes its state.
    Switched,
}

/// Something that the game draws without a file naming its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum ModelRole {
    Banner,
    Camp,
    Tree,
    Rock,
    DifficultGround,
    /// Difficult ground that a skill has made.
    Rubble,
    /// What a dead enemy leaves on the ground.
    Remains,
    /// The footprints on one cell.
    Tracks,
    /// What lies here and there on open ground.
    Litter,
    Wall,
    /// The landmark of a location that has a level.
    Site,
    /// The landmark of a location that has no level.
    Waypoint,
    Crystal,
    Altar,
    Lever,
    Plate,
    Brazier,
    Brambles,
    Gate,
    Platform,
    Door,
    Person,
}

/// An animation that the game plays on any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum AnimationRole {
    Idle,
    Walk,
    Hover,
    Fly,
    Sleep,
    Telegraph,
    Hit,
    Death,
    Revive,
    Cheer,
}

impl Style {
    /// The id of the style that the game reads.
    pub const GAME: &str = "game";
}

impl Content {
    /// Returns the banner that a bearer with this model carries.
    pub fn banner_of(&self, bearer: &Id<Model>) -> &Id<Model> {
        self.models[bearer]
            .banner
            .as_ref()
            .unwrap_or(self.model_for(ModelRole::Banner))
    }

    /// Returns the sound of a unit of this kind, which is its model's own or else the style's.
    pub fn sound_of(&self, kind: &Id<UnitKind>, role: SoundRole) -> &Id<Sound> {
        let own = self.models[&self.units[kind].model].sounds.get(&role);
        own.unwrap_or(&self.style().sounds[&role])
    }

    /// Returns the particles of a unit of this kind, which are its model's own or else the style's.
    pub fn particles_of(&self, kind: &Id<UnitKind>, role: ParticlesRole) -> &Particles {
        let own = self.models[&self.units[kind].model].particles.get(&role);
        own.map_or(self.particles_for(role), |id| &self.particles[id])
    }
}

impl Definition for Style {
    const NOUN: &str = "style";
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    /// Keeps every role that this file leaves out, so that it still loads when the game gains one.
    fn inherit(&mut self, overridden: Self) {
        inherit_roles(&mut self.sounds, overridden.sounds);
        inherit_roles(&mut self.particles, overridden.particles);
        inherit_roles(&mut self.models, overridden.models);
        inherit_roles(&mut self.animations, overridden.animations);
        inherit_roles(&mut self.statuses, overridden.statuses);
        inherit_roles(&mut self.letters, overridden.letters);
    }

    fn models_mut(&mut self) -> Vec<&mut Id<Model>> {
        self.models
            .values_mut()
            .chain(self.statuses.values_mut())
            .collect()
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        if self.id != Self::GAME.into() {
            return report.error("id", "the game reads only the style whose id is `game`");
        }
        check_roles("sounds", &self.sounds, report, |id, at, report| {
            _ = content.sounds.resolve(id, at, report)
        });
        check_roles("particles", &self.particles, report, |id, at, report| {
            _ = content.particles.resolve(id, at, report)
        });
        check_roles("models", &self.models, report, |id, at, report| {
            _ = content.resolve_model(id, at, report)
        });
        check_roles("animations", &self.animations, report, |id, at, report| {
            _ = content.animations.resolve(id, at, report)
        });
        for (status, model) in &self.statuses {
            content.statuses.resolve(status, "statuses", report);
            content.resolve_model(model, "statuses", report);
        }
    }
}

fn inherit_roles<R: Ord, T>(own: &mut BTreeMap<R, T>, overridden: BTreeMap<R, T>) {
    for (role, value) in overridden {
        own.entry(role).or_insert(value);
    }
}

fn check_roles<R: VariantArray + Ord + Debug, T>(
    field: &str,
    ids: &BTreeMap<R, Id<T>>,
    report: &mut Report,
    resolve: impl Fn(&Id<T>, String, &mut Report),
) {
    for role in R::VARIANTS {
        match ids.get(role) {
            Some(id) => resolve(id, format!("{field}.{role:?}"), report),
            None => report.error(field, format!("`{field}` lacks `{role:?}`")),
        }
    }
}
