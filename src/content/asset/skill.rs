//! A skill: a targeting, and a sequence of events.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{
    Animation, Content, Id, Particles, Side, Sound, Status, UnitKind, limits, unknown,
};
use crate::grid::Terrain;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skill {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub icon: String,
    /// The number of rounds from one use to the next.
    #[serde(default)]
    pub cooldown: u32,
    /// The number of uses between camps, if it is limited.
    #[serde(default)]
    pub uses: Option<u32>,
    /// The number of rounds for which the skill's cells are telegraphed before it takes effect.
    #[serde(default)]
    pub delay: u32,
    pub targeting: Targeting,
    #[serde(default)]
    pub affects: Affects,
    pub sequence: Vec<ActionEvent>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Targeting {
    #[serde(rename = "Self")]
    Oneself,
    /// One unit, attacked from one of its attack slots.
    Melee {
        #[serde(default)]
        reach: MeleeReach,
    },
    Unit {
        range: u32,
    },
    Around {
        radius: u32,
    },
    Burst {
        range: u32,
        radius: u32,
    },
    Cone {
        range: u32,
        angle: u32,
    },
    Line {
        range: u32,
        #[serde(default)]
        blocked_by: Vec<Blocker>,
    },
    /// A free cell to land on, and a burst around it.
    Landing {
        range: u32,
        #[serde(default)]
        radius: u32,
        /// The most height levels that the user can go up.
        #[serde(default)]
        rise: Option<u8>,
    },
    /// A free cell at the top of a cliff, and the walker nearest to its foot.
    Ledge {
        range: u32,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) enum MeleeReach {
    /// The skill works from the eight inner slots.
    #[default]
    Short,
    /// The skill works from all twelve slots.
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum Blocker {
    Friend,
    Foe,
    Wall,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum Affects {
    #[default]
    Foes,
    /// The user counts as its own friend.
    Friends,
    /// The skill affects everyone but the user.
    All,
}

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

impl Targeting {
    /// Returns how far from the user the aim can lie.
    pub fn range(&self) -> u32 {
        match *self {
            Self::Oneself | Self::Around { .. } => 0,
            Self::Melee {
                reach: MeleeReach::Short,
            } => 1,
            Self::Melee {
                reach: MeleeReach::Long,
            } => 2,
            Self::Unit { range }
            | Self::Burst { range, .. }
            | Self::Cone { range, .. }
            | Self::Line { range, .. }
            | Self::Landing { range, .. }
            | Self::Ledge { range } => range,
        }
    }

    /// Returns how far from the user the skill can hit.
    pub fn extent(&self) -> u32 {
        match *self {
            Self::Around { radius } | Self::Burst { radius, .. } | Self::Landing { radius, .. } => {
                self.range() + radius
            }
            _ => self.range(),
        }
    }

    pub fn needs_aim(&self) -> bool {
        !matches!(self, Self::Oneself | Self::Around { .. })
    }
}

impl Skill {
    pub fn melee_reach(&self) -> Option<MeleeReach> {
        match self.targeting {
            Targeting::Melee { reach } => Some(reach),
            _ => None,
        }
    }
}

impl Definition for Skill {
    const NOUN: &str = "skill";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        report.within("cooldown", self.cooldown, 0..=limits::ROUNDS);
        report.within("delay", self.delay, 0..=limits::ROUNDS);
        if self.targeting.needs_aim() {
            report.within("targeting.range", self.targeting.range(), 1..=limits::REACH);
        }
        match self.targeting {
            Targeting::Around { radius }
            | Targeting::Burst { radius, .. }
            | Targeting::Landing { radius, .. } => {
                report.within("targeting.radius", radius, 0..=limits::REACH);
            }
            Targeting::Cone { angle, .. } => {
                report.within("targeting.angle", angle, 1..=180);
            }
            _ => {}
        }
        for (i, event) in self.sequence.iter().enumerate() {
            self.check_event(event, format!("sequence.{i}"), content, report);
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
            ActionEvent::Dash | ActionEvent::Leap | ActionEvent::Lift if self.delay > 0 => {
                report.error(
                    at,
                    "a skill with a `delay` cannot use `Dash`, `Leap` or `Lift`",
                );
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
