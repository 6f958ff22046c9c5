//! Chooses the view that a fight opens with, by scoring views at several distances, offsets and bearings.

use bevy::prelude::*;

use super::rig::{CameraRig, FIGHT_DISTANCE};

/// A view is twice as far off only if it then shows this much more of the horde.
const COST_OF_DOUBLING: f32 = 0.55;
/// That cost is halved for a horde of this many, which is a sight worth stepping back for.
const VAST_HORDE: f32 = 800.0;
/// The share of the horde that is worth moving the fight from the middle of the picture to its edge.
const COST_OF_LOPSIDEDNESS: f32 = 0.4;
/// A view may be turned this many radians squarer, at the cost of this share of the horde. The ends of a long field
/// then lie beside the panels, and not in the corners under them.
const SQUARER: f32 = 0.22;
const COST_OF_SQUARING: f32 = 0.2;
/// The share of the horde that all the landmarks are worth.
const WORTH_OF_LANDMARKS: f32 = 1.0;
/// The share of the horde that all the party's surroundings are worth.
const WORTH_OF_SURROUNDINGS: f32 = 0.9;
/// The room that a hero and an enemy need round them, from -1 to 1 across the picture.
const HERO_ROOM: Vec2 = Vec2::new(0.2, 0.2);
const ENEMY_ROOM: Vec2 = Vec2::new(0.03, 0.09);
/// A larger horde is scored by an even sample of this many.
const MAX_SAMPLES: usize = 100;

pub(crate) struct FightInView {
    /// The point that views are sought round.
    pub centre: Vec3,
    pub yaw: f32,
    /// The greatest distance that a view may have.
    pub farthest: f32,
    pub party: Vec<Vec3>,
    pub enemies: Vec<Vec3>,
    /// The points of ground that the party's plan turns on, such as the way up to it.
    pub landmarks: Vec<Vec3>,
    /// The points of ground that the party may go to first. They keep it from the edge of the picture.
    pub surroundings: Vec<Vec3>,
    /// The parts of the picture that panels cover, from -1 to 1 with y up.
    pub panels: Vec<Rect>,
}

impl FightInView {
    /// Returns the `room` round each unit that has all of it in view.
    fn seen<'a>(
        &self,
        rig: &CameraRig,
        units: impl Iterator<Item = &'a Vec3>,
        room: Vec2,
    ) -> Vec<Rect> {
        let is_seen = |&body: &Rect| {
            body.min.cmpgt(Vec2::NEG_ONE).all()
                && body.max.cmplt(Vec2::ONE).all()
                && self.panels.iter().all(|it| it.intersect(body).is_empty())
        };
        let places = units.copied().map(rig.projection());
        let bodies = places.map(|place| Rect::from_center_half_size(place, room));
        bodies.filter(is_seen).collect()
    }

    /// Each hero in view is worth more than the whole horde.
    fn score(&self, rig: &CameraRig) -> f32 {
        let step = self.enemies.len().div_ceil(MAX_SAMPLES).max(1);
        let sample = self.enemies.iter().step_by(step);
        let heroes = self.seen(rig, self.party.iter(), HERO_ROOM);
        let enemies = self.seen(rig, sample.clone(), ENEMY_ROOM);
        let middle = (heroes.iter().chain(&enemies).copied())
            .reduce(|a, b| a.union(b))
            .map_or(Vec2::ONE, |all| all.center());
        let share_seen = |points: &[Vec3]| {
            self.seen(rig, points.iter(), ENEMY_ROOM).len() as f32 / points.len().max(1) as f32
        };
        2.0 * heroes.len() as f32
            + enemies.len() as f32 / sample.len().max(1) as f32
            + WORTH_OF_LANDMARKS * share_seen(&self.landmarks)
            + WORTH_OF_SURROUNDINGS * share_seen(&self.surroundings)
            - COST_OF_DOUBLING * rig.distance.log2()
                / (1.0 + self.enemies.len() as f32 / VAST_HORDE)
            - COST_OF_SQUARING * f32::from(rig.yaw != self.yaw)
            - COST_OF_LOPSIDEDNESS * middle.length()
    }
}

