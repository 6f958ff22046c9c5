//! What lasts from one visit to the next, and from one form of a world to the next.

use std::fs;

use super::*;
use crate::testing::{folder, open, play_on, source};

const TWO_SITES: &str = r#"(start: "west", party: ["warden"],
    locations: [(id: "west", at: (0, 0), level: "a"), (id: "east", at: (20, 0), level: "b")],
    roads: [(from: "west", to: "east")])"#;
const EAST: LocationId = LocationId(1);

/// Writes a level with a draugr on (3, 0), and a wolf far off behind a wall on (14, 0).
fn level_in(area: &str) -> String {
    format!(
        r##"(map: ["W..d........#.w", "............#.."], legend: {{'W': "warden", 'd': "draugr", 'w': "wolf"}}, {area}
            waves: [(when: Round(2), enemies: [(kind: "draugr", at: (0, 1))])])"##
    )
}

fn two_sites(west: &str, east: &str) -> TestGame {
    let files = folder(&[
        ("a.world.ron", TWO_SITES),
        ("a.level.ron", west),
        ("b.level.ron", east),
    ]);
    TestGame::new(open(files.path()))
}

fn enter(run: &mut TestGame) -> Vec<(String, (i32, i32))> {
    run.session.step(Some(Order::EnterSite));
    run.field()
        .enemies()
        .map(|enemy| (enemy.kind.to_string(), enemy.cell().into()))
        .collect()
}

/// Kills the draugr and the wave, and walks out.
fn raid(run: &mut TestGame) {
    assert_eq!(enter(run).len(), 2);
    run.tick(10);
    run.session.step(Some(Order::Leave));
    assert!(
        matches!(stage(run), Stage::Battle(_)),
        "nobody walks out of a fight"
    );
    while run.field().phase != Phase::Live {
        play_on(&mut run.session, 1);
    }
    run.session.step(Some(Order::Leave));
    assert_eq!(stage(run), Stage::Overworld);
}

#[test]
fn the_slain_are_still_slain_after_leaving_camping_saving_and_coming_back() {
    let mut run = two_sites(&level_in(""), &level_in(""));
    raid(&mut run);
    travel(&mut run, TravelOrder::Camp);
    let text = Save::of(run.session.world(), "", 0).to_text();
    let (save, config) = valid(|found| Save::read(&source(&text), found));
    run.session = HeadlessSession::idle();
    resume(run.session.world_mut(), &config, save.state);

    assert_eq!(enter(&mut run), [("wolf".into(), (14, 0))]);
    assert_eq!(
        (
            run.field().waves.len(),
            run.session.campaign().cleared.len()
        ),
        (0, 0)
    );
    run.session.step(Some(Order::Leave));
    travel(&mut run, TravelOrder::GoTo(EAST));
    assert_eq!(
        enter(&mut run).len(),
        2,
        "another site is another place, however alike"
    );
}

