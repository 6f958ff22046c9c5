//! `--record FILE.csv`: the party's and the battle's figures over time, for a spreadsheet.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use csv::{QuoteStyle, Writer, WriterBuilder};

use super::save::name_of_place;
use super::{Campaign, Fight, Setup, Stage};
use crate::content::{Rulebook, Side, limits};
use crate::overworld::{Journey, Navigation, Place};
use crate::step::{Step, StepSystems, TICKS_PER_SECOND};
use crate::tactics::{Battlefield, Phase, Verdict};

const COLUMNS: [&str; 15] = [
    "run",
    "seed",
    "seconds",
    "hours",
    "place",
    "moment",
    "round",
    "sites_cleared",
    "heroes_standing",
    "party_health",
    "party_max_health",
    "enemies_standing",
    "enemies_alert",
    "enemies_slain",
    "banners",
];
/// A smaller party leaves columns empty, so that its rows line up with the usual one's.
const LEAST_HERO_COLUMNS: usize = 4;

pub(super) fn plugin(app: &mut App) {
    let is_wanted = resource_exists::<Figures>.and_then(resource_exists::<Campaign>);
    app.add_systems(
        Step,
        write_row.run_if(is_wanted).in_set(StepSystems::Figures),
    );
}

#[derive(Resource)]
pub(crate) struct Figures {
    path: PathBuf,
    writer: Writer<File>,
    /// Fixed by the first row.
    hero_columns: Option<usize>,
    run: u32,
    steps: u64,
    last: Option<(&'static str, Option<u32>, Option<Place>)>,
    fault: Option<String>,
}

impl Figures {
    pub fn create(path: &Path) -> Result<Self, String> {
        // Without a byte-order mark, Excel takes the file for Windows-1252.
        let file = File::create(path)
            .and_then(|mut file| file.write_all("\u{feff}".as_bytes()).map(|()| file));
        let file = file.map_err(|error| cannot_write(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            writer: WriterBuilder::new()
                .quote_style(QuoteStyle::NonNumeric)
                .from_writer(file),
            hero_columns: None,
            run: 0,
            steps: 0,
            last: None,
            fault: None,
        })
    }

    pub(super) fn begin_run(&mut self) {
        (self.run, self.steps, self.last) = (self.run + 1, 0, None);
    }

    /// Why a row could not be written, if one could not since this was last asked.
    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    fn write(&mut self, row: Vec<String>, heroes: Vec<[String; 2]>) -> io::Result<()> {
        let columns = heroes.len().clamp(LEAST_HERO_COLUMNS, limits::HEROES);
        if self.hero_columns.is_none() {
            let heroes = (1..=columns).flat_map(|i| [format!("hero_{i}"), format!("health_{i}")]);
            self.writer
                .write_record(COLUMNS.map(String::from).into_iter().chain(heroes))?;
        }
        let columns = *self.hero_columns.get_or_insert(columns);
        let heroes = heroes
            .into_iter()
            .flatten()
            .chain(std::iter::repeat(String::new()));
        self.writer
            .write_record(row.into_iter().chain(heroes.take(2 * columns)))?;
        self.writer.flush()
    }
}

fn cannot_write(path: &Path, error: io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// A row for each round, and for each change in what the party is doing.
fn write_row(world: &mut World) {
    world.resource_scope(|world, mut figures: Mut<Figures>| {
        let (field, journey) = (
            world.get_resource::<Battlefield>(),
            world.get_resource::<Journey>(),
        );
        let stop = journey
            .map(|it| it.place)
            .filter(|it| matches!(it, Place::At(_)));
        let now = (moment(world), field.map(Battlefield::round), stop);
        if figures.last.replace(now) != Some(now) {
            let (row, heroes) = row(world, &figures);
            if let Err(error) = figures.write(row, heroes) {
                figures.fault = Some(cannot_write(&figures.path, error));
            }
        }
        figures.steps += 1;
    });
}

fn moment(world: &World) -> &'static str {
    let (stage, field) = (
        world.resource::<Campaign>().stage,
        world.get_resource::<Battlefield>(),
    );
    let navigation = world.get_resource::<Journey>().map(|it| it.navigation);
    match (
        stage,
        field.map(|field| (field.phase, field.is_anyone_alert())),
        navigation,
    ) {
        (Stage::Won, ..) => "won",
        (_, Some((Phase::Over(Verdict::Victory), _)), _) => "victory",
        (_, Some((Phase::Over(Verdict::Defeat), _)), _) => "defeat",
        (_, Some((Phase::Live, false)), _) => "exploring",
        (Stage::Battle(Fight::Ambush(_)), ..) => "ambush",
        (Stage::Battle(_), ..) => "battle",
        (.., Some(Navigation::PartyResting { .. })) => "camping",
        (.., Some(Navigation::OnLocation | Navigation::Stopped)) => "halted",
        _ => "travelling",
    }
}

/// In the order of [`COLUMNS`], and then each hero's name and health.
fn row(world: &World, figures: &Figures) -> (Vec<String>, Vec<[String; 2]>) {
    let (campaign, content) = (world.resource::<Campaign>(), world.resource::<Rulebook>());
    let field = world.get_resource::<Battlefield>();
    let party: Vec<_> = match field {
        Some(field) => field
            .party()
            .map(|it| (&it.kind, it.health, it.max_health))
            .collect(),
        None => {
            let heroes = campaign.party.iter();
            heroes
                .filter_map(|it| {
                    Some((
                        &it.kind,
                        it.health,
                        it.health.max(content.units.get(&it.kind)?.health),
                    ))
                })
                .collect()
        }
    };
    let in_battle =
        |count: fn(&Battlefield) -> usize| field.map_or(String::new(), |it| count(it).to_string());
    let hours = world
        .get_resource::<Journey>()
        .map(|it| format!("{:.2}", it.hours));
    let row = vec![
        figures.run.to_string(),
        world.resource::<Setup>().seed.to_string(),
        format!("{:.1}", figures.steps as f64 / f64::from(TICKS_PER_SECOND)),
        hours.unwrap_or_default(),
        as_text(&name_of_place(world)),
        moment(world).into(),
        in_battle(|field| field.round() as usize),
        campaign.cleared.len().to_string(),
        party.iter().filter(|hero| hero.1 > 0).count().to_string(),
        party.iter().map(|hero| hero.1).sum::<u32>().to_string(),
        party.iter().map(|hero| hero.2).sum::<u32>().to_string(),
        in_battle(|field| field.enemies().count()),
        in_battle(|field| field.enemies().filter(|enemy| enemy.alert).count()),
        in_battle(|field| {
            field
                .everyone()
                .iter()
                .filter(|it| it.side == Side::Enemy && !it.is_standing())
                .count()
        }),
        in_battle(|field| field.enemies().filter(|enemy| enemy.banner).count()),
    ];
    let hero =
        |(kind, health, _): (_, u32, _)| [as_text(&content.units[kind].name), health.to_string()];
    (row, party.into_iter().map(hero).collect())
}

/// Whatever does not begin with a letter gets the apostrophe that spreadsheets take to mean text, and
/// so does whatever follows a semicolon, where half the world's spreadsheets begin a new cell.
pub(super) fn as_text(words: &str) -> String {
    let guard =
        |part: &str| match part.trim_start().starts_with(char::is_alphabetic) || part.is_empty() {
            true => part.to_owned(),
            false => format!("'{part}"),
        };
    let one_line = words.replace(char::is_control, " ");
    one_line.split(';').map(guard).collect::<Vec<_>>().join(";")
}
