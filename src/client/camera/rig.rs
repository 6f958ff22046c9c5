//! The camera rig: a point to look at, a bearing and a distance.

use bevy::prelude::*;

pub(super) const FIELD_OF_VIEW: f32 = 0.52;
/// The pitch, in radians below the horizon.
const PITCH: f32 = 0.78;
/// A world's map is seen more from above, so that its places lie well apart.
const MAP_PITCH: f32 = 0.88;
/// A camera that is lowered has this share of its pitch.
const LOWERED: f32 = 0.48;
const MIN_DISTANCE: f32 = 10.0;
/// A fight is shown from no farther than this, unless the player zooms out.
pub(super) const FIGHT_DISTANCE: f32 = 26.0;
/// A large site opens from this far.
const EXPLORING_DISTANCE: f32 = 34.0;
/// Beyond this distance a unit is too small to click, so a larger scene is not shown whole.
const MAX_DISTANCE: f32 = 84.0;
/// An editor zooms farther out, because its panels leave less room and its handles do not shrink.
const MAX_EDITOR_DISTANCE: f32 = 130.0;
/// A map has only labels to click, so it can be shown from farther still.
const MAX_MAP_DISTANCE: f32 = 200.0;

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct CameraRig {
    pub focus: Vec3,
    pub(super) yaw: f32,
    pitch: f32,
    pub(super) distance: f32,
    /// The focus stays over this part of the ground, and the distance under `max_distance`.
    pub(super) bounds: Rect,
    pub(super) max_distance: f32,
    /// The distance from which the whole scene shows, if there is one.
    shows_all_from: Option<f32>,
    aspect: f32,
    gliding_to: Option<Vec3>,
    zooming_to: Option<f32>,
    shake: f32,
    /// How far the camera is lowered, from 0 to 1, and the seconds until it rises again.
    lowering: f32,
    lowered_for: f32,
    /// How long the camera has swayed, on a screen whose scene is only a backdrop.
    sway: Option<f32>,
}

/// The part of the picture that a scene should fit in.
#[derive(Clone, Copy)]
pub(crate) struct Framing {
    aspect: f32,
    /// The area, from -1 to 1 with y up.
    area: Rect,
    /// The scene's far left corner stays to the right of this, clear of the party's cards.
    cards: f32,
    yaw: f32,
    pitch: f32,
    max_distance: f32,
}

impl Framing {
    pub fn whole(aspect: f32) -> Self {
        Self {
            aspect,
            area: Rect::new(-0.94, -0.86, 0.94, 0.8),
            cards: -1.0,
            yaw: 0.0,
            pitch: PITCH,
            max_distance: MAX_DISTANCE,
        }
    }

    /// Lets the camera go far off, to show all of a world's map.
    pub fn with_far_limit(self) -> Self {
        Self {
            max_distance: MAX_MAP_DISTANCE,
            ..self
        }
    }

    pub fn of_a_map(self) -> Self {
        Self {
            pitch: MAP_PITCH,
            ..self
        }
    }

    pub fn turned(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// Returns a framing clear of panels that reach this many pixels in from the top left and the
    /// bottom right.
    pub fn between(world: &mut World, top_left: Vec2, bottom_right: Vec2) -> Self {
        let size = window_size(world);
        let (near, far) = (2.0 * top_left / size, 2.0 * bottom_right / size);
        Self {
            aspect: size.x / size.y,
            area: Rect::new(near.x - 1.0, far.y - 1.0, 1.0 - far.x, 1.0 - near.y),
            cards: -1.0,
            yaw: 0.0,
            pitch: PITCH,
            max_distance: MAX_EDITOR_DISTANCE,
        }
    }

    /// Returns a framing that leaves room for the HUD above and below.
    pub fn of_window(world: &mut World) -> Self {
        let size = window_size(world);
        Self {
            aspect: size.x / size.y,
            area: Rect::new(-0.96, -1.0 + 215.0 / size.y, 0.96, 1.0 - 200.0 / size.y),
            cards: -1.0 + 330.0 / size.x,
            yaw: 0.0,
            pitch: PITCH,
            max_distance: MAX_DISTANCE,
        }
    }
}

pub(crate) fn window_size(world: &mut World) -> Vec2 {
    let window = world.query::<&Window>().single(world);
    window
        .map_or(Vec2::new(1280.0, 720.0), Window::size)
        .max(Vec2::splat(600.0))
}

impl CameraRig {
    /// Returns a rig that shows all of `ground`, or as much as it can round `fallback_focus` if the
    /// ground is too large.
    pub fn framing(ground: Rect, fallback_focus: Vec3, framing: Framing) -> Self {
        let centre = Vec3::new(ground.center().x, fallback_focus.y, ground.center().y);
        let mut rig = Self {
            focus: centre,
            yaw: framing.yaw,
            pitch: framing.pitch,
            distance: 1.6 * MIN_DISTANCE,
            bounds: ground.inflate(2.0),
            aspect: framing.aspect,
            ..default()
        };
        while rig.distance < framing.max_distance {
            let seen = rig.project(ground);
            rig.focus.z -= (seen.center().y - framing.area.center().y).clamp(-0.2, 0.2)
                * rig.view_height()
                / 2.0;
            rig.focus.x =
                centre.x - framing.area.center().x * rig.view_height() * framing.aspect * 0.45;
            let far_left = rig.place_of(ground.min).x;
            if [seen.min, seen.max]
                .iter()
                .all(|&corner| framing.area.inflate(0.01).contains(corner))
                && far_left > framing.cards
            {
                rig.bounds = rig.bounds.union_point(rig.focus.xz());
                return Self {
                    max_distance: rig.distance * 1.25,
                    shows_all_from: Some(rig.distance),
                    ..rig
                };
            }
            rig.distance *= 1.01;
        }
        Self {
            focus: fallback_focus,
            distance: framing.max_distance / 2.0,
            max_distance: framing.max_distance,
            ..rig
        }
    }

