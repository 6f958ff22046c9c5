//! Interacting: walking up to an interactable, and using it.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use super::{Site, SiteOutcome, SiteResolver};
use crate::content::{
    Content, Id, Interactable, InteractableKind, Level, Reward, ScriptAction, Skill, Usage,
};
use crate::tactics::{
    Battlefield, Cue, Decider, Outcome, Phase, Refusal, StandingOrder, Unit, UnitId,
};
use bevy::math::IVec2;

impl Site {
    /// Whether an interactable can still be used, now or later.
    pub fn is_usable(&self, level: &Level, thing: usize) -> bool {
        level
            .things
            .get(thing)
            .is_some_and(|it| match it.is.usage() {
                Usage::Once | Usage::OnceWithFire | Usage::WhileCalm => !self.things[thing].on,
                Usage::Repeatedly => true,
                Usage::Never => false,
            })
    }

    /// Lets heroes go on to the things that they were walking to in a joined level, if this one has them
    /// too. `pairs` holds each unit's id there and here, and `shift` turns a cell there into one here.
    pub fn carry_over(
        &mut self,
        level: &Level,
        (old, old_level): (&Self, &Level),
        pairs: &[(UnitId, UnitId)],
        shift: IVec2,
    ) {
        let here = |&(hero, thing): &(UnitId, usize)| {
            let was = &old_level.things[thing];
            let is_the_same =
                |it: &Interactable| it.at == was.at + shift && it.is.noun() == was.is.noun();
            Some((
                pairs.iter().find(|pair| pair.0 == hero)?.1,
                level.things.iter().position(is_the_same)?,
            ))
        };
        self.pending_interactions = old.pending_interactions.iter().filter_map(here).collect();
    }

    /// Returns the first unused altar with something to teach this party, or else the first unused
    /// crystal.
    pub fn unclaimed_reward<'a>(
        &self,
        level: &'a Level,
        field: &Battlefield,
        content: &Content,
    ) -> Option<&'a Interactable> {
        let things = level.things.iter().zip(&self.things);
        let skill_of = |thing: &Interactable| thing.is.reward().and_then(Reward::skill);
        let has_a_reward = |thing: &&Interactable| match skill_of(thing) {
            Some(skill) => !heroes_who_can_learn(field, &skill, content).is_empty(),
            None => thing.is.reward().is_some(),
        };
        let unused = things
            .filter(|(_, state)| !state.on)
            .map(|(thing, _)| thing);
        unused
            .filter(has_a_reward)
            .min_by_key(|thing| skill_of(thing).is_none())
    }

    /// Returns who would use an interactable if `hero` were asked to, and from what range. A hero
    /// with no flame fetches a friend who has one.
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
            .filter(|_| self.is_usable(level, thing))
            .ok_or(Refusal::NoUse)?;
        let skill = it.is.reward().and_then(Reward::skill);
        let teaches_nobody =
            skill.is_some_and(|skill| heroes_who_can_learn(field, &skill, content).is_empty());
        match it.is.usage() {
            _ if !self.holds(level, &it.when) => Err(Refusal::Locked),
            _ if teaches_nobody => Err(Refusal::NothingToLearn),
            Usage::WhileCalm if !field.is_calm() => Err(Refusal::NotInPeace),
            Usage::Never => Err(Refusal::NoUse),
            Usage::OnceWithFire => {
                let with_flame =
                    |hero: &'a Unit| Some((hero, content.units[&hero.kind].flame.as_ref()?.range));
                with_flame(hero)
                    .or_else(|| field.heroes().find_map(with_flame))
                    .ok_or(Refusal::NeedsFire)
            }
            Usage::Once | Usage::Repeatedly | Usage::WhileCalm => Ok((hero, 1)),
        }
    }
}

