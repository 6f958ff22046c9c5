//! Works out what a click would do right now. The plan only asks the rules, so what is shown is
//! what will happen.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::client::battle::Selection;
use crate::content::{Content, GameContent, Id, Side, Skill, Status, Targeting};
use crate::grid::{Cell, Path};
use crate::site::{CurrentLevel, Site, SiteOrder};
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Phase, Refusal, Unit, UnitId, Verdict, aim_candidates,
    open_slots, preview, resolve_aim, slots_around, threatened_cells, watched_cells,
};

#[derive(Resource, Default)]
pub(crate) struct Plan {
    pub click: ClickResult,
    /// The cells that the hero can move to.
    pub range: Vec<Cell>,
    pub path: Option<Path>,
    /// The hero's open slots, where it stands or at the end of the path.
    pub slots: Vec<Cell>,
    /// The cells that the chosen skill can be aimed at.
    pub aims: Vec<Cell>,
    /// The cells that the skill would cover.
    pub area: Vec<Cell>,
    pub forecast: BTreeMap<UnitId, Forecast>,
    /// The reactions that the click would set off, in order, each with its unit.
    pub chain: Vec<(UnitId, Id<Skill>)>,
    /// The cells that those reactions would cover.
    pub chain_area: Vec<Cell>,
    /// How the battle would end.
    pub verdict: Option<Verdict>,
    /// The cells that enemies can hit next round. In turns this is empty unless the player asks to
    /// see them.
    pub threatened: Vec<Cell>,
    pub watched: Vec<Cell>,
}

#[derive(Default)]
pub(crate) enum ClickResult {
    #[default]
    Nothing,
    Select(UnitId),
    Order(BattleOrder),
    Use(SiteOrder),
    Refused(Refusal),
}

#[derive(Default)]
pub(crate) struct Forecast {
    /// The change in health.
    pub change: i64,
    pub dies: bool,
    /// Whether the unit is hit, and is immune.
    pub resists: bool,
    pub statuses: Vec<Id<Status>>,
    pub moved_to: Option<Cell>,
}

pub(crate) fn update(
    field: Res<Battlefield>,
    content: Res<GameContent>,
    selection: Res<Selection>,
    (site, level): (Option<Res<Site>>, Res<CurrentLevel>),
    mut plan: ResMut<Plan>,
) {
    if !field.is_changed() && !selection.is_changed() {
        return;
    }
    // Threat needs a search from every enemy, so it is cached while only the pointer moves.
    let kept = (
        std::mem::take(&mut plan.threatened),
        std::mem::take(&mut plan.watched),
    );
    *plan = Plan::default();
    let is_live = field.phase == Phase::Live;
    if is_live {
        plan.watched = Vec::from_iter(watched_cells(&field, &content));
    } else if selection.threat_held || selection.threat_pinned {
        let stale = field.is_changed() || (kept.0.is_empty() && kept.1.is_empty());
        (plan.threatened, plan.watched) = if stale {
            (
                Vec::from_iter(threatened_cells(&field, &content)),
                Vec::from_iter(watched_cells(&field, &content)),
            )
        } else {
            kept
        };
    }
    let Some(hero) = selection
        .actor()
        .map(|id| &field[id])
        .filter(|hero| hero.is_alive() && (is_live || field.phase == Phase::Party))
    else {
        return;
    };
    let thing = selection
        .thing
        .filter(|&thing| site.is_some_and(|site| site.is_usable(&level, thing)));
    match &selection.skill {
        Some(skill) => plan.aim(
            &field,
            &content,
            hero,
            &hero.skill(&content, skill),
            selection.cursor,
        ),
        None if is_live => plan.plan_in_real_time(&field, &content, hero, selection.cursor),
        None => plan.plan_in_turns(
            &field,
            &content,
            hero,
            &selection.waypoints,
            selection.cursor.filter(|_| thing.is_none()),
        ),
    }
    if let Some(thing) = thing {
        plan.click = ClickResult::Use(SiteOrder::Use {
            unit: hero.id,
            thing,
        });
    }
}

impl Plan {
    fn aim(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
        skill: &Skill,
        cursor: Option<Cell>,
    ) {
        if !skill.targeting.needs_aim() {
            return self.try_skill(field, content, hero, skill, hero.cell());
        }
        let single = matches!(skill.targeting, Targeting::Unit { .. });
        // An empty cell is no target for a single-unit skill, but it shows how far the skill reaches.
        let worth_showing = |&cell: &Cell| match resolve_aim(field, hero, skill, cell) {
            Ok(_) => true,
            Err(Refusal::NeedsFoe | Refusal::NeedsFriend | Refusal::NeedsUnit) => {
                !single || field.grid.in_sight(hero.cell(), cell)
            }
            Err(refusal) => refusal == Refusal::NeedsDirection || cell == hero.cell(),
        };
        self.aims = aim_candidates(field, hero, skill)
            .filter(worth_showing)
            .collect();
        if let Some(cursor) = cursor {
            self.try_skill(field, content, hero, skill, cursor);
        }
    }

