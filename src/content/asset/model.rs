//! A low-poly model, built from a few simple solids or read from a glTF file. One unit is one cell; it faces +z, with y up.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::OnceLock;

use bevy::color::{ColorToComponents, ColorToPacked, LinearRgba, Srgba};
use bevy::math::{EulerRot, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{
    Animation, ClipRole, Content, Figure, GltfMesh, Id, Particles, ParticlesRole, Sound, SoundRole,
};

/// Each variant of a model is drawn in batches of its own, so there are few.
const MAX_VARIANTS: u8 = 4;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    /// The point that each limb turns about. A left limb mirrors the right one unless it is given.
    #[serde(default)]
    pub joints: BTreeMap<Limb, Vec3>,
    /// The degrees that each limb is turned by in the model's portrait.
    #[serde(default)]
    pub pose: BTreeMap<Limb, Vec3>,
    /// The point that the model casts firelight from, if it does.
    #[serde(default)]
    pub light: Option<Vec3>,
    /// Animation overrides: each key is a usual animation, and its value plays instead.
    #[serde(default)]
    pub animations: BTreeMap<Id<Animation>, Id<Animation>>,
    /// The banner that a bearer with this model carries, in place of the style's.
    #[serde(default)]
    pub banner: Option<Id<Self>>,
    /// The particles that rise from a unit while this model shows its status.
    #[serde(default)]
    pub emits: Option<Id<Particles>>,
    /// The sounds and the particles that a unit with this model has, in place of the style's.
    #[serde(default)]
    pub sounds: BTreeMap<SoundRole, Id<Sound>>,
    #[serde(default)]
    pub particles: BTreeMap<ParticlesRole, Id<Particles>>,
    #[serde(default)]
    pub parts: Vec<ModelPart>,
    /// The few parts that stand for the model in a distant crowd, in place of a choice from `parts`.
    #[serde(default)]
    pub far: Vec<ModelPart>,
    /// How wall cells of this model are drawn where they touch, in place of `parts`.
    #[serde(default)]
    pub stonework: Option<Stonework>,
    /// Whether its middle is open, so that the solid shadow of low quality would be untrue.
    #[serde(default)]
    pub arch: bool,
    /// Whether its props that are neither turned nor scaled are each drawn at an angle and a size of their own.
    #[serde(default)]
    pub scattered: bool,
    /// The colour of the flagstones that a prop of this model paves its cell with, in place of `parts`.
    #[serde(default)]
    pub paves: Option<Rgb>,
    /// The path of a glTF file, which takes the place of `parts`. The next three fields are for that.
    #[serde(default)]
    file: Option<Id<Self>>,
    /// What multiplies the size at which the file fits a cell.
    #[serde(default = "default_scale")]
    pub scale: f32,
    /// The degrees about y that make the file face +z.
    #[serde(default)]
    pub turn: f32,
    #[serde(default)]
    pub clips: BTreeMap<ClipRole, String>,
    /// The file, once validation has imported it.
    #[serde(skip)]
    figure: OnceLock<Figure>,
}

/// A wall of laid stones, which runs unbroken from cell to cell.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stonework {
    pub height: f32,
    /// The width of a stone, in cells.
    pub stone: f32,
    pub side: Rgb,
    pub top: Rgb,
    /// The colour of the snow or the moss that lies on about half of the top.
    pub cap: Rgb,
}

pub(super) fn default_scale() -> f32 {
    1.0
}

impl Content {
    /// Looks up a model by its id, or imports it by the path of a glTF file.
    pub(in crate::content) fn resolve_model(
        &self,
        id: &Id<Model>,
        path: impl Display,
        report: &mut Report,
    ) -> Option<&Model> {
        if !GltfMesh::is_gltf_path(id) || self.models.get(id).is_some() {
            return self.models.resolve(id, path, report);
        }
        let model = Model::of_file(id);
        model
            .import(id, self, path, report)
            .then(|| self.models.add(model))
    }

