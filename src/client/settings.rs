//! `settings.ron`: the player's choices that last from one start to the next.

use std::fs;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::saving::tell_of_failure;
use super::ui::{Banner, Message, Tempo};
use crate::campaign::DataFolder;
use crate::content::{Diagnostics, Source, Version, limits, to_ron, write_whole};

/// As they were last read or written.
#[derive(Resource, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    version: Version,
    animation: Tempo,
}

pub(crate) fn plugin(app: &mut App) {
    let differs = |tempo: Res<Tempo>, kept: Res<Settings>| *tempo != kept.animation;
    app.init_resource::<Settings>()
        .add_systems(Startup, read)
        .add_systems(Last, write.run_if(differs));
}

fn read(
    data: Res<DataFolder>,
    mut kept: ResMut<Settings>,
    mut tempo: ResMut<Tempo>,
    mut banner: ResMut<Banner>,
) {
    let path = data.settings();
    if !path.exists() {
        return;
    }
    match Source::open(&path, limits::FILE_BYTES).and_then(|source| source.parse::<Settings>()) {
        Ok(settings) => (*tempo, *kept) = (settings.animation, settings),
        Err(fault) => {
            // Set aside, or the next change of a setting would write over it.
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
            banner.message = Some(Message::of_faults(title, &Diagnostics(vec![fault])));
        }
    }
}

fn write(world: &mut World) {
    let settings = Settings {
        animation: *world.resource(),
        ..default()
    };
    let path = world.resource::<DataFolder>().settings();
    if let Err(error) = write_whole(&path, to_ron(&settings, 2).as_bytes()) {
        let cause = format!("Cannot write {}: {error}", path.display());
        tell_of_failure(world, "The settings were not saved", [cause]);
    }
    world.insert_resource(settings);
}
