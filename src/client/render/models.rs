//! Turns each model's parts into meshes once, so that every user of a model is drawn as an
//! instance.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use bevy::prelude::*;

use super::flipbook::Flipbook;
use super::ground_flash;
use super::halo::{self, Halo};
use super::low_detail::low_detail;
use super::mesh::{Finish, MeshBuilder, circle, normal_of};
use super::palette::linear;
use super::part_colors::{add_face, finished};
use super::part_shapes::{faces, placed_faces};
use super::{TextureArray, blob_shadow, fire, hash_noise, swoosh};
use crate::content::{GameContent, GltfMesh, Id, Limb, Model, ModelPart, PartShape, Rgb, rotation};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Models>();
}

#[derive(Resource)]
pub(crate) struct Models {
    /// The variants of each model.
    built: BTreeMap<Id<Model>, Vec<BuiltModel>>,
    pub(super) blob_shadow: Handle<Mesh>,
    pub(super) shard: Handle<Mesh>,
    /// The shard of a particle that is a flame, which has colours of its own.
    pub(super) tongue: Handle<Mesh>,
    pub(super) wisp: Handle<Mesh>,
    pub(super) puff: Handle<Mesh>,
    pub(super) cloud: Handle<Mesh>,
    pub(super) halo: Handle<Mesh>,
    pub(super) swoosh: Handle<Mesh>,
    pub fire_glow: Handle<Mesh>,
    pub(super) ring: Handle<Mesh>,
}

pub(crate) struct BuiltModel {
    /// Half the width of the body, without its limbs and what they hold. It is 0 for a glTF model.
    pub(super) body_radius: f32,
    pub static_model: StaticModel,
    /// Each limb with its joint and its mesh, which is centred on the joint. The body is always
    /// first.
    pub limbs: Vec<(Limb, Vec3, Handle<Mesh>)>,
    /// The inside-out hull that outlines each limb.
    pub hulls: Vec<Handle<Mesh>>,
    /// The model's main parts as one mesh of few triangles, which stands in for it in a crowd.
    pub low_detail: Handle<Mesh>,
    pub light: Option<Vec3>,
    pub halo: Option<Halo>,
    /// The translucent parts, which only a decal shows.
    pub stains: MeshBuilder,
    /// The frames of a model that is read from a glTF file.
    pub(super) flipbook: Option<Arc<Flipbook>>,
}

/// A model as one mesh, to be merged into scenery.
pub(crate) struct StaticModel {
    pub mesh: MeshBuilder,
    /// The mesh of the model's `far` parts, if it has any.
    pub far: Option<MeshBuilder>,
    pub shadow_proxy: ShadowProxy,
    /// Whether its middle is open, as a gate's is, so that a solid shadow would be untrue.
    pub is_an_arch: bool,
    /// How far it reaches where it touches the ground, as a robe does.
    pub base_radius: f32,
}

impl StaticModel {
    pub fn of_gltf(gltf: &GltfMesh, textures: &mut TextureArray) -> Self {
        let pose = gltf.triangles.iter().map(|triangle| triangle.corners);
        Self::new(gltf_mesh(gltf, pose, Some(textures)))
    }

    fn new(mesh: MeshBuilder) -> Self {
        let height = mesh
            .positions
            .iter()
            .map(|corner| corner.y)
            .fold(0.0, f32::max);
        let radius_above = |level: f32| {
            let corners = mesh
                .positions
                .iter()
                .filter(|corner| corner.y >= level * height);
            corners
                .map(|corner| corner.xz().abs().max_element())
                .fold(0.0, f32::max)
        };
        let on_the_ground = mesh.positions.iter().filter(|corner| corner.y < 0.1);
        let reach = on_the_ground.fold(Vec2::ZERO, |all, corner| all.max(corner.xz().abs()));
        Self {
            is_an_arch: false,
            far: None,
            base_radius: reach.min_element(),
            shadow_proxy: ShadowProxy {
                height,
                foot_radius: radius_above(0.0),
                top_radius: radius_above(0.85),
            },
            mesh,
        }
    }
}

