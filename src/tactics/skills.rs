//! Using a skill: its events take effect all at once, in their order.

use super::aim::{Aimed, aim};
use super::movement::Seal;
use super::{Battlefield, Cue, Outcome, Phase, Refusal, Resolver, Unit, UnitId};
use crate::content::{ActionEvent, Content, Id, Side, Skill, StatusEffect, Targeting};
use crate::grid::Cell;
use crate::step::Ticks;

/// One use of a skill, while its events play.
pub(super) struct Use<'a> {
    pub user: UnitId,
    pub skill: &'a Skill,
    /// Where the user stood at first.
    pub from: Cell,
    pub at: Cell,
    pub aimed: Aimed,
    /// Those whom a dash has already pushed a cell aside, with the cell that each was on.
    pub shouldered: Vec<(UnitId, Cell)>,
}

impl Use<'_> {
    /// What a knock throws units away from.
    pub fn centre(&self) -> Cell {
        match self.skill.targeting {
            Targeting::Burst { .. } | Targeting::Landing { .. } => self.at,
            _ => self.from,
        }
    }

    /// What a change of terrain covers. Nobody cuts a corner, so a line takes in its user's cell and a
    /// corner of each slanting step, and a bridge along it can be walked.
    fn ground(&self) -> Vec<Cell> {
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
        if self.is_under(StatusEffect::NoAction, content) {
            Err(Refusal::Hindered)
        } else if self.has_acted {
            Err(Refusal::NoActionLeft)
        } else {
            Ok(())
        }
    }
}

impl Battlefield {
    /// Whether `unit` could use the skill now, given a legal aim. Gives its index among its skills.
    pub fn may_use(&self, content: &Content, unit: &Unit, skill: &Id) -> Result<usize, Refusal> {
        let index = self.has_ready(unit, skill)?;
        unit.may_act(content).map(|()| index)
    }

    /// The same, of the skill alone: whatever state its user is in.
    pub fn has_ready(&self, unit: &Unit, skill: &Id) -> Result<usize, Refusal> {
        let index = unit
            .skills
            .iter()
            .position(|known| known.id == *skill)
            .ok_or(Refusal::UnknownSkill)?;
        let known = &unit.skills[index];
        if known.uses_left == Some(0) {
            return Err(Refusal::UsedUp);
        }
        match self.phase {
            _ if known.ready_at <= self.now => Ok(index),
            Phase::Live => Err(Refusal::Recharging(known.ready_at.seconds_after(self.now))),
            _ => Err(Refusal::CoolingDown(known.ready_at.rounds_after(self.now))),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn use_skill(&mut self, user: UnitId, id: &Id, at: Cell) -> Result<(), Refusal> {
        let index = self.field.may_use(self.content, &self.field[user], id)?;
        let skill = &*self.field[user].skill(self.content, id);
        let from = self.field[user].cell();
        let at = if skill.targeting.needs_aim() {
            at
        } else {
            from
        };
        let aimed = aim(self.field, &self.field[user], skill, at)?;

        if self.field.phase == Phase::Live {
            let recovery = match self.field[user].side {
                Side::Party => Ticks(self.content.tuning().live.hero_recovery_ticks),
                Side::Enemy if skill.melee_reach().is_some() => {
                    self.field.spend_slot(aimed.targets[0], from)?;
                    Ticks::ROUND
                }
                Side::Enemy => Ticks::ROUND,
            };
            self.field[user].motion.recovered_at = self.field.now + recovery;
        }
        let ready_at = self.field.now + Ticks::rounds(skill.cooldown);
        let unit = &mut self.field[user];
        unit.has_acted = true;
        unit.skills[index].ready_at = ready_at;
        unit.skills[index].uses_left = unit.skills[index].uses_left.map(|uses| uses - 1);
        self.field.history.seal(Seal::Skill);

        if skill.delay > 0 {
            // Walking on would break the mark.
            self.field[user].motion.course.clear();
            self.mark(user, skill, at, aimed.area);
        } else {
            self.take_effect(user, skill, at, aimed);
        }
        Ok(())
    }

    pub(super) fn take_effect(&mut self, user: UnitId, skill: &Skill, at: Cell, aimed: Aimed) {
        let from = self.field[user].part_nearest(at);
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
        let mut using = Use {
            user,
            skill,
            from,
            at,
            aimed,
            shouldered: Vec::new(),
        };
        for event in &skill.sequence {
            self.play(event, &mut using);
        }
        for target in using.aimed.targets {
            self.disturb(target);
        }
    }

    fn play(&mut self, event: &ActionEvent, using: &mut Use) {
        let cue = match event {
            ActionEvent::Damage { amount } => {
                return self.for_targets(using, |this, id| this.strike(id, *amount));
            }
            ActionEvent::Heal { amount } => {
                return self.for_targets(using, |this, id| this.heal(id, *amount));
            }
            ActionEvent::Status { id: status, rounds } => {
                return self.for_targets(using, |this, id| this.afflict(id, status, *rounds));
            }
            ActionEvent::Knock { cells, direction } => {
                return self.knock_targets(using, *cells, *direction);
            }
            ActionEvent::Dash => return self.dash(using),
            ActionEvent::Leap => return self.leap(using.user, using.at),
            ActionEvent::Lift => {
                return self.for_targets(using, |this, id| this.leap(id, using.at));
            }
            ActionEvent::Summon { kind, count } => {
                return self.summon(using.user, kind, using.at, *count);
            }
            ActionEvent::ChangeTerrain { from, to } => {
                return self.change_terrain(&using.ground(), *from, *to);
            }
            ActionEvent::Trail { status, rounds } => return self.lay_trail(using, status, *rounds),
            ActionEvent::Kindle => return self.kindle(&using.aimed.area),
            ActionEvent::Animate(animation) => Cue::Animate {
                unit: using.user,
                animation: animation.clone(),
            },
            ActionEvent::Projectile(particles) => Cue::Projectile {
                particles: particles.clone(),
                from: using.from,
                to: using.at,
            },
            ActionEvent::Particles(particles) => Cue::Particles {
                particles: particles.clone(),
                cells: using.aimed.area.clone(),
            },
            ActionEvent::Sound(sound) => Cue::Sound(sound.clone()),
            ActionEvent::Shake(strength) => Cue::Shake(*strength),
            ActionEvent::Wait(seconds) => Cue::Wait(*seconds),
        };
        self.outcomes.push(Outcome::Cued(cue));
    }

    /// One target's fall can take others with it, so each is looked at as its turn comes.
    fn for_targets(&mut self, using: &Use, effect: impl Fn(&mut Self, UnitId)) {
        for &id in &using.aimed.targets {
            if self.field[id].is_standing() {
                effect(self, id);
            }
        }
    }

    fn leap(&mut self, id: UnitId, to: Cell) {
        // An earlier event of the same skill may have filled the landing cell, or flooded it.
        let unit = &self.field[id];
        if unit.is_standing()
            && self.field.obstructing(unit, to).is_none()
            && self.field.grid.carries(to, unit.mover)
        {
            self.outcomes.push(Outcome::Leapt {
                unit: id,
                from: unit.cell(),
                to,
            });
            self.field.place(id, to);
            self.tread(id, &[to]);
        }
    }
}
