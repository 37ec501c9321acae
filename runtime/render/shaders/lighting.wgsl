// The three kinds of lighting. Each gives the light that a point reflects, which may pass white.

struct Point {
    pixel: vec2f,
    position: vec3f,
    normal: vec3f,
    // In linear light for PHYSICAL, and else in the frame's own values.
    albedo: vec3f,
    roughness: f32,
    metallic: f32,
    occlusion: f32,
    // How much of the sun is not shaded.
    sun: f32,
}

fn ambient(up: f32) -> vec3f {
    return mix(scene.below, scene.above, 0.5 + 0.5 * up);
}

fn to_eye(position: vec3f) -> vec3f {
    return normalize(mix(scene.eye - position, -scene.forward, scene.ortho));
}

// The range of the table that has the lamps of a pixel's tile.
fn lamps_at(pixel: vec2f) -> vec2u {
    let tile = vec2u(pixel / f32(scene.lamp_tiles.y));
    return entry(scene.lamp_tiles.x + tile.y * scene.lamp_tiles.z + tile.x).xy;
}

// The unit vector to a lamp, and how much of its light is left.
fn lamp_from(position: vec3f, place: vec4f) -> vec4f {
    let to_lamp = place.xyz - position;
    let squared = max(dot(to_lamp, to_lamp), 1e-12);
    let falloff = saturate(1.0 - squared * place.w);
    return vec4(to_lamp * inverseSqrt(squared), falloff * falloff);
}

#if PHYSICAL
const PI = 3.14159265;

// Lambert's diffuse and a GGX highlight. White light from straight ahead shows a matt surface in its own colour.
fn reflectance(p: Point, view: vec3f, light: vec3f, head_on: vec3f) -> vec3f {
    let halfway = unit(view + light);
    let cos_light = saturate(dot(p.normal, light));
    let cos_view = max(dot(p.normal, view), 1e-3);
    let cos_half = saturate(dot(p.normal, halfway));
    let alpha = p.roughness * p.roughness;
    let spread = alpha / (cos_half * cos_half * (alpha * alpha - 1.0) + 1.0);
    let masking = 0.5 / max(mix(2.0 * cos_light * cos_view, cos_light + cos_view, alpha), 1e-4);
    let grazing = 1.0 - saturate(dot(view, halfway));
    let fresnel = mix(head_on, vec3(1.0), grazing * grazing * grazing * grazing * grazing);
    return (p.albedo * (1.0 - p.metallic) + fresnel * (spread * spread * masking)) * cos_light;
}

// The sky over a sunlit ground, blurred by the roughness until it is the ambient light.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    var sky = scene.above * mix(1.9, 0.85, sqrt(saturate(direction.y)));
#if SKY
    sky = to_linear(sky_toward(direction)) + 0.6 * scene.above;
#endif
    // With the same light from all round, there is no horizon to see.
    if !SKY && all(scene.above == scene.below) {
        sky = scene.above;
    }
    let blur = 0.02 + roughness * roughness * 1.5;
    let ground = scene.below + scene.sun * (0.18 * saturate(scene.to_sun.y) * (1.0 + direction.y));
    let sharp = mix(ground, sky, smoothstep(-blur, blur, direction.y));
    return mix(sharp, ambient(direction.y), roughness * roughness);
}

fn reflected(p: Point) -> vec3f {
    let view = to_eye(p.position);
    let head_on = mix(vec3(0.04), p.albedo, p.metallic);
    var sum = scene.sun * p.sun * reflectance(p, view, scene.to_sun, head_on);
#if LAMPS
    let lamps = lamps_at(p.pixel);
    for (var i = lamps.x; i < lamps.y; i += 2u) {
        let lamp = lamp_from(p.position, numbers(i));
        // Squared once more, a pool looks as wide as it does in plain light.
        sum += numbers(i + 1u).rgb * lamp.w * lamp.w * reflectance(p, view, lamp.xyz, head_on);
    }
#endif
    let grazing = 1.0 - saturate(dot(p.normal, view));
    let edge = grazing * grazing * grazing * grazing * (1.0 - p.roughness) * (1.0 - p.roughness);
    let mirrored = mix(head_on * (1.0 - sqrt(p.roughness) * (1.0 - p.metallic)), vec3(1.0), edge);
    let diffuse = p.albedo * (1.0 - p.metallic) * (1.0 - largest(mirrored)) * ambient(p.normal.y);
    return sum + (diffuse + mirrored * surroundings(reflect(-view, p.normal), p.roughness)) * p.occlusion;
}

// Leaves all but the brightest light alone, and keeps the hue of that, so that fire stays orange.
fn tone_mapped(light: vec3f) -> vec3f {
    const KNEE = 0.75;
    let peak = max(largest(light), KNEE);
    let squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let paling = 0.2 - 0.2 / (1.0 + 0.15 * (peak - squeezed));
    return mix(light * (squeezed / peak), vec3(squeezed), paling);
}
#endif

#if TOON
// 1 where `value` is past `edge`, and 0 before it. `slope` is how much it changes in a pixel.
fn past(edge: f32, value: f32, slope: f32) -> f32 {
    return saturate((value - edge) / max(select(0.0, slope, SMOOTH), 1e-5) + 0.5);
}

fn reflected(p: Point) -> vec3f {
    let bend = length(fwidth(p.normal));
    let cosine = dot(p.normal, scene.to_sun);
    let shaded = past(0.5, p.sun, 0.5);
    let sun = (0.6 * past(0.05, cosine, bend) + 0.4 * past(0.5, cosine, bend)) * shaded;
    var light = ambient(past(-0.45, p.normal.y, bend) * 0.9 - 0.4) + scene.sun * sun;
#if LAMPS
    let lamps = lamps_at(p.pixel);
    for (var i = lamps.x; i < lamps.y; i += 2u) {
        let lamp = lamp_from(p.position, numbers(i));
        let strength = lamp.w * sqrt(saturate(dot(p.normal, lamp.xyz)));
        let bands = 0.2 * past(0.06, strength, 0.02) + 0.3 * past(0.3, strength, 0.02) + 0.35 * past(0.65, strength, 0.02);
        light += numbers(i + 1u).rgb * bands;
    }
#endif
    // Only on what is curved, or all of a floor that is seen from low down would be rim.
    let rim = past(0.68, 1.0 - dot(p.normal, to_eye(p.position)), bend) * past(-0.25, cosine, bend) * f32(bend > 1e-3);
    return p.albedo * light + (0.25 + 0.5 * p.albedo) * (0.5 * scene.sun * shaded + 0.25 * scene.above) * rim;
}
#endif

#if !PHYSICAL && !TOON
fn reflected(p: Point) -> vec3f {
    var light = ambient(p.normal.y) + scene.sun * (saturate(dot(p.normal, scene.to_sun)) * p.sun);
#if LAMPS
    let lamps = lamps_at(p.pixel);
    for (var i = lamps.x; i < lamps.y; i += 2u) {
        let lamp = lamp_from(p.position, numbers(i));
        light += numbers(i + 1u).rgb * (lamp.w * saturate(dot(p.normal, lamp.xyz)));
    }
#endif
    return p.albedo * light;
}
#endif
