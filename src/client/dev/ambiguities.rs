//! Finds the game's systems whose order is left to chance. Bevy's own check cannot be made an error
//! in `Update`, because Bevy's systems there are ambiguous too.

use bevy::prelude::*;

/// Lists the pairs of our systems that conflict and have no order, in a schedule that has run.
pub(super) fn own_ambiguities(schedule: &Schedule) -> Vec<[String; 2]> {
    let own_name = |key| {
        let (_, system) = schedule.systems().ok()?.find(|(other, _)| other == key)?;
        Some(system.name().to_string()).filter(|name| name.contains("barrowmarch::"))
    };
    let pairs = schedule.graph().conflicting_systems().iter();
    pairs
        .filter_map(|(a, b, _)| Some([own_name(a)?, own_name(b)?]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::state::{AddFrameSystems, FastForward, FrameSystems};

    fn one(_: ResMut<FastForward>) {}
    fn other(_: Res<FastForward>) {}

    #[test]
    fn two_systems_are_ambiguous_unless_they_are_added_as_frame_systems() {
        let count = |add: fn(&mut App) -> &mut App| {
            let mut app = App::new();
            add(app.init_resource::<FastForward>()).update();
            own_ambiguities(app.get_schedule(Update).unwrap()).len()
        };
        assert_eq!(count(|app| app.add_systems(Update, (one, other))), 1);
        let ordered = count(|app| {
            app.add_frame_systems(FrameSystems::Input, one)
                .add_frame_systems(FrameSystems::Input, other)
        });
        assert_eq!(ordered, 0);
    }
}
