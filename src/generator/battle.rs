//! Writes one battle: its ground, its objectives, and enemies that suit them.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::ground::Ground;
use super::vetting::{try_odds, vet};
use super::{Generator, inline, list};
use crate::content::{Id, Mission, Piece, PieceRole, Region, Reward, ScriptAction, Task, UnitKind};
use crate::grid::Cell;

/// A battle is given up after this many drafts have failed their tests.
const DRAFTS: u32 = 60;
/// Only this many drafts avoid earlier battles, since the pieces that are left may all bar a giant.
const FRESH_DRAFTS: u32 = 20;
/// The test of the odds allows a round more at each end after every so many drafts, since a mild or a
/// hard winter shifts them all.
const DRAFTS_FOR_SLACK: u32 = 6;
/// A camp or a crossing does not come again within this many battles, if there are others.
const RECENT: usize = 6;
/// The most common enemies at the start, and in each round's stream. More would overflow a field,
/// and land on the party's side of the crossing.
const MAX_HORDE: u32 = 76;
const MAX_STREAM: u32 = 18;

/// The name of a battle that has been made, and its camp and crossing.
pub(super) type Made = (String, [Id<Piece>; 2]);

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
    pub name: String,
    pub text: String,
    /// The camp and the crossing, which give a battle its character.
    layout: [Id<Piece>; 2],
}

