//! Builds a [`Level`] from its file, and runs the checks that text and baked levels share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::shaping::MapCanvas;
use super::{
    Interactable, Level, LevelFile, LevelSource, Objective, Prop, ScriptAction, Sculpture, Wave,
    cubemap, interactables, legend, lighting, map, objectives, prefabs, script_checks, sculpture,
    shaping, units,
};
use crate::content::gltf::{Purpose, ReferencedFiles};
use crate::content::read::{Aliases, Diagnostics, Report, Source};
use crate::content::{Content, GltfMesh, Id, Model, ModelRole, limits};
use crate::grid::Grid;

/// A level as read from text or from a baked file, before the checks that both share.
pub(super) struct UncheckedLevel {
    pub file: LevelFile,
    pub canvas: Option<MapCanvas>,
    pub gltf_meshes: BTreeMap<Id<Model>, GltfMesh>,
    pub sculpted: Option<sculpture::SculptedGround>,
    pub images: cubemap::ImageFiles,
    pub report: Report,
    pub is_self_contained: bool,
}

impl UncheckedLevel {
    pub fn of_text(
        source: &Source,
        content: &Content,
        referenced_files: &mut ReferencedFiles,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut file: LevelFile = diagnostics.keep(source.parse())?;
        let (mut report, mut aliases) = (Report::default(), Aliases::default());
        legend::expand(&mut file, content, &mut aliases, &mut report);
        let mut gltf_meshes = BTreeMap::new();
        let sculpted = sculpture::import(
            &mut file,
            &mut gltf_meshes,
            referenced_files,
            &mut aliases,
            &mut report,
        );
        prefabs::expand(&mut file, content, &mut aliases, &mut report);
        let talkers = (0..file.allies.len()).filter(|&i| file.allies[i].talk.is_some());
        for (thing, ally) in (file.things.len()..).zip(talkers) {
            aliases.add_place(
                format!("things.{thing}"),
                aliases.resolve(&format!("allies.{ally}")),
            );
        }
        report.aliases = Arc::new(aliases);
        gltf_meshes.extend(import_gltf_props(&file, referenced_files, &mut report));
        let images = cubemap::read_images(&file, referenced_files, &mut report);
        Some(Self {
            canvas: map::read_canvas(&file, &mut report),
            is_self_contained: gltf_meshes.is_empty() && images.is_empty(),
            file,
            gltf_meshes,
            sculpted,
            images,
            report,
        })
    }

    pub fn finish(
        self,
        source: &Source,
        content: &Content,
        diagnostics: &mut Diagnostics,
    ) -> Option<Level> {
        let (level, report) = self.build(source, content);
        report.finish(source, diagnostics).then_some(level)?
    }

