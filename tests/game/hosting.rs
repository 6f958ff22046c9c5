//! The library, as another Bevy app uses it.

use std::fs;

use barrowmarch::grid::Cell;
use barrowmarch::{
    Battle, BattleMessage, EnemyAiPlugin, Game, OverworldPlugin, SimulationPlugin, Step,
    TacticsPlugin, Travel, TravelMessage, Verdict,
};
use bevy::app::Plugins;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use crate::in_project;

#[test]
fn a_host_moves_a_hero_is_told_of_a_refusal_and_sees_the_horde_answer() {
    let mut app = App::new();
    let world = app.add_plugins(SimulationPlugin).world_mut();
    let cells =
        |battle: Option<Battle>| battle.map(|it| Vec::from_iter(it.fighters().map(|it| it.cell)));
    assert_eq!(world.run_system_cached(cells).unwrap(), None);

    Game::open(in_project("examples/skirmish.level.ron"))
        .unwrap()
        .start(world);
    let before = world.run_system_cached(cells).unwrap().unwrap();
    let give_orders = |mut battle: Battle| {
        let hero = battle.fighters().next().unwrap().id;
        let refusal = battle.walk(hero, Cell::new(0, 0)).unwrap_err();
        assert_eq!(refusal.to_string(), "Nowhere to stand there");
        battle.walk(hero, Cell::new(2, 3)).unwrap();
        battle.end_turn().unwrap();
    };
    world.run_system_cached(give_orders).unwrap();
    (0..3).for_each(|_| world.run_schedule(Step));

    let after = world.run_system_cached(cells).unwrap().unwrap();
    assert_eq!(after[0], Cell::new(2, 3));
    assert_ne!(after[1..], before[1..]);
    let turn = |battle: Battle| (battle.round(), battle.is_partys_turn(), battle.verdict());
    assert_eq!(world.run_system_cached(turn).unwrap(), (2, true, None));
}

#[test]
fn a_host_is_told_what_ending_the_turn_would_cost() {
    let mut host = Host::new(SimulationPlugin, &small_world());
    let mut forecaster = barrowmarch::Forecaster::default();
    assert_eq!(forecaster.wounds(host.0.world(), None), None);
    host.run(|mut travel: Travel| travel.go_to("barrow").unwrap());
    host.step::<BattleMessage>(200);
    let forecast = loop {
        match forecaster.wounds(host.0.world(), None) {
            Some(wounds) => break wounds,
            None => std::thread::yield_now(),
        }
    };
    host.run(|mut battle: Battle| battle.end_turn().unwrap());
    let wound = |message| match message {
        BattleMessage::Damaged { unit, amount, .. } => Some((unit, amount)),
        _ => None,
    };
    let wounds: Vec<_> = host.step(3).into_iter().filter_map(wound).collect();
    assert_eq!((wounds.len(), &wounds), (1, &Vec::from_iter(forecast)));
}

#[test]
fn a_file_of_the_wrong_sort_or_a_missing_one_is_refused_in_words() {
    for (path, words) in [
        ("builtin:march", "is a world"),
        ("none.level.ron", "no such file"),
    ] {
        let error = Game::open(path).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let error = Game::open_world("builtin:ford", 1).unwrap_err().to_string();
    assert!(error.contains("is a level"), "{error}");
}

/// Returns a world with an ambush half way to its one site. Each battle is one draugr, beside the
/// warden.
fn small_world() -> Game {
    let folder = tempfile::tempdir().unwrap();
    let world = r#"(start: "home", party: ["warden"],
        locations: [(id: "home", at: (0, 0)), (id: "barrow", at: (20, 0), level: "a")],
        roads: [(from: "home", to: "barrow", encounters: [Placed(at: 0.5, level: "a")])])"#;
    let level = r#"(name: "Yard", map: ["..Wd"],
        legend: {'W': "warden", 'd': (kind: "draugr", alert: true)})"#;
    fs::write(folder.path().join("a.world.ron"), world).unwrap();
    fs::write(folder.path().join("a.level.ron"), level).unwrap();
    Game::open_world(folder.path(), 1).unwrap()
}

struct Host(App);

impl Host {
    fn new<M>(plugins: impl Plugins<M>, game: &Game) -> Self {
        let mut app = App::new();
        game.start(app.add_plugins(plugins).world_mut());
        Self(app)
    }

