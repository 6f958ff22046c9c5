//! Using a skill: its events take effect all at once, in their order.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

pub(super) mod hazards;
pub(super) mod knockback;
pub(super) mod targeting;
pub(super) mod telegraphs;

use targeting::{SkillTargets, resolve_aim};

use super::turns::movement::UndoLock;
use super::{Battlefield, Cue, Outcome, Phase, Refusal, Resolver, Unit, UnitId};
use crate::content::{ActionEvent, Affects, Content, Id, Side, Skill, StatusEffect, Targeting};
use crate::grid::Cell;
use crate::step::Ticks;

/// One use of a skill, while its events play.
pub(super) struct SkillCast<'a> {
    pub user: UnitId,
    pub skill: &'a Skill,
    /// Where the user stood at first.
    pub from: Cell,
    pub at: Cell,
    pub aimed: SkillTargets,
    /// The units that a dash has already pushed a cell aside, each with the cell that it was on.
    pub pushed_aside: Vec<(UnitId, Cell)>,
}

impl SkillCast<'_> {
    /// Returns the cell that knockback pushes units away from.
    pub fn centre(&self) -> Cell {
        match self.skill.targeting {
            Targeting::Burst { .. } | Targeting::Landing { .. } => self.at,
            Targeting::Oneself
            | Targeting::Melee { .. }
            | Targeting::Unit { .. }
            | Targeting::Around { .. }
            | Targeting::Cone { .. }
            | Targeting::Line { .. }
            | Targeting::Ledge { .. } => self.from,
        }
    }

    /// Returns the cells that a terrain change covers. Corners cannot be cut, so a line takes in
    /// its user's cell and a corner of each diagonal step, which makes a bridge along it walkable.
    fn terrain_cells(&self) -> Vec<Cell> {
        let Targeting::Line { .. } = self.skill.targeting else {
            return self.aimed.area.clone();
        };
        let mut cells = vec![self.from];
        for &cell in &self.aimed.area {
            cells.extend([Cell::new(cell.x, cells[cells.len() - 1].y), cell]);
        }
        cells.dedup();
        cells
    }
}

impl Unit {
    pub fn may_act(&self, content: &Content) -> Result<(), Refusal> {
        if self.has_effect(StatusEffect::NoAction, content) {
            Err(Refusal::Disabled)
        } else if self.has_acted {
            Err(Refusal::NoActionLeft)
        } else {
            Ok(())
        }
    }
}

impl Battlefield {
    /// Checks that a unit may use a skill now, whatever it is aimed at.
    pub fn may_use(
        &self,
        content: &Content,
        unit: &Unit,
        skill: &Id<Skill>,
    ) -> Result<(), Refusal> {
        self.has_ready(content, unit, skill)?;
        unit.may_act(content)
    }

    /// Checks that a unit may be told to use a skill. In real time the order waits for it to recover.
    pub fn may_order(
        &self,
        content: &Content,
        unit: &Unit,
        skill: &Id<Skill>,
    ) -> Result<(), Refusal> {
        match self.phase == super::Phase::Live {
            true => self.has_ready(content, unit, skill),
            false => self.may_use(content, unit, skill),
        }
    }

    /// Checks only that the skill is known, has uses left and is off cooldown.
    pub fn has_ready(
        &self,
        content: &Content,
        unit: &Unit,
        skill: &Id<Skill>,
    ) -> Result<(), Refusal> {
        let ready_at = unit.ready_at(skill);
        if !unit.knows(skill, content) {
            Err(Refusal::UnknownSkill)
        } else if unit.uses_left(skill, content) == Some(0) {
            Err(Refusal::UsedUp)
        } else if ready_at <= self.now {
            Ok(())
        } else if self.phase == Phase::Live {
            Err(Refusal::Recharging(ready_at.seconds_after(self.now)))
        } else {
            Err(Refusal::CoolingDown(ready_at.rounds_after(self.now)))
        }
    }
}

