//! Test helpers: a situation is drawn or written, and the real plugins are driven.

mod mutations;
pub(crate) mod random_play;

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub(crate) use self::mutations::mutations;
use crate::campaign::{Bot, BotStyle, HeadlessSession, Order};
use crate::content::{
    Content, Diagnostics, GameContent, Level, LoadedScenario, Scenario, Source, WorldMap,
};
use crate::grid::Cell;
use crate::site::{Site, SiteOrder};
use crate::step::Ticks;
use crate::tactics::{
    BattleOrder, Battlefield, Controls, Outcome, Phase, Refusal, StandingOrder, Unit, UnitId,
};

/// The embedded assets, with nothing on disk overriding them.
pub(crate) fn content() -> Arc<Content> {
    static CONTENT: LazyLock<Arc<Content>> =
        LazyLock::new(|| Arc::new(valid(|found| Content::load(&[], found))));
    CONTENT.clone()
}

/// Configures a property test to try the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The embedded assets, and these files as if they lay under `assets/`.
pub(crate) fn with_assets(files: &[(&str, &str)], found: &mut Diagnostics) -> Option<Content> {
    let root = folder(&[]);
    write_all(&root.path().join("assets"), files);
    Content::load(&[root.path().to_owned()], found)
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    write_all(root.path(), files);
    root
}

