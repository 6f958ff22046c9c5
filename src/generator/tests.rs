//! Generated marches and battles are sound, and follow their seeds.

use std::collections::BTreeSet;

use bevy::math::IVec2;

use super::ground::Ground;
use super::layout::Layout;
use super::vetting::{try_odds, vet};
use super::*;
use crate::content::{Diagnostics, LoadedScenario, Piece, PieceRole, Scenario};
use crate::grid::Cell;
use crate::lint;
use crate::tactics::BattleOrder;
use crate::testing::{TestGame, content, level, loaded, with_assets};

fn march(seed: u64) -> Vec<GeneratedFile> {
    Generator::new(content(), GeneratorOptions::of_seed(seed))
        .unwrap()
        .march()
        .unwrap()
}

#[test]
fn a_march_is_set_by_its_seed_and_passes_check() {
    let texts = |seed| BTreeSet::from_iter(march(seed).into_iter().map(|file| file.text));
    assert_eq!(march(1), march(1));
    assert!(texts(1).is_disjoint(&texts(2)));
    for seed in 0..4 {
        let (folder, mut found) = (tempfile::tempdir().unwrap(), Diagnostics::default());
        for file in march(seed) {
            std::fs::write(folder.path().join(file.name), file.text).unwrap();
        }
        let loaded = LoadedScenario::open(&folder.path().join("march.world.ron"), &mut found);
        loaded.inspect(|loaded| lint::check(loaded, &mut found));
        assert_eq!(found.to_string(), "", "seed {seed}");
    }
}

