//! The party's choice at an event on the road, and what comes of it.

use super::Campaign;
use crate::content::{Content, EventChoice, RoadAction, RoadEvent, WorldMap, limits};
use crate::overworld::{Atlas, Journey, Navigation};

/// The most hours that one choice takes.
const MAX_HOURS: f64 = 240.0;

impl Journey {
    pub fn open_event<'a>(&self, world: &'a WorldMap) -> Option<&'a RoadEvent> {
        world.events.get(self.event?)
    }

    /// A world that counts no provisions never runs out of them.
    pub fn can_afford(&self, choice: &EventChoice) -> bool {
        self.provisions
            .is_none_or(|left| left.checked_add_signed(choice.provisions()).is_some())
    }
}

impl Campaign {
    /// Returns the choices whose flags hold, each with its index among the event's.
    pub fn choices<'a>(
        &self,
        event: &'a RoadEvent,
    ) -> impl Iterator<Item = (usize, &'a EventChoice)> {
        let holds =
            |(flag, wanted): (&str, bool)| self.story.flags.contains(&flag.into()) == wanted;
        event
            .choices
            .iter()
            .enumerate()
            .filter(move |(_, choice)| choice.when.terms().all(holds))
    }

    /// Makes a choice at the open event, and returns whether it was on offer.
    pub(super) fn choose(
        &mut self,
        index: usize,
        journey: &mut Journey,
        atlas: &Atlas,
        content: &Content,
    ) -> bool {
        let offered = journey
            .open_event(&atlas.world)
            .and_then(|event| self.choices(event).find(|&(i, _)| i == index));
        let Some((_, choice)) = offered.filter(|(_, choice)| journey.can_afford(choice)) else {
            return false;
        };
        journey.event = None;
        journey.provisions = journey.provisions.map(|left| {
            left.saturating_add_signed(choice.provisions())
                .min(limits::PROVISIONS)
        });
        let mut hours = 0.0;
        for action in &choice.deeds {
            match action {
                RoadAction::Provisions(_) => {}
                RoadAction::Hours(more) => hours += more,
                RoadAction::Health(percent) => self.change_health(*percent, content),
                RoadAction::Relic(relic) => self.give_relic(relic, content),
                RoadAction::Points(points) => {
                    self.story.points = self.story.points.saturating_add(*points)
                }
                RoadAction::Set(flag) => _ = self.story.flags.insert(flag.clone()),
                RoadAction::Delay(hours) => journey.delay_warbands(*hours, atlas),
            }
        }
        if hours > 0.0 {
            journey.navigation = Navigation::Waiting {
                until: journey.hours + hours.min(MAX_HOURS),
            };
        }
        true
    }

    fn change_health(&mut self, percent: i32, content: &Content) {
        for hero in &mut self.party {
            let full = hero.full_health(content);
            let by = i64::from(full) * i64::from(percent) / 100;
            hero.health = (i64::from(hero.health) + by).clamp(1, full.into()) as u32;
        }
    }
}
