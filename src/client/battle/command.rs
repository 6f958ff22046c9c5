//! Input in turns: the player's selection, and the clicks and keys that turn it into orders.

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::Playback;
use super::land::{LEVEL_HEIGHT, cell_ground, ground_at};
use super::plan::{ClickResult, Plan};
use super::site::pointing::interactable_under;
use crate::campaign::Order;
use crate::client::audio::{OwnSound, SoundQueue};
use crate::client::camera::{CameraRig, FreeCamera, ScreenProjection};
use crate::client::input::{Action, Device, Pointer, Taps};
use crate::client::ui::{FastForward, Notice};
use crate::content::{Content, GameContent, Id, Side, Skill};
use crate::grid::{Cell, disc};
use crate::site::{CurrentLevel, Site};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Refusal, Unit, UnitId};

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

/// Picks the cell under a pixel, by following its ray down to the ground. If the ray passes through
/// units on the way, this returns the cell of the unit whose middle is nearest to the pixel.
pub(crate) fn cell_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> Option<Cell> {
    let (body, ground) = body_and_ground_under(viewer, field, pixel);
    body.or(ground)
}

fn body_and_ground_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> (Option<Cell>, Option<Cell>) {
    const STEP: f32 = LEVEL_HEIGHT / 4.0;
    /// A body's radius and height, for each cell of the unit's size.
    const BODY: Vec2 = Vec2::new(0.26, 1.05);
    /// Within this distance of a free cell's centre, the cell wins over a hero in front of it. A
    /// hero's head covers the cell behind, where a friend often wants to stand.
    const CENTRE_RADIUS: f32 = 0.25;

    let top = ((9.0 * LEVEL_HEIGHT + 4.0 * BODY.y) / STEP) as u32;
    let mut bodies = Vec::new();
    let mut ray = (0..=top)
        .rev()
        .filter_map(|i| viewer.point_under(pixel, i as f32 * STEP));
    let ground = ray.find_map(|update_cursor| {
        let cell = Cell::containing(update_cursor.xz());
        let above = update_cursor.y - cell_ground(&field.grid, cell).y;
        let landed = field.grid.contains(cell) && above < STEP / 2.0;
        let in_body = |unit: &Unit| {
            let body = BODY * f32::from(unit.mover.size);
            above < body.y && unit.position().distance(update_cursor.xz()) < body.x
        };
        // On the live clock a body can stand partly over its neighbour's cell.
        let near = disc(cell, 1).filter_map(|near| field.unit_at(near));
        bodies.extend(
            near.filter(|unit| in_body(unit))
                .map(|unit| (unit.part_nearest(cell), unit.position())),
        );
        bodies.extend(
            field
                .unit_at(cell)
                .filter(|_| landed)
                .map(|unit| (cell, unit.position())),
        );
        if landed
            && field.unit_at(cell).is_none()
            && update_cursor.xz().distance(cell.centre()) < CENTRE_RADIUS
        {
            bodies.retain(|&(body, _)| field.side_at(body) != Some(Side::Party));
        }
        landed.then_some(cell)
    });
    let pixel_distance = |&(_, position): &(Cell, Vec2)| {
        let middle = viewer.pixel_of(ground_at(&field.grid, position) + Vec3::Y * 0.4);
        middle.map(|middle| middle.distance(pixel) as u32)
    };
    (
        bodies
            .into_iter()
            .min_by_key(pixel_distance)
            .map(|(cell, _)| cell),
        ground,
    )
}

pub(crate) fn update_cursor(
    (pointer, device): (Res<Pointer>, Res<Device>),
    viewer: ScreenProjection,
    (field, site, level): (Res<Battlefield>, Option<Res<Site>>, Res<CurrentLevel>),
    free: Query<(), With<FreeCamera>>,
    actions: Single<&ActionState<Action>>,
    mut selection: ResMut<Selection>,
    mut last_input: Local<(Option<Vec2>, bool)>,
) {
    let is_talking = site
        .as_ref()
        .is_some_and(|site| site.current_line(&level).is_some());
    let pixel = pointer.on_map().filter(|_| free.is_empty() && !is_talking);
    let threat_held = actions.pressed(&Action::ShowThreat) && free.is_empty();
    let has_input =
        std::mem::replace(&mut *last_input, (pixel, threat_held)) != (pixel, threat_held);
    if !(has_input
        || viewer.has_moved()
        || field.is_changed()
        || selection.is_changed()
        || device.is_changed())
    {
        return;
    }
    let cursor = pixel.and_then(|pixel| match *device {
        // A gamepad steps from cell to cell, and must be able to reach the cell behind a unit.
        Device::Gamepad if field.phase != Phase::Live => {
            body_and_ground_under(&viewer, &field, pixel).1
        }
        _ => cell_under(&viewer, &field, pixel),
    });

    let is_taken =
        selection.skill.is_some() || cursor.is_some_and(|cell| field.unit_at(cell).is_some());
    let thing = site
        .zip(pixel)
        .filter(|_| !is_taken)
        .and_then(|(site, pixel)| {
            interactable_under(&viewer, &site, &level, &field, pixel, cursor)
        });
    if (selection.cursor, selection.thing, selection.threat_held) != (cursor, thing, threat_held) {
        (selection.cursor, selection.thing, selection.threat_held) = (cursor, thing, threat_held);
    }
}

