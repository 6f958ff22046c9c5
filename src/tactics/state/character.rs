//! The way into a battle and out of it: a [`Character`] becomes a unit, and the unit becomes the
//! character again.

use crate::content::{Character, Content, Id, Relic, Side, Skill, Spawn};
use crate::step::Ticks;
use crate::tactics::{KnownSkill, Patrol, Unit, UnitId};

impl Unit {
    pub fn new(id: UnitId, spawn: &Spawn, content: &Content) -> Self {
        let character = &spawn.character;
        let max_health = character.full_health(content);
        let mut unit = Self {
            id,
            kind: character.kind.clone(),
            side: spawn.side,
            mover: spawn.mover,
            speed: content.units[&character.kind].speed,
            cell: spawn.cell,
            position: spawn.mover.position_on(spawn.cell),
            health: character.health.min(max_health),
            max_health,
            feats: character.feats.clone(),
            relics: character.relics.clone(),
            has_acted: true,
            leader: id,
            alert: spawn.side != Side::Enemy || spawn.alert,
            patrol: Patrol::along(&spawn.patrol),
            label: spawn.label.clone(),
            name: spawn.name.clone(),
            goes_to: spawn.goes_to,
            is_guest: spawn.is_guest,
            thing: spawn.thing,
            ..Self::default()
        };
        for skill in character.known_skills(content) {
            let spent = character.uses_spent.get(skill).copied().unwrap_or(0);
            unit.add_skill(skill, spent, content);
        }
        unit
    }

    /// Returns the hero as it leaves a battle. A dead hero is revived, since the battle was won or
    /// left in peace. `before` is the hero as it came in.
    pub fn character(&self, before: Option<&Character>, content: &Content) -> Character {
        let revived = (self.max_health * content.tuning().revive_percent).div_ceil(100);
        let spent = |known: &KnownSkill| {
            let spent = self
                .uses_of(&known.id, content)?
                .saturating_sub(known.uses_left?);
            // More may have been spent than the skill now has, if a feat has been given back since.
            let earlier = before.and_then(|hero| hero.uses_spent.get(&known.id));
            Some((known.id.clone(), spent.max(earlier.copied().unwrap_or(0))))
        };
        let kind = &content.units[&self.kind];
        let skills: Vec<_> = self.skills.iter().map(|known| known.id.clone()).collect();
        let own_health = self
            .max_health
            .saturating_sub(self.stats(content).health)
            .max(1);
        Character {
            kind: self.kind.clone(),
            health: if self.is_alive() {
                self.health
            } else {
                revived
            },
            feats: self.feats.clone(),
            uses_spent: self.skills.iter().filter_map(spent).collect(),
            skills: (skills != kind.skills).then_some(skills),
            max_health: (own_health != kind.health).then_some(own_health),
            relics: self.relics.clone(),
        }
    }

    /// Adds a skill. Skills are sorted as in the unit's kind, so that the first stays the usual attack.
    pub fn learn(&mut self, skill: &Id<Skill>, content: &Content) {
        let order = &content.units[&self.kind].skills;
        self.add_skill(skill, 0, content);
        self.skills.sort_by_key(|known| {
            order
                .iter()
                .position(|id| *id == known.id)
                .unwrap_or(usize::MAX)
        });
    }

    /// Adds a relic, with the health and the uses that it brings.
    pub fn take_relic(&mut self, relic: &Id<Relic>, content: &Content) {
        let mut character = self.character(None, content);
        character.relics.push(relic.clone());
        let full = character.full_health(content);
        if self.is_alive() {
            self.health += full.saturating_sub(self.max_health);
        }
        (self.max_health, self.relics) = (full, character.relics);
        for i in 0..self.skills.len() {
            let id = &self.skills[i].id;
            let spent = character.uses_spent.get(id).copied().unwrap_or(0);
            self.skills[i].uses_left = self
                .uses_of(id, content)
                .map(|uses| uses.saturating_sub(spent));
        }
    }

    fn add_skill(&mut self, id: &Id<Skill>, spent: u32, content: &Content) {
        let uses_left = self
            .uses_of(id, content)
            .map(|uses| uses.saturating_sub(spent));
        self.skills.push(KnownSkill {
            id: id.clone(),
            ready_at: Ticks(0),
            uses_left,
        });
    }

    /// Returns a skill's uses between camps. A status passes too soon to count.
    fn uses_of(&self, skill: &Id<Skill>, content: &Content) -> Option<u32> {
        content
            .skill_with(skill, content.modifiers(&self.feats, &self.relics))
            .uses
    }
}