    /// Imports a glTF file of the levels' folder for a look at it, and keeps nothing.
    pub fn preview_figure(&self, file: &Id<Model>) -> Option<Figure> {
        let imported = Figure::read(file, &Model::of_file(file), &self.model_files.unread());
        imported.ok().map(|(figure, _)| figure)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Part", deny_unknown_fields)]
pub(crate) struct ModelPart {
    #[serde(default)]
    pub shape: PartShape,
    pub size: Vec3,
    /// The centre of the part.
    pub at: Vec3,
    /// The rotation, in degrees about x, y and z.
    #[serde(default)]
    pub turn: Vec3,
    /// The top's width over the bottom's: 0 makes a point.
    #[serde(default = "default_taper")]
    pub taper: f32,
    pub color: Rgb,
    /// The colour that the part turns to, from its foot to its top.
    #[serde(default)]
    pub top: Option<Rgb>,
    /// The colour of the snow or the moss on the faces that are turned up.
    #[serde(default)]
    pub cap: Option<Rgb>,
    #[serde(default)]
    pub glow: bool,
    /// Whether the part burns: it glows, is palest at its foot, and its top sways.
    #[serde(default)]
    pub flame: bool,
    /// The variants of the model that have this part, counted from 1. All have it if this is empty.
    #[serde(default)]
    pub variants: Vec<u8>,
    #[serde(default)]
    pub limb: Limb,
    /// Whether to add a mirrored copy across x = 0, on the opposite limb.
    #[serde(default)]
    pub mirror: bool,
}

impl ModelPart {
    /// Returns half the size of the part's bounding box.
    pub fn half_extent(&self) -> Vec3 {
        Mat3::from_quat(rotation(self.turn)).abs() * self.size / 2.0
    }

    fn validate(&self, path: &str, report: &mut Report) {
        for (axis, size) in self.size.to_array().into_iter().enumerate() {
            report.within(format!("{path}.size.{axis}"), size, 0.001..=16.0);
        }
        check_vector(&format!("{path}.at"), self.at, 16.0, report);
        check_vector(&format!("{path}.turn"), self.turn, 360.0, report);
        report.within(format!("{path}.taper"), self.taper, 0.0..=16.0);
        for &variant in &self.variants {
            report.within(format!("{path}.variants"), variant, 1..=MAX_VARIANTS);
        }
        if let Some(sides) = self.shape.sides() {
            report.within(format!("{path}.shape"), sides, 3..=32);
        }
    }
}

fn default_taper() -> f32 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum PartShape {
    #[default]
    Box,
    /// An upright prism with this many sides.
    Prism(u8),
    Ball,
    /// A lump with this many sides, whose corners stray. Its `taper` is the width of its shoulder.
    Rock(u8),
    /// An upright star with this many points, which droop as the boughs of a pine do.
    Star(u8),
    /// A flat polygon with this many sides, which is seen only from above.
    Disc(u8),
    /// A flat patch that fades out towards its rim. Only the marks that a battle leaves on the ground show it.
    Stain,
}

impl PartShape {
    fn sides(self) -> Option<u8> {
        match self {
            Self::Prism(sides) | Self::Rock(sides) | Self::Star(sides) | Self::Disc(sides) => {
                Some(sides)
            }
            Self::Box | Self::Ball | Self::Stain => None,
        }
    }
}

/// A part of a model that moves as one. The other limbs are attached to `Body`, and move with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) enum Limb {
    #[default]
    Body,
    RightArm,
    LeftArm,
    RightLeg,
    LeftLeg,
}

impl Limb {
    pub fn opposite(self) -> Self {
        match self {
            Self::Body => Self::Body,
            Self::RightArm => Self::LeftArm,
            Self::LeftArm => Self::RightArm,
            Self::RightLeg => Self::LeftLeg,
            Self::LeftLeg => Self::RightLeg,
        }
    }
}

/// An sRGB colour, written `"#dfe8ee"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self([red, green, blue])
    }

    /// Converts the colour to the linear form that light is computed in.
    pub fn to_linear(self) -> Vec3 {
        LinearRgba::from(Srgba::from_u8_array_no_alpha(self.0)).to_vec3()
    }

    pub fn from_linear(linear: Vec3) -> Self {
        Self(Srgba::from(LinearRgba::from_vec3(linear)).to_u8_array_no_alpha())
    }
}

impl From<Rgb> for String {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl TryFrom<String> for Rgb {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Self::hex)
            .ok_or("a colour is written as `#` and six hex digits, such as \"#ffab47\"")
    }
}

/// Converts degrees about each axis, as files write them, to a rotation. The turn about z comes
/// first, then x, then y.
pub(crate) fn rotation(degrees: Vec3) -> Quat {
    Quat::from_euler(
        EulerRot::YXZ,
        degrees.y.to_radians(),
        degrees.x.to_radians(),
        degrees.z.to_radians(),
    )
}

impl Model {
    fn of_file(file: &Id<Self>) -> Self {
        Self {
            id: file.clone(),
            scale: default_scale(),
            ..Self::default()
        }
    }

    /// Imports the model's file, and returns whether that worked.
    fn import(
        &self,
        file: &Id<Self>,
        content: &Content,
        path: impl Display,
        report: &mut Report,
    ) -> bool {
        match (!report.is_full()).then(|| Figure::read(file, self, &content.model_files)) {
            Some(Ok((figure, warning))) => {
                warning.into_iter().for_each(|it| report.warning(&path, it));
                self.figure.get_or_init(|| figure);
            }
            Some(Err(fault)) => report.error(path, fault),
            None => report.error(path, "it was not read"),
        }
        self.figure().is_some()
    }

    pub fn figure(&self) -> Option<&Figure> {
        self.figure.get()
    }