/// Returns an imported mesh with one colour to each triangle, as a picture of it needs.
pub(crate) fn untextured_mesh(gltf: &GltfMesh) -> MeshBuilder {
    gltf_mesh(gltf, gltf.triangles.iter().map(|it| it.corners), None)
}

/// Builds an imported mesh, with the corners of its triangles taken from `pose`.
pub(super) fn gltf_mesh(
    gltf: &GltfMesh,
    pose: impl Iterator<Item = [Vec3; 3]>,
    mut textures: Option<&mut TextureArray>,
) -> MeshBuilder {
    let images = gltf.texturing.images.iter();
    let layers: BTreeMap<_, _> = images
        .filter_map(|(index, file)| Some((index, textures.as_mut()?.layer_of(file)?)))
        .collect();
    let mut mesh = MeshBuilder::default();
    for ((triangle, corners), index) in gltf.triangles.iter().zip(pose).zip(0..) {
        let face = gltf.texturing.faces.get(&index);
        match face.and_then(|face| Some((face, *layers.get(&face.image)?))) {
            Some((face, layer)) => {
                mesh.textured_face(corners, face.uvs, layer, finished(Rgb(face.tint), false))
            }
            None => mesh.face(&corners, |_| finished(Rgb(triangle.color), triangle.glow)),
        }
    }
    mesh
}

/// A model as a tapering column, which is near enough for its shadow.
#[derive(Clone, Copy)]
pub(crate) struct ShadowProxy {
    pub height: f32,
    pub foot_radius: f32,
    pub top_radius: f32,
}

impl Index<&Id<Model>> for Models {
    type Output = BuiltModel;

    fn index(&self, id: &Id<Model>) -> &BuiltModel {
        &self.built[id][0]
    }
}

impl Models {
    /// Builds the glTF models that levels have named since the last time, as an editor's draft may.
    pub fn add_imported(world: &mut World) {
        let content = world.resource::<GameContent>().clone();
        for model in content.models.added() {
            if !world.resource::<Self>().built.contains_key(&model.id) {
                let variants = build_variants(model, world);
                world
                    .resource_mut::<Self>()
                    .built
                    .insert(model.id.clone(), variants);
            }
        }
    }

    /// Returns the variant of a model that `pick`, from 0 to 1, falls on.
    pub fn variant(&self, id: &Id<Model>, pick: f32) -> &BuiltModel {
        let variants = &self.built[id];
        &variants[(pick * variants.len() as f32) as usize % variants.len()]
    }
}

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let content = world.resource::<GameContent>().clone();
        world.insert_resource(TextureArray::default());
        let models = content.models.iter().chain(content.models.added());
        let built = models
            .map(|model| (model.id.clone(), build_variants(model, world)))
            .collect();

        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut shard = MeshBuilder::default();
        for face in faces(PartShape::Prism(3), 0.0, false, 0) {
            shard.face(&face, |_| Vec3::ONE.extend(Finish::GLOW));
        }
        let mut puff = MeshBuilder::default();
        for face in faces(PartShape::Ball, 0.0, false, 0) {
            let shade = (0.5 + 0.5 * normal_of(&face).dot(Vec3::new(-0.6, 0.8, 0.0))).powi(3);
            puff.face(&face, |_| Vec3::splat(shade).extend(Finish::GLOW));
        }
        Self {
            built,
            tongue: meshes.add(fire::tongue().build()),
            wisp: meshes.add(fire::wisp().build()),
            puff: meshes.add(puff.build()),
            cloud: meshes.add(fire::cloud().build()),
            halo: meshes.add(halo::mesh().build()),
            swoosh: meshes.add(swoosh::swoosh_mesh().build()),
            fire_glow: meshes.add(ground_flash::glow_mesh().build()),
            ring: meshes.add(ground_flash::ring_mesh().build()),
            blob_shadow: meshes.add(blob_shadow::mesh().build()),
            shard: meshes.add(shard.build()),
        }
    }
}

