//! Ends a fight in which nobody can be hurt, so that no battle goes on for ever.
//!
//! The rule is in this module because it must know which gates could still be opened.

use bevy::prelude::*;

use super::{CurrentLevel, Outlook, Site, StoryOutlook};
use crate::ai::{PathCache, can_get_at_a_hero, has_a_shot};
use crate::content::{Combat, Content, GameContent, Level, Objective};
use crate::grid::{Cost, Grid, Search, SearchSpace};
use crate::step::Ticks;
use crate::tactics::{
    Abilities, Battlefield, Decider, Outcome, Phase, Reachability, Resolver, Unit, Verdict,
};

/// The outlook errs towards the possible, as with a gate that needs more plates than there are
/// heroes. So after this many times the usual wait, only the ways that are open already keep a
/// fight going.
const LONG_WAIT: u32 = 5;

enum Settlement {
    Defeat(Decider),
    /// The enemies that must be beaten crumble.
    Crumble,
    /// The alert packs give up, and the party explores on.
    Calm,
}

/// Whether a round is ending, and nobody has been hurt for long enough.
pub(super) fn may_be_due(
    field: Option<Res<Battlefield>>,
    content: Option<Res<GameContent>>,
) -> bool {
    field.zip(content).is_some_and(|(field, content)| {
        field.round_is_ending() && field.waves_to_come() == 0 && has_waited(1, &field, &content)
    })
}

fn has_waited(times: u32, field: &Battlefield, content: &Content) -> bool {
    field.now >= field.quiet_since + Ticks::rounds(times * content.tuning().stalemate_rounds)
}

pub(super) fn settle(
    mut field: ResMut<Battlefield>,
    (level, site, content): (Res<CurrentLevel>, Option<Res<Site>>, Res<GameContent>),
    mut path_cache: ResMut<PathCache>,
    mut outcomes: MessageWriter<Outcome>,
) {
    let bare = Site::default();
    let walled = field.with_unbreakable_objects_as_walls(&content);
    let standoff = Standoff {
        field: walled.as_ref().unwrap_or(&field),
        level: &level,
        site: site.as_deref().unwrap_or(&bare),
        content: &content,
    };
    let stranding = (has_waited(LONG_WAIT, &field, &content)
        && is_an_escort_stranded(&field, &level))
    .then_some(Settlement::Defeat(Decider::Stranded));
    let Some(settlement) = stranding.or_else(|| standoff.settlement(&mut path_cache)) else {
        return;
    };
    let mut resolver = Resolver::new(&mut field, &content);
    match settlement {
        Settlement::Defeat(decider) => resolver.end(Verdict::Defeat, decider),
        Settlement::Crumble => resolver.crumble_sealed_enemies(),
        Settlement::Calm => resolver.calm_all_packs(),
    }
    outcomes.write_batch(resolver.finish());
}

/// Whether the battle has destroyed an escort's only way, as a skill does that sinks a ramp. In a
/// level with interactables, one of them might open another.
fn is_an_escort_stranded(field: &Battlefield, level: &Level) -> bool {
    let is_stranded = |objective: &Objective| {
        let Objective::Escort { unit, at, radius } = objective else {
            return false;
        };
        field
            .labelled(unit)
            .filter(|ally| ally.is_alive())
            .any(|ally| {
                let has_a_way = |grid: &Grid| {
                    let space = SearchSpace {
                        grid,
                        mover: ally.mover,
                        blocked: |_| false,
                    };
                    Search::from(space, ally.cell(), Cost::UNLIMITED)
                        .any(|(cell, _)| grid.is_around(*at, *radius, cell))
                };
                !has_a_way(&field.grid) && has_a_way(&level.grid)
            })
    };
    level.things.is_empty() && field.objectives_left().any(is_stranded)
}

/// What the party is free to do in an outlook.
#[derive(Clone, Copy, PartialEq)]
enum Freedom {
    /// The party fights, and opens nothing.
    Walking,
    Fighting,
    /// The party fights, and its player jumps and drops by steering.
    Steering,
    Exploring,
}

struct Standoff<'a> {
    field: &'a Battlefield,
    level: &'a Level,
    site: &'a Site,
    content: &'a Content,
}

