//! Works out what a click would do right now. The plan only asks the rules, so what is shown is
//! what will happen.

use bevy::prelude::*;

use super::preview::Preview;
use super::selection::Selection;
use crate::content::{Content, GameContent, Side, Skill, Targeting};
use crate::grid::{Cell, Path};
use crate::site::{CurrentLevel, Site, SiteOrder};
use crate::tactics::{
    BattleOrder, Battlefield, Phase, Refusal, Unit, UnitId, aim_candidates, open_slots,
    slots_around, targets_of, watched_cells,
};

#[derive(Resource, Default)]
pub(crate) struct Plan {
    pub click: ClickResult,
    /// The cells that the hero can move to.
    pub range: Vec<Cell>,
    /// The hero's open slots, where it stands or where the click would leave it.
    pub slots: Vec<Cell>,
    /// The cells that the chosen skill can be aimed at.
    pub aims: Vec<Cell>,
    pub preview: Preview,
    /// The cells on which a sleeper would see a hero. In turns this is empty unless the player asks.
    pub watched: Vec<Cell>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) enum ClickResult {
    #[default]
    Nothing,
    Select(UnitId),
    /// A move, a skill, or the moves that bring a skill into reach and then the skill.
    Orders(Vec<BattleOrder>),
    Use(SiteOrder),
    Refused(Refusal),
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
    *plan = Plan::default();
    let is_live = field.phase == Phase::Live;
    if is_live || selection.shows_threat() {
        plan.watched = Vec::from_iter(watched_cells(&field, &content));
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
    let planner = Planner {
        field: &field,
        content: &content,
        hero,
        selection: &selection,
    };
    match &selection.skill {
        Some(skill) => planner.aim(&mut plan, &hero.skill(&content, skill)),
        None if is_live => planner.in_real_time(&mut plan),
        None => planner.in_turns(&mut plan, selection.cursor.filter(|_| thing.is_none())),
    }
    if let Some(thing) = thing {
        plan.click = ClickResult::Use(SiteOrder::Use {
            unit: hero.id,
            thing,
        });
    }
}

pub(crate) struct Planner<'a> {
    pub field: &'a Battlefield,
    pub content: &'a Content,
    pub hero: &'a Unit,
    pub selection: &'a Selection,
}

