//! Keeps the rules' outcome messages until the battle screen is ready to show them.
//!
//! Bevy drops a message after two fixed ticks, and the fade into a battle takes longer than that.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use crate::tactics::Outcome;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<OutcomeInbox>()
        .add_systems(FixedPostUpdate, receive);
}

#[derive(Resource, Default)]
pub(crate) struct OutcomeInbox {
    cursor: MessageCursor<Outcome>,
    outcomes: Vec<Outcome>,
}

impl OutcomeInbox {
    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    /// Removes and returns every outcome so far, even those written since the last fixed tick.
    pub fn take_all(world: &mut World) -> Vec<Outcome> {
        world
            .run_system_cached(receive)
            .expect("the plugin adds both of its resources");
        std::mem::take(&mut world.resource_mut::<Self>().outcomes)
    }
}

fn receive(mut inbox: ResMut<OutcomeInbox>, messages: Res<Messages<Outcome>>) {
    let OutcomeInbox { cursor, outcomes } = &mut *inbox;
    for outcome in cursor.read(&messages) {
        // The outcomes of an earlier battle would be shown on the new one's scene.
        if let Outcome::Began(_) = outcome {
            outcomes.clear();
        }
        outcomes.push(outcome.clone());
    }
}
