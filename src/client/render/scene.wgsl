// Faces are flat and small, so all lighting is done for each vertex. That leaves almost no work for
// each pixel, which is what a software renderer is slow at.

#import bevy_pbr::{
    mesh_functions,
    mesh_view_bindings::{globals, view},
    view_transformations::{position_world_to_clip, position_world_to_view},
}
#ifdef SHADOW_MAPS
#import bevy_pbr::shadows::fetch_directional_shadow
#endif

struct Lamp {
    // The lamp's position, and one over the square of its range.
    place: vec4<f32>,
    // The lamp's colour, and how much it flickers.
    color: vec4<f32>,
    // The lamp's direction, and the cosine of the angle from that to the cone's rim.
    cone: vec4<f32>,
    // How sharp the cone's rim is, and the lamp's range if it has a shadow.
    edges: vec4<f32>,
}

struct Blast {
    // The light's position, and one over the square of its range.
    place: vec4<f32>,
    color: vec3<f32>,
}

struct Lighting {
    to_suns: array<vec4<f32>, 3>,
    suns: array<vec4<f32>, 3>,
    above: vec3<f32>,
    below: vec3<f32>,
    fog: vec3<f32>,
    // The ground that is clear of fog, as (low x, low z, high x, high z).
    clearing: vec4<f32>,
    fog_depth: f32,
    sun_count: u32,
    lamp_count: u32,
    lamps: array<Lamp, 32>,
    blast: Blast,
    sideways: array<vec4<f32>, 2>,
    // Twelve bearings at each of four elevations.
    reflections: array<vec4<f32>, 48>,
    // For each lamp, a byte for each of 64 rays: the share of its range that is short of a wall.
    shadows: array<vec4<u32>, 128>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> lighting: Lighting;
#ifdef TEXTURED
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var textures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var texture_sampler: sampler;
#endif

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
#ifdef TEXTURED
    @location(2) uv: vec2<f32>,
    // The texture's layer is in x.
    @location(3) layer: vec2<f32>,
#else ifdef STROKES
    @location(2) uv: vec2<f32>,
#endif
    // Alpha is an overlay's opacity, or else the finish: -1 to 0 is mist, 0 to 1 baked sunlight,
    // 2 glow, 3 water, and 4 to 5 a flame that sways by that much.
    @location(5) color: vec4<f32>,
}

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec4<f32>,
#ifdef STROKES
    // The place across a stroke, from -1 to 1. It is 0 on any other face.
    @location(6) across: f32,
#endif
#ifdef SHADOW_MAPS
    @location(1) sunlight: vec3<f32>,
    @location(2) world: vec4<f32>,
    @location(3) normal: vec3<f32>,
#endif
#ifdef TEXTURED
    @location(4) uv_and_layer: vec3<f32>,
    // The part of `color` that is tint and fog, which the texture does not darken.
    @location(5) veil: vec3<f32>,
#endif
}

fn sunshine(i: u32, normal: vec3<f32>) -> vec3<f32> {
    return lighting.suns[i].rgb * smoothstep(-0.1, 0.9, dot(normal, lighting.to_suns[i].xyz));
}

fn is_behind_a_wall(lamp: u32, offset: vec2<f32>, range: f32) -> bool {
    let x = offset.x / max(abs(offset.x) + abs(offset.y), 1e-4);
    let ray = min(u32(16.0 * select(1.0 - x, 3.0 + x, offset.y < 0.0)), 63u);
    let share = (lighting.shadows[4u * lamp + ray / 16u][ray / 4u % 4u] >> (8u * (ray % 4u))) & 255u;
    return length(offset) > f32(share) / 255.0 * range;
}

#ifdef REFLECTIONS
fn reflection(at: vec3<f32>, ripple: f32) -> vec4<f32> {
    let ray = normalize(at - view.world_position);
    let bearing = (atan2(ray.x, -ray.z) / 6.2832 + 1.0) * 12.0 + 0.4 * ripple;
    let ring = 12u * u32(clamp(-ray.y * 4.0 + 0.4 * ripple, 0.0, 3.0));
    let color = mix(lighting.reflections[ring + u32(bearing) % 12u], lighting.reflections[ring + u32(bearing + 1.0) % 12u], fract(bearing));
    // Water mirrors more the lower it is seen from.
    return vec4(color.rgb, mix(0.85, 0.2, sqrt(saturate(-ray.y))));
}
#endif

fn lamplight(i: u32, at: vec3<f32>, normal: vec3<f32>, flicker: f32) -> vec3<f32> {
    let lamp = lighting.lamps[i];
    let offset = at - lamp.place.xyz;
    let squared = max(dot(offset, offset), 1e-6);
    let near = max(0.0, 1.0 - squared * lamp.place.w);
    if near * lamp.edges.y > 0.0 && is_behind_a_wall(i, offset.xz, lamp.edges.y) {
        return vec3(0.0);
    }
    let ray = offset * inverseSqrt(squared);
    let in_cone = saturate((dot(ray, lamp.cone.xyz) - lamp.cone.w) * lamp.edges.x);
    // A face that is turned away still gets some light, as it would from the snow.
    let facing = saturate(0.75 - 0.5 * dot(normal, ray));
    return lamp.color.rgb * (1.0 + lamp.color.a * flicker) * near * near * in_cone * facing;
}

