//! Property tests of what must hold over random boards and random orders.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::grid::Cell;
use crate::tactics::{BattleOrder, Outcome, Phase, preview};
use crate::testing::random_play::{follow, pick_order, state_of};
use crate::testing::{TestGame, content, seeded};

const SIDE: usize = 9;

fn boards() -> impl Strategy<Value = TestGame> {
    let glyph = prop::sample::select("..........112,#~_ddddzwX".chars().collect::<Vec<_>>());
    let places = prop::sample::subsequence((0..SIDE * SIDE).collect::<Vec<_>>(), 4);
    (
        prop::collection::vec(glyph, SIDE * SIDE),
        places,
        any::<bool>(),
    )
        .prop_map(|(mut glyphs, places, cliff)| {
            let first_hero = places[0];
            for (place, hero) in places.into_iter().zip(['W', 'R', 'E', 'G']) {
                glyphs[place] = hero;
            }
            let picture: String = glyphs
                .chunks(SIDE)
                .map(|row| String::from_iter(row) + " ")
                .collect();
            let (x, y) = (first_hero % SIDE, first_hero / SIDE);
            let one = format!(r#"(kind: "draugr", at: ({x}, {y})),"#);
            let wave = format!("waves: [(when: Round(3), enemies: [{}])]", one.repeat(4));
            TestGame::with_fields(
                &picture,
                &format!("edge: {}, {wave}", if cliff { "Cliff" } else { "Wall" }),
            )
        })
}

impl std::fmt::Debug for TestGame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.field().fmt(f)
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn previews_are_right_units_stand_where_they_can_and_outcomes_tell_all(mut battle in boards(), picks in prop::collection::vec(any::<[Index; 4]>(), 40)) {
        let mut view = state_of(battle.field());
        for pick in picks {
            let before = battle.field().clone();
            if before.phase != Phase::Party {
                break;
            }
            let order = pick_order(&before, &content(), pick);
            let previewed = preview(&before, &content(), &order);
            let result = if order == BattleOrder::EndTurn { Ok(battle.pass_rounds(1)) } else { battle.order(order) };
            match (&previewed, &result) {
                // The horde's own outcomes follow those of the order.
                (Ok((_, previewed)), Ok(outcomes)) => prop_assert!(outcomes.starts_with(previewed)),
                (Err(previewed), Err(refusal)) => prop_assert_eq!((previewed, &before), (refusal, battle.field())),
                _ => prop_assert!(false, "foresaw {previewed:?}, got {result:?}"),
            }

            let field = battle.field();
            result.iter().flatten().for_each(|outcome| follow(&mut view, outcome));
            prop_assert_eq!(&view, &state_of(field));
            for unit in field.living() {
                prop_assert!(field.grid.carries(unit.cell(), unit.mover));
                prop_assert_eq!(field.unit_at(unit.cell()).map(|unit| unit.id), Some(unit.id));
            }
        }
    }

    #[test]
    fn the_best_destination_is_the_best_of_them_all(battle in boards(), ranks in prop::collection::vec(prop::option::weighted(0.9, 0..9_u8), SIDE * SIDE)) {
        let (field, content) = (battle.field(), content());
        let rank = |cell: Cell| ranks[(cell.y * SIDE as i32 + cell.x).unsigned_abs() as usize % ranks.len()];
        for unit in field.living() {
            let all = field.destinations(&content, unit).into_iter();
            let best = all.filter_map(|(cell, cost)| Some((rank(cell)?, cost, cell))).min();
            prop_assert_eq!(field.best_destination(&content, unit, rank), best.map(|(.., cell)| cell));
        }
    }

    #[test]
    fn undoing_random_moves_restores_the_state_hash(mut battle in boards(), picks in prop::collection::vec(any::<[Index; 2]>(), 1..6)) {
        let before = battle.session.snapshot();
        let mut outcomes = Vec::new();
        for [who, at] in picks {
            let hero = *who.get(&battle.field().heroes().collect::<Vec<_>>());
            let order = BattleOrder::Move { unit: hero.id, via: vec![at.get(&battle.field().destinations(&content(), hero)).0] };
            outcomes.extend(battle.order(order).unwrap_or_default());
        }
        let _ = battle.order(BattleOrder::UndoAll);
        let woke = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Woke { .. }));
        prop_assert_eq!(battle.session.snapshot() == before, !woke);
    }


}
