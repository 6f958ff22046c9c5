//! `barrowmarch shot`.

use std::path::PathBuf;

use bevy::math::UVec2;
use clap::Args;

use super::{Failure, open, with_ending};

const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;

#[derive(Args)]
pub(crate) struct ShotCommand {
    /// A level or a world
    path: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.png", value_parser = with_ending("png"))]
    out: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = size)]
    size: UVec2,
}

impl ShotCommand {
    #[cfg(feature = "client")]
    pub fn run(self) -> Result<(), Failure> {
        crate::client::render_to_file(&open(&self.path)?, self.size, &self.out)
            .map_err(Failure::new)
    }

    #[cfg(not(feature = "client"))]
    pub fn run(self) -> Result<(), Failure> {
        open(&self.path).and(Err(super::no_client()))
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!(
        "write a size as 1600x900, each side from {} to {}",
        SIDES.start(),
        SIDES.end()
    ))
}
