//! A boss's entrance: the camera goes to it, and its name and its words fill the screen.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, LayerId, vec2};

use crate::client::audio::SoundQueue;
use crate::client::battle::Playback;
use crate::client::battle::scene::UnitView;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::graphics::request_frame;
use crate::client::widgets::{paint, theme};
use crate::content::{Content, GameContent, SoundRole};
use crate::tactics::{Battlefield, UnitId};

const SECONDS: f32 = 3.0;

#[derive(Resource, Default)]
pub(crate) struct Entrance {
    /// The bosses of this battle that have been introduced.
    made: BTreeSet<UnitId>,
    /// The boss's name, its words, and the seconds left.
    shown: Option<(String, String, f32)>,
    /// Where the camera looked before, and returns to.
    came_from: Option<Vec3>,
}

pub(in crate::client::battle) fn is_playing(entrance: Res<Entrance>) -> bool {
    entrance.shown.is_some()
}

/// Whether a view is that of a boss who stands, and knows of the party.
pub(in crate::client::battle) fn is_in_the_fight(
    view: &UnitView,
    field: &Battlefield,
    content: &Content,
) -> bool {
    view.health > 0
        && field
            .get(view.id)
            .is_some_and(|unit| unit.alert && content.units[&unit.kind].is_a_boss())
}

pub(in crate::client::battle) fn begin(
    (field, content, playback): (Res<Battlefield>, Res<GameContent>, Res<Playback>),
    views: Query<(&UnitView, &Transform)>,
    (mut entrance, mut sounds): (ResMut<Entrance>, ResMut<SoundQueue>),
    rig: Option<Single<&mut CameraRig, Without<FreeCamera>>>,
) {
    let is_new = |(view, _): &(&UnitView, _)| {
        is_in_the_fight(view, &field, &content) && !entrance.made.contains(&view.id)
    };
    let is_free = playback.is_caught_up() && !field.is_deploying() && entrance.shown.is_none();
    let Some((view, place)) = is_free.then(|| views.iter().find(is_new)).flatten() else {
        return;
    };
    entrance.made.insert(view.id);
    // A boss that is badly hurt already is from a save.
    if view.health * 4 > view.max_health * 3 {
        let boss = &field[view.id];
        let words = content.units[&boss.kind]
            .entrance
            .clone()
            .unwrap_or_default();
        entrance.shown = Some((boss.name(&content).to_owned(), words, SECONDS));
        sounds.play_id(content.sound_of(&boss.kind, SoundRole::Alarm).clone());
        if let Some(mut rig) = rig.filter(|_| !playback.is_live) {
            entrance.came_from = Some(rig.destination());
            rig.glide_to(place.translation);
            rig.shake(0.6);
        }
    }
}

pub(in crate::client::battle) fn draw(
    mut egui: EguiContexts,
    time: Res<Time<Real>>,
    mut entrance: ResMut<Entrance>,
    rig: Option<Single<&mut CameraRig, Without<FreeCamera>>>,
) -> Result {
    let Some((name, words, seconds_left)) = &mut entrance.bypass_change_detection().shown else {
        return Ok(());
    };
    let ctx = egui.ctx_mut()?;
    let painter = ctx.layer_painter(LayerId::new(egui::Order::Foreground, "entrance".into()));
    let (at, opacity) = (
        ctx.content_rect().center_bottom() - vec2(0.0, 210.0),
        (*seconds_left * 2.0).min(1.0),
    );
    let band = egui::Rect::from_center_size(
        at + vec2(0.0, 14.0),
        vec2(ctx.content_rect().width(), 112.0),
    );
    painter.rect_filled(band, 0.0, theme::SLATE.gamma_multiply(0.8 * opacity));
    paint::outlined(&painter, at, name, theme::bold(46.0), theme::AMBER, opacity);
    paint::outlined(
        &painter,
        at + vec2(0.0, 46.0),
        words,
        theme::body(19.0),
        theme::TEXT,
        opacity,
    );
    request_frame();
    if ctx.current_pass_index() == 0 {
        *seconds_left -= time.delta_secs().min(0.2);
    }
    if *seconds_left <= 0.0 {
        entrance.shown = None;
        if let Some((mut rig, point)) = rig.zip(entrance.came_from.take()) {
            rig.glide_to(point);
        }
    }
    Ok(())
}
