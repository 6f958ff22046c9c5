//! A host's view of the overworld, and the orders that it can give there.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Error;
use super::plugins::TacticsEnabled;
use crate::campaign::{ActiveScenario, Campaign, Order, Stage};
use crate::content::{GameContent, unknown};
use crate::overworld::{Atlas, Journey, PartyPlace, TravelOrder, TravelRefusal};
use crate::step::Queue;

/// The party's journey through a world. Ask for `Option<Travel>` in a system that may run without
/// one.
///
/// Each order is checked against the journey as it stands, and each [`Step`](crate::Step) carries
/// out one. So give one order a step.
#[derive(SystemParam)]
pub struct Travel<'w, 's> {
    journey: Res<'w, Journey>,
    atlas: Res<'w, Atlas>,
    campaign: Res<'w, Campaign>,
    active: Res<'w, ActiveScenario>,
    content: Res<'w, GameContent>,
    tactics: Option<Res<'w, TacticsEnabled>>,
    /// Orders go through commands, so that one system can have both this and a `Battle`.
    commands: Commands<'w, 's>,
}

/// A location of the world, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Destination<'a> {
    /// The id that orders name the location by.
    pub id: &'a str,
    /// The name that players see.
    pub name: &'a str,
    /// The location's position on the world's map.
    pub position: Vec2,
    /// Whether the location has a level that the party has yet to clear.
    pub is_uncleared_site: bool,
}

impl Travel<'_, '_> {
    /// Returns every location, in the order of the world's file.
    pub fn destinations(&self) -> impl Iterator<Item = Destination<'_>> {
        let world = &self.atlas.world;
        world.location_ids().map(|id| Destination {
            id: world[id].id.as_str(),
            name: &world[id].name,
            position: world[id].at,
            is_uncleared_site: world[id].level.is_some() && !self.campaign.cleared.contains(&id),
        })
    }

    /// Returns the id of the location that the party is on, or `None` while it is on a road.
    pub fn location(&self) -> Option<&str> {
        match self.journey.place {
            PartyPlace::At(id) => Some(self.atlas.world[id].id.as_str()),
            PartyPlace::OnRoad { .. } => None,
        }
    }

    /// Returns the party's position on the world's map.
    pub fn position(&self) -> Vec2 {
        self.atlas.position(self.journey.place)
    }

    /// Returns the hours since the journey began.
    pub fn hours(&self) -> f64 {
        self.journey.hours
    }

    /// Whether the party waits for an order on the overworld: it is not moving, camping or fighting.
    pub fn is_idle(&self) -> bool {
        self.campaign.stage == Stage::Overworld && self.journey.navigation.is_halted()
    }

    /// Whether every site that the world requires has been cleared.
    pub fn is_won(&self) -> bool {
        self.campaign.stage == Stage::Won
    }

    /// Whether a defeat has ended the run, which it does only in a world with `permadeath`.
    pub fn is_lost(&self) -> bool {
        self.campaign.stage == Stage::Lost
    }

    /// Sends the party to a location by the quickest route, even from the middle of a road.
    ///
    /// # Errors
    ///
    /// Fails if the id is unknown, no road leads there, or the party is camping or fighting.
    pub fn go_to(&mut self, location: &str) -> Result<(), Error> {
        let known = self.destinations().map(|it| it.id);
        let goal = self
            .atlas
            .world
            .find(&location.into())
            .ok_or_else(|| Error(unknown("location", location, known)))?;
        self.give(TravelOrder::GoTo(goal))
    }

    /// Stops the party on the road.
    ///
    /// # Errors
    ///
    /// Fails unless the party is moving.
    pub fn stop(&mut self) -> Result<(), Error> {
        self.give(TravelOrder::Stop)
    }

    /// Makes camp, which takes some hours and heals the party.
    ///
    /// # Errors
    ///
    /// Fails unless the party [is idle](Self::is_idle).
    pub fn camp(&mut self) -> Result<(), Error> {
        self.give(TravelOrder::Camp)
    }

    /// Enters the site that the party is on, which begins its [`Battle`](crate::Battle).
    ///
    /// # Errors
    ///
    /// Fails if there is no open site here, or the app has no [`TacticsPlugin`](crate::TacticsPlugin).
    pub fn enter_site(&mut self) -> Result<(), Error> {
        if self.tactics.is_none() {
            return Err(Error::new("Entering a site needs `TacticsPlugin`"));
        }
        if !self.is_idle()
            || self
                .campaign
                .site_to_enter(&self.active, &self.journey)
                .is_none()
        {
            return Err(Error::new("There is no site to enter here"));
        }
        self.queue(Order::EnterSite);
        Ok(())
    }

    fn give(&mut self, order: TravelOrder) -> Result<(), Error> {
        if self.campaign.stage != Stage::Overworld {
            return Err(Error::new(TravelRefusal::NotNow));
        }
        let mut copy = self.journey.clone();
        copy.apply_order(&self.atlas, order, self.content.tuning().camp_hours)
            .map_err(Error::new)?;
        self.queue(Order::Travel(order));
        Ok(())
    }

    fn queue(&mut self, order: Order) {
        self.commands
            .queue(|world: &mut World| world.resource_mut::<Queue<Order>>().push_back(order));
    }
}
