//! Writes a new march into the data folder, and keeps the summary of one that ends.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use bevy::prelude::*;

use super::PlaySession;
use crate::campaign::{Campaign, DataFolder, PastMarch};
use crate::client::state::{TitleScene, report_failure};
use crate::content::write_new;
use crate::generator::{Generator, GeneratorOptions, WORLD_FILE};

/// The summary of the current run, if it is a march that has ended.
#[derive(Resource, Default)]
pub(crate) struct EndedMarch(pub Option<PastMarch>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EndedMarch>().add_systems(
        PostUpdate,
        sum_up.run_if(resource_exists_and_changed::<Campaign>),
    );
}

/// Generates a march in a folder of its own, and returns the path of its world.
pub(super) fn generate(
    world: &World,
    options: GeneratorOptions,
) -> Result<PathBuf, Box<dyn Error>> {
    let (marches, prefix) = (
        world.resource::<DataFolder>().marches_folder(),
        format!("{}-", options.seed),
    );
    let files = Generator::new(world.resource::<TitleScene>().content.clone(), options)?.march()?;
    fs::create_dir_all(&marches)
        .map_err(|error| format!("Cannot write in {}: {error}", marches.display()))?;
    let folder = tempfile::Builder::new()
        .prefix(&prefix)
        .tempdir_in(marches)?;
    for file in files {
        write_new(&folder.path().join(file.name), file.text.as_bytes())?;
    }
    Ok(folder.keep().join(WORLD_FILE))
}

fn sum_up(world: &mut World) {
    let summary = PastMarch::of(world, world.resource::<PlaySession>().seconds());
    let data = world.resource::<DataFolder>();
    let played = summary.as_ref().filter(|_| super::saving::can_save(world));
    if let Some(Err(error)) = played.map(|summary| summary.keep(world, data)) {
        let cause = format!(
            "Cannot write in {}: {error}",
            data.marches_folder().display()
        );
        report_failure(world, "The summary of the march was not kept", [cause]);
    }
    world.insert_resource(EndedMarch(summary));
}
