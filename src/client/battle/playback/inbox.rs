//! Keeps the rules' outcome messages until the battle screen is ready to show them.
//!
//! Bevy drops a message after two fixed ticks, and the fade into a battle takes longer than that.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use crate::site::SiteOutcome;
use crate::tactics::Outcome;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<OutcomeInbox>()
        .add_systems(FixedPostUpdate, receive);
}

#[derive(Resource, Default)]
pub(crate) struct OutcomeInbox {
    cursor: MessageCursor<Outcome>,
    outcomes: Vec<Outcome>,
    site_cursor: MessageCursor<SiteOutcome>,
    site_outcomes: Vec<SiteOutcome>,
}

impl OutcomeInbox {
    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    /// Removes and returns every outcome so far, even those written since the last fixed tick.
    pub fn take_all(world: &mut World) -> Vec<Outcome> {
        world
            .run_system_cached(receive)
            .expect("the plugins add all of its resources");
        std::mem::take(&mut world.resource_mut::<Self>().outcomes)
    }

    /// Removes and returns the site's outcomes that have been received.
    pub fn take_site_outcomes(&mut self) -> Vec<SiteOutcome> {
        std::mem::take(&mut self.site_outcomes)
    }
}

fn receive(
    inbox: ResMut<OutcomeInbox>,
    messages: Res<Messages<Outcome>>,
    site_messages: Res<Messages<SiteOutcome>>,
) {
    let inbox = inbox.into_inner();
    for outcome in inbox.cursor.read(&messages) {
        // The outcomes of an earlier battle would be shown on the new one's scene.
        if let Outcome::Began(_) = outcome {
            inbox.outcomes.clear();
            inbox.site_outcomes.clear();
        }
        inbox.outcomes.push(outcome.clone());
    }
    inbox
        .site_outcomes
        .extend(inbox.site_cursor.read(&site_messages).cloned());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_battles_outcomes_outlast_the_fade_and_the_last_ones_do_not() {
        let mut app = App::new();
        app.add_message::<Outcome>()
            .add_message::<SiteOutcome>()
            .add_plugins(plugin);
        let world = app.world_mut();
        for points in [1, 2] {
            world.write_message(Outcome::Began(default()));
            world.write_message(SiteOutcome::Found { points });
            for _ in 0..3 {
                world.run_schedule(FixedPostUpdate);
                world.resource_mut::<Messages<Outcome>>().update();
                world.resource_mut::<Messages<SiteOutcome>>().update();
            }
        }
        assert_eq!(OutcomeInbox::take_all(world), [Outcome::Began(default())]);
        let site_outcomes = world.resource_mut::<OutcomeInbox>().take_site_outcomes();
        assert_eq!(site_outcomes, [SiteOutcome::Found { points: 2 }]);
    }
}
