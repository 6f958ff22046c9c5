//! The camera closes in on a long chain of reactions, and goes back when it is over.

use bevy::prelude::*;

use crate::client::camera::CameraRig;

/// The camera's focus and its distance.
type View = (Vec3, f32);

/// A view shows this many cells round the links, for their blasts.
const MARGIN: f32 = 3.5;
const MIN_DISTANCE: f32 = 24.0;

pub(super) struct ChainCamera {
    came_from: View,
    went_to: View,
}

impl ChainCamera {
    /// Flies to a view of all the links, though never to one that is farther off than the player's.
    pub fn close_in(rig: &mut CameraRig, links: &[Vec3]) -> Self {
        let middle = (links.iter().copied().fold(Vec3::MAX, Vec3::min))
            .midpoint(links.iter().copied().fold(Vec3::MIN, Vec3::max));
        let radius = links
            .iter()
            .map(|at| at.distance(middle))
            .fold(0.0, f32::max);
        let came_from = rig.destination();
        let distance = CameraRig::distance_to_show(radius + MARGIN).max(MIN_DISTANCE);
        rig.fly_to(middle, distance.min(came_from.1));
        Self {
            came_from,
            went_to: rig.destination(),
        }
    }

    /// Flies back, unless the player has moved the camera meanwhile.
    pub fn go_back(self, rig: &mut CameraRig) {
        /// A camera that glides stops about this far short of its goal.
        const SHORT: f32 = 0.2;

        let (focus, distance) = rig.destination();
        if focus.distance(self.went_to.0) < SHORT && (distance - self.went_to.1).abs() < SHORT {
            rig.fly_to(self.came_from.0, self.came_from.1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::camera::Framing;

    const LINKS: [Vec3; 2] = [Vec3::new(2.0, 0.0, 4.0), Vec3::new(8.0, 0.0, 6.0)];

    fn far_off() -> CameraRig {
        let ground = Rect::new(0.0, 0.0, 50.0, 30.0);
        CameraRig::framing(ground, Vec3::ZERO, Framing::whole(16.0 / 9.0))
    }

    #[test]
    fn the_camera_closes_in_on_a_chain_and_goes_back() {
        let mut rig = far_off();
        let before = rig.destination();
        let camera = ChainCamera::close_in(&mut rig, &LINKS);
        let (focus, distance) = rig.destination();
        assert!(focus == Vec3::new(5.0, 0.0, 5.0) && distance < 0.6 * before.1);
        camera.go_back(&mut rig);
        assert_eq!(rig.destination(), before);
    }

    #[test]
    fn a_camera_that_is_moved_during_a_chain_stays_where_it_was_put() {
        let mut rig = far_off();
        let camera = ChainCamera::close_in(&mut rig, &LINKS);
        rig.glide_to(Vec3::X * 30.0);
        camera.go_back(&mut rig);
        assert_eq!(rig.destination().0, Vec3::X * 30.0);
    }
}
