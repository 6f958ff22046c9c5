// Draws egui's meshes. bevy_egui's own shader raises each pixel to a power twice, which is slow on a
// software renderer. Converting each vertex's colour once gives nearly the same product.

struct Screen {
    scale: vec2<f32>,
    translation: vec2<f32>,
}

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) uv: vec2<f32>,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

@vertex
fn vs_main(@location(0) point: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) srgb: vec4<f32>) -> Varying {
    let curve = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    let color = select(curve, srgb.rgb / 12.92, srgb.rgb < vec3(0.04045));
    return Varying(vec4(point * screen.scale + screen.translation, 0.0, 1.0), vec4(color, srgb.a), uv);
}

@fragment
fn fs_main(in: Varying) -> @location(0) vec4<f32> {
    return textureSampleLevel(picture, picture_sampler, in.uv, 0.0) * in.color;
}
