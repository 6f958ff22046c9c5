//! Sums up the outcomes of a forecast, unit by unit.

use std::collections::BTreeMap;

use crate::content::{Id, Side, Skill};
use crate::grid::Cell;
use crate::tactics::{Battlefield, DeathCause, Outcome, Phase, UnitId, Verdict};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Forecast {
    /// What becomes of each unit that anything happens to.
    pub fates: BTreeMap<UnitId, Fate>,
    /// The damage that each attacker deals to each target, keyed by the target first. Burning and
    /// deeds have no attacker.
    pub blows: BTreeMap<(UnitId, Option<UnitId>), u32>,
    /// The cells that waves and summoned enemies will come out on.
    pub arrivals: Vec<Cell>,
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Fate {
    pub side: Side,
    /// All the damage that the unit takes, that of the party's own orders included.
    pub damage: u32,
    /// The health that it ends with.
    pub left: u32,
    /// The cells that it walks over once the turn has ended, from the one that it stands on.
    pub path: Vec<Cell>,
    /// Where it is knocked from and to, once the turn has ended.
    pub knocked: Option<(Cell, Cell)>,
    /// The skill that it uses or marks, once the turn has ended, and the cells that it aims at.
    pub action: Option<(Id<Skill>, Vec<Cell>)>,
    pub is_marking: bool,
    /// How it leaves the battle, once the turn has ended.
    pub death: Option<DeathCause>,
}

impl Fate {
    /// Returns how an enemy dies, if it outlives the party's turn and then dies before it has used a skill.
    pub fn doom(&self) -> Option<DeathCause> {
        self.death
            .filter(|_| self.side == Side::Enemy && self.action.is_none())
    }
}

impl Forecast {
    /// `after` is the battle as it stands when all the outcomes have happened.
    pub(super) fn new(
        of_the_orders: &[Outcome],
        of_the_phase: &[Outcome],
        after: &Battlefield,
    ) -> Self {
        let mut forecast = Self::default();
        if let Phase::Over(verdict) = after.phase {
            forecast.verdict = Some(verdict);
        }
        for outcome in of_the_orders.iter().chain(of_the_phase) {
            forecast.add_result(outcome);
        }
        for outcome in of_the_phase {
            forecast.add_action(outcome);
        }
        for (&id, fate) in &mut forecast.fates {
            (fate.side, fate.left) = (after[id].side, after[id].health);
        }
        forecast
    }

    /// Returns the total for each hero and ally that will be hurt.
    pub fn wounds(&self) -> impl Iterator<Item = (UnitId, u32)> {
        self.of_defenders()
            .map(|(id, fate)| (id, fate.damage))
            .filter(|&(_, damage)| damage > 0)
    }

    /// Returns the heroes and allies that will fall.
    pub fn losses(&self) -> impl Iterator<Item = UnitId> {
        self.of_defenders()
            .filter(|(_, fate)| fate.left == 0)
            .map(|(id, _)| id)
    }

    /// Returns each source of damage to `target`, with its total.
    pub fn blows_on(&self, target: UnitId) -> impl Iterator<Item = (Option<UnitId>, u32)> {
        let own = self
            .blows
            .range((target, None)..)
            .take_while(move |((other, _), _)| *other == target);
        own.map(|(&(_, attacker), &amount)| (attacker, amount))
    }

    /// Returns each unit that `attacker` hurts, with the total.
    pub fn blows_by(&self, attacker: UnitId) -> impl Iterator<Item = (UnitId, u32)> {
        let own = self
            .blows
            .iter()
            .filter(move |((_, by), _)| *by == Some(attacker));
        own.map(|(&(target, _), &amount)| (target, amount))
    }

    fn of_defenders(&self) -> impl Iterator<Item = (UnitId, &Fate)> {
        let fates = self.fates.iter().map(|(&id, fate)| (id, fate));
        fates.filter(|(_, fate)| fate.side.is_with(Side::Party))
    }

    fn fate(&mut self, unit: UnitId) -> &mut Fate {
        self.fates.entry(unit).or_default()
    }

    fn add_result(&mut self, outcome: &Outcome) {
        match *outcome {
            Outcome::Damaged {
                unit, amount, by, ..
            } => {
                let (fate, blow) = (
                    self.fates.entry(unit).or_default(),
                    self.blows.entry((unit, by)).or_default(),
                );
                (fate.damage, *blow) = (
                    fate.damage.saturating_add(amount),
                    blow.saturating_add(amount),
                );
            }
            Outcome::Healed { unit, .. } | Outcome::Died { unit, .. } => _ = self.fate(unit),
            _ => {}
        }
    }

    fn add_action(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Moved { unit, path } | Outcome::Dashed { unit, path } => {
                self.add_walk(*unit, path)
            }
            &Outcome::Leapt { unit, from, to } => self.add_walk(unit, &[from, to]),
            &Outcome::KnockedBack { unit, from, to } => {
                self.fate(unit).knocked.get_or_insert((from, to)).1 = to
            }
            Outcome::UsedSkill {
                unit, skill, aim, ..
            } => {
                self.fate(*unit)
                    .action
                    .get_or_insert_with(|| (skill.clone(), vec![*aim]));
            }
            Outcome::Telegraphed { unit, skill, cells } => {
                let fate = self.fate(*unit);
                (fate.action, fate.is_marking) = (Some((skill.clone(), cells.clone())), true);
            }
            // Every enemy crumbles at a victory, which says nothing of what it does before.
            Outcome::Died {
                cause: DeathCause::Crumbled,
                ..
            } if self.verdict == Some(Verdict::Victory) => {}
            &Outcome::Died { unit, cause } => self.fate(unit).death = Some(cause),
            Outcome::Spawned(units) => {
                let enemies = units.iter().filter(|unit| unit.side == Side::Enemy);
                self.arrivals
                    .extend(enemies.flat_map(|unit| unit.footprint()));
            }
            _ => {}
        }
    }

    fn add_walk(&mut self, unit: UnitId, cells: &[Cell]) {
        let path = &mut self.fate(unit).path;
        path.extend(cells);
        path.dedup();
    }
}