impl Planner<'_> {
    /// Returns the order that moves the hero through its waypoints to `cell`, or deploys it there.
    pub fn move_to(&self, cell: Cell) -> BattleOrder {
        if self.field.is_deploying() {
            return BattleOrder::Deploy {
                unit: self.hero.id,
                to: cell,
            };
        }
        let mut via = [&self.selection.waypoints[..], &[cell]].concat();
        via.dedup();
        BattleOrder::Move {
            unit: self.hero.id,
            via,
        }
    }

    /// Returns the orders that use `skill` on `at`. In turns, the hero first walks up to a unit that
    /// is out of reach.
    pub fn use_on(&self, skill: &Skill, at: Cell) -> Result<Vec<BattleOrder>, Refusal> {
        let Self {
            field,
            content,
            hero,
            selection,
        } = *self;
        field.may_use(content, hero, &skill.id)?;
        let on_the_spot = || {
            vec![BattleOrder::UseSkill {
                unit: hero.id,
                skill: skill.id.clone(),
                aim: at,
            }]
        };
        let (hit, is_picked) = (
            targets_of(field, hero, skill, at),
            selection.skill.is_some(),
        );
        // A skill that was picked may be aimed past its targets, as a cone often is.
        let is_meant = |target: &Unit| {
            hit.as_ref()
                .is_ok_and(|hit| hit.contains(&target.id) || (is_picked && !hit.is_empty()))
        };
        let Some(target) = field
            .unit_at(at)
            .filter(|&target| !is_meant(target) && target.id != hero.id)
        else {
            return hit.map(|_| on_the_spot());
        };
        let approach = field.approach(content, hero, skill, target, selection.lean);
        match (
            approach.filter(|orders| orders.len() == 1 || field.phase == Phase::Party),
            hit,
        ) {
            (Some(orders), _) => Ok(orders),
            (None, Ok(_)) if is_picked => Ok(on_the_spot()),
            (None, hit) => Err(hit.err().unwrap_or(Refusal::OutOfReach)),
        }
    }

    fn aim(&self, plan: &mut Plan, skill: &Skill) {
        let Self { field, hero, .. } = *self;
        if !skill.targeting.needs_aim() {
            self.offer(plan, self.use_on(skill, hero.cell()));
            return;
        }
        let single = matches!(skill.targeting, Targeting::Unit { .. });
        // An empty cell is no target for a single-unit skill, but it shows how far the skill reaches.
        let worth_showing = |&cell: &Cell| match targets_of(field, hero, skill, cell) {
            Ok(_) => true,
            Err(Refusal::NeedsFoe | Refusal::NeedsFriend | Refusal::NeedsUnit) => {
                !single || field.grid.in_sight(hero.cell(), cell)
            }
            Err(refusal) => refusal == Refusal::NeedsDirection || cell == hero.cell(),
        };
        plan.aims = aim_candidates(field, hero, skill)
            .filter(worth_showing)
            .collect();
        if let Some(cursor) = self.selection.cursor {
            self.offer(plan, self.use_on(skill, cursor));
        }
    }

    fn in_turns(&self, plan: &mut Plan, cursor: Option<Cell>) {
        let Self {
            field,
            content,
            hero,
            selection,
        } = *self;
        if field.is_deploying() {
            plan.range = field.deployment.iter().copied().collect();
        } else if hero.may_move(content).is_ok() {
            let walked = field
                .plan_move(content, hero, &selection.waypoints)
                .unwrap_or(Path::standing_on(hero.cell()));
            let range = field.destinations_after(content, hero, &walked);
            plan.range = range.into_iter().map(|(cell, _)| cell).collect();
            plan.preview.walk = walked.cells;
        }
        let after = match cursor.map(|cell| (cell, field.unit_at(cell))) {
            Some((_, Some(friend))) if friend.side == Side::Party => {
                plan.click = ClickResult::Select(friend.id);
                None
            }
            Some((cell, Some(foe))) if foe.side != Side::Ally && !field.is_deploying() => {
                self.offer_attack(plan, cell)
            }
            Some((cell, None)) => self.offer(plan, Ok(vec![self.move_to(cell)])),
            _ => None,
        };
        let field = after.as_ref().unwrap_or(field);
        if field[hero.id].is_alive() {
            let slots = open_slots(field, &field[hero.id], &mut 0);
            plan.slots = slots.into_iter().map(|(cell, _)| cell).collect();
        }
    }

    fn in_real_time(&self, plan: &mut Plan) {
        let Self {
            field,
            hero,
            selection,
            ..
        } = *self;
        let is_a_foe = |&cell: &Cell| {
            field
                .unit_at(cell)
                .is_some_and(|unit| !hero.befriends(unit))
        };
        // In a fight a preview would be out of date before it was read.
        if let Some(cell) = selection
            .cursor
            .filter(is_a_foe)
            .filter(|_| !field.is_anyone_alert())
        {
            self.offer_attack(plan, cell);
        }
        if field.is_anyone_alert() && hero.motion.waypoints.is_empty() {
            plan.slots = slots_around(field, hero).map(|(cell, _)| cell).collect();
        }
    }

    fn offer_attack(&self, plan: &mut Plan, at: Cell) -> Option<Battlefield> {
        let first = self
            .hero
            .skill(self.content, self.hero.basic_attack(self.content)?);
        self.offer(plan, self.use_on(&first, at))
    }

    /// Makes the orders what a click gives, and returns the battle as they would leave it.
    fn offer(
        &self,
        plan: &mut Plan,
        orders: Result<Vec<BattleOrder>, Refusal>,
    ) -> Option<Battlefield> {
        match orders
            .and_then(|orders| Ok((Preview::of(self.field, self.content, &orders)?, orders)))
        {
            Ok(((preview, after), orders)) => {
                (plan.preview, plan.click) = (preview, ClickResult::Orders(orders));
                Some(after)
            }
            Err(refusal) => {
                plan.click = ClickResult::Refused(refusal);
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    /// Returns how many orders a click on the last cell of a row would give.
    fn orders_for(picture: &str, picked: Option<&str>) -> Result<usize, Refusal> {
        let (battle, content) = (TestGame::from_picture(picture), content());
        let selection = Selection {
            skill: picked.map(Into::into),
            ..default()
        };
        let hero = &battle.field()[UnitId(0)];
        let skill = hero.skill(
            &content,
            selection
                .skill
                .as_ref()
                .unwrap_or(&hero.known_skills(&content)[0]),
        );
        let planner = Planner {
            field: battle.field(),
            content: &content,
            hero,
            selection: &selection,
        };
        Ok(planner
            .use_on(&skill, Cell::new(picture.len() as i32 - 1, 0))?
            .len())
    }

    #[test]
    fn a_click_on_a_foe_is_offered_only_if_it_would_hit_that_foe() {
        assert_eq!(orders_for("Wd", None), Ok(1));
        assert_eq!(orders_for("W...d", None), Ok(2));
        assert_eq!(orders_for("W...d", Some("bash")), Ok(2));
        assert_eq!(
            orders_for("W...............d", None),
            Err(Refusal::OutOfReach)
        );
        assert_eq!(orders_for("Gd..............d", Some("gust")), Ok(1));
    }
}
