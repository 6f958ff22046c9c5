//! Drafts battles until one passes its tests and is like no earlier one.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::dressing::footpaths;
use super::ground::Ground;
use super::layout::Layout;
use super::vetting::{try_odds, vet};
use super::{Generator, inline, list};
use crate::content::{Id, Mission, Paving, Piece, Region, ScriptAction};
use crate::grid::{Cell, Grid};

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

struct Draft {
    signature: Signature,
    /// The level's text, up to its paving. The footpaths in that are laid only once its ground is known to be sound.
    fields: String,
    /// The cells that enemies come from, with the flank last.
    entries: [Cell; 3],
    camp: Cell,
}

impl Draft {
    fn text(&self, paving: &[Paving]) -> String {
        format!(
            "{}{})\n",
            self.fields,
            list("paving", paving.iter().map(inline))
        )
    }

    fn finish(self, region: &Region, grid: &Grid) -> Battle {
        let [first, second, _] = self.entries;
        let worn = region
            .footpath
            .map(|color| footpaths(grid, [first, second], self.camp, color));
        Battle {
            text: self.text(&[region.paving.clone(), worn.unwrap_or_default()].concat()),
            signature: self.signature,
        }
    }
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
            let battle = self.draft(plan, avoided)?;
            let is_a_twin = avoided
                .iter()
                .any(|it| it.name == battle.signature.name || it.layout == battle.signature.layout);
            if is_a_twin {
                continue;
            }
            let ((least, most), slack) = (plan.mission.idle_rounds, draft / DRAFTS_FOR_SLACK);
            let rounds = (least.saturating_sub(slack), most + slack);
            let vetted = vet(
                &battle.text(&plan.region.paving),
                &battle.entries,
                &self.content,
            );
            match vetted
                .and_then(|loaded| try_odds(&mut self.trial, &loaded, rounds).map(|()| loaded))
            {
                Ok(loaded) => {
                    made.push(battle.signature.clone());
                    return Ok(battle.finish(plan.region, &loaded.levels()[0].grid));
                }
                Err(why) => fault = why,
            }
        }
        Err(format!(
            "the pieces make no sound battle for `{}`. In the last draft, {fault}",
            plan.mission.id
        ))
    }

    fn draft(&mut self, plan: &BattlePlan, made: &[Signature]) -> Result<Draft, String> {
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
            list("lights", look.lights.iter().map(inline)),
            format!(
                "    walls: {},\n    scenery: {},\n    sky: {},\n    environment: {},\n    snowfall: {},\n",
                inline(&region.walls),
                inline(&region.scenery),
                inline(&look.sky),
                inline(&look.environment),
                look.snowfall,
            ),
        ];
        let [first, second] = ground.entries();
        let layout = middle.iter().map(|it| it.id.clone()).collect();
        Ok(Draft {
            signature: Signature { name, layout },
            fields: text.concat(),
            entries: [first, second, ground.at(Piece::FLANK)],
            camp: ground.at(Piece::HERO),
        })
    }
}
