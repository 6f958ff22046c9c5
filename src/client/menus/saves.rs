//! The pages for saving, for loading, and for choosing a replay.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Label, RichText, TextEdit, Ui, vec2};

use crate::campaign::{DataFolder, Replay, Save, SaveSlot, read_unchecked};
use crate::client::file_watcher::LiveList;
use crate::client::input::{Action, Taps};
use crate::client::state::{Menu, Request, Screen};
use crate::client::widgets;
use crate::client::widgets::{Button, ListRow, Notice, theme};
use crate::content::{Diagnostic, FileTimes, counted, file_name};
use crate::step::{Queue, TICKS_PER_SECOND};

const MAX_NAME_LENGTH: usize = 40;

/// The saves or the replays, newest first. The resource exists only while a screen shows them.
#[derive(Resource)]
pub(crate) struct RunFileList {
    pub list: LiveList<ListedRun>,
    /// Whether there are saves. This is known at once, so that the title's buttons do not shift
    /// while the list is read.
    pub has_saves: bool,
    are_replays: bool,
    chosen: Option<PathBuf>,
    is_deleting: bool,
    name: String,
}

pub(crate) struct ListedRun {
    path: PathBuf,
    written: SystemTime,
    name: String,
    /// Where the run had got to, or else why the file cannot be read.
    pub place: String,
    pub length: String,
    pub is_broken: bool,
}

impl ListedRun {
    fn new(
        (path, written): (PathBuf, SystemTime),
        read: fn(&Path) -> Result<(String, String, u64), Diagnostic>,
    ) -> Self {
        let read = read(&path);
        let is_broken = read.is_err();
        let (name, place, length) = match read {
            Ok((name, place, seconds)) => (name, place, play_time(seconds)),
            Err(fault) => (String::new(), fault.message, String::new()),
        };
        let name = if name.is_empty() {
            file_name(&path).into()
        } else {
            name
        };
        Self {
            path,
            written,
            name,
            place,
            length,
            is_broken,
        }
    }
}

fn read_save(path: &Path) -> Result<(String, String, u64), Diagnostic> {
    let Save {
        name,
        title,
        place,
        play_seconds,
        ..
    } = read_unchecked(path)?;
    let place = if place.starts_with(&title) {
        place
    } else {
        format!("{title}: {place}")
    };
    Ok((name, place, play_seconds))
}

fn read_replay(path: &Path) -> Result<(String, String, u64), Diagnostic> {
    let replay: Replay = read_unchecked(path)?;
    let ending = if replay.panic.is_some() {
        ", ending in a crash"
    } else {
        ""
    };
    let facts = format!(
        "{}: {}{ending}",
        file_name(path),
        counted(replay.orders.len() as u32, "order")
    );
    Ok((
        replay.title.clone(),
        facts,
        replay.steps() as u64 / u64::from(TICKS_PER_SECOND),
    ))
}

pub(super) fn play_time(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes} min {seconds:02} s"),
        (hours, minutes, _) => format!("{hours} h {minutes:02} min"),
    }
}

