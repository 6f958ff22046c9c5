//! What the player has selected: a hero, a skill, a cell, and any order that is half given.

use bevy::prelude::*;

use crate::ai::has_a_useful_action;
use crate::campaign::Order;
use crate::client::audio::SoundQueue;
use crate::client::battle::cell_ground;
use crate::client::camera::CameraRig;
use crate::content::{Content, GameContent, Id, Skill, SoundRole};
use crate::grid::Cell;
use crate::step::Queue;
use crate::tactics::{Battlefield, Phase, Unit, UnitId};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub hero: Option<UnitId>,
    /// The follower that the next order is for, in place of the leader.
    pub asked: Option<UnitId>,
    /// The skill that is being aimed.
    pub skill: Option<Id<Skill>>,
    pub cursor: Option<Cell>,
    /// The side of the unit under the pointer that the pointer leans to, or zero at its middle.
    pub lean: IVec2,
    /// The interactable under the pointer, as an index into the level's `things`.
    pub thing: Option<usize>,
    /// The waypoints that have been set so far for the move being planned.
    pub waypoints: Vec<Cell>,
    pub ending: Ending,
    pub threat_held: bool,
    pub threat_pinned: bool,
}

/// How far the player has got with ending the turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Ending {
    #[default]
    No,
    /// The turn ends as soon as the forecast has shown that there is nothing to warn of.
    Asked,
    /// The player has been given this warning, and must end the turn again.
    Warned(String),
}

impl Selection {
    pub fn shows_threat(&self) -> bool {
        self.threat_held || self.threat_pinned
    }

    /// Returns the hero that a click gives an order to.
    pub fn actor(&self) -> Option<UnitId> {
        self.asked.or(self.hero)
    }

    pub(super) fn pick_next_skill(
        &mut self,
        field: &Battlefield,
        content: &Content,
        is_ready: impl Fn(&Unit, &Id<Skill>) -> bool,
    ) {
        let Some(hero) = self.actor().map(|id| &field[id]) else {
            return;
        };
        let skills = hero.known_skills(content).iter();
        let picked = skills
            .clone()
            .position(|skill| Some(skill) == self.skill.as_ref());
        self.skill = skills
            .skip(picked.map_or(0, |i| i + 1))
            .find(|skill| is_ready(hero, skill))
            .cloned();
        self.waypoints.clear();
        self.ending = Ending::No;
    }

    /// Cancels any order that is half given.
    pub(super) fn cancel(&mut self) {
        (self.skill, self.asked) = (None, None);
        self.waypoints.clear();
        self.ending = Ending::No;
    }
}

pub(crate) fn has_orders_left(hero: &Unit, content: &Content) -> bool {
    hero.may_move(content).is_ok() || hero.may_act(content).is_ok()
}

pub(crate) fn play_select_sound(
    selection: Res<Selection>,
    mut sounds: ResMut<SoundQueue>,
    mut last: Local<(Option<UnitId>, Option<Id<Skill>>)>,
) {
    let now = (selection.actor(), selection.skill.clone());
    if now.0 != last.0 || (now.1 != last.1 && now.1.is_some()) {
        sounds.play(SoundRole::Select);
    }
    *last = now;
}

/// Selects the next hero when the selected one has acted or can do nothing, and the first hero at
/// the start of each round.
pub(crate) fn keep_a_hero_selected(
    orders: Res<Queue<Order>>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (mut selection, mut rig): (ResMut<Selection>, Single<&mut CameraRig>),
    (mut could_act, mut round): (Local<Vec<UnitId>>, Local<u32>),
) {
    if !field.is_changed() && selection.hero.is_some() {
        return;
    }
    let current = selection
        .hero
        .and_then(|id| field.get(id))
        .filter(|hero| hero.is_alive());
    // A slow frame can hold the whole of the horde's phase, so a new round is told by its number.
    let is_a_new_round = std::mem::replace(&mut *round, field.round()) != field.round();
    let current = current.filter(|_| !is_a_new_round || field.phase == Phase::Live);
    let first = field.heroes().next().map(|hero| hero.id);
    let able = field
        .heroes()
        .filter(|hero| !hero.has_acted)
        .map(|hero| hero.id);
    let could_act = std::mem::replace(&mut *could_act, able.collect());
    let hero = match (field.phase, current) {
        // The selected hero follows the rules' led hero, once the queued orders have been applied.
        (Phase::Live, _) => {
            let led = field
                .led_hero
                .filter(|&led| orders.is_empty() && field[led].is_alive());
            led.or(current.map(|hero| hero.id)).or(first)
        }
        (Phase::Party, Some(hero)) => {
            // A hero with no foe in reach may still make ground, so a move alone does not end its turn.
            let is_done = !has_orders_left(hero, &content)
                || (hero.has_acted && could_act.contains(&hero.id));
            let next = is_done.then(|| successor(&field, &content, hero)).flatten();
            next.inspect(|&next| rig.keep_in_view(cell_ground(&field.grid, field[next].cell())))
                .or(Some(hero.id))
        }
        (Phase::Party, None) => next_hero(&field, &content, None).or(first),
        _ => first,
    };
    if selection.hero != hero {
        // The turn may have been ended while the last order was still queued.
        let is_ending = selection.ending == Ending::Asked && field.phase == Phase::Party;
        selection.hero = hero;
        selection.cancel();
        selection.ending = if is_ending { Ending::Asked } else { Ending::No };
    }
}

/// Returns who takes over from a hero that is done: the next who has yet to act or, failing that, to move.
fn successor(field: &Battlefield, content: &Content, done: &Unit) -> Option<UnitId> {
    let is_worth_it =
        |hero: &&Unit| hero.may_move(content).is_ok() || has_a_useful_action(field, content, hero);
    let rank = |hero: &&Unit| {
        (
            hero.has_acted,
            hero.has_acted && hero.id != done.id,
            hero.id <= done.id,
            hero.id,
        )
    };
    field
        .heroes()
        .filter(is_worth_it)
        .min_by_key(rank)
        .map(|hero| hero.id)
}

/// Returns the next hero after `after` that has something left to do, wrapping round.
pub(super) fn next_hero(
    field: &Battlefield,
    content: &Content,
    after: Option<UnitId>,
) -> Option<UnitId> {
    let ready = field
        .heroes()
        .filter(|hero| has_orders_left(hero, content))
        .map(|hero| hero.id);
    ready.min_by_key(|&id| (Some(id) <= after, id))
}

/// The most allies that have a card, under those of the heroes.
const MAX_ALLY_CARDS: usize = 3;

/// Returns the units that have a card, in the cards' order: the heroes, and the allies who matter most.
pub(crate) fn carded_units(field: &Battlefield) -> impl Iterator<Item = &Unit> {
    let mut allies: Vec<_> = field
        .allies()
        .filter(|_| field.is_anyone_alert() || !field.is_at_peace)
        .collect();
    allies.sort_by_key(|ally| ally.label.is_none());
    field.party().chain(allies.into_iter().take(MAX_ALLY_CARDS))
}