impl Standoff<'_> {
    fn settlement(&self, path_cache: &mut PathCache) -> Option<Settlement> {
        let Self { field, content, .. } = *self;
        let alert = || field.enemies().filter(|enemy| enemy.alert);
        if alert().any(|enemy| can_get_at_a_hero(field, content, path_cache, enemy)) {
            return None;
        }
        let must_beat_enemies = field.must_beat_enemies();
        let may_calm = || !alert().any(|enemy| has_a_shot(field, content, enemy));
        let is_worth_exploring =
            || may_calm() && self.can_hurt_a_required_enemy(&self.outlook(Freedom::Exploring));
        if must_beat_enemies && field.are_enemies_sealed(content) && !is_worth_exploring() {
            return Some(Settlement::Crumble);
        }
        // Exploring is no stalemate.
        if !field.is_anyone_alert() {
            return None;
        }
        let can_fight_on = |freedom| {
            let reach = self.outlook(freedom).reach;
            alert().any(|enemy| reach.can_hurt(enemy.footprint()))
        };
        let is_long = has_waited(LONG_WAIT, field, content);
        if can_fight_on(if is_long {
            Freedom::Walking
        } else {
            Freedom::Fighting
        }) {
            return None;
        }

        if !self.can_win_by_exploring() {
            let required = field.required_enemies().filter(|_| must_beat_enemies);
            if field.holds_home_ground(&field.grid, alert().chain(required)) {
                let can_go_back = field.combat == Combat::Live && can_fight_on(Freedom::Steering);
                return (!can_go_back).then_some(Settlement::Defeat(Decider::Stalemate));
            }
            if must_beat_enemies {
                return Some(Settlement::Crumble);
            }
        }
        may_calm().then_some(Settlement::Calm)
    }

    /// Whether the party could get on with the level, if the enemy let it be.
    fn can_win_by_exploring(&self) -> bool {
        let outlook = self.outlook(Freedom::Exploring);
        let is_door = |&i: &usize| self.level.things[i].is.destination().is_some();
        let mut doors = (0..self.level.things.len()).filter(is_door);

        outlook.may_win
            || doors.any(|door| outlook.may_use(door))
            || self
                .field
                .objectives_left()
                .all(|objective| self.could_meet(objective, &outlook))
    }

    fn could_meet(&self, objective: &Objective, outlook: &Outlook) -> bool {
        match *objective {
            Objective::DefeatAll | Objective::Banners | Objective::Survive { .. } => {
                self.can_hurt_a_required_enemy(outlook)
            }
            Objective::Slay(ref label) => {
                let mut living = self.field.labelled(label).filter(|unit| unit.is_alive());
                living.all(|unit| outlook.reach.can_hurt(unit.footprint()))
            }
            Objective::ReachExit { at, radius } => {
                outlook.reach.kept_from(at, radius).next().is_none()
            }
            Objective::Hold { at, radius, .. } => outlook.reach.comes_within(at, radius),
            Objective::Protect(_) | Objective::Escort { .. } => true,
            Objective::Roam => false,
        }
    }

    fn can_hurt_a_required_enemy(&self, outlook: &Outlook) -> bool {
        let mut required = self.field.required_enemies();
        required.any(|enemy| outlook.reach.can_hurt(enemy.footprint()))
    }

    fn outlook(&self, freedom: Freedom) -> Outlook<'_> {
        let Self {
            field,
            level,
            site,
            content,
        } = *self;
        let is_calm = freedom == Freedom::Exploring;
        let jumps = field
            .jumps
            .iter()
            .copied()
            .filter(|_| is_calm || field.phase == Phase::Live);
        let mut story = StoryOutlook {
            flags: site.story.flags.clone(),
            ..default()
        };
        loop {
            let abilities = |hero: &Unit| {
                let mut hero = hero.clone();
                for skill in &story.skills {
                    if content.units[&hero.kind].may_learn(skill) && !hero.knows(skill, content) {
                        hero.learn(skill, content);
                    }
                }
                let abilities = Abilities::of_unit(&hero, content);
                if freedom == Freedom::Steering {
                    abilities.with_steering()
                } else {
                    abilities
                }
            };
            let party = field.heroes().map(abilities).collect();
            let reach = Reachability::new(&field.grid, party, jumps.clone().collect());
            let (mut outlook, known) = (
                Outlook::new(level, site, field, reach, is_calm),
                story.skills.len(),
            );
            if freedom != Freedom::Walking {
                outlook.advance(&mut story);
            }
            // A new skill may lead farther, so the party sets out again with it.
            if story.skills.len() == known {
                return outlook;
            }
        }
    }
}
