//! The moment after a prize is chosen, which fades into the map.

use std::f32::consts::TAU;

use bevy_egui::egui::{self, Color32, Context, Mesh, Painter, Pos2, Vec2, vec2};

use super::prize::{BANNER, FIGURE, MEDALLION};
use super::prompt::ChoiceCard;
use super::{frames, paint, stage, theme};
use crate::client::graphics::request_frame;
use crate::client::render::hash_noise;
use crate::content::{Id, Model};

/// The prize that was taken last, the rest of the party, and the time at which it was taken.
#[derive(Clone)]
struct Taken(ChoiceCard, Vec<Id<Model>>, f64);

pub(super) fn begin(ctx: &Context, card: &ChoiceCard, party: &[Id<Model>]) {
    let others = party.iter().filter(|it| !card.heroes.contains(it));
    let taken = Taken(
        card.clone(),
        others.cloned().collect(),
        ctx.input(|input| input.time),
    );
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, taken));
}

/// Holds a prize that has just been taken over its heroes, and then flies it to the party's button.
/// Clicks go through it.
pub(super) fn draw(ctx: &Context) {
    const HELD_SECONDS: f32 = 1.7;
    const FLIGHT_SECONDS: f32 = 0.55;

    let Some(Taken(card, others, since)) = ctx.data(|data| data.get_temp(egui::Id::NULL)) else {
        return;
    };
    let age = (ctx.input(|input| input.time) - since) as f32;
    if age > HELD_SECONDS + FLIGHT_SECONDS {
        return ctx.data_mut(|data| data.remove::<Taken>(egui::Id::NULL));
    }
    request_frame();
    let (screen, flown) = (
        ctx.content_rect(),
        ((age - HELD_SECONDS) / FLIGHT_SECONDS).max(0.0),
    );
    let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, "taken".into()));
    let (icon, tint) = card.icon.clone().unwrap_or_default();
    // The stage fades to black before the map shows, or the two pictures would be muddled.
    let mut stage = painter.clone();
    stage.set_opacity(f32::from(flown < 0.5));
    stage::paint_night(&stage, screen, screen.center().y + 0.8 * FIGURE);
    let feet = screen.center() + vec2(0.0, 1.5 * FIGURE);
    let held = screen.center() - vec2(0.0, 110.0 + 150.0 * (-4.0 * age).exp());
    stage::paint_pool(
        &stage,
        feet,
        vec2(420.0, 90.0) * age.min(1.0),
        tint.gamma_multiply(0.6),
    );
    // The others cheer from behind, half on each side.
    let (left, right) = others.split_at(others.len().div_ceil(2));
    for (side, way) in [(left, -1.0), (right, 1.0)] {
        let at = feet + vec2(way * 0.27 * screen.width(), -0.22 * FIGURE);
        stage::paint_figures(
            &stage,
            at,
            0.27 * screen.width(),
            FIGURE,
            side,
            stage::Pose::Cheering,
        );
    }
    stage::paint_figures(
        &stage,
        feet,
        3.4 * BANNER.x,
        1.3 * FIGURE,
        &card.heroes,
        stage::Pose::Cheering,
    );
    let (title, font) = (
        screen.center() - vec2(0.0, (0.5 * screen.height() - 40.0).min(310.0)),
        theme::carved(50.0),
    );
    let centre = held.lerp(screen.left_bottom() + vec2(36.0, -40.0), flown * flown);
    let radius =
        MEDALLION * (1.45 - 0.45 * (-7.0 * age).exp() * (14.0 * age).cos()) * (1.0 - 0.8 * flown);
    paint_sparks(&stage, held, age, tint);
    paint::outlined(&stage, title, &card.heading, font, theme::AMBER, 1.0);
    let darkness = 1.0 - (2.0 * flown - 1.0).abs();
    painter.rect_filled(screen, 0.0, Color32::BLACK.gamma_multiply(darkness));
    frames::glow(&painter, centre, (1.7 + 0.3 * age) * radius, tint);
    frames::medallion(&painter, centre, radius, (&icon, tint));
}

/// Paints sparks that fly out from a point and fall.
fn paint_sparks(painter: &Painter, from: Pos2, age: f32, tint: Color32) {
    const SPARKS: i32 = 60;

    let mut mesh = Mesh::default();
    for i in 0..SPARKS {
        let random = |salt| hash_noise(i, 0, salt);
        let life = (age - 0.7 * random(0)).max(0.0);
        let way = Vec2::angled(TAU * random(1));
        let at =
            from + way * (160.0 + 380.0 * random(2)) * life.sqrt() + vec2(0.0, 110.0 * life * life);
        let size = (4.0 + 7.0 * random(3)) * (1.0 - life / 1.5).max(0.0);
        let corners = [way * 1.8, way.rot90() * 0.6, -way * 1.8, -way.rot90() * 0.6];
        let color = tint.lerp_to_gamma(Color32::WHITE, random(4));
        frames::fan(&mut mesh, corners.map(|it| at + it * size), color);
    }
    painter.add(mesh);
}
