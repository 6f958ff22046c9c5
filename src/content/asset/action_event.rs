//! The events that a skill is made of, and what the rest of the game asks about each.

use serde::Deserialize;

use super::{Animation, Particles, Side, Skill, Sound, Status, Targeting, UnitKind};
use crate::content::read::Report;
use crate::content::{Content, Id, StatusEffect, limits, unknown};
use crate::grid::Terrain;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum ActionEvent {
    Damage {
        amount: u32,
    },
    Heal {
        amount: u32,
    },
    Status {
        id: Id<Status>,
        rounds: u32,
    },
    Knock {
        cells: u32,
        #[serde(default)]
        direction: KnockDirection,
    },
    Dash,
    Leap,
    Lift,
    Summon {
        kind: Id<UnitKind>,
        count: u32,
    },
    ChangeTerrain {
        from: Terrain,
        to: Terrain,
    },
    /// Leaves a hazard that gives `status` on the cells between the user and its aim.
    Trail {
        status: Id<Status>,
        rounds: u32,
    },
    /// Lights the braziers and burns the brambles in and beside the skill's area.
    Kindle,
    Projectile(Id<Particles>),
    Animate(Id<Animation>),
    Sound(Id<Sound>),
    Particles(Id<Particles>),
    Shake(f32),
    /// Pauses the presentation for this many seconds.
    Wait(f32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum KnockDirection {
    #[default]
    Away,
    Aside,
}

/// A way in which a skill carries its user, or a friend, to another cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Movement {
    Dash,
    Leap,
    Lift,
}

/// The number in an event that a feat can add to.
pub(super) enum Strength<'a> {
    Amount(&'a mut u32),
    Knockback(&'a mut u32),
}

impl ActionEvent {
    /// Returns how the event moves its user or a friend. Such an event cannot be delayed, and
    /// followers leave it to the player. Leaps and lifts also count when `check` asks what can be
    /// reached.
    pub fn movement(&self) -> Option<Movement> {
        match self {
            Self::Dash => Some(Movement::Dash),
            Self::Leap => Some(Movement::Leap),
            Self::Lift => Some(Movement::Lift),
            Self::Damage { .. }
            | Self::Heal { .. }
            | Self::Status { .. }
            | Self::Knock { .. }
            | Self::Summon { .. }
            | Self::ChangeTerrain { .. }
            | Self::Trail { .. }
            | Self::Kindle
            | Self::Projectile(_)
            | Self::Animate(_)
            | Self::Sound(_)
            | Self::Particles(_)
            | Self::Shake(_)
            | Self::Wait(_) => None,
        }
    }

    /// Whether the event can take health from its targets, so that a unit that has it can win a
    /// fight.
    pub(super) fn does_harm(&self, content: &Content) -> bool {
        match self {
            Self::Damage { amount } => *amount > 0,
            Self::Knock { .. } => true,
            Self::Status { id, .. } | Self::Trail { status: id, .. } => {
                let mut effects = content.statuses[id].effects.iter();
                effects.any(|effect| matches!(effect, StatusEffect::Burn(_)))
            }
            Self::Heal { .. }
            | Self::Dash
            | Self::Leap
            | Self::Lift
            | Self::Summon { .. }
            | Self::ChangeTerrain { .. }
            | Self::Kindle
            | Self::Projectile(_)
            | Self::Animate(_)
            | Self::Sound(_)
            | Self::Particles(_)
            | Self::Shake(_)
            | Self::Wait(_) => false,
        }
    }

    /// Returns the kind of unit that the event adds to the battle.
    pub fn summoned_kind(&self) -> Option<&Id<UnitKind>> {
        match self {
            Self::Summon { kind, .. } => Some(kind),
            Self::Damage { .. }
            | Self::Heal { .. }
            | Self::Status { .. }
            | Self::Knock { .. }
            | Self::Dash
            | Self::Leap
            | Self::Lift
            | Self::ChangeTerrain { .. }
            | Self::Trail { .. }
            | Self::Kindle
            | Self::Projectile(_)
            | Self::Animate(_)
            | Self::Sound(_)
            | Self::Particles(_)
            | Self::Shake(_)
            | Self::Wait(_) => None,
        }
    }

    /// Returns the terrain that the event replaces, and the terrain that it leaves.
    pub fn terrain_change(&self) -> Option<(Terrain, Terrain)> {
        match *self {
            Self::ChangeTerrain { from, to } => Some((from, to)),
            Self::Damage { .. }
            | Self::Heal { .. }
            | Self::Status { .. }
            | Self::Knock { .. }
            | Self::Dash
            | Self::Leap
            | Self::Lift
            | Self::Summon { .. }
            | Self::Trail { .. }
            | Self::Kindle
            | Self::Projectile(_)
            | Self::Animate(_)
            | Self::Sound(_)
            | Self::Particles(_)
            | Self::Shake(_)
            | Self::Wait(_) => None,
        }
    }

    pub(super) fn strength_mut(&mut self) -> Option<Strength<'_>> {
        match self {
            Self::Damage { amount } | Self::Heal { amount } => Some(Strength::Amount(amount)),
            Self::Knock { cells, .. } => Some(Strength::Knockback(cells)),
            Self::Status { .. }
            | Self::Dash
            | Self::Leap
            | Self::Lift
            | Self::Summon { .. }
            | Self::ChangeTerrain { .. }
            | Self::Trail { .. }
            | Self::Kindle
            | Self::Projectile(_)
            | Self::Animate(_)
            | Self::Sound(_)
            | Self::Particles(_)
            | Self::Shake(_)
            | Self::Wait(_) => None,
        }
    }
}

impl Skill {
    pub(super) fn check_event(
        &self,
        event: &ActionEvent,
        at: String,
        content: &Content,
        report: &mut Report,
    ) {
        if let Some(movement) = event.movement().filter(|_| self.delay > 0) {
            return report.error(
                at,
                format!("a skill with a `delay` cannot use `{movement:?}`"),
            );
        }
        match event {
            ActionEvent::Damage { amount } | ActionEvent::Heal { amount } => {
                report.within(format!("{at}.amount"), *amount, 0..=limits::HEALTH);
            }
            ActionEvent::Status { id, rounds } | ActionEvent::Trail { status: id, rounds } => {
                content.statuses.resolve(id, format!("{at}.id"), report);
                report.within(format!("{at}.rounds"), *rounds, 1..=limits::ROUNDS);
            }
            ActionEvent::Knock { cells, .. } => {
                report.within(format!("{at}.cells"), *cells, 1..=limits::REACH);
            }

            ActionEvent::Dash if !matches!(self.targeting, Targeting::Line { .. }) => {
                report.error(at, "`Dash` needs the targeting `Line`")
            }
            ActionEvent::Leap if !matches!(self.targeting, Targeting::Landing { .. }) => {
                report.error(at, "`Leap` needs the targeting `Landing`")
            }
            ActionEvent::Lift if !matches!(self.targeting, Targeting::Ledge { .. }) => {
                report.error(at, "`Lift` needs the targeting `Ledge`")
            }
            ActionEvent::Summon { kind, count } => {
                content.resolve_kind(kind, Side::Enemy, format!("{at}.kind"), report);
                report.within(format!("{at}.count"), *count, 1..=100);
            }
            ActionEvent::Projectile(id) | ActionEvent::Particles(id) => {
                content.particles.resolve(id, at, report);
            }
            ActionEvent::Animate(id) => {
                content.animations.resolve(id, at, report);
            }
            // An unknown sound is only a warning, since the skill works without it.
            ActionEvent::Sound(id) if content.sounds.get(id).is_none() => {
                let known = content.sounds.iter().map(|sound| sound.id.as_str());
                report.warning(at, unknown("sound", id.as_str(), known));
            }
            ActionEvent::Shake(amount) | ActionEvent::Wait(amount) => {
                report.within(at, *amount, 0.0..=3.0);
            }
            ActionEvent::Sound(_)
            | ActionEvent::Dash
            | ActionEvent::Leap
            | ActionEvent::Lift
            | ActionEvent::Kindle
            | ActionEvent::ChangeTerrain { .. } => {}
        }
    }
}
