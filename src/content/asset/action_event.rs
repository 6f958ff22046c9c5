//! The events that a skill is made of, and what the rest of the game asks about each.

use serde::Deserialize;

use super::{Animation, Particles, Side, Skill, Sound, Status, UnitKind};
use crate::content::read::Report;
use crate::content::{Affects, Content, Id, StatusEffect, limits, unknown};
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
    /// The user and its target trade cells.
    Swap,
    /// Adds an object, or for a kind with a brain a unit of the user's own side.
    Place {
        kind: Id<UnitKind>,
        #[serde(default = "one")]
        count: u32,
    },
    /// Raises the covered ground by this many levels, or sinks it.
    ChangeHeight {
        by: i8,
    },
    /// Runs these events on just the friends, or just the foes, among the targets.
    Only(Affects, Vec<ActionEvent>),
}

fn one() -> u32 {
    1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum KnockDirection {
    #[default]
    Away,
    Aside,
    Toward,
}

/// A way in which a skill carries its user, or a friend, to another cell.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
pub(crate) enum Movement {
    Dash,
    Leap,
    Lift,
    Swap,
}

/// A number in an event that modifiers can add to.
pub(super) enum Strength<'a> {
    Damage(&'a mut u32),
    Healing(&'a mut u32),
    Knockback(&'a mut u32),
}

impl ActionEvent {
    /// Returns the events that this one runs. The questions below do not look into them.
    pub fn inner_events(&self) -> &[Self] {
        if let Self::Only(_, events) = self {
            events
        } else {
            &[]
        }
    }

    /// Returns how the event moves its user or a friend. Such an event cannot be delayed, and
    /// followers leave it to the player. Leaps and lifts also count when `check` asks what can be
    /// reached.
    pub fn movement(&self) -> Option<Movement> {
        match self {
            Self::Dash => Some(Movement::Dash),
            Self::Leap => Some(Movement::Leap),
            Self::Lift => Some(Movement::Lift),
            Self::Swap => Some(Movement::Swap),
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
            | Self::Wait(_)
            | Self::Place { .. }
            | Self::ChangeHeight { .. }
            | Self::Only(..) => None,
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
            | Self::Wait(_)
            | Self::Swap
            | Self::Place { .. }
            | Self::ChangeHeight { .. }
            | Self::Only(..) => false,
        }
    }

    /// Returns the kind of unit that the event adds to the battle.
    pub fn summoned_kind(&self) -> Option<&Id<UnitKind>> {
        match self {
            Self::Summon { kind, .. } | Self::Place { kind, .. } => Some(kind),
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
            | Self::Wait(_)
            | Self::Swap
            | Self::ChangeHeight { .. }
            | Self::Only(..) => None,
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
            | Self::Wait(_)
            | Self::Swap
            | Self::Place { .. }
            | Self::ChangeHeight { .. }
            | Self::Only(..) => None,
        }
    }
}

/// Returns the numbers in `events` that modifiers can add to.
pub(super) fn strengths_mut(events: &mut [ActionEvent]) -> Vec<Strength<'_>> {
    use ActionEvent::*;
    let mut strengths = Vec::new();
    for event in events {
        match event {
            Damage { amount } => strengths.push(Strength::Damage(amount)),
            Heal { amount } => strengths.push(Strength::Healing(amount)),
            Knock { cells, .. } => strengths.push(Strength::Knockback(cells)),
            Only(_, events) => strengths.extend(strengths_mut(events)),
            Status { .. }
            | Dash
            | Leap
            | Lift
            | Swap
            | Summon { .. }
            | Place { .. }
            | ChangeTerrain { .. }
            | ChangeHeight { .. }
            | Trail { .. }
            | Kindle
            | Projectile(_)
            | Animate(_)
            | Sound(_)
            | Particles(_)
            | Shake(_)
            | Wait(_) => {}
        }
    }
    strengths
}

/// Checks an event of `skill`. With no skill, the event must suit every targeting.
pub(super) fn check_event(
    skill: Option<&Skill>,
    event: &ActionEvent,
    at: String,
    content: &Content,
    report: &mut Report,
) {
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
        ActionEvent::Summon { kind, count } => {
            content.resolve_kind(kind, Side::Enemy, format!("{at}.kind"), report);
            report.within(format!("{at}.count"), *count, 1..=100);
        }
        ActionEvent::Place { kind, count } => {
            content.resolve_kind(kind, Side::Object, format!("{at}.kind"), report);
            report.within(format!("{at}.count"), *count, 1..=100);
        }
        ActionEvent::ChangeHeight { by } => _ = report.within(format!("{at}.by"), *by, -9..=9),
        ActionEvent::Only(whom, events) => {
            report.require(
                *whom != Affects::All,
                format!("{at}.0"),
                "`Only` takes `Friends` or `Foes`",
            );
            for (i, event) in events.iter().enumerate() {
                check_event(None, event, format!("{at}.1.{i}"), content, report);
            }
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
        ActionEvent::Dash | ActionEvent::Leap | ActionEvent::Lift | ActionEvent::Swap => {
            if let Some(fault) = event.movement().and_then(|it| it.why_unsuited(skill)) {
                report.error(at, fault);
            }
        }
        ActionEvent::Sound(_) | ActionEvent::Kindle | ActionEvent::ChangeTerrain { .. } => {}
    }
}

impl Movement {
    /// Returns the names of the targetings that a skill with this movement can have.
    pub fn targetings(self) -> &'static [&'static str] {
        match self {
            Self::Dash => &["Line"],
            Self::Leap => &["Landing"],
            Self::Lift => &["Ledge"],
            Self::Swap => &["Unit", "Melee"],
        }
    }

    fn why_unsuited(self, skill: Option<&Skill>) -> Option<String> {
        let Some(skill) = skill else {
            return Some(format!(
                "`{self:?}` belongs to one skill's own sequence: not in `Only`, and not added to every skill"
            ));
        };
        if skill.delay > 0 {
            return Some(format!("a skill with a `delay` cannot use `{self:?}`"));
        }
        let suitable = self.targetings();
        (!suitable.contains(&(&skill.targeting).into())).then(|| {
            format!(
                "`{self:?}` needs the targeting `{}`",
                suitable.join("` or `")
            )
        })
    }
}