fn build_variants(model: &Model, world: &mut World) -> Vec<BuiltModel> {
    world.resource_scope(|world, mut meshes: Mut<Assets<Mesh>>| {
        let Some(figure) = model.figure() else {
            return model
                .variants()
                .map(|[parts, far]| build(model, (&parts, &far), &mut meshes))
                .collect();
        };
        let mut textures = world.resource_mut::<TextureArray>();
        let flipbook = Flipbook::of(figure, &mut textures, &mut meshes);
        let standing = flipbook.standing.clone();
        vec![BuiltModel {
            body_radius: 0.0,
            static_model: StaticModel {
                is_an_arch: model.arch,
                ..StaticModel::of_gltf(&figure.mesh, &mut textures)
            },
            limbs: vec![(Limb::Body, Vec3::ZERO, standing.full)],
            hulls: vec![standing.hull],
            low_detail: standing.far,
            light: model.light,
            halo: None,
            stains: MeshBuilder::default(),
            flipbook: Some(Arc::new(flipbook)),
        }]
    })
}

fn build(
    model: &Model,
    (parts, far): (&[&ModelPart], &[&ModelPart]),
    meshes: &mut Assets<Mesh>,
) -> BuiltModel {
    let mut limbs = BTreeMap::from([(Limb::Body, MeshBuilder::default())]);
    for part in parts {
        for (limb, face) in placed_faces(part) {
            add_face(limbs.entry(limb).or_default(), part, &face, |at| {
                at - model.joint(limb)
            });
        }
    }
    let across = limbs[&Limb::Body].positions.iter().map(|at| at.x.abs());
    BuiltModel {
        body_radius: across.fold(0.0, f32::max),
        limbs: limbs
            .into_iter()
            .map(|(limb, mesh)| (limb, model.joint(limb), meshes.add(mesh.build())))
            .collect(),
        hulls: hulls(model, parts)
            .map(|hull| meshes.add(hull.build()))
            .collect(),
        low_detail: meshes.add(low_detail(model, parts, far).build()),
        light: model.light,
        halo: Halo::of(parts),
        stains: stains(parts),
        flipbook: None,
        static_model: StaticModel {
            is_an_arch: model.arch,
            far: (!far.is_empty()).then(|| scenery_mesh(far)),
            ..StaticModel::new(scenery_mesh(parts))
        },
    }
}

/// Builds parts without their undersides, since scenery is never seen from below.
fn scenery_mesh(parts: &[&ModelPart]) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    for part in parts {
        let faces = placed_faces(part).into_iter().map(|(_, face)| face);
        for face in faces.filter(|face| normal_of(face).y > -0.9) {
            add_face(&mut mesh, part, &face, |at| at);
        }
    }
    mesh
}

/// Builds the first variant of a model of parts, with each limb turned by the degrees of a `pose`.
pub(crate) fn posed_mesh(model: &Model, pose: &BTreeMap<Limb, Vec3>) -> MeshBuilder {
    let turned = |limb: Limb, at: Vec3| {
        let turn = rotation(pose.get(&limb).copied().unwrap_or_default());
        model.joint(limb) + turn * (at - model.joint(limb))
    };
    // The other limbs hang from the body.
    let posed = |limb, at| match limb {
        Limb::Body => turned(limb, at),
        _ => turned(Limb::Body, turned(limb, at)),
    };
    let mut mesh = MeshBuilder::default();
    for part in model.variants().take(1).flat_map(|[parts, _]| parts) {
        for (limb, face) in placed_faces(part) {
            add_face(&mut mesh, part, &face, |at| posed(limb, at));
        }
    }
    mesh
}

