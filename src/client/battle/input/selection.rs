//! What the player has selected: a hero, a skill, a cell, and any order that is half given.

use bevy::prelude::*;

use crate::campaign::Order;
use crate::client::audio::SoundQueue;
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
    /// The interactable under the pointer, as an index into the level's `things`.
    pub thing: Option<usize>,
    /// The waypoints that have been set so far for the move being planned.
    pub waypoints: Vec<Cell>,
    /// Whether the player ended the turn with actions unused, and must end it again to confirm.
    pub confirming_end: bool,
    pub threat_held: bool,
    pub threat_pinned: bool,
}

impl Selection {
    /// Returns the hero that a click gives an order to.
    pub fn actor(&self) -> Option<UnitId> {
        self.asked.or(self.hero)
    }

    pub(super) fn pick_next_skill(
        &mut self,
        field: &Battlefield,
        is_ready: impl Fn(&Unit, &Id<Skill>) -> bool,
    ) {
        let Some(hero) = self.actor().map(|id| &field[id]) else {
            return;
        };
        let skills = hero.skills.iter().map(|known| &known.id);
        let picked = skills
            .clone()
            .position(|skill| Some(skill) == self.skill.as_ref());
        self.skill = skills
            .skip(picked.map_or(0, |i| i + 1))
            .find(|skill| is_ready(hero, skill))
            .cloned();
        self.waypoints.clear();
        self.confirming_end = false;
    }

    /// Cancels any order that is half given.
    pub(super) fn cancel(&mut self) {
        (self.skill, self.asked) = (None, None);
        self.waypoints.clear();
        self.confirming_end = false;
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

/// Selects the next hero when the selected one has nothing left to do, and the first hero at the
/// start of each round.
pub(crate) fn keep_a_hero_selected(
    orders: Res<Queue<Order>>,
    field: Res<Battlefield>,
    content: Res<GameContent>,
    mut selection: ResMut<Selection>,
) {
    if !field.is_changed() && selection.hero.is_some() {
        return;
    }
    let current = selection
        .hero
        .and_then(|id| field.get(id))
        .filter(|hero| hero.is_alive());
    if field.phase == Phase::Live {
        // The selected hero follows the rules' led hero, once the queued orders have been applied.
        let led = field
            .led_hero
            .filter(|&led| orders.is_empty() && field[led].is_alive());
        let hero = led.or(current.or(field.heroes().next()).map(|hero| hero.id));
        if selection.hero != hero {
            selection.hero = hero;
            selection.cancel();
        }
    } else if !current.is_some_and(|hero| has_orders_left(hero, &content)) {
        let fallback = current
            .filter(|_| field.phase == Phase::Party)
            .or(field.heroes().next())
            .map(|hero| hero.id);
        let hero = next_hero(
            &field,
            &content,
            selection.hero.filter(|_| field.phase == Phase::Party),
        )
        .or(fallback);
        if selection.hero != hero {
            selection.hero = hero;
            selection.cancel();
        }
    }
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
