//! What a site holds besides a fight: things to use, gates and platforms, people and their talk.
//!
//! The level says what each is, and [`Site`] what has become of it. Things act on the battle only
//! through the grid, so the rules of battle know nothing of them.

mod deeds;
mod machinery;
mod people;
mod restore;
mod state;
mod talk;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use state::{Site, Story};
pub(crate) use talk::Speech;

use crate::content::{Content, Id, Level, Rulebook};
use crate::step::{Queue, Step, StepSystems};
use crate::tactics::{Battlefield, Outcome, Phase, Refusal, Resolver, UnitId, Verdict};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Queue<SiteOrder>>()
        .init_resource::<Queue<Stir>>()
        .add_systems(
            Step,
            (tend.run_if(resource_exists::<Site>), forget_fire)
                .chain()
                .run_if(resource_exists::<Battlefield>)
                .in_set(StepSystems::Triggers),
        );
}

/// The level that the party is in.
#[derive(Resource, Clone, Deref)]
pub(crate) struct Setting(pub Arc<Level>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SiteOrder {
    /// In real time the hero walks there first. `thing` is an index into the level's.
    Use { unit: UnitId, thing: usize },
    /// From a line that offers no choice.
    GoOn,
    /// An index into all the line's choices, offered or not.
    Answer(usize),
    /// To the next question, or the end. At a question, it takes leave of the person.
    Skip,
}

/// What happened in a site that its state alone would not show.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stir {
    /// A thing was taken, pulled, lit or burnt.
    Changed(usize),
    Found {
        points: u32,
    },
    Learnt {
        unit: UnitId,
        skill: Id,
    },
    RoadOpened,
}

/// One step's changes to a site and its battle.
struct Keeper<'a> {
    site: &'a mut Site,
    level: &'a Level,
    content: &'a Content,
    rules: Resolver<'a>,
    stirs: Vec<Stir>,
}

fn tend(
    (mut site, level): (ResMut<Site>, Res<Setting>),
    (mut field, content): (ResMut<Battlefield>, Res<Rulebook>),
    mut orders: ResMut<Queue<SiteOrder>>,
    (mut outcomes, mut stirs): (ResMut<Queue<Outcome>>, ResMut<Queue<Stir>>),
) {
    let order = orders.pop_front();
    // Neither must seem to change while the party's turn only waits.
    let mut keeper = Keeper::new(
        site.bypass_change_detection(),
        &level,
        field.bypass_change_detection(),
        &content,
    );
    let refusal = order.and_then(|order| keeper.obey(order).err());
    let phase = keeper.rules.field.phase;
    if phase == Phase::Live {
        keeper.finish_errands();
        keeper.move_platforms();
        keeper.move_people();
    } else {
        keeper.site.errands.clear();
    }
    keeper.burn();
    let has_changed = keeper.work_switches() | (!phase.is_over() && keeper.fire_triggers());

    let (results, stirred) = (keeper.rules.finish(), keeper.stirs);
    let has_changed = has_changed || order.is_some() || !stirred.is_empty();
    if has_changed {
        field.set_changed();
    }
    if has_changed || phase == Phase::Live {
        site.set_changed();
    }
    outcomes.extend(results.into_iter().chain(refusal.map(Outcome::Refused)));
    stirs.extend(stirred);
}

fn forget_fire(mut field: ResMut<Battlefield>) {
    field.bypass_change_detection().kindled.clear();
}

impl<'a> Keeper<'a> {
    fn new(
        site: &'a mut Site,
        level: &'a Level,
        field: &'a mut Battlefield,
        content: &'a Content,
    ) -> Self {
        Self {
            site,
            level,
            content,
            rules: Resolver::new(field, content),
            stirs: Vec::new(),
        }
    }

    fn obey(&mut self, order: SiteOrder) -> Result<(), Refusal> {
        match order {
            SiteOrder::Use { unit, thing } => return self.send_to_use(unit, thing),
            // The talk waits until the party is up again, since its deeds could not be done.
            _ if self.rules.field.phase == Phase::Over(Verdict::Defeat) => {}
            SiteOrder::GoOn => self.leave_line(None),
            SiteOrder::Answer(choice) => self.leave_line(Some(choice)),
            SiteOrder::Skip => self.skip(),
        }
        Ok(())
    }
}