    fn plan_in_turns(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
        waypoints: &[Cell],
        cursor: Option<Cell>,
    ) {
        self.path = field.plan_move(content, hero, waypoints).ok();
        if hero.may_move(content).is_ok() {
            let walked = self.path.clone().unwrap_or(Path::standing_on(hero.cell()));
            self.range = field
                .destinations_after(content, hero, &walked)
                .into_iter()
                .map(|(cell, _)| cell)
                .collect();
        }
        let mut after_move = None;
        match cursor.map(|cell| (cell, field.unit_at(cell))) {
            None => {}
            Some((_, Some(friend))) if friend.side == Side::Party => {
                self.click = ClickResult::Select(friend.id)
            }
            Some((_, Some(ally))) if ally.side == Side::Ally => {}
            Some((cell, Some(_))) => {
                if let Some(first) = hero.skills.first() {
                    self.try_skill(field, content, hero, &hero.skill(content, &first.id), cell);
                }
            }
            Some((cell, None)) => {
                let mut via = [waypoints, &[cell]].concat();
                via.dedup();
                match field.plan_move(content, hero, &via) {
                    Err(refusal) => self.click = ClickResult::Refused(refusal),
                    Ok(path) => {
                        let order = BattleOrder::Move { unit: hero.id, via };
                        after_move =
                            preview(field, content, &order)
                                .ok()
                                .map(|(after, outcomes)| {
                                    self.foresee(field, outcomes);
                                    after
                                });
                        self.path = Some(path);
                        self.click = ClickResult::Order(order);
                    }
                }
            }
        }
        let field = after_move.as_ref().unwrap_or(field);
        self.slots = open_slots(field, &field[hero.id], &mut 0)
            .into_iter()
            .filter(|_| field[hero.id].is_alive())
            .map(|(cell, _)| cell)
            .collect();
    }

    fn plan_in_real_time(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
        cursor: Option<Cell>,
    ) {
        let foe = cursor.filter(|&cell| {
            field
                .unit_at(cell)
                .is_some_and(|unit| !hero.befriends(unit))
        });
        // In a fight a forecast would be out of date before it was read.
        if let (Some(cell), Some(first), false) =
            (foe, hero.skills.first(), field.is_anyone_alert())
        {
            self.try_skill(field, content, hero, &hero.skill(content, &first.id), cell);
        }
        if field.is_anyone_alert() && hero.motion.waypoints.is_empty() {
            self.slots = slots_around(field, hero).map(|(cell, _)| cell).collect();
        }
    }

    fn try_skill(
        &mut self,
        field: &Battlefield,
        content: &Content,
        hero: &Unit,
        skill: &Skill,
        at: Cell,
    ) {
        let order = BattleOrder::UseSkill {
            unit: hero.id,
            skill: skill.id.clone(),
            aim: at,
        };
        let outcomes = match preview(field, content, &order) {
            Ok((_, outcomes)) => outcomes,
            Err(refusal) => return self.click = ClickResult::Refused(refusal),
        };
        self.click = ClickResult::Order(order);
        self.area = resolve_aim(field, hero, skill, at)
            .map(|aimed| aimed.area)
            .unwrap_or_default();
        self.foresee(field, outcomes);
    }

    /// Sums up the outcomes of a preview.
    #[warn(clippy::wildcard_enum_match_arm)]
    fn foresee(&mut self, field: &Battlefield, outcomes: Vec<Outcome>) {
        for outcome in outcomes {
            match outcome {
                Outcome::Damaged { unit, amount, .. } => self.of(unit).change -= i64::from(amount),
                Outcome::Healed { unit, amount, .. } => self.of(unit).change += i64::from(amount),
                Outcome::StatusApplied { unit, status } => self.of(unit).statuses.push(status),
                Outcome::TerrainChanged { cells, .. } => self.area.extend(cells),
                Outcome::Died { unit, .. } => self.of(unit).dies = true,
                Outcome::Resisted { unit } => self.of(unit).resists = true,
                Outcome::Reacted { unit, skill, cells } => {
                    self.chain.push((unit, skill));
                    self.chain_area.extend(cells);
                }
                Outcome::Ended(verdict) => self.verdict = Some(verdict),
                Outcome::KnockedBack { unit, to, .. } | Outcome::Leapt { unit, to, .. } => {
                    self.of(unit).moved_to = Some(to)
                }
                Outcome::Dashed { unit, path } if path.len() > 1 => {
                    self.of(unit).moved_to = path.last().copied()
                }
                Outcome::Began(_)
                | Outcome::PhaseBegan { .. }
                | Outcome::TurnsBegan
                | Outcome::TurnsEnded
                | Outcome::Moved { .. }
                | Outcome::MoveUndone { .. }
                | Outcome::UsedSkill { .. }
                | Outcome::Telegraphed { .. }
                | Outcome::TelegraphInterrupted { .. }
                | Outcome::Cued(_)
                | Outcome::Dashed { .. }
                | Outcome::StatusExpired { .. }
                | Outcome::Woke { .. }
                | Outcome::LostSight { .. }
                | Outcome::GaveUp { .. }
                | Outcome::BossPhaseBegan { .. }
                | Outcome::Recoiled { .. }
                | Outcome::Slipped { .. }
                | Outcome::FoundNoPath { .. }
                | Outcome::CheckpointReached(_)
                | Outcome::Revived { .. }
                | Outcome::TrailLaid { .. }
                | Outcome::WaveAnnounced { .. }
                | Outcome::Spawned(_)
                | Outcome::HeightsChanged(_)
                | Outcome::ObjectiveSettled { .. }
                | Outcome::Refused(_) => {}
            }
        }
        // A unit that the skill would summon has no view yet to show a forecast on.
        self.forecast.retain(|&unit, _| field.get(unit).is_some());
        self.chain.retain(|&(unit, _)| field.get(unit).is_some());
    }

    fn of(&mut self, unit: UnitId) -> &mut Forecast {
        self.forecast.entry(unit).or_default()
    }
}