pub(super) fn ago(then: SystemTime) -> String {
    match (then.elapsed().unwrap_or_default().as_secs() / 60) as u32 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{} ago", counted(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}

pub(crate) fn update_list(
    mut commands: Commands,
    (menu, screen, data): (Res<Menu>, Res<State<Screen>>, Res<DataFolder>),
    files: Option<ResMut<RunFileList>>,
) {
    let are_replays = *menu == Menu::Replays;
    let is_wanted = are_replays
        || matches!(*menu, Menu::Saving | Menu::Loading)
        || *screen.get() == Screen::Title;
    match files {
        Some(_) if !is_wanted => commands.remove_resource::<RunFileList>(),
        Some(mut files) if files.are_replays == are_replays => {
            files.list.refresh();
            if files.list.is_complete {
                files.has_saves = !are_replays && !files.list.items.is_empty();
            }
        }
        _ if is_wanted => commands.insert_resource(RunFileList {
            list: LiveList::new(
                (data.clone(), are_replays),
                |(data, _)| FileTimes::of_folders(&[data.saves_folder(), data.replays_folder()]),
                |(data, are_replays)| match are_replays {
                    true => Box::new(
                        data.replays()
                            .into_iter()
                            .map(|it| ListedRun::new(it, read_replay)),
                    ),
                    false => Box::new(
                        data.saves()
                            .into_iter()
                            .map(|it| ListedRun::new(it, read_save)),
                    ),
                },
            ),
            has_saves: !data.saves().is_empty(),
            are_replays,
            chosen: None,
            is_deleting: false,
            name: String::new(),
        }),
        _ => {}
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (mut files, data): (ResMut<RunFileList>, Res<DataFolder>),
    (mut menu, mut notice): (ResMut<Menu>, ResMut<Notice>),
    mut taps: ResMut<Taps>,
    mut requests: ResMut<Queue<Request>>,
) -> Result {
    let (title, folder) = match *menu {
        Menu::Saving => ("Save", data.saves_folder()),
        Menu::Loading => ("Load", data.saves_folder()),
        Menu::Replays => ("Replays", data.replays_folder()),
        _ => return Ok(()),
    };
    widgets::modal(egui.ctx_mut()?, title, 700.0, |ui| {
        if *menu == Menu::Saving {
            if let Some(slot) = name_a_slot(ui, &mut files, &data, &mut taps) {
                requests.push_back(Request::Save(slot));
                *menu = Menu::Closed;
            }
        } else {
            requests.extend(
                choose_one(ui, &mut files, &mut menu, &mut taps, &mut notice).map(Request::Open),
            );
        }
        let folder = RichText::new(format!("Kept in {}", folder.display()));
        ui.add(Label::new(folder.size(12.5).color(theme::MUTED)).truncate());
    });
    Ok(())
}

/// Shows the list. Returns the index of the row that was clicked, and whether it was
/// double-clicked.
fn rows(
    ui: &mut Ui,
    files: &RunFileList,
    chosen: Option<&Path>,
    none: &str,
    height: f32,
) -> Option<(usize, bool)> {
    let mut clicked = None;
    widgets::list(ui, none, height, |ui| {
        if files.list.items.is_empty() && files.list.is_complete {
            ui.add_space(height / 2.0 - 20.0);
            ui.vertical_centered(|ui| ui.label(RichText::new(none).color(theme::MUTED)));
        }
        for (i, listed) in files.list.items.iter().enumerate() {
            let icon = match listed.name.as_str() {
                _ if files.are_replays => "film_strip",
                name if name == SaveSlot::Auto.name() => "clock_counter_clockwise",
                name if name == SaveSlot::Quick.name() => "lightning",
                _ => "runestone",
            };
            let row = ui.add(ListRow {
                icon,
                title: &listed.name,
                detail: &listed.place,
                asides: [&ago(listed.written), &listed.length],
                is_chosen: chosen == Some(&listed.path),
                is_broken: listed.is_broken,
                picture: None,
            });
            clicked = clicked.or(row.clicked().then(|| (i, row.double_clicked())));
        }
        if !files.list.items.is_empty() {
            widgets::fill_with_empty_rows(ui, height);
        }
    });
    ui.add_space(6.0);
    clicked
}

fn name_a_slot(
    ui: &mut Ui,
    files: &mut RunFileList,
    data: &DataFolder,
    taps: &mut Taps,
) -> Option<SaveSlot> {
    let file_of = |name: &str| {
        data.path_of(&SaveSlot::Named(name.into()))
            .filter(|path| path.exists())
    };
    let mut spares = (1..).map(|n: u32| format!("Save {n}"));
    let spare = spares
        .find(|name| file_of(name).is_none())
        .expect("the names never run out");
    let field = TextEdit::singleline(&mut files.name)
        .hint_text(
            RichText::new(format!("Type a name, or leave it as \"{spare}\"")).color(theme::MUTED),
        )
        .char_limit(MAX_NAME_LENGTH)
        .font(theme::body(17.0))
        .margin(vec2(12.0, 10.0))
        .desired_width(f32::INFINITY);
    ui.add(field).request_focus();
    ui.add_space(4.0);
    let name = Some(files.name.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or(&spare)
        .to_owned();
    let replaced = file_of(&name);
    if let Some((i, _)) = rows(
        ui,
        files,
        replaced.as_deref(),
        "There are no saves yet.",
        324.0,
    ) {
        files.name = files.list.items[i].name.clone();
    }
    ui.horizontal(|ui| {
        let label = if replaced.is_some() {
            "Replace that save"
        } else {
            "Save"
        };
        Button::new("runestone", label)
            .primary(true)
            .tap(ui, Action::Confirm, taps);
        Button::new("arrow_left", "Back").tap(ui, Action::Escape, taps);
    });
    taps.take(Action::Confirm).then_some(SaveSlot::Named(name))
}

fn choose_one(
    ui: &mut Ui,
    files: &mut RunFileList,
    menu: &mut Menu,
    taps: &mut Taps,
    notice: &mut Notice,
) -> Option<PathBuf> {
    let (verb, none, other, other_label) = match files.are_replays {
        true => (
            "Watch",
            "Every run that you play is recorded, and listed here.",
            Menu::Loading,
            "Saves",
        ),
        false => ("Load", "There are no saves yet.", Menu::Replays, "Replays"),
    };
    let items = &files.list.items;
    let chosen = items
        .iter()
        .find(|it| Some(&it.path) == files.chosen.as_ref());
    let chosen = chosen
        .or(items.iter().find(|it| !it.is_broken))
        .map(|it| it.path.clone());
    if let Some((i, twice)) = rows(ui, files, chosen.as_deref(), none, 378.0) {
        let path = files.list.items[i].path.clone();
        if twice && chosen.as_ref() == Some(&path) {
            taps.press(Action::Confirm);
        }
        (files.chosen, files.is_deleting) = (Some(path), false);
    }
    ui.horizontal(|ui| {
        let is_empty = chosen.is_none();
        Button::new("play", verb)
            .primary(!is_empty)
            .dimmed(is_empty)
            .tap(ui, Action::Confirm, taps);
        Button::new("arrow_left", "Back").tap(ui, Action::Escape, taps);
        if ui.add(Button::new("list", other_label)).clicked() {
            *menu = other;
        }
        let label = if files.is_deleting {
            "Delete it for good?"
        } else {
            "Delete"
        };
        if let Some(path) = chosen
            .as_ref()
            .filter(|_| ui.add(Button::new("trash", label)).clicked())
        {
            if files.is_deleting
                && let Err(error) = fs::remove_file(path)
            {
                notice.warn(format!("It cannot be deleted: {error}"));
            }
            (files.chosen, files.is_deleting) = (Some(path.clone()), !files.is_deleting);
        }
    });
    chosen.filter(|_| taps.take(Action::Confirm))
}
