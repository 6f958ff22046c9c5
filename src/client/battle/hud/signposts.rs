//! The signs that name places in a battle: goals, landings, checkpoints, hazards and banners out of view.

use bevy::prelude::*;

use super::landings::Landings;
use super::objectives;
use crate::client::battle::cell_ground;
use crate::client::camera::ScreenProjection;
use crate::client::render::palette;
use crate::client::widgets::{SceneLabel, SceneLabels, theme};
use crate::content::{Combat, Content, Objective};
use crate::grid::{Cell, DIRECTIONS};
use crate::tactics::{Battlefield, Checkpoints, Phase};

/// The most banners that are pointed out beyond the edge of the screen.
const MAX_POINTERS: usize = 8;
/// A pointer aims at a banner's cloth, so that it never lies on one that is in view.
const CLOTH: Vec3 = Vec3::new(0.0, 2.4, 0.0);

/// Adds a label for each thing that the overlay marks on the ground. Waves and banners have none over an aim, which they would bury.
pub(super) fn add_signposts(
    labels: &mut SceneLabels,
    field: &Battlefield,
    landings: &Landings,
    content: &Content,
    viewer: &ScreenProjection,
    is_aiming: bool,
) {
    let places = field.objectives().filter_map(|(_, entry)| {
        let (at, radius) = entry.is.area()?;
        // A sign would hide the heroes who have come to it.
        if field
            .defenders()
            .any(|unit| unit.position().distance(at.centre()) < 2.0)
        {
            return None;
        }
        let words = match &entry.is {
            Objective::Escort { unit, .. } => {
                format!("Bring {} here", objectives::name_of(unit, field, content))
            }
            Objective::Hold { .. } => "Hold".to_owned(),
            _ => "Exit".to_owned(),
        };
        Some((
            (at, radius),
            (objectives::icon(&entry.is), theme::GOOD),
            words,
        ))
    });
    let waves = field
        .announced_waves()
        .filter(|_| !is_aiming)
        .flat_map(|wave| &wave.enemies)
        .map(|entry| {
            (
                (landings.nearest(&entry.kind, entry.at), 0),
                ("rising_dead", theme::DANGER),
                format!(
                    "{} × {}",
                    entry
                        .name
                        .as_deref()
                        .unwrap_or(&content.units[&entry.kind].name),
                    entry.count
                ),
            )
        });
    let checkpoints = field
        .checkpoints
        .ahead
        .iter()
        .filter(|_| field.combat == Combat::Live);
    let pixel = |cell| viewer.pixel_in_view(cell_ground(&field.grid, cell));
    for &cell in checkpoints {
        // The name lies in front of the circle, where it hides nobody who stands there.
        let in_front =
            cell_ground(&field.grid, cell) + Vec3::Z * (Checkpoints::RADIUS as f32 + 1.2);
        let plate = SceneLabel::plate(("banner", theme::GOOD), "Checkpoint");
        labels.extend(viewer.pixel_in_view(in_front).map(|at| (at, plate)));
    }
    for unit in landings.over_chasms(&field.grid) {
        let sign = SceneLabel::Status(
            content.units[&unit.kind].icon.clone(),
            theme::color(palette::PALE_TELEGRAPH),
        );
        labels.extend(pixel(unit.cell()).map(|at| (at, sign)));
    }
    // These are shown at the edge of the screen if they lie beyond it.
    let anywhere = |cell| viewer.pixel_of(cell_ground(&field.grid, cell));
    let bearers = field
        .enemies()
        .filter(|unit| unit.banner && unit.alert && !is_aiming);
    for at in bearers
        .take(MAX_POINTERS)
        .filter_map(|unit| viewer.pixel_of(cell_ground(&field.grid, unit.cell()) + CLOTH))
    {
        labels.push((
            at,
            SceneLabel::Pointer("banner", theme::color(palette::GLOW)),
        ));
    }
    for ((cell, radius), icon, words) in places.chain(waves) {
        let aside = cell_ground(&field.grid, cell) + way_to_empty_ground(cell, radius, field);
        let pixels = anywhere(cell).zip(viewer.pixel_of(aside));
        labels.extend(pixels.map(|(place, at)| (at, SceneLabel::Signpost(place, icon, words))));
    }
    let has_no_model = |status| !content.style().statuses.contains_key(status);
    for hazard in field.hazards.iter().filter(|it| has_no_model(&it.status)) {
        if let Some(at) = pixel(hazard.cell).filter(|_| field.unit_at(hazard.cell).is_none()) {
            let icon = content.statuses[&hazard.status].icon.clone();
            labels.push((at, SceneLabel::Sign(icon, theme::DANGER_FILL)));
        }
    }
}

/// Returns the offset from a cell to the nearest place beyond a `radius` where a sign would hide the fewest units.
fn way_to_empty_ground(cell: Cell, radius: u32, field: &Battlefield) -> Vec3 {
    /// A sign is wide, and hides those who stand just before its place too.
    const HIDDEN: Vec2 = Vec2::new(2.2, 1.3);
    /// A sign stands within an area that is wider than this, since it hides little of that.
    const WIDEST_AREA: u32 = 3;

    let beyond = radius.min(WIDEST_AREA) as f32;
    // In real time a sign would hop about as units pass, so it heeds none.
    let standing = field.living().filter(|_| field.phase != Phase::Live);
    // A giant or a banner stands before the ground behind it, too.
    let covered = standing.flat_map(|unit| {
        let rows = 2 * unit.mover.size - 1 + 2 * u8::from(unit.banner);
        (0..rows).map(|row| unit.position() - Vec2::Y * f32::from(row))
    });
    let offsets = covered.map(|at| at - cell.centre());
    let near = Vec::from_iter(offsets.filter(|it| it.length() < beyond + 8.0));
    let ways = [1.5, 3.0, 4.5]
        .into_iter()
        .flat_map(|reach| DIRECTIONS.map(|it| it.as_vec2().normalize() * (beyond + reach)));
    let hidden = |way: &Vec2| {
        let under = Rect::from_center_half_size(way + 0.5 * Vec2::Y, HIDDEN);
        near.iter().filter(|&&it| under.contains(it)).count()
    };
    ways.min_by_key(hidden)
        .unwrap_or_default()
        .extend(0.0)
        .xzy()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestGame;

    #[test]
    fn a_sign_stands_on_the_side_of_a_crowd_that_is_empty() {
        let way = |rows: &str| {
            let battle =
                TestGame::from_picture(&format!("W{} {}", ".".repeat(12), rows.repeat(13)));
            way_to_empty_ground(Cell::new(6, 7), 0, battle.field()).x
        };
        assert!(way("ddddddd...... ") > 2.0 && way("......ddddddd ") < -2.0);
    }
}
