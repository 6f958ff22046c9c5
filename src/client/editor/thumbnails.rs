//! The palette's pictures of models. Each is rendered when it is first seen.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Context, TextureHandle, TextureId, TextureOptions};

use crate::client::graphics::request_frame;
use crate::client::render::untextured_mesh;
use crate::client::widgets::portrait;
use crate::content::{Content, Id, Model};

/// A glTF file takes a while to import, so a page of them fills in over several frames.
const MOST_IN_A_FRAME: u32 = 4;

#[derive(Default)]
pub(super) struct Thumbnails {
    /// A file that cannot be imported has no picture.
    pictures: HashMap<Id<Model>, Option<TextureHandle>>,
    content: Option<Arc<Content>>,
    rendered: u32,
}

impl Thumbnails {
    pub fn begin_frame(&mut self, content: &Arc<Content>) {
        if self
            .content
            .replace(content.clone())
            .is_none_or(|old| !Arc::ptr_eq(&old, content))
        {
            self.pictures.clear();
        }
        self.rendered = 0;
    }

    pub fn of(&mut self, id: &Id<Model>, ctx: &Context) -> Option<TextureId> {
        if !self.pictures.contains_key(id) {
            request_frame();
            self.rendered += 1;
            let content = self
                .content
                .as_ref()
                .filter(|_| self.rendered <= MOST_IN_A_FRAME)?;
            let image = match content.models.get(id) {
                Some(model) => Some(portrait::thumbnail(&portrait::mesh_of(model))),
                None => content
                    .preview_figure(id)
                    .map(|it| portrait::thumbnail(&untextured_mesh(&it.mesh))),
            };
            let picture =
                image.map(|image| ctx.load_texture(id.as_str(), image, TextureOptions::LINEAR));
            self.pictures.insert(id.clone(), picture);
        }
        self.pictures[id].as_ref().map(TextureHandle::id)
    }
}
