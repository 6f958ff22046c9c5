//! Walking up to a thing, and using it.

use super::{Keeper, Site, Stir};
use crate::content::{Content, Gift, Id, Level, Thing, ThingKind};
use crate::tactics::{Battlefield, Cue, Errand, Outcome, Phase, Refusal, Unit, UnitId};

impl Site {
    /// Whether there is anything left to do with it, now or later.
    pub fn is_of_use(&self, level: &Level, thing: usize) -> bool {
        use ThingKind::*;

        level.things.get(thing).is_some_and(|it| match it.is {
            Crystal { .. } | Altar { .. } | Brazier { .. } | Brambles => !self.things[thing].on,
            Lever { .. } | Door { .. } | Person { .. } => true,
            Plate { .. } | Gate | Platform { .. } => false,
        })
    }

    /// The first altar with something to teach this party, or else a crystal, that is yet to be used.
    pub fn prize_left<'a>(
        &self,
        level: &'a Level,
        field: &Battlefield,
        content: &Content,
    ) -> Option<&'a Thing> {
        let things = level.things.iter().zip(&self.things);
        let is_a_prize = |thing: &&Thing| match &thing.is {
            ThingKind::Altar { skill } => !pupils(field, skill, content).is_empty(),
            other => matches!(other, ThingKind::Crystal { .. }),
        };
        let unused = things
            .filter(|(_, state)| !state.on)
            .map(|(thing, _)| thing);
        unused
            .filter(is_a_prize)
            .min_by_key(|thing| matches!(thing.is, ThingKind::Crystal { .. }))
    }

    /// Who would use it if `hero` were asked to, and from how far. One with no flame fetches a friend who has.
    pub fn user<'a>(
        &self,
        level: &Level,
        thing: usize,
        hero: &'a Unit,
        field: &'a Battlefield,
        content: &Content,
    ) -> Result<(&'a Unit, u32), Refusal> {
        let it = level
            .things
            .get(thing)
            .filter(|_| self.is_of_use(level, thing))
            .ok_or(Refusal::NoUse)?;
        match &it.is {
            _ if !self.holds(level, &it.when) => Err(Refusal::Barred),
            ThingKind::Door { .. } | ThingKind::Person { .. } if !field.is_calm() => {
                Err(Refusal::NotInPeace)
            }
            ThingKind::Altar { skill } if pupils(field, skill, content).is_empty() => {
                Err(Refusal::NothingToLearn)
            }
            kind if kind.burns() => {
                let with_flame =
                    |hero: &'a Unit| Some((hero, content.units[&hero.kind].flame.as_ref()?.range));
                with_flame(hero)
                    .or_else(|| field.heroes().find_map(with_flame))
                    .ok_or(Refusal::NeedsFire)
            }
            _ => Ok((hero, 1)),
        }
    }
}

pub(super) fn pupils(field: &Battlefield, skill: &Id, content: &Content) -> Vec<UnitId> {
    let lacks_it = |hero: &&Unit| content.units[&hero.kind].may_learn(skill) && !hero.knows(skill);
    field.party().filter(lacks_it).map(|hero| hero.id).collect()
}

impl Keeper<'_> {
    /// In turns the hero must be in reach already, and it takes its action.
    pub(super) fn send_to_use(&mut self, unit: UnitId, thing: usize) -> Result<(), Refusal> {
        if self.site.talk.is_some() {
            return Err(Refusal::OutOfTurn);
        }
        let field = &*self.rules.field;
        let hero = field
            .heroes()
            .find(|hero| hero.id == unit)
            .ok_or(Refusal::NotYours)?;
        let (user, range) = self
            .site
            .user(self.level, thing, hero, field, self.content)?;
        let (id, at) = (user.id, self.site.things[thing].cell);
        match field.phase {
            Phase::Live => {
                self.rules.send(id, &Errand::Approach { at, range })?;
                self.site.errands.retain(|&(other, _)| other != id);
                self.site.errands.push((id, thing));
            }
            Phase::Party if !field.grid.reaches(user.cell(), at, range) => {
                return Err(Refusal::OutOfReach);
            }
            Phase::Party => {
                user.may_act(self.content)?;
                self.rules.field[id].has_acted = true;
                self.rules.seal_moves();
                self.work(id, thing);
            }
            _ => return Err(Refusal::OutOfTurn),
        }
        Ok(())
    }

    pub(super) fn finish_errands(&mut self) {
        for (id, thing) in std::mem::take(&mut self.site.errands) {
            // A person or a door would cut the talk short, and its deeds would be lost.
            if self.site.talk.is_some() {
                self.site.errands.push((id, thing));
                continue;
            }
            let field = &*self.rules.field;
            let (hero, cell) = (&field[id], self.site.things[thing].cell);
            let range = match self.site.user(self.level, thing, hero, field, self.content) {
                Ok((user, range)) if user.id == id && hero.is_standing() => range,
                _ => continue,
            };
            let is_there =
                field.grid.reaches(hero.cell(), cell, range) && hero.altitude().is_none();
            match &mut self.rules.field[id].motion.errand {
                // It has been given something else to do.
                Some(Errand::WalkTo(_) | Errand::Use { .. }) => {}
                _ if is_there => self.work(id, thing),
                Some(Errand::Approach { at, .. }) => {
                    *at = cell;
                    self.site.errands.push((id, thing));
                }
                None => {}
            }
        }
    }

    fn work(&mut self, id: UnitId, thing: usize) {
        let (hero, at) = (&mut self.rules.field[id], self.site.things[thing].cell);
        hero.motion.errand = None;
        hero.motion.course.clear();
        match &self.level.things[thing].is {
            ThingKind::Crystal { points } => self.give(&Gift::Points(*points)),
            ThingKind::Altar { skill } => self.give(&Gift::Skill(skill.clone())),
            ThingKind::Door { .. } => return self.site.leaving_by = Some(thing),
            ThingKind::Person { talk } => return self.say(talk, Some(thing)),
            ThingKind::Brazier { .. } | ThingKind::Brambles => {
                let from = hero.cell();
                let flame = self.content.units[&hero.kind].flame.iter();
                let flight = flame.map(|it| Cue::Projectile {
                    particles: it.particles.clone(),
                    from,
                    to: at,
                });
                self.rules.outcomes.extend(flight.map(Outcome::Cued));
            }
            _ => {}
        }
        self.site.things[thing].on ^= true;
        self.stirs.push(Stir::Changed(thing));
    }

    pub(super) fn burn(&mut self) {
        let kindled = &self.rules.field.kindled;
        for (i, thing) in self
            .level
            .things
            .iter()
            .enumerate()
            .filter(|_| !kindled.is_empty())
        {
            let catches =
                thing.is.burns() && !self.site.things[i].on && kindled.contains(&thing.at);
            if catches && self.site.holds(self.level, &thing.when) {
                self.site.things[i].on = true;
                self.stirs.push(Stir::Changed(i));
            }
        }
    }
}
