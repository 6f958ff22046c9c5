//! Drafts battles until one passes its tests and is like no earlier one.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::ground::Ground;
use super::layout::Layout;
use super::vetting::{try_odds, vet};
use super::{Generator, inline, list};
use crate::content::{Id, Mission, Piece, Region, ScriptAction};
use crate::grid::Cell;

/// A battle is given up after this many drafts have failed their tests.
const DRAFTS: u32 = 60;
/// Only this many drafts avoid earlier battles, since the pieces that are left may all bar a giant.
const FRESH_DRAFTS: u32 = 20;
/// The test of the odds allows a round more at each end after every so many drafts, since a mild or a
/// hard winter shifts them all.
const DRAFTS_FOR_SLACK: u32 = 6;

pub(super) struct BattlePlan<'a> {
    pub region: &'a Region,
    pub mission: &'a Mission,
    /// The size of the horde, in percent of the mission's.
    pub strength: u32,
    pub reward: Vec<ScriptAction>,
    /// A fight on the road is no site, and has no optional objective.
    pub is_a_site: bool,
}

pub(super) struct Battle {
    pub signature: Signature,
    pub text: String,
}

/// What tells one battle from another.
#[derive(Clone)]
pub(super) struct Signature {
    pub name: String,
    /// The camp and the crossing, which give a battle its character.
    pub layout: BTreeSet<Id<Piece>>,
}

impl Generator {
    /// Makes a battle that passes its tests and, if the pieces allow it, is like none of those that
    /// were `made` before. It is added to them.
    pub(super) fn battle(
        &mut self,
        plan: &BattlePlan,
        made: &mut Vec<Signature>,
    ) -> Result<Battle, String> {
        // A battle has a generator of its own, so that a draft which is refused changes no road.
        let own = Xoshiro256PlusPlus::from_rng(&mut self.rng);
        let outer = std::mem::replace(&mut self.rng, own);
        let battle = self.first_sound_draft(plan, made);
        self.rng = outer;
        battle
    }

    fn first_sound_draft(
        &mut self,
        plan: &BattlePlan,
        made: &mut Vec<Signature>,
    ) -> Result<Battle, String> {
        let mut fault = String::new();
        for draft in 0..DRAFTS {
            let avoided = if draft < FRESH_DRAFTS { &made[..] } else { &[] };
            let (battle, entries) = self.draft(plan, avoided)?;
            let is_a_twin = avoided
                .iter()
                .any(|it| it.name == battle.signature.name || it.layout == battle.signature.layout);
            if is_a_twin {
                continue;
            }
            let ((least, most), slack) = (plan.mission.idle_rounds, draft / DRAFTS_FOR_SLACK);
            let rounds = (least.saturating_sub(slack), most + slack);
            let vetted = vet(&battle.text, &entries, &self.content);
            match vetted.and_then(|loaded| try_odds(&mut self.trial, &loaded, rounds)) {
                Ok(()) => {
                    made.push(battle.signature.clone());
                    return Ok(battle);
                }
                Err(why) => fault = why,
            }
        }
        Err(format!(
            "the pieces make no sound battle for `{}`. In the last draft, {fault}",
            plan.mission.id
        ))
    }

    /// Returns a battle, and the cells that its enemies come from.
    fn draft(
        &mut self,
        plan: &BattlePlan,
        made: &[Signature],
    ) -> Result<(Battle, [Cell; 3]), String> {
        let (
            content,
            BattlePlan {
                region, mission, ..
            },
        ) = (self.content.clone(), plan);
        let layout = self.layout(&content, plan, made)?;
        let Layout {
            camp, field, rear, ..
        } = layout;
        let ground = Ground::of(&layout, &mut self.rng);
        let middle = [&layout.crossing[..], &[camp]].concat();
        // A piece that may be off the screen as the battle opens gives no name.
        let in_view = middle
            .iter()
            .filter(|it| rear.is_none() || it.id == camp.id);
        let namesake = self.pick(in_view, "piece")?;
        let noun = self.pick(&namesake.names, "name")?;
        let name = format!("{} {noun}", self.pick(&region.names, "name")?);
        // The times of day take turns, so that no two battles in a row share one.
        let turn = self.options.seed.wrapping_add(made.len() as u64);
        let look = &region.looks[(turn % region.looks.len() as u64) as usize];
        let briefing = format!("{} {}", mission.about, namesake.about);

        let party = self.party.iter().zip(ground.all(Piece::HERO));
        let kegs = ground.all(Piece::KEG).iter();
        let prop = |(model, at, blocks): &(_, Cell, bool)| {
            let model = region.stand_ins.get(model).unwrap_or(model);
            let passable = if *blocks { "" } else { ", blocks: false" };
            format!("(model: {model:?}, at: {}{passable})", inline(at))
        };
        let text = [
            format!(
                "Level(\n    version: 1,\n    name: {name:?},\n    briefing: {:?},\n",
                briefing.trim()
            ),
            list("map", ground.map.iter().map(inline)),
            list("heights", ground.heights.iter().map(inline)),
            "    rules: (deployment: 5, routing: true),\n".into(),
            list(
                "party",
                party.map(|(kind, at)| format!("(kind: {kind:?}, at: {})", inline(at))),
            ),
            list(
                "objects",
                kegs.map(|at| format!("(kind: \"keg\", at: {})", inline(at))),
            ),
            self.forces(plan, &[&middle[..], &[field]].concat(), &ground)?,
            list(
                "props",
                ground
                    .props
                    .iter()
                    .map(prop)
                    .chain(ground.landmarks(region, turn).iter().map(inline)),
            ),
            list(
                "paving",
                region
                    .paving
                    .iter()
                    .chain(&ground.old_road(region))
                    .map(inline),
            ),
            list("lights", look.lights.iter().map(inline)),
            format!(
                "    walls: {},\n    scenery: {},\n    sky: {},\n    environment: {},\n    snowfall: {},\n)\n",
                inline(&region.walls),
                inline(&region.scenery),
                inline(&look.sky),
                inline(&look.environment),
                look.snowfall,
            ),
        ];
        let [first, second] = ground.entries();
        let layout = middle.iter().map(|it| it.id.clone()).collect();
        let battle = Battle {
            signature: Signature { name, layout },
            text: text.concat(),
        };
        Ok((battle, [first, second, ground.at(Piece::FLANK)]))
    }
}