/// Builds each stain as a splat that thins towards a ragged rim. The rim is not clear, or it would look like smoke.
fn stains(parts: &[&ModelPart]) -> MeshBuilder {
    const RIM_OPACITY: f32 = 0.14;

    let mut mesh = MeshBuilder::default();
    for (part, seed) in parts.iter().zip(0..) {
        if matches!(part.shape, PartShape::Stain) {
            let rim = circle(Vec3::ZERO, 0.46, 13).zip(0..).map(|(at, i)| {
                let reach = 0.8 + 0.2 * hash_noise(i, seed, 0);
                part.at + rotation(part.turn) * (at * part.size * reach)
            });
            mesh.fading_fan(part.at, rim, linear(part.color).extend(1.0), RIM_OPACITY);
        }
    }
    mesh
}

/// Builds the outline hulls: each part with only its far side showing, which the shader makes a little larger.
fn hulls(model: &Model, parts: &[&ModelPart]) -> impl Iterator<Item = MeshBuilder> {
    /// A part that is thinner than this both ways, such as a shaft or a strap, would be lost in its own outline.
    const SLIGHT: f32 = 0.071;
    /// A part is grown by this and by twice this, to find the way that each corner moves.
    const STEP: f32 = 0.005;

    let moving = parts
        .iter()
        .flat_map(|&part| placed_faces(part))
        .map(|(limb, _)| limb);
    let mut limbs: BTreeMap<_, _> = moving
        .chain([Limb::Body])
        .map(|limb| (limb, MeshBuilder::default()))
        .collect();
    let is_slight =
        |part: &ModelPart| part.size.cmplt(Vec3::splat(SLIGHT)).bitmask().count_ones() >= 2;
    for &part in parts.iter().filter(|part| !is_slight(part) && !part.flame) {
        let [inner, outer] = [STEP, 2.0 * STEP].map(|by| {
            placed_faces(&ModelPart {
                size: part.size + 2.0 * by,
                taper: (part.size.x * part.taper + 2.0 * by) / (part.size.x + 2.0 * by),
                ..part.clone()
            })
        });
        for ((limb, inner), (_, outer)) in inner.into_iter().zip(outer) {
            let corner = |(at, grown): (Vec3, Vec3)| (at - model.joint(limb), (grown - at) / STEP);
            limbs
                .entry(limb)
                .or_default()
                .hull_face(inner.into_iter().zip(outer).map(corner));
        }
    }
    limbs.into_values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gate_is_an_arch_and_a_tree_or_a_house_is_not() {
        let content = crate::testing::content();
        let is_an_arch = |id: &str| {
            let model = &content.models[&id.into()];
            let parts = Vec::from_iter(&model.parts);
            build(model, (&parts, &[]), &mut default())
                .static_model
                .is_an_arch
        };
        let ids = ["door_frame", "ice_arch", "pine", "house", "masonry"];
        assert_eq!(ids.map(is_an_arch), [true, true, false, false, false]);
    }

    #[test]
    fn a_pose_turns_an_arm_about_its_joint_and_then_with_the_body() {
        let middle_with = |pose: &str| {
            let arm =
                r##"(size: (0.1, 0.1, 0.1), at: (-1, 0, 0), color: "#ffffff", limb: RightArm)"##;
            let text = format!(
                r#"(id: "it", joints: {{RightArm: (-1, 1, 0)}}, pose: {{{pose}}}, parts: [{arm}])"#
            );
            let model: Model = ron::from_str(&text).unwrap();
            let corners = posed_mesh(&model, &model.pose).positions;
            (corners.iter().sum::<Vec3>() / corners.len() as f32).round()
        };
        assert_eq!(middle_with(""), Vec3::NEG_X);
        assert_eq!(
            middle_with("RightArm: (-90, 0, 0)"),
            Vec3::new(-1.0, 1.0, 1.0)
        );
        assert_eq!(
            middle_with("RightArm: (-90, 0, 0), Body: (0, 90, 0)"),
            Vec3::ONE
        );
    }
}