    /// Builds and checks the level. There is a level wherever there is a map, but it is valid only
    /// if the report has no error.
    pub fn build(self, source: &Source, content: &Content) -> (Option<Level>, Report) {
        let Self {
            mut file,
            canvas,
            gltf_meshes,
            sculpted,
            images,
            mut report,
            is_self_contained,
        } = self;
        let sculpture = Sculpture::of(&gltf_meshes);
        let rules = map::step_rules(&file, content, &mut report);
        let baked = canvas.map(|mut canvas| {
            shaping::shape(
                &mut canvas,
                &file,
                &gltf_meshes,
                sculpted.as_ref(),
                content,
                &mut report,
            );
            let width = canvas.size.x as usize;
            (
                Grid::bake(width, canvas.terrain, canvas.heights, rules, file.edge)
                    .with_relief(sculpture.as_ref().map(|it| it.surface.clone())),
                canvas.under_props,
            )
        });
        let (grid, under_props) = baked.unzip();
        let blocked_grid = interactables::check(&file, grid.as_ref(), content, &mut report);
        let (party, others) = units::place(
            &file,
            blocked_grid.as_ref().or(grid.as_ref()),
            content,
            &mut report,
        );
        let units = (party.len() + others.len()) as u64;
        objectives::check(&file, grid.as_ref(), units, content, &mut report);
        script_checks::check(&file, grid.as_ref(), units, content, &mut report);
        let walls = (file.walls.clone())
            .unwrap_or_else(|| vec![content.model_for(ModelRole::Wall).clone()]);
        check_walls(&walls, content, &mut report);
        file.scenery.check(content, &mut report);
        check_gltf_props(&file, &gltf_meshes, &mut report);
        lighting::check(&file, &mut report);
        let [skybox, environment_map] = cubemap::check(&file, &images, &mut report);
        for (axis, offset) in file
            .area
            .iter()
            .flat_map(|area| area.offset.to_array())
            .enumerate()
        {
            let most = limits::COORDINATE as i32;
            report.within(format!("area.offset.{axis}"), offset, -most..=most);
        }
        (file.map, file.heights, file.ground, file.volumes) = Default::default();
        let aliases = report.aliases.clone();
        let (Some(grid), Some(under_props)) = (grid.map(Arc::new), under_props) else {
            return (None, report);
        };
        let can_be_won = file
            .script_actions()
            .any(|(_, deed)| *deed == ScriptAction::Win);
        let objectives: Arc<[_]> = file
            .all_objectives()
            .into_iter()
            .map(|(_, entry)| entry)
            .collect();
        let is_for_roaming = objectives
            .iter()
            .any(|entry| !entry.optional && entry.is == Objective::Roam);
        let talkers = file
            .allies
            .iter()
            .filter_map(|ally| Interactable::of_ally(ally, content));
        let things: Vec<_> = file.things.iter().cloned().chain(talkers).collect();
        let level = Level {
            name: file.name.clone().unwrap_or_else(|| source.stem()),
            briefing: file.briefing.clone(),
            blocked_grid: blocked_grid.map_or_else(|| grid.clone(), Arc::new),
            grid,
            party,
            units: others,
            walls,
            props: file.props.clone(),
            under_props,
            objectives,
            waves: Wave::numbered(&file.waves),
            combat: file.combat,
            checkpoints: file.checkpoints.clone(),
            gltf_meshes,
            sculpture,
            images,
            skybox,
            environment_map,
            lights: file.lights.clone(),
            sky: file.sky,
            environment: file.environment,
            area: file.area.clone(),
            goal: file.goal.clone(),
            talking_allies: things.len() - file.things.len(),
            things,
            jumps: file.jumps.clone(),
            dialogue: file.dialogue.clone(),
            triggers: file.triggers.as_slice().into(),
            tips: file.tips.clone(),
            snowfall: file.snowfall,
            paving: file.paving.clone(),
            scenery: file.scenery.clone(),
            is_won_from_the_start: is_for_roaming && !can_be_won,
            origin: LevelSource {
                source: source.clone(),
                is_self_contained,
                embedded_bake: OnceLock::new(),
                file,
                aliases,
            },
        };
        (Some(level), report)
    }
}

fn import_gltf_props(
    file: &LevelFile,
    referenced_files: &mut ReferencedFiles,
    report: &mut Report,
) -> BTreeMap<Id<Model>, GltfMesh> {
    let (mut gltf_meshes, mut tried, mut triangles) = (BTreeMap::new(), BTreeSet::new(), 0);
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        let is_new = GltfMesh::is_gltf_path(model) && tried.insert(model);
        if is_new && !report.is_full() && triangles <= limits::PLACED_TRIANGLES {
            match GltfMesh::read(model, Purpose::Prop, referenced_files) {
                Ok((mesh, warning)) => {
                    if let Some(warning) = warning {
                        report.warning(format!("props.{i}.model"), warning);
                    }
                    triangles += mesh.triangles.len();
                    gltf_meshes.insert(model.clone(), mesh);
                }
                Err(fault) => report.error(format!("props.{i}.model"), fault),
            }
        }
    }
    gltf_meshes
}

fn check_gltf_props(
    file: &LevelFile,
    gltf_meshes: &BTreeMap<Id<Model>, GltfMesh>,
    report: &mut Report,
) {
    let mut triangles = 0;
    for (i, Prop { model, .. }) in file.props.iter().enumerate() {
        match gltf_meshes.get(model) {
            Some(mesh) => triangles += mesh.triangles.len(),
            // For a level read from text, the failed import has already been reported with its
            // cause.
            None if GltfMesh::is_gltf_path(model) && !report.has_errors() => report.error(
                format!("props.{i}.model"),
                format!("`{model}` is not in this baked level"),
            ),
            None => {}
        }
        if triangles > limits::PLACED_TRIANGLES {
            let most = limits::PLACED_TRIANGLES;
            return report.error(
                format!("props.{i}"),
                format!("the glTF props have more triangles in all than the limit of {most}"),
            );
        }
    }
}

fn check_walls(walls: &[Id<Model>], content: &Content, report: &mut Report) {
    if walls.is_empty() {
        report.error("walls", "`walls` needs at least one model");
    }
    for (i, model) in walls.iter().enumerate() {
        content.resolve_model(model, format!("walls.{i}"), report);
    }
}
