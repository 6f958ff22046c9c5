//! What another Bevy app needs to run a battle. It only names what the other modules do.

use std::path::Path;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::campaign::{self, Order};
use crate::content::{Diagnostics, GameContent, LoadedScenario, Scenario, Side};
use crate::grid::{Cell, Grid, Mover};
use crate::step::{self, Queue, Step, StepSystems};
use crate::tactics::{
    BattleOrder, Battlefield, Phase, StandingOrder, Target, Unit, UnitId, Verdict, preview,
};

/// All the rules, in the [`Step`] schedule. Run that yourself, or add [`RealTimePlugin`].
pub struct SimulationPlugin;

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        let forget = |world: &mut World| drop(campaign::take_outcomes(world));
        app.add_plugins(campaign::plugin)
            .add_systems(Step, forget.after(StepSystems::RecordCsv));
    }
}

/// Runs [`Step`] from `FixedUpdate`, which it sets to 30 times a second.
pub struct RealTimePlugin;

impl Plugin for RealTimePlugin {
    fn build(&self, app: &mut App) {
        step::real_time_plugin(app);
    }
}

/// Why a level did not open, or an order was refused, in words for a player.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A level, with the skills and units that it plays by.
#[derive(Clone, Debug)]
pub struct Game(LoadedScenario);

impl Game {
    /// `level` is a file, as text or baked, or a name such as `builtin:doorway`.
    ///
    /// # Errors
    ///
    /// Lists each mistake in the files, with its line. A world is refused.
    pub fn open(level: impl AsRef<Path>) -> Result<Self, Error> {
        let mut found = Diagnostics::default();
        let loaded = LoadedScenario::open(level.as_ref(), &mut found)
            .ok_or_else(|| Error(found.to_string()))?;
        match loaded.scenario {
            Scenario::Level(_) => Ok(Self(loaded)),
            Scenario::World(_) => Err(Error(format!(
                "{} is a world, and this needs a level",
                level.as_ref().display()
            ))),
        }
    }

    /// Begins its battle, in place of any that is under way. The app needs [`SimulationPlugin`].
    pub fn start(&self, world: &mut World) {
        // A battle rolls no dice, so the seed does not matter.
        campaign::start(world, &self.0, 0);
    }
}

/// The battle that is under way. Ask for `Option<Battle>` in a system that may run without one.
///
/// Each order is checked against the battle as it stands, and each [`Step`] carries out one. So give
/// one order a step.
#[derive(SystemParam)]
pub struct Battle<'w> {
    field: Res<'w, Battlefield>,
    content: Res<'w, GameContent>,
    orders: ResMut<'w, Queue<Order>>,
}

impl Battle<'_> {
    /// Returns the terrain as it is now, with nobody on it.
    pub fn grid(&self) -> &Grid {
        &self.field.grid
    }

    /// Returns the current round, counted from 1. In real time a round is 45 steps.
    pub fn round(&self) -> u32 {
        self.field.round()
    }

    /// Whether the battle is in turns, and waits for the party.
    pub fn is_partys_turn(&self) -> bool {
        self.field.phase == Phase::Party
    }

    /// Returns how the battle ended, or `None` until it is over.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.field.phase {
            Phase::Over(verdict) => Some(verdict),
            _ => None,
        }
    }

    /// Returns every living hero and enemy, heroes first.
    pub fn fighters(&self) -> impl Iterator<Item = Fighter<'_>> {
        self.field.living().map(|unit| Fighter::of(unit, self))
    }

    /// Moves a hero, or in real time sends it on its way.
    ///
    /// # Errors
    ///
    /// Fails if the rules refuse the order.
    pub fn walk(&mut self, hero: UnitId, to: Cell) -> Result<(), Error> {
        self.give(match self.field.phase {
            Phase::Live => BattleOrder::Send {
                unit: hero,
                order: StandingOrder::WalkTo(to),
            },
            _ => BattleOrder::Move {
                unit: hero,
                via: vec![to],
            },
        })
    }

    /// Uses a skill such as `"strike"`. In real time the hero first walks into range.
    ///
    /// # Errors
    ///
    /// Fails if the rules refuse the order.
    pub fn use_skill(&mut self, hero: UnitId, skill: &str, aim: Cell) -> Result<(), Error> {
        let (unit, skill) = (hero, skill.into());
        self.give(match self.field.phase {
            Phase::Live => BattleOrder::Send {
                unit,
                order: StandingOrder::Use {
                    skill,
                    target: Target::Cell(aim),
                },
            },
            _ => BattleOrder::UseSkill { unit, skill, aim },
        })
    }

    /// Lets the horde take its turn.
    ///
    /// # Errors
    ///
    /// Fails if it is not the party's turn.
    pub fn end_turn(&mut self) -> Result<(), Error> {
        self.give(BattleOrder::EndTurn)
    }

    fn give(&mut self, order: BattleOrder) -> Result<(), Error> {
        preview(&self.field, &self.content, &order)
            .map_err(|refusal| Error(refusal.to_string()))?;
        self.orders.push_back(Order::Battle(order));
        Ok(())
    }
}

/// A hero or an enemy, as it is now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fighter<'a> {
    /// The id that orders name the fighter by.
    pub id: UnitId,
    /// The id of the fighter's kind, such as `"draugr"`.
    pub kind: &'a str,
    /// Whether the fighter is a hero. Otherwise it is an enemy.
    pub is_hero: bool,
    /// Whether the fighter knows of its foes. Heroes always do.
    pub is_alert: bool,
    /// The top left cell of those that the fighter holds.
    pub cell: Cell,
    /// The centre of the fighter's body, which in real time moves smoothly.
    pub position: Vec2,
    /// How the fighter moves, for questions to the [`Grid`].
    pub mover: Mover,
    /// The radius of the fighter's move range.
    pub speed: u32,
    /// The health that is left, which is at least 1.
    pub health: u32,
}

impl<'a> Fighter<'a> {
    fn of(unit: &'a Unit, battle: &Battle) -> Self {
        Self {
            id: unit.id,
            kind: unit.kind.as_str(),
            is_hero: unit.side == Side::Party,
            is_alert: unit.alert,
            cell: unit.cell(),
            position: unit.position(),
            mover: unit.mover,
            speed: unit.current_speed(&battle.content),
            health: unit.health,
        }
    }
}
