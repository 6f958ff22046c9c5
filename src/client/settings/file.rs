//! Reads `settings.ron` when the game starts, and writes it whenever a setting changes.

use std::fs;

use bevy::prelude::*;

use super::Settings;
use crate::campaign::DataFolder;
use crate::client::state::{Alert, Alerts, report_failure};
use crate::content::{Diagnostics, Source, limits, to_ron, write_atomic};

/// The settings as they were last read or written.
#[derive(Resource, Default)]
struct SavedSettings(Settings);

pub(super) fn plugin(app: &mut App) {
    let differs = |settings: Res<Settings>, saved: Res<SavedSettings>| *settings != saved.0;
    app.init_resource::<SavedSettings>()
        .add_systems(PreStartup, read)
        .add_systems(Last, write.run_if(differs));
}

fn read(
    data: Res<DataFolder>,
    (mut settings, mut saved): (ResMut<Settings>, ResMut<SavedSettings>),
    mut alerts: ResMut<Alerts>,
) {
    let path = data.settings();
    if !path.exists() {
        return;
    }
    match Source::open(&path, limits::FILE_BYTES).and_then(|source| source.parse::<Settings>()) {
        Ok(read) => (*settings, saved.0) = (read.clone(), read),
        Err(fault) => {
            // The damaged file is set aside, or the next change of a setting would overwrite it.
            let mut names = (1..).map(|n: u32| path.with_extension(format!("damaged-{n}.txt")));
            let aside = names
                .find(|name| !name.exists())
                .expect("the names never run out");
            let title = match fs::rename(&path, &aside) {
                Ok(()) => format!(
                    "The settings do not open, and are now in {}",
                    aside.display()
                ),
                Err(_) => "The settings do not open".into(),
            };
            eprintln!("{fault}\n{title}");
            alerts.message = Some(Alert::of_errors(title, &Diagnostics(vec![fault])));
        }
    }
}

fn write(world: &mut World) {
    let settings = world.resource::<Settings>().clone();
    let path = world.resource::<DataFolder>().settings();
    if let Err(error) = write_atomic(&path, to_ron(&settings, 2).as_bytes()) {
        let cause = format!("Cannot write {}: {error}", path.display());
        report_failure(world, "The settings were not saved", [cause]);
    }
    world.insert_resource(SavedSettings(settings));
}