impl Resolver<'_> {
    pub(super) fn use_skill(
        &mut self,
        user: UnitId,
        id: &Id<Skill>,
        at: Cell,
    ) -> Result<(), Refusal> {
        self.field.may_use(self.content, &self.field[user], id)?;
        let skill = &*self.field[user].skill(self.content, id);
        let from = self.field[user].cell();
        let at = if skill.targeting.needs_aim() {
            at
        } else {
            from
        };
        let aimed = resolve_aim(self.field, &self.field[user], skill, at)?;

        if self.field.phase == Phase::Live {
            let recovery = match self.field[user].side {
                Side::Party => Ticks(self.content.tuning().live.hero_recovery_ticks),
                Side::Enemy if skill.melee_reach().is_some() => {
                    self.field.spend_slot(aimed.targets[0], from)?;
                    Ticks::ROUND
                }
                Side::Enemy | Side::Ally | Side::Object => Ticks::ROUND,
            };
            self.field[user].motion.recovered_at = self.field.now + recovery;
        }
        let ready_at = self.field.now + Ticks::rounds(skill.cooldown);
        let unit = &mut self.field[user];
        unit.has_acted = true;
        unit.cooldowns.insert(id.clone(), ready_at);
        unit.spend_use(id, self.content);
        self.field.history.lock(UndoLock::Skill);

        self.cast(user, skill, at, aimed);
        Ok(())
    }

    /// Makes a skill take effect, or telegraphs it if it has a delay.
    pub(super) fn cast(&mut self, user: UnitId, skill: &Skill, at: Cell, aimed: SkillTargets) {
        if skill.delay > 0 {
            // Walking on would interrupt the telegraph.
            self.field[user].motion.waypoints.clear();
            self.telegraph(user, skill, at, aimed.area);
        } else {
            self.take_effect(user, skill, at, aimed);
        }
    }

    pub(super) fn take_effect(
        &mut self,
        user: UnitId,
        skill: &Skill,
        at: Cell,
        aimed: SkillTargets,
    ) {
        let from = self.field[user].part_facing(&self.field.grid, at);
        let targets = aimed
            .targets
            .iter()
            .map(|&id| (id, self.field[id].cell()))
            .collect();
        let melee = skill.melee_reach().is_some();
        self.outcomes.push(Outcome::UsedSkill {
            unit: user,
            skill: skill.id.clone(),
            from,
            aim: at,
            targets,
            melee,
        });
        let mut cast = SkillCast {
            user,
            skill,
            from,
            at,
            aimed,
            pushed_aside: Vec::new(),
        };
        self.attacker = Some(user);
        for event in &skill.sequence {
            self.apply_event(event, &mut cast);
        }
        self.attacker = None;
        for target in cast.aimed.targets {
            // A sleeper's aura does not wake its friends.
            if self.field[user].alert || !self.field[user].befriends(&self.field[target]) {
                self.alert_on_hit(target);
            }
        }
    }

    fn apply_event(&mut self, event: &ActionEvent, cast: &mut SkillCast) {
        let cue = match event {
            ActionEvent::Damage { amount } => {
                return self.for_targets(cast, |this, id| {
                    this.damage_after_guard(id, *amount, cast.centre())
                });
            }
            ActionEvent::Heal { amount } => {
                return self.for_targets(cast, |this, id| this.heal(id, *amount));
            }
            ActionEvent::Status { id: status, rounds } => {
                return self.for_targets(cast, |this, id| {
                    this.apply_status(id, status, Some(*rounds))
                });
            }
            ActionEvent::Knock { cells, direction } => {
                return self.knock_back_targets(cast, *cells, *direction);
            }
            ActionEvent::Dash => return self.dash(cast),
            ActionEvent::Leap => return self.leap(cast.user, cast.at),
            ActionEvent::Lift => {
                return self.for_targets(cast, |this, id| this.leap(id, cast.at));
            }
            ActionEvent::Summon { kind, count } => {
                return self.summon(cast.user, kind, Side::Enemy, cast.at, *count);
            }
            ActionEvent::Place { kind, count } => {
                return self.place(cast.user, kind, cast.at, *count);
            }
            ActionEvent::Swap => return self.swap(cast),
            ActionEvent::ChangeHeight { by } => return self.change_height(&cast.aimed.area, *by),
            ActionEvent::Only(whom, events) => return self.apply_to_some(*whom, events, cast),
            ActionEvent::ChangeTerrain { from, to } => {
                return self.change_terrain(&cast.terrain_cells(), *from, *to);
            }
            ActionEvent::Trail { status, rounds } => return self.lay_trail(cast, status, *rounds),
            ActionEvent::Kindle => return self.ignite_beside(&cast.aimed.area),
            ActionEvent::Animate(animation) => Cue::Animate {
                unit: cast.user,
                animation: animation.clone(),
            },
            ActionEvent::Projectile(particles) => Cue::Projectile {
                particles: particles.clone(),
                from: cast.from,
                to: cast.at,
            },
            ActionEvent::Particles(particles) => Cue::Particles {
                particles: particles.clone(),
                from: cast.from,
                cells: cast.aimed.area.clone(),
            },
            ActionEvent::Sound(sound) => Cue::Sound(sound.clone()),
            ActionEvent::Shake(strength) => Cue::Shake(*strength),
            ActionEvent::Wait(seconds) => Cue::Wait(*seconds),
        };
        self.outcomes.push(Outcome::Cued(cue));
    }

    /// Applies `effect` to each living target. One target's death can kill others, so each is
    /// checked as its turn comes.
    fn for_targets(&mut self, cast: &SkillCast, effect: impl Fn(&mut Self, UnitId)) {
        for &id in &cast.aimed.targets {
            if self.field[id].is_alive() {
                effect(self, id);
            }
        }
    }

    fn apply_to_some(&mut self, whom: Affects, events: &[ActionEvent], cast: &mut SkillCast) {
        let all = cast.aimed.targets.clone();
        let user = &self.field[cast.user];
        cast.aimed
            .targets
            .retain(|&id| user.befriends(&self.field[id]) == (whom == Affects::Friends));
        for event in events {
            self.apply_event(event, cast);
        }
        cast.aimed.targets = all;
    }

    /// Makes the user and its target trade cells, if each can stand on the other's.
    fn swap(&mut self, cast: &SkillCast) {
        let Some(&target) = cast.aimed.targets.iter().find(|&&id| id != cast.user) else {
            return;
        };
        let field = &*self.field;
        let moves = [(cast.user, target), (target, cast.user)]
            .map(|(id, other)| (id, field[id].cell(), field[other].cell()));
        let fits = |&(id, _, to): &(UnitId, Cell, Cell)| {
            field[id].is_alive()
                && field[id].mover.size == 1
                && field.grid.carries(to, field[id].mover)
        };
        if !moves.iter().all(fits) || self.content.units[&field[target].kind].anchored {
            return;
        }
        self.field.vacate(target);
        self.field.teleport(cast.user, moves[0].2);
        self.field.occupy(target, moves[1].2);
        self.field[target].snap_to_cell();
        self.outcomes
            .extend(moves.map(|(unit, from, to)| Outcome::Leapt { unit, from, to }));
        for (unit, _, to) in moves {
            self.enter_cells(unit, &[to]);
        }
    }

    fn leap(&mut self, id: UnitId, to: Cell) {
        // An earlier event of the same skill may have filled the landing cell, or flooded it.
        let unit = &self.field[id];
        if unit.is_alive()
            && self.field.obstructing(unit, to).is_none()
            && self.field.grid.carries(to, unit.mover)
        {
            self.outcomes.push(Outcome::Leapt {
                unit: id,
                from: unit.cell(),
                to,
            });
            self.field.teleport(id, to);
            self.enter_cells(id, &[to]);
        }
    }
}
