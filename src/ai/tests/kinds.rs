//! The wolf, the archer and the jötunn, each on both clocks.

use proptest::prelude::*;

use super::{BOTH_CLOCKS, HERO};
use crate::ai::{Controller, Mind, NodeVerdict, retrace};
use crate::content::{Intent, TreeNode};
use crate::grid::Cell;
use crate::tactics::{Outcome, Phase, UnitId};
use crate::testing::{TestGame, content, seeded};

/// The user's cell, the skill and the aim of each skill that took effect.
fn uses(outcomes: &[Outcome]) -> Vec<(Cell, &str, Cell)> {
    let used = outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::UsedSkill {
            from, skill, aim, ..
        } => Some((*from, skill.as_str(), *aim)),
        _ => None,
    });
    used.collect()
}

#[test]
fn a_wolf_passes_a_nearer_hero_to_get_at_a_wounded_one() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("............. R..W........w .............", clock);
        let reaver = battle.at(0, 1);
        battle.edit(reaver, |unit| unit.health = 500);
        battle.pass_rounds(4);
        assert!(
            battle.field()[reaver].health < 500 && battle.health_lost(battle.at(3, 1)) == 0,
            "{clock}"
        );
    }
}

#[test]
fn a_wolf_goes_round_to_the_side_away_from_the_horde() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("........ddd ...W...wddd ........ddd", clock);
        let wolf = battle.at(7, 1);
        battle.pass_rounds(4);
        assert_eq!(battle.cell_of(wolf).0, 2, "{clock}");
    }
}

#[test]
fn an_archer_backs_off_takes_no_slot_and_shoots_once_a_round() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("Wa........", clock);
        battle.pass_rounds(3);
        let outcomes = battle.watch_rounds(3);
        let shots = uses(&outcomes);
        assert_eq!(shots.len(), 3);
        assert!(
            shots
                .iter()
                .all(|&(from, skill, _)| from.x >= 3 && skill == "arrow"),
            "{shots:?}"
        );
    }
}

#[test]
fn an_archer_behind_a_wall_walks_to_where_it_can_see() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields("W.#.a ..#.. ..#.. .....", clock);
        assert_eq!(uses(&battle.pass_rounds(5)).len(), 1);
        let mut sealed = TestGame::with_fields("W.#.a ..#..", clock);
        assert_eq!(uses(&sealed.watch_rounds(3)), []);
    }
}

const HALL: &str = "
    ..........
    ..........
    W......J..
    ..........
    ..........";
const JOTUNN: UnitId = UnitId(1);

#[test]
fn the_jotunn_covers_four_cells_and_hits_only_what_it_marked_a_round_before() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields(HALL, clock);
        let mut hits = 0;
        while battle.field().round() < 9 {
            let (telegraphs, in_turns) = (
                battle.field().telegraphs.clone(),
                battle.field().phase == Phase::Party,
            );
            let outcomes = if in_turns {
                battle.pass_rounds(1)
            } else {
                battle.tick(1)
            };
            if outcomes
                .iter()
                .any(|outcome| matches!(outcome, Outcome::Damaged { unit: HERO, .. }))
            {
                assert!(
                    telegraphs
                        .iter()
                        .any(|mark| mark.cells.contains(&Cell::new(0, 2))
                            && mark.due <= battle.field().now)
                );
                hits += 1;
            }
        }
        assert!(hits >= 4, "{hits} hits with `{clock}`");
        let field = battle.field();
        assert_eq!(
            field
                .grid
                .cells()
                .filter(|&cell| field.unit_at(cell).is_some_and(|unit| unit.id == JOTUNN))
                .count(),
            4
        );
    }
}

#[test]
fn sleepers_do_not_stop_a_jotunn_nor_a_sleeping_jotunn_the_rest() {
    let corridor = |near: &str, far: &str| {
        let (row, gap) = (".".repeat(40), ".".repeat(18));
        format!(
            "W{gap}{near}{gap}{far} {}",
            &row[..37 + near.len() + far.len()]
        )
    };
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields(&corridor("z", "J."), clock);
        battle.pass_rounds(16);
        let giant = battle
            .field()
            .enemies()
            .find(|unit| unit.mover.size == 2)
            .unwrap();
        assert!(giant.cell().x < 19, "{clock}");

        let text = TestGame::level_text(&corridor("J.", "d"), clock).replacen(
            "alert: true",
            "alert: false",
            1,
        );
        let mut battle = TestGame::from_text(&text);
        battle.pass_rounds(16);
        assert!(battle.health_lost(HERO) > 0, "{clock}");
    }
}

