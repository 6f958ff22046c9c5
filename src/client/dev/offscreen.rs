//! Renders a level or a world to a picture, with no window.

use std::path::Path;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::screenshot::save_png;
use crate::campaign::initial_battle;
use crate::client::camera::{CameraRig, Framing};
use crate::client::{battle, graphics, overworld};
use crate::content::{GameContent, LoadedScenario, Scenario};
use crate::overworld::Atlas;

/// Meshes, shaders and shadow maps each take a frame or two to arrive.
const WARM_UP_FRAMES: usize = 6;
const MAX_FRAMES: usize = 600;

#[derive(Resource)]
struct Picture(Image);

pub(crate) fn render_to_file(
    loaded: &LoadedScenario,
    size: UVec2,
    out: &Path,
) -> Result<(), String> {
    let mut app = graphics::offscreen_app()?;
    app.insert_resource(GameContent(loaded.content.clone()))
        .add_plugins(crate::client::session::scene_plugin);
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let target = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = world.resource_mut::<Assets<Image>>().add(target);
    let camera = world
        .query_filtered::<Entity, With<CameraRig>>()
        .single(world)
        .expect("there is one camera");
    world
        .entity_mut(camera)
        .insert(RenderTarget::from(target.clone()));
    let framing = Framing::whole(size.x as f32 / size.y as f32);
    match &loaded.scenario {
        Scenario::Level(level) => battle::build_scene(
            world,
            level,
            &initial_battle(level, &loaded.content),
            framing,
        ),
        Scenario::World(map) => {
            world.insert_resource(Atlas::new(map.clone()));
            overworld::build_scene(world, framing);
        }
    }

    for frame in 0..MAX_FRAMES {
        if frame == WARM_UP_FRAMES {
            app.world_mut()
                .spawn(Screenshot::image(target.clone()))
                .observe(keep_picture);
        }
        app.update();
        if let Some(Picture(image)) = app.world_mut().remove_resource() {
            return save_png(image, out);
        }
    }
    Err("the graphics driver gave no picture back".into())
}

fn keep_picture(captured: On<ScreenshotCaptured>, mut commands: Commands) {
    commands.insert_resource(Picture(captured.image.clone()));
}
