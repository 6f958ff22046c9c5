//! Chooses the gamepad that is read: the one that was touched last. Left alone, leafwing reads only
//! the first that was connected.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use leafwing_input_manager::prelude::InputMap;

use super::{Action, Device, Focus};

/// A stick is pushed once it leans past the first of these, and until it falls back under the
/// second. A worn stick drifts less far than either.
const PUSH_THRESHOLDS: [f32; 2] = [0.6, 0.5];

#[derive(Resource, Default)]
pub(super) struct ActiveGamepad {
    pub entity: Option<Entity>,
    /// The gamepads that have a stick pushed.
    pushed: EntityHashSet,
}

impl ActiveGamepad {
    pub fn has_a_stick_pushed(&self) -> bool {
        self.entity.is_some_and(|pad| self.pushed.contains(&pad))
    }
}

pub(super) fn choose(
    (pads, focus): (Query<(Entity, &Gamepad)>, Res<Focus>),
    (mut active, mut device): (ResMut<ActiveGamepad>, ResMut<Device>),
    mut map: Single<&mut InputMap<Action>>,
) {
    // A gamepad reports to every program at once, so its presses may be meant for another.
    let is_listening = *focus != Focus::Away;
    let pushed_before = std::mem::take(&mut active.pushed);
    for (entity, pad) in &pads {
        let was_pushed = pushed_before.contains(&entity);
        let lean = pad.left_stick().length().max(pad.right_stick().length());
        let is_pushed = lean > PUSH_THRESHOLDS[usize::from(was_pushed)];
        active.pushed.extend(is_pushed.then_some(entity));
        if is_listening && ((is_pushed && !was_pushed) || pad.get_just_pressed().next().is_some()) {
            active.entity = Some(entity);
            device.set_if_neq(Device::Gamepad);
        }
    }
    active
        .entity
        .take_if(|pad| !is_listening || !pads.contains(*pad));
    if active.entity.is_none() {
        device.set_if_neq(Device::Keyboard);
    }
    let read = active.entity.unwrap_or(Entity::PLACEHOLDER);
    if map.gamepad() != Some(read) {
        map.set_gamepad(read);
    }
}