// Returns a corner of a snowflake. `seed` holds the flake's place in the air, from 0 to 1, and how
// hard it snows. `corner` is in the picture's plane.
fn snowflake(seed: vec4<f32>, corner: vec3<f32>, focus: vec3<f32>) -> vec3<f32> {
    let air = vec3(72.0, 14.0, 56.0);
    let sway = 0.4 * sin(globals.time * 0.9 + seed.z * 90.0);
    let blown = seed.xyz * air + vec3(6.0 * seed.w * seed.w, -1.0 - seed.w, 0.2) * globals.time + vec3(sway, 0.0, 0.0);
    let low = focus - air * vec3(0.5, 0.1, 0.4);
    let at = low + fract((blown - low) / air) * air;
    return at + (view.world_from_view * vec4(corner, 0.0)).xyz * 0.0014 * distance(at, view.world_position);
}

@vertex
fn vertex(in: Vertex) -> Varying {
#ifdef SCENERY
    // Scenery is built in world space, because looking an instance up is most of a software
    // renderer's work for a vertex.
    var world = vec4(in.position, 1.0);
    let normal = in.normal;
    var tint = vec4(0.0);
#else
    let to_world = mesh_functions::get_world_from_local(in.instance);
    var world = to_world * vec4(in.position, 1.0);
    let normal = normalize((to_world * vec4(in.normal, 0.0)).xyz);
    // The tag is a tint for this one instance: a linear colour, and how much of it to take.
    var tint = unpack4x8unorm(mesh_functions::get_tag(in.instance));
#endif
    var out: Varying;

#ifdef MARKS
    // An overlay that has a tint is multiplied by it, opacity and all.
    out.color = in.color * select(vec4(1.0), tint, any(tint != vec4(0.0)));
#endif
#ifdef STROKES
    out.across = in.uv.x;
#endif
#ifdef OUTLINE
    // An outline is as thick in the picture from any distance, or it would fall into crumbs from far off.
    let thickness = 0.0072 * tint.a * distance(world.xyz, view.world_position) / view.clip_from_view[1][1];
    world += to_world * vec4(in.normal, 0.0) * thickness / length(to_world[0].xyz);
    // The tint's alpha is its weight. A light one is translucent, since a solid line of one pixel shows every step.
    out.color = vec4(tint.rgb, 0.4 + 0.6 * tint.a);
#endif
#ifdef SILHOUETTE
    // The silhouette is moved nearer by the tint's alpha, so that the unit's own model and the ground
    // do not count as hiding it.
    world += vec4(normalize(view.world_position - world.xyz) * tint.a * length(to_world[0].xyz), 0.0);
    // A silhouette that is moved little is a hero's. It keeps its own colours, or it would look like a hole in the model.
    out.color = vec4(tint.rgb * mix(1.3 * in.color.rgb, vec3(1.0), tint.a) * (0.75 + 0.3 * normal.y - 0.15 * normal.x), 1.0);
#endif
#ifdef SNOW
    world = vec4(snowflake(in.color, in.position, to_world[3].xyz), 1.0);
    out.color = vec4(min(1.3 * lighting.above + lighting.suns[0].rgb, vec3(1.0)), 1.0);
#endif
#ifdef LIT
    let phase = world.x * 1.7 + world.z * 2.3;
    // Water swells slowly, and whatever burns flickers faster and rougher.
    let is_water = in.color.a == 3.0;
    let flicker = sin(globals.time * select(9.0, 1.3, is_water) + phase * select(0.2, 1.0, is_water))
        * sin(globals.time * select(3.7, 0.7, is_water) + world.x - world.z);
    var light = mix(lighting.below, lighting.above, 0.5 + 0.5 * normal.y)
        + lighting.sideways[0].rgb * normal.x + lighting.sideways[1].rgb * normal.z;
#ifdef MANY_LIGHTS
    for (var i = 1u; i < lighting.sun_count; i++) {
        light += sunshine(i, normal);
    }
    for (var i = 0u; i < lighting.lamp_count; i++) {
        light += lamplight(i, world.xyz, normal, flicker);
    }
#else ifdef ONE_LAMP
    light += lamplight(0u, world.xyz, normal, flicker);
#else
    light += lamplight(0u, world.xyz, normal, flicker) + lamplight(1u, world.xyz, normal, flicker)
        + lamplight(2u, world.xyz, normal, flicker) + lamplight(3u, world.xyz, normal, flicker);
#endif
    let from_blast = world.xyz - lighting.blast.place.xyz;
    let near_blast = max(0.0, 1.0 - dot(from_blast, from_blast) * lighting.blast.place.w);
#ifdef SCENERY
    // Ground that is bright already takes less, or it would burn out to white.
    light += lighting.blast.color * near_blast * near_blast * saturate(1.2 - in.color.r * (light.r + lighting.suns[0].r));
#else ifndef HERO
    // The dead are far darker than snow, so they take more of a blast's light, on the side that faces it.
    light += lighting.blast.color * near_blast * near_blast * clamp(1.5 - dot(normal, from_blast), 0.3, 3.0);
#endif
    // A figure never sinks wholly into the dark, and a hero stands out most.
#ifdef SCENERY
    light = max(light, vec3(0.0));
#else ifdef HERO
    light = max(light, vec3(0.5, 0.47, 0.45) * (1.0 + 0.35 * normal.y));
#else
    light = max(light, vec3(0.35, 0.4, 0.42) * (1.0 + 0.6 * normal.y));
#endif
    var sun = sunshine(0u, normal);
#ifndef SHADOW_MAPS
    // A misty vertex has no baked sunlight. It takes less sun the thicker its mist is.
    sun *= select(saturate(in.color.a), saturate(0.6 + 1.2 * in.color.a), in.color.a < 0.0);
#endif

    if is_water {
        light *= 1.0 + 0.3 * flicker;
#ifdef REFLECTIONS
        tint = reflection(world.xyz, flicker);
#endif
        // Water only moves upwards, or a gap would open under the bank.
        world.y += 0.045 * (1.0 + flicker);
    } else if in.color.a > 1.5 {
        light = vec3(0.95 + 0.2 * flicker);
        sun = vec3(0.0);
        let lick = sin(globals.time * 8.0 + 4.0 * phase);
        world += max(in.color.a - 4.0, 0.0) * vec4(0.07 * lick, 0.11 * flicker + 0.06 * lick, 0.04 * flicker, 0.0);
    }

    // The light falls off towards the corners of the picture, which leads the eye to its middle.
    out.clip = position_world_to_clip(world.xyz);
    let vignette = min(dot(out.clip.xy, out.clip.xy) / max(out.clip.w * out.clip.w, 1e-4), 2.0);
    light *= 1.0 - vignette * vec3(0.16, 0.14, 0.1);
    sun *= 1.06 - 0.26 * vignette;

    let outside = max(max(lighting.clearing.xy - world.xz, world.xz - lighting.clearing.zw), vec2(0.0));
    let haze = min(distance(world.xyz, view.world_position) / 1600.0, 0.2);
    // A little pale fog washes dark rock out, so most of it comes late.
    let thickening = smoothstep(0.0, lighting.fog_depth, length(outside));
    let fog = mix(max(haze, thickening * thickening * thickening), 1.0, saturate(-in.color.a));
#ifndef SCENERY
    // A tint is shaded too, or a body that is struck would be a flat cut-out.
    tint *= vec4(vec3(select(1.0, 0.62 + 0.38 * normal.y - 0.25 * normal.x, in.color.a <= 1.0)), 1.0);
#endif
#ifdef HERO
    // A hero takes less of it, and keeps the colours that it is found by.
    tint.a *= 0.45;
#endif
    let unshadowed = mix(in.color.rgb * light, tint.rgb, tint.a);
    let sunlight = in.color.rgb * sun * (1.0 - tint.a) * (1.0 - fog);
    out.color = vec4(mix(unshadowed, lighting.fog, fog), 1.0);
#ifdef TEXTURED
    out.uv_and_layer = vec3(in.uv, in.layer.x);
    out.veil = mix(tint.rgb * tint.a, lighting.fog, fog);
#endif
#ifdef SHADOW_MAPS
    out.sunlight = sunlight;
    out.world = world;
    out.normal = normal;
#else
    out.color += vec4(sunlight, 0.0);
#endif
#else
    out.clip = position_world_to_clip(world.xyz);
#endif
    return out;
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    var color = in.color;
#ifdef STROKES
    // A stroke fades out over its outermost pixel. One that is thinner than two keeps its strength.
    color.a *= saturate((1.0 - abs(in.across)) / clamp(fwidth(in.across), 1e-3, 0.9));
#endif
#ifdef SHADOW_MAPS
    let lit = fetch_directional_shadow(0u, in.world, in.normal, position_world_to_view(in.world.xyz).z, in.clip.xy);
    color += vec4(in.sunlight * lit, 0.0);
#endif
#ifdef TEXTURED
    let texel = textureSample(textures, texture_sampler, in.uv_and_layer.xy, i32(round(in.uv_and_layer.z)));
    color = vec4(mix(in.veil, color.rgb, texel.rgb), color.a);
#endif
#ifdef LIT
    // A constant alpha need not be interpolated.
    color.a = 1.0;
#endif
    return color;
}
