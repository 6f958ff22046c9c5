//! Taking a whole turn back.

use super::saves::reloaded;
use super::*;
use crate::tactics::{Outcome, Refusal};
use crate::testing::{folder, open};

fn begun() -> TestGame {
    let fields = r#"things: [(is: Crystal(), at: (0, 0))], triggers: [(at: (1, 0), radius: 0, deeds: [Set("a")])]"#;
    let files = folder(&[("a.level.ron", &TestGame::level_text("..Wd.....B", fields))]);
    TestGame::new(open(files.path()))
}

fn refusal(run: &mut TestGame) -> Option<Refusal> {
    match run.session.step(Some(Order::RewindTurn))[..] {
        [Outcome::Refused(refusal)] => Some(refusal),
        _ => None,
    }
}

#[test]
fn a_turn_is_taken_back_whole_even_across_a_save() {
    let mut run = begun();
    run.pass_rounds(1);
    let mut expected = run.session.snapshot();
    run.use_skill("strike", 3, 0).unwrap();
    run.walk(1, 0).unwrap();
    assert!(!run.site().story.flags.is_empty());
    run.session = reloaded(&run.session);
    assert_eq!(refusal(&mut run), None);
    expected.battle.as_mut().unwrap().has_rewound = true;
    assert_eq!(run.session.snapshot(), expected);
}

#[test]
fn it_takes_something_to_take_back_and_works_once_until_the_battle_is_tried_again() {
    let mut run = begun();
    let mut after_a_blow = |before: Option<Order>| {
        run.session.step(before);
        run.tick(1);
        let idle = refusal(&mut run);
        run.use_skill("strike", 3, 0).unwrap();
        (idle, refusal(&mut run))
    };
    let (nothing, spent) = (Some(Refusal::NothingToRewind), Some(Refusal::RewindSpent));
    assert_eq!(after_a_blow(None), (nothing, None));
    assert_eq!(after_a_blow(None), (spent, spent));
    assert_eq!(after_a_blow(Some(Order::Retry)), (nothing, None));
}

#[test]
fn an_ended_turn_cannot_be_taken_back() {
    let mut run = begun();
    run.use_skill("strike", 3, 0).unwrap();
    run.pass_rounds(1);
    assert_eq!(refusal(&mut run), Some(Refusal::NothingToRewind));
}