pub(crate) fn play_select_sound(
    selection: Res<Selection>,
    mut sounds: ResMut<SoundQueue>,
    mut last: Local<(Option<UnitId>, Option<Id<Skill>>)>,
) {
    let now = (selection.actor(), selection.skill.clone());
    if now.0 != last.0 || (now.1 != last.1 && now.1.is_some()) {
        sounds.play(OwnSound::Select);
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
fn next_hero(field: &Battlefield, content: &Content, after: Option<UnitId>) -> Option<UnitId> {
    let ready = field
        .heroes()
        .filter(|hero| has_orders_left(hero, content))
        .map(|hero| hero.id);
    ready.min_by_key(|&id| (Some(id) <= after, id))
}

pub(crate) fn handle_turn_input(
    mut taps: ResMut<Taps>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    (site, level): (Option<Res<Site>>, Res<CurrentLevel>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
    (mut notice, mut fast_forward): (ResMut<Notice>, ResMut<FastForward>),
    actions: Single<&ActionState<Action>>,
    mut rig: Single<&mut CameraRig>,
) {
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        if taps.take(Action::Confirm) && orders.is_empty() {
            let prize = site.and_then(|site| site.unclaimed_reward(&level, &field, &content));
            orders.push_back(super::result::order_after(verdict, &field, prize.is_some()));
        }
        return;
    }
    if playback.is_live {
        return;
    }
    // An order given while a hero is still moving is taken, and shown next. One given before the
    // horde has been seen to act would be blind, so it only hurries the horde along.
    let turn_is_ending = orders.contains(&Order::Battle(BattleOrder::EndTurn));
    if field.phase != Phase::Party || turn_is_ending || playback.horde_is_unseen() {
        if taps.take(Action::Click) || taps.take(Action::Confirm) || taps.take(Action::StopOrGo) {
            fast_forward.0 = true;
        }
        return;
    }

    let modified = actions.pressed(&Action::Modify);
    for action in taps.peek() {
        let (mut chosen, mut order) = (None, None);
        match (action, &plan.click) {
            (Action::Click, ClickResult::Select(hero)) => chosen = Some(*hero),
            (Action::Click, &ClickResult::Use(order)) => orders.push_back(Order::Site(order)),
            (Action::Click, ClickResult::Refused(refusal)) => notice.warn(refusal),
            (Action::Click, ClickResult::Order(BattleOrder::Move { via, .. })) if modified => {
                selection.waypoints = via.clone()
            }
            (Action::Click, ClickResult::Order(planned)) => order = Some(planned.clone()),
            (Action::Hero(index), _) => chosen = Some(UnitId(index.into())),
            (Action::NextHero, _) => chosen = next_hero(&field, &content, selection.hero),
            (Action::NextSkill, _) => selection.pick_next_skill(&field, |hero, skill| {
                field.may_use(&content, hero, skill).is_ok()
            }),
            (Action::Skill(index), _) => {
                if let Err(refusal) = pick_skill(&mut selection, &field, &content, index) {
                    notice.warn(refusal);
                }
            }
            (Action::ShowThreat, _) => selection.threat_pinned ^= true,
            (Action::Cancel | Action::Escape, _) if !selection.waypoints.is_empty() => {
                selection.waypoints.pop();
            }
            (Action::Cancel | Action::Escape, _)
                if selection.skill.is_some() || selection.confirming_end =>
            {
                selection.cancel()
            }
            (Action::Undo | Action::UndoAll, _) => {
                chosen = field.may_undo().ok().map(|(hero, _)| hero);
                order = Some(if modified || action == Action::UndoAll {
                    BattleOrder::UndoAll
                } else {
                    BattleOrder::Undo
                });
            }
            (Action::Confirm, _)
                if !selection.confirming_end
                    && field.heroes().any(|hero| hero.may_act(&content).is_ok()) =>
            {
                selection.cancel();
                selection.confirming_end = true;
            }
            (Action::Confirm, _) => order = Some(BattleOrder::EndTurn),
            _ => continue,
        }
        taps.take(action);
        if let Some(order) = order {
            orders.push_back(Order::Battle(order));
            selection.cancel();
        }
        if let Some(hero) = chosen
            .and_then(|id| field.get(id))
            .filter(|hero| hero.is_alive())
        {
            rig.keep_in_view(cell_ground(&field.grid, hero.cell()));
            selection.hero = Some(hero.id);
            selection.cancel();
        }
    }
}

/// Picking the skill that is already picked puts it away.
fn pick_skill(
    selection: &mut Selection,
    field: &Battlefield,
    content: &Content,
    index: u8,
) -> Result<(), Refusal> {
    let hero = &field[selection.hero.ok_or(Refusal::NotYours)?];
    let skill = &hero
        .skills
        .get(usize::from(index))
        .ok_or(Refusal::UnknownSkill)?
        .id;
    field.may_use(content, hero, skill)?;
    let was_picked = selection.skill.as_ref() == Some(skill);
    selection.cancel();
    selection.skill = (!was_picked).then(|| skill.clone());
    Ok(())
}
