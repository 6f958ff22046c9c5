//! What tests are made of: a situation is drawn or written, and the real plugins are driven.

mod mutations;

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub(crate) use self::mutations::mutations;
use crate::campaign::{Bot, Order, Session, Style};
use crate::content::{Content, Diagnostics, Level, Loaded, Scenario, Source, WorldMap};
use crate::grid::Cell;
use crate::site::{Site, SiteOrder};
use crate::step::Ticks;
use crate::tactics::{
    BattleOrder, Battlefield, Controls, Errand, Outcome, Phase, Refusal, Unit, UnitId,
};

/// The embedded assets, with nothing on disk overriding them.
pub(crate) fn content() -> Arc<Content> {
    static CONTENT: LazyLock<Arc<Content>> =
        LazyLock::new(|| Arc::new(valid(|found| Content::load(&[], found))));
    CONTENT.clone()
}

/// Property tests try the same cases every time.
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

pub(crate) fn open(path: &Path) -> Loaded {
    valid(|found| Loaded::open(path, found))
}

/// Lets the bot play that many steps.
pub(crate) fn play_on(session: &mut Session, steps: usize) {
    let mut bot = Bot::new(Style::Fight, 1);
    for _ in 0..steps {
        session.step(bot.next_order(session.world()));
    }
}

pub(crate) fn valid<T>(load: impl FnOnce(&mut Diagnostics) -> Option<T>) -> T {
    let mut found = Diagnostics::default();
    load(&mut found).unwrap_or_else(|| panic!("{found}"))
}

pub(crate) fn loaded(content: Arc<Content>, scenario: Scenario) -> Loaded {
    Loaded::new(content, scenario, "test.ron".as_ref())
}

pub(crate) fn source(text: &str) -> Source {
    Source::decode("test.ron", text.as_bytes()).unwrap()
}

pub(crate) fn level(text: &str) -> Arc<Level> {
    Arc::new(valid(|found| Level::read(&source(text), &content(), found)))
}

/// Whatever level it names is `every_level`.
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

pub(crate) struct Battle {
    pub session: Session,
}

impl Battle {
    pub fn from_text(text: &str) -> Self {
        Self::new(loaded(content(), Scenario::Level(level(text))))
    }

    pub fn with_assets(files: &[(&str, &str)], text: &str) -> Self {
        let content = valid(|found| with_assets(files, found));
        let level = valid(|found| Level::read(&source(text), &content, found));
        Self::new(loaded(content.into(), Scenario::Level(level.into())))
    }

    /// A picture, in a level that has further fields.
    pub fn with_fields(picture: &str, fields: &str) -> Self {
        Self::from_text(&Self::level_text(picture, fields))
    }

    pub fn new(loaded: Loaded) -> Self {
        let mut session = Session::new(&loaded, 1);
        session.step(None);
        Self { session }
    }

    pub fn from_picture(picture: &str) -> Self {
        Self::from_text(&Self::level_text(picture, ""))
    }

    /// Terrain as in a level; a digit is floor of that height. Units stand on floor as high as the
    /// cell to their left: `W`arden, `R`eaver, `E`mber, `G`ale, `d`raugr, `w`olf, `X` a wight, `a`rcher, `J`ötunn, and `z` a sleeping
    /// draugr. `B` is a draugr that is listed first, and so leads. Heroes are too sturdy to fall.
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

    /// For the first hero. In real time it runs until the hero is there, or has stopped.
    pub fn walk(&mut self, x: i32, y: i32) -> Result<Vec<Outcome>, Refusal> {
        let (unit, cell) = (UnitId(0), Cell::new(x, y));
        if self.field().phase == Phase::Live {
            return self.send(Errand::WalkTo(cell));
        }
        self.order(BattleOrder::Move {
            unit,
            via: vec![cell],
        })
    }

    /// Sends the first hero, and runs until its errand is over.
    pub fn send(&mut self, errand: Errand) -> Result<Vec<Outcome>, Refusal> {
        let unit = UnitId(0);
        let mut outcomes = self.order(BattleOrder::Send { unit, errand })?;
        for _ in 0..Ticks::rounds(100).0 {
            if self.field()[unit].motion.errand.is_none() || self.field().phase != Phase::Live {
                return Ok(outcomes);
            }
            outcomes.extend(self.session.step(None));
        }
        panic!("the errand never ended");
    }

    /// The first hero holds these down from now on. It takes a step.
    pub fn steer(&mut self, controls: Controls) -> Vec<Outcome> {
        self.order(BattleOrder::Steer {
            unit: UnitId(0),
            controls,
        })
        .unwrap()
    }

    /// Runs until something holds, and gives the outcomes on the way.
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

    /// A level that asks nothing, with the first hero leading.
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

    /// The first hero is asked to use a thing. Runs until whoever goes has done so, or given up.
    pub fn use_thing(&mut self, thing: usize) -> Vec<Outcome> {
        let mut outcomes = self.site_order(SiteOrder::Use {
            unit: UnitId(0),
            thing,
        });
        for _ in 0..Ticks::rounds(40).0 {
            let is_sent =
                |field: &Battlefield| field.heroes().any(|hero| hero.motion.errand.is_some());
            if self.session.field().is_some_and(is_sent) {
                outcomes.extend(self.session.step(None));
            }
        }
        outcomes
    }

    pub fn tick(&mut self, ticks: u32) -> Vec<Outcome> {
        (0..ticks).flat_map(|_| self.session.step(None)).collect()
    }

    /// For the first hero that knows the skill.
    pub fn use_skill(&mut self, skill: &str, x: i32, y: i32) -> Result<Vec<Outcome>, Refusal> {
        let knows = |hero: &&Unit| hero.skills.iter().any(|known| known.id == skill.into());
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

    /// Lets that many rounds go by on whichever clock runs, and gives the outcomes of the last.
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

    /// The same, with the outcomes of them all.
    pub fn watch_rounds(&mut self, rounds: u32) -> Vec<Outcome> {
        (0..rounds).flat_map(|_| self.pass_rounds(1)).collect()
    }

    /// The melee blows that the first hero takes in the last of that many rounds.
    pub fn blows_after(&mut self, rounds: u32) -> usize {
        let on_first_hero = |outcome: &&Outcome| matches!(outcome, Outcome::UsedSkill { targets, melee: true, .. } if targets[0].0 == UnitId(0));
        self.pass_rounds(rounds)
            .iter()
            .filter(on_first_hero)
            .count()
    }
}