    /// Multiplies the distance from a scene that is too large to show whole.
    pub fn step_back_if_cropped(&mut self, factor: f32) {
        if self.shows_all_from.is_none() {
            self.distance = self.max_distance.min(self.distance * factor);
        }
    }

    pub fn edit(world: &mut World, change: impl FnOnce(&mut Self)) {
        change(
            &mut world
                .query::<&mut Self>()
                .single_mut(world)
                .expect("there is one camera"),
        );
    }

    /// Restores the view that `before` had, on a scene that has been rebuilt.
    pub fn keep_view(&mut self, before: &Self) {
        let (bounds, max_distance) = (
            self.bounds.union_point(before.focus.xz()),
            self.max_distance.max(before.distance),
        );
        *self = Self {
            bounds,
            max_distance,
            shows_all_from: self.shows_all_from,
            ..before.clone()
        };
    }

    /// Returns the same view of a scene that has been moved `by` so much.
    pub fn moved(self, by: Vec3) -> Self {
        Self {
            focus: self.focus + by,
            gliding_to: self.gliding_to.map(|goal| goal + by),
            ..self
        }
    }

    /// Returns the same view of a scene that has been scaled about the origin, unless that is from
    /// farther than `limit` allows.
    pub fn scaled(self, by: f32, limit: &Self) -> Option<Self> {
        let (focus, distance) = ((self.focus * by).with_y(self.focus.y), self.distance * by);
        (by <= 1.0 || distance <= limit.max_distance).then_some(Self {
            focus,
            distance,
            ..self
        })
    }

    /// Lowers the view until the sky shows over the horizon.
    pub fn look_to_the_horizon(&mut self) {
        (self.pitch, self.focus.y) = (0.14, self.focus.y + 2.0);
    }

    /// Zooms in on `point` if the scene is too large to explore when it is shown whole. A smaller scene loses only its
    /// corners, which are wall.
    pub fn close_in_on(&mut self, point: Vec3) {
        // The walls of a room rise over its floor, so the view does too.
        (self.distance, self.focus.y) = (0.9 * self.distance, self.focus.y + 1.2);
        if self.distance > EXPLORING_DISTANCE {
            (self.focus, self.distance) = (point, EXPLORING_DISTANCE);
            self.focus = self.inside_the_scene(point);
        } else {
            self.shows_all_from = self.shows_all_from.and(Some(self.distance));
        }
    }

    /// Moves a focus in from the scene's edge, so that the wilderness does not fill half the picture.
    fn inside_the_scene(&self, point: Vec3) -> Vec3 {
        let margin =
            (Vec2::new(0.34 * self.aspect, 0.25) * self.view_height()).min(self.bounds.half_size());
        let at = point
            .xz()
            .max(self.bounds.min + margin)
            .min(self.bounds.max - margin);
        Vec3::new(at.x, point.y, at.y)
    }

    /// Glides to a fight at `point`, and near enough to read it.
    pub fn glide_to_fight(&mut self, point: Vec3) {
        if self.distance > FIGHT_DISTANCE {
            self.fly_to(point, FIGHT_DISTANCE);
        }
    }

