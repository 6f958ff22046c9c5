//! The three difficulties, and what each changes.

use serde::{Deserialize, Serialize};

use crate::content::read::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Difficulties {
    easy: DifficultyScale,
    normal: DifficultyScale,
    hard: DifficultyScale,
}

/// The multipliers of one difficulty.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename = "Odds", deny_unknown_fields)]
pub(crate) struct DifficultyScale {
    /// The percentage of its usual health that a hero has.
    pub health: u32,
    /// The same for the allies that a level begins with, whom the party may have to keep alive.
    #[serde(default = "unscaled")]
    pub ally_health: u32,
    /// The percentage of a world's `growth` that applies.
    pub growth: u32,
}

fn unscaled() -> u32 {
    100
}

/// These values apply to a tuning file that leaves `difficulties` out.
impl Default for Difficulties {
    fn default() -> Self {
        let scale = |health, growth| DifficultyScale {
            health,
            ally_health: unscaled(),
            growth,
        };
        Self {
            easy: scale(160, 0),
            normal: scale(100, 100),
            hard: scale(90, 200),
        }
    }
}

impl Difficulties {
    pub fn of(&self, difficulty: Difficulty) -> DifficultyScale {
        match difficulty {
            Difficulty::Easy => self.easy,
            Difficulty::Normal => self.normal,
            Difficulty::Hard => self.hard,
        }
    }

    pub(super) fn validate(&self, report: &mut Report) {
        for (name, scale) in [
            ("easy", self.easy),
            ("normal", self.normal),
            ("hard", self.hard),
        ] {
            report.within(format!("difficulties.{name}.health"), scale.health, 1..=200);
            report.within(
                format!("difficulties.{name}.ally_health"),
                scale.ally_health,
                1..=200,
            );
            report.within(
                format!("difficulties.{name}.growth"),
                scale.growth,
                0..=1000,
            );
        }
    }
}
