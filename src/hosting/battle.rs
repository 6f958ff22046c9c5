//! A host's view of the battle under way, and the orders that it can give there.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Error;
use crate::campaign::{ActiveScenario, Campaign, Order};
use crate::content::{GameContent, Side};
use crate::grid::{Cell, Grid, Mover};
use crate::step::Queue;
use crate::tactics::{
    BattleOrder, Battlefield, Phase, Refusal, StandingOrder, Target, Unit, UnitId, Verdict, preview,
};

/// The battle that is under way. Ask for `Option<Battle>` in a system that may run without one.
///
/// Each order is checked against the battle as it stands, and each [`Step`](crate::Step) carries out one. So give
/// one order a step.
#[derive(SystemParam)]
pub struct Battle<'w> {
    field: Res<'w, Battlefield>,
    content: Res<'w, GameContent>,
    campaign: Res<'w, Campaign>,
    active: Res<'w, ActiveScenario>,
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

    /// Returns every living hero and enemy, heroes first. Allies and objects are left out.
    pub fn fighters(&self) -> impl Iterator<Item = Fighter<'_>> {
        let fighters = self.field.heroes().chain(self.field.enemies());
        fighters.map(|unit| Fighter::of(unit, self))
    }

    /// Moves a hero, or in real time sends it on its way.
    ///
    /// # Errors
    ///
    /// Fails if the rules refuse the order.
    pub fn walk(&mut self, hero: UnitId, to: Cell) -> Result<(), Error> {
        self.give(match self.field.phase {
            Phase::Live => BattleOrder::GiveStandingOrder {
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
            Phase::Live => BattleOrder::GiveStandingOrder {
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

    /// Starts the battle over, unless its world has `permadeath`.
    pub fn retry(&mut self) {
        self.orders.push_back(Order::Retry);
    }

    /// Leaves a battle that is won, or a site in which no enemy is alert. After a defeat in a
    /// world, the party falls back to the last location that it stopped on. With `permadeath`
    /// the run is lost instead.
    ///
    /// # Errors
    ///
    /// Fails while the party has more to do here.
    pub fn leave(&mut self) -> Result<(), Error> {
        let mut after_defeat = Order::after_defeat(&self.active.scenario).iter();
        let way_out = after_defeat.find(|&order| *order != Order::Retry);
        let order = match self.verdict() {
            Some(Verdict::Victory) => Order::MoveOn,
            Some(Verdict::Defeat) if let Some(order) = way_out => order.clone(),
            _ if self.campaign.may_leave(&self.field, &self.active) => Order::Leave,
            _ => return Err(Error::new(Refusal::NotDone)),
        };
        self.orders.push_back(order);
        Ok(())
    }

    fn give(&mut self, order: BattleOrder) -> Result<(), Error> {
        preview(&self.field, &self.content, &order).map_err(Error::new)?;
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
