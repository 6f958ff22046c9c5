//! Input in real time: clicks and keys become standing orders for the hero who leads or is asked.

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::plan::ClickResult;
use super::selection::carded_units;
use super::skill_keys::skill_on_key;
use crate::campaign::Order;
use crate::client::battle::scene::land::cell_ground;
use crate::client::battle::{Plan, Playback, Selection};
use crate::client::camera::CameraRig;
use crate::client::input::{Action, Steering, Taps};
use crate::client::widgets::Notice;
use crate::content::{Affects, Combat, Content, GameContent, Id, Level, Side, Skill, Targeting};
use crate::grid::{Cell, disc, in_disc};
use crate::site::{CurrentLevel, Site, SiteOrder};
use crate::step::{Queue, Ticks};
use crate::tactics::{BattleOrder, Battlefield, Phase, Refusal, StandingOrder, Target, Unit};

/// How far from the pointer a held attack looks for its next foe.
const RETARGET_RADIUS: u32 = 2;
/// How far from the hero an interactable can be used with a key.
const USE_KEY_RADIUS: u32 = 2;
/// A held attack is ordered this long before the hero has recovered, so that a slow frame loses no
/// time.
const INPUT_LEAD: Ticks = Ticks(3);

/// What a button keeps doing while it is held.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HeldInput {
    /// The hero follows the pointer. This holds the cell that it was last sent to.
    Walk(Cell),
    Attack {
        button: Action,
        skill: Id<Skill>,
    },
}

pub(crate) fn handle_live_input(
    mut taps: ResMut<Taps>,
    (field, content, playback): (Res<Battlefield>, Res<GameContent>, Res<Playback>),
    (plan, steering): (Res<Plan>, Res<Steering>),
    (site, level): (Option<Res<Site>>, Res<CurrentLevel>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
    mut notice: ResMut<Notice>,
    actions: Single<&ActionState<Action>>,
    mut rig: Single<&mut CameraRig>,
    mut hold: Local<Option<HeldInput>>,
) {
    let hero = selection
        .actor()
        .and_then(|id| field.get(id))
        .filter(|hero| hero.is_alive());
    let Some(hero) = hero.filter(|_| field.phase == Phase::Live && playback.is_live) else {
        return *hold = None;
    };
    let aim = AttackAim {
        field: &field,
        content: &content,
        hero,
        cursor: selection.cursor,
    };
    let fights = field.combat == Combat::Live;
    let breathes_fire = steering.has_the_keys && content.units[&hero.kind].flame.is_some();
    let (mut standing_order, mut order, mut chosen) = (None, None, None);

    for action in taps.peek() {
        let pointed_at = aim.cursor.and_then(|cell| field.unit_at(cell));
        match (action, aim.cursor, selection.skill.clone()) {
            (Action::Click, Some(_), Some(skill)) => {
                standing_order = aim.attack(&skill);
                selection.skill = None;
            }
            (Action::Click, ..) if let ClickResult::Use(using) = plan.click => {
                order = Some(Order::Site(using))
            }
            (Action::UseNearest, ..) => {
                let thing = site
                    .as_ref()
                    .and_then(|site| nearest_thing(site, &level, hero));
                order = thing.map(|thing| {
                    Order::Site(SiteOrder::Use {
                        unit: hero.id,
                        thing,
                    })
                });
            }
            (Action::Click, Some(cell), None) => match pointed_at {
                Some(friend) if friend.side == Side::Party => chosen = Some(friend.id),
                Some(ally) if ally.side == Side::Ally => {
                    standing_order = Some(StandingOrder::Approach { at: cell, range: 1 })
                }
                Some(_) => (standing_order, *hold) = aim.begin_attack(action, 0),
                None if selection.asked.is_some() => {
                    order = Some(Order::Battle(BattleOrder::HoldPosition {
                        unit: hero.id,
                        at: Some(cell),
                    }))
                }
                None => {
                    (standing_order, *hold) = (
                        Some(StandingOrder::WalkTo(cell)),
                        Some(HeldInput::Walk(cell)),
                    )
                }
            },
            (Action::Cancel | Action::Escape, _, Some(_)) => selection.skill = None,
            (Action::Cancel | Action::Escape, ..) if selection.asked.is_some() => {
                selection.cancel()
            }
            (Action::Cancel, Some(_), None) if fights && !breathes_fire => {
                (standing_order, *hold) = aim.begin_attack(action, 1)
            }
            (Action::Skill(index), cursor, picked) => match aim.ready_skill(index) {
                Err(refusal) => notice.warn(refusal),
                // In a fight there is no time to aim separately, so the skill is used at the
                // pointer at once.
                Ok(skill)
                    if fights
                        && (cursor.is_some() || !content.skills[skill].targeting.needs_aim()) =>
                {
                    standing_order = aim.attack(skill)
                }
                Ok(skill) => {
                    selection.skill =
                        Some(skill.clone()).filter(|skill| picked.as_ref() != Some(skill))
                }
            },
            (Action::Hero(card), _, picked) => {
                let unit = carded_units(&field).nth(card.into());
                match picked
                    .filter(|skill| content.skills[skill].may_be_aimed_at_friends())
                    .zip(unit)
                {
                    Some((skill, unit)) => {
                        standing_order = Some(StandingOrder::Use {
                            skill,
                            target: Target::Unit(unit.id),
                        });
                        selection.skill = None;
                    }
                    None => {
                        chosen = unit
                            .filter(|unit| unit.side == Side::Party)
                            .map(|hero| hero.id)
                    }
                }
            }
            (Action::NextHero, ..) => chosen = field.hero_after(hero.id),
            (Action::NextSkill, ..) => {
                selection.pick_next_skill(&field, &content, |hero, skill| {
                    field.has_ready(&content, hero, skill).is_ok()
                })
            }
            (Action::Confirm, ..) if field.led_hero.is_none() => chosen = Some(hero.id),
            _ => continue,
        }
        taps.take(action);
    }

    hold.take_if(|hold| match hold {
        HeldInput::Walk(_) => !actions.pressed(&Action::Click),
        HeldInput::Attack { button, .. } => !fights || !actions.pressed(button),
    });
    if let Some(hold) = hold
        .as_mut()
        .filter(|_| standing_order.is_none() && orders.is_empty())
    {
        standing_order = aim.repeat(hold);
    }

    let chosen = chosen
        .and_then(|id| field.get(id))
        .filter(|hero| hero.is_alive());
    let standing_order = standing_order.map(|standing_order| {
        Order::Battle(BattleOrder::GiveStandingOrder {
            unit: hero.id,
            order: standing_order,
        })
    });
    match (chosen, order.or(standing_order)) {
        (Some(chosen), _) if selection.asked.is_some() => {
            selection.cancel();
            selection.asked = Some(chosen.id).filter(|&id| Some(id) != selection.hero);
        }
        (Some(hero), _) => {
            rig.keep_in_view(cell_ground(&field.grid, hero.cell()));
            (selection.hero, selection.skill, *hold) = (Some(hero.id), None, None);
            orders.extend(super::followers::pass_the_lead(&field, hero.id).map(Order::Battle));
        }
        (None, Some(order)) => {
            let lead = selection.hero.filter(|_| field.led_hero != selection.hero);
            orders.extend(
                lead.map(|hero| Order::Battle(BattleOrder::Lead(hero)))
                    .into_iter()
                    .chain([order]),
            );
            if selection.asked.is_some() {
                selection.cancel();
                *hold = None;
            }
        }
        (None, None) => {}
    }
}

fn nearest_thing(site: &Site, level: &Level, hero: &Unit) -> Option<usize> {
    let offset = |thing: usize| site.things[thing].cell - hero.cell();
    let near = (0..level.things.len())
        .filter(|&thing| site.is_usable(level, thing) && in_disc(offset(thing), USE_KEY_RADIUS));
    near.min_by_key(|&thing| offset(thing).length_squared())
}

struct AttackAim<'a> {
    field: &'a Battlefield,
    content: &'a Content,
    hero: &'a Unit,
    cursor: Option<Cell>,
}

