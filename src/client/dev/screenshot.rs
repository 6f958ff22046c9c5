//! F12 saves a screenshot in the current folder.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::client::input::{Action, Taps};
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::client::widgets::Notice;

pub(crate) fn plugin(app: &mut App) {
    app.add_frame_systems(FrameSystems::Menus, capture);
}

pub(crate) fn save_png(image: Image, path: &Path) -> Result<(), String> {
    let picture = image
        .try_into_dynamic()
        .map_err(|error| error.to_string())?;
    picture
        .to_rgb8()
        .save(path)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn capture(mut commands: Commands, mut taps: ResMut<Taps>) {
    if taps.take(Action::Screenshot) {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(captured: On<ScreenshotCaptured>, mut notice: ResMut<Notice>) {
    let mut names = (1..).map(|n: u32| PathBuf::from(format!("barrowmarch-{n}.png")));
    let path = names
        .find(|path| !path.exists())
        .expect("the names never run out");
    match save_png(captured.image.clone(), &path) {
        Ok(()) => notice.tell(format!("Saved {}", path.display())),
        Err(fault) => notice.warn(fault),
    }
}
