// How much of the sun reaches a point.

#if SUN_SHADOWS
@group(3) @binding(0) var shadow_map: texture_depth_2d;
@group(3) @binding(1) var shadow_sampler: sampler_comparison;

fn either(near: Cascade, far: Cascade, depth: f32) -> Cascade {
    let is_far = depth > near.far;
    return Cascade(
        select(near.scale, far.scale, is_far),
        select(near.far, far.far, is_far),
        select(near.offset, far.offset, is_far),
        select(near.texel, far.texel, is_far),
        select(near.tile, far.tile, is_far),
    );
}

fn compared(at: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, at, depth);
}

// A box filter three texels wide, from four blended comparisons.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let away = depth_of(position);
    var map = scene.cascades[0];
#if CASCADES
    map = either(either(either(map, scene.cascades[1], away), scene.cascades[2], away), scene.cascades[3], away);
#endif
    let facing = dot(normal, scene.to_sun);
    let lift = map.texel * (0.4 + 1.2 * sqrt(saturate(1.0 - facing * facing)));
    let at = scene.light_from_world * (position + normal * lift) * map.scale + map.offset;
    let faded = smoothstep(0.85, 1.0, away / scene.shadow_distance);
    var light = 1.0;
    // The filter must not reach into the next map.
    if facing > 0.0 && faded < 1.0 && all(abs(at.xy) * map.tile.zw < map.tile.zw - 5.0) {
        let side = vec2f(textureDimensions(shadow_map));
        let texel = map.tile.xy + (at.xy * vec2(0.5, -0.5) + 0.5) * map.tile.zw - 0.5;
        let corner = floor(texel);
        let part = texel - corner;
        let low = (corner - 0.5 + 1.0 / (2.0 - part)) / side;
        let high = (corner + 1.5 + part / (1.0 + part)) / side;
        let depth = min(at.z - 0.25 * map.texel * map.scale.z - 1.5 / 65535.0, 1.0);
        let share = (1.0 + part) / 3.0;
        let top = mix(compared(low, depth), compared(vec2(high.x, low.y), depth), share.x);
        let bottom = mix(compared(vec2(low.x, high.y), depth), compared(high, depth), share.x);
        light = mix(mix(top, bottom, share.y), 1.0, faded);
    }
    return light;
}
#else
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    return 1.0;
}
#endif