#[test]
fn the_jotunn_cannot_be_pushed() {
    let mut battle = TestGame::from_picture("WJ.... ......");
    battle.use_skill("bash", 1, 0).unwrap();
    assert_eq!(
        (battle.cell_of(JOTUNN), battle.health_lost(JOTUNN)),
        ((1, 0), 2)
    );
}

#[test]
fn each_phase_of_the_jotunn_is_announced_once_and_brings_its_own_skills() {
    for clock in BOTH_CLOCKS {
        let mut battle = TestGame::with_fields(&HALL.replace("W......J", "..WJ...."), clock);
        let skills_in = |outcomes: &[Outcome]| {
            uses(outcomes)
                .iter()
                .map(|&(_, skill, _)| skill.to_owned())
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(
            skills_in(&battle.watch_rounds(4))[..20],
            *"hammer hammer hammer"
        );

        let most = battle.field()[JOTUNN].max_health;
        for (phase, (percent, new_skill)) in
            [(70, "raise_dead"), (35, "tremor")].into_iter().enumerate()
        {
            battle.edit(JOTUNN, |unit| unit.health = most * percent / 100 + 1);
            let (x, y) = battle.field()[JOTUNN]
                .part_nearest(battle.field()[HERO].cell())
                .into();
            let outcomes = [
                battle.use_skill("strike", x, y).unwrap(),
                battle.watch_rounds(4),
            ]
            .concat();
            let phase_began = Outcome::BossPhaseBegan {
                unit: JOTUNN,
                phase,
            };
            assert_eq!(
                outcomes
                    .iter()
                    .filter(|&outcome| *outcome == phase_began)
                    .count(),
                1
            );
            assert!(
                skills_in(&outcomes).contains(new_skill),
                "{}",
                skills_in(&outcomes)
            );
            let (field, content) = (battle.field(), content());
            assert!(
                matches!(Controller::of(&field[JOTUNN], field, &content), Controller::Boss { phase: now, .. } if now == phase)
            );
        }
        assert!(battle.field().pack(JOTUNN).count() > 7);
    }
}

#[test]
fn a_mind_holds_enough_to_retrace_its_tree() {
    let mut battle = TestGame::with_fields("W.....d", super::LIVE);
    let world = battle.session.world_mut();
    let mut minds = world.query::<(&UnitId, &Mind)>();
    let (_, mind) = minds.iter(world).find(|&(&id, _)| id != HERO).unwrap();
    let content = content();
    let rows = retrace(
        &content.trees[mind.tree.as_ref().unwrap()].root,
        &content,
        mind.answers,
    );
    let leaves = rows
        .iter()
        .filter(|(_, node, _)| !matches!(node, TreeNode::Select(_) | TreeNode::Sequence(_)));
    let results: Vec<_> = leaves.map(|&(.., result)| result).take(5).collect();
    let chose = NodeVerdict::Chose(&Intent::GoToSlot);
    assert_eq!(
        results,
        [
            Some(NodeVerdict::Failed),
            None,
            Some(NodeVerdict::Passed),
            Some(chose),
            None
        ]
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_archer_never_shoots_through_a_wall(mut glyphs in prop::collection::vec(prop::sample::select("......###a".chars().collect::<Vec<_>>()), 81), clock in prop::sample::select(&BOTH_CLOCKS[..])) {
        glyphs[40] = 'W';
        let picture: String = glyphs.chunks(9).map(|row| String::from_iter(row) + " ").collect();
        let mut battle = TestGame::with_fields(&picture, clock);
        for (from, _, aim) in uses(&battle.watch_rounds(5)) {
            prop_assert!(battle.field().grid.in_sight(from, aim));
        }
    }
}
