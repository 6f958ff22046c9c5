//! A skill: a targeting, and a sequence of events.

use serde::Deserialize;

use super::action_event::check_event;
use super::{ActionEvent, AssetRole, Definition, Movement};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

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

#[derive(Clone, Debug, PartialEq, Deserialize, strum::IntoStaticStr)]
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
        self.range() + self.radius().unwrap_or(0)
    }

    /// Returns the radius of the area round the aim, for a targeting that has one.
    pub fn radius(&self) -> Option<u32> {
        match *self {
            Self::Around { radius } | Self::Burst { radius, .. } | Self::Landing { radius, .. } => {
                Some(radius)
            }
            Self::Oneself
            | Self::Melee { .. }
            | Self::Unit { .. }
            | Self::Cone { .. }
            | Self::Line { .. }
            | Self::Ledge { .. } => None,
        }
    }

    pub fn needs_aim(&self) -> bool {
        match self {
            Self::Oneself | Self::Around { .. } => false,
            Self::Melee { .. }
            | Self::Unit { .. }
            | Self::Burst { .. }
            | Self::Cone { .. }
            | Self::Line { .. }
            | Self::Landing { .. }
            | Self::Ledge { .. } => true,
        }
    }
}

impl Skill {
    pub fn melee_reach(&self) -> Option<MeleeReach> {
        match self.targeting {
            Targeting::Melee { reach } => Some(reach),
            Targeting::Oneself
            | Targeting::Unit { .. }
            | Targeting::Around { .. }
            | Targeting::Burst { .. }
            | Targeting::Cone { .. }
            | Targeting::Line { .. }
            | Targeting::Landing { .. }
            | Targeting::Ledge { .. } => None,
        }
    }

    pub fn movements(&self) -> impl Iterator<Item = Movement> {
        self.sequence.iter().filter_map(ActionEvent::movement)
    }

    /// Returns every event, with those inside an `Only`, in the order that they run.
    pub fn events(&self) -> impl Iterator<Item = &ActionEvent> {
        let (mut outer, mut open) = (self.sequence.iter(), Vec::new());
        std::iter::from_fn(move || {
            let event = open.pop().or_else(|| outer.next())?;
            open.extend(event.inner_events().iter().rev());
            Some(event)
        })
    }

    pub fn hits_foes(&self) -> bool {
        self.affects != Affects::Friends && self.targeting != Targeting::Oneself
    }

    pub fn may_be_aimed_at_friends(&self) -> bool {
        self.affects != Affects::Foes && self.targeting.needs_aim()
    }

    /// Whether the skill can take health from a foe.
    pub fn does_harm(&self, content: &Content) -> bool {
        self.hits_foes() && self.events().any(|event| event.does_harm(content))
    }

    /// Returns the damage that one use deals to a unit with this much `guard`.
    pub fn damage_through(&self, guard: u32) -> u32 {
        let dealt = |event: &ActionEvent| {
            if let ActionEvent::Damage { amount } = event {
                amount.saturating_sub(guard)
            } else {
                0
            }
        };
        self.events().map(dealt).fold(0, u32::saturating_add)
    }

    pub fn moves_by(&self, movement: Movement) -> bool {
        self.movements().any(|own| own == movement)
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
        if let Some(radius) = self.targeting.radius() {
            report.within("targeting.radius", radius, 0..=limits::REACH);
        }
        if let Targeting::Cone { angle, .. } = self.targeting {
            report.within("targeting.angle", angle, 1..=180);
        }
        for (i, event) in self.sequence.iter().enumerate() {
            check_event(Some(self), event, format!("sequence.{i}"), content, report);
        }
    }
}