#[test]
fn a_party_is_four_different_heroes() {
    let party = |names: &str| {
        let heroes: Vec<_> = names.split(' ').map(Id::from).collect();
        Generator::new(
            content(),
            GeneratorOptions {
                heroes,
                ..GeneratorOptions::of_seed(1)
            },
        )
        .map(|it| inline(&it.party))
    };
    assert_eq!(
        party("gale hunter warden rowan").unwrap(),
        r#"["warden", "hunter", "rowan", "gale"]"#
    );
    assert!(
        party("gale hunter warden rowen")
            .unwrap_err()
            .contains("did you mean `rowan`")
    );
    for wrong in [
        "gale",
        "gale gale warden rowan",
        "gale hunter warden rowan ember",
        "gale hunter warden wolf",
    ] {
        assert!(party(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_battle_with_no_cover_or_no_way_across_is_refused() {
    let vetted = |row: &str, rows: usize| {
        let open = format!("{} ", row.replace(['W', 'd'], ".")).repeat(rows);
        let text = TestGame::level_text(&format!("{open}{row} {open}"), "");
        vet(&text, &[Cell::new(row.len() as i32 - 1, 0)], &content()).map(drop)
    };
    assert_eq!(vetted("........W........d", 0), Ok(()));
    assert!(
        vetted("........W........d", 8)
            .unwrap_err()
            .contains("worth choosing")
    );
    assert!(
        vetted("........W...d~~...", 0)
            .unwrap_err()
            .contains("no way")
    );
}

#[test]
fn a_battle_that_is_hopeless_or_harmless_is_refused() {
    let tried = |health: u32| {
        let text = format!(
            r#"(map: ["...."], party: [(kind: "warden", at: (0, 0), health: {health})],
            enemies: [(kind: "draugr", at: (1, 0), alert: true)])"#
        );
        let battle = loaded(content(), Scenario::Level(level(&text)));
        try_odds(&mut HeadlessSession::idle(), &battle, (3, 12))
    };
    assert_eq!(tried(12), Ok(()));
    assert!(tried(1).unwrap_err().contains("before round 3"));
    assert!(tried(999).unwrap_err().contains("not beaten by round 12"));
}

#[test]
fn other_heroes_and_another_winter_keep_a_seeds_roads() {
    let roads = |options| {
        let files = Generator::new(content(), options).unwrap().march().unwrap();
        let lines = files.last().unwrap().text.lines();
        Vec::from_iter(
            lines
                .filter(|line| line.contains("via:"))
                .map(str::to_owned),
        )
    };
    let other = GeneratorOptions {
        heroes: ["rowan", "hunter", "ember", "reaver"].map(Id::from).into(),
        winter: "fimbul".into(),
        ..GeneratorOptions::of_seed(5)
    };
    let usual = roads(GeneratorOptions::of_seed(5));
    assert_eq!((usual.len(), &usual), (30, &roads(other)));
}

#[test]
fn a_mistake_in_a_piece_is_named() {
    for (first_row, expected) in [
        ("PPPG.F", "lacks a `P`"),
        ("PPPPGFX", "no use for this `X`"),
    ] {
        let rest = format!("{:?},", ".".repeat(first_row.len())).repeat(12);
        let piece = format!(r#"(id: "a", is: Camp, names: ["A"], map: [{first_row:?}, {rest}])"#);
        let mut found = Diagnostics::default();
        assert!(with_assets(&[("a.piece.ron", &piece)], &mut found).is_none());
        assert!(found.to_string().contains(expected), "{found}");
    }
}

#[test]
fn no_champion_bears_a_banner_that_would_have_to_fall() {
    let mut generator = Generator::new(content(), GeneratorOptions::of_seed(1)).unwrap();
    let mut battle = TestGame::from_text(&generator.level().unwrap());
    battle.order(BattleOrder::EndDeployment).unwrap();
    battle.pass_rounds(3);
    assert!(!battle.labelled("champion").banner);
}

#[test]
fn every_piece_keeps_its_markers_however_it_is_laid() {
    let content = content();
    let of = |role| Vec::from_iter(content.pieces.iter().filter(|it| it.is == role));
    let roles = [
        PieceRole::Camp,
        PieceRole::Crossing,
        PieceRole::Lane,
        PieceRole::Field,
    ]
    .map(of);
    let (mut rng, mut shapes) = (Xoshiro256PlusPlus::seed_from_u64(1), BTreeSet::new());
    for i in 0..200 {
        let [camp, crossing, lane, field] = roles.each_ref().map(|all| [all[i % all.len()]]);
        let lanes = [lane[0], roles[2][i / 7 % roles[2].len()]];
        let middle = if i % 2 == 0 { &lanes[..] } else { &crossing };
        let rear = (i % 5 == 0).then_some(field[0]);
        let layout = Layout {
            camp: camp[0],
            crossing: middle.to_vec(),
            field: field[0],
            rear,
            borders: [i % 3, i / 3 % 3].map(|it| [Some('~'), Some('_'), None][it]),
        };
        let ground = Ground::of(&layout, &mut rng);
        let [first, second] = ground.entries().map(|it| it.x > ground.at(Piece::GOAL).x);
        assert_eq!(first != second, rear.is_some());
        assert_eq!(ground.all(Piece::HERO).len(), PARTY_SIZE);
        for marker in [Piece::GOAL, Piece::FLANK, Piece::LEADER, Piece::EXIT] {
            assert_eq!(ground.all(marker).len(), 1, "{marker}");
        }
        let boss = ground.at(Piece::LEADER);
        let distance = |cell: Cell| boss.x.abs_diff(cell.x);
        assert!(
            ground
                .all(Piece::HERO)
                .is_sorted_by_key(|&cell| distance(cell))
        );
        let widths = [camp[0], middle[0], field[0]].into_iter().chain(rear);
        let is_turned = ground.map[0].len() != widths.map(Piece::width).sum::<usize>();
        let has_a_shore = ground.map[0].chars().all(|it| it == '~');
        shapes.insert((boss.x > ground.at(Piece::GOAL).x, is_turned, has_a_shore));
    }
    // A map runs either way, with its camp turned or not, and with a border or none.
    assert_eq!(shapes.len(), 8);
}

#[test]
fn a_giant_gets_a_used_crossing_when_every_fresh_one_bars_it() {
    let content = content();
    let plan = battle::BattlePlan {
        region: &content.regions[&Id::from("ice")],
        mission: &content.missions[&Id::from("boss")],
        strength: 255,
        reward: Vec::new(),
        is_a_site: true,
    };
    // The bridge is one cell wide, and so are the planks and the stones.
    let narrow = ["bridge", "lane_planks", "lane_stones"].map(Id::from);
    let used = content.pieces.iter().map(|it| it.id.clone());
    let made = battle::Signature {
        name: String::new(),
        layout: used.filter(|id| !narrow.contains(id)).collect(),
    };
    let mut generator = Generator::new(content.clone(), GeneratorOptions::of_seed(1)).unwrap();
    let battle = generator.battle(&plan, &mut vec![made]).unwrap();
    let fresh = narrow
        .iter()
        .filter(|id| battle.signature.layout.contains(id));
    assert!(fresh.count() < battle.signature.layout.len() - 1);
}

#[test]
fn no_map_has_both_water_and_a_chasm() {
    let content = content();
    let mut generator = Generator::new(content.clone(), GeneratorOptions::of_seed(1)).unwrap();
    let mut seen = BTreeSet::new();
    for region in content.regions.iter() {
        for mission in content.missions.iter() {
            let plan = battle::BattlePlan {
                region,
                mission,
                strength: 100,
                reward: Vec::new(),
                is_a_site: true,
            };
            for _ in 0..10 {
                let layout = generator.layout(&content, &plan, &[]).unwrap();
                let map = Ground::of(&layout, &mut generator.rng).map.concat();
                seen.insert(['~', '_'].map(|glyph| map.contains(glyph)));
            }
        }
    }
    let expected = [[false, false], [false, true], [true, false]];
    assert_eq!(seen, expected.into());
}

#[test]
fn the_hills_of_the_pieces_have_broad_tiers() {
    for piece in content().pieces.iter() {
        // A piece's edges are repeated beyond it.
        let size = IVec2::new(piece.width() as i32, piece.heights.len().max(1) as i32);
        let height = |at: Cell| {
            let at = IVec2::new(at.x, at.y).clamp(IVec2::ZERO, size - 1);
            piece.heights.get(at.y as usize)?.chars().nth(at.x as usize)
        };
        let is_narrow = |&at: &Cell| {
            let mut squares = Cell::new(at.x - 1, at.y - 1).footprint(2);
            height(at) > Some('0')
                && !squares.any(|corner| corner.footprint(2).all(|it| height(it) == height(at)))
        };
        // Only stairs are narrow, since a tier of one cell's width is drawn as a crease.
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| Cell::new(x, y)));
        let narrow = cells.filter(is_narrow).count();
        assert!(narrow <= 4, "{}: {narrow}", piece.id);
    }
}
