//! A boss's entrance: the camera comes down and closes in on it, and the rest goes dark. Its name and its words take
//! the panels' place.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, LayerId, vec2};

use crate::client::audio::SoundQueue;
use crate::client::battle::Playback;
use crate::client::battle::scene::UnitView;
use crate::client::camera::{CameraRig, FreeCamera};
use crate::client::graphics::request_frame;
use crate::client::input::{Action, Taps};
use crate::client::render::{AnimatedModel, ParticleEmitter, palette};
use crate::client::widgets::{frames, paint, theme};
use crate::content::{AnimationRole, Content, GameContent, ParticlesRole, SoundRole};
use crate::grid::SIDES;
use crate::tactics::{Battlefield, UnitId};

const SECONDS: f32 = 3.0;
/// The height of the band that holds the name.
const BAND: f32 = 124.0;

#[derive(Resource, Default)]
pub(crate) struct Entrance {
    /// The bosses of this battle that have been introduced.
    made: BTreeSet<UnitId>,
    /// The boss's name, its words, and the seconds left.
    shown: Option<(String, String, f32)>,
    /// The view that the camera returns to. There is none in real time, where play must go on.
    came_from: Option<(Vec3, f32)>,
}

impl Entrance {
    /// Whether the entrance has the camera, and the screen to itself.
    pub fn is_staged(&self) -> bool {
        self.came_from.is_some()
    }
}

pub(in crate::client::battle) fn is_staged(entrance: Res<Entrance>) -> bool {
    entrance.is_staged()
}

/// Any input cuts a staged entrance short. A click or a confirmation does nothing else, since the board was hidden.
pub(in crate::client::battle) fn skip(mut taps: ResMut<Taps>, mut entrance: ResMut<Entrance>) {
    if taps.peek().into_iter().next().is_some()
        && let Some((.., seconds_left)) = &mut entrance.shown
    {
        *seconds_left = 0.0;
        taps.take(Action::Click);
        taps.take(Action::Confirm);
    }
}

pub(in crate::client::battle) fn is_playing(entrance: Res<Entrance>) -> bool {
    entrance.shown.is_some()
}

/// Whether a view is that of a boss who stands, and knows of the party. None is until the deployment ends.
pub(in crate::client::battle) fn is_in_the_fight(
    view: &UnitView,
    field: &Battlefield,
    content: &Content,
) -> bool {
    view.health > 0
        && !field.is_deploying()
        && field
            .get(view.id)
            .is_some_and(|unit| unit.alert && content.units[&unit.kind].is_a_boss())
}

pub(in crate::client::battle) fn begin(
    (field, content, playback): (Res<Battlefield>, Res<GameContent>, Res<Playback>),
    mut views: Query<(&UnitView, &Transform, &mut AnimatedModel)>,
    (mut entrance, mut sounds): (ResMut<Entrance>, ResMut<SoundQueue>),
    rig: Option<Single<&mut CameraRig, Without<FreeCamera>>>,
    mut emitter: ParticleEmitter,
) {
    let is_new = |(view, ..): &(&UnitView, _, _)| {
        is_in_the_fight(view, &field, &content) && !entrance.made.contains(&view.id)
    };
    let is_free = playback.is_caught_up() && entrance.shown.is_none();
    let Some((view, place, mut model)) = views.iter_mut().take_while(|_| is_free).find(is_new)
    else {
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
            model.face(rig.along_the_ground(Vec2::new(-0.4, -1.0)));
            model.play(content.style().animations[&AnimationRole::Cheer].clone());
            let stature = place.scale.y;
            let round = SIDES.map(|side| place.translation + side.extend(1).xzy().as_vec3() * 0.6);
            emitter.burst(
                content.particles_of(&boss.kind, ParticlesRole::Spawned),
                round,
            );
            rig.fly_to(
                place.translation + Vec3::Y * 1.1 * stature,
                7.0 + 3.45 * stature,
            );
            rig.lower_for(SECONDS);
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
    let is_staged = entrance.is_staged();
    let Some((name, words, seconds_left)) = &mut entrance.bypass_change_detection().shown else {
        return Ok(());
    };
    let ctx = egui.ctx_mut()?;
    let painter = ctx.layer_painter(LayerId::new(egui::Order::Foreground, "entrance".into()));
    let (screen, opacity) = (ctx.content_rect(), (*seconds_left * 2.0).min(1.0));
    // A staged entrance is letterboxed. Any other keeps clear of the buttons.
    let band = screen.with_min_y(screen.bottom() - BAND);
    let band = band.translate(vec2(0.0, if is_staged { 0.0 } else { -140.0 }));
    let ink = theme::SLATE.gamma_multiply(opacity);
    if is_staged {
        let closed_in = ((SECONDS - *seconds_left) * 2.0).min(opacity);
        let dark = theme::color(palette::NIGHT).gamma_multiply(0.88 * closed_in);
        let spotlight = [(0.28, 0.0), (0.4, 0.2), (0.6, 0.8), (0.8, 1.0), (4.0, 1.0)]
            .map(|(reach, share)| (reach, dark.gamma_multiply(share)));
        let radii = egui::Vec2::splat(screen.height());
        paint::radial_gradient(&painter, screen.center(), radii, &spotlight);
        painter.rect_filled(screen.with_max_y(0.6 * BAND), 0.0, ink);
    }
    painter.rect_filled(band, 0.0, ink);
    let braid =
        egui::Rect::from_center_size(band.center_top() + vec2(0.0, 10.0), vec2(band.width(), 6.0));
    frames::braid(&painter, braid);
    let at = band.center() - vec2(0.0, 10.0);
    paint::outlined(
        &painter,
        at,
        name,
        theme::carved(50.0),
        theme::AMBER,
        opacity,
    );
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
        if let Some((mut rig, (point, distance))) = rig.zip(entrance.came_from.take()) {
            rig.fly_to(point, distance);
            rig.lower_for(0.0);
        }
    }
    Ok(())
}