impl Generator {
    /// Makes a battle that passes its tests and, if the pieces allow it, is like none of those that
    /// were `made` before. It is added to them.
    pub(super) fn battle(
        &mut self,
        plan: &BattlePlan,
        made: &mut Vec<Made>,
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
        made: &mut Vec<Made>,
    ) -> Result<Battle, String> {
        let mut fault = String::new();
        for draft in 0..DRAFTS {
            let avoided = if draft < FRESH_DRAFTS { &made[..] } else { &[] };
            let (battle, entries) = self.draft(plan, avoided)?;
            let is_a_twin = avoided
                .iter()
                .any(|(name, layout)| *name == battle.name || *layout == battle.layout);
            if is_a_twin {
                continue;
            }
            let ((least, most), slack) = (plan.mission.idle_rounds, draft / DRAFTS_FOR_SLACK);
            let rounds = (least.saturating_sub(slack), most + slack);
            let vetted = vet(&battle.text, &entries, &self.content);
            match vetted.and_then(|loaded| try_odds(&mut self.trial, &loaded, rounds)) {
                Ok(()) => {
                    made.push((battle.name.clone(), battle.layout.clone()));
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
    fn draft(&mut self, plan: &BattlePlan, made: &[Made]) -> Result<(Battle, [Cell; 3]), String> {
        let (
            content,
            BattlePlan {
                region, mission, ..
            },
        ) = (self.content.clone(), plan);
        let is_fresh = |piece: &&Piece| {
            !made
                .iter()
                .rev()
                .take(RECENT)
                .any(|(_, layout)| layout.contains(&piece.id))
        };
        let mut piece = |role| {
            let all = || content.pieces.iter().filter(|it| it.is == role);
            self.pick(all().filter(is_fresh), "piece")
                .or_else(|_| self.pick(all(), "piece"))
        };
        let pieces @ [camp, crossing, _] = [
            piece(PieceRole::Camp)?,
            piece(PieceRole::Crossing)?,
            piece(PieceRole::Field)?,
        ];
        let ground = Ground::of(pieces, &mut self.rng);
        let noun = self.pick(pieces.iter().flat_map(|it| &it.names), "name")?;
        let name = format!("{} {noun}", self.pick(&region.names, "name")?);
        let look = self.pick(&region.looks, "look")?;
        let briefing = [&mission.about, &crossing.about, &camp.about]
            .map(String::as_str)
            .join(" ");

        let party = self.party.iter().zip(ground.all(Piece::HERO));
        let kegs = ground.all(Piece::KEG).iter();
        let prop = |(model, at, blocks): &(_, Cell, bool)| {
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
            self.forces(plan, pieces, &ground)?,
            list("props", ground.props.iter().map(prop)),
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
        let [first, second] = Piece::ENTRIES;
        let battle = Battle {
            name,
            text: text.concat(),
            layout: [camp.id.clone(), crossing.id.clone()],
        };
        Ok((
            battle,
            [first, second, Piece::FLANK].map(|marker| ground.at(marker)),
        ))
    }

    /// Writes the fields of the enemies, their waves and the objectives.
    fn forces(
        &mut self,
        plan: &BattlePlan,
        pieces: [&Piece; 3],
        ground: &Ground,
    ) -> Result<String, String> {
        let BattlePlan {
            region, mission, ..
        } = plan;
        let [first, second] = Piece::ENTRIES.map(|marker| inline(&ground.at(marker)));
        let strength = plan.strength * self.winter().strength / 100;
        let scaled = |count: u32| count * strength / 100;
        let group = |(kind, count): (&Id<UnitKind>, u32), at: &str, more: &str| {
            format!("(kind: {kind:?}, at: {at}, count: {}{more})", count.max(1))
        };
        let one = |kind: &Id<UnitKind>, at: &str, more: String| {
            format!("(kind: {kind:?}, at: {at}, {more})")
        };
        let [vanguard, flankers] = [self.foe(region, pieces)?, self.foe(region, pieces)?]
            .map(|(kind, count)| (kind, scaled(count)));
        let (host, stream) = (
            scaled(mission.horde).min(MAX_HORDE),
            scaled(mission.stream).min(MAX_STREAM),
        );
        let (alert, horde) = (", alert: true", |count| (&region.horde, count));

        let boss = matches!(mission.is, Task::Boss)
            .then(|| one(&region.boss, &first, format!("id: \"boss\"{alert}")));
        let enemies = boss.into_iter().chain([
            group(horde(host.div_ceil(2)), &first, alert),
            group(horde(host / 2), &second, alert),
            group(vanguard, &second, alert),
        ]);
        let stream = [(stream.div_ceil(2), &first), (stream / 2, &second)];
        let stream = stream
            .map(|(count, at)| group(horde(count), at, ""))
            .join(", ");
        // One who is escorted cannot be guarded from behind as well.
        let flank = match mission.is {
            Task::Escort(..) => second.clone(),
            _ => inline(&ground.at(Piece::FLANK)),
        };
        let mut waves = vec![
            format!(
                "(when: Round(2), until: {}, enemies: [{stream}])",
                mission.until
            ),
            // Slots limit what a horde can do however large it is, so the danger lies in these.
            format!(
                "(when: Round(3), until: {}, every: 2, enemies: [{}, {}])",
                mission.until,
                group(flankers, &flank, ""),
                group(vanguard, &first, "")
            ),
        ];
        let (mut objectives, others) = task(plan, ground);
        if let Some((kind, name)) = region
            .champions
            .choose(&mut self.rng)
            .filter(|_| plan.is_a_site)
        {
            let champion = one(kind, &second, format!("id: \"champion\", name: {name:?}"));
            // A stream brings no banner, which would have made this objective a required one.
            waves.push(format!("(when: Round(3), until: 3, enemies: [{champion}])"));
            let reward = inline(&[ScriptAction::Give(Reward::Points(1))].as_slice());
            objectives.push(format!(
                "(is: Slay(\"champion\"), optional: true, reward: {reward})"
            ));
        }
        Ok([
            list("enemies", enemies),
            list("waves", waves),
            others,
            list("objectives", objectives),
        ]
        .concat())
    }

    /// Picks a kind of the region's with its count, and if it can, one that tests these pieces.
    fn foe<'a>(
        &mut self,
        region: &'a Region,
        pieces: [&Piece; 3],
    ) -> Result<(&'a Id<UnitKind>, u32), String> {
        let all = || region.foes.iter().map(|(kind, &count)| (kind, count));
        let suited = all().filter(|(kind, _)| pieces.iter().any(|piece| piece.foes.contains(kind)));
        self.pick(suited, "foe")
            .or_else(|_| self.pick(all(), "foe"))
    }
}

/// Returns the entries of the required objectives, and any other fields that they need.
fn task(plan: &BattlePlan, ground: &Ground) -> (Vec<String>, String) {
    let [goal, exit] = [Piece::GOAL, Piece::EXIT].map(|marker| inline(&ground.at(marker)));
    let ally = |kind| {
        list(
            "allies",
            [format!("(kind: {kind:?}, at: {goal}, id: \"charge\")")],
        )
    };
    let (first, others) = match &plan.mission.is {
        Task::Banners => ("Banners".into(), String::new()),
        Task::Boss => ("Slay(\"boss\")".into(), String::new()),
        Task::Survive(rounds) => (format!("Survive(rounds: {rounds})"), String::new()),
        Task::Hold(rounds) => (
            format!("Hold(at: {goal}, radius: 2, rounds: {rounds})"),
            String::new(),
        ),
        Task::Defend(kind, rounds) => (format!("Survive(rounds: {rounds})"), ally(kind)),
        Task::Escort(kind, round) => {
            let sets_out =
                format!("(on: Round({round}), deeds: [Send(unit: \"charge\", to: {exit})])");
            (
                format!("Escort(unit: \"charge\", at: {exit}, radius: 2)"),
                ally(kind) + &list("triggers", [sets_out]),
            )
        }
    };
    let mut objectives = vec![format!("(is: {first}, reward: {})", inline(&plan.reward))];
    objectives.extend(
        matches!(plan.mission.is, Task::Defend(..)).then(|| "(is: Protect(\"charge\"))".into()),
    );
    (objectives, others)
}