#[test]
fn levels_of_one_area_share_what_lies_in_their_overlap() {
    let east = |area: &str| {
        format!(
            r#"(map: ["d.dw......W"], legend: {{'W': "warden", 'd': "draugr", 'w': "wolf"}}, area: {area})"#
        )
    };
    for (area, left) in [
        (r#"(id: "Town", offset: (13, 5))"#, vec![2, 3]),
        (r#"(id: "town", offset: (11, 5))"#, vec![0, 3]),
        // The wolf stands where the draugr stood, and is of another kind.
        (r#"(id: "town", offset: (10, 5))"#, vec![0, 2, 3]),
        (r#"(id: "moor", offset: (13, 5))"#, vec![0, 2, 3]),
    ] {
        let mut run = two_sites(
            &level_in(r#"area: (id: "town", offset: (10, 5)),"#),
            &east(area),
        );
        raid(&mut run);
        travel(&mut run, TravelOrder::GoTo(EAST));
        let columns: Vec<_> = enter(&mut run).iter().map(|(_, (x, _))| *x).collect();
        assert_eq!(columns, left, "{area}");
    }
}

/// Writes a file and reloads the folder. Returns whether the battle was kept.
fn edit_and_reload(run: &mut TestGame, folder: &Path, name: &str, text: &str) -> bool {
    fs::write(folder.join(name), text).unwrap();
    let (before, loaded) = (
        run.session.world().resource::<RunConfig>().clone(),
        open(folder),
    );
    let revised = run.session.snapshot().carried_over(&before, &loaded);
    let is_kept = revised.battle.is_some();
    resume(
        run.session.world_mut(),
        &RunConfig { loaded, ..before },
        revised,
    );
    is_kept
}

#[test]
fn an_edit_to_the_look_keeps_the_battle_and_an_edit_to_the_rules_begins_it_anew() {
    let level = |fields| TestGame::level_text("W......d", fields);
    let files = folder(&[("a.level.ron", &level(""))]);
    let mut run = TestGame::new(open(files.path()));
    let model = r##"(id: "draugr", parts: [(size: (1, 1, 1), at: (0, 0, 0), color: "#ffffff")])"##;
    let status = r##"(id: "shaken", name: "Shaken", color: "#ffffff", effects: [])"##;
    for (name, text, is_kept) in [
        (
            "a.level.ron",
            level(r##"name: "Other", sky: (horizon: "#000000")"##).as_str(),
            true,
        ),
        ("draugr.model.ron", model, true),
        ("a.level.ron", &level("edge: Cliff"), false),
        ("shaken.status.ron", status, false),
    ] {
        run.pass_rounds(1);
        assert_eq!(
            edit_and_reload(&mut run, files.path(), name, text),
            is_kept,
            "{text}"
        );
        assert_eq!(run.field().round() > 1, is_kept);
    }
}

#[test]
fn progress_follows_ids_through_an_edit_of_the_world() {
    let level = TestGame::level_text("..Wd", "");
    let files = folder(&[("a.world.ron", WORLD), ("a.level.ron", &level)]);
    let mut run = TestGame::new(open(files.path()));
    travel(&mut run, TravelOrder::GoTo(BARROW));
    let longer = WORLD
        .replace(
            "locations: [",
            r#"locations: [(id: "new", at: (9, 9), level: "a"), "#,
        )
        .replace("roads: [", r#"roads: [(from: "new", to: "barrow"), "#)
        .replace("[(6, 3)]", "[(6, 3), (9, 1)]");
    assert!(
        edit_and_reload(&mut run, files.path(), "a.world.ron", &longer),
        "the ambush goes on"
    );
    win(&mut run);
    travel(&mut run, TravelOrder::GoOn);
    run.session.step(Some(Order::EnterSite));
    win(&mut run);
    assert_eq!(
        (stage(&run), journey(&run).place),
        (Stage::Overworld, PartyPlace::At(LocationId(2)))
    );

    travel(&mut run, TravelOrder::Camp);
    run.session
        .step(Some(Order::Travel(TravelOrder::GoTo(LocationId(0)))));
    edit_and_reload(&mut run, files.path(), "a.world.ron", WORLD);
    assert_eq!(
        (stage(&run), journey(&run).place),
        (Stage::Won, PartyPlace::At(BARROW)),
        "its road is gone, and so is the last site"
    );
}

/// Makes a world whose party is Gale and the warden, and stands on a site that is free to visit.
fn shrine(picture: &str, fields: &str) -> TestGame {
    let text = TestGame::level_text(picture, &format!("objective: Roam, {fields}"));
    let files = folder(&[
        (
            "a.world.ron",
            &TWO_SITES.replace(r#"["warden"]"#, r#"["gale", "warden"]"#),
        ),
        ("a.level.ron", &text),
        ("b.level.ron", &text),
    ]);
    TestGame::new(open(files.path()))
}

#[test]
fn giving_a_feat_back_and_taking_it_again_restores_no_uses() {
    let mut run = shrine("GW", "");
    let visit = |run: &mut TestGame, taken| {
        run.session.step(Some(Order::SetFeat {
            hero: 0,
            feat: "second_wind".into(),
            taken,
        }));
        enter(run);
        let mut mends = 0;
        while run.use_skill("mend", 1, 0).is_ok() {
            mends += 1;
            run.tick(45);
        }
        run.session.step(Some(Order::Leave));
        mends
    };
    assert_eq!(
        [true, false, true].map(|taken| visit(&mut run, taken)),
        [5, 0, 0]
    );
    travel(&mut run, TravelOrder::Camp);
    assert_eq!(visit(&mut run, true), 5);
}

#[test]
fn an_ice_bridge_lasts_through_a_save_and_is_shared_within_an_area() {
    for (area, is_shared) in [
        ("", false),
        (r#"area: (id: "town", offset: (-7, 3))"#, true),
    ] {
        let mut run = shrine(
            "G~~.W",
            &format!("things: [(is: Gate, at: (3, 0))], {area}"),
        );
        let ground = |run: &mut TestGame| {
            enter(run);
            let grid = &run.field().grid;
            grid.cells()
                .map(|cell| grid.terrain(cell).glyph())
                .collect::<String>()
        };
        assert_eq!(ground(&mut run), ".~~#.");
        run.use_skill("ice_bridge", 2, 0).unwrap();
        run.session.step(Some(Order::Leave));

        let text = Save::of(run.session.world(), "", 0).to_text();
        let (save, config) = valid(|found| Save::read(&source(&text), found));
        resume(run.session.world_mut(), &config, save.state);
        for _ in 0..2 {
            assert_eq!(ground(&mut run), "...#.");
            run.session.step(Some(Order::Leave));
        }
        travel(&mut run, TravelOrder::GoTo(EAST));
        assert_eq!(ground(&mut run), if is_shared { "...#." } else { ".~~#." });
    }
}