impl AttackAim<'_> {
    fn ready_skill(&self, key: u8) -> Result<&Id<Skill>, Refusal> {
        let skill = skill_on_key(self.hero, key, self.content).ok_or(Refusal::UnknownSkill)?;
        self.field
            .has_ready(self.content, self.hero, skill)
            .map(|_| skill)
    }

    fn begin_attack(
        &self,
        button: Action,
        index: usize,
    ) -> (Option<StandingOrder>, Option<HeldInput>) {
        let skill = self.hero.known_skills(self.content).get(index).cloned();
        (
            skill.as_ref().and_then(|skill| self.attack(skill)),
            skill.map(|skill| HeldInput::Attack { button, skill }),
        )
    }

    /// Returns the order to use `skill` on whatever the pointer is on.
    fn attack(&self, skill: &Id<Skill>) -> Option<StandingOrder> {
        let (field, here) = (self.field, self.hero.cell());
        let target = match &self.content.skills[skill].targeting {
            targeting if !targeting.needs_aim() => Target::Cell(here),
            Targeting::Landing { .. } => Target::Cell(field.landing_near(self.hero, self.cursor?)),
            _ => field
                .unit_at(self.cursor?)
                .map_or(Target::Cell(self.cursor?), |unit| Target::Unit(unit.id)),
        };
        Some(StandingOrder::Use {
            skill: skill.clone(),
            target,
        })
    }

    fn repeat(&self, hold: &mut HeldInput) -> Option<StandingOrder> {
        let (field, cursor) = (self.field, self.cursor?);
        let skill = match hold {
            HeldInput::Walk(last) => {
                return (std::mem::replace(last, cursor) != cursor)
                    .then_some(StandingOrder::WalkTo(cursor));
            }
            HeldInput::Attack { skill, .. } => skill,
        };
        let motion = &self.hero.motion;
        if motion.standing_order.is_some()
            || motion.recovered_at > field.now + INPUT_LEAD
            || field.has_ready(self.content, self.hero, skill).is_err()
        {
            return None;
        }
        let is_for_friends = self.content.skills[skill].affects == Affects::Friends;
        // A held attack goes on at the object under the pointer, but never strays onto one.
        let is_wanted = |&cell: &Cell| match field.side_at(cell) {
            Some(Side::Party | Side::Ally) => is_for_friends,
            Some(Side::Enemy) => !is_for_friends,
            Some(Side::Object) => !is_for_friends && cell == cursor,
            None => false,
        };
        let near = disc(cursor, RETARGET_RADIUS).filter(is_wanted);
        let cursor =
            near.min_by_key(|cell| (*cell != cursor, cell.distance_squared(self.hero.cell())));
        cursor.and_then(|_| AttackAim { cursor, ..*self }.attack(skill))
    }
}