impl CameraRig {
    /// Shows a fight at once, from near enough to read it, with the party and most of the horde clear of the panels.
    pub fn open_on_fight(&mut self, fight: &FightInView) {
        let yaws = [fight.yaw, fight.yaw - fight.yaw.clamp(-SQUARER, SQUARER)];
        let farthest = self.max_distance.min(fight.farthest);
        let nearest = self.distance.min(FIGHT_DISTANCE);
        let distances = std::iter::successors(Some(nearest), |it| Some(it * 1.06))
            .take_while(|&it| it <= farthest);
        let pans = (-8..=8).flat_map(|x| (-7..=7).map(move |y| 0.045 * IVec2::new(x, y).as_vec2()));
        let views = distances.flat_map(|it| pans.clone().map(move |pan| (it, pan)));
        let views = views.flat_map(|view| yaws.map(|yaw| (view, yaw)));
        let scored = views.map(|((distance, pan), yaw)| {
            let mut rig = self.clone();
            (rig.distance, rig.yaw) = (distance, yaw);
            let aside = rig.along_the_ground(pan) * rig.view_height();
            rig.focus = fight.centre + Vec3::new(aside.x, 0.0, aside.y);
            (fight.score(&rig), rig)
        });
        if let Some((_, best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            *self = best;
            self.bounds = self.bounds.union_point(self.focus.xz());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::camera::Framing;

    /// Returns how many heroes and enemies show, and from how far, when a horde of 48 stands round `horde`.
    fn open(horde: Vec3) -> (usize, usize, f32) {
        let fight = fight_against(horde);
        let rig = view_of(&fight);
        (
            fight.seen(&rig, fight.party.iter(), HERO_ROOM).len(),
            fight.seen(&rig, fight.enemies.iter(), ENEMY_ROOM).len(),
            rig.distance,
        )
    }

    fn fight_against(horde: Vec3) -> FightInView {
        let block = |at: Vec3, columns: i32, count: i32| {
            let place =
                |i| at + IVec3::new(i % columns - columns / 2, 0, i / columns - 2).as_vec3();
            Vec::from_iter((0..count).map(place))
        };
        FightInView {
            centre: (horde / 2.0).clamp_length_max(7.0),
            yaw: -0.34,
            farthest: 66.0,
            landmarks: Vec::new(),
            surroundings: Vec::new(),
            party: block(Vec3::ZERO, 2, 4),
            enemies: block(horde, 8, 48),
            panels: vec![
                Rect::new(-1.0, 0.2, -0.68, 1.0),
                Rect::new(-0.6, 0.75, 0.6, 1.0),
            ],
        }
    }

    fn view_of(fight: &FightInView) -> CameraRig {
        let ground = Rect::from_center_size(Vec2::ZERO, Vec2::splat(60.0));
        let framing = Framing::whole(16.0 / 9.0).turned(fight.yaw);
        let mut rig = CameraRig::framing(ground, Vec3::ZERO, framing);
        rig.open_on_fight(fight);
        rig
    }

    #[test]
    fn a_horde_on_any_side_opens_clear_of_the_panels_with_the_whole_party() {
        for turn in 0..8u8 {
            let horde = Quat::from_rotation_y(0.785 * f32::from(turn)) * Vec3::X * 13.0;
            let (heroes, enemies, distance) = open(horde);
            assert!(heroes == 4 && enemies >= 44, "{horde}: {enemies}");
            assert!(distance < 2.0 * FIGHT_DISTANCE, "{horde}: {distance}");
        }
    }

    #[test]
    fn a_horde_that_is_too_far_off_to_show_leaves_the_camera_near_the_party() {
        assert_eq!(open(Vec3::X * 200.0), (4, 0, FIGHT_DISTANCE));
    }

    #[test]
    fn the_ground_behind_the_party_is_kept_in_view() {
        let mut fight = fight_against(Vec3::X * 22.0);
        let behind = [-3.0, 0.0, 3.0].map(|z| Vec3::new(-5.0, 0.0, z));
        let shows =
            |fight: &FightInView| fight.seen(&view_of(fight), behind.iter(), ENEMY_ROOM).len();
        assert!(shows(&fight) < 3);
        fight.surroundings = behind.into();
        assert_eq!(shows(&fight), 3);
    }

    #[test]
    fn a_landmark_behind_the_party_is_brought_into_view() {
        let (mut fight, stairs) = (fight_against(Vec3::X * 13.0), [Vec3::NEG_X * 8.0]);
        let shows =
            |fight: &FightInView| fight.seen(&view_of(fight), stairs.iter(), ENEMY_ROOM).len();
        assert_eq!(shows(&fight), 0);
        fight.landmarks = stairs.into();
        assert_eq!(shows(&fight), 1);
    }
}
