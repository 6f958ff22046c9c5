//! The map's overlays: an arrow for each road out, the current route, and the route under the
//! pointer.

use bevy::prelude::*;

use super::MapProjection;
use super::input::{Hover, HoverTarget};
use crate::client::render::palette::linear;
use crate::client::render::{MeshBuilder, OverlayPainter, palette};
use crate::content::Rgb;
use crate::overworld::{Atlas, Journey, Leg, Navigation, PartyPlace};

pub(super) const ARROW_DISTANCE: f32 = 3.6;
/// Overlays are lifted by this much to stay clear of the road.
const LIFT: Vec3 = Vec3::new(0.0, 0.09, 0.0);

pub(crate) struct Arrow {
    pub leg: Leg,
    pub at: Vec3,
    direction: Vec3,
}

/// Returns an arrow for each road that can be taken from where the party stands.
pub(crate) fn arrows<'a>(
    journey: &Journey,
    atlas: &'a Atlas,
    projection: &'a MapProjection,
) -> impl Iterator<Item = Arrow> + use<'a> {
    let here = match (journey.place, journey.navigation) {
        (PartyPlace::At(here), Navigation::OnLocation) => Some(here),
        _ => None,
    };
    here.into_iter()
        .flat_map(|here| atlas.legs_from(here))
        .map(|leg| {
            let at = projection.out_along(atlas, leg, ARROW_DISTANCE);
            Arrow {
                leg,
                at,
                direction: at
                    - projection
                        .out_along(atlas, leg, ARROW_DISTANCE - 1.0)
                        .move_towards(projection.out_along(atlas, leg, 0.0), 0.01),
            }
        })
}

pub(crate) fn draw(
    (journey, atlas, projection): (Res<Journey>, Res<Atlas>, Res<MapProjection>),
    hover: Res<Hover>,
    mut painter: OverlayPainter,
) {
    if !(journey.is_changed() || hover.is_changed()) {
        return;
    }
    let mut mesh = MeshBuilder::default();
    let mut line = |legs: &[Leg], color: Rgb| {
        for (i, &leg) in legs.iter().enumerate() {
            let span = atlas.span(leg, (i == 0).then_some(journey.place));
            let points: Vec<_> = projection
                .along(&atlas, leg.road, span, 0.7)
                .into_iter()
                .map(|point| point + LIFT)
                .collect();
            mesh.stroke(&points, 0.46, linear(palette::NIGHT).extend(1.0));
            mesh.stroke(&points, 0.3, linear(color).extend(1.0));
        }
    };
    line(&journey.legs, palette::FIRE);
    if let Some(route) = &hover.route {
        line(&route.legs, palette::WHITE);
    }

    let pointed_at = match hover.target {
        Some(HoverTarget::Location(location)) => Some((location, palette::WHITE)),
        _ => None,
    };
    for (location, color) in journey
        .goal(&atlas)
        .map(|goal| (goal, palette::FIRE))
        .into_iter()
        .chain(pointed_at)
    {
        let at = projection.point(atlas.world[location].at) + LIFT;
        mesh.ring(at, 1.3, 0.36, palette::NIGHT);
        mesh.ring(at, 1.3, 0.2, color);
    }
    // The arrows show through the party, which may stand on them.
    let mut on_top = MeshBuilder::default();
    for arrow in arrows(&journey, &atlas, &projection) {
        let (size, color) = if hover.target == Some(HoverTarget::Road(arrow.leg)) {
            (1.05, palette::WHITE)
        } else {
            (0.85, palette::FIRE)
        };
        on_top.arrowhead(
            arrow.at + LIFT,
            arrow.direction,
            size + 0.24,
            palette::NIGHT,
        );
        on_top.arrowhead(arrow.at + LIFT, arrow.direction, size, color);
    }
    painter.replace_both(mesh, on_top);
}
