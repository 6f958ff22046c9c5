//! The numbers and defaults that belong to no one skill, unit or level.

use serde::Deserialize;

use super::difficulty::Difficulties;
use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, Level, Status, UnitKind, limits};
use crate::grid::{Physics, StepRules};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub campaign: Id<Level>,
    pub title_level: Id<Level>,
    pub party: Vec<Id<UnitKind>>,
    pub rules: StepRules,
    pub packs: PackTuning,
    pub knocks: KnockbackTuning,
    pub camp_hours: f64,
    /// The percentage of its health with which a fallen hero gets up after a victory.
    pub revive_percent: u32,
    pub feat_points: FeatPoints,
    /// The number of rounds with nobody hurt after which enemies that are sealed away crumble.
    pub stalemate_rounds: u32,
    #[serde(default)]
    pub senses: SenseTuning,
    #[serde(default)]
    pub live: LiveTuning,
    #[serde(default)]
    pub physics: Physics,
    #[serde(default)]
    pub difficulties: Difficulties,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Senses", default, deny_unknown_fields)]
pub(crate) struct SenseTuning {
    /// How far the cry of an enemy that sees a hero carries.
    pub alarm_range: u32,
    /// How many rounds a pack looks round at the place where it last saw a hero.
    pub look_rounds: u32,
    /// How many rounds a pack searches before it gives up, even if it has not got there.
    pub search_rounds: u32,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Live", default, deny_unknown_fields)]
pub(crate) struct LiveTuning {
    /// The ticks from one of a hero's skills to the next. An enemy takes a whole round.
    pub hero_recovery_ticks: u32,
    /// The percentage of its speed at which a hero moves while no enemy is alert. The next field is
    /// the same for an unaware enemy.
    pub exploring_pace: u32,
    pub patrolling_pace: u32,
}

// These values, and those of [`LiveTuning`], apply to a tuning file that leaves them out.
impl Default for SenseTuning {
    fn default() -> Self {
        Self {
            alarm_range: 6,
            look_rounds: 2,
            search_rounds: 8,
        }
    }
}

impl Default for LiveTuning {
    fn default() -> Self {
        Self {
            hero_recovery_ticks: 20,
            exploring_pace: 160,
            patrolling_pace: 50,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Packs", deny_unknown_fields)]
pub(crate) struct PackTuning {
    pub leader_range: u32,
    pub crumble_range: u32,
    /// The extra health of a banner's bearer, if it has followers.
    pub bearer_health: u32,
    /// The status of followers who see their banner fall.
    pub shaken: Id<Status>,
    /// Where a level has routing, this many enemies or fewer flee once no other is left.
    #[serde(default)]
    pub stragglers: u32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeatPoints {
    pub at_start: u8,
    pub per_site: u8,
}

/// The damage that knockback deals.
#[derive(Debug, Deserialize)]
#[serde(rename = "Knocks", deny_unknown_fields)]
pub(crate) struct KnockbackTuning {
    pub collision: u32,
    pub fall_per_level: u32,
    pub brink: u32,
}

impl Tuning {
    /// The id of the tuning that the game reads.
    pub const GAME: &str = "game";
}

impl Definition for Tuning {
    const NOUN: &str = "tuning";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        content.check_party(&self.party, report);
        check_step_rules(self.rules, report);
        report.within(
            "packs.leader_range",
            self.packs.leader_range,
            1..=limits::REACH,
        );
        report.within(
            "packs.crumble_range",
            self.packs.crumble_range,
            0..=limits::REACH,
        );
        report.within(
            "packs.bearer_health",
            self.packs.bearer_health,
            0..=limits::HEALTH,
        );
        content
            .statuses
            .resolve(&self.packs.shaken, "packs.shaken", report);
        report.within(
            "knocks.collision",
            self.knocks.collision,
            0..=limits::HEALTH,
        );
        report.within(
            "knocks.fall_per_level",
            self.knocks.fall_per_level,
            0..=limits::HEALTH,
        );
        report.within("knocks.brink", self.knocks.brink, 0..=limits::HEALTH);
        report.within(
            "stalemate_rounds",
            self.stalemate_rounds,
            1..=limits::ROUNDS,
        );
        for (field, value, most) in [
            ("senses.alarm_range", self.senses.alarm_range, limits::REACH),
            (
                "senses.look_rounds",
                self.senses.look_rounds,
                limits::ROUNDS,
            ),
            (
                "senses.search_rounds",
                self.senses.search_rounds,
                limits::ROUNDS,
            ),
            (
                "live.hero_recovery_ticks",
                self.live.hero_recovery_ticks,
                300,
            ),
            ("live.exploring_pace", self.live.exploring_pace, 400),
            ("live.patrolling_pace", self.live.patrolling_pace, 400),
        ] {
            report.within(field, value, 1..=most);
        }
        self.difficulties.validate(report);
        let physics = self.physics;
        for (field, value, range) in [
            ("acceleration", physics.acceleration, 1.0..=1000.0),
            ("air_acceleration", physics.air_acceleration, 0.1..=1000.0),
            ("gravity", physics.gravity, 5.0..=200.0),
            ("jump_speed", physics.jump_speed, 1.0..=40.0),
            ("coyote_seconds", physics.coyote_seconds, 0.0..=1.0),
        ] {
            report.within(format!("physics.{field}"), value, range);
        }
        report.within("camp_hours", self.camp_hours, 0.1..=240.0);
        report.within("revive_percent", self.revive_percent, 1..=100);
    }
}

/// Checks the step costs. Outside these bounds a diagonal would be no shortcut, or a zigzag would
/// beat a straight line.
pub(crate) fn check_step_rules(rules: StepRules, report: &mut Report) -> bool {
    report.within("rules.straight", rules.straight, 1..=255)
        && report.within(
            "rules.diagonal",
            rules.diagonal,
            rules.straight..=(2 * rules.straight).min(255),
        )
}
