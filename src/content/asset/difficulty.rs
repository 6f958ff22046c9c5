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
    easy: Odds,
    normal: Odds,
    hard: Odds,
}

/// Each in hundredths.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Odds {
    /// Of a hero's health.
    pub health: u32,
    /// Of a world's `growth`.
    pub growth: u32,
}

/// For a tuning that leaves them out.
impl Default for Difficulties {
    fn default() -> Self {
        let odds = |health, growth| Odds { health, growth };
        Self {
            easy: odds(160, 0),
            normal: odds(100, 100),
            hard: odds(90, 200),
        }
    }
}

impl Difficulties {
    pub fn of(&self, difficulty: Difficulty) -> Odds {
        match difficulty {
            Difficulty::Easy => self.easy,
            Difficulty::Normal => self.normal,
            Difficulty::Hard => self.hard,
        }
    }

    pub(super) fn validate(&self, report: &mut Report) {
        for (name, odds) in [
            ("easy", self.easy),
            ("normal", self.normal),
            ("hard", self.hard),
        ] {
            report.within(format!("difficulties.{name}.health"), odds.health, 1..=200);
            report.within(format!("difficulties.{name}.growth"), odds.growth, 0..=1000);
        }
    }
}

impl Odds {
    pub fn hero_health(self, usual: u32) -> u32 {
        (usual * self.health).div_ceil(100)
    }
}