    fn run<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.0.world_mut().run_system_once(system).unwrap()
    }

    /// Runs some steps, and takes the messages of one type that are then waiting.
    fn step<M: Message>(&mut self, steps: u32) -> Vec<M> {
        let world = self.0.world_mut();
        (0..steps).for_each(|_| world.run_schedule(Step));
        world.resource_mut::<Messages<M>>().drain().collect()
    }

    fn win_and_leave(&mut self) -> Vec<BattleMessage> {
        self.run(|mut battle: Battle| {
            assert!(battle.leave().is_err());
            let hero = battle.fighters().next().unwrap().id;
            battle.use_skill(hero, "strike", Cell::new(3, 0)).unwrap();
        });
        self.0.world_mut().run_schedule(Step);
        self.run(|mut battle: Battle, travel: Travel| {
            assert!(!travel.is_idle());
            battle.leave().unwrap();
        });
        self.step(1)
    }
}

#[test]
fn a_host_travels_a_world_fights_its_battles_and_reads_what_happened() {
    let mut host = Host::new(
        (EnemyAiPlugin, TacticsPlugin, OverworldPlugin),
        &small_world(),
    );
    host.run(|mut travel: Travel| {
        let typo = travel.go_to("barow").unwrap_err().to_string();
        assert_eq!(typo, "unknown location `barow`; did you mean `barrow`?");
        assert!(travel.enter_site().is_err() && travel.stop().is_err());
        travel.go_to("barrow").unwrap();
    });
    let on_the_road = host.step::<TravelMessage>(200);
    assert!(matches!(&on_the_road[..], [TravelMessage::Ambushed { level, .. }] if level == "Yard"));

    let fought = host.win_and_leave();
    assert!(
        matches!(
            &fought[..],
            [
                BattleMessage::Began,
                BattleMessage::SkillUsed {
                    aim: Cell { x: 3, y: 0 },
                    ..
                },
                BattleMessage::Damaged { amount: 1.., .. },
                BattleMessage::Died { .. },
                BattleMessage::Ended(Verdict::Victory),
            ]
        ),
        "{fought:?}"
    );

    host.run(|mut travel: Travel| travel.go_to("barrow").unwrap());
    let arrival = host.step::<TravelMessage>(200);
    assert!(
        matches!(&arrival[..], [TravelMessage::Arrived { location, .. }] if location == "barrow")
    );
    host.run(|mut travel: Travel| travel.enter_site().unwrap());
    assert_eq!(host.step::<BattleMessage>(1), [BattleMessage::Began]);
    host.win_and_leave();
    assert!(
        host.run(|travel: Travel| travel.is_won()
            && !travel.destinations().any(|it| it.is_uncleared_site))
    );
}

#[test]
fn with_the_overworld_alone_an_ambush_only_stops_the_party() {
    let mut host = Host::new(OverworldPlugin, &small_world());
    for (position, location) in [(10.0, None), (20.0, Some("barrow"))] {
        host.run(|mut travel: Travel| travel.go_to("barrow").unwrap());
        assert_eq!(host.step::<TravelMessage>(200).len(), 1);
        host.run(move |travel: Travel, battle: Option<Battle>| {
            assert!(travel.is_idle() && battle.is_none());
            assert_eq!(
                (travel.position().x.round(), travel.location()),
                (position, location)
            );
        });
    }
    host.run(|mut travel: Travel| {
        assert!(
            travel
                .enter_site()
                .unwrap_err()
                .to_string()
                .contains("TacticsPlugin")
        );
        travel.camp().unwrap();
    });
    assert_eq!(host.step::<TravelMessage>(200), [TravelMessage::Rested]);
}

#[test]
fn enemies_act_only_with_their_own_plugin() {
    let level = Game::open(in_project("examples/skirmish.level.ron")).unwrap();
    let horde_moves = |mut host: Host| {
        host.run(|mut battle: Battle| battle.end_turn().unwrap());
        let messages = host.step::<BattleMessage>(3);
        assert!(matches!(
            messages.last(),
            Some(BattleMessage::RoundBegan { round: 2, .. })
        ));
        messages
            .iter()
            .any(|it| matches!(it, BattleMessage::Moved { .. }))
    };
    assert!(!horde_moves(Host::new(TacticsPlugin, &level)));
    assert!(horde_moves(Host::new(
        (TacticsPlugin, EnemyAiPlugin),
        &level
    )));
}

#[test]
fn a_host_that_never_ends_a_frame_is_not_left_with_every_message() {
    let level = Game::open(in_project("examples/skirmish.level.ron")).unwrap();
    let unread_after = |steps| Host::new(SimulationPlugin, &level).step::<BattleMessage>(steps);
    assert_eq!(unread_after(1000), [BattleMessage::Began]);
    assert_eq!(unread_after(2000), []);
}
