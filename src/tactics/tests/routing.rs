//! Enemies that break and flee.

use crate::tactics::{DeathCause, Outcome, Phase, Verdict};
use crate::testing::TestGame;

const ROUTING: &str = "rules: (routing: true)";

/// Strikes down the follower beside the warden, and returns how many enemies rout.
fn routed(battle: &mut TestGame) -> usize {
    let mut outcomes = battle.use_skill("strike", 1, 0).unwrap();
    outcomes.extend(battle.pass_rounds(1));
    let routs = |outcome: &&Outcome| {
        matches!(
            outcome,
            Outcome::Died {
                cause: DeathCause::Routed,
                ..
            }
        )
    };
    outcomes.iter().filter(routs).count()
}

#[test]
fn a_bearer_routs_with_its_last_follower_only_where_the_level_says_so() {
    let mut battle = TestGame::with_fields("Wd...B", ROUTING);
    assert_eq!(routed(&mut battle), 1);
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Victory));

    assert_eq!(routed(&mut TestGame::with_fields("Wd..dB", ROUTING)), 0);
    assert_eq!(routed(&mut TestGame::from_picture("Wd...B")), 0);
}

#[test]
fn a_boss_or_a_bearer_who_must_be_slain_stands_alone() {
    for bearer in [r#"kind: "draugr", id: "chief""#, r#"kind: "barrow_king""#] {
        let mut battle = TestGame::from_text(&format!(
            r#"(map: ["......"], {ROUTING}, party: [(kind: "warden", at: (0, 0))],
            enemies: [({bearer}, at: (5, 0), alert: true), (kind: "draugr", at: (1, 0), alert: true)])"#
        ));
        assert_eq!(routed(&mut battle), 0, "{bearer}");
    }
}