    /// Pans until `point` is clear of the party's cards.
    pub fn clear_the_cards(&mut self, point: Vec2, framing: Framing) {
        let seen = self.place_of(point).x;
        let lacking = (1.5 * (framing.cards + 1.0) - 1.0 - seen).max(0.0);
        self.focus.x -= lacking * self.view_height() * self.aspect / 2.0;
        self.bounds = self.bounds.union_point(self.focus.xz());
    }

    /// Switches to a low, close view that sways slowly.
    pub fn use_as_backdrop(&mut self, yaw: f32, closeness: f32) {
        *self = Self {
            yaw: -yaw,
            pitch: 0.5,
            distance: self.distance * closeness,
            sway: Some(0.0),
            ..self.clone()
        };
    }

    pub fn is_a_backdrop(&self) -> bool {
        self.sway.is_some()
    }

    /// Glides to `point` if it is off the screen or under the HUD.
    pub fn keep_in_view(&mut self, point: Vec3) {
        if (self.place_of(point.xz()).abs() / Vec2::new(0.96, 0.78)).max_element() > 1.0 {
            self.gliding_to = Some(point);
        }
    }

    /// Glides until the middle of some points is in the upper half of the picture, if one is in the lower.
    pub fn raise_over_a_panel(&mut self, points: &[Vec3]) {
        if points
            .iter()
            .copied()
            .map(self.projection())
            .any(|place| place.y < 0.0)
        {
            let middle = points.iter().sum::<Vec3>() / points.len() as f32;
            let in_front = self.along_the_ground(Vec2::NEG_Y) * 0.16 * self.view_height();
            self.glide_to(middle + in_front.extend(0.0).xzy());
        }
    }

    /// Returns the focus and the distance that the camera has, or is on its way to.
    pub fn destination(&self) -> (Vec3, f32) {
        (
            self.gliding_to.unwrap_or(self.focus),
            self.zooming_to.unwrap_or(self.distance),
        )
    }

    pub fn glide_to(&mut self, point: Vec3) {
        self.gliding_to = Some(point);
    }

    pub fn fly_to(&mut self, point: Vec3, distance: f32) {
        (self.gliding_to, self.zooming_to) = (Some(point), Some(distance));
    }

    /// Lowers the camera for some seconds, to look a figure in the face.
    pub fn lower_for(&mut self, seconds: f32) {
        self.lowered_for = seconds;
    }

    pub fn is_lowered(&self) -> bool {
        self.lowering > 0.0
    }

    /// Whether the camera has been lowered all the way, and has yet to rise.
    pub fn holds_a_close_up(&self) -> bool {
        self.lowering == 1.0
    }

    /// Glides until `point` is in the upper half of the picture, clear of a panel below.
    pub fn keep_in_the_upper_half(&mut self, point: Vec3) {
        let lacking = -self.projection()(point).y;
        if lacking > 0.0 {
            let by = self.along_the_ground(Vec2::NEG_Y) * lacking * self.view_height()
                / 2.0
                / self.pitch.sin();
            self.gliding_to = Some(self.focus + by.extend(0.0).xzy());
        }
    }

    /// Keeps a walking hero in the middle, unless the whole scene is in view anyway.
    pub fn follow(&mut self, point: Vec3) {
        if self
            .shows_all_from
            .is_some_and(|distance| self.distance >= 0.95 * distance)
        {
            self.keep_in_view(point);
        } else {
            self.gliding_to = Some(self.inside_the_scene(point));
        }
    }

    /// Converts a direction on the screen, with y up, to a direction on the map.
    pub fn along_the_ground(&self, direction: Vec2) -> Vec2 {
        (Quat::from_rotation_y(self.yaw) * Vec3::new(direction.x, 0.0, -direction.y)).xz()
    }

    pub fn shake(&mut self, strength: f32) {
        self.shake = self.shake.max(strength);
    }

    pub(super) fn stop_shaking(&mut self) {
        self.shake = 0.0;
    }

    /// Pans and turns the camera. `pan` is in screen heights.
    pub(super) fn steer(&mut self, pan: Vec2, turn: f32) {
        if self.sway.is_some() {
            return;
        }
        if pan != Vec2::ZERO {
            let step = Quat::from_rotation_y(self.yaw)
                * Vec3::new(pan.x, 0.0, -pan.y / self.pitch.sin())
                * self.view_height();
            let at = (self.focus + step)
                .xz()
                .clamp(self.bounds.min, self.bounds.max);
            self.focus = Vec3::new(at.x, self.focus.y, at.y);
            self.gliding_to = None;
        }
        self.yaw += turn;
    }