pub(super) fn heroes_who_can_learn(
    field: &Battlefield,
    skill: &Id<Skill>,
    content: &Content,
) -> Vec<UnitId> {
    let lacks_it =
        |hero: &&Unit| content.units[&hero.kind].may_learn(skill) && !hero.knows(skill, content);
    field.party().filter(lacks_it).map(|hero| hero.id).collect()
}

impl SiteResolver<'_> {
    /// Orders a hero to use an interactable. In turns the hero must be in reach already, and spends
    /// its action.
    pub(super) fn order_interaction(&mut self, unit: UnitId, thing: usize) -> Result<(), Refusal> {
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
                self.rules
                    .give_standing_order(id, &StandingOrder::Approach { at, range })?;
                self.site
                    .pending_interactions
                    .retain(|&(other, _)| other != id);
                self.site.pending_interactions.push((id, thing));
            }
            Phase::Party if !field.grid.can_reach(user.cell(), at, range) => {
                return Err(Refusal::OutOfReach);
            }
            Phase::Party => {
                user.may_act(self.content)?;
                self.rules.field[id].has_acted = true;
                self.rules.lock_undo();
                self.interact(id, thing);
            }
            Phase::AlliesAdvance
            | Phase::AlliesStrike
            | Phase::HordeAdvances
            | Phase::HordeStrikes
            | Phase::Over(_) => {
                return Err(Refusal::OutOfTurn);
            }
        }
        Ok(())
    }

    pub(super) fn finish_interactions(&mut self) {
        for (id, thing) in std::mem::take(&mut self.site.pending_interactions) {
            // The interaction waits, since a person or a door would cut the dialogue short and lose
            // its actions.
            if self.site.talk.is_some() {
                self.site.pending_interactions.push((id, thing));
                continue;
            }
            let field = &*self.rules.field;
            let (hero, cell) = (&field[id], self.site.things[thing].cell);
            let range = match self.site.user(self.level, thing, hero, field, self.content) {
                Ok((user, range)) if user.id == id && hero.is_alive() => range,
                _ => continue,
            };
            let is_there =
                field.grid.can_reach(hero.cell(), cell, range) && hero.altitude().is_none();
            match &mut self.rules.field[id].motion.standing_order {
                // The hero has been given another order.
                Some(StandingOrder::WalkTo(_) | StandingOrder::Use { .. }) => {}
                _ if is_there => self.interact(id, thing),
                Some(StandingOrder::Approach { at, .. }) => {
                    *at = cell;
                    self.site.pending_interactions.push((id, thing));
                }
                None => {}
            }
        }
    }

    fn interact(&mut self, id: UnitId, thing: usize) {
        let (hero, at) = (&mut self.rules.field[id], self.site.things[thing].cell);
        hero.motion.standing_order = None;
        hero.motion.waypoints.clear();
        let kind = &self.level.things[thing].is;
        match kind {
            InteractableKind::Door { .. } => return self.site.leaving_by = Some(thing),
            InteractableKind::Person { talk } => return self.start_line(talk, Some(thing)),
            InteractableKind::Brazier { .. } | InteractableKind::Brambles => {
                let from = hero.cell();
                let flame = self.content.units[&hero.kind].flame.iter();
                let flight = flame.map(|it| Cue::Projectile {
                    particles: it.particles.clone(),
                    from,
                    to: at,
                });
                self.rules.outcomes.extend(flight.map(Outcome::Cued));
            }
            InteractableKind::Crystal { .. }
            | InteractableKind::Altar { .. }
            | InteractableKind::Lever { .. }
            | InteractableKind::Plate { .. }
            | InteractableKind::Gate
            | InteractableKind::Platform { .. } => {}
        }
        if let Some(reward) = kind.reward() {
            self.run_actions(&[ScriptAction::Give(reward)], Decider::Dialogue);
        }
        self.site.things[thing].on ^= true;
        self.site_outcomes.push(SiteOutcome::Changed(thing));
    }

    pub(super) fn ignite_interactables(&mut self) {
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
                self.site_outcomes.push(SiteOutcome::Changed(i));
            }
        }
    }
}