fn write_all(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

pub(crate) fn open(path: &Path) -> LoadedScenario {
    valid(|found| LoadedScenario::open(path, found))
}

/// Lets the bot play that many steps.
pub(crate) fn play_on(session: &mut HeadlessSession, steps: usize) {
    let mut bot = Bot::new(BotStyle::Fight, 1);
    for _ in 0..steps {
        session.step(bot.next_order(session.world()));
    }
}

pub(crate) fn valid<T>(load: impl FnOnce(&mut Diagnostics) -> Option<T>) -> T {
    let mut found = Diagnostics::default();
    load(&mut found).unwrap_or_else(|| panic!("{found}"))
}

pub(crate) fn loaded(content: Arc<Content>, scenario: Scenario) -> LoadedScenario {
    LoadedScenario::new(content, scenario, "test.ron".as_ref())
}

pub(crate) fn source(text: &str) -> Source {
    Source::decode("test.ron", text.as_bytes()).unwrap()
}

/// Returns the units that reacted, in their order.
pub(crate) fn reactors(outcomes: &[Outcome]) -> Vec<UnitId> {
    let reactor = |outcome: &Outcome| match *outcome {
        Outcome::Reacted { unit, .. } => Some(unit),
        _ => None,
    };
    outcomes.iter().filter_map(reactor).collect()
}

pub(crate) fn level(text: &str) -> Arc<Level> {
    Arc::new(valid(|found| Level::read(&source(text), &content(), found)))
}

/// Reads a world in which every level name leads to `every_level`.
pub(crate) fn world(text: &str, every_level: &str) -> Arc<WorldMap> {
    let level = level(every_level);
    Arc::new(valid(|found| {
        WorldMap::read(
            &source(text),
            &content(),
            &mut |_, _| Ok(Some(level.clone())),
            found,
        )
    }))
}

pub(crate) struct TestGame {
    pub session: HeadlessSession,
}

impl TestGame {
    pub fn from_text(text: &str) -> Self {
        Self::new(loaded(content(), Scenario::Level(level(text))))
    }

    pub fn with_assets(files: &[(&str, &str)], text: &str) -> Self {
        let content = valid(|found| with_assets(files, found));
        let level = valid(|found| Level::read(&source(text), &content, found));
        Self::new(loaded(content.into(), Scenario::Level(level.into())))
    }

    /// Makes a battle from a picture, in a level that has further fields.
    pub fn with_fields(picture: &str, fields: &str) -> Self {
        Self::from_text(&Self::level_text(picture, fields))
    }

    /// Makes a battle from a picture and further fields, with further assets.
    pub fn with_assets_and_fields(files: &[(&str, &str)], picture: &str, fields: &str) -> Self {
        Self::with_assets(files, &Self::level_text(picture, fields))
    }

    pub fn new(loaded: LoadedScenario) -> Self {
        let mut session = HeadlessSession::new(&loaded, 1);
        session.step(None);
        Self { session }
    }

    pub fn from_picture(picture: &str) -> Self {
        Self::from_text(&Self::level_text(picture, ""))
    }

    /// Writes a level from a picture. Terrain is as in a level, and a digit is floor of that
    /// height. Units stand on floor as high as the cell to their left: `W`arden, `R`eaver, `E`mber,
    /// `G`ale, `H`unter, the `T`ree sprite, `d`raugr, `w`olf, `X` a wight, `a`rcher, `J`ötunn, and `z` a sleeping draugr. `B` is
    /// a draugr that is listed first, and so leads. Heroes are too sturdy to die.
    pub fn level_text(picture: &str, further_fields: &str) -> String {
        let (mut map, mut heights, mut party, mut enemies) =
            (String::new(), String::new(), String::new(), String::new());
        for (y, row) in picture.split_whitespace().enumerate() {
            let (mut terrain, mut levels, mut height) = (String::new(), String::new(), '0');
            for (x, glyph) in row.chars().enumerate() {
                height = if glyph.is_ascii_digit() {
                    glyph
                } else if glyph.is_alphabetic() {
                    height
                } else {
                    '0'
                };
                terrain.push(if glyph.is_alphanumeric() { '.' } else { glyph });
                levels.push(height);
                let hero = |kind| format!("(kind: \"{kind}\", at: ({x}, {y}), health: 1000),");
                let enemy = |kind| {
                    format!(
                        "(kind: \"{kind}\", at: ({x}, {y}), alert: {}),",
                        glyph != 'z'
                    )
                };
                match glyph {
                    'W' => party += &hero("warden"),
                    'R' => party += &hero("reaver"),
                    'E' => party += &hero("ember"),
                    'G' => party += &hero("gale"),
                    'H' => party += &hero("hunter"),
                    'T' => party += &hero("rowan"),
                    'B' => enemies.insert_str(0, &enemy("draugr")),
                    'd' | 'z' => enemies += &enemy("draugr"),
                    'w' => enemies += &enemy("wolf"),
                    'X' => enemies += &enemy("wight"),
                    'a' => enemies += &enemy("archer"),
                    'J' => enemies += &enemy("jotunn"),
                    _ => {}
                }
            }
            map += &format!("\"{terrain}\",");
            heights += &format!("\"{levels}\",");
        }
        format!(
            "Level(map: [{map}], heights: [{heights}], party: [{party}], enemies: [{enemies}], {further_fields})"
        )
    }

    pub fn field(&self) -> &Battlefield {
        self.session.field().unwrap()
    }

    pub fn content(&self) -> &Content {
        self.session.world().resource::<GameContent>()
    }

    /// Returns the skills that a unit knows, each with its uses left.
    pub fn skills_of(&self, id: UnitId) -> Vec<(&str, Option<u32>)> {
        let (unit, content) = (&self.field()[id], self.content());
        let known = unit.known_skills(content).iter();
        known
            .map(|skill| (skill.as_str(), unit.uses_left(skill, content)))
            .collect()
    }

    pub fn edit(&mut self, id: UnitId, change: impl FnOnce(&mut Unit)) {
        change(&mut self.session.world_mut().resource_mut::<Battlefield>()[id]);
    }

    pub fn at(&self, x: i32, y: i32) -> UnitId {
        self.field()
            .unit_at(Cell::new(x, y))
            .expect("nobody stands there")
            .id
    }

    pub fn cell_of(&self, id: UnitId) -> (i32, i32) {
        self.field()[id].cell().into()
    }

    /// Returns the first unit whose entry has this `id`.
    pub fn labelled(&self, label: &str) -> &Unit {
        self.field().labelled(&label.into()).next().unwrap()
    }

    pub fn health_lost(&self, id: UnitId) -> u32 {
        self.field()[id].max_health - self.field()[id].health
    }

    pub fn order(&mut self, order: BattleOrder) -> Result<Vec<Outcome>, Refusal> {
        let outcomes = self.session.step(Some(Order::Battle(order)));
        match outcomes.first() {
            Some(&Outcome::Refused(refusal)) => Err(refusal),
            _ => Ok(outcomes),
        }
    }

    /// Walks the first hero to a cell. In real time it runs until the hero is there, or has
    /// stopped.
    pub fn walk(&mut self, x: i32, y: i32) -> Result<Vec<Outcome>, Refusal> {
        let (unit, cell) = (UnitId(0), Cell::new(x, y));
        if self.field().phase == Phase::Live {
            return self.send(StandingOrder::WalkTo(cell));
        }
        self.order(BattleOrder::Move {
            unit,
            via: vec![cell],
        })
    }

    /// Sends the first hero towards a cell in real time, and runs only that step.
    pub fn set_out(&mut self, x: i32, y: i32) {
        let order = StandingOrder::WalkTo(Cell::new(x, y));
        self.order(BattleOrder::GiveStandingOrder {
            unit: UnitId(0),
            order,
        })
        .unwrap();
    }

    /// Gives the first hero a standing order, and runs until that is over.
    pub fn send(&mut self, order: StandingOrder) -> Result<Vec<Outcome>, Refusal> {
        let unit = UnitId(0);
        let mut outcomes = self.order(BattleOrder::GiveStandingOrder { unit, order })?;
        for _ in 0..Ticks::rounds(100).0 {
            if self.field()[unit].motion.standing_order.is_none()
                || self.field().phase != Phase::Live
            {
                return Ok(outcomes);
            }
            outcomes.extend(self.session.step(None));
        }
        panic!("the errand never ended");
    }

    /// Sets the first hero's controls, and runs one step.
    pub fn steer(&mut self, controls: Controls) -> Vec<Outcome> {
        self.order(BattleOrder::Steer {
            unit: UnitId(0),
            controls,
        })
        .unwrap()
    }

    /// Runs until `holds` is true, and returns the outcomes on the way.
    pub fn until(&mut self, holds: impl Fn(&Battlefield) -> bool) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for _ in 0..Ticks::rounds(40).0 {
            if holds(self.field()) {
                return outcomes;
            }
            outcomes.extend(self.session.step(None));
        }
        panic!(
            "it never came about: {:?}",
            self.field().heroes().map(Unit::cell).collect::<Vec<_>>()
        );
    }

    /// Makes a level with no objective, with the first hero leading.
    pub fn roaming(picture: &str, fields: &str) -> Self {
        let mut battle = Self::with_fields(picture, &format!("objective: Roam, {fields}"));
        battle.order(BattleOrder::Lead(UnitId(0))).unwrap();
        battle
    }

    pub fn site(&self) -> &Site {
        self.session.world().resource()
    }

    pub fn site_order(&mut self, order: SiteOrder) -> Vec<Outcome> {
        self.session.step(Some(Order::Site(order)))
    }

    /// Asks the first hero to use an interactable, and runs until whoever goes has done so or given
    /// up.
    pub fn use_thing(&mut self, thing: usize) -> Vec<Outcome> {
        let mut outcomes = self.site_order(SiteOrder::Use {
            unit: UnitId(0),
            thing,
        });
        for _ in 0..Ticks::rounds(40).0 {
            let is_sent = |field: &Battlefield| {
                field
                    .heroes()
                    .any(|hero| hero.motion.standing_order.is_some())
            };
            if self.session.field().is_some_and(is_sent) {
                outcomes.extend(self.session.step(None));
            }
        }
        outcomes
    }

    pub fn tick(&mut self, ticks: u32) -> Vec<Outcome> {
        (0..ticks).flat_map(|_| self.session.step(None)).collect()
    }

    /// Uses a skill with the first hero that knows it.
    pub fn use_skill(&mut self, skill: &str, x: i32, y: i32) -> Result<Vec<Outcome>, Refusal> {
        let knows = |hero: &&Unit| hero.knows(&skill.into(), self.content());
        let unit = self
            .field()
            .heroes()
            .find(knows)
            .expect("no hero knows it")
            .id;
        self.order(BattleOrder::UseSkill {
            unit,
            skill: skill.into(),
            aim: Cell::new(x, y),
        })
    }

    /// Lets `rounds` go by on whichever clock runs, and returns the outcomes of the last.
    pub fn pass_rounds(&mut self, rounds: u32) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for _ in 0..rounds {
            let round = self.field().round();
            outcomes = match self.field().phase {
                Phase::Party => self.order(BattleOrder::EndTurn).unwrap_or_default(),
                _ => Vec::new(),
            };
            while self.field().round() == round
                && !matches!(self.field().phase, Phase::Party | Phase::Over(_))
            {
                outcomes.extend(self.session.step(None));
            }
        }
        outcomes
    }

    /// Lets `rounds` go by, and returns the outcomes of them all.
    pub fn watch_rounds(&mut self, rounds: u32) -> Vec<Outcome> {
        (0..rounds).flat_map(|_| self.pass_rounds(1)).collect()
    }

    /// Lets `rounds` go by, and counts the melee attacks on the first hero in the last.
    pub fn attacks_after(&mut self, rounds: u32) -> usize {
        let on_first_hero = |outcome: &&Outcome| matches!(outcome, Outcome::UsedSkill { targets, melee: true, .. } if targets[0].0 == UnitId(0));
        self.pass_rounds(rounds)
            .iter()
            .filter(on_first_hero)
            .count()
    }
}
