//! Waves that repeat.

use crate::tactics::{Phase, Unit, Verdict};
use crate::testing::TestGame;

fn stream(timing: &str) -> String {
    format!(
        r#"waves: [(when: Round(2), {timing}, enemies: [(kind: "draugr", at: (9, 0), count: 2)])]"#
    )
}

#[test]
fn a_stream_lands_again_and_again_until_its_last_round_and_brings_no_banner() {
    let mut battle = TestGame::with_fields("W........d ..........", &stream("until: 6, every: 2"));
    let counts = [(); 7].map(|()| {
        battle.pass_rounds(1);
        battle.field().enemies().count()
    });
    assert_eq!(counts, [3, 3, 5, 5, 7, 7, 7]);
    assert_eq!(
        battle
            .field()
            .enemies()
            .filter(|it: &&Unit| it.banner)
            .count(),
        1
    );
}

#[test]
fn a_stream_that_is_still_due_does_not_hold_up_a_victory_by_banners() {
    let fields = format!("objective: Banners, {}", stream("until: 9"));
    let mut battle = TestGame::with_fields("Wd........", &fields);
    battle.use_skill("strike", 1, 0).unwrap();
    assert_eq!(battle.field().phase, Phase::Over(Verdict::Victory));
}