    /// Multiplies the distance. The point at `towards`, in screen heights from the middle, stays
    /// where it is.
    pub(super) fn zoom(&mut self, by: f32, towards: Vec2) {
        let distance = (self.distance * by)
            .min(self.max_distance)
            .max(MIN_DISTANCE);
        if self.sway.is_none() && by != 1.0 {
            self.steer(towards * (1.0 - distance / self.distance), 0.0);
            (self.distance, self.zooming_to) = (distance, None);
        }
    }

    /// Returns the scale for labels, which at full size would hide a distant fight. It moves in
    /// steps, so that few font sizes are needed.
    pub fn label_scale(&self) -> f32 {
        ((MAX_DISTANCE / 2.0 / self.distance).clamp(0.6, 1.0) * 5.0).round() / 5.0
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.shake = (self.shake - seconds).max(0.0);
        self.lowered_for = (self.lowered_for - seconds).max(0.0);
        let rate = if self.lowered_for > 0.0 { 1.5 } else { -2.0 };
        self.lowering = (self.lowering + rate * seconds).clamp(0.0, 1.0);
        self.sway = self.sway.map(|swayed| swayed + seconds);
        self.zooming_to
            .take_if(|goal| (*goal - self.distance).abs() < 0.1);
        if let Some(goal) = self.zooming_to {
            self.distance.smooth_nudge(&goal, 4.0, seconds);
        }
        if let Some(goal) = self
            .gliding_to
            .take_if(|goal| goal.distance(self.focus) < 0.1)
            .or(self.gliding_to)
        {
            self.focus.smooth_nudge(&goal, 4.0, seconds);
        }
    }

    pub(super) fn transform(&self) -> Transform {
        let yaw = self.yaw + self.sway.map_or(0.0, |swayed| 0.14 * (0.15 * swayed).sin());
        let pitch = self.pitch * 1.0.lerp(LOWERED, SmoothStepCurve.sample_clamped(self.lowering));
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0);
        let jolt =
            Vec3::new((self.shake * 90.0).sin(), (self.shake * 71.0).cos(), 0.0) * self.shake * 0.5;
        Transform::from_translation(self.focus + rotation * (Vec3::Z * self.distance + jolt))
            .with_rotation(rotation)
    }

    pub(super) fn view_height(&self) -> f32 {
        2.0 * self.distance * (FIELD_OF_VIEW / 2.0).tan()
    }

    /// Returns the distance from which a circle of ground just fits in the picture's height.
    pub fn distance_to_show(radius: f32) -> f32 {
        radius * PITCH.sin() / (FIELD_OF_VIEW / 2.0).tan()
    }

    /// Returns where a point of the ground is in the picture.
    fn place_of(&self, point: Vec2) -> Vec2 {
        self.projection()(Vec3::new(point.x, self.focus.y, point.y))
    }

    /// Returns the part of the picture that a rectangle of ground takes up.
    fn project(&self, ground: Rect) -> Rect {
        let corners = [
            ground.min,
            ground.max,
            ground.min.with_x(ground.max.x),
            ground.max.with_x(ground.min.x),
        ];
        let places = corners.map(|corner| corner.extend(self.focus.y).xzy());
        let places = places.into_iter().map(self.projection());
        places.fold(Rect::EMPTY, |seen, place| seen.union_point(place))
    }

    /// Returns the function that gives a point's place in the picture, from -1 to 1 with y up.
    pub(super) fn projection(&self) -> impl Fn(Vec3) -> Vec2 + use<> {
        let to_view = self.transform().compute_affine().inverse();
        let half = (FIELD_OF_VIEW / 2.0).tan() * Vec2::new(self.aspect, 1.0);
        move |point| {
            let point = to_view.transform_point3(point);
            point.xy() / ((-point.z).max(0.1) * half)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_that_is_lowered_rises_again_by_itself() {
        let ground = Rect::new(0.0, 0.0, 20.0, 12.0);
        let mut rig = CameraRig::framing(ground, Vec3::ZERO, Framing::whole(16.0 / 9.0));
        let usual = rig.transform();
        rig.lower_for(1.5);
        (0..10).for_each(|_| rig.advance(0.1));
        assert!(rig.transform().translation.y < 0.6 * usual.translation.y);
        assert!(rig.holds_a_close_up());
        (0..12).for_each(|_| rig.advance(0.1));
        assert!(!rig.holds_a_close_up());
        assert_eq!(rig.transform(), usual);
    }
}