    /// Returns the parts of each variant, and its far ones. There is always at least one variant.
    pub fn variants(&self) -> impl Iterator<Item = [Vec<&ModelPart>; 2]> {
        let count = self.parts.iter().flat_map(|part| &part.variants).max();
        (1..=count.copied().unwrap_or(1)).map(|variant| {
            let has_it =
                |part: &&ModelPart| part.variants.is_empty() || part.variants.contains(&variant);
            [&self.parts, &self.far].map(|parts| parts.iter().filter(has_it).collect())
        })
    }

    /// Returns the bounding box of each part and of each mirrored copy, as its centre and half its
    /// size. A glTF file is one part.
    pub fn part_bounds(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let whole = self
            .figure()
            .map(|it| (Vec3::Y * it.size / 2.0, it.size / 2.0));
        whole.into_iter().chain(self.parts.iter().flat_map(|part| {
            let half = part.half_extent();
            let mirrored = part.mirror.then_some(part.at.with_x(-part.at.x));
            [part.at]
                .into_iter()
                .chain(mirrored)
                .map(move |centre| (centre, half))
        }))
    }

    /// Returns the height of the top of a figure's head.
    pub fn head_height(&self) -> f32 {
        /// A part that is farther than this to the side, such as a spear, is no part of the head.
        const OVER_THE_BODY: f32 = 0.2;

        self.part_bounds()
            .filter(|(centre, _)| centre.x.abs() < OVER_THE_BODY)
            .map(|(centre, half)| centre.y + half.y)
            .fold(0.0, f32::max)
    }

    pub fn animation<'a>(&'a self, usual: &'a Id<Animation>) -> &'a Id<Animation> {
        self.animations.get(usual).unwrap_or(usual)
    }

    pub fn joint(&self, limb: Limb) -> Vec3 {
        let mirrored = || Some(*self.joints.get(&limb.opposite())? * Vec3::new(-1.0, 1.0, 1.0));
        self.joints
            .get(&limb)
            .copied()
            .or_else(mirrored)
            .unwrap_or_default()
    }
}

impl Definition for Model {
    const NOUN: &str = "model";
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn models_mut(&mut self) -> Vec<&mut Id<Model>> {
        self.file.iter_mut().chain(&mut self.banner).collect()
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        for id in self.animations.iter().flat_map(<[_; 2]>::from) {
            content.animations.resolve(id, "animations", report);
        }
        for (role, id) in &self.sounds {
            content
                .sounds
                .resolve(id, format!("sounds.{role:?}"), report);
        }
        for (role, id) in &self.particles {
            content
                .particles
                .resolve(id, format!("particles.{role:?}"), report);
        }
        if let Some(banner) = &self.banner {
            content.resolve_model(banner, "banner", report);
        }
        if !self.parts.iter().any(|part| part.variants.is_empty()) && !self.parts.is_empty() {
            report.error("parts", "a model needs a part that all its variants have");
        }
        let is_sized = report.within("scale", self.scale, 0.01..=16.0)
            & report.within("turn", self.turn, -360.0..=360.0);
        match &self.file {
            None if self.parts.is_empty() => {
                report.error("parts", "a model needs at least one part, or a `file`")
            }
            None if (self.scale, self.turn) != (1.0, 0.0) || !self.clips.is_empty() => report
                .error(
                    "parts",
                    "`scale`, `turn` and `clips` are only for a model with a `file`",
                ),
            Some(_) if !self.far.is_empty() => {
                report.error("far", "`far` is only for a model with `parts`")
            }
            Some(_) if !self.parts.is_empty() => {
                report.error("parts", "a model has `parts` or a `file`, and not both")
            }
            Some(file) if !GltfMesh::is_gltf_path(file) => {
                report.error("file", "`file` is a `.glb` or `.gltf` file")
            }
            Some(file) if is_sized => _ = self.import(file, content, "file", report),
            None | Some(_) => {}
        }
        if let Some(particles) = &self.emits {
            content.particles.resolve(particles, "emits", report);
        }
        if let Some(stonework) = self.stonework {
            report.within("stonework.height", stonework.height, 0.1..=4.0);
            report.within("stonework.stone", stonework.stone, 0.25..=2.0);
        }
        for &joint in self.joints.values() {
            check_vector("joints", joint, 16.0, report);
        }
        for &turn in self.pose.values() {
            check_vector("pose", turn, 360.0, report);
        }
        check_vector("light", self.light.unwrap_or_default(), 16.0, report);
        for (field, parts) in [("parts", &self.parts), ("far", &self.far)] {
            for (i, part) in parts.iter().enumerate() {
                part.validate(&format!("{field}.{i}"), report);
            }
        }
    }
}

pub(super) fn check_vector(path: &str, vector: Vec3, most: f32, report: &mut Report) {
    for (axis, value) in vector.to_array().into_iter().enumerate() {
        report.within(format!("{path}.{axis}"), value, -most..=most);
    }
}
