//! The order in which a frame's systems run.

use std::collections::HashMap;

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

/// The order of a frame's work in `Update`. The interface is drawn afterwards, in egui's own pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameSystems {
    /// Global keys and menus take their input before the game sees it.
    Menus,
    /// The view follows the rules, turning outcomes into motion.
    Follow,
    /// Clicks and keys become orders.
    Input,
    /// These systems get the input that nothing else took, so Esc opens the menu only if there was
    /// nothing to cancel.
    UnusedInput,
    Animate,
    Camera,
    /// These systems see the camera where it will be drawn from.
    AfterCamera,
    /// The text of panels and labels is recomputed, if anything that it depends on has changed.
    Describe,
}

/// The systems of one call to [`AddFrameSystems::add_frame_systems`], by their place in their set.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Batch(FrameSystems, usize);

#[derive(Resource, Default)]
struct BatchCounts(HashMap<FrameSystems, usize>);

pub(crate) trait AddFrameSystems {
    /// Adds systems to `Update`, chained after those that are already in `set`. Unordered systems
    /// would run in another order on a machine that uses threads than on one that does not.
    fn add_frame_systems<M>(
        &mut self,
        set: FrameSystems,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl AddFrameSystems for App {
    fn add_frame_systems<M>(
        &mut self,
        set: FrameSystems,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let mut counts = self.world_mut().get_resource_or_init::<BatchCounts>();
        let count = counts.0.entry(set.clone()).or_default();
        *count += 1;
        let (previous, batch) = (Batch(set.clone(), *count - 1), Batch(set.clone(), *count));
        self.configure_sets(Update, batch.clone().in_set(set).after(previous))
            .add_systems(Update, systems.chain().in_set(batch))
    }
}
