//! `--record FILE.csv`: the party's and the battle's figures over time, for a spreadsheet.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use csv::{QuoteStyle, Writer, WriterBuilder};

use super::save::name_of_place;
use super::{Campaign, Fight, RunConfig, Stage};
use crate::content::{GameContent, limits};
use crate::overworld::{Journey, Navigation, PartyPlace};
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
const MIN_HERO_COLUMNS: usize = 4;

pub(super) fn plugin(app: &mut App) {
    let is_wanted = resource_exists::<CsvRecorder>.and_then(resource_exists::<Campaign>);
    app.add_systems(
        Step,
        write_row.run_if(is_wanted).in_set(StepSystems::RecordCsv),
    );
}

#[derive(Resource)]
pub(crate) struct CsvRecorder {
    path: PathBuf,
    writer: Writer<File>,
    /// The number of heroes with columns, which the first row fixes.
    hero_columns: Option<usize>,
    run: u32,
    steps: u64,
    last: Option<(&'static str, Option<u32>, Option<PartyPlace>)>,
    error: Option<String>,
}

impl CsvRecorder {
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
            error: None,
        })
    }

    pub(super) fn begin_run(&mut self) {
        (self.run, self.steps, self.last) = (self.run + 1, 0, None);
    }

    /// Returns the last write error since this was last called, if there was one.
    pub fn take_error(&mut self) -> Option<String> {
        self.error.take()
    }

    fn write(&mut self, row: Vec<String>, heroes: Vec<[String; 2]>) -> io::Result<()> {
        let columns = heroes.len().clamp(MIN_HERO_COLUMNS, limits::HEROES);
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

/// Writes a row for each round, and for each change in what the party is doing.
fn write_row(world: &mut World) {
    world.resource_scope(|world, mut csv: Mut<CsvRecorder>| {
        let (field, journey) = (
            world.get_resource::<Battlefield>(),
            world.get_resource::<Journey>(),
        );
        let stop = journey
            .map(|it| it.place)
            .filter(|it| matches!(it, PartyPlace::At(_)));
        let now = (activity(world), field.map(Battlefield::round), stop);
        if csv.last.replace(now) != Some(now) {
            let (row, heroes) = row(world, &csv);
            if let Err(error) = csv.write(row, heroes) {
                csv.error = Some(cannot_write(&csv.path, error));
            }
        }
        csv.steps += 1;
    });
}

fn activity(world: &World) -> &'static str {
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
        (Stage::Lost, ..) => "lost",
        (_, Some((Phase::Over(Verdict::Victory), _)), _) => "victory",
        (_, Some((Phase::Over(Verdict::Defeat), _)), _) => "defeat",
        (_, Some((Phase::Live, false)), _) => "exploring",
        (Stage::Battle(Fight::Ambush(_)), ..) => "ambush",
        (Stage::Battle(_), ..) => "battle",
        (.., Some(Navigation::PartyResting { .. })) => "camping",
        (.., Some(Navigation::OnLocation | Navigation::Stopped | Navigation::Waiting { .. })) => {
            "halted"
        }
        _ => "travelling",
    }
}

/// Returns a row in the order of [`COLUMNS`], and each hero's name and health.
fn row(world: &World, csv: &CsvRecorder) -> (Vec<String>, Vec<[String; 2]>) {
    let (campaign, content) = (
        world.resource::<Campaign>(),
        world.resource::<GameContent>(),
    );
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
        csv.run.to_string(),
        world.resource::<RunConfig>().seed.to_string(),
        format!("{:.1}", csv.steps as f64 / f64::from(TICKS_PER_SECOND)),
        hours.unwrap_or_default(),
        escape_cell(&name_of_place(world)),
        activity(world).into(),
        in_battle(|field| field.round() as usize),
        campaign.cleared.len().to_string(),
        party.iter().filter(|hero| hero.1 > 0).count().to_string(),
        party.iter().map(|hero| hero.1).sum::<u32>().to_string(),
        party.iter().map(|hero| hero.2).sum::<u32>().to_string(),
        in_battle(|field| field.enemies().count()),
        in_battle(|field| field.enemies().filter(|enemy| enemy.alert).count()),
        in_battle(Battlefield::enemies_slain),
        in_battle(|field| field.enemies().filter(|enemy| enemy.banner).count()),
    ];
    let hero = |(kind, health, _): (_, u32, _)| {
        [escape_cell(&content.units[kind].name), health.to_string()]
    };
    (row, party.into_iter().map(hero).collect())
}

/// Escapes text against formula injection. A part that does not begin with a letter gets the
/// apostrophe that spreadsheets take to mean text. Parts are split at semicolons, where many
/// locales begin a new cell.
pub(super) fn escape_cell(words: &str) -> String {
    let guard =
        |part: &str| match part.trim_start().starts_with(char::is_alphabetic) || part.is_empty() {
            true => part.to_owned(),
            false => format!("'{part}"),
        };
    let one_line = words.replace(char::is_control, " ");
    one_line.split(';').map(guard).collect::<Vec<_>>().join(";")
}
