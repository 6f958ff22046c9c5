//! What a site holds besides a fight: interactables, gates and platforms, people and their
//! dialogue.
//!
//! The level says what each interactable is, and [`Site`] holds its state. The battle never sees an
//! interactable itself, only what this module makes of it: solid and openable cells, moving
//! platforms, people's bodies, flags and standing orders. In return the battle reports the cells
//! that fire has touched, those that units have entered, and the script actions that it cannot do.

mod dialogue;
mod interact;
mod mechanisms;

mod outlook;
mod people;
mod stalemate;
mod state;
#[cfg(test)]
mod tests;
mod triggers;
mod validate;

use std::sync::Arc;

use bevy::prelude::*;
pub(crate) use dialogue::CurrentLine;
pub(crate) use outlook::{Outlook, StoryOutlook};
use serde::{Deserialize, Serialize};
pub(crate) use state::{Site, Story};

use crate::ai::walk_people;
use crate::content::{Content, GameContent, Id, Level, Relic, Skill};
use crate::step::{Queue, Step, StepSystems};
use crate::tactics::{Battlefield, Outcome, Phase, Refusal, Resolver, Unit, UnitId, Verdict};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (
            update_site.run_if(resource_exists::<Site>),
            stalemate::settle.run_if(stalemate::may_be_due),
            clear_touched_cells,
        )
            .chain()
            .run_if(resource_exists::<Battlefield>)
            .in_set(StepSystems::Triggers),
    )
    .add_systems(
        Step,
        finish_script
            .run_if(resource_exists::<Site>.and_then(has_site_actions))
            .in_set(StepSystems::Script),
    );
}

/// The level that the party is in.
#[derive(Resource, Clone, Deref)]
pub(crate) struct CurrentLevel(pub Arc<Level>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SiteOrder {
    /// Uses an interactable, by its index in the level's `things`. In real time the hero walks
    /// there first.
    Use { unit: UnitId, thing: usize },
    /// Continues from a dialogue line that offers no choice.
    GoOn,
    /// Picks a choice, by its index among all the line's choices, offered or not.
    Answer(usize),
    /// Skips to the next question, or to the end. At a question, it leaves the dialogue.
    Skip,
}

/// What happened in a site that its state alone would not show.
#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) enum SiteOutcome {
    /// The interactable with this index was taken, pulled, lit or burnt.
    Changed(usize),
    Found {
        points: u32,
    },
    Learnt {
        unit: UnitId,
        skill: Id<Skill>,
    },
    RoadOpened,
    /// A relic was given to this hero, or with none to the whole party.
    FoundRelic {
        relic: Id<Relic>,
        holder: Option<UnitId>,
    },
}

/// Makes one step's changes to a site and its battle.
struct SiteResolver<'a> {
    site: &'a mut Site,
    level: &'a Level,
    content: &'a Content,
    rules: Resolver<'a>,
    site_outcomes: Vec<SiteOutcome>,
}

fn update_site(
    (mut site, level): (ResMut<Site>, Res<CurrentLevel>),
    (mut field, content): (ResMut<Battlefield>, Res<GameContent>),
    mut orders: ResMut<Queue<SiteOrder>>,
    (mut outcomes, mut site_outcomes): (MessageWriter<Outcome>, MessageWriter<SiteOutcome>),
) {
    let order = orders.pop_front();
    // Neither resource may be marked as changed while the party's turn only waits, or the HUD would
    // rebuild.
    let mut resolver = SiteResolver::new(
        site.bypass_change_detection(),
        &level,
        field.bypass_change_detection(),
        &content,
    );
    let has_run_actions = resolver.take_up_script();
    let refusal = order.and_then(|order| resolver.apply_order(order).err());
    let phase = resolver.rules.field.phase;
    if phase == Phase::Live {
        resolver.finish_interactions();
        resolver.move_platforms();
        walk_people(&mut resolver.rules, &content, &level.grid);
    } else {
        resolver.site.pending_interactions.clear();
    }
    resolver.follow_bodies();
    resolver.ignite_interactables();
    let heroes: Vec<_> = resolver.rules.field.heroes().map(Unit::cell).collect();
    let has_changed =
        resolver.pass_over_cells() | resolver.update_switches() | resolver.fire_trigger(&heroes);

    let has_changed = resolver.share_flags() || has_changed || has_run_actions;
    let (results, new_site_outcomes) = (resolver.rules.finish(), resolver.site_outcomes);
    let has_changed = has_changed || order.is_some() || !new_site_outcomes.is_empty();
    if has_changed {
        field.set_changed();
    }
    if has_changed || phase == Phase::Live {
        site.set_changed();
    }
    outcomes.write_batch(results.into_iter().chain(refusal.map(Outcome::Refused)));
    site_outcomes.write_batch(new_site_outcomes);
}

fn has_site_actions(field: Option<Res<Battlefield>>) -> bool {
    field.is_some_and(|field| !field.site_actions.is_empty())
}

fn finish_script(
    (mut site, level): (ResMut<Site>, Res<CurrentLevel>),
    (mut field, content): (ResMut<Battlefield>, Res<GameContent>),
    mut site_outcomes: MessageWriter<SiteOutcome>,
) {
    let mut resolver = SiteResolver::new(&mut site, &level, &mut field, &content);
    resolver.take_up_script();
    resolver.share_flags();
    site_outcomes.write_batch(resolver.site_outcomes);
}

fn clear_touched_cells(mut field: ResMut<Battlefield>) {
    let field = field.bypass_change_detection();
    field.kindled.clear();
    field.entered.clear();
}

impl<'a> SiteResolver<'a> {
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
            site_outcomes: Vec::new(),
        }
    }

    fn offers(&self, choice: usize) -> bool {
        let line = self.site.current_line(self.level);
        line.is_some_and(|line| line.choices.iter().any(|&(offered, _)| offered == choice))
    }

    fn apply_order(&mut self, order: SiteOrder) -> Result<(), Refusal> {
        match order {
            SiteOrder::Use { unit, thing } => return self.order_interaction(unit, thing),
            // Dialogue waits until the party has respawned, since its actions could not run.
            _ if self.rules.field.phase == Phase::Over(Verdict::Defeat) => {}
            SiteOrder::GoOn => self.leave_line(None),
            SiteOrder::Answer(choice) if !self.offers(choice) => {
                return Err(Refusal::NotOnOffer);
            }
            SiteOrder::Answer(choice) => self.leave_line(Some(choice)),
            SiteOrder::Skip => self.skip(),
        }
        Ok(())
    }
}
